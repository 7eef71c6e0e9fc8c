"""Floating-point samples of the region where the hypotheses hold.

They prune false subgoals and seed the search for counterexamples. No verdict depends on them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from exactstab.kernel.logic.terms import Op, Term, list_subterms
from exactstab.prover.algebra.terms import is_comparison, subtract_sides
from exactstab.prover.operators.base import Array
from exactstab.prover.operators.registry import OPERATORS
from exactstab.prover.search.steps import Cost, StepCounter

Mask = NDArray[np.bool_]
Columns = dict[str, Array]

SAMPLE_COUNT = 384
_ROUND_VALUES = np.array([0, 0, 1, 1, 1, -1, 0.5, 0.5, 2, 2, -0.5, 0.25, 0.75, 3, 4, -2])
_JITTER = 2e-13  # relative noise put into every node, far above rounding error
_NOISE_FACTOR = 3.0
_ROW_COUNT = 4  # the plain evaluation, and enough jittered ones that they do not all agree with it by chance
_NOISE = 1 + _JITTER * np.random.default_rng(0).uniform(-1, 1, (_ROW_COUNT - 1, 1 << 14))


def _convert_numeral(term: Term) -> Array:
    try:
        return np.array(float(term.value or 0))
    except OverflowError:
        return np.array(np.nan)


def evaluate_terms(
    roots: Sequence[Term],
    column: Callable[[str], Array],
    values: dict[Term, Array],
    finish: Callable[[Array, int], Array] = lambda value, _: value,
) -> list[Array]:
    """Evaluate terms, keeping every subterm in `values`. NaN stands for undefined or unknown."""
    with np.errstate(all="ignore"):
        for term in list_subterms(roots, lambda term: term not in values):
            if term in values:
                continue
            if term.op == Op.NUMBER:
                values[term] = _convert_numeral(term)
            elif term.op == Op.VARIABLE:
                values[term] = finish(column(term.label), len(values))
            else:
                values[term] = finish(
                    OPERATORS[term.op].evaluate_floats(*(values[arg] for arg in term.args)), len(values)
                )
    return [values[root] for root in roots]


@dataclass(frozen=True)
class SampledValue:
    """A term's value at each sample, with an estimate of its rounding error."""

    value: Array
    noise: Array

    @property
    def negative(self) -> Mask:
        return self.value < -self.noise

    @property
    def positive(self) -> Mask:
        return self.value > self.noise

    @property
    def tied(self) -> Mask:
        return np.isfinite(self.noise) & (np.abs(self.value) <= self.noise)

    @property
    def sign(self) -> int:
        """1 or -1 if that is the only clear sign; otherwise 0."""
        return int(self.positive.any()) - int(self.negative.any())

    @property
    def mixed(self) -> bool:
        return bool(self.positive.any() and self.negative.any())

    def test_relation(self, relation: Op) -> Mask:
        """The mask of samples where a comparison with this difference of sides holds. `Op.NOT` stands for !=."""
        tight = self.tied & (np.abs(self.value) < 1e-10)
        match relation:
            case Op.LE:  # only rounding may put a point outside, not the jitter's whole width
                return self.positive | (tight & (self.value >= -self.noise / 200))
            case Op.EQ:
                return tight
            case Op.NOT:
                return self.positive | self.negative
        return self.positive


