"""LR on families with known values, on small classes, and from the command line."""

import json
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from exactstab import (
    HypothesisClass,
    InputError,
    NotSettled,
    Rejected,
    all_classes,
    families,
    find_witness,
    list_replicability,
    verify,
)
from exactstab.classes import load_class
from exactstab.cli import app
from exactstab.kernel.classes.version_spaces import ListTask, StepBudget, build_poset_levels
from exactstab.kernel.deadline import Deadline
from exactstab.replicability.lists.lower import find_filling
from exactstab.replicability.lists.sat_encodings import ColoringFormula, SuperclassFormula
from exactstab.replicability.lists.upper import generate_candidates

FILLED = ["+---", "-+--", "+++-", "---+"]


def shuffle_class(H, seed):
    """Shuffled and flipped, with a point repeated."""
    random, matrix = Random(seed), H.matrix()
    rows, columns = (random.sample(range(size), size) for size in matrix.shape)
    columns.append(0)
    return HypothesisClass.from_rows(matrix[rows][:, columns] ^ [random.random() < 0.5 for _ in columns])


@pytest.mark.parametrize(
    ("spec", "proper", "value"),
    [
        ("thresholds:64", False, 2),  # Theorem 5 of Chase, Moran and Yehudayoff
        ("thresholds:64", True, 2),
        ("thresholds:2", False, 1),
        ("cube:5", False, 5),  # their Lemma 4
        ("singletons:6", False, 2),  # after their Theorem 6
        ("singletons:6", True, 5),
        ("singletons:2", False, 1),
        ("intervals:8", False, 3),  # extremal, of VC dimension 2
        ("universal:6", False, 4),  # 1 + floor(m/2), by Chase, Chornomaz, Moran and Yehudayoff
        ("projective-plane:3", False, 3),
    ],
)
def test_families_under_any_names(spec, proper, value):
    for H in (load_class(spec), shuffle_class(load_class(spec), 1)):
        result = list_replicability(H, proper=proper)
        assert (result.value, result.rho) == (value, Fraction(1, value))
        assert verify(result)


@pytest.mark.parametrize("proper", [False, True])
def test_small_classes_are_settled_by_a_learner(proper):
    for H in [*all_classes(3), *Random(0).sample([*all_classes(4, max_concepts=8)], 12)]:
        built = list_replicability(H, proper=proper, constructive=True, time_limit=120)
        assert built.certificate.upper_reason.by not in ("half", "extremal")
        assert built.value == list_replicability(H, proper=proper, time_limit=120).value


def test_a_filling_beats_every_witness():
    H = HypothesisClass.from_rows(FILLED)
    result = list_replicability(H)
    assert (find_witness(H).value, result.value) == (1, 3)
    assert result.summary()["lower_reason"] == {"by": "filling", "cited": False}


def test_a_class_of_vc_dimension_one_has_lists_of_two():
    random, paths = Random(3), [frozenset()]
    for node in range(40):
        paths.append(random.choice(paths[-4:]) | {node})
    assert list_replicability(shuffle_class(HypothesisClass.from_sets(paths[1::2]), 2)).value == 2


def test_outputs_between_the_class_and_all_functions():
    H = families.singletons(5)
    empty = HypothesisClass.from_sets([[]], points=H.points)
    full = HypothesisClass.from_sets([H.points], points=H.points)
    reordered = (H | empty).project(reversed(H.points))
    assert [list_replicability(H, outputs=F).value for F in (reordered, H | full, H)] == [2, 4, 4]
    assert list_replicability(H, outputs=families.cube(5)).value == 2
    with pytest.raises(InputError, match="not among the outputs"):
        list_replicability(H, outputs=empty)


@settings(max_examples=60)
@given(st.sampled_from([4, 5]), st.integers(3, 12), st.data())
def test_no_bound_crosses_another(points, output_count, data):
    """Every bound is computed, and the solver must find no upper bound below the lower one."""
    concepts = data.draw(st.permutations(range(1 << points)))[:output_count]
    F = HypothesisClass.from_rows([[c >> x & 1 for x in range(points)] for c in concepts])
    H = HypothesisClass.from_rows(F.matrix()[: data.draw(st.integers(3, len(F)))])
    for outputs in (None, F):
        task = ListTask(H.table(), outputs and outputs.table())
        lower = find_witness(H, outputs=outputs).lower + 1
        if filling := find_filling(task, lower, Deadline(60)):
            lower = filling.compute_value(task, StepBudget())
        for bound in generate_candidates(task, Deadline(60)):
            with suppress(Rejected):
                assert bound.compute_value(task, StepBudget()) >= lower
        level = build_poset_levels(task, 0, StepBudget())[0]
        assert ColoringFormula(task, "outputs", 0, level, lower - 1).run_solver(500) in (False, True)
        assert outputs or SuperclassFormula(task, lower - 1).run_solver(500) in (False, True)


def test_without_time_the_interval_is_still_true():
    result = list_replicability(families.intervals(8), proper=True, time_limit=0)
    assert result.lower <= 3 < result.upper
    assert "left open" in repr(result)
    with pytest.raises(NotSettled, match="between"):
        _ = result.value


def test_the_command(tmp_path):
    file = tmp_path / "lists.json"
    run = CliRunner().invoke(app, ["replicability", "singletons:6", "--proper", "--json", "-o", str(file)])
    assert (run.exit_code, json.loads(run.stdout)["lower"], json.loads(run.stdout)["upper"]) == (0, 5, 5)
    assert "LR_p = 5 and rho_p = 1/5." in CliRunner().invoke(app, ["verify", str(file)]).stdout
    assert "Cited: Blondal" in CliRunner().invoke(app, ["replicability", "intervals:8"]).stdout
    assert CliRunner().invoke(app, ["replicability", "warmuth", "--time-limit", "0"]).exit_code == 3
    assert CliRunner().invoke(app, ["replicability", "cube:2", "--proper", "--outputs", "cube:2"]).exit_code == 2


@pytest.mark.parametrize(
    ("spec", "line"),
    [("thresholds:9", "LR = 2 and LR_p = 2."), ("singletons:6", "LR = 2 and LR_p = 5."), ("warmuth", "LR = 3..4")],
)
def test_analyze_ends_with_the_interval_that_needs_no_search(spec, line):
    assert f"with no search: {line}" in CliRunner().invoke(app, ["analyze", spec]).stdout
