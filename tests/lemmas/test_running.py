"""Scripts under `exactstab check` and under pytest."""

import json
import subprocess
import sys

import pytest

from exactstab import InputError, check

TANGENT = """
    paper = Theory("Tangent", ranges="x > 0")
    tangent = paper.lemma("Tangent", "log(x) <= x - 1")
"""
ROOT = """
    from b_tangent import tangent
    paper = Theory("Root", ranges="x > 0")
    paper.lemma("Root", "log(x) <= 2*sqrt(x)", by=tangent.at(x="sqrt(x)"))
"""
FAULTY = """
    paper = Theory("Faulty")
    paper.function("f(x)")
    rule = paper.assume("Rule", "f(x) <= x", given="x >= 1", source="a book")
    with paper.lemma("Slip", "f(x) <= x + 1", given="x >= 0") as proof:
        proof.le("x", by=rule)
    paper.lemma("Rests", "f(0) <= 1", by=proof)
    paper.lemma("Later", "f(2) <= 2", by=rule)
    print("A script may print.")
"""


def get_statuses(checks):
    return [(entry.name, entry.status) for entry in checks.statements]


def test_scripts_import_each_other_and_run_once(write_script, tmp_path):
    write_script(TANGENT, "b_tangent.py")
    root = write_script(ROOT, "a_root.py")
    write_script("\nraise SystemExit", "_draft.py")
    assert get_statuses(check(tmp_path)) == get_statuses(check(root)) == [("Tangent", "proved"), ("Root", "proved")]


def test_each_script_imports_from_its_own_directory(write_script, tmp_path):
    for directory, bound in (("first", "x"), ("second", "x - 2")):
        write_script(f"\nBOUND = '{bound}'", f"{directory}/_shared.py")
        lemma = f"Theory('It').lemma('{directory}', 'x - 1 <= ' + BOUND)"
        write_script(f"\nfrom _shared import BOUND\n{lemma}", f"{directory}/main.py")
    assert get_statuses(check(tmp_path)) == [("first", "proved"), ("second", "refuted")]


@pytest.mark.parametrize("has_init_file", [False, True])
def test_each_script_imports_its_own_package(write_script, tmp_path, has_init_file):
    for directory, bound in (("first", "x"), ("second", "x - 2")):
        lemma = f"Theory('It').lemma('{directory}', 'x - 1 <= ' + BOUND)"
        write_script(f"\nfrom _package.bounds import BOUND\n{lemma}", f"{directory}/main.py")
        write_script(f"\nBOUND = '{bound}'", f"{directory}/_package/bounds.py")
        if has_init_file:
            write_script("", f"{directory}/_package/__init__.py")
    assert get_statuses(check(tmp_path)) == [("first", "proved"), ("second", "refuted")]


def test_the_theories_that_exactstab_makes_for_a_script_are_not_reported(write_script):
    body = "from exactstab import bound\nbound(n=100, gamma='1/n', delta='1/10')"
    assert get_statuses(check(write_script(f"\n{body}\nTheory('It').lemma('Own', '1 < 2')"))) == [("Own", "proved")]


def test_what_a_script_adds_to_an_imported_theory_is_reported(write_script):
    write_script(TANGENT, "b_tangent.py")
    adds = """
    from b_tangent import paper
    paper.lemma("Added", "x < 1")
    Theory("Own").lemma("Own", "x^2 >= 0")
    """
    assert ("Added", "refuted") in get_statuses(check(write_script(adds)))


def test_a_failure_elsewhere_does_not_hide_that_a_script_stopped(write_script):
    write_script(TANGENT.replace("x - 1", "x - 2"), "b_tangent.py")
    stops = '\nimport b_tangent\nTheory("Own").lemma("Own", "x^2 >= 0")\nassert 1 > 2'
    with pytest.raises(InputError, match="line 4: AssertionError"):
        check(write_script(stops))


