"""The census: its counts, its folder, and its survival of killed processes."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import attrs
import pytest
from click.testing import CliRunner

from imsets import Category, CertificateError, InputError, LimitError, Verdict, classify, load_certificate
from imsets.cli import command
from imsets.lab import Counts, categories, census, mag_classes
from tests import shared
from tests.runtime.processes import LOOPBACK

counted = cache(census)
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def run(*arguments):
    return CliRunner().invoke(command, ["census", *map(str, arguments)], catch_exceptions=False)


def contents(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}


def wait_for_shards(folder, count, running):
    while len(list(folder.glob("*-*.json"))) < count:
        assert running()
        time.sleep(0.01)


def test_the_counts_through_six_vertices():
    assert [counted(n).total.classes for n in range(7)] == [1, 1, 2, 5, 25, 313, 13650]
    assert counted(5).connected == Counts(285, 207, 119, 284, 1, 0)
    assert counted(6).total == Counts(13650, 6679, 2201, 13594, 55, 1)
    assert counted(6).connected == Counts(13311, 6422, 2038, 13256, 54, 1)
    assert sum(counts.classes for counts in counted(6).connected_by_edges) == 13311


@pytest.mark.parametrize("n", [3, 4, 5, 6])
def test_the_report_equals_the_reference(n):
    expected = shared.reference("census.json")[str(n)]
    report = json.loads(run(n, "--json").stdout)
    assert {key: report[key] for key in expected} == expected


def test_sparse_graphs_on_seven_vertices_equal_the_reference():
    expected = shared.reference("census.json")["7"]["by_edges"]
    assert list(map(attrs.asdict, counted(7, max_edges=7, jobs=1).by_edges)) == [expected[str(e)] for e in range(8)]


def test_isolated_vertices_change_no_count():
    # With three edges or fewer, a graph on eight vertices is one on six with two more vertices.
    assert census(8, max_edges=3, jobs=1).by_edges == counted(6).by_edges[:4]


def test_the_census_agrees_with_classify():
    assert Counter(classify(graph).category.value for graph in mag_classes(5)) == {"i": 312, "ii": 1}
    assert all(classify(graph).category is category for graph, category in counted(6).failures())


def test_a_census_is_a_value():
    found = counted(4)
    assert found == eval(repr(found)) == pickle.loads(pickle.dumps(found)) == census(4, max_edges=99)
    assert len({found, census(4), census(4, max_edges=2)}) == 2


def test_the_table():
    lines = run(5, "--max-edges", 5).stdout.splitlines()
    assert lines == str(census(5, max_edges=5)).splitlines()
    assert "with at most 5 edges" in lines[0]
    assert lines[-2].split() == ["all", "102", "87", "62", "101", "1", "0"]


def test_certificates(tmp_path):
    assert run(6, "--certificates", tmp_path / "out").exit_code == 0
    verdicts = [load_certificate(file) for file in sorted((tmp_path / "out").iterdir())]
    assert [(verdict.graph, verdict.category) for verdict in verdicts] == list(counted(6).failures())
    for verdict in verdicts:
        verdict.verify()


def test_a_sample_goes_through_the_checker(monkeypatch):
    verified, real = [], Verdict.verify
    monkeypatch.setattr(Verdict, "verify", lambda verdict: verified.append(verdict.graph) or real(verdict))
    assert counted(6).verify(8) == {Category.I: 8, Category.II: 8, Category.III: 1}
    assert len(set(verified)) == 17
    assert json.loads(run(4, "--verify", 99, "--json").stdout)["verified"] == {"i": 25, "ii": 0, "iii": 0}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda shard: {"ii": ()}, r"in category \(i\), and the checker confirms .* \(ii\)"),
        (lambda shard: {"ii": (), "iii": shard.ii}, r"in category \(iii\)"),
        (lambda shard: {"classes": shard.classes - 1}, "other classes than are listed"),
    ],
)
def test_a_sample_notices_a_wrong_record(change, words):
    [shard] = [shard for shard in counted(5)._shards if shard.ii]
    with pytest.raises(CertificateError, match=words):
        attrs.evolve(counted(5), shards=(attrs.evolve(shard, **change(shard)),)).verify(1000)


def test_a_sample_that_the_checker_rejects_is_a_false_claim(monkeypatch):
    def reject(verdict):
        raise CertificateError("the sum is wrong")

    monkeypatch.setattr(Verdict, "verify", reject)
    result = run(3, "--verify", 1)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "the sum is wrong" in result.stderr


def test_a_folder_is_resumed_and_extended(tmp_path, monkeypatch):
    (tmp_path / ".0123.tmp").write_text("{")  # what a killed write leaves
    census(5, max_edges=4, folder=tmp_path)
    done, real = [], categories.classes_on
    monkeypatch.setattr(categories, "classes_on", lambda skeleton, n: done.append(skeleton) or real(skeleton, n))
    resumed = census(5, folder=tmp_path)
    assert len(done) == 20  # the skeletons with five edges or more
    fewer = census(5, max_edges=2, folder=tmp_path)
    assert len(done) == 20
    assert (resumed, fewer) == (census(5), census(5, max_edges=2))


def test_seven_vertices_keep_their_shards_by_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = (run(7, "--max-edges", 2, "--jobs", 1) for _ in range(2))
    assert first.stdout == second.stdout
    assert "resuming from census-7, which has 4 of 4 shards" in second.stderr


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("n", "spoil", "message"),
    [
        (5, lambda folder: None, "a census with vertices = 4, not 5"),
        (4, lambda folder: edit(folder / "census.json", '"version": 1', '"version": 0'), "another version"),
        (4, lambda folder: (folder / "census.json").unlink(), "no census to resume"),
        (4, lambda folder: (folder / "census.json").write_text("[]"), "no census to resume"),
        (4, lambda folder: min(folder.glob("02-*")).write_text('{"classes'), "is damaged"),
        (4, lambda folder: edit(min(folder.glob("00-*")), '"classes": 1', '"classes": 2'), "is damaged"),
        (4, lambda folder: min(folder.glob("00-*")).replace(min(folder.glob("01-*"))), "another shard"),
    ],
)
def test_a_wrong_folder_is_refused_and_untouched(tmp_path, n, spoil, message):
    census(4, max_edges=3, folder=tmp_path)
    spoil(tmp_path)
    before = contents(tmp_path)
    result = run(n, "--folder", tmp_path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert contents(tmp_path) == before


def test_bad_arguments_leave_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for arguments in ([8], [9], [10**9], [-1], ["x"], [7, "--max-edges", -1], [7, "--jobs", 0], [4, "--folder", ""]):
        assert run(*arguments).exit_code == 2
    with pytest.raises(LimitError, match="limited to 8 vertices"):
        census(9, folder="nine")
    for options in ({"max_edges": -1}, {"max_edges": 1.5}, {"jobs": 0}):
        with pytest.raises(InputError):
            census(4, folder="four", **options)
    assert not contents(tmp_path)
    (tmp_path / "file").write_text("mine")
    for option in ("--folder", "--certificates"):
        assert "it is a file" in run(4, option, "file").stderr


@posix
def test_resuming_after_kill_and_ctrl_c(tmp_path):
    expected = counted(7, max_edges=7, jobs=1)
    arguments = [sys.executable, "-m", "imsets", "census", "7", "--max-edges", "7", "--folder", tmp_path]
    for stop, status, count, jobs in (signal.SIGKILL, -9, 20, "2"), (signal.SIGINT, 130, 60, "1"):
        default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        with subprocess.Popen([*arguments, "--jobs", jobs], preexec_fn=default_interrupt) as process:
            wait_for_shards(tmp_path, count, lambda: process.poll() is None)
            process.send_signal(stop)
        assert process.returncode == status
    saved = {name: content for name, content in contents(tmp_path).items() if not name.startswith(".")}
    assert len(saved) < len(expected._shards)
    assert census(7, max_edges=7, folder=tmp_path, jobs=1) == expected
    assert saved.items() <= contents(tmp_path).items()


@posix
def test_a_dask_cluster_that_loses_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    expected, folder = counted(6), tmp_path / "shards"
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **LOOPBACK) as cluster,
        ThreadPoolExecutor() as threads,
    ):
        running = threads.submit(census, 6, folder=folder, scheduler=cluster.scheduler_address)
        wait_for_shards(folder, 10, lambda: not running.done())
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert not running.done()
        assert running.result(timeout=300) == expected
    assert census(6, folder=folder) == expected


def test_the_findings_on_the_open_problem():
    from tests.benchmarks.open_problem import study

    counts, examples = study(6, every=10)
    assert {finding: counts[finding] for finding in examples} == {
        "in (i), with a failing projection": 1,
        "in (ii), with no failing ancestral subgraph": 27,
        "in (ii), with no failing ancestral subgraph and no failing projection": 27,
        "in (iii), with no failing ancestral subgraph": 1,
        "in (iii), with no failing ancestral subgraph and no failing projection": 1,
    }


def test_resume_needs_an_existing_folder(tmp_path):
    from click.testing import CliRunner

    from imsets.cli.commands.census import census as command

    folder = tmp_path / "shards"
    result = CliRunner().invoke(command, ["3", "-j", "1", "--resume", str(folder)])
    assert (result.exit_code, "does not exist" in result.output, folder.exists()) == (2, True, False)
    for option in ("--folder", "--resume"):
        assert "connected" in CliRunner().invoke(command, ["3", "-j", "1", option, str(folder)]).output
