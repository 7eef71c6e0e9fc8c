"""One number of a class as a checked result, and the steps that `analyze` shares."""

from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

from exactstab.classes import HypothesisClass
from exactstab.dimensions.class_result import ClassResult
from exactstab.dimensions.search_results import SearchResult
from exactstab.errors import InputError
from exactstab.kernel.certificate import FORMAT_1, Record
from exactstab.kernel.classes.analysis import AnalysisCertificate, AnalysisEvidence, Name, NumberBounds
from exactstab.kernel.classes.dimensions import label_points
from exactstab.kernel.classes.table import Example
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.report.kinds.analysis import TITLES, format_sign_pattern, format_tree_path
from exactstab.results import BoundedResult
lazy from exactstab.dimensions import reference_solvers
lazy from exactstab.dimensions.littlestone import find_deepest_mistake_tree
lazy from exactstab.dimensions.stars import find_largest_hollow_star, find_largest_star
lazy from exactstab.dimensions.teaching import find_teaching_sets
lazy from exactstab.dimensions.vc import find_largest_shattered_set

ENGINES = ("native", "z3")


class Measurement(NamedTuple):
    """The bounds and the evidence from one search, before the kernel checks them."""

    bounds: NumberBounds
    evidence: Record


Search = Callable[[Deadline], tuple[int, int, Record]]


def check_request(H: HypothesisClass, engine: str, time_limit: float) -> None:
    Deadline(time_limit)
    if not isinstance(H, HypothesisClass):
        remedy = "Build one with HypothesisClass.from_rows, from_sets or read."
        raise InputError(f"Expected a HypothesisClass, not {type(H).__name__}. {remedy}")
    if engine not in ENGINES:
        raise InputError(f"There is no engine {engine!r}. Choose {' or '.join(ENGINES)}.")
    if engine == "z3":
        reference_solvers.check_class_size(H)


def _load_search(name: Name, engine: str, max_size: int | None) -> Callable[[HypothesisClass, Deadline], SearchResult]:
    """Resolve the lazy import of one search, which compiles it."""
    match name, engine:
        case "vc", "z3":
            return reference_solvers.find_largest_shattered_set
        case "littlestone", "z3":
            return reference_solvers.find_deepest_mistake_tree
        case "hollow_star", "z3":
            return reference_solvers.find_largest_hollow_star
        case "littlestone", _:
            return find_deepest_mistake_tree
        case "hollow_star", _:
            return partial(find_largest_hollow_star, max_size=max_size)
        case "star", _:
            return find_largest_star
        case "teaching", _:
            return find_teaching_sets
    return partial(find_largest_shattered_set, max_size=max_size)


def prepare_search(name: Name, H: HypothesisClass, engine: str, max_size: int | None = None) -> Search:
    """Load the search for `name` before its deadline starts. `max_size` is a known upper bound."""
    find = _load_search(name, engine, max_size)

    def run_search(deadline: Deadline) -> tuple[int, int, Record]:
        searched_class = H.dual() if name == "dual_vc" else H
        result = find(searched_class, deadline)
        return result.lower, result.upper, result.build_evidence(searched_class.points)

    return run_search


def measure_search(search: Search, deadline: Deadline) -> Measurement:
    start = perf_counter()
    try:
        lower, upper, evidence = search(deadline)
    except KeyboardInterrupt:  # before the search had an interval to return
        lower, upper, evidence = search(Deadline(0))
    return Measurement(NumberBounds(lower=lower, upper=upper, seconds=perf_counter() - start), evidence)


def build_certificate(H: HypothesisClass, numbers: Mapping[Name, Measurement]) -> AnalysisCertificate:
    evidence: dict[str, Any] = {name: number.evidence for name, number in numbers.items()}
    return AnalysisCertificate(
        format=FORMAT_1,
        concepts=len(H),
        points=len(H.points),
        results={name: number.bounds for name, number in numbers.items()},
        input=H.table(),
        evidence=AnalysisEvidence(**evidence),
    )


