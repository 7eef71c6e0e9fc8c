"""The numbers of many small classes at once, from one table of their version spaces.

A sample on n points is a number in base 3, with the digit 0 for -, 1 for + and 2 for no label. Labelling a
point lowers the number, so one ascending pass visits a sample after every sample that extends it.
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
from numba import types

from exactstab.classes.enumeration import Batch
from exactstab.dimensions.numba_support import (
    WORD_ROWS,
    WORDS,
    Words,
    build_tuple_type,
    compile_entry_point,
    compile_routine,
    count_trailing_zeros,
    popcount,
)

COLUMNS = ("concepts", "littlestone", "hollow_star", "star", "teaching", "vc", "witness", "shattered")
_CONCEPTS, _LITTLESTONE, _HOLLOW_STAR, _STAR, _TEACHING, _VC, _WITNESS, _SHATTERED = range(len(COLUMNS))


class _Tables(NamedTuple):
    powers: Words
    """Of 3, for each point."""
    labeled: Words
    """For each sample, the points that it labels."""
    positive: Words
    concept_count: Words
    """For each sample, how many concepts agree with it."""
    representative: Words
    """One of those concepts."""
    depth: Words
    """Their Littlestone dimension, or -1 if there are none."""
    missing: Words
    """For each set of points, the examples in its unrealizable labellings: the + in the low 8 bits."""
    teaching_size: Words
    """For each concept, the fewest examples that identify it."""


def compute_table_numbers(batch: Batch) -> dict[str, Words]:
    """Each number and property that needs no search, for every class of the batch."""
    cube = batch.shape[1]
    points = cube.bit_length() - 1
    scratch = (np.zeros(size, np.int64) for size in (*[3**points] * 3, cube, cube))
    found = np.zeros((len(batch), len(COLUMNS)), np.int64)
    _measure_batch(np.array(batch, order="C"), _Tables(*_build_sample_tables(points), *scratch), found)
    numbers = dict(zip(COLUMNS, found.T, strict=True))
    sauer = np.cumsum([comb(points, size) for size in range(points + 1)])
    return numbers | {
        "points": np.full(len(batch), points),
        "extremal": numbers["shattered"] == numbers["concepts"],
        "maximum": sauer[numbers["vc"]] == numbers["concepts"],
    }


def intersection_closed(batch: Batch) -> Words:
    cube = np.arange(batch.shape[1])
    gaps = [(batch[:, [c]] & batch[:, :c] & ~batch[:, cube[:c] & c]).any(axis=1) for c in cube]
    return np.asarray(~np.any(gaps, axis=0), np.int64)


def dual_vc(batch: Batch) -> Words:
    """It is at most 2 on fewer than 8 points."""
    cube = np.arange(batch.shape[1])
    full, pairs = cube[-1], np.zeros(len(batch), np.bool_)
    for c in cube:
        crossing = (cube & c != 0) & (cube & ~c != 0) & (~cube & c != 0) & (cube | c != full)
        pairs |= batch[:, c] & batch[:, crossing].any(axis=1)
    return np.asarray(batch[:, 1:-1].any(axis=1), np.int64) + pairs


@cache
def _build_sample_tables(points: int) -> tuple[Words, Words, Words]:
    powers, bits = 3 ** np.arange(points), 1 << np.arange(points)
    digits = np.arange(3**points)[:, None] // powers % 3
    return powers, (digits < 2) @ bits, (digits == 1) @ bits


@compile_routine
def _fill_version_spaces(member: Batch, row: int, t: _Tables) -> None:
    for s in range(len(t.labeled)):
        free = (len(t.missing) - 1) ^ t.labeled[s]
        agreeing = np.int64(member[row, t.positive[s]])
        representative, depth = t.positive[s], agreeing - 1
        while free:
            plus = s - t.powers[count_trailing_zeros(free)]
            minus = plus - t.powers[count_trailing_zeros(free)]
            agreeing = t.concept_count[plus] + t.concept_count[minus]
            representative = t.representative[plus] if t.concept_count[plus] else t.representative[minus]
            depth = max(depth, min(t.depth[plus], t.depth[minus]) + np.int64(agreeing > 0))
            free &= free - 1
        t.concept_count[s], t.representative[s], t.depth[s] = agreeing, representative, depth


@compile_routine
def _has_realizable_neighbors(t: _Tables, s: int) -> bool:
    remaining = t.labeled[s]
    while remaining:
        x = count_trailing_zeros(remaining)
        if not t.concept_count[s + t.powers[x] * (1 - 2 * (t.positive[s] >> x & 1))]:
            return False
        remaining &= remaining - 1
    return True


@compile_entry_point(types.boolean[:, ::1], build_tuple_type(_Tables, *[WORDS] * len(_Tables._fields)), WORD_ROWS)
def _measure_batch(member: Batch, t: _Tables, found: Words) -> None:
    empty, cube = len(t.labeled) - 1, len(t.missing)
    for row in range(len(member)):
        _fill_version_spaces(member, row, t)
        found[row, _CONCEPTS], found[row, _LITTLESTONE] = t.concept_count[empty], t.depth[empty]
        found[row, _HOLLOW_STAR] = min(2, t.concept_count[empty])  # the two labels of one point
        for c in range(cube):
            t.missing[c], t.teaching_size[c] = 0, len(t.powers) * member[row, c]
        for s in range(empty + 1):
            size, kind = popcount(t.labeled[s]), _STAR if t.concept_count[s] else _HOLLOW_STAR
            if size > found[row, kind] and _has_realizable_neighbors(t, s):
                found[row, kind] = size
            if t.concept_count[s] == 0:
                t.missing[t.labeled[s]] |= t.positive[s] | (t.labeled[s] ^ t.positive[s]) << 8
            elif t.concept_count[s] == 1:
                t.teaching_size[t.representative[s]] = min(t.teaching_size[t.representative[s]], size)
        for c in range(cube):  # as a concept, and as a set of points
            found[row, _TEACHING] = max(found[row, _TEACHING], t.teaching_size[c])
            if not t.missing[c]:
                found[row, _SHATTERED] += 1
                found[row, _VC] = max(found[row, _VC], popcount(c))
            if c & ~(t.missing[c] & t.missing[c] >> 8):  # some example is in no unrealizable labelling
                found[row, _WITNESS] = max(found[row, _WITNESS], popcount(c) - 1)
