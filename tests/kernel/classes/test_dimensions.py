"""The kernel's exhaustive searches and counting bounds agree with the definitions."""

from math import inf

import pytest
from hypothesis import given, settings

from exactstab import HypothesisClass, families
from exactstab.dimensions.splits import Splits
from exactstab.dimensions.symmetry import convert_to_point_symmetry, find_symmetries
from exactstab.kernel.classes.dimensions import (
    DimensionEvidence,
    HollowStar,
    MistakeTree,
    ShatteredSet,
    Star,
    TeachingEvidence,
    compute_rank,
    has_cheap_rank,
)
from exactstab.kernel.classes.symmetry import check_symmetries
from exactstab.kernel.deadline import Deadline
from tests.dimensions.definitions import DEFINITIONS
from tests.support.class_strategies import class_rows, symmetric_class_rows

NO_DEADLINE = Deadline(inf)


def assert_exact_value(evidence: DimensionEvidence, table, value):
    assert not evidence.has_instance(table, value + 1, NO_DEADLINE)
    assert all(evidence.has_instance(table, size, NO_DEADLINE) for size in range(1, value + 1))
    assert not any(evidence.get_counting_reason(table, upper) for upper in range(value))


@settings(max_examples=160)
@given(class_rows(max_points=7) | symmetric_class_rows(max_points=6))
def test_searches_and_counting_bounds_match_the_definitions(rows):
    H = HypothesisClass.from_rows(rows)
    table, splits = H.table(), Splits.from_class(H)
    symmetries = tuple(convert_to_point_symmetry(splits, images) for images in find_symmetries(splits, NO_DEADLINE))
    check_symmetries(table, symmetries)
    for name, evidence in {
        "vc": ShatteredSet(points=(), concepts=(), symmetries=symmetries),
        "littlestone": MistakeTree(points=(), concepts=(), symmetries=symmetries),
        "hollow_star": HollowStar(examples=(), concepts=(), symmetries=symmetries),
        "star": Star(examples=(), concepts=(), centre=0, symmetries=symmetries),
    }.items():
        assert_exact_value(evidence, table, DEFINITIONS[name](rows))
    value = DEFINITIONS["teaching"](rows)
    concepts = [TeachingEvidence(hardest=concept, sets=()) for concept in range(len(rows))]
    assert all(concept.has_teaching_set(table, value, NO_DEADLINE) for concept in concepts)
    assert not value or not all(concept.has_teaching_set(table, value - 1, NO_DEADLINE) for concept in concepts)


def test_a_tree_in_a_sparse_class_is_found():
    H = HypothesisClass.from_sets([*families.cube(3), *({f"isolated {i}"} for i in range(300))])
    tree = MistakeTree(points=(), concepts=())
    assert [tree.has_instance(H.table(), depth, NO_DEADLINE) for depth in (3, 4)] == [True, False]


def test_the_concept_count_bounds_a_tree():
    """There are at most 2^d concepts on d points, so the point count gives no better bound."""
    tree, table = MistakeTree(points=(), concepts=()), families.cube(3).table()
    assert [tree.get_counting_reason(table, upper) for upper in (2, 3, 4)] == [None, "concepts", "concepts"]


def test_a_rank_that_is_too_expensive_gives_no_bound():
    star, table = HollowStar(examples=(), concepts=()), families.singletons(2000).table()
    assert not has_cheap_rank(2000, 2000, 1999)
    assert star.get_counting_reason(table, 1999) is None


@pytest.mark.parametrize(("limit", "expected"), [(5, 3), (2, 2)])
def test_the_rank_is_computed_mod_2_up_to_a_limit(limit, expected):
    assert compute_rank([0b011, 0b110, 0b101, 0, 0b100], limit) == expected


def test_the_base_class_accepts_no_evidence():
    evidence, table = DimensionEvidence(), families.cube(1).table()
    with pytest.raises(NotImplementedError):
        evidence.check_evidence(table)
    with pytest.raises(NotImplementedError):
        evidence.get_counting_reason(table, 0)
    with pytest.raises(NotImplementedError):
        evidence.has_instance(table, 1, NO_DEADLINE)


def test_the_full_cube_bounds_a_hollow_star_by_its_patterns():
    star, table = HollowStar(examples=(), concepts=()), families.cube(4).table()
    assert [star.get_counting_reason(table, upper) for upper in (1, 2, 4, 16)] == [
        None,
        "patterns",
        "points",
        "concepts",
    ]
