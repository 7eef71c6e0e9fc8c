from exactstab.prover.tactics.monotone import reduce_to_bound, reduce_to_stationary_point
from tests.support.tactics import check_sign_tactic


def test_reduce_to_bound_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(reduce_to_bound, "exp(x) >= 1 + x", "x >= 0")
    assert not check_sign_tactic(reduce_to_bound, "exp(x) >= 1 + 2*x", "x >= 0")


def test_reduce_to_stationary_point_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(reduce_to_stationary_point, "log(x) <= x - 1", "x > 0")
    assert not check_sign_tactic(reduce_to_stationary_point, "log(x) <= x - 2", "x > 0")
