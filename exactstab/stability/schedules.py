"""Schedules: sequences of the assumed rules for D that end in a number, and the proofs that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from flint import fmpq

from exactstab.errors import InputError
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import (
    ONE,
    Op,
    Term,
    exp,
    get_integer_value,
    le,
    log,
    make_term,
    number,
    substitute_variables,
    sum_term,
)
from exactstab.lemmas import Lemma
from exactstab.lemmas.obligations import find_applications
from exactstab.proofs.uniform_stability import rules
from exactstab.prover.builder.derived import prove_by_addition
from exactstab.prover.builder.facts import Fact
from exactstab.report.kinds.bound import list_known_summands
from exactstab.stability.derivation import (
    Derivation,
    Values,
    prove_closed_formula,
    prove_max_lower_bound,
    prove_max_upper_bound,
)
from exactstab.stability.quantities import approximate_term, fold_constants, parse_formula, parse_integer

MAX_STEPS = 128
_HALF = fmpq(1, 2)

type RuleInstance = tuple[Lemma, Values]


@dataclass(frozen=True)
class RangeReduction:
    """Clamp to the range 2w, add t + u, and go on at the confidence `delta` (Lemma 3.2)."""

    w: object
    t: object
    u: object
    delta: object

    def instantiate_rule(self, n: int) -> RuleInstance:
        fields = {"w": self.w, "t": self.t, "u": self.u, "delta1": self.delta}
        return rules.range_reduction, {name: parse_formula(value, name) for name, value in fields.items()}


@dataclass(frozen=True)
class Blocks:
    """Split the samples into k blocks, whose sizes differ by at most 1 (Lemma 3.3)."""

    k: int

    def instantiate_rule(self, n: int) -> RuleInstance:
        k = parse_integer(self.k, "the number of blocks", n)
        size, rest = divmod(n, k)
        if rest:
            return rules.disjoint_blocks, {"k": number(k), "m1": number(size), "m2": number(size + 1)}
        return rules.lemma_3_3, {"k": number(k), "m": number(size)}


@dataclass(frozen=True)
class CyclicBlocks:
    """Average over the n cyclic blocks of m samples (Lemma 3.4)."""

    m: int

    def instantiate_rule(self, n: int) -> RuleInstance:
        return rules.lemma_3_4, {"m": number(parse_integer(self.m, "the size of a block", n))}


@dataclass(frozen=True)
class McDiarmid:
    """End with McDiarmid's inequality."""

    def instantiate_rule(self, n: int) -> RuleInstance:
        return rules.mcdiarmid, {}


@dataclass(frozen=True)
class WithinRange:
    """End with D <= R."""

    def instantiate_rule(self, n: int) -> RuleInstance:
        return rules.within_range, {}


_Reduction = RangeReduction | Blocks | CyclicBlocks
_End = McDiarmid | WithinRange
type Step = _Reduction | _End


@dataclass(frozen=True)
class _Level:
    """One step, for each value of D that is to be bounded. Uneven blocks leave two."""

    instances: list[RuleInstance]

    @cached_property
    def claims(self) -> list[Term]:
        return [substitute_variables(rule.statement.conclusions[0], values) for rule, values in self.instances]

    @property
    def remaining(self) -> list[Term]:
        return find_applications(claim.args[1] for claim in self.claims)


