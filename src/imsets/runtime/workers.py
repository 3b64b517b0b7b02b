"""Local worker processes, which can be killed in the middle of a call and which never outlive their parent.

A worker is a fresh interpreter that reads pickled calls from one pipe and writes the replies to another. So the
caller's script is not run again, and needs no main guard. Beside each worker a tiny *guard* process waits on a pipe
from the parent. However the parent ends, the system closes that pipe, and the guard kills the worker, even in a
compiled loop that holds the interpreter's lock.

`multiprocessing`, loky and Pebble leave their workers running when the parent is killed, and can't start any from
a daemonic process, as a Dask worker is.
"""

import atexit
import contextlib
import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from imsets.errors import InputError, UndecidedError
from imsets.runtime.limits import Deadline

Returned = TypeVar("Returned")

GLANCE_SECONDS = 0.2
"""The longest single wait. On Windows, Ctrl-C gets in only between two of them."""

_WORKER = "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from imsets.runtime.workers import serve; serve()"
# Windows has no groups to kill, and there `os.kill` ends a process whatever the signal.
_GUARD = "import os, sys; os.read(0, 1); getattr(os, 'killpg', os.kill)(int(sys.argv[1]), 9)"
_READY, _STEP, _REPLY = b"imsets worker ready\n", b".", b"="


class WorkerStoppedError(UndecidedError):
    """A worker's process ended before its call did."""

    steps = 0
    """How often the call had called `step`."""


class WorkerDiedError(WorkerStoppedError):
    """The process crashed, exited or was killed from outside."""

    ending = "died"
    """What it did, as in "exited with status 0"."""


class OutOfTimeError(WorkerStoppedError):
    """The process was killed because its time was up."""

    def __str__(self) -> str:
        return "undecided: the time limit ran out"


def has_passed(deadline: Deadline) -> bool:
    """Say whether the time is up."""
    return time.monotonic() >= deadline.end


def pack(value: object) -> bytes:
    """Pickle a value, lambdas and closures included."""
    import cloudpickle  # type: ignore[import-untyped, unused-ignore]

    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(f"the work can't be sent to another process ({error}); run it with jobs=1") from None


def _python(*arguments: str, **pipes: Any) -> "subprocess.Popen[bytes]":
    """Start an interpreter in a group of its own, so that it leaves Ctrl-C to its parent."""
    on_windows = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    command = [sys.executable, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, creationflags=on_windows, **pipes)


def _ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    if status == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory"
    return f"crashed with signal {-status} ({signal.strsignal(-status)})"


class _Process:
    """One worker and its guard. One thread calls and closes it, and any may kill it."""

    def __init__(self) -> None:
        self.worker = _python("-P", "-c", _WORKER, *map(str, sys.path), stdout=subprocess.PIPE)
        quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        self.guard = _python("-I", "-S", "-c", _GUARD, str(self.worker.pid), bufsize=0, **quiet)
        self.steps = 0
        self._function: bytes | None = None  # the last one sent, which the worker keeps

    def call(self, function: bytes, arguments: bytes) -> bytes | None:
        """Return the packed reply, or None if the process ends first."""
        calls, replies, self.steps = self.worker.stdin, self.worker.stdout, 0
        assert calls and replies
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            if self._function is None:  # skip what the interpreter printed as it started
                any(line.endswith(_READY) for line in replies)
            pickle.dump((None if function == self._function else function, arguments), calls)
            calls.flush()
            self._function = function
            while replies.read(1) == _STEP:
                self.steps += 1
            return bytes(pickle.load(replies))
        return None

    def close(self, patience: float = 0) -> int:
        """End the worker and all that it started, and return its exit status."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.worker.wait(patience)
        self.worker.kill()
        self.guard.communicate(b"now")
        with contextlib.suppress(OSError), self.worker:  # this closes the pipes
            pass
        return self.worker.wait()


class Workers:
    """Up to `count` processes. A thread starts each when it is needed, feeds it, and replaces it if it dies."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.killed = False
        self._calls: SimpleQueue[tuple[bytes, bytes, Future[Any]] | None] = SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self._threads: list[threading.Thread] = []
        self._processes: dict[int, _Process] = {}  # by thread
        self._starting = threading.Lock()
        _everyone.add(self)

    def submit(self, function: bytes, *arguments: object) -> Future[Any]:
        """Start a call of a packed function. If its process ends first, the future has a `WorkerStoppedError`."""
        future: Future[Any] = Future()
        packed = pack(arguments)
        self._unfinished.add(future)
        self._calls.put((function, packed, future))
        if len(self._threads) < min(self.count, len(self._unfinished)):
            thread = threading.Thread(target=self._feed, daemon=True)
            thread.start()
            self._threads.append(thread)
        return future

    def call(self, function: bytes, *arguments: object, deadline: Deadline) -> Any:
        """Wait for a call of a packed function. The deadline, or Ctrl-C, kills all these workers."""
        future = self.submit(function, *arguments)
        try:
            while not future.done() and (left := deadline.end - time.monotonic()) > 0:
                wait([future], min(left, GLANCE_SECONDS))
        finally:
            if not future.done():
                self.kill()
        return future.result()

    def kill(self) -> None:
        """End the processes for good. Each unfinished call gets an `OutOfTimeError`."""
        with self._starting:
            self.killed = True
        for process in list(self._processes.values()):
            process.worker.kill()
        for _ in self._threads:
            self._calls.put(None)
        while self._threads:
            self._threads.pop().join()

    def _feed(self) -> None:
        while call := self._calls.get():
            function, arguments, future = call
            try:
                result, error = pickle.loads(self._reply(function, arguments))
            except Exception as failure:
                result, error = None, failure
            self._unfinished.remove(future)
            if error is None:
                future.set_result(result)
            else:
                future.set_exception(error)
        if process := self._processes.pop(threading.get_ident(), None):
            process.close()

    def _reply(self, function: bytes, arguments: bytes) -> bytes:
        thread = threading.get_ident()
        if thread in self._processes and self._processes[thread].worker.poll() is not None:  # it died while idle
            self._processes.pop(thread).close()
        with self._starting:
            if self.killed:
                raise OutOfTimeError()
            process = self._processes[thread] = self._processes.get(thread) or _Process()
        if reply := process.call(function, arguments):
            return reply
        ending = _ending(self._processes.pop(thread).close(patience=1))
        error: WorkerStoppedError = OutOfTimeError()
        if not self.killed:
            error = WorkerDiedError(f"undecided: a worker process {ending}")
            error.ending = ending
        error.steps = process.steps
        raise error

    def _disown(self) -> None:
        """In a forked copy of the parent, let go of the parent's workers, so that they still end with it."""
        self._threads.clear()
        for process in self._processes.values():
            assert process.guard.stdin
            process.guard.stdin.close()


