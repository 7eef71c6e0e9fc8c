"""The largest witness, against the bare definition and known values."""

import signal
from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import HypothesisClass, InputError, NotSettled, families, find_witness, hollow_star_number, verify
from exactstab.dimensions.parallel_search import ParallelSearch
from exactstab.kernel.classes.dimensions import HollowStar
from exactstab.kernel.classes.witness import WitnessSetting
from exactstab.kernel.classes.witness_search import has_anchored_set, has_witness
from exactstab.kernel.deadline import Deadline
from exactstab.replicability.witnesses.largest import search_largest_witness
from exactstab.replicability.witnesses.outputs import FiniteOutputSearch
from tests.replicability.witnesses import definition
from tests.replicability.witnesses.definition import as_class, list_cube_rows, to_numeric_examples
from tests.support.class_strategies import class_rows
from tests.support.small_classes import small_classes


@pytest.fixture
def with_constructions(monkeypatch):
    """Small classes take the path of large ones. Every Hypothesis example may share this fixture."""
    monkeypatch.setattr("exactstab.replicability.witnesses.outputs._MAX_SMALL_POINTS", 0)


def compare_with_definition(rows, outputs, literal):
    """The result, the compiled search and the kernel's, at every size, all match the definition."""
    H = as_class(rows)
    F = None if outputs is None else H if outputs is rows else as_class(outputs)
    outputs = outputs or list_cube_rows(len(rows[0]))
    largest = max(definition.find_witness_sizes(rows, outputs, literal))

    found = find_witness(H, proper=F is H, outputs=None if F is H else F, literal=literal)
    assert found.value == largest
    (anchor,), plus, minus = map(to_numeric_examples, ([found.anchor], found.plus, found.minus))
    assert definition.realizes_every_pick(rows, anchor, plus, minus)
    assert definition.has_partition(outputs, anchor, plus, minus, literal)
    assert WitnessSetting(H.table(), F and F.table(), literal).counting_bound >= largest

    shattered = find_witness(H).value
    if F is H and len(rows) > 1:
        assert largest <= (2 * hollow_star_number(H).value - 3) * shattered
    for size in range(1, largest + 2):
        if F is None:
            assert has_anchored_set(H.table(), (), size, Deadline(60)) == (size <= largest)
        else:
            assert has_witness(H.table(), F.table(), literal, (), size, Deadline(60)) == (size <= largest)
            compiled = FiniteOutputSearch(H, F, literal, shattered).find_pairs_of_size(size, Deadline(60))
            assert (compiled is not None) == (size <= largest)
    return largest


@pytest.mark.parametrize(
    ("proper", "literal", "counts"),
    [(False, False, [2, 47, 330, 22]), (True, False, [2, 36, 341, 22]), (True, True, [2, 38, 339, 22])],
)
def test_all_classes_on_four_points(proper, literal, counts):
    values = Counter(compare_with_definition(rows, rows if proper else None, literal) for rows in small_classes(4))
    assert values == dict(enumerate(counts))


@pytest.mark.parametrize("literal", [False, True])
@pytest.mark.usefixtures("with_constructions")
@settings(max_examples=10)
@given(rows=class_rows(min_points=5, max_points=5, max_concepts=32).map(list), data=st.data())
def test_generated_classes_and_outputs(literal, rows, data):
    compare_with_definition(rows, rows, literal)
    compare_with_definition(rows, None, literal)
    extra_rows = data.draw(st.sets(st.sampled_from(list_cube_rows(5)), min_size=1, max_size=8))
    compare_with_definition(rows, data.draw(st.permutations(sorted({*rows, *extra_rows}))), literal)


