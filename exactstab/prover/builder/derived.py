"""Rules of order and equality, derived from the kernel's."""

from collections.abc import Callable

from exactstab.kernel.logic.terms import (
    FALSE,
    ONE,
    Op,
    Rational,
    Term,
    as_term,
    eq,
    exp,
    is_integer,
    le,
    log,
    lt,
    make_term,
    ne,
    negation,
    variable,
)
from exactstab.prover.builder.facts import (
    Fact,
    FactProduct,
    apply_axiom,
    assume_formula,
    assume_negation,
    instantiate_fact,
    join_cases,
    prove_by_contradiction,
    prove_by_logic,
    prove_by_polynomial,
    prove_congruence,
    prove_integer_term,
    rewrite_fact,
)

Increasing = Callable[[Fact], Fact]
"""From a < b to f(a) < f(b)."""


def get_sides(fact: Fact) -> tuple[Term, Term]:
    left, right = fact.conclusion.args
    return left, right


def is_strict(fact: Fact) -> bool:
    return fact.conclusion.op == Op.LT


def make_inequality(left: Term | Rational, right: Term | Rational, strict: bool) -> Term:
    return lt(left, right) if strict else le(left, right)


def make_directed_inequality(side: int, left: Term | Rational, right: Term | Rational, strict: bool) -> Term:
    """`left` is below `right` if `side` is 1, and above it if -1."""
    return make_inequality(left, right, strict) if side > 0 else make_inequality(right, left, strict)


def prove_by_addition(conclusion: Term, *facts: Fact) -> Fact:
    """An inequality that is the sum of the facts, each equation read as left <= right."""
    if len(facts) == 1 and facts[0].conclusion is conclusion:
        return facts[0]
    inequalities = [fact for fact in (*facts, assume_negation(conclusion)) if fact.conclusion.op != Op.EQ]
    equations = [(ONE, fact) for fact in facts if fact.conclusion.op == Op.EQ]
    return prove_by_polynomial(conclusion, [FactProduct(1, [fact]) for fact in inequalities], equations)


def weaken_inequality(fact: Fact) -> Fact:
    return prove_by_addition(le(*get_sides(fact)), fact)


def prove_positive_number(value: Rational) -> Fact:
    return prove_by_addition(lt(0, value))


def prove_integer_polynomial(shape: Term, **integers: Fact) -> Fact:
    """That a polynomial with integer coefficients is an integer, at terms that are."""
    general = prove_integer_term(shape, *(assume_formula(is_integer(variable(name))) for name in integers))
    return instantiate_fact(
        general, {name: fact.conclusion.args[0] for name, fact in integers.items()}, integers.values()
    )


def apply_symmetry(equation: Fact) -> Fact:
    left, right = get_sides(equation)
    return prove_congruence(right, left, equation)


def chain_equations(first: Fact, *rest: Fact) -> Fact:
    """a = z from a = b, b = c, ..., y = z."""
    for link in rest:
        if get_sides(first)[0] is get_sides(first)[1]:
            first = link
        else:
            first = rewrite_fact(first, eq(get_sides(first)[0], get_sides(link)[1]), link)
    return first


def derive_disequality(left: Term, right: Term, strict: Fact) -> Fact:
    """left != right, from a strict inequality between them."""
    sign = -1 if get_sides(strict) == (left, right) else 1
    return prove_by_polynomial(
        ne(left, right), [FactProduct(1, [strict])], [(as_term(sign), assume_formula(eq(left, right)))]
    )


def strengthen_inequality(weak: Fact, differ: Callable[[Fact], Fact]) -> Fact:
    """a < b from a <= b, given a way from a = b to `FALSE`."""
    left, right = get_sides(weak)
    if is_strict(weak):
        return weak
    return prove_by_contradiction(
        lt(left, right), differ(apply_axiom("antisymmetry", (left, right), weak, assume_negation(lt(left, right))))
    )


def derive_contradiction(fact: Fact, opposite: Fact) -> Fact:
    return prove_by_logic(FALSE, fact, opposite)


def apply_increasing(increasing: Increasing, order: Fact) -> Fact:
    """f(a) < f(b) from a < b, and f(a) <= f(b) from a <= b."""
    if is_strict(order):
        return increasing(order)
    left, right = get_sides(order)
    apart = increasing(assume_formula(lt(left, right)))
    together = apply_axiom("antisymmetry", (left, right), order, assume_negation(lt(left, right)))
    return join_cases(
        lt(left, right), weaken_inequality(apart), weaken_inequality(prove_congruence(*get_sides(apart), together))
    )


def cancel_increasing(increasing: Increasing, images: Fact, order: Term) -> Fact:
    """The inequality `order` between a and b, from the same one between f(a) and f(b)."""
    return prove_by_contradiction(
        order, derive_contradiction(images, apply_increasing(increasing, assume_formula(negation(order))))
    )


def prove_exp_increasing(order: Fact) -> Fact:
    return apply_axiom("exp_increasing", get_sides(order), order)


def make_power_increasing(exponent: Rational, nonnegative: Fact) -> Increasing:
    """For a positive exponent, from the `nonnegative` lower side on."""
    return lambda order: apply_axiom(
        "power_increasing", (*get_sides(order), as_term(exponent)), nonnegative, order, prove_positive_number(exponent)
    )


def cancel_logs(logs: Fact, left_positive: Fact, right_positive: Fact) -> Fact:
    """a < b from log(a) < log(b), and likewise with <=."""
    left, right = get_sides(left_positive)[1], get_sides(right_positive)[1]
    undo = (apply_axiom("exp_log", (left,), left_positive), apply_axiom("exp_log", (right,), right_positive))
    return rewrite_fact(apply_increasing(prove_exp_increasing, logs), make_term(logs.conclusion.op, left, right), *undo)


def apply_logs(order: Fact, left_positive: Fact, right_positive: Fact) -> Fact:
    """log(a) < log(b) from a < b, and likewise with <=."""
    left, right = get_sides(order)
    undo = (apply_axiom("exp_log", (left,), left_positive), apply_axiom("exp_log", (right,), right_positive))
    images = rewrite_fact(order, make_term(order.conclusion.op, exp(log(left)), exp(log(right))), *undo)
    return cancel_increasing(prove_exp_increasing, images, make_term(order.conclusion.op, log(left), log(right)))


def prove_exp_power(argument: Term, exponent: Term) -> Fact:
    """exp(a)^b = exp(b*a)."""
    base = exp(argument)
    definition = apply_axiom("power", (base, exponent), apply_axiom("exp_positive", (argument,)))
    return rewrite_fact(definition, eq(base**exponent, exp(exponent * argument)), apply_axiom("log_exp", (argument,)))


def prove_log_power(positive: Fact, exponent: Term) -> Fact:
    """log(a^b) = b*log(a)."""
    base = get_sides(positive)[1]
    definition = apply_axiom("power", (base, exponent), positive)
    product = exponent * log(base)
    return rewrite_fact(apply_axiom("log_exp", (product,)), eq(log(base**exponent), product), definition)
