from exactstab.prover.tactics.combinations import combine_linearly, combine_products
from tests.support.tactics import check_sign_tactic


def test_combine_linearly_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(combine_linearly, "x + y <= 3", "x <= 1 and y <= 2")
    assert not check_sign_tactic(combine_linearly, "x + y <= 2", "x <= 1 and y <= 2")


def test_combine_products_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(combine_products, "x*y >= x + y - 1", "x >= 1 and y >= 1")
    assert not check_sign_tactic(combine_products, "x*y >= x + y", "x >= 1 and y >= 1")
