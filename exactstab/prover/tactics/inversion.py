"""Applying an increasing function to both sides: log to undo exps, exp for logs, a power for roots."""

from collections.abc import Iterator
from functools import partial, reduce

from flint import fmpq

from exactstab.kernel.logic.terms import ZERO, Op, SizeLimitError, Term, exp, le, log, lt
from exactstab.prover.algebra.comparisons import clear_denominators
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.roots import get_root_index
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.builder.derived import (
    cancel_increasing,
    cancel_logs,
    make_inequality,
    make_power_increasing,
    prove_exp_increasing,
)
from exactstab.prover.tactics.goals import Move, SignGoal, estimate_difficulty, is_atom_bound, make_split_move


def invert_function(goal: SignGoal) -> Iterator[Move]:
    poly = goal.poly
    offered: set[object] = set()
    for atom in poly.atoms:
        index = get_root_index(atom)
        if atom.variables and (atom.op == Op.EXP or index):
            for large, small in filter(None, [_isolate_atom(goal, atom), poly.split_by_sign()]):
                if (index, large) not in offered:
                    offered.add((index, large))
                    yield from _transform_both_sides(goal, large, small, index)
    if len(poly) == 2 and any(atom.op == Op.LOG for known in goal.context.sign_polys for atom in known.atoms):
        yield from _transform_both_sides(goal, *poly.split_by_sign(), 0)
    for exponent in dict.fromkeys(_find_log_sums(goal)):
        images = make_inequality(exp(ZERO), exp(exponent), goal.strict)
        run = partial(_exponentiate_both_sides, goal, exponent, images)
        yield from _make_inversion_moves(goal, images, run, is_estimate_reliable=not exponent.args[-1].variables)


def _make_inversion_moves(
    goal: SignGoal, subgoal: Term, run: partial[SignFact | None], is_estimate_reliable: bool = True
) -> Iterator[Move]:
    """The move to `subgoal`, which gets a low cost only if `is_estimate_reliable`."""
    try:
        new, old = clear_denominators(goal.context, subgoal).poly, goal.poly
    except NormalizationError, SizeLimitError:
        return
    harder = estimate_difficulty(new) - estimate_difficulty(old)
    hypothesis_atoms = {atom for known in goal.context.sign_polys for atom in known.atoms}
    if {atom for atom in new.atoms if atom.args} <= hypothesis_atoms and not hypothesis_atoms.issuperset(old.atoms):
        harder = min(harder, -2)  # the subgoal has the same atoms as the hypotheses
    if not is_estimate_reliable or (len(old.variables) > 2 and len(new) > len(old) + 2):
        harder = max(harder, 0.5)
    if harder < 0 or not is_atom_bound(old):
        cost = 0.25 if harder < -1 else 1.0 if harder < 0.5 else 1.5 if harder < 2.5 else 2.5
        yield Move(cost, run, is_equivalence=harder < -1)


def _isolate_atom(goal: SignGoal, atom: Term) -> tuple[Poly, Poly] | None:
    """Two sides, the larger first, with the atom on one of them alone."""
    parts = goal.poly.isolate_atom(atom)
    if parts is None or not parts[2]:
        return None
    rest, own = parts[2], goal.poly - parts[2]
    return (own, -rest) if goal.samples.evaluate_term(own.term).sign > 0 else (rest, -own)


def _transform_both_sides(goal: SignGoal, large: Poly, small: Poly, index: int) -> Iterator[Move]:
    """Raise both sides to the power `index`, or with 0 take their logs."""
    samples = goal.samples
    if not (large and small) or not samples.allow_nonnegative(large.term):
        return
    if index:
        if len(goal.poly) * index < 200 and samples.allow_nonnegative((large**index - small**index).term):
            images = make_inequality(small.term**index, large.term**index, goal.strict)
            yield from _make_inversion_moves(
                goal, images, partial(_raise_both_sides, goal, large.term, small.term, index, images)
            )
            return
    elif samples.allow_nonnegative(small.term, strict=True):
        images = make_inequality(log(small.term), log(large.term), goal.strict)
        yield from _make_inversion_moves(goal, images, partial(_take_logs, goal, large.term, small.term, images))
        return
    if samples.evaluate_term(small.term).positive.any():
        yield make_split_move(goal, lt(0, small.term), 1 if index else 2.5)


def _take_logs(goal: SignGoal, large: Term, small: Term, images: Term, budget: float) -> SignFact | None:
    context = goal.context
    small_positive = context.prove_side_condition(lt(0, small), budget)
    large_positive = small_positive and context.prove_side_condition(lt(0, large), budget)
    logs = large_positive and context.prove_formula(images, budget)
    if not (small_positive and large_positive and logs):
        return None
    return goal.derive_from(cancel_logs(logs, small_positive, large_positive))


def _raise_both_sides(
    goal: SignGoal, large: Term, small: Term, index: int, images: Term, budget: float
) -> SignFact | None:
    nonnegative = goal.context.prove_side_condition(le(0, large), budget)
    powers = nonnegative and goal.context.prove_formula(images, budget)
    if not (nonnegative and powers):
        return None
    order = make_inequality(small, large, goal.strict)
    return goal.derive_from(cancel_increasing(make_power_increasing(index, nonnegative), powers, order))


def _find_log_sums(goal: SignGoal) -> Iterator[Term]:
    """The goal over a positive coefficient, so that some of its logs have integer coefficients."""
    poly = goal.poly
    logs = [atom for atom in poly.atoms if atom.op == Op.LOG and atom.variables]
    if any(poly.get_degree(atom) > 1 for atom in logs):
        return
    slopes = [poly.get_coefficients(atom)[1] for atom in logs]
    for slope in slopes:
        alike = [other.content for other in slopes if other.primitive in (slope.primitive, -slope.primitive)]
        unit = slope.primitive * reduce(fmpq.gcd, alike) * goal.samples.evaluate_term(slope.term).sign
        if unit and max(alike) / unit.content <= 24 and not set(unit.atoms) & set(logs):
            yield poly.term / unit.term


def _exponentiate_both_sides(goal: SignGoal, exponent: Term, images: Term, budget: float) -> SignFact | None:
    exps = goal.context.prove_formula(images, budget)
    return exps and goal.derive_from(
        cancel_increasing(prove_exp_increasing, exps, make_inequality(0, exponent, goal.strict))
    )
