"""Runs a compiled search: first sequentially within a small budget, then with symmetries on every core.

All threads traverse the top of one search tree and index its branches identically. Each claims the next unclaimed
branch. The result from the lowest branch is returned, so it does not depend on thread scheduling.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from typing import NamedTuple

import numpy as np

from exactstab.dimensions.numba_support import (
    WORDS,
    Indices,
    Words,
    build_tuple_type,
    compile_inline,
    get_thread_count,
    increment_atomic,
    load_atomic,
)
from exactstab.dimensions.splits import Splits
from exactstab.dimensions.symmetry import NO_PAIRS, compute_pair_orbits, convert_to_point_symmetry, find_symmetries
from exactstab.kernel.classes.symmetry import MAX_SYMMETRY_CELLS, Symmetry
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError

_BRANCH, _CLAIMED_BRANCH, _BUDGET, _THREAD = range(4)
_UNLIMITED = 2**62
_MAX_SEQUENTIAL_BUDGET = 10**8  # a search in the calling thread checks neither SIGINT nor the deadline
_MIN_SHARED_BRANCHES = 500
_POLL_SECONDS = 0.1


class ThreadState(NamedTuple):
    """The state of one thread in a search."""

    branch_counter: Words
    """Shared: the next unclaimed branch."""
    cutoff: Words
    """Shared: branches above this index are cancelled."""
    local: Words
    """The current branch, the claimed branch, the remaining budget (about 1 ns per unit) and the thread index."""

    @property
    def thread(self) -> int:
        return int(self.local[_THREAD])

    @property
    def halted(self) -> bool:
        """Whether the budget is exhausted or the current branch is past `cutoff`."""
        return bool(self.local[_BUDGET] < 0 or self.cutoff[0] < self.local[_BRANCH])


THREAD_STATE = build_tuple_type(ThreadState, WORDS, WORDS, WORDS)


@compile_inline
def claim_branch(thread_state: ThreadState, branch: int) -> bool:
    """Return whether this thread claims `branch`. Branches must be increasing; skipped ones are empty."""
    thread_state.local[_BRANCH] = branch
    while thread_state.local[_CLAIMED_BRANCH] < branch:
        thread_state.local[_CLAIMED_BRANCH] = increment_atomic(thread_state.branch_counter)
    return bool(thread_state.local[_CLAIMED_BRANCH] == branch)


@compile_inline
def claim_next_branch(thread_state: ThreadState) -> bool:
    return claim_branch(thread_state, thread_state.local[_BRANCH] + 1)


@compile_inline
def should_stop(thread_state: ThreadState, cost: int) -> bool:
    """Subtract `cost` from the budget, and return whether to stop. Once true, it stays true."""
    thread_state.local[_BUDGET] -= cost
    return bool(thread_state.local[_BUDGET] < 0 or load_atomic(thread_state.cutoff) < thread_state.local[_BRANCH])


@compile_inline
def abort_search(thread_state: ThreadState) -> None:
    """Stop at a memory limit. The search then ends as a timeout does."""
    thread_state.local[_BUDGET] = -1


class ParallelSearch:
    """Runs the searches for one number of one class. `sequential` means one thread and no symmetries."""

    def __init__(self, splits: Splits, *, sequential: bool = False) -> None:
        self.splits, self._sequential = splits, sequential
        self._budget = 500_000 + 10 * len(splits.sides.items)  # about the cost of `find_symmetries`
        self._symmetries: list[Words] | None = None

    def run_search[Solution](
        self, search: Callable[[ThreadState], Solution | None], deadline: Deadline
    ) -> Solution | None:
        """The result of `search`, or None if none exists. A timeout raises `DeadlineExceededError`."""
        deadline.raise_if_expired()
        if self._symmetries is None:
            (thread_state,) = _create_thread_states(1, min(self._budget, _MAX_SEQUENTIAL_BUDGET))
            result = search(thread_state)
            self._budget = int(thread_state.local[_BUDGET])
            if result is not None or self._budget >= 0:
                return result
            self._symmetries = [] if self._sequential else find_symmetries(self.splits, deadline)
        return _run_on_threads(search, deadline, 1 if self._sequential else get_thread_count())

    @property
    def example_pairs(self) -> Indices:
        """`compute_pair_orbits` of the pairs of examples, which is empty while no symmetry is known."""
        return self._example_pairs if self._symmetries else NO_PAIRS

    @property
    def split_pairs(self) -> Indices:
        return self._split_pairs if self._symmetries else NO_PAIRS

    @cached_property
    def _example_pairs(self) -> Indices:
        return compute_pair_orbits(self._symmetries or [])

    @cached_property
    def _split_pairs(self) -> Indices:
        return compute_pair_orbits([images[::2] >> 1 for images in self._symmetries or []])

    def export_symmetries(self) -> tuple[Symmetry, ...]:
        """The symmetries that the searches used."""
        if len(self.splits.positive_examples) * self.splits.concepts > MAX_SYMMETRY_CELLS:
            return ()
        return tuple(convert_to_point_symmetry(self.splits, images) for images in self._symmetries or ())


def run_bounded_search[Solution](search: Callable[[ThreadState], Solution | None], budget: int) -> Solution | None:
    """Run `search` in the calling thread within `budget`. None does not prove that no result exists."""
    return search(_create_thread_states(1, min(budget, _MAX_SEQUENTIAL_BUDGET))[0])


def choose_split_depth(item_count: int, pair_orbits: Indices) -> int:
    """Return the zero-based depth at which the tree has enough branches to distribute among threads."""
    if len(pair_orbits):
        orbit_count = np.count_nonzero(pair_orbits.ravel() == np.arange(pair_orbits.size))
        return 1 if orbit_count >= _MIN_SHARED_BRANCHES else 2
    return 0 if item_count >= _MIN_SHARED_BRANCHES else 1


def _run_on_threads[Solution](
    search: Callable[[ThreadState], Solution | None], deadline: Deadline, thread_count: int
) -> Solution | None:
    """As `ParallelSearch.run_search`. The calling thread only waits, so that it can handle SIGINT."""
    thread_states = _create_thread_states(thread_count, _UNLIMITED)
    cutoff = thread_states[0].cutoff

    def run_thread(thread_state: ThreadState) -> Solution | None:
        result = search(thread_state)
        if result is not None:
            np.minimum(cutoff, thread_state.local[_BRANCH], out=cutoff)
        return result

    with ThreadPoolExecutor(thread_count) as pool:
        try:
            futures = [pool.submit(run_thread, thread_state) for thread_state in thread_states]
            pending = set(futures)
            while pending and deadline.remaining:
                pending = wait(pending, min(deadline.remaining, _POLL_SECONDS)).not_done
        finally:
            cutoff[0] = -2
    results = [
        (thread_state.local[_BRANCH], future.result())
        for thread_state, future in zip(thread_states, futures, strict=True)
    ]
    if solutions := [pair for pair in results if pair[1] is not None]:
        return min(solutions, key=lambda pair: pair[0])[1]
    if pending or any(thread_state.local[_BUDGET] < 0 for thread_state in thread_states):
        raise DeadlineExceededError
    return None


def _create_thread_states(thread_count: int, budget: int) -> list[ThreadState]:
    lines = np.zeros((thread_count + 2, 16), np.int64)  # one cache line each, to avoid false sharing
    lines[1, 0] = _UNLIMITED
    lines[2:, :3] = -1, -1, budget
    lines[2:, _THREAD] = range(thread_count)
    return [ThreadState(lines[0], lines[1], local) for local in lines[2:]]
