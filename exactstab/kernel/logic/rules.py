"""The rules of proof. Each is a kind of step, whose `apply_rule` returns a theorem or raises `Rejected`.

Integers in a step are indices into the proof's table of terms or, for premises, of earlier steps.
"""

from dataclasses import replace
from typing import Literal

from exactstab.kernel.certificate import FORMAT_1, FORMAT_2, Record
from exactstab.kernel.errors import Rejected, format_value, require
from exactstab.kernel.logic.axioms import AXIOMS, PARAMETERS
from exactstab.kernel.logic.calculus import derivative, list_regularity_conditions
from exactstab.kernel.logic.fractions import evaluate_constant
from exactstab.kernel.logic.intervals import Box, LowerBound, bisect_box
from exactstab.kernel.logic.recursion import unfold_last_step
from exactstab.kernel.logic.terms import (
    FALSE,
    Op,
    SizeLimitError,
    Term,
    either,
    eq,
    get_integer_value,
    get_rational,
    is_integer,
    le,
    list_subterms,
    lt,
    make_term,
    ne,
    negation,
    substitute_variables,
    variable,
)
from exactstab.kernel.logic.theorems import ProofScope, Theorem, create_theorem, get_item
from exactstab.kernel.threads import use_precision

MAX_PRECISION = 2**14  # bits
MAX_DIMENSIONS = 16
MAX_OPERATIONS = 5 * 10**6  # on intervals, in one step
MAX_BISECTIONS = 200  # in depth
MAX_PREMISES = 1000  # of a propositional step


class Step(Record, frozen=True, kw_only=True, omit_defaults=True, tag_field="rule"):
    """An application of a rule. The steps listed in `by` then discharge those of its hypotheses that they prove."""

    by: tuple[int, ...] = ()

    def apply_rule(self, scope: ProofScope) -> Theorem:
        raise NotImplementedError

    def derive_theorem(self, scope: ProofScope) -> Theorem:
        theorem = self.apply_rule(scope)
        lemmas = [scope.get_theorem(index) for index in self.by]
        undischarged = theorem.hypotheses - {lemma.conclusion for lemma in lemmas}
        return create_theorem(
            undischarged.union(*(lemma.hypotheses for lemma in lemmas)), theorem.conclusion, [theorem, *lemmas]
        )


# Logic


class Logic(Step, frozen=True, kw_only=True, tag="logic"):
    """The hypotheses and the negated conclusion are contradictory, by unit propagation through `or`."""

    hypotheses: tuple[int, ...]
    conclusion: int

    def apply_rule(self, scope: ProofScope) -> Theorem:
        hypotheses, conclusion = list(map(scope.get_formula, self.hypotheses)), scope.get_formula(self.conclusion)
        known: set[Term] = set()
        derived = {*hypotheses, negation(conclusion)}
        while not derived <= known:
            known |= derived
            require(len(known) <= MAX_PREMISES, "too many formulas: {}, maximum {}", len(known), MAX_PREMISES)
            for formula in known:
                if formula.op == Op.NOT and formula.args[0].op == Op.OR:
                    derived.update(map(negation, formula.args[0].args))
                disjuncts = formula.args if formula.op == Op.OR else [formula]
                possible = {option for option in disjuncts if negation(option) not in known}
                if not possible:
                    return create_theorem(hypotheses, conclusion)
                if len(possible) == 1:
                    derived |= possible
        raise Rejected(f"the conclusion does not follow by logic: {format_value(conclusion)}")


class Cases(Step, frozen=True, kw_only=True, tag="cases"):
    """What follows both from a formula and from its negation holds."""

    formula: int
    if_true: int
    if_false: int

    def apply_rule(self, scope: ProofScope) -> Theorem:
        formula, true_case, false_case = (
            scope.get_formula(self.formula),
            scope.get_theorem(self.if_true),
            scope.get_theorem(self.if_false),
        )
        require(
            true_case.conclusion is false_case.conclusion,
            "the two cases end differently: {} and {}",
            true_case.conclusion,
            false_case.conclusion,
        )
        hypotheses = (true_case.hypotheses - {formula}) | (false_case.hypotheses - {negation(formula)})
        return create_theorem(hypotheses, true_case.conclusion, [true_case, false_case])


class Substitute(Step, frozen=True, kw_only=True, tag="substitute"):
    """Substitute terms for variables throughout a theorem."""

    premise: int
    values: dict[str, int] = {}  # noqa: RUF012 (msgspec copies it)

    def apply_rule(self, scope: ProofScope) -> Theorem:
        premise, values = scope.get_theorem(self.premise), _resolve_terms(scope, self.values)
        hypotheses = (substitute_variables(formula, values) for formula in premise.hypotheses)
        return create_theorem(hypotheses, substitute_variables(premise.conclusion, values), [premise])


