"""Rational function arithmetic against an independent evaluation."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.fractions import evaluate_constant
from exactstab.kernel.logic.terms import exp, make_term, number
from tests.support.proof_steps import x, y
from tests.support.reference_semantics import TOLERANCE, DomainError, PrecisionError, convert_to_real, evaluate_term
from tests.support.term_strategies import generate_points, generate_terms


def test_a_constant_value_is_the_value_everywhere():
    constants, terms = [], generate_terms(2, ("+", "*", "pow", "inv"))

    @given(terms, terms, generate_points(), st.booleans())
    def check_terms(s, t, point, has_divisors):
        nonzero = [s, t] if has_divisors else []
        for term in (s, s - t, s / t * t - s, (s + t) ** 2 - s**2 - s * t * 2 - t * t + 1, s / s):
            with suppress(DomainError, PrecisionError):
                if all(evaluate_term(divisor, point) != 0 for divisor in nonzero):
                    expected, actual = convert_to_real(evaluate_term(term, point)), evaluate_constant(term, nonzero)
                    if actual is not None:
                        assert abs(convert_to_real(Fraction(str(actual))) - expected) < TOLERANCE
                        constants.append(actual)

    check_terms()
    assert len(constants) > 100


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (x ** (2**22), "too high a degree"),
        ((x + y + 1) ** 500, "too many terms"),
        (make_term("+", *(exp(number(k)) for k in range(501))), "too many unknowns"),
    ],
)
def test_a_huge_polynomial_is_refused(term, message):
    with pytest.raises(Rejected, match=message):
        evaluate_constant(term, [])
