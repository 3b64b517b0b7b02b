"""Graphs whose marks are no ADMG and no PAG: they convert and draw, and answer no question about a class."""

import json
import pickle
from itertools import combinations

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from imsets import ADMG, PAG, GraphError, InputError, format_graph, parse_graph, random_dag
from imsets.cli import command
from imsets.formats.graph_json import document
from imsets.formats.graphs import FORMATS, parse_source
from imsets.graphs.marked import MarkedGraph

MARKS = st.sampled_from(["tail", "arrow", "circle"])


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)))


def tetrad(*edges):
    return "Graph Nodes:\na;b;c;d\n\nGraph Edges:\n" + "".join(f"{i}. {edge}\n" for i, edge in enumerate(edges, 1))


@st.composite
def marked_graphs(draw):
    vertices = draw(st.permutations(["o", "x", 1, "größe"]))
    pairs = [pair for pair in combinations(vertices, 2) if draw(st.booleans())]
    return MarkedGraph(vertices, [(a, draw(MARKS), draw(MARKS), b) for a, b in pairs])


@given(marked_graphs())
def test_any_marks_read_back(graph):
    for format in FORMATS:
        back = parse_graph(format_graph(graph, format), format, kind=MarkedGraph)
        assert back == graph and back.vertices == graph.vertices
    assert MarkedGraph.from_matrix(graph.to_matrix("pcalg"), "pcalg", graph.vertices) == graph
    assert eval(repr(graph)) == pickle.loads(pickle.dumps(graph)) == MarkedGraph.parse(str(graph)) == graph


def test_the_value():
    graph = MarkedGraph(edges=[("b", "arrow", "circle", "a"), ("c", "tail", "circle", "b")], support={("a", "b"): 0.5})
    assert str(graph) == "a o-> b, b o-- c"
    assert [graph.mark(*pair) for pair in ("ab", "ba", "bc", "ac")] == ["arrow", "circle", "tail", None]
    assert len({graph, MarkedGraph.parse("c, b, a, c --o b <-o a"), MarkedGraph.parse("a o-> b -- c")}) == 2
    assert pickle.loads(pickle.dumps(graph)).support == {("a", "b"): 0.5}
    assert MarkedGraph.parse("a o-> c <-o b").to_pag() == PAG.parse("a o-> c <-o b")
    with pytest.raises(GraphError, match="more than one edge"):
        MarkedGraph.parse("a -> b, a <-> b").mark("a", "b")


@pytest.mark.parametrize(
    ("edges", "support", "words"),
    [
        ([(1, 2)], None, "two vertices and their marks"),
        ([(1, "tail", "head", 2)], None, "two vertices and their marks"),
        ([(1, "tail", "arrow", 1)], None, "self-loop"),
        ("1 -> 2", None, "use parse"),
        ([(1, "tail", "arrow", 2)], {(1, 3): 1}, "not the two ends"),
        ([(1, "tail", "arrow", 2)], {(1, 2): 70}, "between 0 and 1"),
        ([(1, "tail", "arrow", 2)], {(1, 2): float("nan")}, "between 0 and 1"),
    ],
)
def test_bad_values(edges, support, words):
    with pytest.raises(InputError, match=words):
        MarkedGraph(edges=edges, support=support)


@pytest.mark.parametrize(
    ("edges", "fault"),
    [
        (["a o-> b"], "would have to be a o-o b"),
        (["a --- b", "b --> d", "c --> d"], "--cpdag"),
        (["a --> b", "b --> c", "c --> a"], "cycle a -> b -> c -> a"),
        (["a --o b"], "selection bias"),
    ],
)
def test_a_search_s_output_converts_and_draws_and_has_no_class(edges, fault):
    text = tetrad(*edges)
    for arguments in (["convert", text, "--to", "dot"], ["draw", text, "--to", "dot"]):
        result = run(*arguments)
        assert result.exit_code == 0 and fault in result.stderr
        assert parse_graph(result.stdout, kind=MarkedGraph) == MarkedGraph.parse(", ".join([*"abcd", *edges]))
    for arguments in (["analyze"], ["convert", "--pag"], ["convert", "--mag"], ["draw", "--show", "power-dag"]):
        result = run(*arguments, text)
        assert result.exit_code == 2 and fault in result.stderr


@pytest.mark.parametrize("text", ["a->b->c->a", "dag { a -> b -> c -> a }"])
def test_a_cycle_in_what_is_meant_as_an_admg_is_refused(text):
    result = run("convert", text)
    assert result.exit_code == 2 and "a -> b -> c -> a" in result.stderr


def test_latent_vertices_need_a_class():
    with pytest.raises(GraphError, match="can't be projected out"):
        parse_source("pag { U [latent] a @-> U }")


def test_a_cpdag():
    result = run("convert", tetrad("a --- b", "b --> d", "c --> d"), "--cpdag", "--pag")
    assert PAG.parse(result.stdout) == PAG.parse("a o-o b, b o-> d, c o-> d")
    for text, words in [("a -- b -- c -- d -- a", "any DAG"), ("a -> b -- c <- d", "any DAG"), ("a <-> b", "a <-> b")]:
        result = run("convert", text, "--cpdag")
        assert result.exit_code == 2 and words in result.stderr


@pytest.mark.parametrize("seed", range(20))
def test_a_cpdag_has_the_pag_of_its_dags(seed):
    dag = random_dag(5, seed=seed)
    dags = [set(member.directed) for member in dag.to_pag().members() if member.is_dag()]
    edges = [(a, "tail", "arrow" if all((a, b) in d for d in dags) else "tail", b) for a, b in dag.directed]
    assert MarkedGraph(dag.vertices, edges).to_pag(cpdag=True) == dag.to_pag()


def test_support_is_kept_in_json_and_in_a_report():
    marks = MarkedGraph(edges=[("a", "circle", "arrow", "b")], support={("a", "b"): 0.25, ("b", "a"): 1})
    assert parse_graph(format_graph(marks, "json"), kind=MarkedGraph).support == marks.support
    source = parse_source(json.dumps(document(PAG.parse("a o-o b")) | {"score": 1, "marks": document(marks)}))
    assert (source.graph, source.shown, source.shown.support) == (PAG.parse("a o-o b"), marks, marks.support)


def test_a_valid_graph_can_be_read_as_marks():
    assert parse_graph("a -> b", kind=MarkedGraph) == MarkedGraph.parse("a -> b") != ADMG.parse("a -> b")
