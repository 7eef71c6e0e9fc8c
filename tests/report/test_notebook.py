"""The mathematics that Jupyter shows above the terminal report."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import exactstab
from exactstab import HypothesisClass, families
from exactstab.kernel.decoding import decode_certificate
from exactstab.kernel.logic.terms import log, lt, variable
from exactstab.results import Result
from tests.support.proof_steps import call, create_claim, prove_on_trust, x, y

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"


def read_fixture(name):
    return decode_certificate((FIXTURES / f"{name}.json").read_bytes())


def render_mathematics(certificate):
    """The Markdown before the fenced terminal report."""
    return re.split(r"\n\n`{3,}\n", Result(certificate)._repr_markdown_())[0]


def remove_code_spans(markdown):
    return re.sub(r"(`{3,}) .*? \1(?!`)", "", markdown)


@pytest.mark.parametrize(
    ("compute_result", "expected"),
    [
        (lambda: exactstab.prove("δ/2 < δ", "δ > 0"), r"**Proved:** $\frac{\delta}{2} < \delta$, given $\delta > 0$"),
        (lambda: exactstab.best_constant("x*(1 - x) <= c", "c"), r"\le \frac{1}{4}$"),
        (lambda: exactstab.vc_dimension(families.cube(3)), r"$\text{VC dimension} = 3$"),
        (lambda: exactstab.find_witness(families.singletons(4), proper=True), r"$\mathrm{LR}_p(\mathcal{H}) \ge 3$"),
        (lambda: exactstab.list_replicability(families.cube(3)), r"$\mathrm{LR}(\mathcal{H}) = 3$"),
    ],
)
def test_results_display_as_mathematics(compute_result, expected):
    assert expected in compute_result()._repr_markdown_()


@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.glob("*.json")))
def test_every_fixture_shows_mathematics_and_its_theorems(name):
    certificate = read_fixture(name)
    mathematics = render_mathematics(certificate)
    assert "$" in mathematics
    assert remove_code_spans(mathematics).count("$") % 2 == 0
    assert all(theorem in mathematics for theorem in getattr(certificate, "rests_on", ()))


@pytest.mark.parametrize(
    ("name", "expected_parts"),
    [
        (
            "order",
            [
                "**Proved:** there is one constant $c$",
                r"\le c\,\lvert n\rvert$, given $n \ge 1$",
                r"$c = \frac{17}{5}$",
            ],
        ),
        ("order_refuted", ["**Refuted:**", r"given $n \ge 1$", r"every integer $c \ge 1$", "fails at $n = c + 1$"]),
        ("hard", [r"\mathcal{D}^{12}", r"= h] \le 1/2 + 1/100$", r"(h) \le 1/4$", "$561/10000$ on ``` (1, -) ```"]),
        ("claim_refuted", ["**Refuted:**", "given $x > 0$", "Counterexample: $x = e$"]),
        ("bound_algorithm", ["$n = 1000$", r"$\delta = \frac{1}{10}$", "from $0$ to $1$", "step 0.001", "Theorem 4.5"]),
        ("scripts", ["``` Squares ``` (erratum: false)", "(erratum: does not follow)", "d is its VC dimension"]),
    ],
)
def test_a_result_shows_its_values_and_hypotheses(name, expected_parts):
    mathematics = render_mathematics(read_fixture(name))
    assert [part for part in expected_parts if part not in mathematics] == []


def test_a_script_shows_the_assumptions_of_each_statement():
    certificate = read_fixture("scripts")
    entries = [checked.entry for checked in certificate.checked if checked.entry.status == "proved"]
    conditional_entry = next(entry for entry in entries if entry.assumes)
    paragraphs = render_mathematics(certificate).split("\n\n")
    paragraph = next(each for each in paragraphs if each.startswith(f"``` {conditional_entry.name} ```"))
    assert all(name in paragraph.partition("Assumes")[2] for name in conditional_entry.assumes)


def test_a_trusted_solver_is_shown():
    claim = lt(x, x + 1)
    certificate = create_claim([], [claim], "proved", prove_on_trust(claim), trusts=("z3",))
    assert "on the word of z3" in render_mathematics(certificate)
    assert "z3" not in render_mathematics(read_fixture("claim"))


def test_a_domain_condition_is_shown():
    assert "$x > 0$" in render_mathematics(create_claim([lt(log(x), y)], [lt(x, y)]))


@pytest.mark.parametrize(
    ("proper", "time_limit", "status"), [(True, 60, "proved"), (True, 0, "unknown"), (False, 60, "refuted")]
)
def test_only_a_proved_witness_shows_a_bound(proper, time_limit, status):
    pairs = ("1", "-"), [("3", "-"), ("4", "-")], [("2", "-"), ("2", "-")]
    checked = exactstab.check_witness(families.singletons(4), *pairs, proper=proper, time_limit=time_limit)
    assert checked.status == status
    assert (r"\ge 3$" in checked._repr_markdown_()) == (status == "proved")


@pytest.mark.parametrize("name", ["<b>$1*_", "``` <b>", "a\n\n# <b>"])
def test_user_text_stays_in_code_spans(name):
    hard = read_fixture("hard")
    certificates = [
        replace(hard, input=replace(hard.input, learner=name)),
        create_claim([lt(0, variable(name))], [lt(0, x)]),
        create_claim([], [lt(0, call(name, x))]),
    ]
    for mathematics in map(render_mathematics, certificates):
        assert "<b>" in mathematics
        assert "<b>" not in remove_code_spans(mathematics)


def test_a_name_cannot_close_the_fence():
    concept_class = HypothesisClass.from_rows([[0], [1]], points=["```<b>"])
    markdown = exactstab.vc_dimension(concept_class)._repr_markdown_()
    assert markdown.index("\n````\n") < markdown.index("<b>")
    assert markdown.endswith("\n````")
