"""The entry points for classes give the expected values from several threads and in a forked child."""

import multiprocessing
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from flint import ctx

import exactstab
from exactstab import families
from exactstab.replicability.learners import CubeLearner, DeterministicCubeLearner, Distribution, exact_law, simulate

PAIRS = ("1", "-"), [("3", "-"), ("4", "-")], [("2", "-"), ("2", "-")]


@pytest.fixture
def jobs(force_parallel_search):
    """Each job with its expected value. They share classes whose caches are empty."""
    warmuth, singletons, cube = families.warmuth(), families.singletons(4), families.cube(2)
    learner, distribution = CubeLearner(cube, eps="1/10"), Distribution({("1", "+"): 1})

    def find_hard_distribution():
        witness = exactstab.find_witness(cube)
        return exactstab.find_hard_distribution(learner, witness, n=100, eps="1/10").outcome

    return [
        (lambda: exactstab.vc_dimension(warmuth).value, 2),
        (lambda: exactstab.littlestone_dimension(warmuth).value, 3),
        (lambda: exactstab.hollow_star_number(warmuth).value, 4),
        (lambda: exactstab.teaching_dimension(warmuth).value, 3),
        (lambda: exactstab.star_number(singletons).value, 3),
        (lambda: exactstab.dual_vc_dimension(singletons).value, 1),
        (lambda: bool(exactstab.verify(exactstab.analyze(warmuth))), True),
        (lambda: exactstab.find_witness(warmuth, proper=True).value, 2),
        (lambda: exactstab.check_witness(singletons, *PAIRS, proper=True).status, "proved"),
        (lambda: exactstab.list_replicability(singletons, proper=True).value, 3),
        (lambda: exactstab.hollow_star_number(singletons, engine="z3", time_limit=60).value, 4),
        (lambda: exactstab.vc_dimension(warmuth, engine="z3", time_limit=60).value, 2),
        (find_hard_distribution, "unstable"),
        (lambda: exact_law(learner, distribution, 5).stability, Fraction(1)),
        (lambda: simulate(learner, distribution, 5, trials=20).stability.value, 1),
        # 8 d^4 ln(2d/delta) / eps^2 = 12,800 ln 40 = 47,217.66
        (lambda: DeterministicCubeLearner(cube, eps="1/10").sample_size("1/10"), 47_218),
    ]


def test_threads_get_the_expected_values(jobs):
    state, switch_interval = (signal.getsignal(signal.SIGINT), ctx.prec), sys.getswitchinterval()
    repeated = [pair for pair in jobs for _ in range(3)]
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(4) as pool:
            values = [*pool.map(lambda pair: pair[0](), repeated)]
    finally:
        sys.setswitchinterval(switch_interval)
    assert values == [expected for _, expected in repeated]
    assert (signal.getsignal(signal.SIGINT), ctx.prec) == state


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_and_its_parent_get_the_expected_values(jobs):
    def run_jobs():
        return [job() for job, _ in jobs]

    expected, context = [value for _, value in jobs], multiprocessing.get_context("fork")
    assert run_jobs() == expected
    queue = context.Queue()
    child = context.Process(target=lambda: queue.put(run_jobs()))
    child.start()
    try:
        assert run_jobs() == expected
        assert queue.get(timeout=120) == expected
    finally:
        child.kill()
        child.join()
