"""dagitty, Tetrad, JSON and matrices: what their own definitions say that a text means."""

import csv
import json

import pytest
from click.testing import CliRunner

from imsets import ADMG, GraphError, InputError, format_graph, parse_graph
from imsets.cli import command
from imsets.graphs.marked import MarkedGraph


def tetrad(nodes, *lines):
    return "\n".join(["Graph Nodes:", nodes, "", "Graph Edges:", *lines])


def as_json(**keys):
    return json.dumps({"vertices": ["h", "p", "q"], "directed": [["h", "p"], ["h", "q"]], "bidirected": []} | keys)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("dag { p -> q [style=invis, dir=both] }", "p -> q"),
        ("dag { p ->; q; H; [u]; H -> {p q} }", "p -> q, p <-> q"),
        ('dag { "p" + "q" -> -1.5 <--2 }', 'pq -> "-1.5" <- -2'),
        ("dag { p -> {} }", "p"),
        ('dag { graph [bb="0,0,1,1"] edge [e] edge -> strict }', "edge -> strict"),
        (r'dag { "\alpha" -> "a \"b\"" }', r'"\\alpha" -> "a \"b\""'),
        (r'dag { "node" -> "a\\b" }', r'node -> "a\\b"'),  # as version 0.1.0 wrote these names
        ("pag { p @-- q --@ r -- s }", "p o-- q --o r -- s"),
        (tetrad("p,q", "1. p o-> q nil:0.1 ca:0.9"), "p o-> q"),
        (tetrad("p;q;r", "1. p ... r [no edge]:0.6;[p --> r]:0.4", "2. q <-> r [q <-> r pd nl]:1.0"), "p, q <-> r"),
        (tetrad("p;q\nr", "p --> q", "", "2.q --> r"), "p -> q -> r"),
        (tetrad("1.5;5", "1.5 --> 5"), '"1.5" -> 5'),
        (tetrad("a b; a; a b c", "1. a b --> a b c dd nl", "2. a b --> a"), 'a <- "a b" -> "a b c"'),
        (tetrad("p;q;r", "1. p --> q", "2. q --> r", "", "Found in 2 s", "Paths:", "1. p --> q --> r"), "p -> q -> r"),
        (as_json(latent=["h"]), "p <-> q"),
        (as_json(undirected=[["p", "q"]]), "p <- h -> q -- p"),
        (as_json(name="p", exposure="p", rows=100, source="a paper"), "p <- h -> q"),
        ('{"directed": [[1, 2], [1, 3]], "latent": [1]}', "2 <-> 3"),
    ],
)
def test_what_a_text_means(text, meaning):
    assert parse_graph(text, kind=MarkedGraph) == MarkedGraph.parse(meaning)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("dag { p -> S <- q; S [s] }", "S is marked as selected"),
        ("dag { H [latent=false] }", "whatever its value"),
        ("dag { H [Latent] }", "lower case"),
        ("dag { p <- H [latent] }", "can't be on an edge"),
        ("dag { node [shape=box] p }", "no node statement"),
        ("dag { subgraph s { p } }", "no subgraph statement"),
        (tetrad("p;[S]", "1. p --> S"), "S is marked as selected"),
        (tetrad("p;q", "p -> q"), "line 5, column 1: this is no edge"),
        (tetrad("p;q", "", "Note", "p --> q"), "line 7, column 1: a heading or a remark cuts"),
        (tetrad("p;q", "", tetrad("r")), "a second graph"),
        ("Graph Nodes:\np;q\n1. p --> q", "no line 'Graph Edges:'"),
        (as_json(latent=["H"]), "latent vertex H is not among"),
        (as_json(hidden=["h"]), 'the key "hidden" names vertices'),
        (as_json(selected="p"), 'the key "selected" names vertices'),
        (as_json(edges=[{"from": "p", "to": "q"}]), 'the key "edges" names vertices'),
        ('{"directed": [[1, 2]], "directed": []}', "given twice"),
    ],
)
def test_a_doubt_is_named(text, words):
    with pytest.raises(InputError, match=words):
        parse_graph(text)


def test_dagitty_when_it_is_named():
    assert parse_graph("H [latent]\np <- H -> q", "dagitty") == ADMG.parse("p <-> q")
    assert parse_graph("digraph { p -> q [style=invis] }", "dagitty") == ADMG.parse("p -> q")


def test_names_that_dagitty_can_read_and_those_that_it_cannot():
    assert r'"\alpha" -> "a\"b"' in format_graph(ADMG(directed=[(r"\alpha", 'a"b')]), "dagitty")
    for name in ("node", "graph", "constructor", "a\\", "a\nb"):
        with pytest.raises(GraphError, match="dagitty can't read"):
            format_graph(ADMG([name]), "dagitty")


def test_a_report_s_latent_vertices_are_already_gone():
    report = CliRunner().invoke(command, ["analyze", as_json(latent=["h"]), "--json"]).stdout
    assert json.loads(report)["latent"] == ["h"] and parse_graph(report) == ADMG.parse("p <-> q")


@pytest.mark.parametrize("name", ["=1+1", "p;=1+1", 'p;"@x', "p; -1", "p,+1", "p\t=1", "p;", "p;q"])
def test_no_cell_of_a_matrix_is_a_formula_however_it_is_split(name):
    graph = ADMG(directed=[(name, "y")])
    text = format_graph(graph, "pcalg")
    for delimiter in ",;\t":
        cells = [cell.strip() for row in csv.reader(text.splitlines(), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert parse_graph(text, "pcalg") == graph
