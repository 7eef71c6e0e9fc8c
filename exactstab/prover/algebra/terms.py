"""Queries and transformations on terms that only the prover needs."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import lru_cache

from exactstab.kernel.logic.recursion import RECURSIVE
from exactstab.kernel.logic.terms import Op, Term, fold_term, list_subterms, make_term


def is_comparison(formula: Term) -> bool:
    return formula.op in (Op.LT, Op.LE, Op.EQ) or (formula.op == Op.NOT and formula.args[0].op == Op.EQ)


def get_compared_terms(comparison: Term) -> tuple[Term, Term]:
    left, right = comparison.args[0].args if comparison.op == Op.NOT else comparison.args
    return left, right


@lru_cache(maxsize=1 << 12)
def subtract_sides(comparison: Term) -> Term:
    """Right side minus left side."""
    left, right = get_compared_terms(comparison)
    return right - left


def replace_subterms(root: Term, images: Mapping[Term, Term]) -> Term:
    return fold_term(root, lambda term, args: images.get(term) or make_term(term.op, *args, label=term.label))


def select_connected[Item](items: Iterable[Item], names_in: Callable[[Item], Set[str]], names: Set[str]) -> list[Item]:
    """The items that are connected to `names` through shared names, and those that have no names."""
    pool = [(item, names_in(item)) for item in items]
    while (reached := frozenset(names).union(*(own for _, own in pool if own & names))) != names:
        names = reached
    return [item for item, own in pool if own & names or not own]


def find_opaque_terms(roots: Iterable[Term]) -> list[Term]:
    """The recursions and unknown functions in `roots`, innermost first. Scalar tactics cannot handle them."""
    return [term for term in list_subterms(roots) if term.op in (*RECURSIVE, Op.APPLY)]


def select_scalar(formulas: Iterable[Term]) -> list[Term]:
    """The formulas that have no recursion or unknown function."""
    return [formula for formula in formulas if not find_opaque_terms([formula])]


def has_recursion(roots: Iterable[Term]) -> bool:
    return any(term.op in RECURSIVE for term in list_subterms(roots))