class Schedule:
    """The `steps` applied to `start`, which is D(delta, n, R, gamma) at constants. Only `prove_bound` checks them."""

    def __init__(self, start: Term, steps: Sequence[Step]) -> None:
        if not (steps and isinstance(steps[-1], _End) and all(isinstance(step, _Reduction) for step in steps[:-1])):
            raise InputError("A schedule lists reductions, and then McDiarmid() or WithinRange() to end it.")
        if len(steps) > MAX_STEPS:
            raise InputError(f"The schedule has more than {MAX_STEPS} steps, the limit. Use larger blocks.")
        self.start, self._levels, remaining = start, [], [start]
        for step in steps:
            self._levels.append(_Level([_instantiate_step(step, each) for each in remaining]))
            remaining = self._levels[-1].remaining
        self._final_bounds = list(dict.fromkeys(claim.args[1] for claim in self._levels[-1].claims))

    def _get_bound_from_level(self, first: int) -> Term:
        """The bound on the values of D at level `first`."""
        added = [term for level in self._levels[first:-1] for term in list_known_summands(level.claims[0].args[1])]
        return sum_term(
            [*added, make_term(Op.MAX, *self._final_bounds) if len(self._final_bounds) > 1 else self._final_bounds[0]]
        )

    @property
    def value(self) -> Term:
        return self._get_bound_from_level(0)

    def prove_bound(self, name: str) -> Lemma:
        """Prove `start` <= `value`, with a lemma for each level."""
        lemmas = [_prove_level(f"{name}, step {index}", level) for index, level in enumerate(self._levels, 1)]
        derivation = Derivation(name, Statement((), (le(self.start, self.value),)))
        bounded: dict[Term, Fact] = {}
        for index in reversed(range(len(lemmas))):
            bound = self._get_bound_from_level(index)
            for fact in derivation.cite_lemma(lemmas[index], {}):
                left, right = fact.conclusion.args
                bounded[left] = prove_by_addition(le(left, bound), fact, *self._bound_right_side(right, bounded))
        return derivation.conclude_proof(bounded[self.start])

    def _bound_right_side(self, right: Term, bounded: dict[Term, Fact]) -> list[Fact]:
        """The facts that bound `right`, the right side of a step, by the next level's bound."""
        below = [bounded[each] for each in find_applications([right])]
        if len(below) > 1:
            return [prove_max_upper_bound(*below)]
        return below or ([prove_max_lower_bound(right, self._final_bounds)] if len(self._final_bounds) > 1 else [])


def _instantiate_step(step: Step, application: Term) -> RuleInstance:
    rule, values = step.instantiate_rule(get_integer_value(application.args[1]) or 0)
    return rule, {**dict(zip(("delta", "n", "R", "gamma"), application.args, strict=True)), **values}


def _prove_level(name: str, level: _Level) -> Lemma:
    derivation = Derivation(name, Statement((), tuple(level.claims)))
    return derivation.conclude_proof(*(derivation.cite_lemma(rule, values)[0] for rule, values in level.instances))


def build_paper_schedule(start: Term) -> list[Step]:
    """The reductions behind Theorems 3.6 and 3.7 and Lemma 3.5, with R and gamma never rounded up."""
    delta, size, range_bound, gamma = start.args
    n = get_integer_value(size) or 0
    if n < 4 or approximate_term(gamma) == 0 or not prove_closed_formula(le(delta, ONE / exp(ONE))):
        raise InputError("The paper's schedule needs n >= 4, gamma > 0 and delta <= 1/e. Use the tuned one.")
    steps: list[Step] = []

    def reduce_range() -> None:
        """Lemma 3.2 at delta/4. Its term 2 R sqrt(ln(1/delta)/n) is shared between t and u."""
        nonlocal delta, range_bound
        delta = fold_constants(delta / number(4))
        unit = range_bound * (log(make_term(Op.INV, delta)) / number(n)) ** _HALF
        w = gamma * (number(n) * log(number(n) / delta)) ** _HALF
        steps.append(RangeReduction(w, unit * 3 / number(2), unit / number(2), delta))
        range_bound = w * 2

    def compute_max_block_size() -> float:
        return approximate_term((range_bound / gamma) ** 2 / (log(number(n) / delta) * 16))

    if compute_max_block_size() > n:
        reduce_range()
    block = 4 ** max(0, (int(min(compute_max_block_size(), n)).bit_length() - 1) // 2)
    if block >= 4:
        steps.append(CyclicBlocks(block))
        delta, n = delta / number(n), block
        while n > 4:
            reduce_range()
            steps.append(Blocks(4))
            delta, n = delta / number(4), n // 4
    return [*steps, WithinRange()]
