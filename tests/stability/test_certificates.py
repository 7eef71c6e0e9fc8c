import json
import shutil
from fractions import Fraction
from functools import cache

import msgspec
import pytest
from typer.testing import CliRunner

from exactstab import InputError, Rejected, bound, verify
from exactstab.cli import app
from exactstab.kernel.bound import BOUNDS
from exactstab.report import figures, plots
from exactstab.stability import RegularisedERM, SGDWithReplacement

PLAIN = ("--n", "1e5", "--gamma", "1/n", "--delta", "0.01")


def run_cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@cache
def create_certificate(kind):
    sgd = SGDWithReplacement(step=0.001, batch=10, passes=2, smoothness=1)
    arguments = {
        "plain": {"n": 10**4 + 7, "gamma": "1/n"},
        "target": {"gamma": 0, "target": 0.2},
        "erm": {"n": 1000, "algorithm": RegularisedERM(0.1), "loss_range": (-1, 2)},
        "sgd": {"n": 1000, "algorithm": sgd},
    }
    return msgspec.json.encode(bound(delta=0.01, **arguments[kind]).certificate)


def verify_json(certificate, directory):
    (directory / "bound.json").write_text(json.dumps(certificate))
    return verify(directory / "bound.json")


@pytest.mark.parametrize("kind", ["plain", "target", "erm", "sgd"])
def test_a_saved_certificate_verifies_and_shows_its_assumptions(kind, tmp_path):
    outcome = verify_json(json.loads(create_certificate(kind)), tmp_path)
    assert outcome
    assert "Claim  Tail(n, gamma, x) <= delta" in repr(outcome)


@pytest.mark.parametrize("name", BOUNDS)
def test_lowering_a_bound_is_rejected(name, tmp_path):
    certificate = json.loads(create_certificate("plain"))
    certificate["bounds"][name] = f"{0.9999 * float(certificate['bounds'][name]):.9f}"
    with pytest.raises(Rejected, match=f"`{name}` is not what any proved statement says"):
        verify_json(certificate, tmp_path)


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("plain", {"n": "10"}, "`n` is not"),
        ("plain", {"gamma": "1"}, "`gamma` is not"),
        ("plain", {"delta": "1/1000"}, "`delta` is not"),
        ("plain", {"loss_range": ["0", "2"]}, "`loss_range` is not"),
        ("plain", {"best": "paper"}, "`best` is not"),
        ("plain", {"vacuous": True}, "`vacuous` is not"),
        ("plain", {"reached": True}, "`reached` is not"),
        ("plain", {"assumes": []}, "`assumes` is not"),
        ("plain", {"bounds": {}}, "missing or unknown"),
        ("plain", {"bounds": {"mine": "1"}}, "missing or unknown"),
        ("plain", {"bounds": {"trivial": "1e999999999"}}, "not a decimal"),
        ("plain", {"excess_loss": "0.1"}, "only an algorithm"),
        ("plain", {"algorithm": "erm"}, "do not match"),
        ("plain", {"algorithm": "magic"}, "algorithm is unknown"),
        ("target", {"target": "1/10"}, "`target` is not"),
        ("target", {"reached": False}, "`reached` is not"),
        ("erm", {"excess_loss": "0.01"}, "`excess_loss` is not"),
        ("erm", {"parameters": {}}, "`parameters` is not"),
        ("sgd", {"excess_loss": "0.9"}, "do not match"),
    ],
)
def test_changing_a_stated_value_is_rejected(kind, changes, message, tmp_path):
    with pytest.raises(Rejected, match=message):
        verify_json(json.loads(create_certificate(kind)) | changes, tmp_path)


def replace_input(certificate, name, node):
    values = certificate["input"]["values"]
    values["names"] = list((dict(values["names"]) | {name: len(values["terms"])}).items())
    values["terms"].append(node)
    return certificate


@pytest.mark.parametrize(
    ("kind", "name", "value", "message"),
    [
        ("plain", "n", "100", "the bound `paper`"),
        ("plain", "high", "5", "the bound `paper`"),
        ("plain", "high", "-1", "range of the loss is empty"),
        ("erm", "lipschitz", "7", "`gamma` is not what any"),
        ("erm", "suboptimality", "0", "the suboptimality is not"),
        ("sgd", "uses", "1000", "`gamma` is not what any"),
        ("sgd", "beta", "0", "the bound `paper`"),
    ],
)
def test_changing_the_input_with_what_is_stated_of_it_is_rejected(kind, name, value, message, tmp_path):
    certificate = replace_input(json.loads(create_certificate(kind)), name, ["number", [], value])
    if name in certificate["parameters"]:
        certificate["parameters"][name] = value
    with pytest.raises(Rejected, match=message):
        verify_json(certificate, tmp_path)


