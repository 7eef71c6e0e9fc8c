"""The Hypergraph Interchange Format. The edges are the concepts, and the nodes are the points."""

import msgspec

from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions, convert_errors
from exactstab.classes.formats.json import parse_json
from exactstab.classes.incidence import Incidence, build_natural_key
from exactstab.errors import InputError


class _Node(msgspec.Struct):
    node: str | int


class _Edge(msgspec.Struct):
    edge: str | int


class _Membership(_Node):
    edge: str | int
    direction: str | None = None
    weight: object = None


class _Document(msgspec.Struct, rename="kebab", forbid_unknown_fields=True):
    incidences: list[_Membership]
    nodes: list[_Node] = []
    edges: list[_Edge] = []
    network_type: str = "undirected"
    metadata: object = None


def read_hif(data: bytes, options: ReadOptions) -> ParsedFile:
    with convert_errors("HIF", "Correct it."):
        document = msgspec.convert(parse_json(data), _Document)
    entries = document.incidences
    if (kind := "directed" if any(x.direction for x in entries) else document.network_type) != "undirected":
        raise InputError(f"Its network-type is {kind!r}. Give an undirected hypergraph with every edge listed.")
    sets: dict[str | int, list[str | int]] = {x.edge: [] for x in document.edges}
    for entry in entries:
        sets.setdefault(entry.edge, []).append(entry.node)
    points = sorted(map(str, {x.node for x in (*document.nodes, *entries)}), key=build_natural_key)
    notes = ["weights ignored"] * any(x.weight is not None for x in entries)
    return ParsedFile(Incidence.from_sets(sets.values(), points).with_names(names=sets), notes)


FORMAT = FileFormat(
    name="hif",
    description="the edges of a HIF hypergraph",
    suffixes=(".hif",),
    signature=rb'(?s)\s*\{.*?"incidences"\s*:\s*\[\s*\{',
    read=read_hif,
)
