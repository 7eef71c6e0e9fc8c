"""Domain conditions against an independent evaluation."""

from collections import Counter
from contextlib import suppress
from itertools import product

from hypothesis import given, settings

from exactstab.kernel.logic.terms import ZERO, list_domain_conditions, log, lt, ne
from tests.support.proof_steps import inv, ratio, x, y
from tests.support.reference_semantics import ALL_OPERATIONS, POINTS, PrecisionError, has_value, is_satisfied
from tests.support.term_strategies import generate_points, generate_terms


def check_domain(term, point):
    """Return whether `term` has a value at `point`, or None if rounding leaves that undetermined."""
    with suppress(PrecisionError):
        is_defined = has_value(term, point)
        assert is_defined == all(is_satisfied(condition, point) for condition in list_domain_conditions([term]))
        return is_defined


def test_a_term_has_a_value_exactly_on_its_domain():
    outcomes = Counter()

    @settings(max_examples=250)
    @given(generate_terms(3, (*ALL_OPERATIONS, "pi")), generate_points())
    def check_term(term, point):
        outcomes.update(check_domain(term, point | {"x": coordinate}) for coordinate in (point["x"], *POINTS))

    check_term()
    assert min(outcomes[True], outcomes[False]) > 300


def test_a_power_has_a_value_exactly_on_its_domain():
    for base, exponent in product(POINTS, repeat=2):
        for term in (x**y, x ** ratio(*exponent.as_integer_ratio())):
            assert check_domain(term, {"x": base, "y": exponent}) is not None


def test_the_domain_comes_before_any_cancelling():
    assert list_domain_conditions([ZERO * log(x) + x / x + inv(y) ** 0]) == [lt(0, x), ne(x, 0), ne(y, 0)]
