"""A false certificate for the numbers of a class is rejected."""

from functools import reduce
from math import inf
from operator import getitem

import msgspec
import pytest

from exactstab import HypothesisClass, Rejected, analyze, families
from exactstab.kernel.classes import symmetry
from exactstab.kernel.classes.analysis import NAMES, AnalysisCertificate
from tests.dimensions.definitions import DEFINITIONS


def build_certificate_data(H, names=NAMES):
    return msgspec.json.decode(msgspec.json.encode(analyze(H, names).certificate))


def replay_data(data, time_limit=inf):
    return msgspec.convert(data, AnalysisCertificate).replay_evidence(time_limit)


def apply_change(data, path, change):
    *parents, key = (int(part) if part.isdigit() else part for part in path.split("."))
    parent = reduce(getitem, parents, data)
    parent[key] = change(parent[key]) if callable(change) else change
    return data


def reverse_items(items):
    return items[::-1]


def drop_last(items):
    return items[:-1]


def build_symmetries(images, flipped=()):
    return [{"images": images, "flipped": flipped}]


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        ("concepts", 11, "does not have 11 concepts: it has 10"),
        ("points", 4, "does not have 4 points"),
        ("input.concepts.0", [0, 0], r"not in increasing order: concept=\(0, 0\)"),
        ("evidence.vc", None, "not for the numbers that are stated"),
        ("results", {}, "not for the numbers that are stated"),
        ("results.vc.upper", 1, "not an interval: lower=2, upper=1"),
        ("results.teaching.lower", -1, "not an interval"),
        ("results.vc", {"lower": 3, "upper": 3, "seconds": 0}, "does not show the lower bound 3"),
        ("results.witness", {"lower": 3, "upper": 3, "seconds": 0}, "does not have size 3"),
        ("results.teaching", {"lower": 2, "upper": 2, "seconds": 0}, "teaching set is larger than 2"),
        ("results.teaching", {"lower": 4, "upper": 4, "seconds": 0}, "there is a teaching set smaller than 4"),
        ("evidence.vc.concepts", drop_last, "a concept for each pattern"),
        ("evidence.vc.concepts", reverse_items, r"errs on its pattern: concept=\d, pattern=0"),
        ("evidence.vc.concepts.0", -1, "no concept number -1"),
        ("evidence.vc.points.0", "nowhere", "no point 'nowhere'"),
        ("evidence.dual_vc.points.0", "1", "no point '1'"),
        ("evidence.dual_vc.concepts", reverse_items, "errs on its pattern"),
        ("evidence.littlestone.points", drop_last, "not complete"),
        ("evidence.littlestone.concepts", [], "not complete"),
        ("evidence.littlestone.concepts", reverse_items, "leaf errs on its branch"),
        ("evidence.hollow_star.concepts", drop_last, "a concept for each example"),
        ("evidence.hollow_star.concepts", reverse_items, "does not err on its own example alone"),
        ("evidence.hollow_star.examples", lambda e: [e[0], *e[:-1]], "repeats an example"),
        ("evidence.hollow_star", lambda e: {k: drop_last(v) for k, v in e.items()}, "agrees with the whole"),
        ("evidence.star", lambda e: e | {"centre": e["concepts"][0]}, "centre of a star errs"),
        ("evidence.star.centre", 10, "no concept number 10"),
        ("evidence.teaching.hardest", 10, "no concept number 10"),
        ("evidence.teaching.sets", [], "teaching sets are missing"),
        ("evidence.teaching.sets", drop_last, "each concept needs a teaching set"),
        ("evidence.teaching.sets.0", drop_last, "two concepts agree on a teaching set"),
        ("evidence.vc.symmetries", build_symmetries([0, 1]), "an image for each point"),
        ("evidence.vc.symmetries", build_symmetries([0, 1, 2, 3, 5]), "no point number 5"),
        ("evidence.vc.symmetries", build_symmetries([0, 0, 0, 0, 0]), "does not map the class to itself"),
        ("evidence.vc.symmetries", build_symmetries([0, 1, 2, 3, 4], [0]), "does not map the class to itself"),
        ("evidence.vc.symmetries", build_symmetries([0, 1, 2, 3, 4], [7]), "flips an unknown point"),
        ("evidence.vc.symmetries", 11 * build_symmetries([0, 1, 2, 3, 4]), "more symmetries than it takes"),
    ],
)
def test_false_certificates(path, change, message):
    data = build_certificate_data(families.warmuth())
    assert replay_data(data) == []
    with pytest.raises(Rejected, match=message):
        replay_data(apply_change(data, path, change))


