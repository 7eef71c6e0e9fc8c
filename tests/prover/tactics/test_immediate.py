from exactstab.prover.tactics.immediate import prove_termwise, prove_trivial_goal
from tests.support.tactics import check_sign_tactic


def test_prove_termwise_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(prove_termwise, "x^2 + exp(y) > 0")
    assert not check_sign_tactic(prove_termwise, "x^2 - exp(y) > 0")


def test_prove_trivial_goal_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(prove_trivial_goal, "x > 0", "x >= 1")
    assert not check_sign_tactic(prove_trivial_goal, "x > 1", "x >= 1")
