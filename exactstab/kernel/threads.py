"""Locks around state that the whole process shares."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx


def create_fork_safe_lock() -> RLock:
    """A lock that `os.fork` waits for, so that no child inherits it from a thread that the child lacks."""
    lock = RLock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
    return lock


# A fork acquires these in reverse order of creation, as must every thread: terms are created under `use_precision`.
intern_lock = create_fork_safe_lock()
_precision_lock = create_fork_safe_lock()


@contextmanager
def use_precision(bits: int) -> Iterator[None]:
    """Compute with Arb at `bits` of precision, which python-flint stores once for all threads."""
    with _precision_lock, ctx.workprec(bits):
        yield