class Samples:
    """Points, as a column for each variable. A variable that no hypothesis mentions gets one on demand."""

    def __init__(self, columns: Mapping[str, Array], count: int) -> None:
        self.columns, self.count = dict(columns), count
        self._values: dict[Term, Array] = {}
        self._sampled_values: dict[Term, SampledValue] = {}

    def get_column(self, name: str) -> Array:
        if name not in self.columns:
            self.columns[name] = _draw_numbers(np.random.default_rng(crc32(name.encode())), self.count)
        return self.columns[name]

    def evaluate_term(self, term: Term) -> SampledValue:
        """Stochastic arithmetic: jittered evaluations beside the plain one measure its conditioning."""
        if term not in self._sampled_values:
            (rows,) = evaluate_terms([term], self.get_column, self._values, self._add_jitter)
            rows = np.broadcast_to(rows, (_ROW_COUNT, self.count))
            with np.errstate(all="ignore"):
                self._sampled_values[term] = SampledValue(
                    rows[0], _NOISE_FACTOR * np.abs(rows[1:] - rows[0]).max(axis=0)
                )
        return self._sampled_values[term]

    def _add_jitter(self, value: Array, serial: int) -> Array:
        rows = np.empty((_ROW_COUNT, self.count))
        rows[:] = value
        start = serial * 613 % (_NOISE.shape[1] - self.count)
        rows[1:] *= _NOISE[:, start : start + self.count]
        return rows

    def allow_nonnegative(self, term: Term, strict: bool = False) -> bool:
        """Whether no sample contradicts `term >= 0`, or `term > 0`. A tie counts only at a round point."""
        sampled = self.evaluate_term(term)
        if sampled.negative.any():
            return False
        ties = sampled.tied & (np.abs(sampled.value) < 1e-9) if strict else np.False_
        for name in term.variables if ties.any() else ():
            column = self.get_column(name)
            ties = ties & (np.abs(column) <= 16) & (column * 4 == np.round(column * 4))
        return not ties.any()

    def is_mostly_defined(self, term: Term) -> bool:
        """Whether `term` is finite at a quarter of the samples or more, which tolerates overflow."""
        return bool(np.isfinite(self.evaluate_term(term).value).sum() * 4 >= self.count)

    def filter_by_formulas(self, formulas: Sequence[Term]) -> Samples:
        """The points at which each formula is seen to hold."""
        mask = self._test_formulas(formulas)
        return Samples({name: column[mask] for name, column in self.columns.items()}, int(mask.sum()))

    def _test_formulas(self, formulas: Sequence[Term]) -> Mask:
        mask = np.ones(self.count, dtype=bool)
        for formula in formulas:
            if is_comparison(formula):
                mask &= self.evaluate_term(subtract_sides(formula)).test_relation(formula.op)
            elif formula.op == Op.INT:
                value = self.evaluate_term(formula.args[0]).value
                mask &= value == np.round(value)
            elif formula.op == Op.OR:
                mask &= np.any([self._test_formulas([option]) for option in formula.args], axis=0)
        return mask


def is_met(constraint: Term, gaps: Array) -> Mask:
    """Where an inequality or an equation with these gaps holds, up to rounding."""
    if constraint.op == Op.EQ:
        return np.abs(gaps) < 1e-14
    return gaps > 0 if constraint.op == Op.LT else gaps >= 0


def _generate_number_pool(count: int) -> Array:
    """A fixed mixture of round, moderate, tiny and large numbers."""
    random = np.random.default_rng(0)
    signs = np.where(random.random(count) < 0.7, 1.0, -1.0)
    kinds = [
        random.choice(_ROUND_VALUES, count),
        signs * random.random(count),
        signs * 10 ** random.uniform(-1, 1.3, count),
        signs * 10 ** random.uniform(-5, 5, count),
    ]
    numbers: Array = np.choose(random.choice(4, count, p=[0.25, 0.2, 0.3, 0.25]), kinds)
    return numbers


_NUMBER_POOL = _generate_number_pool(1 << 15)


def _draw_numbers(random: np.random.Generator, count: int) -> Array:
    return _NUMBER_POOL[random.integers(len(_NUMBER_POOL), size=count)]


