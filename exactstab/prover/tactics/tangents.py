"""Replacing a log or an exp by its tangent line at a symbolic point."""

from collections.abc import Iterator
from functools import partial

from exactstab.kernel.logic.terms import (
    ONE,
    ZERO,
    Op,
    Term,
    exp,
    le,
    list_domain_conditions,
    log,
    make_term,
    substitute_variables,
    variable,
)
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.polynomials import Poly, collect_atoms, expand_powers
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.derived import make_inequality
from exactstab.prover.builder.facts import (
    Fact,
    FactProduct,
    assume_negation,
    include_in_outline,
    instantiate_fact,
    prove_by_polynomial,
)
from exactstab.prover.tactics.bounds import find_bounds
from exactstab.prover.tactics.goals import Move, SignGoal

_T = variable("t")
LOG_TANGENT, EXP_TANGENT = le(log(_T), _T - 1), le(_T + 1, exp(_T))
_LEMMA_BUDGET = 4.0


def apply_tangents(goal: SignGoal) -> Iterator[Move]:
    """Each move adds a tangent inequality to a multiple of the goal, so that a log or an exp cancels."""
    for function, argument, slope in _find_linear_parts(goal):
        direction = goal.samples.evaluate_term(slope).sign
        if not direction:
            continue
        for penalty, point in _generate_tangent_points(goal, function, argument):
            lemma, t, scale = _make_tangent(function, argument, point, direction)
            weight = slope * scale * direction
            weaker = goal.poly.term - weight * substitute_variables(subtract_sides(lemma), {"t": t})
            if (
                goal.samples.allow_nonnegative(weaker)
                and goal.samples.allow_nonnegative(weight)
                and goal.samples.is_mostly_defined(weaker)
            ):
                yield Move(1.5 + penalty, partial(_prove_with_tangent, goal, lemma, t, weight))


def _find_linear_parts(goal: SignGoal) -> Iterator[tuple[Op, Term, Term]]:
    """(f, u, a) such that the goal is a * f(u) plus other terms, for single atoms and for their products."""
    poly, context = goal.poly, goal.context
    logs = [atom for atom in poly.atoms if atom.op == Op.LOG and atom.variables and poly.get_degree(atom) == 1]
    seen = set()
    for atom in logs:
        slope = poly.get_coefficients(atom)[1]
        yield Op.LOG, atom.args[0], slope.term
        ratios = {other: divmod(poly.get_coefficients(other)[1], slope) for other in logs}
        powers = {other: ratio.value for other, (ratio, rest) in ratios.items() if not rest and ratio.value}
        integer_powers = {other: k for other, k in powers.items() if k.q == 1 and abs(k) <= 3}
        if len(integer_powers) > 1 and frozenset(integer_powers) not in seen:
            seen.add(frozenset(integer_powers))
            yield Op.LOG, make_term(Op.MUL, *(other.args[0] ** k for other, k in integer_powers.items())), slope.term
    exps = [atom for atom in poly.atoms if atom.op == Op.EXP and atom.variables]
    groups = poly.collect_by_atoms(exps)
    for powers_above, coefficient in groups.items() if 1 < len(groups) <= 3 else ():
        for powers_below in groups:
            if powers_above != powers_below:
                steps = [a.args[0] * (j - k) for a, j, k in zip(exps, powers_above, powers_below, strict=True)]
                scale = coefficient * expand_powers(
                    {Poly.from_value(a): k for a, k in zip(exps, powers_below, strict=True)}
                )
                yield Op.EXP, context.simplify_term(make_term(Op.ADD, *steps)), scale.term


def _generate_tangent_points(goal: SignGoal, function: Op, argument: Term) -> Iterator[tuple[float, Term]]:
    yield 0, ONE if function == Op.LOG else ZERO
    context = goal.context
    points = []
    for name in sorted(argument.variables):
        points += [substitute_variables(argument, {name: bound.end}) for bound in find_bounds(context, name)]
    for atom in collect_atoms([goal.poly, *context.sign_polys]):
        if atom.op == function and atom.args[0] is not argument:
            points += [atom.args[0], *(atom.args[0] * k for k in (2, 4) if function == Op.LOG)]
    if function == Op.LOG:
        points += [exp(ONE), ONE * 2]
    for point in dict.fromkeys(points):
        if function == Op.EXP or goal.samples.allow_nonnegative(point, strict=True):
            yield 1, point


def _make_tangent(function: Op, argument: Term, point: Term, direction: int) -> tuple[Term, Term, Term]:
    """A lemma in t, a value of t, and a scale at which the lemma's gap holds `direction` * f(argument).

    On its curved side a function is bounded through the tangent of log(1/u) or of exp(-u).
    """
    if function == Op.LOG:
        return LOG_TANGENT, argument / point if direction < 0 else point / argument, ONE
    t = (argument - point) * direction
    return EXP_TANGENT, t, exp(point) if direction > 0 else exp(argument) / (t + 1)


def prove_tangent(context: Context, lemma: Term, t: Term) -> Fact | None:
    """Prove `lemma` for all t, where it is easy, and instantiate it at `t`."""
    conditions = list_domain_conditions([lemma])
    inside = [context.prove_side_condition(substitute_variables(condition, {"t": t})) for condition in conditions]
    general = context.search.get_context(conditions).prove_formula(lemma, _LEMMA_BUDGET) if all(inside) else None
    return general and include_in_outline(instantiate_fact(general, {"t": t}, filter(None, inside)))


def _prove_with_tangent(goal: SignGoal, lemma: Term, t: Term, weight: Term, budget: float) -> SignFact | None:
    context = goal.context
    positive = context.prove_formula(le(0, weight), budget)
    tangent = positive and prove_tangent(context, lemma, t)
    rest = tangent and context.prove_formula(
        make_inequality(weight * subtract_sides(tangent.conclusion), goal.poly.term, goal.strict), budget
    )
    if not (positive and tangent and rest):
        return None
    products = [FactProduct(1, factors) for factors in ([positive, tangent], [rest], [assume_negation(goal.formula)])]
    return SignFact(goal.poly, prove_by_polynomial(goal.formula, products))
