"""Every hypothesis of a statement appears in every form of its report."""

import shutil
from contextlib import suppress
from itertools import chain, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.logic.big_o import OrderCertificate, OrderEvidence
from exactstab.kernel.logic.claim import ConstantCertificate, ConstantEvidence
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.statements import Proof, Statement
from exactstab.kernel.logic.terms import (
    PI,
    either,
    is_integer,
    le,
    list_domain_conditions,
    log,
    lt,
    make_term,
    ne,
    negation,
    number,
    variable,
)
from exactstab.report import latex, notebook, terminal
from exactstab.report.kinds.big_o import summarize_big_o
from exactstab.report.statements import split_statement, summarize_judgement
from exactstab.report.trivial_conditions import drop_trivial_conditions
from tests.support.proof_steps import call, create_claim, save_statement, x, y
from tests.support.reference_semantics import ALL_OPERATIONS, POINTS, DomainError, PrecisionError, is_satisfied
from tests.support.term_strategies import generate_terms, list_formulas

c = variable("c")
CLAIM = le(x + y, c * make_term("abs", x))
OPERANDS = st.sampled_from([x, y, c]) | generate_terms(2)
HYPOTHESES = st.builds(list_formulas, OPERANDS, OPERANDS).flatmap(st.sampled_from)


def generate_lower_bounds(name):
    return st.sampled_from([relation(bound, name) for relation in (lt, le) for bound in (0, 1)])


def render_reports(kind, hypotheses, **fields):
    """The reports by form, with the notebook's mathematics also separate from its terminal report."""
    common = {"format": 1, "status": "unknown", "trusts": (), "counterexample": None, "seconds": 0.0}
    common["input"] = save_statement(hypotheses, [CLAIM])
    if kind == "constant":
        evidence = ConstantEvidence(proved=None, refuted=None)
        certificate = ConstantCertificate(constant="c", proved=None, refuted=None, evidence=evidence, **common)
    elif kind == "order":
        evidence = OrderEvidence(proof=Proof())
        certificate = OrderCertificate(symbol="c", constant=None, fails_from=None, evidence=evidence, **common)
    else:
        certificate = create_claim(hypotheses, [CLAIM], **fields)
    verdict = accept_certificate(certificate, 0)
    reports = {
        "terminal": terminal.export_text(terminal.render_report(verdict)),
        "verify": terminal.export_text(terminal.render_verification(verdict)).rpartition("Digest")[0],
        "latex": latex.render_document([(verdict, "claim.json")], fragment=True).replace(verdict.digest, ""),
        "notebook": notebook.render_markdown(verdict),
    }
    reports["notebook mathematics"] = reports["notebook"].partition("\n\n")[0]
    if kind == "claim":
        reports["repr"] = summarize_judgement(certificate.judgement)
    elif kind == "order":
        reports["repr"] = summarize_big_o(certificate)
    return reports


@pytest.mark.parametrize("kind", ["claim", "constant", "order"])
@settings(max_examples=30)
@given(st.lists(HYPOTHESES, min_size=2, max_size=4, unique=True))
def test_removing_or_negating_a_hypothesis_changes_every_report(kind, candidates):
    hypotheses = [each for each in candidates if kind != "order" or "c" not in each.variables]
    reports = render_reports(kind, hypotheses)
    assert reports == render_reports(kind, hypotheses)
    for index, formula in enumerate(hypotheses):
        assert format_term(formula) in reports.get("repr", format_term(formula))
        for replacement in ([], [negation(formula)]):
            others = render_reports(kind, [*hypotheses[:index], *replacement, *hypotheses[index + 1 :]])
            assert [form for form in reports if reports[form] == others[form]] == [], format_term(formula)


def test_the_integrality_of_a_compound_term_is_printed():
    reports = render_reports("claim", [is_integer(x * 2)])
    assert "Given  x*2 is an integer" in reports["terminal"]
    assert all(r"2 \in \mathbb{Z}" in reports[form] for form in ("latex", "notebook mathematics"))


def test_a_disjunction_is_parenthesized():
    reports = render_reports("claim", [either(lt(x, 0), lt(1, x)), ne(y, 0)])
    assert "(x < 0 or x > 1), y != 0" in reports["terminal"]
    assert "(x < 0 or x > 1) and y != 0" in reports["repr"]
    assert all(r"$(x < 0 \text{ or } x > 1)$" in reports[form] for form in ("latex", "notebook mathematics"))


def test_an_unknown_function_is_called_arbitrary():
    reports = render_reports("claim", [lt(0, call("sin", x))])
    assert all("is arbitrary" in reports[form] for form in ("terminal", "latex", "notebook mathematics"))


def create_long_hypotheses(middle):
    return [
        [lt(0, x), lt(x, make_term("+", *(x**power for power in range(200)), y**middle))],
        [lt(x, number(int(f"{'1' * 40}{middle}{'1' * 40}")))],
    ]


@pytest.mark.parametrize("index", [0, 1], ids=["sum", "number"])
def test_a_long_hypothesis_is_not_abridged(index):
    first, second = (render_reports("claim", create_long_hypotheses(middle)[index]) for middle in (7, 8))
    assert [form for form in first if first[form] == second[form]] == []


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_long_hypothesis_compiles():
    hypotheses = [*chain(*create_long_hypotheses(7)), lt(call("f", x), PI**2), lt(0, variable("π"))]
    verdict = accept_certificate(create_claim(hypotheses, [CLAIM], format=2), 0)
    assert latex.compile_pdf(latex.render_document([(verdict, "claim.json")], fragment=False)).startswith(b"%PDF")


def test_a_domain_condition_is_printed():
    reports = render_reports("claim", [lt(log(x), y)])
    assert "Also   x > 0" in reports["terminal"]
    assert "values only where $x > 0$" in reports["latex"]


def test_an_omitted_domain_condition_follows_from_the_printed_hypotheses():
    checked_points = []

    @settings(max_examples=300)
    @given(
        generate_lower_bounds(x),
        generate_lower_bounds(y),
        st.booleans(),
        generate_terms(3, (*ALL_OPERATIONS, "pi", "log", "inv")),
    )
    def check_omitted_conditions(x_bound, y_bound, is_x_at_most_one, term):
        bounds = [x_bound, y_bound] + [le(x, 1)] * is_x_at_most_one
        hypotheses = (*bounds, lt(term, 9))
        printed = drop_trivial_conditions(split_statement(Statement(hypotheses, ())).restrictions, hypotheses)
        omitted = [condition for condition in list_domain_conditions(hypotheses) if condition not in printed]
        for point in ({"x": first, "y": second} for first, second in product(POINTS, repeat=2)):
            with suppress(DomainError, PrecisionError):
                if omitted and all(is_satisfied(formula, point) for formula in [*bounds, *printed]):
                    assert all(is_satisfied(condition, point) for condition in omitted)
                    checked_points.append(point)

    check_omitted_conditions()
    assert len(checked_points) > 500
