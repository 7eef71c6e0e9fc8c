"""Feldman and Vondrák: the shipped scripts pass, and fail at the right line when they are spoiled."""

import ast
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from exactstab import check, prove, verify
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.terms import ZERO, fold_term, make_term
from exactstab.proofs import uniform_stability

DIRECTORY = Path(uniform_stability.__path__[0])
TIMEOUT_SECONDS = 60  # seconds for a statement, on a busy machine


@pytest.fixture(scope="session")
def paper():
    return check(DIRECTORY, time_limit=TIMEOUT_SECONDS)


def test_nothing_is_unknown_and_nothing_trusts_a_solver(paper):
    assert paper
    assert {entry.status for entry in paper.statements if not entry.erratum} == {"proved", "assumed"}
    assert not any(entry.trusts for entry in paper.statements)


def test_the_results_are_about_d_or_a_tail_probability(paper):
    claims = {checked.entry.name: checked.statement.conclusions[0] for checked in paper.certificate.checked}
    subjects = {
        "D": ["Lemma 3.2", "Lemma 3.3", "Lemma 3.5", "Theorem 3.6", "Theorem 3.7"],
        "Tail": ["Closing bound", "Theorem 1.1"],
        "Regularised": ["Corollary 1.2"],
        "ERM": ["Corollary 4.2"],
        "GD": ["Corollary 4.4"],
        "SGD": ["Theorem 4.5"],
        "Norm": ["Equation (11)"],
        "OnePass": ["Corollary 4.7"],
        "Private": ["Theorem 4.10"],
    }
    for function, names in subjects.items():
        for name in names:
            assert (paper[name].status, claims[name].args[0].label) == ("proved", function)
    assert paper["Lemma 3.5"].assumes == ("Scaling", "Monotonicity", "Disjoint blocks", "Range reduction", "Range")


def test_each_erratum_is_confirmed_and_repaired(paper):
    everything = paper.certificate.checked
    errata = [checked for checked in everything if checked.entry.erratum]
    assert all(everything[checked.declaration.repair].parts for checked in errata)
    gaps = {checked.entry.name: format_term(checked.judgement.statement.conclusions[0]) for checked in errata}
    assert gaps["Lemma 3.5, range reduction"] == "R/4 = 2*gamma*sqrt(n*log(n/(delta/4)))"
    assert gaps["Theorem 1.1, proof"] == "delta <= 1/e"
    assert paper["Theorem 1.1, proof"].finding == "does not follow"
    assert paper["Theorem 1.1 as printed"].finding == "false"
    assert "has no value" in {entry.finding for entry in paper.statements}
    assert paper["Corollary 4.4 at n = 1"].status == "undefined"
    assert paper["Theorem 4.5 as printed"].counterexample["zeta"] == "1"  # the paper's c may depend on it


def test_the_report_is_one_screen_with_the_errata_that_affect_a_result(paper):
    severe = [entry.name for entry in paper.statements if entry.severity == "result"]
    assert severe == ["Corollary 4.4 as printed", "Corollary 4.4, proof"]
    assert paper["Theorem 1.1 as printed"].severity == "boundary"
    assert all(checked.declaration.severity for checked in paper.certificate.checked if checked.entry.erratum)
    report = str(paper)
    assert len(report.splitlines()) <= 24
    assert max(map(len, report.splitlines())) <= 80
    assert all(name in report for name in severe)
    assert "Theorem 1.1 as printed" not in report


def test_the_assumptions_cannot_contradict_each_other(paper):
    """They all hold if every unknown function and constant is 0."""

    def evaluate_at_zero(formula):
        return fold_term(formula, lambda t, args: ZERO if t.op == "apply" else make_term(t.op, *args, label=t.label))

    for checked in paper.certificate.checked:
        if checked.entry.status == "assumed":
            given = [format_term(evaluate_at_zero(f)) for f in checked.statement.hypotheses if f.op != "int"]
            claim = format_term(evaluate_at_zero(checked.statement.conclusions[0]))
            assert prove(claim, given=given, time_limit=TIMEOUT_SECONDS), checked.entry.name


