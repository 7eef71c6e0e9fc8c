"""Learners with a small empirical loss: plain ERM, and the wrapper of Lemma 8."""

from random import Random

from exactstab.classes import HypothesisClass
from exactstab.errors import InputError
from exactstab.replicability.learners.protocol import Learner, Lottery, Rule, as_learner
from exactstab.replicability.learners.samples import Distribution, Hypothesis, Sample
from exactstab.runtime.rationals import Number, ceil_scaled_log, parse_proportion


class ERM(Learner):
    """The first concept of the class with the least empirical loss."""

    def __init__(self, H: HypothesisClass) -> None:
        self.concepts, self._concept_list = H, list(H)

    def __call__(self, sample: Sample) -> Hypothesis:
        if consistent := self.concepts and self.concepts.table().compute_version_space(sample.counts):
            return self._concept_list[(consistent & -consistent).bit_length() - 1]
        return min(self._concept_list, key=sample.loss)


class EmpiricalLearner(Learner):
    """Replaces an output of empirical loss above `eps + slack` by that of ERM.

    This is Lemma 8 of Chase, Moran and Yehudayoff 2023. A proper learner stays proper.

    Parameters
    ----------
    learner : Learner or callable
        A function from a `Sample` to a hypothesis or a `Lottery`.
    H : HypothesisClass
        The concept class.
    eps, slack : Fraction, float or str
        The accuracy, and the excess empirical loss that is allowed. Both are in (0, 1].
    """

    def __init__(self, learner: Rule, H: HypothesisClass, eps: Number, slack: Number) -> None:
        self.base, self.concepts, self._erm = as_learner(learner), H, ERM(H)
        self.eps, self.slack = parse_proportion(eps, "eps"), parse_proportion(slack, "slack")

    @property
    def name(self) -> str:
        return f"{super().name}({self.base.name}, eps={self.eps}, slack={self.slack})"

    def __call__(self, sample: Sample) -> Lottery:
        return Lottery(
            (self._replace_if_inaccurate(h, sample), length) for h, length in self.base.get_lottery(sample).pieces
        )

    def draw_output(self, sample: Sample, randomness: Random) -> Hypothesis:
        return self._replace_if_inaccurate(self.base.draw_output(sample, randomness), sample)

    def list_for(self, distribution: Distribution) -> list[Hypothesis]:
        """The list of the base learner."""
        if not hasattr(self.base, "list_for"):
            raise InputError(f"{self.base.name} states no list. Take one from exact_law().shortest_list().")
        return list(self.base.list_for(distribution))

    def sample_size(self, delta: Number) -> int:
        """With ln(2/delta)/(2 slack^2) examples, an output of loss <= eps loses probability < delta."""
        return ceil_scaled_log(1 / (2 * self.slack**2), 2 / parse_proportion(delta, "delta"))

    def _replace_if_inaccurate(self, h: Hypothesis, sample: Sample) -> Hypothesis:
        return h if sample.loss(h) <= self.eps + self.slack else self._erm(sample)
