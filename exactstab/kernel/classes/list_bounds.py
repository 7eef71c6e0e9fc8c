"""The evidence for each bound on the list replicability number LR, and its check.

docs/theory/list-replicability.md proves the bounds that are not `cited`, and gives the sources of the others.
"""

from itertools import combinations, pairwise, product
from typing import ClassVar

from exactstab.kernel.certificate import Record
from exactstab.kernel.classes.table import (
    ClassTable,
    Example,
    build_bit_mask,
    compute_hamming_distances,
    require_distinct,
)
from exactstab.kernel.classes.theorems import (
    COLORING,
    DISTINCT_POINTS,
    EXTREMAL,
    FILLING,
    HALF,
    PAJOR,
    SPHERE,
    SPHERE_CONSTRUCTION,
    THRESHOLDS,
    UncheckedTheorem,
    get_instability_theorems,
)
from exactstab.kernel.classes.version_spaces import (
    ClosedIn,
    Function,
    ListTask,
    PosetLevel,
    StepBudget,
    build_poset_levels,
    compute_chain_lengths,
)
from exactstab.kernel.classes.witness import Witness, WitnessSetting
from exactstab.kernel.errors import Rejected, require


class ListBound(Record, frozen=True, kw_only=True, tag_field="by"):
    theorems: ClassVar[tuple[UncheckedTheorem, ...]]
    """The theorems that derive the bound from the checked evidence, the main one first."""

    @property
    def cited(self) -> bool:
        return self.theorems[0].origin == "cited"

    @property
    def by(self) -> str:
        return str(self.__struct_config__.tag)

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        """Check the evidence, and return the bound."""
        raise NotImplementedError

    def _require_unrestricted(self, task: ListTask) -> None:
        require(task.unrestricted, f"by={self.by} is a bound only with all functions as outputs")


class WitnessBound(ListBound, frozen=True, kw_only=True, tag="witness"):
    """A witness of size k gives LR >= k + 1 (Chase, Moran and Yehudayoff 2023, Proposition 9)."""

    theorems = get_instability_theorems(literal=False, restricted=False)  # the certificate adds the restricted case
    witness: Witness

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        if hint := self.witness.symmetries or self.witness.star_bound:
            raise Rejected(f"a witness for a lower bound needs no hints for an upper one: {hint=!s:.80}")
        WitnessSetting(task.table, task.outputs, literal=False).check_witness(self.witness)
        return self.witness.size + 1


class SphereBound(ListBound, frozen=True, kw_only=True, tag="sphere"):
    """If the points split m >= 3 concepts in every way, the spherical dimension is m - 2 or more.

    Then LR >= 1 + floor(m/2) (Chornomaz, Moran and Waknine 2025, Theorem 10).
    """

    theorems = (SPHERE, SPHERE_CONSTRUCTION)
    concepts: tuple[int, ...]

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        table, m = task.table, len(self.concepts)
        require(
            3 <= m <= len(table.points).bit_length() + 1,
            f"a sphere has too few or too many concepts: {m} concepts, {len(table.points)} points",
        )
        first, *others = ([table.get_label(h, x) for x in range(len(table.points))] for h in self.concepts)
        splits = {tuple(row[x] != label for row in others) for x, label in enumerate(first)}
        require(
            sum(map(any, splits)) == 2 ** (m - 1) - 1,
            f"the points miss a split of the sphere's concepts: concepts={self.concepts}",
        )
        return 1 + m // 2


class FillingBound(ListBound, frozen=True, kw_only=True, tag="filling"):
    """Realizable samples whose boundary, mod 2, is the 2^d labellings of d points. Then LR >= d + 1."""

    theorems = (FILLING,)
    points: tuple[str, ...]
    samples: tuple[tuple[Example, ...], ...]

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        table, d = task.table, len(self.points)
        require(
            1 <= d < len(table.concepts).bit_length(),
            f"a filling has too few or too many points: {d} points, {len(table.concepts)} concepts",
        )
        require_distinct(self.points, "a filling repeats a point")
        budget.spend_steps(len(self.samples) * (d + 1) ** 2, len(table.concepts))
        boundary: set[frozenset[Example]] = set()
        for sample in self.samples:
            if not len({*sample}) == len(sample) == d + 1:
                raise Rejected(f"a sample of the filling is not of size {d + 1}: {sample=!s:.80}")
            if not table.compute_version_space(sample):
                raise Rejected(f"a sample of the filling is not realizable: {sample=}")
            boundary ^= {*map(frozenset, combinations(sample, d))}
        labelings = {*map(frozenset, product(*([(x, "-"), (x, "+")] for x in self.points)))}
        require(
            boundary == labelings,
            f"the boundary of the filling is not the labellings of its points: points={self.points}",
        )
        return d + 1


