"""The VC dimension."""

from exactstab.classes import HypothesisClass
from exactstab.dimensions.interval_search import SearchInterval
from exactstab.dimensions.parallel_search import ParallelSearch
from exactstab.dimensions.search_results import ShatteredSetResult, build_shattered_set
from exactstab.dimensions.splits import Splits
from exactstab.dimensions.vc_search import find_shattered_splits
from exactstab.kernel.deadline import Deadline


def find_largest_shattered_set(
    H: HypothesisClass, deadline: Deadline, max_size: int | None = None
) -> ShatteredSetResult:
    """`max_size` is an upper bound that is already known."""
    runner = ParallelSearch(Splits.from_class(H))
    interval = compute_vc_interval(runner, deadline, max_size)
    return build_shattered_set(H, interval.best, interval.upper, runner.export_symmetries())


def compute_vc_interval(
    runner: ParallelSearch, deadline: Deadline, max_size: int | None = None
) -> SearchInterval[list[int]]:
    upper = runner.splits.deepest
    interval = SearchInterval[list[int]]([], len, upper if max_size is None else min(upper, max_size))
    interval.narrow_bounds(lambda size, step_deadline: find_shattered_points(runner, size, step_deadline), deadline)
    return interval


def find_shattered_points(runner: ParallelSearch, size: int, deadline: Deadline) -> list[int] | None:
    """Return `size` >= 1 shattered points, or None if none exist. Raise `DeadlineExceededError` on a timeout."""
    splits = runner.splits
    if size > splits.deepest:
        return None
    chosen = runner.run_search(
        lambda thread_state: find_shattered_splits(splits, size, runner.split_pairs, thread_state), deadline
    )
    return None if chosen is None else splits.points[chosen].tolist()
