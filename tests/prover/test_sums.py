"""What `prove` makes of claims with sums. One of each method, and brute force on random ones."""

import math
from fractions import Fraction

import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

from exactstab import Theory, prove, verify

TIMEOUT_SECONDS = 120


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("sum(binom(6, k)*k!, k, 0, 6) = 1957", (), ""),
        ("sum(sqrt(k), k, 1, 30) > 112", (), ""),
        ("(n + 1)! = (n + 1)*n!", "n >= 0", "n"),
        ("binom(n, k) = 0", "0 <= n < k", "n k"),
        ("binom(x, 2) = x*(x - 1)/2", (), ""),
        ("log(sum(1/k, k, 1, n)) >= 0", "n >= 1", "n"),
        ("sum(1/(k + n), k, 1, n) <= sum(1/k, k, 1, n)", "n >= 0", "n"),
        ("sum(exp(k^2), k, 1, n) = sum(exp((k + 1)^2), k, 0, n - 1)", "n >= 0", "n"),
        ("sum(1/k, k, 1, m) <= sum(1/k, k, 1, n)", "1 <= m <= n", "m n"),
        ("sum(1/k, k, n + 1, 2*n) >= 1/2", "n >= 1", "n"),
        ("sum(q^k, k, 0, n) < 1/(1 - q)", "0 < q < 1, n >= 0", "n"),
        ("sum(1/k^2, k, 1, n) < 2", "n >= 0", "n"),
        ("sum(k/2^k, k, 1, n) < 2", "n >= 1", "n"),
        ("sum(sum(j, j, 1, k), k, 1, n) = binom(n + 2, 3)", "n >= 0", "n"),
        ("x <= 1", "x <= sum(1/2^k, k, 1, n), n >= 1", "n"),
        ("n! >= 2^n", "n >= 4", "n"),
        ("sum(k^2*binom(n, k), k, 1, n) = n*(n + 1)*2^(n - 2)", "n >= 1", "n"),
        ("sum(binom(m, k), k, 0, d) <= (e*m/d)^d", "1 <= d <= m", "d m"),
        ("sum(binom(n, k)/4^k, k, d, n) <= 2^n/4^d", "0 <= d <= n", "d n"),
        ("log(binom(n, k)) <= k*log(e*n/k)", "1 <= k <= n", "k n"),
        ("sum(exp(-k^2/2), k, 1, n) <= 1", "n >= 1", "n"),
        ("sum(sum(1/j, j, 1, k), k, 1, n) <= n*(1 + log(n))", "n >= 1", "n"),
        ("sum(log(2*k)^2/k, k, 1, n) <= log(2*n)^2*(1 + log(n))", "n >= 1", "n"),
        ("sum(1/k, k, 1, n) <= sum(1/sqrt(k), k, 1, 2*n) + 1", "n >= 1", "n"),
        ("prod(1 + 1/k^2, k, 1, n) <= 6", "n >= 1", "n"),
    ],
)
def test_proves(claim, given, integers):
    result = prove(claim, given, integers=integers, time_limit=TIMEOUT_SECONDS)
    assert result.status == "proved"
    assert verify(result)


@pytest.mark.parametrize(
    ("claim", "given", "integers", "status", "point"),
    [
        ("sum(1/k, k, 1, n) <= 3", "n >= 1", "n", "refuted", {"n": "11"}),
        ("sum(1/(k - 3), k, 1, n) <= n", "n >= 1", "n", "undefined", {"n": "3"}),
        ("n! >= 1", "n >= -1", "n", "undefined", {"n": "-1"}),
        ("sum(k, k, 3, 1) = 0", (), "", "undefined", {}),
        ("binom(5, 1/2) > 0", (), "", "undefined", {}),
        ("n! > 0", "n > 0, n < 1", "n", "vacuous", None),
    ],
)
def test_faults(claim, given, integers, status, point):
    result = prove(claim, given, integers=integers, time_limit=TIMEOUT_SECONDS)
    assert (result.status, result.counterexample) == (status, point)


def test_reports_give_both_sides_and_the_reason():
    assert "left side is 3.01988" in repr(prove("sum(1/k, k, 1, 11) <= 3"))
    assert "unless declared an integer" in repr(prove("sum(k, k, 1, n) >= 0", "n >= 1"))


def test_a_long_sum_is_not_written_out():
    assert prove("sum(floor(sqrt(k)), k, 1, 10^9) = 1", time_limit=0.3).status == "unknown"


@settings(max_examples=6)
@for_all(st.integers(0, 3), st.integers(2, 7), st.integers(-5, 5))
def test_closed_values_match_brute_force(low, n, numerator):
    a = Fraction(numerator, 3)
    value = sum(math.comb(n, k) * math.prod(a + j for j in range(1, k + 1)) for k in range(low, n + 1))
    term = f"sum(binom({n}, k)*prod({a} + j, j, 1, k), k, {low}, {n})"
    assert prove(f"{term} = {value}", time_limit=TIMEOUT_SECONDS).status == "proved"
    assert prove(f"{term} < {value}", time_limit=TIMEOUT_SECONDS).status == "refuted"


def test_a_script_telescopes_an_unknown_function():
    paper = Theory("Telescoping", integers="n", ranges="n >= 0")
    paper.function("f(t)")
    assert paper.lemma("True", "sum(f(t) - f(t - 1), t, 1, n) = f(n) - f(0)").status == "proved"
    assert paper.erratum("Printed", "sum(t, t, 1, n) <= n^2/2", at={"n": 3}).status == "refuted"
