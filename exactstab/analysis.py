"""Several numbers of a class in one certificate."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import cast

import msgspec

from exactstab.classes import HypothesisClass
from exactstab.dimensions.class_result import ClassResult
from exactstab.dimensions.interval_search import CancellableDeadline, capture_interrupt
from exactstab.dimensions.names import parse_name_list
from exactstab.dimensions.numbers import (
    RESULT_TYPES,
    ClassNumber,
    Measurement,
    Search,
    build_certificate,
    check_request,
    measure_search,
    prepare_search,
)
from exactstab.kernel.certificate import Record
from exactstab.kernel.classes.analysis import NAMES, UPPER_BOUND_RULES, AnalysisCertificate, AnalysisEvidence, Name
from exactstab.kernel.classes.dimensions import HollowStar
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
lazy from exactstab.replicability.witnesses.largest import search_largest_witness

_SEARCH_ORDER = ("littlestone", "vc", "star", *NAMES)  # a number precedes those that it bounds

Progress = Callable[[Name, tuple[int, int] | None], None]


class Analysis(ClassResult[AnalysisCertificate]):
    """The numbers of a class by name, as in `analysis["vc"].value`."""

    def __getitem__(self, name: str) -> ClassNumber:
        (key,), certificate = parse_names(name), self.certificate
        if key not in certificate.results:
            raise KeyError(f"{key} was not among the numbers asked for")
        evidence = AnalysisEvidence(**{key: getattr(certificate.evidence, key)})
        single_certificate = msgspec.structs.replace(
            certificate, results={key: certificate.results[key]}, evidence=evidence
        )
        return RESULT_TYPES.get(key, ClassNumber)(single_certificate)

    def __iter__(self) -> Iterator[Name]:
        return iter(self.certificate.results)


def analyze(
    H: HypothesisClass,
    only: str | Iterable[str] | None = None,
    *,
    engine: str = "native",
    time_limit: float = DEFAULT_TIME_LIMIT,
    progress: Progress = lambda *_: None,
) -> Analysis:
    """Compute several numbers of a class in one certificate.

    Parameters
    ----------
    H : HypothesisClass
        The class.
    only : str or iterable of str, optional
        The names of the numbers, such as "vc,star". The default is vc, littlestone, hollow_star, witness and
        proper_witness. The others are dual_vc, star and teaching.
    engine : {"native", "z3"}
        "z3" computes vc, littlestone and hollow_star with independent reference solvers, for at most 262,144
        concepts times points.
    time_limit : float
        In seconds, for each number. A timeout ends one search and Ctrl-C ends all; both return the intervals reached.
    progress : callable
        Called with `(name, None)` when a search starts, and with `(name, (lower, upper))` for each new interval.

    Returns
    -------
    Analysis
        The result for each number, indexed by name.

    Raises
    ------
    InputError
        If an argument is invalid, or `H` is too large for `engine`.

    Examples
    --------
    >>> from exactstab import families
    >>> analysis = analyze(families.singletons(5), "vc,hollow_star")
    >>> analysis["vc"].value, analysis["hollow_star"].value
    (1, 5)
    """
    names = parse_names(only)
    check_request(H, engine, time_limit)
    numbers: dict[Name, Measurement] = {}
    with capture_interrupt() as interrupted:
        for name in sorted(names, key=_SEARCH_ORDER.index):
            search = _prepare_search(name, H, engine, numbers)
            progress(name, None)
            numbers[name] = measure_search(
                search, CancellableDeadline(time_limit, interrupted, partial(progress, name))
            )
    return Analysis(build_certificate(H, {name: numbers[name] for name in names}))


def parse_names(only: str | Iterable[str] | None) -> list[Name]:
    """Parse `only`, such as "vc,hollow-star", and return the names in report order."""
    return list(parse_name_list(only, NAMES))


def _prepare_search(name: Name, H: HypothesisClass, engine: str, measurements: dict[Name, Measurement]) -> Search:
    if name in RESULT_TYPES:
        other, offset = UPPER_BOUND_RULES.get(name, (None, 0))
        return prepare_search(
            name, H, engine, measurements[other].bounds.upper + offset if other in measurements else None
        )
    find = search_largest_witness  # loads the search now, so that compiling it is outside the time limit
    hollow = measurements.get("hollow_star")
    star = (cast(HollowStar, hollow.evidence), hollow.bounds.upper) if hollow else None

    def run_search(deadline: Deadline) -> tuple[int, int, Record]:
        bounds = find(H, H if name == "proper_witness" else None, False, deadline, star)
        return bounds.lower, bounds.upper, bounds.evidence

    return run_search
