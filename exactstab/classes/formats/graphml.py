"""GraphML graphs. Vertices are named by their ids, and attributes are ignored."""

lazy from xml.etree import ElementTree

lazy import networkx as nx

from exactstab.classes.formats import graphs
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions, convert_errors
from exactstab.classes.formats.text import quote_text
from exactstab.errors import InputError


def read_graphml(data: bytes, options: ReadOptions) -> ParsedFile:
    if b"<!ENTITY" in data:
        raise InputError("It declares XML entities, which are not expanded. Replace them with their text.")
    with convert_errors("a GraphML graph", "Give a file with one valid graph."):
        root = ElementTree.fromstring(data.lstrip())
        _check_structure(root)
        for parent in list(root.iter()):  # networkx rejects attribute values that do not affect the class
            parent[:] = [child for child in parent if child.tag.rpartition("}")[2] not in ("key", "data", "port")]
        graph = nx.parse_graphml(ElementTree.tostring(root, encoding="unicode"))
    return graphs.read_networkx(graph, options)


def _check_structure(root: ElementTree.Element) -> None:
    """Refuse what networkx would drop, merge or assume."""
    elements = root.findall(".//{*}graph")
    if len(elements) != 1:
        raise InputError(f"It holds {len(elements)} graphs, nested ones included. Give a file with one graph.")
    if (default := elements[0].get("edgedefault")) not in ("directed", "undirected"):
        raise InputError('Its graph has no valid edgedefault. Set it to "directed" or "undirected".')
    ids = [node.get("id") for node in root.iterfind(".//{*}node")]
    if None in (vertices := set(ids)) or len(vertices) < len(ids):
        raise InputError("A node has no id, or two nodes have the same id. Give each node its own.")
    flags = (None, "true", "1") if default == "directed" else (None, "false", "0")
    for edge in root.iterfind(".//{*}edge"):
        if edge.get("directed") not in flags:
            raise InputError(f"An edge contradicts edgedefault={default!r}. Give all edges one type.")
        for end in ("source", "target"):
            if edge.get(end) not in vertices:
                raise InputError(f"An edge has the {end} {quote_text(edge.get(end, ''))}. Declare that node.")


FORMAT = FileFormat(
    name="graphml",
    description="the closed neighbourhoods of a GraphML graph",
    suffixes=(".graphml",),
    signature=rb"\s*+(?:<[?!][^>]*+>\s*+)*+<graphml\b",
    options=("neighbourhoods",),
    read=read_graphml,
)
