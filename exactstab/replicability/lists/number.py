"""The list replicability number: bounds from both ends, the cheapest first, until they meet."""

from contextlib import suppress
from fractions import Fraction
from functools import partial
from time import perf_counter

from msgspec.structs import replace

from exactstab.classes import HypothesisClass
from exactstab.dimensions.class_result import ClassResult
from exactstab.dimensions.interval_search import CancellableDeadline, capture_interrupt
from exactstab.errors import NotSettled
from exactstab.kernel.certificate import FORMAT_1
from exactstab.kernel.classes.list_bounds import (
    ExtremalBound,
    HalfSizeBound,
    LowerBound,
    PointCountBound,
    UpperBound,
    WitnessBound,
)
from exactstab.kernel.classes.replicability import (
    BoundReason,
    ReplicabilityCertificate,
    ReplicabilityEvidence,
    StabilityInterval,
)
from exactstab.kernel.classes.version_spaces import EvidenceTooLargeError, ListTask, StepBudget
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.kernel.errors import DeadlineExceededError, Rejected
from exactstab.replicability.learners import Learner
from exactstab.replicability.lists.learners import build_learner
from exactstab.replicability.lists.lower import find_filling, find_sphere
from exactstab.replicability.lists.search import improve_upper_bound
from exactstab.replicability.lists.upper import TimedBudget, generate_candidates
from exactstab.replicability.witnesses.largest import search_largest_witness
from exactstab.replicability.witnesses.results import build_certificate_input
from exactstab.results import BoundedResult
from exactstab.runtime import worker
from exactstab.runtime.rationals import Number, parse_proportion


class ListReplicability(ClassResult[ReplicabilityCertificate], BoundedResult[ReplicabilityCertificate]):
    """LR lies between `lower` and `upper`."""

    def __init__(self, certificate: ReplicabilityCertificate, H: HypothesisClass) -> None:
        super().__init__(certificate)
        self._class = H

    def _get_bounds(self) -> tuple[str, int, int]:
        return "LR", self.certificate.lower, self.certificate.upper

    @property
    def rho(self) -> Fraction:
        """The global stability, 1/LR. Raises `NotSettled` like `value`."""
        return Fraction(1, self.value)

    def learner(self, eps: Number, *, time_limit: float = DEFAULT_TIME_LIMIT) -> Learner:
        """A learner with these outputs whose lists have at most `upper` hypotheses of loss at most eps.

        Parameters
        ----------
        eps : Fraction, float or str
            The accuracy, in (0, 1].
        time_limit : float
            In seconds, for the search for a learner if `upper` rests on a cited theorem alone.

        Raises
        ------
        NotSettled
            If that search finds no learner with lists of `upper` hypotheses.
        """
        H, task, eps = self._class, self.certificate.task, parse_proportion(eps, "eps")
        if learner := build_learner(self.certificate.evidence.upper, H, task, eps):
            return learner
        best, deadline = _UpperBoundSearch(task, constructive=True, target=self.upper), Deadline(time_limit)
        best.try_candidates(deadline)
        best.run_solver(deadline)
        if best.is_done and (learner := build_learner(best.evidence, H, task, eps)):
            return learner
        raise NotSettled(
            f"LR <= {self.upper} is cited, and the best learner found has lists of {best.upper}. "
            "For that one, call list_replicability with constructive=True."
        )


