"""Graph files: round trips, the forms that other tools write, and bad input."""

import json
import random
from itertools import combinations

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from imsets import ADMG, CI, PAG, GraphError, InputError, ParseError
from imsets.cli import command
from imsets.formats.graphs import FORMATS, format_graph, parse_graph, parse_source, read_graph, write_graph
from tests import shared

MATRICES = ("pcalg", "causal-learn")
AWKWARD = [
    *("o", "oo", "-", "--", "o-o", "->", "@", "node", "Edge", "graph", "subgraph", "dag", "strict", "latent", "dd"),
    *("", " ", "a b", "a,b", "a;b", "1", "007", "-1", "1.", "1.5", "1e3", "nan", "x.2", "größe", "年齢", "e\u0301"),
    *('"', "'", "\\", '\\"', "a\\", "\\N", "\\u{41}", "\n", "\t", "\x1b[31m", "\ufeff", "“", "#", "//", "/*", "{", "]"),
    *("(L)", "=1+1", "+1", "&amp;", "<b>", "%1", "Graph Nodes:", "Graph", "Edges:", "a:", "[x]", "_|_", "$x^2$"),
]
labels = st.integers(-3, 12) | st.sampled_from(AWKWARD) | st.text(max_size=4)


@st.composite
def graphs(draw, labels=labels):
    vertices = draw(st.lists(labels, min_size=1, max_size=5, unique=True))
    pairs = list(combinations(draw(st.permutations(vertices)), 2))
    graph = ADMG(vertices, *([pair for pair in pairs if draw(st.booleans())] for _ in range(2)))
    return draw(st.sampled_from([graph, graph.to_mag(), graph.to_pag()]))


def check_round_trip(graph, format):
    try:
        text = format_graph(graph, format)
    except GraphError as error:
        cause = "two edges" if format in MATRICES else "no quotes" if format == "tetrad" else "relabel"
        assert cause in str(error) and format not in ("text", "json")
        return
    assert all(line.isprintable() for line in text.split("\n"))
    back = parse_graph(text, format if format in MATRICES else None, kind=type(graph))
    assert back == graph and back.vertices == graph.vertices


@pytest.mark.parametrize("format", FORMATS)
@given(graph=graphs())
def test_round_trip(format, graph):
    check_round_trip(graph, format)


@pytest.mark.parametrize("format", FORMATS)
def test_round_trip_of_each_awkward_label(format):
    for label in AWKWARD:
        for graph in (ADMG([label]), ADMG([label, "y", "z"], [("y", label)], [(label, "z")])):
            check_round_trip(graph, format)
            check_round_trip(graph.to_pag(), format)
            check_round_trip(ADMG(graph.vertices[::-1], graph.directed, graph.bidirected), format)


