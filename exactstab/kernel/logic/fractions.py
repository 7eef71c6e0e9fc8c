"""Terms as exact rational functions of the subterms that are not arithmetic."""

from collections.abc import Collection
from math import prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from exactstab.kernel.errors import require
from exactstab.kernel.logic.terms import Op, SizeLimitError, Term, get_integer_value, list_subterms

MAX_ATOMS = 500
MAX_WEIGHT = 2**22  # bounds the degrees and the bits of the coefficients
MAX_PRODUCT = 2**22  # pairs of monomials in one multiplication
MAX_WORK = 2**32  # those pairs, times the weight

type RationalFunction = tuple[fmpq_mpoly, fmpq_mpoly]


def evaluate_constant(root: Term, nonzero: Collection[Term]) -> fmpq | None:
    """The number that `root` is identically equal to, if the laws of a field show one.

    Dividing by a numeral or by a term in `nonzero` counts as arithmetic; any other subterm that is not a
    sum, a product or a natural power is an independent atom.
    """

    def is_arithmetic(term: Term) -> bool:
        if term.op not in (Op.INV, Op.POW):
            return term.op in (Op.NUMBER, Op.ADD, Op.MUL)
        exponent = _get_exponent(term)
        return exponent is not None and (exponent >= 0 or term.args[0] in nonzero or bool(term.args[0].value))

    terms = list_subterms([root], is_arithmetic)
    atoms = [term for term in terms if not is_arithmetic(term)]
    if len(atoms) > MAX_ATOMS:
        raise SizeLimitError(f"a polynomial has too many unknowns: {len(atoms)}")
    ring = fmpq_mpoly_ctx.get(("a", len(atoms) + 1), "lex")
    one = ring.constant(1)
    values = {atom: (unknown, one) for atom, unknown in zip(atoms, ring.gens(), strict=False)}
    weights = dict.fromkeys(atoms, 1)
    for term in terms:
        if term in values:
            continue
        weights[term] = weight = _compute_weight(term, weights)
        if term.value is not None:
            value = ring.constant(term.value), one
        elif term.op in (Op.ADD, Op.MUL):
            value = ring.constant(int(term.op == Op.MUL)), one
            for arg in term.args:
                value = (_add_fractions if term.op == Op.ADD else _multiply_fractions)(value, values[arg], weight)
        else:
            value = _exponentiate_fraction(values[term.args[0]], _get_exponent(term) or 0, weight)
        values[term] = value
    numerator, denominator = values[root]
    if numerator.is_zero():
        return fmpq(0)
    ratio = numerator.leading_coefficient() / denominator.leading_coefficient()
    return ratio if numerator == denominator * ratio else None


def _get_exponent(term: Term) -> int | None:
    return -1 if term.op == Op.INV else get_integer_value(term.args[1])


def _compute_weight(term: Term, weights: dict[Term, int]) -> int:
    if term.value is not None:
        weight = term.value.height_bits()
    elif term.op in (Op.ADD, Op.MUL):
        weight = sum(weights[arg] + 1 for arg in term.args)
    else:
        weight = (weights[term.args[0]] + 1) * abs(_get_exponent(term) or 0)
    if weight > MAX_WEIGHT:
        raise SizeLimitError(f"a polynomial has too high a degree or too long coefficients: weight={weight}")
    return weight


def _multiply_polynomials(left: fmpq_mpoly, right: fmpq_mpoly, weight: int) -> fmpq_mpoly:
    pairs = len(left) * len(right)
    if pairs > MAX_PRODUCT or pairs * weight > MAX_WORK:
        raise SizeLimitError(f"a polynomial has too many terms: {pairs} pairs of monomials")
    return left * right


def _add_fractions(left: RationalFunction, right: RationalFunction, weight: int) -> RationalFunction:
    if left[1] == right[1]:
        return left[0] + right[0], left[1]
    dense = max(prod(int(degree) + 1 for degree in side[1].degrees()) for side in (left, right))
    common = left[1].gcd(right[1]) if dense <= MAX_PRODUCT else left[1] ** 0  # a quotient may be dense
    left_scale, right_scale = right[1] / common, left[1] / common
    numerator = _multiply_polynomials(left[0], left_scale, weight) + _multiply_polynomials(
        right[0], right_scale, weight
    )
    return numerator, _multiply_polynomials(left[1], left_scale, weight)


def _multiply_fractions(left: RationalFunction, right: RationalFunction, weight: int) -> RationalFunction:
    return _multiply_polynomials(left[0], right[0], weight), _multiply_polynomials(left[1], right[1], weight)


def _exponentiate_fraction(base: RationalFunction, exponent: int, weight: int) -> RationalFunction:
    if exponent < 0:
        require(not base[0].is_zero(), "a denominator is identically 0: exponent={}", exponent)
        base = base[1], base[0]
    one = base[0].context().constant(1)
    value = one, one
    for bit in f"{abs(exponent):b}":
        value = _multiply_fractions(value, value, weight)
        if bit == "1":
            value = _multiply_fractions(value, base, weight)
    return value
