"""Term interning and Arb's precision under threads and forks."""

import os
import subprocess
import sys

import pytest
from flint import ctx

from exactstab.kernel import threads
from exactstab.kernel.logic import terms
from exactstab.kernel.threads import create_fork_safe_lock, use_precision

FORK_DURING_EVALUATION = """
import faulthandler, os, threading, time
from exactstab.kernel.logic.terms import variable
from exactstab.kernel.threads import use_precision

faulthandler.dump_traceback_later(20, exit=True)
has_precision, is_forking = threading.Event(), threading.Event()
os.register_at_fork(before=is_forking.set)

def evaluate_term():
    with use_precision(64):
        has_precision.set()
        is_forking.wait()
        time.sleep(0.1)  # the fork acquires every lock that it can
        variable("in the thread")

threading.Thread(target=evaluate_term).start()
has_precision.wait()
if os.fork() == 0:
    with use_precision(64):
        os._exit(variable("in the child").depth - 1)
raise SystemExit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs os.fork")
def test_a_fork_does_not_deadlock_with_a_thread_that_creates_terms_under_use_precision():
    process = subprocess.run([sys.executable, "-c", FORK_DURING_EVALUATION], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr


def test_a_term_interned_between_lookup_and_insertion_is_reused(monkeypatch):
    competing_terms = []

    class CompetingLock:
        def __enter__(self):
            monkeypatch.undo()
            competing_terms.append(terms.variable("contended"))

        def __exit__(self, *exception):
            return False

    monkeypatch.setattr(terms, "intern_lock", CompetingLock())
    assert terms.variable("contended") is competing_terms[0]


def test_use_precision_restores_the_previous_precision():
    previous_precision = ctx.prec
    with use_precision(99):
        with use_precision(7):
            assert ctx.prec == 7
        assert ctx.prec == 99
    assert ctx.prec == previous_precision


def test_the_lock_is_reentrant_on_a_platform_without_fork(monkeypatch):
    monkeypatch.delattr(threads.os, "register_at_fork", raising=False)
    with (lock := create_fork_safe_lock()):
        assert lock.acquire(blocking=False)
        lock.release()