class ClassNumber(ClassResult[AnalysisCertificate], BoundedResult[AnalysisCertificate]):
    """A number of a class."""

    @property
    def name(self) -> Name:
        return next(iter(self.certificate.results))

    def _get_bounds(self) -> tuple[str, int, int]:
        bounds = self.certificate.results[self.name]
        return TITLES[self.name], bounds.lower, bounds.upper

    @property
    def seconds(self) -> float:
        """The duration of the search, without the kernel's check."""
        return self.certificate.results[self.name].seconds

    @property
    def evidence(self) -> Any:
        """The serialized evidence for this number."""
        return getattr(self.certificate.evidence, self.name)

    @property
    def _concepts(self) -> list[str]:
        return [self.certificate.get_table(self.name).names[concept] for concept in self.evidence.concepts]


class VCDimension(ClassNumber):
    """A VC dimension with a shattered set. For the dual VC dimension, the class is transposed."""

    @property
    def shattered_set(self) -> tuple[str, ...]:
        return tuple(self.evidence.points)

    @property
    def patterns(self) -> dict[str, str]:
        """A concept for each pattern on the shattered set, such as "+-+"."""
        return {format_sign_pattern(number, self.lower): name for number, name in enumerate(self._concepts)}


class LittlestoneDimension(ClassNumber):
    @property
    def mistake_tree(self) -> dict[str, str]:
        """The point to ask after each sequence of labels, from "" at the root to such as "+-"."""
        return {format_tree_path(node): point for node, point in enumerate(self.evidence.points, 1)}

    @property
    def leaves(self) -> dict[str, str]:
        """A concept for each full sequence of labels."""
        return {format_tree_path(node): name for node, name in enumerate(self._concepts, 1 << self.lower)}


class _StarNumberBase(ClassNumber):
    @property
    def neighbours(self) -> dict[Example, str]:
        """For each example, a concept that errs on it alone."""
        return dict(zip(self.evidence.examples, self._concepts, strict=True))


class HollowStarNumber(_StarNumberBase):
    @property
    def hollow_star(self) -> tuple[Example, ...]:
        return tuple(self.evidence.examples)


class StarNumber(_StarNumberBase):
    @property
    def star(self) -> tuple[Example, ...]:
        return tuple(self.evidence.examples)

    @property
    def centre(self) -> str:
        """A concept that agrees with the whole star."""
        return self.certificate.input.names[int(self.evidence.centre)]


class TeachingDimension(ClassNumber):
    @property
    def hardest(self) -> str:
        """A concept that needs `lower` examples."""
        return self.certificate.input.names[int(self.evidence.hardest)]

    @property
    def teaching_sets(self) -> dict[str, tuple[Example, ...]]:
        """At most `upper` examples for each concept, not always the fewest. May be empty."""
        table = self.certificate.input
        return {table.names[h]: tuple(label_points(table, h, points)) for h, points in enumerate(self.evidence.sets)}


RESULT_TYPES: dict[Name, type[ClassNumber]] = {
    "vc": VCDimension,
    "littlestone": LittlestoneDimension,
    "hollow_star": HollowStarNumber,
    "dual_vc": VCDimension,
    "star": StarNumber,
    "teaching": TeachingDimension,
}


def _compute_number[Kind: ClassNumber](
    result_type: type[Kind], name: Name, H: HypothesisClass, engine: str, time_limit: float
) -> Kind:
    check_request(H, engine, time_limit)
    search = prepare_search(name, H, engine)
    return result_type(build_certificate(H, {name: measure_search(search, Deadline(time_limit))}))


def vc_dimension(H: HypothesisClass, *, engine: str = "native", time_limit: float = DEFAULT_TIME_LIMIT) -> VCDimension:
    """Compute the size of a largest shattered set.

    Parameters
    ----------
    H : HypothesisClass
        The class.
    engine : {"native", "z3"}
        "z3" uses an independent reference solver, for at most 262,144 concepts times points.
    time_limit : float
        In seconds. A timeout or Ctrl-C returns the interval reached.

    Returns
    -------
    VCDimension
        `lower`, `upper` and `value`, with `shattered_set` and `patterns`.

    Raises
    ------
    InputError
        If an argument is invalid, or `H` is too large for `engine`.

    Examples
    --------
    >>> from exactstab import families
    >>> vc_dimension(families.intervals(6)).value
    2
    """
    return _compute_number(VCDimension, "vc", H, engine, time_limit)


