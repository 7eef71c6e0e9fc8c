"""Closed forms of sums, and bounds on sums and products, each proved by induction on the number of terms."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from flint import fmpq

from exactstab.kernel.logic.calculus import NotDifferentiableError, derivative
from exactstab.kernel.logic.recursion import replace_upper_limit
from exactstab.kernel.logic.terms import Op, Term, eq, exp, le, list_domain_conditions, list_subterms, log, variable
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.roots import get_root_index
from exactstab.prover.algebra.terms import find_opaque_terms, replace_subterms, select_scalar, subtract_sides
from exactstab.prover.builder.derived import make_directed_inequality
from exactstab.prover.builder.facts import Fact, include_in_outline
from exactstab.prover.sums import antidifferences
from exactstab.prover.sums.identities import RecursionProver
from exactstab.prover.sums.induction import Hypotheses, discharge_hypotheses
from exactstab.prover.sums.unfolding import Series, find_all_series
from exactstab.prover.tactics.bounds import SIDES

_EXACT_TERMS = (13, 5, 2, 1, 0)
"""The numbers of initial terms that a bound may keep exact."""


@dataclass(frozen=True)
class _Estimate:
    """A `claim` about the series up to its index, which is tight when that is `first`."""

    series: Series
    claim: Term
    first: Term


def approximate_by_integrals(root: Term, context: Context, index: Term) -> Term:
    """`root` with integrals in place of those sums and products that have an elementary integral."""
    images: dict[Term, Term] = {}
    for series in find_all_series([root], index):
        if not find_opaque_terms([series.rate]) and (
            antiderivative := antidifferences.find_integral(series.get_range_context(context), series.rate, index)
        ):
            total = series.substitute_index(series.low, series.rate - antiderivative) + series.substitute_index(
                series.high, antiderivative
            )
            images |= {series.term: total} if series.is_sum else {series.term: exp(total), log(series.term): total}
    return replace_subterms(root, images)


def estimate_series(prover: RecursionProver, goal: Term, hypotheses: Hypotheses) -> Fact | None:
    return Estimator(prover).prove_with_estimates(prover.list_series(goal, hypotheses), goal, hypotheses)


class Estimator:
    def __init__(self, prover: RecursionProver) -> None:
        self._prover = prover

    def prove_with_estimates(self, present: list[Series], goal: Term, hypotheses: Hypotheses) -> Fact | None:
        """From closed forms for the series that have one, and bounds on the others."""
        prover = self._prover
        forms = {series: self._prove_closed_form(series, hypotheses) for series in present}
        exact = list(filter(None, forms.values()))
        if exact and (fact := prover.prove_with_lemmas(goal, hypotheses, exact)):
            return fact
        for estimates in self._combine_estimates([series for series in present if not forms[series]], goal, hypotheses):
            bounds = [each.series.substitute_index(each.series.high, each.claim) for each in estimates]
            fact = prover.prove_with_lemmas(goal, [*hypotheses, *bounds], exact, prover.prove_with_signs)
            for estimate in estimates:
                m, high = estimate.series.index, estimate.series.high
                lemma = fact and prover.prove_by_induction(m, estimate.claim, estimate.first, high, hypotheses)
                fact = lemma and discharge_hypotheses(fact, [include_in_outline(lemma)])
            if fact:
                return fact
        return None

    def _combine_estimates(
        self, present: list[Series], goal: Term, hypotheses: Hypotheses
    ) -> Iterator[tuple[_Estimate, ...]]:
        """A bound on each of several series at once, and then on one at a time."""
        sides = {
            series: _find_needed_sides(self._prover.get_context(hypotheses), goal, series.term) for series in present
        }
        if len(clear := [series for series in present if len(sides[series]) == 1]) > 1:
            yield from zip(
                *(self._generate_estimates(series, sides[series], hypotheses) for series in clear), strict=False
            )
        for series in present:
            yield from zip(self._generate_estimates(series, sides[series], hypotheses))

    def _prove_closed_form(self, series: Series, hypotheses: Hypotheses) -> Fact | None:
        if not series.is_sum or find_opaque_terms([series.step]):
            return None
        context, m = series.get_range_context(self._prover.get_context(hypotheses)), series.index
        found = antidifferences.find_antidifference(context, series.step, m)
        if not (found or _find_logs_and_roots(series) or antidifferences.find_integral(context, series.step, m)):
            found = self._ask_sympy(series, discrete=True)
        if found is None:
            return None
        value = series.substitute_index(m + 1, found) - series.substitute_index(series.low, found)
        return self._prover.prove_by_induction(
            m, eq(replace_upper_limit(series.term, m), value), series.low - 1, series.high, hypotheses
        )

    def _ask_sympy(self, series: Series, discrete: bool) -> Term | None:
        results, key = self._prover.sympy_results, (series.rate, discrete)
        if key not in results:
            deadline = self._prover.search.steps.deadline
            results[key] = antidifferences.ask_sympy(series.rate, series.index, discrete, deadline)
        return results[key]

    def _generate_estimates(self, series: Series, sides: list[int], hypotheses: Hypotheses) -> Iterator[_Estimate]:
        """The bounds whose inductive step the samples allow, from the fewest exact terms or from the most."""
        prover, m, low = self._prover, series.index, series.low
        unfolder, context = prover.get_unfolder(hypotheses), prover.get_context(hypotheses)
        ends = (context.simplify_term(low + (count - 1)) for count in _EXACT_TERMS)
        firsts = (
            []
            if find_opaque_terms([low])
            else [end for end in ends if unfolder.prove_side_condition(le(end, series.high))]
        )
        for growth in self._generate_growth_functions(series, firsts, hypotheses):
            excess = series.substitute_index(m + 1, series.rate - growth) + growth
            for side, first in product(sides, dict.fromkeys([*firsts[:-3:-1], *firsts[:1]])):
                samples = prover.get_context(prover.get_step_hypotheses(m, first, series.high, hypotheses)).samples
                head, start = replace_upper_limit(series.term, first), series.substitute_index(first, growth)
                conditions = select_scalar(list_domain_conditions([start]))
                if (find_opaque_terms([excess]) or samples.allow_nonnegative(excess * side)) and all(
                    map(unfolder.prove_side_condition, conditions)
                ):
                    bound = head + (growth - start) if series.is_sum else head * exp(growth - start)
                    yield _Estimate(
                        series, make_directed_inequality(side, bound, replace_upper_limit(series.term, m), False), first
                    )

    def _generate_growth_functions(self, series: Series, firsts: list[Term], hypotheses: Hypotheses) -> Iterator[Term]:
        """Functions of the index that may grow faster, or slower, than the sum or the log of the product."""
        m, rate, context = (series.index, series.rate, series.get_range_context(self._prover.get_context(hypotheses)))
        antiderivative = None if find_opaque_terms([rate]) else antidifferences.find_integral(context, rate, m)
        yield from _generate_quadratures(series, antiderivative)
        yield from (m * series.substitute_index(end, rate) for end in (series.high, series.low))
        for first in firsts[:1] if series.is_sum else ():  # a geometric series, with the ratio at that term
            earlier, later = series.substitute_index(first, rate), series.substitute_index(first + 1, rate)
            yield rate * later / (later - earlier)
        if not find_opaque_terms([rate]):
            if (simpler := _simplify_rate(series)) is not rate:
                yield from _generate_quadratures(series, antidifferences.find_integral(context, simpler, m))
            if not antiderivative:
                yield from _generate_quadratures(series, self._ask_sympy(series, discrete=False))


def _generate_quadratures(series: Series, antiderivative: Term | None) -> Iterator[Term]:
    """The two rectangle rules, the midpoint rule and the trapezoid rule."""
    if antiderivative:
        yield from (
            series.substitute_index(series.index + shift, antiderivative) if shift else antiderivative
            for shift in (0, 1, fmpq(1, 2))
        )
        yield antiderivative + series.rate * fmpq(1, 2)


def _simplify_rate(series: Series) -> Term:
    """A summand with its logs held at their last values, or a factor's excess over 1."""
    logs = {
        part: series.substitute_index(series.high, part) for part in _find_logs_and_roots(series) if part.op == Op.LOG
    }
    return replace_subterms(series.step, logs) if series.is_sum else series.step - 1


def _find_logs_and_roots(series: Series) -> list[Term]:
    """The logs and roots of the index. With one of them, a sum has no closed form that sympy would find."""
    varying = (part for part in list_subterms([series.step]) if series.index.label in part.variables)
    return [part for part in varying if part.op == Op.LOG or get_root_index(part)]


def _find_needed_sides(context: Context, goal: Term, term: Term) -> list[int]:
    """1 if the goal needs a lower bound on the term, -1 if an upper, and both if that is unclear."""
    names = {part: variable(f"series {position}") for position, part in enumerate(find_opaque_terms([goal]))}
    if term in names and goal.op != Op.EQ:
        with suppress(NotDifferentiableError):
            positive = replace_subterms(subtract_sides(goal), {part: name**2 + 1 for part, name in names.items()})
            if sign := context.samples.evaluate_term(derivative(positive, names[term].label) * names[term]).sign:
                return [sign]
    return list(SIDES)
