"""A step of a chain: subtract multiples of the cited inequalities, and prove the remainder.

The remainder is scalar, so the prover reuses the context that it has already normalized.
"""

from collections.abc import Collection, Sequence

from exactstab.kernel.logic.calculus import derivative
from exactstab.kernel.logic.terms import ONE, Op, Term, eq, le
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.derived import make_inequality
from exactstab.prover.builder.facts import (
    Fact,
    FactProduct,
    apply_axiom,
    assume_formula,
    assume_negation,
    prove_by_polynomial,
)
from exactstab.prover.search.goals import list_budgets

COMPARISONS = (Op.LT, Op.LE, Op.EQ)


def eliminate_unknowns(
    context: Context, goal: Term, cited: Sequence[Term], unknowns: Collection[str], max_budget: float = 3.5
) -> Fact | None:
    """Each cited comparison cancels one of the `unknowns`; one that has none is subtracted as it stands."""
    if goal.op == Op.EQ:
        left, right = goal.args
        rising = eliminate_unknowns(context, le(left, right), cited, unknowns, max_budget)
        falling = rising and eliminate_unknowns(context, le(right, left), cited, unknowns, max_budget)
        return apply_axiom("antisymmetry", goal.args, rising, falling) if rising and falling else None
    rest, strict = subtract_sides(goal), goal.op == Op.LT
    products, multiples = [FactProduct(1, [assume_negation(goal)])], []
    for formula in cited:
        weight = _compute_weight(
            context, rest, subtract_sides(formula), sorted(formula.variables.intersection(unknowns))
        )
        if weight is None:
            continue
        if formula.op == Op.EQ:
            multiples.append((weight, assume_formula(formula)))
        elif positive := context.prove_positive(weight):
            products.append(FactProduct(1, [positive, assume_formula(formula)]))
            strict = strict and formula.op != Op.LT
        else:
            continue
        rest = rest - weight * subtract_sides(formula)
    for budget in list_budgets(max_budget):
        if remainder := context.prove_formula(make_inequality(0, rest, strict), budget):
            return prove_by_polynomial(goal, [*products, FactProduct(1, [remainder])], multiples)
    return None


def _compute_weight(context: Context, rest: Term, slack: Term, unknowns: Sequence[str]) -> Term | None:
    for name in unknowns:
        if not context.prove_formula(eq(slope := derivative(rest, name), 0), 0):
            return slope / derivative(slack, name)
    return None if unknowns else ONE
