"""The results in Python, the command, and the reports."""

import json
import shutil

import pytest
from typer.testing import CliRunner

import exactstab
from exactstab import HypothesisClass, InputError, analyze, families, verify
from exactstab.cli import app
from exactstab.kernel.classes.analysis import NAMES

PETS = HypothesisClass.from_sets({"none": [], "cat": ["fur"], "hen": ["wings"], "bat": ["fur", "wings"]})


def run_analyze(*arguments):
    return CliRunner().invoke(app, ["analyze", *map(str, arguments)])


def test_objects_by_name():
    vc = exactstab.vc_dimension(PETS)
    assert (vc.value, vc.shattered_set) == (2, ("fur", "wings"))
    assert vc.patterns == {"--": "none", "+-": "cat", "-+": "hen", "++": "bat"}
    assert exactstab.dual_vc_dimension(PETS).shattered_set in [("cat",), ("hen",)]

    thresholds = HypothesisClass.from_rows(["---", "+--", "++-", "+++"], points="abc", names="0123")
    tree = exactstab.littlestone_dimension(thresholds)
    assert tree.mistake_tree == {"": "b", "-": "a", "+": "c"}
    assert tree.leaves == {"--": "0", "-+": "1", "+-": "2", "++": "3"}

    singletons = HypothesisClass.from_sets({"A": "a", "B": "b", "C": "c"})
    hollow = exactstab.hollow_star_number(singletons)
    assert hollow.hollow_star == (("a", "-"), ("b", "-"), ("c", "-"))
    assert hollow.neighbours["b", "-"] == "B"
    star = exactstab.star_number(singletons)
    assert {star.centre, *star.neighbours.values()} == {"A", "B", "C"}
    assert exactstab.teaching_dimension(singletons).teaching_sets["B"] == (("b", "+"),)


def test_analysis_by_name():
    analysis = analyze(families.singletons(5))
    values = {name: analysis[name].value for name in analysis}
    assert values == {"vc": 1, "littlestone": 1, "hollow_star": 5, "witness": 1, "proper_witness": 3}
    assert len(analysis["Hollow-Star"].hollow_star) == 5
    assert "star" not in analysis
    with pytest.raises(KeyError, match="not among the numbers"):
        analysis["star"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: analyze(PETS, "vc,size"), "no number called 'size'. Choose from vc, "),
        (lambda: analyze(PETS, []), "No number is named"),
        (lambda: analyze(PETS, engine="sat"), "no engine 'sat'"),
        (lambda: analyze(PETS, time_limit=-1), "time limit is -1"),
        (lambda: exactstab.vc_dimension([[0, 1]]), "Expected a HypothesisClass, not list"),
        (lambda: analyze(families.singletons(1000), engine="z3"), "z3 engine is for small classes"),
    ],
)
def test_bad_requests(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_json_and_certificate(tmp_path):
    outcome = run_analyze(
        "thresholds:8", "--only", "VC, hollow-star", "--only", "star", "--json", "-o", tmp_path / "t.json"
    )
    printed = json.loads(outcome.stdout)
    assert (outcome.exit_code, printed["concepts"], printed["points"]) == (0, 8, 7)
    assert {name: (r["lower"], r["upper"]) for name, r in printed["results"].items()} == {
        "vc": (1, 1),
        "hollow_star": (2, 2),
        "star": (2, 2),
    }
    stated = {key: printed[key] for key in printed.keys() - {"rests_on", "theorems", "not_replayed"}}
    assert stated.items() <= json.loads((tmp_path / "t.json").read_text()).items()
    assert verify(tmp_path / "t.json")


def test_exit_status():
    unsettled = run_analyze("squares:37", "--time-limit", 0, "--only", "vc")
    assert (unsettled.exit_code, "0..5" in unsettled.stdout) == (3, True)
    invalid = run_analyze("squares:37", "--only", "vv")
    assert (invalid.exit_code, "no number called 'vv'" in invalid.stderr) == (2, True)


def test_terminal_report_keeps_names_as_text():
    report = repr(analyze(PETS.renamed(points=["[bold]fur", "wings\x1b[2J"]), NAMES))
    assert report.startswith("Class: 4 concepts on 2 points")
    assert "{[bold]fur, wings[U+001B][2J}" in report


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_documents_compile(tmp_path):
    special_characters = families.warmuth().renamed(points=["$x_1%", "[b]", "\\end{document}", "ä漢" * 20, "*"])
    classes = [special_characters, HypothesisClass.from_rows(["+"]), families.cube(7), families.singletons(40)]
    analyses = [analyze(H, NAMES, time_limit=0.5) for H in [*classes, families.parities(3)]]
    analyses.append(analyze(families.warmuth(), NAMES, time_limit=0))
    files = [analysis.save(tmp_path / f"{i}.json")[0] for i, analysis in enumerate(analyses)]
    exactstab.render(files, tmp_path / "all.pdf", time_limit=0)
    assert (tmp_path / "all.pdf").read_bytes().startswith(b"%PDF")


def test_latex_states_each_value_with_its_reason(tmp_path):
    analyze(families.warmuth(), "vc,littlestone").save(tmp_path / "w.tex")
    source = " ".join((tmp_path / "w.tex").read_text().split())
    assert r"$\mathrm{VC}(\mathcal{H}) = 2$" in source
    assert "An exhaustive search finds no shattered set of size~$3$ or more." in source
    assert "A mistake tree of depth~$4$ would need $2^{4}$ concepts, and the class has~$10$." in source
    assert source.count(r"\draw") == 14
