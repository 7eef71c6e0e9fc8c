"""Conversion of sympy expressions and Python numbers."""

from fractions import Fraction

import pytest
import sympy

from exactstab import InputError
from exactstab.kernel.logic.notation import format_term
from exactstab.syntax import FormulaReader, read_statement


def nest_floors(expression, depth):
    for _ in range(depth):
        expression = sympy.floor(expression, evaluate=False)
    return expression


def test_assumptions_become_hypotheses():
    n, x = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("x")
    statement = read_statement(sympy.ceiling(x) + 0.25 * sympy.sqrt(n) >= sympy.E / x, sympy.Ne(x, 0) & (x < 2), ())
    assert sorted(map(format_term, statement.hypotheses)) == ["n > 0", "n is an integer", "x != 0", "x < 2"]
    assert format_term(statement.conclusions[0]) in ("e/x <= 1/4*sqrt(n) + ceil(x)", "e/x <= ceil(x) + 1/4*sqrt(n)")


@pytest.mark.parametrize(
    ("build_formula", "remedy"),
    [
        (lambda x: x < 1 / 3, '"1/3"'),
        (lambda x: x < 2.0**0.5, r'"sqrt\(2\)"'),
        (lambda x: x < 0.1 + 0.2, "rounded"),
        (lambda x: sympy.log(2) < 1, "already been evaluated"),
        (lambda x: x == x + 1, "already been evaluated"),
        (lambda x: sympy.sin(x) < 1, "not supported"),
        (lambda x: x < sympy.Symbol("x", positive=True), "Two different"),
        (lambda x: sympy.Eq(x, sympy.Symbol("A", commutative=False)), "assumes more"),
        (lambda x: x < sympy.Symbol("y", integer=False), "assumes more"),
        (lambda x: x + 1, "not a comparison"),
        (lambda x: x < sympy.Float("0.1", 30), "may have been rounded"),
        (lambda x: x < sympy.Dummy("y"), "cannot be a variable"),
        (lambda x: x < sympy.Integral(x, (x, 0, 1)), "Integral.* is not supported"),
        (lambda x: sympy.Lt(nest_floors(x, 101), 1, evaluate=False), "nested more than 100"),
        (lambda x: 3, "not a formula"),
    ],
)
def test_rejects_object(build_formula, remedy):
    with pytest.raises(InputError, match=remedy):
        read_statement(build_formula(sympy.Symbol("x")), (), ())


def test_converts_python_numbers():
    assert [format_term(FormulaReader().parse_term(value)) for value in (0.1, -2.5e-7, 3, Fraction(1, 3))] == [
        "1/10",
        "-1/4000000",
        "3",
        "1/3",
    ]


def test_converts_series():
    n, k = sympy.symbols("n k", integer=True, positive=True)
    claim = sympy.Sum(sympy.binomial(n, k), (k, 1, n)) <= sympy.Product(k + 1, (k, 1, n)) + sympy.factorial(n)
    statement = read_statement(claim, (), ())
    assert sorted(map(format_term, statement.hypotheses)) == ["n > 0", "n is an integer"]
    assert format_term(statement.conclusions[0]).startswith("sum(binom(n, k), k, 1, n) <= ")


def test_subscript_is_not_a_sequence():
    i, n, x = sympy.symbols("i n x_i")
    with pytest.raises(InputError, match="does not change with i"):
        read_statement(sympy.Sum(x, (i, 1, n)) >= 0, (), ())


def test_converts_functions():
    x, y = sympy.symbols("x y")
    expressions = [sympy.Max(x, y), sympy.Min(x, y), sympy.Abs(x), sympy.log(x, 2, evaluate=False)]
    assert [format_term(FormulaReader().parse_term(item)) for item in expressions] == [
        "max(x, y)",
        "min(x, y)",
        "abs(x)",
        "log2(x)",
    ]


def test_bool_is_not_a_number():
    with pytest.raises(InputError, match="already been evaluated"):
        FormulaReader().parse_term(True)
