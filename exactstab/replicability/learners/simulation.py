"""Estimates with confidence intervals, for where the exact law is out of reach."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import log, sqrt
from random import Random

import numpy as np

from exactstab.errors import InputError
from exactstab.replicability.learners.exact import prepare_learner
from exactstab.replicability.learners.protocol import Rule
from exactstab.replicability.learners.samples import Distribution, Hypothesis, parse_hypothesis
from exactstab.report.laws import format_law
from exactstab.runtime.rationals import parse_integer


@dataclass(frozen=True)
class Estimate:
    """A simulated probability. The true one lies in `low`..`high` with the requested confidence."""

    value: float
    low: float
    high: float

    def __contains__(self, probability: float) -> bool:
        return self.low <= probability <= self.high

    def __str__(self) -> str:
        return f"{self.value:.4f} ({self.low:.4f} to {self.high:.4f})"


@dataclass(frozen=True, repr=False)
class Simulation:
    """Each interval is Hoeffding's, and holds by itself with probability `confidence`."""

    distribution: Distribution
    n: int
    confidence: float
    runs: tuple[Hypothesis, ...]
    """Independent outputs."""
    replicated: int
    """How many of them came again from a fresh sample and the same internal randomness."""

    def __getitem__(self, h: Iterable[object]) -> Estimate:
        return self.probability([h])

    def probability(self, outputs: Iterable[Iterable[object]]) -> Estimate:
        """That the output is one of these, which should be chosen without looking at the runs."""
        requested = set(map(parse_hypothesis, outputs))
        return self._estimate_probability(sum(h in requested for h in self.runs), len(self.runs))

    @property
    def stability(self) -> Estimate:
        """Twice the width covers all outputs at once, by the Dvoretzky-Kiefer-Wolfowitz inequality."""
        return self._estimate_probability(max(Counter(self.runs).values()), len(self.runs), widths=2)

    @property
    def collision(self) -> Estimate:
        pairs = list(zip(self.runs[::2], self.runs[1::2], strict=False))
        return self._estimate_probability(sum(first == second for first, second in pairs), len(pairs))

    @property
    def replicability(self) -> Estimate:
        return self._estimate_probability(self.replicated, len(self.runs))

    def _estimate_probability(self, successes: int, trials: int, widths: int = 1) -> Estimate:
        value, margin = successes / trials, widths * sqrt(log(2 / (1 - self.confidence)) / (2 * trials))
        return Estimate(value, max(0.0, value - margin), min(1.0, value + margin))

    def __repr__(self) -> str:
        trials = len(self.runs)
        rows = [
            (h, self._estimate_probability(successes, trials), self.distribution.loss(h))
            for h, successes in Counter(self.runs).most_common()
        ]
        measures = {
            "Stability": self.stability,
            "Collision probability": self.collision,
            "Replicability": self.replicability,
        }
        title = f"Simulation at n = {self.n:,}, not exact: {trials:,} runs, {100 * self.confidence:g}% intervals"
        return format_law(title, rows, measures)


def simulate(
    learner: Rule, distribution: Distribution, n: int, *, trials: int = 10_000, confidence: float = 0.99, seed: int = 0
) -> Simulation:
    """Run the learner on `trials` pairs of samples. The two runs of a pair share their randomness.

    Parameters
    ----------
    learner : Learner or callable
        A function from a `Sample` to a hypothesis or a `Lottery`.
    distribution : Distribution
        The distribution of the examples.
    n : int
        The sample size.
    trials : int
        The number of pairs, at least 2.
    confidence : float
        The probability, in (0, 1), that each interval contains the true value.
    seed : int
        The seed of the samples and of the internal randomness.

    Returns
    -------
    Simulation
        Estimates with Hoeffding confidence intervals.

    Raises
    ------
    InputError
        If `trials` or `confidence` is out of range, or the learner rejects `distribution`.

    Examples
    --------
    >>> from exactstab import families, learners
    >>> D = Distribution({("1", "+"): "1/2", ("2", "+"): "1/2"})
    >>> 0.75 in simulate(learners.ERM(families.cube(2)), D, n=3, trials=100).stability
    True
    """
    learner, generator = prepare_learner(learner, distribution), np.random.default_rng(seed)
    if parse_integer(trials, "trials") < 2 or not 0 < confidence < 1:
        remedy = "A simulation needs 2 trials or more, and a confidence between 0 and 1."
        raise InputError(f"trials={trials}, confidence={confidence}. {remedy}")
    pairs = [
        [learner.draw_output(distribution.sample(n, generator), Random(shared)) for _ in range(2)]
        for shared in generator.integers(2**63, size=trials).tolist()
    ]
    replicated = sum(first == second for first, second in pairs)
    return Simulation(distribution, n, confidence, tuple(first for first, _ in pairs), replicated)
