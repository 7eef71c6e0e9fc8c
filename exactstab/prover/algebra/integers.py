"""Integrality proofs, and rounding of inequalities between integers."""

from exactstab.kernel.logic.rules import list_integer_atoms
from exactstab.kernel.logic.terms import (
    FALSE,
    Op,
    Term,
    is_integer,
    le,
    list_subterms,
    log,
    lt,
    make_term,
    negation,
    product_term,
    sum_term,
    variable,
)
from exactstab.prover.algebra.branches import BRANCH_AXIOMS, prove_by_branches
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.signs import SignFact, make_sign_formula
from exactstab.prover.builder.derived import derive_contradiction, prove_by_addition, prove_integer_polynomial
from exactstab.prover.builder.facts import (
    Fact,
    FactProduct,
    apply_axiom,
    assume_formula,
    assume_negation,
    prove_by_contradiction,
    prove_by_polynomial,
    prove_integer_term,
    rewrite_fact,
)


def prove_integer_structurally(context: Context, root: Term, budget: float = 0) -> Fact | None:
    """Prove that `root` is an integer by structural recursion on it."""

    def prove_part(term: Term) -> Fact | None:
        if is_integer(term) in context.facts:
            return context.facts[is_integer(term)]
        if term.op == Op.FLOOR:
            return apply_axiom("floor_integer", term.args)
        if term.op == Op.POW:
            base, exponent = (prove_integer_structurally(context, arg, budget) for arg in term.args)
            natural = base and exponent and context.prove_formula(le(0, term.args[1]), budget)
            if base and exponent and natural:
                return apply_axiom("integer_power", term.args, base, exponent, natural)
        if term.op in BRANCH_AXIOMS:
            return prove_by_branches(
                term, is_integer(term), lambda branch: prove_integer_structurally(context, branch, budget)
            )
        return None

    parts = []
    for part in list_integer_atoms(root):
        if (fact := prove_part(part)) is None:
            return None
        parts.append(fact)
    return parts[0] if parts and parts[0].conclusion is is_integer(root) else prove_integer_term(root, *parts)


def prove_integer(context: Context, term: Term, budget: float) -> Fact | None:
    if fact := prove_integer_structurally(context, term, budget):
        return fact
    value = context.normalize_term(term).value
    candidates = []
    if not value.denominator_factors:
        candidates.append(
            sum_term([_rewrite_as_prime_powers(context, part) for part in value.numerator.split_monomials()])
        )
    for integral in (formula.args[0] for formula in context.facts if formula.op == Op.INT):
        # Normalizing a floor would call this function again.
        if integral.op != Op.VARIABLE and all(part.op != Op.FLOOR for part in list_subterms([integral])):
            candidates.append(integral + context.simplify_term(term - integral))
    for candidate in candidates:
        if (fact := prove_integer_structurally(context, candidate, budget)) and (
            same := context.prove_identity(candidate, term)
        ):
            return rewrite_fact(fact, is_integer(term), same)
    return None


def _rewrite_as_prime_powers(context: Context, monomial: Poly) -> Term:
    """Undo the normal form of a term such as 4^a/2, which is 2^(2a - 1)."""
    growing = [atom for atom in monomial.atoms if atom.op == Op.EXP]
    if not growing:
        return monomial.term
    ((exponents, rest),) = monomial.collect_by_atoms(growing).items()
    size = product_term([Poly.from_value(rest.content).term, *(a**k for a, k in zip(growing, exponents, strict=True))])
    logs = context.normalize_term(log(size)).value.numerator
    primes = [atom for atom in logs.atoms if atom.op == Op.LOG and atom.args[0].value is not None]
    return product_term(
        [
            rest.primitive.term,
            *(p.args[0] ** logs.get_coefficients(p)[1].term for p in primes if logs.get_degree(p) == 1),
        ]
    )


def prove_non_integer(context: Context, term: Term) -> Fact | None:
    """Prove that the closed `term` is not an integer, as it lies strictly between two."""
    floor = context.normalize_term(make_term(Op.FLOOR, term)).value
    if floor.value is None:
        return None
    excess = term - floor.term
    above, under = context.prove_positive(excess), context.prove_side_condition(lt(excess, 1))
    if not (above and under):
        return None
    integral = prove_integer_polynomial(variable("x") - floor.term, x=assume_formula(is_integer(term)))
    return prove_by_contradiction(
        negation(is_integer(term)), derive_contradiction(apply_axiom("integer_gap", (excess,), integral, above), under)
    )


def scale_to_integer(context: Context, poly: Poly) -> Poly | None:
    """The positive multiple of a polynomial that is an integer plus its constant, if there is one."""
    varying = poly - poly.constant
    if varying and all(is_integer(atom) in context.facts or atom.op == Op.FLOOR for atom in varying.atoms):
        return poly * (1 / varying.content)
    return None


def round_integer_bound(context: Context, sign_fact: SignFact) -> SignFact:
    """From q + c > 0 with q an integer, that q + ceil(c) - 1 >= 0; and from q + c >= 0, q + floor(c) >= 0."""
    scaled = scale_to_integer(context, sign_fact.poly)
    if scaled is None:
        return sign_fact
    offset = scaled.constant
    sharp = scaled - offset + (offset.ceil() - 1 if sign_fact.strict else offset.floor())
    integral = sharp != scaled and prove_integer_structurally(context, (-sharp).term)
    if not integral:
        return sign_fact
    conclusion = make_sign_formula(sharp, False)
    shortfall = apply_axiom(
        "integer_gap", ((-sharp).term,), integral, prove_by_addition(lt(0, (-sharp).term), assume_negation(conclusion))
    )
    products = [FactProduct(1, [shortfall]), SignFact(scaled, sign_fact.fact).to_product()]
    return SignFact(sharp, prove_by_contradiction(conclusion, prove_by_polynomial(FALSE, products)))
