"""How the LaTeX report writes a script's statements."""

import pytest

from exactstab import Theory
from exactstab.kernel.logic.notation import format_term
from exactstab.report.latex.formulas import Typesetter
from exactstab.report.trivial_conditions import drop_trivial_conditions
from exactstab.syntax import FormulaReader


@pytest.mark.parametrize(
    ("condition", "hypotheses", "evident"),
    [
        ("n/d > 0", ["n >= 1", "d > 0"], True),
        ("sqrt(n*log(n/d)) != 0", ["n >= 4", "0 < d <= 1/e"], True),
        ("n > 0", ["a >= 0", "n = 4^a"], True),
        ("log(n/d) >= 0", ["n >= 4", "d > 0"], False),
        ("log(n) != 0", ["n >= 1"], False),
        ("log(n^a) != 0", ["n >= 2", "a >= 0"], False),
        ("n*d != 0", ["n >= 2", "d >= 0"], False),
        ("n - 1 >= 0", ["n > 0"], False),
        ("n + d > 0", ["n > 0"], False),
    ],
)
def test_only_evident_conditions_go_unsaid(condition, hypotheses, evident):
    left = drop_trivial_conditions(
        FormulaReader().parse_formulas(condition), FormulaReader().parse_formulas(hypotheses)
    )
    assert list(map(format_term, left)) == ([] if evident else [condition])


@pytest.mark.parametrize(
    ("term", "latex"),
    [
        ("138.5", "138.5"),
        ("100.05", "100.05"),
        ("1/2", r"\frac{1}{2}"),
        ("1000/3", r"\frac{1000}{3}"),
        ("log(n/d)", r"\ln(n/d)"),
        ("Delta_i^2 + w_i_star^2", r"\Delta_{i}^{2}+{w^*_{i}}^{2}"),
        ("log(n/(2*d))", r"\ln(n/(2\,d))"),
        ("log((n + 1)/d)", r"\ln((n+1)/d)"),
    ],
)
def test_formulas(term, latex):
    assert Typesetter([])(FormulaReader().parse_term(term)).replace(" ", "") == latex


def test_a_proofs_abbreviations_stay_out_of_its_statement(tmp_path):
    theory = Theory("Names")
    with theory.lemma("It", "x^2 <= x^2 + 1") as proof:
        proof.let("kappa", "x^2")
        proof.le("kappa + 1")
    theory.save(tmp_path / "it.tex")
    assert proof
    assert "kappa" not in (tmp_path / "it.tex").read_text()


def test_a_falling_chain_is_set_as_one_and_constants_read_as_variables_do(tmp_path):
    theory = Theory("Chains", constants="c")
    positive = theory.assume("Positive", "c > 0", source="a book")
    with theory.lemma("It", "x + 3*c >= x + c") as proof:
        proof.use(positive)
        proof.ge("x + 2*c")
        proof.ge("x + c")
    theory.save(tmp_path / "it.tex")
    latex = (tmp_path / "it.tex").read_text()
    for line in ("c > 0", r"x + 3\,c \ge x + 2\,c", r"{} \ge x + c"):
        assert line in latex
