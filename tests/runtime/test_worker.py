import math
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.runtime import worker


def test_the_worker_is_reused():
    first, second = (worker.call_job(Deadline(60), os.getpid) for _ in range(2))
    assert first == second != os.getpid()


def test_items_arrive_one_by_one():
    assert list(worker.stream_job(Deadline(60), range, 3)) == [0, 1, 2]


def test_an_error_is_passed_on():
    with pytest.raises(ValueError, match=r"domain|nonnegative"):
        worker.call_job(Deadline(60), math.sqrt, -1)


@pytest.mark.parametrize("job", [(time.sleep, 600), (os._exit, 1)])
def test_a_worker_that_hangs_or_dies_is_replaced(job):
    before = worker.call_job(Deadline(60), os.getpid)
    with pytest.raises(DeadlineExceededError):
        worker.call_job(Deadline(0.3), *job)
    assert worker.call_job(Deadline(60), os.getpid) != before


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from exactstab.runtime import worker\nfrom exactstab.kernel.deadline import Deadline\n"
        "print(worker.call_job(Deadline(60), abs, -2))"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout == "2\n"


def test_each_thread_receives_its_own_results():
    with ThreadPoolExecutor(3) as executor:
        values = executor.map(lambda number: worker.call_job(Deadline(60), abs, -number), range(200))
    assert list(values) == list(range(200))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_starts_its_own_worker():
    parent_worker_pid = worker.call_job(Deadline(60), os.getpid)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(worker.call_job, (Deadline(60), os.getppid)) == pool.apply(os.getpid)
    assert worker.call_job(Deadline(60), os.getpid) == parent_worker_pid


@pytest.mark.skipif(not hasattr(os, "waitid"), reason="needs waitid")
def test_a_worker_that_died_while_idle_is_not_reused():
    pid = worker.call_job(Deadline(60), os.getpid)
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert worker.call_job(Deadline(60), abs, -2) == 2


def test_native_output_does_not_corrupt_the_reply():
    assert worker.call_job(Deadline(60), os.write, 1, b"noise") == 5


def test_a_reply_that_cannot_be_unpickled_ends_the_call():
    source = "import urllib.error; raise urllib.error.ContentTooShortError('message', b'')"
    with pytest.raises(DeadlineExceededError):
        worker.call_job(Deadline(math.inf), exec, source, {})
