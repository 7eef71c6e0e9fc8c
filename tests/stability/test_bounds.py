from fractions import Fraction
from math import ceil, log, log2, prod, sqrt

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import InputError, Recursion, bound, verify
from exactstab.stability import Blocks, CyclicBlocks, McDiarmid, RangeReduction, WithinRange
from tests.stability.hard_models import list_hard_models

# For n = 2^k and delta = 0.01, what an independent search found at gamma = n^(-1/2) and n^(-3/4)
TUNED = {14: (0.813, 0.207), 20: (0.312, 0.0263), 26: (0.0997, 0.00226), 32: (0.022, 1.91e-4), 40: (0.00244, 7.58e-6)}
GAMMAS = ("n^(-1/2)", "n^(-3/4)")


def compute_geometric_mean_ratio(tables):
    return prod(float(table["paper"] / table["recursion"]) for table in tables) ** (1 / len(tables))


def test_the_tuned_recursion_is_far_below_the_closed_form():
    tables = [bound(2**k, gamma, 0.01).bounds for k in TUNED for gamma in GAMMAS]
    figures = [figure for pair in TUNED.values() for figure in pair]
    assert all(table["recursion"] <= 1.01 * figure for table, figure in zip(tables, figures, strict=True))
    assert compute_geometric_mean_ratio(tables) >= 40
    assert compute_geometric_mean_ratio([bound(2**k, gamma, 1e-9).bounds for k in TUNED for gamma in GAMMAS]) >= 35


@pytest.mark.parametrize("k", [14, 26])
def test_a_prime_number_of_samples_costs_next_to_nothing(k):
    prime = bound(sympy.prevprime(2**k), GAMMAS[1], 0.01)
    assert prime.bounds["recursion"] <= 1.02 * TUNED[k][1]


@pytest.mark.parametrize(("n", "gamma", "delta"), [(10**6, 1e-6, 0.01), (999, 0.003, 1e-7), (2**20, 0, 0.3)])
def test_each_closed_form_is_its_formula_rounded_up(n, gamma, delta):
    def compute_block_bound(m):
        return gamma + (2 * gamma * m + 1) * sqrt(log(2 / delta) / (2 * m))

    def compute_moment_bound(p):
        return delta ** (-1 / p) * (2 * gamma + 24 * sqrt(2) * p * gamma * ceil(log2(n)) + 4 * sqrt(p / n))

    expected = {
        "paper": 32 * gamma * log(5 * n**3 / delta) * log2(n) + 2 * sqrt(log(4 / delta) / n),
        "bousquet_elisseeff": compute_block_bound(n),
        "feldman_vondrak_2018": 8 * sqrt((2 * gamma + 1 / n) * log(8 / delta)),
        "bousquet_klochkov_zhivotovskiy": min(compute_moment_bound(p / 100) for p in range(200, 5000)),
        "blocks": min(map(compute_block_bound, range(n, 0, -1 if n < 1000 else -1000))),
        "variance": (2 * gamma + 1 / (2 * sqrt(n))) / sqrt(delta),
        "trivial": 1,
    }
    result = bound(n, gamma, delta)
    for name, value in expected.items():
        assert value * (1 - 1e-6) <= result.bounds[name] <= value * (1 + 2e-5), name
    assert result.value == min(result.bounds.values())


@pytest.mark.parametrize("model", list_hard_models(), ids=lambda model: model.n)
def test_no_bound_is_below_the_exact_quantile(model):
    law = model.estimation_error()
    for delta in ("0.999", "1/e", "0.05", "1e-12"):
        quantile = law.quantile("0.3678" if delta == "1/e" else delta)
        assert min(bound(model.n, model.stability, delta).bounds.values()) >= quantile


@settings(max_examples=16)
@given(
    n=st.sampled_from([1, 2, 3, 5, 17, 1000, 10**6 + 3, 10**11]),
    gamma=st.sampled_from([0, "1e-60", "1/n^2", "1/n", "1/sqrt(n)", "1/2", 1, "1e60"]),
    delta=st.sampled_from(["1e-60", "1e-9", "exp(-1)", "1/2", "1 - 1e-30"]),
)
def test_every_corner_of_the_range_is_certified(n, gamma, delta):
    assert verify(bound(n, gamma, delta))


def test_values_may_use_pi():
    result = bound(1000, "pi/n", "1/pi^4", loss_range=(0, "floor(pi)"))
    assert verify(result)
    assert float(result.value) == pytest.approx(bound(1000, 0.00314159, 0.010266, loss_range=(0, 3)).value, rel=1e-3)
    assert Recursion(8, "pi", "pi/n", "1/2", [McDiarmid()]).expression == 3 * sympy.pi * sympy.sqrt(sympy.log(4)) / 4