class PointCountBound(ListBound, frozen=True, kw_only=True, tag="points"):
    """Each step down a chain of version spaces takes a point that splits the class in a new way."""

    theorems = (COLORING, DISTINCT_POINTS)

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        return len(task.distinct_points)


class ConceptCountBound(ListBound, frozen=True, kw_only=True, tag="concepts"):
    """Each step down a chain of version spaces loses a concept."""

    theorems = (COLORING,)

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        return task.table.max_version_space_size


class HalfSizeBound(ListBound, frozen=True, kw_only=True, tag="half"):
    """LR <= 1 + floor(|H|/2) (Chase, Chornomaz, Moran and Yehudayoff 2024)."""

    theorems = (HALF,)

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        self._require_unrestricted(task)
        return 1 + len(task.table.concepts) // 2


class ThresholdBound(ListBound, frozen=True, kw_only=True, tag="thresholds"):
    """Thresholds have a proper learner with lists of two (Chase, Moran and Yehudayoff 2023, Theorem 13)."""

    theorems = (THRESHOLDS, DISTINCT_POINTS)

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        concepts = task.table.concepts
        changes = [x for g, h in pairwise(self.sort_concepts(task)) for x in {*concepts[g]} ^ {*concepts[h]}]
        require_distinct(changes, "the concepts are no thresholds, as the label of a point changes twice")
        return 2

    def sort_concepts(self, task: ListTask) -> list[int]:
        """Return the concept indices by Hamming distance from the concept that is farthest from concept 0."""
        concepts = task.table.concepts
        distances = [*compute_hamming_distances({*concepts[0]}, concepts)]
        distances = [*compute_hamming_distances({*concepts[distances.index(max(distances))]}, concepts)]
        return sorted(range(len(concepts)), key=distances.__getitem__)


class ChainBound(ListBound, frozen=True, kw_only=True, tag="chains"):
    """The maximum length of a chain of version spaces of non-empty samples."""

    theorems = (COLORING,)

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        sides = task.list_version_spaces(budget)
        return max(compute_chain_lengths(sides, sides, budget).values())


class RadiusBound(ListBound, frozen=True, kw_only=True, tag="radius"):
    """One more than the maximum number of distinct points on which a concept differs from the centre."""

    theorems = (COLORING, DISTINCT_POINTS)
    centre: Function

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        self._require_unrestricted(task)
        task.check_function(self.centre)
        distinct_points = {*task.distinct_points}
        return 1 + max(
            compute_hamming_distances(
                distinct_points & {*self.centre}, map(distinct_points.intersection, task.table.concepts)
            )
        )


class IntersectionBound(ListBound, frozen=True, kw_only=True, tag="intersections"):
    """The maximum length of a chain of intersections of the sets on which concepts differ from the centre."""

    theorems = (COLORING,)
    centre: Function

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        task.check_function(self.centre)
        sides = self.list_sides(task, budget)
        lengths = compute_chain_lengths([task.table.everything], sides, budget)
        for space in () if task.unrestricted else lengths:
            budget.spend_steps(4 * len(sides), len(task.table.concepts))
            task.require_output(self.build_output(sides, space))
        return max(lengths.values())

    def list_sides(self, task: ListTask, budget: StepBudget) -> list[int]:
        """For each point, the concepts that differ from the centre on it."""
        sides, center = task.list_version_spaces(budget), {*self.centre}
        return [sides[2 * x + (x not in center)] for x in range(len(task.table.points))]

    def build_output(self, sides: list[int], space: int) -> Function:
        """The function that differs from the centre just where all these concepts do."""
        return tuple(sorted({*self.centre} ^ {x for x, side in enumerate(sides) if not space & ~side}))


