"""Sum, product and inverse. `algebra/normal.py` normalizes them as quotients of polynomials."""

from collections.abc import Callable
from functools import reduce
from operator import add, mul
from typing import Any

import numpy as np

from exactstab.kernel.logic.terms import Op
from exactstab.prover.operators.base import Operator


def _define_associative(op: Op, combine: Callable[[Any, Any], Any]) -> Operator:
    def evaluate_all(*args: Any) -> Any:
        return reduce(combine, args)

    return Operator(
        op=op,
        evaluate_floats=evaluate_all,
        evaluate_balls=evaluate_all,
        evaluate_rationals=evaluate_all,
        convert_to_sympy=evaluate_all,
    )


OPERATORS = [
    _define_associative(Op.ADD, add),
    _define_associative(Op.MUL, mul),
    Operator(
        op=Op.INV,
        evaluate_floats=np.reciprocal,
        evaluate_balls=lambda x: 1 / x,
        evaluate_rationals=lambda x: 1 / x if x else None,
        convert_to_sympy=lambda x: 1 / x,
    ),
]
