import itertools
import os
import signal
import socket
import sys
import threading
import time
from contextlib import ExitStack, closing

import pytest

from imsets import InputError, UndecidedError
from imsets.lab import check
from imsets.runtime.pool import Pool, run_tasks
from tests.runtime.processes import LOOPBACK, eventually, is_running, linux


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_task_comes_back_once_with_its_result(jobs):
    offset = 3
    found = list(run_tasks(lambda x: (x + offset, os.getpid()), [1, 1, *range(40)], jobs=jobs))
    assert sorted((task, value) for task, (value, _) in found) == [(x, x + 3) for x in sorted([1, 1, *range(40)])]
    assert {pid == os.getpid() for _, (_, pid) in found} == {jobs == 1}
    assert list(run_tasks(abs, [], jobs=jobs)) == []


@linux
def test_tasks_are_taken_lazily_and_closing_kills_a_busy_worker():
    endless = itertools.count()
    with closing(run_tasks(lambda x: time.sleep(600 * (x > 0)) or os.getpid(), endless, jobs=2)) as results:
        _, pid = next(results)
        assert is_running(pid)
    assert next(endless) <= 5
    assert not is_running(pid)


def test_results_can_come_in_order_and_a_slow_task_holds_back_only_so_many():
    endless = itertools.count()
    with closing(Pool(2)) as pool, closing(pool.map(lambda x: time.sleep(x == 3), endless, ordered=True)) as results:
        assert [task for task, _ in itertools.islice(results, 4)] == [0, 1, 2, 3]
        assert next(endless) < 300


def test_an_exception_in_a_task_is_raised_in_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(run_tasks(lambda x: 1 / x, [2, 1, 0], jobs=2))


def test_what_a_task_prints_does_not_reach_standard_output(capfd):
    assert dict(run_tasks(print, ["noise"], jobs=2)) == {"noise": None}
    assert tuple(capfd.readouterr()) == ("", "noise\n")


def test_a_dead_worker_is_an_error_and_not_a_hang():
    with pytest.raises(UndecidedError, match="worker process exited with status 1"):
        list(run_tasks(os._exit, [1], jobs=2))


def test_work_that_cannot_be_sent_says_what_to_do():
    lock = threading.Lock()
    with pytest.raises(InputError, match="jobs=1"):
        list(run_tasks(lambda _: lock.locked(), [1], jobs=2))


@pytest.mark.parametrize("jobs", [0, -1, 1.5, "2", True])
def test_bad_jobs(jobs):
    with pytest.raises(InputError, match="jobs must be"):
        list(run_tasks(abs, [1], jobs=jobs))


def test_a_scheduler_without_dask(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="needs Dask"):
        list(run_tasks(abs, [1], scheduler="tcp://127.0.0.1:1"))


def test_a_scheduler_that_is_not_there(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("imsets.runtime.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="can't reach a Dask scheduler"):
            list(run_tasks(abs, [1], scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}"))


@pytest.mark.parametrize("greeting", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n"])
def test_a_port_that_answers_and_is_no_scheduler(monkeypatch, greeting):
    pytest.importorskip("distributed")
    monkeypatch.setattr("imsets.runtime.cluster._CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as server, ExitStack() as connections:
        threading.Thread(target=lambda: connections.enter_context(server.accept()[0]).sendall(greeting)).start()
        with pytest.raises(InputError, match="nothing there answers as one"):
            list(run_tasks(abs, [1], scheduler=f"127.0.0.1:{server.getsockname()[1]}"))


def test_a_cluster_that_loses_every_worker_says_so_and_waits(tmp_path, capsys):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, processes=False, local_directory=tmp_path, **LOOPBACK) as cluster:
        with pytest.raises(InputError, match="that is a Dask worker"):
            list(run_tasks(abs, [1], scheduler=cluster.workers[0].address))
        results = run_tasks(abs, range(9), scheduler=cluster.scheduler_address, jobs=1)
        assert (next(results), capsys.readouterr().err) == ((0, 0), "")
        cluster.scale(0)
        assert eventually(lambda: not cluster.scheduler.workers)
        threading.Timer(0.5, cluster.scale, [1]).start()
        assert len(list(results)) == 8
        for _ in range(10):  # each leaves results that are just coming in
            with closing(run_tasks(abs, itertools.count(), scheduler=cluster.scheduler_address)) as results:
                assert len(list(itertools.islice(results, 3))) == 3
    assert capsys.readouterr().err.count("has no workers; waiting for one") == 1


def test_check_on_a_dask_cluster_survives_a_killed_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    marker, parent = str(tmp_path / "killed"), os.getpid()

    def conjecture(g):
        if len(g.vertices) == 4 and os.getpid() != parent:
            try:
                os.mkdir(marker)
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        return len(g.bidirected) < 7

    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **LOOPBACK) as cluster:
        found = check(conjecture, max_vertices=5, scheduler=cluster.scheduler_address)
        assert dict(run_tasks(len, [(abs, -1)], scheduler=cluster.scheduler_address)) == {(abs, -1): 2}
        with pytest.raises(ZeroDivisionError):
            list(run_tasks(lambda x: 1 / x, [0], scheduler=cluster.scheduler_address))
        endless = run_tasks(time.sleep, itertools.repeat(0.05), scheduler=cluster.scheduler_address)
        next(endless)
    with pytest.raises(UndecidedError, match="was lost"):
        list(endless)
    assert os.path.exists(marker)
    assert len(found.counterexample.bidirected) == 7
    assert found == check(conjecture, max_vertices=5)
