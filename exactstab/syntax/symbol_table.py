"""The terms that names and relation symbols denote.

A new built-in function is one entry of `FUNCTIONS`, which the lexer, the parser and the sympy converter all consult.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from flint import fmpq, fmpz
from msgspec import Struct

from exactstab.kernel.logic.recursion import binomial, factorial, product, summation
from exactstab.kernel.logic.terms import (
    ONE,
    ZERO,
    Op,
    Term,
    eq,
    exp,
    get_integer_value,
    le,
    log,
    lt,
    make_term,
    ne,
    number,
    product_term,
    substitute_variables,
)

RELATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "<": lt,
    "<=": le,
    ">": lambda left, right: lt(right, left),
    ">=": lambda left, right: le(right, left),
    "=": eq,
    "!=": ne,
}


class BuiltInFunction(Struct, frozen=True):
    build: Callable[..., Term]
    arity: int | None = 1
    """The number of arguments, or None for any."""


def _build_extremum(op: Op, *args: Term) -> Term:
    return reduce(partial(make_term, op), args)


FUNCTIONS = {
    "exp": BuiltInFunction(exp),
    **dict.fromkeys(("log", "ln"), BuiltInFunction(log)),
    "log2": BuiltInFunction(lambda x: log(x) / log(number(2))),
    "log10": BuiltInFunction(lambda x: log(x) / log(number(10))),
    "sqrt": BuiltInFunction(lambda x: x ** fmpq(1, 2)),
    "abs": BuiltInFunction(partial(make_term, Op.ABS)),
    "floor": BuiltInFunction(partial(make_term, Op.FLOOR)),
    **dict.fromkeys(("ceil", "ceiling"), BuiltInFunction(lambda x: -make_term(Op.FLOOR, number(-1) * x))),
    "factorial": BuiltInFunction(factorial),
    **dict.fromkeys(("binom", "binomial"), BuiltInFunction(binomial, 2)),
    "min": BuiltInFunction(partial(_build_extremum, Op.MIN), None),
    "max": BuiltInFunction(partial(_build_extremum, Op.MAX), None),
}
"""By lower-case name, which is also the LaTeX command and, up to case, the name of the sympy function."""
RELATION_FUNCTIONS = {"eq": eq, "ne": ne}
SERIES = {"sum": summation, "prod": product, "product": product}
BIG_O = "O"
EULER = exp(ONE)


class SymbolTable(Struct):
    """The names that a proof script has declared."""

    functions: dict[str, int] = {}
    """Unknown functions, with their numbers of arguments. A constant has none."""
    abbreviations: dict[str, tuple[tuple[str, ...], Term]] = {}
    allows_big_o: bool = False
    """Whether O(...) may occur. It is read as the unknown function `BIG_O`."""
    variables: set[str] = set()
    """Names that declarations or hypotheses have introduced as variables. If pi is one, it is no constant."""

    def is_constant(self, name: str) -> bool:
        return name in ("e", "E") or (name == "pi" and name not in self.variables)

    def get_arity(self, name: str) -> int | None:
        return len(self.abbreviations[name][0]) if name in self.abbreviations else self.functions.get(name)

    def get_free_variables(self, name: str) -> set[str]:
        """Return the free variables of the abbreviation `name`."""
        parameters, body = self.abbreviations.get(name, ((), ZERO))
        return set(body.variables).difference(parameters)

    def apply_symbol(self, name: str, args: Sequence[Term]) -> Term:
        if name in self.functions:
            return make_term(Op.APPLY, *args, label=name)
        parameters, body = self.abbreviations[name]
        return substitute_variables(body, dict(zip(parameters, args, strict=True)))


def parse_decimal(text: str) -> Term:
    digits, _, exponent = text.lower().partition("e")
    units, _, fraction = digits.partition(".")
    return number(fmpz(units + fraction) * fmpq(10) ** (int(exponent or 0) - len(fraction)))


def divide_factors(numerator_factors: Sequence[Term], denominator: Term) -> list[Term]:
    """Return the factors of a fraction. The quotient of two numerals is folded into one."""
    if len(numerator_factors) == 1 and numerator_factors[0].value is not None and denominator.value:
        return [number(numerator_factors[0].value / denominator.value)]
    return [*numerator_factors, make_term(Op.INV, denominator)]


def build_root(radicand: Term, index: Term) -> Term:
    """Return the `index`-th root. An odd root is also defined for a negative `radicand`."""
    exponent = product_term(divide_factors([ONE], index))
    if (get_integer_value(index) or 0) % 2:
        return make_term(Op.MAX, radicand, ZERO) ** exponent - make_term(Op.MAX, -radicand, ZERO) ** exponent
    return radicand**exponent
