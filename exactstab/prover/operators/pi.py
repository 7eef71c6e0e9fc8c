"""The constant pi. As a closed atom, it is bounded by its enclosure."""

import numpy as np
from flint import arb
lazy import sympy

from exactstab.kernel.logic.terms import Op
from exactstab.prover.operators.base import Operator

OPERATORS = [
    Operator(
        op=Op.PI, evaluate_floats=lambda: np.array(np.pi), evaluate_balls=arb.pi, convert_to_sympy=lambda: sympy.pi
    )
]
