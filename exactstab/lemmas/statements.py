"""The statements of a script, citations of them, and the certificate that they make together."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import Any

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from exactstab.errors import InputError
from exactstab.kernel.certificate import FORMAT_1, get_minimum_format
from exactstab.kernel.logic import rules
from exactstab.kernel.logic.measures import Measure
from exactstab.kernel.logic.recursion import collect_function_names
from exactstab.kernel.logic.scripts import (
    COMMENTARY_ROLES,
    Declaration,
    InvalidCitation,
    Role,
    ScriptsCertificate,
    Severity,
    StatementEntry,
    StatementEvidence,
    StatementStatus,
    UnprovedObligation,
    list_citable_theorems,
    list_citation_conditions,
)
from exactstab.kernel.logic.statements import Judgement, Statement
from exactstab.kernel.logic.terms import Term, substitute_variables
from exactstab.kernel.threads import create_fork_safe_lock
from exactstab.lemmas.call_sites import get_call_sites
from exactstab.lemmas.names import Namespace
from exactstab.prover.builder.facts import Fact, cite_statement, instantiate_fact, save_bindings, save_statement
from exactstab.prover.search.decision import TIMEOUT_ADVICE, Decision
from exactstab.report.kinds.scripts.wording import explain_status, format_status_counts, get_status_label
from exactstab.results import Result
from exactstab.syntax import Formulas

_serial_numbers = count()
_outcome_lock = create_fork_safe_lock()


def normalize_whitespace(words: object) -> str:
    """Collapse whitespace, so that long text may be a triple-quoted string."""
    return " ".join(str(words).split())


class Lemma:
    """A statement of a script. It is true when it has the status that the script expects."""

    def __init__(
        self, title: str, name: str, role: Role, namespace: Namespace, statement: Statement, source: str, note: str
    ) -> None:
        self.name, self.statement, self.namespace, self.role = str(name), statement, namespace, role
        self.call_sites = get_call_sites()
        self.path, self.line = self.call_sites[0].path, self.call_sites[0].line
        self.theory_path = self.path
        self._heading = {
            "script": self.path.name,
            "title": title,
            "source": normalize_whitespace(source),
            "note": normalize_whitespace(note),
        }
        self.uses: list[Lemma] = []
        """The statements that it cites. Its own evidence refers to them by index."""
        self.repair: Lemma | None = None
        self.severity: Severity | UnsetType = UNSET
        self.words = ""
        self.timed_out = False
        self._start_time = perf_counter()
        self._outcome: Outcome | None = None

    def at(self, values: Mapping[str, object] | None = None, /, **keyword_values: object) -> Citation:
        """Return a citation of this statement, with terms for the variables named in `values` or as keywords."""
        if not isinstance(values, Mapping | None):
            raise InputError(f"{values!r} is the value of no variable. Give each by name, as in (n='n - 1').")
        return Citation(self, {**(values or {}), **keyword_values})

    @property
    def status(self) -> StatementStatus:
        """The verdict, such as "proved", "assumed", "refuted" or "unknown"."""
        return self.get_outcome().evidence.status

    @property
    def assumes(self) -> tuple[str, ...]:
        """The names of the assumptions that it depends on."""
        return Checks([self])[self.name].assumes

    def __bool__(self) -> bool:
        expected = ("refuted", "undefined") if self.role == "erratum" else ("proved", "assumed", "tested")
        return self.role in COMMENTARY_ROLES or self.status in expected

    def __str__(self) -> str:
        return str(Checks([self]))

    def __repr__(self) -> str:
        if self._outcome is None:
            return f"<{self.name}: not yet checked>"
        statements = Checks([self]).certificate.checked
        own = next(checked for checked in reversed(statements) if checked.entry.name == self.name)
        return f"<{self.name}: {explain_status(own, statements)}>"

    # For the rest of the script language

    def get_outcome(self) -> Outcome:
        if self._outcome is None:
            raise InputError(f"{self.name} is still being proved. To cite it in its own proof, use induction().")
        return self._outcome

    def is_stated_by(self, scripts: Collection[Path]) -> bool:
        """A script may state it through a function of another module, or add it to an imported theory.

        :meta private:
        """
        return self.theory_path in scripts or any(call_site.path in scripts for call_site in self.call_sites)

    def parse_term(self, source: object) -> Term:
        """Parse `source`, which may use only this statement's variables.

        :meta private:
        """
        return self._validate_variables([self.namespace.create_reader().parse_term(source)])[0]

    def parse_formulas(self, source: Formulas) -> list[Term]:
        return self._validate_variables(self.namespace.create_reader().parse_formulas(source))

    def _validate_variables(self, terms: list[Term]) -> list[Term]:
        variables = self.statement.variables
        if undeclared := [name for term in terms for name in sorted(term.variables) if name not in variables]:
            remedy = "Check its spelling, or abbreviate it with let()."
            raise InputError(
                f"{self.name} has no variable {undeclared[0]}. It has: {', '.join(variables) or 'none'}. {remedy}"
            )
        return terms

    @property
    def has_valid_citations(self) -> bool:
        return all(cited.status in ("proved", "assumed") for cited in self.uses)

    def get_conditions(self) -> list[Term]:
        return list_citation_conditions(self.statement, self.status == "assumed")

    def register_citation(self, cited: Lemma) -> int:
        for name in sorted(collect_function_names(cited.statement.formulas)):
            if self.namespace.owners.get(name) is not cited.namespace.owners[name]:
                remedy = "Pass its theory as `extends`, in place of declaring the function again."
                raise InputError(f"{cited.name} speaks of another theory's {name}. {remedy}")
        cited.get_outcome()
        if cited not in self.uses:
            self.uses.append(cited)
        return self.uses.index(cited)

    def cite_statement(
        self, cited: Lemma, values: Mapping[str, Term], prove_condition: Callable[[Term], Fact]
    ) -> list[Fact]:
        """Return the conclusions of `cited` at `values`. `prove_condition` proves each of its conditions.

        :meta private:
        """
        required, position = cited.get_conditions(), self.register_citation(cited)
        premises = [prove_condition(substitute_variables(condition, values)) for condition in required]
        return [
            instantiate_fact(cite_statement(position, part, required, claim), values, premises)
            for part, claim in enumerate(cited.statement.conclusions)
        ]

    def check_decision(
        self,
        decision: Decision,
        *,
        judged: Statement | None = None,
        outline: Collection[Fact] | None = None,
        obstacle: UnprovedObligation | None = None,
        misuse: InvalidCitation | None = None,
        measures: Mapping[str, Measure] | None = None,
    ) -> None:
        """Check `decision` in the kernel and record the outcome. For a misuse, `judged` is the failed condition.

        :meta private:
        """
        self.timed_out |= decision.interrupted_by == "timeout"
        citable = [
            list_citable_theorems(cited.get_outcome().judgement, cited.status, index)
            for index, cited in enumerate(self.uses)
        ]
        judgement = decision.check_in_kernel(judged or self.statement, citable, outline)
        status: StatementStatus = (
            "assumed" if self.role == "assumption" and judgement.status == "unknown" else judgement.status
        )
        if status == "unknown":
            misuse = measures = None
        self.record_outcome(judgement, status, obstacle=obstacle, misuse=misuse, measures=dict(measures or {}))

    def record_outcome(self, judgement: Judgement, status: StatementStatus, **evidence_fields: Any) -> None:
        evidence = StatementEvidence(status=status, proof=judgement.proof, **evidence_fields)
        self._set_outcome(Outcome(next(_serial_numbers), judgement, evidence, perf_counter() - self._start_time))

    def _set_outcome(self, outcome: Outcome) -> None:
        """If two threads prove this statement, the first outcome stays: it may have been cited already."""
        with _outcome_lock:
            self._outcome = self._outcome or outcome

    def export_records(self, positions: Mapping[Lemma, int]) -> tuple[Declaration, StatementEvidence]:
        """Return its certificate records, with citations renumbered by `positions`.

        :meta private:
        """
        uses, evidence = tuple(positions[cited] for cited in self.uses), self.get_outcome().evidence
        steps = tuple(
            replace(step, statement=uses[step.statement]) if isinstance(step, rules.Cite) else step
            for step in evidence.proof.steps
        )
        misuse = evidence.misuse and replace(evidence.misuse, statement=uses[evidence.misuse.statement])
        declaration = Declaration(
            line=self.line,
            name=self.name,
            role=self.role,
            statement=None if self.words else save_statement(self.statement),
            words=self.words,
            abbreviations=save_bindings(self.namespace.get_reported_abbreviations()),
            repair=None if self.repair is None else positions[self.repair],
            uses=uses,
            severity=self.severity,
            **self._heading,
        )
        return declaration, replace(evidence, proof=replace(evidence.proof, steps=steps), misuse=misuse)


@dataclass(frozen=True)
class Outcome:
    serial: int  # a statement is checked after all that it cites
    judgement: Judgement
    evidence: StatementEvidence
    seconds: float


@dataclass(frozen=True)
class Citation:
    """A statement at given values. With `induction` on a variable, it is the one being proved."""

    lemma: Lemma
    values: Mapping[str, object]
    induction: str | None = None


def collect_dependencies(lemmas: Iterable[Lemma]) -> dict[Lemma, tuple[Declaration, StatementEvidence]]:
    """Export `lemmas` and their transitive citations and repairs, in the order in which they were checked."""
    visited, pending = set(), list(lemmas)
    while pending:
        if (lemma := pending.pop()) not in visited:
            visited.add(lemma)
            pending += [*lemma.uses, *([] if lemma.repair is None else [lemma.repair])]
    ordered = sorted(visited, key=lambda lemma: lemma.get_outcome().serial)
    positions = {lemma: position for position, lemma in enumerate(ordered)}
    return {lemma: lemma.export_records(positions) for lemma in ordered}


class Checks(Result[ScriptsCertificate]):
    """The results of statements and their dependencies. True if each has the status that its script expects."""

    def __init__(self, lemmas: Iterable[Lemma]) -> None:
        records = collect_dependencies(lemmas)
        draft = ScriptsCertificate(
            format=max((get_minimum_format(*saved) for saved in records.values()), default=FORMAT_1),
            statements=(),
            seconds=round(sum(lemma.get_outcome().seconds for lemma in records), 3),
            input=tuple(declaration for declaration, _ in records.values()),
            evidence=tuple(evidence for _, evidence in records.values()),
        )
        certificate = replace(draft, statements=draft.entries)
        vars(certificate).update(checked=draft.checked)  # the same input and evidence: replay them once
        timed_out = ", ".join(lemma.name for lemma in records if lemma.timed_out and lemma.status == "unknown")
        super().__init__(certificate, timed_out and f"{timed_out}: {TIMEOUT_ADVICE}")

    @property
    def statements(self) -> tuple[StatementEntry, ...]:
        """For each: `script`, `name`, `status`, `erratum`, `assumes`, `trusts` and more."""
        return self.certificate.statements

    def __getitem__(self, name: str) -> StatementEntry:
        return {entry.name: entry for entry in self.statements}[name]

    def __bool__(self) -> bool:
        return self.certificate.settled and not self.certificate.failed

    def __str__(self) -> str:
        return super().__repr__()

    def __repr__(self) -> str:
        statements = self.certificate.checked
        failures = [c for c in statements if c.entry.failed or get_status_label(c) == "unknown"]
        return (
            f"<{failures[0].entry.name}: {explain_status(failures[0], statements)}>"
            if failures
            else f"<{format_status_counts(statements)}>"
        )
