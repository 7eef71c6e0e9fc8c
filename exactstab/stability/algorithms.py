"""Algorithms whose stability is known, from section 4 of Feldman and Vondrák (2019).

Every parameter is a number or a formula in n. The losses are convex and `lipschitz`-Lipschitz on a convex
body, which lies in a ball of the given `radius`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from flint import arb, fmpq

from exactstab.errors import InputError
from exactstab.kernel.bound import MAX_COUNT, bound_overuse_probability
from exactstab.kernel.logic.terms import Op, Term, get_integer_value, le, make_term, number
from exactstab.lemmas import Lemma
from exactstab.proofs.bounds import algorithms as known
from exactstab.report.kinds.bound import format_parameter_name
from exactstab.stability.derivation import prove_closed_formula
from exactstab.stability.quantities import (
    approximate_term,
    convert_to_numeral,
    fold_constants,
    parse_formula,
    parse_integer,
    parse_positive,
    round_to_digits,
    shorten_term,
)
from exactstab.stability.rates import bound_step_sizes, find_max_term

_BETA_SHARES = (1 / 2, 1 / 10, 1 / 100)  # of delta, for runs that use a sample too often


@dataclass(frozen=True)
class StabilityAnalysis:
    """The values that the kernel's entry for an algorithm takes, and the statements that bound it."""

    algorithm: str
    values: Mapping[str, Term]
    stability: Lemma
    suboptimality: Lemma | None = None


@dataclass(frozen=True)
class Algorithm:
    def generate_analyses(self, n: int, delta: Term) -> Iterator[StabilityAnalysis]:
        """Yield one or more stability analyses for `n` samples and failure probability `delta`."""
        raise NotImplementedError

    @property
    def sample_size_multiple(self) -> int:
        """A search for n tries only multiples of this."""
        return 1


@dataclass(frozen=True)
class _ConvexAlgorithm(Algorithm):
    lipschitz: object = field(default=1, kw_only=True)

    def _parse_parameters(self, n: int, *names: str) -> dict[str, Term]:
        return {
            name: parse_positive(
                getattr(self, name), f"the {format_parameter_name(name)}", allow_zero=name == "smoothness", n=n
            )
            for name in ("lipschitz", *names)
        }


@dataclass(frozen=True)
class StronglyConvexERM(_ConvexAlgorithm):
    """The exact minimiser of the empirical loss, where each loss is strongly convex (Theorem 4.1)."""

    strong_convexity: object

    def generate_analyses(self, n: int, delta: Term) -> Iterator[StabilityAnalysis]:
        yield StabilityAnalysis("erm", self._parse_parameters(n, "strong_convexity"), known.erm, known.erm_minimises)


@dataclass(frozen=True)
class RegularisedERM(_ConvexAlgorithm):
    """The exact minimiser of the empirical loss plus `regularisation/2 * |w|^2` (Corollary 1.2)."""

    regularisation: object
    radius: object = field(default=1, kw_only=True)

    def generate_analyses(self, n: int, delta: Term) -> Iterator[StabilityAnalysis]:
        values = self._parse_parameters(n, "regularisation", "radius")
        yield StabilityAnalysis("regularised_erm", values, known.regularised_erm, known.regulariser)


@dataclass(frozen=True)
class PrivatePrediction(Algorithm):
    """The expected loss of an `epsilon`-differentially private prediction (Theorem 4.10)."""

    epsilon: object

    def generate_analyses(self, n: int, delta: Term) -> Iterator[StabilityAnalysis]:
        values = {"epsilon": parse_positive(self.epsilon, "epsilon", allow_zero=True, n=n)}
        yield StabilityAnalysis("private_prediction", values, known.private_prediction)


@dataclass(frozen=True, kw_only=True)
class _DescentAlgorithm(_ConvexAlgorithm):
    smoothness: object

    def _parse_smooth_parameters(self, n: int, max_step: Term) -> dict[str, Term]:
        values = self._parse_parameters(n, "smoothness")
        if not prove_closed_formula(le(max_step * values["smoothness"], 2)):
            sizes = (
                f"{approximate_term(max_step):.6g} is above 2/sigma = {2 / approximate_term(values['smoothness']):.6g}"
            )
            raise InputError(f"A step of {sizes}, where descent can be unstable. Use a smaller step.")
        return values

    def _analyze_rates(self, n: int, max_step: Term, norm: Term) -> StabilityAnalysis:
        values = self._parse_smooth_parameters(n, max_step) | {
            "largest_step": max_step,
            "rate_norm": shorten_term(norm),
        }
        return StabilityAnalysis("descent_with_rates", values, known.descent_with_rates)


@dataclass(frozen=True, kw_only=True)
class DescentWithRates(_DescentAlgorithm):
    """Projected descent in which step t gives sample i the rate `rates[t][i]` (Lemma 4.3)."""

    rates: Sequence[Sequence[object]]

    def generate_analyses(self, n: int, delta: Term) -> Iterator[StabilityAnalysis]:
        if not len(self.rates) or any(len(step) != n for step in self.rates):
            raise InputError(f"Give one or more steps, each with a rate for every one of the {n} samples.")
        rates = [[parse_positive(rate, "a rate", allow_zero=True, n=n) for rate in step] for step in self.rates]
        max_step, norm = (
            find_max_term(make_term(Op.ADD, *row) for row in rows) for rows in (rates, zip(*rates, strict=True))
        )
        yield self._analyze_rates(n, max_step, norm)