def test_the_certificate_replays(paper, tmp_path):
    assert verify(paper.save(tmp_path / "paper.json")[0])


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler")
def test_the_document(paper, tmp_path):
    paper.save(tmp_path / "paper.pdf")
    words = subprocess.run(["pdftotext", tmp_path / "paper.pdf", "-"], capture_output=True, text=True).stdout
    lemma = words[re.search(r"[\n\f]Lemma 3\.5\. ", words).end() : words.index("Theorem 3.6, power of 4. ")]
    assert lemma.count("\f") <= 1
    reasons = ["by Range", "by Lemma 3.2", "by Scaling", "by Lemma 3.3", "by the induction hypothesis"]
    assert sorted(reasons, key=lemma.index) == reasons
    assert "What rests on what" in words


def check_modified_script(name, changes):
    """The lines of one proof in recursion.py, changed, under a line that imports all the rest."""
    source = (DIRECTORY / "recursion.py").read_text(encoding="utf-8")
    blocks = (node for node in ast.parse(source).body if isinstance(node, ast.With))
    block = next(node for node in blocks if node.items[0].context_expr.args[0].value == name)
    proof = ast.get_source_segment(source, block)
    for old, new in changes.items():
        assert old in proof
        proof = proof.replace(old, new)
    imports = "from exactstab.proofs.uniform_stability.recursion import *"
    return [f"{imports}; paper = Theory('Spoiled', extends=paper)", *proof.splitlines()]


BASE_CASE = """    with proof.case("a = 1"):
        proof.le("R", by=within_range)
        proof.le("8*ln(16/delta)")
"""


@pytest.mark.parametrize(
    ("name", "changes", "line", "obligation"),
    [
        pytest.param(
            "Lemma 3.5",
            {"8/sqrt(n)": "4/sqrt(n)", "8*ln(16": "4*ln(16"},
            'proof.le("4/sqrt(n) * ln(n^2/delta) * log2(n)")',
            "<= 4/sqrt(n)",
            id="a smaller constant in Lemma 3.5",
        ),
        pytest.param(
            "Theorem 3.6, scaled",
            {"16*gamma'": "15*gamma'"},
            "proof.le(\"15*gamma'",
            "<= 15*gamma'",
            id="a smaller constant in the heart of Theorem 3.6",
        ),
        pytest.param(
            "Theorem 3.6", {"16*gamma": "15*gamma"}, "by=scaled", "<= 15*gamma", id="a smaller constant in Theorem 3.6"
        ),
        pytest.param(
            "Theorem 3.6",
            {', "gamma >= 1/(4*sqrt(n*ln(n/delta)))"': ', "gamma > 0"'},
            "by=scaled",
            ">= 1",
            id="no lower bound on gamma",
        ),
        pytest.param("Lemma 3.2", {'"n >= 4",': '"n >= 2",'}, "by=markov_term", "n >= 4", id="too few samples"),
        pytest.param("Lemma 3.5", {BASE_CASE: ""}, "with paper.lemma(", "<= 8/sqrt(n)", id="no base case"),
        pytest.param(
            "Lemma 3.5",
            {'"2*gamma*sqrt(n*ln(4*n/delta))"': '"R/4"'},
            "by=lemma_3_2",
            "R/4 = 2*gamma*sqrt(n*log(n/(delta/4)))",
            id="Lemma 3.2 as Lemma 3.5 cites it in print",
        ),
    ],
)
@pytest.mark.usefixtures("paper")
def test_a_spoiled_proof_fails_at_the_right_line(tmp_path, name, changes, line, obligation):
    lines = check_modified_script(name, changes)
    (tmp_path / "spoiled.py").write_text("\n".join(lines), encoding="utf-8")
    checks = check(tmp_path / "spoiled.py", time_limit=TIMEOUT_SECONDS)
    entry = checks.statements[-1]
    assert not checks
    assert (entry.script, entry.status, entry.failure.status) == ("spoiled.py", "unknown", "refuted")
    assert line in lines[entry.failure.line - 1]
    assert obligation in entry.failure.obligation
