"""DIMACS, hMETIS, graph6, GraphML, GML, MatrixMarket, ARFF and HIF."""

from contextlib import suppress

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import HypothesisClass, InputError, families, vc_dimension

EDGE_AND_VERTEX = HypothesisClass.from_sets(["12", "3"])
MATRIX = "%%MatrixMarket matrix "
ARFF = "@relation r\n@attribute 1 {0,1}\n@attribute 2 {0,1}\n@data\n"
NODES = '<node id="1"/><node id="2"/><node id="3"/>'
EDGE = '<edge source="1" target="2"/>'
GML_BODY = "node [ id 1 ]\nnode [ id 2 ]\nnode [ id 3 ]\nedge [ source 1 target 2 ]\n"


def build_graphml(body, default="undirected", graph_count=1):
    graph = f'<graph edgedefault="{default}">\n{body}\n</graph>\n'
    return f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{graph * graph_count}</graphml>\n'


SAMPLES = {
    "g.col": "c a comment\np edge 3 1\ne 1 2\ne 2 1\n",
    "g.gr": "p tw 3 1\n1 2\n",
    "h.hgr": "% weights on both\n2 3 11\n7 1 2\n9 3\n1\n1\n1\n",
    "p.hgr": "c PACE\np hs 3 2\n1 2\n3\n",
    "s.arff": "@relation r\n@attribute 1 {1,0}\n@attribute 2 {a,b}\n@attribute 3 real\n@data\n{1 b}\n{0 0, 2 1}\n",
    "g.graphml": build_graphml(NODES + EDGE * 2),
    "g.gml": f'Creator "graph [ me"\ngraph [\n{GML_BODY}edge [ source 2 target 1 weight 2.5 ]\n]\n',
    "m.mtx": MATRIX + "coordinate integer general\n% a comment\n2 3 4\n1 1 1\n1 2 1\n1 3 0\n2 3 1\n",
    "s.mtx": MATRIX + "coordinate pattern symmetric\n3 3 4\n1 1\n2 1\n2 2\n3 3\n",
    "a.mtx": MATRIX + "array real general\n2 3\n1\n-1\n1.0\n-1\n-1\n1e0\n",
    "d.arff": "@RELATION r\n@attribute '1' { 'y', 'n'}\n@attribute 2{dem,rep}\n@attribute 3 numeric\n"
    "@DATA\n'y',rep,0\n% a comment\nn, dem, 1\n",
    "h.hif.json": '{"incidences": [{"edge": 1, "node": 1}, {"edge": 1, "node": 2}, {"edge": 2, "node": 3}]}',
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_the_class(read_file, name):
    assert read_file(name, SAMPLES[name]) == EDGE_AND_VERTEX
    assert read_file(name.upper(), "\ufeff" + SAMPLES[name].replace("\n", "\r\n\r\n")) == EDGE_AND_VERTEX


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "h.hgr"])
def test_a_signature_identifies_the_format_under_any_name(read_file, name):
    assert read_file("x.txt", SAMPLES[name]) == read_file("x.edges", SAMPLES[name]) == EDGE_AND_VERTEX


@pytest.mark.parametrize("content", ["symmetric\n3 3 1\n2 1\n", "general\n3 3 2\n2 1\n1 2\n"])
def test_a_symmetric_matrix_may_be_a_graph_or_labels(read_file, content):
    content = MATRIX + "coordinate pattern " + content
    with pytest.raises(InputError, match=r"--neighbourhoods undirected.*--concepts rows"):
        read_file("m.mtx", content)
    assert read_file("m.mtx", content, neighbourhoods="undirected") == EDGE_AND_VERTEX
    assert read_file("m.mtx", content, concepts="rows") == HypothesisClass.from_rows(["010", "100", "000"])


def test_graph6(read_file):
    assert read_file("g.g6", "B_\r\n") == read_file("g.txt", ">>graph6<<B_") == HypothesisClass.from_sets(["01", "2"])


def test_the_paley_graph_on_29_vertices_has_vc_dimension_4(read_file):
    squares = {x * x % 29 for x in range(1, 29)}
    edges = [f"e {a + 1} {b + 1}\n" for a in range(29) for b in range(a) if a - b in squares]
    assert vc_dimension(read_file("g.col", f"p edge 29 {len(edges)}\n{''.join(edges)}")).value == 4


def test_isolated_points_and_empty_concepts_are_kept(read_file):
    hif = '{"nodes": [{"node": 2}], "edges": [{"edge": "e"}], "incidences": [{"edge": 1, "node": 1}]}'
    expected = HypothesisClass.from_rows(["10", "00"])
    assert (
        read_file("h.json", hif) == read_file("m.mtx", MATRIX + "coordinate pattern general\n2 2 1\n1 1\n") == expected
    )
    assert read_file("h.hgr", "1 2\n1\n") == HypothesisClass.from_rows(["10"])


