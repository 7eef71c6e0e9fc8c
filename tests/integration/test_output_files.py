"""No command or API call loses a file, and no write error is reported as a refutation."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

from exactstab import InputError, families, prove, verify
from exactstab.cli import app
from exactstab.report import latex
from exactstab.runtime import output_paths

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")
BOUND = "bound --n 100 --gamma 0.01 --delta 0.1"
USER_DATA = '{"loss": [0.1, NaN]}'


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def result():
    return prove("x^2 >= 0")


def run_command(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def read_directory():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("prove x^2>=0 -o paper.tex", "paper.tex"),
        ("prove x^2>=0 -o paper.TEX", "paper.json"),
        ("prove x^2>=0 -o results.json", "results.json"),
        ("render claim.json -o paper.tex", "paper.tex"),
        (f"{BOUND} --plot figure.svg", "figure.svg"),
        ("hard cube:2 --learner erm -n 4 --plot figure.png", "figure.png"),
        ("census 2 --only vc --checkpoint . -o data.csv", "data.csv"),
        ("census 2 --only vc --checkpoint state -o data.csv", "state"),
        ("census 2 --only vc --checkpoint . --where vc>0 --save-matches .", "match-2.csv"),
    ],
)
def test_a_user_file_is_replaced_only_with_force(command, name, result):
    result.save("claim.json")
    Path(name).write_text(USER_DATA)
    before = read_directory()
    refusal = run_command(command)
    assert (refusal.exit_code, refusal.stdout, read_directory()) == (2, "", before)
    assert name in refusal.stderr
    assert "--force" in refusal.stderr
    assert run_command(f"{command} --force").exit_code == 0
    assert read_directory().get(name) != before[name]
    if "--save-matches" not in command:
        assert run_command(command).exit_code == 0
    assert not [*Path().glob(".*")]


@pytest.mark.parametrize("command", ["check project/script.py", "analyze project/script.py:H --only vc"])
def test_a_script_that_changes_directory_does_not_redirect_the_output(command):
    Path("project").mkdir()
    Path("project/paper.tex").write_text(USER_DATA)
    Path("project/script.py").write_text(
        "import os\nfrom exactstab import Theory, families\nos.chdir(os.path.dirname(__file__))\n"
        "H = families.cube(2)\nTheory('T').lemma('L', 'x^2 >= 0')\n"
    )
    assert run_command(f"{command} -o paper.tex --force").exit_code == 0
    assert Path("project/paper.tex").read_text() == USER_DATA
    assert sorted(read_directory()) == ["paper.json", "paper.tex"]


def test_force_does_not_overwrite_an_input():
    families.cube(2).save("class.json")
    Path("link.json").hardlink_to("class.json")
    before = read_directory()
    assert "would overwrite the input" in run_command("analyze class.json -o link.tex --force").stderr
    assert read_directory() == before


def test_a_file_that_appears_during_the_work_leaves_the_pair_unchanged(result, monkeypatch):
    prove("x^4 >= 0").save("a.json")
    before, build_document = read_directory(), latex.render_document

    def create_paper(*arguments, **options):
        Path("a.tex").write_text("paper")
        return build_document(*arguments, **options)

    monkeypatch.setattr(latex, "render_document", create_paper)
    with pytest.raises(InputError, match=r"Refusing to overwrite a\.tex"):
        result.save("a.tex")
    assert read_directory() == before | {"a.tex": b"paper"}


def test_a_typesetting_failure_leaves_an_existing_pair_unchanged(result, monkeypatch):
    prove("x^4 >= 0").save("a.json")
    Path("a.pdf").write_text("old")
    before = read_directory()
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="pdflatex"):
        result.save("a.pdf", force=True)
    assert read_directory() == before


@posix
def test_a_symbolic_link_and_permissions_are_preserved(result):
    (target,) = prove("x^4 >= 0").save("target.json")
    target.chmod(0o640)
    Path("link.json").symlink_to(target)
    result.save("link.json")
    assert Path("link.json").is_symlink()
    assert (verify(target).digest, stat.S_IMODE(target.stat().st_mode)) == (result.verdict.digest, 0o640)
    target.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        result.save("link.json")


@posix
@pytest.mark.parametrize(
    ("create", "message"),
    [
        (lambda path: os.mkfifo(path), "not a regular file"),
        (Path.mkdir, "is a directory"),
        (lambda path: path.symlink_to(path), "symbolic links"),
        (lambda path: path.symlink_to("a.tex"), "would both write"),
        (lambda path: path.symlink_to("missing/a.json"), "does not exist"),
    ],
)
def test_force_does_not_replace_a_special_file(create, message, result):
    create(Path("a.json"))
    with pytest.raises(InputError, match=message):
        result.save("a.tex", force=True)
    assert [path.name for path in Path().iterdir()] == ["a.json"]


@pytest.mark.parametrize("name", ["x" * 300 + ".json", "x\0.json"], ids=["long", "nul"])
def test_an_invalid_name_is_an_input_error(name, result):
    with pytest.raises(InputError, match="Cannot write"):
        result.save(name)


def test_concurrent_saves_leave_a_matching_pair():
    results = [prove(f"x^2 + {constant} >= 0") for constant in range(4)]
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda result: result.save("a.tex"), results * 4))
    assert verify("a.json").digest in Path("a.tex").read_text()
    assert sorted(read_directory()) == ["a.json", "a.tex"]


def test_a_locked_output_is_refused_after_the_timeout(result, monkeypatch):
    monkeypatch.setattr(output_paths, "LOCK_TIMEOUT_SECONDS", 0)
    with output_paths.lock_outputs([Path("a.json")]), pytest.raises(InputError, match="Another run"):
        result.save("a.tex")
    assert read_directory() == {}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "arguments", ["prove 'x^2 >= 0' -o a.json >/dev/full", "--help >/dev/full", "--version >&-", "nonsense 2>/dev/full"]
)
def test_an_unwritable_standard_stream_exits_2(arguments):
    command = ["sh", "-c", f'"$0" -m exactstab {arguments}', sys.executable]
    outcome = subprocess.run(command, capture_output=True, text=True)
    assert outcome.returncode == 2
    if "2>" not in arguments:
        assert outcome.stderr.startswith("Error: Cannot write to standard output")
        assert outcome.stderr.count("\n") == 1
    assert Path("a.json").exists() == ("-o" in arguments)


@pytest.mark.parametrize("error", ["KeyError", "EOFError"])
def test_an_unexpected_exception_exits_2(error):
    program = (
        f"from exactstab import cli, results\ndef fail(*_, **__): raise {error}\nresults.verify = fail\ncli.main()"
    )
    outcome = subprocess.run([sys.executable, "-c", program, "verify", "a"], capture_output=True, text=True)
    assert outcome.returncode == 2
    assert outcome.stderr.startswith(f"Error: unexpected {error}")
