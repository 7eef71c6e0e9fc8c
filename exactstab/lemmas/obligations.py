"""Proving one obligation of a script. Applications of unknown functions are abstracted to variables."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from exactstab.errors import ExactstabError
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.recursion import collect_function_names
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import FALSE, Op, Term, le, list_subterms, variable
from exactstab.prover.algebra.context import Search
from exactstab.prover.algebra.terms import has_recursion
from exactstab.prover.builder.facts import Fact
from exactstab.prover.refuter.scalar import ScalarRefuter
from exactstab.prover.search.abstraction import Abstraction
from exactstab.prover.search.decision import Decision
from exactstab.prover.search.proof_context import create_search
from exactstab.prover.search.scheduler import decide_obligation, decide_statement
from exactstab.prover.search.steps import MILLION
from exactstab.prover.tactics.elimination import COMPARISONS, eliminate_unknowns

_MINIMAL_BUDGET = 1.5  # of the iterative deepening search
_MIN_SEARCH_STEPS = 0.1 * MILLION
_SHORTCUT_STEPS = 2.5 * MILLION


@dataclass
class UnprovedObligationError(ExactstabError):
    """An obligation that was not proved, in abstracted form, with the prover's decision."""

    statement: Statement
    decision: Decision
    is_untried: bool = False
    """Whether the timeout came within `_MIN_SEARCH_STEPS`, so that earlier obligations used up the time."""


def find_applications(terms: Iterable[Term]) -> list[Term]:
    """The values of unknown functions, constants aside, innermost first."""
    return [term for term in list_subterms(terms) if term.op == Op.APPLY and term.args]


def is_scalar(statement: Statement) -> bool:
    """Whether `statement` has no unknown function or constant."""
    return not collect_function_names(statement.formulas)


@dataclass
class ObligationContext:
    """What an obligation may use. `facts` proves `hypotheses` and their domain conditions."""

    hypotheses: list[Term]
    facts: dict[Term, Fact]
    opaque_terms: dict[Term, str] = field(default_factory=dict)
    """Terms that the prover sees only as a variable of the given name."""

    def drop_applications(self) -> ObligationContext:
        return replace(self, hypotheses=[f for f in self.hypotheses if not find_applications([f])])

    def drop_recursions(self) -> ObligationContext:
        return replace(self, hypotheses=[f for f in self.hypotheses if not has_recursion([f])])


class ObligationProver:
    """Proves the obligations of one lemma, which share a deadline and the search's caches."""

    def __init__(self, deadline: Deadline) -> None:
        self._search = create_search(deadline)

    def prove_goal(self, goal: Term, context: ObligationContext, cited: Sequence[Term] = ()) -> Fact:
        """Prove `goal` or raise `UnprovedObligationError`. `context.facts` must prove the `cited` formulas too."""
        obligation = _Obligation(self._search, context, goal, cited)
        if goal.op in COMPARISONS and (cited or find_applications([goal])):
            if fact := _run_shortcut(self._search, obligation.eliminate_applications):
                return obligation.restore_fact(fact, goal)
        first_step = self._search.steps.count
        decision = decide_obligation(obligation.statement, self._search)
        if decision.status != "proved":
            is_brief = self._search.steps.count - first_step < _MIN_SEARCH_STEPS
            raise UnprovedObligationError(
                obligation.statement, decision, is_brief and decision.interrupted_by == "timeout"
            )
        return obligation.restore_fact(decision.facts[-1], goal)

    def prove_with_minimal_budget(self, goal: Term, context: ObligationContext) -> Fact | None:
        """Return a proof of `goal` found within `_MINIMAL_BUDGET`, or None."""
        if has_recursion([goal]):
            return None
        obligation = _Obligation(self._search, context.drop_recursions(), goal)
        return _run_shortcut(self._search, partial(obligation.prove_with_minimal_budget, goal))

    def find_contradiction(self, context: ObligationContext) -> Fact | None:
        """Return a proof of false from the hypotheses, or None if they are satisfiable. Raises if undecided."""
        sums = (term for term in list_subterms(context.hypotheses) if term.op == Op.RECURSION)
        unknown_sums = {term: format_term(term) for term in sums if collect_function_names([term])}
        obligation = _Obligation(
            self._search, replace(context, opaque_terms=unknown_sums), le(0, 0), keeps_recursions=False
        )
        statement = obligation.statement

        def find_satisfying_point() -> bool:  # the steps have drawn samples already
            refuter = ScalarRefuter(statement, self._search.get_statement_context(statement))
            refuter.check_initial_samples()
            return refuter.has_satisfying_point()

        if not has_recursion(statement.hypotheses) and _run_shortcut(self._search, find_satisfying_point):
            return None
        decision = decide_statement(statement, self._search.steps.deadline)
        if decision.status == "unknown":
            raise UnprovedObligationError(Statement(statement.hypotheses, (FALSE,)), decision)
        return obligation.restore_fact(decision.facts[0], FALSE) if decision.status == "vacuous" else None


