"""A search that fails or is stopped never counts as one that found nothing."""

import os
from threading import Event
from unittest.mock import Mock

import pytest
import z3

from exactstab import families, hollow_star_number, vc_dimension
from exactstab.dimensions import parallel_search, reference_solvers
from exactstab.dimensions.interval_search import SearchInterval
from exactstab.kernel.classes.version_spaces import ListTask
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.replicability.lists.sat_encodings import SuperclassFormula
from exactstab.runtime import worker


@pytest.mark.parametrize("compute", [vc_dimension, hollow_star_number])
def test_unknown_from_z3_leaves_the_interval_open(compute, monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    monkeypatch.setattr(worker, "call_job", lambda _, job, *arguments: job(*arguments))
    result = compute(families.singletons(5), engine="z3")
    assert (result.lower, result.upper) == ((0, 2) if compute is vc_dimension else (2, 5))


@pytest.mark.parametrize("error", [z3.Z3Exception("out of memory"), MemoryError()], ids=repr)
@pytest.mark.parametrize("method", ["add", "check", "model"])
@pytest.mark.parametrize(("compute", "expected"), [(vc_dimension, (0, 1)), (hollow_star_number, (2, 3))])
def test_an_exception_from_z3_leaves_the_interval_open(compute, expected, method, error, monkeypatch):
    monkeypatch.setattr(z3.Solver, method, Mock(side_effect=error))
    monkeypatch.setattr(worker, "call_job", lambda _, job, *arguments: job(*arguments))
    result = compute(families.singletons(3), engine="z3")
    assert (result.lower, result.upper) == expected


def test_a_dead_worker_leaves_the_interval_open(monkeypatch):
    monkeypatch.setattr(
        reference_solvers, "_wrap_in_worker", lambda *_: lambda _, deadline: worker.call_job(deadline, os._exit, 1)
    )
    result = hollow_star_number(families.singletons(5), engine="z3", time_limit=60)
    assert (result.lower, result.upper) == (2, 5)


def test_unknown_from_z3_is_not_unsatisfiable(monkeypatch):
    task = ListTask(families.cube(2).table(), None)
    assert SuperclassFormula(task, max_list_size=2).run_solver(1000) is False
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    assert SuperclassFormula(task, max_list_size=2).run_solver(1000) is True


@pytest.mark.parametrize("error", [DeadlineExceededError, KeyboardInterrupt])
def test_a_stopped_search_keeps_the_upper_bound(error):
    def find_object(size, deadline):
        raise error

    interval = SearchInterval([], len, 4)
    interval.narrow_bounds(find_object, Deadline(60))
    assert (interval.lower, interval.upper) == (0, 4)


def test_an_exception_in_one_search_thread_reaches_the_caller():
    def run_search(thread_state):
        if thread_state.thread == 1:
            raise MemoryError("thread 1")

    with pytest.raises(MemoryError, match="thread 1"):
        parallel_search._run_on_threads(run_search, Deadline(60), 3)


def test_a_thread_that_aborts_leaves_the_search_open():
    def run_search(thread_state):
        if thread_state.thread == 1:
            parallel_search.abort_search.py_func(thread_state)

    with pytest.raises(DeadlineExceededError):
        parallel_search._run_on_threads(run_search, Deadline(60), 3)


def test_threads_that_stop_at_the_timeout_leave_the_search_open():
    def run_search(thread_state):
        while not thread_state.halted:
            Event().wait(0.001)

    with pytest.raises(DeadlineExceededError):
        parallel_search._run_on_threads(run_search, Deadline(0.01), 2)
