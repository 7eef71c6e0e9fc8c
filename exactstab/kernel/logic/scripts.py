"""Certificates for proof scripts: statements in order, each of which may cite only those before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal

from msgspec import UNSET, UnsetType, field, to_builtins

from exactstab.kernel.certificate import FORMAT_1, FORMAT_2, Certificate, Record, get_minimum_format
from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.logic.measures import Measure, check_point, collect_class_theorems
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.same_formula import has_matching_formulas
from exactstab.kernel.logic.statements import (
    FAILURES,
    Judgement,
    Proof,
    SavedStatement,
    Statement,
    Status,
    describe_trusted_steps,
    judge_statement,
)
from exactstab.kernel.logic.terms import Term, list_domain_conditions, substitute_variables
from exactstab.kernel.logic.theorems import ProofScope, TermNode, Theorem, get_item, read_terms

Role = Literal["lemma", "assumption", "erratum", "test", "remark", "question"]
Finding = Literal["false", "has no value", "does not follow"]
StatementStatus = Literal["proved", "refuted", "undefined", "vacuous", "unknown", "assumed", "tested", "failed"]
Severity = Literal["result", "step", "typo", "boundary"]

SEVERITIES: tuple[Severity, ...] = ("result", "step", "typo", "boundary")  # the most severe first
DEFAULT_SEVERITY: Severity = "step"

INFORMAL_STATEMENT = Statement((), ())
"""What the kernel reads in a statement in words: no conclusion, so nothing to prove or to cite."""
COMMENTARY_ROLES = ("remark", "question")
_INFORMAL_STATUSES = {"assumption": ("assumed",), "test": ("tested", "failed"), "remark": (), "question": ()}


class Bindings(Record, frozen=True, kw_only=True):
    """Terms, by name."""

    terms: tuple[TermNode, ...] = ()
    names: tuple[tuple[str, int], ...] = ()

    @property
    def minimum_format(self) -> int:
        return get_minimum_format(*self.terms)

    def read_bindings(self) -> dict[str, Term]:
        scope = ProofScope(read_terms(self.terms))
        require(len(dict(self.names)) == len(self.names), "a name is bound twice: names={}", self.names)
        return {name: scope.get_term(index) for name, index in self.names}


class Declaration(Record, frozen=True, kw_only=True, omit_defaults=True):
    """A statement as its script gives it. The words are the author's, and nothing is inferred from them."""

    script: str
    title: str
    line: int
    name: str
    role: Role
    statement: SavedStatement | None = None
    words: str = ""  # in place of `statement`
    abbreviations: Bindings = Bindings()
    source: str = ""
    note: str = ""
    repair: int | None = None  # the index of the statement that replaces an erratum
    uses: tuple[int, ...] = ()  # the indices of those that its script cites for it
    severity: Severity | UnsetType = UNSET  # of an erratum

    @property
    def minimum_format(self) -> int:
        return max(
            FORMAT_1 if self.severity is UNSET else FORMAT_2, get_minimum_format(self.statement, self.abbreviations)
        )


class UnprovedObligation(Record, frozen=True, kw_only=True, omit_defaults=True):
    """An obligation that was not proved, and the line of the script at which it arose."""

    line: int
    obligation: SavedStatement
    status: Status
    proof: Proof


class InvalidCitation(Record, frozen=True, kw_only=True):
    """A printed step cites an earlier statement at `values`, where its condition number `condition` fails.

    It shows that the step does not follow only if `is_instance` holds too.
    """

    statement: int
    values: Bindings
    condition: int


class TrialReport(Record, frozen=True, kw_only=True):
    """A script's report of a test, which the kernel cannot rerun."""

    over: str
    passed: int
    failing: str | None = None


class StatementEvidence(Record, frozen=True, kw_only=True, omit_defaults=True):
    status: StatementStatus
    proof: Proof = Proof()
    obstacle: UnprovedObligation | None = None
    misuse: InvalidCitation | None = None
    trial: TrialReport | None = None
    measures: dict[str, Measure] = field(default_factory=dict)  # what the variables are, in a class

    @property
    def minimum_format(self) -> int:
        obstacle_parts = (self.obstacle.obligation, self.obstacle.proof) if self.obstacle else ()
        return get_minimum_format(
            self.proof, self.misuse and self.misuse.values, *obstacle_parts, *self.measures.values()
        )


