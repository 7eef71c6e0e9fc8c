"""Hypothesis strategies for terms and points. `reference_semantics` evaluates them independently of the kernel."""

from fractions import Fraction

from hypothesis import strategies as st

from exactstab.kernel.logic.terms import PI, Op, either, eq, is_integer, le, lt, make_term, negation, number, variable
from tests.support.proof_steps import ratio
from tests.support.reference_semantics import ALL_OPERATIONS, POINTS

_NUMERALS = [ratio(*point.as_integer_ratio()) for point in POINTS]
_EXPONENTS = st.sampled_from(_NUMERALS)
_VARIADIC_ARITIES = st.sampled_from([2, 2, 2, 2, 3, 1, 0])
_RATIONALS = st.sampled_from(POINTS * 100 + [Fraction(numerator, 97) for numerator in range(-400, 401)])


def generate_points(names="xy"):
    """Points with rational coordinates: mostly small integers and halves, where domain boundaries lie."""
    return st.fixed_dictionaries(dict.fromkeys(names, _RATIONALS))


def generate_terms(max_depth, operations=ALL_OPERATIONS, names="xxy"):
    """Terms in the variables `names`. The constant pi occurs only if `operations` contains "pi"."""
    constants = [*_NUMERALS, PI] if "pi" in operations else _NUMERALS
    leaves = st.sampled_from([*map(variable, names * 8), *constants])
    operators = st.sampled_from([*(Op(name) for name in operations if name != "pi"), None])
    booleans = st.booleans()

    def draw_term(draw, depth):
        operator = draw(operators) if depth else None
        if operator is None:
            return draw(leaves)
        if operator == Op.POW and draw(booleans):
            return draw_term(draw, depth - 1) ** draw(_EXPONENTS)
        arity = draw(_VARIADIC_ARITIES) if operator in (Op.ADD, Op.MUL) else 1 + (operator in (Op.POW, Op.MIN, Op.MAX))
        sign = [number(-1)] if operator == Op.MUL and draw(booleans) else []
        return make_term(operator, *sign, *(draw_term(draw, depth - 1) for _ in range(arity)))

    return st.composite(draw_term)(max_depth)


def list_formulas(left, right):
    """One formula with each relation and connective, and the negation of each."""
    formulas = [lt(left, right), le(left, right), eq(left, right), is_integer(left), either(le(left, 1), lt(right, 0))]
    return [*formulas, *map(negation, formulas)]
