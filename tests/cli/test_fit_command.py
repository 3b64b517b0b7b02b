"""`imsets fit`."""

import json

from click.testing import CliRunner

from imsets.cli import command
from tests.learning.tables.saving import CLEAN, save

TRUE, FALSE, FULL = "a -> c <- b", "a -> c -> b", "a -> c <- b, a -> b"


def run(*arguments, data=CLEAN):
    return CliRunner().invoke(command, ["fit", *map(str, arguments), "-"], input=data)


def test_the_status_is_1_only_if_every_graph_is_rejected():
    assert [run(*graphs).exit_code for graphs in ([TRUE], [FALSE], [FALSE, TRUE], [FALSE, "a -> c, b"])] == [0, 1, 0, 1]
    assert run(TRUE, "--level", 0.9999).exit_code == 1


def test_the_report_names_what_is_rejected():
    report = run(FALSE).stdout
    assert "on 1 degree of freedom" in report and "is rejected at the level 0.05" in report and "b ⊥ a | c" in report


def test_all_lists_every_rejected_statement():
    data = "\n".join(["1000", " ".join("abcdefgh"), *(".5 " * v + "1" for v in range(8))])
    assert "and 1 more" in run("a -> b, c, d, e, f, g, h", data=data).stdout
    assert run("a -> b, c, d, e, f, g, h", "--all", data=data).stdout.count("⊥") == 6


def test_graphs_are_ranked(tmp_path):
    saved = save(tmp_path, "dag { a -> c <- b }", "mine.dagitty")
    graphs = json.loads(run(FALSE, FULL, saved, "--json").stdout)["graphs"]
    assert [graph["graph"] for graph in graphs] == [saved, FULL, FALSE]
    assert [len(graph["rejected"]) for graph in graphs] == [0, 0, 1]
    ranks = run(FALSE, TRUE).stdout.split("\n\n")[1].splitlines()
    assert ranks[1].split()[:2] == ["1", "0.0"] and ranks[1].endswith(TRUE) and ranks[2].endswith(FALSE)


def test_pags_cpdags_latent_vertices_and_covariances():
    assert run("a o-> c <-o b", data="300\na b c\n1\n0 1\n.5 .5 1").exit_code == 0
    assert run("a -- c -- b", "--cpdag").exit_code == 1
    assert run("dag { u [latent]; a <- u -> c <- b }").exit_code == 0


def test_a_graph_must_have_every_column():
    result = run("a -> c")
    assert result.exit_code == 2 and "leaves out the column b" in result.stderr
    assert run("a -> c", "--exclude", "b").exit_code == 0
    assert "no column z" in run("a -> c <- b, z").stderr


def test_output(tmp_path):
    graph = save(tmp_path, TRUE, "graph.txt")
    assert run(graph, "-o", tmp_path / "report.txt").stdout == ""
    assert (tmp_path / "report.txt").read_text(encoding="utf-8") == run(graph).stdout
    assert "is the input" in run(graph, "-o", graph).stderr
