"""Lowering the upper bound on LR with a SAT solver. It runs in the worker, which ends it at the deadline."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice

from exactstab.kernel.classes.list_bounds import ColoringBound, ExtremalBound
from exactstab.kernel.classes.version_spaces import (
    MAX_STEPS,
    ClosedIn,
    EvidenceTooLargeError,
    ListTask,
    StepBudget,
    build_poset_levels,
)
from exactstab.replicability.lists.sat_encodings import CnfFormula, ColoringFormula, SuperclassFormula

_INITIAL_CONFLICTS = 8000
_CLAUSES_PER_CONFLICT = 12  # encoding this many clauses takes as long as one conflict
_MAX_CLAUSES = 3_000_000
_MAX_SUPERCLASS_POINTS = 8


@dataclass
class _Method:
    """One kind of evidence. The solver tries the lower bound first, and then descends from the upper bound."""

    build_formula: Callable[[int], CnfFormula]
    min_list_size: int
    """This kind of evidence gives no smaller bound."""
    cost: int
    """Of the next attempt, in clauses."""
    conflicts: int = _INITIAL_CONFLICTS
    undecided: dict[int, CnfFormula] = field(default_factory=dict)

    def find_evidence(self, upper: int) -> ColoringBound | ExtremalBound | None:
        """Evidence for a bound below `upper`. If none is found, the conflict limit doubles."""
        for list_size in dict.fromkeys((self.min_list_size, upper - 1)):
            formula = self.undecided.pop(list_size, None) or self.build_formula(list_size)
            found = formula.run_solver(self.conflicts)
            if not isinstance(found, bool):
                return found
            if found:
                self.undecided[list_size] = formula
            else:
                self.min_list_size = list_size + 1
        self.conflicts *= 2
        self.cost = self.conflicts * _CLAUSES_PER_CONFLICT
        return None


def improve_upper_bound(
    task: ListTask, lower: int, upper: int, superclasses: bool
) -> Iterator[ColoringBound | ExtremalBound]:
    """Evidence for decreasing bounds, always by the cheapest remaining attempt."""
    pending = _generate_methods(task, lower, upper, superclasses)
    methods = [*islice(pending, 1)]
    while viable := [method for method in methods if method.min_list_size < upper]:
        method = min(viable, key=lambda method: method.cost)
        if found := method.find_evidence(upper):
            upper = found.compute_value(task, StepBudget())
            yield found
        if method is methods[-1] and upper > lower:
            methods += islice(pending, 1)


def _generate_methods(task: ListTask, lower: int, upper: int, superclasses: bool) -> Iterator[_Method]:
    """The methods within the kernel's step limit and `_MAX_CLAUSES`, by increasing level."""
    points = len(task.distinct_points)
    if superclasses and task.unrestricted and points <= _MAX_SUPERCLASS_POINTS:
        yield _Method(partial(SuperclassFormula, task), lower, cost=4 * 4**points)
    bits = len(task.table.points) if task.unrestricted else len(task.output_functions) // 4
    kinds: list[ClosedIn] = ["class"] if task.outputs is task.table else ["class", "outputs"]
    for level_index in count():
        before: list[int] = []
        for closed_in in tuple(kinds):
            try:
                level = build_poset_levels(
                    task.select_closure_class(closed_in), level_index, StepBudget(MAX_STEPS // 2)
                )[-1]
            except EvidenceTooLargeError:
                kinds.remove(closed_in)
                continue
            clauses = sum(map(len, level.below)) * (2 * upper + bits)
            if clauses > _MAX_CLAUSES or level.samples == before:
                kinds.remove(closed_in)
            else:
                yield _Method(partial(ColoringFormula, task, closed_in, level_index, level), lower, clauses)
            before = level.samples
        if not kinds:
            return
