"""From the cells of a table, in text or in a workbook, to a class; and back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np

from exactstab.classes import labels
from exactstab.classes.formats.base import AmbiguousFormatError, ParsedFile, ReadOptions
from exactstab.classes.formats.layout import CORNER, MAX_TITLES, TableLayout, TableRow, find_layout, get_column
from exactstab.classes.formats.text import describe_heading, quote_text
from exactstab.classes.incidence import Incidence, Matrix, check_size, create_indexer
from exactstab.classes.labels import is_label, is_number
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable

MAX_CELLS = 60_000_000
_SPECIAL = re.compile(r"'*[=+@#-]")  # a name that begins like a formula or a comment is escaped with '
_REMARKS = re.compile(r"(?i)(?:remark|note|comment|description)s?")
_POINT_NAME = re.compile(r"(?i)(?:x|p(?=\d)|point|instance|example|sample|element|input)s?(?:[\W_].*|\d+)?")
_CONCEPT_NAME = re.compile(r"(?i)(?:h|concept|hypothesis|classifier)[ _]?\{?\d+\}?")


def check_cell_count(cell_count: int) -> None:
    if cell_count > MAX_CELLS:
        raise InputError(f"The table has more than {MAX_CELLS:,} cells, the limit. Use a set per line.")


def read_grid(numbered_cells: Iterable[tuple[int, Sequence[str]]], options: ReadOptions) -> ParsedFile:
    rows, columns, column_notes = _drop_unused_columns(_collect_rows(numbered_cells))
    layout = find_layout(rows, options.header)
    _check_totals(layout)
    incidence = Incidence.from_matrix(_parse_labels(layout, columns))
    notes = describe_heading("row", [row.number for row in layout.titles])
    if header := layout.header:
        points = (cell for index, cell in enumerate(header.cells) if index != layout.names_column)
        incidence = incidence.with_names(points=map(_unescape_name, points))
        notes.append(f"point names in row {header.number}")
    if (index := layout.names_column) is not None:
        incidence = incidence.with_names(names=(_get_concept_name(row, index, columns) for row in layout.body))
        notes.append(f"concept names in column {columns[index]}")
    _check_unambiguous(layout, incidence, options)
    return ParsedFile(incidence, notes + column_notes)


def _check_totals(layout: TableLayout) -> None:
    """A last row with a name such as `total` is a concept only if it does not hold the sums of the columns."""
    *rows, (number, cells) = layout.body
    if rows and cells[0].lower() in ("total", "totals", "sum"):
        sums = [sum(labels.parse_label(x) == 1 for x in get_column(rows, index)) for index in range(1, len(cells))]
        if sums == list(map(labels.parse_label, cells[1:])) or not all(map(is_label, cells[1:])):
            raise InputError(f"Row {number} holds the totals. Delete it, or rename the concept.")


def _check_unambiguous(layout: TableLayout, incidence: Incidence, options: ReadOptions) -> None:
    header, first = [cell.lower() for cell in layout.header.cells] if layout.header else [], layout.body[0]
    if not header and options.header is None and first.cells in (["0"], ["0", "1"]) and layout.body[1:]:
        raise AmbiguousFormatError(f"Row {first.number} may be a header. Add --header or --no-header.")
    names_edges = {"source", "target"} <= {*header} or {"from", "to"} <= {*header}
    has_second_index = any(point.lower() in ("index", "unnamed: 0") for point in incidence.points)
    if (names_edges or has_second_index) and header[0] != CORNER and not options.is_declared:
        raise AmbiguousFormatError(
            "Its header names endpoints of edges or an index. If they are points, add --format table."
        )
    corner = header[layout.names_column] if header and layout.names_column is not None else ""
    if options.concepts is None and not corner.startswith((CORNER, "hypothes")):
        has_point_rows = _POINT_NAME.fullmatch(corner) or all(map(_POINT_NAME.fullmatch, incidence.names))
        if has_point_rows or all(map(_CONCEPT_NAME.fullmatch, incidence.points)):
            raise AmbiguousFormatError("Its rows may be points. Add --concepts columns or --concepts rows.")


def _collect_rows(numbered_cells: Iterable[tuple[int, Sequence[str]]]) -> list[TableRow]:
    rows, cell_count, strip_cell = [], 0, cache(str.strip)  # equal cells share one string
    for number, raw_cells in numbered_cells:
        cell_count += len(raw_cells)
        check_cell_count(cell_count)
        cells = list(map(strip_cell, raw_cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(TableRow(number, cells))
    return rows


def _drop_unused_columns(rows: list[TableRow]) -> tuple[list[TableRow], list[int], list[str]]:
    """The rows without remarks and empty columns, the file's number of each remaining column, and notes."""
    width = max((len(row.cells) for row in rows), default=0)
    check_size(points=width - 1)
    empty = [i for i in range(width) if not any(i < len(row.cells) and row.cells[i] for row in rows)]
    top = [row.cells for row in rows[:MAX_TITLES]]
    headings = set(filter(_REMARKS.fullmatch, set().union(*top)))
    headed = {i for cells in top if headings for i, cell in enumerate(cells) if i and cell in headings}
    remarks = [i for i in headed if not any(is_label(x) or is_number(x) for x in get_column(rows, i))]
    if dropped := {*empty, *remarks}:
        rows = _collect_rows((n, [x for i, x in enumerate(cells) if i not in dropped]) for n, cells in rows)
    notes = [f"the remarks in column {index + 1} skipped" for index in sorted(remarks)]
    notes += [f"{len(empty)} empty column{'s' * (len(empty) > 1)} skipped"] if empty else []
    return rows, [index + 1 for index in range(width) if index not in dropped], notes


