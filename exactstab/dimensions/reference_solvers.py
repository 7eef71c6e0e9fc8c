"""Reference solvers for vc, littlestone and hollow_star, which share no code with the compiled searches."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import Any

lazy import networkx as nx
lazy import z3

from exactstab.classes import HypothesisClass
from exactstab.dimensions.interval_search import SearchInterval
from exactstab.dimensions.search_results import (
    MistakeTreeResult,
    ShatteredSetResult,
    StarResult,
    build_shattered_set,
    build_star,
)
from exactstab.errors import InputError
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.runtime import worker

MAX_CELLS = 2**18
_MAX_EDGES = 2_000_000

_Rows = list[list[bool]]
_Sample = list[tuple[int, bool]]


def check_class_size(H: HypothesisClass) -> None:
    if len(H) * len(H.points) > MAX_CELLS:
        limit = f"at most {MAX_CELLS:,} concepts times points, not {len(H):,} times {len(H.points):,}"
        raise InputError(f"The z3 engine is for small classes, of {limit}. Use the default engine.")


def find_largest_shattered_set(H: HypothesisClass, deadline: Deadline) -> ShatteredSetResult:
    interval = SearchInterval[list[int]]([], len, _compute_depth_bound(H))
    interval.narrow_bounds(_wrap_in_worker(_solve_shattered_set, H), deadline)
    return build_shattered_set(H, interval.best, interval.upper)


def find_largest_hollow_star(H: HypothesisClass, deadline: Deadline) -> StarResult:
    matrix = H.matrix()
    point = int((matrix != matrix[0]).any(axis=0).argmax())
    start = [(point, not label) for label in set(matrix[:, point].tolist())]
    interval = SearchInterval(start, len, min(len(H), max(len(H.points), 2)))
    interval.narrow_bounds(_wrap_in_worker(_solve_hollow_star, H), deadline)
    return build_star(H, interval.best, interval.upper)


def _wrap_in_worker(job: Callable[[_Rows, int], Any], H: HypothesisClass) -> Callable[[int, Deadline], Any]:
    rows = H.matrix().tolist()
    return lambda size, deadline: worker.call_job(deadline, _run_solver, job, rows, size)


def _run_solver(job: Callable[[_Rows, int], Any], rows: _Rows, size: int) -> Any:
    """Return `job(rows, size)`. A solver failure is raised as a timeout, which leaves the interval unchanged."""
    try:
        return job(rows, size)
    except z3.Z3Exception, MemoryError:
        raise DeadlineExceededError from None


def _solve_shattered_set(rows: _Rows, size: int) -> list[int] | None:
    """Each of `size` slots holds one point, in increasing order, and every pattern occurs in some row."""
    solver, points = z3.SolverFor("QF_FD"), range(len(rows[0]))
    slots = [[z3.FreshBool() for _ in points] for _ in range(size)]
    for slot in slots:
        solver.add(z3.PbEq([(holds, 1) for holds in slot], 1))
    for previous_slot, slot in pairwise(slots):
        solver.add([z3.Implies(slot[x], z3.Or(previous_slot[:x])) for x in points])
    positive = [[z3.Or([slot[x] for x in points if row[x]]) for slot in slots] for row in rows]
    literals = [[(z3.Not(label), label) for label in labels] for labels in positive]
    for pattern in product((0, 1), repeat=size):
        solver.add(z3.Or([z3.And([pair[bit] for pair, bit in zip(row, pattern, strict=True)]) for row in literals]))
    return _solve_for_keys(solver, [(x, slot[x]) for slot in slots for x in points])


def _solve_hollow_star(rows: _Rows, size: int) -> _Sample | None:
    """Every row errs on some chosen example, and each chosen example is the only error of some row."""
    solver = z3.SolverFor("QF_FD")
    chosen = {example: z3.FreshBool() for example in product(range(len(rows[0])), (False, True))}
    errs_once = [z3.FreshBool() for _ in rows]
    for row, once in zip(rows, errs_once, strict=True):
        errors = [chosen[x, not label] for x, label in enumerate(row)]
        solver.add(z3.Or(errors), z3.Implies(once, z3.AtMost(*errors, 1)))
    for (x, label), is_chosen in chosen.items():
        private_rows = [once for row, once in zip(rows, errs_once, strict=True) if row[x] != label]
        solver.add(z3.Implies(is_chosen, z3.Or(private_rows)))
    solver.add(z3.AtLeast(*chosen.values(), size))
    return _solve_for_keys(solver, [*chosen.items()])


def _solve_for_keys(solver: Any, variables: list[tuple[Any, Any]]) -> list[Any] | None:
    """Return the keys of the `variables` that a model makes true, or None if `solver` is unsatisfiable."""
    answer = solver.check()
    if answer == z3.unknown:
        raise DeadlineExceededError
    if answer == z3.unsat:
        return None
    model = solver.model()
    return [key for key, variable in variables if z3.is_true(model.eval(variable, model_completion=True))]


def find_deepest_mistake_tree(H: HypothesisClass, deadline: Deadline) -> MistakeTreeResult:
    """Apply the definition by dynamic programming on the graph of all version spaces."""
    try:
        return _build_deepest_tree(_build_version_space_graph(H, deadline), H.table().everything, deadline)
    except DeadlineExceededError, KeyboardInterrupt:
        return MistakeTreeResult(lower=0, upper=_compute_depth_bound(H), points=(), concepts=(0,))


def _compute_depth_bound(H: HypothesisClass) -> int:
    return min(len(H).bit_length() - 1, len(H.points))


def _build_version_space_graph(H: HypothesisClass, deadline: Deadline) -> Any:
    """The nodes are masks of concepts, and edges lead to both sides of every split."""
    table = H.table()
    columns = [table.get_column(point) for point in range(len(H.points))]
    graph: nx.DiGraph[int] = nx.DiGraph()
    pending, edge_count = [table.everything], 0
    graph.add_node(table.everything)
    while pending:
        deadline.raise_if_expired()
        if edge_count > _MAX_EDGES:
            raise DeadlineExceededError
        space = pending.pop()
        for point, column in enumerate(columns):
            if 0 < space & column < space:
                for side in (space & column, space & ~column):
                    pending += [] if side in graph else [side]
                    graph.add_edge(space, side, point=point, positive=side == space & column)
        edge_count += graph.out_degree(space)
    return graph


def _build_deepest_tree(graph: Any, root_space: int, deadline: Deadline) -> MistakeTreeResult:
    best: dict[int, tuple[int, int, int]] = {}  # a version space's dimension, point and positive side
    for space in reversed([*nx.topological_sort(graph)]):
        deadline.raise_if_expired()
        splits = (
            (1 + min(best[side][0], best[space ^ side][0]), edge["point"], side)
            for side, edge in graph[space].items()
            if edge["positive"]
        )
        best[space] = max(splits, default=(0, 0, 0))
    depth, level, points = best[root_space][0], [root_space], list[int]()
    for _ in range(depth):
        points += [best[space][1] for space in level]
        level = [side for space in level for side in (space ^ best[space][2], best[space][2])]
    concepts = tuple(space.bit_length() - 1 for space in level)
    return MistakeTreeResult(lower=depth, upper=depth, points=tuple(points), concepts=concepts)
