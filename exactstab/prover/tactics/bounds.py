"""Solving for a variable, and the bounds that a context puts on one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from exactstab.kernel.logic.terms import Op, SizeLimitError, Term, exp, log, variable
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.numerics import (
    compute_rational_enclosure,
    convert_float,
    find_simplest_between,
    find_simplest_near,
)
from exactstab.prover.algebra.polynomials import Poly, Quotient
from exactstab.prover.algebra.roots import get_root_index
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.builder.derived import make_directed_inequality
from exactstab.prover.operators.base import Array
from exactstab.prover.tactics.goals import is_invertible

SIDES = (1, -1)  # from below, and from above


def find_zeros(context: Context, poly: Poly, name: str) -> list[Term]:
    """Values of a variable at which a polynomial may vanish. They are guesses, and may be undefined."""
    found: list[Term] = []
    for factor in poly.factors[1]:
        if name in factor.variables:
            with suppress(NormalizationError, SizeLimitError):
                found += _solve_irreducible(context, factor, name)
    return list(dict.fromkeys(found))


def _solve_irreducible(context: Context, poly: Poly, name: str) -> Iterator[Term]:
    atoms = poly.find_dependent_atoms(name)
    if len(atoms) > 1:
        yield from _solve_by_inversion(context, poly, name)
        return
    (atom,) = atoms
    for value in _solve_polynomial(poly, atom):
        if atom.op == Op.VARIABLE:
            yield value
        elif is_invertible(atom):
            inverse = {Op.LOG: exp(value), Op.EXP: log(value)}.get(atom.op) or value ** get_root_index(atom)
            yield from find_zeros(context, context.normalize_term(atom.args[0] - inverse).value.numerator, name)


def _solve_by_inversion(context: Context, poly: Poly, name: str) -> Iterator[Term]:
    """A sum of logs is the log of a product, and two products of exps are equal if their logs are."""
    atoms = poly.find_dependent_atoms(name)
    groups = poly.collect_by_atoms(atoms)
    if all(atom.op == Op.LOG for atom in atoms) and all(sum(k) <= 1 for k in groups):
        slope = next(c for k, c in groups.items() if any(k))
        simpler = exp(poly.term / slope.primitive.term) - 1
    elif all(atom.op == Op.EXP for atom in atoms) and len(groups) == 2:
        left, right = poly.split_by_sign()
        simpler = log(left.term) - log(right.term)
    else:
        return
    numerator = context.normalize_term(simpler).value.numerator
    if len(numerator.find_dependent_atoms(name)) == 1:
        yield from find_zeros(context, numerator, name)


def _solve_polynomial(poly: Poly, atom: Term) -> list[Term]:
    if parts := poly.isolate_atom(atom):
        slope, power, rest = parts
        ratio = (Quotient(-rest) * Quotient(slope).reciprocal()).term
        root = fmpq(1, power)
        return [ratio] if power == 1 else [ratio**root, -(ratio**root), -((-ratio) ** root)]
    if poly.get_degree(atom) != 2:
        return []
    c, b, a = (poly.get_coefficients(atom).get(power, Poly.from_value(0)) for power in range(3))
    spread = (b * b - a * c * 4).term ** fmpq(1, 2)
    return [((-b).term + signed) / (a * 2).term for signed in (spread, -spread)]


@dataclass(frozen=True)
class VariableBound:
    """A guess that `side` * (variable - end) is non-negative, or positive."""

    name: str
    side: int
    end: Term
    strict: bool

    def make_formula(self, strict: bool | None = None, of: Term | None = None) -> Term:
        return make_directed_inequality(
            self.side, self.end, of or variable(self.name), self.strict if strict is None else strict
        )


def find_bounds(context: Context, name: str) -> list[VariableBound]:
    """The bounds on a variable that come from solving each hypothesis for it."""

    def solve_hypotheses() -> list[VariableBound]:
        found: dict[tuple[int, Term], VariableBound] = {}
        for sign_fact in context.sign_facts:
            for end in find_zeros(context, sign_fact.poly, name):
                sampled = context.samples.evaluate_term(variable(name) - end)
                if (side := sampled.sign) and context.samples.is_mostly_defined(end):
                    strict = sign_fact.strict or ((side, end) in found and found[side, end].strict)
                    found[side, end] = VariableBound(name, side, end, strict)
        return _keep_tightest(context, list(found.values()))

    return context.get_cached(("bounds", name), solve_hypotheses)


def _keep_tightest(context: Context, found: list[VariableBound]) -> list[VariableBound]:
    """Of the constant bounds on one side, only the tightest."""

    def measure_tightness(bound: VariableBound) -> tuple[float, bool]:
        return bound.side * float(context.samples.evaluate_term(bound.end).value[0]), bound.strict

    constants = ([b for b in found if b.side == side and not b.end.variables] for side in SIDES)
    return [max(group, key=measure_tightness) for group in constants if group] + [b for b in found if b.end.variables]


def guess_limits(context: Context, atom: Term, side: int) -> list[fmpq]:
    """Numbers that seem to bound an atom from one side, tightest first."""

    def compute_guesses() -> list[fmpq]:
        sampled = context.samples.evaluate_term(atom)
        values = np.where(sampled.noise < 1e-6 * (1 + abs(sampled.value)), side * sampled.value, np.nan)
        if np.isfinite(values).sum() < 20 or abs(minimum := float(np.nanmin(values))) > 3e3:
            return []
        guesses = [] if _seems_unbounded(context, atom, values) else _round_minimum(values)
        guesses += [fmpq(n) for n in (1, 0, -1) if n <= minimum + 1e-12][:2]
        return [side * value for value in sorted({str(g): g for g in guesses}.values(), reverse=True)]

    return context.get_cached(("guesses", atom, side), compute_guesses)


def _round_minimum(values: Array) -> list[fmpq]:
    """The minimum of `values` if it is a round number or, if others are close to it, numbers just below it."""
    minimum, _, third = map(float, np.sort(values)[:3])
    if (itself := find_simplest_near(minimum, 1e-9)).q <= 1000 and abs(itself) <= (
        1000 if third - minimum < 1e-3 else 2
    ):
        return [itself]
    if abs(minimum) < 0.02 or third - minimum > 0.05 * abs(minimum):
        return []
    close, safe = (
        find_simplest_near(minimum, 2e-4),
        find_simplest_near(minimum - 0.045 * abs(minimum), 0.035 * abs(minimum)),
    )
    return [close, safe] if close.q <= 12 and close < convert_float(minimum) else [safe]


def _seems_unbounded(context: Context, atom: Term, values: Array) -> bool:
    """Whether the lowest values occur only at extreme magnitudes, which suggests that there is no bound."""
    sizes = [np.abs(context.samples.get_column(name)) for name in atom.variables]
    near = values[np.isfinite(values) & np.all([(size > 0.01) & (size < 100) for size in sizes], axis=0)]
    return len(near) > 10 and bool(np.nanmin(values) < min(1.3 * near.min(), -1.5))


def prove_limit(context: Context, atom: Term, side: int) -> tuple[fmpq, SignFact] | None:
    """The best number that is proved to bound an atom from one side, and side * (atom - it) >= 0."""

    def search_limit() -> tuple[fmpq, SignFact] | None:
        stated = []
        for bound in find_bounds(context, atom.label) if atom.op == Op.VARIABLE else ():
            if bound.side == side and (ends := compute_rational_enclosure(bound.end)):
                outer = ends[0] if side == 1 else ends[1]
                margin = abs(outer) / 10**9
                nearby = sorted([outer - side * margin, outer - 2 * side * margin])
                stated.append(find_simplest_between(*nearby) if bound.end.value is None else bound.end.value)
        related = any(poly.atoms != (atom,) and poly.variables & atom.variables for poly in context.sign_polys)
        guesses = guess_limits(context, atom, side) if related else []
        for value in sorted([*stated, *guesses], key=lambda value: -side * value):
            if sign_fact := context.prove_side_sign((Poly.from_value(atom) - value) * side, False):
                return value, sign_fact
        return None

    return context.get_cached(("limit", atom, side), search_limit)