class ObligationFailure(Record, frozen=True, kw_only=True):
    line: int
    obligation: str
    status: Status
    counterexample: dict[str, str] | None


class StatementEntry(Record, frozen=True, kw_only=True):
    """What is stated of one statement. If `finding` is "does not follow", `status` is its obligation's."""

    script: str
    name: str
    status: StatementStatus
    erratum: bool
    finding: Finding | None
    assumes: tuple[str, ...]
    trusts: tuple[str, ...]
    counterexample: dict[str, str] | None
    failure: ObligationFailure | None
    stated_severity: Severity | UnsetType = field(name="severity", default=UNSET)

    @property
    def severity(self) -> Severity | None:
        """The script's rating of an erratum, which the kernel does not check. None for other statements."""
        return (self.stated_severity or DEFAULT_SEVERITY) if self.erratum else None

    @property
    def failed(self) -> bool:
        """An erratum fails if it turns out to hold."""
        if self.erratum:
            return self.status in ("proved", "vacuous")
        return self.status in (*FAILURES, "failed") or bool(self.failure and self.failure.status in FAILURES)


@dataclass(frozen=True)
class CheckedStatement:
    """A declaration with all that the kernel has established about it."""

    declaration: Declaration
    evidence: StatementEvidence
    statement: Statement
    judgement: Judgement
    obstacle: Judgement | None
    assumes: tuple[int, ...]
    entry: StatementEntry
    parts: tuple[Theorem, ...]  # what later statements may cite
    unsupported_entry: StatementEntry | None = None
    """What format 1 may state in place of `entry`: a misuse of a statement that is not the step."""


def is_instance(step: Statement, cited: Statement, values: Mapping[str, Term]) -> bool:
    """Whether `cited`, at `values`, has only variables of `step` and concludes all that `step` claims."""
    instance = cited.substitute_values(values)
    return set(instance.variables) <= set(step.variables) and has_matching_formulas(
        step.conclusions, instance.conclusions
    )


def list_citation_conditions(statement: Statement, assumed: bool) -> list[Term]:
    """What must hold for a statement to be cited. An assumption does not establish its own domain conditions."""
    return list(dict.fromkeys([*statement.given, *(list_domain_conditions(statement.conclusions) if assumed else ())]))


def list_citable_theorems(judgement: Judgement, status: StatementStatus, index: int) -> tuple[Theorem, ...]:
    """What a later statement may cite of the one at `index`: nothing, unless it is proved or assumed."""
    if status not in ("proved", "assumed"):
        return ()
    hypotheses = frozenset(list_citation_conditions(judgement.statement, status == "assumed"))
    cites, trusts = frozenset([index]), frozenset(judgement.trusts)
    return tuple(Theorem(hypotheses, conclusion, cites, trusts) for conclusion in judgement.statement.conclusions)


