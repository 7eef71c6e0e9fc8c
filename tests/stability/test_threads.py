"""Bounds, recursions and finite models give the same results from threads and after a fork."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Thread

import pytest
from flint import ctx

from exactstab import Recursion, bound
from exactstab.kernel.logic.terms import eq, number
from exactstab.kernel.threads import use_precision
from exactstab.prover.search.decision import Decision
from exactstab.stability import FiniteModel, FullBatchDescent, SGDWithReplacement, derivation, rates
from tests.support.proof_steps import ratio

MODEL = FiniteModel(lambda samples, z: samples.count(z), [0, 1], 3)


def compute_results(n):
    descent = FullBatchDescent(step="1/sqrt(t + n)", steps=300, smoothness=1)
    sgd = SGDWithReplacement(step=0.001, batch=10, passes=2, smoothness=1)
    results = [bound(n, delta=0.01, algorithm=algorithm) for algorithm in (descent, sgd)]
    enclosure = Recursion(n, 1, "1/sqrt(n)", 0.01).enclosure
    ends = enclosure.mid().man_exp(), enclosure.rad().man_exp()
    return [(result.verdict.digest, repr(result)) for result in results], ends, MODEL.stability


def clear_caches():
    derivation._decide_closed.cache_clear()
    rates._bound_varying_sizes.cache_clear()


@pytest.fixture
def low_precision_thread():
    """Another thread keeps computing at 2 bits, which spoils any Arb operation outside `use_precision`."""
    stop, interval = Event(), sys.getswitchinterval()

    def hold_precision():
        while not stop.wait(1e-3):
            with use_precision(2):
                stop.wait(1e-4)

    sys.setswitchinterval(1e-4)
    thread = Thread(target=hold_precision)
    thread.start()
    yield
    stop.set()
    thread.join()
    sys.setswitchinterval(interval)


def test_results_do_not_depend_on_the_ambient_precision(monkeypatch):
    expected = compute_results(1000)
    clear_caches()
    monkeypatch.setattr(ctx, "prec", 2)
    assert compute_results(1000) == expected


def test_threads_get_the_results_of_a_sequential_run(request):
    sizes = [1000, 1001, 1000]
    expected = list(map(compute_results, sizes))
    clear_caches()
    request.getfixturevalue("low_precision_thread")
    with ThreadPoolExecutor(len(sizes)) as pool:
        assert list(pool.map(compute_results, sizes)) == expected


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_gets_the_results_of_its_parent(request):
    expected = compute_results(1000)
    request.getfixturevalue("low_precision_thread")
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(compute_results(1000) != expected), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_a_timeout_is_not_cached_as_a_failure(monkeypatch):
    formula = eq(number(7) ** ratio(1, 2) * number(7) ** ratio(1, 2), 7)
    with monkeypatch.context() as patch:
        patch.setattr(derivation, "decide_statement", lambda *_: Decision("unknown"))
        patch.setattr(derivation, "DEFAULT_TIME_LIMIT", 0)
        assert derivation.prove_closed_formula(formula) is None
    assert derivation.prove_closed_formula(formula).conclusion is formula
