"""Projected gradient descent in rationals, against Lemma 4.3 of Feldman and Vondrák (2019)."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq

from exactstab.errors import InputError
from exactstab.runtime.rationals import parse_fmpq, require_rational, sum_rationals, to_fraction
from exactstab.stability.finite.models import FiniteModel

type _Vector = list[fmpq]


class GradientDescent:
    """The update `w <- proj(w - sum over i of rates[t][i] * gradient(w, s_i))` of equation (9), in rationals.

    Parameters
    ----------
    loss, gradient : callable
        Functions of w and a point. w is a Fraction, or a tuple of them if `start` is a tuple.
    rates : list of lists
        `rates[t][i]` is the rate of sample i at step t.
    start : number or tuple
        The first iterate.
    box : pair
        Each coordinate is projected to this interval, since a projection to a ball is not rational.

    Raises
    ------
    InputError
        If `rates` is ragged or has a negative entry, or `start` is outside `box`.

    Examples
    --------
    >>> descent = GradientDescent(lambda w, z: (w - z)**2 / 4, lambda w, z: (w - z) / 2, [[1, 0], [0, 1]])
    >>> descent.model([-1, 1]).stability <= descent.stability_bound
    True
    """

    def __init__(
        self,
        loss: Callable[[Any, Any], object],
        gradient: Callable[[Any, Any], Any],
        rates: Iterable[Iterable[object]],
        *,
        start: object = 0,
        box: tuple[object, object] = (-1, 1),
    ) -> None:
        self._loss, self._gradient = loss, gradient
        self._rates = [[parse_fmpq(rate, "A rate") for rate in step] for step in rates]
        if len(set(map(len, self._rates))) != 1 or any(rate < 0 for step in self._rates for rate in step):
            raise InputError("Give one or more steps, each with a rate, 0 or more, for every sample.")
        self.n = len(self._rates[0])
        self._is_scalar = not isinstance(start, tuple | list)
        self._start = [parse_fmpq(x, "The start") for x in (start if isinstance(start, tuple | list) else [start])]
        self._low, self._high = (parse_fmpq(end, "An end of the box") for end in box)
        if not all(self._low <= x <= self._high for x in self._start):
            raise InputError(f"The start is outside the box [{self._low}, {self._high}]. Move it inside.")

    @property
    def stability_bound(self) -> Fraction:
        """Twice the largest total rate of a sample. Lemma 4.3 says that the stability is at most this, if
        the losses are convex, 1-Lipschitz and `smoothness_allowed`-smooth.
        """
        return to_fraction(2 * max(map(sum_rationals, zip(*self._rates, strict=True))))

    @property
    def smoothness_allowed(self) -> Fraction | None:
        """The largest σ for which no step's total rate is above 2/σ; None if all the rates are 0."""
        largest = max(map(sum_rationals, self._rates))
        return to_fraction(2 / largest) if largest else None

    def iterates(self, samples: Sequence[Hashable]) -> list[Any]:
        """Return w_0, ..., w_T for the dataset `samples`."""
        if len(samples) != self.n:
            raise InputError(f"There are rates for {self.n} samples, and the dataset has {len(samples)}.")
        path = [self._start]
        for rates in self._rates:
            w = path[-1]
            for rate, sample in zip(rates, samples, strict=True):
                if rate:
                    w = [x - rate * g for x, g in zip(w, self._evaluate_gradient(path[-1], sample), strict=True)]
            path.append([min(max(x, self._low), self._high) for x in w])
        return list(map(self._convert_vector, path))

    def model(self, distribution: Mapping[Any, object] | Iterable[Hashable]) -> FiniteModel:
        """M(s, z), the loss at z of the last iterate on s."""
        get_last_iterate = lru_cache(maxsize=1)(lambda samples: self.iterates(samples)[-1])
        return FiniteModel(lambda samples, z: self._loss(get_last_iterate(samples), z), distribution, self.n)

    def _evaluate_gradient(self, w: _Vector, sample: Hashable) -> _Vector:
        gradient = self._gradient(self._convert_vector(w), sample)
        parts = list(gradient) if isinstance(gradient, Iterable) else [gradient]
        if len(parts) != len(w):
            raise InputError(f"The gradient has {len(parts)} coordinates. Give {len(w)}, as the start has.")
        return [require_rational(part, "A value of the gradient") for part in parts]

    def _convert_vector(self, w: _Vector) -> Fraction | tuple[Fraction, ...]:
        return to_fraction(w[0]) if self._is_scalar else tuple(map(to_fraction, w))
