"""Deterministic proofs about recursions: that one has a value, its sign, and the binomial identities."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from math import inf

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic import rules
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.recursion import binomial, factorial, replace_upper_limit, summation, unfold_last_step
from exactstab.kernel.logic.terms import (
    ZERO,
    Op,
    Term,
    either,
    eq,
    is_integer,
    le,
    lt,
    negation,
    substitute_variables,
    variable,
)
from exactstab.prover.algebra.context import Search
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.terms import find_opaque_terms
from exactstab.prover.builder.derived import apply_symmetry, prove_by_addition
from exactstab.prover.builder.facts import (
    Fact,
    assume_formula,
    derive_fact,
    exclude_from_outline,
    get_conclusions,
    include_in_outline,
    instantiate_fact,
    join_cases,
    prove_by_logic,
    prove_field_identity,
    rewrite_fact,
)
from exactstab.prover.search.proof_context import create_search
from exactstab.prover.sums.induction import (
    Hypotheses,
    InductionProver,
    discharge_hypotheses,
    select_relevant_hypotheses,
)
from exactstab.prover.sums.unfolding import (
    MAX_TERMS,
    drop_recursions,
    find_recursions,
    is_binomial,
    is_factorial,
    is_product,
    unfold_start,
    unfold_step,
)

Prove = Callable[[Term, Hypotheses], Fact | None]

N, K, M, X = map(variable, "nkmx")
_NATURAL = [is_integer(N), le(0, N)]
_BOTH = [*_NATURAL, is_integer(K), le(0, K)]


class RecursionProver(InductionProver):
    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._signs: dict[tuple[Term, frozenset[Term]], list[Fact]] = {}
        self._signing: set[str] = set()
        self.sympy_results: dict[tuple[Term, bool], Term | None] = {}

    @classmethod
    def get_shared(cls, search: Search, budget: float = 3.5) -> RecursionProver:
        """The search's one instance, set to `budget`."""
        if cls not in search.extensions:
            search.extensions[cls] = cls(search)
        prover: RecursionProver = search.extensions[cls]
        prover.budget = budget
        return prover

    def prove_without_induction(self, goal: Term, hypotheses: Hypotheses) -> Fact | None:
        """Prove `goal` by unfolding and by the signs of its recursions, with no induction on the goal itself."""
        if goal.op == Op.DEFINED and goal not in hypotheses:
            return self._prove_defined(goal, hypotheses)
        if goal.op == Op.NOT and goal.args[0].op == Op.DEFINED:
            return self._prove_defined_stepwise(goal, hypotheses)
        about, unfolder = partial(self._derive_sign, hypotheses), self.get_unfolder(hypotheses)
        fact = self.prove_by_unfolding(goal, hypotheses, (), lambda term: about(term) if is_product(term) else [])
        if fact or not find_recursions([goal, *hypotheses]):
            return fact
        in_goal = find_recursions([goal])
        return (
            self.prove_with_signs(goal, hypotheses)
            or self.prove_with_factorials(goal, hypotheses)
            or self.prove_by_unfolding(
                goal, hypotheses, [lambda t: unfolder.peel_last_step(t) if t in in_goal else None], about
            )
        )

    def prove_with_signs(self, goal: Term, hypotheses: Hypotheses) -> Fact | None:
        return self.prove_by_unfolding(goal, hypotheses, (), partial(self._derive_sign, hypotheses))

    def prove_with_factorials(self, goal: Term, hypotheses: Hypotheses) -> Fact | None:
        return self.prove_by_unfolding(
            goal, hypotheses, [partial(self._eliminate_binomial, hypotheses)], partial(self._derive_sign, hypotheses)
        )

    def prove_with_lemmas(
        self, goal: Term, hypotheses: Hypotheses, lemmas: list[Fact], prove: Prove | None = None
    ) -> Fact | None:
        fact = (prove or self.prove_without_induction)(goal, [*hypotheses, *get_conclusions(lemmas)])
        return discharge_hypotheses(fact, map(include_in_outline, lemmas))

    def prove_closed_formula(self, formula: Term) -> Fact | None:
        """A proof of a formula without variables."""
        return (
            self.prove_without_induction(formula, [])
            if find_opaque_terms([formula])
            else self.get_context([]).prove_side_condition(formula)
        )

    def prove_by_induction(
        self, m: Term, claim: Term, low: Term, high: Term, hypotheses: Hypotheses, prove: Prove | None = None
    ) -> Fact | None:
        """The claim at m = high, by induction from m = low."""
        prove = prove or self.prove_without_induction
        base = prove(substitute_variables(claim, {m.label: low}), hypotheses)
        if base is None:
            return None
        *inside, below_high = self.get_step_hypotheses(m, low, high, hypotheses)
        goal, inside = substitute_variables(claim, {m.label: m + 1}), [*inside, claim]
        apart = high.variables and all(
            f.variables.isdisjoint(high.variables) for f in select_relevant_hypotheses(goal, inside)
        )
        step = (prove(goal, inside) if apart else None) or prove(goal, [*inside, below_high])
        return step and self.build_induction(
            m, claim, (low, high), include_in_outline(base), include_in_outline(step), hypotheses
        )

    def apply_lemma(self, law: Fact, values: dict[str, Term], hypotheses: Hypotheses) -> Fact | None:
        unfolder = self.get_unfolder(hypotheses)
        met = [
            unfolder.prove_side_condition(substitute_variables(formula, values))
            for formula in sorted(law.hypotheses, key=format_term)
        ]
        return instantiate_fact(law, values, filter(None, met)) if all(met) else None

    # Values

    def _prove_defined(self, node: Term, hypotheses: Hypotheses) -> Fact | None:
        low, high = node.args[:2]
        if is_binomial(replace_upper_limit(node, high, Op.RECURSION)):
            fact = self.apply_lemma(_prove_binomial_defined(), {"n": node.args[3], "k": high}, hypotheses)
        else:
            fact = self.prove_defined_by_induction(node, hypotheses)
        if fact is None and (empty := self.get_unfolder(hypotheses).prove_side_condition(lt(high, low))):
            return unfold_start(node, empty)
        fact = fact or self._prove_defined_stepwise(node, hypotheses)
        if fact:
            fact.is_side_condition = True
        return fact

    def prove_defined_by_induction(self, node: Term, hypotheses: Hypotheses) -> Fact | None:
        low, high = node.args[:2]
        m = self.allocate_index(node, hypotheses)
        claim, following = replace_upper_limit(node, m), replace_upper_limit(node, m + 1)
        earlier, *conditions = unfold_last_step(following)[1]
        inside = self.get_step_hypotheses(m, low - 1, high, hypotheses)
        met = [rewrite_fact(assume_formula(claim), earlier, prove_field_identity(m, earlier.args[1]))]
        for condition in conditions:
            if (fact := self.prove_without_induction(condition, inside)) is None:
                return None
            met.append(fact)
        base = unfold_start(replace_upper_limit(node, low - 1), prove_by_addition(lt(low - 1, low)))
        step = unfold_step(following, prove_by_addition(le(low, m + 1), assume_formula(le(low - 1, m))), *met)
        return self.build_induction(m, claim, (low - 1, high), base, step, hypotheses)

    def _prove_defined_stepwise(self, goal: Term, hypotheses: Hypotheses) -> Fact | None:
        """`defined` or its negation, for a known number of steps."""
        node = goal.args[0] if goal.op == Op.NOT else goal
        (low, high), unfolder = node.args[:2], self.get_unfolder(hypotheses)
        span = unfolder.compute_difference(high, low)
        if span is None or not 0 <= span < MAX_TERMS:
            return None
        reached, fact = low - 1, unfold_start(replace_upper_limit(node, low - 1), prove_by_addition(lt(low - 1, low)))
        for index in [*(low + offset for offset in range(span)), high]:
            stage = replace_upper_limit(node, index)
            ordered, same = (
                unfolder.prove_side_condition(le(low, index)),
                unfolder.prove_side_condition(eq(reached, index - 1)),
            )
            earlier, *conditions = unfold_last_step(stage)[1]
            if not (ordered and same):
                return None
            met = [rewrite_fact(fact, earlier if fact.conclusion.op == Op.DEFINED else negation(earlier), same)]
            for condition in conditions:
                if met[-1].conclusion in (earlier, *conditions):
                    settled = self.prove_without_induction(condition, hypotheses) or self.prove_without_induction(
                        negation(condition), hypotheses
                    )
                    if settled is None:
                        return None
                    met.append(settled)
            reached = index
            if met[-1].conclusion in (earlier, *conditions):
                fact = unfold_step(stage, ordered, *met)
            else:
                each = negation(either(*map(negation, [earlier, *conditions])))
                back = derive_fact(rules.Unfold, each, [ordered], [stage], node=stage, case="back")
                fact = join_cases(
                    stage, prove_by_logic(negation(stage), back, met[-1]), assume_formula(negation(stage))
                )
        return fact if fact.conclusion is goal else None

    # Signs

    def _derive_sign(self, hypotheses: Hypotheses, term: Term) -> list[Fact]:
        if term.op != Op.RECURSION or term.label in self._signing:
            return []
        key = term, frozenset(hypotheses)
        if key not in self._signs:
            self._signing.add(term.label)
            try:
                self._signs[key] = list(islice(filter(None, self._generate_sign_facts(term, hypotheses)), 1))
            finally:
                self._signing.remove(term.label)
        return self._signs[key]

    def _generate_sign_facts(self, term: Term, hypotheses: Hypotheses) -> Iterator[Fact | None]:
        low, high, start = term.args[:3]
        if is_factorial(term):
            yield self.apply_lemma(_prove_factorial_positive(), {"n": high}, hypotheses)
        elif is_binomial(term):
            for law in (_prove_binomial_positive, _prove_binomial_nonnegative):
                yield self.apply_lemma(law(), {"n": term.args[3], "k": high}, hypotheses)
        else:
            scalar = drop_recursions(hypotheses)
            m = self.allocate_index(term, hypotheses)
            first = low - 1 if start.value else low
            if self.get_unfolder(scalar).prove_side_condition(le(first, high)):
                yield self.prove_by_induction(
                    m, lt(0, replace_upper_limit(term, m)), first, high, scalar, self.prove_with_signs
                )
            yield self.prove_by_induction(
                m, le(0, replace_upper_limit(term, m)), low - 1, high, scalar, self.prove_with_signs
            )

    def _eliminate_binomial(self, hypotheses: Hypotheses, term: Term) -> Fact | None:
        if not is_binomial(term):
            return None
        values = {"n": term.args[3], "k": term.args[1]}
        return self.apply_lemma(_prove_factorial_formula(), values, hypotheses) or self.apply_lemma(
            _prove_binomial_zero(), values, hypotheses
        )


