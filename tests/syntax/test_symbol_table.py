"""One entry of the function table defines a function in every notation."""

import pytest
import sympy

from exactstab.kernel.logic.terms import variable
from exactstab.syntax import FormulaReader
from exactstab.syntax.symbol_table import FUNCTIONS, BuiltInFunction

X, Y = variable("x"), variable("y")


@pytest.mark.parametrize(
    "source", ["sin(x)", "Sin(x)", "sin x", r"\sin x", r"\operatorname{sin}(x)", sympy.sin(sympy.Symbol("x"))]
)
def test_adds_unary_function(monkeypatch, source):
    monkeypatch.setitem(FUNCTIONS, "sin", BuiltInFunction(lambda x: x + 7))
    assert FormulaReader().parse_term(source) is X + 7


@pytest.mark.parametrize("source", ["atan2(x, y)", r"\operatorname{atan2}(x, y)", sympy.atan2(*sympy.symbols("x y"))])
def test_adds_binary_function(monkeypatch, source):
    monkeypatch.setitem(FUNCTIONS, "atan2", BuiltInFunction(lambda x, y: x - y, 2))
    assert FormulaReader().parse_term(source) is X - Y
