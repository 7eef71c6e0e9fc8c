"""Every axiom, as hypotheses and a conclusion in the variables x, y and z."""

from exactstab.kernel.logic.recursion import INDEX, summation
from exactstab.kernel.logic.terms import (
    ONE,
    PI,
    ZERO,
    Op,
    Term,
    eq,
    exp,
    is_integer,
    le,
    log,
    lt,
    make_term,
    ne,
    number,
    variable,
)

PARAMETERS = ("x", "y", "z")
x, y, z = map(variable, PARAMETERS)


def sum_inverse_squares(high: Term) -> Term:
    """The sum of 1/k^2 for k from 1 to `high`. Its limit is pi^2/6 (Euler), which defines pi."""
    return summation(ONE / INDEX**2, INDEX.label, ONE, high)


_NATURAL = [is_integer(x), le(0, x)]
_BASEL_TAIL = PI**2 / 6 - sum_inverse_squares(x)  # between two integrals of the convex function 1/k^2

AXIOMS: frozendict[str, tuple[list[Term], Term]] = frozendict(
    {
        "antisymmetry": ([le(x, y), le(y, x)], eq(x, y)),
        "inverse": ([eq(x * y, 1)], eq(make_term(Op.INV, x), y)),
        "exp_zero": ([], eq(exp(ZERO), 1)),
        "exp_positive": ([], lt(0, exp(x))),
        "exp_sum": ([], eq(exp(x + y), exp(x) * exp(y))),
        "exp_increasing": ([lt(x, y)], lt(exp(x), exp(y))),
        "exp_log": ([lt(0, x)], eq(exp(log(x)), x)),
        "log_exp": ([], eq(log(exp(x)), x)),
        "power": ([lt(0, x)], eq(x**y, exp(y * log(x)))),
        "power_of_zero": ([lt(0, x)], eq(ZERO**x, 0)),
        "power_nonnegative": ([le(0, x), lt(0, y)], le(0, x**y)),
        "power_increasing": ([le(0, x), lt(x, y), lt(0, z)], lt(x**z, y**z)),
        "power_of_power": ([le(0, x), lt(0, y), lt(0, z)], eq((x**y) ** z, x ** (y * z))),
        "power_step": ([ne(x, 0), is_integer(y)], eq(x ** (y + ONE), x * x**y)),
        "power_even": ([ne(x, 0), is_integer(y)], eq(x ** (y * 2), (x**2) ** y)),
        "power_abs": ([ne(x, 0), is_integer(y)], eq(make_term(Op.ABS, x**y), make_term(Op.ABS, x) ** y)),
        "abs_nonnegative": ([le(0, x)], eq(make_term(Op.ABS, x), x)),
        "abs_nonpositive": ([le(x, 0)], eq(make_term(Op.ABS, x), -x)),
        "min_first": ([le(x, y)], eq(make_term(Op.MIN, x, y), x)),
        "min_second": ([le(y, x)], eq(make_term(Op.MIN, x, y), y)),
        "max_first": ([le(y, x)], eq(make_term(Op.MAX, x, y), x)),
        "max_second": ([le(x, y)], eq(make_term(Op.MAX, x, y), y)),
        "floor_below": ([], le(make_term(Op.FLOOR, x), x)),
        "floor_above": ([], lt(x, make_term(Op.FLOOR, x) + 1)),
        "floor_unique": ([is_integer(y), le(y, x), lt(x, y + ONE)], eq(make_term(Op.FLOOR, x), y)),
        "floor_integer": ([], is_integer(make_term(Op.FLOOR, x))),
        "integer_power": ([is_integer(x), is_integer(y), le(0, y)], is_integer(x**y)),
        "pi_above": (_NATURAL, lt(ONE / (x + 1), _BASEL_TAIL)),
        "pi_below": (_NATURAL, lt(_BASEL_TAIL, number(2) / (x * 2 + 1))),
        "integer_gap": ([is_integer(x), lt(0, x)], le(1, x)),
    }
)
