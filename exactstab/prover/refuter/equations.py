"""Numerical evidence that equations without a closed-form solution can be met."""

import numpy as np

from exactstab.kernel.logic.calculus import NotDifferentiableError, derivative
from exactstab.prover.algebra.context import Context

_MIN_SINGULAR_VALUE = 1e-6


def has_regular_solution(context: Context) -> bool:
    """Whether the equations' gradients are independent at some sample, so that an exact solution is near.

    Two equations that differ by less than the rounding error have common samples, but parallel gradients.
    """
    polys = context.sign_polys
    equations = [poly for index, poly in enumerate(polys) if -poly in polys[:index]]
    names, samples = sorted({name for poly in equations for name in poly.variables}), context.samples
    if len(equations) < 2 or not samples.count:
        return samples.count > 0
    try:
        entries = [[samples.evaluate_term(derivative(poly.term, name)).value for name in names] for poly in equations]
    except NotDifferentiableError:
        return False
    with np.errstate(all="ignore"):
        jacobians = np.array(entries).transpose(2, 0, 1)
        jacobians = np.nan_to_num(jacobians / np.linalg.norm(jacobians, axis=2, keepdims=True))
    return bool((np.linalg.matrix_rank(jacobians, tol=_MIN_SINGULAR_VALUE) == len(equations)).any())
