"""Candidate facts for a goal: the relevant hypotheses, and guesses that are proved only if they are used."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from math import expm1

from exactstab.kernel.logic.terms import Op, SizeLimitError, Term, le, substitute_variables, sum_term
from exactstab.prover.algebra.comparisons import clear_denominators
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.normal import find_relations
from exactstab.prover.algebra.numerics import compute_rational_enclosure, find_simplest_between, find_simplest_near
from exactstab.prover.algebra.polynomials import Poly, collect_atoms
from exactstab.prover.algebra.roots import get_root_index
from exactstab.prover.algebra.signs import SignFact, make_sign_formula
from exactstab.prover.algebra.terms import select_connected
from exactstab.prover.builder import facts
from exactstab.prover.tactics.bounds import SIDES, find_bounds, guess_limits
from exactstab.prover.tactics.goals import SignGoal, is_invertible
from exactstab.prover.tactics.immediate import get_defining_facts


@dataclass(frozen=True, eq=False)
class CandidateFact:
    """A non-negative or positive polynomial: proved by `sign_fact`, or only observed on the samples."""

    poly: Poly
    strict: bool
    sign_fact: SignFact | None = None

    @staticmethod
    def from_sign_fact(sign_fact: SignFact) -> CandidateFact:
        return CandidateFact(sign_fact.poly, sign_fact.strict, sign_fact)

    def prove_in_context(self, context: Context, budget: float) -> SignFact | None:
        return self.sign_fact or context.prove_side_sign(self.poly, self.strict, min(budget, 3))


def collect_candidates(goal: SignGoal, includes_guesses: bool) -> list[CandidateFact]:
    context = goal.context

    def gather_candidates() -> list[CandidateFact]:
        sign_facts = list(context.sign_facts)
        if goal.poly.atoms:
            sign_facts = select_connected(sign_facts, lambda sign_fact: sign_fact.poly.variables, goal.poly.variables)
        atoms = collect_atoms([goal.poly, *(sign_fact.poly for sign_fact in sign_facts)])
        for atom in atoms:
            sign_facts += get_defining_facts(context, atom) if atom.variables else _enclose_constant(context, atom)
        for relation in find_relations(context, atoms):
            sign_facts += _split_equation(relation.zero, relation.fact)
        found = {
            sign_fact.poly.primitive: CandidateFact.from_sign_fact(sign_fact)
            for sign_fact in sign_facts
            if sign_fact.poly.atoms
        }
        for guess in _guess_candidates(goal, atoms) if includes_guesses else ():
            found.setdefault(guess.poly.primitive, guess)
        return list(found.values())

    return context.get_cached(
        ("candidates", goal.poly.atoms, includes_guesses, len(context.sign_facts)), gather_candidates
    )


def _split_equation(zero: Poly, equation: facts.Fact) -> Iterator[SignFact]:
    for sign in SIDES:
        conclusion = make_sign_formula(zero * sign, False)
        denied = facts.FactProduct(zero.content, [facts.assume_negation(conclusion)])
        yield SignFact(
            zero * sign, facts.prove_by_polynomial(conclusion, [denied], [(Poly.from_value(-sign).term, equation)])
        )


def _enclose_constant(context: Context, atom: Term) -> list[SignFact]:
    ends = compute_rational_enclosure(atom)
    if ends is None:
        return []
    margin = abs(ends[1]) / 10**6
    low = find_simplest_between(ends[0] - 2 * margin, ends[0] - margin)
    high = find_simplest_between(ends[1] + margin, ends[1] + 2 * margin)
    gaps = Poly.from_value(atom) - low, -Poly.from_value(atom) + high
    return list(filter(None, (context.prove_sign(poly, True, 0) for poly in gaps)))


def _guess_candidates(goal: SignGoal, atoms: tuple[Term, ...]) -> Iterator[CandidateFact]:
    """Bounds on single atoms, by numbers or by simpler terms, and the order of two values of one function."""
    context = goal.context
    polys = []
    for atom in goal.poly.atoms:
        if atom.variables:
            limits = ((side, value) for side in SIDES for value in guess_limits(context, atom, side))
            polys += [(Poly.from_value(atom) - value) * side for side, value in limits]
    for atom in atoms:
        polys += _compare_at_bounds(context, atom)
    for atom in goal.poly.atoms:
        polys += [*_guess_chords(context, atom), *_guess_root_subadditivity(context, atom)]
    functions = [atom for atom in atoms if is_invertible(atom)]
    for first, second in combinations(functions, 2):
        if first.op == second.op and first.args[1:] == second.args[1:]:
            polys += [(Poly.from_value(first) - Poly.from_value(second)) * side for side in SIDES]
    for poly in polys:
        sampled = goal.samples.evaluate_term(poly.term)
        if poly.atoms and sampled.sign == 1:
            if sign_fact := context.look_up_sign(poly):
                yield CandidateFact.from_sign_fact(sign_fact)
            else:
                yield CandidateFact(poly, strict=False)


def _guess_chords(context: Context, atom: Term) -> Iterator[Poly]:
    """exp(u) <= 1 + c*u, where u ranges from 0 to a small number."""
    if atom.op == Op.EXP and atom.variables:
        inside, values = (context.normalize_term(atom.args[0]).value, context.samples.evaluate_term(atom.args[0]).value)
        if not inside.denominator_factors and 0 <= values.min(initial=1) < 1e-3 < (maximum := values.max()) < 3:
            slope = expm1(maximum) / maximum
            yield inside.numerator * find_simplest_near(1.2 * slope, 0.1 * slope) + 1 - Poly.from_value(atom)


def _guess_root_subadditivity(context: Context, atom: Term) -> Iterator[Poly]:
    """A root of a sum is at most the sum of the roots."""
    if get_root_index(atom) and len(atom.variables) > 1 and atom.args[0].op == Op.ADD:
        parts = atom.args[0].args
        if all(context.samples.allow_nonnegative(part) for part in parts):
            with suppress(NormalizationError, SizeLimitError):
                yield clear_denominators(context, le(atom, sum_term([part ** atom.args[1] for part in parts]))).poly


def _compare_at_bounds(context: Context, atom: Term) -> Iterator[Poly]:
    """How an atom in one variable compares with its value at a constant bound: log(n) >= log(4)."""
    if atom.op == Op.VARIABLE or len(atom.variables) != 1:
        return
    (name,) = atom.variables
    for bound in find_bounds(context, name):
        at_bound = substitute_variables(atom, {name: bound.end})
        if not bound.end.variables and (sign := context.samples.evaluate_term(atom - at_bound).sign):
            with suppress(NormalizationError, SizeLimitError):
                yield clear_denominators(context, le(*(at_bound, atom)[::sign])).poly
