"""From global stability to list replicability (Chase, Moran and Yehudayoff 2023, Proposition 11)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from math import floor
from random import Random

from flint import fmpq

from exactstab.errors import InputError
from exactstab.kernel.classes.samples import compute_group_probabilities, generate_count_vectors, is_enumerable
from exactstab.kernel.classes.table import Example
from exactstab.replicability.learners.exact import exact_law, require_enumerable
from exactstab.replicability.learners.law import Law
from exactstab.replicability.learners.protocol import Learner, Rule, as_learner
from exactstab.replicability.learners.samples import Distribution, Hypothesis, OutOfReach, Sample, enumerate_samples
from exactstab.runtime.rationals import Number, ceil_scaled_log, parse_integer, parse_proportion, to_flint

_COST_FACTOR = 4  # relative to a plain sum: the probability of each count vector is stored


class Booster(Learner):
    """Converts a globally stable learner to one with lists of at most 1/`rho` hypotheses of loss at most 2 `eps`.

    It runs `learner` on disjoint batches. It outputs the most common result that is frequent and has a small loss
    on a holdout, or else the first result.

    Parameters
    ----------
    learner : Learner or callable
        A learner that is (`eps`, `rho`)-globally stable on `batch` examples.
    batch : int
        The sample size of each run.
    eps, rho, delta : Fraction, float or str
        The accuracy, the stability, and the probability of an output that is not on the list. All are in (0, 1].
    runs, holdout : int, optional
        Override the number of runs and the holdout size that the guarantee needs.
    """

    def __init__(
        self,
        learner: Rule,
        batch: int,
        *,
        eps: Number,
        rho: Number,
        delta: Number,
        runs: int | None = None,
        holdout: int | None = None,
    ) -> None:
        self.base, self.batch = as_learner(learner), parse_integer(batch, "batch")
        self.eps, self.rho = parse_proportion(eps, "eps"), parse_proportion(rho, "rho")
        delta = parse_proportion(delta, "delta")
        self.list_size = floor(1 / self.rho)
        alpha = self.rho - Fraction(1, self.list_size + 1)
        self._min_frequency = self.rho - alpha / 2
        self.runs = ceil_scaled_log(8 / alpha**2, 4 / delta) if runs is None else parse_integer(runs, "runs")
        required_holdout = ceil_scaled_log(2 / self.eps**2, 4 * self.list_size / delta)
        self.holdout = required_holdout if holdout is None else parse_integer(holdout, "holdout")

    @property
    def name(self) -> str:
        return f"{super().name}({self.base.name}, eps={self.eps}, rho={self.rho})"

    def sample_size(self) -> int:
        return self.runs * self.batch + self.holdout

    def list_for(self, distribution: Distribution) -> list[Hypothesis]:
        """The outputs of the base learner with probability above 1/(L + 1) and loss at most 2 eps."""
        accurate = exact_law(self.base, distribution, self.batch).accurate(2 * self.eps)
        return [h for h, probability in accurate.items() if probability * (self.list_size + 1) > 1]

    def validate_examples(self, examples: Iterable[Example]) -> None:
        self.base.validate_examples(examples)

    def __call__(self, sample: Sample) -> Hypothesis:
        raise OutOfReach("The booster reads the order of its sample. Call run(), exact_law() or simulate().")

    def draw_output(self, sample: Sample, randomness: Random) -> Hypothesis:
        self._require_sample_size(sample.size)
        examples, batch = sample.examples, self.batch
        batches = (examples[run * batch : (run + 1) * batch] for run in range(self.runs))
        results = [self.base.draw_output(Sample.from_examples(part), randomness) for part in batches]
        passing = self._filter_by_holdout(set(results), Sample.from_examples(examples[-self.holdout :]))
        chosen = self._select_output(Counter(results), passing)
        return results[0] if chosen is None else chosen

    def closed_form(self, distribution: Distribution, n: int) -> Law:
        """The count vector of the runs is multinomial, and independent of the holdout."""
        self._require_sample_size(n)
        single = exact_law(self.base, distribution, self.batch).probabilities
        masses = list(map(to_flint, single.values()))
        if not is_enumerable(self.runs * _COST_FACTOR, masses):
            raise OutOfReach(f"The exact law of {self.runs:,} runs is out of reach. Use fewer, or simulate().")
        count_maps = [dict(zip(single, c, strict=True)) for c in generate_count_vectors(self.runs, len(single))]
        weights = compute_group_probabilities(self.runs, masses, range(len(count_maps)))
        slices = []
        for passing, probability in self._compute_holdout_law(single, distribution).items():
            law: dict[Hypothesis, fmpq] = defaultdict(fmpq)
            for index, counts in enumerate(count_maps):
                chosen = self._select_output(counts, passing)
                for h, count in (counts if chosen is None else {chosen: self.runs}).items():
                    law[h] += weights[index] * fmpq(count, self.runs)
            slices.append((probability, law))
        return Law.from_slices(distribution, n, slices, shared=False)

    def _compute_holdout_law(
        self, outputs: Collection[Hypothesis], distribution: Distribution
    ) -> dict[frozenset[Hypothesis], fmpq]:
        """The law of the set of outputs that pass."""
        require_enumerable(distribution, self.holdout)
        indices: dict[frozenset[Hypothesis], int] = {}
        samples = enumerate_samples(distribution.masses, self.holdout)
        groups = [indices.setdefault(self._filter_by_holdout(outputs, sample), len(indices)) for sample in samples]
        weights = compute_group_probabilities(self.holdout, list(map(to_flint, distribution.masses.values())), groups)
        return {passing: weights[index] for passing, index in indices.items()}

    def _filter_by_holdout(self, outputs: Iterable[Hypothesis], holdout: Sample) -> frozenset[Hypothesis]:
        return frozenset(h for h in outputs if 2 * holdout.loss(h) <= 3 * self.eps)

    def _select_output(self, counts: Mapping[Hypothesis, int], passing: Iterable[Hypothesis]) -> Hypothesis | None:
        frequent = (h for h in passing if counts[h] >= self._min_frequency * self.runs)
        return min(frequent, key=lambda h: (-counts[h], sorted(h)), default=None)

    def _require_sample_size(self, n: int) -> None:
        if n < self.sample_size():
            raise InputError(f"The booster has {n:,} examples. Give it {self.sample_size():,} or more.")
