"""Where the batches of a census are measured: on this machine's cores, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from math import inf
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

lazy from distributed import Client, KilledWorker
lazy from distributed.comm.core import CommClosedError

from exactstab.census.measuring import MeasurementJob, Values
from exactstab.classes.enumeration import Batch
from exactstab.dimensions.numba_support import get_thread_count
from exactstab.errors import InputError
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.runtime import worker

_PREFETCH_COUNT = 8  # batches for each thread, so that a slow batch leaves no thread idle
_CONNECT_TIMEOUT_SECONDS = 15


class Pool(NamedTuple):
    submit_batch: Callable[[Batch], Callable[[], Values]]
    """Returns a function that waits for the values."""
    count_threads: Callable[[], int]

    def measure_batches(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, Values]]:
        """Yield in input order, so that the finished batches are always a prefix."""
        running: deque[tuple[Batch, Callable[[], Values]]] = deque()
        for batch in batches:
            running.append((batch, self.submit_batch(batch)))
            while len(running) > _PREFETCH_COUNT * max(1, self.count_threads()):
                first, wait = running.popleft()
                yield first, wait()
        yield from ((batch, wait()) for batch, wait in running)


@contextmanager
def open_local_pool(measure: MeasurementJob, class_count: int) -> Iterator[Pool]:
    """A thread pool. Each thread runs compiled code itself, and delegates Python code to a worker process."""
    measure.compile_searches()

    def measure_in_worker(batch: Batch) -> Values:
        try:
            return worker.call_job(Deadline(inf), measure, batch)
        except DeadlineExceededError:
            raise InputError("A process of the census was killed. Run it again to resume.") from None

    job = measure if measure.is_compiled or class_count <= measure.batch_size else measure_in_worker
    with ThreadPool(get_thread_count()) as pool:
        yield Pool(lambda batch: pool.apply_async(job, [batch]).get, get_thread_count)


@contextmanager
def open_cluster_pool(measure: MeasurementJob, address: str) -> Iterator[Pool]:
    """A Dask client. Dask reschedules the batch of a worker that dies."""
    if find_spec("distributed") is None:
        raise InputError("A scheduler needs Dask's package `distributed`. Install it with: pip install distributed")
    try:
        client = Client(address, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        remedy = "Give the address that `dask scheduler` prints."
        raise InputError(f"Cannot reach a Dask scheduler at {address!r}: {error}. {remedy}") from None

    def submit_batch(batch: Batch) -> Callable[[], Values]:
        return partial(wait_for_values, client.submit(measure, batch, pure=False).result)

    def wait_for_values(result: Callable[[], Values]) -> Values:
        try:
            return result()
        except (ImportError, RuntimeError) as error:
            remedy = "Install this version of exactstab for the scheduler and every worker."
            raise InputError(f"The Dask cluster cannot run the census: {error}. {remedy}") from None

    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_TIMEOUT_SECONDS)
        except TimeoutError:
            raise InputError(f"The cluster has no workers. Start one with: dask worker {address}") from None
        try:
            yield Pool(submit_batch, lambda: sum(client.nthreads().values()))
        except (KilledWorker, CancelledError, CommClosedError) as error:
            raise InputError(f"The Dask cluster failed: {error}. Run the census again to resume.") from None
