"""The exact law of a learner's output, and the measures of stability that follow from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from exactstab.errors import InputError
from exactstab.replicability.learners.samples import Distribution, Hypothesis, parse_hypothesis
from exactstab.report.laws import format_law
from exactstab.runtime.rationals import Number, parse_rational, to_fraction

type Slice = tuple[fmpq, Mapping[Hypothesis, fmpq]]
"""The length of an interval of the internal randomness, and the law of the output throughout it."""


@dataclass(frozen=True, repr=False)
class Law:
    """Every number is an exact `Fraction`. `law[{"1", "3"}]` is the probability of one output.

    Definitions and equations are numbered as in Chase, Moran and Yehudayoff 2023.
    """

    distribution: Distribution
    n: int
    probabilities: dict[Hypothesis, Fraction]
    """Of the outputs that occur, the likeliest first."""
    replicability: Fraction | None
    """That two runs with the same internal randomness agree (Definition 3). None for the booster."""

    @classmethod
    def from_slices(cls, distribution: Distribution, n: int, slices: Iterable[Slice], *, shared: bool = True) -> Law:
        """Integrate over the internal randomness. Without `shared`, the slices are no intervals of it."""
        totals: dict[Hypothesis, fmpq] = {}
        agreement = fmpq()
        for length, law in slices:
            for h, probability in law.items():
                totals[h] = totals.get(h, 0) + length * probability
                agreement += length * probability**2
        ranked = sorted(filter(totals.__getitem__, totals), key=lambda h: (-totals[h], sorted(h)))
        probabilities = {h: to_fraction(totals[h]) for h in ranked}
        return cls(distribution, n, probabilities, to_fraction(agreement) if shared else None)

    def __getitem__(self, h: Iterable[object]) -> Fraction:
        return self.probabilities.get(parse_hypothesis(h), Fraction())

    def probability(self, outputs: Iterable[Iterable[object]]) -> Fraction:
        """That the output is one of these."""
        return sum((self[h] for h in set(map(parse_hypothesis, outputs))), Fraction())

    @property
    def stability(self) -> Fraction:
        """The largest probability of one output: equation (1)."""
        return max(self.probabilities.values())

    @property
    def collision(self) -> Fraction:
        """That two independent runs agree: equation (2)."""
        return sum((probability**2 for probability in self.probabilities.values()), Fraction())

    @property
    def losses(self) -> dict[Hypothesis, Fraction]:
        return {h: self.distribution.loss(h) for h in self.probabilities}

    @property
    def expected_loss(self) -> Fraction:
        return sum((self.probabilities[h] * loss for h, loss in self.losses.items()), Fraction())

    def accurate(self, eps: Number) -> dict[Hypothesis, Fraction]:
        """The probabilities of the outputs with a loss of at most eps."""
        max_loss = parse_rational(eps, "eps")
        return {h: self.probabilities[h] for h, loss in self.losses.items() if loss <= max_loss}

    def shortest_list(self, delta: Number, eps: Number = 1) -> list[Hypothesis] | None:
        """The fewest outputs of loss at most eps that hold 1 - delta (Definition 4), or None if none do."""
        missing, found = 1 - parse_rational(delta, "delta"), []
        if not 0 < missing <= 1:
            raise InputError(f"delta is {delta}. Give a number from 0 to below 1.")
        for h, probability in self.accurate(eps).items():
            found.append(h)
            missing -= probability
            if missing <= 0:
                return found
        return None

    def __repr__(self) -> str:
        rows = [(h, self.probabilities[h], loss) for h, loss in self.losses.items()]
        measures = {
            "Stability": self.stability,
            "Collision probability": self.collision,
            "Replicability": self.replicability,
        }
        return format_law(f"Exact law at n = {self.n:,}, shown rounded", rows, measures)
