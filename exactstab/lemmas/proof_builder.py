"""Building the proof of a lemma from its steps. A step that fails raises `UnprovedObligationError`."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from exactstab.errors import Rejected
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic import rules
from exactstab.kernel.logic.statements import Judgement, Statement, judge_statement
from exactstab.kernel.logic.terms import (
    FALSE,
    Op,
    Term,
    either,
    is_integer,
    le,
    list_domain_conditions,
    list_subterms,
    negation,
    variable,
)
from exactstab.kernel.logic.theorems import Theorem
from exactstab.lemmas.citations import CitationInstance
from exactstab.lemmas.obligations import ObligationContext, ObligationProver, UnprovedObligationError, find_applications
from exactstab.lemmas.statements import Lemma
from exactstab.prover.builder import facts
from exactstab.prover.builder.derived import (
    apply_symmetry,
    chain_equations,
    make_directed_inequality,
    prove_by_addition,
)
from exactstab.prover.builder.facts import Fact, assume_formula
from exactstab.prover.search.decision import Decision

_MAX_VACUITY_FORMULA_SIZE = 25  # nodes in a cited formula; normalizing larger ones would slow a check by 10%


@dataclass(frozen=True)
class Chain:
    first: Term
    last: Term
    direction: int = 0  # 1 if it rises, -1 if it falls


@dataclass
class _Branch(ObligationContext):
    """What is known at a point of a proof. A case works on a copy."""

    links: list[tuple[Chain, Fact]] = field(default_factory=list)  # each with the chain up to it
    closed_cases: list[tuple[Term, list[Fact]]] = field(default_factory=list)  # cases, with the goals in each

    def copy(self) -> _Branch:
        return _Branch(list(self.hypotheses), dict(self.facts), dict(self.opaque_terms), list(self.links))

    def add_fact(self, fact: Fact) -> None:
        self.facts.setdefault(fact.conclusion, fact)
        if fact.conclusion not in self.hypotheses:
            self.hypotheses.append(fact.conclusion)

    def combine_links(self) -> list[Fact]:
        """The comparison of the chain's first and last terms, as a list that is empty if there is no chain."""
        if not self.links:
            return []
        ends, links = self.links[-1][0], [link for _, link in self.links]
        if not ends.direction:
            return [chain_equations(*links)]
        links = [apply_symmetry(f) if ends.direction < 0 and f.conclusion.op == Op.EQ else f for f in links]
        strict = any(link.conclusion.op == Op.LT for link in links)
        return [prove_by_addition(make_directed_inequality(ends.direction, ends.first, ends.last, strict), *links)]


class _ScriptOrderDecision(Decision):
    """A proof that lists its steps as the script takes them, which is how reports show them."""

    def check_in_kernel(
        self, statement: Statement, citable: Sequence[Sequence[Theorem]] = (), outline: Collection[Fact] | None = None
    ) -> Judgement:
        proof = facts.export_proof([*(outline or ()), *self.facts], outline=outline)
        with suppress(Rejected):
            return judge_statement(
                statement, self.status, replace(proof, results=proof.results[-len(self.facts) :]), citable
            )
        return super().check_in_kernel(statement, citable, outline)


