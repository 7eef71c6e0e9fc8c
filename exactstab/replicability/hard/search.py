"""Proposition 9 of Chase, Moran and Yehudayoff 2023, carried out on a given learner."""

from contextlib import suppress
from fractions import Fraction
from math import comb
from pathlib import Path
from time import perf_counter

import numpy as np

from exactstab.dimensions.class_result import ClassResult
from exactstab.errors import InputError
from exactstab.kernel.certificate import FORMAT_1
from exactstab.kernel.classes import hard
from exactstab.kernel.classes.hard import HardCertificate, Outcome
from exactstab.kernel.classes.witness import PairsCertificate
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.replicability.hard.output_probabilities import OutputProbabilityMap
from exactstab.replicability.hard.zeros import Vector, approximate_zeros
from exactstab.replicability.learners import Answers, Distribution, Hypothesis, Law, as_learner
from exactstab.replicability.learners.exact import can_enumerate, require_enumerable
from exactstab.replicability.learners.protocol import Rule
from exactstab.replicability.learners.samples import OutOfReach
from exactstab.replicability.witnesses.results import PairsResult
from exactstab.runtime.files import StrPath
from exactstab.runtime.rationals import Number, parse_integer, parse_proportion, to_flint, to_fraction
lazy from exactstab.report.hard_plot import plot_outputs

SEARCH_TIME_LIMIT = 60.0
MIN_TOLERANCE = Fraction(1, 10**6)
_MAX_RECORDED_ANSWERS = 100_000  # answers, for a learner whose law has a closed form
_MAX_INITIAL_MESH, _MIN_INITIAL_MESH = 1 / 4, 1 / 16


class HardDistribution(ClassResult[HardCertificate]):
    """A realizable `distribution` with the exact `law` of the learner on it. True unless left open."""

    def __init__(self, certificate: HardCertificate, law: Law, probability_map: OutputProbabilityMap) -> None:
        super().__init__(certificate)
        self.law, self._probability_map = law, probability_map

    @property
    def distribution(self) -> Distribution:
        return self.law.distribution

    @property
    def outcome(self) -> Outcome:
        """If `top` is within the bound, "unstable"; "inaccurate" if `error` is also above the tolerance."""
        return self.certificate.outcome

    @property
    def t(self) -> tuple[Fraction, ...]:
        return tuple(map(Fraction, self.certificate.t))

    @property
    def top(self) -> Fraction:
        """The largest probability of an output with a loss of at most eps."""
        return to_fraction(hard.parse_fraction(self.certificate.top))

    @property
    def error(self) -> Fraction:
        """The probability of a loss above eps."""
        return to_fraction(hard.parse_fraction(self.certificate.error))

    def __bool__(self) -> bool:
        return self.certificate.settled

    def plot(self, path: StrPath, *, force: bool = False) -> Path:
        """Draw the output probabilities over t, for a witness of size 1 or 2, as .pdf, .png or .svg."""
        return plot_outputs(
            self.certificate,
            lambda t: self._probability_map.approximate_law(self._probability_map.round_distribution(t)),
            Path(path),
            force=force,
        )