def cache_lemma(prove: Callable[[RecursionProver], Fact | None]) -> Callable[[], Fact]:
    """Decorator for a lemma that is derived on first use and then cached."""

    @cache
    def derive_lemma() -> Fact:
        fact = prove(RecursionProver(create_search(Deadline(inf))))
        if fact is None:
            raise NormalizationError
        return exclude_from_outline(fact)

    return derive_lemma


@cache_lemma
def _prove_factorial_positive(prover: RecursionProver) -> Fact | None:
    return prover.prove_by_induction(M, le(1, factorial(M)), ZERO, N, _NATURAL, prover.prove_by_unfolding)


@cache_lemma
def _prove_binomial_defined(prover: RecursionProver) -> Fact | None:
    return prover.prove_defined_by_induction(
        replace_upper_limit(binomial(N, K), K, Op.DEFINED), [is_integer(K), le(0, K)]
    )


@cache_lemma
def _prove_binomial_positive(prover: RecursionProver) -> Fact | None:
    return prover.prove_by_induction(
        M, lt(0, binomial(N, M)), ZERO, K, [is_integer(K), le(0, K), le(K, N)], prover.prove_by_unfolding
    )


@cache_lemma
def _prove_binomial_zero(prover: RecursionProver) -> Fact | None:
    hypotheses = [*_BOTH, lt(N, K)]

    def prove_step(goal: Term, hypotheses: Hypotheses) -> Fact | None:
        unfolder = prover.get_unfolder(hypotheses)
        return prover.prove_by_unfolding(
            goal, hypotheses, [lambda term: unfolder.peel_last_step(term) if term is goal.args[0] else None]
        )

    return prover.prove_by_induction(M, eq(binomial(N, M), 0), N + 1, K, hypotheses, prove_step)