class ProofBuilder:
    def __init__(self, lemma: Lemma, deadline: Deadline) -> None:
        self._lemma, self._statement, self._prover = lemma, lemma.statement, ObligationProver(deadline)
        self._base = _Branch(list(lemma.statement.hypotheses), {f: assume_formula(f) for f in lemma.statement.given})
        self._branch = self._base.copy()
        self._enclosing: list[tuple[Term, _Branch]] = []  # for each open case, its condition and the outer branch
        self._cited: list[Fact] = []
        self._inductions: list[CitationInstance] = []
        self.outline: list[Fact] = []
        """The conclusions of the steps, for reports."""

    @property
    def is_empty(self) -> bool:
        return not (self.outline or self._branch.closed_cases)

    # Steps

    def use_citation(self, cited: CitationInstance) -> None:
        self._add_chain_fact()
        for fact in self._apply_citations([cited]):
            self.outline.append(fact)
            self._branch.add_fact(fact)

    def prove_fact(self, formula: Term, cited: list[CitationInstance]) -> None:
        self._add_chain_fact()
        self._branch.add_fact(self._prove_step(formula, cited))

    def hide_term(self, term: Term, name: str) -> None:
        if integrality := self._prover.prove_with_minimal_budget(is_integer(term), self._branch.drop_applications()):
            self._branch.add_fact(integrality)
        self._branch.opaque_terms[term] = name

    def end_chain(self) -> None:
        self._add_chain_fact()
        self._branch.links = []

    def add_link(self, chain: Chain, formula: Term, cited: list[CitationInstance]) -> None:
        self._branch.links.append((chain, self._prove_step(formula, cited)))

    def open_case(self, parts: list[Term]) -> None:
        conjunction = parts[0] if len(parts) == 1 else negation(either(*map(negation, parts)))
        for condition in list_domain_conditions(parts):
            self._prove_formula(condition, self._branch)
        self._enclosing.append((conjunction, self._branch))
        self._branch = self._branch.copy()
        for part in parts:
            self._branch.add_fact(facts.prove_by_logic(part, assume_formula(conjunction)))

    def close_case(self) -> None:
        proofs = self._prove_goals()
        condition, self._branch = self._enclosing.pop()
        self._branch.closed_cases.append((condition, proofs))
        self._branch.add_fact(assume_formula(negation(condition)))

    def check_vacuity(self) -> Decision | None:
        """Search for a contradiction in the hypotheses, then with a minimal budget in the small cited formulas."""
        contradiction = self._prover.find_contradiction(self._base)
        small_facts = [fact for fact in self._cited if fact.conclusion.size <= _MAX_VACUITY_FORMULA_SIZE]
        if not contradiction and small_facts and self._lemma.has_valid_citations:
            contradiction = self._prover.prove_with_minimal_budget(
                FALSE, self._create_unconditional_branch(small_facts)
            )
        return contradiction and Decision("vacuous", [contradiction])

    def prove_conclusion(self) -> Decision:
        return _ScriptOrderDecision("proved", self._apply_induction_rule(self._prove_goals()))

    # Their proofs

    def _add_chain_fact(self) -> None:
        for fact in self._branch.combine_links():
            self._branch.add_fact(fact)

    def _create_unconditional_branch(self, candidates: Sequence[Fact]) -> _Branch:
        """The lemma's hypotheses, and the `candidates` that depend on no case or induction hypothesis."""
        given, unconditional = set(self._statement.given), self._base.copy()
        unconditional.facts |= {f: fact for f, fact in self._branch.facts.items() if fact.hypotheses <= given}
        for fact in candidates:
            if fact.hypotheses <= given and all(
                f in unconditional.facts for f in list_domain_conditions([fact.conclusion])
            ):
                unconditional.add_fact(fact)
        return unconditional

    def _prove_formula(
        self, formula: Term, branch: _Branch, extra: Sequence[Fact] = (), is_claim: bool = False
    ) -> Fact:
        """Prove `formula` and its domain conditions. Scalar side conditions are proved without unknown functions."""
        branch.facts |= {fact.conclusion: fact for fact in extra if fact.conclusion not in branch.facts}
        for goal in (*list_domain_conditions([formula]), formula):
            if goal not in branch.facts:
                if find_applications([goal]) or (is_claim and goal is formula):
                    branch.facts[goal] = self._prover.prove_goal(goal, branch, facts.get_conclusions(extra))
                else:
                    context = ObligationContext(
                        [*branch.hypotheses, *facts.get_conclusions(extra)], branch.facts, branch.opaque_terms
                    )
                    branch.facts[goal] = self._prove_side_condition(goal, context)
        return branch.facts[formula]

    def _prove_side_condition(self, goal: Term, context: ObligationContext) -> Fact:
        """Try the lemma's own hypotheses first: their normal forms are cached, and they usually suffice."""
        fact = None
        if context.opaque_terms.keys().isdisjoint(list_subterms([goal])):
            minimal_context = self._base.drop_applications() if goal.variables else ObligationContext([], {})
            fact = self._prover.prove_with_minimal_budget(goal, minimal_context)
        return fact or self._prover.prove_goal(goal, context.drop_applications())

    def _prove_step(self, formula: Term, cited: list[CitationInstance]) -> Fact:
        with self._attribute_timeout([formula]):
            fact = self._prove_formula(formula, self._branch, self._apply_citations(cited), is_claim=True)
        self.outline.append(fact)
        return fact

    @contextmanager
    def _attribute_timeout(self, claims: Sequence[Term]) -> Iterator[None]:
        """If earlier steps used up the time, `claims` stay open, and not their first side condition."""
        try:
            yield
        except UnprovedObligationError as failure:
            if not failure.is_untried:
                raise
            statement = Statement(tuple(self._branch.hypotheses), tuple(claims))
            raise UnprovedObligationError(statement, Decision("unknown", interrupted_by="timeout")) from None

    def _apply_citations(self, cited: list[CitationInstance]) -> list[Fact]:
        conclusions = []
        for reason in cited:
            if reason.induction:
                conclusions.append(self._apply_induction_hypothesis(reason.induction, reason))
            else:
                conclusions += self._lemma.cite_statement(
                    reason.lemma, reason.values, lambda goal: self._prove_formula(goal, self._branch)
                )
        for condition in list_domain_conditions(facts.get_conclusions(conclusions)):
            self._prove_formula(condition, self._branch)
        self._cited += conclusions
        return conclusions

    def _get_induction_hypotheses(self, name: str) -> list[Term]:
        return list(dict.fromkeys([*self._statement.given, le(0, variable(name))]))

    def _apply_induction_hypothesis(self, name: str, cited: CitationInstance) -> Fact:
        (claim,), branch = self._statement.conclusions, self._branch
        unconditional = self._create_unconditional_branch([branch.facts[formula] for formula in branch.hypotheses])
        for formula in (*list_domain_conditions([claim]), le(0, variable(name))):
            self._base.facts[formula] = branch.facts[formula] = self._prove_formula(formula, unconditional)
        hypothesis = rules.create_induction_hypothesis(self._get_induction_hypotheses(name), claim, name, cited.values)
        premises = [self._prove_formula(negation(option), branch) for option in hypothesis.args[:-1]]
        self._inductions.append(cited)
        return facts.prove_by_logic(hypothesis.args[-1], assume_formula(hypothesis), *premises)

    def _prove_goals(self) -> list[Fact]:
        """Prove the lemma's goals in the current branch, and join them with the proofs of its closed cases."""
        branch, claims, extra = self._branch, self._statement.conclusions, self._branch.combine_links()
        with self._attribute_timeout(claims):
            proofs = [
                self._prove_formula(goal, branch, extra, is_claim=goal in claims) for goal in self._statement.goals
            ]
        for condition, inside in reversed(branch.closed_cases):
            proofs = [facts.join_cases(condition, *pair) for pair in zip(inside, proofs, strict=True)]
        return proofs

    def _apply_induction_rule(self, proofs: list[Fact]) -> list[Fact]:
        if not (self._inductions and (name := self._inductions[0].induction)):
            return proofs
        hypotheses, base_facts = self._get_induction_hypotheses(name), self._base.facts
        instances = tuple(cited.values for cited in self._inductions)
        fields = {"variable": name, "hypotheses": tuple(hypotheses), "instances": instances}
        premises = [base_facts[formula] for formula in hypotheses]
        conclusion = facts.derive_fact(rules.Induction, proofs[-1].conclusion, premises, premise=proofs[-1], **fields)
        return [*(base_facts[goal] for goal in self._statement.goals[:-1]), conclusion]
