"""Local minima of a claim's margin, by a vectorized random search from many starting points."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from exactstab.kernel.logic.terms import Op, Term, is_integer, variable
from exactstab.prover.algebra.samples import Columns, Samples, evaluate_terms, is_met
from exactstab.prover.algebra.terms import get_compared_terms, subtract_sides
from exactstab.prover.operators.base import Array
from exactstab.prover.search.steps import Cost, StepCounter

_ITERATION_COUNT = 70
_JUMP_PROBABILITY, _STAY_PROBABILITY = 0.2, 0.6
"""The probabilities that a variable jumps to a boundary value, and that it stays on its current one."""


def minimize_margin(
    given: Sequence[Term],
    goal: Term,
    start: Samples,
    boundary_values: Mapping[str, Sequence[Term]],
    seed: int,
    steps: StepCounter,
) -> Samples:
    """The local minimum that each sample reaches within the hypotheses, the smallest margin first."""
    random, count = np.random.default_rng(seed), start.count
    constraints = [formula for formula in given if formula.op in (Op.LT, Op.LE, Op.EQ)]
    relative = random.random(count) < 0.6  # the other samples minimize the absolute difference

    def evaluate_margin(columns: Columns) -> Array:
        left, right, *gaps = evaluate_terms(
            [*get_compared_terms(goal), *map(subtract_sides, constraints)], columns.__getitem__, {}
        )
        value = (right - left) / np.where(relative, np.abs(left) + np.abs(right) + 1e-300, 1)
        value = {Op.NOT: np.abs(value), Op.EQ: -np.abs(value)}.get(goal.op, value)
        for formula, slack in zip(constraints, gaps, strict=True):
            value = np.where(is_met(formula, slack + 1e-15 * (formula.op == Op.LE)), value, np.inf)
        return np.where(np.isfinite(value), value, np.inf)

    columns = {name: start.get_column(name) for name in boundary_values}
    is_on_boundary = {
        (name, end): np.zeros(count, dtype=bool) for name in boundary_values for end in boundary_values[name]
    }
    node_count = sum(term.size for term in chain([goal], constraints, *boundary_values.values()))
    with np.errstate(all="ignore"):
        best, step_size = evaluate_margin(columns), np.full(count, 0.5)
        for _ in range(_ITERATION_COUNT + 10 * len(columns)):
            steps.add_steps(Cost.DESCENT_ITERATION + Cost.DESCENT_NODE * node_count)
            moved, moves_to_boundary = {}, {}
            for name, column in columns.items():
                shift = random.normal(size=count) * step_size * (random.random(count) < 0.4 + 0.6 / len(columns))
                moved[name] = column + shift * np.where(random.random(count) < 0.7, np.abs(column), 1)
            for name, options in boundary_values.items():
                for end, value in zip(options, evaluate_terms(options, moved.__getitem__, {}), strict=True):
                    probability = np.where(
                        is_on_boundary[name, end], _STAY_PROBABILITY, _JUMP_PROBABILITY / len(options)
                    )
                    moves_to_boundary[name, end] = random.random(count) < probability
                    moved[name] = np.where(moves_to_boundary[name, end], value, moved[name])
                if is_integer(variable(name)) in given:
                    moved[name] = np.floor(moved[name] + random.random(count) * 0.999)
            value = evaluate_margin(moved)
            better = (value < best) & np.all([np.abs(column) < 1e100 for column in moved.values()], axis=0)
            columns = {name: np.where(better, moved[name], column) for name, column in columns.items()}
            is_on_boundary = {key: np.where(better, moves_to_boundary[key], was) for key, was in is_on_boundary.items()}
            best, step_size = np.where(better, value, best), np.minimum(step_size * np.where(better, 1.6, 0.78), 2)
    order = np.argsort(best)
    return Samples({name: column[order] for name, column in columns.items()}, count)
