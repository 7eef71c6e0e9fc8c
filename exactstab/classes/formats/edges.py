"""Edge lists. The class is that of the closed neighbourhoods."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import filterfalse, groupby, islice

import numpy as np

from exactstab.classes import labels
from exactstab.classes.formats import graphs, records
from exactstab.classes.formats.base import AmbiguousFormatError, FileFormat, FormatEvidence, ParsedFile, ReadOptions
from exactstab.classes.formats.records import Record, RecordParts, Records
from exactstab.classes.formats.text import describe_heading, quote_text
from exactstab.classes.incidence import build_natural_key
from exactstab.classes.operations import Arcs, index_arcs
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable

_COLUMN_WORD = "from|to|source|target|src|dst|node|vertex|id"
_COLUMN_NAME = re.compile(rf"(?i)(?:{_COLUMN_WORD})(?:[ _.-]?(?:node|vertex|id))*[ _.-]?(?:\d+|[ab])?")
_DIRECTED_COMMENT = re.compile(rb"(?i)(?:\xef\xbb\xbf)?[#%] *(?:directed|asym)\b(?!.*unordered pair)")
_EMPTY_CELL = re.compile(rb'("[^"\n]*")|(?<![^\r\n])(?= *[,;\t])|([,;\t])(?= *\2)')
_IDENTIFIER = re.compile(r"\w|(?=.*\d)[\w.+-]+|\(.*\)")  # unlike a word of prose
_WORD_CHARACTER = re.compile(r"\w")
_WORDS = re.compile(r"[^\W\d][\w .()-]*")
_SET_HEADING = re.compile(r"(?i)(?:set|concept|hypothesis|hyperedge|transaction|basket|user|group)s?(?:[ _]?id)?|tid")
_SET_NAME = re.compile(r"(?i)(?:[chs]|set|concept|hypothesis)_?\d+")
_DECIMAL_LINE = re.compile(rb"(?<![^\r\n]) *-?\d+,\d+ *(?![^\r\n])")


def read_edges(data: bytes, options: ReadOptions) -> ParsedFile:
    if data.startswith(b"% bip"):  # KONECT numbers the two sides independently
        raise InputError("It is a bipartite graph whose sides share numbers. Give distinct vertex names.")
    lines, has_header = Records(data), False if options.evidence is FormatEvidence.MARKER else options.header
    heading = [] if has_header is False else _find_heading(lines) or lines.sample[: bool(has_header)]
    body, columns = lines.sample[len(heading) :], heading[-1].fields if heading else []
    width = next((len(line.fields) for line in body if len(line.fields) > 1), 2)
    is_directed = bool(_DIRECTED_COMMENT.match(data) or options.neighbourhoods)
    endpoints = _find_endpoints(columns)
    has_columns = bool(endpoints or (has_header and len(columns) >= width))
    if not endpoints and options.evidence is FormatEvidence.SHARED_SUFFIX:
        raise InputError("It has no header such as source,target.")
    if not has_columns and options.evidence is FormatEvidence.NONE:
        _check_grammar(body, data)
        _check_membership_list(columns, body)
    if has_columns and (max(len(columns), width) > 2 or endpoints == [1, 0]):
        arcs, has_directed_row = _read_columns(data, heading[-1].number)
        is_directed |= has_directed_row
    else:
        arcs = index_arcs(_iterate_pairs(islice(lines, len(heading), None), width))
    if not options.is_declared:
        records.check_spelling(arcs.vertices, "edges")
        records.check_integers(filterfalse(str.isdecimal, arcs.vertices), "edges")
        if body[1:] and all(re.fullmatch(r"\w+[-|:>]+\w+", " ".join(line.fields)) for line in body):
            raise InputError("No line has two fields. Separate the vertices by spaces.")
    if has_header is None and not endpoints and body and _may_be_header(columns, body, arcs, options):
        raise AmbiguousFormatError(
            f"Line {(heading[-1:] or body)[0].number} may be a header, counts or an edge. "
            "Add --header to skip it, or --no-header to read it as data."
        )
    if columns and columns[0].isdecimal() and columns[0] != str(len(arcs.vertices)):
        raise InputError(f"The header declares {columns[0]} vertices. Give each isolated vertex a line.")
    incidence, notes = graphs.read_graph(arcs, is_directed, options)
    skipped = describe_heading("line", [line.number for line in heading]) + ["other columns ignored"] * (width > 2)
    return ParsedFile(incidence, [*notes, *skipped])


def _iterate_pairs(lines: Iterable[RecordParts], width: int) -> Iterator[list[str]]:
    """Each line is two vertices and `width - 2` numbers, or an isolated vertex, which becomes a loop."""
    for number, fields, name, _ in lines:
        if name is None and len(fields) == width == 2:
            yield fields
        elif name is None and len(fields) == 1:
            yield fields * 2
        elif name or len(fields) != width or not all(map(labels.is_number, fields[2:])):
            raise _build_line_error(number, fields)
        else:
            yield _check_edge(number, fields[:2])


def _read_columns(data: bytes, header_number: int) -> tuple[Arcs, bool]:
    """The arcs of a table whose header is on line `header_number`, and whether any row is directed."""
    filled = _EMPTY_CELL.sub(lambda match: match[1] or match[0] + b'""', data.removeprefix(BOM_UTF8))
    rows = (line for line in Records(filled) if line[0] == header_number or (line[0] > header_number and any(line[1])))
    columns = [column.lower() for column in next(rows)[1]]
    endpoints, edges, is_directed = _find_endpoints(columns) or [0, 1], [], False
    min_width = len(columns) if max(endpoints) > 1 else 2  # trailing empty cells are not fields
    for number, fields, name, _ in rows:
        if not min_width <= len(fields) <= len(columns):
            raise InputError(
                f"Its header has {len(columns)} names for {len(fields)} fields in line {number}. Name each column."
            )
        cells = dict(zip(columns, map(str.lower, fields), strict=False))
        if name or not labels.is_number(cells.get("weight") or "1"):
            raise _build_line_error(number, fields)
        edges.append(_check_edge(number, [fields[index] for index in endpoints]))
        if {"undirected", "mutual"} & {*cells.values()} or labels.parse_label(cells.get("directed")) == 0:
            edges.append(edges[-1][::-1])
        elif "directed" in (*cells, *cells.values()):
            is_directed = True
    return index_arcs(edges), is_directed


def _check_edge(number: int, edge: list[str]) -> list[str]:
    if not edge[0] or not _WORD_CHARACTER.search(edge[1]):  # an empty cell, or an arrow
        raise _build_line_error(number, edge)
    return edge


def _build_line_error(number: int, fields: list[str]) -> InputError:
    return InputError(
        f"Line {number} is not an edge: it has {quote_text(' '.join(fields))}. Give two vertices "
        "a line, with weights on all lines or on none. Put # before other text, or add --header."
    )


def _check_grammar(body: list[Record], data: bytes) -> None:
    """With no suffix and no header, each line has two identifiers, or networkx's attributes after two names."""
    widths, names = {len(x.fields) for x in body}, [name for line in body for name in line.fields[:2]]
    if widths - {1} not in ({2}, {3}, {4}) or not all(labels.is_number(x) for line in body for x in line.fields[2:]):
        raise InputError("Its lines do not each have two vertices.")
    if any(line.name for line in body) or not all(_WORD_CHARACTER.search(x) and "':" not in x for x in names):
        raise InputError("Its lines hold symbols, not vertices.")
    if body[1:] and all(labels.is_label(field) for line in body[1:] for field in line.fields[1:]):
        if widths != {2} or not labels.is_label(names[1]) or all(map(labels.is_label, names)):
            raise InputError("Its lines hold labels, not vertices.")
    has_attributes = re.search(rb" \{(?:'.*)?\}\s*\Z", data[-1000:])
    has_words = not has_attributes and not all(map(_IDENTIFIER.fullmatch, names))
    has_bit_strings = all(re.fullmatch("[01]{2,}", name) for name in names[1::2])
    if widths != {2} or has_words or has_bit_strings or _DECIMAL_LINE.search(data, 0, 10_000):
        raise AmbiguousFormatError(
            "It may be text, or multiclass or real-valued data, which is not supported. "
            "For an edge list, add --format edges."
        )


