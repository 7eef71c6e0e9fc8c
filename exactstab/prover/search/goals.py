"""Goals on formulas, which tactics reduce to the signs of polynomials, and the levels of effort for them."""

from collections.abc import Sequence
from typing import NamedTuple

from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.terms import Term
from exactstab.prover.algebra.context import Context, Search
from exactstab.prover.algebra.terms import find_opaque_terms

BUDGETS = (0, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 9, 10.5, 12, 14, 16, 20)


def list_budgets(max_budget: float) -> list[float]:
    return [budget for budget in BUDGETS if budget <= max_budget]


class FormulaGoal(NamedTuple):
    """To prove `formula` from `hypotheses`, which include the conditions for them to have values."""

    search: Search
    formula: Term
    hypotheses: Sequence[Term]

    def __str__(self) -> str:
        return format_term(self.formula)

    @property
    def context(self) -> Context:
        return self.search.get_scalar_context(self.hypotheses)

    @property
    def is_scalar(self) -> bool:
        return not find_opaque_terms([self.formula, *self.hypotheses])
