"""Removing a variable by the mean value theorem: the goal is least at a bound or at a stationary point."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.calculus import NotDifferentiableError, derivative, list_regularity_conditions
from exactstab.kernel.logic.terms import ONE, ZERO, Op, SizeLimitError, Term, le, lt, substitute_variables, variable
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.polynomials import Poly, Quotient, expand_powers
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.algebra.terms import select_connected
from exactstab.prover.builder.derived import is_strict, make_directed_inequality, make_inequality, prove_by_addition
from exactstab.prover.builder.facts import (
    Fact,
    assume_formula,
    derive_fact,
    get_conclusions,
    include_in_outline,
    instantiate_fact,
    join_cases,
)
from exactstab.prover.tactics.bounds import VariableBound, find_bounds, find_zeros
from exactstab.prover.tactics.goals import (
    Move,
    SignGoal,
    estimate_complexity,
    find_function_terms,
    make_split_move,
    split_on_formula,
)

_MAX_FORMS = 3


@dataclass(frozen=True)
class QuotientForm:
    """The goal over a positive divisor, chosen so that differentiating in `name` removes something."""

    goal: SignGoal
    name: str
    divisor: Poly

    @cached_property
    def function(self) -> Term:
        unit, factors = self.divisor.factors
        return Quotient(self.goal.poly * (1 / unit), factors).term

    @cached_property
    def slope(self) -> Term:
        return derivative(self.function, self.name)

    @cached_property
    def slope_numerator(self) -> Poly | None:
        """By the quotient rule, so that it has a value even where the divisor is 0."""
        above, under = self.goal.poly.term, self.divisor.term
        slope = derivative(above, self.name) * under - above * derivative(under, self.name)
        try:
            return self.goal.context.normalize_term(slope).value.numerator
        except NormalizationError, SizeLimitError:
            return None

    @cached_property
    def cost(self) -> float:
        """Low if differentiation reduces the complexity, so that repeating it terminates."""
        if self.slope_numerator is None:
            return 1.25
        before = _measure_complexity(self.goal.poly, self.name)
        after = max(
            (_measure_complexity(factor, self.name) for factor in self.slope_numerator.factors[1]), default=(0, 0)
        )
        if after < before:
            return 0.3 + 0.1 * (after[0] == before[0]) + min(0.01 * after[1], 0.3)
        return 1.25 + min(0.5 * (after[0] - before[0]) + 0.1 * max(0, after[1] - before[1]), 1.75)

    def estimate_cost_from(self, end: Term) -> float:
        """The cost with a penalty for several variables, and for a goal that is more complex at `end`."""
        poly, at_point = self.goal.poly, self.goal.samples.evaluate_term(self.substitute_variable(end))
        worse = estimate_complexity(substitute_variables(poly.term, {self.name: end})) - estimate_complexity(poly.term)
        worse = worse if at_point.positive.any() else -2  # it vanishes there
        return self.cost + 0.3 * (len(poly.variables) > 1) + min(max(0.0, worse + 2) / 4, 2)

    def substitute_variable(self, end: Term) -> Term:
        return substitute_variables(self.function, {self.name: end})

    def holds_at(self, end: Term) -> bool:
        samples = self.goal.samples
        return samples.allow_nonnegative(self.substitute_variable(end)) and samples.is_mostly_defined(
            self.substitute_variable(end)
        )


def _measure_complexity(poly: Poly, name: str) -> tuple[int, int]:
    """The count of functions of `name`, with log degrees, and the total degree of their coefficients."""
    x = variable(name)
    atoms = [atom for atom in poly.find_dependent_atoms(name) if atom is not x]
    inner = [term for term in find_function_terms(poly.term) if name in term.variables]
    logs = sum(poly.get_degree(atom) - 1 for atom in atoms if atom.op == Op.LOG)
    return len(inner) + logs, sum(
        coefficient.get_degree(x) + 1 for coefficient in poly.collect_by_atoms(atoms).values()
    )


def get_forms(goal: SignGoal, name: str) -> list[QuotientForm]:
    return goal.context.get_cached(("forms", goal.poly, goal.strict, name), lambda: list(_generate_forms(goal, name)))


def _generate_forms(goal: SignGoal, name: str) -> Iterator[QuotientForm]:
    for divisor in list_divisors(goal.poly, name):
        sign = goal.samples.evaluate_term(divisor.term).sign
        if sign and goal.samples.allow_nonnegative((divisor * sign).term, strict=True):
            yield QuotientForm(goal, name, divisor * sign)


def list_divisors(poly: Poly, name: str) -> list[Poly]:
    """What to divide by so that one coefficient becomes constant; none if there is no derivative."""
    try:
        derivative(poly.term, name)
    except NotDifferentiableError:
        return []
    return list(dict.fromkeys(_extract_varying_part(divisor, name) for divisor in _generate_coefficients(poly, name)))


def _generate_coefficients(poly: Poly, name: str) -> Iterator[Poly]:
    yield Poly.from_value(1)
    atoms = poly.find_dependent_atoms(name)
    for atom in atoms:
        coefficients = poly.get_coefficients(atom)
        top = max(coefficients)
        yield coefficients[top]
        if atom.op != Op.LOG or len(atoms) == 1:
            yield coefficients[top] * Poly.from_value(atom) ** top
            yield from (Poly.from_value(atom) ** k for k in sorted(coefficients) if top <= 4 or k == top)
        if 0 in coefficients:
            yield coefficients[0]
    yield from poly.split_by_sign()


def _extract_varying_part(poly: Poly, name: str) -> Poly:
    return expand_powers({factor: k for factor, k in poly.factors[1].items() if name in factor.variables})


def _select_nonlinear_variables(goal: SignGoal) -> list[str]:
    """A variable in which the goal is linear is better left to division."""
    poly = goal.poly
    return [
        x for x in goal.variables if poly.find_dependent_atoms(x) != [variable(x)] or poly.get_degree(variable(x)) > 1
    ]


def reduce_to_bound(goal: SignGoal) -> Iterator[Move]:
    for name in _select_nonlinear_variables(goal):
        ends, moves = find_bounds(goal.context, name), []
        for form in get_forms(goal, name):
            side = goal.samples.evaluate_term(form.slope).sign
            candidates = [bound for bound in ends if bound.side == side]
            anchors = [bound for bound in candidates if form.holds_at(bound.end)]
            moves += [
                Move(form.estimate_cost_from(bound.end), partial(prove_from_bound, form, bound)) for bound in anchors
            ]
            for first, second in combinations([] if anchors else candidates, 2):
                if goal.samples.evaluate_term(first.end - second.end).mixed:
                    moves.append(make_split_move(goal, le(first.end, second.end), 0.75 + form.cost))
        yield from sorted(moves, key=lambda move: move.cost)[:_MAX_FORMS]


def reduce_to_stationary_point(goal: SignGoal) -> Iterator[Move]:
    """Reduce to a point where the derivative changes from negative to positive, or where the goal is tight."""
    samples = goal.samples
    for name in _select_nonlinear_variables(goal):
        x, ends = variable(name), [bound.end for bound in find_bounds(goal.context, name)]
        round_points = [ZERO, ONE, -ONE, *(variable(other) for other in goal.variables if other != name)]
        found: dict[Term, Move] = {}
        for form in get_forms(goal, name)[: 2 * _MAX_FORMS]:
            slope = samples.evaluate_term(form.slope)
            for point in dict.fromkeys([*round_points, *_find_stationary_points(form)]):
                displacement = samples.evaluate_term(x - point)
                has_wrong_slope = (displacement.positive & slope.negative) | (displacement.negative & slope.positive)
                if point in found or point in ends or has_wrong_slope.any() or not samples.is_mostly_defined(x - point):
                    continue
                if form.holds_at(point):
                    lossy = (
                        not displacement.mixed and samples.evaluate_term(form.substitute_variable(point)).positive.any()
                    )
                    found[point] = Move(
                        form.estimate_cost_from(point) + lossy, partial(_prove_around_point, form, point)
                    )
                elif crossed := [end for end in ends if samples.evaluate_term(end - point).mixed]:
                    found[point] = make_split_move(goal, le(crossed[0], point), 0.75 + form.cost)
        for point in round_points:
            at_point = samples.evaluate_term(substitute_variables(goal.poly.term, {name: point}))
            if (
                point not in found
                and samples.evaluate_term(x - point).mixed
                and at_point.tied.mean() > 0.5
                and not at_point.mixed
            ):
                found[point] = make_split_move(goal, le(point, x), 1)
        yield from found.values()


def _find_stationary_points(form: QuotientForm) -> list[Term]:
    numerator = form.slope_numerator if form.goal.samples.evaluate_term(form.slope).mixed else None
    return find_zeros(form.goal.context, numerator, form.name) if numerator else []


def _prove_around_point(form: QuotientForm, point: Term, budget: float) -> SignFact | None:
    goal, x = form.goal, variable(form.name)
    if not goal.context.prove_formula(le(0, form.substitute_variable(point)), budget):
        return None
    if side := goal.samples.evaluate_term(x - point).sign:
        return prove_from_bound(form, VariableBound(form.name, side, point, strict=False), budget)
    proofs = []
    for side, case in ((1, le(point, x)), (-1, lt(x, point))):
        inner = SignGoal(goal.context.assume_case(case), goal.poly, goal.strict)
        sign_fact = prove_from_bound(
            QuotientForm(inner, form.name, form.divisor), VariableBound(form.name, side, point, side < 0), budget
        )
        if sign_fact is None:
            return None
        proofs.append(include_in_outline(prove_by_addition(goal.formula, sign_fact.fact)))
    return SignFact(goal.poly, join_cases(le(point, x), *proofs))


def prove_from_bound(form: QuotientForm, bound: VariableBound, budget: float) -> SignFact | None:
    """The function is non-negative at a bound of the variable, and grows away from it."""
    goal, context, start = form.goal, form.goal.context, form.substitute_variable(bound.end)
    has_slack = (
        goal.strict
        and goal.samples.evaluate_term(start).positive.any()
        and goal.samples.allow_nonnegative(start, strict=True)
    )
    at_bound = (has_slack and context.prove_formula(lt(0, start), budget)) or context.prove_formula(
        le(0, start), budget
    )
    if not at_bound:
        return None
    strict = goal.strict and not is_strict(at_bound)
    order = context.prove_side_condition(bound.make_formula(strict), budget)
    if order is None:
        return split_on_formula(goal, bound.make_formula(True), budget) if strict else None
    growth = _prove_monotonicity(form, bound, order, budget)
    if growth is None:
        return None
    return goal.derive_from(prove_by_addition(make_inequality(0, form.function, goal.strict), growth, at_bound))


def _prove_monotonicity(form: QuotientForm, bound: VariableBound, order: Fact, budget: float) -> Fact | None:
    """The kernel's `Monotone` rule between the bound and the variable itself."""
    context, name, strict = form.goal.context, form.name, is_strict(order)
    function = form.function if bound.side > 0 else -form.function
    opposite_bounds = {
        other: context.prove_side_condition(other.make_formula())
        for other in find_bounds(context, name)
        if other.side != bound.side
    }
    beyond = {other: fact for other, fact in opposite_bounds.items() if fact}
    independent_facts = _select_independent_facts(
        context, name, [function, bound.end, *(other.end for other in beyond)]
    )
    x, between = variable(name), context.search.bound_variable
    continuous, smooth = list_regularity_conditions(function, name)
    premises, sign = [], make_inequality(0, derivative(function, name), strict)
    for conditions, inside in ((continuous, False), ([*smooth, sign], True)):
        limits = [bound.make_formula(inside), *(other.make_formula(inside or other.strict) for other in beyond)]
        region = context.search.get_context([*get_conclusions(independent_facts), *limits])
        short = assume_formula(make_directed_inequality(bound.side, between, x, inside))
        transferred = [
            prove_by_addition(other.make_formula(inside or other.strict, between), short, fact)
            for other, fact in beyond.items()
        ]
        for condition in conditions:
            fact = (
                region.prove_formula(condition, budget)
                if condition is sign
                else region.prove_side_condition(condition, budget)
            )
            if fact is None:
                return None
            premises.append(instantiate_fact(fact, {name: between}, [*independent_facts, *transferred]))
    low, high = (bound.end, x)[:: bound.side]
    interval = {
        make_inequality(*ends, inside) for ends in ((low, between), (between, high)) for inside in (False, True)
    }
    keeps = frozenset(formula for premise in premises for formula in premise.hypotheses) - interval
    result = make_inequality(
        substitute_variables(function, {name: low}), substitute_variables(function, {name: high}), strict
    )
    fields = {"variable": between.label, "low": low, "high": high, "strict": strict, "premises": tuple(premises)}
    return derive_fact(
        rules.Monotone, result, [order], keeps, function=substitute_variables(function, {name: between}), **fields
    )


def _select_independent_facts(context: Context, name: str, terms: list[Term]) -> list[Fact]:
    """The facts without the variable `name` that are connected to the other variables of `terms`."""
    pool = (fact for fact in context.get_normalized_hypotheses() if name not in fact.conclusion.variables)
    names = {other for term in terms for other in term.variables}
    return select_connected(pool, lambda fact: fact.conclusion.variables, names)
