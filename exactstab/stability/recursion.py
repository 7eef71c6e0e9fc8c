"""The recursion for D, evaluated along a schedule."""

from typing import Any

from flint import arb

from exactstab.kernel.logic.terms import Op, make_term, number
from exactstab.lemmas import Checks
from exactstab.report import terminal
from exactstab.report.kinds.bound import render_recursion
from exactstab.stability.catalog import ScheduleSpec, build_schedule
from exactstab.stability.problems import MAX_SAMPLES, parse_delta, validate_magnitude
from exactstab.stability.quantities import convert_to_sympy, enclose_in_ball, parse_integer, parse_positive


class Recursion(Checks):
    """A certified bound on D(delta, n, R, gamma), with a lemma for each step of a schedule.

    Parameters
    ----------
    n : int or str
        The number of samples. The other values may be formulas in n.
    R, gamma, delta : number or str
        The bound on the function's absolute value, its stability, and the failure probability.
    schedule : "tuned", "paper", or a list of steps
        A list has reductions from `exactstab.stability`, then `McDiarmid()` or `WithinRange()`.

    Raises
    ------
    InputError
        If a value is out of range, or the condition of a step fails.

    Examples
    --------
    >>> from exactstab.stability import McDiarmid
    >>> Recursion(8, 1, "1/n", "1/2", [McDiarmid()]).expression
    3*sqrt(log(4))/4
    """

    def __init__(self, n: object, R: object, gamma: object, delta: object, schedule: ScheduleSpec = "tuned") -> None:
        size = parse_integer(n, "n", MAX_SAMPLES)
        range_bound, stability = parse_positive(R, "R", n=size), parse_positive(gamma, "gamma", allow_zero=True, n=size)
        validate_magnitude(range_bound, "R")
        validate_magnitude(stability, "gamma")
        start = make_term(Op.APPLY, parse_delta(delta, n=size), number(size), range_bound, stability, label="D")
        self._schedule = build_schedule(start, schedule)
        super().__init__([self._schedule.prove_bound("The recursion")])

    @property
    def expression(self) -> Any:
        """The bound, as an exact sympy expression."""
        return convert_to_sympy(self._schedule.value)

    @property
    def enclosure(self) -> arb:
        """An Arb ball that contains `expression`."""
        return enclose_in_ball(self._schedule.value)

    def __str__(self) -> str:
        checked = self.certificate.checked
        return terminal.export_text(render_recursion(checked[-1], checked))

    __repr__ = __str__
