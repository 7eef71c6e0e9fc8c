"""Two formulas are the same up to identities of terms, and never by mere equivalence."""

import pytest

from exactstab.kernel.logic.same_formula import has_matching_formulas
from exactstab.syntax import FormulaReader, SymbolTable


def read_formulas(*sources):
    return [FormulaReader(SymbolTable({"T": 1, "U": 1})).parse_formulas(source) for source in sources]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("T(2*(n/2)) <= 3*T(n/2) + 2*c*(n/2)", "T(n) <= c*n + 3*T(n/2)"),
        ("x^2 >= x", "x^2 - x >= 0"),
        ("T(x) = x + 1", "1 + x = T(x)"),
        ("log(1/(d/4)) < x", "log(4/d) < x"),
        ("8/sqrt(n/4) * log2(n/4) <= x", "16/sqrt(n) * (log2(n) - 2) <= x"),
        ("(8*x)^(-2/3) <= y", "x^(-2/3)/4 <= y"),
        ("T(2*2^(a - 1)) <= 1", "T(2^a) <= 1"),
        ("T(T(x + 1 - 1)) != 0", "T(T(x)) != 0"),
    ],
)
def test_identical_formulas(first, second):
    first, second = read_formulas(first, second)
    assert has_matching_formulas(first, second)
    assert has_matching_formulas(second, first)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1 < 2", "0 < 1"),
        ("x <= x", "0^2 >= 0"),
        ("x < x + 1", "y < y + 1"),
        ("(y + 1)^2 >= y + 1", "(y - 1)^2 >= y - 1"),
        ("x < y", "x <= y"),
        ("x <= y", "y <= x"),
        ("x = y", "x != y"),
        ("T(x) <= 1", "U(x) <= 1"),
        ("T(2*x) <= 1", "2*T(x) <= 1"),
        ("exp(2*x) <= y", "2*exp(x) <= y"),
        ("log(2*x) <= y", "log(x) <= y"),
        ("log(-x) <= y", "log(x) <= y"),
        ("log(6) <= y", "log(2) + log(5) <= y"),
        ("sqrt(2*x) <= y", "sqrt(x) <= y"),
        ("sqrt(x^2) <= y", "x <= y"),
        ("(4*x)^(1/3) <= y", "2*sqrt(x) <= y"),
        ("log(2^70) <= y", "log(2^70 + 1) <= y"),
        ("2^(a + 1/2) <= y", "2^a <= y"),
        ("3^(a + 1) <= y", "3*2^a <= y"),
        ("1/(x - x) <= y", "0 <= y"),
        ("(x + y + z + 1)^100000 <= 1", "x <= 1"),
    ],
)
def test_different_formulas(first, second):
    first, second = read_formulas(first, second)
    assert not has_matching_formulas(first, second)
    assert not has_matching_formulas(second, first)
