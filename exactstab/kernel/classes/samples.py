"""Samples of size n as vectors of counts, and their probabilities."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from math import comb, lcm

from flint import fmpq, fmpz

MAX_VECTORS = 1_500_000
_MAX_BITS = 2**33  # of all the vectors' probabilities together


def generate_count_vectors(n: int, example_count: int) -> Iterator[tuple[int, ...]]:
    """Yield each weak composition of `n` into `example_count` parts, in lexicographic order (stars and bars)."""
    for separators in combinations(range(n + example_count - 1), example_count - 1):
        yield tuple([right - remaining - 1 for remaining, right in pairwise((-1, *separators, n + example_count - 1))])


def is_enumerable(n: int, masses: Sequence[fmpq]) -> bool:
    """Return whether the count vectors and their probabilities are within `MAX_VECTORS` and `_MAX_BITS`."""
    if max(n, len(masses)) > MAX_VECTORS or min(n, len(masses)) > 20:
        return False
    vector_count = comb(n + len(masses) - 1, n)
    bits = n * (_compute_common_denominator(masses).bit_length() + 1)
    return vector_count <= MAX_VECTORS and vector_count * (bits + 512 * len(masses)) <= _MAX_BITS


def compute_group_probabilities(n: int, masses: Sequence[fmpq], groups: Iterable[int]) -> dict[int, fmpq]:
    """Return the multinomial probability of each group. `groups` has the group of each count vector."""
    denominator = _compute_common_denominator(masses)
    numerators = [(mass * denominator).p for mass in masses]
    totals: dict[int, fmpz] = {}
    for counts, group in zip(generate_count_vectors(n, len(masses)), groups, strict=True):
        weight, remaining = fmpz(1), n
        for count, numerator in zip(counts, numerators, strict=True):
            weight *= fmpz.bin_uiui(remaining, count) * numerator**count
            remaining -= count
        totals[group] = totals.get(group, 0) + weight
    total_weight = fmpz(denominator) ** n
    return {group: fmpq(total, total_weight) for group, total in totals.items()}


def _compute_common_denominator(masses: Sequence[fmpq]) -> int:
    return lcm(*(int(mass.q) for mass in masses))
