"""The constant pi in the kernel's rules and certificates."""

from fractions import Fraction

import pytest

from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.axioms import AXIOMS
from exactstab.kernel.logic.big_o import create_failure_statement
from exactstab.kernel.logic.calculus import derivative
from exactstab.kernel.logic.fractions import evaluate_constant
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.recursion import INDEX, summation
from exactstab.kernel.logic.rules import Axiom, Enclose, Identity, Integer, Unfold
from exactstab.kernel.logic.statements import Proof, Statement, judge_statement
from exactstab.kernel.logic.terms import ONE, PI, eq, is_integer, le, lt, number, variable
from exactstab.report import latex, notebook, terminal
from exactstab.report.latex.formulas import Typesetter
from exactstab.report.statements import evaluate_sides
from tests.support.proof_steps import (
    ProofDraft,
    apply_rule,
    call,
    create_claim,
    get_sequent,
    n,
    ratio,
    save_statement,
    x,
)
from tests.support.reference_semantics import TOLERANCE, convert_to_real, evaluate_term, mp

BELOW, ABOVE = (ratio(digits, 10**30) for digits in (3141592653589793238462643383279, 3141592653589793238462643383280))
PI_VARIABLE, k = variable("pi"), variable("k")


@pytest.mark.parametrize("formula", [lt(BELOW, PI), lt(PI, ABOVE), lt(PI**2, 10), lt(PI, ratio(22, 7))])
def test_a_true_enclosure_is_accepted(formula):
    assert get_sequent(apply_rule(Enclose, conclusion=formula, precision=128)) == (set(), formula)


@pytest.mark.parametrize("precision", [2, 64, 128])
@pytest.mark.parametrize("formula", [le(PI, BELOW), le(ABOVE, PI), lt(PI, PI), le(PI**2, 9)])
def test_a_false_enclosure_is_rejected(formula, precision):
    with pytest.raises(Rejected, match="enclosure does not show it"):
        apply_rule(Enclose, conclusion=formula, precision=precision)


def test_the_constant_is_neither_a_variable_nor_an_integer():
    with pytest.raises(Rejected, match="enclosure does not show it"):
        apply_rule(Enclose, conclusion=le(PI, 2), box=[("pi", ONE, ONE)])
    with pytest.raises(Rejected, match="not identical"):
        apply_rule(Identity, conclusion=eq(PI, PI_VARIABLE))
    assert apply_rule(Integer, term=PI * 2).hypotheses == {is_integer(PI)}


@pytest.mark.parametrize("unknown", [PI_VARIABLE, call("pi"), call("pi", x), summation(call("pi", k), "k", ONE, n)])
def test_a_statement_with_the_constant_and_an_unknown_named_pi_is_rejected(unknown):
    with pytest.raises(Rejected, match="both the constant and an unknown"):
        save_statement([lt(0, unknown)], [lt(0, PI)]).read_statement()


def create_refutation(name, **fields):
    """`name <= 3` fails at the constant pi."""
    draft = ProofDraft()
    proof = draft.build_proof(results=[draft.add_step(Enclose, conclusion=lt(3, PI))], point=[(name, PI)])
    return create_claim([], [le(variable(name), 3)], "refuted", proof, counterexample={name: "pi"}, **fields)


def test_pi_is_a_coordinate_of_a_counterexample():
    verdict = accept_certificate(create_refutation("x", format=2), 0)
    assert "at x = pi, where the left side is 3.14159 and" in terminal.export_text(terminal.render_report(verdict))
    assert r"$x = \pi$" in latex.render_document([(verdict, "pi.json")], fragment=True)


def test_pi_is_no_value_for_a_variable_named_pi():
    with pytest.raises(Rejected, match="both the constant and an unknown"):
        accept_certificate(create_refutation("pi", format=2), 0)
    with pytest.raises(Rejected, match="both the constant and an unknown"):
        create_failure_statement(Statement((), (le(PI_VARIABLE, k),)), "k", {"pi": PI * k}, ONE)


def test_pi_is_no_coordinate_beside_an_unknown_constant_named_pi():
    statement = Statement((), (le(x + call("pi") * 0, k),))
    with pytest.raises(Rejected, match="both the constant and an unknown"):
        judge_statement(statement, "refuted", ProofDraft().build_proof(point=[("x", PI), ("k", ONE)]))
    with pytest.raises(Rejected, match="both the constant and an unknown"):
        create_failure_statement(statement, "k", {"x": PI * k}, ONE)


