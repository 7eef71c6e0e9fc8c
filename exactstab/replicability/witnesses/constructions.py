"""The witnesses that shattered sets and hollow stars give (Chase, Moran and Yehudayoff 2023)."""

from collections.abc import Iterator, Sequence
from typing import Literal

from exactstab.dimensions.search_results import AnchoredSetResult
from exactstab.kernel.classes.dimensions import HollowStar
from exactstab.kernel.classes.table import ClassTable, Example
from exactstab.kernel.classes.witness import Witness

type _Nodes = list[tuple[Literal["pair", "concept"], int]]


def to_example(table: ClassTable, point: int, label: int) -> Example:
    return table.points[point], "+" if label else "-"


def build_from_anchored_set(table: ClassTable, found: AnchoredSetResult) -> Witness:
    """Lemma 12: a pair for the two labels of each shattered point. It is a witness for any outputs."""
    tree: _Nodes = []
    pending = [(0, 0)]  # the next pair, and the pattern so far
    while pending:
        pair, pattern = pending.pop()
        if pair == found.lower:
            tree.append(("concept", found.concepts[pattern]))
        else:
            tree.append(("pair", pair))
            pending += [(pair + 1, pattern | 1 << pair), (pair + 1, pattern)]
    return Witness(
        anchor=to_example(table, *found.anchor),
        plus=tuple(to_example(table, point, True) for point in found.points),
        minus=tuple(to_example(table, point, False) for point in found.points),
        tree=tuple(tree),
    )


def build_from_hollow_star(table: ClassTable, star: HollowStar) -> Iterator[Witness]:
    """Pairs with condition (1), the larger first. Condition (2) is for the caller to test.

    Theorem 14 makes one example of the star the anchor, another every minus, and each of the rest a plus.
    An example on which all the concepts of the star agree is an anchor that costs no pair.
    """
    examples = star.examples
    positives = [table.concepts[concept] for concept in star.concepts]
    everywhere = set(positives[0]).intersection(*positives)
    nowhere = set(range(len(table.points))).difference(*positives)
    if everywhere or nowhere:
        constant_example = to_example(table, min(everywhere or nowhere), bool(everywhere))
        if constant_example not in examples:
            yield _build_with_shared_minus(constant_example, examples, star.concepts)
    if len(examples) >= 2:
        yield _build_with_shared_minus(examples[0], examples[1:], star.concepts[1:])


def _build_with_shared_minus(anchor: Example, examples: Sequence[Example], concepts: Sequence[int]) -> Witness:
    tree: _Nodes = []
    for pair, concept in enumerate(concepts[1:]):
        tree += [("pair", pair), ("concept", concept)]
    tree.append(("concept", concepts[0]))
    minus, *plus = examples
    return Witness(anchor=anchor, plus=tuple(plus), minus=(minus,) * len(plus), tree=tuple(tree))
