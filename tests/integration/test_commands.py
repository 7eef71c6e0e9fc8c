"""What all commands share: their files, their progress line, pipes and Ctrl-C."""

import json
import os
import signal
import subprocess
import sys
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

from exactstab import families, prove
from exactstab.cli import app
from exactstab.report import figures

COMMAND = [sys.executable, "-m", "exactstab"]
BOUND = ["bound", "--n", "100", "--gamma", "0.01", "--delta", "0.1"]
SCRIPT = "from exactstab import Theory\nTheory('T').lemma('L', 'x^2 >= 0')\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs pseudo-terminals and signals")


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_command(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("analyze class.json -o class.tex", "would overwrite the input class.json"),
        ("analyze cube:2 -o class.tex", "Refusing to overwrite class.json"),
        ("hard class.png --format json --plot class.png", "would overwrite the input class.png"),
        ("render claim.tex -o claim.tex", "would overwrite the input claim.tex"),
        ("census 2 -o a.csv --checkpoint a.csv", "would both write a.csv"),
        ("analyze cube:2 -o directory.json", "it is a directory"),
        ("hard cube:2 --n 1000000", "out of reach"),
        ("hard cube:2 --n 1000000000000", "out of reach"),
    ],
)
def test_a_refusal_comes_first_and_loses_nothing(command, message):
    for name in ("class.json", "class.png"):
        families.cube(2).save(name, "json")
    prove("x^2 >= 0").save("claim.json")[0].rename("claim.tex")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    Path("directory.json").mkdir()
    outcome = run_command(*command.split())
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr
    assert before == {file: file.read_bytes() for file in Path().iterdir() if file.is_file()}


def test_a_missing_extra_keeps_the_result(monkeypatch):
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    outcome = run_command(*BOUND, "--json", "--plot", "bounds.png", "-o", "bounds.json")
    assert "pip install matplotlib" in outcome.stderr
    assert json.loads(outcome.stdout)["best"] == json.loads(Path("bounds.json").read_text())["best"]


def test_a_certificate_saved_with_a_byte_order_mark():
    (file,) = prove("x^2 >= 0").save("claim.json")
    file.write_bytes(BOM_UTF8 + file.read_bytes())
    assert run_command("verify", "claim.json").exit_code == 0


def test_a_very_long_run_of_varying_steps():
    options = ["--algorithm", "gd", "--steps", "1e30", "--step", "1/t", "--smoothness", "1"]
    assert run_command("bound", "--n", "100", "--delta", "0.1", *options).exit_code == 0


@posix
def test_a_closed_pipe_changes_neither_the_file_nor_the_status():
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "prove", "x^2 >= 0", "-o", "claim.json"]
    outcome = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (outcome.returncode, outcome.stderr, Path("claim.json").exists()) == (0, b"", True)


@posix
def test_progress_is_shown_on_a_terminal_only():
    Path("script.py").write_text(SCRIPT)
    assert run_command("check", "script.py").stderr == ""
    screen, terminal = os.openpty()
    command, environment = [*COMMAND, "check", "script.py", "--json"], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(screen, 1024):
                shown += more
        assert json.load(process.stdout)["statements"][0]["status"] == "proved"
    os.close(screen)
    assert b"Script 1 of 1: script.py" in shown


@posix
def test_ctrl_c_gives_no_traceback():
    Path("script.py").write_text("import time\nprint('started', flush=True)\ntime.sleep(60)\n")
    with subprocess.Popen(
        [*COMMAND, "check", "script.py"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_verbose_lists_each_statement_of_a_short_script_once(options):
    Path("script.py").write_text(SCRIPT.replace("'L'", "'Square'"))
    outcome = run_command("check", "script.py", "--verbose", *options)
    report = outcome.stderr if options else outcome.stdout
    assert (report.count("Square"), report.count("x^2 >= 0")) == (1, 1)


def test_a_file_that_a_script_leaves_open_is_flushed():
    source = "from exactstab import Theory\nlog = open('log.txt', 'w')\nlog.write('kept')\n"
    Path("script.py").write_text(source + "Theory('Title').lemma('Square', 'x^2 >= 0')\n")
    subprocess.run([*COMMAND, "check", "script.py"], capture_output=True, check=True)
    assert Path("log.txt").read_text() == "kept"
