"""Univariate goals: split the interval where the goal is tight, and at endpoints that need calculus."""

from collections.abc import Iterator

import numpy as np
from flint import fmpq

from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.terms import Term, is_integer, le, substitute_variables, variable
from exactstab.prover.algebra.numerics import convert_float, find_simplest_between
from exactstab.prover.algebra.samples import Samples
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.builder import facts
from exactstab.prover.operators.base import Array
from exactstab.prover.tactics.bounds import SIDES, find_bounds, prove_limit
from exactstab.prover.tactics.goals import Move, SignGoal, is_atom_bound, make_split_move
from exactstab.prover.tactics.monotone import QuotientForm, list_divisors

_UNIVARIATE_BONUS = 1.5  # added to the budget, as a univariate search hardly branches
_MAX_INTEGERS = 70  # to be checked one by one


def _is_univariate(goal: SignGoal) -> bool:
    return len(goal.variables) == 1 and all(poly.variables <= goal.poly.variables for poly in goal.context.sign_polys)


def drop_unused_variables(goal: SignGoal) -> Iterator[Move]:
    """Project the context onto the goal's only variable."""
    context = goal.context
    if len(goal.variables) != 1 or _is_univariate(goal) or is_atom_bound(goal.poly):
        return
    x = variable(goal.variables[0])
    own = [fact for fact in context.get_normalized_hypotheses() if fact.conclusion.variables == x.variables]
    own += [found[1].fact for side in SIDES if (found := prove_limit(context, x, side))]
    projection = context.search.get_context(facts.get_conclusions(own))

    def prove_projection(budget: float) -> SignFact | None:
        fact = goal.prove_in_context(projection, budget)
        return goal.derive_from(fact and facts.instantiate_fact(fact, {}, own))

    if projection.samples.allow_nonnegative(goal.poly.term, goal.strict):
        yield Move(-_UNIVARIATE_BONUS, prove_projection, is_equivalence=True)


def split_interval(goal: SignGoal) -> Iterator[Move]:
    context = goal.context
    if not _is_univariate(goal) or not goal.samples.count:
        return
    name = goal.variables[0]
    ends = {bound.side: bound.end for bound in find_bounds(context, name) if not bound.end.variables}
    grid = _make_grid(
        *(float(goal.samples.evaluate_term(ends[s]).value[0]) if s in ends else -s * np.inf for s in SIDES)
    )
    line = Samples({name: grid}, len(grid))
    sampled = line.evaluate_term(goal.poly.term)
    if sampled.negative.any():
        yield from _split_at_sample_failures(goal, grid[sampled.negative], ends)
        return
    if (tight := _find_tight_point(goal, line)) is not None:
        yield make_split_move(goal, le(tight, variable(name)), 0.25)
        return
    for side in SIDES:
        enclosure = enclose_term(substitute_variables(goal.poly.term, {name: ends[side]})) if side in ends else None
        if enclosure is None or not enclosure[0] > 0:
            cuts = _find_cut_points(goal, line, side, anchored=enclosure is not None)
            for index, (cost, cut) in enumerate(cuts[:2]):
                yield make_split_move(goal, le(*(variable(name), cut)[::side]), 0.75 + 0.25 * cost + index)
            if cuts:
                return
    if len(ends) < 2 and grid[0] < 0 < grid[-1]:
        yield make_split_move(goal, le(0, variable(name)), 1.25)


def _make_grid(low: float, high: float) -> Array:
    """Increasing points inside an interval, ever denser towards a finite end."""
    near = np.geomspace(1e-9, 0.02, 80)
    if np.isfinite(low) and np.isfinite(high):
        return low + (high - low) * np.concatenate([near, np.linspace(0.021, 0.979, 400), 1 - near[::-1]])
    outwards = np.concatenate([near, np.geomspace(0.021, 1e3, 400), np.geomspace(1.1e3, 1e40, 120)])
    if np.isfinite(low) or np.isfinite(high):
        start = low if np.isfinite(low) else high
        return np.sort(start + (1 if np.isfinite(low) else -1) * max(1, abs(start) / 10) * outwards)
    return np.concatenate([-outwards[::-1], outwards])


def _split_at_sample_failures(goal: SignGoal, failures: Array, ends: dict[int, Term]) -> Iterator[Move]:
    """The goal fails at grid points that the hypotheses exclude: split off one integer, or split at a failure."""
    x = variable(goal.variables[0])
    for side, end in ends.items() if is_integer(x) in goal.context.facts else ():
        if end.value is not None and np.abs(failures - float(end.value)).max() < _MAX_INTEGERS:
            yield make_split_move(goal, le(*(x, end)[::side]), 0)
            return
    yield make_split_move(
        goal, le(find_simplest_between(convert_float(failures[0]), convert_float(failures[0] + 1e-3)), x), 1
    )


def _find_tight_point(goal: SignGoal, line: Samples) -> fmpq | None:
    """A rational inside the interval at which the goal vanishes or has no value."""
    (name, grid), poly = next(iter(line.columns.items())), goal.poly
    sampled = line.evaluate_term(poly.term)
    value = np.where(sampled.positive, sampled.value, 0)
    local_minima = np.flatnonzero(
        (value[1:-1] <= value[:-2]) & (value[1:-1] <= value[2:]) & np.isfinite(sampled.noise[1:-1])
    )
    clear = np.flatnonzero(sampled.positive)
    brackets = {
        (clear[at - 1], clear[at])
        for local_minimum in local_minima
        if 0 < (at := np.searchsorted(clear, local_minimum + 1)) < len(clear)
    }
    for before, after in sorted(brackets):
        point = find_simplest_between(convert_float(grid[before]), convert_float(grid[min(after + 1, len(grid) - 1)]))
        enclosure = enclose_term(poly.term, 256, {name: point})
        if enclosure is None or not enclosure[0] > 0:
            return point
    return None


def _find_cut_points(goal: SignGoal, line: Samples, side: int, anchored: bool) -> list[tuple[float, fmpq]]:
    """Points that cut off an end on which some form is monotone, with that form's cost.

    At an end where the goal is 0 the form must grow inwards; at one where it has no value, outwards.
    """
    name = goal.variables[0]
    grid, cuts = line.get_column(name)[::side], []
    for divisor in list_divisors(goal.poly, name):
        values = line.evaluate_term(divisor.term).value[::side]
        signs = np.sign(values[abs(values) > 0])
        if not len(signs) or (anchored and abs(values[0]) < 1e-6):
            continue
        form = QuotientForm(goal, name, divisor * int(signs[0]))
        slope = line.evaluate_term(form.slope)
        rising, falling = slope.positive[::side], slope.negative[::side]
        expected_sign, wrong_sign = (rising, falling) if anchored == (side > 0) else (falling, rising)
        wrong_sign = wrong_sign | line.evaluate_term(form.divisor.term).negative[::side]
        first_violation = int(np.argmax(wrong_sign)) if wrong_sign.any() else 0
        confirmed = np.flatnonzero(expected_sign[:first_violation])
        if len(confirmed) > 8:
            nearest, furthest = (
                grid[max(confirmed[0], first_violation - 60 - first_violation // 8)],
                grid[first_violation - 4 - first_violation // 30],
            )
            cut = find_simplest_between(*sorted(map(convert_float, (nearest, furthest))))
            cuts.append((form.cost - first_violation / len(grid) / 4, cut))
    return sorted(cuts)