class Equality(Step, frozen=True, kw_only=True, tag="equality"):
    """Congruence: `after` is `before` with some occurrences of sides of `equations` exchanged.

    Two terms are then equal, and of two formulas the first implies the second.
    """

    before: int
    after: int
    equations: tuple[int, ...] = ()

    def apply_rule(self, scope: ProofScope) -> Theorem:
        before, after = scope.get_node(self.before), scope.get_node(self.after)
        equations = list(map(scope.get_formula, self.equations))
        for equation in equations:
            require(equation.op == Op.EQ, "only an equation can be used to rewrite, got {}", equation)
        matched_pairs = {sides for equation in equations for sides in (equation.args, equation.args[::-1])}
        pairs = [(before, after)]
        while pairs:
            old, new = pairs.pop()
            if old is not new and (old, new) not in matched_pairs:
                has_same_head = (old.op, old.label, len(old.args)) == (new.op, new.label, len(new.args))
                require(has_same_head, "the two sides differ by more than the equations: {} and {}", old, new)
                matched_pairs.add((old, new))
                pairs.extend(zip(old.args, new.args, strict=True))
        return (
            create_theorem([*equations, before], after)
            if before.is_formula
            else create_theorem(equations, eq(before, after))
        )


class Axiom(Step, frozen=True, kw_only=True, tag="axiom"):
    """An instance of one of `AXIOMS`."""

    name: str
    values: tuple[int, ...] = ()

    @property
    def minimum_format(self) -> int:
        return FORMAT_2 if self.name in ("pi_above", "pi_below") else FORMAT_1

    def apply_rule(self, scope: ProofScope) -> Theorem:
        require(self.name in AXIOMS, "there is no axiom {!r}", self.name)
        hypotheses, conclusion = AXIOMS[self.name]
        values = dict(zip(PARAMETERS, map(scope.get_term, self.values), strict=False))
        return create_theorem(
            (substitute_variables(formula, values) for formula in hypotheses), substitute_variables(conclusion, values)
        )


# Arithmetic


def list_integer_atoms(root: Term) -> list[Term]:
    """The subterms from which `root` is built by integer numerals, sums, products and natural powers."""

    def is_integer_preserving(term: Term) -> bool:
        exponent = get_integer_value(term.args[1]) if term.op == Op.POW else None
        return (
            term.op in (Op.ADD, Op.MUL)
            or get_integer_value(term) is not None
            or (exponent is not None and exponent >= 0)
        )

    return [term for term in list_subterms([root], is_integer_preserving) if not is_integer_preserving(term)]


class Integer(Step, frozen=True, kw_only=True, tag="integer"):
    """A term is an integer if its `list_integer_atoms` are."""

    term: int

    def apply_rule(self, scope: ProofScope) -> Theorem:
        term = scope.get_term(self.term)
        return create_theorem(map(is_integer, list_integer_atoms(term)), is_integer(term))


class Product(Record, frozen=True, array_like=True):
    """A positive `weight`, times the square of `root`, times (right - left) of each inequality."""

    weight: int
    root: int
    inequalities: tuple[int, ...]


class Multiple(Record, frozen=True, array_like=True):
    """Any term, times (right - left) of an equation."""

    factor: int
    equation: int


class _AlgebraicStep(Step, frozen=True, kw_only=True):
    conclusion: int
    multiples: tuple[Multiple, ...] = ()
    nonzero: tuple[int, ...] = ()  # the permitted divisors

    def _add_multiples(self, scope: ProofScope, summands: list[Term]) -> tuple[Term, list[Term], list[Term]]:
        """`summands` plus the multiples, the nonzero terms, and the hypotheses that both need."""
        equations = [scope.get_formula(multiple.equation) for multiple in self.multiples]
        factors = [scope.get_term(multiple.factor) for multiple in self.multiples]
        zeros = [factor * _subtract_sides(equation, Op.EQ) for factor, equation in zip(factors, equations, strict=True)]
        nonzero = list(map(scope.get_term, self.nonzero))
        return make_term(Op.ADD, *summands, *zeros), nonzero, [*equations, *(ne(term, 0) for term in nonzero)]


class Identity(_AlgebraicStep, frozen=True, kw_only=True, tag="identity"):
    """left = right, as (left - right) plus multiples of equations is identically 0."""

    def apply_rule(self, scope: ProofScope) -> Theorem:
        conclusion = scope.get_formula(self.conclusion)
        total, nonzero, hypotheses = self._add_multiples(scope, [-_subtract_sides(conclusion, Op.EQ)])
        require(evaluate_constant(total, nonzero) == 0, "the two sides are not identical: {}", conclusion)
        return create_theorem(hypotheses, conclusion)


