from exactstab.prover.tactics.hypothesis_combination import combine_hypotheses
from tests.support.tactics import check_formula_tactic


def test_combine_hypotheses_proves_a_true_goal_and_not_a_false_one():
    assert check_formula_tactic(combine_hypotheses, "a/x + b/y <= 3", "x > 0 and y > 0 and a/x <= 1 and b/y <= 2")
    assert not check_formula_tactic(combine_hypotheses, "a/x + b/y <= 2", "x > 0 and y > 0 and a/x <= 1 and b/y <= 2")
