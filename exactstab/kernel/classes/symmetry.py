"""Symmetries of a class: checked hints that let an exhaustive search start from fewer examples."""

from collections.abc import Iterable, Sequence

from exactstab.kernel.certificate import Record
from exactstab.kernel.classes.table import ClassTable
from exactstab.kernel.errors import DeadlineExceededError, require

MAX_SYMMETRY_CELLS = 2**26
"""The maximum of concepts times points for a class with symmetries."""
MAX_MASK_BITS = 2**31
"""The memory limit of one search."""


class Symmetry(Record, frozen=True, kw_only=True):
    """It maps h to the function whose label on point x is h(images[x]), negated if x is in `flipped`."""

    images: tuple[int, ...]
    flipped: tuple[int, ...]


def check_symmetries(table: ClassTable, symmetries: Sequence[Symmetry]) -> None:
    """Check that each symmetry permutes the concepts, and so the version spaces of single examples."""
    if not symmetries:
        return
    concept_count, point_count = len(table.concepts), len(table.points)
    require(
        concept_count * point_count <= MAX_SYMMETRY_CELLS,
        f"the class is too large to be given symmetries: {concept_count=}, {point_count=}",
    )
    require(
        len(symmetries) <= 2 * point_count,
        f"there are more symmetries than it takes to join all the examples: {len(symmetries)=}, {point_count=}",
    )
    rows = _collect_rows([table.get_column(point) for point in range(point_count)], concept_count)
    for index, symmetry in enumerate(symmetries):
        require(
            len(symmetry.images) == point_count,
            f"a symmetry needs an image for each point: symmetries[{index}] has {len(symmetry.images)}",
        )
        require(
            all(0 <= point < point_count for point in symmetry.flipped),
            f"a symmetry flips an unknown point: symmetries[{index}]",
        )
        require(
            _collect_rows(_apply_symmetry(table, symmetry), concept_count) == rows,
            f"a symmetry does not map the class to itself: symmetries[{index}]",
        )


def compute_orbits(table: ClassTable, symmetries: Iterable[Symmetry], min_side_size: int = 0) -> list[list[int]]:
    """The distinct masks of the concepts that agree with one example, grouped by checked symmetries.

    Points with fewer than `min_side_size` concepts on a side are left out. The smallest masks come first.
    """
    concept_count, everything = len(table.concepts), table.everything
    points = [
        x for x, holders in enumerate(table.holders) if min_side_size <= len(holders) <= concept_count - min_side_size
    ]
    check_memory_limit(2 * len(points) * concept_count)
    masks = {(x, minus): table.get_column(x) ^ minus * everything for x in points for minus in (False, True)}
    examples = {mask: example for example, mask in masks.items()}
    generators = [(symmetry.images, set(symmetry.flipped)) for symmetry in symmetries]
    orbit_list, seen = [], set()
    for mask in sorted(examples, key=int.bit_count):
        if mask not in seen:
            orbit_list.append(orbit := [mask])
            seen.add(mask)
            for member in orbit:  # a work queue
                x, minus = examples[member]
                images = dict.fromkeys(
                    masks[permutation[x], minus != (x in flipped)] for permutation, flipped in generators
                )
                orbit += [image for image in images if image not in seen]
                seen.update(images)
    return orbit_list


def check_memory_limit(bits: int) -> None:
    """End the search as a timeout does if `bits` exceeds `MAX_MASK_BITS`. Its claim is then not replayed."""
    if bits > MAX_MASK_BITS:
        raise DeadlineExceededError


def _apply_symmetry(table: ClassTable, symmetry: Symmetry) -> list[int]:
    flipped = set(symmetry.flipped)
    return [table.get_column(y) ^ (table.everything if x in flipped else 0) for x, y in enumerate(symmetry.images)]


def _collect_rows(columns: list[int], concept_count: int) -> set[str]:
    digits = "".join(f"{column:0{concept_count}b}" for column in columns)
    return {digits[row::concept_count] for row in range(concept_count)}
