"""Polynomials and rational functions over the rationals. Their indeterminates, called atoms, are terms."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, reduce
from math import prod
from zlib import crc32

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from exactstab.kernel.logic.terms import Op, Rational, SizeLimitError, Term, make_term, number, product_term, sum_term

MAX_TERMS = 3000
MAX_DEGREE = 1500
MAX_COEFFICIENT_BITS = 20_000
_FACTOR_TERMS, _FACTOR_DEGREE = 400, 250  # beyond these, factoring could exceed a time limit

Exponents = tuple[int, ...]


@cache
def _get_ring(size: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("a", size), "lex")


@lru_cache(maxsize=1 << 16)
def compute_sort_key(term: Term) -> tuple[bool, int, str, int]:
    """A sort key that is the same in every run: constants first, then by depth."""
    shape = crc32(repr((term.op.value, [compute_sort_key(arg) for arg in term.args])).encode())
    return bool(term.variables), term.depth, term.label, shape


class Poly:
    """An immutable polynomial. `atoms` holds just those that occur, in `compute_sort_key` order."""

    def __init__(self, atoms: tuple[Term, ...], raw: fmpq_mpoly) -> None:
        degrees = list(map(int, raw.degrees()))
        if min(degrees, default=1) <= 0:
            used = [index for index, degree in enumerate(degrees) if degree > 0]
            raw = raw.project_to_context(_get_ring(len(used)), mapping={old: new for new, old in enumerate(used)})
            atoms = tuple(atoms[index] for index in used)
        if len(raw) > MAX_TERMS or max(degrees, default=0) > MAX_DEGREE:
            raise SizeLimitError("a polynomial is too large")
        self.atoms, self.raw = atoms, raw

    @staticmethod
    def from_value(value: Poly | Term | Rational) -> Poly:
        """A number as a constant; a term as an atom."""
        if isinstance(value, Poly):
            return value
        if isinstance(value, Term):
            return _make_atom_poly(value)
        return Poly((), _get_ring(0).constant(value))

    @staticmethod
    def from_terms(atoms: tuple[Term, ...], terms: Mapping[Exponents, Rational]) -> Poly:
        return Poly(atoms, _get_ring(len(atoms)).from_dict(terms))

    def project_to_atoms(self, atoms: tuple[Term, ...]) -> fmpq_mpoly:
        if atoms == self.atoms:
            return self.raw
        if not self.atoms:
            return _get_ring(len(atoms)).constant(self.constant)
        return self.raw.project_to_context(_get_ring(len(atoms)), mapping=dict(enumerate(map(atoms.index, self.atoms))))

    def _unify_rings(self, other: Poly) -> tuple[tuple[Term, ...], fmpq_mpoly, fmpq_mpoly]:
        atoms = self.atoms if self.atoms == other.atoms else collect_atoms([self, other])
        return atoms, self.project_to_atoms(atoms), other.project_to_atoms(atoms)

    def __add__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            return Poly(self.atoms, self.raw + other)
        atoms, left, right = self._unify_rings(other)
        return Poly(atoms, left + right)

    def __neg__(self) -> Poly:
        return self._opposite

    @cached_property
    def _opposite(self) -> Poly:
        return Poly(self.atoms, -self.raw)

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            return self if other == 1 else -self if other == -1 else Poly(self.atoms, self.raw * other)
        if len(self) * len(other) > 100 * MAX_TERMS:
            raise SizeLimitError("a polynomial is too large")
        atoms, left, right = self._unify_rings(other)
        return Poly(atoms, left * right)

    def __pow__(self, exponent: int) -> Poly:
        if exponent * max((c.height_bits() - 1 for c in self.raw.coeffs()), default=0) > MAX_COEFFICIENT_BITS:
            raise SizeLimitError("a power is too large")
        if len(self) == 1 or exponent == 0:
            return Poly(self.atoms, self.raw**exponent)
        return self if exponent == 1 else (self * self) ** (exponent // 2) * self ** (exponent % 2)

    def __divmod__(self, other: Poly) -> tuple[Poly, Poly]:
        atoms, left, right = self._unify_rings(other)
        quotient, remainder = divmod(left, right)
        return Poly(atoms, quotient), Poly(atoms, remainder)

    def __len__(self) -> int:
        return len(self.raw)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.atoms == other.atoms and self.raw == other.raw

    def __hash__(self) -> int:
        return hash(self.term)

    @property
    def value(self) -> fmpq | None:
        """The value of a constant polynomial; otherwise None."""
        return None if self.atoms else self.constant

    @property
    def constant(self) -> fmpq:
        return self.raw[(0,) * len(self.atoms)]

    @property
    def atom(self) -> Term | None:
        """The atom, if the polynomial is a single atom; otherwise None."""
        return self.term if self.atoms == (self.term,) else None

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset(name for atom in self.atoms for name in atom.variables)

    @cached_property
    def terms(self) -> dict[Exponents, fmpq]:
        return {tuple(map(int, exponents)): coefficient for exponents, coefficient in self.raw.terms()}

    @cached_property
    def term(self) -> Term:
        """The same as a kernel term, with the positive monomials first."""
        summands = []
        for exponents, coefficient in sorted(self.terms.items(), key=lambda item: item[1] < 0):
            powers = [_make_power(atom, k) for atom, k in zip(self.atoms, exponents, strict=True) if k]
            summands.append(product_term(powers if powers and coefficient == 1 else [number(coefficient), *powers]))
        return sum_term(summands)

    def split_monomials(self) -> list[Poly]:
        return [Poly.from_terms(self.atoms, {exponents: c}) for exponents, c in self.terms.items()]

    def split_by_sign(self) -> tuple[Poly, Poly]:
        """Polynomials with positive coefficients, whose difference is this one."""
        positive = Poly.from_terms(self.atoms, {exponents: c for exponents, c in self.terms.items() if c > 0})
        return positive, positive - self

    @cached_property
    def content(self) -> fmpq:
        """The positive number that leaves coprime integer coefficients when divided out."""
        return reduce(fmpq.gcd, self.raw.coeffs(), fmpq(0)) or fmpq(1)

    @cached_property
    def primitive(self) -> Poly:
        return self * (1 / self.content)

    def get_degree(self, atom: Term) -> int:
        return int(self.raw.degrees()[self.atoms.index(atom)]) if atom in self.atoms else 0

    def collect_by_atoms(self, atoms: Sequence[Term]) -> dict[Exponents, Poly]:
        """The coefficient of each monomial in `atoms`."""
        indices = [self.atoms.index(atom) if atom in self.atoms else None for atom in atoms]
        groups: dict[Exponents, dict[Exponents, fmpq]] = {}
        for exponents, coefficient in self.terms.items():
            outer = tuple(0 if atom_index is None else exponents[atom_index] for atom_index in indices)
            inner = tuple(0 if atom_index in indices else k for atom_index, k in enumerate(exponents))
            groups.setdefault(outer, {})[inner] = coefficient
        return {outer: Poly.from_terms(self.atoms, group) for outer, group in groups.items()}

    def get_coefficients(self, atom: Term) -> dict[int, Poly]:
        return {power: coefficient for (power,), coefficient in self.collect_by_atoms([atom]).items()}

    def isolate_atom(self, atom: Term) -> tuple[Poly, int, Poly] | None:
        """(a, k, b) such that this is a * atom^k + b, with the atom in neither."""
        coefficients = self.get_coefficients(atom)
        rest = coefficients.pop(0, Poly.from_value(0))
        return (*next(iter(coefficients.items()))[::-1], rest) if len(coefficients) == 1 else None

    def pseudo_divide(self, divisor: Poly, atom: Term) -> tuple[int, Poly, Poly]:
        """(k, q, r) with lead^k * self = q * divisor + r, and r of lower degree than the divisor in `atom`.

        `lead` is the divisor's leading coefficient in the atom, and k is 0 if that is a number.
        """
        degree = divisor.get_degree(atom)
        lead = divisor.get_coefficients(atom)[degree]
        scalings, quotient, remainder = 0, Poly.from_value(0), self
        while (high := remainder.get_degree(atom)) >= degree:
            top = remainder.get_coefficients(atom)[high] * Poly.from_value(atom) ** (high - degree)
            step, left_over = divmod(top, lead)
            if left_over:
                scalings, quotient, remainder, step = scalings + 1, quotient * lead, remainder * lead, top
            quotient, remainder = quotient + step, remainder - step * divisor
        return scalings, quotient, remainder

    @cached_property
    def factors(self) -> tuple[fmpq, dict[Poly, int]]:
        """A number, and primitive factors with positive leading coefficients and their multiplicities."""
        if len(self) > _FACTOR_TERMS or (len(self) > 1 and self.raw.total_degree() > _FACTOR_DEGREE):
            unit = self.content if self.raw.leading_coefficient() > 0 else -self.content
            return unit, {self * (1 / unit): 1}
        unit, factors = self.raw.factor()
        return unit, {Poly(self.atoms, factor): int(multiplicity) for factor, multiplicity in factors}

    def find_dependent_atoms(self, name: str) -> list[Term]:
        return [atom for atom in self.atoms if name in atom.variables]


@lru_cache(maxsize=1 << 12)
def _make_power(atom: Term, exponent: int) -> Term:
    return atom if exponent == 1 else atom**exponent


@lru_cache(maxsize=1 << 12)
def _make_atom_poly(term: Term) -> Poly:
    return Poly((term,), _get_ring(1).gen(0))


def collect_atoms(polys: Iterable[Poly]) -> tuple[Term, ...]:
    return tuple(sorted({atom for poly in polys for atom in poly.atoms}, key=compute_sort_key))


def expand_powers(powers: Mapping[Poly, int]) -> Poly:
    return prod((factor**k for factor, k in powers.items()), start=Poly.from_value(1))


def make_monomial(atoms: Sequence[Term], exponents: Exponents) -> Poly:
    return Poly.from_terms(tuple(atoms), {exponents: 1})


@dataclass(frozen=True)
class Quotient:
    """A polynomial over a product of powers of `Poly.factors`, in lowest terms."""

    numerator: Poly
    denominator_factors: Mapping[Poly, int] = field(default_factory=dict)

    @staticmethod
    def in_lowest_terms(numerator: Poly, below: Mapping[Poly, int]) -> Quotient:
        kept = {}
        for factor, k in below.items():
            while k and set(factor.atoms) <= set(numerator.atoms) and not (parts := divmod(numerator, factor))[1]:
                numerator, k = parts[0], k - 1
            if k and numerator:
                kept[factor] = k
        return Quotient(numerator, dict(sorted(kept.items(), key=lambda item: compute_sort_key(item[0].term))))

    @cached_property
    def denominator(self) -> Poly:
        return expand_powers(self.denominator_factors)

    @cached_property
    def term(self) -> Term:
        inverses = [make_term(Op.INV, f.term) if k == 1 else f.term**-k for f, k in self.denominator_factors.items()]
        return product_term([self.numerator.term, *inverses])

    @property
    def value(self) -> fmpq | None:
        return None if self.denominator_factors else self.numerator.value

    @property
    def atom(self) -> Term | None:
        return None if self.denominator_factors else self.numerator.atom

    @property
    def atoms(self) -> tuple[Term, ...]:
        return collect_atoms([self.numerator, *self.denominator_factors])

    @property
    def factors(self) -> tuple[fmpq, dict[Poly, int]]:
        unit, above = self.numerator.factors
        return unit, above | {factor: -k for factor, k in self.denominator_factors.items()}

    def __add__(self, other: Quotient) -> Quotient:
        if not (self.denominator_factors or other.denominator_factors):
            return Quotient(self.numerator + other.numerator)
        common = {
            f: max(self.denominator_factors.get(f, 0), other.denominator_factors.get(f, 0))
            for f in (*self.denominator_factors, *other.denominator_factors)
        }
        first, second = (
            q.numerator * expand_powers({f: k - q.denominator_factors.get(f, 0) for f, k in common.items()})
            for q in (self, other)
        )
        return Quotient.in_lowest_terms(first + second, common)

    def __mul__(self, other: Quotient) -> Quotient:
        below = {
            f: self.denominator_factors.get(f, 0) + other.denominator_factors.get(f, 0)
            for f in (*self.denominator_factors, *other.denominator_factors)
        }
        return Quotient.in_lowest_terms(self.numerator * other.numerator, below)

    def __pow__(self, exponent: int) -> Quotient:
        return Quotient(
            self.numerator**exponent, {f: k * exponent for f, k in self.denominator_factors.items() if exponent}
        )

    def reciprocal(self) -> Quotient:
        unit, factors = self.numerator.factors
        return Quotient.in_lowest_terms(self.denominator * (1 / unit), factors)
