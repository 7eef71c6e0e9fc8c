"""Hard distributions: the search, the certificate and the command."""

import json
import random
from fractions import Fraction as F
from functools import cache, reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from exactstab import InputError, Rejected, families, find_hard_distribution, find_witness, verify
from exactstab.cli import app
from exactstab.replicability.hard.zeros import approximate_zeros
from exactstab.replicability.learners import ERM, CubeLearner, ThresholdLearner, exact_law

EXAMPLE = Path(__file__).parents[3] / "examples" / "midpoint_learner.py"
SQUARE = families.cube(2)


def run_hard_command(*arguments):
    return CliRunner().invoke(app, ["hard", *map(str, arguments)])


@pytest.mark.parametrize("k", [1, 2, 3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_zeros_of_maps_that_are_not_monotone(k, seed):
    waves = np.random.default_rng(seed).normal(size=(k, k + 1)) * 4

    def g(t):
        return t + 3 * (1 - t * t) * np.sin(waves @ np.append(t, 1))

    assert any(abs(g(t)).max() < 1e-7 for t in approximate_zeros(g, k, 0.25))


@pytest.mark.parametrize(
    ("spec", "learner", "k"),
    [
        ("cube:2", "cube", 1),
        ("cube:3", "cube", 2),
        ("thresholds:4", "thresholds", 1),
        ("thresholds:4", f"{EXAMPLE}:midpoint", 1),
    ],
)
def test_hard_distributions_at_200_examples(spec, learner, k):
    run = run_hard_command(spec, "--learner", learner, "--n", 200, "--eps", "1/10", "--json")
    found = json.loads(run.stdout)
    assert (run.exit_code, found["outcome"], found["size"]) == (0, "unstable", k)
    assert F(found["top"]) <= F(1, k + 1) + F(1, 100)


@pytest.mark.parametrize("seed", range(12))
def test_any_learner_is_unstable_or_errs(seed):
    H = families.cube(2 + seed % 2)

    def choose_erratically(sample):
        rng = random.Random(f"{seed} {sorted(sample.counts.items())}")
        return rng.choice([h for h in H if sample.loss(h) <= F(seed % 3, 5)])

    found = find_hard_distribution(choose_erratically, find_witness(H), n=3 * seed + 1, eps="1/5", tolerance="1/1000")
    law = exact_law(choose_erratically, found.distribution, 3 * seed + 1)
    assert found.top == max(law.accurate("1/5").values(), default=0) <= F(1, len(H.points)) + F(1, 1000)
    assert (found.outcome == "inaccurate") == (found.error > F(1, 1000))
    assert verify(found)


def test_a_constant_learner_errs():
    found = find_hard_distribution(lambda _: {1, 2}, find_witness(SQUARE), n=10, eps="1/10")
    assert (found.outcome, found.error) == ("inaccurate", 1)
    assert "The learner errs" in repr(found)


def test_no_time_leaves_it_open():
    found = find_hard_distribution(ERM(SQUARE), find_witness(SQUARE), n=10, eps="1/10", time_limit=0)
    assert (bool(found), found.outcome) == (False, "unknown")


def test_a_closed_form_is_named_as_not_replayed():
    H = families.cube(4)
    found = find_hard_distribution(CubeLearner(H, "1/10"), find_witness(H), n=200, eps="1/10")
    assert found.outcome == "unstable"
    assert "closed form" in verify(found).not_replayed[0]


@cache
def small_result():
    H = families.thresholds(3)
    return find_hard_distribution(ThresholdLearner(H, "1/3"), find_witness(H), n=30, eps="1/3")


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["top"], "1/3", "shows otherwise"),
        (["error"], "1/3", "shows otherwise"),
        (["outcome"], "inaccurate", "shows otherwise"),
        (["tolerance"], "-1/10", "shows otherwise"),
        (["eps"], "0", "shows otherwise"),
        (["eps"], "1/0", "malformed"),
        (["tolerance"], "1/2", "tolerance is not from 0"),
        (["input", "plus", 0, 0], "9", "no point"),
        (["input", "minus", 0, 0], "9", "no point"),
        (["size"], 2, "a coordinate for each pair"),
        (["t", 0], "1/7", "not D_t"),
        (["t", 0], "2", "outside the cube"),
        (["n"], 31, "one answer"),
        (["n"], -1, "empty"),
        (["n"], 10**15, "too many samples"),
        (["law", 0, "loss"], "1", "loss is misstated"),
        (["law", 0, "probability"], "1/2", "add up to 1"),
        (["law", 0, "positive"], ["9"], "no point"),
        (["evidence", "chosen", 3], 7, "not the lotteries"),
        (["evidence", "lotteries", 0], [[5, "1"]], "impossible piece"),
        (["evidence", "lotteries", 0], [[0, "1/2"]], "lottery does not add up"),
        (["evidence", "lotteries", 0], [[0, "1/2"], [1, "1/2"]], "another law"),
        (["input", "concepts", "concepts"], [[0, 1], [0], []], "not realizable"),
    ],
)
def test_a_false_certificate_is_rejected(tmp_path, path, value, message):
    (file,) = small_result().save(tmp_path / "hard.json")
    data = json.loads(file.read_text())
    reduce(getitem, path[:-1], data)[path[-1]] = value
    if message == "not realizable":
        shown = [int(x) - 1 for x, y, _ in data["distribution"] if y == "+"]
        data["input"]["concepts"] |= {"concepts": [[x for x in (0, 1) if x not in shown]], "names": ["h"]}
    file.write_text(json.dumps(data))
    with pytest.raises(Rejected, match=message):
        verify(file)