def find_hard_distribution(
    learner: Rule,
    witness: PairsResult[PairsCertificate],
    *,
    n: int,
    eps: Number,
    tolerance: Number = Fraction(1, 100),
    time_limit: float = SEARCH_TIME_LIMIT,
) -> HardDistribution:
    """Find a realizable distribution on which a learner is unstable or inaccurate.

    For a witness of size k, no output of loss at most `eps` has a probability above 1/(k+1) + `tolerance`.

    Parameters
    ----------
    learner : Learner or callable
        A function from a `Sample` to a hypothesis or a `Lottery`.
    witness : LargestWitness or WitnessCheck
        A proved witness of size k >= 1, whose outputs include the learner's.
    n : int
        The sample size.
    eps : Fraction, float or str
        The largest loss of an accurate output, below 1/(k+1).
    tolerance : Fraction, float or str
        At least 1e-6, and below k/(k+1).
    time_limit : float
        In seconds. At the limit, the search returns the best point that it has evaluated.

    Returns
    -------
    HardDistribution
        The `distribution`, the exact `law` of the learner on it, and the `outcome`.

    Raises
    ------
    InputError
        If a parameter is out of range, or the exact law is too expensive (`OutOfReach`).

    Examples
    --------
    >>> from exactstab import families, find_witness, learners
    >>> H = families.cube(2)
    >>> find_hard_distribution(learners.CubeLearner(H, "1/10"), find_witness(H), n=100, eps="1/10").outcome
    'unstable'
    """
    start, deadline = perf_counter(), Deadline(time_limit)
    if not isinstance(witness, PairsResult) or not witness:
        raise InputError("Give a witness: what find_witness returns, or what check_witness has proved.")
    probability_map = OutputProbabilityMap(as_learner(learner), witness, parse_integer(n, "n"))
    eps, tolerance, k = parse_proportion(eps, "eps"), parse_proportion(tolerance, "The tolerance"), probability_map.size
    if not k:
        raise InputError("A witness of size 0 shows no instability. Choose a class with a larger one.")
    if eps * (k + 1) >= 1:
        raise InputError(f"eps is {eps}. With a witness of size {k}, give less than 1/{k + 1}.")
    if tolerance * (k + 1) >= k:
        raise InputError(f"The tolerance {tolerance} allows any probability. Give less than {k}/{k + 1}.")
    if tolerance < MIN_TOLERANCE:
        raise InputError(f"The tolerance is below {MIN_TOLERANCE}, the limit. Give a larger one.")
    t = _find_balanced_point(probability_map, eps, tolerance, deadline)
    law, answers = _compute_exact_law(probability_map, probability_map.build_distribution(t))
    table, losses = witness.certificate.input.concepts, law.losses
    rows = {h: (to_flint(p), to_flint(losses[h])) for h, p in law.probabilities.items()}
    if unknown_points := set().union(*rows).difference(table.points):
        raise InputError(f"The learner labels {min(unknown_points)!r}, which is no point of the class. Use its names.")
    outcome, top, error = hard.derive_outcome(list(rows.values()), k, to_flint(eps), to_flint(tolerance))
    certificate = HardCertificate(
        format=FORMAT_1,
        outcome=outcome,
        size=k,
        n=probability_map.n,
        eps=str(eps),
        tolerance=str(tolerance),
        top=str(top),
        error=str(error),
        t=tuple(map(str, t)),
        distribution=tuple((*example, str(mass)) for example, mass in law.distribution.masses.items()),
        law=tuple(
            hard.OutputProbability(
                positive=tuple(sorted(h, key=table.get_point_index)), probability=str(p), loss=str(loss)
            )
            for h, (p, loss) in rows.items()
        ),
        seconds=perf_counter() - start,
        input=hard.HardTask(
            concepts=table,
            learner=probability_map.learner.name,
            anchor=witness.anchor,
            plus=witness.plus,
            minus=witness.minus,
        ),
        evidence=_serialize_answers(answers, list(rows)) if answers else None,
    )
    return HardDistribution(certificate, law, probability_map)


def _find_balanced_point(
    probability_map: OutputProbabilityMap, eps: Fraction, tolerance: Fraction, deadline: Deadline
) -> list[Fraction]:
    """A point with short decimal masses where each g_j = P_0 - P_j + delta t_j is within delta/2 of 0.

    There the parts differ by at most 3 delta, so none has more than 1/(k+1) + 3 delta.
    """
    k, delta = probability_map.size, float(tolerance) / 4
    best, best_maximum = np.zeros(k), np.inf

    def g(t: Vector) -> Vector:
        nonlocal best, best_maximum
        deadline.raise_if_expired()
        parts = probability_map.compute_part_probabilities(t, eps)
        if parts.max() < best_maximum:
            best, best_maximum = t, parts.max()
        value: Vector = parts[0] - parts[1:] + delta * t
        return value

    def round_point(t: Vector, digits: int) -> list[Fraction]:
        masses = (round(Fraction(coordinate) / (k + 1), digits) for coordinate in t)
        return [max(Fraction(-1), min(Fraction(1), mass * (k + 1))) for mass in masses]

    with suppress(DeadlineExceededError):
        for zero in approximate_zeros(g, k, min(_MAX_INITIAL_MESH, max(_MIN_INITIAL_MESH, float(eps)))):
            if abs(g(zero)).max() <= delta / 4:
                for t in (round_point(zero, digits) for digits in range(1, 16)):
                    if abs(g(np.array(t, float))).max() <= delta / 2:
                        return t
    return round_point(best, 6)


def _compute_exact_law(probability_map: OutputProbabilityMap, distribution: Distribution) -> tuple[Law, Answers | None]:
    """The law and, unless a closed form replaces them, the learner's answers."""
    learner, n, support = probability_map.learner, probability_map.n, list(distribution.masses)
    learner.validate_examples(support)
    closed = learner.closed_form(distribution, n)
    if closed and not (can_enumerate(distribution, n) and comb(n + len(support) - 1, n) <= _MAX_RECORDED_ANSWERS):
        return closed, None
    require_enumerable(distribution, n)
    try:
        answers = Answers.query_learner(learner, support, n)
    except OutOfReach:
        if closed:
            return closed, None
        raise
    return closed or answers.compute_law(distribution), answers


def _serialize_answers(answers: Answers, outputs: list[Hypothesis]) -> hard.RecordedAnswers:
    indices = {h: index for index, h in enumerate(outputs)}
    lotteries = (tuple((indices[h], str(length)) for h, length in one.pieces) for one in answers.lotteries)
    return hard.RecordedAnswers(lotteries=tuple(lotteries), chosen=tuple(answers.chosen))
