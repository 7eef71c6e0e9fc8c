"""The two primitives of proofs about recursions: unfolding with abstraction, and induction."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.calculus import NotDifferentiableError
from exactstab.kernel.logic.terms import FALSE, ONE, ZERO, Op, Term, is_integer, le, lt, substitute_variables, variable
from exactstab.prover.algebra.comparisons import clear_denominators
from exactstab.prover.algebra.context import Context, Search
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.terms import find_opaque_terms, select_connected, select_scalar
from exactstab.prover.builder.derived import prove_by_addition, prove_integer_polynomial
from exactstab.prover.builder.facts import (
    Fact,
    apply_axiom,
    assume_formula,
    assume_negation,
    derive_fact,
    get_conclusions,
    instantiate_fact,
    join_cases,
    prove_by_logic,
    prove_field_identity,
    prove_integer_term,
    rewrite_fact,
)
from exactstab.prover.search.abstraction import Abstraction
from exactstab.prover.search.goals import list_budgets
from exactstab.prover.search.iterative_deepening import prove_within_budget
from exactstab.prover.sums.unfolding import (
    RewriteRule,
    Series,
    Unfolder,
    apply_rewrites,
    find_all_series,
    list_rewrite_stages,
)
from exactstab.prover.tactics.elimination import COMPARISONS, eliminate_unknowns

Hypotheses = Sequence[Term]
"""The formulas that a proof may assume."""

_X, _Y = variable("x"), variable("y")


def discharge_hypotheses(fact: Fact | None, lemmas: Iterable[Fact]) -> Fact | None:
    """`fact` without the hypotheses that `lemmas` prove."""
    used = [lemma for lemma in lemmas if fact and lemma.conclusion in fact.hypotheses and not lemma.is_assumption]
    return instantiate_fact(fact, {}, used) if fact and used else fact


def select_relevant_hypotheses(goal: Term, known_formulas: Hypotheses) -> list[Term]:
    """The formulas that a chain of shared variables or unknown functions joins to the goal."""

    def collect_names(formula: Term) -> set[str]:
        return {*formula.variables, *(term.label for term in find_opaque_terms([formula]) if term.op == Op.APPLY)}

    return select_connected(known_formulas, collect_names, collect_names(goal))


class InductionProver:
    """`budget` is the maximum budget of the scalar tactics for each goal."""

    def __init__(self, search: Search) -> None:
        self.search, self.budget = search, 3.5
        self._pools: dict[str, list[Term]] = {}

    def allocate_variable(self, stem: str, terms_in_scope: Iterable[Term]) -> Term:
        """A variable that is not in `terms_in_scope`. Variables are reused, so that cached contexts match."""
        used = {name for term in terms_in_scope for name in term.variables}
        self.search.used_names |= used
        pool = self._pools.setdefault(stem, [])
        if all(x.label in used for x in pool):
            pool.append(self.search.create_variable(stem))
        return next(x for x in pool if x.label not in used)

    def allocate_index(self, term: Term, hypotheses: Hypotheses) -> Term:
        return self.allocate_variable("m", [term, *hypotheses])

    def list_series(self, goal: Term, hypotheses: Hypotheses) -> list[Series]:
        return find_all_series([goal, *hypotheses], self.allocate_index(goal, hypotheses))

    def get_context(self, known_formulas: Hypotheses) -> Context:
        return self.search.get_scalar_context(known_formulas)

    def get_unfolder(self, known_formulas: Hypotheses) -> Unfolder:
        context = self.get_context(known_formulas)
        return context.get_cached("unfolder", lambda: Unfolder(context))

    def prove_by_unfolding(
        self,
        goal: Term,
        known_formulas: Hypotheses,
        laws: Sequence[RewriteRule] = (),
        derive_lemmas: Callable[[Term], Iterable[Fact]] = lambda _: (),
    ) -> Fact | None:
        """Simplify the recursions, and replace the rest with variables that satisfy the facts of `derive_lemmas`."""
        if goal in known_formulas:
            return assume_formula(goal)
        if absurd := self.get_context(known_formulas).contradiction:
            return prove_by_logic(goal, absurd)
        if not find_opaque_terms([goal]) and (fact := self.get_context(known_formulas).prove_side_condition(goal)):
            return fact
        if any(term.op == Op.DEFINED for term in find_opaque_terms([goal])):
            return None
        usable = [
            f for f in known_formulas if (inside := find_opaque_terms([f])) and all(t.op != Op.DEFINED for t in inside)
        ]
        own, *others = self.get_unfolder(known_formulas).simplify_terms([goal, *usable], laws)
        stages = list_rewrite_stages(goal, own)
        lemmas = [apply_rewrites(assume_formula(f), equations) for f, equations in zip(usable, others, strict=True)]
        lemmas += [
            fact for term in find_opaque_terms([stages[-1], *get_conclusions(lemmas)]) for fact in derive_lemmas(term)
        ]
        fact = self._prove_by_abstraction(stages[-1], select_scalar(known_formulas), lemmas)
        for stage, equation in zip(stages[-2::-1], own[::-1], strict=True):
            fact = fact and rewrite_fact(fact, stage, equation)
        return fact

    def _prove_by_abstraction(self, goal: Term, scalar: list[Term], lemmas: list[Fact]) -> Fact | None:
        everything = [goal, *get_conclusions(lemmas), *scalar]
        abstraction = Abstraction()
        for term in find_opaque_terms(everything):
            stem = term.label if term.op == Op.APPLY else "S"
            abstraction.add_term(term, self.allocate_variable(stem, [*everything, *abstraction.variables.values()]))
        abstract, *known_formulas = map(abstraction.abstract_term, everything)
        self.search.used_names |= abstract.variables
        with suppress(NormalizationError):
            fact = self._prove_scalar_goal(
                abstract,
                known_formulas if goal is FALSE else select_relevant_hypotheses(abstract, known_formulas),
                set(abstraction.meanings),
            )
            return fact and abstraction.restore_fact(fact, goal, lemmas)
        return None

    def _prove_scalar_goal(self, goal: Term, known_formulas: Hypotheses, unknowns: set[str]) -> Fact | None:
        """Try eliminating `unknowns` by their bounds first, which usually suffices, and then the scalar tactics."""
        context = self.get_context(known_formulas)
        if goal.op in COMPARISONS:
            if not context.samples.allow_nonnegative(clear_denominators(context, goal).poly.term, goal.op == Op.LT):
                return None
        cited = [f for f in known_formulas if f.op in COMPARISONS and not f.variables.isdisjoint(unknowns)]
        if cited and goal.op in COMPARISONS:
            if fact := prove_within_budget(context, goal, 0):
                return fact
            plain = self.get_context([f for f in known_formulas if f.variables.isdisjoint(unknowns)])
            with suppress(NotDifferentiableError, NormalizationError):
                if fact := eliminate_unknowns(plain, goal, cited, unknowns, self.budget):
                    return fact
        return next(
            filter(None, (prove_within_budget(context, goal, budget) for budget in list_budgets(self.budget))), None
        )

    def get_step_hypotheses(self, m: Term, low: Term, high: Term, known_formulas: Hypotheses) -> list[Term]:
        """The hypotheses of the step from m to m + 1, in an induction from `low` to `high`."""
        return [*known_formulas, is_integer(m), le(low, m), le(m + 1, high)]

    def build_induction(
        self, m: Term, claim: Term, ends: tuple[Term, Term], base: Fact, step: Fact, known_formulas: Hypotheses
    ) -> Fact | None:
        """The claim at the upper end, from `base`, which is the claim at the lower, and from `step`, which
        is the claim at m + 1 and may suppose the claim and what `get_step_hypotheses` adds.
        """
        low, high = ends
        conditions = [
            self.prove_by_unfolding(f, known_formulas) for f in (is_integer(low), is_integer(high), le(low, high))
        ]
        whole_low, whole_high, ordered = conditions
        if not (whole_low and whole_high and ordered):
            return None
        t = self.allocate_variable("t", [m, claim, low, high, *known_formulas])

        def instantiate_claim(value: Term) -> Term:
            return substitute_variables(claim, {m.label: value})

        own = [is_integer(t), le(0, t), le(low + t, high)]
        integral, natural, within = map(assume_formula, own)
        fixed = (base.hypotheses | whole_low.hypotheses | step.hypotheses) - {
            claim,
            *self.get_step_hypotheses(m, low, high, []),
        }
        hypotheses = [*(formula for formula in known_formulas if formula in fixed), *own]
        earlier = rules.create_induction_hypothesis(hypotheses, instantiate_claim(low + t), t.label, {t.label: t - 1})
        before, positive = low + (t - 1), apply_axiom("integer_gap", (t,), integral, assume_formula(lt(0, t)))
        conditions_met = [
            prove_by_addition(lt(t - 1, t)),
            prove_integer_term(t - 1, integral),
            prove_by_addition(le(0, t - 1), positive),
            prove_by_addition(le(before, high), within),
        ]
        inside = [
            prove_by_logic(
                instantiate_claim(before),
                assume_formula(earlier),
                *map(assume_formula, hypotheses[:-3]),
                *conditions_met,
            ),
            prove_integer_polynomial(_X + _Y, x=whole_low, y=conditions_met[1]),
            prove_by_addition(le(low, before), positive),
            prove_by_addition(le(before + 1, high), within),
        ]
        later = rewrite_fact(
            instantiate_fact(step, {m.label: before}, inside),
            instantiate_claim(low + t),
            prove_field_identity(before + 1, low + t),
        )
        zero = apply_axiom("antisymmetry", (t, ZERO), assume_negation(lt(0, t)), natural)
        first = rewrite_fact(base, instantiate_claim(low + t), prove_field_identity(low, low + t, [(-ONE, zero)]))
        fields = {"variable": t.label, "hypotheses": tuple(hypotheses), "instances": ({t.label: t - 1},)}
        premise = join_cases(le(t, 0), first, later)
        general_fact = derive_fact(
            rules.Induction, instantiate_claim(low + t), (), hypotheses, premise=premise, **fields
        )
        whole_span = prove_integer_polynomial(_X - _Y, x=whole_high, y=whole_low)
        (span,) = whole_span.conclusion.args
        reached = [whole_span, prove_by_addition(le(0, span), ordered), prove_by_addition(le(low + span, high))]
        return rewrite_fact(
            instantiate_fact(general_fact, {t.label: span}, reached),
            instantiate_claim(high),
            prove_field_identity(low + span, high),
        )
