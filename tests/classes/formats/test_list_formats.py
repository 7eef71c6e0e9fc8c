"""Set files, edge lists, JSON, contexts and arrays; format selection; oversized files."""

import gzip
from io import BytesIO

import networkx as nx
import numpy as np
import pytest

from exactstab import HypothesisClass, InputError, vc_dimension

SQUARE = HypothesisClass.from_sets([[], [1], [2], [1, 2]])
PATH = HypothesisClass.from_graph(nx.path_graph([1, 2, 3, 4]))


@pytest.mark.parametrize(
    ("name", "content", "concepts", "points", "vc"),
    [
        ("s.dat", "{}\n1\n2\n1 2\n", 4, 2, 2),
        ("s.dat", "\n1\n2\n1 2\n", 4, 2, 2),
        ("s.json", "[[], [1], [2], [1, 2]]", 4, 2, 2),
        ("s.dat", "1 2\n2 1\n1 2 4\n", 2, 3, 1),
        ("s.json", "[[1, 2], [2, 1], [1, 2, 4]]", 2, 3, 1),
        ("g.edges", "0 1\n2\n", 2, 3, 1),
        ("g.edges", "1 2\n", 1, 2, 0),
        ("s.dat", "{0.5}\n{0.5, 1.5}\n", 2, 2, 1),
        ("g.edges", "2\n3\n", 2, 2, 1),
        ("g.edges", "0 0\n", 1, 1, 0),
        ("g.edges", "a#1 b\n", 1, 2, 0),
    ],
)
def test_cases_that_set_system_libraries_get_wrong(read_file, name, content, concepts, points, vc):
    H = read_file(name, content)
    assert (len(H), len(H.points), vc_dimension(H).value) == (concepts, points, vc)


@pytest.mark.parametrize(
    ("name", "content"),
    [("s.dat", "# none\n"), ("g.edges", ""), ("s.json", "[]"), ("c.cxt", "B\n\n0\n1\n\na\n"), ("x.txt", "\n")],
)
def test_no_concepts_at_all_is_refused(read_file, name, content):
    with pytest.raises(InputError, match="no concepts"):
        read_file(name, content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.dat", "1 \r\n2\t\r\n  \r\n2,1\r\n∅\r\n\r\n"),
        ("s.txt", "{}\n\n{1},\n[2]\n{1, 2}  # both\n"),
        ("s.txt", "none: {}\none = {1}\ntwo: 2\nboth: 1 2\n"),
        ("s", '{"title": "Square", "points": [1, 2], "concepts": {"a": [], "b": [1], "c": [2], "d": [2, 1]}}'),
        ("s.json", "[[0, 0], [0, 1], [1, 0], [1, 1]]"),
        ("s.json", '\ufeff{"rows": ["--", "-+", "+-", [true, true]]}'),
        ("s.cxt", "B\n2024\n4\n2\n\na\nb\nc\nd\n1\n2\n..\n.X\nx.\nXX"),
        ("s.txt", "B\n\n4\n2\n\na\nb\nc\nd\n1\n2\n..\n.X\nX.\nXX\n"),
        ("table.dat", "0 0\n0 1\n1 0\n1 1\n"),
        ("table.test", "0,0\n0,1\n1,0\n1,1"),
    ],
)
def test_ways_to_write_all_subsets_of_two_points(read_file, name, content):
    assert read_file(name, content) == SQUARE


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.txt", "# Nodes: 4\nFromNodeId\tToNodeId\n1\t2\n2\t1\n2\t3\n3\t3\n3\t4\n"),
        ("g.txt", "A path graph\n\nu v\n1 2\n2\t3  # the middle\n3 4\n"),
        ("g.csv", "Source,Target,Weight\n1,2,0.5\n2,3,1\n3,4,1e3\n"),
        ("g.edgelist", "1 2 {}\n2 3 {'weight': 2}\n3 4 {}\n"),
        ("g.edges", "% undirected\n(1, 2)\n(2, 3)\n(3, 4)\n"),
    ],
)
def test_ways_to_write_a_path(read_file, name, content):
    assert read_file(name, content) == PATH


def test_names_with_spaces_commas_and_marks(read_file):
    assert read_file("g.csv", 'from,to\nNew York,"Rome, GA"\n').points == ("New York", "Rome, GA")
    assert read_file("g.edges", "(0,1) (1,1)\na#1 b\n").points == ("(0,1)", "(1,1)", "a#1", "b")
    assert read_file("g.edges", "node1 node2\nnode3 node4\n").points == ("node1", "node2", "node3", "node4")
    assert list(read_file("s.dat", "whole milk,tea\nwhole milk\n")) == [{"whole milk", "tea"}, {"whole milk"}]


