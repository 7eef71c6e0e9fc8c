"""z3 as a last resort, on polynomials only: every log, exp and root is an unknown to it."""

from collections.abc import Sequence

lazy import z3

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.terms import FALSE, Op, SizeLimitError
from exactstab.prover.algebra.comparisons import clear_denominators
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.polynomials import Poly, collect_atoms
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.builder.facts import (
    Fact,
    derive_fact,
    get_conclusions,
    include_in_outline,
    prove_by_contradiction,
)
from exactstab.prover.search.goals import FormulaGoal
from exactstab.prover.tactics.candidate_facts import collect_candidates
from exactstab.prover.tactics.goals import SignGoal
from exactstab.runtime.cpu_limit import call_with_cpu_limit

_CPU_SECONDS = 2.0
Inequality = tuple[list[tuple[str, tuple[int, ...]]], bool]  # monomials, and whether their sum is > 0 or >= 0


def ask_z3(formula_goal: FormulaGoal) -> Fact | None:
    """An inequality or, for `FALSE`, a contradiction, on z3's word."""
    context, comparison = formula_goal.context, formula_goal.formula
    if comparison is not FALSE and comparison.op not in (Op.LT, Op.LE):
        return None
    try:
        cleared = None if comparison is FALSE else clear_denominators(context, comparison)
        goal = SignGoal(context, cleared.poly.primitive if cleared else Poly.from_value(-1), comparison.op == Op.LT)
        knowns = [
            known
            for candidate in collect_candidates(goal, includes_guesses=True)
            if (known := candidate.prove_in_context(context, 0))
        ]
    except NormalizationError, SizeLimitError:
        return None
    knowns += [goal.assume_negation()] if cleared else []
    atoms = collect_atoms(known.poly for known in knowns)
    system = [
        ([(str(c), tuple(map(int, k))) for k, c in known.poly.project_to_atoms(atoms).terms()], known.strict)
        for known in knowns
    ]
    if not call_with_cpu_limit(context.search.steps.deadline, _CPU_SECONDS, _is_contradictory, len(atoms), system):
        return None
    used = [known.fact for known in knowns]
    absurd = include_in_outline(derive_fact(rules.Trust, FALSE, used, solver="z3", hypotheses=get_conclusions(used)))
    if not cleared:
        return absurd
    return cleared.derive_formula(SignFact(cleared.poly, prove_by_contradiction(goal.formula, absurd)), comparison)


def _is_contradictory(unknowns: int, system: Sequence[Inequality]) -> bool:
    xs = [z3.Real(f"x{index}") for index in range(unknowns)]
    solver = z3.SolverFor("QF_NRA")
    for monomials, strict in system:
        products = (
            z3.Product(z3.RealVal(c), *(x for x, k in zip(xs, ks, strict=True) for _ in range(k)))
            for c, ks in monomials
        )
        total = z3.Sum(z3.RealVal(0), *products)
        solver.add(total > 0 if strict else total >= 0)
    return bool(solver.check() == z3.unsat)
