"""Interval arithmetic with exact endpoints, rounded outwards by Arb."""

from collections.abc import Mapping, Sequence
from functools import reduce

from flint import arb, fmpq

from exactstab.kernel.logic.calculus import NotDifferentiableError, derivative
from exactstab.kernel.logic.terms import Op, Term, list_subterms
from exactstab.kernel.threads import use_precision

MAX_EXPONENT_BITS = 64

type Interval = tuple[arb, arb]  # both endpoints are exact, so comparing them is decisive
type Box = Mapping[str, tuple[fmpq, fmpq]]


class _NoEnclosureError(Exception):
    """A node may be outside its domain, or is not finite."""


def enclose_terms(terms: Sequence[Term], box: Box) -> dict[Term, Interval] | None:
    """Enclose `terms`, given in post-order, on all of `box`. None if any term may be undefined there."""
    values: dict[Term, Interval] = {}
    try:
        for term in terms:
            if term.value is not None:
                values[term] = _compute_hull(arb(term.value))
            elif term.op == Op.VARIABLE and term.label in box:
                values[term] = _compute_hull(*map(arb, box[term.label]))
            else:
                values[term] = _enclose_operation(term, [values[arg] for arg in term.args])
    except _NoEnclosureError:
        return None
    return values


def enclose_term(term: Term, precision: int = 128, at: Mapping[str, fmpq] | None = None) -> Interval | None:
    """An interval that contains `term` at the point `at`; None if it may have no value there."""
    box = {name: (value, value) for name, value in (at or {}).items()}
    with use_precision(precision):
        values = enclose_terms(list_subterms([term]), box)
    return values[term] if values else None


class LowerBound:
    """Bounds a term from below on boxes: directly, and by its mean value form about the center."""

    def __init__(self, term: Term, names: Sequence[str]) -> None:
        self._term = term
        self._terms = list_subterms([term])
        try:
            self._derivatives = {name: derivative(term, name) for name in names}
        except NotDifferentiableError:
            self._derivatives = {}
        self._derivative_terms = list_subterms(self._derivatives.values())
        self.operation_count = sum(len(term.args) for term in (*self._terms, *self._derivative_terms))

    def is_positive(self, box: Box, strict: bool) -> bool:
        direct = enclose_terms(self._terms, box)
        if direct is None:
            return False
        low = direct[self._term][0]
        if low > 0 or (not strict and low >= 0):
            return True
        center = {name: ((low + high) / 2,) * 2 for name, (low, high) in box.items()}
        at_center = enclose_terms(self._terms, center) if self._derivatives else None
        slopes = enclose_terms(self._derivative_terms, box) if at_center else None
        if at_center is None or slopes is None:
            return False
        bound = at_center[self._term][0]
        for name, slope in self._derivatives.items():
            max_slope = max(abs(end).upper() for end in slopes[slope])
            bound -= max_slope * arb((box[name][1] - box[name][0]) / 2)
        return bound.is_finite() and bound > 0


def bisect_box(box: Box, name: str) -> tuple[Box, Box]:
    low, high = box[name]
    middle = (low + high) / 2
    return {**box, name: (low, middle)}, {**box, name: (middle, high)}


def _compute_hull(*balls: arb) -> Interval:
    if not all(ball.is_finite() for ball in balls):
        raise _NoEnclosureError
    return min(ball.lower() for ball in balls), max(ball.upper() for ball in balls)


def _multiply_intervals(left: Interval, right: Interval) -> Interval:
    return _compute_hull(*(a * b for a in left for b in right))


def _add_intervals(left: Interval, right: Interval) -> Interval:
    return _compute_hull(left[0] + right[0], left[1] + right[1])


def _enclose_operation(term: Term, args: list[Interval]) -> Interval:
    match term.op, args:
        case Op.PI, []:
            return _compute_hull(arb.pi())
        case Op.ADD, [_, *_]:
            return reduce(_add_intervals, args)
        case Op.MUL, [_, *_]:
            return reduce(_multiply_intervals, args)
        case Op.INV, [(low, high)] if low > 0 or high < 0:
            return _compute_hull(1 / low, 1 / high)
        case Op.EXP, [(low, high)]:
            return _compute_hull(low.exp(), high.exp())
        case Op.LOG, [(low, high)] if low > 0:
            return _compute_hull(low.log(), high.log())
        case Op.FLOOR, [(low, high)]:
            return _compute_hull(low.floor(), high.floor())
        case Op.ABS, [(low, high)]:
            return _compute_hull(abs(low), abs(high), *_list_contained_zero(low, high))
        case Op.MIN, [left, right]:
            return min(left[0], right[0]), min(left[1], right[1])
        case Op.MAX, [left, right]:
            return max(left[0], right[0]), max(left[1], right[1])
        case Op.POW, [base, exponent]:
            return _enclose_power(base, exponent, term.args[1].value)
    raise _NoEnclosureError


def _list_contained_zero(low: arb, high: arb) -> list[arb]:
    return [arb(0)] if low <= 0 <= high else []


def _enclose_power(base: Interval, exponent: Interval, literal: fmpq | None) -> Interval:
    """A power is monotone on each side of 0, so its extremes lie at the endpoints and at 0."""
    low, high = base
    if literal is not None and literal.q == 1 and literal.height_bits() <= MAX_EXPONENT_BITS:
        if literal >= 0 or low > 0 or high < 0:
            return _compute_hull(*(end**literal.p for end in [low, high, *_list_contained_zero(low, high)]))
    elif low > 0:
        min_logarithm, max_logarithm = _multiply_intervals(exponent, _compute_hull(low.log(), high.log()))
        return _compute_hull(min_logarithm.exp(), max_logarithm.exp())
    elif low >= 0 and exponent[0] > 0:
        return _compute_hull(arb(0), *(_enclose_power((high, high), exponent, None) if high > 0 else ()))
    raise _NoEnclosureError
