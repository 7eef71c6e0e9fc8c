from exactstab.prover.tactics.bernstein import apply_bernstein
from tests.support.tactics import check_sign_tactic


def test_apply_bernstein_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(apply_bernstein, "x^4 - x + 1/2 > 0")
    assert not check_sign_tactic(apply_bernstein, "x^4 - x + 2/5 > 0")
    assert check_sign_tactic(apply_bernstein, "x^3 - x + 2/5 > 0", "0 <= x <= 1")
    assert not check_sign_tactic(apply_bernstein, "x^3 - x + 1/3 > 0", "0 <= x <= 1")
