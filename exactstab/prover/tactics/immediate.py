"""Goals that need no search: numbers, hypotheses, and sums of monomials of one sign."""

from collections.abc import Sequence

from exactstab.kernel.logic.terms import Term
from exactstab.prover.algebra.comparisons import convert_to_sign_fact
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.numerics import prove_by_evaluation
from exactstab.prover.algebra.polynomials import Exponents, Poly, make_monomial
from exactstab.prover.algebra.signs import SignFact, Summand, make_sign_formula, prove_by_summands, prove_square_sign
from exactstab.prover.operators.registry import OPERATORS
from exactstab.prover.tactics.goals import SignGoal


def prove_trivial_goal(goal: SignGoal) -> SignFact | None:
    """Prove the sign of a constant, or of a known polynomial plus a non-negative constant."""
    poly = goal.poly
    if poly.value is not None:
        holds = poly.value > 0 or (poly.value == 0 and not goal.strict)
        return prove_by_summands(poly, poly.value > 0, []) if holds else None
    if not poly.variables and (fact := prove_by_evaluation(make_sign_formula(poly, True))):
        return SignFact(poly, fact)
    defining = get_defining_facts(goal.context, poly.atoms[-1]) if len(poly.atoms) <= 2 else []
    for sign_fact in (*goal.context.sign_facts, *defining):
        if sign_fact.poly.atoms == poly.atoms:
            ratio = poly.raw.leading_coefficient() / sign_fact.poly.raw.leading_coefficient()
            slack = (poly - sign_fact.poly * ratio).value if ratio > 0 else None
            if slack is not None and (slack > 0 or (slack == 0 and sign_fact.strict >= goal.strict)):
                return (
                    SignFact(poly, sign_fact.fact)
                    if slack == 0
                    else prove_by_summands(poly, True, [Summand([sign_fact], ratio)])
                )
    return None


def get_defining_facts(context: Context, atom: Term) -> list[SignFact]:
    """The axioms' facts about `atom`: an exp is positive, a floor is within 1 of its argument, and so on."""

    def derive_facts() -> list[SignFact]:
        try:
            return [convert_to_sign_fact(context, fact) for fact in OPERATORS[atom.op].derive_facts(context, atom)]
        except NormalizationError:
            return []

    return context.get_cached(("definition", atom), derive_facts) if atom.args else []


def prove_monomial_sign(context: Context, atoms: Sequence[Term], exponents: Exponents) -> tuple[int, Summand] | None:
    """(s, a summand that equals s times the monomial), if the signs of its atoms settle its sign."""
    sign, factors, halves = 1, [], []
    for atom, k in zip(atoms, exponents, strict=True):
        base = Poly.from_value(atom)
        signed = context.determine_sign(base) if k else None
        if signed and (signed[1].strict or k % 2):
            sign, times = sign * signed[0] ** k, k if signed[1].strict else 1
            factors += [signed[1]] * times
            k -= times
        elif k % 2:
            return None
        elif k and base in context.nonzero:
            factors += [prove_square_sign(base, context.nonzero[base])] * (k // 2)
            k = 0
        halves.append(k // 2)
    return sign, Summand(factors, root=make_monomial(atoms, tuple(halves)) if any(halves) else None)


def prove_termwise(goal: SignGoal) -> SignFact | None:
    """Every monomial is non-negative, once closed atoms such as log(2) are taken into the coefficients."""
    context, poly = goal.context, goal.poly
    atoms = [atom for atom in poly.atoms if atom.variables]
    coefficients = poly.collect_by_atoms(atoms)
    if poly.atom or (-poly).atom or not atoms:
        return None
    if any(
        goal.samples.evaluate_term((make_monomial(atoms, k) * c).term).negative.any() for k, c in coefficients.items()
    ):
        return None
    summands = []
    for exponents, coefficient in coefficients.items():
        signed = prove_monomial_sign(context, atoms, exponents)
        positive = signed and context.prove_sign(coefficient * signed[0], True, 0)
        if not (signed and positive):
            return None
        size = positive.poly.value
        if size is not None and size < 0:
            return None
        factors = [*signed[1].factors, positive] if size is None else signed[1].factors
        summands.append(Summand(factors, size or 1, signed[1].root))
    strict = any(summand.strict for summand in summands)
    return prove_by_summands(poly, strict, summands) if strict >= goal.strict else None
