"""Excel workbooks with a table on one of their sheets."""

import re
import warnings
from io import BytesIO
from itertools import islice
lazy from zipfile import ZipFile

lazy from openpyxl import Workbook, load_workbook
lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from exactstab.classes import labels
from exactstab.classes.formats import grid, text
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions, convert_errors
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable
from exactstab.runtime.files import MAX_FILE_BYTES

_SHEET_ROWS, _SHEET_COLUMNS = 2**20, 2**14  # Excel's own limits
_FORMULA = rb'(?:( t="str")[^<>]*+)?>\s*<(?:\w+:)?f\b[^<]*+(?:</(?:\w+:)?f>\s*)?(?:<(?:\w+:)?v>([^<]*))?'
"""Captures whether a formula's result is text, which may be empty, and its stored value."""


def read_xlsx(data: bytes, options: ReadOptions) -> ParsedFile:
    # openpyxl warns of styles and extensions, which do not affect the cells.
    with (
        convert_errors("an .xlsx workbook", "Save it again, or as CSV UTF-8."),
        warnings.catch_warnings(action="ignore"),
    ):
        return _read_workbook(data, options)


def _read_workbook(data: bytes, options: ReadOptions) -> ParsedFile:
    if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > MAX_FILE_BYTES:
        raise InputError(f"It unpacks to more than {MAX_FILE_BYTES >> 20} MB, the limit. Save it as CSV.")
    _check_formulas(data)
    tables = []
    for sheet in load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # the size that a sheet states may be wrong
        if any(labels.is_label(cell) for row in islice(sheet.values, text.SAMPLE_SIZE) for cell in row):
            tables.append(sheet)
    if len(tables) != 1:
        titles = ", ".join(text.quote_text(sheet.title) for sheet in tables)
        found = f"The sheets {titles} all hold" if tables else "No sheet holds"
        raise InputError(f"{found} labels. Give a workbook with one table, a row for each concept.")
    rows = (["" if x is None else str(x) for x in row] for row in islice(tables[0].values, _SHEET_ROWS))
    reading = grid.read_grid(enumerate(rows, 1), options)
    return reading._replace(notes=[f"sheet {text.quote_text(tables[0].title)}", *reading.notes])


def _check_formulas(data: bytes) -> None:
    """An uncalculated formula has no stored value or, from XlsxWriter, the placeholder 0."""
    parts = _extract_parts(data)
    values = {value for name in parts if "worksheets/" in name for value in re.findall(_FORMULA, parts[name])}
    is_stale = values == {(b"", b"0")} and b'fullCalcOnLoad="1"' in parts.get("xl/workbook.xml", b"")
    if is_stale or (b"", b"") in values:
        raise InputError("It has formulas with no calculated value. Open and save it in a spreadsheet.")


def _extract_parts(data: bytes) -> dict[str, bytes]:
    """The members of the archive, without the metadata that holds the time of saving."""
    archive = ZipFile(BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist() if not name.startswith("docProps/")}


def write_xlsx(table: ClassTable) -> bytes:
    if len(table.concepts) >= _SHEET_ROWS or len(table.points) >= _SHEET_COLUMNS:
        raise InputError("it is larger than a sheet")
    if any(map(ILLEGAL_CHARACTERS_RE.search, table.points + table.names)):
        raise InputError("a name has a control character")
    rows, workbook, output = list(grid.iterate_cells(table)), Workbook(write_only=True), BytesIO()
    sheet = workbook.create_sheet("Concepts")
    for row in rows:
        sheet.append(row)
    workbook.save(output)
    return output.getvalue()


FORMAT = FileFormat(
    name="xlsx",
    description="a workbook with a concept in each row",
    suffixes=(".xlsx", ".xlsm"),
    signature=rb"PK\x03\x04",
    options=("header", "concepts"),
    is_binary=True,
    read=read_xlsx,
    write=write_xlsx,
    normalize=_extract_parts,
)
