"""Derivatives, and the conditions under which they are valid."""

from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.terms import (
    ONE,
    ZERO,
    Op,
    Term,
    le,
    list_subterms,
    log,
    lt,
    make_term,
    ne,
    product_term,
    sum_term,
)


class NotDifferentiableError(Rejected):
    """The variable occurs under abs, min, max, floor, a recursion or an unknown function."""


def _list_dependent_subterms(root: Term, name: str) -> list[Term]:
    terms = list_subterms([root], lambda term: name in term.variables)
    return [term for term in terms if name in term.variables]


def derivative(root: Term, name: str) -> Term:
    """The derivative in the variable `name`, wherever the conditions of `list_regularity_conditions` hold."""
    derivatives: dict[Term, Term] = {}
    for term in _list_dependent_subterms(root, name):
        parts = [
            _multiply_factors(*_list_partial_derivative_factors(term, i), derivatives[arg])
            for i, arg in enumerate(term.args)
            if arg in derivatives
        ]
        derivatives[term] = ONE if term.op == Op.VARIABLE else sum_term(parts)
    return derivatives.get(root, ZERO)


def _list_partial_derivative_factors(term: Term, argument_index: int) -> list[Term]:
    """The factors of the derivative of an operation in one of its arguments."""
    first = term.args[0]
    match term.op:
        case Op.ADD:
            return []
        case Op.MUL:
            return [*term.args[:argument_index], *term.args[argument_index + 1 :]]
        case Op.INV:
            return [-(term**2)]
        case Op.EXP:
            return [term]
        case Op.LOG:
            return [make_term(Op.INV, first)]
        case Op.POW if argument_index == 1:
            return [term, log(first)]
        case Op.POW:
            exponent = term.args[1]
            if exponent.value is None:
                return [term, exponent, make_term(Op.INV, first)]
            return [exponent, first ** (exponent.value - 1)] if exponent.value else [ZERO]
    raise NotDifferentiableError(f"{term.label if term.op == Op.APPLY else term.op} cannot be differentiated")


def _multiply_factors(*factors: Term) -> Term:
    return product_term([factor for factor in factors if factor is not ONE])


def list_regularity_conditions(root: Term, name: str) -> tuple[list[Term], list[Term]]:
    """Conditions for continuity in `name`, and those that differentiability also needs."""
    continuous, smooth = [], []
    for term in _list_dependent_subterms(root, name):
        if term.op == Op.INV:
            continuous.append(ne(term.args[0], 0))
        elif term.op == Op.LOG:
            continuous.append(lt(0, term.args[0]))
        elif term.op == Op.POW:
            base, exponent = term.args[0], term.args[1].value
            if exponent is not None and exponent.q == 1:
                continuous += [ne(base, 0)] if exponent < 0 else []
            elif exponent is not None and exponent > 0:
                continuous.append(le(0, base))
                smooth.append(lt(0, base))
            else:
                continuous.append(lt(0, base))
    return list(dict.fromkeys(continuous)), list(dict.fromkeys(smooth))
