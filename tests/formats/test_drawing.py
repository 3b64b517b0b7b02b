"""Pictures: what Graphviz and LaTeX make of them."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given

from imsets import ADMG, InputError, LimitError, power_dag
from imsets.algebra.labels import printable
from imsets.cli import command
from imsets.formats.drawing import draw, render
from imsets.formats.graphs import format_graph, parse_graph
from imsets.graphs.marked import MarkedGraph
from tests.formats.test_formats import AWKWARD, graphs

needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
GRAPH = ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4")
PAG = ADMG.parse("1->2->5, 1->4->5, 3->4, 3->5").to_pag()
POWER = power_dag(ADMG.parse("1 <-> 3 <-> 2"))
MARKED = MarkedGraph(edges=MarkedGraph.parse("a o-> b -- c").edges, support={("a", "b"): 1, ("b", "a"): 0.25})


def parts(svg, kind):
    return ElementTree.fromstring(svg).findall(f".//{{*}}g[@class='{kind}']")


def count(groups, tag):
    return sum(len(group.findall("{*}" + tag)) for group in groups)


@needs_graphviz
def test_marks_are_drawn():
    for graph, arrowheads, circles in [(GRAPH, 6, 0), (PAG, 5, 4), (ADMG.parse("1 <-> 2 <-> 3 <-> 1"), 6, 0)]:
        edges = parts(graph._repr_svg_(), "edge")
        assert (count(edges, "polygon"), count(edges, "ellipse")) == (arrowheads, circles)


@needs_graphviz
def test_each_mark_shows_its_support():
    edge, plain = parts(MARKED._repr_svg_(), "edge")
    assert (edge.find("{*}polygon").get("fill"), edge.find("{*}ellipse").get("stroke")) == ("#1f2933", "#a5a9ad")
    heights = {text.text.strip(): float(text.get("y")) for text in edge.findall("{*}text")}
    assert heights["25%"] < heights["100%"] and not plain.findall("{*}text")  # a is drawn above b


@needs_graphviz
def test_highlighted_vertices():
    def bright(svg):
        nodes = [node for node in parts(svg, "node") if any(part.get("fill") == "#ffe08a" for part in node)]
        return {node.find("{*}text").text for node in nodes}

    svg = CliRunner().invoke(command, ["draw", str(GRAPH), "--highlight", "2, 3"]).stdout
    assert bright(svg) == {"2", "3"}
    assert [edge.find("{*}path").get("stroke-width") for edge in parts(svg, "edge")].count("2.4") == 1
    assert bright(render(POWER, highlight={1, 3})) == {"{1}", "{3}", "{1, 3}"}
    with pytest.raises(InputError, match="unknown vertex 9"):
        render(GRAPH, highlight={9})


@needs_graphviz
def test_refined_edges_are_solid():
    edges = parts(POWER._repr_svg_(), "edge")
    assert sorted("stroke-dasharray" in edge.find("{*}path").attrib for edge in edges) == [False, False, False, True]


@needs_graphviz
def test_labels_stay_text():
    graph = ADMG([label for label in AWKWARD if label.strip(" ")] + ["</text><script>", "&nosuch;", '"]; x -> y ["'])
    shown = [node.find("{*}text").text for node in parts(render(graph), "node")]
    assert sorted(shown) == sorted(map(printable, graph.vertices))
    plain = subprocess.run(["dot", "-Tplain"], input=format_graph(graph, "dot").encode(), capture_output=True)
    assert plain.stdout.count(b"\nnode ") == len(graph.vertices) and not plain.stderr


@given(
    graphs().filter(
        lambda graph: all(str(v).isprintable() and not str(v).lstrip("-").isdigit() for v in graph.vertices)
    )
)
def test_the_dot_picture_is_the_graph(graph):
    assert parse_graph(render(graph, "dot").decode(), kind=type(graph)) == graph


@needs_graphviz
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_tikz_compiles(tmp_path):
    awkward = ADMG([label for label in AWKWARD if label.isascii()] + ["größe", r"\input{missing}"])
    pictures = [render(value, "tikz").decode() for value in (GRAPH, PAG, POWER, awkward, ADMG())]
    pictures.append(render(MARKED, "tikz", highlight=["b", "c"]).decode())
    assert [pictures[-1].count(part) for part in (r"{25\%}", "fill=highlighted", "ultra thick")] == [1, 2, 1]
    assert [picture.count(r"\draw") for picture in pictures] == [4, 6, 4, 0, 0, 2]
    assert (pictures[1].count("Circle"), pictures[2].count("dashed")) == (4, 1)
    document = r"\documentclass{article}\usepackage{tikz}\begin{document}" + "\n".join(pictures) + r"\end{document}"
    (tmp_path / "all.tex").write_text(document, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "all.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")


@needs_graphviz
def test_the_command(tmp_path):
    for name, start in [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.tex", b"% Needs"), ("a.gv", b"digraph")]:
        assert CliRunner().invoke(command, ["draw", str(GRAPH), "-o", str(tmp_path / name)]).exit_code == 0
        assert (tmp_path / name).read_bytes().startswith(start)
    result = CliRunner().invoke(command, ["draw", "1 <-> 3 <-> 2", "--show", "refined-power-dag"])
    assert len(parts(result.stdout, "edge")) == 3


@needs_graphviz
def test_a_large_picture():
    assert len(parts(render(ADMG(range(150))), "node")) == 150


def test_without_graphviz(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = CliRunner().invoke(command, ["draw", "a -> b", "-o", str(tmp_path / "a.svg")])
    assert result.exit_code == 2 and "install graphviz" in result.stderr and not list(tmp_path.iterdir())
    assert GRAPH._repr_svg_() is PAG._repr_svg_() is POWER._repr_svg_() is None
    assert "odot" in CliRunner().invoke(command, ["draw", "a o-o b", "--to", "dot"]).stdout


def test_refusals(tmp_path):
    large = ADMG(range(20_001))
    assert large._repr_svg_() is None
    with pytest.raises(LimitError, match="subgraph"):
        render(large)
    with pytest.raises(InputError, match=r"\.svg"):
        draw(GRAPH, tmp_path / "a.bmp")
    with pytest.raises(InputError, match="expected an ADMG"):
        render("a -> b")
