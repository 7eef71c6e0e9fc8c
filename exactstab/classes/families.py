"""Named families of classes. On the command line, `sparse(10, 3)` is written `sparse:10,3`."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import chain, combinations, product
from math import comb, gcd, lcm
from typing import Any

import numpy as np
lazy from flint import fmpz, fmpz_poly, fq_default_ctx

from exactstab.classes.hypothesis_class import HypothesisClass
from exactstab.classes.incidence import Incidence, Indices, Matrix, check_size
from exactstab.errors import InputError
from exactstab.runtime.rationals import parse_integer, parse_rational

_MAX_EXPONENT = 64  # 2^64 exceeds every size limit and is cheap to compute


def cube(d: int) -> HypothesisClass:
    """All 2^d concepts on the points 1..d.

    Parameters
    ----------
    d : int
        The number of points.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `d` is less than 1, or the class exceeds the size limits.

    Examples
    --------
    >>> cube(3)
    HypothesisClass(concepts=8, points=3)
    """
    d = parse_integer(d, "d", 1)
    check_size(_compute_capped_power(2, d))
    return _build_member(Incidence.from_matrix(_build_bit_matrix(d)), "cube", d)


def thresholds(t: int) -> HypothesisClass:
    """T_t of Chase, Moran and Yehudayoff (Section 6.2): h_i(x) = + iff x >= i, for i in 1..t, x in 1..t-1.

    Parameters
    ----------
    t : int
        The number of concepts.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `t` is less than 2, or the class exceeds the size limits.

    Examples
    --------
    >>> thresholds(3)
    HypothesisClass(concepts=3, points=2)
    """
    t = parse_integer(t, "t", 2)
    check_size(t, t - 1, t * (t - 1) // 2)
    return _build_member(Incidence.from_matrix(np.arange(t - 1) >= np.arange(t)[:, None]), "thresholds", t)


def singletons(s: int) -> HypothesisClass:
    """The sets {1}, ..., {s}.

    Parameters
    ----------
    s : int
        The number of points.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `s` is less than 1, or the class exceeds the size limits.

    Examples
    --------
    >>> singletons(3)
    HypothesisClass(concepts=3, points=3)
    """
    s = parse_integer(s, "s", 1)
    check_size(s, s)
    return _build_member(_build_uniform_sets(np.arange(s)[:, None], s), "singletons", s)


def intervals(n: int) -> HypothesisClass:
    """The empty set, then the intervals of 1..n.

    Parameters
    ----------
    n : int
        The number of points.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `n` is less than 1, or the class exceeds the size limits.

    Examples
    --------
    >>> intervals(3)
    HypothesisClass(concepts=7, points=3)
    """
    n = parse_integer(n, "n", 1)
    check_size(comb(n + 1, 2) + 1, n, comb(n + 2, 3))
    return _build_member(
        Incidence.from_blocks([np.zeros((1, n), dtype=np.bool_), _build_intervals(n)], n), "intervals", n
    )


def sparse(n: int, k: int) -> HypothesisClass:
    """The sets of exactly k of the points 1..n.

    Parameters
    ----------
    n, k : int
        The number of points, and the size of each set.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `n` is less than 1, `k` is outside 0..n, or the class exceeds the size limits.

    Examples
    --------
    >>> sparse(4, 2)
    HypothesisClass(concepts=6, points=4)
    """
    n, k = parse_integer(n, "n", 1), parse_integer(k, "k", 0)
    if k > n:
        raise InputError(f"There are no sets of {k} among {n} points. Give the number of points first.")
    check_size(points=n)
    size = comb(n, min(k, n - k, _MAX_EXPONENT))
    check_size(size, n, size * k)
    members = np.fromiter(chain.from_iterable(combinations(range(n), k)), dtype=np.int32)
    return _build_member(_build_uniform_sets(members.reshape(size, k), n), "sparse", n, k)


def parities(n: int) -> HypothesisClass:
    """The 2^n linear functions on {0,1}^n, positive where the parity is odd.

    Parameters
    ----------
    n : int
        The number of variables.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `n` is less than 1, or the class exceeds the size limits.

    Examples
    --------
    >>> parities(3)
    HypothesisClass(concepts=8, points=8)
    """
    n = parse_integer(n, "n", 1)
    size = _compute_capped_power(2, n)
    check_size(size, size, size * (size - 1) // 2)
    vectors = np.arange(size, dtype=np.uint16)
    odd = np.bitwise_count(vectors[:, None] & vectors) % 2 == 1
    return _build_member(Incidence.from_matrix(odd).with_names(_iterate_words("01", n)), "parities", n)


def monomials(n: int) -> HypothesisClass:
    """The 3^n conjunctions of literals on {0,1}^n, without the empty concept. `1*0` is x1 and not x3.

    Parameters
    ----------
    n : int
        The number of variables.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `n` is less than 1, or the class exceeds the size limits.

    Examples
    --------
    >>> monomials(3)
    HypothesisClass(concepts=27, points=8)
    """
    n = parse_integer(n, "n", 1)
    check_size(_compute_capped_power(3, n), _compute_capped_power(2, n), _compute_capped_power(4, n))
    literal = Incidence.from_matrix(np.array([[True, False], [False, True], [True, True]]))
    terms = literal
    for _ in range(n - 1):
        terms = _build_cartesian_products(terms, literal)
    return _build_member(terms.with_names(_iterate_words("01", n), _iterate_words("01*", n)), "monomials", n)


def rectangles(width: int, height: int | None = None) -> HypothesisClass:
    """The non-empty axis-parallel rectangles of a grid, a square one if only its width is given.

    Parameters
    ----------
    width, height : int
        The numbers of columns and of rows of the grid.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If a side is less than 1, or the class exceeds the size limits.

    Examples
    --------
    >>> rectangles(2, 3)
    HypothesisClass(concepts=18, points=6)
    """
    width, height = _validate_sides(width, height)
    check_size(comb(width + 1, 2) * comb(height + 1, 2), positives=comb(width + 2, 3) * comb(height + 2, 3))
    boxes = _build_cartesian_products(
        Incidence.from_matrix(_build_intervals(width)), Incidence.from_matrix(_build_intervals(height))
    )
    return _build_member(boxes.with_names(map(_format_point, _build_grid(width, height))), "rectangles", width, height)


def halfplanes(width: int | Iterable[Sequence[Any]], height: int | None = None) -> HypothesisClass:
    """The sets that a line cuts off a grid, or off any rational points: `halfplanes([(0, "1/2"), ...])`.

    The empty and the full set are among them.

    Parameters
    ----------
    width : int or iterable of pairs
        The number of columns of the grid, or the coordinates of the points.
    height : int, optional
        The number of rows of the grid. The default is `width`.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If a side is less than 1, a coordinate is not rational, or the class exceeds the size limits.

    Examples
    --------
    >>> halfplanes(2)
    HypothesisClass(concepts=14, points=4)
    """
    if isinstance(width, Iterable):
        return HypothesisClass(_build_halfplanes(list(map(_parse_point, width))), "the halfplanes on given points")
    width, height = _validate_sides(width, height)
    check_size(positives=(width * height) ** 2)
    return _build_member(_build_halfplanes(_build_grid(width, height)), "halfplanes", width, height)


def projective_plane(q: int) -> HypothesisClass:
    """The lines of PG(2, q), for a prime power q, as the translates of a difference set (Singer 1938).

    Parameters
    ----------
    q : int
        The order of the plane.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `q` is not a prime power, or the class exceeds the size limits.

    Examples
    --------
    >>> projective_plane(2)
    HypothesisClass(concepts=7, points=7)
    """
    q = parse_integer(q, "q", 2)
    size = q * q + q + 1
    check_size(size, size, size * (q + 1))
    (prime, exponent), *others = fmpz(q).factor()
    if others:
        raise InputError(f"{q} is not a prime power, so there is no plane PG(2, {q}). Try 2, 3, 4, 5 or 7.")
    # The points are the powers of an element g of GF(q^3), up to factors in GF(q); trace 0 is a line.
    field = fq_default_ctx(prime, 3 * exponent)
    steps = [size // int(factor) for factor, _ in fmpz(size).factor()]
    candidates = (field(fmpz_poly(list(digits))) for digits in product(range(int(prime)), repeat=3 * exponent))
    g = next(g for g in candidates if not g.is_zero() and not any((g ** (step * (q - 1))).is_one() for step in steps))
    line = [i for i in range(size) if ((x := g**i) + x**q + x ** (q * q)).is_zero()]
    return _build_member(_build_translates(line, size), "projective-plane", q)


def squares(q: int) -> HypothesisClass:
    """The translates of the squares mod q, zero included, on the points 0..q-1.

    Parameters
    ----------
    q : int
        The modulus.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `q` is less than 2, or the class exceeds the size limits.

    Examples
    --------
    >>> squares(7)
    HypothesisClass(concepts=7, points=7)
    """
    q = parse_integer(q, "q", 2)
    check_size(q, q)
    return _build_member(
        _build_translates(np.unique(np.arange(q) ** 2 % q).tolist(), q).with_names(range(q)), "squares", q
    )


def universal(m: int) -> HypothesisClass:
    """U_m: m concepts with all 2^m columns. Each point is named after its column.

    Parameters
    ----------
    m : int
        The number of concepts.

    Returns
    -------
    HypothesisClass

    Raises
    ------
    InputError
        If `m` is less than 1, or the class exceeds the size limits.

    Examples
    --------
    >>> universal(3)
    HypothesisClass(concepts=3, points=8)
    """
    m = parse_integer(m, "m", 1)
    check_size(points=_compute_capped_power(2, m))
    return _build_member(
        Incidence.from_matrix(_build_bit_matrix(m).T).with_names(_iterate_words("01", m)), "universal", m
    )


def warmuth() -> HypothesisClass:
    """Warmuth's class, the rotations of ++--- and ++-+-: VC dimension 2 and teaching dimension 3.

    Returns
    -------
    HypothesisClass

    Examples
    --------
    >>> warmuth()
    HypothesisClass(concepts=10, points=5)
    """
    rows = [np.roll(row, shift) for row in ([1, 1, 0, 0, 0], [1, 1, 0, 1, 0]) for shift in range(5)]
    return _build_member(Incidence.from_matrix(np.array(rows) == 1), "warmuth")


FAMILY_BY_NAME: dict[str, Callable[..., HypothesisClass]] = {
    family.__name__.replace("_", "-"): family
    for family in (
        *(cube, thresholds, singletons, intervals, sparse, parities, monomials, rectangles, halfplanes),
        *(projective_plane, squares, universal, warmuth),
    )
}


def _build_member(incidence: Incidence, name: str, *arguments: int) -> HypothesisClass:
    return HypothesisClass(incidence, f"the family {name}:{','.join(map(str, arguments))}".rstrip(":"))


def _validate_sides(width: int, height: int | None) -> tuple[int, int]:
    return parse_integer(width, "The width"), parse_integer(width if height is None else height, "The height")


def _compute_capped_power(base: int, exponent: int) -> int:
    """`base ** exponent`, with the exponent capped where the result exceeds every size limit."""
    return int(base ** min(exponent, _MAX_EXPONENT))


def _build_bit_matrix(n: int) -> Matrix:
    """The rows 0..2^n - 1 in binary."""
    return np.stack([np.arange(2**n) >> shift & 1 == 1 for shift in reversed(range(n))], axis=1)


def _iterate_words(letters: str, length: int) -> Iterable[str]:
    return map("".join, product(letters, repeat=length))


def _build_intervals(n: int) -> Matrix:
    first, last = np.triu_indices(n)
    return (first[:, None] <= np.arange(n)) & (np.arange(n) <= last[:, None])


def _build_uniform_sets(members: Indices, point_count: int) -> Incidence:
    """Each row lists the points of a concept."""
    concepts = np.repeat(np.arange(len(members), dtype=np.int32), members.shape[1])
    return Incidence.from_pairs(concepts, members.ravel(), (len(members), point_count))


def _build_translates(residues: list[int], modulus: int) -> Incidence:
    check_size(positives=modulus * len(residues))
    shifts = np.arange(modulus, dtype=np.int32)
    return _build_uniform_sets(np.add.outer(shifts, np.array(residues, dtype=np.int32)) % modulus, modulus)


def _build_cartesian_products(left: Incidence, right: Incidence) -> Incidence:
    """The sets A × B, on the pairs of points."""
    concepts = np.add.outer(left.compute_row_indices() * len(right.names), right.compute_row_indices())
    members = np.add.outer(left.members * len(right.points), right.members)
    shape = len(left.names) * len(right.names), len(left.points) * len(right.points)
    return Incidence.from_pairs(concepts.ravel(), members.ravel(), shape)


type PlanePoint = tuple[Fraction | int, Fraction | int]


def _build_grid(width: int, height: int) -> list[PlanePoint]:
    return list(product(range(1, width + 1), range(1, height + 1)))


def _parse_point(coordinates: Sequence[Any]) -> PlanePoint:
    try:
        x, y = coordinates
    except TypeError, ValueError:
        raise InputError(f"{coordinates!r} is not a point of the plane. Give two rational numbers.") from None
    return parse_rational(x, "A coordinate"), parse_rational(y, "A coordinate")


def _format_point(point: PlanePoint) -> str:
    return f"({point[0]},{point[1]})"


def _build_halfplanes(points: list[PlanePoint]) -> Incidence:
    """Rotate a separating line until it meets a point a of the set and a point outside it.

    The set is then what lies to the left of the line, with a and what lies behind a on the line. So each
    set but the empty and the full one belongs to exactly one point and one direction to another point.
    """
    n, scale = len(points), lcm(*(coordinate.denominator for site in points for coordinate in site))
    scaled = [(int(x * scale), int(y * scale)) for x, y in points]
    directions, concept_count = [], 2
    for a in scaled:
        steps = [(x - a[0], y - a[1]) for x, y in scaled if (x, y) != a]
        directions.append(sorted({(dx // gcd(dx, dy), dy // gcd(dx, dy)) for dx, dy in steps}))
        concept_count += len(directions[-1])
        check_size(concept_count, n, max(concept_count * n // 2, n * n))
    dtype = np.int64 if all(abs(coordinate) < 2**29 for site in scaled for coordinate in site) else object
    plane = np.array(scaled, dtype=dtype).reshape(n, 2)

    def build_block(a: int) -> Matrix:
        forward, offsets = np.array(directions[a], dtype=dtype).reshape(-1, 2), (plane - plane[a]).T
        left = (forward[:, ::-1] * [-1, 1]) @ offsets
        return np.asarray((left > 0) | ((left == 0) & (forward @ offsets <= 0)))

    trivial = np.array([[False] * n, [True] * n], dtype=np.bool_)
    return Incidence.from_blocks(chain([trivial], map(build_block, range(n))), n).with_names(map(_format_point, points))
