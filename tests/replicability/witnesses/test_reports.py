"""The command, and what it prints and typesets."""

import json
import shlex
import shutil

import pytest
from typer.testing import CliRunner

from exactstab import HypothesisClass, check_witness, families, find_witness, render
from exactstab.cli import app

PRINTED = "--anchor 1=- --plus 3=- --minus 2=- --plus '(4, -)' --minus 2:0"


def run_command(arguments):
    return CliRunner().invoke(app, ["witness", *shlex.split(arguments)])


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        ("singletons:4 --proper", 0, "Largest proper witness: size 2."),
        ("singletons:4 --proper", 0, "rho_p <= 1/3 and LR_p >= 3"),
        ("singletons:4 --proper --literal", 0, "None is larger than 1, by exhaustive search."),
        ("singletons:4 --outputs cube:4", 0, "rho_F <= 1/2 and LR_F >= 2"),
        ("cube:3", 0, "None is larger than 2, by counting."),
        ("intervals:12 --proper --time-limit 0", 3, "left open"),
        (f"singletons:4 --proper {PRINTED}", 0, "Proved: a proper witness of size 2"),
        (f"singletons:4 --proper --literal {PRINTED}", 1, "hypothesis h1 agrees with every plus and minus 1"),
        (f"singletons:4 {PRINTED}", 1, "some function agrees with the anchor, every plus and minus 1"),
        ("singletons:4 --anchor 1=+ --plus 2=+ --minus 2=-", 1, "no concept agrees with the anchor and (2, +)"),
        ("cube:2 --anchor 1=+ --plus 1=+ --minus 2=-", 1, "The anchor is also an example of a pair"),
        ("singletons:4 --plus 2=+", 2, "needs an anchor"),
        ("singletons:4 --anchor 1", 2, "Cannot read '1' as an example"),
        ("singletons:4 --proper --outputs cube:4", 2, "not both"),
        ("cube:4 --outputs singletons:4", 2, "not among the outputs"),
    ],
)
def test_the_command(arguments, status, printed):
    outcome = run_command(arguments)
    assert outcome.exit_code == status
    assert printed in outcome.output


def test_json_has_the_keys_that_scripts_rely_on():
    stated = json.loads(run_command("singletons:4 --proper --json").stdout)
    assert (stated["lower"], stated["upper"]) == (2, 2)
    examples = [stated["anchor"], *stated["plus"], stated["minus"][0]]
    assert sorted(examples) == [[point, "-"] for point in "1234"]


def test_the_outputs_file_is_not_overwritten(tmp_path):
    file = tmp_path / "outputs.json"
    families.cube(3).save(file)
    assert "would overwrite" in run_command(f"singletons:3 --outputs {file} -o {file}").output
    assert HypothesisClass.read(file) == families.cube(3)


def test_a_large_witness_is_summarised():
    assert len(repr(find_witness(families.singletons(200), proper=True)).splitlines()) <= 30


def build_awkward_class():
    names = ["[red]a", r"\end{x}%", "$_&#", "é\x1b" + "long" * 20]
    return families.singletons(4).renamed(points=names, names=names)


def test_names_stay_text_in_the_terminal():
    printed = repr(find_witness(build_awkward_class(), proper=True))
    assert "([red]a, -)" in printed
    assert "\x1b" not in printed


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_every_kind_of_report_compiles(tmp_path):
    H = build_awkward_class()
    found = find_witness(H, proper=True)
    own = found.anchor, found.plus, found.minus
    results = [
        found,
        find_witness(HypothesisClass.from_rows(["+-"])),
        find_witness(families.cube(7), literal=True),
        find_witness(families.singletons(40), proper=True),
        find_witness(families.singletons(4), outputs=families.cube(4)),
        find_witness(families.intervals(12), proper=True, time_limit=0),
        check_witness(H, *own, proper=True),
        check_witness(H, *own, proper=True, literal=True),
        check_witness(H, *own, proper=True, time_limit=0),
        check_witness(H, (H.points[0], "+"), [(H.points[1], "+")], [(H.points[2], "-")]),
        check_witness(HypothesisClass.from_rows(["+-"]), ("1", "-"), [], []),
    ]
    files = [result.save(tmp_path / f"{number}.json")[0] for number, result in enumerate(results)]
    assert all(render(files, tmp_path / "all.pdf"))
    assert (tmp_path / "all.pdf").read_bytes().startswith(b"%PDF")
