"""Finite models with losses in [0, 1], among them some built to have a large estimation error."""

from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import strategies as st

from exactstab import FiniteModel


def create_coin_model(n):
    return FiniteModel(lambda counts, z: z, [0, 1], n, symmetric=True)


def create_agreement_model(n, gamma, probabilities=("1/2", "1/2")):
    """The loss at z falls by gamma with every sample that agrees with z."""
    distribution = dict(enumerate(map(Fraction, probabilities)))

    def compute_loss(counts, z):
        return min(1, max(0, Fraction(1, 2) - gamma * (counts[z] - n * distribution[z])))

    return FiniteModel(compute_loss, distribution, n, symmetric=True)


def create_memorizing_model(n, points):
    return FiniteModel(lambda counts, z: int(counts[z] == 0), range(points), n, symmetric=True)


def create_order_dependent_model(n):
    """The loss at z is the weight of the samples that agree with z, and sample i has the weight 2^-(i + 1)."""

    def compute_loss(samples, z):
        return sum(Fraction(sample == z, 2 ** (index + 1)) for index, sample in enumerate(samples))

    return FiniteModel(compute_loss, {0: "1/6", 1: "1/3", 2: "1/2"}, n)


@st.composite
def draw_noisy_model(draw, n=3):
    """A function of z, plus noise that depends on the order of the samples. Points may have probability 0."""
    weights = [draw(st.integers(1, 4)), *draw(st.lists(st.integers(0, 4), min_size=1, max_size=2))]
    noise, points = Fraction(1, draw(st.sampled_from([4, 1, 30]))), range(len(weights))
    keys = [*points, *product(product(points, repeat=n), points)]
    digits = draw(st.binary(min_size=len(keys), max_size=len(keys)))
    table = {key: Fraction(digit % 7, 6) for key, digit in zip(keys, digits, strict=True)}
    distribution = {point: Fraction(weight, sum(weights)) for point, weight in enumerate(weights)}
    return FiniteModel(lambda s, z: (1 - noise) * table[z] + noise * table[s, z], distribution, n)


@cache
def list_hard_models():
    return [
        *map(create_coin_model, (1, 2, 7, 400)),
        create_agreement_model(5, Fraction(1, 3)),
        create_agreement_model(100, Fraction(1, 10)),
        create_agreement_model(400, Fraction(1, 20)),
        create_agreement_model(400, Fraction(1, 400)),
        create_agreement_model(300, Fraction(1, 10), ("1/50", "49/50")),
        create_agreement_model(60, Fraction(1, 12), ("1/3", "1/3", "1/3")),
        create_memorizing_model(3, 9),
    ]
