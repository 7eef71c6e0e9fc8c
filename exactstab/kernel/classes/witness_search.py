"""The kernel's exhaustive searches for a witness of at least a given size. Sets of concepts are bit masks.

A symmetry carries a witness to a witness, so one anchor from each orbit is enough.
"""

from collections.abc import Sequence
from itertools import accumulate
from operator import and_
from typing import NamedTuple

from exactstab.kernel.classes.dimension_search import has_shattered_set
from exactstab.kernel.classes.symmetry import Symmetry, check_memory_limit, compute_orbits
from exactstab.kernel.classes.table import ClassTable, Example
from exactstab.kernel.deadline import Deadline


class _ExampleMasks(NamedTuple):
    """An example, as the masks of the concepts and the outputs that agree with it."""

    concepts: int
    outputs: int
    opposite: int
    """The other outputs."""


def has_anchored_set(table: ClassTable, symmetries: Sequence[Symmetry], size: int, deadline: Deadline) -> bool:
    """Whether the concepts that agree with some example shatter `size` points.

    These are the witnesses with all functions as outputs. There (2) makes each minus the opposite of the
    anchor or of a plus, and by (1) that can only be its own plus.
    """
    splitting = compute_orbits(table, symmetries, min_side_size=1 << (size - 1))
    if not has_shattered_set(table.everything, splitting, size, deadline):
        return False
    singleton_orbits = [[mask] for orbit in splitting for mask in orbit]  # a symmetry need not keep the anchor
    anchors = (orbit[0] for orbit in compute_orbits(table, symmetries) if orbit[0].bit_count() >> size)
    return any(has_shattered_set(anchor, singleton_orbits, size, deadline) for anchor in anchors)


def has_witness(
    table: ClassTable, outputs: ClassTable, literal: bool, symmetries: Sequence[Symmetry], size: int, deadline: Deadline
) -> bool:
    """Whether there is a witness of `size` or more, for `size` >= 1 and outputs that include the class.

    The plus examples are chosen first. Each is needed: some concept agrees with the anchor and the others
    but not with it, by (1) and (2) for the pick with its minus alone. That passes to subsets, and so does
    (1), so a set is grown only while it has both. The symmetries must keep the outputs too.
    """
    check_memory_limit(6 * len(table.points) * len(outputs.concepts))
    examples: list[Example] = [(point, label) for point in table.points for label in ("+", "-")]
    masks = {(table.compute_version_space([example]), outputs.compute_version_space([example])) for example in examples}
    distinct = (_ExampleMasks(concepts, agreeing, outputs.everything ^ agreeing) for concepts, agreeing in masks)
    sides = sorted(distinct, key=lambda side: side.concepts.bit_count())
    representatives = {orbit[0] for orbit in compute_orbits(table, symmetries)}
    for anchor in (side for side in sides if side.concepts in representatives):
        # The plus examples, newest first; the concepts that err on none, then on each alone; the outputs
        # that (2) applies to; and the examples that may still be added.
        stack: list[tuple[list[int], list[int], int, list[_ExampleMasks]]] = [
            ([], [anchor.concepts], outputs.everything if literal else anchor.outputs, sides)
        ]
        while stack:
            deadline.raise_if_expired()
            plus, error_classes, live_outputs, candidates = stack.pop()
            if len(plus) + len(candidates) < size or not candidates:
                continue
            (added, *others) = candidates
            stack.append((plus, error_classes, live_outputs, others))
            if not 0 < error_classes[0] & added.concepts < error_classes[0]:
                continue
            plus, live_outputs = [added.concepts, *plus], live_outputs & added.outputs
            error_classes = [
                *(concepts & added.concepts for concepts in error_classes),
                error_classes[0] & ~added.concepts,
            ]
            others = [
                e for e in others if error_classes[0] & ~e.concepts and all(map(e.concepts.__and__, error_classes))
            ]
            if len(plus) >= size and _has_minus(
                anchor.concepts, plus, _list_allowed_minus(sides, live_outputs, []), deadline
            ):
                return True
            is_extensible = others and len(plus) + min(len(others), error_classes[0].bit_count() - 1) >= size
            if is_extensible and _has_minus(
                anchor.concepts, plus, _list_allowed_minus(sides, live_outputs, others), deadline
            ):
                check_memory_limit(len(stack) * (len(error_classes) * len(table.concepts) + 64 * len(sides)))
                stack.append((plus, error_classes, live_outputs, others))
    return False


def _list_allowed_minus(sides: list[_ExampleMasks], live_outputs: int, candidates: list[_ExampleMasks]) -> list[int]:
    """Return the examples that (2) may allow as the minus of a chosen pair, after some `candidates` are added.

    `live_outputs` agree with the chosen pluses. One that errs on no candidate stays live. One that errs on exactly one
    stays live unless that candidate is added, and either way its opposite is no such minus: by (2), or else by (1).
    """
    zero_errors, one_error = live_outputs, 0
    for candidate in candidates:
        one_error = one_error & candidate.outputs | zero_errors & ~candidate.outputs
        zero_errors &= candidate.outputs
    excluded = {candidate.opposite for candidate in candidates if one_error & ~candidate.outputs}
    return [e.concepts for e in sides if not e.outputs & zero_errors and e.outputs not in excluded]


def _has_minus(anchor: int, plus: list[int], allowed: list[int], deadline: Deadline) -> bool:
    """Whether each plus can be given one of the allowed examples as its minus so that (1) holds."""
    if anchor in allowed:  # a minus that changes nothing, beside pluses that some concept agrees with
        return True
    options: list[int] = []  # an option whose concepts all agree with another option is dominated
    for option in sorted({anchor & concepts for concepts in allowed}, reverse=True):
        deadline.raise_if_expired()
        if all(option & ~other for other in options):
            options.append(option)
    suffix_spaces = [*accumulate(reversed(plus[1:]), and_, initial=anchor)][::-1]
    stack = [([anchor], iter(options))]  # for each pair, the version spaces of the picks before it
    while stack:
        deadline.raise_if_expired()
        pair, (spaces, untried) = len(stack) - 1, stack[-1]
        targets = [space & suffix_spaces[pair] for space in spaces]
        minus = next((option for option in untried if all(map(option.__and__, targets))), None)
        if minus is None:
            stack.pop()
        elif pair + 1 == len(plus):
            return True
        else:  # a space within minus needs no second entry: picking plus leaves a subset of it
            split = [space & minus for space in spaces if space & ~minus]
            check_memory_limit(len(stack) * 2 * len(spaces) * (256 + anchor.bit_length()))
            stack.append((split + [space & plus[pair] for space in spaces], iter(options)))
    return False
