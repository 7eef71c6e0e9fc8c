"""Colourings and extremal superclasses as problems of satisfiability. This runs in the worker."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product

import z3

from exactstab.kernel.classes.list_bounds import ColoringBound, ExtremalBound
from exactstab.kernel.classes.version_spaces import ClosedIn, Function, ListTask, PosetLevel

TRUE, FALSE = 1, -1


class CnfFormula:
    """Clauses over literals, which are non-zero integers, and how to read a bound from a solution."""

    def __init__(self) -> None:
        self._variables, self._lines = 1, ["1 0"]
        self._solver: z3.Solver | None = None

    def create_variable(self) -> int:
        self._variables += 1
        return self._variables

    def add_clause(self, *literals: int) -> None:
        if TRUE not in literals:
            self._lines.append(" ".join(map(str, literals)) + " 0")

    def run_solver(self, conflicts: int) -> ColoringBound | ExtremalBound | bool:
        """The evidence, False if there is no solution, or True if it takes more conflicts to tell."""
        if self._solver is None:
            self._solver = z3.SolverFor("QF_FD")
            self._solver.from_string("\n".join([f"p cnf {self._variables} {len(self._lines)}", *self._lines, ""]))
            self._lines = []
        self._solver.set("max_conflicts", conflicts)
        answer = self._solver.check()
        if answer != z3.sat:
            return bool(answer == z3.unknown)
        model = self._solver.model()
        # z3 names DIMACS variable i by the integer i. A variable that the model omits is read as false.
        return self._decode_model(lambda variable: z3.is_true(model.eval(z3.Bool(variable))))

    def _decode_model(self, is_true: Callable[[int], bool]) -> ColoringBound | ExtremalBound:
        raise NotImplementedError


class ColoringFormula(CnfFormula):
    """Each element has one of `max_list_size` ranks, which never fall along the order. Within a rank, colours stay.

    With all functions as outputs an element's bits are its labels. Otherwise they say which outputs are
    left for it, and it takes the first.
    """

    def __init__(
        self, task: ListTask, closed_in: ClosedIn, level_index: int, level: PosetLevel, max_list_size: int
    ) -> None:
        super().__init__()
        self._closed_in, self._level_index, self._points = closed_in, level_index, range(len(task.table.points))
        self._outputs = None if task.unrestricted else task.output_functions
        self._agreements = [*map(task.build_agreement_mask, self._outputs or ())]
        self._bits = [*map(self._create_bits, level.samples)]
        ranks = [[TRUE, *(self.create_variable() for _ in range(max_list_size - 1)), FALSE] for _ in level.samples]
        for rank, bits, steps in zip(ranks, self._bits, level.below, strict=True):
            for k in range(1, max_list_size - 1):
                self.add_clause(-rank[k + 1], rank[k])
            for step in steps:
                same, other = self.create_variable(), self._bits[step]
                for k in range(max_list_size):
                    self.add_clause(-ranks[step][k], rank[k])
                    self.add_clause(same, -ranks[step][k], rank[k + 1])
                for key in bits.keys() | other.keys():
                    self.add_clause(-same, bits.get(key, FALSE), -other.get(key, FALSE))
                    self.add_clause(-same, -bits.get(key, FALSE), other.get(key, FALSE))

    def _create_bits(self, sample: int) -> dict[int, int]:
        """Those that are left out are false."""
        if self._outputs is None:
            possible = (x for x in self._points if not sample >> 2 * x & 1)
            return {x: TRUE if sample >> 2 * x & 2 else self.create_variable() for x in possible}
        bits = {f: self.create_variable() for f, agreed in enumerate(self._agreements) if not sample & ~agreed}
        self.add_clause(*bits.values())
        return bits

    def _decode_model(self, is_true: Callable[[int], bool]) -> ColoringBound:
        palette: dict[Function, int] = {}
        colors = []
        for bits in self._bits:
            held = tuple(key for key, literal in bits.items() if literal == TRUE or is_true(literal))
            color = held if self._outputs is None else self._outputs[held[0]]
            colors.append(palette.setdefault(color, len(palette)))
        return ColoringBound(
            closed_in=self._closed_in, level=self._level_index, palette=tuple(palette), colours=tuple(colors)
        )


class SuperclassFormula(CnfFormula):
    """An extremal class on the distinct points that holds the concepts and has VC dimension below `max_list_size`.

    A class is extremal just when, in every subcube, it is empty, or full, or has a member without the
    opposite corner (Lawrence 1983). Its VC dimension is then the largest dimension of a full subcube.
    """

    def __init__(self, task: ListTask, max_list_size: int) -> None:
        super().__init__()
        self._points = points = task.distinct_points
        concepts = {sum(1 << j for j, x in enumerate(points) if x in h) for h in task.table.concepts}
        self._member = member = [TRUE if c in concepts else self.create_variable() for c in range(1 << len(points))]
        for size in range(1, len(points) + 1):
            for free, corners in _enumerate_subcubes(len(points), size):
                if size == max_list_size:
                    self.add_clause(*(-member[c] for c in corners))
                self._require_lopsided([member[c] for c in corners], [member[c ^ free] for c in corners])

    def _require_lopsided(self, corners: list[int], opposites: list[int]) -> None:
        empty, full, lone = self.create_variable(), self.create_variable(), [self.create_variable() for _ in corners]
        self.add_clause(empty, full, *lone)
        for corner, opposite, alone in zip(corners, opposites, lone, strict=True):
            for clause in ((-empty, -corner), (-full, corner), (-alone, corner), (-alone, -opposite)):
                self.add_clause(*clause)

    def _decode_model(self, is_true: Callable[[int], bool]) -> ExtremalBound:
        added = (c for c, literal in enumerate(self._member) if literal != TRUE and is_true(literal))
        return ExtremalBound(added=tuple(tuple(x for j, x in enumerate(self._points) if c >> j & 1) for c in added))


def _enumerate_subcubes(points: int, size: int) -> Iterator[tuple[int, list[int]]]:
    """The free coordinates and the corners of each subcube of this dimension."""
    for chosen in combinations(range(points), size):
        offsets = _enumerate_masks(chosen)
        for base in _enumerate_masks(x for x in range(points) if x not in chosen):
            yield offsets[-1], [base | offset for offset in offsets]


def _enumerate_masks(coordinates: Iterable[int]) -> list[int]:
    return [*map(sum, product(*((0, 1 << x) for x in coordinates)))]
