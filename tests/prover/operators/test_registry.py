import numpy as np
import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.terms import OPERATIONS, Op, make_term, number
from exactstab.kernel.threads import use_precision
from exactstab.prover.operators.registry import OPERATORS

POSITIVE_RATIONALS = st.builds(fmpq, st.integers(1, 16), st.sampled_from([1, 2, 4]))


def test_every_function_of_the_kernel_has_an_operator():
    assert set(OPERATORS) == set(OPERATIONS) - {Op.NUMBER, Op.VARIABLE, Op.APPLY, Op.RECURSION}


@pytest.mark.parametrize("op", OPERATORS)
@settings(max_examples=15)
@given(values=st.tuples(POSITIVE_RATIONALS, POSITIVE_RATIONALS))
def test_every_evaluation_agrees_with_the_kernel(op, values):
    operator, args = OPERATORS[op], values[: OPERATIONS[op]]
    expected = pytest.approx(float(enclose_term(make_term(op, *map(number, args)))[0]))
    assert float(operator.evaluate_floats(*(np.array(float(arg)) for arg in args))) == expected
    with use_precision(192):
        assert float(operator.evaluate_balls(*map(arb, args))) == expected
    assert float(operator.convert_to_sympy(*(sympy.Rational(str(arg)) for arg in args))) == expected
    assert (exact := operator.evaluate_rationals(*args)) is None or float(exact) == expected
