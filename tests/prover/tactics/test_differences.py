from exactstab.prover.tactics.differences import substitute_differences
from tests.support.tactics import check_sign_tactic


def test_substitute_differences_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(substitute_differences, "a^3 + b^3 + c^3 >= 3*a*b*c", "a, b, c >= 0")
    assert not check_sign_tactic(substitute_differences, "a^3 + b^3 + c^3 >= 4*a*b*c", "a, b, c >= 0")
