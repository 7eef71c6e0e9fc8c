"""Generalization: before normalization, subterms become variables that keep only their bounds."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial
from itertools import permutations

from exactstab.kernel.logic.terms import Op, Term, get_integer_value, le, list_subterms
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.terms import replace_subterms, subtract_sides
from exactstab.prover.builder.derived import make_directed_inequality, make_inequality
from exactstab.prover.builder.facts import Fact, include_in_outline, instantiate_fact
from exactstab.prover.tactics.bounds import SIDES, guess_limits
from exactstab.prover.tactics.goals import is_plausible
from exactstab.prover.tactics.tangents import LOG_TANGENT, prove_tangent

_LOW_POWER = 8
_MAX_LOGS = 6


def prove_by_generalization(context: Context, comparison: Term, budget: float) -> Fact | None:
    """A proof of the comparison for any values of some subterms, within the bounds that they seem to keep."""
    for choose in (_find_high_power_bases, _find_outer_logs, _find_independent_subterms):
        general = context.get_cached((choose, comparison), partial(_Generalization, context, comparison, choose))
        if general.is_plausible():
            fact = general.prove_goal(budget)
            context.search.open_goals.clear()  # they have variables that the statement lacks
            return fact
    return None


def _find_high_power_bases(comparison: Term) -> list[Term]:
    """The sums whose powers would be too large to expand."""
    powers = (term.args for term in list_subterms([comparison]) if term.op == Op.POW)
    return [
        base for base, k in powers if base.op == Op.ADD and base.variables and (get_integer_value(k) or 0) > _LOW_POWER
    ]


def _find_outer_logs(comparison: Term) -> list[Term]:
    """The outermost logs, if there are several variables."""
    outer = list_subterms([comparison], lambda term: term.op not in (Op.LOG, Op.EXP))
    logs = [term for term in outer if term.op == Op.LOG and term.variables]
    return logs if len(logs) <= _MAX_LOGS and len(comparison.variables) > 1 else []


def _find_independent_subterms(comparison: Term) -> Iterator[Term]:
    """The largest proper subterms whose variables occur nowhere else."""
    covered: set[str] = set()
    for term in sorted(list_subterms(comparison.args), key=lambda term: -term.size):
        outside = list_subterms([comparison], lambda other: other is not term)  # noqa: B023
        elsewhere = {other.label for other in outside if other.op == Op.VARIABLE}
        is_large = len(term.variables) > 1 or (term.depth > 3 and bool(elsewhere and term.variables))
        proper = term not in comparison.args and term.op != Op.INV
        if is_large and proper and term.variables.isdisjoint(elsewhere | covered):
            covered |= term.variables
            yield term


class _Generalization:
    """The bounds on the subterms are guesses. Only those that a proof uses are proved."""

    def __init__(self, context: Context, comparison: Term, choose: Callable[[Term], Iterable[Term]]) -> None:
        self._context, terms = context, list(choose(comparison))
        self._names = {term: context.search.create_variable("u") for term in terms}
        self._goal = replace_subterms(comparison, self._names)
        self._proved = {fact.conclusion: fact for fact in _derive_tangents(context, terms)}
        kept = (replace_subterms(formula, self._names).variables for formula in (comparison, *self._proved))
        eliminated = comparison.variables.difference(*kept)
        general = {
            replace_subterms(f, self._names): f for f in (*context.facts, *self._proved, *_guess_bounds(context, terms))
        }
        self._meanings = {f: meaning for f, meaning in general.items() if eliminated.isdisjoint(f.variables)}

    def is_plausible(self, without: Set[Term] = frozenset()) -> bool:
        samples = self._get_inner_context(without).samples if self._names else None
        return bool(samples and samples.count and is_plausible(samples, self._goal))

    def _get_inner_context(self, without: Set[Term]) -> Context:
        kept = (formula for formula in self._meanings if formula not in without)
        return self._context.search.get_context(sorted(kept, key=lambda formula: formula.size))

    def prove_goal(self, budget: float) -> Fact | None:
        unproved: set[Term] = set()
        while self.is_plausible(unproved) and (
            fact := self._get_inner_context(unproved).prove_formula(self._goal, budget)
        ):
            lemmas = []
            for formula in filter(fact.hypotheses.__contains__, self._meanings):
                meaning = self._meanings[formula]
                if (lemma := self._proved.get(meaning) or self._context.prove_formula(meaning, budget)) is None:
                    unproved.add(formula)
                    break
                lemmas.append(lemma)
            else:
                values = {name.label: term for term, name in self._names.items()}
                return instantiate_fact(include_in_outline(fact), values, lemmas)
        return None


def _guess_bounds(context: Context, terms: list[Term]) -> Iterator[Term]:
    """Guessed bounds on each term, on their differences and on their ratios."""
    samples, orders = context.samples, [le(*pair) for pair in permutations(terms, 2)]
    for term in terms:
        for side in SIDES:
            orders += [
                make_directed_inequality(side, value, term, False) for value in guess_limits(context, term, side)
            ]
    for term, other in permutations((t for t in terms if t.op == Op.LOG and samples.allow_nonnegative(t)), 2):
        orders += [le(term, other * ratio) for ratio in guess_limits(context, term / other, -1)[:1]]
    for order in orders:
        if is_plausible(samples, order):
            yield make_inequality(
                order.args[0], order.args[1], strict=not samples.evaluate_term(subtract_sides(order)).tied.any()
            )


def _derive_tangents(context: Context, terms: list[Term]) -> Iterator[Fact]:
    """log(u) <= u - 1, where u comes close to 1."""
    for term in terms:
        if term.op == Op.LOG and (abs(context.samples.evaluate_term(term).value) < 1e-3).any():
            if fact := prove_tangent(context, LOG_TANGENT, term.args[0]):
                yield fact