@pytest.mark.parametrize(
    "certificate",
    [create_claim([], [lt(3, PI)]), create_claim([], [lt(0, summation(PI * k, "k", ONE, n))]), create_refutation("x")],
    ids=["statement", "sum", "proof"],
)
def test_a_certificate_with_pi_must_state_format_2(certificate):
    with pytest.raises(Rejected, match="format=1, but the content has format 2"):
        accept_certificate(certificate, 0)


@pytest.mark.parametrize("name", ["pi_above", "pi_below"])
def test_a_basel_axiom_needs_format_2_even_if_no_table_has_pi(name):
    proof = Proof(steps=(Axiom(name=name),))
    assert accept_certificate(create_claim([], [lt(0, x)], proof=proof, format=2), 0).not_replayed == ()
    with pytest.raises(Rejected, match="format=1, but the content has format 2"):
        accept_certificate(create_claim([], [lt(0, x)], proof=proof), 0)


@pytest.mark.parametrize("upper_limit", [0, 1, 2, 10, 1000, 10**6])
def test_the_basel_axioms_enclose_the_hurwitz_zeta_function(upper_limit):
    (lower_bound, tail), (same_tail, upper_bound) = (AXIOMS[name][1].args for name in ("pi_above", "pi_below"))
    point, expected = {"x": Fraction(upper_limit)}, mp.zeta(2, upper_limit + 1)
    assert tail is same_tail
    assert (
        convert_to_real(evaluate_term(lower_bound, point))
        < expected
        < convert_to_real(evaluate_term(upper_bound, point))
    )
    assert upper_limit > 1000 or abs(evaluate_term(tail, point) - expected) < TOLERANCE


@pytest.mark.parametrize("name", ["pi_above", "pi_below"])
@pytest.mark.parametrize(("argument", "violated"), [(number(-2), le(0, -2)), (ratio(1, 2), is_integer(ratio(1, 2)))])
def test_a_basel_axiom_outside_the_natural_numbers_is_rejected(name, argument, violated):
    draft = ProofDraft()
    result = draft.add_step(Axiom, name=name, values=[argument])
    theorem = draft.derive_last_theorem()
    assert theorem.hypotheses == {is_integer(argument), le(0, argument)}
    statement = Statement(tuple(theorem.hypotheses - {violated}), (theorem.conclusion,))
    with pytest.raises(Rejected, match="assumes too much"):
        judge_statement(statement, "proved", draft.build_proof(results=[result]))


def test_a_basel_axiom_does_not_capture_the_summation_index():
    tail = apply_rule(Axiom, name="pi_above", values=[INDEX]).conclusion.args[1]
    assert tail is PI**2 / 6 - summation(ONE / k**2, "k", ONE, INDEX)


def test_pi_in_the_step_of_a_sum():
    series = summation(PI * k, "k", ONE, n)
    assert format_term(apply_rule(Unfold, node=series, case="step").conclusion) == (
        "sum(pi*k, k, 1, n) = sum(pi*k, k, 1, n - 1) + pi*n"
    )
    assert evaluate_sides(le(series, 0), {"n": number(3)}) == ("18.8496", "0")


def test_derivatives_treat_pi_as_a_constant():
    assert evaluate_constant(derivative(PI * x**2 + PI, "x") - PI * x * 2, []) == 0
    assert derivative(PI**2, "pi") is number(0)


def test_reports_tell_a_variable_named_pi_from_the_constant():
    for term, certificate_format in ((PI, 2), (PI_VARIABLE, 1)):
        verdict = accept_certificate(create_claim([], [lt(3, term)], format=certificate_format), 0)
        document, markdown = (
            latex.render_document([(verdict, "pi.json")], fragment=True),
            notebook.render_markdown(verdict),
        )
        mathematics = markdown.partition("```")[0]
        assert all(r"\pi" in report for report in (document, mathematics))
        for report in (document, mathematics, terminal.export_text(terminal.render_report(verdict))):
            assert ("pi is a variable" in report) == (term is PI_VARIABLE)


@pytest.mark.parametrize("name", ["π", "pi_", "e_", "e", "x + 1"])
def test_no_name_is_typeset_like_a_constant_or_a_formula(name):
    assert Typesetter([PI + variable(name)]).write_name(name).startswith(r"\texttt")
