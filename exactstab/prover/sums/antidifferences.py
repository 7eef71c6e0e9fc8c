"""Antidifferences and integrals of a summand. They are guesses: an induction checks each."""

from contextlib import suppress
from typing import Any

from flint import fmpq
lazy import sympy
lazy from sympy.concrete.gosper import gosper_sum

from exactstab.errors import InputError
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic.calculus import NotDifferentiableError, derivative
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.terms import (
    ONE,
    PI,
    ZERO,
    Op,
    Term,
    list_subterms,
    log,
    substitute_variables,
    sum_term,
    variable,
)
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.polynomials import Poly, Quotient
from exactstab.runtime.cpu_limit import call_with_cpu_limit
from exactstab.syntax import FormulaReader

_MAX_DEGREE = 20
_SYMPY_CPU_SECONDS = 4.0


def is_polynomial(poly: Poly, index: Term) -> bool:
    return poly.find_dependent_atoms(index.label) in ([], [index]) and poly.get_degree(index) <= _MAX_DEGREE


def find_common_ratio(context: Context, summand: Term, index: Term) -> Term | None:
    """r, if the summand is c r^k."""
    with suppress(NormalizationError):
        ratio = context.simplify_term(substitute_variables(summand, {index.label: index + 1}) / summand)
        return None if index.label in ratio.variables else ratio
    return None


def find_antidifference(context: Context, summand: Term, index: Term) -> Term | None:
    """F with F(k + 1) - F(k) = summand, for a polynomial or for c r^k."""
    with suppress(NormalizationError):
        value = context.normalize_term(summand).value
        if index.label not in value.denominator.variables and is_polynomial(value.numerator, index):
            return _compute_newton_series(context, value.term, index, value.numerator.get_degree(index))
    ratio = find_common_ratio(context, summand, index)
    return ratio and summand / (ratio - 1)


def _compute_newton_series(context: Context, polynomial: Term, index: Term, degree: int) -> Term:
    """Newton's series: the j-th difference at 0, times binom(k, j + 1)."""
    found, coefficient = ZERO, ONE
    for j in range(degree + 1):
        coefficient = coefficient * (index - j) * fmpq(1, j + 1)
        found += coefficient * substitute_variables(polynomial, {index.label: ZERO})
        polynomial = context.simplify_term(substitute_variables(polynomial, {index.label: index + 1}) - polynomial)
    return context.simplify_term(found)


def find_integral(context: Context, summand: Term, index: Term) -> Term | None:
    """F with F' = summand, for sums of c r^k, c (k + b)^p and c (k + b)^p log(k + b)."""
    with suppress(NotDifferentiableError, NormalizationError):
        value = context.normalize_term(summand).value
        if antiderivative := _integrate_power(context, value.term, index):
            return antiderivative
        parts = [
            _integrate_by_parts(context, part, index) or _integrate_power(context, part.term, index)
            for part in (
                Quotient.in_lowest_terms(monomial, value.denominator_factors)
                for monomial in value.numerator.split_monomials()
            )
        ]
        return sum_term(list(filter(None, parts))) if all(parts) else None
    return None


def _integrate_power(context: Context, summand: Term, index: Term) -> Term | None:
    """For c r^k and c (k + b)^p, and for no others, f/f' is linear in k."""
    if index.label not in summand.variables:
        return summand * index
    with suppress(NormalizationError):
        scale = context.simplify_term(summand / derivative(summand, index.label))
        slope = context.simplify_term(derivative(scale, index.label))
        if slope.value == -1:
            return context.simplify_term(-scale * summand) * log(context.simplify_term(-scale))
        if index.label not in slope.variables:
            return summand * scale / (slope + 1)
    return None


def _integrate_by_parts(context: Context, summand: Quotient, index: Term) -> Term | None:
    """Of a log times a power."""
    logs = [atom for atom in summand.numerator.find_dependent_atoms(index.label) if atom.op == Op.LOG]
    if len(logs) != 1 or summand.numerator.get_degree(logs[0]) != 1:
        return None
    weight = Quotient(summand.numerator.get_coefficients(logs[0])[1], summand.denominator_factors).term
    slope = derivative(logs[0], index.label)
    partial_integral = _integrate_power(context, weight, index) if index.label in weight.variables else weight / slope
    rest = partial_integral and _integrate_power(context, context.simplify_term(partial_integral * slope), index)
    return partial_integral * logs[0] - rest if partial_integral and rest else None


def ask_sympy(summand: Term, index: Term, discrete: bool, deadline: Deadline) -> Term | None:
    """F with F(k + 1) - F(k) = summand if `discrete` (Gosper's algorithm), or else F' = summand."""
    names = [index.label, *sorted(summand.variables - {index.label})]
    plain = substitute_variables(summand, {name: variable(f"v{position}") for position, name in enumerate(names)})
    written = call_with_cpu_limit(deadline, _SYMPY_CPU_SECONDS, _run_sympy, format_term(plain), len(names), discrete)
    try:
        found = FormulaReader().parse_term(written or "")
    except InputError:
        return None
    back = {f"v{position}": variable(name) for position, name in enumerate(names)}
    is_expressible = found.variables <= set(back) and (
        PI in list_subterms([summand]) or PI not in list_subterms([found])
    )
    return substitute_variables(found, back) if is_expressible else None


def _run_sympy(summand: str, count: int, discrete: bool) -> str:
    """`summand` was written by the kernel, with the variables v0, v1 and so on."""
    symbols = sympy.symbols(f"v:{count}", positive=True)
    names: dict[str, Any] = {"e": sympy.E, "ceil": sympy.ceiling, "log2": lambda x: sympy.log(x, 2)}
    try:
        f = sympy.parse_expr(summand.replace("^", "**"), names | {str(symbol): symbol for symbol in symbols})
        found = gosper_sum(f, symbols[0]) if discrete else sympy.integrate(f, symbols[0], conds="none")
        generic = found.replace(sympy.Piecewise, lambda *pieces: _select_generic_piece(pieces))
    except Exception:  # sympy reports failure through many exception types
        return ""
    return str(generic)


def _select_generic_piece(pieces: tuple[Any, ...]) -> Any:
    return next(value for value, condition in pieces if not condition.is_Equality)
