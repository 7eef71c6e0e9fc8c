"""From a class and its finite outputs to the compiled search for witnesses, and back."""

from bisect import bisect_left
from functools import cached_property
from itertools import product
from math import inf

import numpy as np

from exactstab.classes import HypothesisClass
from exactstab.dimensions.numba_support import Words
from exactstab.dimensions.parallel_search import ParallelSearch, ThreadState, run_bounded_search
from exactstab.dimensions.splits import Splits
from exactstab.dimensions.symmetry import list_orbit_representatives
from exactstab.kernel.classes.symmetry import Symmetry
from exactstab.kernel.classes.witness import Witness
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.replicability.witnesses.constructions import to_example
from exactstab.replicability.witnesses.search import Pairs, WitnessProblem, find_pairs
from exactstab.replicability.witnesses.trees import build_pick_tree

MAX_SEARCH_CELLS = 2**25
"""With more outputs times points than this, only the constructions are tried."""
_MAX_SMALL_OUTPUTS, _MAX_SMALL_POINTS = 48, 12
_SMALL_SEARCH_BUDGET = 10**7


def is_small(outputs: HypothesisClass) -> bool:
    """Whether the whole search is likely to take less time than searching for anchored sets or starting threads."""
    return len(outputs) <= _MAX_SMALL_OUTPUTS and len(outputs.points) <= _MAX_SMALL_POINTS


class FiniteOutputSearch:
    """Nothing is prepared until the first search.

    All that matters about an example is which outputs agree with it, so the search sees one point for each
    split of the outputs, and one constant point if there is any. It tries one anchor from each orbit.
    """

    def __init__(self, H: HypothesisClass, outputs: HypothesisClass, literal: bool, shattered: int) -> None:
        self._class, self._outputs, self._literal, self._shattered = H, outputs, literal, shattered
        self._first_anchor = 0  # those before it have no witness as large as the last one found

    def find_pairs_of_size(self, size: int, deadline: Deadline) -> Pairs | None:
        """A witness of `size` or more, which is more than any found so far. Raises `DeadlineExceededError`."""
        deadline.raise_if_expired()
        if len(self._outputs) * len(self._outputs.points) > MAX_SEARCH_CELLS:
            raise DeadlineExceededError
        problem = self._problem

        def search_anchors(lane: ThreadState) -> Pairs | None:
            return find_pairs(problem, self._list_anchors(), size, lane)

        def search_to_completion(lane: ThreadState) -> tuple[Pairs | None] | None:
            found = search_anchors(lane)
            return None if lane.halted else (found,)

        answer = run_bounded_search(search_to_completion, _SMALL_SEARCH_BUDGET) if is_small(self._outputs) else None
        found = answer[0] if answer else self._parallel_search.run_search(search_anchors, deadline)
        if found and deadline.remaining:  # at the deadline, an earlier anchor may have been cut short
            self._first_anchor = found.anchor
        return found

    def build_witness(self, found: Pairs) -> Witness:
        table = self._class.table()
        anchor, *rest = (to_example(table, *self._examples[e]) for e in (found.anchor, *found.plus, *found.minus))
        plus, minus = tuple(rest[: len(found.plus)]), tuple(rest[len(found.plus) :])
        tree = build_pick_tree(table, anchor, plus, minus, Deadline(inf))
        return Witness(anchor=anchor, plus=plus, minus=minus, tree=tree)

    def get_symmetries(self) -> tuple[Symmetry, ...]:
        return self._parallel_search.export_symmetries() if self._outputs is self._class else ()

    @cached_property
    def _ordered(self) -> HypothesisClass:
        """The outputs with the concepts first, and the points in the order of the class."""
        return self._class if self._outputs is self._class else self._class | self._outputs

    @cached_property
    def _parallel_search(self) -> ParallelSearch:
        return ParallelSearch(Splits.from_class(self._ordered))

    @cached_property
    def _examples(self) -> list[tuple[int, bool]]:
        splits = self._parallel_search.splits
        constant = np.flatnonzero(splits.positive_examples < 0)[:1].tolist()
        return [*map(splits.get_example, range(2 * len(splits))), *product(constant, (False, True))]

    @cached_property
    def _problem(self) -> WitnessProblem:
        points, labels = map(np.array, zip(*self._examples, strict=True))
        agreement = self._ordered.matrix()[:, points] == labels
        return WitnessProblem.from_agreement(agreement, len(self._class), self._literal, self._shattered)

    def _list_anchors(self) -> Words:
        """A symmetry of other outputs need not keep the class. None moves the constant point."""
        moved = 2 * len(self._parallel_search.splits) if self._outputs is self._class else 0
        anchors = [
            *list_orbit_representatives(self._parallel_search.example_pairs, moved),
            *range(moved, len(self._examples)),
        ]
        return np.array(anchors[bisect_left(anchors, self._first_anchor) :], np.int64)
