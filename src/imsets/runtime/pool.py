"""Independent tasks, run in this process, on the local cores or on a Dask cluster."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any, TypeVar

from imsets.errors import InputError
from imsets.runtime.limits import Deadline
from imsets.runtime.workers import GLANCE_SECONDS, OutOfTimeError, Workers, WorkerStoppedError, has_passed, pack

if TYPE_CHECKING:
    from imsets.runtime.cluster import Cluster

Task = TypeVar("Task")
Returned = TypeVar("Returned")

_LEAD = 64  # while a slow task holds back the others, each place in flight may finish this many


def count_jobs(jobs: int | None) -> int:
    """Check a number of processes. None stands for one on each core that this process may use."""
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if type(jobs) is not int or jobs < 1:
        raise InputError(f"jobs must be a whole number, 1 or more, or None for every core, not {jobs!r}")
    return jobs


class Pool:
    """Where calls run. Close it to end its processes.

    `jobs` is the number of processes: None for one on each core, and with 1 the work is done in this process.
    `scheduler` is the address of a Dask scheduler to use instead, and then `jobs` caps the tasks in flight.
    With `apart`, no call runs in this process or in a Dask worker's own, so that it can crash, or be killed at the
    `deadline`.
    """

    def __init__(
        self, jobs: int | None, scheduler: str | None = None, *, apart: bool = False, deadline: Deadline | None = None
    ) -> None:
        self.count = count_jobs(jobs)
        """The number of local processes. It may be raised while `map` runs."""
        self._cap, self._scheduler, self._apart, self._deadline = jobs, scheduler, apart, deadline or Deadline()
        self._started: Workers | None = None

    @property
    def is_here(self) -> bool:
        """Whether calls run in this process."""
        return self.count == 1 and self._scheduler is None and not self._apart

    @property
    def _workers(self) -> Workers:
        if self._started is None or self._started.killed:
            self._started = Workers(self.count)
        self._started.count = self.count
        return self._started

    def call(self, function: Callable[..., Returned], *arguments: object) -> Returned:
        """Make one call on this machine, and wait for it."""
        if self.is_here:
            return function(*arguments)
        returned: Returned = self._workers.call(pack(function), *arguments, deadline=self._deadline)
        return returned

    def map(
        self, function: Callable[[Task], Returned], tasks: Iterable[Task], *, ordered: bool = False
    ) -> Generator[tuple[Task, Returned | WorkerStoppedError], None, None]:
        """Yield each task with `function(task)` as they finish or in order, or with the error if its process ended.

        Tasks are taken lazily, a few ahead of the workers. After the deadline, a task for another process has an
        `OutOfTimeError`. An exception in a task is raised here. That, Ctrl-C or closing the generator stops the work.
        """
        waiting = iter(tasks)
        while self.is_here:
            if not (taken := list(islice(waiting, 1))):
                return
            yield taken[0], function(taken[0])
        packed, cluster = pack(function), self._connect()
        unread: dict[Future[Returned], Task] = {}
        try:
            while True:
                running = {future for future in unread if not future.done()}
                width = self._width(cluster)
                for task in islice(waiting, max(0, min(width - len(running), _LEAD * width - len(unread)))):
                    unread[future := (cluster or self._workers).submit(packed, task)] = task
                    running.add(future)
                if not unread:
                    return
                if has_passed(self._deadline):
                    self.close()
                    ready = list(unread)
                elif not (ready := _ready(unread, ordered)):
                    _wait(running, cluster)
                for future in ready:
                    yield unread.pop(future), _answer(future)
        finally:
            if cluster:
                cluster.close()
            elif unread:
                self.close()

    def _width(self, cluster: "Cluster | None") -> int:
        """Return the number of tasks to keep in flight just now."""
        if cluster is None:
            return 2 * self.count
        threads = cluster.threads()
        return self._cap or 2 * max(1, threads)

    def _connect(self) -> "Cluster | None":
        if self._scheduler is None:
            return None
        from imsets.runtime.cluster import Cluster

        return Cluster(self._scheduler, apart=self._apart, deadline=self._deadline)

    def close(self) -> None:
        """Kill the local processes. A later call starts new ones."""
        if self._started:
            self._started.kill()


def _wait(running: set[Future[Any]], cluster: "Cluster | None") -> None:
    if cluster:
        cluster.wait()
    else:
        wait(running, GLANCE_SECONDS, FIRST_COMPLETED)


def _ready(futures: Iterable[Future[Any]], ordered: bool) -> list[Future[Any]]:
    return list(takewhile(Future.done, futures) if ordered else filter(Future.done, futures))


def _answer(future: Future[Any]) -> Any:
    try:
        return future.result() if future.done() else OutOfTimeError()
    except WorkerStoppedError as stop:
        return stop


def run_tasks(
    function: Callable[[Task], Returned],
    tasks: Iterable[Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[tuple[Task, Returned], None, None]:
    """Yield each task with `function(task)`, as `Pool.map` does in a pool of its own. A process that dies is an error.

    >>> dict(run_tasks(abs, [-1, -2], jobs=1))
    {-1: 1, -2: 2}
    """
    with closing(Pool(jobs, scheduler)) as pool, closing(pool.map(function, tasks)) as answers:
        for task, answer in answers:
            if isinstance(answer, WorkerStoppedError):
                raise answer
            yield task, answer
