"""Best-first search for the sign of a polynomial: the cheapest moves go first, and each spends budget."""

import logging
from collections.abc import Iterator
from functools import partial

from exactstab.kernel.logic.terms import Op
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import TACTIC_ERRORS
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.builder.facts import include_in_outline
from exactstab.prover.search.steps import Cost
from exactstab.prover.search.tracing import trace_tactic
from exactstab.prover.tactics.goals import Move, SignGoal, Tactic, is_atom_bound
from exactstab.prover.tactics.immediate import prove_trivial_goal
from exactstab.prover.tactics.inversion import invert_function
from exactstab.prover.tactics.registry import EQUIVALENCES, STAGES, TERMINAL_TACTICS

logger = logging.getLogger(__name__)
_NamedMove = tuple[str, Move]
_NON_EQUIVALENCE_PENALTY = 2.0
_FAILURE_PENALTY = 0.35  # added for each move that has already failed


def apply_tactics(context: Context, poly: Poly, strict: bool, budget: float) -> SignFact | None:
    goal = SignGoal(context, poly, strict)
    if sign_fact := prove_trivial_goal(goal):
        return sign_fact
    if poly.atoms and not context.samples.count and not context.search.side_condition_depth:
        context.contradiction = context.prove_contradiction(budget)
        if context.contradiction:
            return context.prove_sign(poly, strict, budget)
    evaluated = poly.atoms and not poly.variables and context.samples.count  # and found wanting, at sight
    if evaluated or not context.samples.allow_nonnegative(poly.term, strict):
        logger.debug("the samples contradict the goal: %s", goal)
        return None
    is_unguided = context.search.side_condition_depth and poly.atoms and not context.samples.count
    sign_fact = trace_tactic("prove_sign", goal, budget, lambda: _search_moves(goal, 0 if is_unguided else budget))
    if sign_fact is None:
        if not context.search.side_condition_depth:
            context.search.open_goals.append((budget, context, poly, strict))
    elif context.search.side_condition_depth or (is_atom_bound(poly) and poly.atoms[0].op == Op.VARIABLE):
        sign_fact.fact.is_side_condition = True
    else:
        include_in_outline(sign_fact.fact)
    return sign_fact


def _search_moves(goal: SignGoal, budget: float) -> SignFact | None:
    for tactic in TERMINAL_TACTICS:
        if sign_fact := trace_tactic(tactic.__name__, goal, 0, partial(tactic, goal)):
            return sign_fact
    if is_atom_bound(goal.poly):
        for name, move in _collect_moves(goal, (invert_function,))[:1]:
            if sign_fact := _apply_move(goal, name, move, budget + move.cost):
                return sign_fact
    equivalent = _collect_moves(goal, EQUIVALENCES)
    for name, move in equivalent[:2]:
        if sign_fact := _apply_move(goal, name, move, budget):
            return sign_fact
    if equivalent and not equivalent[0][1].cost:
        budget -= _NON_EQUIVALENCE_PENALTY
    failures = 0
    for name, move in _order_moves(goal, budget):
        left = budget - _FAILURE_PENALTY * failures**0.75
        if left < move.cost:
            break
        if sign_fact := _apply_move(goal, name, move, left):
            return sign_fact
        failures += not move.is_terminal
        if move.is_equivalence:
            budget -= _NON_EQUIVALENCE_PENALTY / 2
    return None


def _order_moves(goal: SignGoal, budget: float) -> Iterator[_NamedMove]:
    pending: list[_NamedMove] = []
    for min_cost, tactics in STAGES:
        while pending and pending[0][1].cost <= min_cost:
            yield pending.pop(0)
        if budget >= min_cost:
            pending = sorted([*pending, *_collect_moves(goal, tactics)], key=lambda named: named[1].cost)
    yield from pending


def _apply_move(goal: SignGoal, name: str, move: Move, budget: float) -> SignFact | None:
    return trace_tactic(name, goal, budget, lambda: move.run(budget - move.cost)) if budget >= move.cost else None


def _collect_moves(goal: SignGoal, tactics: tuple[Tactic, ...]) -> list[_NamedMove]:
    def generate_moves() -> Iterator[_NamedMove]:
        goal.context.search.steps.add_steps(Cost.TACTIC_NODE * len(tactics) * goal.poly.term.size)
        for tactic in tactics:
            try:
                yield from ((tactic.__name__, move) for move in tactic(goal))
            except TACTIC_ERRORS as error:
                logger.debug("tactic=%s offered no more moves after %r", tactic.__name__, error)

    key = (tactics, goal.poly, goal.strict)
    return goal.context.get_cached(key, lambda: sorted(generate_moves(), key=lambda named: named[1].cost))