def littlestone_dimension(
    H: HypothesisClass, *, engine: str = "native", time_limit: float = DEFAULT_TIME_LIMIT
) -> LittlestoneDimension:
    """Compute the depth of a deepest complete mistake tree (Littlestone, 1988).

    Parameters
    ----------
    H : HypothesisClass
        The class.
    engine : {"native", "z3"}
        "z3" uses an independent reference solver, for at most 262,144 concepts times points.
    time_limit : float
        In seconds. A timeout or Ctrl-C returns the interval reached.

    Returns
    -------
    LittlestoneDimension
        `lower`, `upper` and `value`, with `mistake_tree` and `leaves`.

    Raises
    ------
    InputError
        If an argument is invalid, or `H` is too large for `engine`.

    Examples
    --------
    >>> from exactstab import families
    >>> littlestone_dimension(families.thresholds(8)).value
    3
    """
    return _compute_number(LittlestoneDimension, "littlestone", H, engine, time_limit)


def hollow_star_number(
    H: HypothesisClass, *, engine: str = "native", time_limit: float = DEFAULT_TIME_LIMIT
) -> HollowStarNumber:
    """Compute the size of a largest minimal unrealizable set of examples (Bousquet et al., 2020).

    The two examples on one point count as such a set, so the full cube has 2. A single concept has 1.

    Parameters
    ----------
    H : HypothesisClass
        The class.
    engine : {"native", "z3"}
        "z3" uses an independent reference solver, for at most 262,144 concepts times points.
    time_limit : float
        In seconds. A timeout or Ctrl-C returns the interval reached.

    Returns
    -------
    HollowStarNumber
        `lower`, `upper` and `value`, with `hollow_star` and `neighbours`.

    Raises
    ------
    InputError
        If an argument is invalid, or `H` is too large for `engine`.

    Examples
    --------
    >>> from exactstab import families
    >>> hollow_star_number(families.singletons(5)).value
    5
    """
    return _compute_number(HollowStarNumber, "hollow_star", H, engine, time_limit)


def dual_vc_dimension(H: HypothesisClass, *, time_limit: float = DEFAULT_TIME_LIMIT) -> VCDimension:
    """Compute the VC dimension of the transposed class, whose points are the concepts of `H`.

    Parameters
    ----------
    H : HypothesisClass
        The class.
    time_limit : float
        In seconds. A timeout or Ctrl-C returns the interval reached.

    Returns
    -------
    VCDimension
        `lower`, `upper` and `value`, with `shattered_set` and `patterns` in the transposed class.

    Raises
    ------
    InputError
        If an argument is invalid.

    Examples
    --------
    >>> from exactstab import families
    >>> dual_vc_dimension(families.cube(4)).value
    2
    """
    return _compute_number(VCDimension, "dual_vc", H, "native", time_limit)


def star_number(H: HypothesisClass, *, time_limit: float = DEFAULT_TIME_LIMIT) -> StarNumber:
    """Compute the size of a largest realizable sample that stays realizable when any one label is flipped.

    Parameters
    ----------
    H : HypothesisClass
        The class.
    time_limit : float
        In seconds. A timeout or Ctrl-C returns the interval reached.

    Returns
    -------
    StarNumber
        `lower`, `upper` and `value`, with `star`, `centre` and `neighbours`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Examples
    --------
    >>> from exactstab import families
    >>> star_number(families.singletons(5)).value
    4
    """
    return _compute_number(StarNumber, "star", H, "native", time_limit)


def teaching_dimension(H: HypothesisClass, *, time_limit: float = DEFAULT_TIME_LIMIT) -> TeachingDimension:
    """Compute the maximum, over the concepts, of the size of a smallest teaching set (Goldman and Kearns, 1995).

    Parameters
    ----------
    H : HypothesisClass
        The class.
    time_limit : float
        In seconds. A timeout or Ctrl-C returns the interval reached.

    Returns
    -------
    TeachingDimension
        `lower`, `upper` and `value`, with `hardest` and `teaching_sets`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Examples
    --------
    >>> from exactstab import families
    >>> teaching_dimension(families.thresholds(8)).value
    2
    """
    return _compute_number(TeachingDimension, "teaching", H, "native", time_limit)
