"""The upper bounds on LR that need no solver."""

from collections.abc import Iterator
from itertools import islice

from exactstab.kernel.classes.list_bounds import (
    ExtremalBound,
    IntersectionBound,
    UpperBound,
    get_majority_vote,
    list_search_free_bounds,
)
from exactstab.kernel.classes.version_spaces import (
    EvidenceTooLargeError,
    Function,
    ListTask,
    StepBudget,
    compute_chain_lengths,
)
from exactstab.kernel.deadline import Deadline

_CENTER_SEARCH_STEPS = 2**19
_MAX_EXHAUSTIVE_POINTS = 6  # every function is tried as a center on up to this many points


class TimedBudget(StepBudget):
    """A budget that also raises `DeadlineExceededError`."""

    def __init__(self, deadline: Deadline) -> None:
        super().__init__()
        self._deadline = deadline

    def spend_steps(self, operations: int, bits: int = 0) -> None:
        self._deadline.raise_if_expired()
        super().spend_steps(operations, bits)


def generate_candidates(task: ListTask, deadline: Deadline) -> Iterator[UpperBound]:
    """Evidence that the kernel may accept, the cheapest first."""
    yield from list_search_free_bounds(task.table)
    yield from _generate_intersection_bounds(task, deadline)


def _generate_intersection_bounds(task: ListTask, deadline: Deadline) -> Iterator[UpperBound]:
    """The intersections about other centres, as a bound of their own and as a superclass.

    About any of its concepts, a class of VC dimension 1 closes to an extremal class of that dimension.
    """
    table, budget = task.table, StepBudget(_CENTER_SEARCH_STEPS)
    for index, center in enumerate(_generate_centers(task)):
        deadline.raise_if_expired()
        bound, center_budget = IntersectionBound(centre=center), budget if index > 2 else TimedBudget(deadline)
        try:
            sides = bound.list_sides(task, center_budget)
            spaces = compute_chain_lengths([table.everything], sides, center_budget)
            center_budget.spend_steps(len(spaces) * len(sides), len(table.concepts))
        except EvidenceTooLargeError:
            return
        yield bound
        if task.unrestricted:
            closure = {bound.build_output(sides, space) for space in spaces}
            yield ExtremalBound(added=tuple(sorted(closure.difference(table.concepts))))


def _generate_centers(task: ListTask) -> Iterator[Function]:
    points = range(len(task.table.points))
    yield from (task.table.concepts[0], (), tuple(points), get_majority_vote(task.table))
    if len(points) <= _MAX_EXHAUSTIVE_POINTS:
        yield from (tuple(x for x in points if mask >> x & 1) for mask in range(1 << len(points)))
    else:
        yield from islice(task.table.concepts, 1, None)
