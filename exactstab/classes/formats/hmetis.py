"""hMETIS hypergraphs: `M N [FMT]` or PACE's `p hs N M`, then a line for each hyperedge."""

import re

from exactstab.classes.formats import text
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions
from exactstab.classes.incidence import Incidence, check_size
from exactstab.errors import InputError

_HEADER = re.compile(r"(p\s+hs\s+)?([0-9]{1,18})\s+([0-9]{1,18})(?:\s+0*([01]?[01]))?")


def read_hmetis(data: bytes, options: ReadOptions) -> ParsedFile:
    lines = text.iterate_content(data, ("%", "c", *text.COMMENTS))
    header = _HEADER.fullmatch(next(lines, (0, ""))[1])
    if not header or not int(header[2]):
        raise InputError("It does not begin with the numbers of hyperedges and of vertices.")
    edge_count, vertex_count = map(int, header.group(3, 2) if header[1] else header.group(2, 3))
    has_vertex_weights, has_edge_weights = divmod(int(header[4] or 0), 10)
    check_size(edge_count, vertex_count)
    line_count, rows = edge_count + has_vertex_weights * vertex_count, list[list[int]]()
    for number, line in lines:
        fields = line.split()
        if not all(field.isdecimal() and len(field) < 19 for field in fields):
            raise InputError(f"Line {number} is not a list of integers.")
        rows.append(list(map(int, fields[has_edge_weights:])))
        if len(rows) > edge_count and (len(fields) > 1 or len(rows) > line_count):
            raise InputError(f"Line {number} is beyond the {edge_count} hyperedges that the header declares.")
        if len(rows) <= edge_count and not all(1 <= vertex <= vertex_count for vertex in rows[-1]):
            raise InputError(f"Line {number} has a vertex outside 1 to {vertex_count}.")
    if len(rows) != line_count:
        raise InputError(f"Its header requires {line_count} more lines, and it has {len(rows)}.")
    notes = ["weights ignored"] if has_vertex_weights or has_edge_weights else []
    return ParsedFile(Incidence.from_sets(rows[:edge_count], range(1, vertex_count + 1)), notes)


def is_hmetis(data: bytes) -> bool:
    try:
        read_hmetis(data, ReadOptions())
    except InputError:
        return False
    return True


FORMAT = FileFormat(
    name="hmetis",
    description="the hyperedges of an hMETIS hypergraph",
    suffixes=(".hgr", ".hmetis"),
    signature=rb"\s*+(?:c(?:[ \t][^\r\n]*+)?[\r\n]\s*+)*+p[ \t]+hs[ \t]+\d",
    read=read_hmetis,
)
