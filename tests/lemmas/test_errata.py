"""When an erratum is confirmed, and how reports rank and summarize errata."""

import json

import pytest

from exactstab import InputError, Theory, families, vc_dimension, verify
from exactstab.kernel.classes.theorems import COUNTING


@pytest.mark.parametrize(
    ("claim", "given", "value", "status", "finding"),
    [
        ("(y + 1)^2 >= y + 1", "y >= 0", "y - 1", "proved", None),
        ("1 < 2", (), "0", "proved", None),
        ("y^2 >= 2*y", "y >= 0", "y", "refuted", "false"),
        ("y^2 - 2*y + 1 >= y - 1", "y >= 0", "y - 1", "refuted", "does not follow"),
    ],
)
def test_the_cited_instance_must_be_the_step(claim, given, value, status, finding):
    theory = Theory("Squares")
    square = theory.lemma("Square", "x^2 >= x", given="x >= 1")
    theory.erratum("Step", claim, given, by=square.at(x=value))
    entry = theory.check()["Step"]
    assert (entry.status, entry.finding) == (status, finding)


def test_another_claim_about_an_unknown_function_is_unknown(halving):
    erratum = halving.erratum("Other", "T(x) <= T(x) + 1", given="x >= 2", by=halving["Step"].at(n="x/2"))
    assert erratum.status == "unknown"
    assert "must be the conclusion of Step" in str(erratum)


def test_two_citations_may_cover_a_step_together():
    theory = Theory("Cases")
    theory.function("f(x)")
    cases = [theory.assume(given, "f(x) >= 0", given, source="a book") for given in ("x >= 0", "x <= 0")]
    assert theory.erratum("Step", "f(x) >= 0", by=cases).status == "unknown"


def test_a_statement_that_raises_leaves_the_theory_usable():
    theory = Theory("Retry")
    with pytest.raises(InputError, match="severity='fatal'"):
        theory.erratum("It", "x > 0", severity="fatal")
    with pytest.raises(InputError, match="needs a number for x"):
        theory.erratum("It", "x > 0", at={})
    theory.erratum("It", "x > 0")
    assert theory.check()


def test_reports_name_the_theorems_behind_a_number_of_a_class(tmp_path):
    theory = Theory("Classes")
    theory.erratum("Cubes", "d >= 3", on={"d": vc_dimension(families.cube(2))})
    theory.save(tmp_path / "classes.tex")
    assert theory.check().summary()["statements"][0]["rests_on"] == [COUNTING.name]
    assert COUNTING.name in str(theory.check())
    assert COUNTING.name in (tmp_path / "classes.tex").read_text()


def test_reports_rank_errata_by_severity(tmp_path):
    theory = Theory("Ranks")
    for severity in ("boundary", "typo", None, "result"):
        theory.erratum(f"Rated {severity}", "x > 0", severity=severity)
    theory.save(tmp_path / "ranks.tex")
    expected = ["Rated result", "Rated None", "Rated typo", "Rated boundary"]
    terminal = str(theory.check()).partition("Errata: Ranks")[2]
    notebook = theory.check()._repr_markdown_().partition("Errata: Ranks")[2]
    for report in (terminal, notebook, (tmp_path / "ranks.tex").read_text()):
        assert sorted(expected, key=report.index) == expected
    statements = verify(tmp_path / "ranks.json").certificate.summary()["statements"]
    assert [entry["severity"] for entry in statements] == ["boundary", "typo", "step", "result"]


@pytest.mark.parametrize(
    ("claim", "options", "expected_format"),
    [("x > 0", {}, 1), ("x > 0", {"severity": "step"}, 2), ("x > pi", {}, 2), ("x > 4", {"at": {"x": "pi"}}, 2)],
)
def test_the_format_is_the_oldest_that_can_express_the_script(tmp_path, claim, options, expected_format):
    theory = Theory("Formats")
    assert theory.erratum("It", claim, **options)
    (path,) = theory.save(tmp_path / "it.json")
    assert json.loads(path.read_text())["format"] == expected_format
    assert ("severity" in path.read_text()) == ("severity" in options)
    assert verify(path)


LONG_SCRIPT = """
    paper = Theory("Long")
    paper.function("f(x)")
    rule = paper.assume("Rule", "f(x) <= x", given="x >= 17", source="a book")
    for index in range(45):
        paper.lemma(f"Lemma number {index}", f"{index} < {index + 1}")
    paper.erratum("Minor", "x > 0", severity="boundary")
    paper.erratum("Major", "x > 1", severity="result", note="It matters.")
"""


def test_a_long_script_is_summarized_unless_verbose(write_script, run_cli):
    path = write_script(LONG_SCRIPT)
    summary, verbose = run_cli("check", path).stdout, run_cli("check", path, "--verbose").stdout
    assert len(summary.splitlines()) <= 12
    assert "no machine checked: Rule" in summary
    assert "Major: false. It matters." in summary
    assert "Minor" not in summary
    assert verbose.endswith(summary)
    assert all(words in verbose for words in ("Lemma number 44", "x >= 17", "Minor: false at x = "))


def test_a_summary_shows_failures_in_full(write_script, run_cli):
    failures = """
    paper.lemma("Refuted", "x^2 > 0", given="x > -19")
    paper.erratum("Unconfirmed", "x^2 > 0", given="x > -23", at={"x": 1})
    """
    result = run_cli("check", write_script(LONG_SCRIPT + failures))
    assert result.exit_code == 1
    assert all(words in result.stdout for words in ("x > -19", "fails at x = 0", "x > -23"))
