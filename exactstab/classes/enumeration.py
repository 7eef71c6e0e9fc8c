"""Every class on a few points, up to renaming points and, unless labels are kept, flipping them.

A concept is a number whose bit x is its label on point x, and a class is the increasing list of its concepts.
Each orbit is given by its lexicographically first list. Such a list stays first when its last concept is
dropped, so one depth-first traversal of the prefix tree visits each orbit once (Read's orderly generation).
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, permutations
from math import factorial
from numbers import Integral

import numpy as np
from flint import fmpz_poly
from numpy.typing import NDArray
lazy import numba

from exactstab.classes.hypothesis_class import HypothesisClass
from exactstab.errors import InputError

MAX_POINTS = 7
MAX_CLASSES = 10**10
_MAX_INTERPRETED_CLASSES = 500  # classes, which take less time than loading the compiled traversal

type Batch = NDArray[np.bool_]
"""A row for each class, which says of each of the 2^n concepts whether it belongs."""


def all_classes(
    points: int, *, max_concepts: int | None = None, keep_labels: bool = False
) -> Iterator[HypothesisClass]:
    """Enumerate one class from each orbit: 2, 5, 21, 401 and 1,228,157 of them on 1 to 5 points.

    Parameters
    ----------
    points : int
        The number of points, from 1 to 7.
    max_concepts : int, optional
        The maximum number of concepts in a class.
    keep_labels : bool, default False
        Whether the orbits are under permutations of the points only, without label flips.

    Returns
    -------
    iterator of HypothesisClass

    Raises
    ------
    InputError
        If an argument is out of range, or there are more than 10^10 orbits.

    Examples
    --------
    >>> len(list(all_classes(2)))
    5
    """
    batches = Orbits(points, max_concepts, keep_labels).iterate_batches(1024)
    return (build_class(members) for batch in batches for members in batch)


@cache
def list_orbit_rows(points: int) -> tuple[tuple[tuple[int, ...], ...], ...]:
    """The first class of each orbit, as rows of 0 and 1."""
    return tuple(tuple(map(tuple, H.matrix().astype(int).tolist())) for H in all_classes(points))


def build_matrix(members: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The concepts by the points, for one row of a batch."""
    points = np.arange(len(members).bit_length() - 1)
    return np.asarray(np.flatnonzero(members)[:, None] >> points & 1, np.bool_)


def build_class(members: NDArray[np.bool_]) -> HypothesisClass:
    return HypothesisClass.from_rows(build_matrix(members))


