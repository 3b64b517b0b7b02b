import csv
import io
import json
import os
import pickle
import shutil
import time
from collections import Counter
from pathlib import Path

import numpy
import pytest
from click.testing import CliRunner

from imsets import ADMG, Category, InputError, LimitError, UndecidedError, classify, lab, random_dag
from imsets.cli import command
from imsets.lab import survey
from imsets.lab.families import FAMILIES


def arcs(g):
    return len(g.bidirected)


@pytest.mark.parametrize(
    ("over", "every"),
    [("admgs", lab.all_admgs), ("mags", lab.all_mags), ("dags", lab.all_dags), ("classes", lab.mag_classes)],
)
def test_small_graphs_are_counted_exactly(over, every):
    found = survey(arcs, over, vertices=range(5))
    assert found.counts == {n: Counter(map(arcs, every(n))) for n in range(5)}
    assert found.interval(4, 0) == (found.share(4, 0),) * 2
    assert found.examples[0][0] == ADMG()
    assert pickle.loads(pickle.dumps(found)) == found


def test_the_default_lists_no_family_of_20000_graphs():
    assert all(len([*f.every(f.few_up_to)]) < 20_000 for f in FAMILIES.values() if f.few_up_to < 6)
    rows = survey(arcs, vertices=[5, 6], samples=9).rows
    assert [(row.exact, row.total) for row in rows.values()] == [(True, 3268), (False, 9)]
    assert not survey(arcs, vertices=4, degree=2, samples=9).rows[4].exact


def test_the_connected_classes_are_those_of_the_census():
    found = survey(lambda g: classify(g).category, "classes", vertices=5, connected=True)
    assert (found.counts[5], found.counts[5][Category.II], found.counts[5]["iii"]) == ({"i": 284, "ii": 1}, 1, 0)
    assert arcs(found.examples["ii"][0]) == 5


def test_intervals_cover_the_true_share():
    # A graph has four edges, each bidirected with probability one half.
    runs = [survey(arcs, "admgs", vertices=8, degree=1, directed=0.5, samples=40, seed=s) for s in range(60)]
    assert 53 <= sum(low <= 6 / 16 <= high for low, high in (run.interval(8, 2) for run in runs)) < 60
    assert runs[0].interval(8, 99) == pytest.approx((0, 0.08762), abs=1e-5)  # z² / (40 + z²)


def test_undecided_graphs_are_counted_apart_and_widen_the_bounds():
    def partly(g):
        if arcs(g) > 4:
            raise (UndecidedError if arcs(g) == 5 else LimitError)("too hard")
        return "easy"

    found = survey(partly, "bidirected", vertices=4, assuming=lambda g: arcs(g) > 0)
    assert (found.counts[4], found.undecided[4], found.rows[4].skipped) == ({"easy": 8}, 2, 1)
    assert (found.share(4, "easy"), found.interval(4, "easy")) == (0.8, (0.8, 1))
    assert [*map(arcs, found.rows[4].undecided_examples)] == [5, 6]


def test_a_time_limit_for_each_graph_or_for_all(tmp_path):
    def slow(g):
        time.sleep(600 * (arcs(g) == 3))

    found = survey(slow, "bidirected", vertices=3, case_time_limit=0.5)
    assert (found.counts[3], found.undecided[3]) == ({None: 3}, 1)
    with pytest.raises(UndecidedError, match="has the finished shards"):
        survey(slow, "bidirected", vertices=3, time_limit=0, folder=tmp_path)


def test_a_fault_names_its_graph():
    with pytest.raises(InputError, match=r"(?s)raised an exception on\n  1 <-> 2\n.*ZeroDivisionError"):
        survey(lambda g: 1 / (1 - arcs(g)))
    with pytest.raises(InputError, match=r"crashed on\n  1 <-> 2\nits process exited with status 0"):
        survey(lambda g: arcs(g) and os._exit(0), vertices=2, jobs=2)
    with pytest.raises(InputError, match="can't count a value of type method"):
        survey(lambda g: g.is_simple)


