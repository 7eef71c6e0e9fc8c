from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

from exactstab import HypothesisClass, analyze, families, verify
from tests.dimensions.definitions import DEFINITIONS
from tests.support.class_strategies import class_rows, symmetric_class_rows
from tests.support.small_classes import small_classes


def compute_verified_values(H, names=DEFINITIONS, **options):
    """The numbers, once the kernel has confirmed both ends of each."""
    analysis = analyze(H, names, **options)
    assert analysis.certificate.settled
    assert verify(analysis)
    return {name: bounds.lower for name, bounds in analysis.certificate.results.items()}


def compute_expected_values(rows, names=DEFINITIONS):
    return {name: DEFINITIONS[name](rows) for name in names}


def test_all_classes_on_four_points():
    counts = {name: Counter() for name in DEFINITIONS}
    for rows in small_classes(4):
        actual = compute_verified_values(HypothesisClass.from_rows(rows))
        assert actual == compute_expected_values(rows)
        for name, value in actual.items():
            counts[name][value] += 1
    assert counts["vc"] == {0: 1, 1: 20, 2: 258, 3: 121, 4: 1}
    assert counts["littlestone"] == {0: 1, 1: 14, 2: 189, 3: 196, 4: 1}
    assert counts["hollow_star"] == {1: 1, 2: 43, 3: 208, 4: 149}


def test_classes_on_fewer_points():
    assert [len(small_classes(points)) for points in (1, 2, 3, 4)] == [2, 5, 21, 401]
    for rows in small_classes(1) + small_classes(2) + small_classes(3):
        assert compute_verified_values(HypothesisClass.from_rows(rows)) == compute_expected_values(rows)


@settings(max_examples=70)
@given(class_rows())
def test_random_classes_number_by_number(rows):
    for name, value in compute_expected_values(rows).items():
        assert compute_verified_values(HypothesisClass.from_rows(rows), name) == {name: value}


@pytest.mark.usefixtures("force_parallel_search")
@settings(max_examples=70)
@given(symmetric_class_rows())
def test_symmetric_classes(rows):
    for name, value in compute_expected_values(rows, DEFINITIONS.keys() - {"dual_vc"}).items():
        assert compute_verified_values(HypothesisClass.from_rows(rows), name) == {name: value}


@pytest.mark.parametrize(
    ("concepts", "points", "density", "names"),
    [
        (300, 16, 0.5, "vc littlestone"),
        (2000, 18, 0.25, "vc littlestone"),
        (500, 150, 0.03, "vc littlestone dual_vc"),
        (3000, 1200, 0.002, "littlestone"),
        (150, 11, 0.4, "hollow_star star teaching"),
        (10, 70, 0.3, "hollow_star star teaching"),
    ],
)
def test_classes_of_many_words_agree_with_the_kernel(concepts, points, density, names):
    H = HypothesisClass.from_rows(np.random.default_rng(concepts).random((concepts, points)) < density)
    for name in names.split():
        assert compute_verified_values(H, name)[name] >= 2


@pytest.mark.parametrize(
    ("H", "expected"),
    [
        (families.cube(4), (4, 4, 2, 4, 4)),
        (families.thresholds(17), (1, 4, 2, 2, 2)),
        (families.intervals(10), (2, 5, 3, 10, 10)),
        (families.singletons(8), (1, 1, 8, 7, 1)),
        (families.sparse(8, 3), (3, 3, 6, 6, 3)),
        (families.parities(4), (4, 4, 5, 4, 4)),
        (families.monomials(4), (4, 5, 16, 15, 5)),
        (families.projective_plane(3), (2, 2, 6, 5, 2)),
        (families.warmuth(), (2, 3, 4, 3, 3)),
        (families.universal(4), (2, 2, 4, 3, 1)),
    ],
    ids=lambda value: getattr(value, "source", ""),
)
def test_families(H, expected):
    assert tuple(compute_verified_values(H, "vc littlestone hollow_star star teaching").values()) == expected


@pytest.mark.parametrize(("prime", "dimension"), [(5, 2), (37, 5), (41, 4), (97, 6), (151, 7), (157, 6)])
def test_squares(prime, dimension):
    """McDonald, Sahay and Wyman, arXiv:2210.03789."""
    assert compute_verified_values(families.squares(prime), "vc") == {"vc": dimension}


def assert_reference_values(rows):
    names = ["vc", "littlestone", "hollow_star"]
    assert compute_verified_values(HypothesisClass.from_rows(rows), names, engine="z3") == compute_expected_values(
        rows, names
    )


@pytest.mark.parametrize("rows", small_classes(2))
def test_reference_solvers_on_two_points(rows):
    assert_reference_values(rows)


@settings(max_examples=12)
@given(class_rows(min_points=3, max_points=6, max_concepts=14))
def test_reference_solvers_on_random_classes(rows):
    assert_reference_values(rows)
