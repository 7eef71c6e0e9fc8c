"""A context: hypotheses in normal form, what has been proved from them, and samples that satisfy them."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from math import inf
from typing import Any

from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Op, SizeLimitError, Term, eq, substitute_variables, variable
from exactstab.prover.algebra.branches import find_undecided_atoms
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.polynomials import Poly, Quotient
from exactstab.prover.algebra.samples import SAMPLE_COUNT, Samples, draw_samples
from exactstab.prover.algebra.side_conditions import SideConditionProver
from exactstab.prover.algebra.signs import SignFact, derive_false, derive_nonzero, make_sign_formula
from exactstab.prover.algebra.terms import select_scalar
from exactstab.prover.builder.derived import chain_equations
from exactstab.prover.builder.facts import Fact, assume_formula, get_conclusions, prove_by_logic
from exactstab.prover.search.steps import Cost, StepCounter

_SIDE_CONDITION_BUDGETS = frozendict({1: 2.0, 2: 1.0, 3: 0.3})
"""The budget for a side condition, such as a denominator's sign, by nesting depth. A deeper one gets 0."""


@dataclass(frozen=True)
class NormalForm:
    """`fact` says that a term equals `value`, whose denominators are `nonzero`."""

    value: Quotient
    fact: Fact
    nonzero: tuple[Fact, ...] = ()

    def prepend_equation(self, equation: Fact) -> NormalForm:
        """The same normal form, for a term that `equation` shows equal to this one."""
        return NormalForm(self.value, chain_equations(equation, self.fact), self.nonzero)


@dataclass
class Search:
    """The state that all contexts of one proof search share."""

    steps: StepCounter
    context_type: type[Context]
    used_names: set[str] = field(default_factory=set)
    """Variable names in use."""
    root_contexts: dict[frozenset[Term], Context] = field(default_factory=dict)
    side_condition_depth: int = 0
    """The nesting depth of the side condition that is being proved; 0 outside any."""
    open_goals: list[tuple[float, Context, Poly, bool]] = field(default_factory=list)
    """The budget, context, polynomial and strictness of each goal that failed, side conditions apart."""
    extensions: dict[type, Any] = field(default_factory=dict)
    """The state that a family of tactics keeps between goals, by its class."""

    def get_context(self, assumed: Sequence[Term]) -> Context:
        """The context whose hypotheses are exactly `assumed`."""
        key = frozenset(assumed)
        if key not in self.root_contexts:
            self.root_contexts[key] = self.context_type(
                self, [assume_formula(formula) for formula in dict.fromkeys(assumed)]
            )
        return self.root_contexts[key]

    def get_scalar_context(self, hypotheses: Sequence[Term]) -> Context:
        """The context of the hypotheses that have no recursion or unknown function."""
        self.used_names.update(name for formula in hypotheses for name in formula.variables)
        return self.get_context(sorted(select_scalar(hypotheses), key=lambda f: f.size))

    def get_statement_context(self, statement: Statement) -> Context:
        """The context of the scalar hypotheses. Small ones are added first, as their signs simplify the others."""
        self.used_names.update(statement.variables)
        given = Statement(tuple(sorted(statement.hypotheses, key=lambda f: f.size)), ()).given
        return self.get_context(select_scalar(given))

    def run_side_condition_search[Value](self, work: Callable[[float], Value], min_budget: float = 0) -> Value:
        """Call `work` with the budget for a side condition, or with `min_budget` if that is larger."""
        self.side_condition_depth += 1
        try:
            return work(max(min_budget, _SIDE_CONDITION_BUDGETS.get(self.side_condition_depth, 0.0)))
        finally:
            self.side_condition_depth -= 1

    @cached_property
    def bound_variable(self) -> Term:
        """The intermediate point of the mean value theorem. It occurs in no context, so all proofs share it."""
        return self.create_variable("xi")

    def create_variable(self, stem: str) -> Term:
        names = (f"{stem}_{index}" if index else stem for index in count())
        name = next(name for name in names if name not in self.used_names)
        self.used_names.add(name)
        return variable(name)


