"""The kernel's checks on each kind of evidence, and the reports on each."""

import json
import shutil
from itertools import combinations, pairwise, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from exactstab import HypothesisClass, InputError, Rejected, families, list_replicability, render, verify
from exactstab.kernel.classes import list_bounds as bounds
from exactstab.kernel.classes.version_spaces import ListTask, StepBudget, build_poset_levels

NAMES = ["a_1", "$b$", "[c]", "d%"]


def parse_rows(text):
    return HypothesisClass.from_rows(text.split(), points=NAMES)


CASES = {
    "points": lambda: list_replicability(families.cube(3)),
    "concepts": lambda: list_replicability(families.singletons(5), proper=True),
    "radius": lambda: list_replicability(families.singletons(5)),
    "thresholds": lambda: list_replicability(families.thresholds(9)),
    "extremal": lambda: list_replicability(families.intervals(5)),
    "intersections": lambda: list_replicability(families.projective_plane(3)),
    "chains": lambda: list_replicability(families.parities(3), proper=True),
    "half": lambda: list_replicability(families.universal(6)),
    "sphere": lambda: list_replicability(families.universal(6)),
    "filling": lambda: list_replicability(parse_rows("+--- -+-- +++- ---+")),
    "colouring": lambda: list_replicability(families.warmuth(), proper=True, time_limit=120),
}


@pytest.fixture(scope="module")
def results():
    return {reason: find() for reason, find in CASES.items()}


