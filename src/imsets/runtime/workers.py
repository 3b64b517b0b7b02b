"""Local worker processes, which can be killed in the middle of a task and which die with their parent.

`multiprocessing` offers neither, and it runs the caller's script again in each worker. Here a worker is a fresh
interpreter that reads pickled tasks from one pipe and writes the results to another.
"""

import atexit
import contextlib
import ctypes
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import IO, Any

import cloudpickle  # type: ignore[import-untyped, unused-ignore]

from imsets.errors import InputError, UndecidedError

_START = "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from imsets.runtime.workers import serve; serve()"
_READY = b"imsets worker ready\n"
_PR_SET_PDEATHSIG = 1


def pack(value: object) -> bytes:
    """Pickle a value, lambdas and closures included."""
    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(f"the work can't be sent to another process ({error}); run it with jobs=1") from None


def _send(message: bytes, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)  # wrapped again, so that a message that won't load leaves the pipe in step
    pipe.flush()


class Workers:
    """Up to `count` processes that apply one function. A thread starts each when it is needed, and feeds it."""

    def __init__(self, function: Callable[[Any], Any], count: int) -> None:
        self._function, self._count = pack(function), count
        self._tasks: SimpleQueue[tuple[bytes, Future[Any]] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._processes: list[subprocess.Popen[bytes]] = []
        self._starting = threading.Lock()
        self._killed = False
        atexit.register(self.kill)  # for a generator that is left open

    def submit(self, task: object) -> Future[Any]:
        future: Future[Any] = Future()
        self._tasks.put((pack(task), future))
        if len(self._threads) < self._count:
            thread = threading.Thread(target=self._feed, daemon=True)
            thread.start()
            self._threads.append(thread)
        return future

    def kill(self) -> None:
        atexit.unregister(self.kill)
        with self._starting:
            self._killed = True
        while self._processes:
            self._processes.pop().kill()
            self._tasks.put(None)
        while self._threads:
            self._threads.pop().join(timeout=1)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._killed:
                raise EOFError
            command = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
            # In a session of its own, a worker leaves Ctrl-C to its parent.
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
            self._processes.append(process)
            return process

    def _feed(self) -> None:
        job = None
        try:
            with self._start() as process:
                assert process.stdin and process.stdout
                for line in process.stdout:  # what the interpreter printed as it started is skipped
                    if line.endswith(_READY):
                        break
                _send(self._function, process.stdin)
                while job := self._tasks.get():
                    _send(job[0], process.stdin)
                    _settle(job[1], pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            if not self._killed and (job := job or self._tasks.get()):
                job[1].set_exception(UndecidedError("a worker process died; if memory ran out, use fewer jobs"))


def _settle(future: Future[Any], reply: bytes) -> None:
    try:
        result, error = pickle.loads(reply)
    except Exception as failure:
        result, error = None, failure
    if error is None:
        future.set_result(result)
    else:
        future.set_exception(error)


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def serve() -> None:
    """Be a worker: read a function, and then apply it to each task that arrives."""
    if sys.platform == "linux":  # this works even while a compiled loop holds the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    else:
        threading.Thread(target=_die_with, args=[os.getppid()], daemon=True).start()
    tasks, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a task prints goes to standard error
    sys.stdout = sys.stderr
    with contextlib.suppress(EOFError, BrokenPipeError):
        results.write(_READY)  # no task is sent before the worker is tied to its parent's life
        results.flush()
        packed, function = pickle.load(tasks), None
        while True:
            task = pickle.load(tasks)
            try:
                if function is None:
                    function = pickle.loads(packed)
                reply = pack((function(pickle.loads(task)), None))
            except Exception as error:
                error.add_note("In a worker process:\n" + "".join(traceback.format_tb(error.__traceback__)))
                reply = pack((None, error))
            _send(reply, results)
    os._exit(0)
