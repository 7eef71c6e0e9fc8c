"""Difference substitution: a polynomial in non-negative variables, expanded for each order of the variables."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, pairwise, permutations

from flint import fmpq

from exactstab.kernel.logic.terms import Op, Term
from exactstab.prover.algebra.polynomials import Exponents, Poly
from exactstab.prover.algebra.signs import SignFact, Summand, join_sign_cases, make_sign_formula, prove_by_summands
from exactstab.prover.builder import facts
from exactstab.prover.tactics.goals import Move, SignGoal

_MAX_VARIABLES, _MAX_DEGREE = 4, 12


def substitute_differences(goal: SignGoal) -> Iterator[Move]:
    atoms = goal.poly.atoms
    if goal.strict or not 1 < len(atoms) <= _MAX_VARIABLES or goal.poly.raw.total_degree() > _MAX_DEGREE:
        return
    if all(atom.op == Op.VARIABLE and goal.samples.allow_nonnegative(atom) for atom in atoms):
        if all(min(_expand_in_differences(goal.poly, order).values()) > 0 for order in permutations(atoms)):
            yield Move(0.3, partial(_prove_for_each_order, goal, {}))


def _expand_in_differences(poly: Poly, order: Sequence[Term]) -> dict[Exponents, fmpq]:
    """The coefficients in the first variable of the order, and in the step from each to the next."""
    steps = poly.raw.context().gens()
    values = (sum(steps[1 : order.index(atom) + 1], start=steps[0]) for atom in poly.atoms)
    return {tuple(map(int, powers)): weight for powers, weight in poly.raw.compose(*values).terms()}


def _prove_for_each_order(
    goal: SignGoal, rises: Mapping[tuple[Term, Term], SignFact], budget: float
) -> SignFact | None:
    """Split on the order of two variables at a time, until `rises` orders them all."""
    for order in permutations(goal.poly.atoms):
        if all(pair in rises for pair in pairwise(order)):
            smallest = goal.context.prove_sign(Poly.from_value(order[0]), False, budget)
            if smallest is None:
                return None
            steps, weights = (
                [smallest, *map(rises.__getitem__, pairwise(order))],
                _expand_in_differences(goal.poly, order),
            )
            summands = [Summand.from_powers(c, dict(zip(steps, k, strict=True))) for k, c in weights.items()]
            return prove_by_summands(goal.poly, False, summands)
    x, y = next(pair for pair in combinations(goal.poly.atoms, 2) if rises.keys().isdisjoint([pair, pair[::-1]]))
    rise = Poly.from_value(y) - Poly.from_value(x)
    test = make_sign_formula(rise, False)
    upwards = _prove_for_each_order(goal, {**rises, (x, y): SignFact(rise, facts.assume_formula(test))}, budget)
    downwards = upwards and _prove_for_each_order(
        goal, {**rises, (y, x): SignFact(-rise, facts.assume_negation(test))}, budget
    )
    return upwards and downwards and join_sign_cases(test, upwards, downwards)
