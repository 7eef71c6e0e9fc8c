"""The evidence for each number of a class, and its check.

The hollow star and star numbers are those of Bousquet, Hanneke, Moran and Zhivotovskiy (2020), Definitions 2
and 3. Points are given by name and concepts by index.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from exactstab.kernel.certificate import Record
from exactstab.kernel.classes import dimension_search as search
from exactstab.kernel.classes import theorems
from exactstab.kernel.classes.symmetry import Symmetry, check_memory_limit, check_symmetries, compute_orbits
from exactstab.kernel.classes.table import (
    ClassTable,
    Example,
    build_bit_mask,
    compute_hamming_distances,
    require_distinct,
)
from exactstab.kernel.classes.theorems import UncheckedTheorem
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import Rejected, require


class DimensionEvidence(Record, frozen=True, kw_only=True):
    """An object that proves a lower bound, with symmetries for the search that proves the upper bound."""

    symmetries: tuple[Symmetry, ...] = ()

    def check_evidence(self, table: ClassTable) -> int:
        """Check the object and the symmetries, and return the size of the object."""
        check_symmetries(table, self.symmetries)
        return self._check_size(table)

    def _check_size(self, table: ClassTable) -> int:
        raise NotImplementedError

    def get_counting_reason(self, table: ClassTable, upper: int) -> str | None:
        """Return the name of a counting bound that proves size <= `upper`, or None."""
        raise NotImplementedError

    def has_instance(self, table: ClassTable, size: int, deadline: Deadline) -> bool:
        """Return whether `table` has such an object of at least `size`."""
        raise NotImplementedError


REASON_THEOREMS: dict[str, tuple[UncheckedTheorem, ...]] = {
    **dict.fromkeys(("concepts", "points", "labels", "patterns"), (theorems.COUNTING,)),
    "rank": (theorems.RANK,),
    "littlestone": (theorems.VC_BY_LITTLESTONE,),
    "star": (theorems.HOLLOW_STAR_BY_STAR,),
    "search": (theorems.DIMENSION_PRUNING,),
    "sets": (),
}
"""What each reason for an upper bound rests on."""


class _TreeEvidence(DimensionEvidence, frozen=True, kw_only=True):
    points: tuple[str, ...]
    concepts: tuple[int, ...]

    def get_counting_reason(self, table: ClassTable, upper: int) -> str | None:
        """Depth d needs 2^d concepts, one of which differs from the majority vote on d points."""
        if upper >= len(table.concepts).bit_length() - 1:
            return "concepts"
        distances = compute_hamming_distances({*table.majority_vote}, table.concepts)
        return "labels" if all(distance <= upper for distance in distances) else None


class ShatteredSet(_TreeEvidence, frozen=True, kw_only=True):
    """`concepts[p]` is positive on `points[j]` just when bit j of p is set."""

    def _check_size(self, table: ClassTable) -> int:
        require(
            len(self.concepts) == 1 << len(self.points),
            f"a shattered set needs a concept for each pattern: {len(self.concepts)=}, {len(self.points)=}",
        )
        points = [*map(table.get_point_index, self.points)]
        for pattern, concept in enumerate(self.concepts):
            positive = {*table.get_concept(concept)}
            actual_pattern = sum(1 << j for j, point in enumerate(points) if point in positive)
            if actual_pattern != pattern:
                raise Rejected(f"a concept errs on its pattern: {concept=}, {pattern=}")
        return len(self.points)

    def has_instance(self, table: ClassTable, size: int, deadline: Deadline) -> bool:
        examples = compute_orbits(table, self.symmetries, min_side_size=1 << (size - 1))
        return search.has_shattered_set(table.everything, examples, size, deadline)


class MistakeTree(_TreeEvidence, frozen=True, kw_only=True):
    """The nodes level by level, with `concepts` at the leaves. The branch for the label - comes first."""

    def _check_size(self, table: ClassTable) -> int:
        leaf_count = len(self.concepts)
        require(
            leaf_count.bit_count() == 1 and len(self.points) == leaf_count - 1,
            f"the mistake tree is not complete: {len(self.points)} points for {leaf_count} leaves",
        )
        points = [*map(table.get_point_index, self.points)]
        for leaf, concept in enumerate(self.concepts, leaf_count):
            positive, node = {*table.get_concept(concept)}, 1
            while node < leaf_count:
                node = 2 * node + (points[node - 1] in positive)
            if node != leaf:
                raise Rejected(f"a leaf errs on its branch: {concept=}, {leaf=}")
        return leaf_count.bit_length() - 1

    def has_instance(self, table: ClassTable, size: int, deadline: Deadline) -> bool:
        """In a sparse class, first search the positive side of each root, which is small and must have a subtree."""
        if size > 1 and 64 * sum(map(len, table.concepts)) < len(table.concepts) * len(table.points):
            sides = (holders for holders in table.holders if len(holders) >> (size - 1))
            if not any(search.has_mistake_tree(*_restrict_class(table, side), size - 1, deadline) for side in sides):
                return False
        return search.has_mistake_tree(table.everything, compute_orbits(table, self.symmetries, 1), size, deadline)


def _restrict_class(table: ClassTable, concepts: list[int]) -> tuple[int, search.Orbits]:
    """Return the version space and the orbits of `concepts` as a subclass, reindexed so that its masks are short."""
    holders = defaultdict(list)
    for index, concept in enumerate(concepts):
        for point in table.concepts[concept]:
            holders[point].append(index)
    check_memory_limit(len(holders) * len(concepts))
    return (1 << len(concepts)) - 1, [[build_bit_mask(indices, len(concepts))] for indices in holders.values()]


class _StarEvidence(DimensionEvidence, frozen=True, kw_only=True):
    examples: tuple[Example, ...]
    concepts: tuple[int, ...]
    """`concepts[i]` errs on `examples[i]` and on no other."""

    def _count_errors(self, table: ClassTable) -> list[int]:
        """Check `concepts`, and return the number of `examples` that each concept of `table` errs on."""
        require_distinct(self.examples, "a star repeats an example")
        require(
            len(self.concepts) == len(self.examples),
            f"a star needs a concept for each example: {len(self.concepts)} concepts for {len(self.examples)} examples",
        )
        plus, minus = ({table.get_point_index(x) for x, y in self.examples if y == label} for label in "+-")
        errors = [len(plus) - len(plus.intersection(h)) + len(minus.intersection(h)) for h in table.concepts]
        for example, concept in zip(self.examples, self.concepts, strict=True):
            if table.is_consistent(concept, example) or errors[concept] != 1:
                raise Rejected(f"a concept of a star does not err on its own example alone: {concept=}, {example=}")
        return errors


class HollowStar(_StarEvidence, frozen=True, kw_only=True):
    """No concept agrees with all the examples."""

    def _check_size(self, table: ClassTable) -> int:
        if 0 in (errors := self._count_errors(table)):
            raise Rejected(f"concept {errors.index(0)} agrees with the whole hollow star")
        return len(self.examples)

    def get_counting_reason(self, table: ClassTable, upper: int) -> str | None:
        """Each example has a private concept. More than two lie on distinct points, where a pattern is missing."""
        if upper >= len(table.concepts):
            return "concepts"
        if upper >= max(len(table.points), 2):
            return "points"
        if upper >= 2 and len(table.concepts) >> len(table.points):
            return "patterns"
        return _get_rank_reason(table, upper)

    def has_instance(self, table: ClassTable, size: int, deadline: Deadline) -> bool:
        return search.has_star(table.everything, compute_orbits(table, self.symmetries), size, deadline, hollow=True)


class Star(_StarEvidence, frozen=True, kw_only=True):
    """The concept `centre` agrees with all the examples."""

    centre: int

    def _check_size(self, table: ClassTable) -> int:
        table.get_concept(self.centre)
        require(
            self._count_errors(table)[self.centre] == 0,
            f"the centre of a star errs on one of its examples: centre={self.centre}",
        )
        return len(self.examples)

    def get_counting_reason(self, table: ClassTable, upper: int) -> str | None:
        return _get_size_reason(table, upper) or _get_rank_reason(table, upper + 1)

    def has_instance(self, table: ClassTable, size: int, deadline: Deadline) -> bool:
        return search.has_star(table.everything, compute_orbits(table, self.symmetries), size, deadline, hollow=False)


class TeachingEvidence(Record, frozen=True, kw_only=True):
    """`sets` proves the upper bound. A search proves the lower bound: no smaller set teaches `hardest`."""

    hardest: int
    sets: tuple[tuple[str, ...], ...]
    """For each concept, points on which no other has its labels. Empty if the upper bound is by counting."""

    def check_evidence(self, table: ClassTable, upper: int) -> None:
        table.get_concept(self.hardest)
        if not self.sets:
            require(
                self.get_counting_reason(table, upper) is not None,
                f"{upper=} does not follow by counting, and the teaching sets are missing",
            )
            return
        require(
            len(self.sets) == len(table.concepts),
            f"each concept needs a teaching set: {len(self.sets)} sets for {len(table.concepts)} concepts",
        )
        for concept, points in enumerate(self.sets):
            if len(points) > upper:
                raise Rejected(f"a teaching set is larger than {upper}: {concept=}, size={len(points)}")
            if table.compute_version_space(label_points(table, concept, points)) != 1 << concept:
                raise Rejected(f"two concepts agree on a teaching set: {concept=}, {points=!s:.80}")

    def get_counting_reason(self, table: ClassTable, upper: int) -> str | None:
        return _get_size_reason(table, upper)

    def has_teaching_set(self, table: ClassTable, size: int, deadline: Deadline) -> bool:
        """Whether some `size` points teach `hardest`."""
        check_memory_limit(len(table.points) * len(table.concepts))
        examples = {
            table.compute_version_space([example]) for example in label_points(table, self.hardest, table.points)
        }
        return search.has_teaching_set(table.everything ^ 1 << self.hardest, examples, size, deadline)


def label_points(table: ClassTable, concept: int, points: Sequence[str]) -> list[Example]:
    return [(point, table.get_label(concept, table.get_point_index(point))) for point in points]


def _get_size_reason(table: ClassTable, upper: int) -> str | None:
    """In a star or a minimal teaching set, each point excludes a distinct concept, and one concept remains."""
    if upper >= len(table.points):
        return "points"
    return "concepts" if upper >= len(table.concepts) - 1 else None


def _get_rank_reason(table: ClassTable, max_rank: int) -> str | None:
    """Return "rank" if the columns and the all-ones column have a rank of at most `max_rank` over GF(2).

    The errors on each example form a vector in their span. On the private concepts of a star these are the unit
    vectors, so they are independent. They all vanish on a center, so the all-ones column is then independent too.
    """
    if not has_cheap_rank(len(table.concepts), len(table.points), max_rank):
        return None
    columns = chain([table.everything], map(table.get_column, range(len(table.points))))
    return "rank" if compute_rank(columns, max_rank + 1) <= max_rank else None


def has_cheap_rank(concept_count: int, point_count: int, max_rank: int) -> bool:
    return (concept_count + 1024) * point_count * max_rank <= 2**32


def compute_rank(vectors: Iterable[int], max_rank: int) -> int:
    """Return the minimum of `max_rank` and the rank of `vectors` over GF(2), by Gaussian elimination."""
    basis: dict[int, int] = {}  # by highest bit
    for vector in vectors:
        while vector.bit_length() in basis:
            vector ^= basis[vector.bit_length()]
        if vector:
            basis[vector.bit_length()] = vector
        if len(basis) >= max_rank:
            break
    return len(basis)


def build_dual_table(table: ClassTable) -> ClassTable:
    """Return the transposed class. Of equal points, the first is kept."""
    names: dict[tuple[int, ...], str] = {}
    for name, holders in zip(table.points, table.holders, strict=True):
        names.setdefault(tuple(holders), name)
    return ClassTable(points=table.names, names=tuple(names.values()), concepts=tuple(names))