@pytest.mark.parametrize("name", ["vc", "littlestone", "hollow_star", "dual_vc", "star"])
def test_a_smaller_object_is_not_the_largest(name):
    """The evidence comes from a subclass, so it is true, and only the upper bound is false."""
    H = families.warmuth()
    data = build_certificate_data(HypothesisClass.from_rows(H.matrix()[:2], H.points, H.names[:2]), name)
    data |= {"concepts": len(H), "input": build_certificate_data(H, name)["input"]}
    if name == "dual_vc":
        data["results"][name] |= {"lower": 0, "upper": 0}
        data["evidence"][name] = {"points": [], "concepts": [0]}
    assert len(replay_data(data, time_limit=0)) == 1
    with pytest.raises(Rejected, match=r"there is a .* than"):
        replay_data(data)


def generate_mutations(value, path):
    """Yield the path of each scalar in JSON data, with each of several other values for it."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from generate_mutations(item, f"{path}.{key}")
    elif isinstance(value, str):
        yield from ((path, other) for other in "1234+-" if other != value)
    else:
        yield from ((path, value + offset) for offset in (-1, 1, -(10**18), 10**18))


def test_no_single_mutation_makes_a_wrong_value_pass():
    original = build_certificate_data(families.intervals(4), DEFINITIONS)
    mutations = [
        *generate_mutations(original["results"], "results"),
        *generate_mutations(original["evidence"], "evidence"),
        *generate_mutations(original["input"]["concepts"], "input.concepts"),
    ]
    encoded, rejected_count = msgspec.json.encode(original), 0
    for path, value in mutations:
        data = apply_change(msgspec.json.decode(encoded), path, value)
        try:
            replay_data(data)
        except Rejected, msgspec.ValidationError:
            rejected_count += 1
            continue
        rows = tuple(tuple(int(x in concept) for x in range(4)) for concept in data["input"]["concepts"])
        for name, bounds in data["results"].items():
            assert bounds["lower"] <= DEFINITIONS[name](rows) <= bounds["upper"], path
    assert 3 * rejected_count > 2 * len(mutations) > 0


def test_the_littlestone_dimension_caps_vc_no_lower_than_itself():
    data = build_certificate_data(families.parities(3), "vc,littlestone")
    data["results"]["vc"] |= {"lower": 0, "upper": 2}
    data["evidence"]["vc"] = {"points": [], "concepts": [0]}
    with pytest.raises(Rejected, match="there is a shattered set larger than 2"):
        replay_data(data)


def test_sizes_are_bounded(monkeypatch):
    data = build_certificate_data(families.warmuth(), "vc")
    monkeypatch.setattr(symmetry, "MAX_MASK_BITS", 10)
    assert replay_data(data) == ["the exhaustive search that finds no shattered set larger than 2"]
    monkeypatch.setattr(symmetry, "MAX_SYMMETRY_CELLS", 10)
    with pytest.raises(Rejected, match="too large to be given symmetries"):
        replay_data(apply_change(data, "evidence.vc.symmetries", build_symmetries([0, 1, 2, 3, 4])))


@pytest.mark.parametrize(("time_limit", "expected"), [(inf, True), (0, False)])
def test_only_equal_bounds_are_settled(time_limit, expected):
    assert analyze(families.warmuth(), "vc", time_limit=time_limit).certificate.settled is expected
