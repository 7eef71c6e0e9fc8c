"""Conversion between formulas and sign conditions on polynomials."""

from dataclasses import dataclass

from flint import fmpq

from exactstab.kernel.logic.terms import ONE, Op, Term, eq, le, lt, negation
from exactstab.prover.algebra.context import Context, NormalForm
from exactstab.prover.algebra.integers import prove_integer, prove_non_integer
from exactstab.prover.algebra.numerics import prove_by_evaluation
from exactstab.prover.algebra.polynomials import Poly, expand_powers
from exactstab.prover.algebra.signs import SignFact, Summand, make_sign_formula, prove_square_sign
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.derived import derive_disequality, is_strict, prove_by_addition
from exactstab.prover.builder.facts import (
    Fact,
    FactProduct,
    apply_axiom,
    assume_formula,
    assume_negation,
    join_cases,
    prove_by_contradiction,
    prove_by_logic,
    prove_by_polynomial,
    prove_field_identity,
)


@dataclass(frozen=True)
class ClearedComparison:
    """A comparison's right side minus its left side, times the positive `multipliers`, equals `poly`."""

    normal: NormalForm
    poly: Poly
    multipliers: list[SignFact]

    def _derive_polynomial_step(self, conclusion: Term, products: list[FactProduct], sign: int) -> Fact:
        factor = (
            expand_powers({sign_fact.poly: self.multipliers.count(sign_fact) for sign_fact in self.multipliers}) * sign
        )
        return prove_by_polynomial(conclusion, products, [(factor.term, self.normal.fact)], self.normal.nonzero)

    def derive_formula(self, sign_fact: SignFact, formula: Term) -> Fact:
        if sign_fact.fact.conclusion is formula:
            return sign_fact.fact
        products = [Summand(self.multipliers).to_product(assume_negation(formula)), sign_fact.to_product()]
        return self._derive_polynomial_step(formula, products, -1)

    def derive_sign_fact(self, fact: Fact) -> SignFact:
        conclusion = make_sign_formula(self.poly, is_strict(fact))
        if conclusion is not fact.conclusion:
            denied = FactProduct(self.poly.content, [assume_negation(conclusion)])
            fact = self._derive_polynomial_step(conclusion, [Summand(self.multipliers).to_product(fact), denied], 1)
        return SignFact(self.poly, fact)


def clear_denominators(context: Context, comparison: Term) -> ClearedComparison:
    """Clear the denominators. One of unknown sign is squared, so it stays as a factor."""
    normal = context.normalize_term(subtract_sides(comparison))
    poly, multipliers = normal.value.numerator, []
    for factor, k in normal.value.denominator_factors.items():
        signed = context.determine_sign(factor)
        if signed and signed[1].strict:
            multipliers += [signed[1]] * k
            poly *= signed[0] ** k
        else:
            multipliers += [prove_square_sign(factor, context.require_nonzero(factor))] * ((k + 1) // 2)
            poly *= factor ** (k % 2)
    return ClearedComparison(normal, poly, multipliers)


def convert_to_sign_fact(context: Context, fact: Fact) -> SignFact:
    return clear_denominators(context, fact.conclusion).derive_sign_fact(fact)


def prove_formula(context: Context, formula: Term, budget: float) -> Fact | None:
    """Prove any formula. With a negative `budget`, an equation needs both sides to have one normal form."""
    match formula.op:
        case Op.LT | Op.LE:
            return _prove_inequality(context, formula, budget)
        case Op.EQ:
            return _prove_equation(context, formula, budget)
        case Op.INT:
            return prove_integer(context, formula.args[0], budget)
        case Op.OR:
            fact = next(filter(None, (context.prove_formula(option, budget) for option in formula.args)), None)
            return prove_by_logic(formula, fact) if fact else _prove_disjunction(context, formula, budget)
    denied = formula.args[0]
    if denied.op == Op.OR:
        parts = [context.prove_formula(negation(option), budget) for option in denied.args]
        return prove_by_logic(formula, *filter(None, parts)) if all(parts) else None
    return (
        _prove_disequality(context, denied, budget)
        if denied.op == Op.EQ
        else prove_non_integer(context, denied.args[0])
    )


def _prove_inequality(context: Context, formula: Term, budget: float) -> Fact | None:
    if not formula.variables:
        if all(side.value is not None for side in formula.args):
            left, right = (side.value or fmpq(0) for side in formula.args)
            if left < right or (left == right and formula.op == Op.LE):
                return prove_by_addition(formula)
        elif fact := prove_by_evaluation(formula):
            return fact
    cleared = clear_denominators(context, formula)
    sign_fact = context.prove_sign(cleared.poly, formula.op == Op.LT, budget)
    return sign_fact and cleared.derive_formula(sign_fact, formula)


def _prove_equation(context: Context, formula: Term, budget: float) -> Fact | None:
    left, right = formula.args
    normal = context.normalize_term(subtract_sides(formula))
    if not normal.value.numerator:
        return prove_field_identity(left, right, [(-ONE, normal.fact)])
    if budget < 0 or not context.samples.allow_nonnegative(-normal.value.term):
        return None
    up = context.prove_formula(le(left, right), budget)
    down = up and context.prove_formula(le(right, left), budget)
    return up and down and apply_axiom("antisymmetry", (left, right), up, down)


def _prove_disequality(context: Context, equation: Term, budget: float) -> Fact | None:
    left, right = equation.args
    if not equation.variables:
        for order in (lt(left, right), lt(right, left)):
            if fact := prove_by_evaluation(order):
                return derive_disequality(left, right, fact)
    normal = context.normalize_term(subtract_sides(equation))
    if not normal.value.numerator:
        return None
    inverse = normal.value.reciprocal()
    nonzero = [
        context.nonzero.get(factor) or _prove_nonzero(context, factor, budget) for factor in inverse.denominator_factors
    ]
    if not all(nonzero):
        return None
    multiples = [(-inverse.term, assume_formula(equation)), (-inverse.term, normal.fact)]
    return prove_by_polynomial(negation(equation), [], multiples, [*normal.nonzero, *filter(None, nonzero)])


def _prove_nonzero(context: Context, factor: Poly, budget: float) -> Fact | None:
    """Prove `factor != 0`, and record the fact in `context`."""
    if any(context.prove_sign(factor * sign, True, budget) for sign in (1, -1)):
        return context.require_nonzero(factor)
    vanishing = eq(factor.term, 0)
    if budget > 0 and context.samples.allow_nonnegative(factor.term**2, strict=True):
        case = context.assume_case(vanishing)
        if not case.samples.count and (absurd := case.prove_contradiction(budget - 1)):
            return context.nonzero.setdefault(factor, prove_by_contradiction(negation(vanishing), absurd))
        for excluded in context.nonzero_hypotheses:
            test = lt(0, excluded.term)
            if excluded.variables <= factor.variables and context.samples.evaluate_term(excluded.term).mixed:
                above = _prove_nonzero(context.assume_case(test), factor, budget - 1)
                if above and (under := _prove_nonzero(context.assume_case(negation(test)), factor, budget - 1)):
                    return context.nonzero.setdefault(factor, join_cases(test, above, under))
    return None


def _prove_disjunction(context: Context, formula: Term, budget: float) -> Fact | None:
    """Prove `a or b` by proving b under the negation of a."""
    if len(formula.args) != 2:
        return None
    first, second = formula.args
    fact = context.assume_case(negation(first)).prove_formula(second, budget)
    return fact and join_cases(first, prove_by_logic(formula, assume_formula(first)), prove_by_logic(formula, fact))
