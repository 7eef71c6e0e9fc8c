"""Hypotheses, samples and distributions."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from exactstab.classes import HypothesisClass, labels
from exactstab.errors import InputError
from exactstab.kernel.classes.samples import generate_count_vectors
from exactstab.kernel.classes.table import Example
from exactstab.runtime.rationals import Number, parse_integer, parse_rational

Hypothesis = frozenset[str]
"""A function, as the set of its positive points. Iterating over a class yields its concepts so."""


class OutOfReach(InputError):
    """An exact law would take too long, or the learner does not allow one. `simulate` still works."""


def parse_hypothesis(positives: Iterable[object]) -> Hypothesis:
    if isinstance(positives, str | Mapping) or not isinstance(positives, Iterable):
        raise InputError(f"{positives!r} is no hypothesis. Give the set of its positive points.")
    return frozenset(map(str, positives))


def is_misclassified(h: Hypothesis, example: Example) -> bool:
    return (example[0] in h) != (example[1] == "+")


def parse_example(given: Any) -> Example:
    label = labels.parse_label(given[1]) if isinstance(given, tuple | list) and len(given) == 2 else None
    if label is None:
        raise InputError(f'{given!r} is no example. Give a point and a label, as in ("x", "+").')
    return str(given[0]), "+" if label == 1 else "-"


def require_realizable(H: HypothesisClass, examples: Iterable[Example]) -> None:
    examples, points = list(examples), set(H.points)
    for point, _ in examples:
        if point not in points:
            raise InputError(f"The class has no point {point!r}. Use names such as {H.points[0]!r}.")
    if not H.table().compute_version_space(examples):
        shown = ", ".join(f"({point}, {label})" for point, label in examples[:8])
        raise InputError(f"No concept agrees with all of {shown}. Label the points by one concept.")


class Sample:
    """What a learner sees. `counts` says how often each example was drawn, and holds no zero."""

    def __init__(self, counts: Mapping[Example, int], order: Callable[[], Sequence[Example]] | None = None) -> None:
        self.counts = {example: count for example, count in counts.items() if count}
        self.size = sum(self.counts.values())
        self._order = order

    @classmethod
    def from_examples(cls, examples: Iterable[tuple[object, object]]) -> Sample:
        """From examples such as ("x", "+"), in the order drawn."""
        drawn = list(map(parse_example, examples))
        if not drawn:
            raise InputError("The sample is empty. Give at least one example.")
        return cls(Counter(drawn), lambda: drawn)

    @cached_property
    def examples(self) -> Sequence[Example]:
        """In the order drawn. A learner that looks at this can be run and simulated, but not enumerated."""
        if self._order is None:
            raise OutOfReach("The learner reads the order of its sample. Have it use sample.counts, or simulate() it.")
        return self._order()

    def frequencies(self) -> dict[Example, Fraction]:
        return {example: Fraction(count, self.size) for example, count in self.counts.items()}

    def loss(self, h: Hypothesis) -> Fraction:
        return Fraction(sum(count for example, count in self.counts.items() if is_misclassified(h, example)), self.size)

    def __repr__(self) -> str:
        return f"Sample({self.counts})"


def enumerate_samples(support: Collection[Example], n: int) -> Iterator[Sample]:
    """Every sample of size `n` from `support`, in the order of `generate_count_vectors`."""
    return (Sample(dict(zip(support, counts, strict=True))) for counts in generate_count_vectors(n, len(support)))


class Distribution:
    """A distribution with rational masses on finitely many examples.

    Parameters
    ----------
    masses : mapping
        The mass of each example `(point, label)`.

    Raises
    ------
    InputError
        If a mass is negative or a rounded float, or the masses do not add up to 1.

    Examples
    --------
    >>> Distribution({("1", "+"): "1/3", ("2", "-"): "2/3"}).loss({"1", "2"})
    Fraction(2, 3)
    """

    def __init__(self, masses: Mapping[Any, Number]) -> None:
        if not isinstance(masses, Mapping):
            raise InputError('Give a distribution as a dict from examples to masses: {("x", "+"): 1}.')
        self.masses: dict[Example, Fraction] = {}
        """Those that are not zero."""
        for given, value in masses.items():
            key, mass = parse_example(given), parse_rational(value, f"The mass of {given!r}")
            if mass < 0:
                raise InputError(f"The mass of {given!r} is {mass}. Give 0 or more.")
            if mass:
                self.masses[key] = self.masses.get(key, 0) + mass
        if (total := sum(self.masses.values())) != 1:
            raise InputError(f'The masses add up to {total}. Make that 1, with fractions such as "1/3".')

    @classmethod
    def labelled(cls, concept: Iterable[object], masses: Mapping[Any, Number]) -> Distribution:
        """Masses on points, which a concept labels. It is given as the set of its positive points."""
        positives = parse_hypothesis(concept)
        return cls({(point, str(point) in positives): mass for point, mass in masses.items()})

    def loss(self, h: Iterable[object]) -> Fraction:
        positives = parse_hypothesis(h)
        return sum((mass for example, mass in self.masses.items() if is_misclassified(positives, example)), Fraction())

    def sample(self, n: int, seed: int | np.random.Generator) -> Sample:
        """n independent draws. They are put in order only if a learner asks, so n may be very large."""
        generator, support = np.random.default_rng(seed), list(self.masses)
        counts = generator.multinomial(parse_integer(n, "n"), list(map(float, self.masses.values())))
        shuffle = generator.integers(2**63)

        def shuffle_examples() -> list[Example]:
            drawn = np.random.default_rng(shuffle).permutation(np.repeat(np.arange(len(support)), counts))
            return [support[index] for index in drawn.tolist()]

        return Sample(dict(zip(support, counts.tolist(), strict=True)), shuffle_examples)

    def __repr__(self) -> str:
        return f"Distribution({ {example: str(mass) for example, mass in self.masses.items()} })"
