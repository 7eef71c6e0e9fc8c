"""Terms in the formula syntax."""

import pytest

from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.logic.notation import format_name, format_term
from exactstab.kernel.logic.terms import ONE, eq, exp, le, log, make_term, ne, negation, number
from tests.support.proof_steps import inv, ratio, x, y


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (x - (y + 1), "x - (y + 1)"),
        (x + (-y + 1), "x - y + 1"),
        (x - -y, "x - (-y)"),
        (-(x**2), "-x^2"),
        ((-x) ** 2, "(-x)^2"),
        (number(-2) ** x, "(-2)^x"),
        (ratio(1, 2) ** x, "(1/2)^x"),
        (x ** ratio(1, 3), "x^(1/3)"),
        ((x**y) ** 2, "(x^y)^2"),
        (x / (y * 2), "x/(y*2)"),
        (x / ratio(2, 3), "x/(2/3)"),
        (inv(inv(x)), "1/(1/x)"),
        (make_term("+") + make_term("*"), "0 + 1"),
        (-make_term("floor", -x), "ceil(x)"),
        (log(x) / log(number(2)), "log2(x)"),
        (exp(ONE), "e"),
        (le(0, x), "x >= 0"),
        (negation(make_term("int", x)), "not (x is an integer)"),
        (ne(x, y), "x != y"),
        (eq(0, x), "0 = x"),
    ],
)
def test_terms_are_formatted(term, expected):
    assert format_term(term) == expected


@pytest.mark.parametrize("name", ["e", "E", "Log", "2", "x + 1", "x\n", "x²", "½", "ℯ", "oo", "log_2", "_x"])
def test_a_name_that_reads_as_something_else_is_quoted(name):
    assert format_name(name) == repr(name)


def test_a_rejection_formats_terms_and_truncates_long_ones():
    with pytest.raises(Rejected, match=r"^value=x \+ 1, set=\{x, y\}, name='\{\}'$"):
        require(False, "value={}, set={}, name={!r}", x + 1, {y, x}, "{}")
    with pytest.raises(Rejected, match=r"^[x +]{200}\.\.\.$"):
        require(False, "{}", make_term("+", *[x] * 1000))
