"""Local worker processes, which can be killed in the middle of a task and which die with their parent.

`multiprocessing` offers neither, and it runs the caller's script again in each worker. Here a worker is a fresh
interpreter that reads pickled tasks from one pipe and writes the results to another.
"""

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
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Any

import cloudpickle

from imsets.errors import InputError, UndecidedError

_START = "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from imsets.lab.workers import serve; serve()"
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
        self._function = pack(function)
        self._threads = ThreadPoolExecutor(count)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._killed = False
        # Threads are joined before `atexit` runs, so a generator that was left open would hold up the exit.
        threading._register_atexit(self.kill)  # type: ignore[attr-defined]

    def submit(self, task: object) -> Future[Any]:
        return self._threads.submit(self._run, pack(task))

    def kill(self) -> None:
        with self._lock:
            self._killed, self._function = True, b""
        for process in self._processes.values():
            process.kill()
        self._threads.shutdown(wait=False, cancel_futures=True)
        while self._processes:
            with contextlib.suppress(OSError), self._processes.popitem()[1] as process:
                process.wait()

    def _run(self, task: bytes) -> Any:
        messages = [task]
        with self._lock:
            if self._killed:
                return None
            if threading.get_ident() not in self._processes:
                messages.insert(0, self._function)
                # In a session of its own, a worker leaves Ctrl-C to its parent.
                self._processes[threading.get_ident()] = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                )
            process = self._processes[threading.get_ident()]
        assert process.stdin and process.stdout
        try:
            for message in messages:
                _send(message, process.stdin)
            reply = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = process.wait()
            raise UndecidedError(
                f"a worker process died with status {status}; if memory ran out, use fewer jobs"
            ) from None
        result, error = pickle.loads(reply)
        if error is not None:
            raise error
        return result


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
