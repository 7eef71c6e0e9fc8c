from contextlib import nullcontext

import networkx as nx
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from exactstab import HypothesisClass, InputError, families

PROPERTY = settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
SPECIAL_NAMES = [r"\input{x}", "50%", "[a]", "=1+1", "概念", "a, b", 'say "hi"', "#x", "0", "-1", "true", "'=x", "a: b"]


@pytest.mark.parametrize("name", ["h.csv", "h.tsv", "h.txt", "h.json", "h.cxt", "h.npy", "h.dat", "h.csv.gz"])
@settings(PROPERTY, max_examples=20)
@given(st.lists(st.sets(st.integers(1, 4)), max_size=4), st.integers(1, 4))
def test_small_classes_read_back(tmp_path, name, sets, point_count):
    points = set(range(1, point_count + 1))
    H = HypothesisClass.from_sets([*(concept & points for concept in sets), points])
    H.save(tmp_path / name)
    assert HypothesisClass.read(tmp_path / name) == H


@pytest.mark.parametrize("name", ["h.csv", "h.tsv", "h.json", "h.cxt", "h.dat", "h.xlsx"])
def test_special_names_read_back(tmp_path, name):
    H = families.singletons(len(SPECIAL_NAMES)).renamed(SPECIAL_NAMES, SPECIAL_NAMES[::-1])
    H.save(tmp_path / name)
    copy = HypothesisClass.read(tmp_path / name)
    assert dict(zip(copy.names, copy, strict=True)) == dict(zip(H.names, H, strict=True))


def test_a_name_is_never_written_as_a_formula(tmp_path):
    H = HypothesisClass.from_rows([[1]], ["=1+1"], ["@x"])
    H.save(tmp_path / "h.csv")
    H.save(tmp_path / "h.xlsx")
    assert (tmp_path / "h.csv").read_text() == "concept,'=1+1\n'@x,1\n"
    assert load_workbook(tmp_path / "h.xlsx").active["B1"].data_type == "s"


@settings(PROPERTY, max_examples=30)
@given(st.permutations(range(7)), st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=6))
def test_graphs_with_twins_and_isolated_vertices_read_back(tmp_path, vertices, edges):
    graph = nx.empty_graph(vertices)
    graph.add_edges_from(edges)
    H = HypothesisClass.from_graph(graph)
    H.save(tmp_path / "g.edges")  # replaces the file of the previous example
    assert HypothesisClass.read(tmp_path / "g.edges") == H


@pytest.mark.parametrize(
    ("H", "name", "cause"),
    [
        (HypothesisClass.from_rows([[1, 0]]), "h.dat", "the point '2' is in no set"),
        (families.parities(2), "h.npy", "no room for names"),
        (HypothesisClass.from_rows([[1]], names=["frog"]), "h.npy", "same concepts and names"),
        (families.cube(2), "h.edges", "not the neighbourhoods of a graph"),
        (HypothesisClass.from_sets({"a": "ab", "b": "b"}), "h.edges", "would not read back"),
        (HypothesisClass.from_sets([["two\nlines"]]), "h.cxt", "would not read back"),
        (families.singletons(10_000), "h.csv", "cells"),
        (families.cube(2), "h.doc", "Cannot tell what to write"),
    ],
)
def test_a_format_that_would_lose_something_refuses(tmp_path, H, name, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=cause):
        H.save(tmp_path / name)
    assert (tmp_path / name).read_text() == "old"


NAMES = st.sampled_from(
    [*SPECIAL_NAMES, *"12345xyft+-?", "01", "10", "0.5", "h1", "h2", "x1", "source", "target", "point", "Total", "NA"]
)


@st.composite
def draw_class(draw):
    points = draw(st.lists(NAMES, min_size=1, max_size=4, unique=True))
    row = st.lists(st.booleans(), min_size=len(points), max_size=len(points))
    rows = [*draw(st.lists(row, max_size=3)), [True] * len(points)]
    names = draw(st.none() | st.lists(NAMES, min_size=len(rows), max_size=len(rows), unique=True))
    return HypothesisClass.from_rows(rows, points, names)


