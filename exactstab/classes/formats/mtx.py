"""MatrixMarket: a matrix of labels or, with the option `neighbourhoods`, an adjacency matrix."""

import re
from io import BytesIO

import numpy as np
lazy from scipy.io import mminfo, mmread
lazy from scipy.sparse import coo_array

from exactstab.classes import labels
from exactstab.classes.formats import graphs, text
from exactstab.classes.formats.base import AmbiguousFormatError, FileFormat, ParsedFile, ReadOptions, convert_errors
from exactstab.classes.formats.text import quote_text
from exactstab.classes.incidence import Incidence, build_default_points, check_size
from exactstab.classes.operations import Arcs
from exactstab.errors import InputError

_VALUES = {"pattern": [], "integer": [r"-?[0-9]+"], "real": [r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?"]}


def read_mtx(data: bytes, options: ReadOptions) -> ParsedFile:
    with convert_errors("a valid MatrixMarket matrix", "Correct it."):
        matrix, symmetry = _parse_matrix(data)
    (row_count, column_count), values, rows, columns = matrix.shape, matrix.data, matrix.row, matrix.col
    if options.neighbourhoods:
        if row_count != column_count or options.concepts:
            raise InputError("--neighbourhoods needs a square matrix and no --concepts. Remove an option.")
        arcs = Arcs(list(build_default_points(row_count)), rows[values != 0], columns[values != 0])
        incidence, notes = graphs.read_graph(arcs, True, options)
        return ParsedFile(incidence, ["the closed neighbourhoods of an adjacency matrix", *notes])
    omitted = ["0"] * (len(values) < row_count * column_count)
    try:
        labels.select_positives([*omitted, *map(str, np.unique(values)[:100])], lambda _: "An entry")
    except InputError as error:
        raise InputError(f"{error} For a weighted graph, add --neighbourhoods.") from None
    if not options.concepts and row_count == column_count and not (diagonal := matrix.diagonal()).all():
        # With a full diagonal, the rows are the closed neighbourhoods, and the readings agree.
        if symmetry != "general" or (matrix.nnz and not diagonal.any() and not (matrix - matrix.T).count_nonzero()):
            raise AmbiguousFormatError(
                "The matrix is symmetric. Add --neighbourhoods undirected if it is the adjacency matrix "
                "of a graph, or --concepts rows if it holds labels."
            )
    return ParsedFile(Incidence.from_pairs(rows[values == 1], columns[values == 1], (row_count, column_count)))


def _parse_matrix(data: bytes) -> tuple[coo_array, str]:
    """scipy allocates what the header declares and ignores the rest of a line, so both are checked first."""
    banner = next(text.iterate_content(data), (0, ""))[1].lower().split()
    lines = [(n, " ".join(line.lower().split())) for n, line in text.iterate_content(data, ("%", "```"))]
    if not banner or banner[0].lstrip("%") != "matrixmarket" or not lines:
        raise InputError("It does not begin with a %%MatrixMarket line and a line of sizes. Add them.")
    content = "\n".join([" ".join(["%%MatrixMarket", *banner[1:]]), *(line for _, line in lines), ""]).encode()
    row_count, column_count, entry_count, storage, field, symmetry = mminfo(BytesIO(content))
    check_size(row_count, column_count)
    if field not in _VALUES:
        raise InputError(f"Its entries are {field}. Use pattern, integer or real entries.")
    if not row_count or not column_count or (symmetry != "general" and row_count != column_count):
        raise InputError(f"A {symmetry} matrix of a class cannot be {row_count} by {column_count}.")
    if storage == "array" and symmetry != "general":
        entry_count = row_count * (row_count + (-1 if symmetry == "skew-symmetric" else 1)) // 2
    if entry_count != len(lines) - 1:
        raise InputError(f"It declares {entry_count} entries and lists {len(lines) - 1}. Check that it is complete.")
    entry = re.compile(" ".join(["[0-9]+"] * (2 if storage == "coordinate" else 0) + _VALUES[field]))
    for number, line in lines[1:]:
        if not entry.fullmatch(line):
            raise InputError(f"Line {number}, {quote_text(line)}, is not an entry of a {storage} {field} matrix.")
    matrix = coo_array(mmread(BytesIO(content), spmatrix=False))
    if field != "pattern" and len(np.unique(matrix.row.astype(np.int64) * column_count + matrix.col)) < matrix.nnz:
        raise InputError("It has two entries for one cell. List each cell once.")
    return matrix, symmetry


FORMAT = FileFormat(
    name="mtx",
    description="a MatrixMarket matrix with a concept in each row",
    suffixes=(".mtx", ".mm", ".matrixmarket"),
    signature=rb"(?i)\s*%%?MatrixMarket\b",
    options=("concepts", "neighbourhoods"),
    read=read_mtx,
)
