"""Deciding inequalities: a proof that the kernel replays, or an exact point where the claim fails."""

from time import perf_counter

from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.kernel.logic.big_o import OrderCertificate
from exactstab.kernel.logic.claim import ClaimCertificate
from exactstab.kernel.logic.statements import Statement, Status
from exactstab.prover.big_o import decide_order
from exactstab.prover.builder.facts import save_statement
from exactstab.prover.constants import BestConstant, best_constant
from exactstab.prover.search.decision import TIMEOUT_ADVICE
from exactstab.prover.search.scheduler import decide_statement
from exactstab.report.kinds.big_o import summarize_big_o
from exactstab.report.statements import summarize_judgement
from exactstab.results import Result
from exactstab.syntax import Formulas, expand_big_o, read_statement

__all__ = ["BestConstant", "Claim", "best_constant", "prove"]


class Claim(Result[ClaimCertificate | OrderCertificate]):
    """The result of `prove`. It is true only when proved."""

    @property
    def status(self) -> Status:
        return self.certificate.status

    @property
    def counterexample(self) -> dict[str, str] | None:
        """Each variable's exact value, in the formula syntax, if the claim is refuted or undefined.

        For a refuted O(.) they are formulas in the constant.
        """
        return self.certificate.counterexample

    @property
    def constant(self) -> str | None:
        """For a proved O(.), an exact rational that works."""
        return self.certificate.constant if isinstance(self.certificate, OrderCertificate) else None

    @property
    def trusts(self) -> tuple[str, ...]:
        return self.certificate.trusts

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __str__(self) -> str:
        return super().__repr__()

    def __repr__(self) -> str:
        """A single line, so that a failed `assert` prints all of it."""
        certificate = self.certificate
        line = (
            summarize_big_o(certificate)
            if isinstance(certificate, OrderCertificate)
            else summarize_judgement(certificate.judgement)
        )
        return f"<{line}>"


def prove(
    claim: Formulas, given: Formulas = (), *, integers: object = (), time_limit: float = DEFAULT_TIME_LIMIT
) -> Claim:
    """Decide whether a claim holds for all values of its variables that satisfy the hypotheses.

    Parameters
    ----------
    claim
        Text, LaTeX or a sympy relation. `f = O(g)` asks for one constant that works wherever `given` holds.
    given
        The hypotheses: one formula or a sequence of formulas.
    integers
        The names of the integer variables. All other variables are real.
    time_limit
        The timeout of the search, in seconds.

    Returns
    -------
    Claim
        The status with its certificate. It is true only if the claim is proved.

    Raises
    ------
    InputError
        If a formula is malformed or has two readings.

    Examples
    --------
    >>> prove("log(1 + x) <= x", given="x > -1").status
    'proved'
    >>> prove("x/x = 1").counterexample
    {'x': '0'}
    """
    statement = read_statement(claim, given, integers, orders=True)
    deadline = Deadline(time_limit)
    order = expand_big_o(statement)
    certificate = decide_order(*order, deadline) if order else _decide_claim(statement, deadline)
    return Claim(certificate, "" if certificate.settled or deadline.remaining else TIMEOUT_ADVICE)


def _decide_claim(statement: Statement, deadline: Deadline) -> ClaimCertificate:
    start, saved = perf_counter(), save_statement(statement)
    judgement = decide_statement(statement, deadline).check_in_kernel(statement)
    return ClaimCertificate(
        format=saved.minimum_format,
        status=judgement.status,
        trusts=judgement.trusts,
        counterexample=judgement.counterexample,
        seconds=round(perf_counter() - start, 4),
        input=saved,
        evidence=judgement.proof,
    )