def test_a_negative_eps_makes_no_learner_inaccurate():
    false = replace(small_result().certificate, eps="-1", top="0", error="1", outcome="inaccurate")
    with pytest.raises(Rejected, match="eps is not from 0"):
        false.replay_evidence(0)


@pytest.mark.parametrize(("spec", "name"), [("cube:2", "line.svg"), ("cube:3", "square.png")])
def test_plot_and_document(tmp_path, spec, name):
    run = run_hard_command(spec, "--n", 30, "--eps", "0.3", "--plot", tmp_path / name, "-o", tmp_path / "hard.tex")
    assert run.exit_code == 0
    assert (tmp_path / name).stat().st_size > 10_000
    assert "the kernel summed it" in (tmp_path / "hard.tex").read_text()
    assert verify(tmp_path / "hard.json")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cube:1"], "size 0"),
        (["cube:2", "--eps", "1/2"], "less than 1/2"),
        (["cube:2", "--tolerance", "1/2"], "allows any probability"),
        (["cube:2", "--eps", "small"], "Give a rational number"),
        (["cube:2", "--n", "0"], "whole number"),
        (["cube:2", "--n", "1000000000", "--learner", "erm"], "out of reach"),
        (["cube:2", "--learner", "svm"], "no learner"),
        (["cube:2", "--learner", "absent.py:f"], "no file"),
        (["cube:2", "--learner", f"{EXAMPLE}:absent"], "no learner called"),
        (["cube:2", "--plot", "picture.doc"], "End its name"),
        (["cube:4", "--plot", "picture.png"], "--size 2"),
    ],
)
def test_bad_input(arguments, message):
    run = run_hard_command(*arguments)
    assert run.exit_code == 2
    assert message in run.stderr


def test_a_fault_in_a_users_learner_names_its_line(tmp_path):
    (tmp_path / "mine.py").write_text("def f(sample):\n    return 1 / 0\n")
    run = run_hard_command("cube:2", "--learner", f"{tmp_path / 'mine.py'}:f")
    assert run.exit_code == 2
    assert "line 2: ZeroDivisionError" in run.stderr


def test_an_improper_learner_escapes_a_proper_witness():
    with pytest.raises(InputError, match="does not allow for"):
        find_hard_distribution(lambda _: set(), find_witness(families.singletons(4), proper=True), n=5, eps=0.1)


def test_unknown_points_are_refused():
    with pytest.raises(InputError, match="no point of the class"):
        find_hard_distribution(lambda _: {"x"}, find_witness(SQUARE), n=5, eps="1/10")