class ExtremalBound(ListBound, frozen=True, kw_only=True, tag="extremal"):
    """On the distinct points, the concepts and the added functions form an extremal class E.

    Then LR <= VC(E) + 1 (Blondal, Hatami, Hatami, Lalov and Tretiak 2026).
    """

    theorems = (EXTREMAL, PAJOR, DISTINCT_POINTS)
    added: tuple[Function, ...]

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        self._require_unrestricted(task)
        for function in self.added:
            task.check_function(function)
        distinct_points = frozenset(task.distinct_points)
        members = {distinct_points.intersection(function) for function in (*task.table.concepts, *self.added)}
        budget.spend_steps(len(distinct_points) * (len(distinct_points) + len(members)))
        columns = [build_bit_mask((i for i, f in enumerate(members) if x in f), len(members)) for x in distinct_points]
        shattered_count, max_cell_count = 0, 0
        stack = [([(1 << len(members)) - 1], columns)]  # the cells of a shattered set, and the candidate points
        while stack:
            cells, candidates = stack.pop()
            shattered_count, max_cell_count = shattered_count + 1, max(max_cell_count, len(cells))
            if shattered_count > len(members):
                raise Rejected(
                    f"the class that should be extremal shatters too many sets: more than its {len(members)} members"
                )
            budget.spend_steps(2 * len(cells) * (len(candidates) + 1), len(members))
            candidates = [column for column in candidates if all(0 < cell & column < cell for cell in cells)]
            for index, column in enumerate(candidates, 1):
                budget.spend_steps(len(cells), len(members))
                stack.append(([c & side for c in cells for side in (column, ~column)], candidates[index:]))
        return max_cell_count.bit_length()  # by Pajor's lemma, no class shatters fewer sets than it has members


class ColoringBound(ListBound, frozen=True, kw_only=True, tag="colouring"):
    """A colour for each element of a level. The bound is the maximum number of runs along a chain."""

    theorems = (COLORING,)
    closed_in: ClosedIn
    level: int
    palette: tuple[Function, ...]
    colours: tuple[int, ...]
    """For each element, an index in `palette`."""

    def compute_value(self, task: ListTask, budget: StepBudget) -> int:
        require(self.level >= 0, f"a colouring has a negative level: level={self.level}")
        last_level = self.build_levels(task, budget)[-1]
        require(
            len(self.colours) == len(last_level.samples),
            f"a colouring needs one colour for each element: {len(self.colours)=}, {len(last_level.samples)=}",
        )
        require(
            {*self.colours} == {*range(len(self.palette))},
            f"the colours are not those of the palette: expected exactly the indices below {len(self.palette)}",
        )
        budget.spend_steps(len(self.palette) * len(task.table.points))
        for function in self.palette:
            task.check_function(function)
            task.require_output(function)
        agreement_masks = [*map(task.build_agreement_mask, self.palette)]
        for sample, color in zip(last_level.samples, self.colours, strict=True):
            if sample & ~agreement_masks[color]:
                raise Rejected(f"a colour errs on the sample of its element: {color=}, {sample=:#x}")
        return last_level.count_max_runs(self.colours)

    def build_levels(self, task: ListTask, budget: StepBudget) -> list[PosetLevel]:
        return build_poset_levels(task.select_closure_class(self.closed_in), self.level, budget)


LowerBound = WitnessBound | SphereBound | FillingBound
UpperBound = (
    PointCountBound
    | ConceptCountBound
    | HalfSizeBound
    | ThresholdBound
    | ChainBound
    | RadiusBound
    | IntersectionBound
    | ExtremalBound
    | ColoringBound
)


def list_search_free_bounds(table: ClassTable) -> list[UpperBound]:
    """Return the upper bounds whose evidence needs no search, in order of cost. Some may be rejected for `table`."""
    center = table.majority_vote
    counting: list[UpperBound] = [
        PointCountBound(),
        ConceptCountBound(),
        RadiusBound(centre=center),
        ThresholdBound(),
        HalfSizeBound(),
    ]
    return [*counting, ExtremalBound(added=()), IntersectionBound(centre=center), ChainBound()]


def get_majority_vote(table: ClassTable) -> Function:
    return table.majority_vote
