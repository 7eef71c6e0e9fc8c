"""Positivstellensatz certificates: a contradiction as a non-negative combination of products and squares.

A linear program selects the products (Handelman's and Stengle's certificates, restricted to the monomials
that occur), and exact linear algebra computes their weights.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from operator import add, sub

from flint import fmpq, fmpq_mat

from exactstab.kernel.logic.terms import Term
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.linear_programming import find_cheapest_combination
from exactstab.prover.algebra.polynomials import Exponents, Poly, collect_atoms, make_monomial
from exactstab.prover.algebra.signs import SignFact, Summand
from exactstab.prover.builder import facts
from exactstab.prover.search.steps import StepCounter
from exactstab.prover.tactics.candidate_facts import CandidateFact, collect_candidates
from exactstab.prover.tactics.goals import Move, SignGoal, is_atom_bound
from exactstab.prover.tactics.immediate import prove_monomial_sign

_MAX_COLUMNS = 900
_MAX_PAIRED = 16
_MAX_TERMS = 150
_RETRIES = 4

Vector = dict[Exponents, fmpq]


@dataclass(frozen=True)
class _Column:
    """|monomial| * root^2 * the product of `candidates`, expanded in `vector`."""

    vector: Vector
    candidates: tuple[CandidateFact, ...]
    monomial: Exponents
    strict: bool
    root: Poly | None = None


def combine_linearly(
    goal: SignGoal, available: list[CandidateFact] | None = None, budget: float = 0
) -> SignFact | None:
    """A Farkas certificate: a sum of multiples of `available`, by default the proved facts."""
    return _find_certificate(
        goal, available or collect_candidates(goal, includes_guesses=False), rounds=0, budget=budget
    )


def combine_products(goal: SignGoal) -> Iterator[Move]:
    yield Move(0.3, lambda budget: _find_certificate(goal, collect_candidates(goal, includes_guesses=False), 1, budget))
    if not is_atom_bound(goal.poly):  # which may be a guess itself
        yield Move(
            0.45, lambda budget: _find_certificate(goal, collect_candidates(goal, includes_guesses=True), 1, budget)
        )
    yield Move(3, lambda budget: _find_certificate(goal, collect_candidates(goal, includes_guesses=True), 3, budget))


def _find_certificate(goal: SignGoal, available: list[CandidateFact], rounds: int, budget: float) -> SignFact | None:
    context = goal.context
    infeasible = context.get_cached(("no combination", goal.poly, goal.strict), set)
    key = rounds, *available
    if key in infeasible or len(goal.poly) > _MAX_TERMS:
        return None
    denied = CandidateFact.from_sign_fact(goal.assume_negation())
    available = [denied, *(candidate for candidate in available if candidate.poly != goal.poly or candidate.sign_fact)]
    atoms = collect_atoms(candidate.poly for candidate in available)
    for attempt in range(_RETRIES):
        weights = _solve_weights(
            _ColumnGenerator(context, atoms, available).generate_columns(rounds), context.search.steps
        )
        if weights is None:
            if attempt == 0:
                infeasible.add(key)
            return None
        signed = (atom for column, _ in weights for atom, k in zip(atoms, column.monomial, strict=True) if k)
        if not all(_confirm_sign_guess(context, atom) for atom in dict.fromkeys(signed)):
            continue
        proofs = {}
        for candidate in dict.fromkeys(candidate for column, _ in weights for candidate in column.candidates):
            if (sign_fact := candidate.prove_in_context(context, budget)) is None:
                available.remove(candidate)
                break
            proofs[candidate] = sign_fact
        else:
            products = [
                _build_summand(context, atoms, column, weight, proofs).to_product() for column, weight in weights
            ]
            fact = facts.prove_by_polynomial(goal.formula, products)
            return SignFact(goal.poly, fact)
    return None


def _guess_sign(context: Context, atom: Term) -> tuple[int, bool]:
    """An atom's sign and strictness: as proved if that has been tried, and until then as the samples show."""
    if context.is_proving(Poly.from_value(atom)):
        return 0, False
    if atom not in _get_tried_atoms(context) and context.samples.count:
        sampled = context.samples.evaluate_term(atom)
        return sampled.sign, not sampled.tied.any()
    signed = context.determine_sign(Poly.from_value(atom))
    return (signed[0], signed[1].strict) if signed else (0, False)


