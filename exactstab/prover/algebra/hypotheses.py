"""Adding a hypothesis to a context."""

from math import lcm

from exactstab.kernel.logic.terms import FALSE, ONE, ZERO, Op, Term, eq, is_integer, le, ne
from exactstab.prover.algebra.branches import BRANCH_AXIOMS, derive_defining_inequalities
from exactstab.prover.algebra.comparisons import convert_to_sign_fact
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.integers import round_integer_bound, scale_to_integer
from exactstab.prover.algebra.polynomials import Poly, Quotient
from exactstab.prover.algebra.roots import get_root_index
from exactstab.prover.algebra.signs import SignFact, Summand, derive_false, derive_nonzero, prove_by_summands
from exactstab.prover.algebra.terms import subtract_sides
from exactstab.prover.builder.derived import (
    apply_increasing,
    apply_logs,
    apply_symmetry,
    derive_contradiction,
    get_sides,
    is_strict,
    make_inequality,
    make_power_increasing,
    prove_by_addition,
)
from exactstab.prover.builder.facts import (
    Fact,
    FactProduct,
    apply_axiom,
    assume_negation,
    prove_by_contradiction,
    prove_by_polynomial,
    prove_field_identity,
    rewrite_fact,
)

_MAX_POWER = 6


def add_hypothesis(context: Context, fact: Fact) -> None:
    formula = fact.conclusion
    if formula.op in (Op.LT, Op.LE):
        _add_sign_fact(context, convert_to_sign_fact(context, fact))
    elif formula.op == Op.EQ:
        _add_equation(context, fact)
    elif formula.op == Op.NOT and formula.args[0].op == Op.EQ:
        _add_disequality(context, fact)


def _add_sign_fact(context: Context, sign_fact: SignFact, detects_equation: bool = True) -> None:
    sign_fact = round_integer_bound(context, _cancel_signed_factors(context, sign_fact))
    poly = sign_fact.poly.primitive
    if poly.value is not None:
        if poly.value < 0 or (poly.value == 0 and sign_fact.strict):
            context.contradiction = derive_false(sign_fact)
        return
    if any(other.poly == poly and other.strict >= sign_fact.strict for other in context.sign_facts):
        return
    sign_fact = SignFact(poly, sign_fact.fact)
    atom, consequences = _derive_consequences(context, sign_fact)
    for consequence in consequences:
        _add_sign_fact(context, consequence)
    if atom and atom.op != Op.FLOOR:
        context.record_sign(sign_fact)
        return  # its consequences are equivalent to it
    opposite = next((other for other in context.sign_facts if other.poly == -poly), None)
    if contradiction := _refute_by_constants(context, sign_fact):
        context.contradiction = contradiction
    context.sign_facts = [*(other for other in context.sign_facts if other.poly != poly), sign_fact]
    context.record_sign(sign_fact)
    if sign_fact.strict:
        for factor in poly.factors[1]:
            context.nonzero.setdefault(factor, derive_nonzero(factor, sign_fact))
    if (simpler := _eliminate_roots_or_exps(context, sign_fact)) is not None:
        _add_sign_fact(context, simpler)
    if opposite and (sign_fact.strict or opposite.strict):
        context.contradiction = derive_false(sign_fact, opposite)
    elif opposite and detects_equation:
        _add_equation(context, apply_axiom("antisymmetry", get_sides(sign_fact.fact), sign_fact.fact, opposite.fact))


def _refute_by_constants(context: Context, sign_fact: SignFact) -> Fact | None:
    """`FALSE` from p >= a and p <= b with b < a. Samples and linear programs miss it if b is close to a."""
    for other in context.sign_facts:
        if other.poly.atoms == sign_fact.poly.atoms and len(other.poly) <= len(sign_fact.poly) + 1:
            ratio = -sign_fact.poly.raw.leading_coefficient() / other.poly.raw.leading_coefficient()
            if ratio > 0 and ((sign_fact.poly + other.poly * ratio).value or 0) < 0:
                return prove_by_polynomial(FALSE, [sign_fact.to_product(), other.to_product(ratio)])
    return None


def _eliminate_roots_or_exps(context: Context, sign_fact: SignFact) -> SignFact | None:
    """The inequality with both sides raised to a power, or their logs taken, if that removes its roots or exps."""
    poly, order = sign_fact.poly, _isolate_roots(sign_fact)
    small, large = get_sides(order)
    index = lcm(*(get_root_index(atom) or 1 for atom in poly.atoms if atom.variables))
    grows = any(atom.op == Op.EXP and atom.variables for atom in poly.atoms)
    positive = len(poly) == 2 and grows and context.prove_positive(small)
    if positive and (high := context.prove_positive(large)):
        simpler = convert_to_sign_fact(context, apply_logs(order, positive, high))
    elif 1 < index <= _MAX_POWER and len(poly) <= 4 and (low := context.prove_nonnegative(small)):
        simpler = convert_to_sign_fact(context, apply_increasing(make_power_increasing(index, low), order))
    else:
        return None
    left = (atom for atom in simpler.poly.atoms if atom.variables and (atom.op == Op.EXP or get_root_index(atom)))
    return None if any(left) else simpler