@pytest.mark.parametrize(
    ("name", "content", "cause", "format", "concepts"),
    [
        ("x.txt", "1\n2\n1 2\n", "It fits 2 formats", "sets", 3),
        ("x.txt", "5 6 7\n6 8 9\n", "It fits 2 formats", "edges", 3),
        ("x.txt", "0 0\n", "It fits 2 formats", "edges", 1),
        ("x.dat", "1 0\n0 1\n", "It fits 2 formats", "table", 2),
        ("x.dat", "1\n\n2\n1 2\n", "Line 2 is blank", "sets", 4),
        ("x.dat", "My sets\n1 2\n2 3\n", "Line 1 has words", "sets", 3),
        ("x.txt", "a b c\nb d\n", "It fits no format", "sets", 2),
        ("x.edges", "Ann bob\nann cy\n", "Both 'Ann' and 'ann'", "edges", 2),
        ("x.edges", "1 2\n2.0 3\n", "Both '2' and '2.0'", "edges", 2),
        ("x.edges", "1 2\n2 NA\n", "'NA' stands among numbered points", "edges", 3),
        ("x.csv", "5,6\n6,7\n", "It was read as a table", "edges", 3),
    ],
)
def test_what_is_ambiguous_needs_a_format(read_file, name, content, cause, format, concepts):
    with pytest.raises(InputError, match=f"(?s)(?=.*{cause}).*--format {format}"):
        read_file(name, content)
    assert len(read_file(name, content, format)) == concepts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.dat", "0 1 1\n1 2 0\n1 0 0\n", "Row 2, column 2 holds '2'"),
        ("x.dat", "0 1 1\n1 0\n1 0 0\n", "Row 2, column 3 is empty"),
        ("g.edges", "1 2\n2 3 4\n", "Line 2 is not an edge"),
        ("g.edges", "a,b\nb c\nc,d\n", "Line 2 has spaces"),
        ("s.dat", "{1, 2}, {2, 3}\n", "Line 1 has a stray quote or bracket"),
        ("s.json", "[[0, 1], [1, 0]]", "sets of points or rows of labels"),
        ("s.json", '{"sets": {"a": [1], "a": [2]}}', "'a' occurs twice"),
        ("s.json", '{"point": [1, 2], "sets": [[1]]}', "'point' has no meaning"),
        ("s.json", '{"points": [1], "sets": [[2]]}', "no point '2'"),
        ("s.json", '{"sets": [[1], [null]]}', "Concept 2 is not a list of names"),
        ("s.json", '[["\\ud800"]]', "surrogate"),
        ("s.json", "[[1],\n[2}", "line 2 column 3"),
        pytest.param("s.json", "[" * 100_000, "not JSON", id="nested"),
        ("c.cxt", "B\n\n1\n2\n\nh\na\nb\nX?\n", r"Line 9 is 'X\?'"),
        ("c.cxt", "B\n\n2\n2\n\nh\na\nb\nX.\n", "Check the counts"),
        ("a.npy", "0,1\n", "not a .npy array"),
        ("a.xlsx", "0,1\n", "not an .xlsx workbook"),
        ("a.xls", "0,1\n", "cannot be read"),
    ],
)
def test_an_error_names_its_cause(read_file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_file(name, content)


def test_an_array_of_objects_is_not_unpickled(read_file):
    file = BytesIO()
    np.save(file, np.array([[0, None]]))
    with pytest.raises(InputError, match="Object arrays"):
        read_file("a.npy", file.getvalue())


@pytest.mark.parametrize(("unit", "limit"), [(b"\n", "lines"), (b"x" * 8, "characters"), (b"," * 8, "separators")])
def test_a_small_file_that_unpacks_past_a_limit_is_refused(read_file, unit, limit):
    with pytest.raises(InputError, match=f"{limit}, the limit"):
        read_file("x.txt.gz", gzip.compress(unit * 1_000_000, 1) * 11)


def test_a_long_line_of_open_braces_is_refused(read_file):
    with pytest.raises(InputError, match="stray quote or bracket"):
        read_file("g.edges", "a {'" * 50_000)


def test_an_unusual_header_is_not_taken_for_an_edge(read_file):
    content = "person friend\nann bob\nbob cy\n"
    with pytest.raises(InputError, match=r"Line 1 may be a header.*--header.*--no-header"):
        read_file("g.edges", content)
    assert read_file("g.edges", "# " + content).points == ("ann", "bob", "cy")
    assert read_file("g.edges", content, header=True).points == ("ann", "bob", "cy")
    assert len(read_file("g.edges", content, header=False).points) == 5
    assert len(read_file("g.edges", content, "edges").points) == 5


@pytest.mark.parametrize(
    ("content", "vertices"), [("a b\nc d\nd e\n", 5), ("ann bob\ncy dee\n", 4), ("ann bob\ncy\n", 3)]
)
def test_an_ordinary_edge_that_shares_no_vertex_is_an_edge(read_file, content, vertices):
    assert len(read_file("g.edges", content).points) == vertices


def test_a_graph_whose_first_edge_shares_no_vertex_reads_back(tmp_path):
    H = HypothesisClass.from_graph(nx.Graph([("ann", "bob"), ("cy", "dee"), ("dee", "ed")]))
    H.save(tmp_path / "g.edges")
    assert HypothesisClass.read(tmp_path / "g.edges") == H


def test_columns_that_the_header_of_an_edge_list_names(read_file):
    assert read_file("g.csv", "Source,Target,Type\n1,2,Undirected\n2,3,Undirected\n3,4,Undirected\n") == PATH
