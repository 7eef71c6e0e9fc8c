"""The table of tactics on formulas, and the levels of iterative deepening at which they run."""

from functools import partial
from math import inf
from typing import NamedTuple

from exactstab.kernel.logic.terms import Op
from exactstab.prover.builder.facts import Fact
from exactstab.prover.search.goals import BUDGETS, FormulaGoal
from exactstab.prover.search.iterative_deepening import prove_within_budget
from exactstab.prover.search.steps import MILLION
from exactstab.prover.search.tracing import trace_tactic
from exactstab.prover.sums.basel import apply_basel_series
from exactstab.prover.sums.binomials import apply_binomial_theorem
from exactstab.prover.sums.estimates import estimate_series
from exactstab.prover.sums.identities import RecursionProver
from exactstab.prover.sums.tactics import (
    FormulaTactic,
    apply_induction,
    compare_termwise,
    compare_upper_limits,
    find_series,
    split_absolute_value,
    split_initial_values,
)
from exactstab.prover.sums.unfolding import find_recursions
from exactstab.prover.tactics.elimination import COMPARISONS


class Level(NamedTuple):
    budget: float
    step_limit: float | None = None
    """For each tactic. A scalar level has None: the scheduler may interrupt it, and a later turn resumes it."""
    case_count: int = 0
    """How many initial values of an integer are cases of their own."""


_SCALAR_LEVELS = tuple(map(Level, BUDGETS))
_RECURSION_LEVELS = (
    Level(3.5, 0.6 * MILLION),
    Level(5.5, 1.5 * MILLION),
    Level(5.5, 3 * MILLION, 4),
    Level(9, 10 * MILLION, 1),
    Level(9, 10 * MILLION, 12),
    Level(14, inf),
)


def get_levels(goal: FormulaGoal) -> tuple[Level, ...]:
    return _SCALAR_LEVELS if goal.is_scalar else _RECURSION_LEVELS


def _select_tactics(goal: FormulaGoal) -> list[FormulaTactic]:
    if goal.formula.op not in COMPARISONS or not find_recursions([goal.formula, *goal.hypotheses]):
        return [RecursionProver.prove_without_induction]
    inductions = [apply_induction, compare_termwise][:: -1 if len(find_series(goal.formula)) > 1 else 1]
    return [
        RecursionProver.prove_without_induction,
        apply_basel_series,
        compare_upper_limits,
        apply_binomial_theorem,
        *inductions,
        estimate_series,
    ]


def prove_at_level(goal: FormulaGoal, level: Level) -> Fact | None:
    formula = goal.formula
    if formula.op in (Op.LT, Op.LE) and any(side.op == Op.ABS and find_recursions([side]) for side in formula.args):
        return split_absolute_value(formula, lambda part: prove_at_level(goal._replace(formula=part), level))
    if level.step_limit is None:
        return trace_tactic(
            "prove_scalar_formula", goal, level.budget, lambda: prove_within_budget(goal.context, formula, level.budget)
        )
    prover = RecursionProver.get_shared(goal.search, level.budget)
    for tactic in _select_tactics(goal):
        run = partial(split_initial_values, prover, formula, goal.hypotheses, level.case_count, tactic)
        limited = partial(goal.search.steps.run_limited, level.step_limit, run)
        if fact := trace_tactic(tactic.__name__, goal, level.budget, limited):
            return fact
    return None