@pytest.mark.parametrize("format", FORMATS)
def test_ordinary_graphs_are_never_refused(format):
    graph = ADMG.parse("größe -> X_1 <-> x.2 <- 10")
    for value in (graph, graph.to_pag()):
        assert parse_graph(format_graph(value, format), format) == value
    assert parse_graph(format_graph(ADMG(), format), format) == ADMG()


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("1--->2<-->3", "1 -> 2 <-> 3"),
        ("foo->b; c ← b ↔ d # note\r\ne", "foo -> b, b -> c, b <-> d, e"),
        ("dag -> graph", "dag -> graph"),
        ("dag { X -> Y -> Z; X <-> Z }", "X -> Y -> Z, X <-> Z"),
        ("dag{A->{B C} D<-B E}", "A -> B, A -> C, B -> D, E"),
        ("dag { a -> b, c -> d }", "a -> b, c -> d"),
        ("mag g { {a b} -> {c <-> d} }", "a -> c <- b, a -> d <- b, c <-> d"),
        (
            'dag {\nbb="0,0,1,1"\n"a b" [exposure,pos="0.2,-0.5"]\n"a b" -> "1" [pos="1,2"]\n1 -> edge\n}',
            '"a b" -> 1 -> edge',
        ),
        ("pag { A @-> B <-@ C  C @-@ D }", "A o-> B <-o C o-o D"),
        ("digraph { a -> b; a -> c [dir=both] }", "a -> b, a <-> c"),
        ('/* c */ strict digraph "G" { rankdir=LR; node [shape=box] a:n -> b [dir="back"] // c\n}', "b -> a"),
        ("digraph { subgraph s { edge [dir=both] a -> b } b -> c }", "a <-> b -> c"),
        ("digraph { a, b -> c [label=<<b>x</b>>, weight=-.5][color=red]; c -> d [style=invis] }", "a -> c <- b, d"),
        ("digraph { a -> b [dir=both, arrowtail=odot, arrowhead=odot] }", "a o-o b"),
        ("digraph { edge [dir=both] a -> b [arrowtail=odot]; b -> c [arrowhead=odot] }", "a o-> b <-o c"),
        ("digraph { 0 [label=X1]; 1 [label=X2]; 0 -> 1 [dir=both, arrowtail=none] }", "X1 -> X2"),
        ('digraph { a [label="Age"]; b [label="Bulk"]; a -> b }', "a -> b"),
        ("Graph Nodes:\nA,B,IL-6\n\n\nGraph Edges:\n\n1. A --> B dd nl\n\n2. B <-> IL-6", 'A -> B <-> "IL-6"'),
        ("Graph Nodes:\r\nA;B\r\nGraph Edges:\r\n1. A o-o B\r\n\r\nGraph Attributes:\r\nBIC: -1.5\r\n", "A o-o B"),
        ("Run 3\n\nGraph Nodes:\nA;B\nGraph Edges:\n1. B <-- A [A --> B]:0.9;[no edge]:0.1;\n", "A -> B"),
        ('{"category": "i", "vertices": [1, 2], "directed": [[1, 2]], "bidirected": []}', "1 -> 2"),
    ],
)
def test_what_other_tools_write(text, meaning):
    assert parse_graph(text) == (PAG if " o-" in meaning else ADMG).parse(meaning)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0,2,0\n3,0,2\n0,2,0\n", [0, 1, 2]),
        ("0.0e+00 2.0e+00 0.0e+00\n3.0e+00 0.0e+00 2.0e+00\n0.0e+00 2.0e+00 0.0e+00", [0, 1, 2]),
        ("[[0, 2, 0], [3, 0, 2],\n [0, 2, 0]]", [0, 1, 2]),
        ("[[0 2 0]\n [3 0 2]\n [0 2 0]]", [0, 1, 2]),
        ("0,1,2\n0,2,0\n3,0,2\n0,2,0\n", [0, 1, 2]),
        (",0,1,2\n0,0,2,0\n1,3,0,2\n2,0,2,0\n", [0, 1, 2]),
        ('"1" "2" "3"\n"1" 0 2 0\n"2" 3 0 2\n"3" 0 2 0\n', [1, 2, 3]),
        ('"","z","y, x","w"\r\n"z",0,2,0\r\n"y, x",3,0,2\r\n"w",0,2,0\r\n', ["z", "y, x", "w"]),
        ('"","V1","V2","V3"\n"1",0,2,0\n"2",3,0,2\n"3",0,2,0\n', ["V1", "V2", "V3"]),
        ("  a b c\na 0 2 0\nb 3 0 2\nc 0 2 0\n", ["a", "b", "c"]),
        ("a;b;c;\n\n0;2.0;0;\n3;0;2;\n0;2;0;\n;;;\n", ["a", "b", "c"]),
        ("My graph\n\nname\ta a\tb\tc\na a\t0\t2\t0\nb\t3\t0\t2\nc\t0\t2\t0\n", ["a a", "b", "c"]),
    ],
)
def test_matrix_files(text, names):
    graph = parse_graph(text, "pcalg")
    assert graph == ADMG(names, [names[:2]], [names[1:]]) and list(graph.vertices) == names
    with pytest.raises(ParseError, match="name its coding"):
        parse_graph(text)


