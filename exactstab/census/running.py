"""A census from start to end: enumerate the classes, measure them, evaluate the condition and count."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from inspect import getsource
from pathlib import Path

import numpy as np

from exactstab.census import workers
from exactstab.census.checkpoint import open_journal
from exactstab.census.conditions import Condition
from exactstab.census.counts import OPEN, Verdicts
from exactstab.census.measuring import MeasurementJob, Values
from exactstab.census.names import TITLES, require_invariant
from exactstab.census.result import Census
from exactstab.census.table import format_header, format_rows
from exactstab.classes import HypothesisClass
from exactstab.classes.enumeration import Batch, Orbits, build_class
from exactstab.dimensions.interval_search import capture_interrupt
from exactstab.dimensions.names import parse_name_list
from exactstab.errors import InputError, NotSettled
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.runtime.files import StrPath
from exactstab.runtime.rationals import parse_integer

type Predicate = Callable[[HypothesisClass], object]


def run_census(
    points: int,
    only: str | Iterable[str] | None = None,
    *,
    where: str | Predicate | None = None,
    max_concepts: int | None = None,
    keep_labels: bool = False,
    show: int = 3,
    output: StrPath | None = None,
    checkpoint: StrPath | None = None,
    force: bool = False,
    scheduler: str | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> Census:
    """Count the values of some numbers over all classes on `points` points, each orbit once.

    Parameters
    ----------
    points : int
        1 to 5, or 6 and 7 with `max_concepts`.
    only : str or iterable of str, optional
        The numbers and properties to count. By default, those of `analyze`.
    where : str or callable, optional
        A condition, or a function of a class that may return None or raise `NotSettled` for undecided.
    max_concepts : int, optional
        Skip the classes with more concepts.
    keep_labels : bool
        Identify classes by renaming points alone, and not by flipping labels.
    show : int
        How many of the smallest matches to keep.
    output : path, optional
        A `.csv` file that gets a row for each class.
    checkpoint : path, optional
        A file or directory from which the same call resumes after an interruption.
    force : bool
        Let `output` and `checkpoint` replace a file that exactstab did not write.
    scheduler : str, optional
        The address of a Dask scheduler.
    time_limit : float
        In seconds, for each list replicability number.
    progress : callable
        Called with the number of finished classes and the total.

    Returns
    -------
    Census
        The `counts`, the number of classes `matching`, and the `smallest` matches.

    Raises
    ------
    InputError
        If a parameter is invalid, a file cannot be written, or a worker fails.

    Examples
    --------
    >>> run_census(2, "vc").counts
    {'vc': {0: 1, 1: 3, 2: 1}}
    """
    orbits, names = Orbits(points, max_concepts, bool(keep_labels)), parse_name_list(only, TITLES)
    Deadline(time_limit)
    show = parse_integer(show, "show", 0)
    if not (where is None or isinstance(where, str) or callable(where)):
        raise InputError(f"where={where!r} is no condition. Give text such as 'vc > 1', or a function of a class.")
    condition = Condition(where) if isinstance(where, str) else None
    measure = MeasurementJob(tuple(dict.fromkeys([*names, *(condition.names if condition else ())])), time_limit)
    require_invariant(() if keep_labels else measure.names)
    title = condition.text if condition else where and getattr(where, "__name__", type(where).__name__)

    table_path = _get_table_path(output)
    absolute_path = table_path and table_path.absolute()
    parameters = version("exactstab"), orbits, names, measure, title, _get_source(where), show, absolute_path
    request = sha256(repr(parameters).encode()).hexdigest()
    with open_journal(request, _get_checkpoint_path(checkpoint, request), table_path, force=force) as journal:
        counts = journal.counts
        if not counts.row_bytes:
            journal.record_rows([format_header(measure.names, where is not None)])
        progress(counts.classes, orbits.count)
        with (
            workers.open_local_pool(measure, orbits.count)
            if scheduler is None
            else workers.open_cluster_pool(measure, scheduler)
        ) as pool:
            verdicts: Verdicts | None
            for batch, values in pool.measure_batches(orbits.iterate_batches(measure.batch_size, counts.last)):
                counts.add_values(batch, names, values)
                if condition:
                    verdicts = _evaluate_condition(condition, measure.names, values)
                else:
                    verdicts = _evaluate_predicate(where, batch) if callable(where) else None
                if verdicts is not None:
                    counts.add_verdicts(batch, verdicts, show)
                journal.record_rows(format_rows(batch, values, verdicts))
                progress(counts.classes, orbits.count)
        if counts.classes != orbits.count:
            remedy = "Remove the checkpoint and start again."
            raise InputError(f"The census met {counts.classes:,} classes of {orbits.count:,}. {remedy}")
        journal.commit_files()
    return Census(orbits, title, counts, measure.names)


def _evaluate_condition(condition: Condition, names: tuple[str, ...], values: Values) -> Verdicts:
    """The condition is evaluated once for each distinct row of `values`."""
    keys = values.reshape(len(values), -1).view(f"V{values[0].nbytes}").ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    truth_values = (
        condition.evaluate_on_bounds(dict(zip(names, bounds, strict=True))) for bounds in values[first].tolist()
    )
    return np.array([OPEN if truth is None else truth for truth in truth_values], np.int8)[inverse]


def _evaluate_predicate(predicate: Predicate, batch: Batch) -> Verdicts:
    verdicts = np.full(len(batch), OPEN, np.int8)
    with capture_interrupt() as interrupted:
        for index, members in enumerate(batch):
            with suppress(NotSettled):
                if (truth := predicate(build_class(members))) is not None:
                    verdicts[index] = bool(truth)
            if interrupted.is_set():  # a search in the predicate handled Ctrl-C as a timeout
                raise KeyboardInterrupt
    return verdicts


def _get_source(where: str | Predicate | None) -> str:
    """So that a census does not resume under a predicate that was edited."""
    with suppress(OSError, TypeError):
        return getsource(where) if callable(where) else ""
    return repr(where)


def _get_table_path(output: StrPath | None) -> Path | None:
    if output is None:
        return None
    if Path(output).suffix.lower() != ".csv":
        raise InputError(f"A census writes a table, so {output} should be a file whose name ends in .csv.")
    return Path(output)


def _get_checkpoint_path(checkpoint: StrPath | None, request: str) -> Path | None:
    if checkpoint is None:
        return None
    path = Path(checkpoint)
    return path / f"census-{request[:16]}.json" if path.is_dir() else path
