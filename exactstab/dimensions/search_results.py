"""The results of the searches. Points and concepts are indices into the class; an example is (point, label)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from exactstab.classes import HypothesisClass
from exactstab.kernel.classes import dimensions as checked
from exactstab.kernel.classes.symmetry import Symmetry
from exactstab.kernel.classes.table import Example

IndexedSample = Sequence[tuple[int, bool]]


@dataclass(frozen=True, kw_only=True)
class SearchResult:
    """The number lies between `lower` and `upper`. The search relied on the symmetries."""

    lower: int
    upper: int
    symmetries: tuple[Symmetry, ...] = ()

    def build_evidence(self, names: Sequence[str]) -> checked.DimensionEvidence | checked.TeachingEvidence:
        """Return the serialized evidence, given the `names` of the points."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class ShatteredSetResult(SearchResult):
    """`concepts[p]` is positive on `points[j]` just when bit j of p is set."""

    points: tuple[int, ...]
    concepts: tuple[int, ...]

    def build_evidence(self, names: Sequence[str]) -> checked.ShatteredSet:
        points = _get_point_names(names, self.points)
        return checked.ShatteredSet(points=points, concepts=self.concepts, symmetries=self.symmetries)


@dataclass(frozen=True, kw_only=True)
class AnchoredSetResult(ShatteredSetResult):
    """A shattered set whose concepts all agree with the example `anchor`."""

    anchor: tuple[int, bool]


@dataclass(frozen=True, kw_only=True)
class MistakeTreeResult(SearchResult):
    """The nodes level by level, with `concepts` at the leaves. The branch for the label - comes first."""

    points: tuple[int, ...]
    concepts: tuple[int, ...]

    def build_evidence(self, names: Sequence[str]) -> checked.MistakeTree:
        points = _get_point_names(names, self.points)
        return checked.MistakeTree(points=points, concepts=self.concepts, symmetries=self.symmetries)


@dataclass(frozen=True, kw_only=True)
class StarResult(SearchResult):
    """`concepts[i]` errs on `examples[i]` alone, and `centre` on none. A hollow star has no centre."""

    examples: tuple[tuple[int, bool], ...]
    concepts: tuple[int, ...]
    centre: int | None

    def build_evidence(self, names: Sequence[str]) -> checked.HollowStar | checked.Star:
        examples: tuple[Example, ...] = tuple((names[x], "+" if y else "-") for x, y in self.examples)
        concepts, symmetries = self.concepts, self.symmetries
        if self.centre is None:
            return checked.HollowStar(examples=examples, concepts=concepts, symmetries=symmetries)
        return checked.Star(examples=examples, concepts=concepts, centre=self.centre, symmetries=symmetries)


@dataclass(frozen=True, kw_only=True)
class TeachingSetsResult(SearchResult):
    """`hardest` needs `lower` points. There is a set for every concept, or none."""

    hardest: int
    sets: tuple[tuple[int, ...], ...]

    def build_evidence(self, names: Sequence[str]) -> checked.TeachingEvidence:
        return checked.TeachingEvidence(hardest=self.hardest, sets=tuple(_get_point_names(names, s) for s in self.sets))


def _get_point_names(names: Sequence[str], points: Iterable[int]) -> tuple[str, ...]:
    return tuple(names[point] for point in points)


def build_shattered_set(
    H: HypothesisClass, points: Iterable[int], upper: int, symmetries: tuple[Symmetry, ...] = ()
) -> ShatteredSetResult:
    """Shattered points, with a concept for each pattern."""
    points = tuple(sorted(points))
    concepts = tuple(np.unique(compute_patterns(H, points), return_index=True)[1].tolist())
    return ShatteredSetResult(lower=len(points), upper=upper, points=points, concepts=concepts, symmetries=symmetries)


def build_star(
    H: HypothesisClass, examples: IndexedSample, upper: int, symmetries: tuple[Symmetry, ...] = ()
) -> StarResult:
    """The examples of a star or a hollow star, with the concepts that show it."""
    examples, weights, base = tuple(sorted(examples)), np.zeros(len(H.points), np.int64), 0
    # An error on example i weighs base_weight + i, so sums below 2 * base_weight are single errors.
    base_weight = len(examples) + 1
    for weight, (point, label) in enumerate(examples, base_weight):
        weights[point] += -weight if label else weight
        base += weight * label
    totals, first = np.unique(base + _sum_weights(H, weights), return_index=True)
    concepts = tuple(first[(base_weight <= totals) & (totals < 2 * base_weight)].tolist())
    center = None if totals[0] else int(first[0])
    return StarResult(
        lower=len(examples), upper=upper, examples=examples, concepts=concepts, centre=center, symmetries=symmetries
    )


def compute_patterns(H: HypothesisClass, points: Sequence[int]) -> NDArray[np.int64]:
    """For each concept, its labels on a few points as the bits of a number."""
    weights = np.zeros(len(H.points), np.int64)
    weights[list(points)] = 1 << np.arange(len(points))
    return _sum_weights(H, weights)


def _sum_weights(H: HypothesisClass, weights: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each concept, the weight of its positive points."""
    totals = np.zeros(len(H), np.int64)
    is_nonempty = H.offsets[1:] > H.offsets[:-1]
    totals[is_nonempty] = np.add.reduceat(weights.take(H.members), H.offsets[:-1][is_nonempty])
    return totals
