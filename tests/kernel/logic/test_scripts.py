"""Certificates of scripts state only what was checked."""

import msgspec
import pytest
from msgspec.structs import replace

from exactstab import render, verify
from exactstab.kernel.certificate import FORMAT_1
from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.rules import Cite, Logic
from exactstab.kernel.logic.scripts import (
    Bindings,
    Declaration,
    InvalidCitation,
    ScriptsCertificate,
    StatementEvidence,
    UnprovedObligation,
    check_declaration,
    is_instance,
)
from exactstab.kernel.logic.statements import Proof, Statement
from exactstab.kernel.logic.terms import FALSE, ONE, ZERO, le, log, lt
from exactstab.kernel.logic.theorems import TermNode
from tests.support.proof_steps import (
    ProofDraft,
    a,
    call,
    prove_by_arithmetic,
    prove_on_trust,
    replay_after_round_trip,
    save_statement,
    x,
)

COMMON = {"format": FORMAT_1, "seconds": 0.0}


REFUTATION = prove_by_arithmetic(lt(0, 1), point=[("x", ZERO)])
FACT, ASSUMED = le(0, call("f", x)), StatementEvidence(status="assumed")


def create_declaration(name, role="lemma", given=(), claim=FACT, uses=()):
    statement = save_statement(given, [claim])
    return Declaration(script="s", title="", line=1, name=name, role=role, statement=statement, uses=uses)


def create_citation(statement, part=0):
    draft = ProofDraft()
    return StatementEvidence(
        status="proved", proof=draft.build_proof(results=[draft.add_step(Cite, statement=statement, part=part)])
    )


def create_script(*pairs):
    checked = []
    for declaration, evidence in pairs:
        checked.append(check_declaration(checked, declaration, evidence))
    declarations, evidence = zip(*pairs, strict=True)
    entries = tuple(one.entry for one in checked)
    return ScriptsCertificate(**COMMON, statements=entries, input=declarations, evidence=evidence)


ASSUMPTION = create_declaration("A", "assumption"), ASSUMED
GUARDED = create_declaration("A", "assumption", [lt(0, x)]), ASSUMED
TRUSTED = create_declaration("Z"), StatementEvidence(status="proved", proof=prove_on_trust(FACT))
AT_ZERO = Bindings(terms=(TermNode("number", (), "0"),), names=(("x", 0),))
FACT_AT_ZERO = le(0, call("f", ZERO))
MISUSED = StatementEvidence(
    status="refuted",
    proof=prove_by_arithmetic(le(0, 0)),
    misuse=InvalidCitation(statement=0, values=AT_ZERO, condition=0),
)


@pytest.mark.parametrize(("first", "assumes", "trusts"), [(ASSUMPTION, ("A",), ()), (TRUSTED, (), ("z3",))])
def test_what_a_statement_rests_on_is_passed_down_and_cannot_be_hidden(first, assumes, trusts):
    certificate = create_script(
        first, (create_declaration("B"), create_citation(0)), (create_declaration("C"), create_citation(1))
    )
    *others, last = certificate.statements
    assert (last.status, last.assumes, last.trusts) == ("proved", assumes, trusts)
    assert bool(replay_after_round_trip(certificate)) == bool(trusts)
    with pytest.raises(Rejected, match="not what the evidence shows"):
        replay_after_round_trip(replace(certificate, statements=(*others, replace(last, assumes=(), trusts=()))))


def test_an_erratum_is_false_or_does_not_follow():
    false = create_declaration("E", "erratum", claim=le(1, x)), StatementEvidence(status="refuted", proof=REFUTATION)
    certificate = create_script(
        GUARDED, false, (create_declaration("F", "erratum", claim=FACT_AT_ZERO, uses=(0,)), MISUSED)
    )
    assert [entry.finding for entry in certificate.statements] == [None, "false", "does not follow"]
    assert replay_after_round_trip(certificate) == ()
    assert not certificate.failed
    first, second, third = certificate.statements
    with pytest.raises(Rejected, match="not what the evidence shows"):
        replay_after_round_trip(
            replace(certificate, statements=(first, replace(second, finding="has no value"), third))
        )


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([(create_declaration("B"), create_citation(0))], "no earlier statement 0"),
        ([ASSUMPTION, (create_declaration("B"), create_citation(-1))], "no earlier statement -1"),
        ([ASSUMPTION, (create_declaration("B"), create_citation(0, 1))], "no earlier established part 1"),
        (
            [
                (create_declaration("A"), StatementEvidence(status="unknown")),
                (create_declaration("B"), create_citation(0)),
            ],
            "no earlier established",
        ),
        ([GUARDED, (create_declaration("B"), create_citation(0))], "assumes too much"),
        ([(create_declaration("B"), ASSUMED)], "only an assumption is assumed"),
        ([GUARDED, (create_declaration("B", uses=(0,)), MISUSED)], "only an erratum"),
        (
            [GUARDED, (create_declaration("E", "erratum", uses=(0,)), replace(MISUSED, status="proved"))],
            "only an erratum",
        ),
        ([ASSUMPTION, (create_declaration("E", "erratum", uses=(0,)), MISUSED)], "no earlier condition 0"),
        ([GUARDED, (create_declaration("E", "erratum"), MISUSED)], "does not cite that"),
    ],
)
def test_a_false_script_is_rejected(pairs, message):
    with pytest.raises(Rejected, match=message):
        create_script(*pairs)


