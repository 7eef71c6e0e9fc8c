"""Parsing the arguments of `bound` into kernel settings, and evaluating the bounds without proofs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from exactstab.errors import InputError
from exactstab.kernel.bound import BoundSetting
from exactstab.kernel.logic.terms import Term, lt, number, substitute_variables
from exactstab.lemmas import Lemma
from exactstab.stability.algorithms import Algorithm, StabilityAnalysis
from exactstab.stability.catalog import CandidateBound, ScheduleSpec, generate_candidates
from exactstab.stability.derivation import Values, prove_closed_formula
from exactstab.stability.quantities import approximate_term, parse_integer, parse_positive, parse_quantity, shorten_term

MAX_SAMPLES = 10**30
_MAX_MAGNITUDE = 1.000001e60  # of gamma, delta and their inverses, as the search for a schedule is in floats


@dataclass(frozen=True)
class BoundProblem:
    """The unparsed arguments of `bound`. Either `gamma` or `algorithm` is set."""

    n: object
    gamma: object
    delta: object
    algorithm: Algorithm | None
    loss_range: tuple[object, object]
    schedule: ScheduleSpec

    @property
    def sample_size_multiple(self) -> int:
        """A search for n tries only multiples of this."""
        return self.algorithm.sample_size_multiple if self.algorithm else 1

    def parse_variants(self) -> Iterator[ParsedProblem]:
        n = parse_integer(self.n, "n", MAX_SAMPLES)
        values = {"n": number(n), "delta": parse_delta(self.delta, n=n), **self._parse_loss_range(n)}
        if self.algorithm is None:
            values["gamma"] = parse_positive(self.gamma, "gamma", allow_zero=True, n=n)
            yield ParsedProblem(BoundSetting(None, values), None, self.schedule)
            return
        for analysis in self.algorithm.generate_analyses(n, values["delta"]):
            setting = BoundSetting(analysis.algorithm, {**values, **analysis.values})
            _, gamma = instantiate_rule(analysis.stability, setting.create_algorithm_term("Stability"))
            yield ParsedProblem(update_setting(setting, gamma=shorten_term(gamma)), analysis, self.schedule)

    def select_best_variant(self) -> ParsedProblem:
        variants = list(self.parse_variants())
        return min(variants, key=lambda each: min(each.approximate_bounds().values())) if variants[1:] else variants[0]

    def _parse_loss_range(self, n: int) -> dict[str, Term]:
        if not isinstance(self.loss_range, tuple | list) or len(self.loss_range) != 2:
            raise InputError(f"The range of the loss is {self.loss_range!r}. Give its two ends, as (0, 1).")
        low, high = (parse_quantity(end, "an end of the loss's range", n=n) for end in self.loss_range)
        if not prove_closed_formula(lt(low, high)):
            ends = f"{approximate_term(low):.6g} to {approximate_term(high):.6g}"
            raise InputError(f"The loss ranges from {ends}. Give the lower end first, and a higher one next.")
        return {"low": low, "high": high}


@dataclass(frozen=True)
class ParsedProblem:
    """A problem with exact values, under one stability analysis."""

    setting: BoundSetting
    analysis: StabilityAnalysis | None
    schedule: ScheduleSpec

    def __post_init__(self) -> None:
        validate_magnitude(self._gamma, "gamma, for losses scaled to [0, 1],")

    @cached_property
    def _gamma(self) -> Term:
        return self.setting.scale_term(self.setting.values["gamma"])

    def generate_candidates(self, delta: Term | None = None) -> Iterator[tuple[str, CandidateBound]]:
        return generate_candidates(
            self.setting.values["n"], self._gamma, delta or self.setting.confidence, self.schedule
        )

    def get_scaled_bound(self, candidate: CandidateBound) -> Term:
        """The bound, in the units of the loss."""
        return candidate.value * self.setting.width

    def approximate_bounds(self) -> dict[str, float]:
        return {
            name: approximate_term(self.get_scaled_bound(candidate)) for name, candidate in self.generate_candidates()
        }


def validate_magnitude(term: Term, description: str) -> None:
    if (size := approximate_term(term)) and not 1 / _MAX_MAGNITUDE <= size <= _MAX_MAGNITUDE:
        raise InputError(f"The value of {description} is {size:.6g}. Keep it from 1e-60 to 1e60, the limits.")


def parse_delta(value: object, n: int) -> Term:
    delta = parse_positive(value, "delta", n=n)
    if not (approximate_term(delta) >= 1 / _MAX_MAGNITUDE and prove_closed_formula(lt(delta, 1))):
        remedy = "Give the probability that the bound may fail: below 1, and at least 1e-60."
        raise InputError(f"The value of delta is {approximate_term(delta):.6g}. {remedy}")
    return delta


def instantiate_rule(rule: Lemma, application: Term) -> tuple[Values, Term]:
    """The values at which a rule bounds this application, and its bound there."""
    left, right = rule.statement.conclusions[0].args
    values = {variable.label: value for variable, value in zip(left.args, application.args, strict=True)}
    return values, substitute_variables(right, values)


def update_setting(setting: BoundSetting, **values: Term) -> BoundSetting:
    return BoundSetting(setting.algorithm, {**setting.values, **values})
