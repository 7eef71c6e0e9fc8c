"""Operations on incidence matrices. None of them builds a dense matrix."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from exactstab.classes import labels
from exactstab.classes.incidence import Incidence, Indices, check_size, create_indexer, find_indices, resolve_domain
from exactstab.errors import InputError

type Neighbourhoods = Literal["out", "in", "undirected"]


def restrict_concepts(incidence: Incidence, examples: Iterable[tuple[object, object]]) -> Incidence:
    kept, row_indices = np.ones(len(incidence.names), dtype=np.bool_), incidence.compute_row_indices()
    for point, label in examples:
        if (value := labels.parse_label(label)) is None:
            raise InputError(f"The point {str(point)!r} has the label {label!r}. Use {labels.SPELLINGS}.")
        positive = np.zeros_like(kept)
        positive[row_indices[incidence.members == find_indices([point], incidence.points)[0]]] = True
        kept &= positive if value == 1 else ~positive
    if not kept.any():
        raise InputError("No concept agrees with all of the examples, and a class cannot be empty.")
    return incidence.select_concepts(kept)


def project_points(incidence: Incidence, points: Iterable[object]) -> Incidence:
    requested = list(points)
    new_indices = np.full(len(incidence.points), -1, dtype=np.int32)
    new_indices[find_indices(requested, incidence.points)] = np.arange(len(requested))
    members = new_indices[incidence.members]
    kept = members >= 0
    shape = len(incidence.names), len(requested)
    return Incidence.from_pairs(incidence.compute_row_indices()[kept], members[kept], shape).with_names(
        requested, incidence.names
    )


def build_dual(incidence: Incidence) -> Incidence:
    shape = len(incidence.points), len(incidence.names)
    return Incidence.from_pairs(incidence.members, incidence.compute_row_indices(), shape).with_names(
        incidence.names, incidence.points
    )


def build_product(left: Incidence, right: Incidence) -> Incidence:
    m, n = len(left.names), len(right.names)
    points = left.points + right.points
    check_size(m * n, len(points), n * len(left.members) + m * len(right.members))
    if not set(left.points).isdisjoint(right.points):
        points = (*(f"{x}.1" for x in left.points), *(f"{x}.2" for x in right.points))
    from_left = np.add.outer(np.arange(n, dtype=np.int32), left.compute_row_indices() * n)
    from_right = np.add.outer(np.arange(m, dtype=np.int32) * n, right.compute_row_indices())
    concepts = np.concatenate((from_left.ravel(), from_right.ravel()))
    members = np.concatenate((np.tile(left.members, n), np.tile(right.members + len(left.points), m)))
    names = (f"({a}, {b})" for a in left.names for b in right.names)
    return Incidence.from_pairs(concepts, members, (m * n, len(points))).with_names(points, names)


def build_union(left: Incidence, right: Incidence) -> Incidence:
    if unshared := set(left.points) ^ set(right.points):
        raise InputError(f"Only one of the classes has the point {min(unshared)!r}. Give both the same points.")
    right, names = project_points(right, left.points), left.names + right.names
    check_size(len(names), positives=len(left.members) + len(right.members))
    offsets = np.concatenate((left.offsets, right.offsets[1:] + len(left.members)))
    return Incidence(offsets, np.concatenate((left.members, right.members)), left.points, names)


def has_same_concepts(left: Incidence, right: Incidence) -> bool:
    if left.points != right.points:
        if set(left.points) != set(right.points):
            return False
        right = project_points(right, left.points)
    return set(left.iterate_concept_keys()) == set(right.iterate_concept_keys())


class Arcs(NamedTuple):
    """Arc k leads from `vertices[sources[k]]` to `vertices[targets[k]]`."""

    vertices: list[str]
    sources: Indices
    targets: Indices


def index_arcs(edges: Iterable[Iterable[Hashable]], vertices: Iterable[Hashable] | None = None) -> Arcs:
    """Without `vertices`, the vertices are those that occur, in natural order."""
    numbers = create_indexer()
    ends = np.fromiter(map(numbers.__getitem__, chain.from_iterable(edges)), dtype=np.int32)
    check_size(points=len(numbers))
    names, indices = resolve_domain(numbers, vertices)
    return Arcs(names, indices[ends[::2]], indices[ends[1::2]])


def build_neighborhoods(arcs: Arcs, kind: Neighbourhoods) -> Incidence:
    """The closed neighbourhood of each vertex, named after it. Loops change nothing."""
    vertices, sources, targets = arcs
    loops = np.arange(len(vertices), dtype=np.int32)
    ends = {"out": [sources, targets], "in": [targets, sources]}.get(kind) or [sources, targets, targets, sources]
    centers, members = np.concatenate([loops, *ends[::2]]), np.concatenate([loops, *ends[1::2]])
    return Incidence.from_pairs(centers, members, (len(loops), len(loops))).with_names(vertices, vertices)


def is_symmetric(arcs: Arcs) -> bool:
    """Whether every arc has its reverse."""
    return len(build_neighborhoods(arcs, "out").members) == len(build_neighborhoods(arcs, "undirected").members)


def iterate_one_inclusion_edges(incidence: Incidence) -> Iterator[tuple[int, int, int]]:
    """Each (lower, upper, point) such that concept `upper` is concept `lower` with the point added."""
    index_by_key = {key: concept for concept, key in enumerate(incidence.iterate_concept_keys())}
    lengths, step = set(map(len, index_by_key)), incidence.members.itemsize
    for key, upper in index_by_key.items():
        if len(key) - step in lengths:
            for index, point in enumerate(np.frombuffer(key, dtype=np.int32).tolist()):
                lower = index_by_key.get(key[: index * step] + key[(index + 1) * step :])
                if lower is not None:
                    yield lower, upper, point
