"""Informal statements: assumed, tested on finite instances, or remarks. No proof can cite them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from exactstab.errors import InputError
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic.scripts import INFORMAL_STATEMENT, Role, StatementStatus, TrialReport
from exactstab.kernel.logic.statements import Proof, judge_statement
from exactstab.lemmas.names import Namespace
from exactstab.lemmas.statements import Lemma, normalize_whitespace

type TestInstances = Mapping[Any, Any] | Iterable[Any]


class InformalStatement(Lemma):
    def __init__(
        self, title: str, name: str, role: Role, words: str, rests_on: Lemma | Iterable[Lemma], source: str, note: str
    ) -> None:
        super().__init__(title, name, role, Namespace(), INFORMAL_STATEMENT, source, note)
        self.words = normalize_whitespace(words)
        if not self.words:
            raise InputError(f"{name} says nothing. Give its words.")
        for other in rests_on if isinstance(rests_on, list | tuple) else [rests_on]:
            if not isinstance(other, Lemma) or other.role not in ("lemma", "assumption"):
                raise InputError(f"{name} can rest only on lemmas and assumptions, and {other!r} is neither.")
            other.get_outcome()
            self.uses.append(other)

    def record_status(self, status: StatementStatus, trial: TrialReport | None = None) -> Self:
        if status != "failed" and not self.has_valid_citations:
            status = "unknown"
        self.record_outcome(judge_statement(INFORMAL_STATEMENT, "unknown", Proof()), status, trial=trial)
        return self

    def run_test(self, predicate: Callable[[Any], object], on: TestInstances, over: str, time_limit: float) -> Self:
        """Call `predicate` on each instance, up to the first failure or `time_limit` seconds."""
        labeled_instances = on.items() if isinstance(on, Mapping) else ((instance, instance) for instance in on)
        deadline, passed_count, over = Deadline(time_limit), 0, normalize_whitespace(over)
        for label, instance in labeled_instances:
            if not deadline.remaining:
                return self.record_status("unknown", TrialReport(over=over, passed=passed_count))
            answer = predicate(instance)
            if not hasattr(answer, "__bool__") or answer is None:
                raise InputError(f"The test of {self.name} returned {answer!r}. Have it return True or False.")
            if not answer:
                return self.record_status("failed", TrialReport(over=over, passed=passed_count, failing=str(label)))
            passed_count += 1
        if not passed_count:
            raise InputError(f"{self.name} has no instance to be tested on. Give at least one.")
        return self.record_status("tested", TrialReport(over=over, passed=passed_count))
