"""Which rows of a table are its title and its header, and which column names its concepts.

One stray cell among labels never turns a row or a column into names: it is reported as an invalid label.
"""

from collections import Counter
from itertools import pairwise, takewhile
from typing import NamedTuple

from exactstab.classes.formats.text import COMMENTS, SAMPLE_SIZE
from exactstab.classes.labels import SPELLINGS, is_fraction, is_label, is_missing, is_number
from exactstab.errors import InputError

CORNER = "concept"
_CORNERS = {CORNER, "concepts", "hypothesis", "point", "points", "name", "id", "index", "unnamed: 0"}
MAX_TITLES = 100


class TableRow(NamedTuple):
    number: int
    cells: list[str]  # without the empty cells at its end


class TableLayout(NamedTuple):
    titles: list[TableRow]
    header: TableRow | None
    body: list[TableRow]
    width: int
    names_column: int | None


def get_column(rows: list[TableRow], index: int) -> list[str]:
    return [row.cells[index] if index < len(row.cells) else "" for row in rows]


def find_layout(rows: list[TableRow], has_header: bool | None) -> TableLayout:
    """The layout of non-empty rows. If `has_header` is None, the header is inferred."""
    sample = [row.cells for row in rows[-SAMPLE_SIZE:] if not _is_comment(row)]
    labelled = [cells for cells in sample if any(map(is_label, cells))]
    if not (labelled := labelled or [cells for cells in sample if any(map(is_number, cells))]):
        raise InputError(
            f"No row has binary labels, so it has no concepts. Multiclass data is not supported. "
            f"Give each concept a row of {SPELLINGS}."
        )
    widths = Counter(map(len, labelled))
    width = max(widths, key=lambda size: (widths[size], size))
    letters = Counter(_is_letter(cell) for cells in labelled[-20:] for cell in cells if is_label(cell))
    uses_letters = letters[True] > letters[False]
    comments = {row.number: row for row in rows if _is_comment(row) and not _is_table_row(row.cells, width)}
    rows = [row for row in rows if row.number not in comments]
    titles = list(takewhile(lambda row: _may_be_title(row.cells, width), rows[:-1][:MAX_TITLES]))
    full_rows = [i for i, row in enumerate(rows[: len(titles) + 1]) if len(row.cells) == width]
    headers = [i for i in full_rows if _is_header(rows[i].cells, rows[i + 1 : i + 20], uses_letters)]
    if headers and has_header is not False:  # the first of two is a title only if a blank row follows it
        index = next((a for a, b in pairwise(headers) if rows[b].number - rows[a].number == b - a), headers[-1])
        titles, header, body = rows[:index], rows[index], rows[index + 1 :]
    else:
        if has_header is False and full_rows:  # a full row is then data, whatever it holds
            del titles[full_rows[0] :]
        if not is_label(rows[-1].cells[0]):  # then `Table 1` may be a truncated concept
            titles = list(takewhile(lambda row: not _are_labels(row.cells[1:]), titles))
        header, body = None, rows[len(titles) :]
        if has_header is not False:
            header = _find_irregular_header(titles, comments.get(body[0].number - 1), body, width)
        if has_header and not header:
            header, *body = body
    if not body or (header and len(header.cells) != width):
        raise InputError(f"It has a header and no concepts, or its header does not name all {width} columns.")
    names_column = _find_names_column(header, body, width, uses_letters)
    if header and names_column != 0 and header.cells[0] in ("", "#"):  # the cell is not a corner
        return TableLayout(titles, None, body if header.cells[0] else [header, *body], width, names_column)
    return TableLayout(titles, header, body, width, names_column)


def _is_comment(row: TableRow) -> bool:
    return row.cells[0].startswith(COMMENTS) and not is_missing(row.cells[0])


def _is_table_row(cells: list[str], width: int) -> bool:
    """Whether a row that begins with # is still part of the table, as `#1,0,1` and `#,a,b` are."""
    return len(cells) == width > 1 and " " not in cells[0] and (cells[0] != "#") == is_label(cells[-1])


