"""Tactics for a formula with recursions: unfolding, cases, and induction on an upper limit."""

from collections.abc import Callable
from functools import partial
from itertools import islice, permutations, product

from exactstab.kernel.logic.recursion import replace_upper_limit, unfold_last_step
from exactstab.kernel.logic.terms import (
    Op,
    Term,
    eq,
    is_integer,
    le,
    make_term,
    negation,
    number,
    substitute_variables,
    variable,
)
from exactstab.prover.algebra.branches import derive_defining_inequalities, prove_by_branches
from exactstab.prover.algebra.terms import replace_subterms
from exactstab.prover.builder.derived import get_sides, prove_by_addition
from exactstab.prover.builder.facts import Fact, include_in_outline, join_cases
from exactstab.prover.sums.estimates import Estimator
from exactstab.prover.sums.identities import RecursionProver
from exactstab.prover.sums.induction import Hypotheses
from exactstab.prover.sums.unfolding import (
    drop_recursions,
    find_all_series,
    find_recursions,
    is_binomial,
    is_factorial,
    is_product,
)
from exactstab.prover.tactics.bounds import find_bounds, prove_limit

type FormulaTactic = Callable[[RecursionProver, Term, Hypotheses], Fact | None]
"""From a goal and its hypotheses to a proof. The prover holds the budget for each polynomial subgoal."""


def find_series(goal: Term) -> list[Term]:
    return [term for term in find_recursions([goal]) if not (is_factorial(term) or is_binomial(term))]


def split_absolute_value(goal: Term, prove: Callable[[Term], Fact | None]) -> Fact | None:
    """Prove `abs(a) <= b` for both branches, or `b <= abs(a)` for one."""
    left, right = goal.args
    if left.op == Op.ABS and find_recursions([left]):
        return prove_by_branches(left, goal, lambda branch: prove(make_term(goal.op, branch, right)))
    for order in derive_defining_inequalities(right):
        if fact := prove(make_term(goal.op, left, get_sides(order)[0])):
            return prove_by_addition(goal, fact, order)
    return None


def _find_counters(goal: Term, hypotheses: Hypotheses) -> list[Term]:
    """The integer variables in limits, those of the outermost recursions first."""
    limits = (end for term in find_recursions([goal])[::-1] for end in term.args[1::-1])
    names = dict.fromkeys(name for end in limits for name in sorted(end.variables))
    return [n for n in map(variable, names) if is_integer(n) in hypotheses]


def split_initial_values(
    prover: RecursionProver, goal: Term, hypotheses: Hypotheses, case_count: int, tactic: FormulaTactic
) -> Fact | None:
    """The first `case_count` values of an integer are cases of their own, and `tactic` proves the rest."""
    for n in _find_counters(goal, hypotheses) if case_count else ():
        if lower := prove_limit(prover.get_context(hypotheses), n, 1):
            test = le(n, lower[0].ceil())
            if initial := prover.prove_without_induction(goal, [*hypotheses, test]):
                rest = split_initial_values(prover, goal, [*hypotheses, negation(test)], case_count - 1, tactic)
                return rest and join_cases(test, include_in_outline(initial), rest)
    return tactic(prover, goal, hypotheses)


def apply_induction(prover: RecursionProver, goal: Term, hypotheses: Hypotheses) -> Fact | None:
    context, m = prover.get_context(hypotheses), prover.allocate_index(goal, hypotheses)
    limits = [end for term in find_recursions([goal]) for end in term.args[:2]]
    for n in _find_counters(goal, hypotheses):
        strides = (
            prover.get_unfolder(hypotheses).compute_difference(substitute_variables(end, {n.label: n + 1}), end)
            for end in limits
        )
        if None in strides:  # no number of terms could be peeled
            continue
        lower = prove_limit(context, n, 1)
        lows = [number(lower[0].ceil())] if lower else []
        ends = (bound for bound in find_bounds(context, n.label) if bound.side > 0 and bound.end.variables)
        lows += [bound.end + 1 if bound.strict else bound.end for bound in ends]
        for low in reversed(lows):
            if context.prove_side_condition(is_integer(low)):
                if fact := prover.prove_by_induction(
                    m,
                    substitute_variables(goal, {n.label: m}),
                    low,
                    n,
                    hypotheses,
                    partial(_prove_inductive_step, prover),
                ):
                    return fact
    return None


