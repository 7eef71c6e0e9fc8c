"""Running one tactic on one goal, with the kernel as the judge of what it returns."""

from collections.abc import Iterator
from math import inf

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic.statements import judge_statement
from exactstab.kernel.logic.terms import Op
from exactstab.prover.algebra.comparisons import clear_denominators
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.builder.facts import export_proof
from exactstab.prover.search.proof_context import create_search
from exactstab.prover.tactics.goals import SignGoal
from exactstab.syntax import read_statement

BUDGET = 4.0


def check_formula_tactic(prove_claim, claim, given=(), integers=()):
    """Whether `prove_claim(context, formula)` returns a fact. The kernel must accept any that it returns."""
    statement = read_statement(claim, given, integers)
    context = create_search(Deadline(inf)).get_statement_context(statement)
    *conditions, formula = statement.goals
    fact = prove_claim(context, formula)
    if fact:
        judge_statement(statement, "proved", export_proof([*map(context.prove_side_condition, conditions), fact]))
    return bool(fact)


def check_sign_tactic(tactic, claim, given=(), integers=()):
    """The same for a tactic on the sign of a polynomial, which returns a `SignFact` or yields moves."""

    def prove_claim(context, formula):
        cleared = clear_denominators(context, formula)
        result = tactic(SignGoal(context, cleared.poly.primitive, formula.op == Op.LT))
        if isinstance(result, Iterator):
            result = next(filter(None, (move.run(BUDGET) for move in result)), None)
        return result and cleared.derive_formula(SignFact(cleared.poly, result.fact), formula)

    return check_formula_tactic(prove_claim, claim, given, integers)
