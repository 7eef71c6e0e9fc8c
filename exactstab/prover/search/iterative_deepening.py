"""One level of the iterative deepening search for a proof of a formula."""

from exactstab.kernel.logic.terms import FALSE, Op, Term
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.facts import Fact
from exactstab.prover.tactics.enclosure import compute_cell_limit, has_slack, prove_on_box
from exactstab.prover.tactics.generalization import prove_by_generalization
from exactstab.prover.tactics.hypothesis_combination import combine_hypotheses


def prove_within_budget(context: Context, goal: Term, budget: float) -> Fact | None:
    if goal is FALSE:
        return context.prove_contradiction(budget)
    if goal.op not in (Op.LT, Op.LE) or 0 < budget <= 2:
        return context.prove_formula(goal, budget)
    if not budget:
        return context.prove_formula(goal, budget) or combine_hypotheses(context, goal)
    fact = prove_by_generalization(context, goal, budget) or context.prove_formula(goal, budget)
    if fact is None and has_slack(context, subtract_sides(goal)):
        return prove_on_box(context, goal, 4 * compute_cell_limit(budget))  # as written, it may suit intervals better
    return fact
