"""Exact points: evaluating a statement at one with Arb, and proving the outcome for the kernel."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum

from flint import arb, ctx, fmpq

from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.recursion import INDEX, PREVIOUS, get_step
from exactstab.kernel.logic.rules import MAX_PRECISION
from exactstab.kernel.logic.statements import Statement, Status
from exactstab.kernel.logic.terms import (
    Op,
    SizeLimitError,
    Term,
    list_domain_conditions,
    list_subterms,
    negation,
    number,
    variable,
)
from exactstab.kernel.threads import use_precision
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.numerics import compute_rational_enclosure, find_simplest_between
from exactstab.prover.builder.facts import Fact
from exactstab.prover.operators.base import TIE_TOLERANCE
from exactstab.prover.operators.registry import OPERATORS
from exactstab.prover.search.steps import Cost, StepCounter

Point = Mapping[str, Term]
_NAN = arb("nan")
_MAX_MAGNITUDE = arb(2) ** 4096
MAX_RECURSION_STEPS = 3000  # of all the recursions at one point


class Truth(Enum):
    YES, NO, TIE, UNKNOWN = range(4)


class BallEvaluator:
    """Ball arithmetic at one point. Unlike the kernel's intervals, its results only guide the search."""

    def __init__(self, point: Point, steps: StepCounter) -> None:
        self.point, self._counter = dict(point), steps
        self._values: dict[Term, arb] = {}
        self._steps = iter(range(MAX_RECURSION_STEPS))

    def evaluate_term(self, root: Term) -> arb:
        values = self._values
        if root in values:
            return values[root]
        terms = list_subterms([root], lambda term: term not in values)
        self._counter.add_steps(Cost.BALL_EVALUATION + len(terms) * (ctx.prec // 2000))
        for term in terms:
            if term in values:
                continue
            if term.value is not None:
                values[term] = arb(term.value)
            elif term.op == Op.VARIABLE:
                values[term] = self.evaluate_term(self.point[term.label])
            elif term.op == Op.RECURSION:
                values[term] = self._evaluate_recursion(term, ())[0]
            else:
                args = [values[arg] for arg in term.args]
                values[term] = (
                    OPERATORS[term.op].evaluate_balls(*args) if all(arg.is_finite() for arg in args) else _NAN
                )
        return values[root]

    def _evaluate_recursion(self, node: Term, conditions: Sequence[Term]) -> tuple[arb, Truth]:
        """The value of a recursion, and whether the conditions hold at each of its steps."""
        args, step = list(map(self.evaluate_term, node.args)), get_step(node)
        if not all(abs(limit) < 2**60 for limit in args[:2]):
            return _NAN, Truth.UNKNOWN
        low, high = (int((limit + fmpq(1, 2)).mid().floor().fmpq()) for limit in args[:2])
        if high - low >= MAX_RECURSION_STEPS:
            return _NAN, Truth.UNKNOWN
        value, parameters = args[2], {variable(str(position)): arg for position, arg in enumerate(args)}
        for index in range(low, high + 1):
            if next(self._steps, None) is None:
                return _NAN, Truth.UNKNOWN
            inside = BallEvaluator({}, self._counter)
            inside._values, inside._steps = {**parameters, INDEX: arb(index), PREVIOUS: value}, self._steps
            for condition in conditions:
                if not inside.is_satisfied(condition):
                    return _NAN, Truth.NO if inside.is_satisfied(negation(condition)) else Truth.UNKNOWN
            value = value if node.is_formula else inside.evaluate_term(step)
        return value, Truth.YES

    def evaluate_formula(self, formula: Term) -> Truth:
        """`TIE` if the sides agree to the working precision."""
        if formula.op == Op.DEFINED:
            conditions = list_domain_conditions([get_step(formula)])
            return self._evaluate_recursion(formula, conditions)[1] if conditions else Truth.YES
        if formula.op == Op.OR:
            return Truth.YES if any(self.is_satisfied(option) for option in formula.args) else Truth.NO
        if formula.op == Op.NOT:
            inner = self.evaluate_formula(formula.args[0])
            return {Truth.YES: Truth.NO, Truth.NO: Truth.YES}.get(inner, inner)
        left = self.evaluate_term(formula.args[0])
        right = (left + fmpq(1, 2)).mid().floor() if formula.op == Op.INT else self.evaluate_term(formula.args[1])
        gap = right - left
        if gap > 0 or gap < 0:
            return Truth.YES if gap > 0 and formula.op in (Op.LT, Op.LE) else Truth.NO
        return Truth.TIE if gap.is_finite() and gap.rad() < TIE_TOLERANCE * (1 + abs(left).upper()) else Truth.UNKNOWN

    def is_satisfied(self, formula: Term) -> bool:
        truth = self.evaluate_formula(formula)
        return truth is Truth.YES or (truth is Truth.TIE and formula.op in (Op.LE, Op.EQ, Op.INT))


def select_precision(point: Point) -> int:
    """Enough bits to see a difference of a few powers of the point's smallest or largest coordinate."""
    bits = sum(_estimate_bits(value) for value in point.values())
    return min(192 + 6 * bits, 12_000)


def _estimate_bits(term: Term) -> int:
    if term.op == Op.POW and term.args[1].value is not None:
        return _estimate_bits(term.args[0]) * (int(abs(term.args[1].value)) + 1)
    return term.value.height_bits() if term.value is not None else max(map(_estimate_bits, term.args), default=0)


def satisfies_formulas(point: Point, formulas: Iterable[Term], precision: int, steps: StepCounter) -> bool:
    with use_precision(precision):
        return all(map(BallEvaluator(point, steps).is_satisfied, formulas))


def is_confirmed(point: Point, hypotheses: Sequence[Term], steps: StepCounter) -> bool:
    """Whether `hypotheses` hold at `MAX_PRECISION`, where a tiny violation is no longer a tie.

    A coordinate of extreme magnitude can absorb any violation, so with one, a tie counts only in a
    hypothesis with a variable alone on one side, which the point may have been constructed to meet.
    """
    with use_precision(MAX_PRECISION):
        balls = BallEvaluator(point, steps)
        sizes = (abs(balls.evaluate_term(value)) for value in point.values())
        is_extreme = any(size > _MAX_MAGNITUDE or 0 < size < 1 / _MAX_MAGNITUDE for size in sizes)
        return all(
            balls.evaluate_formula(formula) is Truth.YES
            if is_extreme and all(side.op != Op.VARIABLE for side in formula.args)
            else balls.is_satisfied(formula)
            for formula in hypotheses
        )


def evaluate_status(statement: Statement, point: Point, steps: StepCounter) -> Status | None:
    """The apparent status at `point`: None if a hypothesis fails, and "proved" if the claim holds too."""
    with use_precision(select_precision(point)):
        balls = BallEvaluator(point, steps)
        if not all(map(balls.is_satisfied, statement.given)):
            return None
        for goal in statement.goals:
            if balls.is_satisfied(negation(goal)):
                return "refuted" if goal in statement.conclusions else "undefined"
            if not balls.is_satisfied(goal):
                break
    return "proved"


def certify_point(
    check: Callable[[Term], Fact | None], statement: Statement, point: Point, status: Status, steps: StepCounter
) -> list[Fact] | None:
    """The facts that the kernel requires for a counterexample, or for a point where the claim has no value."""
    instance = statement.substitute_values(point)
    conditions = list_domain_conditions(instance.conclusions)
    needed = [*list_domain_conditions(point.values()), *instance.given, *(conditions if status == "refuted" else ())]
    with use_precision(select_precision(point)):
        balls = BallEvaluator({}, steps)
        failing = instance.conclusions if status == "refuted" else conditions
        denials = [negation(formula) for formula in failing if balls.is_satisfied(negation(formula))]
    proofs = []
    for formula in dict.fromkeys([*needed, *denials[:1]]):
        if (fact := check(formula)) is None:
            return None
        proofs.append(fact)
    return proofs if denials else None


def simplify_point(
    empty: Context,
    point: Point,
    boundary_values: Mapping[str, Sequence[Term]],
    preserves_status: Callable[[Point], bool],
) -> Point:
    """Shorten the coordinates one at a time, as long as the predicate `preserves_status` holds at the point."""
    point = dict(point)
    for name in [*point] * 3:
        options = sorted(
            dict.fromkeys([*ROUND_NUMBERS, *boundary_values[name], *_generate_roundings(empty, point[name])]),
            key=_measure_length,
        )
        shorter_options = (option for option in options if _measure_length(option) < _measure_length(point[name]))
        point[name] = next(
            (option for option in shorter_options if preserves_status(point | {name: option})), point[name]
        )
    return point


ROUND_NUMBERS = [number(n) for n in (0, 1, 2, 3, 4, 5, 10, 100, -1, -2)]
ROUND_NUMBERS += [number(fmpq(1, n)) for n in (2, 3, 4, 10, 100, -2)]


def shorten_term(empty: Context, term: Term) -> Term:
    """A closed term or its normal form."""
    with suppress(NormalizationError, SizeLimitError):
        return min(term, empty.simplify_term(term), key=_measure_length)
    return term


def _measure_length(term: Term) -> tuple[int, fmpq]:
    return len(format_term(term)), abs(term.value) if term.value is not None else fmpq(10**6)


def power_of_ten(exponent: int) -> Term:
    return number(fmpq(10) ** exponent) if abs(exponent) <= 4 else number(10) ** exponent


def _generate_roundings(empty: Context, term: Term) -> Iterator[Term]:
    yield shorten_term(empty, term)
    ends = compute_rational_enclosure(term, select_precision({"": term}))
    if not ends or not ends[0]:
        return
    value = ends[0]
    magnitude = round((abs(value).p.bit_length() - abs(value).q.bit_length()) * 0.30103)
    for exponent in dict.fromkeys([*(magnitude * k // 8 for k in range(1, 9)), magnitude - 1, magnitude + 1]):
        yield power_of_ten(exponent) if value > 0 else -power_of_ten(exponent)
    for digits in [*range(12), 16, 24, 32] if abs(magnitude) < 400 else ():
        margin = abs(value) / 10**digits / 2
        for low, high in ((value - margin, value + margin), (value - margin, value), (value, value + margin)):
            yield number(find_simplest_between(low, high))
        if abs(magnitude) > 4 and digits < 6:
            leading = round(value / fmpq(10) ** (magnitude - digits))
            yield number(leading) * power_of_ten(magnitude - digits)
