"""Terms and formulas as LaTeX mathematics."""

import re
from collections.abc import Mapping

from flint import fmpq

from exactstab.kernel.logic.notation import (
    ATOM,
    NAME,
    POWER,
    PRODUCT,
    SUM,
    decompose_recursion,
    format_name,
    match_abbreviation,
    orient_comparison,
)
from exactstab.kernel.logic.notation import format_term as formula_text
from exactstab.kernel.logic.terms import ONE, PI, Op, Term, get_integer_value, list_subterms, make_term, number
from exactstab.report.latex.markup import escape_latex
from exactstab.report.statements import is_disjunction, is_number
from exactstab.syntax.greek import GREEK

MAX_SIZE = 400  # nodes; a larger term is plain text in a statement, and left out of a proof
_MAX_DIGITS = 60
_OMITTED = r"\text{[a long formula: see the certificate]}"
_ELLIPSIS = r"\ldots"
_TEXT_CHUNK = re.compile(r"\S{1,30} ?| ")  # a line may break after each
_MAX_SLASHED = 10  # nodes
_DECIMAL_PLACES = 6
SIGNS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "=": "="}
_LETTERS = {name: rf"\{name}" for name in [*GREEK, "ell"]} | {c: rf"\{name}" for name, c in GREEK.items()}
_LETTERS |= dict.fromkeys(["eps", "epsilon", "ε"], r"\varepsilon") | {"lam": r"\lambda"}
_ACCENTS = {"hat": r"\hat", "tilde": r"\tilde", "bar": r"\bar", "cal": r"\mathcal", "bf": r"\mathbf"}
_DELIMITERS = {"abs": ("|", "|"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}

type _Math = tuple[str, int]  # LaTeX and its precedence


def _typeset_identifier(name: str) -> str:
    """x, \\delta', R_{0}, w^*, \\hat{p} or \\mathit{gap}."""
    bare = name.rstrip("'")
    stem, *marks = re.findall(r"[^\W\d_]+|\d+", bare) or [bare]
    base = _typeset_word(stem)
    if marks and marks[0] in _ACCENTS and (marks[0] != "cal" or (stem.isascii() and stem.isupper())):
        base = f"{_ACCENTS[marks.pop(0)]}{{{base}}}"
    raised = name[len(bare) :] + "^*" * ("star" in marks)
    marks = [mark for mark in marks if mark != "star"]
    return base + raised + (f"_{{{','.join(map(_typeset_word, marks))}}}" if marks else "")


def _typeset_word(word: str) -> str:
    if word in _LETTERS:
        return _LETTERS[word]
    if not word.isascii():
        return rf"\text{{{escape_latex(word)}}}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathit{{{word}}}"


def _add_brackets(inside: str, opening: str = "(", closing: str = ")") -> str:
    if any(tall in inside for tall in (r"\frac", r"\left", r"\sum", r"\prod", r"\binom")):
        return rf"\mathopen{{}}\left{opening} {inside}\right{closing}\mathclose{{}}"
    return rf"\lvert {inside}\rvert " if opening == "|" else f"{opening} {inside}{closing} "


def _write_operator(name: str, arguments: list[str]) -> _Math:
    """The notation for any operator that has none of its own."""
    return rf"\operatorname{{{escape_latex(name)}}}" + (_add_brackets(", ".join(arguments)) if arguments else ""), ATOM


def _write_as_text(term: Term) -> str:
    chunks = _TEXT_CHUNK.findall(formula_text(term))
    return "\\allowbreak\n".join(rf"\texttt{{{escape_latex(chunk)}}}" for chunk in chunks)


class Typesetter:
    """Writes the terms of one statement and its proof, using its abbreviations."""

    def __init__(self, terms: list[Term], abbreviations: Mapping[str, Term] | None = None) -> None:
        present = list_subterms(terms)
        taken = {term.label for term in present if term.op in (Op.VARIABLE, Op.APPLY)}
        self._taken = {*taken, *(abbreviations or {})}
        self._abbreviations = {
            body: name for name, body in (abbreviations or {}).items() if body.args and name not in taken
        }
        self._names: dict[str, str] = {}
        self._constants = {"e", r"\pi"} if PI in present else {"e"}
        self._used: dict[Term, str] = {}
        """The abbreviations that have been written."""

    def write_name(self, name: str) -> str:
        """A name that would look like another name or a constant is typeset verbatim."""
        if name not in self._names:
            styled = (
                _typeset_identifier(name)
                if NAME.fullmatch(name) and format_name(name) == name and name.strip("_'")
                else ""
            )
            distinct = styled and styled not in (*self._names.values(), *self._constants)
            self._names[name] = styled if distinct else rf"\texttt{{{escape_latex(name)}}}"
        return self._names[name]

    def get_abbreviation(self, term: Term) -> str | None:
        return self._abbreviations.get(term)

    def __call__(self, term: Term) -> str:
        return self._write_term(term)[0] if self._count_nodes(term) <= MAX_SIZE else _OMITTED

    def is_abridged(self, term: Term) -> bool:
        """Whether typesetting omits the term, or digits of a number in it."""
        written = self(term)
        return written == _OMITTED or _ELLIPSIS in written

    def write_in_full(self, term: Term) -> str:
        """What would be abridged is set in the formula syntax."""
        return _write_as_text(term) if self.is_abridged(term) else self(term)

    def write_conjunct(self, formula: Term) -> str:
        """A formula in full, for a list in which all hold, where a bare `or` would be ambiguous."""
        written = self.write_in_full(formula)
        return f"({written})" if is_disjunction(formula) else written

    def write_definitions(self) -> list[str]:
        """Equations for the abbreviations written since the last call, and for those that they need."""
        equations = {}
        while pending := [body for body, name in self._used.items() if name and body not in equations]:
            for body in pending:
                written = self._write_expanded(body)[0]
                in_full = _write_as_text(body) if _ELLIPSIS in written else written
                equations[body] = f"{self.write_name(self._abbreviations[body])} = {in_full}"
        self._used |= dict.fromkeys(equations, "")
        return [equations[body] for body in self._abbreviations if body in equations]

    def _count_nodes(self, root: Term) -> int:
        sizes: dict[Term, int] = {}
        for term in list_subterms([root]):
            sizes[term] = (
                1
                if term in self._abbreviations and term.size <= 10 * MAX_SIZE
                else 1 + sum(sizes[arg] for arg in term.args)
            )
        return sizes[root]

    def _write_term(self, term: Term) -> _Math:
        if term in self._abbreviations:
            self._used.setdefault(term, self._abbreviations[term])
            return self.write_name(self._abbreviations[term]), ATOM
        return self._write_expanded(term)

    def _write_operand(self, term: Term, min_precedence: int) -> str:
        written, precedence = self._write_term(term)
        return written if precedence >= min_precedence else _add_brackets(written)

    def _write_expanded(self, term: Term) -> _Math:
        op, args = str(term.op), term.args
        if short := match_abbreviation(term):
            op, args = short[0], (short[1],)
        if term.value is not None:
            return _typeset_rational(term.value)
        if op == Op.RECURSION:
            return self._write_recursion(term)
        if op in (Op.MUL, Op.INV) or (op == Op.POW and (get_integer_value(args[1]) or 0) < 0 and args[0].value is None):
            return self._write_product(term)
        inline = op in (Op.APPLY, Op.LOG, "log2", "sqrt")
        written = [self._write_argument(arg) if inline else self._write_term(arg)[0] for arg in args]
        match op:
            case Op.VARIABLE | Op.APPLY:
                return self.write_name(term.label) + (_add_brackets(", ".join(written)) if args else ""), ATOM
            case Op.PI:
                return r"\pi", ATOM
            case Op.ADD:
                return "".join(
                    part if not index or part.startswith("-") else f" + {part}" for index, part in enumerate(written)
                ) or "0", SUM
            case Op.POW:
                simple = (
                    args[0].op not in (Op.LOG, Op.EXP, Op.MIN, Op.MAX)
                    or args[0] in self._abbreviations
                    or written[0] == "e"
                )
                base = self._write_operand(args[0], ATOM) if simple else _add_brackets(written[0])
                slashed = args[1].value is not None and len(args[1].label) < 20
                base = base if args[0].op == Op.VARIABLE and not {"^", "'"} & set(base) else f"{{{base}}}"
                return f"{base}^{{{args[1].label if slashed else written[1]}}}", POWER
            case Op.EXP if args[0] is ONE:
                return "e", ATOM
            case Op.EXP if r"\frac" not in written[0] and args[0].size <= 8:
                return f"e^{{{written[0]}}}", POWER
            case "sqrt":
                return rf"\sqrt{{{written[0]}}}", POWER
            case Op.LOG | "log2" | Op.EXP | Op.MIN | Op.MAX:
                command = {"log": r"\ln", "log2": r"\log_2"}.get(op, f"\\{op}")
                return command + _add_brackets(", ".join(written)), POWER
            case Op.ABS | Op.FLOOR | "ceil":
                return _add_brackets(written[0], *_DELIMITERS[op]), ATOM
            case Op.LT | Op.LE | Op.EQ | Op.INT | Op.DEFINED | Op.NOT | Op.OR:
                return self._write_formula(term), SUM
        return _write_operator(op, written)

    def _write_argument(self, term: Term) -> str:
        """A small quotient is written with a slash, as in ln(n/delta)."""
        if term.op == Op.MUL and term not in self._abbreviations and self._count_nodes(term) <= _MAX_SLASHED:
            *numerator, last = term.args
            if (
                last.op == Op.INV
                and all(factor.op != Op.INV for factor in numerator)
                and last not in self._abbreviations
            ):
                top, bottom = self._write_factors(numerator), self._write_operand(last.args[0], POWER)
                if top and r"\frac" not in top + bottom:
                    return f"{top}/{bottom}"
        return self._write_term(term)[0]

    def _write_recursion(self, term: Term) -> _Math:
        name, parts = decompose_recursion(term, self._taken)
        written = [self._write_term(part)[0] for part in parts]
        if name == "factorial":
            return f"{self._write_operand(parts[0], ATOM)}!", POWER
        if name == "binom":
            return rf"\binom{{{written[0]}}}{{{written[1]}}}", ATOM
        if name == "recursion":
            return _write_operator(name, written)
        body = self._write_operand(parts[0], POWER if name == "prod" and parts[0].op != Op.INV else PRODUCT)
        return rf"\{name}_{{{written[1]}={written[2]}}}^{{{written[3]}}} {body}", SUM

    def _write_formula(self, formula: Term) -> str:
        inner = formula.args[0] if formula.op == Op.NOT else formula
        if inner.op == Op.DEFINED:
            series = self._write_term(make_term(Op.RECURSION, *inner.args, label=inner.label))[0]
            each = "each" if inner is formula else "not each"
            return rf"\text{{{each} term of }} {series} \text{{ has a value}}"
        if formula.op == Op.OR:
            return r" \text{ or } ".join(self._write_term(option)[0] for option in formula.args) or r"\text{false}"
        if inner.op == Op.INT:
            return self._write_term(inner.args[0])[0] + (r" \in" if inner is formula else r" \notin") + r" \mathbb{Z}"
        if inner is not formula and inner.op != Op.EQ:
            return r"\text{not }" + _add_brackets(self._write_expanded(inner)[0])
        left, sign, right = orient_comparison(inner)
        if sign in ("<", "<=") and is_number(left) and not is_number(right):  # as for an unknown constant
            left, sign, right = right, sign.replace("<", ">"), left
        relation = SIGNS[sign] if inner is formula else r"\ne"
        return f"{self._write_term(left)[0]} {relation} {self._write_term(right)[0]}"

    def _write_product(self, root: Term) -> _Math:
        """One fraction for all that is divided by; what is multiplied in after a division follows it."""
        minus = False
        numerator: list[Term] = []
        denominator: list[Term] = []
        after: list[Term] = []
        factors = list(root.args) if root.op == Op.MUL else [root]
        if factors and (lead := factors[0].value) is not None and len(factors) > 1:
            minus, factors = lead < 0, [*([number(abs(lead))] * (abs(lead) != 1)), *factors[1:]]
        for factor in factors:
            power = (get_integer_value(factor.args[1]) or 0) if factor.op == Op.POW else 0
            if factor is not root and factor in self._abbreviations:
                (after if denominator else numerator).append(factor)
            elif factor.op == Op.INV or (power < 0 and factor.args[0].value is None):
                denominator.append(factor.args[0] if factor.op == Op.INV or power == -1 else factor.args[0] ** -power)
                numerator, after = numerator + after, []
            else:
                (after if denominator else numerator).append(factor)
        if denominator:
            top, bottom = (
                self._write_term(side[0])[0] if len(side) == 1 else self._write_factors(side)
                for side in (numerator, denominator)
            )
            written = self._write_factors(after, rf"\frac{{{top or 1}}}{{{bottom}}}")
        else:
            written = self._write_factors(numerator) or "1"
        return "-" * minus + written, SUM if minus else PRODUCT

    def _write_factors(self, factors: list[Term], written: str = "") -> str:
        for factor in factors:
            part = self._write_operand(factor, PRODUCT)
            starts_as_number = part.lstrip("{")[0].isdigit() or (part.startswith(r"\frac") and written[-1:].isdigit())
            written += (r" \cdot " if starts_as_number else r"\,") + part if written else part
        return written


def _typeset_rational(value: fmpq) -> _Math:
    numerator, denominator = _typeset_digits(str(abs(value.p))), _typeset_digits(str(value.q))
    written = numerator if value.q == 1 else rf"\frac{{{numerator}}}{{{denominator}}}"
    if value.q > 1 and 10**_DECIMAL_PLACES % value.q == 0 and 100 <= abs(value.p) < 10**_MAX_DIGITS:
        units, rest = divmod(int(abs(value.p) * 10**_DECIMAL_PLACES // value.q), 10**_DECIMAL_PLACES)
        written = f"{units}.{rest:0{_DECIMAL_PLACES}}".rstrip("0")
    return ("-" + written, SUM) if value < 0 else (written, ATOM if written.isdigit() else PRODUCT)


def _typeset_digits(digits: str) -> str:
    stem = digits.rstrip("0")
    if len(digits) - len(stem) > 6:
        return ("" if stem == "1" else _typeset_digits(stem) + r" \cdot ") + f"10^{{{len(digits) - len(stem)}}}"
    return (
        digits
        if len(digits) <= _MAX_DIGITS
        else rf"{digits[:10]}{_ELLIPSIS}{digits[-10:]}\text{{ ({len(digits)} digits)}}"
    )
