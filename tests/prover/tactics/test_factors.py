from exactstab.prover.tactics.factors import split_factors
from tests.support.tactics import check_sign_tactic


def test_split_factors_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(split_factors, "(x - 1)*(y - 2) >= 0", "x >= 1 and y >= 2")
    assert not check_sign_tactic(split_factors, "(x - 1)*(y - 3) >= 0", "x >= 1 and y >= 2")
    assert check_sign_tactic(split_factors, "(x - y)^2 >= 0")
    assert not check_sign_tactic(split_factors, "(x - y)^2 > 0")