def _run_shortcut[Value](search: Search, function: Callable[[], Value | None]) -> Value | None:
    """After a timeout, the full search that follows a shortcut reports it."""
    with suppress(DeadlineExceededError):
        return search.steps.run_limited(_SHORTCUT_STEPS, function)
    return None


class _Obligation:
    """A statement with a variable for each constant, each chosen term, and each set of provably equal
    applications. One with recursions is left as it is, since unfolding them brings out new applications.
    """

    def __init__(
        self,
        search: Search,
        context: ObligationContext,
        goal: Term,
        cited: Sequence[Term] = (),
        keeps_recursions: bool = True,
    ) -> None:
        self._search, self._facts, self._abstraction = search, context.facts, Abstraction()
        self.statement = Statement((*context.hypotheses, *cited), (goal,))
        self._given = self.statement.given
        self._scalar: Statement | None = None
        if not (keeps_recursions and has_recursion([goal, *self.statement.hypotheses])):
            self._abstract_statement(context, goal)

    def _abstract_statement(self, context: ObligationContext, goal: Term) -> None:
        abstraction, hypotheses = self._abstraction, self.statement.hypotheses
        for term in list_subterms([*hypotheses, goal]):
            if term in context.opaque_terms or (term.op == Op.APPLY and not term.args):
                abstraction.add_term(term, variable(context.opaque_terms.get(term, term.label)))
        scalar_hypotheses = context.drop_applications().drop_recursions().hypotheses
        self._scalar = scalar = Statement(tuple(map(abstraction.abstract_term, scalar_hypotheses)), ())

        def prove_equation(equation: Term) -> Fact | None:
            abstract = abstraction.abstract_term(equation)
            fact = _run_shortcut(
                self._search, lambda: self._search.get_statement_context(scalar).prove_side_condition(abstract)
            )
            return fact and self.restore_fact(fact, equation)

        for term in find_applications([goal, *hypotheses]):
            if not abstraction.merge_term(term, prove_equation):
                abstraction.add_term(term, variable(format_term(term)))
        abstract_hypotheses = tuple(dict.fromkeys(map(abstraction.abstract_term, hypotheses)))
        self.statement = Statement(abstract_hypotheses, (abstraction.abstract_term(goal),))

    def prove_with_minimal_budget(self, formula: Term) -> Fact | None:
        context = self._search.get_statement_context(self.statement)
        fact = context.prove_formula(self._abstraction.abstract_term(formula), _MINIMAL_BUDGET)
        return fact and self.restore_fact(fact, formula)

    def eliminate_applications(self) -> Fact | None:
        if self._scalar is None:
            return None
        rest = (f for f in reversed(self.statement.hypotheses) if f not in self._scalar.hypotheses)
        unknowns = [name for name, term in self._abstraction.meanings.items() if term.op == Op.APPLY and term.args]
        context, (goal,) = self._search.get_statement_context(self._scalar), self.statement.conclusions
        return eliminate_unknowns(context, goal, [f for f in rest if f.op in COMPARISONS], unknowns)

    def restore_fact(self, fact: Fact, conclusion: Term) -> Fact:
        lemmas = (self._facts[formula] for formula in self._given if formula in self._facts)
        return self._abstraction.restore_fact(fact, conclusion, lemmas)
