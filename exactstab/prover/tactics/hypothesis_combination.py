"""A claim that is a sum of multiples of its hypotheses over a common denominator.

Clearing the denominators of each hypothesis separately would hide this combination.
"""

from collections import Counter
from contextlib import suppress

from exactstab.kernel.logic.terms import Op, SizeLimitError, Term
from exactstab.prover.algebra.comparisons import clear_denominators
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.hypotheses import convert_to_inequalities
from exactstab.prover.algebra.polynomials import expand_powers
from exactstab.prover.algebra.signs import Summand, multiply_sign_facts, prove_by_summands
from exactstab.prover.builder.facts import Fact
from exactstab.prover.tactics.candidate_facts import CandidateFact
from exactstab.prover.tactics.combinations import combine_linearly
from exactstab.prover.tactics.goals import SignGoal


def combine_hypotheses(context: Context, comparison: Term) -> Fact | None:
    with suppress(NormalizationError, SizeLimitError):
        return _add_scaled_hypotheses(context, comparison)
    return None


def _add_scaled_hypotheses(context: Context, comparison: Term) -> Fact | None:
    strict, cleared = comparison.op == Op.LT, clear_denominators(context, comparison)
    hypotheses = [
        (clear_denominators(context, fact.conclusion), fact)
        for source in context.sources
        for fact in convert_to_inequalities(source)
    ]
    parts = [cleared, *(part for part, _ in hypotheses)]
    positive = {sign_fact.poly: sign_fact for part in parts for sign_fact in part.multipliers}
    powers = [Counter(sign_fact.poly for sign_fact in part.multipliers) for part in parts]
    common = Counter({poly: max(own[poly] for own in powers) for poly in positive})
    if not common:
        return None
    goal_multipliers, *missing = ([positive[poly] for poly in (common - own).elements()] for own in powers)
    scaled = [
        multiply_sign_facts([part.derive_sign_fact(fact), *more])
        for (part, fact), more in zip(hypotheses, missing, strict=True)
    ]
    denominator = multiply_sign_facts([positive[poly] for poly in common.elements()])
    scaled += [denominator, *(multiply_sign_facts([sign_fact, denominator]) for sign_fact in context.sign_facts)]
    goal = cleared.poly * expand_powers(common - powers[0])
    sign_fact = combine_linearly(
        SignGoal(context, goal.primitive, strict),
        [CandidateFact.from_sign_fact(sign_fact) for sign_fact in scaled if sign_fact.poly],
    )
    if sign_fact is None:
        return None
    summand = Summand([sign_fact], goal.content)
    return cleared.derive_formula(
        prove_by_summands(cleared.poly, strict, [summand], times=goal_multipliers), comparison
    )
