"""The header of every terminal report on a class.

`in_full` is for `verify`, whose certificate anyone may have edited.
"""

from rich.console import Group
from rich.text import Text

from exactstab.kernel.classes.table import ClassTable
from exactstab.kernel.classes.witness import Outputs, WitnessInput
from exactstab.report.formatting import format_class_size, format_concept, format_merged_count
from exactstab.report.terminal.text import escape_text

_MAX_CONCEPTS, _MAX_POINTS = 64, 40  # of a class that `verify` prints


def render_class_header(table: ClassTable, title: str = "Class", *, in_full: bool = False) -> Text:
    """The size of the class, how many repeats were merged, and how it was read."""
    label = (f"{title}: ", "bold")
    if in_full:
        recorded = "; ".join(filter(None, [table.source, format_merged_count(table)]))
        lines = [
            Text.assemble(label, f"{format_class_size(table)}."),
            *map(escape_text, _format_table(table)),
            escape_text(f"Source (recorded, not checked): {recorded}."),
        ]
    else:
        lines = [Text.assemble(label, f"{format_class_size(table)}; {format_merged_count(table)}.")]
        if table.source:
            lines.append(escape_text(f"Source: {table.source}."))
    return Text("\n").join(lines)


def render_class_headers(classes: WitnessInput, kind: Outputs, *, in_full: bool = False) -> Group:
    """Of a class and of its outputs."""
    concepts = render_class_header(classes.concepts, in_full=in_full)
    if classes.outputs:
        return Group(concepts, render_class_header(classes.outputs, "Outputs", in_full=in_full))
    outputs = "the class itself." if kind == "proper" else "all functions."
    return Group(concepts, Text.assemble(("Outputs: ", "bold"), outputs))


def _format_table(table: ClassTable) -> list[str]:
    """The class that the kernel checked."""
    if len(table.concepts) > _MAX_CONCEPTS or len(table.points) > _MAX_POINTS:
        return ["  The certificate lists it under `input`."]
    rows = (f"{name} {format_concept(table, h)}" for h, name in enumerate(table.names))
    return [f"  Points: {', '.join(table.points)}", f"  Concepts: {', '.join(rows)}"]
