"""Counterexamples to claims about recursions, with limits small enough to expand the recursions."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import chain
from math import inf

import numpy as np

from exactstab.kernel.logic.statements import Statement, Status
from exactstab.kernel.logic.terms import Term, get_integer_value, is_integer, number, substitute_variables, variable
from exactstab.prover.algebra.numerics import find_simplest_near
from exactstab.prover.algebra.samples import draw_samples
from exactstab.prover.algebra.terms import find_opaque_terms, select_scalar
from exactstab.prover.refuter.base import Refuter
from exactstab.prover.refuter.points import Point, certify_point, simplify_point
from exactstab.prover.refuter.scalar import ScalarRefuter
from exactstab.prover.search.decision import Decision
from exactstab.prover.sums.identities import RecursionProver
from exactstab.prover.sums.unfolding import MAX_TERMS, list_rewrite_stages

_INITIAL_BATCH = (5, 100)
_ROUNDS = ([(15, 100), (45, 150), (130, 150)], [(MAX_TERMS - 20, 100)], [(60, 2000)])
"""The batches of each round: the range of the integers, and the number of points."""
_STEPS_PER_POINT = 3000  # on average; a batch with long sums stops early
_MIN_POINT_COUNT = 12
_MAX_EXPANSIONS = 3  # values of the integers, in a batch, at which the real variables get a search of their own


class RecursionRefuter(Refuter):
    def __init__(self, statement: Statement, prover: RecursionProver) -> None:
        super().__init__(statement, prover.search.steps)
        self._prover = prover
        self._integers = [x for x in statement.variables if is_integer(variable(x)) in statement.hypotheses]
        scalar = tuple(select_scalar(statement.given))
        self._samples = draw_samples(scalar, self._steps)
        self._ends = ScalarRefuter(Statement(scalar, ()), prover.get_context(scalar)).boundary_values
        self._random = random.Random(0)
        self._rounds = iter(_ROUNDS)
        self._searched: set[tuple[Term, ...]] = set()

    def check_initial_samples(self) -> Decision | None:
        return self._test_points(self._generate_points(*_INITIAL_BATCH)) or self._undefined

    def run_search_round(self, step_limit: float) -> Decision | None:
        """To write out a long sum takes many steps, so each batch may take several times `step_limit`."""
        for reach, count in next(self._rounds, ()):
            points = chain(self._generate_points(reach, count), self._search_real_variables())
            if found := self._steps.run_limited(8 * step_limit, partial(self._test_points, points)) or self._undefined:
                return found
        return None

    def _certify_point(self, point: Point, status: Status) -> Decision | None:
        statement = self._statement
        point = {name: point[name] for name in statement.variables}

        def preserves_status(other: Point) -> bool:
            return self._evaluate_status(other) == status

        simple = dict(point)
        for name in self._integers:  # fewer terms make a shorter certificate
            for power in reversed(range(MAX_TERMS.bit_length())):
                smaller = (get_integer_value(simple[name]) or 0) - 2**power
                if smaller >= 0 and preserves_status(simple | {name: number(smaller)}):
                    simple[name] = number(smaller)
        simple = dict(simplify_point(self._prover.get_context([]), simple, dict.fromkeys(point, ()), preserves_status))
        for at in [simple] if simple == point else [simple, point]:
            if facts := certify_point(self._prover.prove_closed_formula, statement, at, status, self._steps):
                return Decision(status, facts, at)
        return None

    def _generate_points(self, integer_range: int, count: int) -> Iterator[Point]:
        last_step = self._steps.count + count * _STEPS_PER_POINT
        for serial in range(count if self._samples.count else 0):
            if serial < _MIN_POINT_COUNT or self._steps.count < last_step:
                yield self._generate_point(integer_range)

    def _search_real_variables(self) -> Iterator[Point]:
        if len(self._integers) < len(self._statement.variables):
            admissible = (tuple(point[name] for name in self._integers) for point in self.satisfying_points)
            for values in [key for key in dict.fromkeys(admissible) if key not in self._searched][:_MAX_EXPANSIONS]:
                self._searched.add(values)
                yield from self._search_expanded_statement(dict(zip(self._integers, values, strict=True)))

    def _generate_point(self, integer_range: int) -> Point:
        """A sample, with its integers moved near the smallest that occur, and some variables to a bound."""
        chance, row = self._random.random, self._random.randrange(self._samples.count)
        point, moves = {}, chance() < 0.9
        for name in self._statement.variables:
            column = self._samples.get_column(name)
            value = float(column[row])
            if name in self._integers and moves:
                direction = -1 if column.min() < 0 and (column.max() <= 0 or chance() < 0.3) else 1
                offset = self._random.choice(
                    [integer_range, self._random.randint(0, integer_range), int((integer_range + 1) ** chance()) - 1]
                )
                value = float(column[np.abs(column).argmin()]) + direction * offset
            point[name] = number(find_simplest_near(value, abs(value) * 1e-9) if value % 1 else int(value))
        for name, ends in self._ends.items():
            if (relative := [end for end in ends if end.variables]) and chance() < 0.25:
                point[name] = substitute_variables(self._random.choice(relative), point)
        return point

    def _search_expanded_statement(self, integers: dict[str, Term]) -> Iterator[Point]:
        """Fix the integers, expand the recursions, and run the scalar search on the real variables."""
        there = self._statement.substitute_values(integers)
        unfolder = self._prover.get_unfolder(there.given)
        parts = (
            tuple(list_rewrite_stages(formula, unfolder.simplify_terms([formula])[0])[-1] for formula in part)
            for part in (there.hypotheses, there.conclusions)
        )
        plain = Statement(*parts)
        if not find_opaque_terms(plain.formulas):
            refuter = ScalarRefuter(plain, self._prover.get_context(plain.given))
            found = refuter.check_initial_samples() or refuter.run_search_round(inf)
            if found and found.point is not None:
                yield {**self._generate_point(0), **found.point, **integers}
