"""Claims f = O(g): a constant that is proved to work, or a path along which none does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice, product
from math import inf
from time import perf_counter

from flint import fmpq

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.kernel.logic.big_o import OrderCertificate, OrderEvidence, create_failure_statement
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.statements import Judgement, Statement, Status
from exactstab.kernel.logic.terms import (
    ONE,
    ZERO,
    SizeLimitError,
    Term,
    is_integer,
    negation,
    number,
    substitute_variables,
    variable,
)
from exactstab.prover.algebra.context import Search
from exactstab.prover.algebra.errors import StepLimitError
from exactstab.prover.algebra.terms import select_scalar
from exactstab.prover.builder.facts import exclude_from_outline, save_bindings, save_statement
from exactstab.prover.constants import LARGE_CONSTANTS, PROBE_STEPS, ConstantBisection
from exactstab.prover.refuter.points import satisfies_formulas
from exactstab.prover.refuter.scalar import ScalarRefuter
from exactstab.prover.search.decision import Decision
from exactstab.prover.search.proof_context import create_search
from exactstab.prover.search.scheduler import decide_statement
from exactstab.prover.search.steps import MILLION, Cost
from exactstab.prover.sums.estimates import approximate_by_integrals

_RELATIVE_TOLERANCE = fmpq(1, 40)  # the constant is lowered to within this fraction of a refuted one
_FIRST_ROUND_STEPS = 10 * MILLION
_MAX_PATHS, _MAX_PROVED_PATHS = 1500, 20
_LARGE_TRIALS, _SMALL_TRIALS = (10**3, 10**9), (3,)
"""Values of the constant at which a path is tested. Towers and long sums can be evaluated only at small ones."""
_STARTS = (1, 2, 3, 5, 10, 30, 100, 10**3, 10**6, 10**9)
_MARGIN = 3  # by which a claim must fail if its sums are only estimated
_PRECISION = 256
_ROUND_NUMBERS = [number(fmpq(value)) for value in ("1", "2", "1/2", "10", "1/10", "0", "-1")]

Path = dict[str, Term]


@dataclass(frozen=True)
class _OrderResult:
    status: Status
    judgement: Judgement
    constant: fmpq | None = None
    path: Path | None = None
    fails_from: int | None = None


def decide_order(statement: Statement, symbol: str, deadline: Deadline) -> OrderCertificate:
    """`statement` claims f <= c*abs(g), with the variable `symbol` for c."""
    start, saved = perf_counter(), save_statement(statement)
    bisection = ConstantBisection(statement, symbol, deadline, _RELATIVE_TOLERANCE)
    for step_limit in (_FIRST_ROUND_STEPS * 4**k for k in count()):
        found = (
            _refute_along_path(statement, symbol, _LARGE_TRIALS, deadline, 0.6 * step_limit)
            or _refute_along_path(statement, symbol, _SMALL_TRIALS, deadline, 0.2 * step_limit)
            or _prove_with_constant(bisection, 0.7 * step_limit)
        )
        if found.status != "unknown" or not bisection.discard_interrupted():
            break
    path = None if found.path is None else {name: format_term(value) for name, value in found.path.items()}
    return OrderCertificate(
        format=saved.minimum_format,
        status=found.status,
        symbol=symbol,
        constant=None if found.constant is None else str(found.constant),
        fails_from=None if path is None else str(found.fails_from),
        trusts=found.judgement.trusts,
        counterexample=found.judgement.counterexample if path is None else path,
        seconds=round(perf_counter() - start, 4),
        input=saved,
        evidence=OrderEvidence(proof=found.judgement.proof, path=save_bindings(found.path or {})),
    )


def _refute_along_path(
    statement: Statement, symbol: str, trials: tuple[int, ...], deadline: Deadline, step_limit: float
) -> _OrderResult | None:
    search = create_search(deadline, step_limit / 2)
    with suppress(DeadlineExceededError, RecursionError, StepLimitError, SizeLimitError):
        for path, first_failure in islice(
            _PathSearch(statement, symbol, trials, search).find_failing_paths(), _MAX_PROVED_PATHS
        ):
            failure = create_failure_statement(statement, symbol, path, number(first_failure))
            decision = decide_statement(failure, deadline, 0.8 * step_limit)
            for condition in decision.facts[:-1]:
                exclude_from_outline(condition)
            if (judgement := decision.check_in_kernel(failure)).status == "proved":
                return _OrderResult("refuted", judgement, path=path, fails_from=first_failure)
            if decision.interrupted_by:
                break
    return None


def _prove_with_constant(search: ConstantBisection, step_limit: float) -> _OrderResult:
    """Prove the claim with a large constant, which gets most of the steps, and then lower the constant."""
    one = fmpq(1)
    large_constant = None
    for constant in LARGE_CONSTANTS:
        if search.probe_value(constant, step_limit) not in ("refuted", "unknown"):
            large_constant = constant
            break
        if search.decisions[constant].interrupted_by:
            step_limit *= 0.3
    if search.list_values("proved"):
        search.run_bisection([one, one / 10], PROBE_STEPS)
    for constant in sorted(search.list_values("proved")):
        judgement = search.decisions[constant].check_in_kernel(search.instantiate_statement(constant))
        if judgement.status == "proved" and (constant == large_constant or not judgement.trusts):
            return _OrderResult("proved", judgement, constant)
    is_faulty = large_constant and search.probe_value(one, inf) in ("undefined", "vacuous")
    judgement = (search.decisions[one] if is_faulty else Decision("unknown")).check_in_kernel(
        search.instantiate_statement(one)
    )
    return _OrderResult(judgement.status, judgement)


class _PathSearch:
    """Paths on which each variable is constant, follows a bound, or tends to infinity, to 0 or to a bound."""

    def __init__(self, statement: Statement, symbol: str, trials: tuple[int, ...], search: Search) -> None:
        self._symbol, self._steps = symbol, search.steps
        self._names = [name for name in statement.variables if name != symbol]
        self._trials = trials
        scalar = Statement(tuple(select_scalar(statement.hypotheses)), ())
        context = search.get_statement_context(scalar)
        context.search.used_names.update(statement.variables)
        self._ends = ScalarRefuter(scalar, context).boundary_values
        (claim,) = statement.conclusions
        if (
            approximation := approximate_by_integrals(claim, context, context.search.create_variable("m"))
        ) is not claim:
            claim = substitute_variables(approximation, {symbol: variable(symbol) * _MARGIN})
        self._statement = Statement(statement.hypotheses, (claim,))

    def find_failing_paths(self) -> Iterator[tuple[Path, int]]:
        """The paths on which the claim fails numerically, simplest first, each with the first failing constant."""
        options = [self._list_coordinate_options(name) for name in self._names]
        choices = sorted(islice(product(*options), 100 * _MAX_PATHS), key=lambda row: sum(c for c, _ in row))
        for choice in choices[:_MAX_PATHS]:
            self._steps.add_steps(Cost.PATH)
            path = {name: value for name, (_, value) in zip(self._names, choice, strict=True)}
            for _ in self._names[1:]:
                path = {name: substitute_variables(value, path) for name, value in path.items()}
            closed = all(value.variables <= {self._symbol} for value in path.values())
            if closed and all(self._fails_at(path, c) for c in self._trials):
                if not self._satisfies_formulas(self._statement.goals[-1:], path, _LARGE_TRIALS[0]):
                    yield path, self._find_first_failure(path)

    def _find_first_failure(self, path: Path) -> int:
        last = self._trials[-1]
        for c in _STARTS:
            if c < last and all(self._fails_at(path, later) for later in (c, c + 1, min(2 * c, last))):
                return c
        return last

    def _list_coordinate_options(self, name: str) -> list[tuple[float, Term]]:
        """The candidate paths of the variable `name`, each with a cost."""
        c, two = variable(self._symbol), number(2)
        is_integral = is_integer(variable(name)) in self._statement.hypotheses
        growth_rates = list(enumerate([c + 1, c**2, c**5, two**c, two ** (c**2), two ** (c**5), two**two ** (c**3)]))
        ends = self._ends.get(name, [])
        points = [*(end for end in ends if not end.variables), *_ROUND_NUMBERS]
        options = [(0.1 * index, point) for index, point in enumerate(points)]
        options += [(0.5, end) for end in ends if end.variables]
        options += [(1.0 + cost, growth_rate) for cost, growth_rate in growth_rates]
        options += [(3.0 + cost, -growth_rate) for cost, growth_rate in growth_rates]
        for end in () if is_integral else dict.fromkeys([ZERO, *ends]):
            for cost, growth_rate in growth_rates:
                offset = ONE / growth_rate
                near = (offset, -offset) if end is ZERO else (end + offset, end - offset)
                options += [(1.0 + cost + (end is not ZERO), value) for value in near]
        own = [f for f in select_scalar(self._statement.given) if f.variables == {name}]
        return [
            (cost, value)
            for cost, value in options
            if value.variables - {c.label} or self._satisfies_formulas(own, {name: value}, self._trials[-1])
        ]

    def _satisfies_formulas(self, formulas: list[Term], path: Path, c: int) -> bool:
        return satisfies_formulas({**path, self._symbol: number(c)}, formulas, _PRECISION, self._steps)

    def _fails_at(self, path: Path, c: int) -> bool:
        *conditions, claim = self._statement.goals
        return self._satisfies_formulas([*self._statement.given, negation(claim), *conditions], path, c)
