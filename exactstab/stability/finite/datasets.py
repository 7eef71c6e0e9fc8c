"""All datasets of n samples from a few points: as sequences or, where order does not matter, as counts.

Both classes have the same methods. Points are numbered from 0, and a slot identifies a sample that can be replaced.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from math import comb, prod

from flint import fmpq

from exactstab.errors import InputError
from exactstab.kernel.classes.samples import generate_count_vectors

type Dataset = tuple[int, ...]
type WeightedSample = tuple[int, int, int]  # a slot, the point in it, and how many samples it stands for

MAX_VALUES = 2_000_000


class SequenceDatasets:
    """A dataset lists the point of each sample."""

    def __init__(self, n: int, probabilities: Sequence[fmpq]) -> None:
        self._n, self._probabilities = n, probabilities
        value_count = max(n, len(probabilities) ** (min(n, 64) + 1))
        _validate_value_count(
            value_count, "Use a smaller n or, if the order of the samples does not matter, symmetric=True."
        )

    def __iter__(self) -> Iterator[Dataset]:
        return product(range(len(self._probabilities)), repeat=self._n)

    def list_samples(self, dataset: Dataset) -> list[WeightedSample]:
        return [(slot, point, 1) for slot, point in enumerate(dataset)]

    def replace_sample(self, dataset: Dataset, slot: int, point: int) -> Dataset:
        return (*dataset[:slot], point, *dataset[slot + 1 :])

    def compute_probability(self, dataset: Dataset) -> fmpq:
        return prod((self._probabilities[point] for point in dataset), start=fmpq(1))

    def encode_points(self, points: Sequence[int]) -> Dataset:
        return tuple(points)

    def decode_dataset(self, dataset: Dataset, names: Sequence[Hashable]) -> tuple[Hashable, ...]:
        return tuple(names[point] for point in dataset)


class CountDatasets:
    """A dataset lists how often each point occurs, and stands for all its orderings."""

    MAX_SAMPLES = 10_000  # the probabilities have about n digits each

    def __init__(self, n: int, probabilities: Sequence[fmpq]) -> None:
        self._n, self._probabilities = n, probabilities
        if n > self.MAX_SAMPLES:
            raise InputError(f"A finite model has at most {self.MAX_SAMPLES:,} samples. Use a smaller n.")
        _validate_value_count(
            len(probabilities) * comb(n + len(probabilities) - 1, n), "Use a smaller n, or fewer points."
        )

    def __iter__(self) -> Iterator[Dataset]:
        return generate_count_vectors(self._n, len(self._probabilities))

    def list_samples(self, dataset: Dataset) -> list[WeightedSample]:
        return [(point, point, count) for point, count in enumerate(dataset) if count]

    def replace_sample(self, dataset: Dataset, slot: int, point: int) -> Dataset:
        counts = list(dataset)
        counts[slot] -= 1
        counts[point] += 1
        return tuple(counts)

    def compute_probability(self, dataset: Dataset) -> fmpq:
        value, remaining = fmpq(1), self._n
        for probability, count in zip(self._probabilities, dataset, strict=True):
            value *= comb(remaining, count) * probability**count
            remaining -= count
        return value

    def encode_points(self, points: Sequence[int]) -> Dataset:
        return tuple(map(points.count, range(len(self._probabilities))))

    def decode_dataset(self, dataset: Dataset, names: Sequence[Hashable]) -> dict[Hashable, int]:
        return dict(zip(names, dataset, strict=True))


def _validate_value_count(value_count: int, remedy: str) -> None:
    if value_count > MAX_VALUES:
        raise InputError(f"The model has more than {MAX_VALUES:,} values, the limit. {remedy}")
