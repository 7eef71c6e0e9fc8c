from exactstab.prover.tactics.monomials import compare_monomials
from tests.support.tactics import check_sign_tactic


def test_compare_monomials_proves_a_true_goal_and_not_a_false_one():
    assert check_sign_tactic(compare_monomials, "x^2*y <= z^3", "0 < x <= z and 0 < y <= z")
    assert not check_sign_tactic(compare_monomials, "2*x^2*y <= z^3", "0 < x <= z and 0 < y <= z")
