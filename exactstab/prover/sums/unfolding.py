"""Writing recursions in terms of as few others as a context allows: evaluating, peeling and merging them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.recursion import binomial, factorial, replace_upper_limit, unfold_last_step
from exactstab.kernel.logic.terms import (
    ONE,
    Op,
    Term,
    eq,
    le,
    list_subterms,
    log,
    lt,
    make_term,
    number,
    substitute_variables,
)
from exactstab.prover.algebra.context import Context
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.terms import find_opaque_terms, replace_subterms, select_scalar
from exactstab.prover.builder.derived import chain_equations, get_sides
from exactstab.prover.builder.facts import Fact, derive_fact, prove_congruence, prove_field_identity, rewrite_fact
from exactstab.prover.search.steps import Cost

MAX_TERMS = 480  # of a closed recursion that is written out
_MAX_SYMBOLIC_TERMS = 12
_MAX_PEELED = 6
_MAX_REWRITES = 80

RewriteRule = Callable[[Term], Fact | None]
"""An equation from a recursion to something simpler, if there is one."""


def find_recursions(roots: Iterable[Term]) -> list[Term]:
    return [term for term in list_subterms(roots) if term.op == Op.RECURSION]


def drop_recursions(formulas: Iterable[Term]) -> list[Term]:
    return [formula for formula in formulas if not find_recursions([formula])]


def is_product(term: Term) -> bool:
    return term.op == Op.RECURSION and term.args[2] is ONE


def is_factorial(term: Term) -> bool:
    return term is factorial(term.args[1])


def is_binomial(term: Term) -> bool:
    return len(term.args) > 3 and term is binomial(term.args[3], term.args[1])


@dataclass(frozen=True)
class Series:
    """A sum or a product, with its summand or factor, `step`, written in the variable `index`."""

    term: Term
    index: Term
    step: Term
    is_sum: bool

    @property
    def low(self) -> Term:
        return self.term.args[0]

    @property
    def high(self) -> Term:
        return self.term.args[1]

    @property
    def rate(self) -> Term:
        """What a step adds to the sum, or to the log of the product."""
        return self.step if self.is_sum else log(self.step)

    def substitute_index(self, index: Term, term: Term) -> Term:
        return substitute_variables(term, {self.index.label: index})

    def get_range_context(self, context: Context) -> Context:
        """The context in which the index is positive and between the limits."""
        limits = (lt(0, self.index), le(self.low, self.index), le(self.index, self.high))
        return context.search.get_context([*context.facts, *select_scalar(limits)])


def find_all_series(roots: Iterable[Term], index: Term) -> list[Series]:
    found = []
    for term in find_recursions(roots):
        value = unfold_last_step(replace_upper_limit(term, index))[0]
        if (
            value.op in (Op.ADD, Op.MUL)
            and value.args[0] is replace_upper_limit(term, index - 1)
            and len(value.args) == 2
        ):
            found.append(Series(term, index, value.args[1], is_sum=value.op == Op.ADD))
    return found


def unfold_start(node: Term, reversed_limits: Fact) -> Fact:
    conclusion = node if node.is_formula else eq(node, node.args[2])
    return derive_fact(rules.Unfold, conclusion, [reversed_limits], node=node, case="start")


def unfold_step(node: Term, ordered_limits: Fact, *conditions: Fact) -> Fact:
    conclusion = node if node.is_formula else eq(node, unfold_last_step(node)[0])
    return derive_fact(rules.Unfold, conclusion, [ordered_limits, *conditions], node=node, case="step")


class Unfolder:
    """Equations between recursions, in one context."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._values: dict[Term, Fact | None] = {}

    def prove_side_condition(self, condition: Term) -> Fact | None:
        return None if find_opaque_terms([condition]) else self._context.prove_side_condition(condition)

    def compute_difference(self, first: Term, second: Term) -> int | None:
        """first - second, if that is one integer throughout the context."""
        if first is second:
            return 0
        with suppress(NormalizationError):
            value = (
                None if find_opaque_terms([first, second]) else self._context.normalize_term(first - second).value.value
            )
            return int(value.p) if value is not None and value.q == 1 else None
        return None

    def prove_equal(self, term: Term, other: Term) -> Fact | None:
        """That two nodes with the same label are equal, as their arguments are."""
        pairs = [pair for pair in zip(term.args, other.args, strict=True) if pair[0] is not pair[1]]
        if any(self.compute_difference(*pair) != 0 for pair in pairs):
            return None
        equal = [self._context.prove_identity(*pair) for pair in pairs]
        return prove_congruence(term, other, *filter(None, equal)) if all(equal) else None

    def peel_last_step(self, term: Term) -> Fact | None:
        ordered = self.prove_side_condition(le(*term.args[:2]))
        return ordered and unfold_step(term, ordered)

    def simplify_terms(self, roots: Sequence[Term], rewrite_rules: Sequence[RewriteRule] = ()) -> list[list[Fact]]:
        """For each root, the equations that take it, one after the other, to its simplest form."""
        roots, histories = list(roots), [list[Fact]() for _ in roots]
        for _ in range(_MAX_REWRITES):
            self._context.search.steps.add_steps(Cost.REWRITE)
            equation = self._find_next_rewrite(find_opaque_terms(roots), rewrite_rules)
            if equation is None:
                break
            for position, root in enumerate(roots):
                if (image := _rewrite_term(root, equation)) is not root:
                    roots[position] = image
                    histories[position].append(equation)
        return histories

    def _find_next_rewrite(self, present: list[Term], rewrite_rules: Sequence[RewriteRule]) -> Fact | None:
        own = [term for term in present if term.op == Op.RECURSION]
        pairs = [
            (term, other)
            for position, term in enumerate(present)
            for other in present[:position]
            if (term.op, term.label, len(term.args)) == (other.op, other.label, len(other.args))
        ]
        attempts = (
            (self.expand_recursion(term) for term in own),
            (self.prove_equal(*pair) for pair in pairs),
            (law(term) for law in rewrite_rules for term in own),
            (self._peel_to_match(*pair) or self._peel_to_match(*pair[::-1]) for pair in pairs if pair[0] in own),
        )
        return next((fact for facts in attempts for fact in facts if fact), None)

    def _peel_to_match(self, longer: Term, shorter: Term) -> Fact | None:
        """Peel a recursion that runs a few steps further than another."""
        lead = self.compute_difference(longer.args[1], shorter.args[1]) or 0
        alike = 0 < lead <= _MAX_PEELED and self.prove_equal(replace_upper_limit(longer, shorter.args[1]), shorter)
        return self.peel_last_step(longer) if alike else None

    def expand_recursion(self, term: Term) -> Fact | None:
        """The recursion written out, if the number of its steps is known."""
        if term not in self._values:
            self._values[term] = self._compute_expansion(term)
        return self._values[term]

    def _compute_expansion(self, term: Term) -> Fact | None:
        low, high = term.args[:2]
        span = self.compute_difference(high, low)
        if span is None or span < 0:
            empty = span is not None and self.prove_side_condition(lt(high, low))
            return unfold_start(term, empty) if empty else None
        if span >= (_MAX_SYMBOLIC_TERMS if any(arg.variables for arg in term.args[2:]) else MAX_TERMS):
            return None
        normalized = make_term(term.op, *map(self._normalize_term, term.args), label=term.label)
        stages = [
            replace_upper_limit(normalized, self._normalize_term(low + number(offset)))
            for offset in range(-1, span + 1)
        ]
        fact = self.expand_recursion(stages[0])
        for stage in stages[1:]:
            fact = self._values[stage] = self._values.get(stage) or (fact and self._expand_next_step(stage, fact))
        same = fact and self.prove_equal(term, stages[-1])
        return fact and same and chain_equations(same, fact)

    def _normalize_term(self, term: Term) -> Term:
        with suppress(NormalizationError):
            return term if find_opaque_terms([term]) else self._context.simplify_term(term)
        return term

    def _expand_next_step(self, stage: Term, earlier: Fact) -> Fact | None:
        previous = replace_upper_limit(stage, stage.args[1] - 1)
        fact, same = self.peel_last_step(stage), self.prove_equal(previous, get_sides(earlier)[0])
        if not (fact and same):
            return None
        fact = _rewrite_right_side(fact, chain_equations(same, earlier))
        for equation in self.simplify_terms([get_sides(fact)[1]])[0]:
            fact = _rewrite_right_side(fact, equation)
        value = get_sides(fact)[1]
        if value.op in (Op.ADD, Op.MUL) and value.args[0].value is None and not value.variables:
            so_far, *rest = value.args  # irrational, so its normal form would grow with each step
            flat = make_term(value.op, *(so_far.args if so_far.op == value.op else [so_far]), *rest)
            return chain_equations(fact, prove_field_identity(value, flat))
        with suppress(NormalizationError):
            return (
                fact if find_opaque_terms([value]) else chain_equations(fact, self._context.normalize_term(value).fact)
            )
        return fact


def _rewrite_term(term: Term, equation: Fact) -> Term:
    return replace_subterms(term, dict([get_sides(equation)]))


def _rewrite_right_side(fact: Fact, equation: Fact) -> Fact:
    left, right = get_sides(fact)
    return rewrite_fact(fact, eq(left, _rewrite_term(right, equation)), equation)


def apply_rewrites(fact: Fact, equations: Sequence[Fact]) -> Fact:
    for equation in equations:
        fact = rewrite_fact(fact, _rewrite_term(fact.conclusion, equation), equation)
    return fact


def list_rewrite_stages(formula: Term, equations: Sequence[Fact]) -> list[Term]:
    """The formula, and what each of the equations makes of it."""
    return list(accumulate(equations, _rewrite_term, initial=formula))