class Polynomial(_AlgebraicStep, frozen=True, kw_only=True, tag="polynomial"):
    """The hypotheses and the negated conclusion are contradictory: non-negative products and multiples of
    equations sum identically to a negative number, or to 0 although one product is positive.
    """

    products: tuple[Product, ...] = ()

    def apply_rule(self, scope: ProofScope) -> Theorem:
        conclusion = scope.get_formula(self.conclusion)
        summands, used, has_positive_product = [], [], False
        for product in self.products:
            weight = scope.get_term(product.weight)
            require(get_rational(weight) > 0, "a weight is not positive: weight={}", weight)
            root, inequalities = scope.get_term(product.root), list(map(scope.get_formula, product.inequalities))
            gaps = (_subtract_sides(inequality, Op.LT, Op.LE) for inequality in inequalities)
            summands.append(make_term(Op.MUL, weight, root, root, *gaps))
            used += inequalities
            has_positive_product |= bool(root.value) and all(inequality.op == Op.LT for inequality in inequalities)
        total, nonzero, hypotheses = self._add_multiples(scope, summands)
        value = evaluate_constant(total, nonzero)
        is_contradiction = value is not None and (value < 0 or (value == 0 and has_positive_product))
        require(is_contradiction, "the products do not sum to a contradiction: their sum is {}", total)
        return create_theorem({*used, *hypotheses} - {negation(conclusion)}, conclusion)


# Analysis


