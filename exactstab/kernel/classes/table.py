"""The serialized form of a finite class, and the lookups that its checkers share."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import lt
from typing import Literal

from exactstab.kernel.certificate import Record
from exactstab.kernel.errors import Rejected, require

Label = Literal["+", "-"]
Example = tuple[str, Label]
"""A named point with a label."""


class ClassTable(Record, frozen=True, kw_only=True, dict=True):
    """Points and concepts are numbered from 0. Call `check_invariants` before any other method.

    A set of concepts is a bit mask, in which bit i stands for concept i.
    """

    points: tuple[str, ...]
    names: tuple[str, ...]
    concepts: tuple[tuple[int, ...], ...]
    """The positive points of each concept, in increasing order."""
    source: str = ""
    """The origin of the class and how it was parsed. It is not checked."""
    repeats: tuple[tuple[str, int], ...] = ()
    """The merged duplicates, as pairs (name in the source, index of the equal concept)."""

    def check_invariants(self) -> None:
        """Reject an empty class, a malformed or duplicate concept, and a duplicate name."""
        point_count, concept_count = len(self.points), len(self.concepts)
        require(point_count > 0, "the class has no points: points=[]")
        require(concept_count > 0, "the class has no concepts: concepts=[]")
        require_distinct(self.points, "two points have the same name")
        require(len(self.names) == concept_count, f"the class needs one name for each concept: {len(self.names)=}")
        require_distinct(self.names, "two concepts have the same name")
        for concept in filter(None, self.concepts):
            if not all(map(lt, concept, concept[1:], strict=False)):
                raise Rejected(f"the points are not in increasing order: {concept=!s:.80}")
            if concept[0] < 0 or concept[-1] >= point_count:
                raise Rejected(f"a concept has an unknown point: {concept=!s:.80}, {point_count=}")
        require_distinct(self.concepts, "two concepts are equal")
        for _, concept_index in self.repeats:
            if not 0 <= concept_index < concept_count:
                raise Rejected(f"an entry of repeats has an unknown concept: {concept_index=}")

    def get_point_index(self, name: str) -> int:
        """Return the index of the point `name`."""
        if name not in self._indices:
            raise Rejected(f"the class has no point {name!r}")
        return self._indices[name]

    def get_concept(self, index: int) -> tuple[int, ...]:
        """Return the positive points of a concept. A negative `index` is rejected too."""
        if not 0 <= index < len(self.concepts):
            raise Rejected(f"the class has no concept number {index}")
        return self.concepts[index]

    def get_label(self, concept: int, point: int) -> Label:
        positives = self.get_concept(concept)
        self._require_point(point)
        index = bisect_left(positives, point)
        return "+" if index < len(positives) and positives[index] == point else "-"

    def is_consistent(self, concept: int, example: Example) -> bool:
        return self.get_label(concept, self.get_point_index(example[0])) == example[1]

    @property
    def everything(self) -> int:
        """The mask of all concepts."""
        return (1 << len(self.concepts)) - 1

    def get_column(self, point: int) -> int:
        """The mask of the concepts that are positive on a point."""
        if point in self._dense_columns:
            return self._dense_columns[point]
        self._require_point(point)
        mask = build_bit_mask(self.holders[point], len(self.concepts))
        if 64 * len(self.holders[point]) >= len(self.concepts):  # the mask is no larger than the index list
            self._dense_columns[point] = mask
        return mask

    def compute_version_space(self, examples: Iterable[Example]) -> int:
        """The mask of the concepts that agree with all the examples."""
        mask = self.everything
        for name, label in examples:
            column = self.get_column(self.get_point_index(name))
            mask &= column if label == "+" else ~column
        return mask

    @cached_property
    def holders(self) -> list[list[int]]:
        """For each point, the concepts that are positive on it, in increasing order."""
        holders: list[list[int]] = [[] for _ in self.points]
        for concept, positives in enumerate(self.concepts):
            for point in positives:
                holders[point].append(concept)
        return holders

    @property
    def majority_vote(self) -> tuple[int, ...]:
        """The points on which more than half of the concepts are positive."""
        return tuple(x for x, holders in enumerate(self.holders) if 2 * len(holders) > len(self.concepts))

    @property
    def max_version_space_size(self) -> int:
        """The maximum number of concepts that agree with one example."""
        return max(max(size, len(self.concepts) - size) for size in map(len, self.holders))

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: point for point, name in enumerate(self.points)}

    @cached_property
    def _dense_columns(self) -> dict[int, int]:
        return {}

    def _require_point(self, point: int) -> None:
        if not 0 <= point < len(self.points):
            raise Rejected(f"the class has no point number {point}")


def require_distinct(items: Sequence[Hashable], reason: str) -> None:
    """Reject `items` if it has a duplicate, with `reason` and that value as the message."""
    if len(set(items)) < len(items):
        ((duplicate, _),) = Counter(items).most_common(1)
        raise Rejected(f"{reason}: {duplicate=!r:.80}")


def compute_hamming_distances(center: set[int], concepts: Iterable[Collection[int]]) -> Iterator[int]:
    return (len(center) + len(concept) - 2 * len(center.intersection(concept)) for concept in concepts)


def build_bit_mask(bits: Iterable[int], size: int) -> int:
    """The integer with these bits set, all in range(size), in linear time."""
    packed = bytearray((size + 7) // 8)
    for bit in bits:
        packed[bit >> 3] |= 1 << (bit & 7)
    return int.from_bytes(packed, "little")