def create_misuse_certificate(claim, format, **fields):
    """A certificate that states "does not follow" for `claim`, whether or not that is the cited instance."""
    step = replace(create_declaration("E", "erratum", claim=FACT_AT_ZERO, uses=(0,)), **fields)
    certificate = create_script(GUARDED, (step, MISUSED))
    return replace(certificate, format=format, input=(GUARDED[0], replace(step, statement=save_statement([], [claim]))))


OTHER_CLAIMS = [lt(1, 2), FACT, lt(0, call("f", ZERO)), le(0, call("f", ONE)), le(call("f", ZERO), 0)]


@pytest.mark.parametrize("claim", OTHER_CLAIMS)
def test_a_misuse_of_another_statement_is_rejected(claim):
    assert replay_after_round_trip(create_misuse_certificate(FACT_AT_ZERO, 2, severity="step")) == ()
    with pytest.raises(Rejected, match="is not its step"):
        replay_after_round_trip(create_misuse_certificate(claim, 2, severity="step"))


@pytest.mark.parametrize("claim", OTHER_CLAIMS)
def test_format_1_opens_with_such_a_misuse_unconfirmed(claim, tmp_path):
    (tmp_path / "old.json").write_bytes(msgspec.json.encode(create_misuse_certificate(claim, 1)))
    outcome = verify(tmp_path / "old.json")
    entry = outcome.certificate.summary()["statements"][-1]
    assert (entry["status"], entry["finding"], entry["counterexample"]) == ("unknown", None, None)
    assert not outcome
    assert "the erratum is not confirmed" in repr(outcome)
    assert "does not follow" not in repr(outcome)
    render([tmp_path / "old.json"], tmp_path / "old.tex")
    assert "Not confirmed" in (tmp_path / "old.tex").read_text()


def test_an_unconfirmed_misuse_with_pi_cannot_state_format_1():
    certificate = create_misuse_certificate(lt(1, 2), 1)
    misuse = replace(MISUSED.misuse, values=replace(AT_ZERO, terms=(*AT_ZERO.terms, TermNode("pi"))))
    with pytest.raises(Rejected, match="content has format 2"):
        replay_after_round_trip(replace(certificate, evidence=(ASSUMED, replace(MISUSED, misuse=misuse))))


def test_a_cited_variable_needs_a_value():
    cited = Statement((lt(0, a),), (FACT,))
    assert is_instance(Statement((), (FACT,)), cited, {"a": x})
    assert not is_instance(Statement((), (FACT,)), cited, {})


def test_a_severity_needs_an_erratum_and_format_2():
    with pytest.raises(Rejected, match="content has format 2"):
        replay_after_round_trip(create_misuse_certificate(FACT_AT_ZERO, 1, severity="typo"))
    with pytest.raises(Rejected, match="severity=typo is for an erratum"):
        create_script((replace(ASSUMPTION[0], severity="typo"), ASSUMED))
    certificate = create_misuse_certificate(FACT_AT_ZERO, 2, severity="typo")
    first, second = certificate.statements
    with pytest.raises(Rejected, match="not what the evidence shows"):
        replay_after_round_trip(replace(certificate, statements=(first, replace(second, stated_severity="result"))))


def test_a_script_is_settled_unless_a_statement_is_unknown():
    assert create_script(ASSUMPTION).settled
    assert not create_script(ASSUMPTION, (create_declaration("B"), StatementEvidence(status="unknown"))).settled


def test_a_rejection_names_the_statement():
    certificate = create_script(ASSUMPTION)
    with pytest.raises(Rejected, match=r"^A: there is no earlier repair 1$"):
        replay_after_round_trip(replace(certificate, input=(replace(ASSUMPTION[0], repair=1),)))


def test_a_missing_entry_is_rejected():
    with pytest.raises(Rejected, match="not what the evidence shows: None"):
        replay_after_round_trip(replace(create_script(ASSUMPTION), statements=()))


def test_an_assumption_does_not_establish_its_domain():
    (part,) = check_declaration([], create_declaration("A", "assumption", claim=le(log(x), x)), ASSUMED).parts
    assert part.hypotheses == {lt(0, x)}


def test_a_counterexample_may_not_rest_on_an_assumption():
    draft, false = ProofDraft(), lt(1, 0)
    result = draft.add_step(Logic, hypotheses=[false], conclusion=false, by=[draft.add_step(Cite, statement=0, part=0)])
    refuted = StatementEvidence(status="refuted", proof=draft.build_proof(results=[result]))
    with pytest.raises(Rejected, match="may rest on nothing"):
        create_script(
            (create_declaration("A", "assumption", claim=false), ASSUMED),
            (create_declaration("B", claim=le(0, 1)), refuted),
        )


def create_unproved_lemma(status, proof):
    obstacle = UnprovedObligation(line=1, obligation=save_statement([], [le(1, x)]), status=status, proof=proof)
    return create_declaration("B"), StatementEvidence(status="unknown", obstacle=obstacle)


def test_an_obstacle_is_checked():
    assert create_script(create_unproved_lemma("refuted", REFUTATION)).statements[0].failure.counterexample == {
        "x": "0"
    }
    with pytest.raises(Rejected, match="does not match the variables"):
        create_script(create_unproved_lemma("refuted", Proof()))


def test_an_obstacle_may_not_rest_on_a_solver():
    with pytest.raises(Rejected, match="solver's word"):
        create_script(create_unproved_lemma("vacuous", prove_on_trust(FALSE)))
