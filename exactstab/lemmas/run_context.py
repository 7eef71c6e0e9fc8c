"""The state of one call of `check`, which the script language reads and updates."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path

from exactstab.lemmas.call_sites import CallSite, get_call_sites
from exactstab.lemmas.statements import Lemma


@dataclass(eq=False)
class CheckRun:
    time_limit: float
    scripts: list[Path]
    lemmas: list[Lemma] = field(default_factory=list)
    """Every statement made during the run, in any theory."""
    errors: list[tuple[Exception, CallSite]] = field(default_factory=list)
    """What calls that make a statement raised, even if the script caught it."""


_current_run: ContextVar[CheckRun | None] = ContextVar("current_run", default=None)
_active_runs: list[CheckRun] = []


@contextmanager
def activate_run(run: CheckRun) -> Iterator[None]:
    token = _current_run.set(run)
    _active_runs.append(run)
    try:
        yield
    finally:
        _active_runs.remove(run)
        _current_run.reset(token)


def get_current_run() -> CheckRun | None:
    """A thread that a script starts has no context variables, so its run is found from its call stack."""
    if (run := _current_run.get()) or not _active_runs:
        return run
    paths = {call_site.path for call_site in get_call_sites()}
    return next((run for run in _active_runs.copy() if not paths.isdisjoint(run.scripts)), None)


def record_errors[**Parameters, Value](function: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
    """Decorate a function that makes a statement, so that a script cannot lose one to an `except` clause."""

    @wraps(function)
    def call_function(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Value:
        try:
            return function(*args, **kwargs)
        except Exception as error:
            if run := get_current_run():
                run.errors.append((error, get_call_sites()[0]))
            raise

    return call_function
