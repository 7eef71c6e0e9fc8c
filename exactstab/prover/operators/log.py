"""The natural logarithm, split over factors."""

import numpy as np
from flint import arb, fmpq
lazy import sympy

from exactstab.kernel.logic.terms import Op, Term, eq, exp, log, number, sum_term
from exactstab.prover.algebra.polynomials import Quotient
from exactstab.prover.algebra.side_conditions import SideConditionProver, split_signed_factors
from exactstab.prover.builder.derived import prove_log_power
from exactstab.prover.builder.facts import Fact, apply_axiom, rewrite_fact
from exactstab.prover.operators.base import Operator


def _normalize_log(context: SideConditionProver, term: Term, inside: Quotient) -> Fact | None:
    argument = inside.term
    if argument.op == Op.EXP:
        return apply_axiom("log_exp", argument.args)
    if inside.atom and argument.op == Op.POW:
        positive = context.prove_positive(argument.args[0])
        return positive and prove_log_power(positive, argument.args[1])
    if not inside.numerator:
        return None
    powers = split_signed_factors(context, inside, strict=True)
    if powers == [(argument, 1)] or not all(context.prove_positive(base) for base, _ in powers):
        return None
    logs = sum_term([number(k) * log(base) for base, k in powers])
    undone = context.prove_identity(exp(logs), argument)
    return undone and rewrite_fact(apply_axiom("log_exp", (logs,)), eq(term, logs), undone)


OPERATORS = [
    Operator(
        op=Op.LOG,
        evaluate_floats=np.log,
        evaluate_balls=arb.log,
        evaluate_rationals=lambda x: fmpq(0) if x == 1 else None,
        convert_to_sympy=lambda x: sympy.log(x),
        normalize=_normalize_log,
    )
]
