from exactstab.prover.tactics.inversion import invert_function
from tests.support.tactics import check_sign_tactic


def test_invert_function_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(invert_function, "exp(x) >= 2", "x >= 1")
    assert not check_sign_tactic(invert_function, "exp(x) >= 3", "x >= 1")
    assert check_sign_tactic(invert_function, "sqrt(x + y) >= 2", "x >= 2 and y >= 2")
    assert not check_sign_tactic(invert_function, "sqrt(x + y) >= 3", "x >= 2 and y >= 2")
