"""Certificates for f = O(g): that one constant c makes f <= c |g| on the whole range, or that none does."""

from functools import cached_property

from exactstab.kernel.certificate import Record, get_minimum_format
from exactstab.kernel.errors import require
from exactstab.kernel.logic.claim import SingleClaimCertificate
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.recursion import collect_function_names
from exactstab.kernel.logic.scripts import Bindings
from exactstab.kernel.logic.statements import (
    Judgement,
    Proof,
    SavedStatement,
    Statement,
    check_pi_is_unambiguous,
    describe_trusted_steps,
    judge_statement,
)
from exactstab.kernel.logic.terms import ONE, Op, Term, is_integer, le, negation, variable
from exactstab.kernel.logic.theorems import parse_numeral
from exactstab.kernel.logic.vacuity import check_not_vacuous


def check_big_o_form(statement: Statement, name: str) -> None:
    """The claim is f <= c * abs(g), and c occurs nowhere else. So what fails for c fails for all below."""
    claim = statement.conclusions[0]
    bound = claim.args[1].args if claim.op == Op.LE and claim.args[1].op == Op.MUL else ()
    require(
        len(statement.conclusions) == 1 and len(bound) == 2 and bound[0] is variable(name) and bound[1].op == Op.ABS,
        "the claim is not of the form f <= c*abs(g): {}",
        claim,
    )
    for part in (*statement.hypotheses, claim.args[0], bound[1]):
        require(name not in part.variables, "the constant stands elsewhere too: {!r} occurs in {}", name, part)


def create_failure_statement(statement: Statement, name: str, path: dict[str, Term], min_constant: Term) -> Statement:
    """For each integer c from `min_constant` on, the hypotheses hold at the path's point and the claim fails."""
    require(
        set(path) == set(statement.variables) - {name},
        "the path does not match the variables: {} for {}",
        list(path),
        statement.variables,
    )
    for value in path.values():
        require(
            value.variables <= {name} and not collect_function_names([value]),
            "the path depends on more than the constant: {}",
            value,
        )
    check_pi_is_unambiguous(*path.values(), *statement.hypotheses, *statement.conclusions)
    instance, c = statement.substitute_values(path), variable(name)
    return Statement((is_integer(c), le(min_constant, c)), (*instance.hypotheses, negation(instance.conclusions[0])))


class OrderEvidence(Record, frozen=True, kw_only=True, omit_defaults=True):
    proof: Proof
    path: Bindings = Bindings()


class OrderCertificate(SingleClaimCertificate, frozen=True, kw_only=True, dict=True, tag="order"):
    """Proved: the input holds with `constant` for the variable `symbol`. Refuted: it holds with no value for
    it, as for each integer from `fails_from` on it fails at `counterexample`, whose formulas use `symbol`.
    """

    symbol: str
    constant: str | None
    fails_from: str | None
    trusts: tuple[str, ...]
    counterexample: dict[str, str] | None
    seconds: float
    input: SavedStatement
    evidence: OrderEvidence

    @cached_property
    def judgement(self) -> Judgement:
        """Of the failure along the path; or else of the input at the constant, which defaults to 1."""
        statement, path, proof = self.input.read_statement(), self.evidence.path.read_bindings(), self.evidence.proof
        check_big_o_form(statement, self.symbol)
        require(
            (self.constant is not None) == (self.status == "proved"),
            "only a proof has a constant: status={}, constant={}",
            self.status,
            self.constant,
        )
        require(
            (self.fails_from is not None) == (self.status == "refuted"),
            "only a refutation has a path: status={}, fails_from={}",
            self.status,
            self.fails_from,
        )
        if self.fails_from is not None:
            return judge_statement(
                create_failure_statement(statement, self.symbol, path, parse_numeral(self.fails_from)), "proved", proof
            )
        require(not path, "only a refutation has a path: status={}", self.status)
        constant = ONE if self.constant is None else parse_numeral(self.constant)
        return judge_statement(statement.substitute_values({self.symbol: constant}), self.status, proof)

    @property
    def minimum_format(self) -> int:
        return get_minimum_format(self.input, self.evidence.path, self.evidence.proof)

    def replay_evidence(self, time_limit: float) -> list[str]:
        judgement, path = (
            self.judgement,
            {name: format_term(at) for name, at in self.evidence.path.read_bindings().items()},
        )
        counterexample = path if self.status == "refuted" else judgement.counterexample
        self.check_stated(trusts=judgement.trusts, counterexample=counterexample)
        check_not_vacuous(judgement, "the claim")
        return describe_trusted_steps(judgement, "The proof")
