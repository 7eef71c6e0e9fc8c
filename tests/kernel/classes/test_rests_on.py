"""Every result about a class names its unchecked theorems and the searches that were not replayed."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from exactstab import (
    HypothesisClass,
    analyze,
    check_witness,
    families,
    find_witness,
    list_replicability,
    render,
    vc_dimension,
    verify,
)
from exactstab.cli import app
from exactstab.kernel.classes import theorems
from exactstab.report.latex.markup import escape_latex

ROOT = Path(__file__).parents[3]
FIXTURES = ROOT / "tests/fixtures/format1"
INSTABILITY = {theorems.INSTABILITY, theorems.POINCARE_MIRANDA, theorems.INVERSE_STABILITY}
PAIRS = ("1", "-"), [("3", "-"), ("4", "-")], [("2", "-"), ("2", "-")]


def run_command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)]).stdout


@pytest.mark.parametrize(
    ("fixture", "expected"),
    [
        ("analysis", theorems.INSTABILITY),
        ("hard", theorems.RECORDED_ANSWERS),
        ("replicability", theorems.INVERSE_STABILITY),
        ("replicability_proper", theorems.RESTRICTED_INVERSE),
        ("witness", theorems.POINCARE_MIRANDA),
        ("witness_check", theorems.INSTABILITY),
        ("witness_star_bound", theorems.STAR_BOUND),
    ],
)
def test_a_format_1_certificate_names_its_theorems_in_every_format(fixture, expected, tmp_path):
    file = FIXTURES / f"{fixture}.json"
    summary = json.loads(run_command("verify", file, "--json"))
    (outcome,) = render([file], tmp_path / "report.tex")
    document = (tmp_path / "report.tex").read_text(encoding="utf-8")
    assert expected.name in summary["rests_on"]
    assert expected._asdict() in summary["theorems"]
    assert all(name in repr(outcome) and escape_latex(name) in document for name in summary["rests_on"])
    assert "given what it rests on" in repr(outcome)


@pytest.mark.parametrize(
    ("H", "only", "expected"),
    [
        (families.cube(3), "vc", {theorems.COUNTING}),
        (families.warmuth(), "vc", {theorems.DIMENSION_PRUNING}),
        (families.singletons(4), "teaching", {theorems.DIMENSION_PRUNING}),
        (families.parities(3), "hollow_star", {theorems.RANK}),
    ],
)
def test_one_number_rests_on_its_reason_alone(H, only, expected):
    assert {*analyze(H, only).theorems} == expected


def test_the_interval_for_list_replicability_names_the_theorems_of_both_ends():
    analysis = analyze(families.singletons(6), "vc,hollow_star")
    expected = {theorems.LISTS_BY_HOLLOW_STAR, theorems.REPAIRED_HOLLOW_STARS, theorems.COLORING}
    assert expected | INSTABILITY <= {*analysis.theorems}
    assert analysis["hollow_star"].theorems == (theorems.COUNTING,)


def test_the_repair_is_named_only_for_the_repaired_definition():
    H = families.singletons(4)
    literal, repaired = (find_witness(H, proper=True, literal=flag).theorems for flag in (True, False))
    assert {*literal} & {*repaired} >= INSTABILITY
    assert theorems.REPAIRED_INSTABILITY in {*repaired} - {*literal}


@pytest.mark.parametrize("proper", [False, True])
def test_the_extension_of_theorem_2_is_named_only_for_restricted_outputs(proper):
    H = families.singletons(4)
    witness = find_witness(H, proper=proper)
    results = [
        witness,
        check_witness(H, witness.anchor, witness.plus, witness.minus, proper=proper),
        analyze(H, "proper_witness" if proper else "witness"),
        analyze(H, "vc,hollow_star" if proper else "vc,witness"),
    ]
    assert [theorems.RESTRICTED_INVERSE in result.theorems for result in results] == [proper] * 4


def test_the_search_for_anchored_sets_names_the_pruning_of_anchors():
    expected = {theorems.ANCHORED_SETS, theorems.DIMENSION_PRUNING, theorems.WITNESS_PRUNING}
    assert expected <= {*find_witness(families.singletons(8)).theorems}


def test_the_thresholds_bound_names_the_merging_of_points():
    result = list_replicability(HypothesisClass.from_rows([[*row, ~row[0]] for row in families.thresholds(8).matrix()]))
    assert result.certificate.upper_reason.by == "thresholds"
    assert theorems.DISTINCT_POINTS in result.theorems


def test_a_refuted_witness_rests_on_no_theorem():
    refuted = check_witness(families.singletons(4), *PAIRS)
    assert (refuted.status, refuted.rests_on) == ("refuted", ())
    assert "Rests on" not in repr(refuted)


def test_a_fresh_result_names_the_search_that_was_not_replayed():
    result, gap = (vc_dimension(families.warmuth()), "the exhaustive search that finds no shattered set larger than 2")
    assert result.not_replayed == (gap,)
    assert json.loads(run_command("analyze", "warmuth", "--only", "vc", "--json"))["not_replayed"] == [gap]
    for report in (repr(result), result._repr_markdown_()):
        assert gap in report
        assert "exactstab verify" in report
    assert gap not in repr(verify(result))
    assert repr(verify(result, time_limit=0)).count(gap) == 1
    assert "Not replayed" not in repr(vc_dimension(families.cube(3)))


@pytest.mark.parametrize("fixture", ["analysis", "hard", "replicability", "witness", "witness_check"])
def test_edited_text_is_marked_as_not_checked(fixture, tmp_path):
    file, original = tmp_path / "edited.json", (FIXTURES / f"{fixture}.json").read_text(encoding="utf-8")
    file.write_text(re.sub(r'"(source|learner)": ?"[^"]*"', r'"\1":"EDITED"', original), encoding="utf-8")
    (outcome,) = render([file], tmp_path / "report.tex")
    for report in (repr(outcome), (tmp_path / "report.tex").read_text(encoding="utf-8")):
        lines = [line for line in report.splitlines() if "EDITED" in line]
        assert lines
        assert all("recorded, not checked" in line for line in lines)


def test_verify_prints_the_class_that_it_checked():
    result = vc_dimension(HypothesisClass.from_rows(["+-", "--"], points=["a", "b"]).with_source("the cube"))
    assert "Points: a, b\n  Concepts: h1 +-, h2 --\n" in repr(verify(result))
