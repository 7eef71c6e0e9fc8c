"""Inverse problems: the smallest n, or the largest gamma, at which some bound reaches a target.

Both are found by bisection over short decimals. The certificate shows that the value found is sufficient.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from exactstab.errors import InputError
from exactstab.stability.problems import MAX_SAMPLES, BoundProblem
from exactstab.stability.quantities import round_term_up

_DIGITS = 5
_DECADES = 50  # of gamma, below the width of the loss's range


def find_min_n(problem: BoundProblem, target: Fraction) -> BoundProblem:
    """If no n reaches `target`, return `problem` at the largest valid n that was tried."""
    multiple, valid_counts = problem.sample_size_multiple, []
    errors: list[InputError] = []

    def create_problem(count: int) -> BoundProblem:
        return replace(problem, n=count * multiple)

    def is_sufficient(count: int) -> bool:
        try:
            reached = _is_target_reached(create_problem(count), target)
        except InputError as error:  # such as a step of 1/sqrt(n) that is too large for a small n
            errors.append(error)
            return False
        valid_counts.append(count)
        return reached

    powers = (10**power for power in range(len(str(MAX_SAMPLES // multiple))))
    high = next(filter(is_sufficient, powers), None)
    if high is None:
        if not valid_counts:
            raise errors[-1]
        return create_problem(valid_counts[-1])
    resolution = max(1, high // 10**_DIGITS)
    return create_problem(
        resolution
        * _find_first_true(
            lambda count: is_sufficient(count * resolution), high // resolution // 10 + 1, high // resolution
        )
    )


def find_max_gamma(problem: BoundProblem, target: Fraction) -> BoundProblem:
    """If no gamma is found, the problem at gamma = 0."""

    def is_too_large(gamma: Fraction) -> bool:
        return not _is_target_reached(replace(problem, gamma=gamma), target)

    width = round_term_up(replace(problem, gamma=0).select_best_variant().setting.width)
    if target >= width:
        raise InputError("The error never exceeds this target, whatever gamma is. Give a smaller target.")
    upper_bound = Fraction(10) ** (width.adjusted() + 1)
    decade = _find_first_true(lambda power: is_too_large(upper_bound * Fraction(10) ** power), -_DECADES, 0)
    if decade == -_DECADES:
        return replace(problem, gamma=0)
    resolution = upper_bound * Fraction(10) ** (decade - _DIGITS)
    count = _find_first_true(lambda count: is_too_large(count * resolution), 10 ** (_DIGITS - 1) + 1, 10**_DIGITS)
    return replace(problem, gamma=(count - 1) * resolution)


def _find_first_true(predicate: Callable[[int], bool], low: int, high: int) -> int:
    """Bisect `low..high` for an integer at which `predicate` becomes true. It must be true at `high`."""
    return low + bisect_left(range(low, high), True, key=predicate)


def _is_target_reached(problem: BoundProblem, target: Fraction) -> bool:
    return any(
        round_term_up(parsed_problem.get_scaled_bound(candidate)) <= target
        for parsed_problem in problem.parse_variants()
        for _, candidate in parsed_problem.generate_candidates()
    )
