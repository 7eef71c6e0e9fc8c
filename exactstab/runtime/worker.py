"""Reusable processes for work that can hang, such as z3. One is killed at its job's deadline.

They are plain subprocesses and not `multiprocessing` ones, so users' scripts need no `__main__` guard.
A worker serves one job at a time, and only the process that started it.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BufferedReader, BufferedWriter
from queue import Empty, SimpleQueue
from typing import IO, Any
from weakref import WeakSet

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.kernel.threads import create_fork_safe_lock

_START_SCRIPT = "import sys; sys.path[:] = sys.argv[1:]; from exactstab.runtime.worker import serve_jobs; serve_jobs()"


def stream_job[Item](deadline: Deadline, job: Callable[..., Iterable[Item]], *arguments: object) -> Iterator[Item]:
    """Yield what the module-level generator `job(*arguments)` yields in the worker.

    Raises `DeadlineExceededError` if the deadline passes or the worker dies, and otherwise whatever the job raises.
    The iteration ends normally only if the job did, so no failure looks like an empty result.
    """
    deadline.raise_if_expired()
    worker = _acquire_worker()
    tag = "busy"
    try:
        worker.send_message((job, arguments))
        while True:
            tag, value = worker.receive_reply(deadline)
            if tag == "done":
                return
            if tag == "error":
                raise value
            yield value
    finally:
        if tag in ("done", "error"):
            _idle_workers.append(worker)
        else:
            worker.kill_process()


def call_job[Item](deadline: Deadline, job: Callable[..., Item], *arguments: object) -> Item:
    """The value of the module-level function `job(*arguments)`, computed in the worker."""
    values: list[Item] = list(stream_job(deadline, _yield_result, job, *arguments))
    return values[0]


def _yield_result[Item](job: Callable[..., Item], *arguments: object) -> Iterator[Item]:
    yield job(*arguments)


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-c", _START_SCRIPT, *sys.path]
        self._owner_pid = os.getpid()
        self._replies: SimpleQueue[Any] = SimpleQueue()
        with _spawn_lock:  # a fork in between would inherit pipes that `_detach_workers` cannot close
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            _workers.add(self)
        threading.Thread(target=_forward_messages, args=(self._process.stdout, self._replies), daemon=True).start()

    def is_usable(self) -> bool:
        return self._owner_pid == os.getpid() and self._process.poll() is None

    def send_message(self, message: object) -> None:
        with suppress(BrokenPipeError):  # `receive_reply` reports the death
            _write_message(self._process.stdin, message)

    def receive_reply(self, deadline: Deadline) -> tuple[str, Any]:
        if self._owner_pid == os.getpid():
            with suppress(Empty):
                if reply := self._replies.get(timeout=min(deadline.remaining, threading.TIMEOUT_MAX)):
                    return reply[0], reply[1]
        raise DeadlineExceededError

    def kill_process(self) -> None:
        if self._owner_pid == os.getpid():
            self._process.kill()
            self._process.wait()
            if self._process.stdin:
                with suppress(BrokenPipeError):
                    self._process.stdin.close()

    def close_pipes(self) -> None:
        """In a forked child, close the inherited pipes without flushing them or taking their locks."""
        self._process.returncode = 0  # it is the parent's to wait for
        for pipe in (self._process.stdin, self._process.stdout):
            if isinstance(pipe, BufferedReader | BufferedWriter):
                pipe.raw.close()


_spawn_lock = create_fork_safe_lock()
_workers: WeakSet[_Worker] = WeakSet()
_idle_workers: deque[_Worker] = deque()  # `append` and `pop` are atomic


def _acquire_worker() -> _Worker:
    with suppress(IndexError):
        while not (worker := _idle_workers.pop()).is_usable():
            worker.kill_process()
        return worker
    return _Worker()


@atexit.register
def _stop_idle_workers() -> None:
    with suppress(IndexError):
        while True:
            _idle_workers.pop().kill_process()


def _detach_workers() -> None:
    for worker in _workers:
        worker.close_pipes()
    _idle_workers.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_detach_workers)


def _write_message(pipe: IO[bytes] | None, message: object) -> None:
    if pipe:
        pipe.write(pickle.dumps(message))
        pipe.flush()


def _forward_messages(pipe: IO[bytes], queue: SimpleQueue[Any]) -> None:
    """Put each message in `queue`, and then None, once the pipe ends or a message cannot be unpickled."""
    with pipe, suppress(Exception):
        while True:
            queue.put(pickle.load(pipe))
    queue.put(None)


def serve_jobs() -> None:
    """The worker's side: run jobs until the parent exits, even in the middle of one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    null_descriptor = os.open(os.devnull, os.O_WRONLY)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(null_descriptor, 1)  # a solver's C code must not print into the replies
    sys.stdout = sys.stderr
    jobs: SimpleQueue[Any] = SimpleQueue()

    def read_jobs() -> None:
        _forward_messages(sys.stdin.buffer, jobs)
        os._exit(0)

    threading.Thread(target=read_jobs, daemon=True).start()
    for job, arguments in iter(jobs.get, None):
        try:
            for item in job(*arguments):
                _write_message(replies, ("item", item))
        except Exception as error:
            _write_message(replies, ("error", error))
        else:
            _write_message(replies, ("done", None))