@pytest.mark.parametrize(
    "text",
    [
        'dag { U [latent,pos="0.2,0.5"] X <- U -> Y  Z -> X }',
        "dag { U [u] X <- U -> Y  Z -> X }",
        "digraph { U [latent=true] U -> {X Y} Z -> X }",
        "Graph Nodes:\nX;Y;Z;(U)\n\nGraph Edges:\n1. U --> X\n2. (U) --> Y\n3. Z --> X\n",
    ],
)
def test_latent_vertices_are_projected_out(text):
    source = parse_source(text)
    assert (source.graph, source.latent) == (ADMG.parse("Z -> X <-> Y"), ("U",))
    assert "latent: U" in CliRunner().invoke(command, ["convert", text]).stderr


def test_a_latent_vertex_in_a_pag():
    assert parse_graph("pag { U [latent] a @-@ U @-@ b }") == PAG.parse("a o-o b")


@pytest.mark.parametrize(
    ("text", "format", "message"),
    [
        ("a -> b\nc => d", None, "line 2, column 3"),
        ("dag {\n a -> b\n c -> ]\n}", None, "line 3, column 7"),
        ("digraph { a -> b", None, "line 1, column 17"),
        ("digraph { a -> b [arrowhead=tee] }", None, "column 13: the arrow shape tee"),
        ("Graph Nodes:\nA;B\nGraph Edges:\n1. A ==> B", None, "line 4, column 6"),
        ("Graph Nodes:\nA;B\nGraph Edges:\n1. A --> C", None, "line 4, column 10: C is not under"),
        ("Graph Nodes:\nA;B;C\nGraph Edges:\n1. A --> B 2. B --> C", None, "line 4, column 12"),
        ("Graph Nodes:\nA;B\nGraph Edges:\n1. A --- B", None, "A -- B is undirected"),
        ("graph { a -- b }", None, "a -- b is undirected"),
        ("dag { a @-> b }", None, "a o-> b has a circle"),
        ("pag { a -> b }", None, "a -> b would have to be"),
        ('{"vertices": [1,\n 2', None, "line 2, column 3"),
        ('{"vertices": [1, 2], "directd": [[1, 2]]}', None, "with the keys"),
        ('{"vertices": [1.5]}', None, "int or a str"),
        (
            '{"format": "imsets-graph", "version": 2, "vertices": [], "directed": [], "bidirected": []}',
            None,
            "version 2",
        ),
        ("dag " + "{" * 3000 + "}" * 3000, None, "nested too deeply"),
        ('{"vertices": ' + "[" * 100_000, None, "nested too deeply"),
        ("from,to\na,b\nb,c\n", None, "looks like a table"),
        (" \n", None, "empty"),
        ("", "pcalg", "empty"),
        ("a,b\n0,2\nNA,0", "pcalg", "line 3, column 1: expected a number"),
        ("0,2,0\n3,0\n0,2,0", "pcalg", "line 2 has 2 cells"),
        (",a,b\nb,0,2\na,3,0", "pcalg", "the row b faces the column a"),
        ("a -> b", "gml", "must be one of"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_name_the_place_or_the_cause(text, format, message):
    with pytest.raises(InputError, match=message):
        parse_graph(text, format)


def mutations(text, rng, count):
    pieces = [*"-<>o@\"'\\{}[](),;:=#|\n\r\t 01", "\x00", "\ud800", "²", "٣", "9" * 5000, "\\u{d800}", "null", "nan"]
    for _ in range(count):
        changed = text
        for _ in range(rng.randint(1, 3)):
            start, other = rng.randrange(len(changed) + 1), rng.randrange(len(text))
            piece = rng.choice([rng.choice(pieces), rng.choice(pieces), "", text[other : other + 6]])
            changed = changed[:start] + piece + changed[start + rng.choice([0, 0, 1, 3]) :]
        yield changed


def check_damaged(read, text, count=400):
    refused = 0
    for changed in mutations(text, random.Random(0), count):
        try:
            value = read(changed)
        except InputError as error:
            assert all(line.isprintable() for line in str(error).split("\n"))
            refused += 1
        else:
            assert type(value).parse(str(value)) == value
    assert 0 < refused < count


@pytest.mark.parametrize("format", FORMATS)
def test_damaged_graphs_are_read_or_refused(format):
    graph = ADMG.parse("a -> 1 <-> größe <- 2")
    for value in (graph, graph.to_pag()):
        check_damaged(
            lambda text: parse_graph(text, format if format in MATRICES else None), format_graph(value, format)
        )


@pytest.mark.parametrize("text", ['a, "b c" _||_ {1, 2} | x', "12:3|45"])
def test_damaged_statements_are_read_or_refused(text):
    check_damaged(CI.parse, text)


def test_the_tetrad_sample():
    path = shared.path("samples/sachs.graph.txt")
    graph = read_graph(path)
    assert (len(graph.vertices), len(graph.directed), graph.vertices[0]) == (11, 20, "raf")
    assert json.loads(CliRunner().invoke(command, ["analyze", str(path), "--json"]).stdout)["category"] == "i"


def test_files(tmp_path):
    graph = ADMG.parse("a -> b <-> c")
    for name, start in [("g.txt", "a -> b"), ("g.DOT", "digraph"), ("g.dagitty", "dag"), ("g.json", "{")]:
        write_graph(graph, tmp_path / name)
        assert (tmp_path / name).read_text().startswith(start) and read_graph(tmp_path / name) == graph
    with pytest.raises(InputError, match="implies no format"):
        write_graph(graph, tmp_path / "g.csv")
    with pytest.raises(GraphError):
        write_graph(ADMG(["a b"]), tmp_path / "g.txt", "tetrad")
    assert read_graph(tmp_path / "g.txt") == graph


def test_convert(tmp_path):
    def run(*arguments, input=None):
        return CliRunner().invoke(command, list(map(str, arguments)), input=input)

    assert run("convert", "a->b<->c", "--to", "pcalg", "-o", tmp_path / "m.csv").exit_code == 0
    assert run("convert", tmp_path / "m.csv", "--from", "pcalg").stdout == "a -> b\nb <-> c\n"
    assert run("convert", "-", "--pag", input="\ufeffdag { a -> b }".encode()).stdout == "a o-o b\n"
    assert run("convert", "a o-o b", "--mag").stdout == "a -> b\n"
    assert run("convert", "-", input=run("analyze", "1 <-> x", "--json").stdout).stdout == "1 <-> x\n"
    for mistyped in ("graph.txt", "my--graph.txt", "dir/o-o.txt", "a"):
        result = run("convert", mistyped)
        assert result.exit_code == 2 and f"no file '{mistyped}'" in result.stderr
    assert "1 -- 2 is undirected" in run("convert", "1---2").stderr
    assert "m.csv: this has no edge" in run("convert", tmp_path / "m.csv").stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("dag { IL-6 -> CRP }", "needs quotes"),
        ("digraph { X-1 -> Y }", "needs quotes"),
        ("a -> b, b⟹c", "column 10"),
        ('{"directed": [{"from": "a", "to": "b"}]}', "pair of vertices"),
        ("digraph { U [latent=maybe]; U -> a }", "true or false"),
        ("digraph { node [latent=true]; U; U -> a }", "can't be a default"),
        ("dag { S [selected]; a -> S <- c }", "selection bias"),
        ("Graph Nodes:\nA;B;C\nGraph Edges:\n1. A --> B\nNote:\n2. B --> C\n", "line 6"),
    ],
)
def test_what_could_be_misread_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        parse_graph(text)


@pytest.mark.parametrize(
    ("text", "format", "meant"),
    [
        ("digraph { U [latent=False]; U -> a }", None, "U -> a"),
        ("dag { {U V} [latent]; a <- U -> b }", None, "a <-> b"),
        ("dag { a\u0308 -> b; ä -> c }", None, "b <- ä -> c"),
        ("# a,b\n0,2\n3,0\n", "pcalg", "a -> b"),
        ("# comment\n0 2\n3 0\n", "pcalg", "0 -> 1"),
        ("     [,1] [,2]\n[1,]    0    2\n[2,]    3    0\n", "pcalg", "1 -> 2"),
        (format_graph(ADMG()), None, ""),
    ],
)
def test_less_usual_spellings(text, format, meant):
    assert parse_graph(text, format) == ADMG.parse(meant)
