"""A certificate that no longer states the truth is rejected."""

import json
from functools import cache

import msgspec
import pytest

from exactstab import HypothesisClass, Rejected, check_witness, families, find_witness, verify
from exactstab.kernel.classes.dimensions import HollowStar
from exactstab.kernel.classes.witness import StarBound

SINGLETONS = families.singletons(4)
PRINTED = ("1", "-"), [("3", "-"), ("4", "-")], [("2", "-"), ("2", "-")]
TREE = [["pair", 0], ["concept", 2], ["pair", 1], ["concept", 3], ["concept", 1]]
SWAP = {"images": [1, 0, 2, 3], "flipped": []}
NOTHING = {"lower": 0, "plus": [], "minus": [], "evidence.tree": [["concept", 1]]}
PAIR = {"examples": [["1", "+"], ["2", "+"]], "concepts": [1, 0]}
STAR = {"examples": [[x, "-"] for x in "1234"], "concepts": [0, 1, 2, 3]}


def build_star_bound(star, anchored, upper):
    return NOTHING | {"upper": upper, "evidence.star_bound": {"star": star, "anchored": anchored}}


RESULTS = {
    "proper": lambda: find_witness(SINGLETONS, proper=True),
    "given": lambda: find_witness(SINGLETONS, outputs=families.singletons(4)),
    "valid": lambda: check_witness(SINGLETONS, *PRINTED, proper=True),
    "stray": lambda: check_witness(SINGLETONS, *PRINTED, proper=True, literal=True),
    "pick": lambda: check_witness(SINGLETONS, ("1", "+"), *PRINTED[1:2], [("2", "+")] * 2, proper=True),
}


@cache
def encode_certificate(name):
    return msgspec.json.encode(RESULTS[name]().certificate)


@pytest.fixture
def write_modified(tmp_path):
    def write_certificate(name, changes):
        data = json.loads(encode_certificate(name))
        if data["kind"] == "witness":  # whichever witness the search found, start from a known one
            data |= dict(zip(("anchor", "plus", "minus"), PRINTED, strict=True)) | {"evidence": {"tree": TREE}}
        for path, value in changes.items():
            *parents, key = path.split(".")
            node = data
            for parent in parents:
                node = node[parent]
            node[key] = value
        (tmp_path / "certificate.json").write_text(json.dumps(data))
        return tmp_path / "certificate.json"

    return write_certificate


