"""A data-dependent function M(s, z) on a finite domain, as in section 2 of Feldman and Vondrák (2019)."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq

from exactstab.errors import InputError
from exactstab.runtime.rationals import (
    dot_product,
    parse_fmpq,
    parse_integer,
    require_rational,
    sum_rationals,
    to_fraction,
)
from exactstab.stability.finite.datasets import CountDatasets, Dataset, SequenceDatasets
from exactstab.stability.finite.laws import Law

type Row = tuple[fmpq, ...]  # M(s, z) for one s and each z


class FiniteModel:
    """A data-dependent function M(s, z), where z and the n samples of s are drawn from a finite distribution.

    Parameters
    ----------
    function : callable
        M(s, z). It must return an integer or a Fraction.
    distribution : dict or iterable
        Maps each point to its probability, or lists equally likely points.
    n : int
        The number of samples.
    symmetric : bool
        If true, s is a dict from each point to its count. Otherwise it is a tuple of points.

    Raises
    ------
    InputError
        If `distribution` is invalid, `function` returns a float, or there are more than 2,000,000 values.

    Examples
    --------
    >>> coin = FiniteModel(lambda s, z: z, [0, 1], n=3)
    >>> coin.stability, coin.estimation_error()
    (Fraction(0, 1), Law({'1/6': '3/4', '1/2': '1/4'}))
    """

    def __init__(
        self,
        function: Callable[[Any, Any], object],
        distribution: Mapping[Any, object] | Iterable[Hashable],
        n: int,
        *,
        symmetric: bool = False,
    ) -> None:
        self.n, self.symmetric = parse_integer(n, "n"), symmetric
        self.points, self.probabilities = _read_distribution(distribution)
        self._datasets = (CountDatasets if symmetric else SequenceDatasets)(self.n, self.probabilities)
        self._rows = {dataset: self._evaluate_row(function, dataset) for dataset in self._datasets}
        self._weights = {dataset: self._datasets.compute_probability(dataset) for dataset in self._rows}

    def _evaluate_row(self, function: Callable[[Any, Any], object], dataset: Dataset) -> Row:
        values = (function(self._datasets.decode_dataset(dataset, self.points), z) for z in self.points)
        return tuple(require_rational(value, "A value of the function") for value in values)

    def __repr__(self) -> str:
        low, high = self.range
        size = f"{self.n} samples from {len(self.points)} points"
        return f"<FiniteModel: {size}, values in [{low}, {high}], stability {self.stability}>"

    def __call__(self, samples: Sequence[Hashable], z: Hashable) -> Fraction:
        """M(s, z), with the samples of s listed."""
        return to_fraction(self.get_row(samples)[self._get_point_index(z)])

    def get_row(self, samples: Sequence[Hashable]) -> Row:
        if len(samples) != self.n:
            raise InputError(f"The dataset has {len(samples)} samples. List {self.n}.")
        return self._rows[self._datasets.encode_points(list(map(self._get_point_index, samples)))]

    def _get_point_index(self, point: Hashable) -> int:
        if point not in self.points:
            raise InputError(f"{point!r} is not a point of the model. It has: {self.points}.")
        return self.points.index(point)

    # What holds on every dataset

    @property
    def range(self) -> tuple[Fraction, Fraction]:
        """The minimum and the maximum of M(s, z)."""
        rows = self._rows.values()
        return to_fraction(min(map(min, rows))), to_fraction(max(map(max, rows)))

    @cached_property
    def stability(self) -> Fraction:
        """The largest change of a value when a sample is replaced (Definition 2.1), null points included."""
        largest = fmpq(0)
        for dataset, row in self._rows.items():
            for slot, point, _ in self._datasets.list_samples(dataset):
                for other in range(point):
                    neighbor_row = self._rows[self._datasets.replace_sample(dataset, slot, other)]
                    largest = max(largest, *(abs(a - b) for a, b in zip(row, neighbor_row, strict=True)))
        return to_fraction(largest)

    @property
    def is_unbiased(self) -> bool:
        """Whether E_z M(s, z) = 0 for every s."""
        return not any(dot_product(self.probabilities, row) for row in self._rows.values())

    @property
    def leave_one_out_gap(self) -> Fraction:
        """The largest difference between the empirical mean and the leave-one-out mean (equation (5))."""
        return to_fraction(
            max(
                abs(self._compute_empirical_mean(s) - self._compute_leave_one_out_mean(s, z))
                for s, z, _ in self._generate_outcomes()
            )
        )

    # Laws

    def values(self) -> Law:
        """The law of M(s, z), for z independent of s."""
        return self.compute_law(lambda row, z: row[z])

    def compute_law(self, statistic: Callable[[Row, int], fmpq]) -> Law:
        """The law of a function of the row M(s, .) and the position of z.

        :meta private:
        """
        return Law((statistic(self._rows[s], z), mass) for s, z, mass in self._generate_outcomes())

    def signed_error(self) -> Law:
        """The law of the true mean E_z M(s, z) less the empirical mean of M(s, s_i)."""
        return Law(
            (dot_product(self.probabilities, row) - self._compute_empirical_mean(s), self._weights[s])
            for s, row in self._rows.items()
        )

    def estimation_error(self) -> Law:
        """The law of Δ, the absolute value of the signed error."""
        return abs(self.signed_error())

    def leave_one_out_error(self, block: Iterable[int] | None = None) -> Law:
        """The law of `|mean over i of L(s with z for s_i, s_i)|`, where L is `unbiased()` (Definition 2.4).

        With `block`, i runs over only those positions, counted from 0.
        """
        unbiased, slots = self.unbiased(), None if block is None else self._parse_block(block)
        return Law(
            (abs(unbiased._compute_leave_one_out_mean(s, z, slots)), mass) for s, z, mass in self._generate_outcomes()
        )

    # Related models

    def map_rows(self, transform: Callable[[Row], Iterable[fmpq]]) -> FiniteModel:
        """The model with `transform` applied to each row M(s, .).

        :meta private:
        """
        model = copy(self)
        vars(model).pop("stability", None)
        model._rows = {dataset: tuple(transform(row)) for dataset, row in self._rows.items()}
        return model

    def unbiased(self) -> FiniteModel:
        """L(s, z) = M(s, z) - E_z M(s, z)."""
        return self.map_rows(lambda row: _subtract_rows(row, [dot_product(self.probabilities, row)] * len(row)))

    def centred(self) -> FiniteModel:
        """K(s, z) = M(s, z) - φ(z), where φ(z) = E_s M(s, z), as in the proof of Lemma 3.2."""
        phi = [dot_product(self._weights.values(), column) for column in zip(*self._rows.values(), strict=True)]
        return self.map_rows(lambda row: _subtract_rows(row, phi))

    def restricted(self, fixed: Mapping[int, Hashable]) -> FiniteModel:
        """The model of the other samples, once those at some positions are fixed (proof of Lemma 3.3)."""
        for position in fixed:
            self._check_position(position)

        def evaluate_restriction(rest: Any, z: Hashable) -> Fraction:
            others = (p for p, count in rest.items() for _ in range(count)) if self.symmetric else iter(rest)
            return self([fixed[i] if i in fixed else next(others) for i in range(self.n)], z)

        distribution = dict(zip(self.points, self.probabilities, strict=True))
        return FiniteModel(evaluate_restriction, distribution, self.n - len(fixed), symmetric=self.symmetric)

    def block_identity(self, blocks: Iterable[Iterable[int]]) -> bool:
        """Whether, for every s and z, the leave-one-out mean is the average of the blocks' own, weighted
        by their sizes. Equation (7) says so of a partition, and Lemma 3.4 of the n cyclic blocks.
        """
        slots = list(map(self._parse_block, blocks))
        size = sum(map(len, slots))
        return bool(slots) and all(
            size * self._compute_leave_one_out_mean(s, z)
            == sum_rationals(len(block) * self._compute_leave_one_out_mean(s, z, block) for block in slots)
            for s, z, _ in self._generate_outcomes()
        )

    def _parse_block(self, block: Iterable[int]) -> frozenset[int]:
        if self.symmetric:
            raise InputError("Counts do not tell which samples are in a block. Leave out symmetric=True.")
        slots = frozenset(map(self._check_position, block))
        if not slots:
            raise InputError("A block is empty. Give it at least one position.")
        return slots

    def _check_position(self, position: int) -> int:
        if position not in range(self.n):
            raise InputError(f"There is no sample at position {position!r}. Count from 0 to {self.n - 1}.")
        return position

    def _generate_outcomes(self) -> Iterator[tuple[Dataset, int, fmpq]]:
        for dataset, weight in self._weights.items():
            for z, probability in enumerate(self.probabilities):
                yield dataset, z, weight * probability

    def _compute_empirical_mean(self, dataset: Dataset) -> fmpq:
        row = self._rows[dataset]
        return sum_rationals(count * row[point] for _, point, count in self._datasets.list_samples(dataset)) / self.n

    def _compute_leave_one_out_mean(self, dataset: Dataset, z: int, block: frozenset[int] | None = None) -> fmpq:
        samples = self._datasets.list_samples(dataset)
        if block:
            samples = [samples[slot] for slot in block]
        replace_sample = self._datasets.replace_sample
        values = (count * self._rows[replace_sample(dataset, slot, z)][point] for slot, point, count in samples)
        return sum_rationals(values) / (len(block) if block else self.n)


def _subtract_rows(row: Row, amounts: Iterable[fmpq]) -> Iterator[fmpq]:
    return (value - amount for value, amount in zip(row, amounts, strict=True))


def _read_distribution(distribution: Mapping[Any, object] | Iterable[Hashable]) -> tuple[tuple[Hashable, ...], Row]:
    points = tuple(distribution)
    if not points or len(set(points)) < len(points):
        raise InputError("The distribution needs at least one point, and each point once.")
    if not isinstance(distribution, Mapping):
        return points, (fmpq(1, len(points)),) * len(points)
    probabilities = tuple(parse_fmpq(distribution[point], f"The probability of {point!r}") for point in points)
    if min(probabilities) < 0 or sum_rationals(probabilities) != 1:
        listed = ", ".join(map(str, probabilities))
        raise InputError(f"The probabilities are {listed}. Give ones that are not negative and add up to 1.")
    return points, probabilities