def test_gml_labels_name_the_vertices(read_file):
    assert read_file("g.gml", 'graph [ node [ id 0 label "Zoë" ] node [ id 1 label "b" ] ]').points == ("Zoë", "b")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.gr", "p sp 3 1\na 1 2 5\n"),
        ("g.graphml", build_graphml(NODES + EDGE, "directed")),
        ("g.gml", f"graph [ directed 1 {GML_BODY}]"),
        ("m.mtx", MATRIX + "coordinate real general\n3 3 1\n1 2 0.5\n"),
    ],
)
def test_a_directed_graph_needs_neighbourhoods(read_file, name, content):
    with pytest.raises(InputError, match="--neighbourhoods"):
        read_file(name, content)
    assert read_file(name, content, neighbourhoods="out") == HypothesisClass.from_sets(["12", "2", "3"])
    assert read_file(name, content, neighbourhoods="undirected") == EDGE_AND_VERTEX


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.col", "p edge 3 2\ne 1 2\n", "declares 2 edges and lists 1"),
        ("g.col", "p edge 3 1\ne 0 2\n", "outside 1 to 3"),
        ("g.col", "p edge 99999999999 0\n", "the limit"),
        ("x.txt", "p cnf 2 1\n1 -2 0\n", "problem line"),
        ("h.hgr", "2 3\n1 2\n", "requires 2 more lines"),
        ("h.hgr", "1 3\n1 4\n", "outside 1 to 3"),
        ("h.hgr", "1 99999999999\n1\n", "the limit"),
        ("g.g6", "B_\nBw\n", "several graphs"),
        ("g.g6", "~~~~~~~~", "not graph6"),
        ("g.graphml", build_graphml(NODES, graph_count=2), "2 graphs"),
        ("g.graphml", build_graphml(EDGE), "Declare that node"),
        ("g.graphml", build_graphml(NODES * 2), "same id"),
        ("g.graphml", build_graphml(NODES + '<edge source="1" target="2" directed="1"/>'), "contradicts"),
        ("g.graphml", build_graphml(NODES + "<hyperedge/>"), "hyperedges"),
        ("g.graphml", '<!DOCTYPE graphml [<!ENTITY a "1">]>' + build_graphml(NODES), "entities"),
        ("g.gml", f"graph [ {GML_BODY}]\n" * 2, "more than one graph"),
        ("g.gml", f"graph [ Directed 1 {GML_BODY}]", "lower case"),
        ("m.mtx", MATRIX + "coordinate integer general\n1 1 1\n1 1 2\n", "Multiclass"),
        ("m.mtx", MATRIX + "coordinate real general\n1 1 1\n1 1 0.5\n", "Real-valued"),
        ("m.mtx", MATRIX + "coordinate real general\n1 1 1\n1 1 1,5\n", "Line 3"),
        ("m.mtx", MATRIX + "coordinate pattern general\n1 1 1\n1 1 0\n", "Line 3"),
        ("m.mtx", MATRIX + "coordinate integer general\n1 1 2\n1 1 0\n1 1 1\n", "two entries"),
        ("m.mtx", MATRIX + "coordinate integer general\n1 3 2\n1 1 -1\n1 2 1\n", "three labels"),
        ("m.mtx", MATRIX + "array real general\n1000000 1000000\n1\n", "and lists 1"),
        ("d.arff", ARFF + "0,?\n", "Partial"),
        ("d.arff", ARFF + "0,1,1\n", "3 values for 2 attributes"),
        ("d.arff", ARFF + "{0 1, 0 0}\n", "distinct indices"),
        ("d.arff", ARFF + "{2 1}\n", "3 values for 2 attributes"),
        ("d.arff", ARFF + "{0 1}, {0.5}\n", "not a sparse instance"),
        ("d.arff", ARFF + "0,2\n", "undeclared value '2'"),
        ("d.arff", ARFF.replace("2 {0,1}", "2 string") + "0,1\n", "Line 3"),
        ("d.arff", ARFF.replace("2 {0,1}", "2 {a,b,c}") + "0,a\n", "Multiclass"),
        ("d.arff", ARFF.replace("2 {0,1}", "2 real") + "0,0.5\n", "Real-valued"),
        ("h.hif", '{"network-type": "directed", "incidences": [{"edge": 1, "node": 1}]}', "directed"),
        ("h.hif", '{"incidences": [{"edge": 1, "node": 1}, {"edge": 2, "node": "1"}]}', "Two points"),
        ("h.hif", '{"incidences": [{"edge": 1}]}', "field `node`"),
    ],
)
def test_what_a_library_would_drop_or_assume_is_refused(read_file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_file(name, content)


@pytest.mark.parametrize("name", [*SAMPLES, "h.csv", "h.txt", "h.dat", "h.edges", "h.json", "h.cxt", "h.npy"])
@pytest.mark.filterwarnings("ignore:Reading `.npy`")
def test_a_corrupted_file_gives_a_valid_class_or_an_input_error(read_file, tmp_path, name):
    if name not in SAMPLES:
        H = HypothesisClass.from_graph(nx.path_graph(4)) if name == "h.edges" else families.thresholds(4)
        H.save(tmp_path / name)
    original = SAMPLES[name].encode() if name in SAMPLES else (tmp_path / name).read_bytes()
    replacements = st.text("\n ,;'\"#%:{}[]<>012a-", max_size=3).map(str.encode)

    @settings(max_examples=40)
    @given(st.lists(st.tuples(st.integers(0, len(original)), st.integers(0, 3), replacements), min_size=1, max_size=3))
    def check_edits(edits):
        data = bytearray(original)
        for index, length, replacement in edits:
            data[index : index + length] = replacement
        with suppress(InputError):
            read_file(name, bytes(data)).table().check_invariants()

    check_edits()
