"""Whether two formulas are one formula, written in two ways. Equivalence is not enough: 1 < 2 is not 0 < 1.

Two terms are identical if these laws show that they are equal wherever both have values:

- the laws of a field, and that identical arguments give identical values;
- log(c*x) = log(c) + log(x) and (c*x)^q = c^q * x^q, for rationals c > 0 and q;
- b^(x + k) = b^k * b^x, for a rational b > 0 and an integer k.

Two comparisons are the same if they have one relation and identical sides. Terms may also change sides,
provided that the difference of the sides is not constant. Any other formula needs the same parts.
"""

from collections.abc import Sequence

from flint import fmpq

from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.logic.fractions import evaluate_constant
from exactstab.kernel.logic.terms import (
    Op,
    Term,
    fold_term,
    get_integer_value,
    list_subterms,
    log,
    make_term,
    number,
    sum_term,
)

MAX_COMPARISONS = 5000
MAX_FACTORED_BITS = 64  # of a rational whose logarithm or root is simplified


def has_matching_formulas(formulas: Sequence[Term], candidates: Sequence[Term]) -> bool:
    """Whether each of `formulas` is the same as one of `candidates`. False if a size limit is exceeded."""
    if set(formulas) <= set(candidates):
        return True
    normalizer = _Normalizer()
    try:
        expected = {fold_term(candidate, normalizer.normalize_node) for candidate in candidates}
        return all(fold_term(formula, normalizer.normalize_node) in expected for formula in formulas)
    except Rejected:
        return False


class _Normalizer:
    """Rewrites each formula and function application in terms of the first one that it matches."""

    def __init__(self) -> None:
        self._representatives: dict[tuple[Op, str, int], list[Term]] = {}
        self._comparison_count = 0

    def normalize_node(self, original: Term, args: list[Term]) -> Term:
        term = make_term(original.op, *args, label=original.label)
        if not args or term.op in (Op.ADD, Op.MUL, Op.INV):
            return term
        if term.op == Op.POW and get_integer_value(args[1]) is not None:
            return term
        if term.op == Op.LOG and (value := self._evaluate_constant(args[0])) is not None and value > 0:
            return _expand_logarithm(value)
        representatives = self._representatives.setdefault((term.op, term.label, len(args)), [])
        for representative in representatives:
            if (rewritten := self._rewrite_term(term, representative)) is not None:
                return rewritten
        representatives.append(term)
        return term

    def _rewrite_term(self, term: Term, other: Term) -> Term | None:
        """`term` expressed through `other`, which has the same operator; or None."""
        if all(map(self._are_identical, term.args, other.args, strict=True)):
            return other
        if term.op in (Op.LT, Op.LE, Op.EQ):
            return other if self._have_same_difference(term, other) else None
        if term.op not in (Op.LOG, Op.POW):
            return None
        base = term.args[0]
        if term.op == Op.POW and base is other.args[0] and base.value is not None and base.value > 0:
            shift = self._evaluate_constant(term.args[1] - other.args[1])
            return base**shift * other if shift is not None and shift.q == 1 else None
        ratio = None if self._evaluate_constant(other.args[0]) == 0 else self._evaluate_constant(base / other.args[0])
        if ratio is None or ratio <= 0:
            return None
        if term.op == Op.LOG:
            return _expand_logarithm(ratio) + other
        exponent = term.args[1].value
        if exponent is None or term.args[1] is not other.args[1] or exponent.q > MAX_FACTORED_BITS:
            return None
        root = fmpq(ratio.p.root(int(exponent.q)), ratio.q.root(int(exponent.q)))
        return number(root) ** exponent.p * other if root ** int(exponent.q) == ratio else None

    def _have_same_difference(self, comparison: Term, other: Term) -> bool:
        difference, expected = (formula.args[1] - formula.args[0] for formula in (comparison, other))
        if comparison.op == Op.EQ and all(map(self._are_identical, comparison.args, other.args[::-1], strict=True)):
            return True
        return self._evaluate_constant(difference) is None and self._are_identical(difference, expected)

    def _are_identical(self, left: Term, right: Term) -> bool:
        return left is right or (not left.is_formula and self._evaluate_constant(left - right) == 0)

    def _evaluate_constant(self, term: Term) -> fmpq | None:
        """The constant that `term` equals wherever it has a value, if the laws of a field show one."""
        self._comparison_count += 1
        require(self._comparison_count <= MAX_COMPARISONS, "more than {} comparisons", MAX_COMPARISONS)
        denominators = {part.args[0] for part in list_subterms([term]) if part.op in (Op.INV, Op.POW)}
        return evaluate_constant(term, denominators)


def _expand_logarithm(value: fmpq) -> Term:
    """log(`value`) as an integer combination of logarithms of primes."""
    if value.height_bits() > MAX_FACTORED_BITS:
        return log(number(value))
    factors = [*value.p.factor(), *((prime, -exponent) for prime, exponent in value.q.factor())]
    return sum_term([log(number(prime)) * exponent for prime, exponent in factors])
