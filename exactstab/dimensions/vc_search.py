"""The compiled search for a shattered set of a given size.

Chosen splits partition the concepts into cells. With r more to choose, a candidate must leave 2^(r-1) concepts on
each side in every cell. Splits are chosen least balanced first (the fail-first heuristic), and:

- the first split is paired with others through the sparse rows, and only those that pass get a bit table,
  with one bit for each distinct trace on them;
- a cell is a list of masks on the words of that table, which is repacked when the masks become sparse;
- a candidate is tested on small cells first, and a cell that rejects one moves to the front;
- a pair of incompatible candidates is not tested again in the subtree.
"""

from typing import NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from exactstab.dimensions.numba_support import (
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
    count_words,
    extract_bits,
    popcount,
    set_bit,
    to_int64,
)
from exactstab.dimensions.parallel_search import (
    THREAD_STATE,
    ThreadState,
    abort_search,
    choose_split_depth,
    claim_next_branch,
    should_stop,
)
from exactstab.dimensions.splits import SPARSE_SETS, SparseSets, Splits, slice_members
from exactstab.dimensions.symmetry import is_canonical_extension, is_canonical_pair

_MAX_TABLE_WORDS = 2**25
_MAX_REPACKED_WORDS = 2**21
_MAX_PAIRED_CANDIDATES = 1024


class _ShatterWorkspace(NamedTuple):
    """Row d of each array describes the node at which d splits are chosen."""

    size: int
    split_depth: int
    pair_orbits: Indices
    split_of: Indices  # the split in each column of the table
    chosen: Indices  # splits
    candidates: Indices  # columns, increasing
    origins: Indices  # each candidate's index in the row above
    compatible: NDArray[np.uint8]  # [d, i, j]: whether the candidates at indices i > j may both be chosen
    spans: Indices  # cell c has the masks from spans[2c] to spans[2c + 1]
    masks: Words
    words: Indices  # the word of a column to which each mask applies
    repacked: Words


class _Traces(NamedTuple):
    """Scratch space for building the table."""

    shared: Indices  # by split, and all 0 between uses
    trace: Indices  # by concept, and all 0 between uses
    touched: Indices  # the concepts whose trace is not 0
    last_split: Indices  # by trace
    successor: Indices  # by trace
    table: Words


_WORKSPACE = build_tuple_type(
    _ShatterWorkspace,
    *(INTEGER, INTEGER, INDEX_ROWS, INDICES, INDICES, INDEX_ROWS, INDEX_ROWS),
    *(types.uint8[:, :, ::1], INDEX_ROWS, WORD_ROWS, INDEX_ROWS, WORD_ROWS),
)
_TRACES = build_tuple_type(_Traces, INDICES, INDICES, INDICES, INDICES, INDICES, WORDS)


def find_shattered_splits(splits: Splits, size: int, pair_orbits: Indices, thread_state: ThreadState) -> Indices | None:
    """Return `size` shattered splits or None, where 1 <= size <= log2 of the number of concepts."""
    count = int(np.count_nonzero(splits.sides.sizes >= 1 << (size - 1)))
    concepts, paired, depths = splits.concepts, min(count, _MAX_PAIRED_CANDIDATES), size + 1
    width = (concepts + 63) // 64
    workspace = _ShatterWorkspace(
        size,
        choose_split_depth(count, pair_orbits),
        pair_orbits,
        split_of=np.empty(count, np.uint32),
        chosen=np.empty(size, np.uint32),
        candidates=np.empty((depths, count), np.uint32),
        origins=np.empty((depths, count), np.uint32),
        compatible=np.empty((depths, paired, paired), np.uint8),
        spans=np.empty((depths, 1 << size), np.uint32),
        masks=np.empty((depths, concepts + 1), np.int64),
        words=np.empty((depths, concepts + 1), np.uint32),
        repacked=np.empty((depths, min(count * (width + (1 << size)), _MAX_REPACKED_WORDS)), np.int64),
    )
    traces = _Traces(
        shared=np.zeros(count, np.uint32),
        trace=np.zeros(concepts, np.uint32),
        touched=np.empty(concepts + 1, np.uint32),
        last_split=np.empty(splits.sides.starts[count] + 1, np.uint32),
        successor=np.empty(splits.sides.starts[count] + 1, np.uint32),
        table=np.empty(min(count * width, _MAX_TABLE_WORDS), np.int64),
    )
    return workspace.chosen if _run_search(splits.sides, splits.rows, workspace, traces, thread_state) else None


@compile_routine
def _list_crossing_splits(
    sides: SparseSets, rows: SparseSets, first: int, min_count: int, shared: Indices, crossing: Indices
) -> int:
    """List in order the earlier splits that cut both sides of `first` into parts of at least `min_count`."""
    side, reached, count = slice_members(sides, first), 0, 0
    for concept in side:
        for split in slice_members(rows, concept):
            if split >= first:
                break
            crossing[reached] = split
            reached += shared[split] == 0
            shared[split] += 1
    for split in crossing[:reached]:
        # Both sides are the smaller ones and this one is no smaller, so the other two parts are no smaller.
        if min_count <= shared[split] <= len(side) - min_count:
            index, count = count, count + 1
            while index and crossing[index - 1] > split:
                crossing[index] = crossing[index - 1]
                index -= 1
            crossing[index] = split
        shared[split] = 0
    return count


