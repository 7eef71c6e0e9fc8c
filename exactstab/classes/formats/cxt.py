"""Burmeister's formal contexts. The objects are the concepts, and the attributes are the points."""

import re

import numpy as np

from exactstab.classes.formats import grid, text
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions
from exactstab.classes.incidence import Incidence
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable


def read_cxt(data: bytes, options: ReadOptions) -> ParsedFile:
    numbered = list(text.iterate_content(data, comments=()))
    lines = [line for _, line in numbered]
    for start in (3, 4):  # the context's own name may be absent, or a number
        opening = " ".join(lines[:1] + lines[start - 2 : start])
        if counts := re.fullmatch(r"[Bb] ([0-9]{1,18}) ([0-9]{1,18})", opening):
            height, width = int(counts[1]), int(counts[2])
            if len(lines) - start == 2 * height + width:
                break
    else:
        raise InputError(
            "It is not a Burmeister context: B, the numbers of objects and of attributes, a name for each, "
            "and a row for each object. Check the counts, and that no name is blank."
        )
    names, points = lines[start : start + height], lines[start + height : start + height + width]
    rows = numbered[start + height + width :]
    for number, row in rows:
        if len(row) != width or row.strip("Xx."):
            raise InputError(
                f"Line {number} is {text.quote_text(row)}. Give X or a dot for each of {width} attributes."
            )
    marks = np.frombuffer("".join(row for _, row in rows).encode(), dtype=np.uint8).reshape(height, width)
    return ParsedFile(Incidence.from_matrix(marks != ord(".")).with_names(points, names))


def write_cxt(table: ClassTable) -> bytes:
    _, *rows = ("".join("X" if label else "." for label in row[1:]) for row in grid.iterate_cells(table))
    counts = str(len(table.names)), str(len(table.points))
    return "\n".join(("B", "", *counts, "", *table.names, *table.points, *rows, "")).encode()


FORMAT = FileFormat(
    name="cxt",
    description="a Burmeister context whose objects are the concepts",
    suffixes=(".cxt",),
    signature=rb"B *\r?\n.*\n\d+ *\r?\n\d+ *\r?\n",
    options=("concepts",),
    read=read_cxt,
    write=write_cxt,
)
