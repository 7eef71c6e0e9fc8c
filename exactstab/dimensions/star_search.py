"""The compiled search for a star or a hollow star of at least a given size.

Each example of such a sample has private concepts, which err on it and on no other. No concept agrees with all
the examples of a hollow star, and some concept agrees with a star. Candidates are a bit set of examples. Each must
agree with a private concept of every chosen example, and exclude a remaining concept. For a hollow star the search
branches on the concept that the fewest candidates exclude, as does the MMCS algorithm for minimal hitting sets
(Murakami and Uno, 2014).
"""

from collections.abc import Iterator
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
    build_low_mask,
    build_tuple_type,
    clear_words,
    compile_entry_point,
    compile_inline,
    count_trailing_zeros,
    get_python_function,
    popcount,
    shift_right_logical,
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
from exactstab.dimensions.symmetry import NO_PAIRS

_MAX_TABLE_WORDS = 2**22
_MAX_LIST_ENTRIES = 2**24
_EVEN_BITS = 0x5555555555555555
_NO_EXAMPLES = np.empty(0, np.int64)


class StarQuery(NamedTuple):
    min_size: int
    hollow: bool
    max_size: int = 2**62


class _StarWorkspace(NamedTuple):
    """Row d of each array describes the node at which d examples are chosen."""

    query: StarQuery
    split_depth: int
    pair_orbits: Indices
    agrees: Words  # column h is the bit set of the examples that concept h agrees with
    start: Words
    chosen: Words
    candidates: Words
    branches: Words  # the candidates still to be tried as the next example
    list_offsets: Words  # where the node's lists begin: the remaining concepts, then the private ones of each example
    lists: Indices  # each is its length and then its concepts


_WORKSPACE = build_tuple_type(
    _StarWorkspace,
    build_tuple_type(StarQuery, INTEGER, BOOLEAN, INTEGER),
    *(INTEGER, INDEX_ROWS, WORD_ROWS, WORDS, WORDS, WORD_ROWS, WORD_ROWS, WORDS, INDICES),
)


