"""The proper learner for thresholds with lists of two (Chase, Moran and Yehudayoff 2023, Theorem 13)."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from math import floor

from flint import fmpq, fmpz

from exactstab.classes import HypothesisClass
from exactstab.errors import InputError
from exactstab.replicability.learners.law import Law
from exactstab.replicability.learners.protocol import Learner
from exactstab.replicability.learners.samples import Distribution, Hypothesis, Sample
from exactstab.runtime.rationals import Number, ceil_scaled_log, parse_proportion, to_flint

_MAX_BITS, _MAX_WORK = 2 * 10**6, 10**11  # roughly: in one number of the closed form, and in all


class ThresholdLearner(Learner):
    """Outputs the first threshold tau_i whose empirical loss is at most sigma_i = eps/(2(t - i + 1)).

    Parameters
    ----------
    H : HypothesisClass
        t >= 2 thresholds, under any names, in any order and with any labels flipped.
    eps : Fraction, float or str
        The accuracy, in (0, 1].
    """

    def __init__(self, H: HypothesisClass, eps: Number) -> None:
        order = order_thresholds(H)
        if order is None:
            raise InputError("The threshold learner needs 2 or more thresholds. Choose another learner.")
        self.concepts, self.eps, self.order, t = H, parse_proportion(eps, "eps"), order, len(order)
        self.levels = [self.eps / (2 * (t - i)) for i in range(t)]
        self.margin = self.eps / (4 * t * (t - 1))
        """Half the least gap between two levels."""

    @property
    def name(self) -> str:
        return f"{super().name}(eps={self.eps})"

    def __call__(self, sample: Sample) -> Hypothesis:
        return self.order[self._find_first_index(sample.loss)]

    def list_for(self, distribution: Distribution) -> list[Hypothesis]:
        """The three cases of the proof."""
        self.validate_examples(distribution.masses)
        i, loss = self._find_first_index(distribution.loss), distribution.loss
        if i > 0 and loss(self.order[i - 1]) <= self.levels[i - 1] + self.margin:
            return self.order[i - 1 : i + 1]
        return self.order[i : i + 2] if loss(self.order[i]) else [self.order[i]]

    def sample_size(self, delta: Number) -> int:
        """ln(2/delta)/(2 margin^2) examples put the output on the list with probability 1 - delta."""
        return ceil_scaled_log(1 / (2 * self.margin**2), 2 / parse_proportion(delta, "delta"))

    def closed_form(self, distribution: Distribution, n: int) -> Law | None:
        """Up to the target, the empirical losses fall as the levels rise.

        So the output is tau_i or an earlier threshold exactly when tau_i meets its level.
        """
        bits = n * sum(mass.denominator.bit_length() for mass in distribution.masses.values())
        if bits > _MAX_BITS or bits * n * sum(self.levels) > _MAX_WORK:
            return None
        law, previous = {}, fmpq()
        for h, level in zip(self.order, self.levels, strict=True):
            cumulative = _compute_binomial_cdf(floor(n * level), n, distribution.loss(h))
            law[h], previous = cumulative - previous, cumulative
            if cumulative == 1:
                break
        return Law.from_slices(distribution, n, [(fmpq(1), law)])

    def _find_first_index(self, loss: Callable[[Hypothesis], Fraction]) -> int:
        meeting = (i for i, h in enumerate(self.order) if loss(h) <= self.levels[i])
        return next(meeting, len(self.order) - 1)


def order_thresholds(H: HypothesisClass) -> list[Hypothesis] | None:
    """The concepts in an order along which no point changes its label twice, if there is one.

    It begins at the end with more positive points.
    """
    concepts = list(H)
    end = max(concepts, key=lambda h: len(h ^ concepts[0]))
    concepts.sort(key=lambda h: len(h ^ end))
    if len(concepts) < 2 or not all(g ^ end < h ^ end for g, h in pairwise(concepts)):
        return None
    return concepts if len(concepts[0]) >= len(concepts[-1]) else concepts[::-1]


def _compute_binomial_cdf(max_count: int, n: int, probability: Fraction) -> fmpq:
    if probability in (0, 1):
        return to_flint(1 - probability)  # `max_count` is below n
    hit, miss = probability.numerator, probability.denominator - probability.numerator
    total = term = fmpz(miss) ** n
    for count in range(max_count):
        term = term * ((n - count) * hit) // ((count + 1) * miss)
        total += term
    return fmpq(total, fmpz(probability.denominator) ** n)
