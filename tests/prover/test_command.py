import json
import shutil
import subprocess

import pytest
from typer.testing import CliRunner

from exactstab.cli import app


def run_prove(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["-log(x)>=1-x", "--given", "-x<0"], "proved", 0),
        (["n^2 >= n", "--integer", "n"], "proved", 0),
        (["n^2 >= n"], "refuted", 1),
        (["x/x = 1"], "undefined", 1),
        (["x < 1", "--given", "x^2 < 0"], "vacuous", 1),
        (["x < x + 1", "--time-limit", "0"], "unknown", 3),
        (["x*(1 - x) <= c", "--best", "c"], "proved", 0),
    ],
)
def test_status_and_exit_code(arguments, status, code):
    result = run_prove("prove", *arguments, "--json")
    printed = json.loads(result.stdout)
    assert (printed["status"], result.exit_code) == (status, code)
    assert {"trusts", "seconds", "counterexample"} <= set(printed)


def test_a_malformed_formula_is_pointed_at():
    result = run_prove("prove", "x + * 2 < 1")
    assert result.exit_code == 2
    assert "  x + * 2 < 1\n      ^" in result.stderr


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["(1+u)*log(1+u) - u >= u^2/(2 + 2*u/3)", "--given", "u >= 0"], "mean value theorem"),
        (["概念_1' + a_b_c^2 >= 10^70/3"], "Refuted"),
        (["1/x > -1"], "fails"),
        (["x < 1", "--given", "x^2 < 0"], "contradict"),
        (["log(x) <= c*x", "--given", "x > 0", "--best", "c"], "It holds for"),
    ],
)
def test_pdf(arguments, words, tmp_path):
    run_prove("prove", *arguments, "-o", tmp_path / "claim.pdf")
    text = subprocess.run(["pdftotext", tmp_path / "claim.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert words in " ".join(text.split())
    assert run_prove("verify", tmp_path / "claim.json").exit_code == 0


def test_the_trace_goes_to_standard_error():
    outcome = CliRunner().invoke(app, ["prove", "exp(x) >= 1 + x", "--trace", "--json"])
    assert json.loads(outcome.stdout)["status"] == "proved"
    assert "tactic=prove_scalar_formula outcome=proved" in outcome.stderr
