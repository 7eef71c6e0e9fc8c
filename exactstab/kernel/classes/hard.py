"""A distribution on which a learner is unstable (Chase, Moran and Yehudayoff 2023, Proposition 9).

The kernel cannot run a learner. It uses recorded answers: a distribution on outputs for each count vector.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import comb
from typing import Literal

from flint import fmpq

from exactstab.kernel.certificate import Record
from exactstab.kernel.classes import theorems
from exactstab.kernel.classes.samples import compute_group_probabilities, is_enumerable
from exactstab.kernel.classes.table import ClassTable, Example, Label, require_distinct
from exactstab.kernel.classes.theorems import ClassCertificate, UncheckedTheorem
from exactstab.kernel.errors import Rejected, require

MAX_DIGITS = 10**7
Outcome = Literal["unstable", "inaccurate", "unknown"]
_NUMERAL = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


class OutputProbability(Record, frozen=True, kw_only=True):
    positive: tuple[str, ...]
    probability: str
    loss: str


class HardTask(Record, frozen=True, kw_only=True):
    """The pairs only parametrize the distribution: no stated value requires them to be a witness."""

    concepts: ClassTable
    learner: str  # its name, which is not checked
    anchor: Example
    plus: tuple[Example, ...]
    minus: tuple[Example, ...]


class RecordedAnswers(Record, frozen=True, kw_only=True):
    lotteries: tuple[tuple[tuple[int, str], ...], ...]
    """Distributions on outputs, as pairs (index in `law`, probability)."""
    chosen: tuple[int, ...]
    """An index in `lotteries` for each of the `generate_count_vectors`, whose coordinates follow `distribution`."""


class HardCertificate(ClassCertificate, frozen=True, kw_only=True, dict=True, tag="hard"):
    """On D_t, no output of loss <= eps has a probability above `top`, and `error` is that of the others."""

    outcome: Outcome
    size: int
    n: int
    eps: str
    tolerance: str
    top: str
    error: str
    t: tuple[str, ...]
    distribution: tuple[tuple[str, Label, str], ...]
    law: tuple[OutputProbability, ...]
    seconds: float
    input: HardTask
    evidence: RecordedAnswers | None
    """None if the law comes from the learner's closed form, as the answers are too many to list."""

    @property
    def settled(self) -> bool:
        return self.outcome != "unknown"

    @cached_property
    def masses(self) -> dict[Example, fmpq]:
        return {(point, label): parse_fraction(mass) for point, label, mass in self.distribution}

    def replay_evidence(self, time_limit: float) -> list[str]:
        task, t = self.input, list(map(parse_fraction, self.t))
        task.concepts.check_invariants()
        require(
            len(t) == len(task.plus) == len(task.minus) == self.size,
            f"t needs a coordinate for each pair: size={self.size}, {len(t)=}, {len(task.plus)=}, {len(task.minus)=}",
        )
        for point, _ in task.plus + task.minus:
            task.concepts.get_point_index(point)
        require(all(abs(coordinate) <= 1 for coordinate in t), f"t is outside the cube: t={self.t!s:.80}")
        require_distinct([row[:2] for row in self.distribution], "the distribution repeats an example")
        require(
            self.masses == compute_masses(task.anchor, task.plus, task.minus, t),
            f"the distribution is not D_t: t={self.t!s:.80}",
        )
        require(
            task.concepts.compute_version_space(self.masses) != 0,
            f"the distribution is not realizable: support={[*self.masses]!s:.80}",
        )
        require(self.n >= 1, f"the sample is empty: n={self.n}")
        self._check_law()
        stability_bound = fmpq(1, self.size + 1)
        require(
            0 <= parse_fraction(self.eps) < stability_bound,
            f"eps is not from 0 to below 1/(k+1): eps={self.eps:.80}, k={self.size}",
        )
        require(
            0 <= parse_fraction(self.tolerance) < 1 - stability_bound,
            f"the tolerance is not from 0 to below k/(k+1): tolerance={self.tolerance:.80}, k={self.size}",
        )
        if self.evidence is None:
            return ["the law of the output, which comes from the learner's closed form"]
        self._check_answers(self.evidence)
        return []

    def collect_theorems(self) -> Iterable[UncheckedTheorem]:
        """Proposition 9 only guides the search: the law is computed at the distribution that it finds."""
        return [theorems.CLOSED_FORM if self.evidence is None else theorems.RECORDED_ANSWERS]

    def _check_law(self) -> None:
        outputs = [frozenset(map(self.input.concepts.get_point_index, output.positive)) for output in self.law]
        require_distinct(outputs, "the law repeats an output")
        indexed_masses = [
            (self.input.concepts.get_point_index(x), y == "+", mass) for (x, y), mass in self.masses.items()
        ]
        law = [(parse_fraction(output.probability), parse_fraction(output.loss)) for output in self.law]
        for index, (h, (probability, loss)) in enumerate(zip(outputs, law, strict=True)):
            if loss != sum(mass for x, y, mass in indexed_masses if (x in h) != y):
                raise Rejected(f"a loss is misstated: law[{index}].loss={loss!s:.80}")
            if probability <= 0:
                raise Rejected(
                    f"the law has a probability that is not positive: law[{index}].probability={probability!s:.80}"
                )
        if (total := sum(probability for probability, _ in law)) != 1:
            raise Rejected(f"the law does not add up to 1: {total=!s:.80}")
        expected = derive_outcome(law, self.size, parse_fraction(self.eps), parse_fraction(self.tolerance))
        require(
            (self.outcome, parse_fraction(self.top), parse_fraction(self.error)) == expected,
            f"the law shows otherwise: outcome={self.outcome}, top={self.top:.80}, error={self.error:.80}",
        )

    def _check_answers(self, answers: RecordedAnswers) -> None:
        masses = list(self.masses.values())
        require(
            is_enumerable(self.n, masses), f"there are too many samples to replay: n={self.n}, {len(masses)} examples"
        )
        require(
            len(answers.chosen) == comb(self.n + len(masses) - 1, self.n),
            f"a sample needs one answer: {len(answers.chosen)=}, n={self.n}",
        )
        require(
            {*answers.chosen} == {*range(len(answers.lotteries))},
            f"the answers are not the lotteries: chosen must use exactly the indices below {len(answers.lotteries)}",
        )
        law = [fmpq() for _ in self.law]
        for lottery_index, lottery_probability in compute_group_probabilities(self.n, masses, answers.chosen).items():
            entries = [(output, parse_fraction(weight)) for output, weight in answers.lotteries[lottery_index]]
            if sum(weight for _, weight in entries) != 1:
                raise Rejected(f"a lottery does not add up to 1: lotteries[{lottery_index}]")
            for output, weight in entries:
                if not 0 <= output < len(law) or weight <= 0:
                    raise Rejected(f"a lottery has an impossible piece: {output=}, probability={weight!s:.80}")
                law[output] += lottery_probability * weight
        for index, stated in enumerate(self.law):
            if law[index] != parse_fraction(stated.probability):
                raise Rejected(f"the answers give another law: law[{index}].probability={stated.probability:.80}")