_everyone: weakref.WeakSet[Workers] = weakref.WeakSet()
_warm: list[Workers] = []  # one for each thread that has been in `call_apart` at the same time
_replies: IO[bytes] | None = None  # in a worker, the pipe to its parent


def call_apart(function: Callable[..., Returned], *arguments: object, seconds: float | None = None) -> Returned:
    """Return `function(*arguments)` from another process, which stays warm for the next call.

    An exception in the function is raised here. After `seconds` the process is killed, and `OutOfTimeError` is
    raised. Ctrl-C kills it too. If it ends by itself, `WorkerDiedError` is raised. Both are an `UndecidedError`.

    >>> call_apart(divmod, 7, 2, seconds=60)
    (3, 1)
    """
    packed, deadline = pack(function), Deadline(seconds)
    try:
        workers = _warm.pop()
    except IndexError:
        workers = Workers(1)
    try:
        result: Returned = workers.call(packed, *arguments, deadline=deadline)
        return result
    finally:
        if not workers.killed:
            _warm.append(workers)


@atexit.register
def _kill_everyone() -> None:
    for workers in list(_everyone):
        workers.kill()


def _after_fork() -> None:
    global _replies
    for workers in _everyone:
        workers._disown()
    _everyone.clear()
    _warm.clear()
    if _replies:  # a worker's parent learns of its death when the last copy of this pipe closes
        _replies.close()
        _replies = None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def step() -> None:
    """In a worker, tell the parent that one more part of the call begins. It then knows where a crash came."""
    if _replies:
        _replies.write(_STEP)
        _replies.flush()


def _failure(error: Exception) -> bytes:
    error.add_note("In a worker process:\n" + "".join(traceback.format_tb(error.__traceback__)))
    try:
        pickle.loads(packed := pack((None, error)))
    except Exception:  # not every exception can travel
        return pack((None, RuntimeError("".join(traceback.format_exception_only(error)))))
    return packed


def collect_seldom() -> None:
    """In a process of our own, spare the garbage collector its visits to each batch, which take half of the time."""
    gc.set_threshold(200_000)


def serve() -> None:
    """Be a worker: answer each call that arrives."""
    global _replies
    calls, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a call prints goes to standard error
    sys.stdout, _replies = sys.stderr, replies
    faulthandler.enable()
    collect_seldom()
    function: Any = None
    with contextlib.suppress(EOFError, OSError):
        replies.write(_READY)
        while True:
            replies.flush()
            # The parts are packed on their own, so that one that won't load leaves the pipe in step.
            another, arguments = pickle.load(calls)
            function = another or function
            try:
                if isinstance(function, bytes):
                    function = pickle.loads(function)
                reply = pack((function(*pickle.loads(arguments)), None))
            except Exception as error:
                reply = _failure(error)
            sys.stderr.flush()
            replies.write(_REPLY)
            pickle.dump(reply, replies)
    os._exit(0)
