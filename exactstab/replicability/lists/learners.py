"""The learners behind the upper bounds on LR. docs/theory/list-replicability.md analyses them."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil
from typing import Any

from exactstab.classes import HypothesisClass
from exactstab.kernel.classes.list_bounds import (
    ChainBound,
    ColoringBound,
    ConceptCountBound,
    IntersectionBound,
    PointCountBound,
    RadiusBound,
    ThresholdBound,
    UpperBound,
)
from exactstab.kernel.classes.table import Example
from exactstab.kernel.classes.version_spaces import Closure, Function, ListTask, StepBudget
from exactstab.replicability.learners import (
    CubeLearner,
    Distribution,
    Hypothesis,
    Learner,
    Lottery,
    Sample,
    ThresholdLearner,
    level_sets,
)
from exactstab.runtime.rationals import Number, parse_proportion

type KeptExamples = frozenset[Example]


class ColoringLearner(Learner):
    """Keeps the examples whose frequency reaches a random cutoff, and outputs their colour.

    At each further level it cuts the law of the level before in the same way, which gives a chain. So the
    elements of level r + 1 are sets of elements of level r, and those of level 0 are what `element` gives.
    """

    def __init__(
        self,
        H: HypothesisClass,
        eps: Number,
        get_color: Callable[[Any], Function],
        level: int = 0,
        get_element: Callable[[KeptExamples], object] = lambda kept: kept,
    ) -> None:
        self.concepts, self.eps, self.level = H, parse_proportion(eps, "eps"), level
        self._points, self._get_color, self._get_element = H.points, get_color, get_element

    @property
    def name(self) -> str:
        return f"{super().name}(level={self.level}, eps={self.eps})"

    def __call__(self, sample: Sample) -> Lottery:
        return self._build_lottery(sample.frequencies())

    def list_for(self, distribution: Distribution) -> list[Hypothesis]:
        """The colours along the distribution's own chain. Each has a loss below eps."""
        self.validate_examples(distribution.masses)
        return list(dict.fromkeys(h for h, _ in self._build_lottery(distribution.masses).pieces))

    def sample_size(self, delta: Number) -> int:
        """On d points at level r, (2d)^(2r) d^3/(eps delta^2) examples give a listed output but for delta."""
        d = len(self._points)
        return ceil(Fraction(2 * d) ** (2 * self.level) * d**3 / (self.eps * parse_proportion(delta, "delta") ** 2))

    def _build_lottery(self, masses: Mapping[Example, Fraction]) -> Lottery:
        self.validate_examples(masses)
        d = len(self._points)
        law: dict[object, Fraction] = defaultdict(Fraction)
        for kept, probability in level_sets(masses, self.eps / d):
            law[self._get_element(kept)] += probability
        for _ in range(self.level):
            law = dict(level_sets(law, Fraction(1, d)))
        return Lottery(
            ([self._points[x] for x in self._get_color(each)], probability) for each, probability in law.items()
        )


def build_learner(bound: UpperBound, H: HypothesisClass, task: ListTask, eps: Number) -> Learner | None:
    """The learner that attains a checked bound, unless the bound is only cited."""
    match bound:
        case ThresholdBound():
            return ThresholdLearner(H, eps)
        case PointCountBound() if task.unrestricted and len(task.distinct_points) == len(H.points):
            return CubeLearner(H, eps)
        case PointCountBound() | ConceptCountBound() | ChainBound():
            return ColoringLearner(H, eps, lambda kept: _find_last_concept(task, kept))
        case RadiusBound():
            return ColoringLearner(H, eps, _build_radius_coloring(task, bound))
        case IntersectionBound():
            return ColoringLearner(H, eps, _build_intersection_coloring(task, bound))
        case ColoringBound():
            return _build_coloring_learner(bound, H, task, eps)
    return None


def _find_last_concept(task: ListTask, kept: KeptExamples) -> Function:
    return task.table.concepts[task.table.compute_version_space(kept).bit_length() - 1]


def _build_radius_coloring(task: ListTask, bound: RadiusBound) -> Callable[[KeptExamples], Function]:
    """The centre, corrected on the groups of equal or opposite points that the kept examples lie in."""
    table, center, leaders = task.table, {*bound.centre}, task.leaders
    first = {*table.concepts[0]}

    def get_color(kept: KeptExamples) -> Function:
        concept = {*_find_last_concept(task, kept)}
        seen = {leaders[table.get_point_index(point)] for point, _ in kept}
        flipped = {x for x in task.distinct_points if (x in (concept if x in seen else center)) != (x in first)}
        return tuple(x for x, leader in enumerate(leaders) if (x in first) != (leader in flipped))

    return get_color


def _build_intersection_coloring(task: ListTask, bound: IntersectionBound) -> Callable[[KeptExamples], Function]:
    table, center, sides = task.table, {*bound.centre}, bound.list_sides(task, StepBudget())

    def get_color(kept: KeptExamples) -> Function:
        unusual = (
            (point, label) for point, label in kept if (table.get_point_index(point) in center) != (label == "+")
        )
        return bound.build_output(sides, table.compute_version_space(unusual))

    return get_color


def _build_coloring_learner(bound: ColoringBound, H: HypothesisClass, task: ListTask, eps: Number) -> ColoringLearner:
    first, *later = bound.build_levels(task, StepBudget())
    closure = Closure(task.select_closure_class(bound.closed_in), StepBudget())
    elements: list[object] = [*first.samples]
    for level in later:
        elements = [frozenset(map(elements.__getitem__, chain)) for chain in level.chains]
    colors = dict(zip(elements, map(bound.palette.__getitem__, bound.colours), strict=True))

    def compute_closure(kept: KeptExamples) -> int:
        return closure(2 * task.table.get_point_index(point) + (label == "+") for point, label in kept)

    return ColoringLearner(H, eps, colors.__getitem__, bound.level, compute_closure)
