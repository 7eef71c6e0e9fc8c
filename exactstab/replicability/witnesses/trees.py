"""Condition (1) for given pairs: a decision tree over the picks, or a pick that no concept realizes."""

from collections import defaultdict
from functools import reduce
from operator import xor
from typing import Literal

from exactstab.kernel.classes.table import ClassTable, Example, Label
from exactstab.kernel.classes.witness import ExampleMultiset, Tree
from exactstab.kernel.deadline import Deadline


class UnrealizablePick(Exception):
    def __init__(self, signs: tuple[Label, ...]) -> None:
        self.signs = signs


def build_pick_tree(
    table: ClassTable, anchor: Example, plus: tuple[Example, ...], minus: tuple[Example, ...], deadline: Deadline
) -> Tree:
    """Raises `UnrealizablePick` if (1) fails, and `DeadlineExceededError`: this is the tautology problem.

    It branches on a pair on which the concept with the fewest remaining errors errs.
    """
    size = len(plus)
    nodes: list[tuple[Literal["pair", "concept"], int]] = []
    stack = [(_compute_error_masks(table, anchor, plus + minus), 0, 0)]
    while stack:
        errors, picked, released = stack.pop()
        errors = {mask & ~released: concept for mask, concept in errors.items() if not mask & picked}
        if not errors:
            raise UnrealizablePick(tuple("-" if picked >> (size + j) & 1 else "+" for j in range(size)))
        if 0 in errors:
            nodes.append(("concept", errors[0]))
            continue
        deadline.raise_if_expired()
        closest = min(errors, key=_rank_errors)
        pair = ((closest & -closest).bit_length() - 1) % size
        nodes.append(("pair", pair))
        its_plus, its_minus = 1 << pair, 1 << (size + pair)
        stack += [(errors, picked | its_plus, its_minus), (errors, picked | its_minus, its_plus)]
    return tuple(nodes)


def _rank_errors(errors: int) -> tuple[int, int]:
    return errors.bit_count(), errors


def _compute_error_masks(table: ClassTable, anchor: Example, examples: tuple[Example, ...]) -> dict[int, int]:
    """Among the concepts that agree with the anchor: each set of errors, with the first that makes it."""
    on_point: dict[int, int] = defaultdict(int)
    for index, (name, _) in enumerate(examples):
        on_point[table.get_point_index(name)] |= 1 << index
    positive = sum(1 << index for index, (_, label) in enumerate(examples) if label == "+")
    anchored = ExampleMultiset(table, [anchor])
    return {
        reduce(xor, filter(None, map(on_point.get, table.concepts[concept])), positive): concept
        for concept in reversed(range(len(table.concepts)))
        if anchored.is_consistent(concept)
    }