@pytest.mark.parametrize("name", RESULTS)
def test_an_untouched_certificate_verifies(write_modified, name):
    assert verify(write_modified(name, {}))


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("proper", {"lower": 3, "upper": 3}, "does not have size 3"),
        ("proper", {"upper": 1}, "below the size"),
        ("proper", NOTHING | {"upper": 1}, "a proper witness larger than 1"),
        ("proper", NOTHING | {"upper": 1, "evidence.symmetries": [SWAP]}, "a proper witness larger than 1"),
        ("proper", NOTHING | {"upper": 0, "outputs": "all"}, "a witness larger than 0"),
        ("proper", NOTHING | {"upper": 0, "literal": True}, "a proper witness larger than 0"),
        ("proper", NOTHING | {"anchor": ["1", "+"]}, r"\(1\) is not shown"),
        ("proper", build_star_bound(PAIR, 1, 1), "a hollow star larger than 2"),
        ("proper", build_star_bound(STAR, 0, 0), "a witness larger than 0"),
        ("proper", build_star_bound(STAR, -1, 0), "does not apply"),
        ("proper", build_star_bound(STAR, 1, 1), "does not give the bound 1"),
        ("proper", build_star_bound(PAIR | {"concepts": [0, 1]}, 1, 1), "does not err on its own example"),
        ("proper", build_star_bound(STAR, 1, 5) | {"evidence.symmetries": [SWAP]}, "does not need"),
        ("given", build_star_bound(STAR, 1, 5), "proper witnesses only"),
        ("proper", {"literal": True}, r"\(2\) fails"),
        ("proper", {"outputs": "all"}, r"\(2\) fails"),
        ("proper", {"outputs": "given"}, "not of the stated kind"),
        ("proper", {"anchor": ["1", "+"]}, r"\(1\) is not shown"),
        ("proper", {"anchor": ["2", "-"]}, "equals its anchor"),
        ("proper", {"anchor": ["9", "-"]}, "no point '9'"),
        ("proper", {"minus": [["2", "-"]]}, "as many minus"),
        ("proper", {"minus": [["2", "-"], ["2", "+"]]}, r"\(1\) is not shown"),
        ("proper", {"evidence.tree": []}, "incomplete"),
        ("proper", {"evidence.tree": TREE[:-1]}, "incomplete"),
        ("proper", {"evidence.tree": [*TREE, ["concept", 1]]}, "goes on after"),
        ("proper", {"evidence.tree": [["pair", 0], *TREE]}, "twice"),
        ("proper", {"evidence.tree": [["pair", -1], *TREE[1:]]}, "no pair number -1"),
        ("proper", {"evidence.tree": [*TREE[:-1], ["concept", -3]]}, "no concept number -3"),
        ("proper", {"evidence.tree": [*TREE[:-1], ["concept", 2]]}, r"\(1\) is not shown"),
        ("proper", {"evidence.tree": [["concept", 1]]}, r"\(1\) is not shown"),
        ("proper", {"evidence.symmetries": [SWAP | {"flipped": [0]}]}, "does not map the class"),
        ("proper", {"input.concepts.concepts": [[], [1], [2], [3]]}, r"\(2\) fails"),
        ("proper", {"input.concepts.concepts": [[1], [1], [2], [3]]}, "two concepts are equal"),
        ("given", {"outputs": "proper"}, "not of the stated kind"),
        ("given", {"input.outputs.points": ["1", "2", "3", "5"]}, "other points"),
        ("given", {"input.outputs.concepts": [[0, 1], [1], [2], [3]]}, "a concept is no output"),
        ("given", {"input.outputs.concepts": [[0], [1], [2], [7]]}, "unknown point"),
        ("given", {"evidence.symmetries": [SWAP]}, "allow no symmetries"),
        ("valid", {"size": 3}, "does not have size 3"),
        ("valid", {"status": "refuted"}, "status proved, not refuted"),
        ("valid", {"evidence.tree": None}, "status unknown, not proved"),
        ("valid", {"literal": True}, "stated output"),
        ("valid", {"status": "refuted", "stray": {"hypothesis": "h1", "pair": 1}}, "stated output"),
        ("valid", {"status": "refuted", "unrealizable_pick": ["-", "-"]}, "said to be unrealizable"),
        ("stray", {"stray.hypothesis": "h2"}, "stated output"),
        ("stray", {"stray.pair": 3}, "stated output"),
        ("stray", {"status": "proved"}, "status refuted, not proved"),
        ("pick", {"unrealizable_pick": ["-"]}, "one sign for each pair"),
        ("pick", {"unrealizable_pick": ["+", "+"]}, "said to be unrealizable"),
        ("pick", {"evidence.tree": TREE}, r"\(1\) is not shown"),
    ],
)
def test_a_false_certificate_is_rejected(write_modified, name, changes, message):
    with pytest.raises(Rejected, match=message):
        verify(write_modified(name, changes))


def test_a_search_that_is_not_replayed_is_named():
    found = find_witness(SINGLETONS, proper=True, literal=True)
    outcome = verify(found, time_limit=0)
    assert not outcome
    assert outcome.not_replayed == ("the exhaustive search that finds no proper witness larger than 1",)
    assert verify(found)


@pytest.mark.parametrize("H", [families.thresholds(20), families.intervals(14)])
def test_a_class_as_its_own_outputs_is_proper(H, tmp_path):
    found = find_witness(H, outputs=H)
    assert found.certificate.outputs == "proper"
    assert verify(*found.save(tmp_path / "own.json"))


def test_a_hollow_star_of_one_example_bounds_nothing():
    table = HypothesisClass.from_rows([[0, 0], [0, 1]]).table()
    lone = HollowStar(examples=(("1", "+"),), concepts=(0,))
    assert lone.check_evidence(table) == 1
    with pytest.raises(Rejected, match="does not apply"):
        StarBound(star=lone, anchored=1).replay_evidence(table, 10)
