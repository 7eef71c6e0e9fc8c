"""What terms mean, by mpmath and exact fractions, independently of the kernel's arithmetic."""

import math
from fractions import Fraction

import mpmath

from exactstab.kernel.logic.recursion import INDEX, PREVIOUS, get_step

mp = mpmath.mp.clone()
mp.dps = 80
TOLERANCE = mp.mpf(10) ** -55
POINTS = [Fraction(k) for k in (-3, -2, -1, 0, 1, 2, 3)] + [Fraction(k, 2) for k in (-3, -1, 1, 5)]
SMOOTH_OPERATIONS = ("+", "*", "pow", "pow", "inv", "exp", "log")
ALL_OPERATIONS = (*SMOOTH_OPERATIONS, "abs", "floor", "min", "max")


class DomainError(Exception):
    """An operation is outside its domain."""


class PrecisionError(Exception):
    """Rounding, or the size of a number, leaves the result undetermined."""


def convert_to_real(number):
    return mp.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else number


def evaluate_term(term, point):
    """A Fraction for as long as the arithmetic is exact, and an mpf from then on."""
    if term.op in ("number", "variable"):
        return Fraction(term.label) if term.op == "number" else point[term.label]
    if term.op == "pi":
        return +mp.pi
    args = [evaluate_term(arg, point) for arg in term.args]
    if term.op == "recursion":
        return _evaluate_recursion(term, args)
    exact = all(isinstance(arg, Fraction) for arg in args)
    result = _apply_operation(term.op, args if exact else list(map(convert_to_real, args)), exact)
    if result and not 1e-15 < abs(convert_to_real(result)) < 1e15:
        raise PrecisionError
    return result


def _evaluate_recursion(term, args):
    low, high, result = args[:3]
    if low != int(low) or high != int(high) or high < low - 1:
        raise DomainError
    parameters = {str(index): arg for index, arg in enumerate(args)}
    for index in range(int(low), int(high) + 1):
        result = evaluate_term(get_step(term), parameters | {INDEX.label: Fraction(index), PREVIOUS.label: result})
    return result


def _apply_operation(op, args, exact):
    match op, args:
        case "+", _:
            return sum(args, Fraction(0) if exact else 0)
        case "*", _:
            return math.prod(args, start=Fraction(1) if exact else 1)
        case "min" | "max", _:
            return (min if op == "min" else max)(args)
        case "abs", [t]:
            return abs(t)
        case "floor", [t]:
            if not exact and abs(t - mp.nint(t)) < TOLERANCE:
                raise PrecisionError
            return Fraction(math.floor(t) if exact else int(mp.floor(t)))
        case "inv", [t] if t != 0:
            return 1 / t
        case "exp", [t]:
            return mp.exp(convert_to_real(t))
        case "log", [t] if t > 0:
            return mp.log(convert_to_real(t))
        case "pow", [base, exponent]:
            if abs(exponent) > 100:
                raise PrecisionError
            if exponent == int(exponent) and (base != 0 or exponent >= 0):
                return base ** int(exponent)
            if base > 0 or (base == 0 and exponent > 0):
                return convert_to_real(base) ** convert_to_real(exponent)
    raise DomainError


def is_satisfied(formula, point):
    """Sides that agree to 55 decimal digits count as equal."""
    if formula.op == "or":
        return any(is_satisfied(option, point) for option in formula.args)
    if formula.op == "not":
        return not is_satisfied(formula.args[0], point)
    sides = [convert_to_real(evaluate_term(side, point)) for side in formula.args]
    if formula.op == "int":
        return abs(sides[0] - mp.nint(sides[0])) < TOLERANCE
    gap = sides[1] - sides[0]
    return {"<": gap > TOLERANCE, "<=": gap > -TOLERANCE, "=": abs(gap) < TOLERANCE}[formula.op]


def has_value(term, point):
    try:
        evaluate_term(term, point)
    except DomainError:
        return False
    return True