def test_an_edit_to_an_imported_script_takes_effect(write_script):
    write_script(TANGENT, "b_tangent.py")
    root = write_script(ROOT, "a_root.py")
    assert check(root)
    write_script(TANGENT.replace("x - 1", "x - 2"), "b_tangent.py")
    assert get_statuses(check(root)) == [("Tangent", "refuted"), ("Root", "unknown")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('paper.lemma("It", "x <=")', "script.py, line 3: "),
        ("paper.lemma(", "script.py, line 3: .* never closed"),
        ("paper.lemma(name)", "script.py, line 3: NameError"),
        ('paper.assume("It", "x < 1", source="")', "script.py, line 3: It is assumed, so it needs a source"),
        ("assert 1 > 2", "script.py, line 3: AssertionError"),
        ("", "states nothing"),
    ],
)
def test_a_script_that_cannot_run_is_named_with_its_line(write_script, line, message):
    with pytest.raises(InputError, match=message):
        check(write_script(f'\npaper = Theory("It")\n{line}\n'))


def test_what_is_no_script_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no proof script"):
        check(tmp_path)
    with pytest.raises(InputError, match="is not a proof script"):
        check(tmp_path / "missing.py")


def test_a_failure_names_the_line_the_obligation_and_the_counterexample(write_script, run_cli):
    result = run_cli("check", write_script(FAULTY))
    assert result.exit_code == 1
    for words in ("script.py, line 6", "Claim  x >= 1", "fails at x = ", "it rests on Slip", "Later  assumes A1"):
        assert words in result.stdout


def test_a_failure_says_what_a_step_knows_of_a_constant(write_script, run_cli):
    result = run_cli("check", write_script('\nTheory("It", constants="c").lemma("Uncited", "c > 0")'))
    assert "Of c, a step knows only what is given, cited or shown before." in result.stdout


def test_json(write_script, run_cli):
    statements = json.loads(run_cli("check", write_script(FAULTY), "--json").stdout)["statements"]
    assert [entry["status"] for entry in statements] == ["assumed", "unknown", "unknown", "proved"]
    expected = {"script": "script.py", "name": "Later", "erratum": False, "assumes": ["Rule"], "trusts": []}
    assert expected.items() <= statements[-1].items()


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ('paper.lemma("It", "x^2 >= 0")', 0),
        ('paper.erratum("It", "x^2 > 0")', 0),
        ('paper.lemma("It", "x^2 > 0")', 1),
        ('assert paper.lemma("It", "x^2 > 0")', 1),
        ('paper.erratum("It", "x^2 >= 0")', 1),
        ('paper.lemma("It", "x^")', 2),
        ('paper.erratum("It", "x^2 > 0", at={"x": 1})', 3),
    ],
)
def test_exit_status(write_script, run_cli, line, status):
    assert run_cli("check", write_script(f'\npaper = Theory("It")\n{line}\n')).exit_code == status


def test_pytest_makes_a_test_of_each_statement_in_a_directory(write_script, tmp_path):
    write_script(FAULTY, "faulty.py")
    write_script(TANGENT, "b_tangent.py")
    write_script(ROOT, "test_root.py")
    write_script('\ndef test_assert():\n    assert Theory("It").lemma("Square", "x^2 > 0")', "test_assert.py")
    write_script(TANGENT + '    if __name__ == "__main__":\n        paper.lemma("Guarded", "1 < 0")', "guarded.py")
    (tmp_path / "no_script.py").write_text("raise SystemExit")
    command = [sys.executable, "-m", "pytest", "-p", "no:xdist", "-p", "no:cacheprovider", "."]
    command.append("--continue-on-collection-errors")
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert "3 failed, 4 passed, 1 error" in output
    assert "guarded.py, line 5" in output
    for words in ("faulty.py::paper::Slip", "faulty.py, line 6", "Square: refuted", "x = 0"):
        assert words in output
