"""What every search for a counterexample does with its candidate points."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from exactstab.kernel.logic.statements import Statement, Status
from exactstab.kernel.logic.terms import Term
from exactstab.prover.refuter.points import Point, evaluate_status, is_confirmed
from exactstab.prover.search.decision import Decision
from exactstab.prover.search.steps import StepCounter


class Refuter(ABC):
    def __init__(self, statement: Statement, steps: StepCounter) -> None:
        self._statement, self._steps = statement, steps
        self._seen: set[frozenset[tuple[str, Term]]] = set()
        self._undefined: Decision | None = None
        self.satisfying_points: list[Point] = []
        """The points that have been seen to meet the hypotheses."""

    @abstractmethod
    def check_initial_samples(self) -> Decision | None:
        """A few milliseconds of search, before the prover starts."""

    @abstractmethod
    def run_search_round(self, step_limit: float) -> Decision | None:
        """One more round. A refutation is preferred to a point where the claim has no value."""

    @abstractmethod
    def _certify_point(self, point: Point, status: Status) -> Decision | None: ...

    def has_satisfying_point(self) -> bool:
        return any(is_confirmed(point, self._statement.given, self._steps) for point in self.satisfying_points)

    def _evaluate_status(self, point: Point) -> Status | None:
        return evaluate_status(self._statement, point, self._steps)

    def _test_points(self, points: Iterable[Point]) -> Decision | None:
        """A refutation among these points. One where the claim has no value is kept in `_undefined`."""
        for point in points:
            if (key := frozenset(point.items())) in self._seen:
                continue
            if status := self._evaluate_status(point):
                self.satisfying_points.append(point)
            if status == "refuted" and (found := self._certify_point(point, status)):
                return found
            if status == "undefined" and not self._undefined:
                self._undefined = self._certify_point(point, status)
            self._seen.add(key)
        return None
