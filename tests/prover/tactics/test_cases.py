from exactstab.prover.tactics.cases import (
    apply_contraposition,
    split_at_sign_change,
    split_branches,
    split_hypothesis_branches,
    use_integrality,
)
from tests.support.tactics import check_sign_tactic


def test_apply_contraposition_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(apply_contraposition, "x <= 1", "x + exp(x) <= 3")
    assert not check_sign_tactic(apply_contraposition, "x <= 1/2", "x + exp(x) <= 3")


def test_split_at_sign_change_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(split_at_sign_change, "(x - 1)*log(x) >= 0", "x > 0")
    assert not check_sign_tactic(split_at_sign_change, "(x - 2)*log(x) >= 0", "x > 0")


def test_split_branches_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(split_branches, "abs(x) + x >= 0")
    assert not check_sign_tactic(split_branches, "abs(x) + 2*x >= 0")


def test_split_hypothesis_branches_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(split_hypothesis_branches, "x^2 >= 1", "abs(x) >= 1")
    assert not check_sign_tactic(split_hypothesis_branches, "x^2 >= 2", "abs(x) >= 1")


def test_use_integrality_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(use_integrality, "n^2 >= n", "n >= 0", "n")
    assert not check_sign_tactic(use_integrality, "n^2 >= 2*n", "n >= 0", "n")