def test_a_variable_is_no_value(tmp_path):
    with pytest.raises(Rejected, match="not a number"):
        verify_json(replace_input(json.loads(create_certificate("plain")), "gamma", ["variable", [], "x"]), tmp_path)


def test_a_bound_that_is_merely_assumed_is_rejected(tmp_path):
    certificate = json.loads(create_certificate("plain"))
    certificate["evidence"]["statements"][-1]["role"] = "assumption"
    certificate["evidence"]["proofs"][-1] = {"status": "assumed"}
    with pytest.raises(Rejected, match="`trivial` is not what any proved"):
        verify_json(certificate, tmp_path)


def test_the_kernel_works_out_the_binomial_tail_for_itself(monkeypatch):
    from exactstab.stability import algorithms

    original = algorithms.bound_overuse_probability
    monkeypatch.setattr(algorithms, "bound_overuse_probability", lambda *counts: (original(*counts) / 2).upper())
    with pytest.raises(Rejected, match="beta is below the chance"):
        bound(1000, delta=0.01, algorithm=SGDWithReplacement(step=0.001, passes=2, smoothness=1))


def test_the_command_prints_json_and_writes_a_certificate(tmp_path):
    result = run_cli("bound", *PLAIN, "--json", "-o", tmp_path / "bound.json")
    summary = json.loads(result.stdout)
    assert (result.exit_code, tuple(summary["bounds"])) == (0, BOUNDS)
    assert summary["best"] == min(BOUNDS, key=lambda name: Fraction(summary["bounds"][name]))
    assert run_cli("verify", tmp_path / "bound.json").exit_code == 0


def test_the_command_reads_an_algorithm():
    options = ["--algorithm", "GD", "--step", "[1, min(1, 1/2)]", "--smoothness", "1", "--loss-range", "-1", "1"]
    assert "γ = 0.003, δ = 0.1, losses in [-1, 1]" in run_cli("bound", "--n", 1000, "--delta", 0.1, *options).output


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--n", 9, "--delta", 0.1, "--target", 0.01], 3, "No γ was found"),
        ([*PLAIN, "--target", 0.1], 2, "leave out n or gamma"),
        ([*PLAIN, "--loss-range", 1, 1], 2, "lower end first"),
        ([*PLAIN, "--step", 1], 2, "--step needs an algorithm"),
        ([*PLAIN, "--algorithm", "erm"], 2, "erm needs --strong-convexity"),
        ([*PLAIN, "--algorithm", "private", "--epsilon", 1], 2, "determines gamma"),
        ([*PLAIN, "--algorithm", "private", "--batch", 1], 2, "--batch does not apply"),
        ([*PLAIN, "--algorithm", "adam"], 2, "no algorithm named adam"),
        ([*PLAIN, "--plot", "picture.gif"], 2, ".pdf, .png or .svg"),
        ([*PLAIN, "--plot", "both.pdf", "-o", "both.pdf"], 2, "would both write"),
    ],
)
def test_the_command_says_what_is_wrong(arguments, status, message):
    result = run_cli("bound", *arguments)
    assert result.exit_code == status
    assert message in result.output


@pytest.mark.parametrize(
    ("name", "against", "start"),
    [("a.png", "n", b"\x89PNG"), ("a.svg", "delta", b"<?xml"), ("a.pdf", "delta", b"%PDF")],
)
def test_a_plot_is_written(name, against, start, tmp_path):
    run_cli("bound", "--n", 500, "--gamma", 0.01, "--delta", 0.1, "--plot", tmp_path / name, "--against", against)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_plot_replaces_a_foreign_file_only_with_force(tmp_path):
    path, result = tmp_path / "photo.png", bound(100, 0.01, 0.1)
    path.write_bytes(b"user data")
    with pytest.raises(InputError, match="force"):
        result.plot(path, "delta")
    assert path.read_bytes() == b"user data"
    result.plot(path, "delta", force=True)
    assert path.read_bytes().startswith(b"\x89PNG")


def test_the_curves_pass_through_the_certified_bounds(monkeypatch, tmp_path):
    drawn = {}
    monkeypatch.setattr(plots, "plot_bounds", lambda curves, *_, **__: drawn.update(curves))
    result = bound(777, 0.002, 0.01)
    result.plot(tmp_path / "a.png")
    assert {name: curve[777] for name, curve in drawn.items()} == pytest.approx(result.bounds, rel=2e-5)


def test_a_plot_without_matplotlib_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    assert "pip install matplotlib" in run_cli("bound", *PLAIN, "--plot", tmp_path / "a.png").output


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_document_compiles(tmp_path):
    for kind in ("plain", "erm", "sgd"):
        (tmp_path / f"{kind}.json").write_bytes(create_certificate(kind))
    assert run_cli("render", *tmp_path.glob("*.json"), "-o", tmp_path / "all.pdf").exit_code == 0
    assert (tmp_path / "all.pdf").read_bytes().startswith(b"%PDF")
