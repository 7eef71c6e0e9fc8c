"""The compiled search for a mistake tree of a given depth.

A version space has a tree of depth d if some split leaves a tree of depth d - 1 on both sides. Then both
sides have 2^(d-1) concepts or more. The most balanced split is tried first, and its smaller side first, and:

- each version space gets a bit table of its own, without the splits that leave fewer than two concepts on a
  side; a large sparse one has no table, and its parts are counted from the sparse rows;
- when a side fails, so does every split with a side inside it;
- version spaces that failed are cached, and compared concept by concept.
"""

from typing import NamedTuple

import numpy as np

from exactstab.dimensions.numba_support import (
    BOOLEAN,
    INDEX_ROWS,
    INDICES,
    INTEGER,
    WORD_ROWS,
    WORDS,
    Indices,
    Words,
    append_bits,
    build_low_mask,
    build_tuple_type,
    clear_words,
    compile_entry_point,
    compile_inline,
    compile_routine,
    count_trailing_zeros,
    count_words,
    extract_bits,
    popcount,
    set_bit,
)
from exactstab.dimensions.parallel_search import THREAD_STATE, ThreadState, claim_branch, should_stop
from exactstab.dimensions.splits import SPARSE_SETS, SparseSets, Splits, slice_members
from exactstab.dimensions.symmetry import hash_word, is_canonical_pair

_MAX_CACHED_CONCEPTS = 2**24  # concepts, over all cached version spaces
_SMALL_TABLE_WORDS = 1024  # words
_SPLIT_WINDOW_SIZE = 256  # the most balanced split is selected among this many
_SIZE, _COLUMNS, _WIDTH = range(3)


class _SpaceStack(NamedTuple):
    """Row i of each array describes the version space at level i of the tree; row 0 is above the root."""

    sides: SparseSets
    rows: SparseSets
    shapes: Words  # concepts, columns, and words to a column (0 without a table)
    concepts: Indices
    splits: Indices  # by column
    counts: Indices  # by column: the concepts on the split's side
    tables: Words
    untried: Indices  # columns
    parts: Words  # the side that is the version space of the next level
    sources: Indices  # scratch: the column above each column, or the column of each split
    split_counts: Indices  # scratch, by split, and all 0 between uses
    touched: Words  # scratch: a bit set of splits, empty between uses


class _FailureCache(NamedTuple):
    """A ring buffer of entries (depth, size, concepts...), and the latest entry for each hash value."""

    latest: Words
    ring: Indices
    written: Words


class _TreeBuffer(NamedTuple):
    """The root is node 1, and node i has the children 2i for the label - and 2i + 1 for +."""

    nodes: Indices  # splits, and then concepts at the leaves
    labels: Indices  # by split: the label of its smaller side
    pair_orbits: Indices
    greedy: bool


_SPACES = build_tuple_type(
    _SpaceStack,
    *(SPARSE_SETS, SPARSE_SETS, WORD_ROWS, INDEX_ROWS, INDEX_ROWS, INDEX_ROWS),
    *(WORD_ROWS, INDEX_ROWS, WORD_ROWS, INDICES, INDICES, WORDS),
)
_FAILURES = build_tuple_type(_FailureCache, WORDS, INDICES, WORDS)
_TREE = build_tuple_type(_TreeBuffer, INDICES, INDICES, INDEX_ROWS, BOOLEAN)


