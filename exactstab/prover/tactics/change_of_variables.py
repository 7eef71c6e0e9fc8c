"""Changes of variable: name a root, a floor or a function's argument, rescale, or bring infinity to 0."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import final

import numpy as np

from exactstab.kernel.logic.terms import (
    ONE,
    Op,
    Term,
    eq,
    exp,
    is_integer,
    le,
    list_domain_conditions,
    list_subterms,
    log,
    lt,
    substitute_variables,
    variable,
)
from exactstab.prover.algebra.polynomials import Poly, Quotient
from exactstab.prover.algebra.roots import get_root_index
from exactstab.prover.algebra.samples import Samples, evaluate_terms
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.builder.derived import make_directed_inequality
from exactstab.prover.builder.facts import Fact, apply_axiom, assume_formula, instantiate_fact, prove_congruence
from exactstab.prover.tactics.bounds import find_bounds
from exactstab.prover.tactics.goals import Move, SignGoal, find_function_terms, is_invertible
from exactstab.prover.tactics.monotone import get_forms

_MAX_SCALED = 4  # variables


@dataclass(frozen=True)
class _VariableChange:
    """A new variable, what it stands for, and the equation by which it replaces something old."""

    name: Term
    meaning: Term
    equation: Term


@final
class _VariableChangeProof:
    """Proves the goal for any values of the new variables that meet the conditions which `reasons` prove."""

    def __init__(self, goal: SignGoal, changes: Sequence[_VariableChange], reasons: Mapping[Term, Fact]) -> None:
        self._goal, self._reasons = goal, reasons.values()
        self._values = {change.name.label: change.meaning for change in changes}
        columns = {name: goal.samples.evaluate_term(meaning).value for name, meaning in self._values.items()}
        near = Samples(goal.samples.columns | columns, goal.samples.count)
        sources = {condition: assume_formula(condition) for condition in reasons}
        rewrites = {change.equation.args[0]: sources[change.equation] for change in changes}
        self._context = type(goal.context)(goal.context.search, list(sources.values()), goal.context, rewrites, near)

    def prove_goal(self, budget: float) -> SignFact | None:
        fact = self._goal.prove_in_context(self._context, budget)
        return fact and SignFact(self._goal.poly, instantiate_fact(fact, self._values, self._reasons))


def abstract_floors(goal: SignGoal) -> Iterator[Move]:
    """A floor becomes an integer variable within 1 of its argument."""
    context = goal.context
    terms = list_subterms([goal.poly.term, *(poly.term for poly in context.sign_polys)])
    floor = next((term for term in terms if term.op == Op.FLOOR and term.variables), None)
    if floor is not None:
        k, (inside,) = context.search.create_variable("k"), floor.args
        reasons = {
            is_integer(k): apply_axiom("floor_integer", floor.args),
            le(k, inside): apply_axiom("floor_below", floor.args),
            lt(inside, k + ONE): apply_axiom("floor_above", floor.args),
            eq(floor, k): prove_congruence(floor, floor),
        }
        renaming = _VariableChangeProof(goal, [_VariableChange(k, floor, eq(floor, k))], reasons)
        yield Move(0 if floor in list_subterms([goal.poly.term]) else 2, renaming.prove_goal)


def change_variable(goal: SignGoal) -> Iterator[Move]:
    search = goal.context.search
    roots = {atom.args[0]: atom for atom in goal.poly.atoms if get_root_index(atom) and atom.args[0].op == Op.VARIABLE}
    if roots:
        changes = (
            _VariableChange(y := search.create_variable("y"), root, eq(x, y ** get_root_index(root)))
            for x, root in roots.items()
        )
        yield Move(0.5, partial(_apply_changes, goal, tuple(changes)))
    y = goal.context.get_cached(("new variable", goal.poly), lambda: search.create_variable("y"))
    for cost, x, new, old in _generate_changes(goal, y):
        if roots.get(x) is not new:
            yield Move(cost, partial(_apply_changes, goal, (_VariableChange(y, new, eq(x, old)),)))


def rescale_variables(goal: SignGoal) -> Iterator[Move]:
    """Where the goal and its hypotheses are homogeneous in some variables, one is the unit of the others."""
    if not find_function_terms(goal.poly.term) or len(goal.variables) > _MAX_SCALED:
        return
    for size in range(len(goal.variables), 1, -1):
        for names in combinations(goal.variables, size):
            units = [x for x in map(variable, names) if goal.samples.allow_nonnegative(x, strict=True)]
            polys = (goal.poly, *goal.context.sign_polys)
            if units and all(_is_homogeneous(goal.samples, poly.term, names) for poly in polys):
                unit = max(units, key=lambda x: len(goal.poly.get_coefficients(x).get(1, ())))
                others = {x: goal.context.search.create_variable("y") for x in map(variable, names) if x is not unit}
                changes = tuple(_VariableChange(y, x / unit, eq(x, y * unit)) for x, y in others.items())
                yield Move(0.25, partial(_apply_changes, goal, changes), is_equivalence=True)
                return


def _is_homogeneous(samples: Samples, term: Term, names: Collection[str]) -> bool:
    """Whether doubling these variables seems to multiply the term by a constant."""
    if term.variables.isdisjoint(names):
        return True
    sampled = samples.evaluate_term(term)
    clear = sampled.value > 1e6 * sampled.noise
    doubled = {name: samples.get_column(name)[clear] * (1 + (name in names)) for name in term.variables}
    with np.errstate(all="ignore"):
        growth = evaluate_terms([term], doubled.__getitem__, {})[0] / sampled.value[clear]
        return len(growth) > 10 and bool(np.allclose(growth, growth[0], rtol=1e-4))


def _generate_changes(goal: SignGoal, y: Term) -> Iterator[tuple[float, Term, Term, Term]]:
    """(cost, x, what y stands for, what x then is)."""
    context, poly = goal.context, goal.poly
    functions = list(filter(is_invertible, list_subterms(poly.atoms)))
    for atom in functions:
        inside, index = context.normalize_term(atom.args[0]).value, get_root_index(atom)
        for name in sorted(atom.variables):
            x, sole = variable(name), poly.find_dependent_atoms(name) == [atom]
            if index and (old := _solve_linear(inside, x, Poly.from_value(y) ** index)):
                others = [other for other in functions if name in other.variables and get_root_index(other)]
                yield (0.5 if len(others) == 1 else 1.5), x, atom, old
            elif len(atom.variables) > 1 and (old := _solve_linear(inside, x, Poly.from_value(y))):
                yield (1.5 if sole else 2), x, atom.args[0], old
            if atom.op == Op.EXP and (old := _solve_linear(inside, x, Poly.from_value(log(y)))):
                yield 2 + (x in poly.atoms), x, atom, old
                if len(poly.variables) == 1 and (tail := _estimate_tail_cost(goal, name, 1)):
                    yield tail, x, ONE / atom, substitute_variables(old, {y.label: ONE / y})
                if len(poly.variables) == 1 and (tail := _estimate_tail_cost(goal, name, -1)):
                    yield tail, x, atom, old
            if atom.op == Op.LOG and atom.args[0] is x and x not in poly.atoms:
                yield (1.25 if sole else 2.5), x, atom, exp(y)
    for name in goal.variables:
        x = variable(name)
        sign = goal.samples.evaluate_term(x).sign
        in_exp = any(atom.op == Op.EXP for atom in poly.find_dependent_atoms(name))
        if (
            sign
            and not in_exp
            and goal.samples.allow_nonnegative(x * sign, strict=True)
            and (tail := _estimate_tail_cost(goal, name, sign))
        ):
            yield tail, x, ONE / x, ONE / y


def _estimate_tail_cost(goal: SignGoal, name: str, direction: int) -> float:
    """The cost of mapping an infinite endpoint to 0: low if a cheap form decreases towards it; 0 if none exists."""
    bounded = any(bound.side == -direction for bound in find_bounds(goal.context, name))
    if bounded or goal.poly.find_dependent_atoms(name) == [variable(name)]:
        return 0
    falling = [form for form in get_forms(goal, name) if goal.samples.evaluate_term(form.slope).sign == -direction]
    return 0.75 if any(form.cost < 1 for form in falling) else 2


def _solve_linear(inside: Quotient, x: Term, value: Poly) -> Term | None:
    """x, from `inside` = value, if that is linear in it."""
    equation = inside.numerator - inside.denominator * value
    parts = equation.isolate_atom(x) if equation.find_dependent_atoms(x.label) == [x] else None
    return (Quotient(-parts[2]) * Quotient(parts[0]).reciprocal()).term if parts and parts[1] == 1 else None


def _apply_changes(goal: SignGoal, changes: tuple[_VariableChange, ...], budget: float) -> SignFact | None:
    context = goal.context

    def prepare_proof() -> _VariableChangeProof | None:
        reasons = {}
        for change in changes:
            sign = goal.samples.evaluate_term(change.meaning).sign
            strict = goal.samples.allow_nonnegative(change.meaning * sign, strict=True)
            signs = [make_directed_inequality(sign, 0, change.name, strict)] if sign else []
            for condition in (*signs, *list_domain_conditions([change.equation]), change.equation):
                if not (
                    reason := context.prove_side_condition(
                        substitute_variables(condition, {change.name.label: change.meaning})
                    )
                ):
                    return None
                reasons[condition] = reason
        return _VariableChangeProof(goal, changes, reasons)

    renaming = context.get_cached(("renaming", goal.poly, goal.strict, changes), prepare_proof)
    return renaming and renaming.prove_goal(budget)
