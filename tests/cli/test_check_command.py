import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from imsets import ADMG, CI
from imsets.cli import command

SOURCE = """
import ctypes, functools, os, threading
from hypothesis import assume
from imsets import CI, random_mag
from neighbour_of_conjectures import MOST

print("loading")
LOCK = threading.Lock()  # it can't be pickled

@functools.cache
def _heads(g):
    with LOCK:
        return g.heads()

def small_heads(g):
    print("noise")
    assert all(len(head.vertices) <= MOST for head in _heads(g))

def acyclic(g, order):
    return len(order) == len(g.vertices)

def same(g, h):
    return g == h

def never(g):
    assume(False)

def broken(g):
    return g.nothing

def _exits(g):
    return g.is_simple() or os._exit(0)

def _crashes(g):
    return g.is_simple() or ctypes.string_at(0)

def _endless(g):
    return g.is_simple() or sum(range(10**13))

def _marginal(g, t: CI):
    return not t.given

def _sparse(n, random):
    return random_mag(n, degree=1, seed=random)

if __name__ == "__main__":
    raise SystemExit("this part is not run")
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(SOURCE)
    (tmp_path / "neighbour_of_conjectures.py").write_text("MOST = 2")
    return lambda *words: CliRunner().invoke(command, ["check", *words])


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("acyclic", 0, "no counterexample in 52 cases"),
        ("small_heads", 1, "1 <-> 2, 1 <-> 3"),
        ("same", 1, "pairs of MAGs"),
        ("broken", 2, "AttributeError"),
        ("never", 3, "untested"),
    ],
)
def test_statuses(run, name, status, words):
    result = run(f"mine.py:{name}", "--max-vertices", "3")
    assert result.exit_code == status
    assert words in result.stdout


def test_a_time_limit_is_no_answer(run):
    assert run("mine.py:acyclic", "--time-limit", "0").exit_code == 3


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["mine.py:_exits", "--jobs", "1"], 2, "its process exited with status 0"),
        (["mine.py:_crashes", "--jobs", "2"], 2, "its process crashed with signal 11"),
        (["mine.py:_endless", "--jobs", "1", "--time-limit", "4"], 3, "the time limit stopped the conjecture"),
    ],
)
def test_a_conjecture_that_ends_its_process_or_never_returns(run, arguments, status, words):
    result = run(*arguments)
    assert result.exit_code == status
    assert result.stdout.splitlines()[1] == "  1 <-> 2, 1 <-> 3"
    assert words in result.stdout


def test_statements_from_a_generator_as_json(run):
    report = json.loads(run("mine.py:_marginal", "--generator", "mine.py:_sparse", "--json").stdout)
    graph, statement = report["counterexample"]
    assert (ADMG(**graph), CI(**statement).vertices) == (ADMG([1, 2, 3]), {1, 2, 3})
    assert report["drawn"] == "graphs from _sparse"


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_json_is_all_that_reaches_standard_output(run, jobs):
    report = json.loads(run("mine.py:small_heads", "--json", "--jobs", jobs).stdout)
    assert (report["outcome"], report["smallest"]) == ("refuted", True)
    assert ADMG(**report["counterexample"]) == ADMG.parse("1 <-> 2, 1 <-> 3")
    assert "assert all(len(head.vertices)" in report["traceback"]


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfdef f(g):\r\n\treturn g.is_dag()\r\n",
        b"# coding: latin-1\n# M\xf6bius\nf = lambda g: g.is_dag()",
        b"from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass C:\n"
        b"  n: int\n  def __call__(self, g): return g.is_dag()\nf = C(1)",
    ],
)
def test_any_file_that_python_runs(run, tmp_path, content):
    (tmp_path / "my file.py").write_bytes(content)
    result = run("my file.py:f")
    assert (result.exit_code, result.stdout.splitlines()[1]) == (1, "  1 <-> 2")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"x = 1\ndef f(g)\n", "line 2: SyntaxError"),
        (b"\nimport not_a_module_at_all", "line 2: ModuleNotFoundError"),
        (b"raise SystemExit(0)", "line 1: SystemExit"),
        ("f = bool".encode("utf-16"), "can't load"),
        (b"import os; os._exit(0)", "can't load f: its process exited with status 0"),
        (b"f = 3", "no function called 'f'"),
        (b"def f(): pass", "a conjecture takes"),
    ],
)
def test_a_broken_file(run, tmp_path, content, words):
    (tmp_path / "bad.py").write_bytes(content)
    result = run("bad.py:f")
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.py:f"], "can't read absent.py"),
        ([".:f"], "can't read ."),
        (["mine.py"], "it defines small_heads, acyclic, same, never, broken"),
        (["mine.py:acyclic", "mine.py:typo"], "no function called 'typo'"),
        (["mine.py:same", "--over", "trees"], "no family"),
        (["mine.py:same", "--max-vertices", "9999"], "limited to 200 vertices"),
        (["propositions:10"], "no proposition"),
    ],
)
def test_bad_arguments(run, arguments, words):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_one_command_checks_the_propositions(run):
    result = run("propositions", "--max-vertices", "2", "--json")
    assert result.exit_code == 0
    assert [report["exhaustive"] for report in json.loads(result.stdout)["reports"]] == [True] * 9
    assert run("propositions:8", "--max-vertices", "2").stdout.startswith("minimality: no counterexample")


def test_a_counterexample_decides_the_status_of_several(run):
    result = run("mine.py:acyclic", "mine.py:same", "mine.py:never", "--max-vertices", "2")
    assert result.exit_code == 1
    assert "1 of 3 conjectures held" in result.stdout


def test_the_lab_loads_nothing_heavy():
    heavy = {"numba", "numpy", "hypothesis", "mip"}
    code = f"import sys, imsets.lab, imsets.cli.commands.check; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
