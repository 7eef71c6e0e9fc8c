"""The sparse (CSR) incidence matrix of concepts and points, and its size limits."""

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from exactstab.errors import InputError

MAX_CONCEPTS = 2_000_000
MAX_POINTS = 2_000_000
MAX_POSITIVES = 30_000_000

type Indices = NDArray[np.integer[Any]]
type Matrix = NDArray[np.bool_]


def check_size(concepts: int = 0, points: int = 0, positives: int = 0) -> None:
    """Raise `InputError` if a count exceeds its limit. Call it before allocating."""
    for size, limit, noun in (
        (concepts, MAX_CONCEPTS, "concepts"),
        (points, MAX_POINTS, "points"),
        (positives, MAX_POSITIVES, "positive labels in all"),
    ):
        if size > limit:
            raise InputError(f"The class has more than {limit:,} {noun}, the limit. Use a smaller one.")


@dataclass(frozen=True)
class Incidence:
    """Concept i is positive on `members[offsets[i]:offsets[i + 1]]`, increasing. Concepts may repeat."""

    offsets: NDArray[np.int64]
    members: NDArray[np.int32]
    points: tuple[str, ...]
    names: tuple[str, ...]

    @classmethod
    def from_pairs(cls, concepts: Indices, points: Indices, shape: tuple[int, int]) -> Self:
        """Concept `concepts[k]` is positive on `points[k]`; pairs may come in any order, and repeat."""
        height, width = shape
        check_size(height, width)
        keys = concepts.astype(np.int64)
        keys *= width
        keys += points
        keys.sort()
        keys = np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))
        check_size(positives=len(keys))
        offsets = np.searchsorted(keys, np.arange(height + 1) * width).astype(np.int64)
        keys %= max(width, 1)
        return cls(offsets, keys.astype(np.int32), build_default_points(width), build_default_names(height))

    @classmethod
    def from_blocks(cls, blocks: Iterable[Matrix], width: int) -> Self:
        """The rows of some matrices, of which only one is held at a time."""
        check_size(points=width)
        sizes, members = array("q", [0]), array("i")
        for block in blocks:
            check_size(len(sizes) - 1 + len(block), width, len(members) + int(np.count_nonzero(block)))
            sizes.frombytes(block.sum(axis=1, dtype=np.int64).tobytes())
            members.frombytes(np.broadcast_to(np.arange(width, dtype=np.int32), block.shape)[block].tobytes())
        offsets = np.cumsum(sizes, dtype=np.int64)
        return cls(offsets, np.asarray(members), build_default_points(width), build_default_names(len(offsets) - 1))

    @classmethod
    def from_matrix(cls, matrix: Matrix) -> Self:
        return cls.from_blocks([matrix], matrix.shape[1])

    @classmethod
    def from_sets(cls, sets: Iterable[Iterable[Hashable]], points: Iterable[Hashable] | None = None) -> Self:
        """The points are those given or, in their natural order, those that occur."""
        sizes, members = array("q"), array("i")
        index_by_point = create_indexer()
        for concept in sets:
            before = len(members)
            members.extend(map(index_by_point.__getitem__, concept))
            sizes.append(len(members) - before)
            check_size(len(sizes), len(index_by_point), len(members))
        domain, indices = resolve_domain(index_by_point, points)
        concepts = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        return cls.from_pairs(concepts, indices[np.asarray(members)], (len(sizes), len(domain))).with_names(domain)

    def with_names(self, points: Iterable[object] | None = None, names: Iterable[object] | None = None) -> Self:
        """A copy with other names for the points, the concepts, or both."""
        return replace(
            self,
            points=_resolve_names(points, self.points, "points"),
            names=_resolve_names(names, self.names, "concepts"),
        )

    def compute_row_indices(self) -> NDArray[np.int32]:
        """For each entry of `members`, the concept that it belongs to."""
        return np.repeat(np.arange(len(self.names), dtype=np.int32), np.diff(self.offsets))

    def iterate_concept_keys(self) -> Iterator[bytes]:
        """For each concept, bytes that only equal concepts share."""
        return (self.members[start:end].tobytes() for start, end in pairwise(self.offsets.tolist()))

    def select_concepts(self, kept: Matrix) -> Self:
        """The concepts for which `kept` is true."""
        sizes = np.diff(self.offsets)
        return replace(
            self,
            offsets=np.concatenate(([0], np.cumsum(sizes[kept]))),
            members=self.members[np.repeat(kept, sizes)],
            names=tuple(self.names[concept] for concept in np.flatnonzero(kept).tolist()),
        )


def check_class(incidence: Incidence) -> None:
    """Raise `InputError` if there are no concepts, no points, or invalid names."""
    if not incidence.names:
        raise InputError("The class has no concepts. Give at least one.")
    if not incidence.points:
        raise InputError("The class has no points. Give at least one.")
    if (point := find_duplicate(incidence.points)) is not None:
        raise InputError(f"Two points are named {point!r}. Give each point its own name.")
    if re.search("[\ud800-\udfff]", "".join(incidence.points + incidence.names)):
        raise InputError("A name holds half of a surrogate pair, which is not valid Unicode. Rename it.")


def normalize_name(value: object) -> str:
    """`str(value)` in Unicode normalization form NFC."""
    return unicodedata.normalize("NFC", str(value))


def build_default_points(size: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, size + 1)))


def build_default_names(size: int) -> tuple[str, ...]:
    return tuple(f"h{number}" for number in range(1, size + 1))


def are_default_names(names: Iterable[str]) -> bool:
    """Whether the names only number the concepts, so that a file need not keep them."""
    return all(re.fullmatch("h[0-9]+", name) for name in names)


def create_indexer() -> dict[Any, int]:
    """A dictionary that assigns each new key the next index."""
    return defaultdict(count().__next__)


def resolve_domain(
    observed: Collection[object], points: Iterable[object] | None
) -> tuple[list[str], NDArray[np.int32]]:
    """The domain, which is `points` or else `observed` in natural order, and the index of each observed point."""
    domain = (
        sorted(map(normalize_name, observed), key=build_natural_key)
        if points is None
        else list(map(normalize_name, points))
    )
    return domain, find_indices(observed, domain)


def find_indices(requested: Iterable[object], points: Sequence[str]) -> NDArray[np.int32]:
    """The index in `points` of each requested point."""
    index_by_name = {name: place for place, name in enumerate(points)}
    try:
        return np.array([index_by_name[normalize_name(name)] for name in requested], dtype=np.int32)
    except KeyError as error:
        examples = ", ".join(points[:5]) + (", ..." if len(points) > 5 else "")
        raise InputError(f"There is no point {error}. Use one of the points: {examples}") from None


def find_duplicate(names: Sequence[str]) -> str | None:
    if len(set(names)) == len(names):
        return None
    return next(name for name, times in Counter(names).items() if times > 1)


def build_natural_key(name: str) -> str:
    """A sort key that puts x2 before x10."""
    if name.isdecimal():
        return f"0{chr(min(len(name), 255))}{name}"
    return re.sub(r"\d+", lambda digits: build_natural_key(digits[0]), name)


def _resolve_names(given: Iterable[object] | None, old: tuple[str, ...], noun: str) -> tuple[str, ...]:
    new = old if given is None else tuple(map(normalize_name, given))
    if len(new) != len(old):
        raise InputError(f"There are {len(old)} {noun} and {len(new)} names for them. Give one name each.")
    return new