class Enclose(Step, frozen=True, kw_only=True, tag="enclose"):
    """An inequality holds on a rational box, by interval arithmetic on each of its cells.

    `splits` lists the cells depth first: the index of the variable to halve, or -1 for a leaf.
    """

    conclusion: int
    box: tuple[tuple[str, int, int], ...] = ()
    splits: tuple[int, ...] = (-1,)
    precision: int = 64

    def apply_rule(self, scope: ProofScope) -> Theorem:
        conclusion = scope.get_formula(self.conclusion)
        root_box = {name: (scope.get_rational(low), scope.get_rational(high)) for name, low, high in self.box}
        require(all(low <= high for low, high in root_box.values()), "the box is empty: box={}", root_box)
        require(
            2 <= self.precision <= MAX_PRECISION,
            "the precision is out of range: precision={}, expected 2..{}",
            self.precision,
            MAX_PRECISION,
        )
        require(
            len(root_box) <= MAX_DIMENSIONS,
            "the box has too many dimensions: {}, maximum {}",
            len(root_box),
            MAX_DIMENSIONS,
        )
        names = list(root_box)
        gap = LowerBound(_subtract_sides(conclusion, Op.LT, Op.LE), names)
        if len(self.splits) * gap.operation_count * (1 + self.precision // 128) > MAX_OPERATIONS:
            raise SizeLimitError(
                f"an enclosure takes too much work: {len(self.splits)} cells of {gap.operation_count} operations"
            )
        cells: list[tuple[Box, int]] = [(root_box, 0)]
        with use_precision(self.precision):
            for split in self.splits:
                require(cells, "there are more splits than cells: {} splits", len(self.splits))
                cell, depth = cells.pop()
                if split == -1:
                    require(
                        gap.is_positive(cell, conclusion.op == Op.LT),
                        "a cell's enclosure does not show it: {} on cell={}",
                        conclusion,
                        cell,
                    )
                else:
                    require(depth < MAX_BISECTIONS, "the cells are too fine: depth={} is the maximum", depth)
                    cells += [(half, depth + 1) for half in bisect_box(cell, get_item(names, split, "variable"))[::-1]]
        require(not cells, "the cells do not cover the box: {} cells remain", len(cells))
        bounds = ((low, variable(name), high) for name, (low, high) in root_box.items())
        return create_theorem((side for low, x, high in bounds for side in (le(low, x), le(x, high))), conclusion)


class Monotone(Step, frozen=True, kw_only=True, tag="monotone"):
    """The mean value theorem: a function that is continuous on [low, high], with a non-negative
    derivative inside, is no larger at `low`; with a positive one, and low < high, it is smaller.

    `premises` prove the conditions of `list_regularity_conditions`, in order, and last the derivative's sign. The
    variable stands in their hypotheses only to say that it is in the interval.
    """

    function: int
    variable: str
    low: int
    high: int
    strict: bool
    premises: tuple[int, ...]

    def apply_rule(self, scope: ProofScope) -> Theorem:
        function, low, high = scope.get_term(self.function), scope.get_term(self.low), scope.get_term(self.high)
        name, x, compare = self.variable, variable(self.variable), lt if self.strict else le
        closed, interior = {le(low, x), le(x, high)}, {lt(low, x), lt(x, high)}
        continuous, smooth = list_regularity_conditions(function, name)
        requirements = [(condition, closed) for condition in continuous]
        requirements += [(condition, interior) for condition in [*smooth, compare(0, derivative(function, name))]]
        premises = list(map(scope.get_theorem, self.premises))
        require(
            len(premises) == len(requirements),
            "a condition of the mean value theorem is missing: {} premises, expected {}",
            len(premises),
            len(requirements),
        )
        hypotheses = {compare(low, high)}
        for premise, (condition, interval) in zip(premises, requirements, strict=True):
            require(
                premise.conclusion is condition,
                "a premise is not the condition that is needed: {}, expected {}",
                premise.conclusion,
                condition,
            )
            hypotheses |= premise.hypotheses - interval
        for formula in hypotheses:
            require(name not in formula.variables, "variable={!r} is not arbitrary: it occurs in {}", name, formula)
        return create_theorem(
            hypotheses, compare(*(substitute_variables(function, {name: end}) for end in (low, high))), premises
        )


def create_induction_hypothesis(hypotheses: list[Term], conclusion: Term, name: str, values: dict[str, Term]) -> Term:
    """That a statement holds at `values`, should they make the variable `name` smaller."""
    negated_hypotheses = (negation(substitute_variables(formula, values)) for formula in hypotheses)
    smaller = lt(values.get(name, variable(name)), variable(name))
    return either(negation(smaller), *negated_hypotheses, substitute_variables(conclusion, values))


class Induction(Step, frozen=True, kw_only=True, tag="induction"):
    """Strong induction on a variable that the hypotheses make a non-negative integer.

    The premise may use the `create_induction_hypothesis` at each of `instances`, which may change any variable.
    """

    variable: str
    hypotheses: tuple[int, ...]
    instances: tuple[dict[str, int], ...]
    premise: int

    def apply_rule(self, scope: ProofScope) -> Theorem:
        premise, n = scope.get_theorem(self.premise), variable(self.variable)
        hypotheses = list(map(scope.get_formula, self.hypotheses))
        require(
            {is_integer(n), le(0, n)} <= set(hypotheses), "the variable is not a non-negative integer: variable={}", n
        )
        induction_hypotheses = (
            create_induction_hypothesis(hypotheses, premise.conclusion, self.variable, _resolve_terms(scope, values))
            for values in self.instances
        )
        undischarged = premise.hypotheses.difference(hypotheses, induction_hypotheses)
        require(not undischarged, "the inductive step assumes something more: {}", undischarged)
        return create_theorem(hypotheses, premise.conclusion, [premise])


class Unfold(Step, frozen=True, kw_only=True, tag="unfold"):
    """The definition of a recursion, or of `defined` for one, at its `start` or at its last `step`.
    The case `back` is the converse of `step` for `defined`.
    """

    node: int
    case: Literal["start", "step", "back"]

    def apply_rule(self, scope: ProofScope) -> Theorem:
        node = scope.get_node(self.node)
        value, conditions = unfold_last_step(node)
        low, high, start = node.args[:3]
        if self.case == "start":
            return create_theorem([lt(high, low)], node if node.is_formula else eq(node, start))
        if not node.is_formula:
            require(self.case == "step", "only `defined` has a converse: case={!r}, node={}", self.case, node)
            return create_theorem([le(low, high)], eq(node, value))
        if self.case == "step":
            return create_theorem([le(low, high), *conditions], node)
        return create_theorem([le(low, high), node], negation(either(*map(negation, conditions))))


# External results


class Cite(Step, frozen=True, kw_only=True, tag="cite"):
    """The conclusion with index `part` of the earlier `statement`, which is proved or assumed."""

    statement: int
    part: int

    def apply_rule(self, scope: ProofScope) -> Theorem:
        return get_item(get_item(scope.citable, self.statement, "statement"), self.part, "established part")


class Trust(Step, frozen=True, kw_only=True, tag="trust"):
    """The hypotheses are contradictory, according to a solver. Every dependent theorem lists the solver in `trusts`."""

    solver: Literal["z3"]
    hypotheses: tuple[int, ...]

    def apply_rule(self, scope: ProofScope) -> Theorem:
        return replace(create_theorem(map(scope.get_formula, self.hypotheses), FALSE), trusts=frozenset([self.solver]))


AnyStep = (
    Logic | Cases | Substitute | Equality | Axiom | Integer | Identity | Polynomial
    | Enclose | Monotone | Induction | Unfold | Cite | Trust
)  # fmt: skip


def _resolve_terms(scope: ProofScope, indices: dict[str, int]) -> dict[str, Term]:
    return {name: scope.get_term(index) for name, index in indices.items()}


def _subtract_sides(formula: Term, *relations: Op) -> Term:
    """Right side minus left side."""
    if formula.op not in relations:
        raise Rejected(f"a formula with {' or '.join(relations)} is needed, got {format_value(formula)}")
    return formula.args[1] - formula.args[0]
