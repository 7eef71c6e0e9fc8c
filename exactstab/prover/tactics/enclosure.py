"""Interval arithmetic with bisection, where every variable is bounded and the goal has slack."""

from collections.abc import Iterator
from itertools import product

from flint import fmpq

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.intervals import Box, LowerBound, bisect_box, enclose_term
from exactstab.kernel.logic.terms import Op, Term, le, number, variable
from exactstab.kernel.threads import use_precision
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.facts import Fact, derive_fact
from exactstab.prover.search.steps import Cost
from exactstab.prover.tactics.bounds import SIDES, prove_limit
from exactstab.prover.tactics.goals import Move, SignGoal, is_atom_bound

_PRECISION = 96
_MAX_HALVINGS = 45  # for each variable
_MAX_VARIABLES = 4


def apply_enclosure(goal: SignGoal) -> Iterator[Move]:
    if has_slack(goal.context, goal.poly.term) and not is_atom_bound(goal.poly):
        yield Move(
            0.25 if len(goal.variables) == 1 else 1,
            lambda budget: goal.derive_from(prove_on_box(goal.context, goal.formula, compute_cell_limit(budget))),
        )


def compute_cell_limit(budget: float) -> int:
    return int(120 * 1.6 ** min(budget, 10))


def has_slack(context: Context, term: Term) -> bool:
    sampled = context.samples.evaluate_term(term)
    bounded = all(abs(context.samples.get_column(name)).max(initial=0) < 1e5 for name in term.variables)
    return 0 < len(term.variables) <= _MAX_VARIABLES and bounded and not sampled.tied.any()


def prove_on_box(context: Context, comparison: Term, cell_limit: int) -> Fact | None:
    """Prove an inequality on the box of its variables' limits, with at most `cell_limit` cells."""
    box, ends = {}, []
    for name in sorted(comparison.variables):
        x = variable(name)
        low, high = (prove_limit(context, x, side) for side in SIDES)
        if not (low and high):
            return None
        box[name] = low[0], high[0]
        ends += [context.prove_side_condition(le(low[0], x)), context.prove_side_condition(le(x, high[0]))]
    search = context.get_cached(("cells", comparison), lambda: _CellSearch(comparison, box))
    if not all(ends) or not search.search_cells(context, cell_limit):
        return None
    edges = tuple((name, number(low), number(high)) for name, (low, high) in box.items())
    fields = {"conclusion": comparison, "box": edges, "splits": tuple(search.splits), "precision": _PRECISION}
    return derive_fact(rules.Enclose, comparison, filter(None, ends), **fields)


class _CellSearch:
    """A depth-first search for the cells, which resumes when it is called with a larger limit."""

    def __init__(self, comparison: Term, box: Box) -> None:
        self._gap, self._strict, self._names = subtract_sides(comparison), comparison.op == Op.LT, list(box)
        self._bound = LowerBound(self._gap, self._names)
        self._cells: list[tuple[Box, int]] = [(box, 0)]
        corners = (dict(zip(box, ends, strict=True)) for ends in product(*box.values()))
        self._has_failed = not all(map(self._is_positive_at, corners))
        self.splits: list[int] = []

    def _is_positive_at(self, point: dict[str, fmpq]) -> bool:
        ends = enclose_term(self._gap, _PRECISION, point)
        return ends is not None and (ends[0] > 0 or (not self._strict and ends[0] == 0))

    def search_cells(self, context: Context, cell_limit: int) -> bool:
        while self._cells and not self._has_failed and len(self.splits) < cell_limit:
            context.search.steps.add_steps(Cost.INTERVAL_OPERATION * self._bound.operation_count)
            cell, depth = self._cells.pop()
            with use_precision(_PRECISION):
                settled = self._bound.is_positive(cell, self._strict)
            if settled:
                self.splits.append(-1)
                continue
            centre = {name: (low + high) / 2 for name, (low, high) in cell.items()}
            too_deep = depth >= min(_MAX_HALVINGS * len(cell), rules.MAX_BISECTIONS)
            self._has_failed = too_deep or not self._is_positive_at(centre)
            self.splits.append(turn := depth % len(cell))
            self._cells += [(half, depth + 1) for half in bisect_box(cell, self._names[turn])[::-1]]
        return not self._cells
