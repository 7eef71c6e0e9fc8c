from exactstab.prover.tactics.tangents import apply_tangents
from tests.support.tactics import check_sign_tactic


def test_apply_tangents_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(apply_tangents, "x*log(y) <= x*y - x", "x > 0 and y > 0")
    assert not check_sign_tactic(apply_tangents, "x*log(y) <= x*y - 2*x", "x > 0 and y > 0")
