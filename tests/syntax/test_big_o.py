"""Claims in big-O notation."""

import pytest

from exactstab import InputError
from exactstab.kernel.logic.notation import format_term
from exactstab.syntax import expand_big_o, read_statement


def expand_claim(claim):
    return expand_big_o(read_statement(claim, (), (), orders=True))


@pytest.mark.parametrize(
    ("claim", "expected", "expected_constant"),
    [("log(n) = O(n)", "abs(log(n)) <= c*abs(n)", "c"), (r"c \le a + \mathcal{O}(n)", "c - a <= C*abs(n)", "C")],
)
def test_expands_claim(claim, expected, expected_constant):
    statement, constant = expand_claim(claim)
    assert (*map(format_term, statement.conclusions), constant) == (expected, expected_constant)


def test_ignores_claim_without_big_o():
    assert expand_claim("n <= n^2") is None


@pytest.mark.parametrize("claim", ["O(n) = n", "n = O(n) + O(1)", "n < O(n)", "n = 2*O(n)", "n = sum(O(k), k, 1, n)"])
def test_rejects_misplaced_big_o(claim):
    with pytest.raises(InputError, match="at the end of a single claim"):
        expand_claim(claim)


def test_big_o_is_opt_in():
    with pytest.raises(InputError, match="write out a constant"):
        read_statement("n = O(n)", (), ())
