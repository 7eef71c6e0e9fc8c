"""Plain-text formatting that reports of every kind and form share."""

from collections.abc import Iterable
from itertools import groupby

from exactstab.kernel.classes.table import ClassTable, Example
from exactstab.kernel.classes.theorems import Origin, UncheckedTheorem

MAX_ROWS = 25
TEXT_SUBSCRIPTS = {"all": "", "proper": "_p", "given": "_F"}  # of LR and rho, by the outputs
_ORIGIN_LABELS: dict[Origin, str] = {
    "cited": "Cited",
    "own": "exactstab's own",
    "standard": "Standard",
    "assumed": "Assumed",
}


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}" if count else f"no {noun}s"


def format_list(names: list[str], max_count: int) -> str:
    if len(names) <= max_count + 1:
        return ", ".join(names)
    return f"{', '.join(names[:max_count])} and {len(names) - max_count:,} more"


def format_set(names: Iterable[str], max_count: int = 16) -> str:
    """A set, such as {a, b, c and 7 more}."""
    return "{" + format_list([*names], max_count) + "}"


def abridge_rows[Row](rows: list[Row]) -> list[Row | None]:
    """Of a long table, the first and the last rows with None between them."""
    return [*rows] if len(rows) <= MAX_ROWS else [*rows[:8], None, *rows[-2:]]


def format_interval(lower: int, upper: int) -> str:
    return str(lower) if lower == upper else f"{lower}..{upper}"


def format_example(labeled_point: Example) -> str:
    return f"({labeled_point[0]}, {labeled_point[1]})"


def format_pairs(plus: Iterable[Example], minus: Iterable[Example]) -> list[str]:
    return [f"{format_example(first)} | {format_example(second)}" for first, second in zip(plus, minus, strict=True)]


def group_consecutive(numbers: list[int]) -> list[list[int]]:
    """The maximal runs of consecutive integers in `numbers`."""
    return [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda item: item[1] - item[0])]


def format_concept(table: ClassTable, concept: int) -> str:
    """The labels of a concept, such as +--+."""
    return "".join(table.get_label(concept, point) for point in range(len(table.points)))


def format_class_size(table: ClassTable) -> str:
    return f"{format_count(len(table.concepts), 'concept')} on {format_count(len(table.points), 'point')}"


def format_merged_count(table: ClassTable) -> str:
    return f"{format_count(len(table.repeats), 'repeated concept')} merged"


def describe_theorems(theorems: tuple[UncheckedTheorem, ...]) -> list[str]:
    """One line for each theorem, sorted by origin."""
    return [
        f"{label}: {theorem.name} ({theorem.reference})."
        for origin, label in _ORIGIN_LABELS.items()
        for theorem in theorems
        if theorem.origin == origin
    ]
