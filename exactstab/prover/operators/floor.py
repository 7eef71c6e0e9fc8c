"""The floor, resolved where its argument is an integer or a constant."""

import numpy as np
from flint import fmpq
lazy import sympy

from exactstab.kernel.logic.terms import ONE, Op, Term, is_integer, le, lt
from exactstab.prover.algebra.branches import derive_defining_inequalities
from exactstab.prover.algebra.numerics import estimate_floor
from exactstab.prover.algebra.polynomials import Quotient
from exactstab.prover.algebra.side_conditions import SideConditionProver
from exactstab.prover.builder.facts import Fact, apply_axiom
from exactstab.prover.operators.base import TIE_TOLERANCE, Operator


def _normalize_floor(context: SideConditionProver, term: Term, inside: Quotient) -> Fact | None:
    argument = inside.term
    if argument.variables:
        guesses = [argument]
    else:
        guesses = [nearest, nearest + ONE] if (nearest := estimate_floor(argument)) else []
    for guess in guesses:
        if (
            (integral := context.prove_formula(is_integer(guess), budget=0))
            and (below := context.prove_side_condition(le(guess, argument)))
            and (above := context.prove_side_condition(lt(argument, guess + ONE)))
        ):
            return apply_axiom("floor_unique", (argument, guess), integral, below, above)
    return None


# Both approximate evaluations add a tolerance, so that a rounded integer is not taken for one less.
OPERATORS = [
    Operator(
        op=Op.FLOOR,
        evaluate_floats=lambda x: np.floor(x + np.abs(x) * 1e-11),
        evaluate_balls=lambda x: (x + TIE_TOLERANCE).floor(),
        evaluate_rationals=lambda x: fmpq(x.floor()),
        convert_to_sympy=lambda x: sympy.floor(x, evaluate=False),
        normalize=_normalize_floor,
        derive_facts=lambda _, atom: derive_defining_inequalities(atom),
    )
]