def _isolate_roots(sign_fact: SignFact) -> Fact:
    """The same inequality with its roots alone on the smaller side, if they are in one negative monomial."""
    rooted = [
        part for part in sign_fact.poly.split_monomials() if any(get_root_index(a) and a.variables for a in part.atoms)
    ]
    if len(rooted) != 1 or rooted[0].raw.leading_coefficient() > 0:
        return sign_fact.fact
    return prove_by_addition(
        make_inequality((-rooted[0]).term, (sign_fact.poly - rooted[0]).term, sign_fact.strict), sign_fact.fact
    )


def _cancel_signed_factors(context: Context, sign_fact: SignFact) -> SignFact:
    _, factors = sign_fact.poly.factors
    for factor, k in factors.items() if len(factors) > 1 else ():
        signed = context.determine_sign(factor) if len(factor) <= 3 else None
        if signed and signed[1].strict:
            rest, _ = divmod(sign_fact.poly, signed[1].poly ** k)
            shorter = prove_by_summands(rest, sign_fact.strict, [Summand([sign_fact])], times=[signed[1]] * k)
            return _cancel_signed_factors(context, shorter)
    return sign_fact


def _derive_consequences(context: Context, sign_fact: SignFact) -> tuple[Term | None, list[SignFact]]:
    """From |x| < 3, that x < 3 and -x < 3; from floor(x) >= n, that x >= n; and the like."""
    for atom in sign_fact.poly.atoms:
        parts = sign_fact.poly.isolate_atom(atom) if atom.op in (*BRANCH_AXIOMS, Op.FLOOR) else None
        slope = parts[0].value if parts and parts[1] == 1 else None
        consequences = []
        for order in derive_defining_inequalities(atom) if slope else ():
            if slope and (get_sides(order)[0] is atom) == (slope > 0):
                total = sign_fact.poly.term + subtract_sides(order.conclusion) * abs(slope)
                conclusion = make_inequality(0, total, sign_fact.strict or is_strict(order))
                products = [
                    FactProduct(abs(slope), [order]),
                    sign_fact.to_product(),
                    FactProduct(1, [assume_negation(conclusion)]),
                ]
                consequences.append(convert_to_sign_fact(context, prove_by_polynomial(conclusion, products)))
        if consequences:
            return atom, consequences
    return None, []


def _preserves_integrality(context: Context, value: Poly) -> bool:
    """Whether substituting `value` for an integer variable keeps the integrality that rounding needs."""
    return value.content.q == 1 or (bool(value.atoms) and scale_to_integer(context, value) is None)


def _add_equation(context: Context, fact: Fact) -> None:
    """Eliminate a variable if the equation is linear in one; otherwise add it as two inequalities."""
    normal = context.normalize_term(subtract_sides(fact.conclusion))
    poly = normal.value.numerator
    if not poly:
        return
    vanishing = rewrite_fact(
        prove_field_identity(subtract_sides(fact.conclusion), ZERO, [(-ONE, fact)]),
        eq(normal.value.term, 0),
        normal.fact,
    )
    variables = [
        atom for atom in poly.atoms if atom.op == Op.VARIABLE and poly.find_dependent_atoms(atom.label) == [atom]
    ]
    for x in sorted(variables, key=lambda x: is_integer(x) in context.facts):
        parts = poly.isolate_atom(x)
        if parts is None or parts[1] != 1:
            continue
        if is_integer(x) in context.facts and (
            parts[0].value is None or not _preserves_integrality(context, parts[2] * (1 / parts[0].constant))
        ):
            continue
        inverse = Quotient(parts[0]).reciprocal()
        try:
            nonzero = [context.require_nonzero(factor) for factor in inverse.denominator_factors]
        except NormalizationError:
            continue
        value, factor = Quotient(-parts[2]) * inverse, Quotient(normal.value.denominator) * inverse
        context.rewrites[x] = prove_field_identity(
            x, value.term, [(factor.term, vanishing)], [*normal.nonzero, *nonzero]
        )
        context.solved_equations.add(fact.conclusion)
        return
    for half in convert_to_inequalities(fact):
        _add_sign_fact(context, convert_to_sign_fact(context, half), detects_equation=False)


def convert_to_inequalities(fact: Fact) -> list[Fact]:
    """Two inequalities for an equation, the fact itself for an inequality, and none for any other formula."""
    if fact.conclusion.op == Op.EQ:
        return [prove_by_addition(le(*get_sides(half)), half) for half in (fact, apply_symmetry(fact))]
    return [fact] if fact.conclusion.op in (Op.LT, Op.LE) else []


def _add_disequality(context: Context, fact: Fact) -> None:
    equation = fact.conclusion.args[0]
    left, right = equation.args
    normal = context.normalize_term(subtract_sides(equation))
    value = normal.value
    if not value.numerator:
        context.contradiction = derive_contradiction(fact, prove_field_identity(left, right, [(-ONE, normal.fact)]))
        return
    for factor in value.numerator.factors[1]:
        conclusion = ne(factor.term, 0)
        cofactor = Quotient(divmod(value.numerator, factor)[0], value.denominator_factors)
        multiples = [(-ONE, normal.fact), (-cofactor.term, assume_negation(conclusion))]
        tie = prove_field_identity(left, right, multiples, normal.nonzero)
        context.nonzero.setdefault(factor, prove_by_contradiction(conclusion, derive_contradiction(fact, tie)))
        if factor not in context.nonzero_hypotheses:
            context.nonzero_hypotheses.append(factor)
