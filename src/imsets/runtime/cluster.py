"""A Dask cluster in the place of local workers."""

import asyncio
import pickle
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from imsets.errors import InputError, UndecidedError
from imsets.runtime.limits import Deadline
from imsets.runtime.workers import GLANCE_SECONDS, WorkerDiedError, call_apart, pack

_CONNECT_SECONDS, _POLL_SECONDS = 5, 0.005
_SILENT_SECONDS = 120  # a scheduler that has not answered by then is lost


def _apart(function: bytes, seconds: float, task: object) -> Any:
    """Run a task in a child of the Dask worker, which then survives a crash and can stop a task that never ends."""
    attempt = partial(call_apart, lambda: pickle.loads(function)(task), seconds=seconds)
    try:
        return attempt()
    except WorkerDiedError:  # on a shared machine, the cause may lie outside the task
        return attempt()


def _require_scheduler(dask: Any, address: str) -> None:
    """Ask who is there. A client would wait for ever on a port that answers in another protocol."""

    async def identity() -> Any:
        async with dask.rpc(address, connection_args=dask.Security().get_connection_args("client")) as peer:
            return (await asyncio.wait_for(peer.identity(), _CONNECT_SECONDS))["type"]

    try:
        dask.comm.resolve_address(address)
    except (OSError, ValueError) as error:
        raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None
    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread has an event loop already
            found = thread.submit(asyncio.run, identity()).result()
    except Exception:  # the bytes of another protocol are misread in many ways
        found = None
    if found != "Scheduler":
        cause = f"that is a Dask {str(found).lower()}" if found else "nothing there answers as one"
        raise InputError(
            f"can't reach a Dask scheduler at {address}: {cause}. It prints its address as it starts;"
            " the port is usually 8786, and 8787 is its dashboard"
        )


class Cluster:
    """A client of the scheduler at an address. With `apart`, each task runs in a process that can be killed."""

    def __init__(self, address: str, *, apart: bool, deadline: Deadline) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a scheduler needs Dask; install it with: pip install 'dask[distributed]'") from None
        if not isinstance(address, str) or not address:
            raise InputError(f"a scheduler is an address such as 'tcp://host:8786', not {address!r}")
        self._dask: Any = distributed
        _require_scheduler(self._dask, address)
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None
        self._address, self._apart, self._deadline = address, apart, deadline
        self._lost = UndecidedError(f"the connection to the Dask scheduler at {address} was lost")
        self._was_empty = False
        self._futures: dict[Any, Future[Any]] = {}  # by Dask's own

    def _while_connected(self, request: Any, *arguments: object, **options: object) -> Any:
        try:
            if self._client.status == "running":
                return request(*arguments, **options)
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
        raise self._lost

    def threads(self) -> int:
        """Count the threads of the cluster's workers. Say so when it comes to have none, since more may join."""
        count: int = sum(self._while_connected(self._client.nthreads, callback_timeout=_SILENT_SECONDS).values())
        if not count and not self._was_empty:
            print(f"imsets: the Dask scheduler at {self._address} has no workers; waiting for one", file=sys.stderr)
        self._was_empty = not count
        return count

    def submit(self, function: bytes, task: object) -> Future[Any]:
        """Start a call of a packed function. Only `wait` settles its future."""
        if self._apart:
            function = pack(partial(_apart, function, max(0, self._deadline.end - time.monotonic())))
        # As bytes, Dask doesn't look inside a task for work of its own, and the scheduler loads none of it.
        remote = self._while_connected(
            self._client.submit, lambda f, x: pickle.loads(f)(pickle.loads(x)), function, pack(task), pure=False
        )
        self._futures[remote] = Future()
        return self._futures[remote]

    def wait(self) -> None:
        """Wait a moment for a task to finish, and settle the futures of those that have.

        Dask's callbacks won't do. One that fetches a result while its client closes blocks all later ones for good.
        """
        end = time.monotonic() + GLANCE_SECONDS
        while not (done := [remote for remote in self._futures if remote.done()]) and time.monotonic() < end:
            time.sleep(_POLL_SECONDS)
        for remote in done:
            try:
                self._futures[remote].set_result(remote.result(timeout=_CONNECT_SECONDS))
            except (Exception, asyncio.CancelledError) as error:
                if isinstance(error, TimeoutError) and remote.status != "error":
                    continue  # its worker has died since, and it will be run again
                self._futures[remote].set_exception(self._explain(error) if remote.status == "error" else self._lost)
            del self._futures[remote]

    def _explain(self, error: BaseException) -> BaseException:
        if isinstance(error, self._dask.KilledWorker):
            return UndecidedError("a task killed every Dask worker that tried it; is memory short?")
        if isinstance(error, ModuleNotFoundError):
            return InputError(f"the Dask workers need the same packages as this process: {error}")
        return error

    def close(self) -> None:
        """Cancel the tasks that have not started, and disconnect."""
        self._client.close()
