"""The Poincaré-Miranda theorem made effective, by Merrill's restarting simplicial algorithm (1972)."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.linalg import solve
from numpy.typing import NDArray

type Vector = NDArray[np.float64]
_MIN_MESH = 1e-13
_PIVOT_TOLERANCE = 1e-12


def approximate_zeros(g: Callable[[Vector], Vector], k: int, mesh: float) -> Iterator[Vector]:
    """Zeros of successively finer piecewise linear approximations of g. Each search starts at the previous zero.

    g is continuous on [-1, 1]^k, with g_j <= 0 where t_j = -1 and g_j >= 0 where t_j = 1.
    """

    def evaluate_extension(t: Vector) -> Vector:  # it points outwards beyond the cube, so every path is bounded
        inside = t.clip(-1, 1)
        value: Vector = g(inside) + (t - inside)
        return value

    t, generator = np.zeros(k), np.random.default_rng(0)
    while mesh > _MIN_MESH:
        offset = np.sort(generator.uniform(size=k))[::-1]  # generic, so that no two pivots tie
        t = _follow_path(evaluate_extension, t - mesh * offset, offset, mesh).clip(-1, 1)
        yield t
        mesh /= 2


def _follow_path(g: Callable[[Vector], Vector], origin: Vector, start: Vector, mesh: float) -> Vector:
    """Walk through Freudenthal's triangulation of R^k x [0, 1], in steps of `mesh` from `origin`.

    A vertex x has the label x - start at height 0 and g at height 1. The walk passes through the facets whose
    labels have 0 in their hull. There is just one at height 0, so it ends at height 1.
    """
    k = len(start)

    def compute_label(vertex: tuple[int, ...]) -> Vector:
        x = np.array(vertex[:k], float)
        return np.append(g(origin + mesh * x) if vertex[k] else x - start, 1)

    simplex = [tuple(int(axis < steps) for axis in range(k + 1)) for steps in range(k + 2)]
    facet, entering = simplex[:-1], simplex[-1]
    basis, target = np.column_stack(list(map(compute_label, facet))), np.append(np.zeros(k), 1)
    while not all(vertex[k] for vertex in facet):
        label = compute_label(entering)
        weights, direction = solve(basis, np.column_stack([target, label])).T
        leaving = min(np.flatnonzero(direction > _PIVOT_TOLERANCE), key=lambda i: weights[i] / direction[i])
        dropped, facet[leaving], basis[:, leaving] = facet[leaving], entering, label
        entering = _pivot_simplex(simplex, dropped)
    zero: Vector = origin + mesh * (solve(basis, target) @ np.array(facet)[:, :k])
    return zero


def _pivot_simplex(simplex: list[tuple[int, ...]], dropped: tuple[int, ...]) -> tuple[int, ...]:
    """Move the simplex across the facet opposite a vertex, and return its new vertex."""
    index = simplex.index(dropped)
    before, after = simplex[index - 1], simplex[(index + 1) % len(simplex)]
    vertex = tuple(a + b - x for a, b, x in zip(before, after, dropped, strict=True))
    simplex[index] = vertex
    simplex.sort()  # each vertex is the one before plus a unit vector
    return vertex
