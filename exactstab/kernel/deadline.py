"""Time limits. They decide when a search stops, never what it concludes."""

from collections.abc import Callable
from time import monotonic

from exactstab.kernel.errors import DeadlineExceededError, InputError, require

DEFAULT_TIME_LIMIT = 10.0
"""Seconds for each number or statement."""


class Deadline:
    """A point in monotonic time, `seconds` from now, after which `raise_if_expired` raises."""

    def __init__(self, seconds: float) -> None:
        if not seconds >= 0:
            raise InputError(f"The time limit is {seconds}; give a number of seconds, 0 or more.")
        self._expiry_time = monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._expiry_time - monotonic())

    def raise_if_expired(self) -> None:
        if monotonic() >= self._expiry_time:
            raise DeadlineExceededError


def replay_exhaustive_search(
    description: str, has_solution: Callable[[Deadline], bool], time_limit: float
) -> list[str]:
    """Require that the search `has_solution` fails. On a timeout, return a description of what was not replayed."""
    deadline = Deadline(time_limit)
    try:
        deadline.raise_if_expired()
        require(not has_solution(deadline), "there is a {}", description)
    except DeadlineExceededError:
        return [f"the exhaustive search that finds no {description}"]
    return []
