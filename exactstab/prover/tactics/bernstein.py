"""The sign of a polynomial in one atom, from its Bernstein coefficients on the pieces of an interval."""

from math import comb

from flint import fmpq, fmpq_poly

from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.signs import SignFact, Summand, join_sign_cases, make_sign_formula, prove_by_summands
from exactstab.prover.builder import facts
from exactstab.prover.search.steps import Cost
from exactstab.prover.tactics.bounds import SIDES, prove_limit
from exactstab.prover.tactics.goals import SignGoal

_MAX_DEGREE = 120
_MAX_PIECES = 200

End = tuple[fmpq, SignFact] | None


def apply_bernstein(goal: SignGoal) -> SignFact | None:
    """Complete when the polynomial is positive on the closed interval, as it is after factoring."""
    poly = goal.poly
    if len(poly.atoms) != 1 or not poly.variables or not 1 < poly.get_degree(poly.atoms[0]) <= _MAX_DEGREE:
        return None
    low, high = (prove_limit(goal.context, poly.atoms[0], side) for side in SIDES)
    return _Subdivision(goal).prove_on_interval(low, high)


class _Subdivision:
    def __init__(self, goal: SignGoal) -> None:
        self._goal, self._atom = goal, Poly.from_value(goal.poly.atoms[0])
        self._degree = goal.poly.get_degree(self._atom.term)
        self._dense = fmpq_poly([goal.poly.terms.get((k,), 0) for k in range(self._degree + 1)])
        self._remaining_pieces = _MAX_PIECES

    def prove_on_interval(self, low: End, high: End) -> SignFact | None:
        self._goal.context.search.steps.add_steps(Cost.BERNSTEIN_COEFFICIENT * self._degree)
        self._remaining_pieces -= 1
        if self._remaining_pieces < 0 or any(end and self._dense(end[0]) <= 0 for end in (low, high)):
            return None
        if low and high and low[0] >= high[0]:
            return None
        if sign_fact := self._prove_by_coefficients(low, high):
            return sign_fact
        if low and high:
            middle = (low[0] + high[0]) / 2
        elif end := low or high:
            middle = end[0] + (1 if low else -1) * max(fmpq(1), 3 * abs(end[0]))
        else:
            middle = fmpq(0)
        test = make_sign_formula(self._atom - middle, False)
        upper = self.prove_on_interval((middle, SignFact(self._atom - middle, facts.assume_formula(test))), high)
        lower = upper and self.prove_on_interval(
            low, (middle, SignFact(-self._atom + middle, facts.assume_negation(test)))
        )
        return upper and lower and join_sign_cases(test, upper, lower)

    def _prove_by_coefficients(self, low: End, high: End) -> SignFact | None:
        n = self._degree
        if low and high:
            width = high[0] - low[0]
            shifted = self._dense(fmpq_poly([low[0], width])).coeffs()
            weights = fmpq_poly(shifted[::-1])(fmpq_poly([1, 1])).coeffs()[::-1]
            weights = [fmpq(0)] * (n + 1 - len(weights)) + weights
            min_weight = min(weight / comb(n, k) for k, weight in enumerate(weights))
            parts = [
                ((weight - min_weight * comb(n, k)) / width**n, {low[1]: k, high[1]: n - k})
                for k, weight in enumerate(weights)
            ]
        elif end := low or high:
            min_weight, *weights = self._dense(fmpq_poly([end[0], 1 if low else -1])).coeffs()
            parts = [(weight, {end[1]: k}) for k, weight in enumerate(weights, 1)]
        else:
            return None
        if min_weight <= 0 or any(weight < 0 for weight, _ in parts):
            return None
        summands = [Summand.from_powers(weight, powers) for weight, powers in parts if weight]
        return prove_by_summands(self._goal.poly, True, summands)
