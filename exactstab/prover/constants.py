"""Best constants: a value at which a claim is proved, and one close by at which it is refuted."""

from collections.abc import Iterable
from itertools import chain, count, pairwise, product, takewhile
from time import perf_counter

from flint import fmpq

from exactstab.errors import InputError
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.kernel.logic.claim import ConstantCertificate, ConstantEvidence
from exactstab.kernel.logic.statements import Statement, Status
from exactstab.kernel.logic.terms import is_integer, number, variable
from exactstab.prover.algebra.numerics import find_simplest_between
from exactstab.prover.builder.facts import save_statement
from exactstab.prover.search.decision import TIMEOUT_ADVICE, Decision
from exactstab.prover.search.scheduler import decide_statement
from exactstab.prover.search.steps import MILLION
from exactstab.results import Result
from exactstab.syntax import FormulaReader, Formulas, read_statement

LARGE_CONSTANTS = [fmpq(10) ** k for k in (1, 2, 3, 6, 12)]
_RELATIVE_TOLERANCE = fmpq(1, 10**4)  # the relative gap at which the search stops
PROBE_STEPS = 1.3 * MILLION


class BestConstant(Result[ConstantCertificate]):
    """`proved` and `refuted` are exact rationals, as text, or None. It is true when both were found."""

    @property
    def proved(self) -> str | None:
        return self.certificate.proved

    @property
    def refuted(self) -> str | None:
        return self.certificate.refuted

    def __bool__(self) -> bool:
        return self.certificate.settled


def best_constant(
    claim: Formulas,
    constant: object,
    given: Formulas = (),
    *,
    integers: object = (),
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> BestConstant:
    """Bracket the value of a constant at which a claim that is monotone in it becomes true.

    Each endpoint has its own certificate, so both are correct even if the claim is not monotone.

    Parameters
    ----------
    claim, given, integers, time_limit
        As for `prove`.
    constant
        The name of the variable to bracket.

    Returns
    -------
    BestConstant
        A value at which the claim is proved, and a nearby one at which it is refuted.

    Raises
    ------
    InputError
        If a formula is malformed or has two readings, or `constant` is not a variable of the statement.

    Examples
    --------
    >>> best_constant("x*(1 - x) <= c", "c").proved
    '1/4'
    """
    statement, reader = read_statement(claim, given, integers), FormulaReader()
    requested = reader.parse_name(constant)
    name = next((name for name in statement.variables if reader.spellings.canonicalize_name(name) == requested), None)
    if name is None:
        raise InputError(f"The statement has no variable {constant}. It has: {', '.join(statement.variables)}.")
    start, search = perf_counter(), ConstantBisection(statement, name, Deadline(time_limit))
    for step_limit in (PROBE_STEPS * 3**k for k in count()):
        proved_value, refuted_value = search.run_bisection(search.list_initial_values(), step_limit)
        if not search.discard_interrupted():
            break
    proved, refuted = (
        None if value is None else search.decisions[value].check_in_kernel(search.instantiate_statement(value))
        for value in (proved_value, refuted_value)
    )
    proved, refuted = (found if found and found.status != "unknown" else None for found in (proved, refuted))
    saved = save_statement(statement)
    return BestConstant(
        ConstantCertificate(
            format=saved.minimum_format,
            status="proved" if proved and refuted else "unknown",
            constant=name,
            proved=proved and str(proved_value),
            refuted=refuted and str(refuted_value),
            trusts=proved.trusts if proved else (),
            counterexample=refuted and refuted.counterexample,
            seconds=round(perf_counter() - start, 4),
            input=saved,
            evidence=ConstantEvidence(proved=proved and proved.proof, refuted=refuted and refuted.proof),
        ),
        TIMEOUT_ADVICE if search.timed_out and not (proved and refuted) else "",
    )


class ConstantBisection:
    """Bisection by simplest rationals, so that a best constant such as 1/8 is found exactly."""

    def __init__(
        self, statement: Statement, name: str, deadline: Deadline, tolerance: fmpq = _RELATIVE_TOLERANCE
    ) -> None:
        self._statement, self._name, self._deadline, self._tolerance = statement, name, deadline, tolerance
        self._is_integral = is_integer(variable(name)) in statement.hypotheses
        self.decisions: dict[fmpq, Decision] = {}

    def instantiate_statement(self, value: fmpq) -> Statement:
        return self._statement.substitute_values({self._name: number(value)})

    def list_values(self, status: Status) -> list[fmpq]:
        return [value for value, decision in self.decisions.items() if decision.status == status]

    def _find_closest_bracket(self) -> tuple[fmpq, fmpq] | None:
        pairs = product(self.list_values("proved"), self.list_values("refuted"))
        return min(pairs, key=lambda pair: abs(pair[0] - pair[1]), default=None)

    def probe_value(self, value: fmpq, step_limit: float) -> Status:
        if value not in self.decisions:
            self.decisions[value] = decide_statement(self.instantiate_statement(value), self._deadline, step_limit)
        return self.decisions[value].status

    @property
    def timed_out(self) -> bool:
        return not self._deadline.remaining

    def discard_interrupted(self) -> bool:
        """Forget the probes that a higher step limit may decide. False if none is worth repeating."""
        low, high = sorted(self._find_closest_bracket() or (-LARGE_CONSTANTS[-1], LARGE_CONSTANTS[-1]))
        limited = [x for x, d in self.decisions.items() if d.interrupted_by == "step_limit" and low <= x <= high]
        for value in limited:
            del self.decisions[value]
        return bool(limited) and not self.timed_out

    def run_bisection(self, starts: Iterable[fmpq], step_limit: float) -> tuple[fmpq | None, fmpq | None]:
        """Probe `starts` until one value is proved and one refuted, and then bisect between them."""
        for value in chain(
            takewhile(lambda _: not self._find_closest_bracket(), starts), iter(self._select_midpoint, None)
        ):
            if self.timed_out:
                break
            self.probe_value(value, step_limit)
        return self._find_closest_bracket() or (
            min(self.list_values("proved"), key=abs, default=None),
            max(self.list_values("refuted"), default=None),
        )

    def list_initial_values(self) -> list[fmpq]:
        """Powers of 10 of increasing and decreasing magnitude, then 0 and negative values."""
        small = [] if self._is_integral else [1 / size for size in LARGE_CONSTANTS]
        turns = [fmpq(1), *chain(*zip(LARGE_CONSTANTS, small or LARGE_CONSTANTS, strict=True))]
        return [*turns[:5], fmpq(0), *turns[5:], fmpq(-1), *(-size for size in LARGE_CONSTANTS)]

    def _select_midpoint(self) -> fmpq | None:
        """A simple number in the wider of the gaps between the two ends and the undecided values inside."""
        closest = self._find_closest_bracket()
        if closest is None:
            return None
        low, high = sorted(closest)
        gaps = list(pairwise(sorted(value for value in self.decisions if low <= value <= high)))
        min_gap = self._tolerance * max(abs(low), abs(high), _RELATIVE_TOLERANCE)
        if len(gaps) > 1:
            min_gap = max(min_gap, (high - low) / 8)
        low, high = max(gaps[0], gaps[-1], key=lambda gap: gap[1] - gap[0])
        if self._is_integral:
            return fmpq(((low + high) / 2).floor()) if high - low > 1 else None
        if high - low <= min_gap:
            return None
        if 0 < 20 * low < high:
            high = high / 4
        return find_simplest_between(low + (high - low) / 5, high - (high - low) / 5)