def check_declaration(
    earlier: Sequence[CheckedStatement], declaration: Declaration, evidence: StatementEvidence
) -> CheckedStatement:
    """Check `evidence` for `declaration`, which may cite the statements in `earlier`."""
    role, status, misuse = declaration.role, evidence.status, evidence.misuse
    statement = declaration.statement.read_statement() if declaration.statement else INFORMAL_STATEMENT
    declaration.abbreviations.read_bindings()
    used = [get_item(earlier, index, "statement") for index in declaration.uses]
    if statement is INFORMAL_STATEMENT:
        _check_informal_statement(role, evidence, used)
    else:
        require(role in ("lemma", "assumption", "erratum"), "a {} is in words, but has a formula", role)
        require(
            not (declaration.words or evidence.trial),
            "a formula is neither in words nor tested: words={!r}, trial={}",
            declaration.words,
            evidence.trial,
        )
    require(status != "assumed" or role == "assumption", "only an assumption is assumed: role={}", role)
    require(
        role == "erratum" or declaration.severity is UNSET,
        "severity={} is for an erratum, but role={}",
        declaration.severity,
        role,
    )
    judged = statement
    if misuse:
        require(
            misuse.statement in declaration.uses,
            "the step does not cite that: statement={}, uses={}",
            misuse.statement,
            declaration.uses,
        )
        require(
            role == "erratum" and status in ("refuted", "undefined"),
            "only an erratum can fail to follow, and only by a counterexample: role={}, status={}",
            role,
            status,
        )
        judged = Statement(statement.hypotheses, (_get_violated_condition(earlier[misuse.statement], misuse),))
    citable = [other.parts for other in earlier]
    judgement = judge_statement(judged, _get_proof_status(status, statement), evidence.proof, citable)
    is_false_claim = role == "erratum" and not misuse
    require(
        is_false_claim or not evidence.measures,
        "only a false claim is refuted on a class: role={}, misuse={}",
        role,
        misuse,
    )
    check_point(evidence.measures, judgement.point)

    cited = used if statement is INFORMAL_STATEMENT else [earlier[index] for index in judgement.cites]
    own_indices = [len(earlier)] if status == "assumed" else []
    assumes = tuple(sorted({index for other in cited for index in other.assumes}.union(own_indices)))
    parts = list_citable_theorems(judgement, status, len(earlier))

    obstacle, failure = None, None
    if unproved := evidence.obstacle:
        require(
            not parts and unproved.status != "proved",
            "what is proved or assumed has no obstacle: status={}, obstacle.status={}",
            status,
            unproved.status,
        )
        obstacle = judge_statement(unproved.obligation.read_statement(), unproved.status, unproved.proof)
        require(not obstacle.trusts, "an obstacle may not rest on a solver's word: trusts={}", obstacle.trusts)
        obligation = " and ".join(map(format_term, obstacle.statement.conclusions))
        failure = ObligationFailure(
            line=unproved.line, obligation=obligation, status=unproved.status, counterexample=obstacle.counterexample
        )
    is_confirmed = role == "erratum" and judgement.counterexample is not None
    point_finding: Finding = "false" if judgement.status == "refuted" else "has no value"
    entry = StatementEntry(
        script=declaration.script,
        name=declaration.name,
        status=status,
        erratum=role == "erratum",
        finding=None if not is_confirmed else "does not follow" if misuse else point_finding,
        assumes=tuple(earlier[index].declaration.name for index in assumes if index not in own_indices),
        trusts=tuple(sorted({*judgement.trusts}.union(*(other.entry.trusts for other in cited)))),
        counterexample=judgement.counterexample,
        failure=failure,
        stated_severity=declaration.severity,
    )
    if misuse and not is_instance(statement, earlier[misuse.statement].statement, misuse.values.read_bindings()):
        unknown = check_declaration(earlier, declaration, StatementEvidence(status="unknown"))
        return replace(unknown, unsupported_entry=entry)
    return CheckedStatement(declaration, evidence, statement, judgement, obstacle, assumes, entry, parts)


def _get_proof_status(status: StatementStatus, statement: Statement) -> Status:
    if status == "assumed" or status == "tested" or status == "failed":
        require(
            status == "assumed" or statement is INFORMAL_STATEMENT,
            "only a statement in words is tested: status={}",
            status,
        )
        return "unknown"
    return status


def _check_informal_statement(role: Role, evidence: StatementEvidence, used: Sequence[CheckedStatement]) -> None:
    status, trial = evidence.status, evidence.trial
    require(role in _INFORMAL_STATUSES, "a lemma or an erratum needs a formula: role={}", role)
    require(
        status in (*_INFORMAL_STATUSES[role], "unknown"), "this statement in words cannot be {}: role={}", status, role
    )
    require(
        evidence == StatementEvidence(status=status, trial=trial), "a statement in words has no proof: role={}", role
    )
    require(
        (trial is not None) == (role == "test"),
        "a test, and nothing else, has instances: role={}, trial={}",
        role,
        trial,
    )
    if trial:
        require(
            (trial.failing is not None) == (status == "failed"),
            "a test fails just when an instance does: status={}, failing={!r}",
            status,
            trial.failing,
        )
        require(trial.passed >= (1 if status == "tested" else 0), "a test needs an instance: passed={}", trial.passed)
    unsound = [
        other.entry.name for other in used if other.entry.status not in ("proved", "assumed") or other.entry.erratum
    ]
    require(
        not unsound or status in ("unknown", "failed"), "it rests on what is neither proved nor assumed: {}", unsound
    )


