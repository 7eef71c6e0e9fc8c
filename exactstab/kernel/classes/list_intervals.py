"""The interval for the list replicability number that other numbers of a class give, with no search."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from exactstab.kernel.classes import theorems
from exactstab.kernel.classes.list_bounds import ListBound, list_search_free_bounds
from exactstab.kernel.classes.table import ClassTable
from exactstab.kernel.classes.theorems import UncheckedTheorem
from exactstab.kernel.classes.version_spaces import ListTask, StepBudget
from exactstab.kernel.errors import Rejected

_MAX_STEPS = 2**18  # for each upper bound
_INSTABILITY = theorems.get_instability_theorems(literal=False, restricted=False)
_PROPER_INSTABILITY = theorems.get_instability_theorems(literal=False, restricted=True)
_HOLLOW_STARS = theorems.LISTS_BY_HOLLOW_STAR, theorems.REPAIRED_HOLLOW_STARS


class _LowerRule(NamedTuple):
    """LR is at least the number `name` plus `offset`."""

    name: str
    offset: int
    proper_only: bool
    theorems: tuple[UncheckedTheorem, ...]


_LOWER_RULES = (  # of equal bounds the first is used, as it needs the fewest theorems
    _LowerRule("witness", 1, False, _INSTABILITY),
    _LowerRule("proper_witness", 1, True, _PROPER_INSTABILITY),
    _LowerRule("vc", 0, False, (theorems.LISTS_BY_VC, *_INSTABILITY)),
    _LowerRule("hollow_star", -1, True, (*_HOLLOW_STARS, *_PROPER_INSTABILITY)),
)


class ListInterval(NamedTuple):
    lower: int
    upper: int
    theorems: tuple[UncheckedTheorem, ...]


def derive_list_interval(table: ClassTable, lower_bounds: Mapping[str, int], *, proper: bool) -> ListInterval:
    """Bounds on LR, or on LR_p if `proper`, from checked `lower_bounds` on numbers of the class by name."""
    lower, lower_theorems = 1, tuple[UncheckedTheorem, ...]()
    for rule in _LOWER_RULES:
        applies = rule.name in lower_bounds and (proper or not rule.proper_only)
        if applies and (value := lower_bounds[rule.name] + rule.offset) > lower:
            lower, lower_theorems = value, rule.theorems
    task = ListTask(table, table if proper else None)
    candidates: list[tuple[int, ListBound]] = []
    for bound in list_search_free_bounds(table):
        with suppress(Rejected):
            candidates.append((bound.compute_value(task, StepBudget(_MAX_STEPS)), bound))
            if candidates[-1][0] == lower:
                break
    upper, best = min(candidates, key=lambda candidate: candidate[0])
    return ListInterval(lower, upper, lower_theorems + best.theorems)
