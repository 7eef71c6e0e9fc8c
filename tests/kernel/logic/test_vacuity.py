"""Nothing is proved under hypotheses that evidently cannot be met."""

import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings

from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.big_o import OrderCertificate, OrderEvidence
from exactstab.kernel.logic.claim import ConstantCertificate, ConstantEvidence
from exactstab.kernel.logic.rules import Logic
from exactstab.kernel.logic.terms import (
    ONE,
    as_term,
    either,
    eq,
    is_integer,
    le,
    log,
    lt,
    make_term,
    ne,
    substitute_variables,
    variable,
)
from exactstab.kernel.logic.theorems import parse_numeral
from exactstab.kernel.logic.vacuity import evaluate_formula
from exactstab.report import latex, terminal
from tests.support.proof_steps import ProofDraft, create_claim, prove_on_trust, ratio, save_statement, x, y
from tests.support.reference_semantics import DomainError, PrecisionError, is_satisfied
from tests.support.term_strategies import generate_terms, list_formulas

c = variable("c")
CLAIM = le(x * (ONE - x), c)
COMMON = {"format": 1, "trusts": ("z3",), "counterexample": None, "seconds": 0.0}


def accept_constant(hypotheses, value):
    proof = prove_on_trust(substitute_variables(CLAIM, {"c": parse_numeral(value)}))
    certificate = ConstantCertificate(
        status="unknown",
        constant="c",
        proved=value,
        refuted=None,
        input=save_statement(hypotheses, [CLAIM]),
        evidence=ConstantEvidence(proved=proof, refuted=None),
        **COMMON,
    )
    return accept_certificate(certificate, 0)


@pytest.mark.parametrize(
    ("hypotheses", "value"),
    [
        ([is_integer(c)], "1/100"),
        ([is_integer(c * 3)], "1/100"),
        ([is_integer(c ** ratio(1, 2))], "2"),
        ([le(1, c)], "1/100"),
        ([lt(0, c)], "0"),
        ([ne(c * 3, 1)], "1/3"),
        ([le(x, log(c))], "-1"),
        ([either(lt(c, 0), lt(1, c))], "1/100"),
        ([lt(0, x), lt(x, c)], "0"),
        ([le(1, x * y), eq(x * y, c)], "1/100"),
    ],
)
def test_a_constant_that_violates_the_hypotheses_is_rejected(hypotheses, value):
    with pytest.raises(Rejected, match=f"at c = {value} is vacuous"):
        accept_constant(hypotheses, value)


@pytest.mark.parametrize(
    ("hypotheses", "has_caveat"),
    [
        ([], False),
        ([is_integer(c), le(1, c), lt(0, x)], False),
        ([le(1, x), le(x, c)], True),
        ([le(x**2 + 2, c)], True),
    ],
)
def test_the_report_says_when_the_hypotheses_may_fail_at_the_constant(hypotheses, has_caveat):
    verdict = accept_constant(hypotheses, "1")
    reports = (
        terminal.export_text(terminal.render_report(verdict)),
        latex.render_document([(verdict, "c.json")], fragment=True),
    )
    assert ["does not show that they can be met" in report for report in reports] == [has_caveat] * 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_document_with_the_caveat_compiles():
    verdict = accept_constant([le(x, c)], "1")
    assert latex.compile_pdf(latex.render_document([(verdict, "c.json")], fragment=False)).startswith(b"%PDF")


def test_the_integrality_of_the_constant_is_printed():
    verdict = accept_constant([is_integer(c)], "1")
    assert "Given  c is an integer" in terminal.export_text(terminal.render_verification(verdict))
    assert r"c \in \mathbb{Z}" in latex.render_document([(verdict, "c.json")], fragment=True)


@pytest.mark.parametrize("hypotheses", [[lt(1, 0)], [either()], [lt(1, x), le(x, 1)], [lt(x, log(as_term(0)))]])
def test_a_vacuous_claim_or_order_is_not_proved(hypotheses):
    with pytest.raises(Rejected, match="is vacuous"):
        accept_certificate(create_claim(hypotheses, [CLAIM], "proved", prove_on_trust(CLAIM), trusts=("z3",)), 0)
    claim = le(x**2, c * make_term("abs", x))
    evidence = OrderEvidence(proof=prove_on_trust(substitute_variables(claim, {"c": ONE})))
    order = OrderCertificate(
        status="proved",
        symbol="c",
        constant="1",
        fails_from=None,
        input=save_statement(hypotheses, [claim]),
        evidence=evidence,
        **COMMON,
    )
    with pytest.raises(Rejected, match="is vacuous"):
        accept_certificate(order, 0)


def test_a_proof_from_contradictory_hypotheses_is_rejected():
    draft, hypothesis = ProofDraft(), lt(x + 1, x)
    contradiction = draft.add_linear_step(either(), hypothesis)
    result = draft.add_step(Logic, hypotheses=[either()], conclusion=CLAIM, by=[contradiction])
    proof = draft.build_proof(results=[result])
    with pytest.raises(Rejected, match="its proof shows that the hypotheses contradict"):
        accept_certificate(create_claim([hypothesis], [CLAIM], "proved", proof), 0)


def test_evaluation_agrees_with_the_reference_semantics():
    outcomes = []

    @settings(max_examples=60)
    @given(generate_terms(2), generate_terms(2))
    def check_terms(left, right):
        for formula in list_formulas(
            *(substitute_variables(side, {"x": ratio(3, 2), "y": ONE}) for side in (left, right))
        ):
            with suppress(DomainError, PrecisionError):
                expected, actual = is_satisfied(formula, {}), evaluate_formula(formula)
                assert actual in (None, expected)
                outcomes.append(actual)

    check_terms()
    assert sum(outcome is not None for outcome in outcomes) > 250


def test_a_formula_past_the_size_limits_is_undetermined():
    assert evaluate_formula(lt(as_term(3) ** 2**30, 0)) is None
