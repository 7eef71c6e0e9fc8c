"""The learners behind the upper bounds keep to their lists."""

from fractions import Fraction
from random import Random

import pytest

from exactstab import HypothesisClass, InputError, NotSettled, families, list_replicability
from exactstab.replicability.learners import Distribution, exact_law
from exactstab.replicability.lists.learners import ColoringLearner

TREE = HypothesisClass.from_rows(["+---", "++--", "--+-", "---+", "----"])
CASES = {
    "cube": (families.cube(3), False),
    "thresholds": (families.thresholds(6), True),
    "concepts": (families.singletons(5), True),
    "radius": (HypothesisClass.from_rows(["+----+", "-+--++", "--+-++", "---+++"]), False),
    "intersections": (families.projective_plane(3), False),
    "chains": (families.parities(3), True),
    "cited": (TREE, False),
    "level 1": (TREE, True),
    "warmuth": (families.warmuth(), True),
}


def draw_distribution(H, random):
    """With ties, and masses on both sides of the cutoffs."""
    weights = {x: random.choice([0, 1, 1, 2, 5, 40]) for x in H.points} | {random.choice(H.points): 200}
    masses = {x: Fraction(weight, sum(weights.values())) for x, weight in weights.items()}
    return Distribution.labelled(random.choice([*H]), masses)


@pytest.mark.parametrize("case", CASES)
def test_lists_are_short_accurate_and_kept_to(case):
    (H, proper), random, eps = CASES[case], Random(0), Fraction(1, 4)
    result = list_replicability(H, proper=proper, time_limit=120)
    learner, hits = result.learner(eps, time_limit=120), 0
    for seed in range(100):
        D = draw_distribution(H, random)
        listed = learner.list_for(D)
        assert len(listed) <= result.value
        assert all(D.loss(h) <= eps and (h in H or not proper) for h in listed)
        hits += learner.run(D.sample(learner.sample_size("1/100"), seed), seed) in listed
    assert hits >= 97


@pytest.mark.parametrize("proper", [False, True])
def test_exact_laws_concentrate_on_the_list(proper):
    learner = list_replicability(TREE, proper=proper, constructive=True, time_limit=120).learner(1)
    assert isinstance(learner, ColoringLearner)
    assert learner.level == 1
    random, worst = Random(0), []
    for _ in range(6):
        points = random.sample(TREE.points, 3)
        D = Distribution.labelled(random.choice([*TREE]), dict(zip(points, ["1/8", "1/8", "3/4"], strict=True)))
        worst.append([1 - exact_law(learner, D, n).probability(learner.list_for(D)) for n in (3, 12, 48)])
    error_at_3, error_at_12, error_at_48 = map(max, zip(*worst, strict=True))
    assert error_at_3 > error_at_12 > error_at_48
    assert error_at_48 < error_at_3 / 2


def test_an_unrealizable_sample_is_refused():
    learner = list_replicability(families.singletons(4), proper=True).learner("1/10")
    with pytest.raises(InputError, match="No concept agrees"):
        learner.run([("1", "+"), ("2", "+")])


def test_a_cited_bound_may_have_no_learner_in_reach():
    with pytest.raises(NotSettled, match="is cited"):
        list_replicability(families.intervals(8)).learner("1/10", time_limit=0)
