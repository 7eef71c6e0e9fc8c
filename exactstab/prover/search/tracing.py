"""The trace of a proof search: each tactic, its goal, its budget and its outcome, at the debug level."""

import logging
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar

from exactstab.prover.algebra.errors import TACTIC_ERRORS

logger = logging.getLogger(__name__)
_depth = ContextVar("depth", default=0)


def trace_tactic[Value](name: str, goal: object, budget: float, run: Callable[[], Value | None]) -> Value | None:
    """The value of `run()`, or None if the tactic gives up. Its subgoals are indented below it."""
    if not logger.isEnabledFor(logging.DEBUG):
        with suppress(*TACTIC_ERRORS):
            return run()
        return None
    indent, outcome = "  " * _depth.get(), "interrupted"
    logger.debug("%stactic=%s budget=%.2f goal: %s", indent, name, budget, goal)
    with _depth.set(_depth.get() + 1):
        try:
            value = run()
            outcome = "proved" if value else "failed"
        except TACTIC_ERRORS as error:
            value, outcome = None, f"failed with {error!r}"
        finally:
            logger.debug("%stactic=%s outcome=%s", indent, name, outcome)
    return value