def _check_membership_list(columns: list[str], body: list[Record]) -> None:
    """Pairs such as `h1 x1`, or under a header such as `set element`, list the points of sets."""
    has_set_column = [bool(_SET_HEADING.fullmatch(column)) for column in columns] == [True, False]
    is_set_name = [[bool(_SET_NAME.fullmatch(field)) for field in line.fields] for line in body]
    if has_set_column or all(flags == [True, False] for flags in is_set_name):
        raise AmbiguousFormatError(
            "Each line may be a concept and one of its points. Write each concept on one line, as in h1: {x1, x2}. "
            "For an edge list, add --format edges."
        )


def _may_be_header(columns: list[str], body: list[Record], arcs: Arcs, options: ReadOptions) -> bool:
    """Whether the inferred header may be an edge, or the first edge may be a header."""
    if columns or len(body) == 1:
        return len(columns) == 2 and len(body) < 3
    first, edge_count = body[0].fields, len(arcs.sources) - 1
    has_counts = all(map(str.isdecimal, first))
    if has_counts and first[1:] and {str(edge_count), f"{edge_count / 2:.15g}"}.isdisjoint(first):
        return False
    indices = np.concatenate((arcs.sources[1:], arcs.targets[1:]))
    names = [arcs.vertices[index] for index in np.unique(indices).tolist()]  # in natural order
    is_new = set(first).isdisjoint(names)
    if has_counts:  # the first line of a sorted edge list never bounds the other vertices
        bounds = first if arcs.sources[0] > arcs.sources[1] else first[:1]
        is_bound = build_natural_key(names[-1]) <= max(map(build_natural_key, bounds))
        return is_bound or (
            is_new and first[0] == str(len(names)) != "1" and not (len(first) == 1 and names[0].isdecimal())
        )
    is_title = is_new and len(set(first)) == 2 and all(map(_WORDS.fullmatch, first))
    shares_vertices = len(names) < len(indices) - np.count_nonzero(arcs.sources == arcs.targets)
    return is_title and not options.is_declared and bool(shares_vertices) and max(map(len, arcs.vertices)) > 1


