"""`check` and `Theory` from threads, and in the child of a fork."""

import gc
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from exactstab import Theory, check
from exactstab.runtime import user_code

TIMEOUT_SECONDS = 60


def get_process_state():
    return [*sys.path], sys.dont_write_bytecode, sys.stdout, gc.get_threshold(), "_shared" in sys.modules


def write_project(write_script, index):
    write_script(f"\nNAME = 'Lemma {index}'", f"{index}/_shared.py")
    body = "\nimport time\ntime.sleep(0.01)\nfrom _shared import NAME\nTheory('It').lemma(NAME, 'x^2 >= 0')"
    return write_script(body, f"{index}/main.py")


def test_threads_check_scripts_with_the_same_module_names(write_script):
    paths, expected_state = [write_project(write_script, index) for index in range(6)], get_process_state()
    with ThreadPoolExecutor(3) as executor:
        names = [[entry.name for entry in checks.statements] for checks in executor.map(check, paths)]
    assert names == [[f"Lemma {index}"] for index in range(6)]
    assert get_process_state() == expected_state


def test_threads_share_a_theory():
    theory, barrier = Theory("Shared"), Barrier(3, timeout=TIMEOUT_SECONDS)
    unproved = Theory("Base").lemma("Square", "x^2 >= 0")

    def prove_lemma(index):
        lemma = theory.lemma(f"Lemma {index}", f"x^2 + {index} >= 0")
        barrier.wait()
        with lemma as proof:
            proof.use(unproved)

    with ThreadPoolExecutor(3) as executor:
        list(executor.map(prove_lemma, range(3)))
    assert [entry.status for entry in theory.check().statements] == ["proved"] * 4


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_running_file_affects_neither_another_thread_nor_its_fork(write_script, capsys):
    path, expected_state = write_project(write_script, 0), get_process_state()
    started, finished = Event(), Event()

    def run_file():
        with user_code.guard_user_code(str(path)):
            user_code.load_definitions(str(path))
            print("from the file")
            started.set()
            finished.wait(TIMEOUT_SECONDS)

    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(run_file)
        assert started.wait(TIMEOUT_SECONDS)
        print("from the program")
        if not (process_id := os.fork()):
            exit_status = 1
            try:
                signal.alarm(TIMEOUT_SECONDS)
                exit_status = int(not (get_process_state() == expected_state and check(path)))
            finally:
                os._exit(exit_status)
        finished.set()
        future.result()
    assert os.waitpid(process_id, 0)[1] == 0
    assert capsys.readouterr() == ("from the program\n", "from the file\n")
