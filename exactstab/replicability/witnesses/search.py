"""The compiled search for a witness of at least a given size, when the outputs are a finite class.

For each anchor it branches on the plus examples alone, including or excluding one candidate at a time, and
keeps for each pair the options for its minus. Only when there are enough plus examples does it choose among
those. docs/theory/witnesses.md proves the rules that narrow the candidates and the options.

A set of examples is a bit set, in which 2x and 2x + 1 are opposite.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactstab.dimensions.numba_support import (
    BOOLEAN,
    INDEX_ROWS,
    INDICES,
    INTEGER,
    WORD_ROWS,
    WORDS,
    Indices,
    Words,
    build_tuple_type,
    compile_entry_point,
    compile_inline,
    compile_routine,
    count_trailing_zeros,
    popcount,
)
from exactstab.dimensions.parallel_search import THREAD_STATE, ThreadState, claim_branch, should_stop

_EVEN_BITS = 0x5555555555555555
_NONE = 2**32 - 1
_CENTERS, _BREAKABLE, _SURVIVORS, _LONE_ERRORS, _SUPPORT = range(5)  # the rows of `masks`


class WitnessProblem(NamedTuple):
    rows: Words
    """For each output, the examples that it agrees with. The concepts come first."""
    columns: Words
    """For each example, the concepts that agree with it."""
    concepts: int
    literal: bool
    shattered: int
    """No anchored shattered set is larger."""

    @classmethod
    def from_agreement(
        cls, agreement: NDArray[np.bool_], concepts: int, literal: bool, shattered: int
    ) -> WitnessProblem:
        """From a matrix of outputs by examples."""
        return cls(_pack_bits(agreement), _pack_bits(agreement[:concepts].T), concepts, bool(literal), shattered)


class Pairs(NamedTuple):
    anchor: int
    plus: list[int]
    minus: list[int]


class _WitnessScratch(NamedTuple):
    plus: Words
    minus: Words
    """`minus[j]` goes with `plus[order[j]]`."""
    order: Words
    branch: Words
    live_count: Words
    """At each depth the first `alive[depth]` of the `live` outputs still matter."""
    candidates: Words
    """For each depth, the examples that may still become plus examples."""
    options: Words
    """For each pair, the examples that may still become its minus."""
    masks: Words
    spaces: Words
    """Sets of concepts, one for each pair."""
    live: Indices
    link: Indices
    errors: Indices
    """The first two pairs on whose plus each live output errs. Those from the depth on are stale."""
    head: Indices
    """`head[j, i]` starts a linked list of the concepts that err on plus i and plus j alone, for i <= j."""


def find_pairs(problem: WitnessProblem, anchors: Words, size: int, lane: ThreadState) -> Pairs | None:
    """A witness of `size` or more, on the first of this thread's anchors that has one."""
    outputs, words = problem.rows.shape
    depths = min(len(problem.columns) // 2, problem.concepts) + 2
    scratch = _WitnessScratch(
        plus=np.empty(depths, np.int64),
        minus=np.empty(depths, np.int64),
        order=np.empty(depths, np.int64),
        branch=np.empty(depths, np.int64),
        live_count=np.empty(depths, np.int64),
        candidates=np.empty((depths, words), np.int64),
        options=np.empty((depths, words), np.int64),
        masks=np.empty((5, words), np.int64),
        spaces=np.empty((depths, problem.columns.shape[1]), np.int64),
        live=np.empty(outputs, np.uint32),
        link=np.empty(outputs, np.uint32),
        errors=np.empty((outputs, 2), np.uint32),
        head=np.empty((depths, depths), np.uint32),
    )
    anchor, found = _search_anchors(problem, scratch, lane, anchors, size)
    if not found:
        return None
    return Pairs(anchor, scratch.plus[scratch.order[:found]].tolist(), scratch.minus[:found].tolist())


def _pack_bits(bits: NDArray[np.bool_]) -> Words:
    packed = np.zeros((len(bits), (bits.shape[1] + 63) // 64 * 8), np.uint8)
    packed[:, : (bits.shape[1] + 7) // 8] = np.packbits(bits, axis=1, bitorder="little")
    return packed.view("<i8")


@compile_inline
def _get_bit(sets: Words, row: int, bit: int) -> int:
    return int(sets[row, bit >> 6] >> (bit & 63) & 1)


@compile_inline
def _find_next_bit(sets: Words, row: int, start: int) -> int:
    """The first member from `start` on, or -1."""
    mask = -1 << (start & 63)
    for w in range(start >> 6, sets.shape[1]):
        if sets[row, w] & mask:
            return int(64 * w + count_trailing_zeros(sets[row, w] & mask))
        mask = -1
    return -1


@compile_inline
def _swap_labels(word: int) -> int:
    return (word & _EVEN_BITS) << 1 | word >> 1 & _EVEN_BITS


@compile_inline
def _count_bits(sets: Words, row: int) -> int:
    count = 0
    for w in range(sets.shape[1]):
        count += popcount(sets[row, w])
    return count


@compile_inline
def _count_points(sets: Words, row: int) -> int:
    count = 0
    for w in range(sets.shape[1]):
        count += popcount((sets[row, w] | sets[row, w] >> 1) & _EVEN_BITS)
    return count


@compile_routine
def _add_plus(p: WitnessProblem, s: _WitnessScratch, anchor: int, depth: int) -> None:
    """Add the candidate that the fewest concepts agree with as a plus, and exclude it from later branches.

    Concepts that agree with the anchor stay live up to two errors, and other outputs up to none.
    """
    for w in range(p.columns.shape[1]):
        s.spaces[0, w] = p.columns[anchor, w]
        for j in range(depth):
            s.spaces[0, w] &= p.columns[s.plus[j], w]
    taken, min_count = -1, _NONE
    for word in range(p.rows.shape[1]):
        remaining = s.candidates[depth, word]
        while remaining:
            example, agreeing = 64 * word + count_trailing_zeros(remaining), 0
            for w in range(p.columns.shape[1]):
                agreeing += popcount(s.spaces[0, w] & p.columns[example, w])
            if agreeing < min_count:
                taken, min_count = example, agreeing
            remaining &= remaining - 1
    s.plus[depth] = taken
    s.candidates[depth, taken >> 6] ^= 1 << (taken & 63)
    kept = 0
    for index in range(s.live_count[depth]):
        f = s.live[index]
        first, second, errs = s.errors[f, 0], s.errors[f, 1], 1 - _get_bit(p.rows, f, taken)
        mark = depth if errs else _NONE
        s.errors[f, 0] = first if first < depth else mark
        s.errors[f, 1] = second if second < depth else (mark if first < depth else _NONE)
        s.live[index], s.live[kept] = s.live[kept], f
        kept += 1 - errs | (second >= depth) & (f < p.concepts) & _get_bit(p.rows, f, anchor)
    s.live_count[depth + 1] = kept


@compile_routine
def _scan_outputs(p: WitnessProblem, s: _WitnessScratch, anchor: int, depth: int, required_count: int) -> bool:
    """Apply the rules on centres, survivors and single picks, given that `required_count` more pairs are to come.

    It also lists the concepts by their errors. False if no witness is left.
    """
    rows, masks, words = p.rows, s.masks, p.rows.shape[1]
    for w in range(words):
        masks[_CENTERS, w] = masks[_BREAKABLE, w] = masks[_SURVIVORS, w] = masks[_LONE_ERRORS, w] = 0
    for j in range(depth):
        for w in range(words):
            s.options[j, w] = 0
        for i in range(j + 1):
            s.head[j, i] = _NONE
    candidates, kept, consistent_count = _count_bits(s.candidates, depth), 0, 0
    for index in range(s.live_count[depth]):
        f = s.live[index]
        first, second, agreed = s.errors[f, 0], s.errors[f, 1], 0
        for w in range(words):
            agreed += popcount(rows[f, w] & s.candidates[depth, w])
        s.live[index], s.live[kept] = s.live[kept], f
        kept += agreed + (first >= depth) + (second >= depth) >= required_count
        if first >= depth:
            realizes = (f < p.concepts) & _get_bit(rows, f, anchor) & (agreed + 1 >= required_count)
            center = realizes & (agreed >= required_count)
            survives, nearly = np.int64(agreed == candidates), np.int64(agreed + 1 == candidates)
            consistent_count += realizes
            for w in range(words):
                masks[_SURVIVORS, w] |= rows[f, w] & -survives
                masks[_BREAKABLE, w] |= ~rows[f, w] & -realizes
                masks[_CENTERS, w] |= rows[f, w] & -center
                masks[_LONE_ERRORS, w] |= ~rows[f, w] & -nearly
        elif agreed >= required_count:
            single = np.int64(second >= depth)
            last = first if single else second
            for w in range(words):
                s.options[first, w] |= rows[f, w] & -single
            s.link[f], s.head[last, first] = s.head[last, first], f
    s.live_count[depth] = kept
    later_options = 0
    for w in range(words):
        masks[_SURVIVORS, w] |= _swap_labels(masks[_LONE_ERRORS, w] & s.candidates[depth, w])
        disputed = masks[_CENTERS, w] & masks[_BREAKABLE, w]
        s.candidates[depth, w] &= disputed
        later_options |= _swap_labels(disputed) & ~masks[_SURVIVORS, w]
    shattered_count = 0 if later_options else required_count  # the pairs that can only be the two labels of a point
    for j in range(depth):
        remaining = 0
        for w in range(words):
            s.candidates[depth, w] &= s.options[j, w]
            s.options[j, w] &= _swap_labels(masks[_CENTERS, w]) & ~masks[_SURVIVORS, w]
            remaining += popcount(s.options[j, w])
        if not remaining:
            return False
        shattered_count += remaining == _get_bit(s.options, j, s.plus[j] ^ 1)
    return (
        shattered_count <= p.shattered
        and consistent_count > required_count
        and _count_points(s.candidates, depth) >= required_count
    )


@compile_routine
def _propagate_pair_support(p: WitnessProblem, s: _WitnessScratch, lane: ThreadState, depth: int) -> bool:
    """Apply the rule on double picks, after `_scan_outputs`. False if no witness is left."""
    rows, options, words = p.rows, s.options, p.rows.shape[1]
    for j in range(depth - 1, 0, -1):
        for i in range(j):
            for w in range(words):
                s.masks[_SUPPORT, w] = 0
            unsupported, supported = -1, False
            for start in (s.head[j, i], s.head[i, i], s.head[j, j]):
                f = start
                while f != _NONE and unsupported:
                    for_i = for_j = 0
                    for w in range(words):
                        for_i |= rows[f, w] & options[i, w]
                        for_j |= rows[f, w] & options[j, w]
                    if for_i and for_j:
                        unsupported, supported = 0, True
                        for w in range(words):
                            s.masks[_SUPPORT, w] |= rows[f, w]
                            mask = options[i, w] | options[j, w] | s.candidates[depth, w]
                            unsupported |= mask & ~s.masks[_SUPPORT, w]
                    f = s.link[f]
            if not supported:
                return False
            for w in range(words):
                options[i, w] &= s.masks[_SUPPORT, w]
                options[j, w] &= s.masks[_SUPPORT, w]
                s.candidates[depth, w] &= s.masks[_SUPPORT, w]
        if should_stop(lane, 20 * j * words):
            return False
    return True


@compile_routine
def _is_realizable(p: WitnessProblem, s: _WitnessScratch, lane: ThreadState, anchor: int, size: int, last: int) -> bool:
    """Whether a concept fits every pick whose last minus is `minus[last]`."""
    columns, spaces, words = p.columns, s.spaces, p.columns.shape[1]
    remaining = 0
    for w in range(words):
        spaces[0, w] = columns[anchor, w] & columns[s.minus[last], w]
        for later in range(last + 1, size):
            spaces[0, w] &= columns[s.plus[s.order[later]], w]
        remaining |= spaces[0, w]
    j, s.branch[0] = 0, 0
    while remaining and j >= 0:
        if j == last or s.branch[j] == 2:
            j -= 1
            continue
        picked, other = s.plus[s.order[j]], s.minus[j]
        if s.branch[j]:
            picked, other = other, picked
        remaining = against_other = 0
        for w in range(words):
            spaces[j + 1, w] = spaces[j, w] & columns[picked, w]
            remaining |= spaces[j + 1, w]
            against_other |= spaces[j + 1, w] & ~columns[other, w]
        if should_stop(lane, 10 + words):
            return False
        s.branch[j] = s.branch[j] + 1 if against_other else 2  # otherwise the other pick leaves a superset
        j += 1
        s.branch[j] = 0
    return remaining != 0


@compile_routine
def _drop_weaker_options(p: WitnessProblem, s: _WitnessScratch, lane: ThreadState, anchor: int, pair: int) -> None:
    """Drop an option if the concepts that agree with it and the anchor all agree with another."""
    weak = _find_next_bit(s.options, pair, 0)
    while weak >= 0:
        other = _find_next_bit(s.options, pair, 0)
        while other >= 0 and not should_stop(lane, p.columns.shape[1]):
            lost = other == weak
            for w in range(p.columns.shape[1]):
                lost |= p.columns[anchor, w] & p.columns[weak, w] & ~p.columns[other, w] != 0
            if not lost:
                s.options[pair, weak >> 6] ^= 1 << (weak & 63)
                break
            other = _find_next_bit(s.options, pair, other + 1)
        weak = _find_next_bit(s.options, pair, weak + 1)


@compile_routine
def _choose_minus(p: WitnessProblem, s: _WitnessScratch, lane: ThreadState, anchor: int, size: int) -> bool:
    """Backtrack over the options, beginning with the pairs that have the fewest."""
    for pair in range(size):
        _drop_weaker_options(p, s, lane, anchor, pair)
        j, count = pair, _count_bits(s.options, pair)
        while j and _count_bits(s.options, s.order[j - 1]) > count:
            s.order[j] = s.order[j - 1]
            j -= 1
        s.order[j] = pair
    j, s.minus[0] = 0, -1
    while 0 <= j < size and not should_stop(lane, size):
        s.minus[j] = _find_next_bit(s.options, s.order[j], s.minus[j] + 1)
        if s.minus[j] < 0:
            j -= 1
        elif _is_realizable(p, s, lane, anchor, size, j):
            j += 1
            s.minus[j] = -1
    return j == size


_PROBLEM = build_tuple_type(WitnessProblem, WORD_ROWS, WORD_ROWS, INTEGER, BOOLEAN, INTEGER)
_SCRATCH = build_tuple_type(_WitnessScratch, *[WORDS] * 5, *[WORD_ROWS] * 4, *[INDICES] * 2, *[INDEX_ROWS] * 2)


@compile_entry_point(_PROBLEM, _SCRATCH, THREAD_STATE, WORDS, INTEGER)
def _search_anchors(
    p: WitnessProblem, s: _WitnessScratch, lane: ThreadState, anchors: Words, size: int
) -> tuple[int, int]:
    """The anchor and the size of the witness left in the scratch arrays; the size is 0 if there is none."""
    words = p.rows.shape[1]
    for anchor in anchors:
        if not claim_branch(lane, anchor):
            continue
        depth = s.live_count[0] = 0
        for f in range(len(p.rows)):
            s.live[s.live_count[0]] = f
            s.live_count[0] += p.literal | _get_bit(p.rows, f, anchor)
            s.errors[f, 0] = s.errors[f, 1] = _NONE
        for w in range(words):
            s.candidates[0, w] = -1
        closing = False  # whether no more pairs are to come
        while depth >= 0:
            if should_stop(lane, 100 + 10 * s.live_count[depth] * words):
                return 0, 0
            required_count = 0 if closing else max(size - depth, 1)
            is_feasible = (
                _count_points(s.candidates, depth) >= required_count
                and _scan_outputs(p, s, anchor, depth, required_count)
                and _propagate_pair_support(p, s, lane, depth)
                and _count_points(s.candidates, depth) >= required_count
            )
            if closing:
                if is_feasible and _choose_minus(p, s, lane, anchor, depth):
                    return anchor, depth
                closing = False
            elif is_feasible:
                _add_plus(p, s, anchor, depth)
                depth += 1
                closing = depth >= size
            else:
                depth -= 1
                continue
            for w in range(words):
                s.candidates[depth, w] = 0 if closing else s.candidates[depth - 1, w]
    return 0, 0
