"""The numbers and properties that a census knows."""

from collections.abc import Iterable

from exactstab.errors import InputError
from exactstab.kernel.classes import list_bounds, theorems
from exactstab.kernel.classes.analysis import NAMES
from exactstab.report.kinds import analysis

TITLES: dict[str, str] = {name: analysis.TITLES[name] for name in NAMES} | {
    "list_replicability": "List replicability",
    "proper_list_replicability": "Proper list replicability",
    "concepts": "Concepts",
    "points": "Points",
    "extremal": "Extremal",
    "maximum": "Maximum",
    "intersection_closed": "Intersection-closed",
}
_FLIP_DEPENDENT_NAMES = ("dual_vc", "intersection_closed")
_LIST_THEOREMS = [theorem for bound in list_bounds.ListBound.__subclasses__() for theorem in bound.theorems]
THEOREMS = {
    "witness": [theorems.ANCHORED_SETS],
    "proper_witness": [theorems.ANCHORED_SETS, theorems.WITNESS_COUNTING, theorems.WITNESS_PRUNING],
    "list_replicability": _LIST_THEOREMS,
    "proper_list_replicability": [*_LIST_THEOREMS, theorems.RESTRICTED_INVERSE],
}
"""What each number can rest on, for some class. The other numbers are computed from their definitions."""


def require_invariant(names: Iterable[str]) -> None:
    """Refuse what differs between classes that the census takes to be the same."""
    for name in names:
        if name in _FLIP_DEPENDENT_NAMES:
            raise InputError(f"Flipping labels changes {name}. Add --keep-labels (in Python, keep_labels=True).")
