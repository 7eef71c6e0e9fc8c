"""What the untrusted search knows about one operator."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exactstab.kernel.logic.terms import Op, Term
from exactstab.prover.algebra.side_conditions import SideConditionProver
from exactstab.prover.builder.facts import Fact

Array = NDArray[np.float64]
TIE_TOLERANCE = arb(2) ** -100  # two balls this close are taken for equal


@dataclass(frozen=True, kw_only=True)
class Operator:
    """Each function takes one value for each argument of the operator."""

    op: Op
    evaluate_floats: Callable[..., Array]
    """At each sample. NaN stands for undefined or unknown."""
    evaluate_balls: Callable[..., arb]
    """At one point, to the working precision."""
    evaluate_rationals: Callable[..., fmpq | None] = lambda *_: None
    """The exact value, if that is plainly rational."""
    convert_to_sympy: Callable[..., Any]
    """What needs a comparison stays unevaluated, as sympy's comparisons of numbers can err."""
    normalize: Callable[..., Fact | None] = lambda *_: None
    """From a context, a term and its arguments' normal forms: an equation to a simpler term, if any."""
    derive_facts: Callable[[SideConditionProver, Term], list[Fact]] = lambda _context, _atom: []
    """The inequalities that the axioms give for an atom."""
