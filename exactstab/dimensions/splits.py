"""The searches' representation of a class: the distinct ways in which its points split the concepts.

Constant points are removed, and equal or complementary points are merged. A split is kept as its smaller
side, so a sparse class stays sparse however its labels are flipped. The most balanced splits come first.
Example 2s is the one that the smaller side of split s agrees with, and example 2s + 1 is its opposite.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactstab.classes import HypothesisClass
from exactstab.dimensions.numba_support import (
    INDICES,
    WORDS,
    Indices,
    Words,
    build_tuple_type,
    compile_entry_point,
    compile_view,
)


class SparseSets(NamedTuple):
    """Set i is `items[starts[i]:starts[i + 1]]`, in increasing order."""

    starts: Words
    items: Indices

    @property
    def sizes(self) -> Words:
        return self.starts[1:] - self.starts[:-1]

    def get_members(self, index: int) -> Indices:
        return self.items[self.starts[index] : self.starts[index + 1]]


SPARSE_SETS = build_tuple_type(SparseSets, WORDS, INDICES)


@compile_view
def slice_members(sets: SparseSets, index: int) -> Indices:
    """`Sets.get_members`, for compiled code."""
    return sets.items[sets.starts[index] : sets.starts[index + 1]]


def build_concept_sets(hypotheses: HypothesisClass) -> SparseSets:
    return SparseSets(hypotheses.offsets.copy(), hypotheses.members.astype(np.uint32))


def transpose_sets(sets: SparseSets, universe_size: int) -> SparseSets:
    """For each item in range(universe_size), the sets that hold it."""
    transpose = SparseSets(np.zeros(universe_size + 2, np.int64), np.empty_like(sets.items))
    _fill_transpose(sets, transpose)
    return SparseSets(transpose.starts[:-1], transpose.items)


@compile_entry_point(SPARSE_SETS, SPARSE_SETS)
def _fill_transpose(sets: SparseSets, transpose: SparseSets) -> None:
    counts, cursors = (transpose.starts[2:], transpose.starts[1:])  # filling a set moves its start to the next one's
    for item in sets.items:
        counts[item] += 1
    for item in range(1, len(counts)):
        counts[item] += counts[item - 1]
    for index in range(len(sets.starts) - 1):
        for item in slice_members(sets, index):
            position = np.uint32(cursors[item])
            cursors[item], transpose.items[position] = position + 1, index


def select_sets(sets: SparseSets, indices: Words, complemented: NDArray[np.bool_], universe_size: int) -> SparseSets:
    """The sets at `indices`, some of them replaced by their complements in range(universe_size)."""
    sizes = sets.sizes[indices]
    starts = np.zeros(len(indices) + 1, np.int64)
    np.where(complemented, universe_size - sizes, sizes).cumsum(out=starts[1:])
    items = np.empty(starts[-1] + 1, np.uint32)
    _fill_selection(sets, 2 * indices + complemented, np.ones(universe_size, np.uint32), items)
    return SparseSets(starts, items[:-1])


@compile_entry_point(SPARSE_SETS, WORDS, INDICES, INDICES)
def _fill_selection(sets: SparseSets, choices: Words, absent: Indices, items: Indices) -> None:
    filled = np.uint32(0)
    for choice in choices:
        items_of_set = slice_members(sets, choice >> 1)
        if choice & 1:
            for item in items_of_set:
                absent[item] = 0
            for item in range(len(absent)):
                items[filled] = item
                filled, absent[item] = np.uint32(filled + absent[item]), 1
        else:
            for item in items_of_set:
                items[filled] = item
                filled = np.uint32(filled + 1)


@dataclass(frozen=True)
class Splits:
    sides: SparseSets
    """The smaller side of each split."""
    rows: SparseSets
    """For each concept, the splits that have it on their smaller side."""
    points: Words
    """A point that makes each split."""
    labels: NDArray[np.bool_]
    """The label that the smaller side gives to that point."""
    positive_examples: Words
    """For each point of the class, the example that stands for it with the label +; negative if constant."""

    @classmethod
    def from_class(cls, hypotheses: HypothesisClass) -> Splits:
        return cls.from_columns(transpose_sets(build_concept_sets(hypotheses), len(hypotheses.points)), len(hypotheses))

    @classmethod
    def from_columns(cls, columns: SparseSets, concept_count: int) -> Splits:
        """From the concepts that are positive on each point."""
        sizes = columns.sizes
        flipped = 2 * sizes > concept_count
        even = np.flatnonzero(2 * sizes == concept_count)
        flipped[even] = columns.items[columns.starts[even]] == 0  # so that complementary points get one side
        smaller = np.minimum(sizes, concept_count - sizes)
        shuffled = np.arange(len(sizes)) * 0x9E3779B1 & 0xFFFFFFFF  # the input order is often a worst case
        order = np.argsort(shuffled - (smaller << 32))[: np.count_nonzero(smaller)]
        sides = select_sets(columns, order, flipped[order], concept_count)

        indices: dict[bytes, int] = {}
        raw, bounds = sides.items.tobytes(), (sides.starts * sides.items.itemsize).tolist()
        split = np.array([indices.setdefault(raw[a:b], len(indices)) for a, b in pairwise(bounds)], np.int64)
        positive_examples = np.full(len(sizes), -1)
        positive_examples[order] = 2 * split + flipped[order]
        if len(indices) < len(order):
            order = order[np.unique(split, return_index=True)[1]]
            sides = select_sets(columns, order, flipped[order], concept_count)
        return cls(sides, transpose_sets(sides, concept_count), order, ~flipped[order], positive_examples)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def concepts(self) -> int:
        return len(self.rows.starts) - 1

    @cached_property
    def deepest(self) -> int:
        """A tree of depth d needs 2^d concepts, and one that is on the smaller side of d splits."""
        return min(self.concepts.bit_length() - 1, int(self.rows.sizes.max()))

    def get_example(self, index: int) -> tuple[int, bool]:
        """An example of the splits, as a point of the class with its label."""
        return int(self.points[index >> 1]), bool(self.labels[index >> 1]) != bool(index & 1)
