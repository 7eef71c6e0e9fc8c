"""`HypothesisClass`: a non-empty set of distinct concepts on finitely many named points."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import networkx as nx

from exactstab.classes import arrays, operations
from exactstab.classes.formats.base import ConceptAxis, ReadOptions
from exactstab.classes.formats.graphs import read_networkx
from exactstab.classes.incidence import (
    MAX_CONCEPTS,
    MAX_POINTS,
    Incidence,
    Matrix,
    build_default_names,
    build_default_points,
    check_class,
    check_size,
    find_duplicate,
)
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable
from exactstab.runtime.files import StrPath
lazy from exactstab.classes.formats.reading import read_class
lazy from exactstab.classes.formats.saving import save_class

type Graph = nx.Graph[Any]  # evaluated lazily, since only the type stubs make `nx.Graph` generic

MAX_MATRIX_CELLS = 2**30

type Names = Iterable[object] | None


@dataclass(frozen=True, init=False, eq=False, repr=False)
class HypothesisClass:
    """An immutable class. Build one with `read`, a `from_...` method, or `exactstab.families`.

    Names are text; any other object stands for its `str`. Repeated concepts are merged under the first
    name. Two classes are equal when they have the same points and the same concepts, in whatever order
    and under whatever concept names.

    Examples
    --------
    >>> H = HypothesisClass.from_rows(["+-", "++", "+-"], points="ab")
    >>> len(H), H.points, {"a"} in H
    (2, ('a', 'b'), True)
    """

    _incidence: Incidence
    source: str
    """Where the class came from and how it was read."""
    repeats: tuple[tuple[str, int], ...]
    """The name of each concept that was merged, with the index of the concept that it equals."""

    def __init__(self, incidence: Incidence, source: str = "") -> None:
        if not isinstance(incidence, Incidence):
            raise InputError("Build a class with HypothesisClass.from_rows, from_sets, from_rule or read.")
        check_class(incidence)
        distinct, repeats = _merge_repeats(incidence)
        names = _deduplicate_names(distinct.names) if find_duplicate(distinct.names) is not None else None
        self.__setstate__((distinct.with_names(names=names), source, repeats))

    @classmethod
    def from_rows(cls, rows: Any, points: Names = None, names: Names = None) -> HypothesisClass:
        """Build a class from a row of binary labels for each concept.

        Parameters
        ----------
        rows : iterable, array or data frame
            Each row is a sequence of labels, or a string such as "+-+".
        points, names : iterable, optional
            The names of the points and of the concepts. The defaults are 1, 2, ... and h1, h2, ...

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If a cell is not a label, the lengths differ, or the class exceeds the size limits.

        Examples
        --------
        >>> HypothesisClass.from_rows([[0, 1], [1, 1]])
        HypothesisClass(concepts=2, points=2)
        """
        return cls(arrays.build_incidence(rows).with_names(points, names), "given as rows")

    @classmethod
    def from_sets(
        cls,
        sets: Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]],
        points: Iterable[Hashable] | None = None,
        names: Names = None,
    ) -> HypothesisClass:
        """Build a class from the set of positive points of each concept.

        Parameters
        ----------
        sets : iterable or mapping
            The sets. The keys of a mapping name the concepts.
        points : iterable, optional
            The domain. The default is the points that occur in `sets`, in natural order.
        names : iterable, optional
            The names of the concepts.

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If a set has an element outside `points`, or the class exceeds the size limits.

        Examples
        --------
        >>> HypothesisClass.from_sets([[], [1], [1, 2]]).points
        ('1', '2')
        """
        if isinstance(sets, Mapping):
            names = sets.keys() if names is None else names
            sets = sets.values()
        try:
            return cls(Incidence.from_sets(sets, points).with_names(names=names), "given as sets")
        except TypeError as error:
            raise InputError(f"Cannot read the sets: {error}. Give them as in [[], [1], [1, 2]].") from error

    @classmethod
    def from_rule(
        cls, points: Iterable[Any], parameters: Iterable[Any], rule: Callable[[Any, Any], object]
    ) -> HypothesisClass:
        """Build a class with one concept for each parameter value.

        Parameters
        ----------
        points : iterable
            The domain.
        parameters : iterable
            The parameter values, which also name the concepts.
        rule : callable
            `rule(t, x)` is the label that the concept with parameter t gives the point x.

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If `rule` returns a value that is not a label, or the class exceeds the size limits.

        Examples
        --------
        >>> HypothesisClass.from_rule([1, 2], [1, 2, 3], lambda t, x: x >= t)
        HypothesisClass(concepts=3, points=2)
        """
        domain, values = list(islice(points, MAX_POINTS + 1)), list(islice(parameters, MAX_CONCEPTS + 1))
        check_size(len(values), len(domain))
        rows = ([rule(value, point) for point in domain] for value in values)
        return cls(arrays.build_incidence(rows, len(domain)).with_names(domain, values), "given by a rule")

    @classmethod
    def from_graph(cls, graph: Graph, *, neighbourhoods: operations.Neighbourhoods | None = None) -> HypothesisClass:
        """Build the class of the closed neighbourhoods of a graph.

        Parameters
        ----------
        graph : networkx.Graph
            Each vertex is a point and names a concept.
        neighbourhoods : {"out", "in", "undirected"}, optional
            Which closed neighbourhoods of a directed graph are the concepts.

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If `neighbourhoods` is missing for an asymmetric directed graph, or is given for an undirected one.

        Examples
        --------
        >>> import networkx as nx
        >>> HypothesisClass.from_graph(nx.path_graph(3))
        HypothesisClass(concepts=3, points=3)
        """
        incidence, notes = read_networkx(graph, ReadOptions(neighbourhoods=neighbourhoods))
        return cls(incidence, ", ".join(["the closed neighbourhoods of a graph", *notes]))

    @classmethod
    def read(
        cls,
        path: StrPath,
        format: str | None = None,
        *,
        header: bool | None = None,
        concepts: ConceptAxis | None = None,
        neighbourhoods: operations.Neighbourhoods | None = None,
    ) -> HypothesisClass:
        """Read a file, gzipped or not, in one of the formats of docs/reference/file-formats.md.

        Parameters
        ----------
        path : str or path-like
            The file.
        format : str, optional
            The name of a format, such as "table". By default, the signature, suffix or grammar selects it.
        header : bool, optional
            Whether a table or an edge list has a header.
        concepts : {"rows", "columns"}, optional
            Which axis of a matrix holds the concepts.
        neighbourhoods : {"out", "in", "undirected"}, optional
            Which closed neighbourhoods of a directed graph are the concepts.

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If the file has no reading or several, or an option does not apply to its format.

        Examples
        --------
        >>> HypothesisClass.read("by_point.csv", concepts="columns")  # doctest: +SKIP
        HypothesisClass(concepts=3, points=2)
        """
        return cls(*read_class(path, format, ReadOptions(header, concepts, neighbourhoods)))

    def save(self, path: StrPath, format: str | None = None, *, force: bool = False) -> None:
        """Write a file that reads back as this class.

        Parameters
        ----------
        path : str or path-like
            The file. A name that ends in `.gz` is compressed.
        format : str, optional
            The name of a format. By default, the suffix of `path` selects it.
        force : bool, default False
            Whether to replace an existing file that is not exactly what `save` writes for some class.

        Raises
        ------
        InputError
            If the format cannot hold the class, or replacing the file needs `force`. The file is unchanged.

        Examples
        --------
        >>> HypothesisClass.from_rows(["+-", "++"]).save("concepts.csv")  # doctest: +SKIP
        """

        def build_table(incidence: Incidence) -> ClassTable:
            return (self if incidence is self._incidence else HypothesisClass(incidence)).table()

        save_class(self._incidence, build_table, path, format, force)

    @property
    def points(self) -> tuple[str, ...]:
        return self._incidence.points

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the concepts."""
        return self._incidence.names

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Concept i is positive on the points with the indices `members[offsets[i]:offsets[i + 1]]`."""
        return self._incidence.offsets

    @property
    def members(self) -> NDArray[np.int32]:
        """The positive points of one concept after another, increasing within each."""
        return self._incidence.members

    def matrix(self) -> Matrix:
        """Build the dense matrix of labels.

        Returns
        -------
        numpy.ndarray
            A new boolean array with a row for each concept and a column for each point.

        Raises
        ------
        InputError
            If the matrix would have more than 2^30 cells.

        Examples
        --------
        >>> HypothesisClass.from_rows(["+-"]).matrix().tolist()
        [[True, False]]
        """
        if len(self) * len(self.points) > MAX_MATRIX_CELLS:
            raise InputError(f"A matrix of this class has more than {MAX_MATRIX_CELLS:,} cells, the limit.")
        matrix = np.zeros((len(self), len(self.points)), dtype=np.bool_)
        matrix[self._incidence.compute_row_indices(), self.members] = True
        return matrix

    def table(self) -> ClassTable:
        """The representation of the class in a certificate."""
        return self._table

    @cached_property
    def _table(self) -> ClassTable:
        shared = np.arange(len(self.points)).astype(object)  # one int object for each point
        concepts = tuple(tuple(shared[self.members[a:b]].tolist()) for a, b in pairwise(self.offsets.tolist()))
        return ClassTable(
            points=self.points, names=self.names, concepts=concepts, source=self.source, repeats=self.repeats
        )

    def restrict(self, examples: Mapping[Any, object] | Iterable[tuple[Any, object]]) -> HypothesisClass:
        """Select the concepts that agree with `examples`.

        Parameters
        ----------
        examples : mapping or iterable of pairs
            Points with their labels.

        Returns
        -------
        HypothesisClass
            The version space, on the same points.

        Raises
        ------
        InputError
            If a point or a label is invalid, or no concept agrees.

        Examples
        --------
        >>> HypothesisClass.from_rows(["+-", "++"], "ab").restrict({"b": "+"}).names
        ('h2',)
        """
        pairs = examples.items() if isinstance(examples, Mapping) else examples
        return HypothesisClass(operations.restrict_concepts(self._incidence, pairs), "a restriction of a class")

    def project(self, points: Iterable[object]) -> HypothesisClass:
        """Project the class onto some of its points.

        Parameters
        ----------
        points : iterable
            The points to keep, in their new order.

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If a point is unknown or repeated.

        Examples
        --------
        >>> HypothesisClass.from_rows(["+-", "++"], "ab").project("a")
        HypothesisClass(concepts=1, points=1)
        """
        return HypothesisClass(operations.project_points(self._incidence, points), "a projection of a class")

    def dual(self) -> HypothesisClass:
        """Transpose the class, so that its concepts are the points.

        Returns
        -------
        HypothesisClass

        Examples
        --------
        >>> HypothesisClass.from_rows(["+-", "++"]).dual().points
        ('h1', 'h2')
        """
        return HypothesisClass(operations.build_dual(self._incidence), "the dual of a class")

    def product(self, other: HypothesisClass) -> HypothesisClass:
        """Build the direct product, `self * other`. If point names collide, x becomes x.1 or x.2.

        Parameters
        ----------
        other : HypothesisClass
            The second factor.

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If the product exceeds the size limits.

        Examples
        --------
        >>> H = HypothesisClass.from_rows(["+", "-"], "a")
        >>> H.product(H).points
        ('a.1', 'a.2')
        """
        return HypothesisClass(operations.build_product(self._incidence, other._incidence), "a product of classes")

    def union(self, other: HypothesisClass) -> HypothesisClass:
        """Build the class with the concepts of both classes, `self | other`.

        Parameters
        ----------
        other : HypothesisClass
            A class with the same points, in any order.

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If the points differ.

        Examples
        --------
        >>> HypothesisClass.from_rows(["+-"]).union(HypothesisClass.from_rows(["++"]))
        HypothesisClass(concepts=2, points=2)
        """
        return HypothesisClass(operations.build_union(self._incidence, other._incidence), "a union of classes")

    __mul__ = product
    __or__ = union

    def renamed(self, points: Names = None, names: Names = None) -> HypothesisClass:
        """Copy the class with other names.

        Parameters
        ----------
        points, names : iterable, optional
            New names for the points and for the concepts, in order.

        Returns
        -------
        HypothesisClass

        Raises
        ------
        InputError
            If the number of names is wrong, or two points have one name.

        Examples
        --------
        >>> HypothesisClass.from_rows(["+-"]).renamed("ab").points
        ('a', 'b')
        """
        return HypothesisClass(self._incidence.with_names(points, names), "a renamed class")

    def unnamed(self) -> HypothesisClass:
        """Copy the class with the points named 1, 2, ... and the concepts h1, h2, ...

        Returns
        -------
        HypothesisClass

        Examples
        --------
        >>> HypothesisClass.from_rows(["+-"], "ab").unnamed().points
        ('1', '2')
        """
        return self.renamed(build_default_points(len(self.points)), build_default_names(len(self)))

    def with_source(self, source: str) -> HypothesisClass:
        """A copy with another `source`."""
        result = copy(self)
        vars(result)["source"] = source
        return result

    def one_inclusion_graph(self) -> Graph:
        """Build the one-inclusion graph.

        Returns
        -------
        networkx.Graph
            The names of two concepts are adjacent if they differ on one point, the edge's attribute `point`.

        Examples
        --------
        >>> list(HypothesisClass.from_rows(["+-", "++"], "ab").one_inclusion_graph().edges(data="point"))
        [('h1', 'h2', 'b')]
        """
        graph: Graph = nx.Graph()
        graph.add_nodes_from(self.names)
        for lower, upper, point in operations.iterate_one_inclusion_edges(self._incidence):
            graph.add_edge(self.names[lower], self.names[upper], point=self.points[point])
        return graph

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[frozenset[str]]:
        """Each concept, as the set of its positive points."""
        return (frozenset(map(self.points.__getitem__, concept)) for concept in self._table.concepts)

    def __contains__(self, positives: Iterable[object]) -> bool:
        return frozenset(map(str, positives)) in iter(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, HypothesisClass):
            return NotImplemented
        return self is other or operations.has_same_concepts(self._incidence, other._incidence)

    def __hash__(self) -> int:
        return hash((frozenset(self.points), len(self), len(self.members)))

    def __repr__(self) -> str:
        return f"HypothesisClass(concepts={len(self)}, points={len(self.points)})"

    def __getstate__(self) -> tuple[Incidence, str, tuple[tuple[str, int], ...]]:
        return self._incidence, self.source, self.repeats

    def __setstate__(self, state: tuple[Incidence, str, tuple[tuple[str, int], ...]]) -> None:
        incidence, source, repeats = state
        incidence.offsets.flags.writeable = incidence.members.flags.writeable = False
        vars(self).update(_incidence=incidence, source=source, repeats=repeats)


def _merge_repeats(incidence: Incidence) -> tuple[Incidence, tuple[tuple[str, int], ...]]:
    index_by_key: dict[bytes, int] = {}
    repeats = []
    kept = np.ones(len(incidence.names), dtype=np.bool_)
    for row, key in enumerate(incidence.iterate_concept_keys()):
        if key in index_by_key:
            repeats.append((incidence.names[row], index_by_key[key]))
            kept[row] = False
        else:
            index_by_key[key] = len(index_by_key)
    return incidence.select_concepts(kept) if repeats else incidence, tuple(repeats)


def _deduplicate_names(names: tuple[str, ...]) -> Iterator[str]:
    """Append a number to each repeated name: the second `frog` becomes `frog (2)`."""
    taken, uses = set(names), Counter[str]()
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        yield name if uses[name] == 1 else f"{name} ({uses[name]})"
