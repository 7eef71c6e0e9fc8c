"""Conversion of a graph to its closed neighbourhoods, shared by the graph formats."""

from typing import Any

lazy import networkx as nx

from exactstab.classes import operations
from exactstab.classes.formats.base import AmbiguousFormatError, ParsedFile, ReadOptions
from exactstab.errors import InputError


def read_graph(arcs: operations.Arcs, is_directed: bool, options: ReadOptions) -> ParsedFile:
    """The closed neighbourhoods. A directed graph needs the option, unless every arc has its reverse."""
    choice = options.neighbourhoods
    if choice and not is_directed:
        raise InputError("The graph is undirected, so --neighbourhoods does not apply. Remove the option.")
    if is_directed and not choice and not operations.is_symmetric(arcs):
        raise AmbiguousFormatError(
            "The graph is directed. Add --neighbourhoods out, --neighbourhoods in or "
            "--neighbourhoods undirected (in Python: neighbourhoods='out')."
        )
    note = f"{choice}-neighbourhoods" if choice in ("out", "in") else "edges taken as undirected"
    incidence = operations.build_neighborhoods(arcs, choice or "undirected")
    return ParsedFile(incidence, [note] if choice else [])


def read_networkx(graph: nx.Graph[Any], options: ReadOptions) -> ParsedFile:
    return read_graph(operations.index_arcs(graph.edges(), graph.nodes), graph.is_directed(), options)
