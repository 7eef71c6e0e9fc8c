"""What a search concluded about a statement, before the kernel has checked it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal
from warnings import warn

from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.statements import Judgement, Proof, Statement, Status, judge_statement
from exactstab.kernel.logic.terms import SizeLimitError
from exactstab.kernel.logic.theorems import Theorem
from exactstab.kernel.logic.vacuity import check_not_vacuous
from exactstab.prover.builder.facts import Fact, export_proof
from exactstab.prover.refuter.points import Point

TIMEOUT_ADVICE = "The time limit was reached, so a longer --time-limit may decide it."


@dataclass(frozen=True)
class Decision:
    status: Status
    facts: list[Fact] = field(default_factory=list)
    point: Point | None = None
    open_goal: Statement | None = None
    """For "unknown": what was left, with the cases in force as its hypotheses."""
    interrupted_by: Literal["timeout", "step_limit"] | None = None
    """For "unknown": None if the search ran to its end, so that no higher limit would help."""

    def check_in_kernel(
        self, statement: Statement, citable: Sequence[Sequence[Theorem]] = (), outline: Collection[Fact] | None = None
    ) -> Judgement:
        """The kernel's judgement: unknown if the proof is too large or rejected, or the hypotheses are false."""
        try:
            proof = export_proof(self.facts, self.point, self.open_goal, outline)
            judgement = judge_statement(statement, self.status, proof, citable)
        except SizeLimitError:
            pass
        except Rejected as error:
            warn(f"The kernel rejected what the search found ({error}). Please report this.", stacklevel=2)
        else:
            with suppress(Rejected):
                check_not_vacuous(judgement, "the claim")
                return judgement
        return judge_statement(statement, "unknown", Proof())
