"""Parsing and range checks of users' numbers. The API uses `Fraction`; computations use python-flint's `fmpq`.

`name` is the parameter that an `InputError` reports.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from math import isfinite
from numbers import Integral, Rational

from flint import arb, fmpq

from exactstab.errors import InputError
from exactstab.kernel.threads import use_precision

type Number = Fraction | int | float | str
_FLOAT_DIGITS = 12
_HUGE_EXPONENT = re.compile(r"[eE][+-]?[\d_]{4}")


def to_flint(number: Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def to_fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def parse_rational(value: object, name: str) -> Fraction:
    """An integer, a fraction, a short float, or text such as "1/3" and "0.1"."""
    if isinstance(value, Rational | fmpq):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float):
        return parse_short_float(float(value))
    if not _HUGE_EXPONENT.search(str(value)):
        with suppress(ValueError, ZeroDivisionError):
            return Fraction(str(value))
    raise InputError(f"{name} is {value!r}. Give a rational number, such as 1/10 or 0.1.")


def parse_fmpq(value: object, name: str) -> fmpq:
    return value if isinstance(value, fmpq) else to_flint(parse_rational(value, name))


def parse_proportion(value: Number, name: str) -> Fraction:
    """A rational in (0, 1]."""
    number = parse_rational(value, name)
    if not 0 < number <= 1:
        raise InputError(f"{name} is {value}. Give a number above 0 and at most 1.")
    return number


def require_rational(value: object, name: str) -> fmpq:
    """Convert the return value of a user's function. A float is refused, as it may have been rounded."""
    if isinstance(value, fmpq):
        return value
    if not isinstance(value, Rational):
        raise InputError(f"{name} is {value!r}. Compute with integers and Fractions, as in Fraction(k, n).")
    return fmpq(int(value.numerator), int(value.denominator))


def parse_short_float(value: float) -> Fraction:
    """The decimal that was typed, if the float is short enough to have been typed."""
    if not isfinite(value):
        raise InputError(f"{value} is not a real number.")
    decimal_text = f"{value:.{_FLOAT_DIGITS - 1}e}"
    if float(decimal_text) == value:
        return Fraction(decimal_text)
    ratio, square = (Fraction(x).limit_denominator(10**5) for x in (value, min(value * value, 1e300)))
    if abs(ratio - value) < 1e-15 * abs(value):
        spelling = f'"{ratio}" or sympy.Rational({ratio.numerator}, {ratio.denominator})'
    elif abs(square - value * value) < 1e-15 * value * value:
        spelling = f'"{"-" * (value < 0)}sqrt({square})" or sympy.sqrt on an exact number'
    else:
        spelling = f'an exact expression, such as "log(2)" or sympy.log(2), or the text "{value!r}"'
    raise InputError(f"The float {value!r} has been rounded. Write {spelling}.")


def parse_integer(value: object, name: str, minimum: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise InputError(f"{name} is {value!r}. Give a whole number, {minimum} or more.")
    return int(value)


def sum_rationals(values: Iterable[fmpq]) -> fmpq:
    return sum(values, fmpq(0))


def dot_product(left: Iterable[fmpq], right: Iterable[fmpq]) -> fmpq:
    return sum_rationals(a * b for a, b in zip(left, right, strict=True))


def ceil_scaled_log(factor: Fraction, argument: Fraction) -> int:
    """factor * ln(argument), rounded up to a positive integer from a rigorous enclosure."""
    with use_precision(256):
        upper = (arb(to_flint(factor)) * arb(to_flint(argument)).log()).upper()
        return max(1, int(upper.fmpq().ceil()))