@compile_routine
def _build_trace_table(sides: SparseSets, splits: Indices, traces: _Traces) -> int:
    """Give each split a column with a bit for each distinct trace. Returns their number, or 0 if too many."""
    trace, last_split, successor = traces.trace, traces.last_split, traces.successor
    used, touched = 1, 0
    last_split[0] = len(splits)
    for column in range(len(splits)):  # each split divides the traces so far
        for concept in slice_members(sides, splits[column]):
            old = trace[concept]
            traces.touched[touched] = concept
            touched += old == 0
            if last_split[old] != column:
                last_split[old], successor[old], last_split[used] = column, used, column
                used += 1
            trace[concept] = successor[old]
    distinct = 0
    for column in range(len(splits) - 1, -1, -1):  # number the traces, those of the last split first
        for concept in slice_members(sides, splits[column]):
            if last_split[trace[concept]] <= len(splits):
                last_split[trace[concept]], successor[trace[concept]] = len(splits) + 1, distinct
                distinct += 1
    distinct += touched < len(trace)  # the empty trace
    width = count_words(distinct)
    if len(splits) * width > len(traces.table):
        return 0
    clear_words(traces.table, 0, len(splits) * width)
    for column in range(len(splits)):
        for concept in slice_members(sides, splits[column]):
            set_bit(traces.table, column * width, successor[trace[concept]])
    for concept in traces.touched[:touched]:
        trace[concept] = 0
    return distinct


@compile_inline
def _fill_masks(workspace: _ShatterWorkspace, depth: int, start: int, bits: int) -> int:
    """Make the masks of a cell that occupies whole words from `start` on. Returns where they end."""
    for word in range(start, start + count_words(bits)):
        workspace.masks[depth, word], workspace.words[depth, word] = build_low_mask(bits - 64 * (word - start)), word
    return start + count_words(bits)


@compile_inline
def _split_cells(workspace: _ShatterWorkspace, depth: int, column: Words, small_cell_size: int) -> int:
    """Make the cells of the next depth, those of at most `small_cell_size` concepts first. Returns how many masks."""
    spans, masks, words = workspace.spans[depth + 1], workspace.masks[depth + 1], workspace.words[depth + 1]
    filled, front, back = np.uint32(0), np.uint32(0), np.uint32((4 << depth) - 2)
    for cell in range(0, 2 << depth, 2):
        for flip in (0, -1):
            start, size = filled, 0
            for index in range(workspace.spans[depth, cell], workspace.spans[depth, cell + 1]):
                word = workspace.words[depth, index]
                mask = workspace.masks[depth, index] & (column[word] ^ flip)
                masks[filled], words[filled] = mask, word
                filled = np.uint32(filled + (mask != 0))
                size += popcount(mask)
            is_small = size <= small_cell_size
            span = front if is_small else back
            spans[span], spans[np.uint32(span + 1)] = start, filled
            front, back = np.uint32(front + 2 * is_small), np.uint32(back - 2 + 2 * is_small)
    return to_int64(filled)


@compile_inline
def _is_balanced_in_every_cell(workspace: _ShatterWorkspace, depth: int, column: Words, min_count: int) -> bool:
    spans = workspace.spans[depth]
    for number in range(1 << depth):
        cell, inside, outside = 2 * number, 0, 0
        index, stop = spans[cell], spans[cell + 1]
        while min(inside, outside) < min_count:
            if index == stop:
                spans[0], spans[cell] = spans[cell], spans[0]
                spans[1], spans[cell + 1] = spans[cell + 1], spans[1]
                return False
            mask, bits = workspace.masks[depth, index], column[workspace.words[depth, index]]
            inside += popcount(mask & bits)
            outside += popcount(mask & ~bits)
            index = np.uint32(index + 1)
    return True


@compile_routine
def _repack_cells(workspace: _ShatterWorkspace, depth: int, count: int, table: Words, width: int, masks: int) -> int:
    """Give each cell words of its own, if that saves a third of the masks. Returns the new width, or 0."""
    spans, packed = workspace.spans[depth], workspace.repacked[depth]
    sizes, new_width = workspace.spans[depth + 1], 0  # that row is not in use yet
    for cell in range(1 << depth):
        sizes[cell] = 0
        for index in range(spans[2 * cell], spans[2 * cell + 1]):
            sizes[cell] += popcount(workspace.masks[depth, index])
        new_width += count_words(sizes[cell])
    if 3 * new_width > 2 * masks or (workspace.candidates[depth, count - 1] + 1) * new_width > len(packed):
        return 0
    for column in workspace.candidates[depth, :count]:
        old, position = table[column * width :], 64 * column * new_width
        clear_words(packed, column * new_width, (column + 1) * new_width)
        for cell in range(1 << depth):
            for index in range(spans[2 * cell], spans[2 * cell + 1]):
                mask = workspace.masks[depth, index]
                append_bits(packed, position, extract_bits(old[workspace.words[depth, index]], mask))
                position += popcount(mask)
            position = 64 * count_words(position)
    start = 0
    for cell in range(1 << depth):
        spans[2 * cell] = start
        spans[2 * cell + 1] = start = _fill_masks(workspace, depth, start, sizes[cell])
    return new_width


