"""Each of the paper's learners keeps to its list, at the sample size that the scripts prove enough."""

from fractions import Fraction as F
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import HypothesisClass, InputError, families, prove
from exactstab.replicability.learners import (
    ERM,
    Booster,
    CubeLearner,
    DeterministicCubeLearner,
    Distribution,
    EmpiricalLearner,
    OutOfReach,
    ThresholdLearner,
    exact_law,
    simulate,
)

EPS, DELTA = F(1, 5), F(1, 10)
CUBE, THRESHOLDS = families.cube(5), families.thresholds(6)


@st.composite
def light_distributions(draw, H):
    """One heavy point; the others lie where the learners must decide."""
    masses = {x: F(draw(st.integers(0, 4)), 200) for x in H.points}
    heavy = draw(st.sampled_from(H.points))
    masses[heavy] += 1 - sum(masses.values())
    return Distribution.labelled(draw(st.sampled_from(list(H))), masses)


@pytest.mark.parametrize(
    ("learner", "length"),
    [(CubeLearner(CUBE, EPS), 5), (DeterministicCubeLearner(CUBE, EPS), 5), (ThresholdLearner(THRESHOLDS, EPS), 2)],
    ids=repr,
)
@settings(max_examples=10)
@given(data=st.data())
def test_output_is_on_the_list(learner, length, data):
    D = data.draw(light_distributions(learner.concepts))
    listed = learner.list_for(D)
    assert 1 <= len(listed) <= length
    assert all(D.loss(h) <= EPS for h in listed)
    assert simulate(learner, D, learner.sample_size(DELTA), trials=100).probability(listed).value >= 1 - DELTA


@pytest.mark.parametrize(
    ("n", "formula"),
    [
        (CubeLearner(CUBE, "3/7").sample_size(DELTA), "2*5^3 / (3/7 * 0.1^2)"),
        (DeterministicCubeLearner(CUBE, EPS).sample_size(DELTA), "8*5^4 * ln(2*5/0.1) / 0.2^2"),
        (ThresholdLearner(THRESHOLDS, EPS).sample_size(DELTA), "8*6^2*5^2 * ln(2/0.1) / 0.2^2"),
        (EmpiricalLearner(ERM(CUBE), CUBE, EPS, DELTA).sample_size(DELTA), "ln(2/0.1) / (2*0.1^2)"),
        (Booster(ERM(CUBE), 1, eps=EPS, rho="1/2", delta=DELTA).runs, "8 * ln(4/0.1) / (1/6)^2"),
        (Booster(ERM(CUBE), 1, eps=EPS, rho="1/2", delta=DELTA).holdout, "2 * ln(4*2/0.1) / 0.2^2"),
    ],
)
def test_sample_sizes_are_the_proved_formulas_rounded_up(n, formula):
    assert prove(f"{n - 1} < {formula} <= {n}")


def test_threshold_learner_with_the_first_threshold_on_its_list():
    D = Distribution({(1, "+"): 1})
    assert ThresholdLearner(families.thresholds(3), EPS).list_for(D) == [{"1", "2"}]


def test_thresholds_are_recognised_shuffled_and_flipped():
    H = HypothesisClass.from_rows(["-+-", "++-", "-++", "--+"])
    assert [len(g ^ h) for g, h in pairwise(ThresholdLearner(H, EPS).order)] == [1, 1, 1]
    with pytest.raises(InputError, match="needs 2 or more thresholds"):
        ThresholdLearner(families.singletons(3), EPS)


def test_a_seed_fixes_the_run():
    learner, sample = CubeLearner(families.cube(2), 1), [(1, "-")] + [(2, "+")] * 7
    runs = [learner.run(sample, seed) for seed in range(20)]
    assert runs == [learner.run(sample, seed) for seed in range(20)]
    assert set(runs) == {frozenset("2"), frozenset("12")}


def test_booster_drops_a_frequent_inaccurate_output():
    def run_base_learner(sample):
        return {1} if (("2", "-") in sample.counts) else {2}

    D = Distribution({(1, "+"): "1/2", (2, "-"): "1/2"})
    booster = Booster(run_base_learner, 1, eps="1/4", rho="1/2", delta=DELTA)
    assert booster.list_for(D) == [{"1"}]
    assert exact_law(booster, D, booster.sample_size())[{1}] > 1 - DELTA
    assert booster.run(D.sample(booster.sample_size(), seed=1)) == {"1"}
    with pytest.raises(InputError, match="Give it"):
        booster.run(D.sample(10, seed=1))


def test_a_large_booster_is_simulated_only():
    booster = Booster(CubeLearner(families.cube(3), 1), 30, eps="1/2", rho="1/3", delta=DELTA)
    with pytest.raises(OutOfReach, match="simulate"):
        exact_law(booster, Distribution({(1, "-"): 0.1, (2, "-"): 0.1, (3, "+"): 0.8}), booster.sample_size())
