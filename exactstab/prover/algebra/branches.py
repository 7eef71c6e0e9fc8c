"""abs, min and max: the test that chooses a branch of each, and the inequalities that follow."""

from collections.abc import Callable

from exactstab.kernel.logic.terms import Op, Term, le, list_subterms
from exactstab.prover.algebra.polynomials import Quotient
from exactstab.prover.algebra.side_conditions import SideConditionProver
from exactstab.prover.builder.derived import apply_symmetry, get_sides, prove_by_addition
from exactstab.prover.builder.facts import Fact, apply_axiom, assume_formula, assume_negation, join_cases, rewrite_fact

BRANCH_AXIOMS = {
    Op.ABS: ("abs_nonnegative", "abs_nonpositive"),
    Op.MIN: ("min_first", "min_second"),
    Op.MAX: ("max_second", "max_first"),
}
"""For each operator, the axioms for its value under the first and the second of `get_branch_tests`."""


def get_branch_tests(atom: Term) -> tuple[Term, Term]:
    test = le(0, atom.args[0]) if atom.op == Op.ABS else le(*atom.args)
    return test, le(*test.args[::-1])


def enumerate_branches(atom: Term) -> tuple[Term, list[tuple[Fact, Fact]]]:
    """The test to split on and, for each outcome, the inequality that holds and the equation for `atom`."""
    test, converse = get_branch_tests(atom)
    orders = zip(
        (assume_formula(test), prove_by_addition(converse, assume_negation(test))), BRANCH_AXIOMS[atom.op], strict=True
    )
    return test, [(order, apply_axiom(name, atom.args, order)) for order, name in orders]


def prove_by_branches(atom: Term, goal: Term, prove_branch: Callable[[Term], Fact | None]) -> Fact | None:
    """`goal`, from the proofs that `prove_branch` gives of it with each branch in place of `atom`."""
    test, outcomes = enumerate_branches(atom)
    proofs = []
    for _, equation in outcomes:
        if (fact := prove_branch(get_sides(equation)[1])) is None:
            return None
        proofs.append(rewrite_fact(fact, goal, equation))
    return join_cases(test, *proofs)


def _derive_branch_inequalities(atom: Term) -> list[Fact]:
    """Facts that an abs or a max is at least each of its branches, or that a min is at most each."""
    test, outcomes = enumerate_branches(atom)
    orders = []
    for _, defining in outcomes:
        branch = get_sides(defining)[1]
        order = le(atom, branch) if atom.op == Op.MIN else le(branch, atom)
        proofs = []
        for holds, equation in outcomes:
            oriented = equation if atom.op == Op.MIN else apply_symmetry(equation)
            slack = [] if equation is defining else [holds] * (2 if atom.op == Op.ABS else 1)
            proofs.append(prove_by_addition(order, oriented, *slack))
        orders.append(join_cases(test, *proofs))
    return orders


def derive_defining_inequalities(atom: Term) -> list[Fact]:
    """The inequalities that define an abs, a min, a max or a floor."""
    if atom.op == Op.FLOOR:
        return [apply_axiom("floor_below", atom.args), apply_axiom("floor_above", atom.args)]
    return _derive_branch_inequalities(atom) if atom.op in BRANCH_AXIOMS else []


def select_branch(context: SideConditionProver, term: Term, *_: Quotient) -> Fact | None:
    """An equation from the term to one of its branches, if the context decides which."""
    for name, test in zip(BRANCH_AXIOMS[term.op], get_branch_tests(term), strict=True):
        if fact := context.prove_side_condition(test):
            return apply_axiom(name, term.args, fact)
    return None


def find_undecided_atoms(term: Term) -> list[Term]:
    """The subterms, innermost first, whose normal form depends on a case."""
    return [
        part
        for part in list_subterms([term])
        if part.op in BRANCH_AXIOMS or (part.op == Op.POW and part.args[1].value is None)
    ]
