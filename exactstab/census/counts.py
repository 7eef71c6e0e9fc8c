"""The counts of a census so far."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from exactstab.census.measuring import Values
from exactstab.classes.enumeration import Batch

OPEN = -1
"""Stands for the value of a number whose bounds differ, and for the verdict that is neither 1 nor 0."""
type Verdicts = NDArray[np.int8]


class Counts(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The counts over the classes up to `last`, in enumeration order."""

    request: str
    """A digest of all that the outcome depends on."""
    classes: int = 0
    last: list[int] = []
    counts: dict[str, dict[int, int]] = {}
    verdicts: dict[int, int] = {}
    smallest: list[list[int]] = []
    """The matches with the fewest concepts."""
    row_bytes: int = 0

    def add_values(self, batch: Batch, names: Sequence[str], values: Values) -> None:
        """`names` are those of the first columns of `values`."""
        self.classes += len(batch)
        self.last = np.flatnonzero(batch[-1]).tolist()
        for index, name in enumerate(names):
            lower, upper = values[:, index].T
            _add_counts(self.counts.setdefault(name, {}), np.where(lower == upper, lower, OPEN))

    def add_verdicts(self, batch: Batch, verdicts: Verdicts, show: int) -> None:
        _add_counts(self.verdicts, verdicts)
        matches = batch[verdicts == 1]
        smallest_matches = matches[np.argsort(matches.sum(axis=1), kind="stable")[:show]]
        candidates = self.smallest + [np.flatnonzero(members).tolist() for members in smallest_matches]
        self.smallest = sorted(candidates, key=len)[:show]


def _add_counts(counts: dict[int, int], values: NDArray[np.int8] | Values) -> None:
    for value, number in zip(*np.unique(values, return_counts=True), strict=True):
        counts[int(value)] = counts.get(int(value), 0) + int(number)
