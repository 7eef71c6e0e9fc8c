"""The certificate for the list replicability number (Chase, Moran and Yehudayoff 2023, Definition 5)."""

from collections.abc import Iterable
from functools import cached_property

from exactstab.kernel.certificate import Record
from exactstab.kernel.classes.list_bounds import ListBound, LowerBound, UpperBound
from exactstab.kernel.classes.theorems import INVERSE_STABILITY, RESTRICTED_INVERSE, ClassCertificate, UncheckedTheorem
from exactstab.kernel.classes.version_spaces import ListTask, StepBudget
from exactstab.kernel.classes.witness import Outputs, WitnessInput
from exactstab.kernel.errors import require


class BoundReason(Record, frozen=True, kw_only=True):
    by: str
    cited: bool

    @classmethod
    def from_bound(cls, bound: ListBound) -> BoundReason:
        return cls(by=bound.by, cited=bound.cited)


class StabilityInterval(Record, frozen=True, kw_only=True):
    """The global stability rho is 1/LR, by the paper's Theorem 2."""

    lower: str
    upper: str

    @classmethod
    def from_list_sizes(cls, min_size: int, max_size: int) -> StabilityInterval:
        lower, upper = ("1" if length == 1 else f"1/{length}" for length in (max_size, min_size))
        return cls(lower=lower, upper=upper)


class ReplicabilityEvidence(Record, frozen=True, kw_only=True):
    lower: LowerBound
    upper: UpperBound


class ReplicabilityCertificate(ClassCertificate, frozen=True, kw_only=True, dict=True, tag="replicability"):
    """With these outputs, LR lies between `lower` and `upper`. No search is needed to check either."""

    outputs: Outputs
    lower: int
    upper: int
    rho: StabilityInterval
    lower_reason: BoundReason
    upper_reason: BoundReason
    seconds: float
    input: WitnessInput
    evidence: ReplicabilityEvidence

    @cached_property
    def task(self) -> ListTask:
        return ListTask(self.input.concepts, self.input.build_setting(self.outputs, literal=False).outputs)

    @property
    def settled(self) -> bool:
        return self.lower == self.upper

    def replay_evidence(self, time_limit: float) -> list[str]:
        self.input.check_classes(self.outputs)
        for end, stated, reason, bound in (
            ("lower", self.lower, self.lower_reason, self.evidence.lower),
            ("upper", self.upper, self.upper_reason, self.evidence.upper),
        ):
            value = bound.compute_value(self.task, StepBudget())
            require(value == stated, f"the {end} bound shown is not {stated}: the evidence gives {value}")
            require(
                reason == BoundReason.from_bound(bound),
                f"the reason for the {end} bound is not that of its evidence: {reason=}",
            )
        require(
            self.lower <= self.upper, f"the lower bound exceeds the upper bound: lower={self.lower}, upper={self.upper}"
        )
        require(
            self.rho == StabilityInterval.from_list_sizes(self.lower, self.upper),
            f"the bounds on rho are not those on 1/LR: rho={self.rho}",
        )
        return []

    def collect_theorems(self) -> Iterable[UncheckedTheorem]:
        yield from (*self.evidence.lower.theorems, *self.evidence.upper.theorems, INVERSE_STABILITY)
        if not self.task.unrestricted:
            yield RESTRICTED_INVERSE
