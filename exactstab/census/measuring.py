"""The job that a thread, a process or a Dask worker does for a census: the numbers of one batch."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from exactstab.census import subcubes
from exactstab.classes.enumeration import Batch, build_class, build_matrix
lazy from exactstab.dimensions.parallel_search import ThreadState, run_bounded_search
lazy from exactstab.replicability import list_replicability
lazy from exactstab.replicability.witnesses.search import WitnessProblem, find_pairs

type Values = NDArray[np.int16]
"""For each class and each name, the lower and the upper bound."""

_BATCH_SIZES = {"list_replicability": 4, "proper_list_replicability": 4, "proper_witness": 2048}
"""For the numbers that need a search for each class."""
_BATCH_SIZE = 16384
_SEARCH_BUDGET = 10**8


@dataclass(frozen=True)
class MeasurementJob:
    names: tuple[str, ...]
    time_limit: float

    @property
    def batch_size(self) -> int:
        return min(_BATCH_SIZES.get(name, _BATCH_SIZE) for name in self.names)

    @property
    def is_compiled(self) -> bool:
        """Whether all the work is in compiled code, which threads can run in parallel."""
        return _BATCH_SIZES.keys().isdisjoint(self.names)

    def compile_searches(self) -> None:
        """Resolve the lazy imports, which compiles the searches once, before any worker starts."""
        if any(name.endswith("list_replicability") for name in self.names):
            _ = list_replicability
        elif not self.is_compiled:
            _ = find_pairs

    def __call__(self, batch: Batch) -> Values:
        small = subcubes.compute_table_numbers(batch)
        values = np.zeros((len(batch), len(self.names), 2), np.int16)
        for index, name in enumerate(self.names):
            if name == "proper_witness":
                values[:, index] = [*map(_bound_proper_witness, batch, small["witness"].tolist(), strict=False)]
            elif name.endswith("list_replicability"):
                values[:, index] = [
                    self._bound_list_replicability(members, name.startswith("proper")) for members in batch
                ]
            else:
                exact = small[name] if name in small else getattr(subcubes, name)(batch)
                values[:, index] = exact[:, None]
        return values

    def _bound_list_replicability(self, members: Batch, proper: bool) -> tuple[int, int]:
        found = list_replicability(build_class(members), proper=proper, time_limit=self.time_limit)
        return found.lower, found.upper


def _bound_proper_witness(members: Batch, anchored: int) -> tuple[int, int]:
    """Bounds on the size of a proper witness. An anchored shattered set of size `anchored` is the first one."""
    matrix = build_matrix(members)
    agreement = matrix.repeat(2, axis=1)
    agreement[:, ::2] ^= True
    problem, anchors = (
        WitnessProblem.from_agreement(agreement, len(matrix), False, anchored),
        np.arange(agreement.shape[1]),
    )

    def find_larger_size(size: int, lane: ThreadState) -> int | None:
        """The size of a larger witness; 0 if there is none, and None if that is left open."""
        found = find_pairs(problem, anchors, size + 1, lane)
        return len(found.plus) if found else None if lane.halted else 0

    lower, upper = anchored, min(matrix.shape) - 1
    while lower < upper and (size := run_bounded_search(partial(find_larger_size, lower), _SEARCH_BUDGET)) is not None:
        lower, upper = (size, upper) if size else (lower, lower)
    return lower, upper
