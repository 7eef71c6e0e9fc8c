"""Time limits, Ctrl-C, threads, symmetries and bounded memory."""

import signal
from math import inf

import numba
import numpy as np
import pytest

from exactstab import HypothesisClass, NotSettled, analyze, families, vc_dimension, verify
from exactstab.dimensions import littlestone_search, numba_support, parallel_search, star_search, stars, vc_search
from exactstab.dimensions.interval_search import SearchInterval
from exactstab.dimensions.splits import Splits
from exactstab.dimensions.symmetry import compute_pair_orbits, find_symmetries, list_orbit_representatives
from exactstab.kernel.classes.analysis import NAMES
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError


def build_random_class(concepts, points, density=0.5):
    return HypothesisClass.from_rows(np.random.default_rng(0).random((concepts, points)) < density)


def get_intervals(analysis):
    return {name: (bounds.lower, bounds.upper) for name, bounds in analysis.certificate.results.items()}


def test_the_time_limit_leaves_checked_intervals():
    analysis = analyze(build_random_class(2000, 150), "vc,hollow_star,dual_vc,star", time_limit=0.2)
    assert all(lower < upper for lower, upper in get_intervals(analysis).values())
    with pytest.raises(NotSettled, match="VC dimension: between"):
        _ = analysis["vc"].value


@pytest.mark.parametrize("engine", ["native", "z3"])
def test_a_zero_time_limit_gives_true_intervals(engine):
    exact = get_intervals(analyze(families.warmuth(), NAMES))
    for name, (lower, upper) in get_intervals(analyze(families.warmuth(), NAMES, engine=engine, time_limit=0)).items():
        assert lower <= exact[name][0] <= upper


def test_ctrl_c_inside_a_search_ends_every_number(monkeypatch):
    monkeypatch.setattr(parallel_search, "wait", lambda *_: signal.raise_signal(signal.SIGINT))
    analysis = analyze(build_random_class(3000, 300), "vc,hollow_star,witness", time_limit=inf)
    assert all(lower < upper for lower, upper in get_intervals(analysis).values())
    assert analysis["vc"].lower >= 5
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_progress_receives_each_interval():
    reported = []
    analyze(families.squares(37), "vc", progress=lambda name, bounds: reported.append((name, bounds)))
    assert [*dict.fromkeys(reported)] == [("vc", None), *(("vc", (lower, 5)) for lower in range(6))]


def test_a_stalled_search_lowers_the_upper_bound():
    def find_object(size, deadline):
        if 3 < size < 7:
            raise DeadlineExceededError
        return size if size <= 3 else None

    interval = SearchInterval(0, int, 10)
    interval.narrow_bounds(find_object, Deadline(inf), improve=lambda _: [4])
    assert (interval.lower, interval.upper) == (4, 6)


@pytest.mark.usefixtures("force_parallel_search")
@pytest.mark.parametrize("H", [build_random_class(150, 16), families.squares(37), families.rectangles(4)], ids=repr)
def test_threads_do_not_change_the_certificate(H, monkeypatch):
    digests = set()
    for thread_count in (1, 2, 5, 5):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", thread_count)
        digests.add(analyze(H, "vc,littlestone,hollow_star,teaching").verdict.digest)
    assert len(digests) == 1


@pytest.mark.parametrize(
    ("H", "orbits"),
    [
        (families.squares(29), 2),
        (families.cube(5), 1),
        (families.monomials(4), 2),
        (families.projective_plane(3), 2),
        (families.rectangles(4), 6),
        (build_random_class(60, 12), 24),
    ],
    ids=repr,
)
def test_symmetries_are_found_in_a_shuffled_and_flipped_matrix(H, orbits):
    rng = np.random.default_rng(1)
    matrix = rng.permutation(rng.permutation(H.matrix()), axis=1) ^ (rng.random(len(H.points)) < 0.5)
    splits = Splits.from_class(HypothesisClass.from_rows(matrix))
    assert (
        len(list_orbit_representatives(compute_pair_orbits(find_symmetries(splits, Deadline(inf))), 2 * len(splits)))
        == orbits
    )


def test_local_search_finds_larger_hollow_stars():
    H = build_random_class(80, 14)
    splits = Splits.from_class(H)
    larger = stars._run_local_search(star_search.StarSearch(splits), np.arange(2), True, Deadline(30))
    star = next(star for star in larger if len(star) >= analyze(H, "hollow_star")["hollow_star"].value)
    errors = np.array([H.matrix()[:, point] != label for point, label in map(splits.get_example, star)])
    assert errors.any(axis=0).all()
    assert errors[:, errors.sum(axis=0) == 1].any(axis=1).all()


@pytest.mark.parametrize(
    ("module", "limit_name", "limit", "name"),
    [
        (vc_search, "_MAX_TABLE_WORDS", 6, "vc"),
        (star_search, "_MAX_TABLE_WORDS", 1, "hollow_star"),
        (star_search, "_MAX_LIST_ENTRIES", 300, "hollow_star"),
    ],
)
def test_a_memory_limit_leaves_a_number_open(module, limit_name, limit, name, monkeypatch):
    H = build_random_class(100, 14)
    value = analyze(H, name)[name].value
    monkeypatch.setattr(module, limit_name, limit)
    result = analyze(H, name, time_limit=0.1)[name]
    assert result.lower <= value <= result.upper
    assert result.lower < result.upper


def test_small_caches_change_no_value(monkeypatch):
    H = build_random_class(700, 24, 0.25)
    expected = get_intervals(analyze(H, "vc")) | get_intervals(analyze(H, "littlestone"))
    monkeypatch.setattr(littlestone_search, "_MAX_CACHED_CONCEPTS", 64)
    monkeypatch.setattr(vc_search, "_MAX_PAIRED_CANDIDATES", 5)
    monkeypatch.setattr(vc_search, "_MAX_REPACKED_WORDS", 100)
    assert get_intervals(analyze(H, "vc")) | get_intervals(analyze(H, "littlestone")) == expected


def test_large_sparse_classes():
    assert get_intervals(analyze(families.singletons(20_000), "vc,littlestone,hollow_star")) == {
        "vc": (1, 1),
        "littlestone": (1, 1),
        "hollow_star": (20_000, 20_000),
    }
    planted = [{f"x{point}" for point in concept} for concept in families.cube(5)]
    noise = np.random.default_rng(0).integers(9000, size=(9000, 3)).tolist()
    result = vc_dimension(HypothesisClass.from_sets(planted + [[*map(str, row)] for row in noise]))
    assert sorted(result.shattered_set) == ["x1", "x2", "x3", "x4", "x5"]
    assert verify(result)


def test_extracting_bits_without_the_instruction(monkeypatch):
    monkeypatch.setattr(numba_support, "popcount", int.bit_count)
    for word, mask in np.random.default_rng(0).integers(2**63, size=(50, 2)).tolist():
        kept = [word >> bit & 1 for bit in range(64) if mask >> bit & 1]
        assert numba_support.extract_bits_portable(word, mask) == sum(bit << i for i, bit in enumerate(kept))
