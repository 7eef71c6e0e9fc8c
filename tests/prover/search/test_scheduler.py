import logging
from concurrent.futures import ThreadPoolExecutor
from math import inf

import highspy
import pytest

from exactstab import prove
from exactstab.kernel import deadline as deadline_module
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.kernel.logic.notation import format_term
from exactstab.prover.algebra import linear_programming
from exactstab.prover.algebra.errors import SolverError, StepLimitError
from exactstab.prover.search import scheduler
from exactstab.prover.search.scheduler import decide_statement
from exactstab.prover.search.steps import StepCounter
from exactstab.runtime.cpu_limit import call_with_cpu_limit
from exactstab.syntax import read_statement

TIMEOUT_SECONDS = 120
OPEN_CLAIM = read_statement(
    "sum(1/(k^2 + log(k + 1)), k, 1, n)/(b + 1) <= 1/(b + 1) + 1/n^9 + 1/8", "b > 0 and n >= 1", "n"
)


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("(1 - p)^m <= exp(-p*m)", "0 <= p <= 1 and m >= 0", "m"),
        ("sum(1/sqrt(t), t, 1, T) <= 2*sqrt(T)", "T >= 1", "T"),
        ("log(x) < x/e", "x > 0", ()),
        ("sum(k, k, 1, n) = O(n^2)", "n >= 1", "n"),
    ],
)
def test_the_certificate_does_not_depend_on_the_clock(monkeypatch, claim, given, integers):
    expected = prove(claim, given, integers=integers, time_limit=TIMEOUT_SECONDS)
    clock = deadline_module.monotonic
    monkeypatch.setattr(deadline_module, "monotonic", lambda: 1000 * clock())
    slow = prove(claim, given, integers=integers, time_limit=5000 * TIMEOUT_SECONDS)
    assert expected.status != "unknown"
    assert slow.verdict.digest == expected.verdict.digest


def test_the_open_goal_is_not_a_condition_that_was_proved():
    decision = decide_statement(OPEN_CLAIM, Deadline(TIMEOUT_SECONDS), step_limit=600_000)
    assert (decision.status, decision.interrupted_by) == ("unknown", "step_limit")
    assert decision.open_goal.conclusions == OPEN_CLAIM.conclusions


def test_a_timeout_is_recorded():
    assert decide_statement(OPEN_CLAIM, Deadline(0)).interrupted_by == "timeout"


def test_a_search_that_ends_is_not_recorded_as_interrupted():
    statement = read_statement("n*(n + 1)/2 in Z", (), "n")
    decision = decide_statement(statement, Deadline(TIMEOUT_SECONDS))
    assert (decision.status, decision.interrupted_by) == ("unknown", None)
    assert format_term(decision.open_goal.conclusions[0]) == "n*(n + 1)/2 is an integer"


def test_the_innermost_exceeded_limit_stops_only_its_own_work():
    steps = StepCounter(Deadline(inf), step_limit=100)
    assert steps.run_limited(10, lambda: steps.add_steps(11) or "done") is None
    assert steps.run_limited(10, lambda: steps.add_steps(10) or "done") == "done"
    with pytest.raises(StepLimitError):
        steps.run_limited(1000, lambda: steps.add_steps(80))


def test_a_step_limit_does_not_hide_the_timeout():
    steps = StepCounter(Deadline(0))
    with pytest.raises(DeadlineExceededError):
        steps.run_limited(10, lambda: steps.add_steps(1))


def test_a_solver_is_stopped_at_its_cpu_limit():
    assert call_with_cpu_limit(Deadline(TIMEOUT_SECONDS), 0.1, exec, "while True: pass") is None
    assert call_with_cpu_limit(Deadline(TIMEOUT_SECONDS), 60, pow, 2, 5) == 32


def test_the_trace_gives_tactic_budget_goal_and_outcome(caplog):
    with caplog.at_level(logging.DEBUG, "exactstab.prover"):
        assert prove("log(1 + x) <= x", "x > -1")
    messages = [message.strip() for message in caplog.messages]
    assert "tactic=prove_scalar_formula budget=0.00 goal: log(1 + x) <= x" in messages
    assert {"tactic=prove_scalar_formula outcome=failed", "tactic=prove_scalar_formula outcome=proved"} <= set(messages)


def test_threads_prove_at_once():
    def prove_scaled_claim(scale):
        return prove(f"{scale}*x*y <= {scale}*(x^2 + y^2)/2 + log(1 + z)", "z > 0", time_limit=TIMEOUT_SECONDS).status

    with ThreadPoolExecutor(4) as executor:
        assert set(executor.map(prove_scaled_claim, range(1, 25))) == {"proved"}


def solve_small_program(target):
    return linear_programming.find_cheapest_combination(
        [{"x": 1.0}], [1.0], {"x": target}, StepCounter(Deadline(TIMEOUT_SECONDS))
    )


def test_linear_programs_run_beside_the_callers_own():
    def alternate_runs():
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 2)
        highs.addVar(0, 1)
        return solve_small_program(2.0), highs.run(), solve_small_program(3.0), solve_small_program(-1.0)

    with ThreadPoolExecutor(1) as executor:
        assert executor.submit(alternate_runs).result() == ({0: 2.0}, highspy.HighsStatus.kOk, {0: 3.0}, None)


def test_a_solver_error_is_not_infeasibility(monkeypatch):
    monkeypatch.setattr(linear_programming, "_run_solver", lambda highs: None)
    with pytest.raises(SolverError, match="kNotset"):
        solve_small_program(2.0)


@pytest.mark.parametrize(("time_limit", "is_advised"), [(0, True), (TIMEOUT_SECONDS, False)])
def test_a_longer_limit_is_advised_only_after_a_timeout(time_limit, is_advised):
    result = prove("n*(n + 1)/2 in Z", integers="n", time_limit=time_limit)
    assert (result.status, "--time-limit" in str(result)) == ("unknown", is_advised)


def test_the_open_goal_has_no_variable_of_a_generalization():
    statement = read_statement("log(x)^2*log(y)^4 + log(x)^4*log(y)^2 + 1 >= 3*log(x)^2*log(y)^2", "x > 0, y > 0", ())
    decision = decide_statement(statement, Deadline(TIMEOUT_SECONDS), step_limit=500_000)
    assert decision.status == "unknown"
    assert set(decision.open_goal.variables) == {"x", "y"}


def test_a_level_that_stops_with_an_error_is_not_repeated(monkeypatch):
    def exceed_recursion_limit(goal, level):
        raise RecursionError

    monkeypatch.setattr(scheduler, "prove_at_level", exceed_recursion_limit)
    decision = decide_statement(read_statement("2 in Z", (), ()), Deadline(TIMEOUT_SECONDS))
    assert (decision.status, decision.interrupted_by) == ("unknown", None)


@pytest.mark.parametrize(
    ("given", "integers"),
    [("n >= 1 and sum(1/k, k, 1, n) <= 1 - 10^(-100)", "n"), ("n > 0 and y > 0 and n^y + y^n <= 1", ())],
)
def test_a_point_that_meets_the_hypotheses_only_by_rounding_allows_no_proof(given, integers):
    decision = decide_statement(read_statement("n >= 0", given, integers), Deadline(TIMEOUT_SECONDS), 700_000)
    assert decision.status in ("vacuous", "unknown")
