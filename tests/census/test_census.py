"""Counts, conditions, tables, and resuming."""

import csv
import json
import signal
import subprocess
import sys
import time

import pytest
from typer.testing import CliRunner

from exactstab import HypothesisClass, InputError, analyze, families, list_replicability, run_census, vc_dimension
from exactstab.census import checkpoint, measuring
from exactstab.census.conditions import Condition
from exactstab.cli import app


@pytest.fixture(autouse=True)
def _isolate_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def run_command(*arguments):
    return CliRunner().invoke(app, ["census", *map(str, arguments)])


def test_the_classes_on_four_points():
    run = run_command(4, "--json")
    assert (run.exit_code, json.loads(run.stdout)["classes"]) == (0, 401)
    assert json.loads(run.stdout)["counts"] == {
        "vc": {"0": 1, "1": 20, "2": 258, "3": 121, "4": 1},
        "littlestone": {"0": 1, "1": 14, "2": 189, "3": 196, "4": 1},
        "hollow_star": {"1": 1, "2": 43, "3": 208, "4": 149},
        "witness": {"0": 2, "1": 47, "2": 330, "3": 22},
        "proper_witness": {"0": 2, "1": 36, "2": 341, "3": 22},
    }


def test_list_replicability_in_worker_processes():
    counts = run_census(3, "list-replicability", where="list_replicability = witness + 1", time_limit=120)
    assert counts.counts == {"list_replicability": {1: 2, 2: 13, 3: 6}}
    assert (counts.matching, counts.settled) == (21, True)


def test_an_open_value_leaves_a_condition_undecided():
    census = run_census(2, "list_replicability", where="littlestone / vc >= 1")
    assert (census.matching, census.not_matching, census.undecided, census.settled) == (4, 0, 1, False)
    condition = Condition("list_replicability > vc")
    verdicts = [condition.evaluate_on_bounds({"list_replicability": (3, 4), "vc": (vc, vc)}) for vc in (2, 3, 4)]
    assert verdicts == [True, None, False]


def test_a_condition_and_a_predicate_agree():
    typed = run_census(4, "vc", where="vc == 2 and concepts > 2^vc + 1")
    coded = run_census(4, "vc", where=lambda H: len(H) > 5 and vc_dimension(H).value == 2)
    assert (typed.matching, typed.not_matching, typed.smallest) == (coded.matching, coded.not_matching, coded.smallest)
    assert [len(H) for H in typed.smallest] == [6, 6, 6]
    assert run_census(2, "vc", where=lambda H: None).undecided == 5


@pytest.mark.parametrize(
    "text",
    [
        "Hollow-Star = VC + 1 AND NOT extremal",
        "1 < vc <= 2 && !extremal || false",
        "0.1 + 0.2 == 0.3",
        "2^vc*2 ≥ 8 and -vc^2 == -4 and 7 // vc % 2 == 1",
        "max(vc, 1, 0) == ceil(hollow_star / 2) == binomial(2, 1) + min(0, abs(-1)) + floor(1/2)",
    ],
)
def test_conditions_as_people_type_them(text):
    assert Condition(text).evaluate_on_bounds({"vc": (2, 2), "hollow_star": (3, 3), "extremal": (0, 0)}) is True


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Cannot read"),
        ("vc >", "Cannot read"),
        ("vcc > 1", "no number called 'vcc'"),
        ("print(vc)", "cannot hold 'print"),
        ("vc.real", "cannot hold"),
        ("vc in [1]", "cannot hold"),
        ("vc > 1e999999999", "cannot hold"),
        ("9^9^9 > vc", "over 10,000 bits"),
        ("-" * 500 + "vc", "nested|Cannot read"),
        ("vc+" * 400 + "1", "1,000 characters"),
        ("intersection_closed", "--keep-labels"),
        ("dual_vc > 1", "--keep-labels"),
    ],
)
def test_a_bad_condition_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        run_census(2, "vc", where=text)


