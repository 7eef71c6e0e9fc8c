"""Sums of c/(k + b)^2, compared with pi^2/6 by the axioms that define pi."""

from exactstab.kernel.logic.axioms import sum_inverse_squares
from exactstab.kernel.logic.recursion import replace_upper_limit
from exactstab.kernel.logic.terms import PI, Term, eq, is_integer, le, list_subterms
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.terms import find_opaque_terms
from exactstab.prover.builder.facts import Fact, apply_axiom
from exactstab.prover.sums.identities import RecursionProver
from exactstab.prover.sums.induction import Hypotheses
from exactstab.prover.sums.unfolding import Series


def apply_basel_series(prover: RecursionProver, goal: Term, hypotheses: Hypotheses) -> Fact | None:
    """No enclosure of pi proves such a bound, as it is tight in the limit."""
    if PI not in list_subterms([goal, *hypotheses]):
        return None
    present = prover.list_series(goal, hypotheses)
    lemmas = [lemma for series in present for lemma in _compare_with_basel_series(prover, series, hypotheses)]
    return prover.prove_with_lemmas(goal, hypotheses, lemmas) if lemmas else None


def _compare_with_basel_series(prover: RecursionProver, series: Series, hypotheses: Hypotheses) -> list[Fact]:
    """The series as a multiple of a range of the Basel series, and the bounds on that series' tail."""
    if not series.is_sum or find_opaque_terms([series.step]):
        return []
    m, context = series.index, series.get_range_context(prover.get_context(hypotheses))
    factors = [factor for factor in context.normalize_term(series.step).value.denominator_factors if m in factor.atoms]
    if len(factors) != 1 or m.label in (offset := factors[0] - Poly.from_value(m)).variables:
        return []
    scale = context.simplify_term(series.step * factors[0].term ** 2)
    if m.label in scale.variables:
        return []

    def shift_limit(limit: Term) -> Term:
        return context.simplify_term(limit + offset.term)

    skipped = sum_inverse_squares(shift_limit(series.low - 1))
    claim = eq(replace_upper_limit(series.term, m), scale * (sum_inverse_squares(shift_limit(m)) - skipped))
    end, check = shift_limit(series.high), prover.get_unfolder(hypotheses).prove_side_condition
    is_whole, is_natural = check(is_integer(end)), check(le(0, end))
    if not (
        is_whole
        and is_natural
        and (same := prover.prove_by_induction(m, claim, series.low - 1, series.high, hypotheses))
    ):
        return []
    return [same, *(apply_axiom(name, (end,), is_whole, is_natural) for name in ("pi_above", "pi_below"))]