def _may_be_title(cells: list[str], width: int) -> bool:
    filled = list(filter(None, cells))
    if not any(map(is_label, filled)):
        return any(map(_is_word, filled))
    if len(filled) == width - 1 and _are_consecutive(filled):  # R's header over numbered columns
        return not _are_labels(filled)
    return len(filled) != width and _is_word(filled[0]) and 2 * sum(map(is_label, filled)) <= len(filled)


def _is_header(cells: list[str], below: list[TableRow], uses_letters: bool) -> bool:
    corner, *rest = cells
    if "" in rest:
        return False
    if corner.lower() in _CORNERS and rest:
        return _are_distinct(rest) or not any(map(is_label, rest))
    if not corner:
        return _are_consecutive(rest) or _are_names(rest, uses_letters)
    if below and rest and all(_is_word(row.cells[0]) for row in below):  # the corner is above names
        cells = rest
    if _are_consecutive(cells):  # `0,1` is a header only if the labels below it are spelled differently
        others = {cell for row in below for cell in row.cells}
        is_signed = cells[0] == "0" and "-1" in others and "0" not in others
        return is_signed or not _are_labels(cells) or (bool(below) and others.isdisjoint(("0", "1", "-1")))
    return _are_names(cells, uses_letters)


def _find_irregular_header(
    titles: list[TableRow], comment: TableRow | None, body: list[TableRow], width: int
) -> TableRow | None:
    """The row above the body as R writes it, without a corner, or as numpy does, as a comment.

    R's header is removed from `titles`.
    """
    for number, cells in titles[-1:]:
        row_names = get_column(body, 0)
        is_numbered = len(body) > 1 and row_names[0] == "1" and _are_consecutive(row_names)
        if len(cells) == width - 1 and (is_numbered or _are_row_names(row_names)):
            return TableRow(titles.pop().number, ["", *cells])
        if number == body[0].number - 1 and (count := sum(map(bool, cells))) > 1:
            raise InputError(
                f"Row {number} has {count} names, and the rows below it have {width} cells. "
                "Give each column a name or, if the row is a title, add --no-header."
            )
    if comment:
        names = list(filter(None, [comment.cells[0].lstrip("# "), *comment.cells[1:]]))
        return TableRow(comment.number, names) if len(names) == width > 1 and _are_distinct(names) else None
    return None


def _find_names_column(header: TableRow | None, body: list[TableRow], width: int, uses_letters: bool) -> int | None:
    """The first column or else the last, if it holds names."""
    for index in (0, width - 1) if width > 1 else ():
        cells = get_column(body, index)
        heading = header.cells[index].lower() if header else None
        if heading in (*_CORNERS, "", "#"):
            if _are_distinct(cells) or not _are_labels(list(filter(None, cells))):
                return index
        elif index == 0 or not (all(map(is_number, cells)) or heading in ("class", "label", "target")):
            if _are_row_names(cells, uses_letters):
                return index
    return None


def _are_row_names(cells: list[str], uses_letters: bool = True) -> bool:
    """Identifiers, as opposed to the values of a multiclass or real-valued column."""
    if all(is_number(cell) or is_fraction(cell) for cell in cells):
        is_index = _are_consecutive(cells) or all(cell.isdecimal() and len(cell) > 1 for cell in cells)
        return is_index and _are_distinct(cells) and sum(not is_label(cell) for cell in cells) > 1
    return _are_names(cells, uses_letters) and 2 * len(set(cells)) > len(cells)


def _are_names(cells: list[str], uses_letters: bool) -> bool:
    """No labels, or few and distinct ones, as in 1, 5, 9. In a table of digits, y and f are not labels."""
    labels = [cell for cell in cells if is_label(cell) and (uses_letters or not _is_letter(cell))]
    name_count = len(cells) - len(labels) - sum(map(is_missing, cells))
    return _are_distinct(labels) and name_count >= (max(2, len(labels)) if labels else 1)


def _is_letter(cell: str) -> bool:
    return len(cell) == 1 and cell.isalpha()


def _is_word(cell: str) -> bool:
    return not (is_label(cell) or is_missing(cell) or is_number(cell))


def _are_labels(cells: list[str]) -> bool:
    return bool(cells) and all(map(is_label, cells))


def _are_distinct(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells)


def _are_consecutive(cells: list[str]) -> bool:
    return any(cells == list(map(str, range(start, start + len(cells)))) for start in (0, 1))
