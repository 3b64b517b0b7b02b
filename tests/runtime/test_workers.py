import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from imsets.runtime.workers import OutOfTimeError, WorkerDiedError, call_apart, step
from tests.runtime.processes import eventually, is_running, linux


def test_the_process_stays_warm_through_an_exception_and_the_end_of_a_thread():
    with ThreadPoolExecutor(1) as thread:
        pid = thread.submit(call_apart, os.getpid).result()
    with pytest.raises(ZeroDivisionError):
        call_apart(divmod, 1, 0)
    assert call_apart(os.getpid) == pid != os.getpid()


@linux
def test_the_time_limit_kills_the_call_and_what_it_started():
    def start():
        return subprocess.Popen(["sleep", "600"]).pid

    def spin():
        step()
        step()
        sum(range(10**12))

    pids = call_apart(os.getpid), call_apart(start)
    with pytest.raises(OutOfTimeError) as stop:
        call_apart(spin, seconds=0.5)
    assert stop.value.steps == 2
    assert eventually(lambda: not any(map(is_running, pids)), 5)
    assert call_apart(abs, -1) == 1


@linux
@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (lambda: os._exit(0), "exited with status 0"),
        (lambda: sys.exit(7), "exited with status 7"),
        (lambda: ctypes.string_at(0), "crashed with signal 11"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "was killed"),
        (lambda: os._exit(4) if os.fork() else time.sleep(600), "exited with status 4"),
    ],
)
def test_a_death_is_described(ending, words):
    with pytest.raises(WorkerDiedError, match=words):
        call_apart(ending)


@linux
def test_a_process_that_died_while_idle_is_replaced():
    os.kill(pid := call_apart(os.getpid), signal.SIGKILL)
    assert eventually(lambda: not is_running(pid))
    assert call_apart(os.getpid) != pid


def test_an_exception_that_cannot_travel_keeps_its_words():
    def fail():
        raise ValueError("the cause", threading.Lock())

    with pytest.raises(RuntimeError, match="the cause"):
        call_apart(fail)


@linux
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_daemon_gets_a_process_of_its_own():
    pid = call_apart(os.getpid)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(call_apart, [os.getpid]) != pid
    assert call_apart(os.getpid) == pid


# It has no `if __name__ == "__main__"`, and its work holds the interpreter's lock as a compiled loop does.
SCRIPT = """
import os, sys
from imsets.runtime.pool import run_tasks
from imsets.runtime.workers import call_apart

folder, ending = sys.argv[1:]

def spin():
    open(os.path.join(folder, str(os.getpid())), "w").close()
    sum(range(10**12))

def work(task):
    if task:
        spin() if task == 1 else call_apart(spin)

results = run_tasks(work, range(9), jobs=2)
try:
    next(results) if ending == "leave" else list(results)
except KeyboardInterrupt:
    sys.exit(130)
"""


@linux
@pytest.mark.parametrize(("ending", "status"), [("SIGINT", 130), ("SIGTERM", -15), ("SIGKILL", -9), ("leave", 0)])
def test_no_worker_outlives_a_plain_script(tmp_path, ending, status):
    (tmp_path / "script.py").write_text(SCRIPT)
    (pids := tmp_path / "pids").mkdir()
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py", pids, ending],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as script:
        try:
            if ending != "leave":
                assert eventually(lambda: len(os.listdir(pids)) == 2)
                script.send_signal(getattr(signal, ending))
            assert script.communicate(timeout=30) == (None, b"")
        finally:
            script.kill()
    assert script.returncode == status
    assert eventually(lambda: not any(map(is_running, os.listdir(pids))), 5)