class TreeSearch:
    """The buffers of one thread, reused from one depth to the next."""

    def __init__(self, splits: Splits) -> None:
        levels, count, concepts = splits.deepest + 1, len(splits), splits.concepts
        width, entries = (concepts + 63) // 64, len(splits.rows.items)
        self._labels = splits.labels.astype(np.uint32)
        self._spaces = _SpaceStack(
            splits.sides,
            splits.rows,
            shapes=np.zeros((levels, 3), np.int64),
            concepts=np.empty((levels, concepts), np.uint32),
            splits=np.empty((levels, count + 1), np.uint32),
            counts=np.empty((levels, count + 1), np.uint32),
            tables=np.empty((levels, min(count * width, entries + _SMALL_TABLE_WORDS)), np.int64),
            untried=np.empty((levels, count + 1), np.uint32),
            parts=np.zeros((levels, width), np.int64),
            sources=np.empty(count + 1, np.uint32),
            split_counts=np.zeros(count, np.uint32),
            touched=np.zeros((count + 63) // 64, np.int64),
        )
        self._spaces.shapes[0, _SIZE] = concepts
        self._spaces.concepts[0] = np.arange(concepts)
        ring = 1 << min(concepts * count**2, _MAX_CACHED_CONCEPTS - 1).bit_length()
        self._failures = _FailureCache(
            np.zeros(max(ring >> 5, 1), np.int64), np.empty(ring, np.uint32), np.array([ring + 1])
        )

    def find_tree(self, depth: int, pair_orbits: Indices, thread_state: ThreadState, *, greedy: bool) -> Indices | None:
        """A tree of a depth from 1 to `Splits.deepest`. If `greedy`, only most balanced splits are tried."""
        tree = _TreeBuffer(np.empty(2 << depth, np.uint32), self._labels, pair_orbits, greedy)
        return tree.nodes if _run_search(self._spaces, self._failures, tree, depth, thread_state) else None


@compile_routine
def _list_concepts(spaces: _SpaceStack, level: int, max_count: int) -> None:
    count = 0
    for word in range(count_words(spaces.shapes[level - 1, _SIZE])):
        bits = spaces.parts[level - 1, word]
        while bits:
            spaces.concepts[level, count] = spaces.concepts[level - 1, 64 * word + count_trailing_zeros(bits)]
            count += 1
            if count == max_count:
                return
            bits &= bits - 1


@compile_inline
def _add_column(spaces: _SpaceStack, level: int, column: int, split: int, count: int) -> int:
    """Returns the next free column. Only a last node may leave a single concept on a side."""
    spaces.splits[level, column], spaces.counts[level, column] = split, count
    return column + (min(count, spaces.shapes[level, _SIZE] - count) > 1)


@compile_routine
def _count_from_rows(spaces: _SpaceStack, level: int) -> int:
    """Fill in the columns, and return their number."""
    for concept in spaces.concepts[level, : spaces.shapes[level, _SIZE]]:
        for split in slice_members(spaces.rows, concept):
            if not spaces.split_counts[split]:
                set_bit(spaces.touched, 0, split)
            spaces.split_counts[split] += 1
    columns = 0
    for word in range(len(spaces.touched)):
        while spaces.touched[word]:
            touched_split = 64 * word + count_trailing_zeros(spaces.touched[word])
            spaces.touched[word] &= spaces.touched[word] - 1
            next_column = _add_column(spaces, level, columns, touched_split, spaces.split_counts[touched_split])
            spaces.sources[touched_split] = columns if next_column > columns else len(spaces.split_counts)
            spaces.split_counts[touched_split], columns = 0, next_column
    return columns


@compile_routine
def _count_from_table(spaces: _SpaceStack, level: int) -> int:
    table, part = spaces.tables[level - 1], spaces.parts[level - 1]
    width, columns = spaces.shapes[level - 1, _WIDTH], 0
    for source in range(spaces.shapes[level - 1, _COLUMNS]):
        bits, count = table[source * width :], 0
        for word in range(width):
            count += popcount(bits[word] & part[word])
        spaces.sources[columns] = source
        columns = _add_column(spaces, level, columns, spaces.splits[level - 1, source], count)
    return columns


@compile_routine
def _tabulate_from_rows(spaces: _SpaceStack, level: int) -> int:
    """Fill in the table if it is no larger than the rows, and return its width or 0."""
    size, columns = spaces.shapes[level, _SIZE], spaces.shapes[level, _COLUMNS]
    width, entries = count_words(size), 0
    for count in spaces.counts[level, :columns]:
        entries += count
    if columns * width > entries + _SMALL_TABLE_WORDS:
        return 0
    clear_words(spaces.tables[level], 0, columns * width)
    for index in range(size):
        for split in slice_members(spaces.rows, spaces.concepts[level, index]):
            if spaces.sources[split] < columns:
                set_bit(spaces.tables[level], spaces.sources[split] * width, index)
    return width


@compile_routine
def _tabulate_from_table(spaces: _SpaceStack, level: int) -> int:
    table, part, columns = spaces.tables[level], spaces.parts[level - 1], spaces.shapes[level, _COLUMNS]
    old_width, width = spaces.shapes[level - 1, _WIDTH], count_words(spaces.shapes[level, _SIZE])
    clear_words(table, 0, columns * width)
    position = 0
    for word in range(old_width):
        mask = part[word]
        if mask:
            for column in range(columns):
                bits = spaces.tables[level - 1, spaces.sources[column] * old_width + word]
                append_bits(table, 64 * column * width + position, extract_bits(bits, mask))
            position += popcount(mask)
    return width


@compile_routine
def _select_side(spaces: _SpaceStack, level: int, column: int) -> None:
    """Make the smaller side of the split in `column` the version space of the next level."""
    size, width, part = spaces.shapes[level, _SIZE], spaces.shapes[level, _WIDTH], spaces.parts[level]
    for word in range(count_words(size)):
        part[word] = spaces.tables[level, column * width + word] if width else 0
    if width:
        return
    low = 0
    for concept in slice_members(spaces.sides, spaces.splits[level, column]):
        high = size - 1
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if spaces.concepts[level, middle] < concept else (low, middle)
        if spaces.concepts[level, low] == concept:
            set_bit(part, 0, low)


@compile_routine
def _complement_side(spaces: _SpaceStack, level: int) -> None:
    size = spaces.shapes[level, _SIZE]
    for word in range(count_words(size)):
        spaces.parts[level, word] ^= build_low_mask(size - 64 * word)


@compile_routine
def _drop_constant_splits(spaces: _SpaceStack, level: int, start: int, stop: int) -> int:
    """Drop the untried splits that are constant on the selected side. Returns where the others end."""
    untried, part, width = spaces.untried[level], spaces.parts[level], spaces.shapes[level, _WIDTH]
    kept = start
    for column in untried[start:stop]:
        inside = outside = 0
        for word in range(width):
            inside |= part[word] & spaces.tables[level, column * width + word]
            outside |= part[word] & ~spaces.tables[level, column * width + word]
            if inside and outside:
                untried[kept] = column
                kept += 1
                break
    return kept


@compile_inline
def _select_most_balanced(spaces: _SpaceStack, level: int, start: int, stop: int) -> None:
    untried, size = spaces.untried[level], spaces.shapes[level, _SIZE]
    best = size << 32
    for index in range(start, min(stop, start + _SPLIT_WINDOW_SIZE)):
        best = min(best, abs(size - 2 * spaces.counts[level, untried[index]]) << 32 | index)
    untried[start], untried[best & 0xFFFFFFFF] = untried[best & 0xFFFFFFFF], untried[start]


@compile_routine
def _write_last_node(spaces: _SpaceStack, tree: _TreeBuffer, level: int, node: int) -> None:
    """Any two concepts differ on some split."""
    _list_concepts(spaces, level, 2)
    concept, other = spaces.concepts[level, 0], spaces.concepts[level, 1]
    row, other_row, index = slice_members(spaces.rows, concept), slice_members(spaces.rows, other), 0
    while index < min(len(row), len(other_row)) and row[index] == other_row[index]:
        index += 1
    if index == len(row) or (index < len(other_row) and other_row[index] < row[index]):
        concept, other, row = other, concept, other_row
    tree.nodes[node], label = row[index], tree.labels[row[index]]
    tree.nodes[2 * node + label], tree.nodes[2 * node + 1 - label] = concept, other


@compile_routine
def _compute_slot(failures: _FailureCache, concepts: Indices) -> int:
    total = 0
    for concept in concepts:
        total += (concept * 0x9E3779B1 & 0xFFFFFFFF) * (concept + 1)
    return hash_word(total) & (len(failures.latest) - 1)


@compile_routine
def _has_failed(failures: _FailureCache, slot: int, concepts: Indices, depth: int) -> bool:
    ring, start, index_mask = failures.ring, failures.latest[slot], len(failures.ring) - 1
    if failures.written[0] - start > len(ring):  # overwritten, or never there
        return False
    if ring[start & index_mask] > depth or ring[(start + 1) & index_mask] != len(concepts):
        return False
    differences = 0
    for index in range(len(concepts)):
        differences |= ring[(start + 2 + index) & index_mask] ^ concepts[index]
    return differences == 0


@compile_routine
def _record_failure(failures: _FailureCache, slot: int, concepts: Indices, depth: int) -> None:
    ring, start, index_mask = failures.ring, failures.written[0], len(failures.ring) - 1
    ring[start & index_mask], ring[(start + 1) & index_mask] = depth, len(concepts)
    for index in range(len(concepts)):
        ring[(start + 2 + index) & index_mask] = concepts[index]
    failures.latest[slot], failures.written[0] = start, start + 2 + len(concepts)


@compile_routine
def _build_subtree(
    spaces: _SpaceStack,
    failures: _FailureCache,
    tree: _TreeBuffer,
    level: int,
    depth: int,
    node: int,
    thread_state: ThreadState,
) -> bool:
    """Whether the selected side at the level above has a tree of this depth. If so, it is written at `node`."""
    if depth == 1:
        _write_last_node(spaces, tree, level, node)
        return True
    shape, parent_shape, untried = spaces.shapes[level], spaces.shapes[level - 1], spaces.untried[level]
    size = shape[_SIZE]
    rows_cost = size * (1 + 2 * len(spaces.rows.items) // spaces.shapes[0, _SIZE]) + len(spaces.touched)
    table_cost = parent_shape[_COLUMNS] * (parent_shape[_WIDTH] + 2)
    from_rows = parent_shape[_WIDTH] == 0 or 4 * rows_cost < table_cost
    if from_rows:
        _list_concepts(spaces, level, size)
    shape[_COLUMNS] = _count_from_rows(spaces, level) if from_rows else _count_from_table(spaces, level)
    stop = 0
    for column in range(shape[_COLUMNS]):
        untried[stop] = column
        stop += min(spaces.counts[level, column], size - spaces.counts[level, column]) >= 1 << (depth - 1)
    if should_stop(thread_state, 100 + (rows_cost if from_rows else table_cost)) or stop == 0:
        return False

    if not from_rows:
        _list_concepts(spaces, level, size)
    concepts = spaces.concepts[level, :size]
    slot = _compute_slot(failures, concepts)
    if depth > 2 and _has_failed(failures, slot, concepts, depth):
        return False
    shape[_WIDTH] = _tabulate_from_rows(spaces, level) if from_rows else _tabulate_from_table(spaces, level)

    start = 0
    while start < stop:
        _select_most_balanced(spaces, level, start, stop)
        chosen = untried[start]
        split, count = spaces.splits[level, chosen], spaces.counts[level, chosen]
        start += 1
        if level == 1 and not (
            is_canonical_pair(tree.pair_orbits, split, split) and (tree.greedy or claim_branch(thread_state, split))
        ):
            continue
        _select_side(spaces, level, chosen)
        inside = 2 * count <= size
        if not inside:
            _complement_side(spaces, level)
        for _ in range(2):
            spaces.shapes[level + 1, _SIZE] = count if inside else size - count
            child = 2 * node + (inside == tree.labels[split])
            has_subtree = _build_subtree(spaces, failures, tree, level + 1, depth - 1, child, thread_state)
            _complement_side(spaces, level)
            inside = not inside
            if not has_subtree:
                break
        else:
            tree.nodes[node] = split
            return True
        if tree.greedy or should_stop(thread_state, 0):
            return False
        if shape[_WIDTH]:
            stop = _drop_constant_splits(spaces, level, start, stop)
    if level > 1:  # at the root, other threads claimed some of the splits
        _record_failure(failures, slot, concepts, depth)
    return False


@compile_entry_point(_SPACES, _FAILURES, _TREE, INTEGER, THREAD_STATE)
def _run_search(
    spaces: _SpaceStack, failures: _FailureCache, tree: _TreeBuffer, depth: int, thread_state: ThreadState
) -> bool:
    spaces.shapes[1, _SIZE] = spaces.shapes[0, _SIZE]
    for word in range(spaces.parts.shape[1]):
        spaces.parts[0, word] = build_low_mask(spaces.shapes[0, _SIZE] - 64 * word)
    return _build_subtree(spaces, failures, tree, 1, depth, 1, thread_state)
