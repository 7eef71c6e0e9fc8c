"""Powers, which become products, roots or exps."""

from functools import reduce
from operator import mul

import numpy as np
from flint import arb, fmpq

from exactstab.kernel.logic.terms import ONE, Op, Term, eq, is_integer, le, log, lt, make_term, ne, product_term
from exactstab.prover.algebra.branches import derive_defining_inequalities
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.polynomials import Quotient
from exactstab.prover.algebra.roots import MAX_ROOT, get_root_index, prove_power_of_power
from exactstab.prover.algebra.side_conditions import SideConditionProver, split_signed_factors
from exactstab.prover.builder.derived import (
    apply_symmetry,
    chain_equations,
    get_sides,
    prove_exp_power,
    prove_positive_number,
)
from exactstab.prover.builder.facts import Fact, apply_axiom, prove_field_identity, rewrite_fact
from exactstab.prover.operators.base import TIE_TOLERANCE, Array, Operator

_MAX_EXACT_BITS = 4096  # of a rational power that is computed


def _evaluate_floats(base: Array, exponent: Array) -> Array:
    """A negative base gets its whole exponent back from the jitter. An underflow is unknown, as for exp."""
    integral = np.round(exponent)
    power = np.power(base, np.where((base < 0) & (np.abs(exponent - integral) < 1e-9), integral, exponent))
    return np.where((np.abs(power) < 1e-300) & (base != 0), np.nan, power)


def _evaluate_balls(base: arb, exponent: arb) -> arb:
    if exponent.is_exact() and exponent.is_integer() and abs(exponent) < 2**62:
        integral = int(exponent.fmpq().p)
        return reduce(mul, [base] * integral, arb(1)) if 0 <= integral <= 8 else base**integral
    if base.contains(0) and abs(base) < TIE_TOLERANCE and exponent > 0:
        return arb(0) if base.is_zero() else arb(0, 1) * abs(base).upper() ** exponent
    return (exponent * base.log()).exp()


def _evaluate_rationals(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base <= 0 or max(base.height_bits() * abs(exponent.p), exponent.q) > _MAX_EXACT_BITS:
        return None
    root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
    return root**exponent.p if root**exponent.q == base else None


def _normalize_power(context: SideConditionProver, term: Term, base: Quotient, exponent: Quotient) -> Fact | None:
    size = exponent.value
    if size is not None and size.q == 1:
        if size >= 0:
            return prove_field_identity(term, ONE if size == 0 else product_term([term, ONE]))
        nonzero = context.prove_side_condition(ne(base.term, 0))
        if nonzero is None:
            raise NormalizationError
        return prove_field_identity(term, make_term(Op.INV, base.term) ** -size, nonzero=[nonzero])
    if base.value == 0:
        positive = context.prove_positive(exponent.term)
        return positive and apply_axiom("power_of_zero", (exponent.term,), positive)
    if get_root_index(term):
        return _normalize_root(context, term, base)
    if size is not None and size > 0 and size.q <= MAX_ROOT and size.p <= 8 * MAX_ROOT:
        nonnegative = context.prove_nonnegative(base.term)
        return nonnegative and apply_symmetry(prove_power_of_power(nonnegative, fmpq(1, size.q), fmpq(size.p)))
    if positive := context.prove_positive(base.term):
        return apply_axiom("power", term.args, positive)
    half = Quotient(exponent.numerator * fmpq(1, 2))
    integral = None if exponent.denominator_factors else context.prove_formula(is_integer(half.term), budget=0)
    if integral and (nonzero := context.prove_side_condition(ne(base.term, 0))):
        even = apply_axiom("power_even", (base.term, half.term), nonzero, integral)
        return rewrite_fact(even, eq(term, get_sides(even)[1]), prove_field_identity(half.term * 2, exponent.term))
    return None


def _normalize_root(context: SideConditionProver, term: Term, base: Quotient) -> Fact | None:
    index, exponent = get_root_index(term), term.args[1]
    if base.term.op == Op.EXP:
        return prove_exp_power(base.term.args[0], exponent)
    if base.atom and (inner := get_root_index(base.atom)):
        nonnegative = context.prove_nonnegative(base.atom.args[0])
        return nonnegative and prove_power_of_power(nonnegative, fmpq(1, inner), fmpq(1, index))
    powers = split_signed_factors(context, base, strict=False)
    if powers == [(base.term, 1)]:
        return None
    whole_parts = [part ** (k // index) for part, k in powers if k // index]
    root = product_term([*whole_parts, *((part**exponent) ** (k % index) for part, k in powers if k % index)])
    nonnegative = context.prove_nonnegative(root)
    raised = nonnegative and context.prove_identity(root**index, base.term)
    if not (nonnegative and raised):
        return None
    undone = chain_equations(
        prove_power_of_power(nonnegative, fmpq(index), fmpq(1, index)), prove_field_identity(root**1, root)
    )
    return rewrite_fact(undone, eq(term, root), raised)


def _derive_power_facts(context: SideConditionProver, atom: Term) -> list[Fact]:
    base, exponent = atom.args
    if positive := context.prove_positive(base):
        exp_positive = apply_axiom("exp_positive", (exponent * log(base),))
        return [rewrite_fact(exp_positive, lt(0, atom), apply_axiom("power", atom.args, positive))]
    if get_root_index(atom) and (nonnegative := context.prove_nonnegative(base)):
        return [apply_axiom("power_nonnegative", atom.args, nonnegative, prove_positive_number(exponent.value or 0))]
    nonzero = context.prove_side_condition(ne(base, 0))
    if nonzero and (integral := context.prove_side_condition(is_integer(exponent))):
        magnitude = apply_axiom("power_abs", atom.args, nonzero, integral)
        orders = derive_defining_inequalities(make_term(Op.ABS, atom))
        return [rewrite_fact(order, le(get_sides(order)[0], get_sides(magnitude)[1]), magnitude) for order in orders]
    return []


OPERATORS = [
    Operator(
        op=Op.POW,
        evaluate_floats=_evaluate_floats,
        evaluate_balls=_evaluate_balls,
        evaluate_rationals=_evaluate_rationals,
        convert_to_sympy=pow,
        normalize=_normalize_power,
        derive_facts=_derive_power_facts,
    )
]