def list_replicability(
    H: HypothesisClass,
    *,
    proper: bool = False,
    outputs: HypothesisClass | None = None,
    constructive: bool = False,
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> ListReplicability:
    """The list replicability number LR (Chase, Moran and Yehudayoff 2023, Definition 5), as an interval.

    Parameters
    ----------
    H : HypothesisClass
        The concept class.
    proper : bool
        Restrict the outputs to `H`. By default they are all functions.
    outputs : HypothesisClass, optional
        Restrict the outputs to this class, which is on the same points and contains `H`.
    constructive : bool
        Use only upper bounds that come with a learner.
    time_limit : float
        In seconds. At the limit or Ctrl-C, the result is the interval reached.

    Returns
    -------
    ListReplicability
        The bounds `lower` and `upper`, with `value`, `rho` and `learner`.

    Raises
    ------
    InputError
        If `outputs` does not contain `H`, or is given with `proper`.

    Examples
    --------
    >>> from exactstab import families
    >>> list_replicability(families.thresholds(8)).value
    2
    """
    kind, classes = build_certificate_input(H, proper, outputs)
    task = ListTask(classes.concepts, classes.build_setting(kind, literal=False).outputs)
    start = perf_counter()
    with capture_interrupt() as interrupted:
        deadline = CancellableDeadline(time_limit, interrupted, lambda _: None)
        lower, best = _search_bounds(H, H if proper else outputs, task, constructive, deadline)
    lower_value = lower.compute_value(task, StepBudget())
    certificate = ReplicabilityCertificate(
        format=FORMAT_1,
        outputs=kind,
        lower=lower_value,
        upper=best.upper,
        rho=StabilityInterval.from_list_sizes(lower_value, best.upper),
        lower_reason=BoundReason.from_bound(lower),
        upper_reason=BoundReason.from_bound(best.evidence),
        seconds=perf_counter() - start,
        input=classes,
        evidence=ReplicabilityEvidence(lower=lower, upper=best.evidence),
    )
    return ListReplicability(certificate, H)


class _UpperBoundSearch:
    """The least upper bound that the kernel has accepted. Every search stops once it is at most `target`."""

    def __init__(self, task: ListTask, constructive: bool, target: int) -> None:
        self._task, self._constructive, self.target = task, constructive, target
        self.evidence: UpperBound = PointCountBound()
        self.upper = self.evidence.compute_value(task, StepBudget())

    @property
    def is_done(self) -> bool:
        return self.upper <= self.target

    def try_candidates(self, deadline: Deadline) -> None:
        """The bounds by counting take no steps, so they are tried even after the deadline."""
        with suppress(DeadlineExceededError):
            for bound in generate_candidates(self._task, deadline):
                if self.is_done:
                    return
                if not (self._constructive and isinstance(bound, HalfSizeBound | ExtremalBound)):
                    with suppress(Rejected):
                        self._update_bound(bound, TimedBudget(deadline))

    def run_solver(self, deadline: Deadline) -> None:
        job = self._task, self.target, self.upper, not self._constructive
        with suppress(DeadlineExceededError):
            for bound in () if self.is_done else worker.stream_job(deadline, improve_upper_bound, *job):
                self._update_bound(bound, StepBudget())

    def _update_bound(self, bound: UpperBound, budget: StepBudget) -> None:
        if (value := bound.compute_value(self._task, budget)) < self.upper:
            self.evidence, self.upper = bound, value


def _search_bounds(
    H: HypothesisClass, F: HypothesisClass | None, task: ListTask, constructive: bool, deadline: Deadline
) -> tuple[LowerBound, _UpperBoundSearch]:
    F = None if task.unrestricted else F
    try:
        witness = search_largest_witness(H, F, False, Deadline(deadline.remaining / 2))
    except KeyboardInterrupt:  # before there was a witness to return
        witness = search_largest_witness(H, F, False, Deadline(0))
    lower: LowerBound = WitnessBound(witness=replace(witness.evidence, symmetries=(), star_bound=None))
    best = _UpperBoundSearch(task, constructive, target=witness.lower + 1)
    with suppress(KeyboardInterrupt):
        best.try_candidates(Deadline(deadline.remaining / 2))
        for find in (partial(find_sphere, H), partial(find_filling, task)):
            with suppress(DeadlineExceededError, EvidenceTooLargeError):
                if not best.is_done and (found := find(best.target, Deadline(deadline.remaining / 3))):
                    lower, best.target = found, found.compute_value(task, StepBudget())
        best.run_solver(deadline)
    return lower, best
