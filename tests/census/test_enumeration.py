"""Each orbit is listed once, and its numbers are those that the general searches give."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import InputError, all_classes, analyze
from exactstab.census.measuring import MeasurementJob
from exactstab.classes.enumeration import Orbits, build_class
from exactstab.kernel.classes.analysis import NAMES


def list_classes(orbits, size=1000, after=()):
    return [tuple(np.flatnonzero(row).tolist()) for batch in orbits.iterate_batches(size, after) for row in batch]


@pytest.mark.parametrize(
    ("points", "max_concepts", "keep_labels"), [(1, 2, False), (3, 8, False), (3, 8, True), (4, 3, True)]
)
def test_the_first_class_of_each_orbit_is_listed_in_order(points, max_concepts, keep_labels):
    cube = range(1 << points)
    group = [
        [sum((c >> x & 1) << y for x, y in enumerate(order)) ^ flips for c in cube]
        for order in permutations(range(points))
        for flips in ([0] if keep_labels else cube)
    ]
    classes = (each for size in range(1, max_concepts + 1) for each in combinations(cube, size))
    firsts = {min(tuple(sorted(g[c] for c in each)) for g in group) for each in classes}
    assert list_classes(Orbits(points, max_concepts, keep_labels)) == sorted(firsts)


@pytest.mark.parametrize(
    "orbits", [Orbits(4, None, True), Orbits(5, 7), Orbits(6, 6), Orbits(7, 5), Orbits(7, 3, True)]
)
def test_the_walk_meets_as_many_as_polya_counts(orbits):
    classes = list_classes(orbits)
    assert len(classes) == len(set(classes)) == orbits.count


def test_known_counts():
    assert [Orbits(points).count for points in range(1, 6)] == [2, 5, 21, 401, 1_228_157]
    assert sum(1 for _ in all_classes(4)) == 401


def test_the_walk_goes_on_after_any_class():
    classes = list_classes(Orbits(3))
    for index, last in enumerate(classes, 1):
        assert list_classes(Orbits(3), 2, last) == classes[index:]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((0,), "1 to 7"), ((8, 2), "1 to 7"), ((2.5,), "1 to 7"), ((4, 0), "1 or more"), ((6,), "15 concepts or fewer")],
)
def test_limits(arguments, message):
    with pytest.raises(InputError, match=message):
        Orbits(*arguments)


@pytest.mark.parametrize("points", range(1, 8))
@settings(max_examples=5)
@given(data=st.data())
def test_numbers_agree_with_the_certified_searches(points, data):
    cube = 1 << points
    batch = np.zeros((5, cube), np.bool_)
    for members, exponent in zip(batch, (0.2, 0.4, 0.6, 0.8, 1), strict=True):
        concept_count = data.draw(st.integers(round(cube ** (exponent - 0.2)), round(cube**exponent)))
        members[data.draw(st.permutations(range(cube)))[:concept_count]] = True
    names = (*NAMES, "concepts", "extremal", "intersection_closed")
    for members, values in zip(batch, MeasurementJob(names, 60)(batch).tolist(), strict=True):
        H, concepts = build_class(members), set(np.flatnonzero(members).tolist())
        found = analyze(H, NAMES, time_limit=60)
        shattered = sum(len({c & chosen for c in concepts}) == 1 << chosen.bit_count() for chosen in range(cube))
        closed = all(a & b in concepts for a, b in combinations(concepts, 2))
        expected = [*(found[name].value for name in NAMES), len(H), shattered == len(H), closed]
        assert values == [[value, value] for value in expected]
