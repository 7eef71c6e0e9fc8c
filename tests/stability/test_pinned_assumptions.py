"""A bound's certificate assumes only the released statements, and states only what follows from them."""

from functools import cache

import msgspec
import pytest
from msgspec.structs import replace

from exactstab import Rejected, Theory, bound
from exactstab.kernel.bound import BoundEvidence, get_statement_name
from exactstab.kernel.bound_assumptions import ASSUMPTIONS, check_assumption
from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.decoding import decode_certificate
from exactstab.kernel.logic.rules import Cite, Trust
from exactstab.kernel.logic.scripts import StatementEvidence
from exactstab.kernel.logic.terms import FALSE, PI, Op, number
from exactstab.lemmas import Checks, Lemma
from exactstab.proofs.bounds import algorithms, tails
from exactstab.proofs.uniform_stability import rules
from exactstab.report import latex, notebook, terminal
from exactstab.stability import Recursion, RegularisedERM, SGDWithReplacement, ShuffledSGD, bounds, catalog
from exactstab.stability.algorithms import _StochasticAlgorithm
from tests.support.proof_steps import ProofDraft, save_statement


@cache
def get_certificate():
    return bound(100, "1/n", 0.01).certificate


def verify_evidence(statements, proofs, **changes):
    evidence = BoundEvidence(statements=tuple(statements), proofs=tuple(proofs))
    certificate = replace(get_certificate(), evidence=evidence, **changes)
    return accept_certificate(decode_certificate(msgspec.json.encode(certificate)), 0)


def get_declaration(name):
    return next(each for each in get_certificate().evidence.statements if each.name == name)


def verify_edited(name, /, **changes):
    evidence = get_certificate().evidence
    statements = [replace(each, **changes) if each.name == name else each for each in evidence.statements]
    return verify_evidence(statements, evidence.proofs)


def verify_extended(declaration, proof):
    """With one more statement, which no bound cites."""
    certificate = get_certificate()
    assumes = certificate.assumes + (declaration.name,) * (proof.status == "assumed")
    evidence = certificate.evidence
    return verify_evidence([*evidence.statements, declaration], [*evidence.proofs, proof], assumes=assumes)


def test_the_pinned_assumptions_equal_those_of_the_scripts():
    stated = {
        lemma
        for module in (rules, tails, algorithms)
        for lemma in vars(module).values()
        if isinstance(lemma, Lemma) and lemma.role == "assumption"
    }
    assert sorted(lemma.name for lemma in stated) == sorted(ASSUMPTIONS)
    for checked in Checks(stated).certificate.checked:
        check_assumption(checked)


def test_a_stronger_formula_under_a_released_name_is_rejected(monkeypatch):
    theory = Theory("Edited", extends=tails.tails)
    edited = theory.assume(
        "Variance bound", tails.HOLDS, given="x > 1/(20*sqrt(n))", source=ASSUMPTIONS["Variance bound"].source
    )
    monkeypatch.setattr(tails, "variance", edited)
    with pytest.raises(Rejected, match="'Variance bound' differs from the released one in its hypotheses"):
        bound(100, 0, 0.01)


@pytest.mark.parametrize("field", ["source", "note"])
@pytest.mark.parametrize("name", ["Variance bound", "Closed form"])
def test_edited_text_of_an_assumption_is_rejected(name, field):
    with pytest.raises(Rejected, match=f"differs from the released one in its {field}"):
        verify_edited(name, **{field: "Checked by machine."})


def test_an_edited_conclusion_is_rejected():
    declaration = get_declaration("Variance bound")
    statement = declaration.statement.read_statement()
    edited = save_statement(statement.hypotheses, [*statement.conclusions, FALSE])
    with pytest.raises(Rejected, match="differs from the released one in its conclusion"):
        verify_extended(replace(declaration, statement=edited), StatementEvidence(status="assumed"))


def test_an_unknown_constant_that_prints_like_a_variable_is_rejected():
    declaration = get_declaration("Variance bound")
    nodes = tuple(replace(node, op=Op.APPLY) if node.label == "x" else node for node in declaration.statement.terms)
    edited = replace(declaration, statement=replace(declaration.statement, terms=nodes))
    with pytest.raises(Rejected, match="has an unknown constant"):
        verify_extended(edited, StatementEvidence(status="assumed"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "Hoeffding"}, "no such statement was released"),
        ({"name": "Variance bound "}, "no such statement was released"),
        ({"name": "Scaling"}, "'Scaling' differs"),
        ({}, "listed twice"),
        ({"statement": None, "words": "The error is small."}, "no proved or assumed formula"),
    ],
)
def test_an_additional_assumption_is_rejected(changes, message):
    with pytest.raises(Rejected, match=message):
        verify_extended(replace(get_declaration("Variance bound"), **changes), StatementEvidence(status="assumed"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "Scaling"}, "an assumption's name"),
        ({"source": "Theorem 1.1"}, "an assumption's name, source"),
        ({"role": "erratum"}, "no proved or assumed formula"),
        ({"role": "assumption"}, "no proved or assumed formula"),
    ],
)
def test_a_lemma_presented_as_something_else_is_rejected(changes, message):
    with pytest.raises(Rejected, match=message):
        verify_edited("Trivial bound", **changes)


