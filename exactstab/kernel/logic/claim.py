"""Certificates for one statement, and for the best constant in one."""

from functools import cached_property

from exactstab.kernel.certificate import Certificate, Record, get_minimum_format
from exactstab.kernel.errors import require
from exactstab.kernel.logic.notation import format_name
from exactstab.kernel.logic.statements import (
    FAILURES,
    Judgement,
    Proof,
    SavedStatement,
    Status,
    describe_trusted_steps,
    judge_statement,
)
from exactstab.kernel.logic.theorems import parse_numeral
from exactstab.kernel.logic.vacuity import check_not_vacuous


class SingleClaimCertificate(Certificate, frozen=True, kw_only=True):
    """A certificate of a single claim, whose outcome is `status`."""

    status: Status

    @property
    def settled(self) -> bool:
        return self.status != "unknown"

    @property
    def failed(self) -> bool:
        return self.status in FAILURES


class ClaimCertificate(SingleClaimCertificate, frozen=True, kw_only=True, dict=True, tag="claim"):
    trusts: tuple[str, ...]
    counterexample: dict[str, str] | None
    seconds: float
    input: SavedStatement
    evidence: Proof

    @property
    def minimum_format(self) -> int:
        return get_minimum_format(self.input, self.evidence)

    @cached_property
    def judgement(self) -> Judgement:
        return judge_statement(self.input.read_statement(), self.status, self.evidence)

    def replay_evidence(self, time_limit: float) -> list[str]:
        self.check_stated(trusts=self.judgement.trusts, counterexample=self.judgement.counterexample)
        check_not_vacuous(self.judgement, "the claim")
        return describe_trusted_steps(self.judgement, "The proof")


class ConstantEvidence(Record, frozen=True, kw_only=True):
    proved: Proof | None
    refuted: Proof | None


class ConstantCertificate(Certificate, frozen=True, kw_only=True, dict=True, tag="constant"):
    """The statement holds when the variable `constant` is `proved`, and fails when it is `refuted`."""

    status: Status  # "proved" once both values are there
    constant: str
    proved: str | None
    refuted: str | None
    trusts: tuple[str, ...]
    counterexample: dict[str, str] | None
    seconds: float
    input: SavedStatement
    evidence: ConstantEvidence

    @property
    def settled(self) -> bool:
        return self.status == "proved"

    @property
    def minimum_format(self) -> int:
        return get_minimum_format(self.input, self.evidence.proved, self.evidence.refuted)

    @cached_property
    def judgements(self) -> tuple[Judgement | None, Judgement | None]:
        """At the proved value, and at the refuted one."""
        statement = self.input.read_statement()
        require(
            self.constant in statement.variables, "the constant is not in the statement: constant={!r}", self.constant
        )

        def judge_value(value: str | None, status: Status, proof: Proof | None) -> Judgement | None:
            require((value is None) == (proof is None), "{}={!r} and its evidence do not match", status, value)
            if value is None or proof is None:
                return None
            return judge_statement(statement.substitute_values({self.constant: parse_numeral(value)}), status, proof)

        return judge_value(self.proved, "proved", self.evidence.proved), judge_value(
            self.refuted, "refuted", self.evidence.refuted
        )

    def replay_evidence(self, time_limit: float) -> list[str]:
        proved, refuted = self.judgements
        self.check_stated(
            status="proved" if proved and refuted else "unknown",
            trusts=proved.trusts if proved else (),
            counterexample=refuted and refuted.counterexample,
        )
        if proved is None:
            return []
        check_not_vacuous(proved, f"the claim at {format_name(self.constant)} = {self.proved}")
        return describe_trusted_steps(proved, "The proof")
