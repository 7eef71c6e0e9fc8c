from functools import partial

from exactstab.prover.tactics.generalization import prove_by_generalization
from tests.support.tactics import BUDGET, check_formula_tactic


def test_prove_by_generalization_proves_a_true_goal_and_not_a_false_one():
    tactic = partial(prove_by_generalization, budget=BUDGET)
    assert check_formula_tactic(tactic, "(x + y + 1)^20 >= 1", "x >= 0 and y >= 0")
    assert not check_formula_tactic(tactic, "(x + y + 1)^20 >= 2", "x >= 0 and y >= 0")
