"""The bounds on the estimation error that apply at given n, gamma and delta, for losses in [0, 1].

Their formulas and ranges are read from the statements that they cite.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, log, sqrt
from typing import Literal

from exactstab.errors import InputError
from exactstab.kernel.bound import X, get_published_formulas
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Term, get_integer_value, le, number, substitute_variables
from exactstab.lemmas import Lemma
from exactstab.lemmas.obligations import find_applications
from exactstab.proofs.bounds import tails
from exactstab.proofs.uniform_stability.rules import leave_one_out
from exactstab.prover.algebra.terms import replace_subterms
from exactstab.prover.builder.facts import Fact
from exactstab.stability.derivation import Derivation, Values, find_failed_condition
from exactstab.stability.quantities import approximate_term, convert_to_numeral, round_to_digits
from exactstab.stability.schedules import Schedule, Step, build_paper_schedule
from exactstab.stability.tuning import tune_schedule

type ScheduleSpec = Literal["tuned", "paper"] | Sequence[Step]
_MOMENT_ITERATIONS = 12  # of the iteration for the best moment


@dataclass(frozen=True)
class CandidateBound:
    """A statement with the hypothesis `x > threshold`, at values for its other variables."""

    rule: Lemma
    values: Values
    schedule: Schedule | None = None  # for the value of D in the threshold
    weakened: Term | None = None  # a published formula that is at least the threshold

    @property
    def threshold(self) -> Term:
        (side,) = (each.args[0] for each in self.rule.statement.hypotheses if each.args[-1] is X)
        side = substitute_variables(side, self.values)
        if self.schedule is None:
            return side
        return replace_subterms(side, dict.fromkeys(find_applications([side]), self.schedule.value))

    @property
    def value(self) -> Term:
        return self.weakened or self.threshold

    def prove_statement(self, name: str, statement: Statement) -> Lemma:
        """A statement that bounds Tail for each x above a number."""
        recursion = self.schedule and self.schedule.prove_bound(f"{name}, D")
        derivation = Derivation(name, statement)
        premises: list[Fact] = derivation.cite_lemma(recursion, {}) if recursion else []
        premises.append(derivation.require_closed_fact(le(self.threshold, statement.hypotheses[0].args[0])))
        return derivation.conclude_proof(*derivation.cite_lemma(self.rule, self.values, *premises, *derivation.given))


def build_schedule(start: Term, steps: ScheduleSpec) -> Schedule:
    if steps == "tuned":
        steps = tune_schedule(start)
    elif steps == "paper":
        steps = build_paper_schedule(start)
    elif isinstance(steps, str):
        raise InputError(f"There is no schedule named {steps}. Choose tuned or paper.")
    return Schedule(start, steps)


def generate_candidates(
    n: Term, gamma: Term, delta: Term, steps: ScheduleSpec = "tuned"
) -> Iterator[tuple[str, CandidateBound]]:
    """Yield each applicable bound with its free parameters optimized. The slowest to compute is last."""
    values = {"n": n, "gamma": gamma, "delta": delta}
    trivial, blocks = CandidateBound(tails.trivial, values), _optimize_block_count(values)
    yield "trivial", trivial
    yield "variance", CandidateBound(tails.variance, values)
    yield "blocks", blocks
    yield "bousquet_elisseeff", CandidateBound(tails.blocks, {**values, "m": n})
    published = get_published_formulas(n, gamma, delta)["feldman_vondrak_2018"]
    yield "feldman_vondrak_2018", replace(min(trivial, blocks, key=approximate_candidate), weakened=published)
    yield "bousquet_klochkov_zhivotovskiy", _optimize_moment(values)
    if not find_failed_condition(tails.closed_form, values):
        yield "paper", CandidateBound(tails.closed_form, values)
    (start,) = find_applications(leave_one_out.statement.substitute_values(values).hypotheses)
    yield "recursion", CandidateBound(leave_one_out, values, build_schedule(start, steps))


def approximate_candidate(candidate: CandidateBound) -> float:
    return approximate_term(candidate.value)


def _optimize_block_count(values: Values) -> CandidateBound:
    """The best real m is 1/(2 gamma)."""
    n, gamma = get_integer_value(values["n"]) or 0, approximate_term(values["gamma"])
    ideal = 1 / (2 * gamma) if gamma else 2 * n
    sizes = sorted({min(n, max(1, m)) for m in (floor(ideal), ceil(ideal))})
    return min((CandidateBound(tails.blocks, {**values, "m": number(m)}) for m in sizes), key=approximate_candidate)


def _optimize_moment(values: Values) -> CandidateBound:
    """The threshold is delta^(-1/p) m(p), and is least where p m'(p)/m(p) = ln(1/delta)/p."""
    n, gamma = get_integer_value(values["n"]) or 0, approximate_term(values["gamma"])
    ceil_log2_n, p = (n - 1).bit_length(), 2.0
    exponent = -log(approximate_term(values["delta"]))
    for _ in range(_MOMENT_ITERATIONS):
        linear, root = 24 * sqrt(2) * p * gamma * ceil_log2_n, 4 * sqrt(p / n)
        p = max(2.0, exponent * (2 * gamma + linear + root) / (linear + root / 2))
    return CandidateBound(
        tails.moments, {**values, "k": number(ceil_log2_n), "p": convert_to_numeral(round_to_digits(p, 5))}
    )
