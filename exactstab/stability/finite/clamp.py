"""The adaptive clamp of Lemma 3.1 of Feldman and Vondrák (2019), computed exactly."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import pairwise

from flint import fmpq

from exactstab.errors import InputError
from exactstab.runtime.rationals import dot_product, parse_fmpq, to_fraction
from exactstab.stability.finite.models import FiniteModel, Row


class AdaptiveClamp:
    """An unbiased K(s, z), clamped to [b_s - w, b_s + w] with the shift b_s that keeps it unbiased.

    An arbitrary choice among such shifts can lose stability, so the smallest in [-w, w] is used. The clamp is
    true if the three conclusions of Lemma 3.1 hold on the model.

    Parameters
    ----------
    model : FiniteModel
        The unbiased function K.
    w : number or str
        The half-width, a positive rational.

    Raises
    ------
    InputError
        If `model` is biased, or `w` is not positive.

    Examples
    --------
    >>> AdaptiveClamp(FiniteModel(lambda s, z: z, {-1: "3/4", 3: "1/4"}, n=1), w=1).shift([3])
    Fraction(1, 2)
    """

    def __init__(self, model: FiniteModel, w: object) -> None:
        self.original, self._w = model, parse_fmpq(w, "w")
        if not self._w > 0:
            raise InputError(f"w is {self._w}. Give a positive half-width.")
        if not model.is_unbiased:
            raise InputError("The clamp needs a function with E_z K(s, z) = 0. Pass model.unbiased().")
        self.clamped = model.map_rows(self._clamp_row)
        self.beta: Fraction = max(self._compute_overshoot(1), self._compute_overshoot(-1))
        """The larger of E (K - w)+ and E (-w - K)+."""
        self.distance: Fraction = model.compute_law(lambda row, z: abs(self._clamp_row(row)[z] - row[z])).mean
        """The mean of `|clamped K - K|`."""

    def shift(self, samples: Sequence[Hashable]) -> Fraction:
        """Return b_s for the dataset `samples`."""
        return to_fraction(self._find_shift(self.original.get_row(samples)))

    @property
    def conclusions(self) -> dict[str, bool]:
        return {
            "unbiased": self.clamped.is_unbiased,
            "within 4 beta": self.distance <= 4 * self.beta,
            "as stable": self.clamped.stability <= self.original.stability,
        }

    def __bool__(self) -> bool:
        return all(self.conclusions.values())

    def __repr__(self) -> str:
        return f"<AdaptiveClamp, tested on one model: {self.conclusions}>"

    def _compute_overshoot(self, sign: int) -> Fraction:
        return self.original.compute_law(lambda row, z: max(fmpq(0), sign * row[z] - self._w)).mean

    def _clamp_row(self, row: Row) -> Row:
        return self._clamp_around_shift(row, self._find_shift(row))

    def _clamp_around_shift(self, row: Row, shift: fmpq) -> Row:
        return tuple(min(max(value, shift - self._w), shift + self._w) for value in row)

    def _find_shift(self, row: Row) -> fmpq:
        """The mean after clamping is piecewise linear in the shift, and rises through 0 within [-w, w]."""
        w = self._w
        breakpoints = sorted([-w, w, *(x for value in row for x in (value - w, value + w) if -w < x < w)])
        means = ((x, dot_product(self.original.probabilities, self._clamp_around_shift(row, x))) for x in breakpoints)
        for (left, below), (right, above) in pairwise(means):
            if below < 0 <= above:
                return left - below * (right - left) / (above - below)
        return -w
