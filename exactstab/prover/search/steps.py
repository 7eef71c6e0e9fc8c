"""Step counting. Every limit inside the prover counts steps, so no verdict depends on the machine's load."""

import logging
from collections.abc import Callable
from math import inf

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic.calculus import NotDifferentiableError
from exactstab.prover.algebra.errors import TACTIC_ERRORS, StepLimitError

logger = logging.getLogger(__name__)

MILLION = 10**6


class Cost:
    """The steps for each unit of work, fitted to its run time. A million steps take about a second."""

    NORMALIZATION, NORMALIZED_NODE = 400, 12
    SIGN_GOAL, TACTIC_NODE = 20, 16
    LINEAR_PROGRAM, MATRIX_ENTRY = 2000, 15
    SAMPLING_MOVE = 500
    DESCENT_ITERATION, DESCENT_NODE = 1600, 6
    BALL_EVALUATION = 12
    INTERVAL_OPERATION = 12
    BERNSTEIN_COEFFICIENT = 100
    REWRITE = 100
    PATH = 100


class StepCounter:
    """Counts the work of one search. The `deadline` is only its final timeout."""

    def __init__(self, deadline: Deadline, step_limit: float = inf) -> None:
        self.deadline, self._limit = deadline, step_limit
        self.count = 0

    def add_steps(self, step_count: int) -> None:
        """Raises `DeadlineExceededError` past the deadline, and `StepLimitError` past the innermost limit."""
        self.deadline.raise_if_expired()
        self.count += step_count
        if self.count > self._limit:
            raise StepLimitError

    def run_limited[Value](self, step_limit: float, work: Callable[[], Value | None]) -> Value | None:
        """The value of `work()`, or None if it gives up or takes more than `step_limit` steps."""
        outer_limit = self._limit
        self._limit = min(outer_limit, self.count + step_limit)
        try:
            return work()
        except (StepLimitError, RecursionError, NotDifferentiableError, *TACTIC_ERRORS) as error:
            if self.count > outer_limit:
                raise StepLimitError from None
            logger.debug("stopped at step %d by %r", self.count, error)
            return None
        finally:
            self._limit = outer_limit
