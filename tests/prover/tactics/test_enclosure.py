from exactstab.prover.tactics.enclosure import apply_enclosure
from tests.support.tactics import check_sign_tactic


def test_apply_enclosure_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(apply_enclosure, "exp(x) + log(x) > 2*x", "1 <= x <= 2")
    assert not check_sign_tactic(apply_enclosure, "exp(x) + log(x) > 3*x", "1 <= x <= 2")
