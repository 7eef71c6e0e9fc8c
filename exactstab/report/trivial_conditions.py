"""Domain conditions, such as n/delta > 0, that follow from the hypotheses by sign analysis."""

from collections.abc import Sequence
from enum import IntEnum

from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.terms import ZERO, Op, Term, list_subterms


class _LowerBound(IntEnum):
    UNKNOWN = 0
    NON_NEGATIVE = 1
    POSITIVE = 2
    AT_LEAST_ONE = 3
    ABOVE_ONE = 4


def drop_trivial_conditions(conditions: Sequence[Term], hypotheses: Sequence[Term]) -> list[Term]:
    """Only bounds on single variables are used, in the order of `hypotheses`."""
    bounds: dict[Term, _LowerBound] = {}
    at_most_one: set[Term] = set()
    for formula in hypotheses:
        if formula.op in (Op.LT, Op.LE, Op.EQ):
            low, high = formula.args[::-1] if formula.op == Op.EQ else formula.args
            if high.op == Op.VARIABLE:
                bound = _infer_lower_bound(low, bounds, at_most_one)
                bound = _LowerBound(
                    bound + (formula.op == Op.LT and bound in (_LowerBound.NON_NEGATIVE, _LowerBound.AT_LEAST_ONE))
                )
                bounds[high] = max(bound, bounds.get(high, _LowerBound.UNKNOWN))
            elif low.op == Op.VARIABLE and (ends := enclose_term(high)) and ends[1] <= 1:
                at_most_one.add(low)

    def is_trivial(condition: Term) -> bool:
        if condition.op == Op.NOT and condition.args[0].op == Op.EQ and condition.args[0].args[1] is ZERO:
            return _infer_lower_bound(condition.args[0].args[0], bounds, at_most_one) >= _LowerBound.POSITIVE
        required = {Op.LT: _LowerBound.POSITIVE, Op.LE: _LowerBound.NON_NEGATIVE}.get(condition.op)
        return bool(
            required
            and condition.args[0] is ZERO
            and _infer_lower_bound(condition.args[1], bounds, at_most_one) >= required
        )

    return [condition for condition in conditions if not is_trivial(condition)]


def _infer_lower_bound(root: Term, variable_bounds: dict[Term, _LowerBound], at_most_one: set[Term]) -> _LowerBound:
    bounds = dict(variable_bounds)
    for term in list_subterms([root]):
        parts = [bounds[arg] for arg in term.args]
        weakest, bound = min(parts, default=_LowerBound.UNKNOWN), bounds.get(term, _LowerBound.UNKNOWN)
        if term.value is not None:
            bound = _LowerBound(sum((term.value >= 0, term.value > 0, term.value >= 1, term.value > 1)))
        elif term.op == Op.PI:
            bound = _LowerBound.ABOVE_ONE
        elif term.op == Op.ADD and weakest:
            bound = max(parts)
        elif term.op == Op.MUL:
            bound = max(parts) if weakest >= _LowerBound.AT_LEAST_ONE else weakest
        elif term.op == Op.INV and weakest >= _LowerBound.POSITIVE:
            bound = _LowerBound.AT_LEAST_ONE if term.args[0] in at_most_one else _LowerBound.POSITIVE
        elif term.op == Op.POW and parts[0] >= _LowerBound.AT_LEAST_ONE and parts[1]:
            bound = parts[0] if parts[1] >= _LowerBound.POSITIVE else _LowerBound.AT_LEAST_ONE
        elif term.op == Op.POW and (parts[0] >= _LowerBound.POSITIVE or weakest):
            bound = min(parts[0], _LowerBound.POSITIVE)
        elif term.op == Op.LOG and weakest >= _LowerBound.AT_LEAST_ONE:
            bound = _LowerBound(weakest - 2)
        elif term.op == Op.EXP:
            bound = _LowerBound.POSITIVE
        bounds[term] = bound
    return bounds[root]
