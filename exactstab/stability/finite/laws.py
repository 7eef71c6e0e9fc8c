"""The exact law of a random variable that takes finitely many rational values."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from flint import fmpq

from exactstab.errors import InputError
from exactstab.runtime.rationals import parse_fmpq, parse_integer, require_rational, sum_rationals, to_fraction


class Law(Mapping[Fraction, Fraction]):
    """A mapping from each value of positive probability, in increasing order, to that probability.

    Parameters
    ----------
    outcomes : dict or iterable of pairs
        Rational values with their probabilities. The probabilities of a repeated value are added.

    Raises
    ------
    InputError
        If a probability is negative, or their sum is not 1.

    Examples
    --------
    >>> law = Law({-1: "1/4", 0: "1/4", 1: "1/2"})
    >>> abs(law).tail(1), law.quantile("1/2")
    (Fraction(3, 4), Fraction(0, 1))
    """

    def __init__(self, outcomes: Mapping[object, object] | Iterable[tuple[object, object]]) -> None:
        masses: dict[tuple[int, int], fmpq] = {}  # hashing a rational costs a modular inverse
        for outcome, probability in outcomes.items() if isinstance(outcomes, Mapping) else outcomes:
            value, mass = parse_fmpq(outcome, "A value"), parse_fmpq(probability, "A probability")
            if mass < 0:
                raise InputError(f"The probability of {value} is {mass}. Give one that is not negative.")
            key = int(value.p), int(value.q)
            masses[key] = masses.get(key, 0) + mass
        if (total_mass := sum_rationals(masses.values())) != 1:
            raise InputError(f"The probabilities add up to {total_mass}. Make them add up to 1.")
        self._atoms = sorted((fmpq(*key), mass) for key, mass in masses.items() if mass)
        self._masses = masses

    def __getitem__(self, value: Fraction) -> Fraction:
        exact = require_rational(value, "The value")
        if mass := self._masses.get((int(exact.p), int(exact.q))):
            return to_fraction(mass)
        raise KeyError(value)

    def __iter__(self) -> Iterator[Fraction]:
        return (to_fraction(value) for value, _ in self._atoms)

    def __len__(self) -> int:
        return len(self._atoms)

    def __abs__(self) -> Law:
        return Law((abs(value), mass) for value, mass in self._atoms)

    def __repr__(self) -> str:
        if len(self) > 8:
            return f"<Law of {len(self)} values from {self._atoms[0][0]} to {self._atoms[-1][0]}>"
        return "Law({" + ", ".join(f"'{value}': '{mass}'" for value, mass in self._atoms) + "})"

    @property
    def mean(self) -> Fraction:
        return self.moment(1)

    def moment(self, p: int) -> Fraction:
        """E[X^p]."""
        p = parse_integer(p, "The order of a moment", minimum=0)
        return to_fraction(sum_rationals(value**p * mass for value, mass in self._atoms))

    def tail(self, threshold: object, *, strict: bool = False) -> Fraction:
        """Pr[X >= threshold], or with `strict` Pr[X > threshold]."""
        t = parse_fmpq(threshold, "The threshold")
        return to_fraction(
            sum_rationals(mass for value, mass in self._atoms if value > t or (value == t and not strict))
        )

    def quantile(self, delta: object) -> Fraction:
        """The least t with Pr[X > t] <= delta: no tail bound at confidence 1 - delta can be below it."""
        remaining_mass = parse_fmpq(delta, "delta")
        if not 0 <= remaining_mass < 1:
            raise InputError(f"delta is {remaining_mass}. Give a probability below 1.")
        atoms = reversed(self._atoms)
        while remaining_mass >= 0:
            value, mass = next(atoms)
            remaining_mass -= mass
        return to_fraction(value)

    def tail_formula(self, threshold: str, *, strict: bool = False) -> str:
        """`tail` at a threshold that is a formula, as a formula. With it, `prove` and `erratum` can refute
        a claim about probabilities. It has a summand for each value, so it suits small laws.

        >>> Law({1: 1}).tail_formula("t")
        '(min(1, max(0, floor(1 - (t)) + 1)))'
        """
        step = "ceil({} - ({}))" if strict else "floor({} - ({})) + 1"
        summands = (
            ("" if mass == 1 else f"{mass}*") + f"min(1, max(0, {step.format(value, threshold)}))"
            for value, mass in self._atoms
        )
        return f"({' + '.join(summands)})"
