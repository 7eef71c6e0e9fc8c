"""What a learner is: a function from a `Sample` to a hypothesis or, if it is randomized, to a `Lottery`."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from random import Random

from exactstab.classes import HypothesisClass
from exactstab.errors import InputError
from exactstab.kernel.classes.table import Example
from exactstab.replicability.learners.law import Law
from exactstab.replicability.learners.samples import (
    Distribution,
    Hypothesis,
    Sample,
    parse_hypothesis,
    require_realizable,
)
from exactstab.runtime.rationals import Number, parse_rational


@dataclass(frozen=True, init=False)
class Lottery:
    """Hypotheses with their probabilities.

    The internal randomness is one uniform r in [0, 1). The pieces divide that interval in the order given,
    which matters only to runs that share their randomness.
    """

    pieces: tuple[tuple[Hypothesis, Fraction], ...]

    def __init__(self, pieces: Iterable[tuple[Iterable[object], Number]]) -> None:
        merged: list[tuple[Hypothesis, Fraction]] = []
        for positives, value in pieces.items() if isinstance(pieces, Mapping) else pieces:
            h, length = parse_hypothesis(positives), parse_rational(value, "A probability in a lottery")
            if length < 0:
                raise InputError(f"A lottery has the probability {length}. Give 0 or more.")
            if merged and merged[-1][0] == h:
                length += merged.pop()[1]
            if length:
                merged.append((h, length))
        if (total := sum(length for _, length in merged)) != 1:
            raise InputError(f"A lottery's probabilities add up to {total}. Make that 1, using Fraction.")
        object.__setattr__(self, "pieces", tuple(merged))

    def select_output(self, r: Fraction) -> Hypothesis:
        for h, length in self.pieces[:-1]:
            r -= length
            if r < 0:
                return h
        return self.pieces[-1][0]


type Answer = Lottery | Iterable[object]
type Rule = Callable[[Sample], Answer]


class Learner:
    """A rule that can be run with a seed. Subclasses define `__call__`; `as_learner` wraps a function."""

    concepts: HypothesisClass | None = None
    """If set, input that this class does not realize is refused."""

    def __call__(self, sample: Sample) -> Answer:
        raise NotImplementedError

    @property
    def name(self) -> str:
        return type(self).__name__

    def get_lottery(self, sample: Sample) -> Lottery:
        answer = self(sample)
        return answer if isinstance(answer, Lottery) else Lottery([(answer, 1)])

    def run(self, sample: Sample | Iterable[tuple[object, object]], seed: int = 0) -> Hypothesis:
        """The output on one sample. Equal seeds give equal internal randomness."""
        sample = sample if isinstance(sample, Sample) else Sample.from_examples(sample)
        self.validate_examples(sample.counts)
        return self.draw_output(sample, Random(seed))

    def draw_output(self, sample: Sample, randomness: Random) -> Hypothesis:
        """Override this if the internal randomness is more than a lottery."""
        return self.get_lottery(sample).select_output(Fraction(randomness.random()))

    def closed_form(self, distribution: Distribution, n: int) -> Law | None:
        """Override this if the law can be computed without enumerating every vector of counts."""
        return None

    def validate_examples(self, examples: Iterable[Example]) -> None:
        if self.concepts is not None:
            require_realizable(self.concepts, examples)

    def __repr__(self) -> str:
        return f"<{self.name}>"


class _FunctionLearner(Learner):
    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    def __call__(self, sample: Sample) -> Answer:
        return self._rule(sample)

    @property
    def name(self) -> str:
        return getattr(self._rule, "__name__", type(self._rule).__name__)


def as_learner(rule: Rule) -> Learner:
    """Make a function a `Learner`. It also serves as a decorator.

    Parameters
    ----------
    rule : callable
        A function from a `Sample` to a hypothesis or a `Lottery`.

    Returns
    -------
    Learner
        `rule` itself if it is one.

    Raises
    ------
    InputError
        If `rule` is a class or is not callable.

    Examples
    --------
    >>> as_learner(lambda sample: {"x"}).run([("x", "+")])
    frozenset({'x'})
    """
    if isinstance(rule, type) or not callable(rule):
        raise InputError(f"{rule!r} is no learner. Give a function of a sample, or an instance of Learner.")
    return rule if isinstance(rule, Learner) else _FunctionLearner(rule)


def level_sets[Key: Hashable](
    values: Mapping[Key, Fraction], top: Fraction
) -> Iterator[tuple[frozenset[Key], Fraction]]:
    """For a cutoff uniform on (0, `top`], yield each set of the keys that reach it, with its probability.

    Parameters
    ----------
    values : mapping
        A rational for each key.
    top : Fraction
        The largest cutoff.

    Returns
    -------
    iterator of (frozenset, Fraction)
        In the order of an increasing cutoff.

    Examples
    --------
    >>> list(level_sets({"x": Fraction(1, 4)}, Fraction(1)))
    [(frozenset({'x'}), Fraction(1, 4)), (frozenset(), Fraction(3, 4))]
    """
    levels = [Fraction(), *sorted({value for value in values.values() if 0 < value < top}), top]
    for low, high in pairwise(levels):
        yield frozenset(key for key, value in values.items() if value >= high), (high - low) / top
