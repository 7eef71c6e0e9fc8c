"""The learners behind LR <= d on d points (Chase, Moran and Yehudayoff 2023, Section 6.1)."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from math import ceil, factorial, lcm

from flint import fmpq, fmpz, fmpz_poly

from exactstab.classes import HypothesisClass
from exactstab.kernel.classes.table import Example
from exactstab.replicability.learners.law import Law, Slice
from exactstab.replicability.learners.protocol import Learner, Lottery, level_sets
from exactstab.replicability.learners.samples import Distribution, Hypothesis, Sample
from exactstab.runtime.rationals import Number, ceil_scaled_log, parse_proportion, to_flint

_MAX_WORK = 10**10  # roughly, bits handled by the closed form


class _CutoffLearner(Learner):
    """Keeps the labels of the frequent examples, and says + elsewhere. The cutoff is at most eps/(2d)."""

    def __init__(self, H: HypothesisClass, eps: Number) -> None:
        self.concepts, self.eps = H, parse_proportion(eps, "eps")
        self._points = frozenset(H.points)
        self._max_cutoff = self.eps / (2 * len(self._points))

    @property
    def name(self) -> str:
        return f"{super().name}(eps={self.eps})"

    def list_for(self, distribution: Distribution) -> list[Hypothesis]:
        """At most d hypotheses: those of loss below eps that keep the j heaviest examples, j >= 1."""
        self.validate_examples(distribution.masses)
        ranked = sorted(distribution.masses, key=distribution.masses.__getitem__, reverse=True)
        prefixes = dict.fromkeys(self._build_hypothesis(ranked[: j + 1]) for j in range(len(ranked)))
        return [h for h in prefixes if distribution.loss(h) < self.eps]

    def _build_hypothesis(self, examples: Iterable[Example]) -> Hypothesis:
        return self._points.difference(point for point, label in examples if label == "-")


class CubeLearner(_CutoffLearner):
    """The cutoff is uniform on (0, eps/(2d)]. It learns any class on d points, with any outputs.

    Parameters
    ----------
    H : HypothesisClass
        The concept class.
    eps : Fraction, float or str
        The accuracy, in (0, 1].
    """

    def __call__(self, sample: Sample) -> Lottery:
        kept = level_sets(sample.frequencies(), self._max_cutoff)
        return Lottery((self._build_hypothesis(examples), length) for examples, length in kept)

    def sample_size(self, delta: Number) -> int:
        """2 d^3/(eps delta^2) examples put the output on the list with probability 1 - delta."""
        return ceil(2 * len(self._points) ** 3 / (self.eps * parse_proportion(delta, "delta") ** 2))

    def closed_form(self, distribution: Distribution, n: int) -> Law | None:
        negative = {e: to_flint(mass) for e, mass in distribution.masses.items() if e[1] == "-"}
        if not negative:
            return Law.from_slices(distribution, n, iter([(fmpq(1), {self._points: fmpq(1)})]))
        bits = n * sum(mass.height_bits() for mass in negative.values())
        work = 2 ** len(negative) * len(negative) * ceil(n * self._max_cutoff) ** 2 * (bits + 10**4)
        return Law.from_slices(distribution, n, self._generate_slices(negative, n)) if work <= _MAX_WORK else None

    def _generate_slices(self, negative: dict[Example, fmpq], n: int) -> Iterator[Slice]:
        """While n * cutoff is in (m - 1, m], an example is dropped if it is drawn fewer than m times."""
        max_count = to_flint(n * self._max_cutoff)
        sets = [[e for i, e in enumerate(negative) if mask >> i & 1] for mask in range(2 ** len(negative))]
        for m in range(1, int(max_count.ceil()) + 1):
            dropped = [_compute_rarity_probability([negative[e] for e in examples], m, n) for examples in sets]
            for bit in (1 << i for i in range(len(negative))):  # from "at least these" to "exactly these"
                for mask in range(len(sets)):
                    if not mask & bit:
                        dropped[mask] -= dropped[mask | bit]
            law = dict(zip(map(self._build_hypothesis, reversed(sets)), dropped, strict=True))
            yield (min(max_count, fmpq(m)) - (m - 1)) / max_count, law


def _compute_rarity_probability(masses: list[fmpq], m: int, n: int) -> fmpq:
    """The probability that in n draws each of these examples comes fewer than m times."""
    denominator = lcm(*(int(mass.q) for mass in masses))
    weights, series = [(mass * denominator).p for mass in masses], fmpz_poly([1])
    for weight in weights:  # (m - 1)! times the first m terms of exp(weight * x)
        terms = [fmpz(factorial(m - 1))]
        for count in range(1, m):
            terms.append(terms[-1] * weight // count)
        series *= fmpz_poly(terms)
    rest, total, falling_factorial = fmpz(denominator) - sum(weights), fmpz(), fmpz(1)
    for draws, coefficient in enumerate(series.coeffs()):  # by Horner's rule; the degree is below n
        total = total * rest + falling_factorial * coefficient
        falling_factorial *= n - draws
    total = total // factorial(m - 1) ** len(masses) * rest ** (n - series.degree())
    return fmpq(total, fmpz(denominator) ** n)


class DeterministicCubeLearner(_CutoffLearner):
    """The cutoff lies in the widest gap that the frequencies leave in [0, eps/(2d)].

    Parameters
    ----------
    H : HypothesisClass
        The concept class.
    eps : Fraction, float or str
        The accuracy, in (0, 1].
    """

    def __call__(self, sample: Sample) -> Hypothesis:
        frequencies = sample.frequencies()
        levels = [Fraction(), *sorted(f for f in frequencies.values() if f < self._max_cutoff), self._max_cutoff]
        _, cutoff = max(pairwise(levels), key=lambda gap: gap[1] - gap[0])
        return self._build_hypothesis(example for example, f in frequencies.items() if f >= cutoff)

    def sample_size(self, delta: Number) -> int:
        """8 d^4 ln(2d/delta)/eps^2 examples put the output on the list with probability 1 - delta."""
        d = len(self._points)
        return ceil_scaled_log(8 * d**4 / self.eps**2, 2 * d / parse_proportion(delta, "delta"))
