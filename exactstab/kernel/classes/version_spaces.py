"""The version spaces of a class, their chains, and the levels that a colouring colours.

A sample is a bit mask in which bit 2x stands for (point x, -) and bit 2x + 1 for (point x, +).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_
from typing import Literal

from exactstab.kernel.classes.table import ClassTable, build_bit_mask
from exactstab.kernel.errors import Rejected

MAX_STEPS = 2**24
MAX_ELEMENTS = 2**17

Function = tuple[int, ...]
"""Its positive points, in increasing order."""
ClosedIn = Literal["class", "outputs"]


class EvidenceTooLargeError(Rejected):
    """Checking this evidence would exceed a step or element limit."""


class StepBudget:
    """Bounds a check by counting its steps, so that the verdict does not depend on the machine."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self._remaining_steps = self._max_steps = steps

    def spend_steps(self, operations: int, bits: int = 0) -> None:
        self._remaining_steps -= operations * (1 + bits // 1024)
        if self._remaining_steps < 0:
            raise EvidenceTooLargeError(f"the evidence is too large to check: max_steps={self._max_steps}")


@dataclass(frozen=True)
class ListTask:
    """A checked class, and the outputs that a learner may use: None for all functions."""

    table: ClassTable
    outputs: ClassTable | None

    @property
    def unrestricted(self) -> bool:
        return self.outputs is None or len(self.outputs.concepts).bit_length() > len(self.table.points)

    def check_function(self, function: Function) -> None:
        is_in_range = all(0 <= point < len(self.table.points) for point in function)
        if not is_in_range or function != tuple(sorted({*function})):
            raise Rejected(f"a function is no sorted list of points: {function=!s:.80}")

    def require_output(self, function: Function) -> None:
        if not self.is_output(function):
            raise Rejected(f"a function is not among the outputs: {function=!s:.80}")

    def is_output(self, function: Function) -> bool:
        return self.outputs is None or function in self._output_set

    def select_closure_class(self, closure_class: ClosedIn) -> ListTask:
        return ListTask(self.table, self.table) if closure_class == "class" else self

    def build_agreement_mask(self, function: Function) -> int:
        """The sample of all the examples that a function agrees with."""
        positive, points = {*function}, len(self.table.points)
        return build_bit_mask((2 * x + (x in positive) for x in range(points)), 2 * points)

    def list_version_spaces(self, budget: StepBudget, table: ClassTable | None = None) -> list[int]:
        """For each example, the concepts that agree with it: those of `table`, or of the class."""
        table = table or self.table
        budget.spend_steps(32 * len(table.points), len(table.concepts))
        return [table.compute_version_space([(point, label)]) for point in self.table.points for label in ("-", "+")]

    @cached_property
    def distinct_points(self) -> list[int]:
        return sorted({*self.leaders})

    @cached_property
    def leaders(self) -> list[int]:
        """For each point, the first on which the concepts' labels are the same, or all opposite."""
        first: dict[frozenset[int], int] = {}
        concepts, leaders = len(self.table.concepts), []
        for point, holders in enumerate(self.table.holders):
            side = frozenset(holders)
            if (2 * len(side), 0 in side) > (concepts, False):
                side = frozenset(range(concepts)) - side
            leaders.append(first.setdefault(side, point))
        return leaders

    @cached_property
    def output_functions(self) -> list[Function]:
        """Finite outputs, with the points numbered as in the class."""
        outputs = self.outputs or self.table
        index = [*map(self.table.get_point_index, outputs.points)]
        return [tuple(sorted(index[x] for x in output)) for output in outputs.concepts]

    @cached_property
    def _output_set(self) -> set[Function]:
        return {*self.output_functions}


def compute_chain_lengths(starts: Iterable[int], sides: Iterable[int], budget: StepBudget) -> dict[int, int]:
    """Map each non-empty intersection of a start with `sides` to the length of a longest chain that ends in it."""
    sides, lengths = {*sides}, dict.fromkeys(filter(None, starts), 1)
    by_size: dict[int, list[int]] = {}
    for space in lengths:
        by_size.setdefault(space.bit_count(), []).append(space)
    for size in range(max(by_size, default=0), 0, -1):
        for space in by_size.get(size, ()):
            budget.spend_steps(len(sides) + 32, space.bit_length())
            for subspace in {space & side for side in sides} - {0, space}:
                if subspace not in lengths:
                    budget.spend_steps(8, 8 * subspace.bit_length())
                    by_size.setdefault(subspace.bit_count(), []).append(subspace)
                lengths[subspace] = max(lengths.get(subspace, 0), lengths[space] + 1)
    return lengths


@dataclass(frozen=True)
class PosetLevel:
    """A poset whose elements are indexed in topological order."""

    samples: list[int]
    """For each element, the examples that its colour must agree with."""
    below: list[list[int]]
    """For each element, some smaller ones. The order is the transitive closure of these edges."""
    chains: list[tuple[int, ...]]
    """Each element as a chain of the level before. Empty at level 0."""

    def build_subdivision(self, budget: StepBudget) -> PosetLevel:
        """The next level: the non-empty chains, by length and then in lexicographic order."""
        lower_sets: list[set[int]] = []
        chain_counts: list[int] = []  # the number of chains that end at each element
        for steps in self.below:
            budget.spend_steps(sum(len(lower_sets[step]) + 4 for step in steps) // 4)
            lower_sets.append({*steps}.union(*(lower_sets[step] for step in steps)))
            chain_counts.append(1 + sum(map(chain_counts.__getitem__, lower_sets[-1])))
        _check_element_count(sum(chain_counts))
        budget.spend_steps(16 * sum(chain_counts))
        chains: list[tuple[int, ...]] = [(element,) for element in range(len(self.samples))]
        for chain in chains:  # a work queue
            chains += [(element, *chain) for element in lower_sets[chain[0]]]
        chains.sort(key=lambda chain: (len(chain), chain))
        indices = {chain: index for index, chain in enumerate(chains)}
        return PosetLevel(
            samples=[reduce(and_, map(self.samples.__getitem__, chain)) for chain in chains],
            below=[[indices[c[:i] + c[i + 1 :]] for i in range(len(c)) if len(c) > 1] for c in chains],
            chains=chains,
        )

    def count_max_runs(self, colors: Sequence[int]) -> int:
        """Return the maximum number of runs of one color along a chain. No chain has more colors."""
        runs: list[int] = []
        for color, steps in zip(colors, self.below, strict=True):
            runs.append(max((runs[step] + (colors[step] != color) for step in steps), default=1))
        return max(runs)


class Closure:
    """Maps a realizable sample to all the examples that every output consistent with it agrees with.

    An example's exclusion mask is the set of the outputs that err on it. If all functions are outputs, only those
    count that agree on any two examples with equal version spaces, and the mask is one bit for each such group.
    """

    def __init__(self, task: ListTask, budget: StepBudget) -> None:
        sides = task.list_version_spaces(budget)
        if task.outputs is None:
            budget.spend_steps(32 * len(sides), len(sides))
            bits = {side: 1 << index for index, side in enumerate(dict.fromkeys(sides))}
            self._exclusion_masks = [bits[side] for side in sides]
        else:
            self._exclusion_masks = [
                task.outputs.everything ^ side for side in task.list_version_spaces(budget, task.outputs)
            ]
        self._sides = {mask: side for mask, side in zip(self._exclusion_masks, sides, strict=True) if side}
        self._bits = max(self._exclusion_masks).bit_length() + len(task.table.concepts)

    def __call__(self, examples: Iterable[int]) -> int:
        ruled_out = 0
        for example in examples:
            ruled_out |= self._exclusion_masks[example]
        return self._build_sample(ruled_out)

    def build_base_level(self, budget: StepBudget) -> PosetLevel:
        """Level 0: the closures of the non-empty realizable samples, in increasing order as numbers."""
        spaces = dict(self._sides)
        below: dict[int, set[int]] = {mask: set() for mask in spaces}
        masks = [*spaces]
        for mask in masks:  # a work queue
            budget.spend_steps(3 * len(self._exclusion_masks), self._bits)
            for added, side in self._sides.items():
                if (extended := mask | added) != mask and (space := spaces[mask] & side):
                    if extended not in spaces:
                        spaces[extended], below[extended] = space, set()
                        masks.append(extended)
                    below[extended].add(mask)
            _check_element_count(len(masks))
        samples = {mask: self._build_sample(mask) for mask in masks}
        masks.sort(key=samples.__getitem__)
        indices = {mask: index for index, mask in enumerate(masks)}
        steps = [sorted(map(indices.__getitem__, below[mask])) for mask in masks]
        return PosetLevel(samples=[samples[mask] for mask in masks], below=steps, chains=[])

    def _build_sample(self, ruled_out: int) -> int:
        implied = (example for example, mask in enumerate(self._exclusion_masks) if not mask & ~ruled_out)
        return build_bit_mask(implied, len(self._exclusion_masks))


def build_poset_levels(task: ListTask, max_level: int, budget: StepBudget) -> list[PosetLevel]:
    """Levels 0 to `max_level`."""
    poset_levels = [Closure(task, budget).build_base_level(budget)]
    for _ in range(max_level):
        budget.spend_steps(4096 + len(poset_levels[-1].samples), 2 * len(task.table.points))
        poset_levels.append(poset_levels[-1].build_subdivision(budget))
    return poset_levels


def _check_element_count(element_count: int) -> None:
    if element_count > MAX_ELEMENTS:
        raise EvidenceTooLargeError(
            f"a level has more than {MAX_ELEMENTS:,} elements: it has at least {element_count:,}"
        )