def test_the_theorems_behind_the_counts_and_the_condition_are_named():
    assert run_census(2, "vc,littlestone").rests_on == ()
    assert "no machine checked" not in repr(run_census(2, "vc"))
    census = run_census(2, "vc", where="witness > 0")
    assert census.summary()["rests_on"] == ["the reduction of witnesses to shattered sets"]
    assert "no machine checked: the reduction of witnesses to shattered sets." in repr(census)


@pytest.mark.parametrize("name", ["list_replicability", "proper_list_replicability"])
def test_the_theorems_of_a_census_include_those_of_a_certificate(name):
    for H in (families.cube(2), families.thresholds(4), families.singletons(4)):
        assert {*list_replicability(H, proper="proper" in name).theorems} <= {*run_census(1, name).theorems}


def test_keeping_labels():
    census = run_census(3, "intersection_closed", keep_labels=True)
    assert census.counts == {"intersection_closed": {0: 42, 1: 37}}


def test_rows_and_matches_are_saved(tmp_path):
    table, directory = tmp_path / "rows.csv", tmp_path / "matches"
    options = ["--only", "vc", "--where", "littlestone > vc", "--save-matches", directory]
    assert run_command(3, *options, "-o", table).exit_code == 0
    rows = [*csv.DictReader(table.read_text().splitlines())]
    assert len(rows) == 21
    for row in rows:
        found = analyze(HypothesisClass.from_rows(row["class"].split()), "vc,littlestone")
        vc, littlestone = found["vc"].value, found["littlestone"].value
        assert [*row.values()][1:] == [str(vc), str(littlestone), "yes" if littlestone > vc else "no"]
    found = analyze(HypothesisClass.read(directory / "match-1.csv"), "vc,littlestone")
    assert found["littlestone"].value > found["vc"].value
    assert "another census" in run_command(3, *options).stderr
    assert "ends in .csv" in run_command(3, "-o", tmp_path / "rows.pdf").stderr


def test_resuming_after_every_batch(tmp_path, monkeypatch):
    options = {"where": "littlestone > vc", "output": tmp_path / "rows.csv", "checkpoint": tmp_path / "state"}
    whole, rows = run_census(4, "vc", **options), options["output"].read_text()
    monkeypatch.setattr(measuring, "_BATCH_SIZE", 90)
    monkeypatch.setattr(checkpoint, "_SAVE_INTERVAL_SECONDS", 0)
    seen = []

    def interrupt_run(done, _):
        if done not in seen:
            seen.append(done)
            raise KeyboardInterrupt

    for _ in range(6):
        with pytest.raises(KeyboardInterrupt):
            run_census(4, "vc", progress=interrupt_run, **options)
        with next(tmp_path.glob("*.partial")).open("a") as draft:
            draft.write("a row cut sh")
    with pytest.raises(InputError, match="no checkpoint of this census"):
        run_census(4, "star", **options)
    assert run_census(4, "vc", progress=interrupt_run, **options).summary() == whole.summary()
    assert seen == [0, 90, 180, 270, 360, 401]
    assert options["output"].read_text() == rows
    assert [file.name for file in tmp_path.iterdir()] == ["rows.csv"]


def test_resuming_after_a_kill(tmp_path):
    arguments = ["5", "--max-concepts", "9", "--only", "vc", "-o", tmp_path / "rows.csv"]
    slow = (
        "from exactstab.census import checkpoint, measuring; from exactstab.cli import main; "
        "measuring._BATCH_SIZE, checkpoint._SAVE_INTERVAL_SECONDS = 1, 0.05; main()"
    )
    with subprocess.Popen([sys.executable, "-c", slow, "census", *arguments]) as process:
        while process.poll() is None and not any(tmp_path.glob("cache/exactstab/census-*.json")):
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    run = run_command(*arguments, "--json")
    rows = (tmp_path / "rows.csv").read_text().splitlines()
    assert len(rows) == len(set(rows)) == json.loads(run.stdout)["classes"] + 1
    assert json.loads(run.stdout)["counts"] == run_census(5, "vc", max_concepts=9).summary()["counts"]