def _get_tried_atoms(context: Context) -> set[Term]:
    return context.get_cached("signs tried", set)


def _confirm_sign_guess(context: Context, atom: Term) -> bool:
    guess = _guess_sign(context, atom)
    _get_tried_atoms(context).add(atom)
    sign, strict = _guess_sign(context, atom)
    return sign == guess[0] and strict >= guess[1]


def _build_summand(
    context: Context, atoms: Sequence[Term], column: _Column, weight: fmpq, proofs: dict[CandidateFact, SignFact]
) -> Summand:
    _, part = prove_monomial_sign(context, atoms, column.monomial) or (1, Summand([]))
    root = column.root * part.root if column.root and part.root else column.root or part.root
    return Summand([*part.factors, *(proofs[candidate] for candidate in column.candidates)], weight, root)


class _ColumnGenerator:
    """Generates the columns of the linear program: products whose monomials could cancel existing ones."""

    def __init__(self, context: Context, atoms: tuple[Term, ...], available: list[CandidateFact]) -> None:
        self._context, self._atoms, self._candidates = context, atoms, available
        self._one = (0,) * len(atoms)
        self._vectors = {candidate: self._make_vector(candidate.poly) for candidate in available}
        self._columns: dict[object, _Column] = {}
        self._support: dict[Exponents, None] = {self._one: None}
        self._atom_signs: dict[int, tuple[int, bool]] = {}

    def _make_vector(self, poly: Poly) -> Vector:
        indices = [self._atoms.index(atom) for atom in poly.atoms]
        vector = {}
        for exponents, coefficient in poly.terms.items():
            spread = list(self._one)
            for index, k in zip(indices, exponents, strict=True):
                spread[index] = k
            vector[tuple(spread)] = coefficient
        return vector

    def _compute_sign(self, exponents: Exponents) -> tuple[int, bool]:
        """The sign of a monomial, 0 if unknown, and whether it is strict."""
        sign, strict = 1, True
        for index, k in enumerate(exponents):
            if k:
                if index not in self._atom_signs:
                    self._atom_signs[index] = _guess_sign(self._context, self._atoms[index])
                own, own_strict = self._atom_signs[index]
                sign, strict = sign * (own if k % 2 else 1), strict and own_strict
        return sign, strict

    def _add_column(
        self, vector: Vector, factors: tuple[CandidateFact, ...], shift: Exponents, root: Poly | None = None
    ) -> None:
        if (factors, shift, root) in self._columns or len(self._columns) >= _MAX_COLUMNS:
            return
        sign, strict = self._compute_sign(shift)
        if sign:
            moved = {tuple(map(add, k, shift, strict=False)): c * sign for k, c in vector.items()}
            strict = strict and root is None and all(candidate.strict for candidate in factors)
            self._columns[factors, shift, root] = _Column(moved, factors, shift, strict, root)
            self._support.update(dict.fromkeys(moved))

    def generate_columns(self, rounds: int) -> list[_Column]:
        for candidate, vector in self._vectors.items():
            self._add_column(vector, (candidate,), self._one)
        degree = max(map(sum, self._support))
        if rounds:
            self._add_pairs(degree + (rounds > 1))
        for _ in range(rounds):
            self._context.search.steps.add_steps(len(self._support) * len(self._vectors))
            self._add_shifts(degree + rounds)
        if rounds:
            self._add_squares()
        for exponents in list(self._support):
            if (sign := self._compute_sign(exponents))[0]:
                self._columns[exponents] = _Column({exponents: fmpq(sign[0])}, (), exponents, sign[1])
        return list(self._columns.values())

    def _add_shifts(self, degree: int) -> None:
        for target in list(self._support):
            for candidate, vector in self._vectors.items():
                max_shift = degree - max(map(sum, vector), default=0)
                for exponents in vector:
                    shift = tuple(map(sub, target, exponents, strict=False))
                    if min(shift, default=0) >= 0 and 0 < sum(shift) <= max_shift:
                        self._add_column(vector, (candidate,), shift)

    def _add_pairs(self, degree: int) -> None:
        short = [
            candidate for candidate in self._candidates if 1 < len(candidate.poly) <= 6 and candidate.poly.variables
        ][:_MAX_PAIRED]
        for first, second in combinations_with_replacement(short, 2):
            if first.poly.raw.total_degree() + second.poly.raw.total_degree() <= max(degree, 2):
                self._add_column(self._make_vector(first.poly * second.poly), (first, second), self._one)

    def _add_squares(self) -> None:
        """(a ± b)^2 times a monomial, where the goal has the multiples of a^2 and b^2."""
        own = self._vectors[self._candidates[0]]
        outer = [k for k, c in own.items() if c * self._compute_sign(k)[0] < 0]
        for first, second in combinations([*outer[:12], *([self._one] * (self._one not in outer))], 2):
            if any((j - k) % 2 for j, k in zip(first, second, strict=True)):
                continue
            common = tuple(map(min, first, second, strict=False))
            a, b = (
                make_monomial(self._atoms, tuple((j - k) // 2 for j, k in zip(end, common, strict=True)))
                for end in (first, second)
            )
            middle = tuple((j + k) // 2 for j, k in zip(first, second, strict=True))
            if middle in self._support:
                ratios = [fmpq(1), fmpq(-1)]
                if middle in own:
                    ratios += [own[middle] / own[first] / 2]
                for ratio in ratios:
                    root = a + b * ratio
                    self._add_column(self._make_vector(root * root), (), common, root)


def _solve_weights(columns: list[_Column], steps: StepCounter) -> list[tuple[_Column, fmpq]] | None:
    """Positive weights under which the columns sum to 0, one of them being strict."""
    columns = _filter_usable_columns(columns)
    if not any(column.strict for column in columns):
        return None
    vectors = []
    for column in columns:
        largest = max(map(abs, column.vector.values()), default=fmpq(1))
        vector: dict[object, float] = {"strict": 1.0} if column.strict else {}
        vectors.append(vector | {exponents: float(c / largest) for exponents, c in column.vector.items()})
    costs = [1.0 + sum(1 if candidate.sign_fact else 30 for candidate in column.candidates) for column in columns]
    weights = find_cheapest_combination(vectors, costs, {"strict": 1.0}, steps)
    return _solve_exact_weights([columns[index] for index in weights]) if weights else None


def _filter_usable_columns(columns: list[_Column]) -> list[_Column]:
    """Drop the columns with a monomial that nothing could cancel."""
    while True:
        signs = {(exponents, c > 0) for column in columns for exponents, c in column.vector.items()}
        kept = [column for column in columns if all((k, c < 0) in signs for k, c in column.vector.items())]
        if len(kept) == len(columns):
            return kept
        columns = kept


def _solve_exact_weights(columns: list[_Column]) -> list[tuple[_Column, fmpq]] | None:
    monomials = dict.fromkeys(exponents for column in columns for exponents in column.vector)
    system = [[*(column.vector.get(exponents, 0) for column in columns), 0] for exponents in monomials]
    reduced, height = fmpq_mat([*system, [*(int(column.strict) for column in columns), 1]]).rref()
    weights = []
    for row in reduced.tolist()[:height]:
        pivot = next(index for index, entry in enumerate(row) if entry)
        if pivot == len(columns) or row[-1] < 0:
            return None
        if row[-1]:
            weights.append((columns[pivot], row[-1]))
    return weights