def _get_violated_condition(cited: CheckedStatement, misuse: InvalidCitation) -> Term:
    condition = get_item(
        list_citation_conditions(cited.statement, cited.entry.status == "assumed"), misuse.condition, "condition"
    )
    return substitute_variables(condition, misuse.values.read_bindings())


class ScriptsCertificate(Certificate, frozen=True, kw_only=True, dict=True, tag="scripts"):
    statements: tuple[StatementEntry, ...]
    seconds: float
    input: tuple[Declaration, ...]
    evidence: tuple[StatementEvidence, ...]

    @property
    def settled(self) -> bool:
        return all(entry.status != "unknown" for entry in self.entries)

    @property
    def failed(self) -> bool:
        return any(entry.failed for entry in self.entries)

    @property
    def minimum_format(self) -> int:
        return get_minimum_format(*self.input, *self.evidence)

    @cached_property
    def checked(self) -> list[CheckedStatement]:
        require(
            len(self.input) == len(self.evidence),
            "statements and evidence differ in number: {} and {}",
            len(self.input),
            len(self.evidence),
        )
        checked: list[CheckedStatement] = []
        for declaration, evidence in zip(self.input, self.evidence, strict=True):
            try:
                checked.append(check_declaration(checked, declaration, evidence))
                if declaration.repair is not None:
                    get_item(self.input, declaration.repair, "repair")
            except Rejected as error:
                raise Rejected(f"{declaration.name}: {error}") from None
        return checked

    @property
    def _statements_with_status(self) -> list[CheckedStatement]:
        """Remarks and questions claim nothing, so they have no entry."""
        return [checked for checked in self.checked if checked.declaration.role not in COMMENTARY_ROLES]

    @property
    def entries(self) -> tuple[StatementEntry, ...]:
        return tuple(checked.entry for checked in self._statements_with_status)

    def summary(self) -> dict[str, Any]:
        """The entries that the kernel derived. An erratum also has its severity and class theorems."""
        statements = []
        for checked in self._statements_with_status:
            statements.append(to_builtins(checked.entry))
            if checked.entry.erratum:
                theorems = collect_class_theorems(checked.evidence.measures.values())
                rests_on = [theorem.name for theorem in theorems]
                statements[-1] |= {"severity": checked.entry.severity, "rests_on": rests_on}
        return super().summary() | {"statements": statements}

    @property
    def is_conditional(self) -> bool:
        return any(evidence.status == "assumed" or evidence.measures for evidence in self.evidence)

    def replay_evidence(self, time_limit: float) -> list[str]:
        stated = tuple(checked.unsupported_entry or checked.entry for checked in self._statements_with_status)
        for actual, expected in zip_longest(self.statements, stated):
            require(
                actual == expected, "`statements` is not what the evidence shows: {}, expected {}", actual, expected
            )
        gaps = []
        for checked in self.checked:
            name = checked.declaration.name
            gaps += describe_trusted_steps(checked.judgement, name)
            if checked.unsupported_entry:
                gaps.append(f"the erratum {name}, as the statement that it cites is not its step")
                require(self.format == FORMAT_1, "format={} may not state {}", self.format, gaps[-1])
            for measure in checked.evidence.measures.values():
                require(
                    measure.format == measure.minimum_format,
                    "{} holds a certificate of another format: format={}",
                    name,
                    measure.format,
                )
                gaps += [f"for {name}, {gap}" for gap in measure.replay_evidence(time_limit)]
        if tests := [checked.declaration.name for checked in self.checked if checked.evidence.trial]:
            gaps.append(f"the tests, which only a new check of their scripts can rerun: {'; '.join(tests)}")
        return gaps
