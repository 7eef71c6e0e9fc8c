"""Numbers as closed terms: parsing, constant folding and directed rounding."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

from flint import arb, fmpq
lazy import sympy

from exactstab.errors import InputError
from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.terms import Op, Term, fold_term, get_integer_value, make_term, number, substitute_variables
from exactstab.kernel.threads import use_precision
from exactstab.prover.algebra.terms import has_recursion
from exactstab.prover.operators.registry import OPERATORS
from exactstab.runtime.rationals import to_fraction
from exactstab.syntax import FormulaReader

DIGITS = 6
_PRECISION = 256
_MAX_BITS = 4096  # of a power that is worked out
_MAX_MAGNITUDE = 10**100


def parse_formula(value: object, description: str, names: str = "") -> Term:
    """Text, a Python number or a sympy expression, whose variables are among the letters `names`."""
    try:
        term = value if isinstance(value, Term) else FormulaReader().parse_term(value)
    except InputError as error:
        raise InputError(f"Cannot read {description}. {error}") from None
    if has_recursion([term]):
        raise InputError(f"The formula for {description} has a sum, a product or a factorial. Give a closed form.")
    if undeclared := sorted(term.variables - set(names)):
        allowed = f", or a formula in {' and '.join(names)}" if names else ""
        raise InputError(f"The formula for {description} has the variable {undeclared[0]}. Give a number{allowed}.")
    return term


def parse_quantity(value: object, description: str, **variables: int) -> Term:
    """Parse a real number, given as a formula in `variables`. `description` names it in errors."""
    values = {name: number(bound_value) for name, bound_value in variables.items()}
    term = fold_constants(substitute_variables(parse_formula(value, description, "".join(variables)), values))
    endpoints = enclose_term(term, _PRECISION)
    location = "".join(f" at {name} = {bound_value}" for name, bound_value in variables.items())
    if endpoints is None:
        raise InputError(f"The formula for {description} has no value{location}. Check its logs, roots and divisions.")
    if term.value != 0 and not _is_moderate(*endpoints):
        raise InputError(f"The size of {description} is past the limits{location}. Give 0, or from 1e-99 to 1e99.")
    return term


def _is_moderate(low: arb, high: arb) -> bool:
    with use_precision(_PRECISION):
        return low * high > 0 and all(1 < abs(end) * _MAX_MAGNITUDE < _MAX_MAGNITUDE**2 for end in (low, high))


def parse_positive(value: object, description: str, *, allow_zero: bool = False, **variables: int) -> Term:
    """Parse a positive number or, with `allow_zero`, a non-negative one."""
    term = parse_quantity(value, description, **variables)
    if approximate_term(term) < 0 or (term.value == 0 and not allow_zero):
        expected = "0 or more" if allow_zero else "above 0"
        raise InputError(f"The value of {description} is {approximate_term(term):.6g}. Give one that is {expected}.")
    return term


def parse_integer(value: object, description: str, maximum: int, **variables: int) -> int:
    term = parse_quantity(value, description, **variables)
    exact = get_integer_value(term)
    if exact is None or not 1 <= exact <= maximum:
        remedy = f"Give an integer from 1 to {maximum:.6g}" + (", using floor() if need be" if not exact else "")
        raise InputError(f"The value of {description} is {approximate_term(term):.12g}. {remedy}.")
    return exact


def fold_constants(root: Term) -> Term:
    """Replace each subterm that evaluates exactly to a rational by a numeral."""

    def fold_node(term: Term, args: list[Term]) -> Term:
        rebuilt = make_term(term.op, *args, label=term.label)
        value = _evaluate_floor(args[0]) if term.op == Op.FLOOR else None
        if term.op in OPERATORS and all(arg.value is not None for arg in args):
            value = OPERATORS[term.op].evaluate_rationals(*(arg.value for arg in args))
        return rebuilt if value is None or value.height_bits() > _MAX_BITS else number(value)

    return fold_term(root, fold_node)


def _evaluate_floor(term: Term) -> fmpq | None:
    endpoints = enclose_term(term, _PRECISION)
    with use_precision(_PRECISION):
        if endpoints and abs(endpoints[0]) < _MAX_MAGNITUDE and endpoints[0].floor() == endpoints[1].floor():
            return endpoints[0].floor().fmpq()
    return None


def enclose_in_ball(term: Term) -> arb:
    """An Arb enclosure of a closed term."""
    low, high = _get_endpoints(term)
    with use_precision(_PRECISION):
        return low.union(high)


def approximate_term(term: Term) -> float:
    return float(_get_endpoints(term)[1])


def _get_endpoints(term: Term) -> tuple[arb, arb]:
    endpoints = enclose_term(term, _PRECISION)
    if endpoints is None:
        raise InputError("A value is too close to the edge of its range to work with. Give one with fewer digits.")
    return endpoints


def round_term_up(term: Term) -> Decimal:
    exact = fold_constants(term).value
    return round_to_digits(_get_endpoints(term)[1].fmpq() if exact is None else exact)


def shorten_term(term: Term) -> Term:
    """Return a rational of at most 32 bits unchanged, and any other number rounded up to `DIGITS` digits."""
    exact = fold_constants(term)
    simple = exact.value is not None and exact.value.height_bits() <= 32
    return exact if simple else convert_to_numeral(round_term_up(term))


def round_to_digits(value: fmpq | float, digits: int = DIGITS, *, up: bool = True) -> Decimal:
    context = Context(prec=digits, rounding=ROUND_CEILING if up else ROUND_FLOOR)
    numerator, denominator = (int(value.p), int(value.q)) if isinstance(value, fmpq) else value.as_integer_ratio()
    return context.divide(numerator, denominator).normalize(context)


def convert_to_numeral(value: Decimal) -> Term:
    return number(fmpq(*value.as_integer_ratio()))


def format_decimal(value: Decimal) -> str:
    """Format `value` as in 0.0123, 450 or 7.5e-6."""
    return format(value, "f" if -5 < value.adjusted() < 9 else "e").replace("+", "")


def convert_to_sympy(root: Term) -> Any:
    def convert_node(term: Term, args: list[Any]) -> Any:
        return (
            sympy.S(to_fraction(term.value)) if term.value is not None else OPERATORS[term.op].convert_to_sympy(*args)
        )

    return fold_term(fold_constants(root), convert_node)