@PROPERTY
@given(draw_class(), st.sampled_from(["json", "sets", "cxt", "table"]), st.sampled_from(["", ".txt", ".dat", ".csv"]))
def test_saving_then_reading_with_no_option_returns_the_class(tmp_path, H, format, suffix):
    path = tmp_path / f"{format}{suffix}"
    try:
        H.save(path, format)  # replaces the file of the previous example
    except InputError as error:
        assume(not (format == "table" and "would not read back" in str(error)))
        raise
    assert HypothesisClass.read(path) == H


@PROPERTY
@given(st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=5), st.sampled_from(["g.edges", "g.txt", "g.csv"]))
def test_saving_then_reading_a_graph_returns_the_class(tmp_path, edges, name):
    H = HypothesisClass.from_graph(nx.Graph(edges))
    H.save(tmp_path / name, "edges")
    assert HypothesisClass.read(tmp_path / name) == H


@pytest.mark.parametrize("name", ["h.csv", "h.tsv", "h.json", "h.cxt", "h.npy", "h.dat", "h.xlsx", "h.csv.gz"])
def test_a_saved_class_is_replaced(tmp_path, name):
    families.cube(2).unnamed().save(tmp_path / name)
    families.singletons(3).unnamed().save(tmp_path / name)
    assert HypothesisClass.read(tmp_path / name) == families.singletons(3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("h.csv", "a,b\n0,1\n"),
        ("h.csv", "concept,a,notes\nfrog,1,checked\n"),
        ("h.csv", ""),
        ("h.json", '{"loss": [0.1, NaN]}'),
        ("h.json", '{"title": "Mine", "sets": [[1]]}'),
        ("h.dat", "# survey\n1 2\n2 3\n"),
        ("h.txt", "ann\nbob\n"),
        ("h.xlsx", "not a workbook"),
    ],
)
def test_other_data_is_replaced_only_with_force(tmp_path, name, content):
    path = tmp_path / name
    path.write_text(content)
    with pytest.raises(InputError, match="force=True"):
        families.cube(2).save(path)
    assert path.read_text() == content
    families.cube(2).save(path, force=True)
    assert HypothesisClass.read(path) == families.cube(2)


def test_an_edited_workbook_is_not_replaced(tmp_path):
    path = tmp_path / "h.xlsx"
    families.cube(2).save(path)
    workbook = load_workbook(path)
    workbook.create_sheet("Notes").append(["keep"])
    workbook.save(path)
    with pytest.raises(InputError, match="force=True"):
        families.cube(3).save(path)


def test_an_edge_list_of_release_0_1_0_is_read_and_replaced(tmp_path):
    path = tmp_path / "g.edges"
    path.write_text("ann\nann bob\ncy dee\ndee ed\n")
    assert HypothesisClass.read(path).points == ("ann", "bob", "cy", "dee", "ed")
    HypothesisClass.from_graph(nx.path_graph(2)).save(path)
    assert path.read_text() == "0 1\n"


@pytest.mark.parametrize(
    ("name", "content", "is_replaced"),
    [
        ("h.dat", "{c a}\n{c b}\n{a b}\n", True),  # saved with the points c, a, b
        ("h.dat", "{c a}\n{a c b}\n", False),  # no order of the points gives this
        ("h.edges", "1 2\n3 1\n3 2\n", True),
        ("h.edges", "1 2\n2 3\n3 1\n", False),
        ("h.edges", "1 2\n3 2\n3 1\n", False),
    ],
)
def test_a_saved_file_is_recognized_in_any_order_of_its_points(tmp_path, name, content, is_replaced):
    path = tmp_path / name
    path.write_text(content)
    with nullcontext() if is_replaced else pytest.raises(InputError, match="force=True"):
        HypothesisClass.from_graph(nx.path_graph(2)).save(path)
    assert (path.read_text() != content) == is_replaced
