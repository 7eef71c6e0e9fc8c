"""Upper bounds on the largest of a run's step sizes, and on their sum."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from flint import arb, fmpq

from exactstab.errors import InputError
from exactstab.kernel.logic.intervals import enclose_terms
from exactstab.kernel.logic.terms import Op, Term, le, list_subterms, make_term, number, substitute_variables
from exactstab.kernel.threads import use_precision
from exactstab.stability.derivation import prove_closed_formula
from exactstab.stability.quantities import (
    approximate_term,
    enclose_in_ball,
    fold_constants,
    parse_formula,
    parse_positive,
)

_GROUP_SIZE_DIVISOR = 256  # from step t on, t/256 steps are bounded together
_MAX_GROUPS = 30_000
_MAX_TERMS_PER_SUM = 1000
_PRECISION = 53
with use_precision(_PRECISION):
    _MIN_STEP_BOUND, _MAX_STEP_BOUND = arb(2) ** -300, arb(2) ** 300


@dataclass(frozen=True)
class StepSizeBounds:
    maximum: Term
    total: Term
    is_constant: bool = False


def bound_step_sizes(step: object, count: int, n: int) -> StepSizeBounds:
    """`step` is a list, or a formula in n and t = 1, ..., count."""
    if isinstance(step, list | tuple):
        if len(step) != count:
            raise InputError(f"{len(step)} step sizes are listed, and {count} are needed. Give one for each.")
        sizes = [parse_positive(size, "a step size", allow_zero=True, n=n) for size in step]
        return StepSizeBounds(find_max_term(sizes), _sum_terms(sizes))
    size = substitute_variables(parse_formula(step, "the step size", "nt"), {"n": number(n)})
    if size.variables:
        return _bound_varying_sizes(size, count)
    size = parse_positive(size, "the step size", allow_zero=True)
    return StepSizeBounds(size, size * count, is_constant=True)


def _sum_terms(terms: list[Term]) -> Term:
    """Add `terms` in chunks, since the kernel limits the length of a sum."""
    parts = (
        make_term(Op.ADD, *terms[index : index + _MAX_TERMS_PER_SUM])
        for index in range(0, len(terms), _MAX_TERMS_PER_SUM)
    )
    return make_term(Op.ADD, *(parts if len(terms) <= _MAX_TERMS_PER_SUM else map(fold_constants, parts)))


def find_max_term(terms: Iterable[Term]) -> Term:
    """The maximum is exact, so that a step size equal to 2/sigma is accepted."""
    first, *rest = sorted(dict.fromkeys(map(fold_constants, terms)), key=approximate_term, reverse=True)
    max_enclosure = enclose_in_ball(first)
    for term in rest:
        if not (enclose_in_ball(term) < max_enclosure or prove_closed_formula(le(term, first))):
            first = fold_constants(make_term(Op.MAX, first, term))
    return first


@lru_cache(maxsize=16)
def _bound_varying_sizes(size: Term, count: int) -> StepSizeBounds:
    groups = list(_generate_group_bounds(size, count))
    total = _sum_terms([upper_bound * steps for upper_bound, steps in groups])
    return StepSizeBounds(find_max_term(upper_bound for upper_bound, _ in groups), total)


def _generate_group_bounds(size: Term, count: int) -> Iterator[tuple[Term, int]]:
    """Yield, for consecutive groups of steps, an upper bound by interval arithmetic over t and the step count."""
    terms, first, extra_count = list_subterms([size]), 1, 0
    for _ in range(_MAX_GROUPS):
        last = min(count, first + extra_count)
        with use_precision(_PRECISION):
            values = enclose_terms(terms, {"t": (fmpq(first), fmpq(last))})
        low, high = values[size] if values else (arb(-1), _MAX_STEP_BOUND)
        if low >= 0 and high < _MAX_STEP_BOUND and (extra_count or high < _MIN_STEP_BOUND):
            yield number((max(high, _MIN_STEP_BOUND) if high > 0 else high).fmpq()), last - first + 1
        elif extra_count:
            extra_count //= 2
            continue
        else:
            yield parse_positive(size, "the step size", allow_zero=True, t=first), 1
        if last == count:
            return
        first, extra_count = last + 1, last // _GROUP_SIZE_DIVISOR
    raise InputError("The step size varies too much with t to be bounded. Simplify it, or list the sizes.")
