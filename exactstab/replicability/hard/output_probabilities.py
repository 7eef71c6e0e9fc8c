"""A learner's output probabilities over the cube of distributions D_t, in floats: for search and plots."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from math import lgamma

import numpy as np

from exactstab.errors import InputError
from exactstab.kernel.classes.hard import compute_masses
from exactstab.kernel.classes.table import Example
from exactstab.kernel.classes.witness import PairsCertificate
from exactstab.replicability.hard.zeros import Vector
from exactstab.replicability.learners import Distribution, Hypothesis, Learner, Sample
from exactstab.replicability.learners.exact import require_enumerable
from exactstab.replicability.learners.samples import is_misclassified
from exactstab.replicability.witnesses.results import PairsResult
from exactstab.report.laws import format_positive_points
from exactstab.runtime.rationals import to_flint, to_fraction

_MIN_LOG_PROBABILITY = -25.0  # the logarithm of a probability
_GRID_DENOMINATOR = 2**44


class OutputProbabilityMap:
    """Runs the learner only on samples whose probability is not negligible, and caches its answers."""

    def __init__(self, learner: Learner, witness: PairsResult[PairsCertificate], n: int) -> None:
        self.learner, self.witness, self.n, self.size = learner, witness, n, len(witness.plus)
        self._answer_cache: dict[tuple[Example, ...], dict[tuple[int, ...], int]] = defaultdict(dict)
        self._lotteries: dict[tuple[tuple[Hypothesis, float], ...], int] = {}

    def build_distribution(self, t: Iterable[Fraction]) -> Distribution:
        masses = compute_masses(self.witness.anchor, self.witness.plus, self.witness.minus, list(map(to_flint, t)))
        return Distribution({example: to_fraction(mass) for example, mass in masses.items()})

    def round_distribution(self, t: Iterable[float]) -> Distribution:
        return self.build_distribution(
            Fraction(round(coordinate * _GRID_DENOMINATOR), _GRID_DENOMINATOR) for coordinate in t
        )

    def approximate_law(self, distribution: Distribution) -> dict[Hypothesis, float]:
        if exact := self.learner.closed_form(distribution, self.n):
            return {h: float(probability) for h, probability in exact.probabilities.items()}
        require_enumerable(
            Distribution(dict.fromkeys(distribution.masses, Fraction(1, len(distribution.masses)))), self.n
        )
        support = tuple(distribution.masses)
        vectors, probabilities = self._list_likely_vectors(list(map(float, distribution.masses.values())))
        weights = np.bincount(
            [self._get_lottery_index(support, counts) for counts in map(tuple, vectors)], probabilities
        )
        law: dict[Hypothesis, float] = defaultdict(float)
        for pieces, weight in zip(self._lotteries, weights.tolist(), strict=False):
            for h, length in pieces if weight else ():
                law[h] += weight * length
        return law

    def compute_part_probabilities(self, t: Vector, eps: Fraction) -> Vector:
        """The probabilities of F_0, ..., F_k.

        An output counts in full up to the loss eps, and decreases linearly to 0 at 1/(k+1). So F_0 has exactly 0
        where t_j = -1 and F_j where t_j = 1, however inaccurate the learner is.
        """
        distribution, totals = self.round_distribution(t), np.zeros(self.size + 1)
        max_loss = Fraction(1, self.size + 1)
        for h, probability in self.approximate_law(distribution).items():
            if not is_misclassified(h, self.witness.anchor):
                weight = (max_loss - distribution.loss(h)) / (max_loss - eps)
                totals[self._get_part_index(h)] += probability * min(1.0, max(0.0, float(weight)))
        return totals

    def _get_part_index(self, h: Hypothesis) -> int:
        part = next((j for j, plus in enumerate(self.witness.plus, 1) if is_misclassified(h, plus)), 0)
        if not part and not all(is_misclassified(h, minus) for minus in self.witness.minus):
            raise InputError(
                f"{self.learner.name} can output the hypothesis that is positive on {format_positive_points(h)}, which "
                "the witness does not allow for. Take a witness with all functions as its outputs."
            )
        return part

    def _get_lottery_index(self, support: tuple[Example, ...], counts: tuple[int, ...]) -> int:
        cache = self._answer_cache[support]
        if counts not in cache:
            lottery = self.learner.get_lottery(Sample(dict(zip(support, counts, strict=True))))
            pieces = tuple((h, float(length)) for h, length in lottery.pieces)
            cache[counts] = self._lotteries.setdefault(pieces, len(self._lotteries))
        return cache[counts]

    def _list_likely_vectors(self, masses: Sequence[float]) -> tuple[list[list[int]], Vector]:
        """The count vectors that are not negligible, with their probabilities: a binomial for each example in turn."""
        vectors, logs, factorials = np.zeros((1, 0), np.int64), np.zeros(1), self._log_factorials
        for index, mass in enumerate(masses[:-1]):
            rest = sum(masses[index + 1 :])
            remaining, count = (self.n - vectors.sum(axis=1))[:, None], np.arange(self.n + 1)
            log_binomial = factorials[remaining] - factorials[count] - factorials[abs(remaining - count)]
            log_probability = count * np.log(mass / (mass + rest)) + (remaining - count) * np.log(rest / (mass + rest))
            extended_logs = logs[:, None] + log_binomial + log_probability
            rows, counts = np.nonzero((count <= remaining) & (extended_logs > _MIN_LOG_PROBABILITY))
            vectors, logs = np.column_stack([vectors[rows], counts]), extended_logs[rows, counts]
        return np.column_stack([vectors, self.n - vectors.sum(axis=1)]).tolist(), np.exp(logs)

    @cached_property
    def _log_factorials(self) -> Vector:
        return np.array([lgamma(count + 1) for count in range(self.n + 1)])
