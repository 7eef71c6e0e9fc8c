"""The sign of a product, from the signs of its factors."""

from collections.abc import Iterator
from functools import partial

from exactstab.kernel.logic.terms import ONE, ZERO, ne, negation
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.signs import (
    SignFact,
    Summand,
    derive_strict_sign,
    make_sign_formula,
    multiply_sign_facts,
    prove_by_summands,
    prove_square_sign,
)
from exactstab.prover.builder.facts import (
    FactProduct,
    apply_axiom,
    assume_formula,
    assume_negation,
    join_cases,
    prove_by_logic,
    prove_by_polynomial,
    prove_field_identity,
)
from exactstab.prover.tactics.goals import Move, SignGoal, estimate_difficulty


def split_factors(goal: SignGoal) -> Iterator[Move]:
    context, poly = goal.context, goal.poly
    factors = sorted(poly.factors[1].items(), key=lambda item: estimate_difficulty(item[0]))
    if sum(k for _, k in factors) == 1:
        (factor, _), *_ = factors
        if goal.strict and factor in context.nonzero:
            yield Move(0, partial(_prove_with_nonzero_factor, goal, factor))
        return
    for factor, k in factors:
        if k > 1:
            yield Move(0, partial(_prove_with_square_factor, goal, factor))
            return
    for factor, _ in factors:
        sampled = goal.samples.evaluate_term(factor.term)
        if not sampled.mixed:
            signed = factor * (sampled.sign or 1)
            yield Move(0, partial(_prove_both_factors, goal, signed))
            if sampled.tied.any():
                yield Move(1, partial(_split_on_factor_sign, goal, signed))
            return
    if factors:
        yield Move(0, partial(_split_on_factor_sign, goal, factors[0][0]))


def _prove_with_nonzero_factor(goal: SignGoal, factor: Poly, budget: float) -> SignFact | None:
    weak = goal.context.prove_sign(goal.poly, False, budget)
    return weak and derive_strict_sign(weak, goal.context.nonzero[factor], factor)


def _prove_with_square_factor(goal: SignGoal, factor: Poly, budget: float) -> SignFact | None:
    context = goal.context
    nonzero = context.prove_formula(ne(factor.term, 0), budget) if goal.strict else None
    if goal.strict and not nonzero:
        return None
    squared = prove_square_sign(factor, nonzero)
    rest, _ = divmod(goal.poly, squared.poly)
    if sign_fact := context.prove_sign(rest, goal.strict, budget):
        return multiply_sign_facts([squared, sign_fact])
    return None if goal.strict or budget < 1 else _split_on_factor_sign(goal, factor, budget - 1)


def _prove_both_factors(goal: SignGoal, factor: Poly, budget: float) -> SignFact | None:
    rest, _ = divmod(goal.poly, factor)
    if not goal.samples.allow_nonnegative(rest.term, goal.strict):
        return None
    first = goal.context.prove_sign(factor, goal.strict, budget)
    second = first and goal.context.prove_sign(rest, goal.strict, budget)
    return first and second and multiply_sign_facts([first, second])


def _split_on_factor_sign(goal: SignGoal, factor: Poly, budget: float) -> SignFact | None:
    """Three cases: the factor is positive, negative or 0."""
    context, conclusion = goal.context, goal.formula
    rest, _ = divmod(goal.poly, factor)
    tests, proofs = [make_sign_formula(factor * sign, True) for sign in (1, -1)], []
    for sign, test in zip((1, -1), tests, strict=True):
        case = SignFact(factor * sign, assume_formula(test))
        if not goal.samples.filter_by_formulas([test]).count and (
            never := context.prove_formula(negation(test), budget)
        ):
            proofs.append(prove_by_logic(conclusion, case.fact, never))
            continue
        sign_fact = context.assume_case(test).prove_sign(rest * sign, goal.strict, budget)
        if sign_fact is None:
            return None
        proofs.append(prove_by_summands(goal.poly, goal.strict, [Summand([case, sign_fact])]).fact)
    tie = apply_axiom("antisymmetry", tests[0].args, assume_negation(tests[1]), assume_negation(tests[0]))
    if goal.strict:
        nonzero = context.prove_formula(ne(factor.term, 0), budget)
        if nonzero is None:
            return None
        at_zero = prove_by_logic(conclusion, nonzero, prove_field_identity(factor.term, ZERO, [(-ONE, tie)]))
    else:
        at_zero = prove_by_polynomial(conclusion, [FactProduct(1, [assume_negation(conclusion)])], [(rest.term, tie)])
    return SignFact(goal.poly, join_cases(tests[0], proofs[0], join_cases(tests[1], proofs[1], at_zero)))