@st.composite
def band_rows(draw):
    """Most rows with a weighted sum in an interval. Many examples imply others, which the pruning rules use."""
    weights = draw(st.lists(st.integers(1, 3), min_size=6, max_size=7))
    low, high = sorted(draw(st.integers(0, sum(weights) // 2)) for _ in range(2))
    band = [row for row in list_cube_rows(len(weights)) if low <= np.dot(row, weights) <= high]
    omitted = draw(st.sets(st.integers(0, len(band)), max_size=len(band) // 5))
    return [row for index, row in enumerate(band) if index not in omitted]


@pytest.mark.parametrize("literal", [False, True])
@pytest.mark.usefixtures("with_constructions")
@settings(max_examples=150)
@given(rows=band_rows().filter(bool) | class_rows(min_points=6, max_points=7, max_concepts=64))
def test_the_two_searches_agree_on_larger_classes(literal, rows):
    assert verify(find_witness(as_class(rows), proper=True, literal=literal))


@pytest.mark.parametrize("literal", [False, True])
def test_examples_past_one_word(literal):
    H = as_class(np.random.default_rng(literal).random((9, 45)) < 0.5)
    found = find_witness(H, proper=True, literal=literal)
    assert found.lower == found.upper
    assert verify(found, time_limit=60)


def test_equal_and_complementary_points_change_nothing():
    rows = list_cube_rows(7)[9:90]
    repeated = [(*row, *row, *(1 - label for label in row)) for row in rows]
    assert find_witness(as_class(repeated), proper=True).value == find_witness(as_class(rows), proper=True).value


def test_sizes_are_not_downward_closed():
    rows = [tuple(row) for row in np.eye(5, dtype=int).tolist()]
    assert definition.find_witness_sizes(rows, rows) == {0, 1, 3}
    H = as_class(rows)
    assert len(FiniteOutputSearch(H, H, False, 1).find_pairs_of_size(2, Deadline(60)).plus) == 3


def test_singletons():
    four = families.singletons(4)
    assert find_witness(four).value == 1
    assert find_witness(four, proper=True).value == 2
    assert find_witness(four, proper=True, literal=True).value == 1
    many = find_witness(families.singletons(1000), proper=True)
    assert many.value == many.size == 998
    assert verify(many, time_limit=0)


def test_a_constant_point_is_a_free_anchor(with_constructions):
    H = as_class(np.eye(4, 5, dtype=int))
    assert find_witness(H, proper=True).value == find_witness(H, proper=True, literal=True).value == 3


def test_a_product_beats_both_constructions():
    assert find_witness(families.singletons(3) * families.singletons(4), proper=True).value == 4


@pytest.mark.parametrize("rows", [["+"], ["-+-"], ["+", "-"], ["+--", "-++"]])
def test_size_zero(rows, with_constructions):
    H = HypothesisClass.from_rows(rows)
    for proper, literal in product((False, True), repeat=2):
        found = find_witness(H, proper=proper, literal=literal)
        assert (found.value, found.plus, found.minus) == (0, (), ())
        assert len(H.restrict([found.anchor])) == 1


def test_symmetries_are_left_as_hints():
    found = find_witness(families.sparse(9, 4), proper=True)
    assert found.certificate.evidence.symmetries
    assert verify(found)


def test_a_symmetry_of_the_outputs_alone_is_not_used():
    outputs = families.sparse(9, 4)
    H = outputs.restrict({outputs.points[0]: "+"})
    assert verify(find_witness(H, outputs=outputs))


def test_a_dense_class_on_twelve_points():
    random = Random(0)
    H = as_class([row for row in list_cube_rows(12) if random.random() < 0.3])
    found = find_witness(H, proper=True, time_limit=120)
    assert found.value >= max(find_witness(H).value, hollow_star_number(H).value - 2)


def test_the_partition():
    found = find_witness(families.singletons(4), proper=True)
    positive = dict(zip(families.singletons(4).points, families.singletons(4).names, strict=True))
    assert found.partition == [[positive[name]] for name, _ in (found.minus[0], *found.plus)]
    assert sorted(map(len, find_witness(families.cube(4)).partition)) == [1, 1, 2, 4]
    assert sum(map(len, find_witness(families.cube(4), literal=True).partition)) == 16


def test_outputs_on_reordered_points():
    H = as_class([(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)])
    F = as_class([*H.matrix().tolist(), (1, 1, 0, 0)])
    shuffled = find_witness(H, outputs=F.project([2, 0, 3, 1]))
    assert shuffled.value == find_witness(H, outputs=F).value == 2
    assert verify(shuffled)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"outputs": families.cube(2)}, "lack the class's point '3'"),
        ({"outputs": families.cube(4)}, "have the extra point '4'"),
        ({"outputs": families.sparse(3, 2)}, "concept 'h1' is not among the outputs"),
        ({"outputs": families.cube(3), "proper": True}, "not both"),
        ({"outputs": "cube:3"}, "must be HypothesisClass"),
        ({"time_limit": -1}, "time limit"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(InputError, match=message):
        find_witness(families.singletons(3), **options)


def hard_class():
    return HypothesisClass.from_rows(np.random.default_rng(0).random((300, 60)) < 0.5)


@pytest.mark.parametrize("time_limit", [0, 0.2])
def test_the_time_limit_gives_an_interval(time_limit):
    found = find_witness(hard_class(), proper=True, time_limit=time_limit)
    assert found.lower < found.upper
    with pytest.raises(NotSettled, match=f"between {found.lower} and {found.upper}"):
        _ = found.value


@pytest.mark.parametrize("runs_before", [0, 1, 3])
def test_ctrl_c_gives_an_interval(monkeypatch, runs_before):
    run, runs = ParallelSearch.run_search, iter(range(10**9))

    def interrupt_search(*arguments):
        if next(runs) == runs_before:
            signal.raise_signal(signal.SIGINT)
        return run(*arguments)

    monkeypatch.setattr(ParallelSearch, "run_search", interrupt_search)
    found = find_witness(hard_class(), proper=True, time_limit=10**6)
    assert found.lower < found.upper


def test_a_class_too_large_to_search_gets_the_constructions(monkeypatch):
    monkeypatch.setattr("exactstab.replicability.witnesses.outputs.MAX_SEARCH_CELLS", 0)
    found = find_witness(families.singletons(6) * families.singletons(9), proper=True)
    assert 9 - 2 <= found.lower < found.upper


def test_hollow_stars_bound_proper_witnesses():
    found = find_witness(families.thresholds(150), proper=True)
    assert found.value == 1
    assert "by the hollow star number" in str(found)
    assert verify(found)
    assert find_witness(families.intervals(45), proper=True, time_limit=1).upper <= 6


def test_a_star_that_may_not_be_largest_bounds_nothing():
    H = families.singletons(20)
    small = HollowStar(examples=(("1", "+"), ("2", "+")), concepts=(1, 0))
    assert search_largest_witness(H, H, False, Deadline(0), (small, 20)).upper == 18


def test_a_hollow_star_at_hand_is_used(monkeypatch):
    H = families.singletons(20)
    star = hollow_star_number(H).evidence
    monkeypatch.delattr("exactstab.replicability.witnesses.largest.find_largest_hollow_star")
    assert search_largest_witness(H, H, False, Deadline(0), (star, 20)).lower == 18