def _parse_labels(layout: TableLayout, columns: list[int]) -> Matrix:
    start, stop = int(layout.names_column == 0), layout.names_column or layout.width

    def get_labels(row: TableRow) -> list[str]:
        if len(row.cells) > layout.width:
            raise InputError(f"Row {row.number} has {len(row.cells)} cells, not {layout.width}. Shorten it.")
        return (row.cells + [""] * (layout.width - len(row.cells)))[start:stop]

    def locate_cell(cell: str) -> str:
        row = next(row for row in layout.body if cell in get_labels(row))
        index = start + get_labels(row).index(cell)
        is_text = cell and not is_number(cell) and not any(map(is_label, get_column(layout.body, index)))
        hint = "; if it is not a point, delete it or head it 'notes'" if is_text else ""
        point = f" (point {quote_text(layout.header.cells[index])}{hint})" if layout.header else ""
        return f"Row {row.number}, column {columns[index]}{point}"

    indexer = create_indexer()  # of the distinct cells
    codes = np.fromiter(map(indexer.__getitem__, chain.from_iterable(map(get_labels, layout.body))), np.int32)
    positives = labels.select_positives(indexer, locate_cell)
    return np.array([cell in positives for cell in indexer], np.bool_)[codes.reshape(-1, stop - start)]


def _get_concept_name(row: TableRow, index: int, columns: list[int]) -> str:
    if index >= len(row.cells) or not row.cells[index]:
        raise InputError(f"Row {row.number}, column {columns[index]} is empty. Give the concept a name.")
    if row.cells[0].startswith("#") and not row.cells[0][1:].isdecimal():
        raise InputError(f"Row {row.number} may be a concept or a comment. Delete the # or the row.")
    return _unescape_name(row.cells[index])


def _unescape_name(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _SPECIAL.match(cell) else cell


def _escape_name(name: str) -> str:
    return f"'{name}" if _SPECIAL.match(name) and not is_number(name) else name


def iterate_cells(table: ClassTable) -> Iterator[list[str | int]]:
    """A header, then each concept's name and labels."""
    check_cell_count(len(table.concepts) * len(table.points))
    yield [CORNER, *map(_escape_name, table.points)]
    for name, positives in zip(table.names, table.concepts, strict=True):
        row = [0] * len(table.points)
        for point in positives:
            row[point] = 1
        yield [_escape_name(name), *row]
