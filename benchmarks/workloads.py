"""Seeded hypothesis classes for timing. The seed varies their sizes too, so no search can be tuned to them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from exactstab import HypothesisClass, families


class Workload(NamedTuple):
    number: str
    name: str
    matrix: np.ndarray
    """One row of labels for each concept."""


def generate_workloads(seed: int) -> Iterator[Workload]:
    random = np.random.default_rng(seed)

    def vary_size(size: int) -> int:
        return round(size * random.uniform(0.9, 1.1))

    def make_random(concept_count: int, point_count: int, density: float) -> tuple[str, HypothesisClass]:
        shape = vary_size(concept_count), vary_size(point_count)
        return f"random {shape[0]}x{shape[1]}, density {density}", HypothesisClass.from_rows(
            random.random(shape) < density
        )

    def make_halfplanes(point_count: int) -> tuple[str, HypothesisClass]:
        points = random.integers(10**6, size=(vary_size(point_count), 2)).tolist()
        return f"halfplanes on {len(points)} points", families.halfplanes(points)

    def make_family(name: str, *arguments: int) -> tuple[str, HypothesisClass]:
        return f"{name}:{','.join(map(str, arguments))}", getattr(families, name)(*arguments)

    classes = {
        "vc": [
            make_random(450, 52, 0.5),
            make_random(800, 38, 0.5),
            make_random(2500, 64, 0.2),
            make_halfplanes(70),
            make_family("rectangles", vary_size(10), 9),
            make_family("squares", int(random.choice([131, 137, 139, 149]))),
        ],
        "littlestone": [
            make_random(6000, 90, 0.1),
            make_halfplanes(70),
            make_family("intervals", vary_size(130)),
            make_family("rectangles", vary_size(12), 11),
            make_family("sparse", vary_size(18), 5),
        ],
        "hollow_star": [
            make_random(70, 21, 0.5),
            make_random(220, 17, 0.5),
            make_random(130, 26, 0.2),
            make_halfplanes(32),
            make_family("intervals", vary_size(48)),
        ],
    }
    for number, named_classes in classes.items():
        for name, H in named_classes:
            yield Workload(number, name, _shuffle_matrix(H.matrix(), random))


def _shuffle_matrix(matrix: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Permute concepts and points and flip labels. No number changes, and the order gives no hint."""
    shuffled = random.permutation(random.permutation(matrix), axis=1)
    return shuffled ^ (random.random(matrix.shape[1]) < 0.5)
