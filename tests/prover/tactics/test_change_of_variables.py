from exactstab.prover.tactics.change_of_variables import abstract_floors, change_variable, rescale_variables
from tests.support.tactics import check_sign_tactic


def test_abstract_floors_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(abstract_floors, "floor(x) > x - 1")
    assert not check_sign_tactic(abstract_floors, "floor(x) > x - 1/2")


def test_change_variable_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(change_variable, "2*sqrt(x) <= x + 1", "x >= 0")
    assert not check_sign_tactic(change_variable, "3*sqrt(x) <= x + 1", "x >= 0")


def test_rescale_variables_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(rescale_variables, "sqrt(x^2 + y^2) <= x + y", "x > 0 and y > 0")
    assert not check_sign_tactic(rescale_variables, "2*sqrt(x^2 + y^2) <= x + y", "x > 0 and y > 0")