def test_a_value_with_a_factorial_is_refused_with_its_cause():
    with pytest.raises(InputError, match="gamma has a sum, a product or a factorial"):
        bound(10, "1/n!", 0.1)


def test_the_closed_form_is_left_out_of_its_range():
    assert "paper" in bound(1000, 0.001, "1/e").bounds
    result = bound(1000, 0.001, 0.37)
    assert "paper" not in result.bounds
    assert "out of range" in repr(result)


def test_vacuous_bounds_are_called_so():
    result = bound(10, 0.5, 0.01)
    assert (result.best, result.value, bool(result)) == ("trivial", 1, False)
    assert "Every bound is vacuous" in repr(result)


def test_another_range_scales_every_bound():
    wide, unit = bound(10**5, 0.01, 0.01, loss_range=(-4, 6)), bound(10**5, 0.001, 0.01)
    assert wide.bounds == {name: 10 * value for name, value in unit.bounds.items()}
    assert bound(10, 1, 0.1, loss_range=(0, "log(2)")).value == Fraction("0.693148")


@pytest.mark.parametrize("gamma", ["1/sqrt(n)", 0])
def test_the_smallest_n_reaches_the_target_and_a_little_less_does_not(gamma):
    result = bound(gamma=gamma, delta=0.05, target=0.1)
    assert result.value <= Fraction(1, 10) < bound(result.n - 1, gamma, 0.05).value


def test_the_largest_gamma_reaches_the_target_and_a_little_more_does_not():
    result = bound(10**6, delta=1e-6, target=2, loss_range=(0, 30))
    more = Fraction(result.certificate.gamma) * Fraction(10002, 10000)
    assert result.value <= 2 < bound(10**6, more, 1e-6, loss_range=(0, 30)).value


@pytest.mark.parametrize("given", [{"n": 100}, {"gamma": 0.1}])
def test_a_target_out_of_reach_is_left_open(given):
    result = bound(delta=0.01, target=0.01, **given)
    assert (result.certificate.reached, result.certificate.settled, bool(result)) == (False, False, False)


@pytest.mark.parametrize(("n", "gamma"), [(4, 1), (1000, "1/n^2"), (10**6 + 3, "1/n"), (4**12, "1/sqrt(n)")])
def test_the_papers_schedule_lies_between_the_tuned_one_and_the_closed_form(n, gamma):
    along = bound(n, gamma, 0.01, schedule="paper").bounds
    assert bound(n, gamma, 0.01).bounds["recursion"] <= along["recursion"] <= along["paper"]


def test_a_recursion_is_an_exact_expression_within_its_enclosure():
    steps = [Blocks(3), RangeReduction(w="1/10", t="1/4", u="1/1000", delta="1/100"), CyclicBlocks(100), McDiarmid()]
    recursion = Recursion(3000, 1, "1/n", "1/10", steps)
    end = (sympy.Rational(1, 3000) + sympy.Rational(4, 1000)) * sympy.sqrt(50 * sympy.log(200_000))
    assert sympy.simplify(recursion.expression - end) == sympy.Rational(251, 1000)
    assert recursion.enclosure.overlaps(type(recursion.enclosure)(f"{recursion.expression.evalf(30)} +/- 1e-25"))
    assert verify(recursion)
    assert "Range reduction  0.251" in repr(recursion)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([RangeReduction(w="1/1000", t=1, u=1, delta=0.01), WithinRange()], "step 1 needs .* which fails"),
        ([Blocks(2)], "to end it"),
        ([McDiarmid(), McDiarmid()], "to end it"),
        ([], "to end it"),
        ([Blocks(101), McDiarmid()], "from 1 to 100"),
        ("best", "tuned or paper"),
    ],
)
def test_a_faulty_schedule_gives_no_number(steps, message):
    with pytest.raises(InputError, match=message):
        Recursion(100, 1, 0.01, 0.1, steps)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 0.1, 0.1), "integer from 1"),
        (("2.5", 0.1, 0.1), "integer from 1"),
        (("1e31", 0.1, 0.1), "integer from 1"),
        (("9^9^9", 0.1, 0.1), "Cannot read n"),
        ((10, -1, 0.1), "0 or more"),
        ((10, "1/m", 0.1), "variable m"),
        ((1, "1/log(n)", 0.1), "no value at n = 1"),
        ((10, "1e-70", 0.1), "the limits"),
        ((10, "exp(-n^5)", 0.1), "the limits"),
        ((10, 0.1, 0), "above 0"),
        ((10, 0.1, 1), "below 1"),
        ((10, 0.1, None), "delta is missing"),
        ((10, None, 0.1), "gamma or an algorithm"),
    ],
)
def test_bad_values_name_their_remedy(arguments, message):
    with pytest.raises(InputError, match=message):
        bound(*arguments)