def _prove_inductive_step(prover: RecursionProver, goal: Term, hypotheses: Hypotheses) -> Fact | None:
    """Sums in the last term are estimated. If a lower limit moves, the first terms are split off."""
    if fact := prover.prove_without_induction(goal, hypotheses):
        return fact
    unfolder, m = prover.get_unfolder(hypotheses), prover.allocate_index(goal, hypotheses)
    inner = find_all_series((unfold_last_step(term)[0].args[1] for term in find_series(goal)), m)
    if fact := Estimator(prover).prove_with_estimates([series for series in inner if series.is_sum], goal, hypotheses):
        return fact
    lemmas = []
    for term, other in product(find_recursions([goal]), find_recursions(hypotheses)):
        if term.label == other.label and (unfolder.compute_difference(term.args[0], other.args[0]) or 0) == 1:
            low, high = other.args[:2]
            join = Op.MUL if is_product(other) else Op.ADD
            rest = make_term(Op.RECURSION, term.args[0], m, *other.args[2:], label=other.label)
            claim = eq(replace_upper_limit(other, m), make_term(join, replace_upper_limit(other, low), rest))
            lemmas.append(prover.prove_by_induction(m, claim, low, high, drop_recursions(hypotheses)))
    return prover.prove_with_lemmas(goal, hypotheses, list(filter(None, lemmas))) if any(lemmas) else None


def compare_termwise(prover: RecursionProver, goal: Term, hypotheses: Hypotheses) -> Fact | None:
    """Induction on the number of terms alone, whatever else the upper limit stands for."""
    unfolder, m = prover.get_unfolder(hypotheses), prover.allocate_index(goal, hypotheses)
    series = find_series(goal)
    if not series:
        return None
    low, high = series[-1].args[:2]
    leads = {term: unfolder.compute_difference(term.args[1] - term.args[0], high - low) for term in series}
    moving = {
        term: replace_upper_limit(term, m if term.args[:2] == (low, high) else m + (term.args[0] - low) + lead)
        for term, lead in leads.items()
        if lead is not None
    }
    claims = dict.fromkeys([replace_subterms(goal, moving), replace_subterms(goal, moving | {high: m})])
    for claim, first in product(claims, (low - 1, low)):
        if unfolder.prove_side_condition(le(first, high)) and (
            fact := prover.prove_by_induction(m, claim, first, high, hypotheses)
        ):
            return prover.prove_with_lemmas(goal, hypotheses, [fact])
    return None


def compare_upper_limits(prover: RecursionProver, goal: Term, hypotheses: Hypotheses) -> Fact | None:
    """A recursion that only rises, or only falls, is compared with itself at another upper limit."""
    unfolder, m = prover.get_unfolder(hypotheses), prover.allocate_index(goal, hypotheses)
    lemmas: list[Fact] = []
    scalar = drop_recursions(hypotheses)
    for short, long in permutations(find_recursions([goal, *hypotheses]), 2):
        first, last = short.args[1], long.args[1]
        if (
            replace_upper_limit(short, last) is long
            and unfolder.compute_difference(first, last) is None
            and unfolder.prove_side_condition(le(first, last))
        ):
            orders = (le(short, replace_upper_limit(short, m)), le(replace_upper_limit(short, m), short))
            lemmas += islice(
                filter(None, (prover.prove_by_induction(m, order, first, last, scalar) for order in orders)), 1
            )
    return prover.prove_with_lemmas(goal, hypotheses, lemmas) if lemmas else None
