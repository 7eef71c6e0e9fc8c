"""The dependency graph of a script's statements, as layered TikZ diagrams."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

import networkx as nx

from exactstab.kernel.logic.scripts import CheckedStatement
from exactstab.report.latex.markup import render_template

MAX_STATEMENTS = 150
_MAX_SINGLE_DIAGRAM = 20  # statements; with more, each theory has its own
_COLUMN_WIDTH, _ROW_HEIGHT = 2.7, 1.5  # centimetres


@dataclass(frozen=True)
class _DiagramNode:
    name: str
    assumed: bool
    foreign: bool  # it belongs to another diagram
    x: float
    y: float


def typeset_dependencies(statements: Sequence[CheckedStatement]) -> str:
    """The transitive reduction, with each statement below those that it cites."""
    graph = nx.DiGraph(
        (cited, node) for node, checked in enumerate(statements) for cited in _list_predecessors(checked, statements)
    )
    if not 0 < len(graph) <= MAX_STATEMENTS:
        return ""
    graph = nx.transitive_reduction(graph)
    titles = {
        node: statements[node].declaration.title if len(graph) > _MAX_SINGLE_DIAGRAM else "" for node in sorted(graph)
    }
    groups = []
    for title in dict.fromkeys(titles.values()):
        own = graph.edge_subgraph(edge for edge in graph.edges if titles[edge[1]] == title)
        foreign = {node for node in own if titles[node] != title}
        parts = sorted(nx.weakly_connected_components(own), key=max)
        groups += [(title, [_lay_out_graph(own.subgraph(part), statements, foreign) for part in parts])] * bool(parts)
    return render_template("dependencies", groups=groups)


def _lay_out_graph(
    graph: nx.DiGraph[int], statements: Sequence[CheckedStatement], foreign: set[int]
) -> dict[str, object]:
    columns = _assign_columns(graph, layers := _assign_layers(graph))
    boxes = {
        node: _DiagramNode(
            statements[node].entry.name,
            statements[node].entry.status == "assumed",
            node in foreign,
            _COLUMN_WIDTH * columns[node],
            -_ROW_HEIGHT * layers[node],
        )
        for node in sorted(graph)
    }
    return {"boxes": boxes, "arrows": sorted(graph.edges)}


def _list_predecessors(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> list[int]:
    """For an informal statement, only the informal ones that it uses; its paragraph lists the others."""
    if checked.declaration.statement:
        return checked.judgement.cites
    return [node for node in checked.declaration.uses if not statements[node].declaration.statement]


def _assign_layers(graph: nx.DiGraph[int]) -> dict[int, int]:
    """Longest-path layering, with each source moved to the layer before its first successor."""
    layers: dict[int, int] = {}
    for node in sorted(graph):
        layers[node] = max((layers[cited] + 1 for cited in graph.predecessors(node)), default=0)
    for node in graph:
        if not graph.in_degree(node):
            layers[node] = min(layers[user] for user in graph.successors(node)) - 1
    return layers


def _assign_columns(graph: nx.DiGraph[int], layers: dict[int, int]) -> dict[int, float]:
    """Reduce crossings by the barycenter heuristic."""
    columns = {node: float(node) for node in graph}
    for _ in range(8):
        for layer in sorted(set(layers.values())):
            members = [node for node in sorted(graph) if layers[node] == layer]
            members.sort(
                key=lambda node: mean(columns[other] for other in (*graph.predecessors(node), *graph.successors(node)))
            )
            columns |= {node: column - (len(members) - 1) / 2 for column, node in enumerate(members)}
    return columns