@dataclass(frozen=True)
class Orbits:
    """The non-empty classes on `points` points with at most `max_concepts` concepts."""

    points: int
    max_concepts: int | None = None
    keep_labels: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.points, Integral) or not 1 <= self.points <= MAX_POINTS:
            raise InputError(f"Cannot list the classes on {self.points!r} points. Give 1 to {MAX_POINTS}.")
        if self.max_concepts is not None and not (isinstance(self.max_concepts, Integral) and self.max_concepts > 0):
            raise InputError(f"max_concepts is {self.max_concepts!r}. Give a whole number, 1 or more.")
        if self.count > MAX_CLASSES:
            max_size = sum(total <= MAX_CLASSES for total in accumulate(self._counts_by_size[1:]))
            raise InputError(
                f"There are {self.count:,} such classes, and the limit is {MAX_CLASSES:,}. "
                f"Keep to {max_size} concepts or fewer, with --max-concepts (in Python, max_concepts)."
            )

    @property
    def concept_limit(self) -> int:
        return min(1 << self.points, self.max_concepts or 1 << self.points)

    @property
    def count(self) -> int:
        """By Pólya's theorem, without listing them."""
        return sum(self._counts_by_size[1 : self.concept_limit + 1])

    def iterate_batches(self, size: int, after: Sequence[int] = ()) -> Iterator[Batch]:
        """In lexicographic order, from the first class or from the one that follows the class `after`."""
        fill_batch = _fill_batch if self.count <= _MAX_INTERPRETED_CLASSES else _compile_traversal()
        path = np.zeros((1 << self.points) + 1, np.int64)
        path[: len(after)] = after
        depth = len(after)
        while depth >= 0:
            batch = np.zeros((size, 1 << self.points), np.bool_)
            class_count, depth = fill_batch(path, depth, self.points, self.concept_limit, not self.keep_labels, batch)
            if class_count:
                yield batch[:class_count]

    @cached_property
    def _counts_by_size(self) -> list[int]:
        """The number of orbits with each number of concepts. Conjugate permutations contribute equally."""
        points, cube = self.points, range(1 << self.points)
        orders = {order: _compute_cycle_type(order) for order in permutations(range(points))}
        sizes = Counter(orders.values())
        flips, total = [0] if self.keep_labels else cube, fmpz_poly()
        for lengths, order in {lengths: order for order, lengths in orders.items()}.items():
            moved = [sum((c >> x & 1) << y for x, y in enumerate(order)) for c in cube]
            for flip in flips:
                fixed = fmpz_poly([sizes[lengths]])
                for length in _compute_cycle_type([c ^ flip for c in moved]):
                    fixed += fixed.left_shift(length)
                total += fixed
        return [int(coefficient) // (factorial(points) * len(flips)) for coefficient in total.coeffs()]


def _compute_cycle_type(images: Sequence[int]) -> tuple[int, ...]:
    unvisited, lengths = {*images}, []
    while unvisited:
        before, item = len(unvisited), unvisited.pop()
        while (item := images[item]) in unvisited:
            unvisited.remove(item)
        lengths.append(before - len(unvisited))
    return tuple(sorted(lengths))


@cache
def _compile_traversal() -> Callable[..., tuple[int, int]]:
    fill_batch = numba.njit(nogil=True)(_fill_batch)
    with suppress(RuntimeError):  # there is no writable cache directory
        fill_batch.enable_caching()
    return fill_batch


def _fill_batch(
    path: NDArray[np.int64], depth: int, points: int, max_concepts: int, flips: bool, batch: Batch
) -> tuple[int, int]:
    """Fill the batch with the classes that follow `path[:depth]`, and leave the last of them in `path`.

    Returns the number of classes and the new depth, which is -1 at the end.
    """
    cube = 1 << points
    member = np.zeros(cube, np.bool_)
    source = np.zeros(cube, np.int64)  # the concept that a symmetry takes to each concept
    chosen = np.zeros(points + 1, np.int64)
    for index in range(depth):
        member[path[index]] = True

    def is_first(origin: int) -> bool:
        """Whether no symmetry that takes `origin` to 0 gives an earlier list.

        Choosing the points that become 0, ..., k settles the image's concepts below 2^(k+1).
        """
        source[0], chosen[0], k, used = origin, 0, 0, 0
        while k >= 0:
            bit = chosen[k] = max(1, 2 * chosen[k])
            if bit >= cube:
                k -= 1
                used ^= chosen[max(k, 0)]
            elif not used & bit:
                half, c = 1 << k, 0
                while c < half and member[source[c] ^ bit] == member[half + c]:
                    source[half + c] = source[c] ^ bit
                    c += 1
                if c == half:
                    used, k = used | bit, k + 1
                    chosen[k] = 0
                elif not member[half + c]:
                    return False
        return True

    class_count, candidate = 0, path[depth - 1] + 1 if depth else 0
    while class_count < len(batch):
        if candidate == cube or depth == max_concepts or (flips and depth == 0 and candidate):
            depth -= 1
            if depth < 0:
                break
            member[path[depth]] = False
            candidate = path[depth] + 1
            continue
        member[candidate], path[depth] = True, candidate
        index = depth if flips else 0
        while index >= 0 and is_first(path[index] if flips else 0):
            index -= 1
        if index < 0:
            for concept in range(cube):
                batch[class_count, concept] = member[concept]
            class_count, depth = class_count + 1, depth + 1
        else:
            member[candidate] = False
        candidate += 1
    return class_count, depth
