"""The law of a learner's output, as text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import MIN_EMIN, Context
from fractions import Fraction

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table

from exactstab.report.formatting import abridge_rows, format_set
from exactstab.report.terminal.text import escape_text, export_text

_SIX_DIGITS = Context(prec=6, Emin=MIN_EMIN)

type LawRow = tuple[Iterable[str], object, object]
"""An output's positive points, its probability and its loss."""


def format_positive_points(points: Iterable[str]) -> str:
    """The set in natural sort order, such as {2, 10}."""
    ordered = sorted(points, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    return format_set(ordered, 8)


def format_rounded(number: object) -> str:
    """Six digits of a fraction, however small; `str` of any other value."""
    if not isinstance(number, Fraction):
        return str(number)
    return f"{_SIX_DIGITS.normalize(_SIX_DIGITS.divide(number.numerator, number.denominator)):g}"


def render_law_table(rows: Sequence[LawRow]) -> RenderableType:
    grid = Table("positive on", "probability", "loss", box=None, pad_edge=False)
    for row in abridge_rows(
        [
            (format_positive_points(h), format_rounded(probability), format_rounded(loss))
            for h, probability, loss in rows
        ]
    ):
        grid.add_row(*map(escape_text, row or ["..."]))
    return Padding.indent(grid, 2)


def format_law(title: str, rows: Sequence[LawRow], measures: Mapping[str, object]) -> str:
    lines = (escape_text(f"{name}: {format_rounded(value)}") for name, value in measures.items() if value is not None)
    return export_text(Group(escape_text(f"{title}."), render_law_table(rows), *lines))