class _RandomWalk:
    """Moves one coordinate at a time, often to or near a boundary, and never adds constraint violations."""

    def __init__(self, formulas: Sequence[Term], count: int, random: np.random.Generator) -> None:
        self._count, self._random = count, random
        self._constraints = [formula for formula in formulas if formula.op in (Op.LT, Op.LE, Op.EQ)]
        self._integers = {formula.args[0].label for formula in formulas if formula.op == Op.INT}

    def _evaluate_gaps(self, constraints: Sequence[Term], columns: Columns) -> Array:
        gaps = evaluate_terms([subtract_sides(formula) for formula in constraints], columns.__getitem__, {})
        return np.array([values + np.zeros(self._count) for values in gaps])

    def _count_violations(self, constraints: Sequence[Term], gaps: Array) -> Array:
        """A univariate constraint has a higher weight, as the others may be undefined without it."""
        violations = np.zeros(self._count)
        for formula, values in zip(constraints, gaps, strict=True):
            violations += ~is_met(formula, values) * (4.0 if len(formula.variables) == 1 else 1.0)
        return violations

    def initialize_column(self, name: str, column: Array | None) -> Array:
        fresh = _draw_numbers(self._random, self._count)
        if column is not None and len(column):
            fresh = np.where(self._random.random(self._count) < 0.6, np.resize(column, self._count), fresh)
        return np.round(fresh) if name in self._integers else fresh

    def move_coordinate(self, name: str, columns: Columns) -> None:
        constraints = [formula for formula in self._constraints if name in formula.variables]
        if not constraints:
            return
        random, count, current = self._random, self._count, columns[name]
        gaps = self._evaluate_gaps(constraints, columns)
        chosen = np.argmax(random.random(gaps.shape) + ~(gaps >= 0), axis=0), np.arange(count)
        with np.errstate(all="ignore"):
            edge = self._find_boundary(constraints, columns, name, chosen, gaps[chosen])
            away = random.choice([-1.0, 1.0], count) * 10 ** random.uniform(-5, 2, count)
            rounding = 1e-15 * np.abs(list(columns.values())).max(axis=0, initial=100)
            edge = np.where(np.abs(edge) < rounding, 0, edge)
            proposals = [
                edge,
                np.where(np.abs(np.round(edge, 6) - edge) < 1e-11, np.round(edge, 6), edge),
                edge + away * np.where(np.abs(edge) > 1e-9, np.abs(edge), 1),
                edge + (current - edge) * random.uniform(-1, 2.5, count),
                _draw_numbers(random, count),
                current,
            ]
            proposed = np.choose(random.choice(6, count, p=[0.08, 0.08, 0.24, 0.2, 0.2, 0.2]), proposals)
            if any(formula.op == Op.EQ for formula in constraints):
                proposed = np.where(random.random(count) < 0.5, edge, proposed)
            proposed = np.where(np.abs(proposed) < 1e12, proposed, current)
            if name in self._integers:
                proposed = np.floor(proposed + random.random(count) * 0.999)
        moved = self._evaluate_gaps(constraints, columns | {name: proposed})
        columns[name] = np.where(
            self._count_violations(constraints, moved) <= self._count_violations(constraints, gaps), proposed, current
        )

    def _find_boundary(
        self, constraints: Sequence[Term], columns: Columns, name: str, chosen: tuple[NDArray[np.intp], ...], at: Array
    ) -> Array:
        """The value of `name` at which each sample's `chosen` constraint is tight, by the secant method."""
        before = columns[name]
        now: Array = before * 1.5 + 0.25 * (before == 0)
        for _ in range(8 if any(formula.op == Op.EQ for formula in constraints) else 2):
            at_now = self._evaluate_gaps(constraints, columns | {name: now})[chosen]
            guess = now - at_now * (now - before) / (at_now - at)
            before, at, now = now, at_now, np.where(np.isfinite(guess), guess, now)
        return now


def draw_samples(
    formulas: Sequence[Term],
    steps: StepCounter,
    seed_samples: Samples | None = None,
    count: int = SAMPLE_COUNT,
    seed: int = 0,
) -> Samples:
    """Points that satisfy `formulas`. There are none if they are contradictory or the region is too small."""
    walk = _RandomWalk(formulas, count, np.random.default_rng(seed))
    names = [term.label for term in list_subterms(formulas) if term.op == Op.VARIABLE]
    columns = {
        name: walk.initialize_column(name, seed_samples.columns.get(name) if seed_samples else None) for name in names
    }
    for sweeps in (3, 4, 6):
        for name in names * sweeps:
            steps.add_steps(Cost.SAMPLING_MOVE)
            walk.move_coordinate(name, columns)
        samples = Samples(columns, count).filter_by_formulas(formulas)
        if samples.count > count // 2:
            break
    return samples