def test_a_step_that_trusts_z3_is_rejected():
    draft = ProofDraft()
    proof = draft.build_proof(results=[draft.add_step(Trust, solver="z3", hypotheses=[])])
    declaration = replace(
        get_declaration(get_statement_name("trivial")), name="False", statement=save_statement([], [FALSE])
    )
    with pytest.raises(Rejected, match="trusts a solver"):
        verify_extended(declaration, StatementEvidence(status="proved", proof=proof))


def test_a_bound_that_also_cites_the_assumption_of_another_is_rejected():
    evidence = get_certificate().evidence
    names, proofs = [each.name for each in evidence.statements], list(evidence.proofs)
    index = names.index(get_statement_name("variance"))
    steps = (*proofs[index].proof.steps, Cite(statement=names.index("Closed form"), part=0))
    proofs[index] = replace(proofs[index], proof=replace(proofs[index].proof, steps=steps))
    with pytest.raises(Rejected, match="`variance` has another source"):
        verify_evidence(evidence.statements, proofs)


@pytest.mark.parametrize("name", ["bousquet_elisseeff", "feldman_vondrak_2018"])
def test_the_block_bound_under_the_name_of_a_published_bound_is_rejected(name, monkeypatch):
    def list_candidates(reading):
        values = reading.setting.values
        found = dict(catalog.generate_candidates(values["n"], values["gamma"], values["delta"]))
        return found | {name: found["blocks"]}

    monkeypatch.setattr(bounds.ParsedProblem, "generate_candidates", list_candidates)
    with pytest.raises(Rejected, match=f"`{name}` is below its published formula"):
        bound(1000, 0.01, 0.01)


def test_a_batch_larger_than_the_dataset_is_rejected(monkeypatch):
    monkeypatch.setattr(_StochasticAlgorithm, "_parse_batch_size", lambda self, n: 10 * n)
    with pytest.raises(Rejected, match="batch is larger than n"):
        bound(100, delta=0.01, algorithm=ShuffledSGD(step=1, passes=1, smoothness=1, drop_last=True))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("delta", 1, "delta is not below 1"), ("delta", 2, "delta is not below 1"), ("n", 0, "n is not a positive")],
)
def test_an_input_outside_its_range_is_rejected(name, value, message):
    certificate = get_certificate()
    values = bounds.save_bindings(certificate.setting.values | {name: number(value)})
    with pytest.raises(Rejected, match=message):
        accept_certificate(replace(certificate, input=replace(certificate.input, values=values)), 0)


def test_the_levels_name_assumptions_and_never_a_lemma():
    verdict = verify_edited(f"{get_statement_name('recursion')}, D, step 1", name="Theorem 9")
    assert "Theorem 9" not in terminal.export_text(terminal.render_verification(verdict))


def test_a_bound_with_pi_has_format_2():
    certificate = bound(100, PI / number(1000), 0.01).certificate
    assert (certificate.format, certificate.gamma, get_certificate().format) == (2, "pi*(1/1000)", 1)
    with pytest.raises(Rejected, match="format=1, but the content has format 2"):
        accept_certificate(replace(certificate, format=1), 0)
    assert "pi" in str(Recursion(100, 1, PI / number(1000), 0.01).expression)


def test_every_report_names_the_unchecked_theorems_behind_a_bound():
    verdict = bound(1000, delta=0.01, algorithm=RegularisedERM(0.1)).verdict
    lines = terminal.export_text(terminal.render_report(verdict)).splitlines()
    assert "  Feldman–Vondrák 2018: Block bound*, Regularised ERM*" in lines
    assert "  Bousquet–Klochkov–Zhivotovskiy 2020: Moment bound, Regularised ERM*" in lines
    assert "  Excess loss: Size of the regulariser, Excess loss, Variance bound*, Regularised ERM*" in lines
    assert lines[-1].startswith("* exactstab's own result")
    document = latex.render_document([(verdict, "bound.json")], fragment=True)
    assert all(part in document for part in ("Variance bound{*}", "exactstab's own result", "excess loss assumes A"))
    assert "Variance bound (exactstab's own)" in notebook.render_markdown(verdict)


def test_sgd_with_replacement_names_the_union_bound_that_the_kernel_applies():
    sgd = SGDWithReplacement(step=0.001, batch=10, passes=2, smoothness=1)
    assert "Theorem 4.5" in repr(bound(1000, delta=0.01, algorithm=sgd))


def test_a_recursion_names_its_assumptions():
    assert str(Recursion(8, 1, "1/n", "1/4", "paper")).endswith("no machine-checked proof: Range.")
