"""Facts that a polynomial is non-negative or positive, and the rules that combine them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import final

from flint import fmpq

from exactstab.kernel.logic.terms import FALSE, ONE, ZERO, Rational, Term, ne
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.builder.derived import derive_contradiction, is_strict, make_inequality, strengthen_inequality
from exactstab.prover.builder.facts import (
    Fact,
    FactProduct,
    assume_negation,
    join_cases,
    prove_by_polynomial,
    prove_field_identity,
)


def make_sign_formula(poly: Poly, strict: bool) -> Term:
    """`poly` >= 0, or > 0, in its one standard form: no common factor, and no minus sign."""
    positive, negative = poly.primitive.split_by_sign()
    return make_inequality(negative.term, positive.term, strict)


@final
@dataclass(frozen=True)
class SignFact:
    """`poly` is non-negative or positive. `fact` concludes the formula of `make_sign_formula`."""

    poly: Poly
    fact: Fact

    @property
    def strict(self) -> bool:
        return is_strict(self.fact)

    def to_product(self, weight: Rational = 1) -> FactProduct:
        return FactProduct(self.poly.content * weight, [self.fact])


@dataclass(frozen=True)
class Summand:
    """weight * root^2 * the product of the factors' polynomials."""

    factors: Sequence[SignFact]
    weight: Rational = 1
    root: Poly | None = None

    @staticmethod
    def from_powers(weight: Rational, powers: Mapping[SignFact, int]) -> Summand:
        root = prod((sign_fact.poly ** (k // 2) for sign_fact, k in powers.items()), start=Poly.from_value(1))
        return Summand([sign_fact for sign_fact, k in powers.items() if k % 2], weight, root)

    @property
    def strict(self) -> bool:
        return self.root is None and all(factor.strict for factor in self.factors)

    def to_product(self, *others: Fact) -> FactProduct:
        weight = prod((factor.poly.content for factor in self.factors), start=fmpq(self.weight))
        root = ONE if self.root is None else self.root.term
        return FactProduct(weight, [*(factor.fact for factor in self.factors), *others], root)


def prove_by_summands(
    goal: Poly, strict: bool, summands: Sequence[Summand], times: Sequence[SignFact] = ()
) -> SignFact:
    """Prove the sign of `goal`, where goal * prod(`times`) = sum(`summands`) + a non-negative constant."""
    conclusion = make_sign_formula(goal, strict)
    denied = Summand(times, goal.content).to_product(assume_negation(conclusion))
    return SignFact(goal, prove_by_polynomial(conclusion, [denied, *(summand.to_product() for summand in summands)]))


def multiply_sign_facts(factors: Sequence[SignFact]) -> SignFact:
    if len(factors) == 1:
        return factors[0]
    goal = prod((factor.poly for factor in factors), start=Poly.from_value(1))
    return prove_by_summands(goal, Summand(factors).strict, [Summand(factors)])


def prove_square_sign(root: Poly, nonzero: Fact | None = None) -> SignFact:
    """root^2 >= 0, and > 0 given root != 0."""
    goal = root * root
    if nonzero is None:
        return prove_by_summands(goal, False, [Summand([], root=root)])
    conclusion = make_sign_formula(goal, True)
    denied = FactProduct(goal.content, [assume_negation(conclusion)], root.term**-1)
    return SignFact(goal, prove_by_polynomial(conclusion, [denied], nonzero=[nonzero]))


def derive_false(*sign_facts: SignFact) -> Fact:
    """Derive `FALSE` from sign facts whose polynomials add up to a constant of the opposite sign."""
    return prove_by_polynomial(FALSE, [sign_fact.to_product() for sign_fact in sign_facts])


def derive_nonzero(poly: Poly, sign_fact: SignFact) -> Fact:
    """poly != 0, as it divides a polynomial known to be positive."""
    cofactor, _ = divmod(sign_fact.poly, poly)
    conclusion = ne(poly.term, 0)
    return prove_by_polynomial(conclusion, [sign_fact.to_product()], [(cofactor.term, assume_negation(conclusion))])


def derive_strict_sign(sign_fact: SignFact, nonzero: Fact, poly: Poly) -> SignFact:
    """A non-negative multiple of `poly` by a number is positive, given poly != 0."""
    ratio, _ = divmod(poly, sign_fact.poly.primitive)
    return SignFact(
        sign_fact.poly,
        strengthen_inequality(
            sign_fact.fact,
            lambda tie: derive_contradiction(nonzero, prove_field_identity(poly.term, ZERO, [((-ratio).term, tie)])),
        ),
    )


def join_sign_cases(formula: Term, if_true: SignFact, if_false: SignFact) -> SignFact:
    """Join two cases that end in the sign of one polynomial."""
    if if_true.strict != if_false.strict:
        if_true, if_false = (
            prove_by_summands(k.poly, False, [Summand([k])]) if k.strict else k for k in (if_true, if_false)
        )
    return SignFact(if_true.poly, join_cases(formula, if_true.fact, if_false.fact))