@cache_lemma
def _prove_binomial_nonnegative(prover: RecursionProver) -> Fact | None:
    goal = le(0, binomial(N, K))
    return join_cases(
        le(K, N),
        prove_by_addition(goal, _prove_binomial_positive()),
        prove_by_addition(goal, apply_symmetry(_prove_binomial_zero())),
    )


@cache_lemma
def _prove_factorial_formula(prover: RecursionProver) -> Fact | None:
    claim = eq(binomial(N, M), factorial(N) / (factorial(M) * factorial(N - M)))
    return prover.prove_by_induction(M, claim, ZERO, K, [*_BOTH, le(K, N)], prover.prove_with_signs)


def binomial_series(n: Term, x: Term, high: Term) -> Term:
    """The sum of binom(n, k) x^k from k = 0."""
    return substitute_variables(summation(binomial(N, K) * X**K, "k", ZERO, M), {"n": n, "x": x, "m": high})


@cache_lemma
def prove_binomial_theorem(prover: RecursionProver) -> Fact | None:
    """For x > 0. Pascal's rule, summed, is the inductive step."""
    hypotheses = [*_NATURAL, lt(0, X)]
    rule = eq(binomial_series(N + 1, X, M), binomial_series(N, X, M) + X * binomial_series(N, X, M - 1))
    pascal = prover.prove_by_induction(M, rule, ZERO, N, hypotheses, prover.prove_with_factorials)

    def prove_step(goal: Term, hypotheses: Hypotheses) -> Fact | None:
        cited = pascal and M.label in goal.variables and prover.apply_lemma(pascal, {"n": M}, hypotheses)
        return prover.prove_with_lemmas(goal, hypotheses, [cited] if cited else [], prover.prove_with_factorials)

    return prover.prove_by_induction(M, eq(binomial_series(M, X, M), (X + 1) ** M), ZERO, N, hypotheses, prove_step)


@cache_lemma
def prove_partial_series_bound(prover: RecursionProver) -> Fact | None:
    hypotheses = [*_BOTH, le(K, N), lt(0, X)]
    longer = prover.prove_by_induction(M, le(binomial_series(N, X, K), binomial_series(N, X, M)), K, N, hypotheses)
    goal = le(binomial_series(N, X, K), (X + 1) ** N)
    return longer and prover.prove_with_lemmas(goal, hypotheses, [longer, prove_binomial_theorem()])


@cache_lemma
def prove_coefficient_bound(prover: RecursionProver) -> Fact | None:
    hypotheses, goal = [*_BOTH, le(K, N), lt(0, X)], le(binomial(N, K), (X + 1) ** N / X**K)
    peeled = prover.get_unfolder(hypotheses).peel_last_step(binomial_series(N, X, K))
    return peeled and prover.prove_with_lemmas(goal, hypotheses, [prove_partial_series_bound(), peeled])