def test_any_value_survives_a_folder_and_any_number_of_cores(tmp_path):
    def odd(g):
        return [None, numpy.float64(0.5), {"b", "a"}, float("nan"), [1, (True,)], g.to_pag()][arcs(g) % 6]

    found = survey(odd, vertices=[4, 9], samples=40, folder=tmp_path, jobs=2)
    assert (
        found == survey(odd, vertices=[4, 9], samples=40) == survey(odd, vertices=[4, 9], samples=40, folder=tmp_path)
    )
    assert {None, 0.5, ("a", "b"), "nan", (1, (True,))} < found.examples.keys()


def test_a_folder_is_resumed_and_extended_but_not_by_another_survey(tmp_path):
    calls = []

    def above(most):
        return lambda g: calls.append(g) or arcs(g) > most

    survey(above(2), vertices=9, samples=20, folder=tmp_path)
    longer = survey(above(2), vertices=[3, 9], samples=30, folder=tmp_path)
    assert len(calls) == 20 + 14 + 10
    assert longer == survey(above(2), vertices=[3, 9], samples=30)
    for other in {"function": above(3)}, {"seed": 1}, {"degree": 2}, {"over": "dags"}, {"assuming": ADMG.is_dag}:
        with pytest.raises(InputError, match="name another folder"):
            survey(**{"function": above(2), "folder": tmp_path} | other)


def test_a_folder_of_version_1_resumes_and_its_graphs_are_still_drawn(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored" / "survey-1", tmp_path / "survey")
    written = {file: file.stat().st_mtime_ns for file in folder.iterdir()}
    options = {"function": ADMG.is_simple, "vertices": [2, 7], "samples": 10}
    assert survey(**options, folder=folder) == survey(**options)
    assert {file: file.stat().st_mtime_ns for file in folder.iterdir()} == written


def test_a_generator():
    found = survey(
        lambda g: len(g.directed), "dags", vertices=10, generator=lambda n, r: random_dag(n, seed=r), samples=7
    )
    assert (found.counts, found.drawn) == ({10: {15: 7}}, "graphs from your generator")


def test_text_stays_text():
    found = survey(lambda g: ["=1+1", "a;@b", "$\\x$ <i>"][arcs(g) % 3], "bidirected", vertices=3)
    cells = [row["value"] for row in csv.DictReader(io.StringIO(found.to_csv()))]
    assert sorted(cells) == ['"=1+1"', '"a\\u{3b}@b"', "$\\x$ <i>"]
    assert found._repr_html_().count("$\\x$ &lt;i&gt;") >= 3


@pytest.mark.parametrize(
    "options",
    [
        {"vertices": []},
        {"vertices": "8"},
        {"samples": 0},
        {"confidence": 95},
        {"over": ["x"]},
        {"function": lambda g, h: 0},
    ],
)
def test_bad_arguments(options):
    with pytest.raises(InputError):
        survey(**{"function": arcs} | options)


def test_the_command(tmp_path, monkeypatch):
    def run(*words):
        return CliRunner().invoke(command, ["survey", "mine.py:arcs", *words])

    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("def arcs(g):\n    print('noise')\n    return len(g.bidirected)\n")
    result = run("--vertices", "2-3,9", "--samples", "20", "--csv", "out.csv", "--plot", "out.svg", "--json", "-j", "1")
    expected = survey(arcs, vertices=[2, 3, 9], samples=20)
    assert (result.exit_code, json.loads(result.stdout)) == (0, json.loads(expected.to_json()))
    assert Path("out.csv").read_text() == expected.to_csv()
    assert "arcs on MAGs" in Path("out.svg").read_text()
    for words in ["--csv", "mine.py"], ["--plot", "x.jpg"], ["--vertices", "5-3"], ["--vertices", "1-999999999"]:
        assert (run(*words).exit_code, run(*words).stdout) == (2, "")
