"""Independent tasks, run in this process, on the local cores or on a Dask cluster."""

import os
import pickle
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from imsets.errors import InputError, UndecidedError
from imsets.runtime.workers import Workers, pack

Task = TypeVar("Task")
Result = TypeVar("Result")

# A way to start a task, and the number of tasks to keep in flight just now.
_Pool = tuple[Callable[[Any], Future[Any]], Callable[[], int]]

_CONNECT_SECONDS = 5


def count_jobs(jobs: int | None) -> int:
    """Check a number of processes. None stands for one on each core that this process may use."""
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if type(jobs) is not int or jobs < 1:
        raise InputError(f"jobs must be a whole number, 1 or more, or None for every core, not {jobs!r}")
    return jobs


def run_tasks(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[tuple[Task, Result], None, None]:
    """Yield each task with `function(task)`, as they finish. Tasks are taken lazily, a few ahead of the workers.

    `jobs` is the number of processes: by default one for each core, and with 1 the work is done in this process.
    `scheduler` is the address of a Dask scheduler to use instead, and then `jobs` caps the tasks in flight.
    An exception in a task is raised here. That, Ctrl-C or closing the generator stops the work.

    >>> dict(run_tasks(abs, [-1, -2], jobs=1))
    {-1: 1, -2: 2}
    """
    count = count_jobs(jobs)
    waiting = iter(tasks)
    if scheduler is None and count == 1:
        yield from ((task, function(task)) for task in waiting)
        return
    with _cores(function, count) if scheduler is None else _cluster(function, scheduler, jobs) as (start, width):
        running: dict[Future[Result], Task] = {}
        while True:
            running |= {start(task): task for task in islice(waiting, max(0, width() - len(running)))}
            if not running:
                return
            # The time-out lets in Ctrl-C on every system, and notices a cluster that has grown.
            for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


@contextmanager
def _cores(function: Callable[[Any], Any], count: int) -> Iterator[_Pool]:
    workers, packed = Workers(count), pack(function)
    try:
        yield lambda task: workers.submit(packed, task), lambda: 2 * count
    finally:
        workers.kill()


@contextmanager
def _cluster(function: Callable[[Any], Any], address: str, jobs: int | None) -> Iterator[_Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask; install it with: pip install 'dask[distributed]'") from None
    if not isinstance(address, str) or not address:
        raise InputError(f"a scheduler is an address such as 'tcp://host:8786', not {address!r}")
    dask: Any = distributed
    packed = pack(function)
    try:
        dask.comm.resolve_address(address)  # a client that is given a malformed address hangs as it closes
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None
    lost = UndecidedError(f"the connection to the Dask scheduler at {address} was lost")

    def width() -> int:
        if client.status != "running":
            raise lost
        try:
            return jobs or 2 * max(1, sum(client.nthreads().values()))
        except OSError:
            raise lost from None

    def start(task: object) -> Future[Any]:
        # As bytes, Dask doesn't look inside a task for work of its own, and the scheduler loads none of it.
        remote = client.submit(lambda f, x: pickle.loads(f)(pickle.loads(x)), packed, pack(task), pure=False)
        future: Future[Any] = Future()

        def settle(_: object) -> None:
            try:
                future.set_result(remote.result())
            except dask.KilledWorker:
                future.set_exception(UndecidedError("a task killed every Dask worker that tried it; is memory short?"))
            except ModuleNotFoundError as error:
                future.set_exception(InputError(f"the Dask workers need the same packages as this process: {error}"))
            except BaseException as error:
                future.set_exception(error if remote.status == "error" else lost)

        remote.add_done_callback(settle)
        return future

    with client:  # closing it cancels its tasks
        if not client.nthreads():
            warnings.warn(f"the Dask scheduler at {address} has no workers yet; waiting for one", stacklevel=1)
        try:
            yield start, width
        except Exception:
            if client.status != "running":
                raise lost from None
            raise
