"""Case splits: on abs, min, max and powers of 0, on the first values of an integer, and by contraposition."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from exactstab.kernel.logic.terms import Op, Term, is_integer, le, lt, negation, number, variable
from exactstab.prover.algebra.branches import find_undecided_atoms, get_branch_tests
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.integers import round_integer_bound, scale_to_integer
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.derived import derive_contradiction, make_directed_inequality
from exactstab.prover.builder.facts import Fact, assume_negation, join_cases, prove_by_contradiction, prove_by_logic
from exactstab.prover.tactics.bounds import SIDES, find_bounds, prove_limit
from exactstab.prover.tactics.goals import Move, SignGoal, estimate_complexity, find_function_terms, make_split_move

_MAX_SIMPLE_SIZE = 3  # nodes, as in x <= 1


def _find_open_test(context: Context, term: Term) -> Term | None:
    """A test that would decide an atom of the term, and that has not been made."""
    for atom in find_undecided_atoms(term):
        base, *rest = atom.args
        tests = [lt(0, base), lt(base, 0), lt(0, rest[0])] if atom.op == Op.POW else get_branch_tests(atom)[:1]
        for test in tests:
            if test not in context.facts and negation(test) not in context.facts:
                return test
    return None


def split_branches(goal: SignGoal) -> Iterator[Move]:
    if test := _find_open_test(goal.context, goal.poly.term):
        yield make_split_move(goal, test, 0)


def split_hypothesis_branches(goal: SignGoal) -> Iterator[Move]:
    for sign_fact in goal.context.sign_facts:
        if test := _find_open_test(goal.context, sign_fact.poly.term):
            yield make_split_move(goal, test, 1 if goal.poly.atoms else 0.25)
            return
    for formula in goal.context.facts:
        if formula.op == Op.OR and not any(option in goal.context.facts for option in formula.args):
            if all(
                goal.samples.filter_by_formulas([option]).count < max(goal.samples.count, 1) for option in formula.args
            ):
                yield Move(1, partial(_prove_each_disjunct, goal, goal.context.facts[formula]))


def _prove_each_disjunct(goal: SignGoal, disjunction: Fact, budget: float) -> SignFact | None:
    options = disjunction.conclusion.args
    proof = prove_by_logic(goal.formula, disjunction, *map(assume_negation, options))
    for option in options:
        if (fact := goal.prove_in_context(goal.context.assume_case(option), budget)) is None:
            return None
        proof = join_cases(option, fact, proof)
    return SignFact(goal.poly, proof)


def use_integrality(goal: SignGoal) -> Iterator[Move]:
    """An integer above -1 is non-negative; and an integer's first value may be a case of its own."""
    context = goal.context
    if (scaled := scale_to_integer(context, goal.poly)) is not None:
        offset = scaled.constant
        relaxed = scaled - offset + (offset.ceil() if goal.strict else offset.floor() + 1)
        if relaxed != scaled:

            def prove_relaxed(budget: float) -> SignFact | None:
                sign_fact = context.prove_sign(relaxed, True, budget)
                return sign_fact and goal.derive_from(round_integer_bound(context, sign_fact).fact)

            yield Move(0.5, prove_relaxed)
    for name in goal.variables:
        x = variable(name)
        if is_integer(x) in context.facts:
            ends = [
                (bound.side, bound.end)
                for bound in find_bounds(context, name)
                if bound.end.variables and not bound.strict
            ]
            ends += [(side, number(found[0])) for side in SIDES if (found := prove_limit(context, x, side))]
            for side, end in ends:
                yield make_split_move(
                    goal, make_directed_inequality(side, x, end, strict=False), 2.5 if end.variables else 2
                )


def split_at_sign_change(goal: SignGoal) -> Iterator[Move]:
    """Split where a log changes sign, or the argument of an exp, or a variable."""
    for atom in goal.poly.atoms:
        test = le(1, atom.args[0]) if atom.op == Op.LOG else le(0, atom.args[0] if atom.op == Op.EXP else atom)
        if atom.variables and goal.samples.evaluate_term(test.args[1] - test.args[0]).mixed:
            yield make_split_move(goal, test, 2.5)


def apply_contraposition(goal: SignGoal) -> Iterator[Move]:
    """Assume the negated goal, and refute a hypothesis that is harder to use than to prove."""
    context = goal.context
    for index, source in enumerate(context.sources):
        formula = source.conclusion
        if not goal.poly.atoms:
            before = context.restrict_hypotheses(context.sources[:index])
            if before.samples.count and not before.samples.filter_by_formulas([formula]).count:
                yield Move(1, partial(_prove_contrapositive, goal, source, context.sources[:index]))
        elif (
            formula.op in (Op.LT, Op.LE)
            and formula.size > _MAX_SIMPLE_SIZE
            and (cost := _estimate_contraposition_cost(goal, formula))
        ):
            others = [other for other in context.sources if other is not source]
            yield Move(cost, partial(_prove_contrapositive, goal, source, others))


def _estimate_contraposition_cost(goal: SignGoal, hypothesis: Term) -> float | None:
    """The cost is lowest if the goal is algebraic and `hypothesis` bounds one of its variables implicitly."""
    harder = estimate_complexity(hypothesis) - estimate_complexity(goal.formula)
    with suppress(NormalizationError):
        poly = goal.context.normalize_term(subtract_sides(hypothesis)).value.numerator
        if harder >= 0 and (shared := poly.variables & goal.poly.variables):
            implicit = any(variable(x) in poly.atoms and len(poly.find_dependent_atoms(x)) > 1 for x in shared)
            if implicit and _is_algebraic(goal.formula) and not _is_algebraic(hypothesis):
                return 0.3
            return 1 if harder else 2
    return None


def _is_algebraic(formula: Term) -> bool:
    return all(part.op not in (Op.LOG, Op.EXP) for part in find_function_terms(formula))


def _prove_contrapositive(goal: SignGoal, source: Fact, others: Sequence[Fact], budget: float) -> SignFact | None:
    denied = goal.context.restrict_hypotheses(others)
    if goal.poly.atoms:
        denied = denied.assume_case(negation(goal.formula))
    opposite = denied.prove_formula(negation(source.conclusion), budget) if denied.samples.count else None
    return opposite and SignFact(
        goal.poly, prove_by_contradiction(goal.formula, derive_contradiction(source, opposite))
    )
