"""A limit for solvers that cannot count steps. Unlike the clock, CPU time does not depend on the load."""

import os
import threading
from collections.abc import Callable
from time import process_time
from typing import cast

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.runtime import worker

_POLL_SECONDS = 0.05


def call_with_cpu_limit[Value](
    deadline: Deadline, cpu_seconds: float, job: Callable[..., Value], *arguments: object
) -> Value | None:
    """`job(*arguments)` in a worker, or None if it takes more than `cpu_seconds` or the worker dies."""
    try:
        return cast(Value, worker.call_job(deadline, _run_job, cpu_seconds, job, *arguments))
    except DeadlineExceededError:
        deadline.raise_if_expired()
        return None


def _run_job[Value](cpu_seconds: float, job: Callable[..., Value], *arguments: object) -> Value:
    finished, end = threading.Event(), process_time() + cpu_seconds

    def exit_at_limit() -> None:
        while not finished.wait(_POLL_SECONDS):
            if process_time() > end:
                os._exit(1)

    threading.Thread(target=exit_at_limit, daemon=True).start()
    try:
        return job(*arguments)
    finally:
        finished.set()
