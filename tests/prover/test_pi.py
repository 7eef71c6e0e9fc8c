import math
from fractions import Fraction

import pytest

from exactstab import prove, verify

TIMEOUT_SECONDS = 120


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sum_{k=1}^n \frac{1}{k^2} \le \frac{\pi^2}{6}", "n >= 1"),
        ("sum(6*delta/(pi^2*k^2), k, 1, n) < delta", "n >= 1 and delta > 0"),
        ("sum(1/(k + 1)^2, k, 0, n) <= pi^2/6", "n >= 0"),
        ("sum(1/k^2, k, 2, n) <= pi^2/6 - 1", "n >= 2"),
        ("sum(1/k^2, k, 1, n) >= pi^2/6 - 1/n", "n >= 1"),
        ("sqrt(log(3)) + sqrt(pi)/2 < 2", "n >= 1"),
        ("x*(pi - x) <= pi^2/4", "n >= 1"),
    ],
)
def test_a_claim_with_pi_is_proved(claim, given):
    result = prove(claim, given, integers="n", time_limit=TIMEOUT_SECONDS)
    assert (result.status, result.summary()["format"]) == ("proved", 2)
    assert verify(result)


def test_a_bound_below_the_basel_sum_is_refuted():
    result = prove("sum(1/k^2, k, 1, n) <= pi^2/6 - 1/10", "n >= 1", integers="n", time_limit=TIMEOUT_SECONDS)
    partial_sum = sum(Fraction(1, k**2) for k in range(1, int(result.counterexample["n"]) + 1))
    assert partial_sum > math.pi**2 / 6 - 0.1
