"""The largest instability witness: the paper's constructions first, then an exhaustive search."""

from collections.abc import Iterator
from functools import partial
from time import perf_counter
from typing import cast

from msgspec.structs import replace

from exactstab.classes import HypothesisClass
from exactstab.dimensions import find_largest_anchored_set, find_largest_hollow_star
from exactstab.dimensions.interval_search import CancellableDeadline, SearchInterval, capture_interrupt
from exactstab.dimensions.search_results import AnchoredSetResult
from exactstab.kernel.certificate import FORMAT_1
from exactstab.kernel.classes.dimensions import HollowStar
from exactstab.kernel.classes.witness import (
    StarBound,
    Witness,
    WitnessBounds,
    WitnessCertificate,
    WitnessEvidence,
    WitnessSetting,
)
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.replicability.witnesses.constructions import build_from_anchored_set, build_from_hollow_star
from exactstab.replicability.witnesses.outputs import FiniteOutputSearch, is_small
from exactstab.replicability.witnesses.results import PairsResult, build_certificate_input
from exactstab.replicability.witnesses.search import Pairs
from exactstab.results import BoundedResult


class LargestWitness(PairsResult[WitnessCertificate], BoundedResult[WitnessCertificate]):
    """A witness of size `lower`; none is larger than `upper`."""

    def _get_bounds(self) -> tuple[str, int, int]:
        return "Largest witness", self.certificate.lower, self.certificate.upper

    @property
    def size(self) -> int:
        """The size of the witness found."""
        return self.lower


def find_witness(
    H: HypothesisClass,
    *,
    proper: bool = False,
    outputs: HypothesisClass | None = None,
    literal: bool = False,
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> LargestWitness:
    """A largest instability witness (Chase, Moran and Yehudayoff 2023, Definition 6).

    A witness of size k shows that learners with these outputs have rho <= 1/(k+1), so LR >= k+1.

    Parameters
    ----------
    H : HypothesisClass
        The concept class.
    proper : bool
        Restrict the outputs to `H`. By default they are all functions.
    outputs : HypothesisClass, optional
        Restrict the outputs to this class, which is on the same points and contains `H`.
    literal : bool
        Leave the anchor out of condition (2), as the paper prints it.
    time_limit : float
        In seconds. At the limit or Ctrl-C, the result is the interval reached.

    Returns
    -------
    LargestWitness
        The bounds on the size, with the `anchor`, `plus` and `minus` of a witness of size `lower`.

    Raises
    ------
    InputError
        If `outputs` does not contain `H`, or is given with `proper`.

    Examples
    --------
    >>> from exactstab import families
    >>> find_witness(families.cube(3)).value
    2
    """
    kind, classes = build_certificate_input(H, proper, outputs)
    start = perf_counter()
    search = partial(search_largest_witness, H, H if proper else outputs, literal)
    with capture_interrupt() as interrupted:
        try:
            bounds = search(CancellableDeadline(time_limit, interrupted, lambda _: None))
        except KeyboardInterrupt:  # before there was an interval to return
            bounds = search(Deadline(0))
    found = bounds.evidence
    certificate = WitnessCertificate(
        format=FORMAT_1,
        lower=bounds.lower,
        upper=bounds.upper,
        seconds=perf_counter() - start,
        outputs=kind,
        literal=bool(literal),
        anchor=found.anchor,
        plus=found.plus,
        minus=found.minus,
        input=classes,
        evidence=WitnessEvidence(tree=found.tree, symmetries=found.symmetries, star_bound=found.star_bound),
    )
    return LargestWitness(certificate)


def search_largest_witness(
    H: HypothesisClass,
    outputs: HypothesisClass | None,
    literal: bool,
    deadline: Deadline,
    star: tuple[HollowStar, int] | None = None,
) -> WitnessBounds:
    """Not yet checked. `outputs` is None for all functions, or a class on the same points that contains H.

    `star` is a large hollow star of H and a bound on the size of any, if already computed.
    """
    table = H.table()
    setting = WitnessSetting(table, None if outputs is None else outputs.table(), literal)
    if outputs is None:
        anchored = find_largest_anchored_set(H, deadline)
        evidence = replace(build_from_anchored_set(table, anchored), symmetries=anchored.symmetries)
        upper = min(setting.counting_bound, anchored.upper)
        return WitnessBounds(lower=anchored.lower, upper=upper, evidence=evidence)

    anchored = (
        _build_empty_anchored_set(H)
        if is_small(outputs)
        else find_largest_anchored_set(H, Deadline(deadline.remaining / 4))
    )
    start = build_from_anchored_set(table, anchored)
    interval = SearchInterval[Witness | Pairs](start, lambda found: len(found.plus), setting.counting_bound)

    star_bound = None

    def generate_star_witnesses(star_deadline: Deadline) -> Iterator[Witness]:
        nonlocal star_bound
        largest, max_star_size = star or _find_large_star(H, Deadline(star_deadline.remaining / 3))
        if setting.proper and len(largest.examples) == max_star_size >= 2:
            star_bound = StarBound(star=largest, anchored=anchored.upper)
            interval.upper = min(interval.upper, star_bound.upper)
        for found in build_from_hollow_star(table, largest):
            if found.size > interval.lower and not setting.find_stray_output(found.anchor, found.plus, found.minus):
                yield found

    search = FiniteOutputSearch(H, outputs, literal, anchored.upper)
    interval.narrow_bounds(search.find_pairs_of_size, deadline, guess=generate_star_witnesses)
    best = search.build_witness(interval.best) if isinstance(interval.best, Pairs) else interval.best
    if interval.upper < setting.counting_bound:
        if star_bound and star_bound.upper == interval.upper:
            best = replace(best, star_bound=star_bound)
        else:
            best = replace(best, symmetries=search.get_symmetries())
    return WitnessBounds(lower=best.size, upper=interval.upper, evidence=best)


def _find_large_star(H: HypothesisClass, deadline: Deadline) -> tuple[HollowStar, int]:
    found = find_largest_hollow_star(H, deadline)
    return cast(HollowStar, found.build_evidence(H.points)), found.upper


def _build_empty_anchored_set(H: HypothesisClass) -> AnchoredSetResult:
    """The empty anchored set, with the counting bound."""
    anchor = 0, 0 in H.table().concepts[0]
    return AnchoredSetResult(lower=0, upper=len(H).bit_length() - 1, points=(), concepts=(0,), anchor=anchor)
