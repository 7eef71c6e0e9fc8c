"""Sums of binom(n, k) times a polynomial and a geometric weight, from the binomial theorem."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from exactstab.kernel.logic.recursion import binomial, replace_upper_limit
from exactstab.kernel.logic.terms import ONE, ZERO, Term, eq, le, lt
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.polynomials import Quotient, expand_powers
from exactstab.prover.algebra.terms import find_opaque_terms, replace_subterms
from exactstab.prover.builder.facts import Fact, include_in_outline
from exactstab.prover.sums.antidifferences import find_common_ratio, is_polynomial
from exactstab.prover.sums.identities import (
    RecursionProver,
    binomial_series,
    prove_binomial_theorem,
    prove_coefficient_bound,
    prove_partial_series_bound,
)
from exactstab.prover.sums.induction import Hypotheses, discharge_hypotheses
from exactstab.prover.sums.unfolding import Series, find_recursions, is_binomial


def apply_binomial_theorem(prover: RecursionProver, goal: Term, hypotheses: Hypotheses) -> Fact | None:
    """A whole row has a closed form. A tail of one, or a single coefficient, is at most a tilted row."""
    present = prover.list_series(goal, hypotheses)
    sums = [found for series in present if (found := _BinomialSum.from_series(prover, series, hypotheses))]
    if rows := [row for found in sums if (row := found.prove_full_row())]:
        return prover.prove_with_lemmas(goal, hypotheses, rows)
    tails = (found.bound_tail(goal) for found in sums)
    terms = (
        _bound_coefficient(prover, term, goal, hypotheses) for term in find_recursions([goal]) if is_binomial(term)
    )
    return next(filter(None, chain(tails, terms)), None)


def _bound_coefficient(prover: RecursionProver, coefficient: Term, goal: Term, hypotheses: Hypotheses) -> Fact | None:
    n, k = coefficient.args[3], coefficient.args[1]
    for x in _generate_tilts(prover, n, k, hypotheses):
        lemma = prover.apply_lemma(prove_coefficient_bound(), {"n": n, "k": k, "x": x}, hypotheses)
        if lemma and (fact := prover.prove_with_lemmas(goal, hypotheses, [lemma])):
            return fact
    return None


def _generate_tilts(prover: RecursionProver, n: Term, k: Term, hypotheses: Hypotheses) -> Iterator[Term]:
    """Values of x at which (1 + x)^n/x^k is simple, or least."""
    check = prover.get_unfolder(hypotheses).prove_side_condition
    if check(lt(0, k)):
        yield k / n
        if check(lt(k, n)):
            yield k / (n - k)
    yield ONE


@dataclass(frozen=True)
class _BinomialSum:
    """The summand is binom(n, k) * `polynomial` * `weight`, and the weight grows by the factor `ratio`."""

    prover: RecursionProver
    hypotheses: Hypotheses
    series: Series
    n: Term
    polynomial: Term
    weight: Term
    ratio: Term

    @staticmethod
    def from_series(prover: RecursionProver, series: Series, hypotheses: Hypotheses) -> _BinomialSum | None:
        m, inner = series.index, find_opaque_terms([series.step])
        if not (series.is_sum and len(inner) == 1 and is_binomial(inner[0]) and inner[0].args[1] is m):
            return None
        n, context = inner[0].args[3], prover.get_context(hypotheses)
        rest = context.normalize_term(replace_subterms(series.step, {inner[0]: ONE})).value
        factors = rest.numerator.factors[1].items()
        polynomial = expand_powers({f: k for f, k in factors if m in f.atoms and is_polynomial(f, m)})
        weight = Quotient(divmod(rest.numerator, polynomial)[0], rest.denominator_factors).term
        ratio = m.label not in n.variables and find_common_ratio(context, weight, m)
        return _BinomialSum(prover, hypotheses, series, n, polynomial.term, weight, ratio) if ratio else None

    def prove_full_row(self) -> Fact | None:
        """Up to any k, it is a multiple of the sum with no polynomial plus a multiple of its last term."""
        prover, series, n, m = self.prover, self.series, self.n, self.series.index
        if prover.get_unfolder(self.hypotheses).compute_difference(series.high, n) != 0:
            return None
        mean, edge = self._reduce_polynomial(prover.get_context(self.hypotheses))
        scale = mean * series.substitute_index(ZERO, self.weight)
        full_row = prover.apply_lemma(prove_binomial_theorem(), {"n": n, "x": self.ratio}, self.hypotheses)
        plain, last = binomial_series(n, self.ratio, m), edge * binomial(n, m) * self.weight
        start = series.low - 1 if prover.get_unfolder(self.hypotheses).prove_side_condition(lt(0, series.low)) else ZERO
        skipped = series.substitute_index(start, replace_upper_limit(series.term, m) - scale * plain - last)
        claim = eq(replace_upper_limit(series.term, m), scale * plain + last + skipped)
        partial = full_row and prover.prove_by_induction(m, claim, start, n, self.hypotheses)
        value = scale * (self.ratio + 1) ** n + skipped
        return (
            full_row
            and partial
            and prover.prove_with_lemmas(eq(series.term, value), self.hypotheses, [full_row, partial])
        )

    def _reduce_polynomial(self, context: Context) -> tuple[Term, Term]:
        """c and E(k) = Q(k) (n - k) x such that the polynomial is c + E(k) - k Q(k - 1). x is the ratio."""
        m, x, quotient = self.series.index, self.ratio, ZERO

        def left_over() -> Quotient:
            telescoped = quotient * (self.n - m) * x - m * self.series.substitute_index(m - 1, quotient)
            return context.normalize_term(self.polynomial - telescoped).value

        while degree := (rest := left_over()).numerator.get_degree(m):
            lead = Quotient(rest.numerator.get_coefficients(m)[degree], rest.denominator_factors).term
            quotient = context.simplify_term(quotient - lead / (x + 1) * m ** (degree - 1))
        return rest.term, quotient * (self.n - m) * x

    def bound_tail(self, goal: Term) -> Fact | None:
        """Chernoff's method: against another ratio x, the weight is largest at the inner end of the sum."""
        prover, series, n, m, hypotheses = self.prover, self.series, self.n, self.series.index, self.hypotheses
        edge = series.low if prover.get_unfolder(hypotheses).compute_difference(series.high, n) == 0 else series.high
        for x in _generate_tilts(prover, n, edge, hypotheses) if self.polynomial is ONE else ():
            scale = series.substitute_index(edge, self.weight) / x**edge
            bound = le(series.term, scale * (x + 1) ** n)
            if fact := prover.prove_without_induction(goal, [*hypotheses, bound]):
                claim = le(replace_upper_limit(series.term, m), scale * binomial_series(n, x, m))
                tilted = prover.prove_by_induction(m, claim, series.low - 1, series.high, hypotheses)
                values = {"n": n, "k": series.high, "x": x}
                full_row = tilted and prover.apply_lemma(prove_partial_series_bound(), values, hypotheses)
                if tilted and full_row and (lemma := prover.prove_with_lemmas(bound, hypotheses, [tilted, full_row])):
                    return discharge_hypotheses(fact, [include_in_outline(lemma)])
        return None
