"""Tables as text: a row for each concept, with commas, semicolons, tabs or spaces between the labels."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import StringIO
from itertools import islice

from exactstab.classes import labels
from exactstab.classes.formats import grid, text
from exactstab.classes.formats.base import AmbiguousFormatError, FileFormat, FormatEvidence, ParsedFile, ReadOptions
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable

_DELIMITERS = "\t;,| "  # in this order, so that `1,0;0,0` has decimal commas
_NAMED_TSV_ROW = re.compile(r"[^\W\d][^\t,;|]*\t[^ ,;|]+")  # the 1 in the name `rule 1` is not a label
_PACKED = re.compile(r"[01*?]{2,}|[+−*?-]{2,}")
_PACKED_CLASS = re.compile(r"[+−*?-]{2,}(?:\s+[+−*?-]{2,})++")
_TUPLE = re.compile(r"(?:array\()?\[?[(\[][^()\[\]]*[)\]]\]?\)?,?")  # a row as Python or numpy prints it
_MARKDOWN_RULE = re.compile(r"\|?(?: *:?-{3,}:? *(?:\||$))++")
_DECIMAL_COMMA = re.compile(r"[+-]?[01],0")


def read_table(data: bytes, options: ReadOptions) -> ParsedFile:
    text.check_concept_lines(data)
    sample = [line for _, line in islice(text.iterate_content(data), text.SAMPLE_SIZE)]
    delimiters = "\t" if all(map(_NAMED_TSV_ROW.fullmatch, sample[-2:])) else _DELIMITERS
    delimiter = text.infer_delimiter(sample[-20:], delimiters, _score_fields)
    lines = text.iterate_content(data)
    rows: Iterable[tuple[int, list[str]]]
    if len(sample) == 1 and _PACKED_CLASS.fullmatch(sample[0]):  # a class as `census` prints it
        rows = enumerate(map(list, sample[0].split()), 1)
    elif all(map(_PACKED.fullmatch, sample)):
        rows = ((number, list(line)) for number, line in lines)
    elif all(map(_TUPLE.fullmatch, sample)):
        rows = (
            (number, re.split(r"\s*,\s*|\s+", line.removeprefix("array").strip("()[], "))) for number, line in lines
        )
    else:
        return _read_delimited(data, ";" if _has_decimal_commas(sample, options) else delimiter, options)
    return grid.read_grid(rows, replace(options, header=bool(options.header)))


def _read_delimited(data: bytes, delimiter: str, options: ReadOptions) -> ParsedFile:
    if options.evidence in (FormatEvidence.NONE, FormatEvidence.SHARED_SUFFIX) and text.count_lines(data) > 2000:
        grid.read_grid(islice(_split_rows(data, delimiter), 200), options)  # fail early on another format
    return grid.read_grid(_split_rows(data, delimiter), options)


def _score_fields(fields: list[str]) -> float:
    """The number of labels. Other numbers and empty cells break ties."""
    cells = [field.strip(' "') for field in fields[:1000]]
    return sum(labels.is_label(cell) or (not cell or labels.is_number(cell)) / 10**5 for cell in cells)


def _has_decimal_commas(sample: list[str], options: ReadOptions) -> bool:
    """Whether lines such as `1,0` under a single name are one column."""
    heading = [line for line in sample if not _DECIMAL_COMMA.fullmatch(line)]
    if not heading or "," in heading[-1] or heading[-1] == sample[-1]:
        return False
    if options.header is None:
        raise AmbiguousFormatError("Its commas are decimal (add --header) or delimiters (add --no-header).")
    return options.header


def _split_rows(data: bytes, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = text.iterate_lines(data)
    if delimiter == " ":
        lines = (line.replace("\t", " ").replace("\xa0", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            if delimiter != "|" or not _MARKDOWN_RULE.fullmatch("|".join(row)):
                yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Row {number} cannot be split into cells ({error}). Check its quotes.") from None


def write_table(table: ClassTable, delimiter: str = ",") -> bytes:
    output = StringIO()
    csv.writer(output, delimiter=delimiter, lineterminator="\n").writerows(grid.iterate_cells(table))
    content = output.getvalue()
    return content.encode("utf-8" if content.isascii() else "utf-8-sig")  # Excel needs the mark


FORMAT = FileFormat(
    name="table",
    description="a table with a concept in each row",
    suffixes=(".csv", ".tsv", ".tab"),
    shared_suffixes=(".dat",),
    signature=rb"concept\t.*\n[^\t]*\t[01][\t\n]",  # as saved under .txt
    is_inferred=True,
    options=("header", "concepts"),
    read=read_table,
    write=write_table,
)
