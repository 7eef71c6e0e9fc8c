"""The minimum and the maximum, resolved where the context orders their arguments."""

import numpy as np
from flint import arb
lazy import sympy

from exactstab.kernel.logic.terms import Op
from exactstab.prover.algebra.branches import derive_defining_inequalities, select_branch
from exactstab.prover.operators.base import Operator

OPERATORS = [
    Operator(
        op=Op.MIN,
        evaluate_floats=np.minimum,
        evaluate_balls=arb.min,
        evaluate_rationals=min,
        convert_to_sympy=lambda x, y: sympy.Min(x, y, evaluate=False),
        normalize=select_branch,
        derive_facts=lambda _, atom: derive_defining_inequalities(atom),
    ),
    Operator(
        op=Op.MAX,
        evaluate_floats=np.maximum,
        evaluate_balls=arb.max,
        evaluate_rationals=max,
        convert_to_sympy=lambda x, y: sympy.Max(x, y, evaluate=False),
        normalize=select_branch,
        derive_facts=lambda _, atom: derive_defining_inequalities(atom),
    ),
]
