"""Proofs about constants, built directly from kernel rules.

A schedule has hundreds of side conditions. Interval arithmetic decides nearly all, and the prover is the fallback.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from exactstab.errors import InputError, Rejected
from exactstab.kernel.bound import BoundEvidence
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.kernel.logic.fractions import evaluate_constant
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Op, Term, get_integer_value, le, lt, make_term, negation, substitute_variables
from exactstab.lemmas import Lemma
from exactstab.lemmas.obligations import find_applications
from exactstab.lemmas.statements import collect_dependencies
from exactstab.proofs.bounds.algorithms import excess_loss
from exactstab.prover.algebra.numerics import prove_by_evaluation
from exactstab.prover.builder.derived import apply_symmetry, derive_disequality, get_sides, prove_by_addition
from exactstab.prover.builder.facts import (
    Fact,
    apply_axiom,
    assume_formula,
    join_cases,
    prove_by_logic,
    prove_field_identity,
    prove_integer_term,
)
from exactstab.prover.search.decision import Decision
from exactstab.prover.search.scheduler import decide_statement

type Values = Mapping[str, Term]


def prove_closed_formula(formula: Term) -> Fact | None:
    """A proof of a formula without variables that trusts no solver, if one is found."""
    try:
        return _decide_closed(formula)
    except DeadlineExceededError:
        return None


@lru_cache(maxsize=4096)
def _decide_closed(formula: Term) -> Fact | None:
    """A timeout depends on the load from other threads, so it raises `DeadlineExceededError` and is not cached."""
    if fact := _prove_without_search(formula):
        return fact
    if _prove_without_search(negation(formula)):
        return None
    statement, deadline = Statement((), (formula,)), Deadline(DEFAULT_TIME_LIMIT)
    decision = decide_statement(statement, deadline)
    if decision.status == "unknown":
        deadline.raise_if_expired()
    is_proved = decision.status == "proved" and not decision.check_in_kernel(statement).trusts
    return decision.facts[-1] if is_proved else None


def _prove_without_search(formula: Term) -> Fact | None:
    match formula.op, formula.args:
        case Op.INT, (term,) if get_integer_value(term) is not None:
            return prove_integer_term(term)
        case Op.OR, options:
            found = next(filter(None, map(_prove_without_search, options)), None)
            return found and prove_by_logic(formula, found)
        case Op.NOT, (inner,) if inner.op == Op.EQ:
            strict = _prove_without_search(lt(*inner.args)) or _prove_without_search(lt(*inner.args[::-1]))
            return strict and derive_disequality(inner.args[0], inner.args[1], strict)
        case Op.EQ, (left, right) if evaluate_constant(right - left, []) == 0:
            return prove_field_identity(left, right)
        case Op.LT | Op.LE, (left, right) if left.value is not None and right.value is not None:
            holds = left.value < right.value or (formula.op == Op.LE and left is right)
            return prove_by_addition(formula) if holds else None
        case Op.LT | Op.LE, (left, right):
            if fact := None if left is right else prove_by_evaluation(formula):
                return fact
            return (
                prove_by_addition(formula) if formula.op == Op.LE and evaluate_constant(right - left, []) == 0 else None
            )
    return None


def find_failed_condition(lemma: Lemma, values: Values) -> Term | None:
    """Return the first closed condition of `lemma` that is not proved at `values`, before substitution."""
    for condition in lemma.get_conditions():
        instance = substitute_variables(condition, values)
        if not (instance.variables or find_applications([instance]) or prove_closed_formula(instance)):
            return condition
    return None


class Derivation:
    """The proof of one statement, from earlier ones at given values."""

    def __init__(self, name: str, statement: Statement) -> None:
        namespace = excess_loss.namespace  # its theory has every unknown function in use
        self._lemma = Lemma("The derivation", name, "lemma", namespace, statement, "", "")
        self.given = list(map(assume_formula, statement.hypotheses))

    def require_closed_fact(self, formula: Term) -> Fact:
        if fact := prove_closed_formula(formula):
            return fact
        raise InputError(f"{self._lemma.name} needs {format_term(formula)}, which fails. Change its values.")

    def cite_lemma(self, lemma: Lemma, values: Values, *premises: Fact) -> list[Fact]:
        """Return the conclusions of `lemma` at `values`. A condition with a variable must be the sum of `premises`."""
        return self._lemma.cite_statement(
            lemma,
            values,
            lambda goal: prove_by_addition(goal, *premises) if goal.variables else self.require_closed_fact(goal),
        )

    def conclude_proof(self, *proofs: Fact) -> Lemma:
        """Have the kernel judge the statement, given a proof of each conclusion."""
        lemma, found = self._lemma, {fact.conclusion: fact for fact in proofs}
        results = [found.get(goal) or self.require_closed_fact(goal) for goal in lemma.statement.goals]
        lemma.check_decision(Decision("proved", results), outline=proofs)
        if not lemma:
            raise Rejected(f"{lemma.name} was not accepted by the kernel")
        return lemma


def export_derivations(lemmas: Sequence[Lemma]) -> BoundEvidence:
    """Export `lemmas` and their dependencies, in the order in which they were checked."""
    statements, proofs = zip(*collect_dependencies(lemmas).values(), strict=True)
    return BoundEvidence(statements=statements, proofs=proofs)


def prove_max_upper_bound(first: Fact, second: Fact) -> Fact:
    """max(a, b) <= c from a <= c and b <= c."""
    (a, c), (b, _) = get_sides(first), get_sides(second)
    return _prove_by_max_cases(le(make_term(Op.MAX, a, b), c), a, b, [first], [second])


def prove_max_lower_bound(term: Term, options: Sequence[Term]) -> Fact:
    """Prove `term` <= max(a, b), where `term` is one of the two `options` a and b."""
    a, b = options
    larger = make_term(Op.MAX, a, b)
    if_a, if_b = (([] if term is a else [assume_formula(le(b, a))]), ([] if term is b else [assume_formula(lt(a, b))]))
    return _prove_by_max_cases(le(term, larger), a, b, if_a, if_b)


def _prove_by_max_cases(goal: Term, a: Term, b: Term, if_a: list[Fact], if_b: list[Fact]) -> Fact:
    """`goal`, which has max(a, b) for one side, from what is known when that is a and when it is b."""
    first = apply_axiom("max_first", (a, b), assume_formula(le(b, a)))
    second = apply_axiom("max_second", (a, b), prove_by_addition(le(a, b), assume_formula(lt(a, b))))
    if goal.args[1] is get_sides(first)[0]:
        first, second = apply_symmetry(first), apply_symmetry(second)
    return join_cases(le(b, a), prove_by_addition(goal, first, *if_a), prove_by_addition(goal, second, *if_b))
