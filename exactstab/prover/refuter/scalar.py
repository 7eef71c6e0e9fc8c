"""The search for an exact point where a scalar claim fails or has no value.

Floating-point descent finds small regions. Exact candidates find boundaries, ties and extreme magnitudes.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, count, islice, product

from flint import fmpq

from exactstab.kernel.errors import DeadlineExceededError
from exactstab.kernel.logic.calculus import NotDifferentiableError, derivative
from exactstab.kernel.logic.rules import list_integer_atoms
from exactstab.kernel.logic.statements import Statement, Status
from exactstab.kernel.logic.terms import (
    ONE,
    Op,
    SizeLimitError,
    Term,
    exp,
    is_integer,
    log,
    negation,
    number,
    substitute_variables,
    variable,
)
from exactstab.kernel.threads import use_precision
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError, StepLimitError
from exactstab.prover.algebra.numerics import estimate_floor, find_simplest_near
from exactstab.prover.algebra.samples import Samples, draw_samples
from exactstab.prover.algebra.terms import is_comparison, subtract_sides
from exactstab.prover.refuter.base import Refuter
from exactstab.prover.refuter.descent import minimize_margin
from exactstab.prover.refuter.points import (
    ROUND_NUMBERS,
    BallEvaluator,
    Point,
    certify_point,
    power_of_ten,
    satisfies_formulas,
    select_precision,
    shorten_term,
    simplify_point,
)
from exactstab.prover.search.decision import Decision
from exactstab.prover.tactics.bounds import find_zeros

_SPECIAL_VALUES = [*ROUND_NUMBERS, *ROUND_NUMBERS[:3], ONE]  # the simplest values are drawn most often
_CONSTANTS = [*(exp(number(k)) for k in (1, -1, 2, fmpq(1, 2))), log(number(2)), number(2) ** fmpq(1, 2)]
_MAX_COORDINATE_ATTEMPTS = 6  # for a coordinate that meets the hypotheses
_BATCH_SIZE = 250


def _eliminate_equations(statement: Statement, context: Context) -> tuple[Statement, dict[str, Term]]:
    """The statement in the variables that its equations leave free, and the terms for the eliminated ones."""
    solved: dict[str, Term] = {}
    for atom, equation in reversed(context.rewrites.items()):
        solved[atom.label] = substitute_variables(equation.conclusion.args[1], solved)
    kept = [formula for formula in statement.given if formula not in context.solved_equations]
    return (Statement(tuple(kept), statement.conclusions).substitute_values(solved) if solved else statement), solved


def _find_nearby_root(value: float, tolerance: float, degree: int) -> Term:
    power = number(find_simplest_near(abs(value) ** degree, abs(value) ** degree * tolerance))
    root = power if degree == 1 else power ** fmpq(1, degree)
    return root if value >= 0 else -root


class ScalarRefuter(Refuter):
    def __init__(self, statement: Statement, context: Context) -> None:
        self._original, self._context = statement, context
        reduced, self._solved = _eliminate_equations(statement, context)
        super().__init__(reduced, context.search.steps)
        self._names = [name for name in statement.variables if name not in self._solved]
        self._integers = {name for name in self._names if is_integer(variable(name)) in statement.hypotheses}
        self._random = random.Random(0)
        self._rounds = count()

    @cached_property
    def _samples(self) -> Samples:
        return draw_samples(self._statement.given, self._steps) if self._context.rewrites else self._context.samples

    def check_initial_samples(self) -> Decision | None:
        first = (self._round_sample(self._samples, index) for index in range(min(self._samples.count, 8)))
        self.satisfying_points += islice(filter(self._evaluate_status, first), 1)
        found = self._test_points(self._generate_failing_points(self._samples))
        return found or (self._undefined and self._search_once())

    def run_search_round(self, step_limit: float) -> Decision | None:
        return self._steps.run_limited(step_limit, self._search_once)

    def _search_once(self) -> Decision | None:
        seed, given = next(self._rounds), self._statement.given
        samples = draw_samples(given, self._steps, count=600, seed=seed + 1)
        found = self._test_candidates(_BATCH_SIZE // 5)
        goals = self._statement.goals if seed else self._statement.conclusions
        for goal in goals if samples.count else ():
            if not found and is_comparison(goal) and goal.variables:
                lowest = minimize_margin(given, goal, samples, self.boundary_values, seed, self._steps)
                found = self._test_points(
                    chain(self._generate_failing_points(lowest), self._generate_tie_points(lowest, goal))
                )
        return found or self._test_candidates(_BATCH_SIZE) or self._undefined

    def _test_candidates(self, candidate_count: int) -> Decision | None:
        return self._test_points(
            point for point in islice(self._generate_candidates(), candidate_count) if point is not None
        )

    def _certify_point(self, point: Point, status: Status) -> Decision | None:
        empty = self._context.search.get_context([])

        def certify_completed(free: Point) -> Decision | None:
            whole = {
                x: free.get(x) or shorten_term(empty, substitute_variables(self._solved[x], free))
                for x in self._original.variables
            }
            facts = certify_point(empty.prove_side_condition, self._original, whole, status, self._steps)
            return Decision(status, facts, whole) if facts else None

        found = None
        with suppress(DeadlineExceededError, StepLimitError, SizeLimitError):
            if found := certify_completed(point):
                closed = {
                    name: [end for end in ends if not end.variables] for name, ends in self.boundary_values.items()
                }
                simple = simplify_point(empty, point, closed, lambda at: self._evaluate_status(at) == status)
                return certify_completed(simple) or found
        if not found:
            self._steps.add_steps(0)  # an interrupted point is tried again in the next round
        return found

    # From floats to exact points

    def _round_sample(self, samples: Samples, index: int, tolerance: float = 1e-14, degree: int = 1) -> Point:
        """The simplest point close to a sample whose coordinates are roots of that degree of rationals."""
        return {x: _find_nearby_root(float(samples.get_column(x)[index]), tolerance, degree) for x in self._names}

    def _snap_point(self, point: Point, tolerance: float) -> Iterator[Point]:
        """The point with one coordinate, and then all, moved to a nearby boundary, critical value or constant."""
        snapped = dict(point)
        for name in self._names:
            with use_precision(128):
                balls = BallEvaluator(snapped, self._steps)
                current = balls.evaluate_term(variable(name))
                anchor_values = [*self.boundary_values[name], *self._critical_values[name], *_CONSTANTS]
                near = next(
                    (
                        end
                        for end in anchor_values
                        if abs(balls.evaluate_term(end) - current) < tolerance * (abs(current) + 1e-3)
                    ),
                    None,
                )
            if near is not None:
                snapped[name] = substitute_variables(near, snapped)
                yield {**point, name: substitute_variables(near, point)}
        yield snapped

    def _generate_failing_points(self, samples: Samples) -> Iterator[Point]:
        for goal in reversed(self._statement.goals):
            if is_comparison(goal):
                failing = samples.filter_by_formulas([negation(goal)])
                for index in range(min(failing.count, 4)):
                    yield (point := self._round_sample(failing, index))
                    yield from self._snap_point(point, 1e-9)

    def _generate_tie_points(self, lowest: Samples, goal: Term) -> Iterator[Point]:
        """Round points at the local minima, and roots of round numbers. `lowest` has the least first."""
        for index in [*range(min(lowest.count, 6)), *range(6, lowest.count, 25)]:
            degrees = (1, 2, 3) if goal.op != Op.LE and index < 3 else (1,)
            for degree, tolerance in product(degrees, (1e-2, 1e-4, 1e-7, 1e-11)):
                yield (point := self._round_sample(lowest, index, tolerance, degree))
                if goal.op != Op.LE or tolerance < 1e-6:
                    yield from self._snap_point(point, tolerance * 10)

    # Exact candidates

    def _solve_for_variable(self, terms: list[Term], name: str) -> list[Term]:
        found = []
        for term, context in product(terms, (self._context, self._context.search.get_context([]))):
            if name in term.variables:
                with suppress(NormalizationError, SizeLimitError):
                    found += find_zeros(context, context.normalize_term(term).value.numerator, name)
        return list(dict.fromkeys(found))

    @cached_property
    def boundary_values(self) -> dict[str, list[Term]]:
        """For each variable, the values that make a hypothesis tight."""
        gaps = [subtract_sides(formula) for formula in self._statement.given if formula.op in (Op.LT, Op.LE, Op.EQ)]
        gaps += [poly.term for poly in self._context.sign_polys]
        return {name: self._solve_for_variable(gaps, name) for name in self._names}

    @cached_property
    def _critical_values(self) -> dict[str, list[Term]]:
        """For each variable, the values that make a goal tight or stationary."""
        gaps = [subtract_sides(goal) for goal in self._statement.goals if is_comparison(goal)]
        found = {}
        for name in self._names:
            try:
                slopes = [derivative(gaps[-1], name)] if gaps else []
            except NotDifferentiableError:
                slopes = []
            found[name] = self._solve_for_variable([*gaps, *slopes], name)
        return found

    def _generate_candidates(self) -> Iterator[Point | None]:
        while True:
            point: dict[str, Term] = {}
            for name in self._random.sample(self._names, len(self._names)):
                settled = {*point, name}
                decidable = [f for f in self._statement.given if name in f.variables and f.variables <= settled]
                for _ in range(_MAX_COORDINATE_ATTEMPTS):
                    point[name] = self._generate_coordinate(name, {x: value for x, value in point.items() if x != name})
                    if satisfies_formulas(point, decidable, select_precision(point), self._steps):
                        break
                else:
                    yield None
                    break
            else:
                yield point

    def _generate_coordinate(self, name: str, point: Point) -> Term:
        """A special, boundary or critical value, possibly perturbed by a step of random magnitude."""
        choose, draw_uniform = self._random.choice, self._random.random
        if draw_uniform() < 0.02:
            tower = number(10) ** power_of_ten(choose([5, 10, 30]))
            return tower if name in self._integers else choose([tower, ONE / tower])
        anchor_values = [
            end
            for end in (*self.boundary_values[name], *self.boundary_values[name], *self._critical_values[name])
            if end.variables <= set(point)
        ]
        others = [value for value in point.values() if draw_uniform() < 0.3]
        value = (
            substitute_variables(choose(anchor_values), point)
            if anchor_values and draw_uniform() < 0.6
            else choose([*_SPECIAL_VALUES, *others * 6])
        )
        if draw_uniform() < 0.6:
            max_exponent = choose([1, 1, 3, 3, 15, 15, 60, 200, 600, 3000])
            step = power_of_ten(self._random.randint(-max_exponent, max_exponent))
            step = step * choose([1, 2, 3, 5, 7]) if max_exponent <= 3 else step
            step = step if draw_uniform() < 0.65 else -step
            value = (
                step
                if value.value == 0 or (value.value is not None and draw_uniform() < 0.3)
                else choose([value + step, value + step, value * (step + 1)])
            )
        if name in self._integers and list_integer_atoms(value):
            below = estimate_floor(value)
            value = number((below.value or 0) + choose([0, 1])) if below else choose(_SPECIAL_VALUES)
        return value
