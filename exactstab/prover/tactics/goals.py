"""Goals, and the moves that tactics offer for them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from math import log2

from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.terms import Op, Term, get_integer_value, list_subterms, negation
from exactstab.prover.algebra.branches import BRANCH_AXIOMS
from exactstab.prover.algebra.comparisons import convert_to_sign_fact
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.roots import get_root_index
from exactstab.prover.algebra.samples import Samples
from exactstab.prover.algebra.signs import SignFact, make_sign_formula
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.facts import Fact, assume_negation, join_cases


@dataclass(frozen=True)
class SignGoal:
    """To show that `poly`, which is primitive, is non-negative or, if `strict`, positive."""

    context: Context
    poly: Poly
    strict: bool

    def __str__(self) -> str:
        return format_term(self.formula)

    @property
    def formula(self) -> Term:
        return make_sign_formula(self.poly, self.strict)

    @property
    def samples(self) -> Samples:
        return self.context.samples

    @property
    def variables(self) -> list[str]:
        return sorted(self.poly.variables)

    def assume_negation(self) -> SignFact:
        return SignFact(-self.poly, assume_negation(self.formula))

    def prove_in_context(self, context: Context, budget: float) -> Fact | None:
        """The goal's formula, proved in another context, where its normal form may differ."""
        return context.prove_formula(self.formula, budget)

    def derive_from(self, fact: Fact | None) -> SignFact | None:
        """The goal, from a comparison that says the same up to a positive factor."""
        if fact is None:
            return None
        if fact.conclusion is not self.formula:
            sign_fact = convert_to_sign_fact(self.context, fact)
            if sign_fact.poly.primitive == self.poly and sign_fact.strict >= self.strict:
                return SignFact(self.poly, sign_fact.fact)
            fact = self.prove_in_context(self.context.extend_with(sign_fact.fact), 0)
        return fact and SignFact(self.poly, fact)


@dataclass(frozen=True)
class Move:
    """A reduction of a goal. `run` proves the subgoals with the budget that is left after `cost`."""

    cost: float
    run: Callable[[float], SignFact | None]
    is_equivalence: bool = False
    """Whether the subgoal is a simpler equivalent of the goal, so that other moves are unlikely to do better."""
    is_terminal: bool = False
    """Whether it leaves no subgoal, so that its failure adds no penalty to other moves."""


Tactic = Callable[[SignGoal], Iterator[Move]]


def split_on_formula(goal: SignGoal, formula: Term, budget: float) -> SignFact | None:
    """Prove the goal where a formula holds, and where it fails."""
    context, proofs = goal.context, []
    if formula in context.facts or negation(formula) in context.facts:
        return None
    for case in (formula, negation(formula)):
        impossible = (
            None if context.samples.filter_by_formulas([case]).count else context.prove_formula(negation(case), budget)
        )
        if impossible:
            return goal.derive_from(goal.prove_in_context(context.extend_with(impossible), budget))
    for case in (formula, negation(formula)):
        if (fact := goal.prove_in_context(context.assume_case(case), budget)) is None:
            return None
        proofs.append(fact)
    return SignFact(goal.poly, join_cases(formula, *proofs))


def make_split_move(goal: SignGoal, formula: Term, cost: float) -> Move:
    return Move(cost, partial(split_on_formula, goal, formula))


def is_plausible(samples: Samples, comparison: Term) -> bool:
    """Whether no sample contradicts the inequality."""
    return samples.allow_nonnegative(subtract_sides(comparison), comparison.op == Op.LT)


def is_atom_bound(poly: Poly) -> bool:
    """Whether the polynomial only compares one atom with a number."""
    return len(poly.atoms) == 1 and poly.get_degree(poly.atoms[0]) == 1


def is_invertible(term: Term) -> bool:
    """Whether `term` is a log, an exp or a root with a variable in its argument."""
    return bool(term.variables and (term.op in (Op.LOG, Op.EXP) or get_root_index(term)))


def find_function_terms(term: Term) -> list[Term]:
    """The subterms that keep a term from being a rational function of its variables."""
    return [part for part in list_subterms([term]) if part.variables and _is_function(part)]


def _is_function(term: Term) -> bool:
    if term.op == Op.POW:
        return get_integer_value(term.args[1]) is None
    return term.op in (Op.EXP, Op.LOG, Op.FLOOR, *BRANCH_AXIOMS)


@lru_cache(maxsize=1 << 12)
def estimate_complexity(term: Term) -> float:
    """Counts variables and functions; a function counts more for each variable or function inside it."""
    parts = find_function_terms(term)
    weights = (
        2 * len(part.variables) + 2 * bool(find_function_terms(part.args[0])) + part.size // 20 for part in parts
    )
    return 2 * len(term.variables) + sum(weights)


def estimate_difficulty(poly: Poly) -> float:
    """A rough measure of how hard the sign of a polynomial is: lower is easier."""
    return estimate_complexity(poly.term) + log2(len(poly) + 1) / 2
