"""Searches for the lower bounds on LR that go beyond witnesses. They hold for any outputs."""

from itertools import combinations, product
from math import comb

import numpy as np

from exactstab.classes import HypothesisClass
from exactstab.dimensions import find_largest_shattered_set
from exactstab.kernel.classes.list_bounds import FillingBound, SphereBound
from exactstab.kernel.classes.version_spaces import ListTask
from exactstab.kernel.deadline import Deadline
from exactstab.replicability.witnesses.constructions import to_example

_MAX_CELLS = 2**25
_MAX_SAMPLES = 2**17

type _IndexedSample = tuple[tuple[int, int], ...]
"""Points in increasing order, with their labels."""


def find_sphere(H: HypothesisClass, lower: int, deadline: Deadline) -> SphereBound | None:
    """Concepts that the points split in every way, if they give a bound above `lower`."""
    needed = max(3, 2 * lower)
    if needed > min(len(H), len(H.points).bit_length() + 1) or len(H) * len(H.points) > _MAX_CELLS:
        return None
    deadline.raise_if_expired()
    columns = np.vstack([H.matrix().T, np.zeros(len(H), np.bool_)])
    found = find_largest_shattered_set(HypothesisClass.from_rows(np.vstack([columns, ~columns])), deadline)
    return SphereBound(concepts=found.points) if found.lower >= needed else None


def find_filling(task: ListTask, size: int, deadline: Deadline) -> FillingBound | None:
    """A filling of some `size` shattered points, by Gaussian elimination mod 2. Raises `DeadlineExceededError`."""
    table, points = task.table, task.distinct_points
    if not len(table.concepts) >> size or comb(len(points) + 1, size + 1) << (size + 1) > _MAX_SAMPLES:
        return None

    def list_labelings(chosen: tuple[int, ...]) -> list[_IndexedSample]:
        deadline.raise_if_expired()
        samples = (tuple(zip(chosen, labels, strict=True)) for labels in product((0, 1), repeat=len(chosen)))
        return [sample for sample in samples if table.compute_version_space(to_example(table, *e) for e in sample)]

    spheres = [each for each in map(list_labelings, combinations(points, size)) if len(each) >> size]
    boundaries = _BoundarySpan()
    for chosen in combinations(points, size + 1) if spheres else ():
        for sample in list_labelings(chosen):
            boundaries.add_sample(sample)
    for sphere in spheres:
        deadline.raise_if_expired()
        remainder, samples = boundaries.reduce_boundary({*sphere}, set())
        if not remainder:
            return FillingBound(
                points=tuple(table.points[point] for point, _ in sphere[0]),
                samples=tuple(tuple(to_example(table, *e) for e in sample) for sample in sorted(samples)),
            )
    return None


class _BoundarySpan:
    """The sums of the boundaries of some samples, mod 2."""

    def __init__(self) -> None:
        self._rows_by_pivot: dict[_IndexedSample, tuple[set[_IndexedSample], set[_IndexedSample]]] = {}

    def add_sample(self, sample: _IndexedSample) -> None:
        boundary, samples = self.reduce_boundary({*combinations(sample, len(sample) - 1)}, {sample})
        if boundary:
            self._rows_by_pivot[max(boundary)] = boundary, samples

    def reduce_boundary(
        self, boundary: set[_IndexedSample], samples: set[_IndexedSample]
    ) -> tuple[set[_IndexedSample], set[_IndexedSample]]:
        """The remainder of `boundary` modulo the span, and `samples` plus those whose boundaries were added."""
        while boundary and (known := self._rows_by_pivot.get(max(boundary))):
            boundary, samples = boundary ^ known[0], samples ^ known[1]
        return boundary, samples