@compile_inline
def _record_pairs(workspace: _ShatterWorkspace, depth: int, index: int, count: int) -> None:
    """Record which earlier candidates remain once the one at `index` is chosen."""
    if index < workspace.compatible.shape[1]:
        for earlier in range(index):
            workspace.compatible[depth, index, earlier] = 0
        for earlier in workspace.origins[depth + 1, :count]:
            workspace.compatible[depth, index, earlier] = 1


@compile_routine
def _extend_shattered_set(
    workspace: _ShatterWorkspace,
    depth: int,
    start: int,
    count: int,
    table: Words,
    width: int,
    thread_state: ThreadState,
) -> bool:
    """Whether the chosen splits grow to full size, by a candidate from index `start` on and earlier ones."""
    missing_count = workspace.size - depth - 1  # once one more is chosen
    candidates, origins = workspace.candidates[depth], workspace.origins[depth]
    kept, kept_origins = workspace.candidates[depth + 1], workspace.origins[depth + 1]
    for index in range(start, count):
        workspace.chosen[depth] = workspace.split_of[candidates[index]]
        if missing_count == 0:
            return True
        remaining = to_int64(0)
        has_pair_row = depth > 1 and origins[index] < workspace.compatible.shape[1]
        for earlier in range(index):
            kept_origins[remaining] = earlier
            remaining += workspace.compatible[depth - 1, origins[index], origins[earlier]] if has_pair_row else 1
        is_assigned = depth != 1 or is_canonical_pair(workspace.pair_orbits, workspace.chosen[0], workspace.chosen[1])
        if is_assigned and depth and depth == workspace.split_depth:
            is_assigned = claim_next_branch(thread_state)
        if not is_assigned or remaining < missing_count:
            _record_pairs(workspace, depth, index, remaining)
            continue

        min_count = 1 << (missing_count - 1)
        masks = _split_cells(workspace, depth, table[candidates[index] * width :], 3 * min_count + 1)
        if should_stop(thread_state, 40 + 4 * masks + 20 * remaining):
            return False
        passed = 0
        for earlier in kept_origins[:remaining]:
            if _is_balanced_in_every_cell(workspace, depth + 1, table[candidates[earlier] * width :], min_count):
                kept_origins[passed] = earlier
                passed += 1
        _record_pairs(workspace, depth, index, passed)
        remaining = to_int64(0)
        for earlier in kept_origins[:passed]:
            kept[remaining], kept_origins[remaining] = candidates[earlier], earlier
            split = workspace.split_of[kept[remaining]]
            remaining += depth != 1 or is_canonical_extension(
                workspace.pair_orbits, workspace.chosen[0], workspace.chosen[1], split
            )
        if remaining < missing_count:
            continue

        new_width = 0
        if missing_count > 1 and remaining > missing_count and masks > 2 << depth:
            new_width = _repack_cells(workspace, depth + 1, remaining, table, width, masks)
        child_table = workspace.repacked[depth + 1] if new_width else table
        if _extend_shattered_set(
            workspace, depth + 1, to_int64(0), remaining, child_table, new_width or width, thread_state
        ):
            return True
    return False


@compile_entry_point(SPARSE_SETS, SPARSE_SETS, _WORKSPACE, _TRACES, THREAD_STATE)
def _run_search(
    sides: SparseSets, rows: SparseSets, workspace: _ShatterWorkspace, traces: _Traces, thread_state: ThreadState
) -> bool:
    splits = workspace.split_of
    for first in range(workspace.size - 1, len(splits)):
        if not is_canonical_pair(workspace.pair_orbits, first, first) or (
            workspace.split_depth == 0 and not claim_next_branch(thread_state)
        ):
            continue
        count = _list_crossing_splits(sides, rows, first, (1 << workspace.size) >> 2, traces.shared, splits)
        splits[count] = first
        if should_stop(thread_state, first + 8 * len(slice_members(sides, first)) * (count + 1)):
            return False
        if count + 1 < workspace.size:
            continue
        distinct = _build_trace_table(sides, splits[: count + 1], traces)
        if not distinct:
            abort_search(thread_state)
            return False
        for column in range(count + 1):
            workspace.candidates[0, column] = column
        workspace.spans[0, 0], workspace.spans[0, 1] = 0, _fill_masks(workspace, 0, 0, distinct)
        if _extend_shattered_set(workspace, 0, count, count + 1, traces.table, count_words(distinct), thread_state):
            return True
    return False
