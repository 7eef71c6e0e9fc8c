"""graph6, nauty's encoding of an undirected graph."""

from itertools import islice

lazy import networkx as nx

from exactstab.classes.formats import graphs, text
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions, convert_errors
from exactstab.errors import InputError

MAX_VERTICES = 5000


def read_graph6(data: bytes, options: ReadOptions) -> ParsedFile:
    content = text.iterate_content(data.replace(b">>graph6<<", b"", 1), ("#",))
    lines = [line for _, line in islice(content, 2)]
    if len(lines) != 1:
        raise InputError(f"It holds {'several graphs' if lines else 'no graph'}. Give a file with one graph.")
    if len(lines[0]) > MAX_VERTICES * (MAX_VERTICES - 1) // 12 + 5:
        raise InputError(f"It has more than {MAX_VERTICES:,} vertices, the limit. Give an edge list.")
    with convert_errors("graph6", "Convert sparse6 or digraph6 to an edge list."):
        graph = nx.from_graph6_bytes(lines[0].encode())
    return graphs.read_networkx(graph, options)


FORMAT = FileFormat(
    name="graph6",
    description="the closed neighbourhoods of a graph6 graph",
    suffixes=(".g6", ".graph6"),
    signature=rb">>graph6<<",
    read=read_graph6,
)
