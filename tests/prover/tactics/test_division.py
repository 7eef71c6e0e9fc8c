from exactstab.prover.tactics.division import divide_by_facts
from tests.support.tactics import check_sign_tactic


def test_divide_by_facts_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(divide_by_facts, "x*y + x^2 >= 0", "y + x >= 0 and x >= 0")
    assert not check_sign_tactic(divide_by_facts, "x*y - x^2 >= 0", "y + x >= 0 and x >= 0")
