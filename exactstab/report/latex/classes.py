"""A class, its examples and its numbers in LaTeX."""

import re
import unicodedata

from exactstab.kernel.classes.table import ClassTable, Example
from exactstab.report.formatting import format_class_size, format_merged_count
from exactstab.report.latex.markup import escape_latex, render_template

_MAX_ROWS, _MAX_COLUMNS = 64, 40  # a class within both is shown whole
_CORNER_ROWS, _CORNER_COLUMNS = 12, 24
_MAX_NAME, _MAX_SOURCE = 24, 400  # characters
_MAX_UNROTATED_WIDTH = 60  # characters of point names side by side; more are turned
_MAX_REPEATS = 6
MAX_WRAPPED_LENGTH = 48  # characters of a name in a cell that wraps
_MAX_PIECE_LENGTH = 16
_PIECE = re.compile(rf"\(?[^/_( ]{{1,{_MAX_PIECE_LENGTH}}}[/_ ]?|.", re.DOTALL)
LATEX_SUBSCRIPTS = {"all": "", "proper": "_p", "given": r"_{\mathcal{F}}"}


def typeset_class(table: ClassTable, symbol: str = r"\mathcal{H}") -> str:
    """`symbol` is the name of the class, in math mode and without dollar signs."""
    height, width = len(table.concepts), len(table.points)
    is_complete = height <= _MAX_ROWS and width <= _MAX_COLUMNS
    rows = range(height if is_complete else min(height, _CORNER_ROWS))
    columns = range(width if width <= _MAX_COLUMNS else _CORNER_COLUMNS)
    points = [_truncate_name(table.points[point]) for point in columns]
    sizes = [len(concept) for concept in table.concepts]
    return render_template(
        "classes",
        symbol=symbol,
        size=format_class_size(table),
        source=_truncate_name(table.source, _MAX_SOURCE),
        merged=format_merged_count(table),
        repeats=[
            (_truncate_name(concept_name), _truncate_name(table.names[i]))
            for concept_name, i in table.repeats[:_MAX_REPEATS]
        ],
        more_repeats=len(table.repeats) > _MAX_REPEATS,
        points=list(map(escape_latex, points)),
        turned=max(map(len, points)) > 2 and max(map(len, points)) * len(points) > _MAX_UNROTATED_WIDTH,
        rows=[(_truncate_name(table.names[i]), [table.get_label(i, point) for point in columns]) for i in rows],
        more_rows=len(rows) < height,
        more_columns=len(columns) < width,
        smallest=min(sizes),
        largest=max(sizes),
    )


def typeset_list_number(outputs: str) -> str:
    """The symbol of the list replicability number with `outputs`, without dollar signs."""
    return rf"\mathrm{{LR}}{LATEX_SUBSCRIPTS[outputs]}(\mathcal{{H}})"


def _truncate_name(name: str, limit: int = _MAX_NAME) -> str:
    return name if len(name) <= limit else name[: limit - 3] + "..."


def typeset_example(labeled_point: Example, max_length: int = _MAX_NAME) -> str:
    return f"({typeset_name(labeled_point[0], max_length)},~${labeled_point[1]}$)"


def typeset_name(content: str, max_length: int = _MAX_NAME) -> str:
    """Users' text, short enough for the cell of a table, where a long name may break."""
    content = unicodedata.normalize("NFC", content)
    if len(content) > max_length:
        return (
            typeset_name(content[: max_length // 2], max_length)
            + r"\dots{}"
            + typeset_name(content[-(max_length // 3) :], max_length)
        )
    pieces = _PIECE.findall(content) if len(content) > _MAX_PIECE_LENGTH else [content]
    return r"\allowbreak{}".join(map(escape_latex, pieces))


def typeset_interval(quantity: str, lower: int, upper: int) -> str:
    return f"${quantity} = {lower}$" if lower == upper else rf"${lower} \le {quantity} \le {upper}$"