def compute_masses(
    anchor: Example, plus: Sequence[Example], minus: Sequence[Example], t: Sequence[fmpq]
) -> Mapping[Example, fmpq]:
    """D_t: pair j has the mass |t_j|/(k+1), on its plus if t_j > 0, and the anchor has the rest."""
    masses = {anchor: fmpq(1)}
    for coordinate, if_positive, if_negative in zip(t, plus, minus, strict=True):
        if mass := abs(coordinate) / (len(t) + 1):
            example = if_positive if coordinate > 0 else if_negative
            masses[example] = masses.get(example, 0) + mass
            masses[anchor] -= mass
    return masses


def derive_outcome(
    law: Sequence[tuple[fmpq, fmpq]], size: int, eps: fmpq, tolerance: fmpq
) -> tuple[Outcome, fmpq, fmpq]:
    """Return `outcome`, `top` and `error` from `law`, the (probability, loss) of each output."""
    accurate = [probability for probability, loss in law if loss <= eps]
    top, error = max(accurate, default=fmpq()), 1 - sum(accurate, fmpq())
    if top > fmpq(1, size + 1) + tolerance:
        return "unknown", top, error
    return "inaccurate" if error > tolerance else "unstable", top, error


def parse_fraction(text: str) -> fmpq:
    if len(text) > MAX_DIGITS or not _NUMERAL.fullmatch(text):
        raise Rejected(f"a fraction is malformed: {text!r:.80}")
    return fmpq(text)
