"""Files with several readings or none, and the options that select a reading."""

import json
from io import BytesIO
from zipfile import ZipFile

import networkx as nx
import numpy as np
import pytest
from openpyxl import Workbook
from typer.testing import CliRunner

from exactstab import HypothesisClass, InputError, families, find_witness
from exactstab.cli import app

ROWS = HypothesisClass.from_rows(["001", "110", "101"])
PATH = HypothesisClass.from_graph(nx.path_graph(4))
COUNTED_PATH = "4 3\n0 1\n1 2\n2 3\n"
DIRECTED = "Source,Target,Type\n0,1,Directed\n0,2,Directed\n"
TRANSPOSED = "point,f,g,k\n1,0,1,1\n2,0,1,0\n3,1,0,1\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.txt", "(0, 0, 1)\n(1, 1, 0)\n(1, 0, 1)\n"),
        ("x.dat", "[0 0 1]\n[1 1 0]\n[1 0 1]\n"),
        ("x.txt", "(False, False, True),\n(True, True, False),\n(True, False, True),\n"),
        ("x.txt", str(ROWS.matrix())),
        ("x.txt", str(ROWS.matrix().astype(float))),
        ("x.dat", repr(ROWS.matrix().astype(int))),
        ("x.tsv", "rule 0\t0\t0\t1\nrule 1\t1\t1\t0\nrule 2\t1\t0\t1\n"),
        ("x.txt", "  --+ ++- +-+\n"),
        ("x.dat", "001\n110\n101\n"),
        ("x.md", "| h | 1 | 2 | 3 |\n|---|:---:|---|---|\n| f | 0 | 0 | 1 |\n| g | 1 | 1 | 0 |\n| k | 1 | 0 | 1 |\n"),
        ("x.dat", "f 0 0 1\ng 1 1 0\nk 1 0 1\n"),
        ("x.csv", "0,0;0,0;1,0\n1,0;1,0;0,0\n1,0;0,0;1,0\n"),
    ],
)
def test_rows_of_labels_are_not_read_as_sets(read_file, name, content):
    assert read_file(name, content) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.txt", "Dear Ann,\nthanks for the paper.\nBob\n", "fits no format"),
        ("x.dat", "Dear Ann,\nthanks for the paper.\nBob\n", "not a word or an integer"),
        ("x", "buy milk\ncall mum\n", "--format edges"),
        ("x.txt", "--- +--\n--- ++-\n", "fits no format"),
        ("x.txt", "000 100 010\n", "--format edges"),
        ("x.txt", "h1 0110\nh2 1100\n", "--format edges"),
        ("x.dat", "h1 0110\nh2 1100\n", "rows of labels"),
        ("x.txt", "3 4\n1\n2 3\n1 2 3\n", "--format sets.*--format hmetis"),
        ("x.txt", "3 2\n2\n1 3 4\n2\n", "may hold counts"),
        ("x.txt", "++*\n+-*\n", r"x.txt: Row 1, column 3 holds '\*'. Partial concepts"),
        ("x.txt", "1 0 ⊥\n0 ⊥ 1\n", "x.txt: Row 1, column 3 holds '⊥'. Partial"),
        ("x.txt", "1 -1 0\n0 1 1\n", "x.txt: Row 1, column 3: 0 and -1 both occur"),
        ("x.json", '[[1, 0, "*"], [0, "*", 1]]', "Partial"),
        ("x.txt", "0 1 2 2 1\n1 1 0 2 0\n", "x.txt: Row 1, column 3 holds '2'. Multiclass"),
        ("x.txt", "1 2 0 3 4\n1 0 2 4 3\n", "Multiclass"),
        ("x.json", "[[0, 1, 2], [1, 0, 2]]", "Multiclass"),
        ("x.txt", "1123\n2231\n", "string of multiclass labels"),
        ("x.txt", "02\n21\n", "string of multiclass labels"),
        ("x.csv", "h,a,b\nf,cat,dog\n", "Multiclass"),
        ("x.csv", "a,b\n1,1/2\n", "Real-valued"),
        ("x.txt", "{1, 0, 1}\n{0, 1, 1}\n", "repeats an entry"),
        ("x.txt", "{2, 2}\n{2, 3}\n", "fits 2 formats"),
        ("x.txt", "{1..3}\n{4}\n", "omitted"),
        ("x.sets", "{1, ..., 5}\n{2, 3}\n", "omitted"),
        ("x.txt", "{'a': 1, 'b': 0}\n{'a': 0, 'b': 0}\n", "values after a colon"),
        ("x.txt", "1 2 3 #SUP: 4\n2 5 #SUP: 2\n", "values after a colon"),
        ("x.txt", "2 1 5\n3 2 6 4\n4 1 3 5 6\n", "begin with its size"),
        ("x.txt", "set element\n1 1\n1 2\n2 2\n", "a concept and one of its points"),
        ("x.txt", "h1 x1\nh1 x2\nh2 x2\n", "a concept and one of its points"),
        ("x.dat", "+ + *\n- * +\n", "Partial"),
        ("x.csv", "a,b\n1,?\n0,1\n", "Partial"),
        ("x.json", '{"rows": [[1, null]]}', "Partial"),
        ("x.csv", "a,b\n2,1\n3,0\n", "Multiclass"),
        ("x.csv", "a,b,class\n0,1,cat\n1,1,dog\n", "Multiclass"),
        ("x.dat", "0 1 2 2\n2 1 0 0\n", "Multiclass"),
        ("x.json", "[[0, 2, 2], [1, 2, 0]]", "Multiclass"),
        ("x.txt", "0.5 0.25\n0.1 0.5\n", "Real-valued"),
        ("x.dat", "0,5 1,5\n2,5 0,1\n", "Real-valued"),
        ("x.json", "[[0.5, 0.2], [0.1, 0.9]]", "Real-valued"),
        ("x.dat", "+1 1:1\n-1 2:0.5\n", "libsvm"),
        ("x.csv", "a\n1,0\n0,0\n", "decimal.*--header.*--no-header"),
        ("x.csv", "0,1\n1,1\n0,0\n", "--header or --no-header"),
        ("x.csv", TRANSPOSED, "--concepts columns"),
        ("x.csv", "h_1;h_2\n0;1\n1;1\n", "--concepts columns"),
        ("x.csv", ",c1,c2\nx1,0,1\nx2,1,1\n", "--concepts columns"),
        ("x.csv", "a,b\n1,1\n1,0\nTotal,2\n", "totals"),
        ("g.edges", COUNTED_PATH, "counts.*--header.*--no-header"),
        ("g.edges", "3 4\n0 1\n1 2\n2 3\n", "counts"),
        ("g.edges", "5\n0 1\n3 4\n", "counts"),
        ("g.edges", "4 3\na b\nb c\nc d\n", "counts"),
        ("g.edges", "1 -> 2\n2 -> 3\n", "not an edge"),
        ("g.edges", "1-2\n2-3\n", "No line has two fields"),
        ("g.edges", "% bip unweighted\n1 1\n1 2\n", "bipartite"),
        ("g.edges", "% asym unweighted\n1 2\n2 3\n", "--neighbourhoods"),
        ("g.csv", DIRECTED, "--neighbourhoods"),
        ("g.csv", "from;to;directed\na;b;TRUE\nb;c;FALSE\n", "--neighbourhoods"),
        ("g.csv", "source,target,weight\n,5,2\n,6,3\n", "Line 2 is not an edge"),
        ("g.csv", "source target\n1 5 6\n2 6 7\n", "2 names for 3 fields"),
        ("g.csv", "source,target\n#DIV/0!,b\nb,c\n", "error value"),
        ("g.edges", "0E+00 1\n1 0\n", "Both '0' and '0E"),
        ("g.edges", "1 7\n７ 2\n2 3\n3 4\n", "Both '7' and"),
        ("g.edges", "0.50 1.25\n2.50 0.75\n", "Real-valued"),
        ("x.txt", "John Smith\nJane Smith\nJohn Doe\n", "--format edges"),
        ("x.txt", "0,5\n0,25\n1,5\n", "--format edges"),
        ("x.txt", "#script.py\n# GMT Thu Jan  1\n# \n0 1 2\n1 2\n2\n", "adjacency list"),
        ("x.dat", "3 5\n1 2 3\n2 4\n5\n", "--format sets or --format hmetis"),
        ("x.csv", ",index,a\n0,0,1\n1,1,1\n", "an index"),
        ("x.txt", str(np.eye(50, dtype=int)), "fits no format"),
        ("x.txt", str(np.eye(3, 50, dtype=int)), "fits no format"),
        ("x.txt", repr(np.eye(3, 30, dtype=int)), "fits no format"),
        ("g.csv", "source,target,weight\n,,-\na,b,2\n", "Line 2 is not an edge"),
    ],
)
def test_a_refusal_names_the_cause(read_file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_file(name, content)


@pytest.mark.parametrize(
    ("name", "content", "options", "expected"),
    [
        ("x.csv", "0,1\n1,1\n0,0\n", {"header": True}, HypothesisClass.from_rows(["11", "00"], "01")),
        ("x.csv", "0,1\n1,1\n0,0\n", {"header": False}, HypothesisClass.from_rows(["01", "11", "00"])),
        ("x.csv", "a\n1,0\n0,0\n", {"header": True}, HypothesisClass.from_rows(["1", "0"], "a")),
        ("x.csv", "a\n1,0\n0,0\n", {"header": False}, HypothesisClass.from_rows(["10", "00"])),
        ("x.csv", TRANSPOSED, {"concepts": "columns"}, ROWS),
        ("x.csv", "0,1,1\n0,1,0\n1,0,1\n", {"concepts": "columns"}, ROWS),
        ("x.csv", TRANSPOSED, {"concepts": "rows"}, HypothesisClass.from_rows(["011", "010", "101"], "fgk")),
        ("g.edges", COUNTED_PATH, {"header": True}, PATH),
        ("g.edges", COUNTED_PATH, {"header": False}, HypothesisClass.from_graph(nx.path_graph(5))),
        ("g.csv", DIRECTED, {"neighbourhoods": "out"}, HypothesisClass.from_sets(["012", "1", "2"])),
        ("g.csv", DIRECTED, {"neighbourhoods": "in"}, HypothesisClass.from_sets(["0", "01", "02"])),
        ("g.csv", DIRECTED, {"neighbourhoods": "undirected"}, HypothesisClass.from_sets(["012", "01", "02"])),
        ("g.csv", "target,source\n6,5\n", {"neighbourhoods": "out"}, HypothesisClass.from_sets(["56", "6"])),
        ("g.csv", ",source,target\n0,0,1\n1,1,2\n2,2,3\n", {}, PATH),
        ("g.csv", '"","from","to"\n"1",0,1\n"2",1,2\n"3",2,3\n', {}, PATH),
        ("g.txt", "0,1\n1,2\n2,3\n", {"format": "edges"}, PATH),
        ("g.txt", "ann bob {}\nbob cy {}\n", {}, HypothesisClass.from_graph(nx.path_graph(["ann", "bob", "cy"]))),
        ("g.txt", "a b\nb c\n", {}, HypothesisClass.from_graph(nx.path_graph("abc"))),
        ("x.txt", "frozenset()\nfrozenset({1, 2})\n", {}, HypothesisClass.from_sets(["", "12"])),
        ("x.txt", "f = {a, b}\ng = {b, c}\n", {}, HypothesisClass.from_sets(["ab", "bc"])),
        ("x.txt", "120\n201\n", {"format": "sets"}, HypothesisClass.from_sets([["120"], ["201"]])),
        ("g.txt", "set element\n0 1\n1 2\n2 3\n", {"format": "edges"}, PATH),
        ("g.edges", "1 2\n3 4\n", {}, HypothesisClass.from_sets(["12", "34"])),
        ("g.csv", "id,source,target\n7,0,1\n8,1,2\n9,2,3\n", {}, PATH),
        ("g.csv", "Source,Target,Label,Weight\n0,1,,1\n1,2,,1\n2,3,,1\n", {}, PATH),
    ],
)
def test_options_and_column_names_select_the_reading(read_file, name, content, options, expected):
    assert read_file(name, content, **options) == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("x.dat", "1 2\n3\n", {"header": True}, "does not apply"),
        ("g.edges", "1 2\n", {"concepts": "rows"}, "does not apply"),
        ("x.csv", "1,1\n", {"neighbourhoods": "in"}, "does not apply"),
        ("g.col", "p edge 2 1\ne 1 2\n", {"neighbourhoods": "in"}, "does not apply"),
        ("x.csv", "1,1\n", {"concepts": "cols"}, "Use rows or columns"),
        ("g.edges", "1 2\n", {"neighbourhoods": "open"}, "Use out, in or undirected"),
        ("x.csv", "a,b\n1,1\n", {"header": False}, "Row 1, column 1 holds 'a'"),
        ("g.edges", "5 3\n0 1\n1 2\n2 3\n", {"header": True}, "declares 5 vertices"),
    ],
)
def test_an_option_that_does_not_fit_is_an_error(read_file, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read_file(name, content, **options)


def test_a_directed_networkx_graph_needs_neighbourhoods():
    with pytest.raises(InputError, match="neighbourhoods='out'"):
        HypothesisClass.from_graph(nx.DiGraph([(0, 1)]))
    assert list(HypothesisClass.from_graph(nx.DiGraph([(0, 1)]), neighbourhoods="in")) == [{"0"}, {"0", "1"}]
    assert HypothesisClass.from_graph(nx.path_graph(4).to_directed()) == PATH


@pytest.mark.parametrize("stored_value", ["", "0", "1"])
def test_a_formula_needs_a_calculated_value(read_file, stored_value):
    workbook, original, patched = Workbook(), BytesIO(), BytesIO()
    for row in (["a"], [0], ["=1-A2"]):
        workbook.active.append(row)
    workbook.save(original)
    with ZipFile(original) as source, ZipFile(patched, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<v />", f"<v>{stored_value}</v>".encode()))
    if stored_value == "1":
        assert len(read_file("x.xlsx", patched.getvalue())) == 2
    else:
        with pytest.raises(InputError, match="formulas with no calculated value"):
            read_file("x.xlsx", patched.getvalue())


@pytest.mark.parametrize("command", ["analyze", "witness", "replicability", "hard"])
@pytest.mark.parametrize("option", ["--no-header", "--concepts=rows", "--neighbourhoods=in", "--format=sets"])
def test_each_command_refuses_a_file_option_for_a_family(command, option):
    outcome = CliRunner().invoke(app, [command, "cube:2", option])
    assert (outcome.exit_code, "does not apply" in outcome.output) == (2, True)


def test_an_option_applies_to_the_outputs_file_of_a_family(tmp_path):
    path = tmp_path / "outputs.csv"
    path.write_text("0,0,1,1\n0,1,0,1\n")
    assert HypothesisClass.read(path, concepts="columns") == families.cube(2)
    arguments = ["witness", "cube:2", "--outputs", str(path), "--concepts", "Columns", "--json"]
    assert json.loads(CliRunner().invoke(app, arguments).stdout)["lower"] == find_witness(families.cube(2)).size
