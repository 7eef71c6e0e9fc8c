"""DIMACS graphs: `p edge N M` with `e U V` lines, `p sp N M` with arcs, and PACE's bare pairs."""

import re

from exactstab.classes.formats import graphs, text
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions
from exactstab.classes.formats.text import quote_text
from exactstab.classes.incidence import check_size
from exactstab.classes.operations import index_arcs
from exactstab.errors import InputError

_PROBLEM = re.compile(r"p\s+(edges?|col|clq|sp|tw|td|ds|cep)\s+([0-9]{1,18})\s+([0-9]{1,18})")
_EDGE = re.compile(r"(?:([ea])\s+)?([0-9]{1,18})\s+([0-9]{1,18})(?(1)(?:\s+[-+.0-9e]+)?)")


def read_dimacs(data: bytes, options: ReadOptions) -> ParsedFile:
    lines = ((n, line.lower()) for n, line in text.iterate_content(data, ("c", "C", "%", *text.COMMENTS)))
    problem = _PROBLEM.fullmatch(next(lines, (0, ""))[1])
    if not problem:
        raise InputError("It does not begin with a DIMACS graph's problem line, such as `p edge 4 3`.")
    is_directed, vertex_count, edge_count = problem[1] == "sp", int(problem[2]), int(problem[3])
    check_size(points=vertex_count)
    edges = []
    for number, line in lines:
        if line.split()[0] == "n":  # a vertex weight
            continue
        edge = _EDGE.fullmatch(line)
        if not edge or (edge[1] == "a") != is_directed:
            raise InputError(f"Line {number} is {quote_text(line)}. Write `{'a' if is_directed else 'e'} U V`.")
        edges.append((int(edge[2]), int(edge[3])))
        if not all(1 <= vertex <= vertex_count for vertex in edges[-1]):
            raise InputError(f"Line {number} has a vertex outside 1 to {vertex_count}. Correct the line.")
    # Some collections list each edge in both directions and count it once.
    if edge_count != len(edges) and edge_count != len(set(map(frozenset, edges))):
        raise InputError(f"It declares {edge_count} edges and lists {len(edges)}. Check that it is complete.")
    return graphs.read_graph(index_arcs(edges, range(1, vertex_count + 1)), is_directed, options)


FORMAT = FileFormat(
    name="dimacs",
    description="the closed neighbourhoods of a DIMACS graph",
    suffixes=(".col", ".clq", ".dimacs", ".gr"),
    signature=rb"(?i)\s*+(?:c(?:[ \t][^\r\n]*+)?[\r\n]\s*+)*+p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+\s",
    options=("neighbourhoods",),
    read=read_dimacs,
)