class Context(SideConditionProver):
    """A `budget` bounds the depth of a search; 0 allows only steps that leave no subgoal.

    The normal form and the tactics depend on this class, so `ProofContext` connects it to them.
    """

    def __init__(
        self,
        search: Search,
        sources: Sequence[Fact],
        parent: Context | None = None,
        rewrites: dict[Term, Fact] | None = None,
        seed_samples: Samples | None = None,
    ) -> None:
        self.search, self._parent, self._seed_samples = search, parent, seed_samples
        inherited = parent.sources if parent else []
        first = [fact for fact in sources if rewrites and fact.conclusion.size <= 3]  # a new variable's sign
        self.sources: list[Fact] = [*first, *inherited, *(fact for fact in sources if fact not in first)]
        self.facts = {fact.conclusion: fact for fact in self.sources}
        self.rewrites: dict[Term, Fact] = (parent.rewrites if parent else {}) | (rewrites or {})
        """For each eliminated variable or atom, the equation that defines it."""
        self.solved_equations: set[Term] = set(parent.solved_equations) if parent else set()
        """The equations that were solved to eliminate a variable."""
        self.contradiction: Fact | None = parent.contradiction if parent else None
        self.sign_facts: list[SignFact] = list(parent.sign_facts) if parent else []
        self.nonzero: dict[Poly, Fact] = dict(parent.nonzero) if parent else {}
        self.nonzero_hypotheses: list[Poly] = list(parent.nonzero_hypotheses) if parent else []
        """The polynomials that the hypotheses state to be nonzero."""
        self._proved: dict[Poly, SignFact] = dict(parent._proved) if parent else {}
        self._failed: dict[tuple[Poly, bool], float] = {}
        self._memo: dict[Any, Any] = {}
        changes_form = rewrites or any(find_undecided_atoms(sign_fact.poly.term) for sign_fact in self.sign_facts)
        self._add_hypotheses(None if changes_form else sources)

    @abstractmethod
    def _normalize_term(self, term: Term) -> NormalForm: ...

    @abstractmethod
    def _add_hypothesis(self, fact: Fact) -> None: ...

    @abstractmethod
    def _prove_formula(self, formula: Term, budget: float) -> Fact | None: ...

    @abstractmethod
    def _apply_tactics(self, poly: Poly, strict: bool, budget: float) -> SignFact | None: ...

    def _add_hypotheses(self, sources: Sequence[Fact] | None) -> None:
        """Add `sources`, or with None rebuild from all hypotheses. An elimination triggers a rebuild."""
        eliminated = len(self.rewrites)
        if sources is None:
            self.sign_facts, self.nonzero_hypotheses, self._failed, self._memo = [], [], {}, {}
            self.__dict__.pop("samples", None)
        for fact in self.sources if sources is None else sources:
            try:
                self.search.run_side_condition_search(lambda _: self._add_hypothesis(fact))  # noqa: B023
            except NormalizationError, SizeLimitError:
                continue  # leaving out a hypothesis is always sound
            finally:
                self._failed.clear()
                self._memo = {key: value for key, value in self._memo.items() if isinstance(key, Term)}
            if len(self.rewrites) > eliminated:
                return self._add_hypotheses(None)
        return None

    def extend_with(self, *facts: Fact) -> Context:
        return self.get_cached(facts, lambda: type(self)(self.search, facts, self))

    def assume_case(self, formula: Term) -> Context:
        return self.get_cached(("case", formula), lambda: self.extend_with(assume_formula(formula)))

    def get_cached[Value](self, key: Any, compute: Callable[[], Value]) -> Value:
        if key not in self._memo:
            self._memo[key] = compute()
        value: Value = self._memo[key]
        return value

    @cached_property
    def samples(self) -> Samples:
        parent = self._parent
        if parent and len(parent.rewrites) == len(self.rewrites):
            kept = parent.samples.filter_by_formulas(get_conclusions(self.sources[len(parent.sources) :]))
            if kept.count >= min(SAMPLE_COUNT // 3, parent.samples.count):
                return kept
            self._seed_samples = kept
        constraints, spent = (
            list(get_conclusions(self.sources)),
            self.solved_equations | set(get_conclusions(self.rewrites.values())),
        )
        for atom, equation in self.rewrites.items():
            if atom.op == Op.VARIABLE:
                values = {atom.label: equation.conclusion.args[1]}
                constraints = [substitute_variables(f, values) for f in constraints if f not in spent]
                constraints = [f for f in constraints if f.op != Op.INT or f.args[0].op == Op.VARIABLE]
        constraints = [f for f in constraints if f.op != Op.EQ or f.args[0] is not f.args[1]]
        return draw_samples(constraints, self.search.steps, self._seed_samples)

    @property
    def sign_polys(self) -> list[Poly]:
        return [sign_fact.poly for sign_fact in self.sign_facts]

    def normalize_term(self, term: Term) -> NormalForm:
        """The term as a quotient of polynomials. Raises `NormalizationError` if a denominator might be 0."""
        return self.get_cached(term, lambda: self._normalize_term(term))

    def simplify_term(self, term: Term) -> Term:
        """The normal form as a term, without its proof."""
        return self.normalize_term(term).value.term

    def prove_side_condition(self, condition: Term, min_budget: float = 0) -> Fact | None:
        """A proof of a side condition."""
        return self.search.run_side_condition_search(lambda budget: self.prove_formula(condition, budget), min_budget)

    def prove_identity(self, left: Term, right: Term) -> Fact | None:
        """Prove `left = right` if both have the same normal form, with no search."""
        return self.prove_formula(eq(left, right), budget=-1)

    def prove_side_sign(self, poly: Poly, strict: bool, min_budget: float = 0) -> SignFact | None:
        return self.search.run_side_condition_search(lambda budget: self.prove_sign(poly, strict, budget), min_budget)

    def prove_formula(self, formula: Term, budget: float) -> Fact | None:
        """A proof of any formula."""
        if formula in self.facts:
            return self.facts[formula]
        if self.contradiction:
            return prove_by_logic(formula, self.contradiction)
        try:
            return self._prove_formula(formula, budget)
        except NormalizationError, SizeLimitError:
            return None

    def prove_sign(self, poly: Poly, strict: bool, budget: float) -> SignFact | None:
        """A proof that the polynomial is non-negative or, if `strict`, positive."""
        self.search.steps.add_steps(Cost.SIGN_GOAL)
        goal = poly.primitive
        sign_fact = self._proved.get(goal)
        if sign_fact is None or (strict and not sign_fact.strict):
            if self.contradiction:
                return SignFact(poly, prove_by_logic(make_sign_formula(goal, strict), self.contradiction))
            failed_budget = self._failed.get((goal, strict), -1.0)
            if failed_budget >= budget:
                return None
            self._failed[goal, strict] = inf  # no goal may be its own subgoal
            try:
                sign_fact = self._apply_tactics(goal, strict, budget)
                failed_budget = budget
            finally:
                self._failed[goal, strict] = failed_budget
            if sign_fact is None:
                return None
            self.record_sign(sign_fact)
        return SignFact(poly, sign_fact.fact)

    def is_proving(self, poly: Poly) -> bool:
        """Whether a goal on the sign of `poly` is on the search stack."""
        return any(self._failed.get((poly * sign, strict)) == inf for sign in (1, -1) for strict in (False, True))

    def record_sign(self, sign_fact: SignFact) -> None:
        earlier = self._proved.get(sign_fact.poly.primitive)
        if earlier is None or (sign_fact.strict and not earlier.strict):
            self._proved[sign_fact.poly.primitive] = sign_fact

    def look_up_sign(self, poly: Poly) -> SignFact | None:
        sign_fact = self._proved.get(poly.primitive)
        return sign_fact and SignFact(poly, sign_fact.fact)

    def determine_sign(self, poly: Poly) -> tuple[int, SignFact] | None:
        """(s, a proof of s * poly >= 0), strict if possible, with the budget of a side condition."""
        for sign in (1, -1):
            if (known := self.look_up_sign(poly * sign)) and known.strict:
                return sign, known
        for sign in (1, -1):
            if known := self.prove_side_sign(poly * sign, False):
                return sign, self.prove_side_sign(poly * sign, True) or known
        return None

    def restrict_hypotheses(self, sources: Sequence[Fact]) -> Context:
        """The context that has only these of the hypotheses, and the changes of variable among them."""
        rewrites = {atom: equation for atom, equation in self.rewrites.items() if equation in sources}
        return self.get_cached(
            ("among", *sources), lambda: type(self)(self.search, sources, None, rewrites, self.samples)
        )

    def get_normalized_hypotheses(self) -> list[Fact]:
        """The hypotheses in normal form: which variables are integers, what is not 0, and the `sign_facts`."""
        integers = [fact for fact in self.sources if fact.conclusion.op == Op.INT]
        nonzero = [self.nonzero[factor] for factor in self.nonzero_hypotheses]
        return [*integers, *nonzero, *(sign_fact.fact for sign_fact in self.sign_facts)]

    def require_nonzero(self, factor: Poly) -> Fact:
        if factor not in self.nonzero:
            signed = self.determine_sign(factor)
            if not signed or not signed[1].strict:
                raise NormalizationError
            self.nonzero.setdefault(factor, derive_nonzero(factor, signed[1]))
        return self.nonzero[factor]

    def prove_contradiction(self, budget: float) -> Fact | None:
        """A proof that the hypotheses contradict each other."""
        sign_fact = self.prove_sign(Poly.from_value(-1), False, budget)
        return sign_fact and derive_false(sign_fact)
