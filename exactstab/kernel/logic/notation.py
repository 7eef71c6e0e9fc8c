"""Terms in the formula syntax. Certificates state counterexamples in it, so it must not change."""

import re
from collections.abc import Collection, Set
from itertools import chain, count
from unicodedata import is_normalized

from flint import fmpq

from exactstab.kernel.errors import format_value
from exactstab.kernel.logic import recursion
from exactstab.kernel.logic.terms import ONE, ZERO, Op, Term, log, make_term, number, variable

SUM, PRODUCT, POWER, ATOM = range(4)
NAME = re.compile(r"[^\W\d_]\w*'*")
RESERVED = re.compile(
    r"e|exp|ln|log(2|10|_[0-9]+)?|sqrt|abs|min|max|floor|ceil(ing)?|eq|ne|and|or|not|if|for|in|oo"
    r"|sum|prod(uct)?|factorial|binom(ial)?",
    re.IGNORECASE,
)

_MAX_MESSAGE_LENGTH = 200  # characters of one term in an error message
_MINUS_ONE = number(-1)
_INVERSE_LOG_2 = make_term(Op.INV, log(number(2)))
type _Text = tuple[str, int]  # the text and its precedence


def match_negation(term: Term) -> Term | None:
    """x, if the term is -x."""
    return term.args[1] if term.op == Op.MUL and term.args[:-1] == (_MINUS_ONE,) else None


def match_abbreviation(term: Term) -> tuple[str, Term] | None:
    """The function and argument for which a term stands, if it is a sqrt, a ceil or a log2."""
    if term.op == Op.POW and term.args[1].value == fmpq(1, 2):
        return "sqrt", term.args[0]
    if (floor := match_negation(term)) and floor.op == Op.FLOOR:
        argument = match_negation(floor.args[0])
        return ("ceil", argument) if argument else None
    if term.op == Op.MUL and term.args[1:] == (_INVERSE_LOG_2,) and term.args[0].op == Op.LOG:
        return "log2", term.args[0].args[0]
    return None


def orient_comparison(formula: Term) -> tuple[Term, str, Term]:
    """The sides and the sign of a comparison, reversed so that `0 < x` reads `x > 0`."""
    left, right = formula.args
    if formula.op != Op.EQ and right.variables and not left.variables:
        return right, formula.op.replace("<", ">"), left
    return left, formula.op, right


def decompose_recursion(term: Term, reserved_names: Collection[str] = ()) -> tuple[str, tuple[Term, ...]]:
    """A recursion as factorial(n), binom(n, k), sum(summand, index, low, high) or prod(...); or, if it is
    none of these, as recursion(step, index, low, high, previous value, start). Its index is a new variable.
    """
    step, (low, high, start, *parameters) = recursion.get_step(term), term.args
    if term is recursion.factorial(high):
        return "factorial", (high,)
    if parameters and term is recursion.binomial(parameters[0], high):
        return "binom", (parameters[0], high)
    used_names = {*reserved_names, *term.variables, *recursion.collect_function_names([term])}
    names = (variable(name) for name in chain("kjil", (f"k_{i}" for i in count(1))) if name not in used_names)
    index, previous = next(names), next(names)
    name = {(Op.ADD, ZERO): "sum", (Op.MUL, ONE): "prod"}.get((step.op, start))
    if name and step.args[:-1] == (recursion.PREVIOUS,):
        if recursion.PREVIOUS.label not in step.args[1].variables:
            return name, (recursion.instantiate_step(step.args[1], term, index, previous), index, low, high)
    return "recursion", (recursion.instantiate_step(step, term, index, previous), index, low, high, previous, start)


def format_term(root: Term) -> str:
    """Format `root` in the formula syntax."""
    texts: dict[Term, _Text] = {}
    stack = [root]
    while stack:
        term = stack[-1]
        name, parts = decompose_recursion(term, root.variables) if term.op == Op.RECURSION else ("", term.args)
        if term.op == Op.DEFINED:
            parts = (make_term(Op.RECURSION, *term.args, label=term.label),)
        if missing := [part for part in parts if part not in texts]:
            stack += dict.fromkeys(missing)
        elif stack.pop() not in texts:
            arguments = ", ".join(texts[part][0] for part in parts)
            if term.op == Op.DEFINED:
                texts[term] = f"each term of {arguments} has a value", ATOM
            else:
                texts[term] = (f"{name}({arguments})", ATOM) if name else _format_node(term, texts)
    return texts[root][0]


@format_value.register
def _format_truncated_term(term: Term) -> str:
    formatted = format_term(term)
    return formatted if len(formatted) <= _MAX_MESSAGE_LENGTH else formatted[:_MAX_MESSAGE_LENGTH] + "..."


@format_value.register(Set)
def _format_set(items: Set[object]) -> str:
    return "{" + ", ".join(sorted(str(format_value(item)) for item in items)) + "}"


def format_name(name: str) -> str:
    """Format `name`, quoted unless it parses as a variable name."""
    is_plain = NAME.fullmatch(name) and is_normalized("NFKC", name) and not RESERVED.fullmatch(name)
    return name if is_plain else repr(name)


def _format_node(term: Term, texts: dict[Term, _Text]) -> _Text:
    def parenthesize_operand(part: Term, min_precedence: int) -> str:
        formatted, precedence = texts[part]
        return formatted if precedence >= min_precedence else f"({formatted})"

    args = [texts[arg][0] for arg in term.args]
    if abbreviated := match_abbreviation(term):
        return f"{abbreviated[0]}({texts[abbreviated[1]][0]})", ATOM
    match term.op:
        case Op.NUMBER:
            return term.label, SUM if "-" in term.label else PRODUCT if "/" in term.label else ATOM
        case Op.VARIABLE | Op.APPLY:
            return format_name(term.label) + (f"({', '.join(args)})" if args else ""), ATOM
        case Op.PI:
            return "pi", ATOM
        case Op.EXP if term.args[0] is ONE:
            return "e", ATOM
        case Op.INV:
            return f"1/{parenthesize_operand(term.args[0], POWER)}", PRODUCT
        case Op.POW:
            return f"{parenthesize_operand(term.args[0], ATOM)}^{parenthesize_operand(term.args[1], ATOM)}", POWER
        case Op.ADD if args:
            signed = (f" - {arg[1:]}" if arg.startswith("-") else f" + {arg}" for arg in args[1:])
            return args[0] + "".join(signed), SUM
        case Op.MUL if args:
            minus = len(args) > 1 and term.args[0] is _MINUS_ONE
            first, *rest = term.args[minus:]
            head = first.label if first.value is not None and not minus else parenthesize_operand(first, PRODUCT)
            tail = (
                f"/{parenthesize_operand(f.args[0], POWER)}" if f.op == Op.INV else f"*{parenthesize_operand(f, POWER)}"
                for f in rest
            )
            formatted = "-" * minus + head + "".join(tail)
            return formatted, SUM if formatted.startswith("-") else PRODUCT
        case Op.ADD | Op.MUL:
            return str(int(term.op == Op.MUL)), ATOM
        case Op.LT | Op.LE | Op.EQ:
            left, sign, right = orient_comparison(term)
            return f"{texts[left][0]} {sign} {texts[right][0]}", ATOM
        case Op.INT:
            return f"{args[0]} is an integer", ATOM
        case Op.NOT if term.args[0].op == Op.EQ:
            return " != ".join(texts[side][0] for side in term.args[0].args), ATOM
        case Op.NOT:
            return f"not ({args[0]})", ATOM
        case Op.OR:
            return " or ".join(args) or "false", SUM
    return f"{term.op}({', '.join(args)})", ATOM
