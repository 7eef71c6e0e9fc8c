"""Linear programs in floating point, by HiGHS. Callers recompute each solution exactly."""

import threading
from collections.abc import Mapping, Sequence

import highspy
import numpy as np

from exactstab.prover.algebra.errors import SolverError
from exactstab.prover.search.steps import Cost, StepCounter

SparseVector = Mapping[object, float]

_OPTIONS: dict[str, bool | str] = {"output_flag": False, "presolve": "off", "solver": "simplex"}
_NO_OPTIMUM = (
    highspy.HighsModelStatus.kInfeasible,
    highspy.HighsModelStatus.kUnbounded,
    highspy.HighsModelStatus.kUnboundedOrInfeasible,
    highspy.HighsModelStatus.kModelEmpty,
)


class _ThreadSolver(threading.local):
    """A `Highs` object crashes if two threads use it, so each has its own."""

    def __init__(self) -> None:
        self.highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            self.highs.setOptionValue(option, value)


_solver = _ThreadSolver()


def find_cheapest_combination(
    vectors: Sequence[SparseVector], costs: Sequence[float], target: SparseVector, steps: StepCounter
) -> dict[int, float] | None:
    """The positive weights, by index, of the cheapest combination of the vectors that is `target`."""
    rows = {key: row for row, key in enumerate({key: None for vector in (target, *vectors) for key in vector})}
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(vectors), len(rows)
    program.col_cost_ = np.array(costs)
    program.col_lower_, program.col_upper_ = np.zeros(len(vectors)), np.full(len(vectors), np.inf)
    program.row_lower_ = program.row_upper_ = [target.get(key, 0.0) for key in rows]
    program.a_matrix_.start_ = np.cumsum([0, *map(len, vectors)]).tolist()
    program.a_matrix_.index_ = [rows[key] for vector in vectors for key in vector]
    program.a_matrix_.value_ = [entry for vector in vectors for entry in vector.values()]
    highs = _solver.highs
    highs.setOptionValue("time_limit", highs.getRunTime() + steps.deadline.remaining)
    if highs.passModel(program) == highspy.HighsStatus.kError:
        raise SolverError("HiGHS refused the linear program")
    _run_solver(highs)
    steps.add_steps(Cost.LINEAR_PROGRAM + Cost.MATRIX_ENTRY * sum(map(len, vectors)))
    status = highs.getModelStatus()
    if status in _NO_OPTIMUM:
        return None
    if status != highspy.HighsModelStatus.kOptimal:
        raise SolverError(f"HiGHS stopped with status {status.name}")
    return {index: weight for index, weight in enumerate(highs.getSolution().col_value) if weight > 0}


def _run_solver(highs: highspy.Highs) -> None:
    """HiGHS's first run fixes the size of its thread pool, and a run that asks for another size fails."""
    highs.setOptionValue("threads", 1)
    if highs.run() == highspy.HighsStatus.kError:
        highs.setOptionValue("threads", 0)  # use the pool that the calling program started
        highs.run()
    else:
        highs.resetGlobalScheduler(False)  # let the calling program choose its own size
