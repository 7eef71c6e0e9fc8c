"""The largest VC dimension that is left after fixing one example. It is the VC dimension, or one less."""

import numpy as np

from exactstab.classes import HypothesisClass
from exactstab.dimensions.interval_search import SearchInterval
from exactstab.dimensions.parallel_search import ParallelSearch
from exactstab.dimensions.search_results import AnchoredSetResult, compute_patterns
from exactstab.dimensions.splits import Splits, build_concept_sets, select_sets, transpose_sets
from exactstab.dimensions.symmetry import list_orbit_representatives
from exactstab.dimensions.vc import compute_vc_interval, find_shattered_points
from exactstab.kernel.deadline import Deadline

_Anchored = tuple[tuple[int, bool], list[int]]


def find_largest_anchored_set(H: HypothesisClass, deadline: Deadline) -> AnchoredSetResult:
    runner = ParallelSearch(Splits.from_class(H))
    vc = compute_vc_interval(runner, Deadline(deadline.remaining))
    start = _find_anchor(H, vc.best) or ((vc.best[0], True), vc.best[1:])
    interval = SearchInterval(start, lambda anchored: len(anchored[1]), vc.upper)
    if vc.lower == vc.upper:
        interval.narrow_bounds(lambda size, step_deadline: _try_every_anchor(H, runner, size, step_deadline), deadline)
    (point, label), points = interval.best[0], sorted(interval.best[1])
    seen_patterns, first_concepts = np.unique(compute_patterns(H, [point, *points]), return_index=True)
    concepts = tuple(first_concepts[seen_patterns % 2 == label].tolist())
    return AnchoredSetResult(
        lower=len(points), upper=interval.upper, points=tuple(points), concepts=concepts, anchor=(point, label)
    )


def _find_anchor(H: HypothesisClass, shattered: list[int]) -> _Anchored | None:
    """These points with an example, if there is one, that some concept of each pattern agrees with."""
    pattern, size = compute_patterns(H, shattered), len(shattered)
    keys = H.members.astype(np.int64) << size | np.repeat(pattern, np.diff(H.offsets))
    keys, counts = np.unique(keys, return_counts=True)
    point, cell = np.divmod(keys, 1 << size)
    positive = np.bincount(point, minlength=len(H.points)) == 1 << size
    negative = np.bincount(point[counts == np.bincount(pattern)[cell]], minlength=len(H.points)) == 0
    anchors = np.flatnonzero(positive | negative)
    return ((int(anchors[0]), bool(positive[anchors[0]])), shattered) if len(anchors) else None


def _try_every_anchor(H: HypothesisClass, runner: ParallelSearch, size: int, deadline: Deadline) -> _Anchored | None:
    splits, concepts = runner.splits, build_concept_sets(H)
    examples = list_orbit_representatives(runner.example_pairs, 2 * len(splits))
    for example in sorted(examples, key=lambda e: -e if e % 2 else e):  # those with the most concepts first
        deadline.raise_if_expired()
        side = splits.sides.get_members(example >> 1).astype(np.int64)
        agreeing = np.delete(np.arange(len(H)), side) if example % 2 else side
        if len(agreeing) >> size:
            rows = select_sets(concepts, agreeing, np.zeros(len(agreeing), np.bool_), len(H.points))
            space = Splits.from_columns(transpose_sets(rows, len(H.points)), len(agreeing))
            if (points := find_shattered_points(ParallelSearch(space), size, deadline)) is not None:
                return splits.get_example(example), points
    return None
