"""Rigorous numbers during the search: enclosures of closed terms, and simple rationals near them."""

from flint import arb, fmpq

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.terms import Term, number
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.facts import Fact, derive_fact

PRECISIONS = (64, 256, 2048, rules.MAX_PRECISION)
_MAX_MAGNITUDE = arb(2) ** 20_000  # a larger endpoint is not converted to a rational


def compute_rational_enclosure(term: Term, precision: int = 128) -> tuple[fmpq, fmpq] | None:
    ends = enclose_term(term, precision)
    if not ends or not all(end == 0 or 1 / _MAX_MAGNITUDE < abs(end) < _MAX_MAGNITUDE for end in ends):
        return None
    return ends[0].fmpq(), ends[1].fmpq()


def estimate_floor(term: Term) -> Term | None:
    """An integer that is the floor of a closed term, or one less."""
    for precision in PRECISIONS:
        ends = compute_rational_enclosure(term, precision)
        if ends and ends[1] - ends[0] < fmpq(1, 4):
            return number(ends[0].floor())
    return None


def prove_by_evaluation(comparison: Term) -> Fact | None:
    """A proof of a closed inequality by interval arithmetic, if its sides differ."""
    for precision in PRECISIONS:
        ends = enclose_term(subtract_sides(comparison), precision)
        if ends and ends[0] > 0:
            return derive_fact(rules.Enclose, comparison, (), conclusion=comparison, precision=precision)
        if ends and ends[1] < 0:
            break
    return None


def find_simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational in [low, high] with the least denominator, from their continued fractions."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -find_simplest_between(-high, -low)
    partial_quotients = []
    while low.ceil() > high:
        partial_quotients.append(integer_part := low.floor())
        low, high = 1 / (high - integer_part), 1 / (low - integer_part)
    value = fmpq(low.ceil())
    for integer_part in reversed(partial_quotients):
        value = integer_part + 1 / value
    return value


def convert_float(value: float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def find_simplest_near(value: float, tolerance: float) -> fmpq:
    return find_simplest_between(convert_float(value - tolerance), convert_float(value + tolerance))
