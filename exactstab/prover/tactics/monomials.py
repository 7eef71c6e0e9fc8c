"""Comparing monomials by multiplying inequalities between monomials, which is linear in their exponents.

This is the multiplicative module of Polya (Avigad, Lewis and Roux). A longer goal is settled term by term.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import exp, lcm, log, prod

from flint import fmpq

from exactstab.prover.algebra.linear_programming import find_cheapest_combination
from exactstab.prover.algebra.numerics import find_simplest_near
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.signs import SignFact, Summand
from exactstab.prover.builder import facts
from exactstab.prover.tactics.candidate_facts import CandidateFact, collect_candidates
from exactstab.prover.tactics.combinations import combine_linearly
from exactstab.prover.tactics.goals import Move, SignGoal

_MAX_TERMS = 10
_MAX_FACTORS = 40


@dataclass(frozen=True)
class _MonomialInequality:
    """A candidate fact `large >= small` between two monomials that are positive on the samples."""

    candidate: CandidateFact
    large: Poly
    small: Poly


def compare_monomials(goal: SignGoal) -> Iterator[Move]:
    is_multivariate = any(len(poly.variables) > 1 for poly in (goal.poly, *goal.context.sign_polys))
    if is_multivariate and len(goal.poly) <= _MAX_TERMS and (sides := _split_by_sampled_sign(goal, goal.poly)):
        if len(goal.poly) > 2:
            yield Move(0.4, partial(_prove_termwise, goal, *sides), is_terminal=True)
        else:
            yield Move(0.3, partial(_multiply_inequalities, goal, sides[0][0], sides[1][0]), is_terminal=True)


def _split_by_sampled_sign(goal: SignGoal, poly: Poly) -> tuple[list[Poly], list[Poly]] | None:
    """The monomials that seem positive, and the opposites of the others, if there are both and none is 0."""
    readings = {atom: goal.samples.evaluate_term(atom) for atom in poly.atoms}
    if not all(sampled.sign and sampled.value.all() for sampled in readings.values()):
        return None
    sides: tuple[list[Poly], list[Poly]] = [], []
    for part in poly.split_monomials():
        signs = (readings[atom].sign ** part.get_degree(atom) for atom in part.atoms)
        negative = prod(signs, start=part.raw.leading_coefficient()) < 0
        sides[negative].append(-part if negative else part)
    return sides if all(sides) else None


def _collect_inequalities(goal: SignGoal) -> list[_MonomialInequality]:
    pairs = (candidate for candidate in collect_candidates(goal, includes_guesses=True) if len(candidate.poly) == 2)
    usable = (
        candidate for candidate in pairs if candidate.sign_fact or not goal.context.is_proving(candidate.poly.primitive)
    )
    return [
        _MonomialInequality(candidate, sides[0][0], sides[1][0])
        for candidate in usable
        if (sides := _split_by_sampled_sign(goal, candidate.poly))
    ]


def _subtract_exponents(large: Poly, small: Poly) -> dict[object, float]:
    return {atom: large.get_degree(atom) - small.get_degree(atom) for atom in (*large.atoms, *small.atoms)}


def _compute_log_ratio(large: Poly, small: Poly) -> float:
    ratio = large.content / small.content
    return log(int(ratio.p)) - log(int(ratio.q))


def _bound_ratio(
    goal: SignGoal, orders: list[_MonomialInequality], large: Poly, small: Poly
) -> tuple[float, dict[_MonomialInequality, fmpq]] | None:
    """The log of the best lower bound on large/small, and the powers of `orders` whose product gives it."""
    vectors = [_subtract_exponents(order.large, order.small) for order in orders]
    losses = [_compute_log_ratio(order.large, order.small) for order in orders]
    costs = [loss + (1e-5 if order.candidate.sign_fact else 1e-3) for order, loss in zip(orders, losses, strict=True)]
    weights = find_cheapest_combination(vectors, costs, _subtract_exponents(large, small), goal.context.search.steps)
    if weights is None:
        return None
    powers = {orders[index]: find_simplest_near(weight, 1e-7) for index, weight in weights.items()}
    return _compute_log_ratio(large, small) - sum(losses[index] * weight for index, weight in weights.items()), powers


def _prove_termwise(goal: SignGoal, larges: list[Poly], smalls: list[Poly], budget: float) -> SignFact | None:
    """Each negative term is at most a multiple of a positive one."""
    orders, guesses = _collect_inequalities(goal), []
    for large, small in product(larges, smalls):
        if (found := _bound_ratio(goal, orders, large, small)) and abs(found[0]) < 20:
            ratio = exp(found[0])
            simple = find_simplest_near(ratio, ratio * 1e-12)
            times = simple if simple.height_bits() < 14 else find_simplest_near(ratio * 0.999, ratio * 0.0005)
            guesses.append(CandidateFact(large - small * times, strict=False))
    return combine_linearly(goal, guesses, budget) if guesses else None


def _multiply_inequalities(goal: SignGoal, large: Poly, small: Poly, budget: float) -> SignFact | None:
    orders = _collect_inequalities(goal)
    while (found := _bound_ratio(goal, orders, large, small)) and found[0] > -1e-9:
        powers = found[1]
        count = lcm(*(int(power.q) for power in powers.values()))
        if count * (1 + sum(powers.values())) > _MAX_FACTORS:
            return None
        unproved = next((order for order in powers if not order.candidate.prove_in_context(goal.context, budget)), None)
        if unproved is None:
            denied = _MonomialInequality(CandidateFact.from_sign_fact(goal.assume_negation()), small, large)
            factors = [order for order, power in powers.items() for _ in range(int(power * count))]
            return _refute_product(goal, [*factors, *[denied] * count], budget)
        orders.remove(unproved)
    return None


def _refute_product(goal: SignGoal, orders: list[_MonomialInequality], budget: float) -> SignFact | None:
    """Derive a contradiction by multiplying `orders`, whose large sides have the smaller product."""
    context, summands = goal.context, []
    current = start = prod((order.large for order in orders), start=Poly.from_value(1))
    for order in orders:
        rest, _ = divmod(current, order.large)
        sign_fact, positive = (order.candidate.prove_in_context(context, budget), context.prove_side_sign(rest, True))
        if not (sign_fact and positive):
            return None
        summands.append(Summand([sign_fact, positive]))
        current = rest * order.small
    if current != start:
        excess = len(current - start) == 1 and context.prove_side_sign(current - start, True)
        if not excess:
            return None
        summands.append(Summand([excess]))
    if not any(summand.strict for summand in summands):
        return None
    return SignFact(goal.poly, facts.prove_by_polynomial(goal.formula, [summand.to_product() for summand in summands]))
