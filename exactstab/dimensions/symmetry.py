"""Symmetries of a class, computed from its matrix, and the canonical pairs that a search may start from.

A symmetry permutes the examples of `Splits` and maps concepts to concepts. Generators are found by
individualization and refinement (McKay and Piperno, 2014), and each is checked exactly. The cost is bounded,
so some may be missed: that slows a search, and never changes a value.
"""

from contextlib import suppress
from functools import cached_property

import numpy as np

from exactstab.dimensions.numba_support import (
    INDEX_ROWS,
    INDICES,
    WORD_ROWS,
    WORDS,
    Indices,
    Words,
    compile_entry_point,
    compile_inline,
    get_python_function,
    set_bit,
    shift_right_logical,
)
from exactstab.dimensions.splits import SPARSE_SETS, SparseSets, Splits, select_sets, slice_members, transpose_sets
from exactstab.kernel.classes.symmetry import Symmetry
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError

MAX_SPLITS = 1024  # the table of pairs grows as the square
_MAX_COST = 200_000_000  # entries of the matrix read, in a few tenths of a second
_CALL_COST = 20_000

NO_PAIRS = np.empty((0, 0), np.uint32)


def find_symmetries(splits: Splits, deadline: Deadline) -> list[Words]:
    """Generators, each as the image of every example."""
    if not 0 < len(splits) <= MAX_SPLITS:
        return []
    search = _AutomorphismSearch(splits, deadline)
    with suppress(DeadlineExceededError):
        search.find_generators()
    return [search.extend_to_examples(images) for images in search.generators]


def convert_to_point_symmetry(splits: Splits, symmetry: Words) -> Symmetry:
    """Convert a permutation of the examples of `splits` to its serialized form."""
    moved = [
        splits.get_example(symmetry[example]) if example >= 0 else (point, True)
        for point, example in enumerate(splits.positive_examples.tolist())
    ]
    flipped = tuple(point for point, (_, label) in enumerate(moved) if not label)
    return Symmetry(images=tuple(image for image, _ in moved), flipped=flipped)


