"""Removing an atom with a fact about it: goal = quotient * fact + remainder, with both non-negative."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from exactstab.kernel.logic.terms import SizeLimitError
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.signs import SignFact, Summand, prove_by_summands
from exactstab.prover.tactics.candidate_facts import CandidateFact, collect_candidates
from exactstab.prover.tactics.goals import Move, SignGoal, estimate_difficulty

_MAX_DEGREE = 12
_UNPROVED_FACT_PENALTY = 0.5  # added to the cost if the fact has yet to be proved


def divide_by_facts(goal: SignGoal) -> Iterator[Move]:
    for candidate in collect_candidates(goal, includes_guesses=True):
        offered = {goal.poly}
        for scales, quotient, remainder in _generate_divisions(goal, candidate) if candidate.poly != goal.poly else ():
            parts = remainder, quotient
            if remainder not in offered and all(goal.samples.allow_nonnegative(part.term) for part in parts):
                offered.add(remainder)
                cost = _estimate_cost(goal, parts) + (0 if candidate.sign_fact else _UNPROVED_FACT_PENALTY)
                yield Move(cost, partial(_prove_division, goal, candidate, scales, quotient, remainder))


def _estimate_cost(goal: SignGoal, subgoals: tuple[Poly, Poly]) -> float:
    hardest = max((estimate_difficulty(factor) for poly in subgoals for factor in poly.factors[1]), default=0)
    return 0.35 + min(max(0.0, (hardest - estimate_difficulty(goal.poly)) / 3 + 0.85), 2.25)


def _generate_divisions(goal: SignGoal, candidate: CandidateFact) -> Iterator[tuple[list[Poly], Poly, Poly]]:
    """(positive scales, quotient, remainder): by each shared atom, and by the constant terms."""
    poly, fact = goal.poly, candidate.poly
    for atom in fact.atoms:
        degree = fact.get_degree(atom)
        if atom.variables and degree <= poly.get_degree(atom) <= _MAX_DEGREE:
            lead = fact.get_coefficients(atom)[degree]
            with suppress(SizeLimitError):
                scalings, quotient, remainder = poly.pseudo_divide(fact, atom)
                if sign := goal.samples.evaluate_term(lead.term).sign if scalings else 1:
                    yield [lead * sign] * scalings, quotient * sign**scalings, remainder * sign**scalings
    if len(fact.variables) > 1 and poly.constant * fact.constant > 0:
        ratio = poly.constant / fact.constant
        yield [], Poly.from_value(ratio), poly - fact * ratio


def _prove_division(
    goal: SignGoal, candidate: CandidateFact, scales: list[Poly], quotient: Poly, remainder: Poly, budget: float
) -> SignFact | None:
    context, samples = goal.context, goal.samples
    has_slack = goal.strict and samples.evaluate_term(remainder.term).positive.any()
    for strict_remainder in (True, False) if has_slack else (False,):
        strict_product = goal.strict and not strict_remainder
        if strict_product and not all(
            samples.allow_nonnegative(part.term, True) for part in (candidate.poly, quotient)
        ):
            continue
        rest = context.prove_sign(remainder, strict_remainder, budget)
        factor = rest and context.prove_sign(quotient, strict_product, budget)
        sharp = CandidateFact(candidate.poly, strict=True) if strict_product and not candidate.strict else candidate
        used = factor and sharp.prove_in_context(context, budget)
        times = [context.prove_sign(scale, True, budget) for scale in scales] if used else []
        if rest and factor and used and all(times):
            return prove_by_summands(
                goal.poly, goal.strict, [Summand([factor, used]), Summand([rest])], list(filter(None, times))
            )
    return None
