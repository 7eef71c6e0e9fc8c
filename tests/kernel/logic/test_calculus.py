"""Derivatives against difference quotients, and their regularity conditions."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings

from exactstab.kernel.logic.calculus import derivative, list_regularity_conditions
from exactstab.kernel.logic.terms import exp, le, log, lt, ne
from tests.support.proof_steps import inv, ratio, x, y
from tests.support.reference_semantics import (
    SMOOTH_OPERATIONS,
    PrecisionError,
    convert_to_real,
    evaluate_term,
    has_value,
    is_satisfied,
)
from tests.support.term_strategies import generate_points, generate_terms


def test_derivatives_match_difference_quotients():
    step, slopes = Fraction(1, 10**25), []

    @settings(max_examples=170)
    @given(generate_terms(3, (*SMOOTH_OPERATIONS, "pi")), generate_points("xyz"))
    def check_term(term, coordinates):
        continuous, smooth = list_regularity_conditions(term, "x")
        for coordinate in (
            *coordinates.values(),
            Fraction(5, 2),
            Fraction(2, 7),
            Fraction(3, 4),
            Fraction(4, 3),
            Fraction(-5, 3),
        ):
            point = coordinates | {"x": coordinate}
            with suppress(PrecisionError):
                if has_value(term, point) and all(is_satisfied(condition, point) for condition in continuous + smooth):
                    left, right = (
                        convert_to_real(evaluate_term(term, point | {"x": coordinate + h})) for h in (-step, step)
                    )
                    slope = convert_to_real(evaluate_term(derivative(term, "x"), point))
                    assert abs((right - left) / convert_to_real(2 * step) - slope) < 1e-20 * (1 + abs(slope))
                    slopes.append(slope)

    check_term()
    assert sum(slope != 0 for slope in slopes) > 300


@pytest.mark.parametrize(
    ("term", "continuous", "smooth"),
    [
        (x**3 * exp(x) + log(y), [], []),
        (inv(x), [ne(x, 0)], []),
        (x**-2, [ne(x, 0)], []),
        (log(x), [lt(0, x)], []),
        (x ** ratio(1, 2), [le(0, x)], [lt(0, x)]),
        (x ** ratio(-1, 2), [lt(0, x)], []),
        (x**y, [lt(0, x)], []),
        (y**x, [lt(0, y)], []),
    ],
)
def test_regularity_conditions_are_listed(term, continuous, smooth):
    assert list_regularity_conditions(term, "x") == (continuous, smooth)
