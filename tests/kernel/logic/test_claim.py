"""Certificates of a claim or a constant state only what was checked."""

import pytest
from msgspec.structs import replace

from exactstab.kernel.certificate import FORMAT_1
from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.claim import ClaimCertificate, ConstantCertificate, ConstantEvidence
from exactstab.kernel.logic.statements import Proof
from exactstab.kernel.logic.terms import ONE, ZERO, le, lt
from tests.support.proof_steps import a, prove_by_arithmetic, prove_on_trust, replay_after_round_trip, save_statement, x

COMMON = {"format": FORMAT_1, "seconds": 0.0}
REFUTED = ClaimCertificate(
    **COMMON,
    status="refuted",
    trusts=(),
    counterexample={"x": "0"},
    input=save_statement([], [le(1, x)]),
    evidence=prove_by_arithmetic(lt(0, 1), point=[("x", ZERO)]),
)
TRUSTING = replace(REFUTED, status="proved", trusts=("z3",), counterexample=None, evidence=prove_on_trust(le(1, x)))
CONSTANT = ConstantCertificate(
    **COMMON,
    status="proved",
    constant="a",
    proved="1",
    refuted="0",
    trusts=(),
    counterexample={"x": "1"},
    input=save_statement([], [le(x + 1, x + a)]),
    evidence=ConstantEvidence(
        proved=prove_by_arithmetic(le(x + 1, x + 1)),
        refuted=prove_by_arithmetic(lt(ONE + 0, ONE + 1), point=[("x", ONE)]),
    ),
)


def test_true_certificates_are_accepted():
    assert replay_after_round_trip(REFUTED) == replay_after_round_trip(CONSTANT) == ()
    assert "word of z3" in replay_after_round_trip(TRUSTING)[0]


@pytest.mark.parametrize(
    ("certificate", "change", "message"),
    [
        (REFUTED, {"status": "proved"}, "has no counterexample: point="),
        (REFUTED, {"status": "undefined"}, "not undefined there"),
        (REFUTED, {"counterexample": {"x": "2"}}, "not the one that was checked"),
        (REFUTED, {"counterexample": None}, "not the one that was checked"),
        (REFUTED, {"input": save_statement([], [le(0, x)])}, "not refuted there"),
        (TRUSTING, {"trusts": ()}, "`trusts` is not the one that was checked"),
        (TRUSTING, {"counterexample": {}}, "not the one that was checked"),
        (CONSTANT, {"proved": "1/2"}, "does not show that the statement is proved"),
        (CONSTANT, {"refuted": "2"}, "not refuted there"),
        (CONSTANT, {"proved": None}, "do not match"),
        (CONSTANT, {"proved": "1.0"}, "malformed"),
        (CONSTANT, {"constant": "b"}, "not in the statement"),
        (CONSTANT, {"status": "refuted"}, "`status` is not the one that was checked"),
        (CONSTANT, {"counterexample": {"x": "0"}}, "not the one that was checked"),
    ],
)
def test_a_changed_value_is_rejected(certificate, change, message):
    with pytest.raises(Rejected, match=message):
        replay_after_round_trip(replace(certificate, **change))


@pytest.mark.parametrize(
    ("certificate", "is_settled", "is_failed"),
    [
        (REFUTED, True, True),
        (TRUSTING, True, False),
        (replace(REFUTED, status="unknown", counterexample=None, evidence=Proof()), False, False),
        (CONSTANT, True, False),
        (
            replace(CONSTANT, status="unknown", proved=None, evidence=replace(CONSTANT.evidence, proved=None)),
            False,
            False,
        ),
    ],
)
def test_the_outcome_of_an_accepted_certificate(certificate, is_settled, is_failed):
    replay_after_round_trip(certificate)
    assert (certificate.settled, certificate.failed, certificate.is_conditional) == (is_settled, is_failed, False)
