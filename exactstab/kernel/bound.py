"""Certificates for generalization bounds: each stated value is one side of a statement that is proved.

Tail(n, gamma, x) is the largest Pr[error >= x] for a gamma-stable function into [0, 1], so a bound b is the
statement that Tail is at most delta for every x > b. Losses in a range of another width are divided by it.
What the unknown functions mean is in the assumptions, which must be those of `bound_assumptions`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from flint import arb, fmpq

from exactstab.kernel.bound_assumptions import ASSUMPTIONS, check_assumption
from exactstab.kernel.certificate import Certificate, Record, get_minimum_format
from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.scripts import (
    Bindings,
    CheckedStatement,
    Declaration,
    ScriptsCertificate,
    StatementEvidence,
)
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import (
    ONE,
    Op,
    Term,
    get_integer_value,
    get_rational,
    le,
    log,
    lt,
    make_term,
    number,
    variable,
)
from exactstab.kernel.threads import use_precision

ALGORITHMS = {  # the arguments of Stability_<name> and Suboptimality_<name>
    "erm": ("n", "lipschitz", "strong_convexity"),
    "regularised_erm": ("n", "lipschitz", "regularisation", "radius"),
    "gradient_descent": ("n", "lipschitz", "smoothness", "step", "steps", "radius"),
    "descent_with_rates": ("lipschitz", "smoothness", "largest_step", "rate_norm"),
    "shuffled_sgd": ("lipschitz", "smoothness", "step", "smallest_batch", "passes"),
    "sgd_with_replacement": ("lipschitz", "smoothness", "step", "batch", "steps", "uses"),
    "private_prediction": ("epsilon", "width"),
}
_RULES_FOR_D = {
    "Scaling", "Monotonicity", "Disjoint blocks", "Lemma 3.4", "Range reduction", "Range", "McDiarmid",
}  # fmt: skip
_ALLOWED_ASSUMPTIONS = {  # the statement that gives a bound rests on some of these assumptions, and on no other
    "paper": {"Closed form"},
    "recursion": {"Leave-one-out", *_RULES_FOR_D},
    "bousquet_elisseeff": {"Block bound"},
    "feldman_vondrak_2018": {"Block bound", "Error at most 1"},
    "bousquet_klochkov_zhivotovskiy": {"Moment bound"},
    "blocks": {"Block bound"},
    "variance": {"Variance bound"},
    "trivial": {"Error at most 1"},
}
BOUNDS = tuple(_ALLOWED_ASSUMPTIONS)
X = variable("x")
MAX_COUNT = 10**40

_COMMON_PARAMETERS = ("n", "gamma", "delta", "low", "high")
_DECIMAL_PATTERN = re.compile(r"([0-9]{1,200})(?:\.([0-9]{1,200}))?(?:e(-?[0-9]{1,3}))?")
_PRECISION = 384
_BINOMIAL_TERMS = 1000


@dataclass(frozen=True)
class BoundSetting:
    """The numbers of a bound, and the statements that it requires."""

    algorithm: str | None
    values: Mapping[str, Term]

    @property
    def width(self) -> Term:
        low, high = self.values["low"], self.values["high"]
        if low.value is not None and high.value is not None:
            return number(high.value - low.value)
        return high - low

    @property
    def confidence(self) -> Term:
        """delta minus beta, the probability of a run that may be unstable (Theorem 4.5)."""
        return self.values["delta"] - self.values["beta"] if "beta" in self.values else self.values["delta"]

    def scale_term(self, term: Term) -> Term:
        return term if self.width is ONE else term / self.width

    def create_error_statement(self, bound: Term) -> Statement:
        return self._create_tail_statement("Tail", bound)

    def create_excess_statement(self, bound: Term) -> Statement:
        return self._create_tail_statement("Excess", bound, self.scale_term(self.values["suboptimality"]))

    def _create_tail_statement(self, function: str, bound: Term, *extra_arguments: Term) -> Statement:
        tail = make_term(
            Op.APPLY, self.values["n"], self.scale_term(self.values["gamma"]), *extra_arguments, X, label=function
        )
        return Statement((lt(self.scale_term(bound), X),), (le(tail, self.confidence),))

    def create_algorithm_term(self, function: Literal["Stability", "Suboptimality"]) -> Term:
        parameters = {**self.values, "width": self.width}
        arguments = (parameters[name] for name in ALGORITHMS[str(self.algorithm)])
        return make_term(Op.APPLY, *arguments, label=f"{function}_{self.algorithm}")

    def is_vacuous(self, bound: fmpq) -> bool:
        return not _is_below(number(bound), self.width)

    def derive_stated_values(self, bounds: Mapping[str, str]) -> dict[str, object]:
        """The values of a certificate that follow from its setting and its bounds."""
        formatted = {name: format_term(term) for name, term in self.values.items()}
        min_bound = min(map(parse_decimal, bounds.values()))
        return {
            **{name: formatted.pop(name) for name in ("n", "gamma", "delta")},
            "loss_range": (formatted.pop("low"), formatted.pop("high")),
            "target": formatted.pop("target", None),
            "parameters": formatted,
            "best": next(name for name in BOUNDS if name in bounds and parse_decimal(bounds[name]) == min_bound),
            "vacuous": self.is_vacuous(min_bound),
            "reached": min_bound <= get_rational(self.values["target"]) if "target" in self.values else None,
        }


def get_published_formulas(n: Term, gamma: Term, delta: Term) -> dict[str, Term]:
    """The bounds of Bousquet and Elisseeff (2002) and of Feldman and Vondrák (2018), for losses in [0, 1].

    Both are derived from the block bound, which may be smaller, so no assumption fixes their values.
    """
    half = fmpq(1, 2)
    return {
        "bousquet_elisseeff": gamma + (gamma * 2 * n + 1) * (log(number(2) / delta) / (n * 2)) ** half,
        "feldman_vondrak_2018": ((gamma * 2 + ONE / n) * log(number(8) / delta)) ** half * 8,
    }


def get_statement_name(name: str) -> str:
    """The name of the statement that gives one of `BOUNDS`."""
    return f"The bound `{name}`"


def parse_decimal(literal: str) -> fmpq:
    parts = _DECIMAL_PATTERN.fullmatch(literal)
    if not parts:
        raise Rejected(f"a bound is not a decimal: {literal!r:.200}")
    digits, fraction_digits, exponent = parts.groups("")
    return int(digits + fraction_digits) * fmpq(10) ** (int(exponent or 0) - len(fraction_digits))


def bound_overuse_probability(n: int, batch: int, steps: int, uses: int) -> arb:
    """At least n Pr[Binomial(steps, batch/n) > uses], which bounds the chance that some sample is in more
    than `uses` batches. The ratios of terms decrease, so a geometric series bounds those that are not summed.
    """
    if uses >= steps or batch == n:
        return arb(0 if uses >= steps else n)
    with use_precision(_PRECISION):
        odds, first = arb(fmpq(batch, n - batch)), uses + 1
        log_binomial = arb(steps + 1).lgamma() - arb(first + 1).lgamma() - arb(steps - first + 1).lgamma()
        term, total = (log_binomial + first * odds.log() - steps * odds.log1p()).exp(), arb(0)
        for j in range(first, first + _BINOMIAL_TERMS):
            ratio = odds * (steps - j) / (j + 1)
            if ratio < 1 and (term * 2**40 < total or j in (steps, first + _BINOMIAL_TERMS - 1)):
                return (n * (total + term / (1 - ratio))).upper()
            total, term = total + term, term * ratio
    return arb(n)


def _is_below(left: Term, right: Term) -> bool:
    """True only if left < right."""
    if left.value is not None and right.value is not None:
        return left.value < right.value
    difference = enclose_term(right - left, _PRECISION)
    return difference is not None and difference[0] > 0


def _check_statement(checked: CheckedStatement) -> None:
    """Require a released assumption, or a lemma that the kernel has replayed in full."""
    declaration, role_and_status = checked.declaration, (checked.declaration.role, checked.entry.status)
    is_established = checked.parts and role_and_status in (("assumption", "assumed"), ("lemma", "proved"))
    require(
        is_established,
        "a statement is no proved or assumed formula: name={!r}, (role, status)={}",
        declaration.name,
        role_and_status,
    )
    require(not checked.judgement.trusts, "{!r} trusts a solver, which a bound may not", declaration.name)
    if declaration.role == "assumption":
        check_assumption(checked)
    else:
        is_attributed = declaration.name in ASSUMPTIONS or declaration.source or declaration.note
        require(not is_attributed, "the lemma {!r} has an assumption's name, source or note", declaration.name)


class BoundInput(Record, frozen=True, kw_only=True):
    values: Bindings
    sought: Literal["n", "gamma"] | None  # what was searched for; nothing is claimed of the search


class BoundEvidence(Record, frozen=True, kw_only=True):
    statements: tuple[Declaration, ...]
    proofs: tuple[StatementEvidence, ...]


class BoundCertificate(Certificate, frozen=True, kw_only=True, dict=True, tag="bound"):
    """With probability at least 1 - delta, the estimation error is at most each of `bounds`."""

    n: str
    gamma: str
    delta: str
    loss_range: tuple[str, str]
    algorithm: str | None
    parameters: dict[str, str]
    bounds: dict[str, str]
    best: str
    vacuous: bool
    excess_loss: str | None
    target: str | None
    reached: bool | None
    assumes: tuple[str, ...]
    seconds: float
    input: BoundInput
    evidence: BoundEvidence

    @property
    def settled(self) -> bool:
        return self.reached is not False

    @property
    def minimum_format(self) -> int:
        return get_minimum_format(self.input.values, *self.evidence.statements, *self.evidence.proofs)

    @cached_property
    def setting(self) -> BoundSetting:
        values = self.input.values.read_bindings()
        require(
            self.algorithm is None or self.algorithm in ALGORITHMS,
            "the algorithm is unknown: algorithm={!r}",
            self.algorithm,
        )
        expected = {*_COMMON_PARAMETERS, *ALGORITHMS.get(str(self.algorithm), ())} - {"width"}
        expected |= {"beta"} if self.algorithm == "sgd_with_replacement" else set()
        expected |= {"suboptimality"} if self.algorithm and self.excess_loss is not None else set()
        expected |= {"target"} if self.input.sought else set()
        require(
            set(values) == expected,
            "the values do not match the algorithm and what is stated: {}, expected {}",
            set(values),
            expected,
        )
        for name, value in values.items():
            require(enclose_term(value, _PRECISION), "a value is not a number: {}={}", name, value)
        require(
            _is_below(values["low"], values["high"]),
            "the range of the loss is empty: low={}, high={}",
            values["low"],
            values["high"],
        )
        require((get_integer_value(values["n"]) or 0) >= 1, "n is not a positive integer: n={}", values["n"])
        require(
            not _is_below(ONE, values["delta"]) and values["delta"] is not ONE,
            "delta is not below 1: delta={}",
            values["delta"],
        )
        require(
            not (self.algorithm and self.input.sought == "gamma"),
            "an algorithm's gamma is not sought: algorithm={!r}",
            self.algorithm,
        )
        return BoundSetting(self.algorithm, values)

    @cached_property
    def checked(self) -> list[CheckedStatement]:
        statements, proofs = self.evidence.statements, self.evidence.proofs
        scripts = ScriptsCertificate(format=self.format, statements=(), seconds=0, input=statements, evidence=proofs)
        return scripts.checked

    def find_proof(self, statement: Statement, subject: str, name: str | None = None) -> CheckedStatement:
        for checked in self.checked:
            entry = checked.entry
            if checked.statement == statement and entry.status == "proved" and name in (None, entry.name):
                return checked
        raise Rejected(f"{subject} is not what any proved statement says")

    def get_bound_proof(self, name: str) -> CheckedStatement:
        """The statement that gives one of `bounds`. The statement of another bound is rejected, even if true."""
        statement = self.setting.create_error_statement(number(parse_decimal(self.bounds[name])))
        checked = self.find_proof(statement, f"the bound `{name}`", get_statement_name(name))
        sources = set(checked.entry.assumes)
        require(
            sources and sources <= _ALLOWED_ASSUMPTIONS[name],
            "the bound `{}` has another source: it assumes {}",
            name,
            sources,
        )
        return checked

    def get_stability_proof(self) -> CheckedStatement:
        claim = le(self.setting.create_algorithm_term("Stability"), self.setting.values["gamma"])
        return self.find_proof(Statement((), (claim,)), "`gamma`")

    def get_excess_loss_proofs(self) -> list[CheckedStatement]:
        """Of the suboptimality and of `excess_loss`; none if that is not stated."""
        if self.excess_loss is None:
            return []
        setting = self.setting
        claim = le(setting.create_algorithm_term("Suboptimality"), setting.values["suboptimality"])
        return [
            self.find_proof(Statement((), (claim,)), "the suboptimality"),
            self.find_proof(setting.create_excess_statement(number(parse_decimal(self.excess_loss))), "`excess_loss`"),
        ]

    @property
    def is_conditional(self) -> bool:
        return True

    def replay_evidence(self, time_limit: float) -> list[str]:
        setting = self.setting
        require(
            self.bounds and set(self.bounds) <= set(BOUNDS),
            "a bound is missing or unknown: bounds={}",
            list(self.bounds),
        )
        for name in self.bounds:
            self.get_bound_proof(name)
        omitted = set(BOUNDS) - set(self.bounds)
        if not _is_below(setting.confidence, make_term(Op.EXP, number(-1))):
            omitted.discard("paper")
        require(not omitted, "a bound is left out within its range: {}", omitted)
        for checked in self.checked:
            _check_statement(checked)
        self._check_published_formulas(setting)
        self.check_stated(**setting.derive_stated_values(self.bounds))
        if self.algorithm:
            self._check_algorithm(setting)
        else:
            require(
                self.excess_loss is None, "only an algorithm has an excess loss: excess_loss={!r}", self.excess_loss
            )
        assumed = tuple(checked.entry.name for checked in self.checked if checked.entry.status == "assumed")
        self.check_stated(assumes=assumed)
        require(len(set(assumed)) == len(assumed), "an assumption is listed twice: assumes={}", assumed)
        return []

    def _check_published_formulas(self, setting: BoundSetting) -> None:
        n, gamma = setting.values["n"], setting.scale_term(setting.values["gamma"])
        for name, formula in get_published_formulas(n, gamma, setting.confidence).items():
            stated = setting.scale_term(number(parse_decimal(self.bounds[name])))
            require(
                not _is_below(stated, formula),
                "the bound `{}` is below its published formula: {} < {}",
                name,
                stated,
                formula,
            )

    def _check_algorithm(self, setting: BoundSetting) -> None:
        values = setting.values
        self.get_stability_proof()
        self.get_excess_loss_proofs()
        if "smallest_batch" in values:
            require(
                get_rational(values["smallest_batch"]) <= get_rational(values["n"]),
                "a batch is larger than n: smallest_batch={}, n={}",
                values["smallest_batch"],
                values["n"],
            )
        if "beta" in values:
            n, batch, steps, uses = (get_integer_value(values[name]) or 0 for name in ("n", "batch", "steps", "uses"))
            in_range = 1 <= batch <= n <= MAX_COUNT and 1 <= uses <= steps <= MAX_COUNT
            require(
                in_range,
                "the counts of the batches are out of range: n={}, batch={}, steps={}, uses={}",
                n,
                batch,
                steps,
                uses,
            )
            with use_precision(_PRECISION):
                covered = bound_overuse_probability(n, batch, steps, uses) <= arb(get_rational(values["beta"]))
            require(
                covered,
                "beta is below the chance that a sample is used more often: beta={}, uses={}",
                values["beta"],
                uses,
            )
