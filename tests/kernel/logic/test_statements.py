"""The statuses that `judge_statement` grants."""

import pytest

from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.rules import Logic
from exactstab.kernel.logic.statements import Statement, judge_statement
from exactstab.kernel.logic.terms import FALSE, ZERO, le, log, lt, negation
from tests.support.proof_steps import ProofDraft, call, inv, ratio, save_statement, x, y


def test_a_malformed_statement_is_rejected():
    with pytest.raises(Rejected, match="claims nothing"):
        save_statement([lt(0, x)], []).read_statement()
    with pytest.raises(Rejected, match="both a variable and a function"):
        save_statement([], [lt(x, call("x"))]).read_statement()


def judge_trusted_theorems(status, hypotheses, conclusion, theorems):
    """`theorems` are the results, each a conclusion followed by its hypotheses."""
    draft = ProofDraft()
    results = [draft.add_trusted_premise(*theorem) for theorem in theorems]
    return judge_statement(Statement(tuple(hypotheses), (conclusion,)), status, draft.build_proof(results=results))


POSITIVE, BOUND = lt(0, x), le(log(x), x)


@pytest.mark.parametrize(
    ("status", "hypotheses", "theorems", "trusts"),
    [
        ("proved", [lt(1, x)], [(POSITIVE, lt(1, x)), (BOUND, lt(1, x))], ("z3",)),
        ("proved", [lt(1, log(x))], [(POSITIVE, POSITIVE), (BOUND, POSITIVE)], ("z3",)),
        ("vacuous", [lt(x, x)], [(FALSE, lt(x, x))], ("z3",)),
        ("unknown", [], [], ()),
    ],
)
def test_a_status_that_is_shown(status, hypotheses, theorems, trusts):
    judgement = judge_trusted_theorems(status, hypotheses, BOUND, theorems)
    assert (judgement.status, judgement.trusts, judgement.counterexample) == (status, trusts, None)


@pytest.mark.parametrize(
    ("status", "theorems", "message"),
    [
        ("proved", [], "does not show that the statement is proved"),
        ("proved", [(BOUND,)], "does not show that the statement is proved"),
        ("proved", [(POSITIVE,)], "does not show that the statement is proved"),
        ("proved", [(POSITIVE, POSITIVE), (BOUND,)], "assumes too much"),
        ("proved", [(POSITIVE,), (BOUND, BOUND)], "assumes too much"),
        ("vacuous", [], "does not show that the statement is vacuous"),
        ("vacuous", [(FALSE, negation(BOUND))], "assumes too much"),
        ("unknown", [(BOUND,)], "does not show that the statement is unknown"),
    ],
)
def test_a_status_that_is_not_shown(status, theorems, message):
    with pytest.raises(Rejected, match=message):
        judge_trusted_theorems(status, [le(0, x)], BOUND, theorems)


def judge_point(status, hypotheses, conclusion, point, facts):
    """`facts` are comparisons of numbers, which are proved outright."""
    draft = ProofDraft()
    results = [draft.add_linear_step(fact, negation(fact)) for fact in facts]
    proof = draft.build_proof(results=results, point=list(point.items()))
    return judge_statement(Statement(tuple(hypotheses), (conclusion,)), status, proof)


def test_refuted_and_undefined():
    half = ratio(1, 2)
    refuted = judge_point("refuted", [POSITIVE], le(1, x), {"x": half}, [lt(0, half), lt(half, 1)])
    undefined = judge_point("undefined", [], BOUND, {"x": ZERO}, [le(0, 0)])
    assert (refuted.counterexample, undefined.counterexample) == ({"x": "1/2"}, {"x": "0"})


@pytest.mark.parametrize(
    ("status", "hypotheses", "conclusion", "point", "facts", "message"),
    [
        ("refuted", [], le(1, x), {}, [], "does not match the variables"),
        ("refuted", [], le(1, x), {"x": ZERO, "y": ZERO}, [lt(0, 1)], "does not match the variables"),
        ("refuted", [], lt(x, x), {"x": y}, [le(y, y)], "not a number"),
        ("refuted", [], lt(x, x), {"x": call("c")}, [], "not a number"),
        ("refuted", [], lt(x, x), {"x": inv(0)}, [le(inv(0), inv(0))], "hypotheses are not shown"),
        ("refuted", [POSITIVE], le(1, x), {"x": ZERO}, [lt(0, 1)], "hypotheses are not shown"),
        ("refuted", [le(log(x), log(x))], le(1, x), {"x": ZERO}, [le(log(ZERO), log(ZERO))], "hypotheses are"),
        ("refuted", [], lt(inv(x), inv(x)), {"x": ZERO}, [le(inv(0), inv(0))], "not shown to have a value"),
        ("refuted", [], le(0, x), {"x": ZERO}, [le(0, 0)], "not refuted there"),
        ("undefined", [], le(1, x), {"x": ZERO}, [lt(0, 1)], "not undefined there"),
        ("undefined", [], le(0, x ** ratio(1, 2)), {"x": ZERO}, [le(0, 0)], "not undefined there"),
        ("unknown", [], le(1, x), {"x": ZERO}, [], "has no counterexample"),
    ],
)
def test_a_false_counterexample(status, hypotheses, conclusion, point, facts, message):
    with pytest.raises(Rejected, match=message):
        judge_point(status, hypotheses, conclusion, point, facts)


@pytest.mark.parametrize("trusting", [True, False])
def test_a_counterexample_rests_on_nothing(trusting):
    draft, false = ProofDraft(), lt(1, 0)
    result = (
        draft.add_trusted_premise(false) if trusting else draft.add_step(Logic, hypotheses=[false], conclusion=false)
    )
    with pytest.raises(Rejected, match="may rest on nothing"):
        judge_statement(Statement((), (le(0, 1),)), "refuted", draft.build_proof(results=[result]))


def test_a_settled_statement_leaves_nothing_open():
    draft = ProofDraft()
    result = draft.add_linear_step(le(x, x), lt(x, x))
    with pytest.raises(Rejected, match="nothing left open"):
        judge_statement(
            Statement((), (le(x, x),)),
            "proved",
            draft.build_proof(results=[result], left_open=save_statement([], [BOUND])),
        )


def test_what_the_outline_shows_is_covered_by_trusts():
    draft = ProofDraft()
    shown, result = draft.add_trusted_premise(lt(1, 0)), draft.add_linear_step(le(x, x), lt(x, x))
    judgement = judge_statement(
        Statement((), (le(x, x),)), "proved", draft.build_proof(results=[result], outline=[shown])
    )
    assert judgement.trusts == ("z3",)


def test_the_open_goal_of_an_unknown_statement_is_validated():
    statement = Statement((), (BOUND,))
    assert (
        judge_statement(statement, "unknown", ProofDraft().build_proof(left_open=save_statement([], [POSITIVE]))).status
        == "unknown"
    )
    with pytest.raises(Rejected, match="claims nothing"):
        judge_statement(statement, "unknown", ProofDraft().build_proof(left_open=save_statement([], [])))
