from exactstab.prover.tactics.elimination import eliminate_unknowns
from exactstab.syntax import FormulaReader
from tests.support.tactics import check_formula_tactic


def eliminate_cited_bound(context, formula):
    return eliminate_unknowns(context, formula, FormulaReader().parse_formulas("u <= x^2"), ["u"])


def test_eliminate_unknowns_proves_a_true_goal_and_not_a_false_one():
    assert check_formula_tactic(eliminate_cited_bound, "2*u <= 2*x^2 + 1", "u <= x^2")
    assert not check_formula_tactic(eliminate_cited_bound, "2*u <= x^2 + 1", "u <= x^2")
