"""The trusted parser of statements in plain text, Unicode, LaTeX or sympy. It never evaluates text as Python."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import replace
from unicodedata import normalize

from exactstab.errors import InputError
from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Op, SizeLimitError, Term, is_integer, list_subterms, log, make_term, variable
from exactstab.syntax.big_o import expand_big_o
from exactstab.syntax.constants import check_constants, check_euler_hypotheses, is_pi_variable
from exactstab.syntax.identifiers import Spellings
from exactstab.syntax.lexer import TokenizedFormula
from exactstab.syntax.parser import Clause, FormulaParser, list_formulas
from exactstab.syntax.symbol_table import SymbolTable
from exactstab.syntax.sympy_conversion import SympyConverter

__all__ = ["FormulaReader", "Formulas", "SymbolTable", "expand_big_o", "read_statement"]

type Formulas = object
"""A formula as text or as a sympy relation, or a list of them."""

_MAX_LOG_OF_CONSTANT = 2_302_586


class FormulaReader:
    """Reads the formulas of one statement, whose names must be spelled consistently.

    `parse_statement` and `parse_hypotheses` decide whether pi is a variable, and record it in the vocabulary.
    Later readers of that vocabulary, such as those of a proof's steps, read pi in the same way.
    """

    def __init__(self, symbol_table: SymbolTable | None = None) -> None:
        self._symbol_table = symbol_table or SymbolTable()
        constants = {name for name, arity in self._symbol_table.functions.items() if not arity}
        self.spellings = Spellings(operand_names=constants, declared=constants | self._symbol_table.variables)
        self._converter = SympyConverter(self.spellings)

    def parse_formulas(self, source: Formulas) -> list[Term]:
        return list_formulas(self._read_clauses(_flatten_sources(source)))

    def parse_hypotheses(self, source: Formulas) -> list[Term]:
        sources = _flatten_sources(source)
        self._resolve_pi([], sources)
        return self._read_hypotheses(sources)

    def parse_term(self, source: object) -> Term:
        with _translate_limit_errors():
            if isinstance(source, str):
                term = FormulaParser(source, self._symbol_table, self.spellings).parse_term()
            else:
                term = self._converter.convert_term(source)
        _reject_huge_constants([term])
        return term

    def parse_name(self, source: object) -> str:
        """Return the name that `source` declares or refers to. It may be pi, or a function that is not built in."""
        if isinstance(source, str):
            first, *rest = TokenizedFormula(source, self.spellings).tokens
            if first.kind == "name" and len(rest) == 1 and first.text not in ("e", "E"):
                self.spellings.operand_names.add(first.text)
                self.spellings.declared.add(first.text)
                return first.text
        term = self.parse_term(source)
        if term.op != Op.VARIABLE:
            raise InputError(f"{source} is not a variable. Give a name, such as n.")
        return term.label

    def parse_names(self, source: object) -> list[str]:
        """Parse variable names from a list or from text such as "a n"."""
        return [
            self.parse_name(word)
            for item in _flatten_sources(source)
            for word in (re.findall(r"[^\s,]+", item) if isinstance(item, str) else [item])
        ]

    def parse_statement(self, claim: Formulas, given: Formulas = (), integers: Sequence[str] = ()) -> Statement:
        """Parse and cross-check a whole statement. `integers` may name variables that the statement does not have."""
        claims, givens = _flatten_sources(claim), _flatten_sources(given)
        self._symbol_table.variables.update(integers)
        self._resolve_pi(claims, givens)
        clauses = self._read_clauses(claims, is_claim=True)
        conclusions = list_formulas(clauses)
        hypotheses = self._read_hypotheses(givens)
        if not conclusions:
            raise InputError("There is no claim. Give one, such as 'log(1 + x) <= x'.")
        self.spellings.declared |= self._symbol_table.variables
        self.spellings.check_names()
        check_constants(hypotheses, clauses, self.spellings)
        variable_names = Statement(tuple(hypotheses), tuple(conclusions)).variables
        integrality_hypotheses = [is_integer(variable(name)) for name in variable_names if name in integers]
        hypotheses = integrality_hypotheses + self._converter.assumptions + hypotheses
        return Statement(tuple(dict.fromkeys(hypotheses)), tuple(dict.fromkeys(conclusions)))

    def _resolve_pi(self, claims: list[object], givens: list[object]) -> None:
        """Parse once with pi as a variable, to see whether the hypotheses constrain it."""
        has_pi = any(
            not isinstance(source, str) or re.search("pi|π", normalize("NFKC", source)) for source in claims + givens
        )
        if not (has_pi and self._symbol_table.is_constant("pi") and self._symbol_table.get_arity("pi") is None):
            return
        trial_reader = FormulaReader(replace(self._symbol_table, variables={"pi"}))
        conclusions, hypotheses = trial_reader._read_clauses(claims), trial_reader._read_clauses(givens)
        if is_pi_variable(hypotheses, list_formulas(conclusions + hypotheses), trial_reader.spellings):
            self._symbol_table.variables.add("pi")

    def _read_hypotheses(self, sources: list[object]) -> list[Term]:
        clauses = self._read_clauses(sources)
        check_euler_hypotheses(clauses, self.spellings)
        formulas = list_formulas(clauses)
        sides = [side for formula in formulas for side in formula.args]
        sides += [side for clause in clauses for side in clause.sides]
        sides += [side.args[0] for side in sides if side.op == Op.ABS]
        self._symbol_table.variables |= {side.label for side in sides if side.op == Op.VARIABLE}
        self._symbol_table.variables |= self.spellings.quantified
        return formulas

    def _read_clauses(self, sources: list[object], is_claim: bool = False) -> list[Clause]:
        clauses: list[Clause] = []
        with _translate_limit_errors():
            for source in sources:
                if isinstance(source, str):
                    clauses += FormulaParser(source, self._symbol_table, self.spellings).parse_clauses(is_claim)
                else:
                    clauses.append(Clause(self._converter.convert_formulas(source)))
        _reject_huge_constants(list_formulas(clauses))
        return clauses


def _flatten_sources(source: Formulas) -> list[object]:
    if isinstance(source, Iterable) and not isinstance(source, str | bytes):
        return [formula for item in source for formula in _flatten_sources(item)]
    return [source]


@contextmanager
def _translate_limit_errors() -> Iterator[None]:
    try:
        yield
    except SizeLimitError as error:
        raise InputError(f"A formula is past the limits: {error}. Split it, or use a variable.") from None


def _reject_huge_constants(terms: list[Term]) -> None:
    for term in list_subterms(terms):
        if term.op in (Op.POW, Op.EXP) and not term.variables:
            log_magnitude = term.args[0] if term.op == Op.EXP else term.args[1] * log(make_term(Op.ABS, term.args[0]))
            bounds = enclose_term(log_magnitude)
            if bounds and any(abs(end) > _MAX_LOG_OF_CONSTANT for end in bounds):
                raise InputError("A constant has over a million digits, the limit. Use a variable, or its log.")


def read_statement(claim: Formulas, given: Formulas, integers: object, orders: bool = False) -> Statement:
    """Parse a statement, keeping each Greek letter as it was typed. `orders` allows O(...) in `claim`."""
    reader = FormulaReader(SymbolTable(allows_big_o=orders))
    names = reader.parse_names(integers)
    statement = reader.parse_statement(claim, given, names)
    for name in names:
        if name not in (*statement.variables, *reader.spellings.indices):
            known = ", ".join(statement.variables) or "none"
            raise InputError(
                f"{name} is listed as an integer, but the statement has no such variable. It has: {known}."
            )
    return statement.substitute_values(
        {name: variable(typed) for name, typed in reader.spellings.get_greek_spellings().items()}
    )
