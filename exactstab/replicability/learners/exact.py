"""Exact laws: by a learner's closed form, or by running it on every vector of counts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq

from exactstab.errors import InputError
from exactstab.kernel.classes.samples import MAX_VECTORS, compute_group_probabilities, is_enumerable
from exactstab.kernel.classes.table import Example
from exactstab.replicability.learners.law import Law, Slice
from exactstab.replicability.learners.protocol import Learner, Lottery, Rule, as_learner
from exactstab.replicability.learners.samples import Distribution, Hypothesis, OutOfReach, enumerate_samples
from exactstab.runtime.rationals import parse_integer, to_flint

_RECHECK_INTERVAL = 7  # samples between repeated calls, which detect a learner that has randomness of its own


def exact_law(learner: Rule, distribution: Distribution, n: int) -> Law:
    """The law of the output on n examples, with the internal randomness integrated exactly.

    Parameters
    ----------
    learner : Learner or callable
        A function from a `Sample` to a hypothesis or a `Lottery`.
    distribution : Distribution
        The distribution of the examples.
    n : int
        The sample size.

    Returns
    -------
    Law
        The probability of each output, and the measures of stability.

    Raises
    ------
    OutOfReach
        Before the work starts, if it would take more than about a minute.

    Examples
    --------
    >>> from exactstab import families, learners
    >>> D = Distribution({("1", "+"): "1/2", ("2", "+"): "1/2"})
    >>> exact_law(learners.ERM(families.cube(2)), D, n=3).stability
    Fraction(3, 4)
    """
    learner, n = prepare_learner(learner, distribution), parse_integer(n, "n")
    if law := learner.closed_form(distribution, n):
        return law
    require_enumerable(distribution, n)
    return Answers.query_learner(learner, list(distribution.masses), n).compute_law(distribution)


def prepare_learner(rule: Rule, distribution: Distribution) -> Learner:
    """The rule as a learner, which has accepted the distribution."""
    if not isinstance(distribution, Distribution):
        raise InputError(f"{distribution!r} is no Distribution. Write Distribution({{example: mass, ...}}).")
    learner = as_learner(rule)
    learner.validate_examples(distribution.masses)
    return learner


def can_enumerate(distribution: Distribution, n: int) -> bool:
    return is_enumerable(n, list(map(to_flint, distribution.masses.values())))


def require_enumerable(distribution: Distribution, n: int) -> None:
    if not can_enumerate(distribution, n):
        raise OutOfReach(
            f"The exact law on {len(distribution.masses)} examples at n = {n:,} is out of reach: the limit "
            f"is {MAX_VECTORS:,} vectors of counts, and fewer if n is large. Lower n, or simulate()."
        )


@dataclass(frozen=True)
class Answers:
    """A learner on all samples of size n from some examples. One table serves every distribution on them."""

    support: Sequence[Example]
    n: int
    lotteries: Sequence[Lottery]
    chosen: Sequence[int]
    """For each of the `generate_count_vectors`, the index of its lottery."""

    @classmethod
    def query_learner(cls, learner: Learner, support: Sequence[Example], n: int) -> Answers:
        indices: dict[Lottery, int] = {}
        chosen = []
        for sample_index, sample in enumerate(enumerate_samples(support, n)):
            lottery, next_index = learner.get_lottery(sample), len(indices)
            chosen.append(indices.setdefault(lottery, next_index))
            if (chosen[-1] == next_index or sample_index % _RECHECK_INTERVAL == 0) and learner.get_lottery(
                sample
            ) != lottery:
                raise InputError(
                    f"{learner.name} gave two answers on {sample}. "
                    "Have it return a Lottery in place of drawing at random itself."
                )
        return cls(support, n, list(indices), chosen)

    def compute_law(self, distribution: Distribution) -> Law:
        if not distribution.masses.keys() <= set(self.support):
            raise InputError("The distribution has an example that the table lacks. Make another table.")
        masses = [to_flint(distribution.masses[e]) if e in distribution.masses else fmpq() for e in self.support]
        return Law.from_slices(
            distribution, self.n, self._generate_slices(compute_group_probabilities(self.n, masses, self.chosen))
        )

    def _generate_slices(self, weights: dict[int, fmpq]) -> Iterator[Slice]:
        """Sweep r from 0 to 1. A lottery moves its weight to another output where one of its pieces ends."""
        moves: dict[fmpq, list[tuple[Hypothesis, fmpq]]] = defaultdict(list)
        for index, weight in weights.items():
            r = fmpq()
            for h, length in self.lotteries[index].pieces:
                moves[r].append((h, weight))
                r += to_flint(length)
                moves[r].append((h, -weight))
        law: dict[Hypothesis, fmpq] = defaultdict(fmpq)
        for start, end in pairwise(sorted(moves)):
            for h, change in moves[start]:
                law[h] += change
            yield end - start, dict(law)
