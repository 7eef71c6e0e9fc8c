"""Deciding a statement: the tactics and the search for a counterexample take turns, measured in steps.

The schedule does not depend on the time limit, which only ends it.
"""

import logging
from functools import partial
from itertools import chain, count
from math import inf
from typing import Literal

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.kernel.logic.recursion import collect_function_names
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import FALSE, Op, SizeLimitError, Term
from exactstab.prover.algebra.context import Context, Search
from exactstab.prover.algebra.errors import TACTIC_ERRORS, StepLimitError
from exactstab.prover.algebra.polynomials import Poly
from exactstab.prover.algebra.signs import make_sign_formula
from exactstab.prover.algebra.terms import find_opaque_terms
from exactstab.prover.builder.facts import (
    Fact,
    exclude_from_outline,
    get_conclusions,
    include_in_outline,
    prove_by_logic,
)
from exactstab.prover.refuter.base import Refuter
from exactstab.prover.refuter.equations import has_regular_solution
from exactstab.prover.refuter.points import Point, certify_point, evaluate_status
from exactstab.prover.refuter.recursions import RecursionRefuter
from exactstab.prover.refuter.scalar import ScalarRefuter
from exactstab.prover.search.decision import Decision
from exactstab.prover.search.formula_tactics import Level, get_levels, prove_at_level
from exactstab.prover.search.goals import FormulaGoal
from exactstab.prover.search.proof_context import create_search
from exactstab.prover.search.steps import MILLION
from exactstab.prover.sums.identities import RecursionProver
from exactstab.prover.sums.induction import discharge_hypotheses
from exactstab.prover.z3_backend import ask_z3

logger = logging.getLogger(__name__)

_FIRST_TURNS = (0.3 * MILLION, 0.9 * MILLION, 1.5 * MILLION, 3 * MILLION)  # each later one is 3 times the last
_Z3_TURN = 2  # z3 is asked after this turn, and its answer is used only if the next turn fails too
_REFUTER_RATIO = 4  # the first rounds find nearly every counterexample, so the prover gets most of the steps
_MIN_TURN_COUNT = 6
_BRIEF_TIMEOUT_SECONDS = 30.0
_SIDE_CONDITION_BUDGET = 2  # a harder condition is kept as a hypothesis, as a side check would not find it again
_VACUITY_BUDGET = 5


def decide_statement(statement: Statement, deadline: Deadline, step_limit: float = inf) -> Decision:
    return _Scheduler(statement, create_search(deadline, step_limit), is_obligation=False).run_search()


def search_briefly(statement: Statement) -> Decision:
    """About a second's search for a counterexample, which does not count against a time limit."""
    return decide_statement(statement, Deadline(_BRIEF_TIMEOUT_SECONDS), MILLION)


def decide_obligation(statement: Statement, search: Search) -> Decision:
    """A step of a larger proof shares that proof's `search`, and contradictory hypotheses prove it."""
    return _Scheduler(statement, search, is_obligation=True).run_search()


def refute_at(statement: Statement, point: Point, deadline: Deadline) -> Decision:
    """What a given point shows: "refuted", "undefined", or nothing."""
    search = create_search(deadline)
    try:
        status = evaluate_status(statement, point, search.steps)
        if status in ("refuted", "undefined"):
            prove_closed = RecursionProver.get_shared(search).prove_closed_formula
            if facts := certify_point(prove_closed, statement, point, status, search.steps):
                return Decision(status, facts, point)
    except DeadlineExceededError:
        return Decision("unknown", interrupted_by="timeout")
    except SizeLimitError as error:
        logger.debug("the point was not certified: %r", error)
    return Decision("unknown")


class _ProofState:
    """The progress of iterative deepening on formulas that are proved one after the other."""

    def __init__(self, statement: Statement, search: Search, formulas: list[Term]) -> None:
        self._statement, self._search, self._open = statement, search, list(formulas)
        self._lemmas: list[Fact] = []  # conditions that were hard to prove, which later goals may suppose
        self._open_subgoal: tuple[Context, Poly, bool] | None = None
        self.level_index = 0
        self.facts: list[Fact] = []
        self.z3_fact: Fact | None = None

    @property
    def goal(self) -> FormulaGoal:
        return FormulaGoal(self._search, self._open[0], [*self._statement.given, *get_conclusions(self._lemmas)])

    @property
    def is_proved(self) -> bool:
        return not self._open

    @property
    def levels(self) -> tuple[Level, ...]:
        """Those at which the open goal has yet to be tried."""
        return get_levels(self.goal)[self.level_index :] if self._open else ()

    def run_turn(self, step_limit: float) -> None:
        """A level with limits of its own is not interrupted, and ends the turn if it fails."""
        steps = self._search.steps
        last_step = steps.count + step_limit
        while levels := self.levels:
            level = levels[0]
            if level.step_limit:
                if not self._try_level(level):
                    return
            elif steps.run_limited(last_step - steps.count, partial(self._try_level, level)) is None:
                if steps.count > last_step:
                    return
                self.level_index += 1  # an error stopped the level, and would stop it again

    def _try_level(self, level: Level) -> bool:
        goal = self.goal
        self._search.open_goals.clear()
        if fact := prove_at_level(goal, level):
            self._close_goal(fact)
            is_condition = goal.formula not in self._statement.conclusions
            if is_condition and goal.is_scalar and level.budget > _SIDE_CONDITION_BUDGET:
                self._lemmas.append(self.facts[-1])
            return True
        self.level_index += 1
        if goal.is_scalar:  # a goal that failed with the whole budget was reached by equivalences alone
            rewrite_count = len(goal.context.rewrites)
            subgoals = (failed[1:] for failed in self._search.open_goals if failed[0] == level.budget)
            self._open_subgoal = next((sub for sub in subgoals if len(sub[0].rewrites) == rewrite_count), None)
        return False

    def _close_goal(self, fact: Fact) -> None:
        goal = self.goal
        is_claim = goal.formula in (FALSE, *self._statement.conclusions)
        fact = discharge_hypotheses(fact, self._lemmas) or fact
        self.facts.append(
            include_in_outline(fact) if is_claim else fact if goal.is_scalar else exclude_from_outline(fact)
        )
        del self._open[0]
        self.level_index, self._open_subgoal, self.z3_fact = 0, None, None

    def accept_z3_fact(self) -> None:
        if self.z3_fact:
            self._close_goal(self.z3_fact)

    def get_open_goal(self) -> Statement:
        """The first goal without a proof, or the case of it that failed."""
        if self._open_subgoal and self._open[0] is not FALSE:
            context, poly, strict = self._open_subgoal
            if not ((known := context.look_up_sign(poly)) and known.strict >= strict):
                hypotheses = set(self.goal.hypotheses)
                cases = (formula for formula in context.facts if formula not in hypotheses)
                return Statement(tuple(cases), (make_sign_formula(poly, strict),))
        return Statement((), (self._open[0],))