class _AutomorphismSearch:
    """A vertex is the smaller side of a split, or either side of an even one. Colors are hash values."""

    def __init__(self, splits: Splits, deadline: Deadline) -> None:
        even = np.flatnonzero(2 * splits.sides.sizes == splits.concepts)
        self._examples = np.concatenate([2 * np.arange(len(splits)), 2 * even + 1])
        self._sides = select_sets(splits.sides, self._examples >> 1, self._examples % 2 == 1, splits.concepts)
        self._rows = transpose_sets(self._sides, splits.concepts) if len(even) else splits.rows
        self._splits, self._deadline, self._cost = len(splits), deadline, 0
        self._path: list[tuple[Words, Words]] = []  # each coloring on the way down, and the cell split next
        self._leaf = np.zeros(len(self._examples), np.int64)
        self.generators: list[Words] = []

    def find_generators(self) -> None:
        """Individualize vertices until the coloring is discrete, then try to map each to the rest of its cell."""
        self._leaf = self._refine_coloring(self._leaf)
        while len(cell := _find_largest_cell(self._leaf)) > 1:
            self._path.append((self._leaf, cell))
            self._leaf = self._individualize_vertex(self._leaf, cell[0])
        orbit = np.arange(len(self._examples))
        for level, (_, cell) in reversed(list(enumerate(self._path))):
            tried = [cell[0]]
            for vertex in cell[1:]:
                if orbit[vertex] in orbit[tried]:
                    continue
                tried.append(vertex)
                if (images := self._find_automorphism(level, self._path[level][0], vertex)) is not None:
                    self.generators.append(images)
                    while len(unmerged := np.flatnonzero(orbit != orbit[images])):
                        orbit[orbit == orbit[images[unmerged[0]]]] = orbit[unmerged[0]]

    def _find_automorphism(self, level: int, colors: Words, vertex: int) -> Words | None:
        """A symmetry that follows the path so far, and takes the vertex fixed at this level to `vertex`."""
        pending, start = [(level + 1, colors, vertex)], level + 1
        while pending:
            level, colors, vertex = pending.pop()
            colors = self._individualize_vertex(colors, vertex)
            reference_colors = self._path[level][0] if level < len(self._path) else self._leaf
            if not np.array_equal(np.sort(colors), np.sort(reference_colors)):
                continue
            if level in (start, len(self._path)):  # with many symmetries, any matching of cells is one
                images = np.empty_like(reference_colors)
                images[np.argsort(reference_colors, kind="stable")] = np.argsort(colors, kind="stable")
                if self._is_symmetry(images):
                    return images
            if level < len(self._path):
                cell = np.flatnonzero(colors == reference_colors[self._path[level][1][0]])
                pending += [(level + 1, colors, other) for other in cell[::-1]]
        return None

    def _individualize_vertex(self, colors: Words, vertex: int) -> Words:
        marked = colors.copy()
        marked[vertex] = ~marked[vertex]
        return self._refine_coloring(marked)

    def _refine_coloring(self, colors: Words) -> Words:
        colors, count = colors.copy(), len(np.unique(colors))
        while count < len(colors):
            self._cost += 2 * len(self._sides.items) + _CALL_COST
            if self._cost > _MAX_COST:
                raise DeadlineExceededError
            self._deadline.raise_if_expired()
            _update_colors(self._rows, self._sides, colors, np.empty(len(self._rows.starts) - 1, np.int64))
            previous_count, count = count, len(np.unique(colors))
            if count <= previous_count:
                break
        return colors

    def _is_symmetry(self, images: Words) -> bool:
        return self._permute_rows(images) == self._sorted_rows

    @cached_property
    def _sorted_rows(self) -> bytes:
        return self._permute_rows(np.arange(len(self._examples)))

    def _permute_rows(self, images: Words) -> bytes:
        """The set of the concepts, each as the bit set of the images of its vertices."""
        packed = np.zeros((len(self._rows.starts) - 1, (len(images) + 63) // 64), np.int64)
        _pack_rows(self._rows, images, packed)
        return np.sort(packed.view(f"S{packed.strides[0]}") if len(images) > 64 else packed, axis=0).tobytes()

    def extend_to_examples(self, images: Words) -> Words:
        moved = np.repeat(self._examples[images[: self._splits]], 2)
        moved[1::2] ^= 1
        return moved


def _find_largest_cell(colors: Words) -> Words:
    values, counts = np.unique(colors, return_counts=True)
    return np.flatnonzero(colors == values[counts.argmax()])


@compile_inline
def hash_word(word: int) -> int:
    """A hash value, by shifts and odd multipliers."""
    word = (word ^ shift_right_logical(word, 31)) * 0x2545F4914F6CDD1D + 0x1B873593
    word = (word ^ shift_right_logical(word, 29)) * 0x5851F42D4C957F2D
    return int(word ^ shift_right_logical(word, 32))


@compile_entry_point(SPARSE_SETS, SPARSE_SETS, WORDS, WORDS)
def _update_colors(rows: SparseSets, sides: SparseSets, colors: Words, concept_colors: Words) -> None:
    """Color each concept by its vertices, and then each vertex by its old color and its concepts."""
    for concept in range(len(concept_colors)):
        total = 0
        for vertex in slice_members(rows, concept):
            total += colors[vertex]
        concept_colors[concept] = hash_word(total)
    for vertex in range(len(colors)):
        total = 3 * colors[vertex]
        for concept in slice_members(sides, vertex):
            total += concept_colors[concept]
        colors[vertex] = hash_word(total)


@compile_entry_point(SPARSE_SETS, WORDS, WORD_ROWS)
def _pack_rows(rows: SparseSets, images: Words, packed: Words) -> None:
    for row in range(len(packed)):
        for vertex in slice_members(rows, row):
            set_bit(packed[row], 0, images[vertex])


def compute_pair_orbits(symmetries: list[Words]) -> Indices:
    """For items a and b of n, return the greatest `max * n + min` over the images of the pair; a = b is allowed.

    Every set has an image whose two greatest items are the greatest pair of all its images. So a search that picks
    items in decreasing order needs only the sets that `is_canonical_pair` and `is_canonical_extension` accept.
    Two pairs have the same value if and only if they are in one orbit.
    """
    nontrivial = [symmetry for symmetry in symmetries if (symmetry != np.arange(len(symmetry))).any()]
    if not nontrivial:
        return NO_PAIRS
    count = len(nontrivial[0])
    pair_orbits = np.zeros((count, count), np.uint32)
    _flood_fill_orbits(np.array(nontrivial, np.uint32), pair_orbits, np.empty(count * count, np.uint32))
    return pair_orbits


@compile_entry_point(INDEX_ROWS, INDEX_ROWS, INDICES)
def _flood_fill_orbits(symmetries: Indices, pair_orbits: Indices, stack: Indices) -> None:
    count = len(pair_orbits)
    for representative in range(count * count - 1, 0, -1):
        if (
            representative // count < representative % count
            or pair_orbits[representative // count, representative % count]
        ):
            continue
        stack[0], height = representative, 1
        while height:
            height -= 1
            first, second = stack[height] // count, stack[height] % count
            for symmetry in range(len(symmetries)):
                a, b = symmetries[symmetry, first], symmetries[symmetry, second]
                if not pair_orbits[a, b]:
                    pair_orbits[a, b] = pair_orbits[b, a] = representative
                    stack[height] = a * count + b
                    height += 1


def list_orbit_representatives(pair_orbits: Indices, item_count: int) -> list[int]:
    """The greatest item of each orbit."""
    return [item for item in range(item_count) if get_python_function(is_canonical_pair)(pair_orbits, item, item)]


@compile_inline
def is_canonical_pair(pair_orbits: Indices, first: int, second: int) -> bool:
    """Whether a set may have these as its greatest items. With `second` equal to `first`, as its greatest."""
    return len(pair_orbits) == 0 or pair_orbits[first, second] == first * len(pair_orbits) + second


@compile_inline
def is_canonical_extension(pair_orbits: Indices, first: int, second: int, later: int) -> bool:
    """Return whether a set whose greatest items are `first` and `second` may contain `later`."""
    return (
        len(pair_orbits) == 0
        or max(pair_orbits[first, later], pair_orbits[second, later]) <= pair_orbits[first, second]
    )
