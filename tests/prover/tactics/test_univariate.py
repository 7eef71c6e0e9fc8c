from exactstab.prover.tactics.univariate import drop_unused_variables, split_interval
from tests.support.tactics import check_sign_tactic


def test_drop_unused_variables_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(drop_unused_variables, "exp(x) >= 1 + x^2/2", "x >= y and y >= 0")
    assert not check_sign_tactic(drop_unused_variables, "exp(x) >= 2 + x^2/2", "x >= y and y >= 0")


def test_split_interval_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(split_interval, "exp(x) >= 1 + x")
    assert not check_sign_tactic(split_interval, "exp(x) >= 2 + x")
