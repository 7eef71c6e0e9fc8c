"""The hollow star number and the star number."""

from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np

from exactstab.classes import HypothesisClass
from exactstab.dimensions.interval_search import SearchInterval
from exactstab.dimensions.numba_support import Words
from exactstab.dimensions.parallel_search import ParallelSearch, run_bounded_search
from exactstab.dimensions.search_results import StarResult, build_star
from exactstab.dimensions.splits import Splits
from exactstab.dimensions.star_search import StarQuery, StarSearch, find_greedy_hollow_star
from exactstab.kernel.classes.dimensions import compute_rank, has_cheap_rank
from exactstab.kernel.deadline import Deadline

_MOVE_BUDGET = 300_000
_MAX_DROPPED_EXAMPLES = 8
_TRIAL_SECONDS = 1.0


def find_largest_hollow_star(H: HypothesisClass, deadline: Deadline, max_size: int | None = None) -> StarResult:
    """`max_size` is an upper bound that is already known."""
    if len(H) == 1:
        return build_star(H, [(0, 0 not in H.members)], upper=1)
    upper = 2 if len(H) >> len(H.points) else min(len(H), len(H.points))
    return _maximize_star(H, deadline, upper if max_size is None else min(upper, max_size), hollow=True)


def find_largest_star(H: HypothesisClass, deadline: Deadline) -> StarResult:
    if len(H) == 1:
        return build_star(H, [], upper=0)
    return _maximize_star(H, deadline, min(len(H) - 1, len(H.points)), hollow=False)


def _maximize_star(H: HypothesisClass, deadline: Deadline, upper: int, *, hollow: bool) -> StarResult:
    splits = Splits.from_class(H)
    runner, start = ParallelSearch(splits), find_greedy_hollow_star(splits)
    interval = SearchInterval(start if hollow else start[1:], len, upper)
    if interval.lower < upper and StarSearch.is_within_memory_limit(splits):
        search = StarSearch(splits)
        if has_cheap_rank(len(H), len(H.points), upper):
            interval.upper = min(upper, compute_rank(search.generate_version_spaces(), upper + 1) - (not hollow))

        def find_star(size: int, step_deadline: Deadline) -> Words | None:
            return runner.run_search(
                lambda thread_state: search.find_star(StarQuery(size, hollow), thread_state, runner.example_pairs),
                step_deadline,
            )

        def improve_star(step_deadline: Deadline) -> Iterator[Words]:
            return _run_local_search(search, interval.best, hollow, step_deadline)

        interval.narrow_bounds(find_star, deadline, improve=improve_star, trial_seconds=_TRIAL_SECONDS)
    return build_star(H, [*map(splits.get_example, interval.best.tolist())], interval.upper, runner.export_symmetries())


def _run_local_search(search: StarSearch, best: Words, hollow: bool, deadline: Deadline) -> Iterator[Words]:
    """Yield stars of increasing size by large neighborhood search: drop a few examples and complete the rest."""
    random, current = Random(0), best.tolist()
    while True:
        deadline.raise_if_expired()
        random.shuffle(current)
        drop_count = random.randint(1, min(len(current), _MAX_DROPPED_EXAMPLES))
        allow_smaller = random.random() < 0.05 and len(current) > max(len(best) - 3, 3)
        query = StarQuery(len(current) - allow_smaller, hollow)
        move = partial(
            search.find_star, query, start=np.array(current[drop_count:], np.int64), excluded_example=current[0]
        )
        neighbor = run_bounded_search(move, _MOVE_BUDGET + search.estimate_path_cost(len(current)))
        if neighbor is not None:
            current = neighbor.tolist()
            if len(neighbor) > len(best):
                yield (best := neighbor)
