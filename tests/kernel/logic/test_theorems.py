"""Reading a table of terms."""

import pytest

from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.terms import ZERO, number
from exactstab.kernel.logic.theorems import TermNode, read_terms

X, IS_INTEGER = TermNode("variable", (), "x"), TermNode("int", (0,))


def test_a_number_is_one_term_however_it_is_spelled():
    spellings = ["10", "010", "20/2", "-0", "0/7"]
    assert read_terms([TermNode("number", (), label) for label in spellings]) == [number(10)] * 3 + [ZERO] * 2


@pytest.mark.parametrize(
    ("table", "message"),
    [
        *(([TermNode("number", (), label)], "malformed") for label in ["", "1/0", "0.5", "1e3", "٣", "1\n", "1/-2"]),
        ([TermNode("number", (), "9" * 30_000)], "too many digits"),
        ([X, TermNode("number", (0,), "1")], "a numeral has arguments"),
        ([TermNode("exp", (0,))], "no earlier term 0"),
        ([X, TermNode("exp", (-1,))], "no earlier term -1"),
        ([X, TermNode("sin", (0,))], "no operator 'sin'"),
        ([X, TermNode("exp", (0, 0))], "is no term"),
        ([TermNode("variable")], "misplaced name"),
        ([X, TermNode("exp", (0,), "log")], "misplaced name"),
        ([X, TermNode("or", (0,))], "mixed up"),
        ([X, IS_INTEGER, TermNode("exp", (1,))], "mixed up"),
        ([X, TermNode("<", (0, 0)), TermNode("not", (1,))], "simplest form"),
        ([X, *(TermNode("exp", (k,)) for k in range(200))], "too large"),
        ([X, *(TermNode("+", (k, k)) for k in range(20))], "too large"),
    ],
)
def test_a_malformed_table_is_rejected(table, message):
    with pytest.raises(Rejected, match=message):
        read_terms(table)
