import inspect
import pickle
import subprocess
import sys
from itertools import combinations, count

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import HypothesisClass, InputError, families, vc_dimension


def generate_classes(points):
    sets = st.lists(st.sets(st.sampled_from(points)), min_size=1, max_size=6)
    return st.builds(HypothesisClass.from_sets, sets, st.just(points))


def test_every_way_to_build_gives_the_same_class():
    rows = np.array([[1, 1], [0, 1], [0, 0]])
    built = [
        *map(HypothesisClass.from_rows, (rows, rows == 1, 2.0 * rows - 1, rows.tolist(), ["++", "-+", "--"])),
        HypothesisClass.from_sets([[], {2}, (2, 1, 1), [2]]),
        HypothesisClass.from_rule([2, 1], range(1, 9), lambda t, x: x >= t),
    ]
    assert set(built) == {families.thresholds(3)}
    assert families.thresholds(3) not in (families.cube(2), families.thresholds(3).renamed("ab"))


def test_an_isolated_vertex_is_a_point_and_a_concept():
    graph = nx.MultiDiGraph([(0, 1), (0, 1)])
    graph.add_node(2)
    H = HypothesisClass.from_graph(graph, neighbourhoods="undirected")
    assert (list(H), H.repeats, vc_dimension(H).value) == ([{"0", "1"}, {"2"}], (("1", 0),), 1)


def test_a_class_cannot_be_changed_even_after_pickling():
    H = pickle.loads(pickle.dumps(HypothesisClass.from_sets({"b": ["x10", "x2"], "a": []})))
    assert (H.points, H.names) == (("x2", "x10"), ("b", "a"))
    assert (H.offsets.tolist(), H.members.tolist()) == ([0, 2, 2], [0, 1])
    assert (H.offsets.dtype, H.members.dtype) == (np.int64, np.int32)
    with pytest.raises(ValueError, match="read-only"):
        H.members[0] = 1
    with pytest.raises(AttributeError):
        H.source = "elsewhere"


@settings(max_examples=30)
@given(generate_classes("abcd"), generate_classes("dcba"), generate_classes("xy"))
def test_operations_follow_their_definitions(H, G, other):
    sign = "+" if "a" in next(iter(H)) else "-"
    assert set(H.restrict({"a": sign})) == {h for h in H if ("a" in h) == (sign == "+")}
    assert set(H.project("ca")) == {h & set("ac") for h in H}
    assert set(H | G) == set(H) | set(G)
    assert set(H * other) == {h | g for h in H for g in other}
    named = dict(zip(H.names, H, strict=True))
    assert set(H.dual()) == {frozenset(name for name in named if x in named[name]) for x in H.points}
    edges = {(frozenset((a, b)), x) for a, b, x in H.one_inclusion_graph().edges(data="point")}
    differences = {frozenset((a, b)): named[a] ^ named[b] for a, b in combinations(named, 2)}
    assert edges == {(pair, *points) for pair, points in differences.items() if len(points) == 1}


def test_a_product_renames_colliding_points():
    assert (families.cube(1) * families.cube(2)).points == ("1.1", "1.2", "2.2")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: HypothesisClass.from_rows([]), "no concepts"),
        (lambda: HypothesisClass.from_sets([[]]), "no points"),
        (lambda: HypothesisClass.from_rows([[0, 1], [1]]), "Row 2 has 1 labels"),
        (lambda: HypothesisClass.from_rows(np.array([[0, 1], [1, 0.5]])), "Row 2, column 2 holds '0.5'"),
        (lambda: HypothesisClass.from_rows([[0, 1], [1, -1]]), "three labels"),
        (lambda: HypothesisClass.from_rows([{0, 1}]), "from_sets"),
        (lambda: HypothesisClass.from_rows([[0, 1]], points="a"), "2 points and 1 names"),
        (lambda: HypothesisClass.from_sets([[1, "1"]]), "Two points are named '1'"),
        (lambda: HypothesisClass.from_sets([1, 2]), "Cannot read the sets"),
        (lambda: HypothesisClass.from_rule([1], [1], lambda t, x: None), "holds 'None'"),
        (lambda: HypothesisClass.from_rule(count(), [1], min), "the limit"),
        (lambda: families.singletons(2).restrict({1: "+", 2: "+"}), "No concept agrees"),
        (lambda: families.cube(2).project([3]), "no point '3'"),
        (lambda: families.cube(2) | families.cube(3), "Only one of the classes has the point '3'"),
        (lambda: families.cube(11) * families.cube(11), "the limit"),
    ],
)
def test_bad_input_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_importing_classes_loads_no_heavy_module():
    code = "import sys, exactstab.classes; print({'numba', 'networkx', 'openpyxl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_graph_methods_have_signatures():
    assert list(inspect.signature(HypothesisClass.from_graph).parameters) == ["graph", "neighbourhoods"]
    assert list(inspect.signature(HypothesisClass.one_inclusion_graph).parameters) == ["self"]
