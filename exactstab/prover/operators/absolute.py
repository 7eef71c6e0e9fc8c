"""The absolute value, resolved where the context decides the sign of its argument."""

import numpy as np
lazy import sympy

from exactstab.kernel.logic.terms import Op, Term, le
from exactstab.prover.algebra.branches import derive_defining_inequalities, select_branch
from exactstab.prover.algebra.side_conditions import SideConditionProver
from exactstab.prover.builder.facts import Fact, FactProduct, assume_negation, prove_by_polynomial
from exactstab.prover.operators.base import Operator


def _derive_abs_facts(_: SideConditionProver, atom: Term) -> list[Fact]:
    orders = derive_defining_inequalities(atom)
    products = [*(FactProduct(1, [order]) for order in orders), FactProduct(2, [assume_negation(le(0, atom))])]
    return [prove_by_polynomial(le(0, atom), products), *orders]


OPERATORS = [
    Operator(
        op=Op.ABS,
        evaluate_floats=np.abs,
        evaluate_balls=abs,
        evaluate_rationals=abs,
        convert_to_sympy=lambda x: sympy.Abs(x, evaluate=False),
        normalize=select_branch,
        derive_facts=_derive_abs_facts,
    )
]
