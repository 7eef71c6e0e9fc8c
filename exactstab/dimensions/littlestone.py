"""The Littlestone dimension."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from exactstab.classes import HypothesisClass
from exactstab.dimensions.interval_search import SearchInterval
from exactstab.dimensions.littlestone_search import TreeSearch
from exactstab.dimensions.numba_support import Indices
from exactstab.dimensions.parallel_search import ParallelSearch, ThreadState
from exactstab.dimensions.search_results import MistakeTreeResult
from exactstab.dimensions.splits import Splits
from exactstab.kernel.deadline import Deadline


def find_deepest_mistake_tree(H: HypothesisClass, deadline: Deadline) -> MistakeTreeResult:
    splits = Splits.from_class(H)
    runner = ParallelSearch(splits)
    searches = defaultdict[int, TreeSearch](lambda: TreeSearch(splits))

    def find_tree(depth: int, step_deadline: Deadline) -> Indices | None:
        def run_search(thread_state: ThreadState) -> Indices | None:
            return searches[thread_state.thread].find_tree(depth, runner.split_pairs, thread_state, greedy=False)

        return runner.run_search(run_search, step_deadline)

    def generate_greedy_tree(step_deadline: Deadline) -> Iterator[Indices]:
        """Yield the deepest tree that uses only the most balanced split at each node."""
        greedy_runner = ParallelSearch(splits, sequential=True)

        def run_search(thread_state: ThreadState) -> Indices | None:
            depths = range(splits.deepest, 0, -1)
            trees = (
                searches[0].find_tree(depth, greedy_runner.split_pairs, thread_state, greedy=True) for depth in depths
            )
            return next((tree for tree in trees if tree is not None or thread_state.halted), None)

        if (tree := greedy_runner.run_search(run_search, step_deadline)) is not None:
            yield tree

    interval = SearchInterval(np.zeros(2, np.uint32), lambda nodes: len(nodes).bit_length() - 2, splits.deepest)
    interval.narrow_bounds(find_tree, deadline, guess=generate_greedy_tree)
    nodes, leaves = np.split(interval.best, 2)
    return MistakeTreeResult(
        lower=interval.lower,
        upper=interval.upper,
        points=tuple(splits.points[nodes[1:]].tolist()),
        concepts=tuple(leaves.tolist()),
        symmetries=runner.export_symmetries(),
    )
