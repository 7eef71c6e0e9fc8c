"""Exact laws against every ordered sample, and against simulation."""

import random
from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import InputError, families
from exactstab.replicability.learners import (
    ERM,
    Answers,
    Booster,
    CubeLearner,
    DeterministicCubeLearner,
    Distribution,
    EmpiricalLearner,
    Lottery,
    OutOfReach,
    Sample,
    ThresholdLearner,
    exact_law,
    simulate,
)

CUBE, THRESHOLDS = families.cube(3), families.thresholds(4)
LEARNERS = [
    CubeLearner(CUBE, 1),
    DeterministicCubeLearner(CUBE, 1),
    ThresholdLearner(THRESHOLDS, 1),
    ERM(THRESHOLDS),
    EmpiricalLearner(lambda _: Lottery([({1}, "1/3"), ({2, 3}, "2/3")]), CUBE, "1/4", "1/8"),
]


@st.composite
def realizable_distributions(draw, H):
    weights = [draw(st.integers(0, 5)) for _ in H.points]
    weights[draw(st.integers(0, len(weights) - 1))] += draw(st.integers(1, 19))
    masses = {x: F(w, sum(weights)) for x, w in zip(H.points, weights, strict=True)}
    return Distribution.labelled(draw(st.sampled_from(list(H))), masses)


def list_ordered_samples(D, n):
    return [(Sample.from_examples(s), prod(D.masses[e] for e in s)) for s in product(D.masses, repeat=n)]


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
@settings(max_examples=4)
@given(data=st.data())
def test_law_is_that_of_all_ordered_samples(learner, data):
    D, n, grid = data.draw(realizable_distributions(learner.concepts)), 7, 21
    lotteries = Counter()
    for sample, weight in list_ordered_samples(D, n):
        lotteries[learner.get_lottery(sample)] += weight
    expected, shared = Counter(), 0
    for r in (F(2 * i + 1, 2 * grid) for i in range(grid)):  # every lottery is constant on each cell
        given_r = Counter()
        for lottery, weight in lotteries.items():
            given_r[lottery.select_output(r)] += weight
        expected.update({h: p / grid for h, p in given_r.items()})
        shared += sum(p * p for p in given_r.values()) / grid
    law = exact_law(learner, D, n)
    assert law.probabilities == dict(expected)
    assert law.replicability == shared
    assert law.stability >= law.collision >= law.stability**2


@pytest.mark.parametrize("learner", [CubeLearner(CUBE, "9/10"), ThresholdLearner(THRESHOLDS, "2/3")], ids=repr)
@settings(max_examples=20)
@given(n=st.integers(1, 39), data=st.data())
def test_closed_forms_match_enumeration(learner, n, data):
    D = data.draw(realizable_distributions(learner.concepts))
    assert learner.closed_form(D, n) == Answers.query_learner(learner, list(D.masses), n).compute_law(D)


def test_booster_law_is_that_of_all_ordered_samples():
    D = Distribution({(1, "-"): "1/2", (2, "-"): "1/6", (3, "+"): "1/3"})
    booster = Booster(ERM(THRESHOLDS), 1, eps="1/5", rho="3/5", delta="1/10", runs=4, holdout=2)
    expected = Counter()
    for sample, weight in list_ordered_samples(D, 6):
        expected[booster.run(sample)] += weight
    law = exact_law(booster, D, 6)
    assert law.probabilities == dict(expected)
    assert law.replicability is None


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_simulation_agrees(learner):
    D = Distribution.labelled({3}, {1: "1/10", 2: "3/20", 3: "3/4"})
    law, simulation = exact_law(learner, D, 50), simulate(learner, D, 50, trials=1500, confidence=0.9999)
    assert all(p in simulation[h] for h, p in law.probabilities.items())
    assert law.stability in simulation.stability
    assert law.collision in simulation.collision
    assert law.replicability in simulation.replicability
    assert "not exact" in repr(simulation)


def test_measures_of_a_known_law():
    law = exact_law(ERM(families.thresholds(3)), Distribution({(1, "-"): "1/4", (2, "+"): "3/4"}), 2)
    assert law.probabilities == {frozenset("12"): F(9, 16), frozenset("2"): F(7, 16)}
    assert (law.stability, law.collision, law.expected_loss) == (F(9, 16), F(65, 128), F(9, 64))
    assert law.shortest_list("7/16") == [{"1", "2"}]
    assert law.shortest_list(0) == [{"1", "2"}, {"2"}]
    assert law.shortest_list("7/16", eps="1/5") is None
    assert "{1, 2}" in repr(law)


def test_sharing_the_cutoff_replicates_better():
    law = exact_law(CubeLearner(families.cube(2), 1), Distribution({(1, "+"): "7/8", (2, "-"): "1/8"}), 800)
    assert law.stability == pytest.approx(0.5)
    assert law.replicability > 0.9


ONE = Distribution({(1, "+"): 1})
TWO = Distribution({(1, "+"): 0.1, (2, "-"): 0.9})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Distribution({(1, "+"): "1/3", (2, "+"): "1/3"}), "add up to"),
        (lambda: Distribution({(1, "+"): 2, (2, "+"): -1}), "Give 0 or more"),
        (lambda: Distribution({1: 1}), "is no example"),
        (lambda: Distribution({(1, "+"): "1e999999999"}), "Give a rational number"),
        (lambda: exact_law(ERM(THRESHOLDS), TWO, 3), "No concept agrees"),
        (lambda: exact_law(ERM(CUBE), Distribution({(9, "+"): 1}), 3), "no point '9'"),
        (lambda: exact_law(ERM(CUBE), ONE, 0), "whole number"),
        (lambda: exact_law(ERM, ONE, 1), "is no learner"),
        (lambda: exact_law(lambda _: None, ONE, 1), "is no hypothesis"),
        (lambda: exact_law(lambda _: "+-", ONE, 1), "is no hypothesis"),
        (lambda: exact_law(lambda _: Lottery([({1}, 0.5)]), ONE, 1), "add up to 1/2"),
        (lambda: exact_law(lambda _: {random.random()}, ONE, 1), "two answers"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("learner", [ERM(CUBE), CubeLearner(CUBE, 1)], ids=repr)
def test_a_huge_sample_is_simulated_only(learner):
    with pytest.raises(OutOfReach, match="simulate"):
        exact_law(learner, TWO, 10**12)
    assert simulate(learner, TWO, 10**12, trials=5).stability.value == 1


def test_a_learner_that_reads_the_order_is_simulated_only():
    def learn_from_first(sample):
        return {sample.examples[0][0]}

    with pytest.raises(OutOfReach, match="order"):
        exact_law(learn_from_first, TWO, 5)
    assert F(1, 10) in simulate(learn_from_first, TWO, 5, trials=2000)[{1}]
