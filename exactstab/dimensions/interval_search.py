"""Narrows an interval for a number from both ends, until a deadline or SIGINT."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError

ProgressCallback = Callable[[tuple[int, int]], None]

_ASCENT_TIME_FRACTION = 0.8


class CancellableDeadline(Deadline):
    """A deadline that also expires when `stop` is set. Its search passes each new interval to `report`."""

    def __init__(self, seconds: float, stop: threading.Event, report: ProgressCallback) -> None:
        super().__init__(seconds)
        self._stop, self.report = stop, report

    @property
    def remaining(self) -> float:
        return 0.0 if self._stop.is_set() else super().remaining

    def raise_if_expired(self) -> None:
        if not self.remaining:
            raise DeadlineExceededError


@contextmanager
def capture_interrupt() -> Iterator[threading.Event]:
    """Yield an event that SIGINT sets. An interrupted search returns normally, so callers need this to stop."""
    interrupted = threading.Event()
    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield interrupted
        return

    def handle_interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, handle_interrupt)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class SearchInterval[Object]:
    """The lower bound is `size(best)`, and no object is larger than `upper`."""

    best: Object
    size: Callable[[Object], int]
    upper: int

    @property
    def lower(self) -> int:
        return self.size(self.best)

    def narrow_bounds(
        self,
        find: Callable[[int, Deadline], Object | None],
        deadline: Deadline,
        *,
        guess: Callable[[Deadline], Iterable[Object]] = lambda _: (),
        improve: Callable[[Deadline], Iterable[Object]] = lambda _: (),
        trial_seconds: float = 0,
    ) -> None:
        """Narrow the bounds. `find(size, deadline)` returns an object of at least `size`, or None if none exists.

        After the objects from `guess`, `find` gets increasing sizes for `_ASCENT_TIME_FRACTION` of the time. The
        rest goes to the objects from `improve`, and then to decreasing sizes from `upper`. If `trial_seconds` is set,
        these three phases first run within that time, so that a long search starts from a narrow interval.
        """
        report: ProgressCallback = deadline.report if isinstance(deadline, CancellableDeadline) else lambda *_: None

        def consume_candidates(objects: Iterable[Object]) -> None:
            report((self.lower, self.upper))
            with suppress(DeadlineExceededError):
                for candidate in objects if self.lower < self.upper else ():
                    self.best = candidate
                    report((self.lower, self.upper))
                    if self.lower >= self.upper:
                        return

        def query_sizes(size: Callable[[], int], step_deadline: Deadline) -> Iterator[Object]:
            while True:
                candidate = find(size(), step_deadline)
                if candidate is None:
                    self.upper = size() - 1
                yield self.best if candidate is None else candidate

        with suppress(KeyboardInterrupt):
            consume_candidates(guess(deadline))
            trial_deadline = Deadline(min(trial_seconds, deadline.remaining / 10))
            for step_deadline in [trial_deadline, deadline] if trial_seconds else [deadline]:
                ascent_deadline = Deadline(step_deadline.remaining * _ASCENT_TIME_FRACTION)
                consume_candidates(query_sizes(lambda: self.lower + 1, ascent_deadline))
                consume_candidates(improve(Deadline(step_deadline.remaining / 2)))
                consume_candidates(query_sizes(lambda: self.upper, step_deadline))
