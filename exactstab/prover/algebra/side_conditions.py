"""What the operators may ask of a context while they normalize a term."""

from abc import ABC, abstractmethod

from exactstab.kernel.logic.terms import Op, Term, le, lt, make_term, number
from exactstab.prover.algebra.polynomials import Poly, Quotient
from exactstab.prover.algebra.signs import SignFact
from exactstab.prover.builder.facts import Fact

_SMOOTH_BITS = 16  # prime factors of a coefficient up to this size are split off


class SideConditionProver(ABC):
    """The part of `Context` that does not depend on the operators."""

    @abstractmethod
    def prove_formula(self, formula: Term, budget: float) -> Fact | None: ...

    @abstractmethod
    def prove_side_condition(self, condition: Term) -> Fact | None: ...

    @abstractmethod
    def prove_identity(self, left: Term, right: Term) -> Fact | None: ...

    @abstractmethod
    def determine_sign(self, poly: Poly) -> tuple[int, SignFact] | None: ...

    @abstractmethod
    def require_nonzero(self, factor: Poly) -> Fact: ...

    def prove_positive(self, term: Term) -> Fact | None:
        return self.prove_side_condition(lt(0, term))

    def prove_nonnegative(self, term: Term) -> Fact | None:
        return self.prove_side_condition(le(0, term))


def split_signed_factors(context: SideConditionProver, value: Quotient, strict: bool) -> list[tuple[Term, int]]:
    """`value` as powers of terms known to be non-negative, or positive, times what is left."""
    unit, factors = value.factors
    alone = abs(unit) == 1 and list(factors.values()) == [1]
    powers, rest = [], Quotient(Poly.from_value(1 if unit > 0 else -1))
    for part, direction in ((abs(unit.p), 1), (unit.q, -1)):
        powers += [(number(prime), direction * int(k)) for prime, k in part.factor_smooth(_SMOOTH_BITS)]
    for factor, k in factors.items():
        signed = None if alone else context.determine_sign(factor)
        if signed and (signed[1].strict or not strict):
            powers.append(((factor * signed[0]).term, k))
            rest *= Quotient(Poly.from_value(signed[0] ** abs(k)))
        elif not strict and k % 2 == 0:
            powers.append((make_term(Op.ABS, factor.term), k))
        else:
            rest *= Quotient(factor**k) if k > 0 else Quotient(Poly.from_value(1), {factor: -k})
    return powers if rest.value == 1 else [*powers, (rest.term, 1)]
