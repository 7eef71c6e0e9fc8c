from fractions import Fraction
from math import comb, log, sqrt, tanh

import pytest

from exactstab import InputError, bound, verify
from exactstab.kernel.bound import bound_overuse_probability
from exactstab.stability import (
    DescentWithRates,
    FullBatchDescent,
    PrivatePrediction,
    RegularisedERM,
    SGDWithReplacement,
    ShuffledSGD,
    StronglyConvexERM,
)

N = 10**4


def compute_binomial_tail(steps, chance, uses):
    return sum(comb(steps, j) * chance**j * (1 - chance) ** (steps - j) for j in range(uses + 1, steps + 1))


@pytest.mark.parametrize(
    ("algorithm", "gamma", "suboptimality"),
    [
        (StronglyConvexERM(0.5, lipschitz=3), 36 / N, 0),
        (RegularisedERM("log(n)/sqrt(n)", radius=2), 2 / (log(N) * sqrt(N)), 2 * log(N) / sqrt(N)),
        (FullBatchDescent(step=0.5, steps="sqrt(n)", smoothness=2), 100 / N, 0.04),
        (FullBatchDescent(step=1, steps=10, smoothness=2), 20 / N, None),
        (FullBatchDescent(step=[1, "1/2", 0], smoothness=2), 3 / N, None),
        (FullBatchDescent(step="1/t", steps=3, smoothness=2), 11 / 3 / N, None),
        (FullBatchDescent(step="2^(-t)", steps=1000, smoothness=2), 2 / N, None),
        (FullBatchDescent(step="0*t", steps=10**9, smoothness=2), 0, None),
        (FullBatchDescent(step="sqrt(2)/t", steps=2, smoothness="sqrt(2)"), 3 * sqrt(2) / N, None),
        (ShuffledSGD(step=0.01, batch=100, passes=3, smoothness=1), 0.06 / 100, None),
        (ShuffledSGD(step=0.01, batch=128, passes=3, smoothness=1), 0.06 / 16, None),
        (ShuffledSGD(step=0.01, batch=128, passes=3, smoothness=1, drop_last=True), 0.06 / 128, None),
        (ShuffledSGD(step="2^(-t)", batch=10, passes=2, smoothness=1), 0.15, None),
        (SGDWithReplacement(step=0.1, batch="n", steps=5, smoothness=1), 1 / N, None),
        (PrivatePrediction(0.01), tanh(0.005), None),
    ],
)
def test_an_algorithm_gives_the_bounds_of_its_stability(algorithm, gamma, suboptimality):
    result = bound(N, delta=0.01, algorithm=algorithm)
    found = Fraction(result.certificate.gamma)
    assert gamma * (1 - 1e-12) <= found <= gamma * (1 + 2e-5)
    assert result.bounds == bound(N, found, 0.01).bounds
    if suboptimality is None:
        assert result.excess_loss is None
    else:
        assert result.value + suboptimality + sqrt(log(100) / (2 * N)) < result.excess_loss
        halved = bound(N, found, 0.005).value + suboptimality + sqrt(log(200) / (2 * N))
        assert result.excess_loss <= halved * 1.0001


def test_rates_for_each_sample():
    algorithm = DescentWithRates(rates=[[1, 0, 0], ["1/4", "1/2", 0]], smoothness=2)
    assert bound(3, delta=0.1, algorithm=algorithm).certificate.gamma == "5/2"


def test_a_long_run_of_falling_steps_is_bounded_closely():
    algorithm = FullBatchDescent(step="2/sqrt(t)", steps=10**5, smoothness=1)
    exact = 2 * sum(2 / sqrt(t) for t in range(1, 10**5 + 1)) / N
    assert exact <= Fraction(bound(N, delta=0.1, algorithm=algorithm).certificate.gamma) <= 1.002 * exact


@pytest.mark.parametrize(("n", "batch", "steps"), [(10, 1, 30), (7, 6, 12), (100, 3, 200), (5, 5, 4), (2, 1, 1)])
def test_the_binomial_tail_is_bounded_to_nine_digits(n, batch, steps):
    for uses in range(0, steps + 1, 1 + steps // 15):
        exact = n * compute_binomial_tail(steps, Fraction(batch, n), uses)
        assert (
            exact
            <= Fraction(str(bound_overuse_probability(n, batch, steps, uses).fmpq()))
            <= exact * (1 + Fraction(1, 10**9))
        )


def test_sampling_with_replacement_pays_for_its_rare_runs():
    algorithm = SGDWithReplacement(step="1/n", batch=4, passes=2, smoothness="2*n")
    result = bound(400, delta=0.01, algorithm=algorithm)
    parameters = {name: Fraction(value) for name, value in result.certificate.parameters.items()}
    assert parameters["steps"] == 200
    assert 400 * compute_binomial_tail(200, Fraction(1, 100), int(parameters["uses"])) <= parameters["beta"] < 0.01
    assert result.bounds == bound(400, parameters["uses"] / 800, Fraction(1, 100) - parameters["beta"]).bounds


def test_the_search_for_n_passes_over_sizes_at_which_the_step_is_too_long():
    algorithm = ShuffledSGD(step="1/sqrt(n)", batch=48, passes=1, smoothness=100)
    result = bound(delta=0.1, algorithm=algorithm, target=0.5)
    assert result.n == 2544  # the first multiple of the batch from 2500 on
    assert verify(result)


@pytest.mark.parametrize(
    ("algorithm", "message"),
    [
        (FullBatchDescent(step="2 + 1e-30", steps=1, smoothness=1), "above 2/sigma"),
        (FullBatchDescent(step="t/100", steps=1000, smoothness=1), "above 2/sigma"),
        (ShuffledSGD(step=[0.1, 3], smoothness=1), "above 2/sigma"),
        (SGDWithReplacement(step=1, steps=5, smoothness=3), "above 2/sigma"),
        (DescentWithRates(rates=[[1] * 10], smoothness=1), "above 2/sigma"),
        (FullBatchDescent(step="1 - t/400", steps=500, smoothness=1), "0 or more"),
        (FullBatchDescent(step=[1, 1], steps=3, smoothness=1), "one for each"),
        (FullBatchDescent(step=1, smoothness=1), "number of steps is missing"),
        (ShuffledSGD(step=1, batch=11, passes=1, smoothness=1), "from 1 to 10"),
        (SGDWithReplacement(step=1, steps=5, passes=1, smoothness=1), "one of the two"),
        (StronglyConvexERM(0), "strong convexity is 0"),
    ],
)
def test_an_algorithm_outside_its_theorem_is_refused(algorithm, message):
    with pytest.raises(InputError, match=message):
        bound(10, delta=0.1, algorithm=algorithm)