class StarSearch:
    def __init__(self, splits: Splits) -> None:
        self._agrees = np.full(((len(splits) + 31) // 32, splits.concepts), ~_EVEN_BITS)
        _mark_sides(splits.sides, self._agrees)
        self._examples = 2 * len(splits)
        self._depths = min(len(splits), splits.concepts) + 2

    @staticmethod
    def is_within_memory_limit(splits: Splits) -> bool:
        return (len(splits) + 31) // 32 * splits.concepts <= _MAX_TABLE_WORDS

    def generate_version_spaces(self) -> Iterator[int]:
        """All concepts, and then the smaller side of each split, as bit masks."""
        yield (1 << self._agrees.shape[1]) - 1
        for word in self._agrees:
            bits = np.unpackbits(word.astype("<i8").view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
            for side in np.packbits(bits[:, ::2].T, axis=1, bitorder="little"):
                yield int.from_bytes(side.tobytes(), "little")

    def estimate_path_cost(self, examples: int) -> int:
        """Return an upper bound on the budget that choosing this number of consecutive `examples` uses."""
        return examples * (30 + 2 * self._agrees.size)

    def find_star(
        self,
        query: StarQuery,
        thread_state: ThreadState,
        pair_orbits: Indices = NO_PAIRS,
        *,
        start: Words = _NO_EXAMPLES,
        excluded_example: int | None = None,
        target_concept: int | None = None,
    ) -> Words | None:
        """Return examples on distinct splits that begin with `start` and omit `excluded_example`, or None.

        With `target_concept`, they are examples of that concept, which is removed from the class.
        """
        (width, concepts), depths = self._agrees.shape, self._depths
        workspace = _StarWorkspace(
            query,
            max(1, choose_split_depth(self._examples, pair_orbits)),
            pair_orbits,
            self._agrees,
            start,
            chosen=np.empty(depths, np.int64),
            candidates=np.empty((depths, width), np.int64),
            branches=np.empty((depths, width), np.int64),
            list_offsets=np.zeros(depths + 1, np.int64),
            lists=np.empty(min((concepts + depths) * (depths + 1), _MAX_LIST_ENTRIES), np.uint32),
        )
        workspace.candidates[0] = -1 if target_concept is None else self._agrees[:, target_concept]
        workspace.candidates[0, -1] &= get_python_function(build_low_mask)(self._examples - 64 * (width - 1))
        if excluded_example is not None:
            workspace.candidates[0, excluded_example >> 6] &= ~(np.int64(1) << (excluded_example & 63))
        workspace.lists[0], workspace.lists[1 : concepts + 1] = concepts, np.arange(concepts)
        if target_concept is not None:
            workspace.lists[0] = workspace.lists[1 + target_concept] = concepts - 1
        workspace.list_offsets[1] = 1 + workspace.lists[0]
        example_count = _run_search(workspace, thread_state)
        return workspace.chosen[:example_count] if example_count else None


@compile_entry_point(SPARSE_SETS, WORD_ROWS)
def _mark_sides(sides: SparseSets, table: Words) -> None:
    for split in range(len(sides.starts) - 1):
        for concept in slice_members(sides, split):
            table[split >> 5, concept] ^= 3 << 2 * (split & 31)


def find_greedy_hollow_star(splits: Splits) -> Words:
    """For two concepts or more: take a function outside the class and near the majority, and minimize it."""
    errors, kept = splits.rows.sizes, np.ones(len(splits), np.int64)
    flipped = _NO_EXAMPLES
    if not errors.all():  # the majority is a concept, so flip a label that no concept flips alone
        flipped = np.setdiff1d(range(len(splits)), splits.rows.items[splits.rows.starts[:-1][errors == 1]])[:1]
        for split in flipped.tolist():
            errors += len(splits)
            errors[splits.sides.get_members(split)] -= len(splits) + 1
            kept[split] = 0
    if errors.all():
        _drop_redundant_examples(splits.sides, errors, kept)
        examples = np.concatenate([2 * flipped, 2 * np.flatnonzero(kept) + 1])
        if len(examples) > 2:
            return examples
    return np.arange(2)


@compile_entry_point(SPARSE_SETS, WORDS, WORDS)
def _drop_redundant_examples(sides: SparseSets, errors: Words, kept: Words) -> None:
    """Drop each majority example that has no private concept, given how often each concept errs."""
    for split in range(len(kept)):
        is_redundant = kept[split]
        for concept in slice_members(sides, split):
            is_redundant &= errors[concept] > 1
        if is_redundant:
            kept[split] = 0
            for concept in slice_members(sides, split):
                errors[concept] -= 1


@compile_inline
def _filter_concepts(workspace: _StarWorkspace, source: int, target: int, example: int, agreeing: int) -> int:
    """List at `target` the concepts listed at `source` that agree with an example, or those that do not."""
    lists, agrees, count = workspace.lists, workspace.agrees[example >> 6], np.uint32(0)
    kept = lists[target + 1 :]
    for concept in lists[source + 1 : source + 1 + lists[source]]:
        kept[count] = concept
        count = np.uint32(count + ((agrees[concept] >> (example & 63) & 1) == agreeing))
    lists[target] = count
    return to_int64(count)


@compile_inline
def _filter_candidates(workspace: _StarWorkspace, depth: int, listed: int, must_keep: bool, must_exclude: bool) -> int:
    """Keep the candidates that agree with a listed concept, or exclude one, as required. Return the split count."""
    splits = 0
    for word in range(len(workspace.agrees)):
        union, intersection, agrees = 0, -1, workspace.agrees[word]
        for concept in workspace.lists[listed + 1 : listed + 1 + workspace.lists[listed]]:
            union |= agrees[concept]
            intersection &= agrees[concept]
        kept = (
            workspace.candidates[depth, word] & (union if must_keep else -1) & (~intersection if must_exclude else -1)
        )
        workspace.candidates[depth, word] = kept
        splits += popcount((kept | shift_right_logical(kept, 1)) & _EVEN_BITS)
    return splits


@compile_inline
def _build_child_node(workspace: _StarWorkspace, depth: int, example: int) -> int:
    """Return the number of remaining concepts after `example`, or -1 if the node cannot reach `min_size`."""
    missing_count, source, remaining = (
        workspace.query.min_size - depth - 1,
        workspace.list_offsets[depth],
        workspace.list_offsets[depth + 1],
    )
    count = _filter_concepts(workspace, source, remaining, example, 1)
    if count < missing_count + (not workspace.query.hollow):
        return -1
    if count == 0:
        return 0 if workspace.query.hollow else -1
    if depth + 1 == workspace.query.max_size:
        return -1
    if (
        _filter_candidates(workspace, depth + 1, remaining, missing_count > 1 or not workspace.query.hollow, True)
        < missing_count
    ):
        return -1
    target, agreeing = (
        remaining + 1 + count,
        0,
    )  # the new example's private concepts come from the parent's remaining ones
    while source < remaining:
        private = _filter_concepts(workspace, source, target, example, agreeing)
        if _filter_candidates(workspace, depth + 1, target, True, False) < missing_count:
            return -1
        if private > 1:  # a single one now agrees with every candidate
            target += 1 + private
        source, agreeing = source + 1 + workspace.lists[source], 1
    workspace.list_offsets[depth + 2] = target
    return count


@compile_inline
def _choose_branches(workspace: _StarWorkspace, depth: int) -> None:
    candidates, branches = workspace.candidates[depth], workspace.branches[depth]
    for word in range(len(branches)):
        branches[word] = candidates[word]
    if depth < len(workspace.start):
        clear_words(branches, 0, len(branches))
        word = workspace.start[depth] >> 6
        branches[word] = candidates[word] & 1 << (workspace.start[depth] & 63)
    elif workspace.query.hollow:
        begin = workspace.list_offsets[depth]
        min_key = 1 << 62
        for concept in workspace.lists[begin + 1 : begin + 1 + workspace.lists[begin]]:
            branch_count = 0
            for word in range(len(branches)):
                branch_count += popcount(candidates[word] & ~workspace.agrees[word, concept])
            min_key = min(min_key, branch_count << 32 | concept)
        for word in range(len(branches)):
            branches[word] &= ~workspace.agrees[word, min_key & 0xFFFFFFFF]


@compile_inline
def _pop_branch(workspace: _StarWorkspace, depth: int) -> int:
    """Take the first example out of the branches and the candidates, and return it, or -1."""
    for word in range(len(workspace.agrees)):
        if workspace.branches[depth, word]:
            bit = count_trailing_zeros(workspace.branches[depth, word])
            workspace.branches[depth, word] ^= 1 << bit
            workspace.candidates[depth, word] ^= 1 << bit
            return to_int64(64 * word + bit)
    return -1


@compile_inline
def _drop_images(workspace: _StarWorkspace, depth: int, example: int) -> None:
    """After a first example or a first pair is searched, drop its images under the symmetries."""
    orbits, first = workspace.pair_orbits, workspace.chosen[0]
    for other in range(len(orbits)):
        if orbits[first if depth else other, other] == orbits[first, example]:
            workspace.candidates[depth, other >> 6] &= ~(1 << (other & 63))
            workspace.branches[depth, other >> 6] &= ~(1 << (other & 63))


@compile_entry_point(_WORKSPACE, THREAD_STATE)
def _run_search(workspace: _StarWorkspace, thread_state: ThreadState) -> int:
    """The number of examples found, or 0."""
    depth, is_new_node = 0, True
    while depth >= 0:
        if is_new_node:
            _choose_branches(workspace, depth)
        example, is_new_node = _pop_branch(workspace, depth), False
        if example < 0:
            depth -= 1
            continue
        workspace.chosen[depth] = example
        child_candidates = workspace.candidates[depth + 1]
        for word in range(len(child_candidates)):
            child_candidates[word] = workspace.candidates[depth, word]
        child_candidates[example >> 6] &= ~(3 << (example & 62))
        if depth < 2:
            _drop_images(workspace, depth, example)
        if depth == workspace.split_depth and not claim_next_branch(thread_state):
            continue
        listed = workspace.list_offsets[depth + 1] - workspace.list_offsets[depth]
        if workspace.list_offsets[depth + 1] + listed + 2 > len(workspace.lists):
            abort_search(thread_state)
        if should_stop(thread_state, 30 + 2 * listed * len(workspace.agrees)):
            return 0
        remaining = _build_child_node(workspace, depth, example)
        if remaining < 0:
            continue
        others = 0
        for word in child_candidates:
            others |= word
        if remaining == 0 or (others == 0 and not workspace.query.hollow):
            return depth + 1
        depth, is_new_node = depth + 1, True
    return 0