class _Scheduler:
    def __init__(self, statement: Statement, search: Search, is_obligation: bool) -> None:
        self._statement, self._search, self._is_obligation = statement, search, is_obligation
        self._claim = _ProofState(statement, search, statement.goals)
        self._vacuity = _ProofState(statement, search, [FALSE])
        self._is_scalar = not find_opaque_terms(statement.formulas)
        self._is_satisfiable = True  # until the first samples have been tried

    def run_search(self) -> Decision:
        interrupted_by: Literal["timeout", "step_limit"] | None = None
        try:
            if found := self._alternate_searches():
                for fact in () if self._is_scalar else found.facts:
                    exclude_from_outline(fact)
                return found
        except DeadlineExceededError:
            interrupted_by = "timeout"
        except StepLimitError:
            interrupted_by = "step_limit"
        except (RecursionError, *TACTIC_ERRORS) as error:
            logger.debug("the search stopped: %r", error)
        logger.debug("the search took %d steps; interrupted_by=%s", self._search.steps.count, interrupted_by)
        self._claim.accept_z3_fact()
        self._vacuity.accept_z3_fact()
        if self._vacuity.is_proved:
            (absurd,) = self._vacuity.facts
            if not self._is_obligation:
                return Decision("vacuous", [absurd])
            return Decision("proved", [prove_by_logic(goal, absurd) for goal in self._statement.goals])
        if self._claim.is_proved:
            return Decision("proved", self._claim.facts)
        open_goal = self._get_active_states()[0].get_open_goal()
        return Decision("unknown", open_goal=open_goal, interrupted_by=interrupted_by)

    def _alternate_searches(self) -> Decision | None:
        """Returns with a counterexample, with a proof in one of the states, or when both searches end."""
        self._context = self._search.get_statement_context(self._statement)
        if self._is_obligation and self._run_prover(_FIRST_TURNS[0]):
            return None
        refuter = self._create_refuter()
        if refuter and (found := self._search.steps.run_limited(inf, refuter.check_initial_samples)):
            return found
        step_limits = chain(_FIRST_TURNS, (_FIRST_TURNS[-1] * 3**k for k in count(1)))
        for turn, step_limit in enumerate(step_limits):
            self._is_satisfiable = not refuter or refuter.has_satisfying_point() or self._has_inexact_solution()
            if turn >= _MIN_TURN_COUNT and not any(state.levels for state in self._get_active_states()):
                break
            logger.debug("turn=%d step_limit=%d satisfiable=%s", turn, step_limit, self._is_satisfiable)
            if self._run_prover(step_limit):
                break
            round_limit = max(step_limit / _REFUTER_RATIO, (0.7 if turn else 1) * MILLION)
            for _ in range(1 + min(int(step_limit / MILLION / _REFUTER_RATIO), 15)):
                if refuter and (found := refuter.run_search_round(round_limit)):
                    return found
            if turn == _Z3_TURN and self._is_scalar:
                state = self._get_active_states()[0]
                state.z3_fact = self._search.steps.run_limited(inf, partial(ask_z3, state.goal))
        return None

    def _run_prover(self, step_limit: float) -> bool:
        for state in self._get_active_states():
            state.run_turn(step_limit)
            state.accept_z3_fact()
            if state.is_proved:
                return True
        return False

    def _get_active_states(self) -> list[_ProofState]:
        """Only an obligation is proved before some point is seen to meet its hypotheses."""
        if self._is_satisfiable:
            return [self._claim]
        return [self._claim, self._vacuity] if self._is_obligation else [self._vacuity]

    def _create_refuter(self) -> Refuter | None:
        """No point refutes a statement about unknown functions."""
        if self._is_scalar:
            return ScalarRefuter(self._statement, self._context)
        if collect_function_names(self._statement.formulas):
            return None
        return RecursionRefuter(self._statement, RecursionProver.get_shared(self._search))

    def _has_inexact_solution(self) -> bool:
        """An equation with no exact solution is met only in floats, so vacuity is tried first."""
        if not self._is_scalar or any(level.budget <= _VACUITY_BUDGET for level in self._vacuity.levels):
            return False
        unsolved = any(f.op == Op.EQ and f not in self._context.solved_equations for f in self._statement.hypotheses)
        return unsolved and has_regular_solution(self._context)