def _find_heading(lines: Records) -> list[Record]:
    """The title and the header, neither of which need begin with #."""
    end = next((n for n, line in enumerate(lines.sample[:6], 1) if _find_endpoints(line.fields)), 0)
    above = {name for line in lines.sample[:end] for name in line.fields[:2]}
    below = {name for line in lines.sample[end:] for name in line.fields[:2]}
    is_header = below and above.isdisjoint(below) and not any(map(_COLUMN_NAME.fullmatch, below))
    return lines.find_heading(field_count=2) or lines.sample[: end if is_header else 0]


def _find_endpoints(columns: list[str]) -> list[int]:
    """The indices of the source and the target, if exactly two columns are named like vertices."""
    indices = [index for index, column in enumerate(columns) if _COLUMN_NAME.fullmatch(column)]
    indices = [index for index in indices if len(indices) == 2 or columns[index].lower() != "id"]
    indices.sort(key=lambda index: columns[index].lower().startswith(("to", "target", "dst")))
    return indices if len(indices) == 2 else []


def write_edges(table: ClassTable) -> bytes:
    """Each edge once, and each isolated vertex on a line of its own."""
    concepts = dict(table.repeats) | {name: concept for concept, name in enumerate(table.names)}
    if concepts.keys() != set(table.points):
        raise InputError("its concepts are not the neighbourhoods of a graph, named after their vertices")
    points, lines = list(map(records.quote_name, table.points)), []
    for vertex in sorted(range(len(points)), key=lambda vertex: build_natural_key(table.points[vertex])):
        neighbors = table.concepts[concepts[table.points[vertex]]]
        if len(neighbors) == 1:
            lines.append(f"{points[vertex]}\n")
        lines += (f"{points[vertex]} {points[other]}\n" for other in neighbors if other > vertex)
    return "".join(lines).encode()


def _list_point_runs(data: bytes) -> Iterator[list[str]]:
    """Each vertex, followed by the neighbours on its lines."""
    for vertex, lines in groupby(Records(data), key=lambda line: line[1][:1]):
        yield vertex + [neighbor for line in lines for neighbor in line[1][1:]]


FORMAT = FileFormat(
    name="edges",
    description="the closed neighbourhoods of an edge list",
    suffixes=(".edges", ".edgelist", ".el"),
    shared_suffixes=(".csv", ".tsv", ".tab"),
    is_inferred=True,
    options=("header", "neighbourhoods"),
    read=read_edges,
    write=write_edges,
    normalize=partial(re.compile(rb"\A(.+)\n(?=\1 )").sub, b""),  # 0.1.0 repeats a vertex in place of the marker
    list_point_runs=_list_point_runs,
)