def test_each_reason_is_saved_replayed_and_reported(results, tmp_path):
    for reason, result in results.items():
        summary = result.summary()
        assert reason in (summary["lower_reason"]["by"], summary["upper_reason"]["by"])
        cited = summary["lower_reason"]["cited"] + summary["upper_reason"]["cited"]
        assert all(name in repr(result) for name in summary["rests_on"])
        saved, document = result.save(tmp_path / f"{reason}.tex")
        assert verify(saved)
        assert " ".join(document.read_text().split()).count("cited here and not checked") == cited + 1
    if shutil.which("pdflatex"):
        assert all(render(sorted(tmp_path.glob("*.json")), tmp_path / "all.pdf"))


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("points", {"the colouring theorem", "the merging of equal or opposite points"}),
        ("radius", {"the colouring theorem"}),
        ("intersections", {"the colouring theorem"}),
        ("chains", {"the colouring theorem", "Theorem 2 for restricted outputs"}),
        ("colouring", {"the colouring theorem", "the Poincaré-Miranda theorem"}),
        ("filling", {"the filling theorem"}),
        ("sphere", {"Chornomaz, Moran and Waknine 2025, Theorem 10"}),
        ("half", {"Chase, Chornomaz, Moran and Yehudayoff 2024"}),
        ("thresholds", {"Chase, Moran and Yehudayoff 2023, Theorem 13"}),
        ("extremal", {"Blondal, Hatami, Hatami, Lalov and Tretiak 2026", "Pajor's lemma"}),
    ],
)
def test_each_reason_names_its_theorems(results, reason, expected):
    rests_on = results[reason].rests_on
    assert expected | {"Chase, Moran and Yehudayoff 2023, Theorem 2"} <= {*rests_on}
    assert ("the filling theorem" in rests_on) == (reason == "filling")
    assert reason not in ("half", "thresholds", "extremal") or "the colouring theorem" not in rests_on


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lower": 4}, "lower bound shown is not 4"),
        ({"upper": 2}, "upper bound shown is not 2"),
        ({"rho": {"lower": "1/2", "upper": "1/2"}}, "bounds on rho"),
        ({"upper_reason": {"by": "extremal", "cited": False}}, "reason for the upper bound"),
        ({"lower_reason": {"by": "filling", "cited": True}}, "reason for the lower bound"),
        ({"outputs": "proper"}, "only with all functions as outputs"),
        ({"outputs": "given"}, "not of the stated kind"),
    ],
)
def test_a_changed_statement_is_rejected(results, tmp_path, change, message):
    (file,) = results["extremal"].save(tmp_path / "lists.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(Rejected, match=message):
        verify(file)


def test_a_bound_that_nothing_would_check_is_rejected(results, tmp_path):
    (file,) = results["thresholds"].save(tmp_path / "lists.json")
    data = json.loads(file.read_text())
    unchecked = {"star": {"examples": [], "concepts": []}, "anchored": 0}
    data["evidence"]["lower"]["witness"]["star_bound"] = unchecked
    file.write_text(json.dumps(data))
    with pytest.raises(Rejected, match="needs no hints"):
        verify(file)


def test_changed_evidence_is_rejected_or_still_true(results, tmp_path):
    random, rejected = Random(0), 0
    for result in results.values():
        (file,) = result.save(tmp_path / "lists.json", force=True)
        original = file.read_text()
        for _ in range(12):
            data = json.loads(original)
            parent, key = data, "evidence"
            while isinstance(parent[key], dict | list) and parent[key]:
                parent = parent[key]
                key = random.choice([*parent] if isinstance(parent, dict) else range(len(parent)))
            parent[key] = random.choice([-1, 0, 1, 10**30, "+", "1", [], [[0, 0]], [[99]], [-1]])
            file.write_text(json.dumps(data))
            try:
                assert verify(file).certificate.summary() == result.certificate.summary()
            except Rejected, InputError:
                rejected += 1
    assert rejected > 100


SINGLETONS, SQUARE = families.singletons(4), families.cube(2)
CONE = tuple((("1", a), ("2", b), ("3", "-")) for a, b in product("+-", repeat=2))


@pytest.mark.parametrize(
    ("bound", "H", "proper", "message"),
    [
        (bounds.HalfSizeBound(), SINGLETONS, True, "only with all functions"),
        (bounds.RadiusBound(centre=()), SINGLETONS, True, "only with all functions"),
        (bounds.RadiusBound(centre=(1, 0)), SINGLETONS, False, "no sorted list"),
        (bounds.ExtremalBound(added=((),)), SINGLETONS, True, "only with all functions"),
        (bounds.ExtremalBound(added=()), SINGLETONS, False, "shatters too many sets"),
        (bounds.ExtremalBound(added=((4,),)), SINGLETONS, False, "no sorted list"),
        (bounds.IntersectionBound(centre=()), SINGLETONS, True, "not among the outputs"),
        (bounds.ThresholdBound(), SINGLETONS, False, "no thresholds"),
        (bounds.ThresholdBound(), SQUARE, False, "no thresholds"),
        (bounds.SphereBound(concepts=(0, 1)), families.singletons(2), False, "too few or too many"),
        (bounds.SphereBound(concepts=(0, 1, 2, 3)), SINGLETONS, False, "miss a split"),
        (bounds.SphereBound(concepts=(0, 1, 1)), families.universal(3), False, "miss a split"),
        (bounds.FillingBound(points=(), samples=()), SQUARE, False, "too few or too many"),
        (bounds.FillingBound(points=("1", "1"), samples=()), SQUARE, False, "repeats a point"),
        (bounds.FillingBound(points=("1", "2"), samples=CONE), SINGLETONS, False, "not realizable"),
        (bounds.FillingBound(points=("1", "2"), samples=CONE[1:]), families.cube(3), False, "not the labellings"),
        (bounds.FillingBound(points=("1", "2"), samples=CONE * 2), families.cube(3), False, "not the labellings"),
        (bounds.FillingBound(points=("1",), samples=CONE), families.cube(3), False, "not of size 2"),
    ],
)
def test_false_evidence_is_rejected(bound, H, proper, message):
    with pytest.raises(Rejected, match=message):
        bound.compute_value(ListTask(H.table(), H.table() if proper else None), StepBudget())


def test_a_false_colouring_is_rejected(results):
    certificate = results["colouring"].certificate
    good, task = certificate.evidence.upper, certificate.task
    for change, message in [
        ({"level": -1}, "negative level"),
        ({"level": 10**9}, "too large|more than"),
        ({"colours": good.colours[1:]}, "one colour for each element"),
        ({"colours": (-1, *good.colours[1:])}, "not those of the palette"),
        ({"palette": ((), *good.palette[1:])}, "not among the outputs"),
        ({"palette": good.palette[::-1]}, "errs on the sample"),
    ]:
        with pytest.raises(Rejected, match=message):
            replace(good, **change).compute_value(task, StepBudget())


@settings(max_examples=30)
@given(st.lists(st.sampled_from([*product((0, 1), repeat=3)]), min_size=1, unique=True), st.data())
def test_levels_are_the_version_spaces_and_their_chains(functions, data):
    concepts = functions[: data.draw(st.integers(1, len(functions)))]
    task = ListTask(*(HypothesisClass.from_rows(each).table() for each in (concepts, functions)))
    agreed = {f: {2 * x + f[x] for x in range(3)} for f in functions}
    samples = [{*part} for h in concepts for size in (1, 2, 3) for part in combinations(agreed[h], size)]
    closures = {frozenset(set.intersection(*(a for a in agreed.values() if s <= a))) for s in samples}
    elements = sorted(closures, key=lambda closure: sum(1 << e for e in closure))
    first, second = build_poset_levels(task, 1, StepBudget())
    assert first.samples == [sum(1 << e for e in closure) for closure in elements]
    chains = [
        chain
        for size in (1, 2, 3)
        for chain in combinations(range(len(elements)), size)
        if all(elements[a] < elements[b] for a, b in combinations(chain, 2))
    ]
    assert second.chains == chains
    assert second.samples == [first.samples[chain[0]] for chain in chains]
    colours = [data.draw(st.integers(0, 1)) for _ in elements]
    runs = (1 + sum(colours[a] != colours[b] for a, b in pairwise(c)) for c in chains)
    assert first.count_max_runs(colours) == max(runs)