@dataclass(frozen=True, kw_only=True)
class FullBatchDescent(_DescentAlgorithm):
    """Projected gradient descent on the whole dataset (Corollary 4.4).

    `step` may be a list, or a formula in t = 1, ..., `steps`. A constant step of at most 1/`smoothness`
    also bounds the excess loss.
    """

    step: object
    steps: object = None
    radius: object = 1

    def generate_analyses(self, n: int, delta: Term) -> Iterator[StabilityAnalysis]:
        steps = _parse_count(self.steps, self.step, "steps", n)
        sizes = bound_step_sizes(self.step, steps, n)
        if not sizes.is_constant:
            yield self._analyze_rates(n, sizes.maximum, sizes.total / number(n))
            return
        values = self._parse_smooth_parameters(n, sizes.maximum) | {"step": sizes.maximum, "steps": number(steps)}
        values |= self._parse_parameters(n, "radius")
        yield StabilityAnalysis("gradient_descent", values, known.gradient_descent, known.convergence)


@dataclass(frozen=True, kw_only=True)
class _StochasticAlgorithm(_DescentAlgorithm):
    step: object
    batch: object = 1
    passes: object = None

    def _parse_batch_size(self, n: int) -> int:
        return parse_integer(self.batch, "the batch size", n, n=n)


@dataclass(frozen=True, kw_only=True)
class ShuffledSGD(_StochasticAlgorithm):
    """Projected SGD in which each pass uses every sample once, in any order that ignores the data.

    `step` may be a list, or a formula in the pass t, of each pass's largest step. A short last batch gives
    its samples more weight, and so costs stability, unless it is dropped.
    """

    drop_last: bool = False

    def generate_analyses(self, n: int, delta: Term) -> Iterator[StabilityAnalysis]:
        batch, passes = self._parse_batch_size(n), _parse_count(self.passes, self.step, "passes", n)
        min_batch_size, sizes = batch if self.drop_last else n % batch or batch, bound_step_sizes(self.step, passes, n)
        if not sizes.is_constant:
            yield self._analyze_rates(n, sizes.maximum, sizes.total / number(min_batch_size))
            return
        counts = {"step": sizes.maximum, "smallest_batch": number(min_batch_size), "passes": number(passes)}
        yield StabilityAnalysis(
            "shuffled_sgd", self._parse_smooth_parameters(n, sizes.maximum) | counts, known.shuffled_sgd
        )

    @property
    def sample_size_multiple(self) -> int:
        batch = get_integer_value(fold_constants(parse_formula(self.batch, "the batch size", "n")))
        return max(1, batch) if batch and not self.drop_last else 1


@dataclass(frozen=True, kw_only=True)
class SGDWithReplacement(_StochasticAlgorithm):
    """Projected SGD in which each step draws `batch` distinct samples afresh (Theorem 4.5).

    Give `steps`, or `passes` for passes * n / batch steps. If `step` varies, its largest value counts.
    """

    steps: object = None

    def generate_analyses(self, n: int, delta: Term) -> Iterator[StabilityAnalysis]:
        batch = self._parse_batch_size(n)
        steps = self._parse_step_count(n, batch)
        step = bound_step_sizes(self.step, steps, n).maximum
        values = self._parse_smooth_parameters(n, step) | {"step": step, "batch": number(batch), "steps": number(steps)}
        limits = (arb(approximate_term(delta) * share) for share in _BETA_SHARES)
        for uses in sorted({_find_min_use_count(n, batch, steps, limit) for limit in limits}):
            probability = bound_overuse_probability(n, batch, steps, uses)
            beta = convert_to_numeral(round_to_digits(probability.fmpq() * (1 + fmpq(1, 10**9)), 3))
            usage_values = {"uses": number(uses), "beta": beta}
            yield StabilityAnalysis("sgd_with_replacement", values | usage_values, known.sgd_with_replacement)

    def _parse_step_count(self, n: int, batch: int) -> int:
        if self.passes is None:
            return _parse_count(self.steps, self.step, "steps (or passes)", n)
        if self.steps is not None:
            raise InputError("The number of steps follows from the passes. Give one of the two.")
        draws = parse_positive(self.passes, "the number of passes", n=n) * n / number(batch)
        return parse_integer(-make_term(Op.FLOOR, -draws), "the number of steps", MAX_COUNT)


def _find_min_use_count(n: int, batch: int, steps: int, limit: arb) -> int:
    """The smallest use count that some sample exceeds with probability at most `limit`, by exponential search."""
    low, gap = max(0, steps * batch // n - 1), 1
    while low + gap < steps and not bound_overuse_probability(n, batch, steps, low + gap) <= limit:
        gap *= 2
    high = min(steps, low + gap)
    while high - low > 1:  # `bisect` takes no index above 2^63
        middle = (low + high) // 2
        low, high = (low, middle) if bound_overuse_probability(n, batch, steps, middle) <= limit else (middle, high)
    return high


def _parse_count(count: object, step: object, description: str, n: int) -> int:
    if count is None:
        if not isinstance(step, list | tuple):
            raise InputError(f"The number of {description} is missing. Give it, or list the step sizes.")
        count = len(step)
    return parse_integer(count, f"the number of {description}", MAX_COUNT, n=n)
