"""The LaTeX of an operator that has no notation of its own."""

import pytest

from exactstab.kernel.logic.terms import Op, Term, variable
from exactstab.report.latex.formulas import Typesetter

x, y = variable("x"), variable("y")


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (Term("atan", (x,), ""), r"\operatorname{atan}( x)"),
        (Term("inner_product", (x, y), ""), r"\operatorname{inner\_product}( x, y)"),
        (Term("euler", (), ""), r"\operatorname{euler}"),
        (Term(Op.NOT, (Term("divides", (x, y), ""),), ""), r"\text{not }( \operatorname{divides}( x, y) )"),
    ],
)
def test_a_new_operator_is_typeset_by_name(term, expected):
    assert Typesetter([term])(term).strip() == expected
