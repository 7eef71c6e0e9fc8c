"""Statements, and the evidence required to call one proved, refuted, undefined or vacuous."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, final

from exactstab.kernel.certificate import Record, get_minimum_format
from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.recursion import collect_function_names
from exactstab.kernel.logic.rules import AnyStep
from exactstab.kernel.logic.terms import (
    FALSE,
    PI,
    Op,
    Term,
    list_domain_conditions,
    list_subterms,
    negation,
    substitute_variables,
)
from exactstab.kernel.logic.theorems import ProofScope, TermNode, Theorem, read_terms

Status = Literal["proved", "refuted", "undefined", "vacuous", "unknown"]
FAILURES = ("refuted", "undefined", "vacuous")


@final
@dataclass(frozen=True)
class Statement:
    """Wherever the hypotheses have values and hold, the conclusions have values and hold."""

    hypotheses: tuple[Term, ...]
    conclusions: tuple[Term, ...]

    @property
    def formulas(self) -> tuple[Term, ...]:
        return (*self.hypotheses, *self.conclusions)

    @cached_property
    def given(self) -> list[Term]:
        """The hypotheses, each after the conditions for it to have a value."""
        return _prepend_domain_conditions(self.hypotheses)

    @cached_property
    def goals(self) -> list[Term]:
        """The conclusions, each after the conditions for it to have a value."""
        return _prepend_domain_conditions(self.conclusions)

    @cached_property
    def variables(self) -> list[str]:
        terms = list_subterms([*self.conclusions, *self.hypotheses])
        return [term.label for term in terms if term.op == Op.VARIABLE]

    def substitute_values(self, values: Mapping[str, Term]) -> Statement:
        parts = (self.hypotheses, self.conclusions)
        return Statement(*(tuple(substitute_variables(formula, values) for formula in part) for part in parts))


def _prepend_domain_conditions(formulas: Sequence[Term]) -> list[Term]:
    return list(dict.fromkeys(part for formula in formulas for part in [*list_domain_conditions([formula]), formula]))


def check_pi_is_unambiguous(*roots: Term) -> None:
    """Reject terms that contain both the constant pi and a variable or function named pi, which print alike."""
    has_unknown = any("pi" in root.variables for root in roots) or "pi" in collect_function_names(roots)
    require(
        not has_unknown or PI not in list_subterms(roots), "the name pi stands for both the constant and an unknown"
    )


class SavedStatement(Record, frozen=True, kw_only=True):
    terms: tuple[TermNode, ...]
    hypotheses: tuple[int, ...]
    conclusions: tuple[int, ...]

    @property
    def minimum_format(self) -> int:
        return get_minimum_format(*self.terms)

    def read_statement(self) -> Statement:
        scope = ProofScope(read_terms(self.terms))
        require(self.conclusions, "a statement claims nothing: conclusions=()")
        variables = {term.label for term in scope.nodes if term.op == Op.VARIABLE}
        ambiguous = variables & collect_function_names(scope.nodes)
        require(not ambiguous, "one name stands for both a variable and a function: {}", ambiguous)
        check_pi_is_unambiguous(*scope.nodes)
        return Statement(*(tuple(map(scope.get_formula, part)) for part in (self.hypotheses, self.conclusions)))


class Proof(Record, frozen=True, kw_only=True, omit_defaults=True):
    """Steps, of which `results` establish a status. For reports, `outline` lists the main steps, and
    `asides` the side conditions.
    """

    terms: tuple[TermNode, ...] = ()
    steps: tuple[AnyStep, ...] = ()
    results: tuple[int, ...] = ()
    outline: tuple[int, ...] = ()
    asides: tuple[int, ...] = ()
    point: tuple[tuple[str, int], ...] = ()
    left_open: SavedStatement | None = None  # where a search stopped; nothing is claimed of it

    @property
    def minimum_format(self) -> int:
        return get_minimum_format(*self.terms, *self.steps, self.left_open)


@final
@dataclass(frozen=True)
class Judgement:
    """A statement whose status the kernel has checked. Only `judge_statement` creates one."""

    statement: Statement
    status: Status
    proof: Proof
    scope: ProofScope
    point: dict[str, Term]

    @property
    def results(self) -> list[Theorem]:
        return list(map(self.scope.get_theorem, self.proof.results))

    @property
    def cites(self) -> list[int]:
        return sorted({index for theorem in self.scope.theorems for index in theorem.cites})

    @property
    def trusts(self) -> tuple[str, ...]:
        return tuple(sorted({solver for theorem in self.scope.theorems for solver in theorem.trusts}))

    @property
    def counterexample(self) -> dict[str, str] | None:
        """The point, in the formula syntax."""
        shown = self.status in ("refuted", "undefined")
        return {name: format_term(value) for name, value in self.point.items()} if shown else None


def judge_statement(
    statement: Statement, status: Status, proof: Proof, citable: Sequence[Sequence[Theorem]] = ()
) -> Judgement:
    """Replay a proof, and check that it gives the statement this status."""
    scope = ProofScope(read_terms(proof.terms), citable)
    for index, step in enumerate(proof.steps):
        try:
            scope.theorems.append(step.derive_theorem(scope))
        except Rejected as error:
            raise type(error)(f"step {index} ({type(step).__name__}): {error}") from None
    for index in (*proof.outline, *proof.asides):
        scope.get_theorem(index)
    if proof.left_open:
        require(status == "unknown", "a settled statement has nothing left open: status={}", status)
        proof.left_open.read_statement()
    judgement = Judgement(statement, status, proof, scope, {name: scope.get_term(index) for name, index in proof.point})
    if status in ("refuted", "undefined"):
        _check_point(judgement)
        return judgement
    require(not proof.point, "a statement that is {} has no counterexample: point={}", status, proof.point)
    assumed = {formula for theorem in judgement.results for formula in theorem.hypotheses}.difference(statement.given)
    require(not assumed, "the proof assumes too much: {}", assumed)
    goals = {"proved": statement.goals, "vacuous": [FALSE], "unknown": []}[status]
    shown = {theorem.conclusion for theorem in judgement.results}
    require(shown == set(goals), "the proof does not show that the statement is {}: it shows {}", status, shown)
    return judgement


def _check_point(judgement: Judgement) -> None:
    statement, point, results = judgement.statement, judgement.point, judgement.results
    require(
        set(point) == set(statement.variables),
        "the point does not match the variables: {}, expected {}",
        list(point),
        statement.variables,
    )
    for term in list_subterms(point.values()):
        require(
            term.op not in (Op.VARIABLE, Op.APPLY, Op.RECURSION), "a coordinate is not a number: it contains {}", term
        )
    check_pi_is_unambiguous(*point.values(), *statement.hypotheses, *statement.conclusions)
    dependencies = {*judgement.cites, *judgement.trusts}.union(*(theorem.hypotheses for theorem in results))
    require(not dependencies, "a counterexample may rest on nothing, but depends on {}", dependencies)
    shown = {theorem.conclusion for theorem in results}
    instance = statement.substitute_values(point)
    missing = {*list_domain_conditions(point.values()), *instance.given} - shown
    require(not missing, "the hypotheses are not shown to hold at the point: {}", missing)
    conditions = list_domain_conditions(instance.conclusions)
    if judgement.status == "refuted":
        require(
            set(conditions) <= shown, "the claim is not shown to have a value at the point: {}", set(conditions) - shown
        )
    failing = instance.conclusions if judgement.status == "refuted" else conditions
    require(
        any(negation(formula) in shown for formula in failing),
        "the claim is not {} there: the proof shows {}",
        judgement.status,
        shown,
    )


def describe_trusted_steps(judgement: Judgement, subject: str) -> list[str]:
    return [f"{subject} rests on the word of {solver} for a polynomial step." for solver in judgement.trusts]
