"""GML graphs. Vertices are named by their labels if these are distinct, and else by their ids."""

import re

lazy import networkx as nx

from exactstab.classes.formats import graphs, text
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions, convert_errors
from exactstab.errors import InputError

_STRING_OR_GRAPH = re.compile(r'"[^"]*+"|#.*|\b(graph\s*\[)')


def read_gml(data: bytes, options: ReadOptions) -> ParsedFile:
    # networkx rejects a repeated edge unless the file declares a multigraph.
    content = "".join(text.iterate_lines(data))
    content = _STRING_OR_GRAPH.sub(lambda match: match[0] + " multigraph 1 " * bool(match[1]), content)
    with convert_errors("a GML graph", "Give a file with one valid graph."):
        graph = nx.parse_gml(content, label=None)
    if unknown := [key for key in graph.graph if key.lower() in ("node", "edge", "directed", "graph")]:
        raise InputError(f"The key {unknown[0]!r} is nested or not in lower case. Correct it.")
    names = {vertex: str(label) for vertex, label in graph.nodes(data="label") if label is not None}
    if len(set(names.values())) == len(graph):
        graph = nx.relabel_nodes(graph, names)
    return graphs.read_networkx(graph, options)


FORMAT = FileFormat(
    name="gml",
    description="the closed neighbourhoods of a GML graph",
    suffixes=(".gml",),
    signature=rb"\s*+(?:(?:#|Creator\b|Version\b)[^\r\n]*+\s*+)*+graph\s*\[",
    options=("neighbourhoods",),
    read=read_gml,
)
