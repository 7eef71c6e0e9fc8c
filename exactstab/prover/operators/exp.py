"""The exponential, split over sums."""

import numpy as np
from flint import arb, fmpq
lazy import sympy

from exactstab.kernel.logic.terms import ZERO, Op, Term, eq, exp, number
from exactstab.prover.algebra.polynomials import Poly, Quotient
from exactstab.prover.algebra.roots import MAX_ROOT
from exactstab.prover.algebra.side_conditions import SideConditionProver
from exactstab.prover.builder.derived import apply_symmetry, chain_equations, prove_exp_power
from exactstab.prover.builder.facts import Fact, apply_axiom, prove_congruence, prove_field_identity, rewrite_fact
from exactstab.prover.operators.base import Operator

_MAX_EXP_POWER = 24  # exp(k*x) is exp(x)^k up to this k


def _normalize_exp(context: SideConditionProver, term: Term, inside: Quotient) -> Fact | None:
    if not inside.numerator:
        return apply_axiom("exp_zero", ())
    argument, nonzero = (inside.term, [context.require_nonzero(factor) for factor in inside.denominator_factors])

    def split_sum(first: Term, second: Term) -> Fact:
        parts = prove_field_identity(argument, first + second, nonzero=nonzero)
        return chain_equations(
            prove_congruence(term, exp(first + second), parts), apply_axiom("exp_sum", (first, second))
        )

    if first := _find_first_summand(inside):
        return split_sum(first.term, (inside + first * Quotient(Poly.from_value(-1))).term)
    size = inside.numerator.content
    if inside.numerator.raw.leading_coefficient() < 0:
        opposite = Quotient(-inside.numerator, inside.denominator_factors).term
        zero = prove_congruence(
            exp(opposite + argument), exp(ZERO), prove_field_identity(opposite + argument, ZERO, nonzero=nonzero)
        )
        one = chain_equations(
            apply_symmetry(apply_axiom("exp_sum", (opposite, argument))), zero, apply_axiom("exp_zero", ())
        )
        return apply_symmetry(apply_axiom("inverse", (exp(opposite), term), one))
    unit = Quotient(inside.numerator.primitive, inside.denominator_factors)
    if unit.atom and unit.atom.op == Op.LOG and size.q <= MAX_ROOT and size.p <= 8 * MAX_ROOT:
        base = unit.atom.args[0]
        if positive := context.prove_positive(base):
            definition = apply_axiom("power", (base, number(size)), positive)
            scaled = prove_field_identity(number(size) * unit.atom, argument)
            return apply_symmetry(rewrite_fact(definition, eq(base**size, term), scaled))
    if 1 < size.p <= _MAX_EXP_POWER:
        small, times = (Quotient(unit.numerator * fmpq(1, size.q), inside.denominator_factors).term, number(size.p))
        scaled = prove_field_identity(times * small, argument, nonzero=nonzero)
        return apply_symmetry(rewrite_fact(prove_exp_power(small, times), eq(exp(small) ** times, term), scaled))
    return None


def _find_first_summand(value: Quotient) -> Quotient | None:
    """A part to split off a sum: a monomial, or the polynomial part of a fraction."""
    if all(len(factor) == 1 for factor in value.denominator_factors):
        return (
            Quotient.in_lowest_terms(value.numerator.split_monomials()[0], value.denominator_factors)
            if len(value.numerator) > 1
            else None
        )
    polynomial, _ = divmod(value.numerator, value.denominator)
    return Quotient(polynomial) if polynomial else None


OPERATORS = [
    Operator(
        op=Op.EXP,
        evaluate_floats=lambda x: np.where(x < -690, np.nan, np.exp(x)),  # an underflow to 0 would mislead
        evaluate_balls=arb.exp,
        evaluate_rationals=lambda x: fmpq(1) if x == 0 else None,
        convert_to_sympy=lambda x: sympy.exp(x),
        normalize=_normalize_exp,
        derive_facts=lambda _, atom: [apply_axiom("exp_positive", atom.args)],
    )
]
