"""Tetrad's text format, after `readerToGraphTxt` in its GraphSaveLoadUtils.java. causal-learn prints it too.

Where Tetrad would lose an edge or gain a vertex without a word, this reads the edge or refuses.
"""

import re
from collections.abc import Set
from itertools import islice

from imsets.algebra.grammar import error_at
from imsets.algebra.labels import Vertex, label_from_text, spell
from imsets.errors import GraphError, ParseError
from imsets.formats.listing import AnyGraph, Listing
from imsets.graphs.notation import Edge, Mark

HEADER = re.compile(r"(?i)(?<![^\r\n])[^\S\r\n]*Graph\s+Nodes:")
_EDGES = re.compile(r"(?i)(?<![^\s;,])Graph\s+Edges:")
_HINT = "Tetrad's format has 'Graph Nodes:', a line of names, 'Graph Edges:' and lines such as '1. A --> B'"

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_WORD = re.compile(r"\S+")
_MAX_NAME_WORDS = 50
_SIGN = r"[-<o]-[->o]|\.\.\."  # dots are for a pair that only some bootstrap samples joined
_EDGE = re.compile(rf"\s*(?:[0-9]+\.(?![0-9])\s*(?=\S)(?!(?:{_SIGN})\s+\S+\s*$))?(\S.*?)\s+({_SIGN})\s+(?=\S)")
_MARKS = {"-": Mark.TAIL, "<": Mark.ARROW, ">": Mark.ARROW, "o": Mark.CIRCLE}
_LEFT = {Mark.TAIL: "-", Mark.ARROW: "<", Mark.CIRCLE: "o"}
_RIGHT = _LEFT | {Mark.ARROW: ">"}


def _bare(name: str) -> Vertex:
    """A latent name is in round brackets, and a selected one in square ones."""
    return label_from_text(name[1:-1] if name[0] + name[-1] in ("()", "[]") else name)


def _edge(text: str, found: re.Match[str], vertices: Set[Vertex]) -> Edge | None:
    """Read the line that `found` starts. After the second name come tags and bootstrap shares, which say no more."""
    # causal-learn prints names with spaces too, so take the most words that make a name.
    stops = [word.end() for word in islice(_WORD.finditer(text, found.end(), found.endpos), _MAX_NAME_WORDS)]
    stop = next((stop for stop in reversed(stops) if _bare(text[found.end() : stop]) in vertices), stops[0])
    a, b = _bare(found[1]), _bare(text[found.end() : stop])
    for vertex, position in ((a, found.start(1)), (b, found.end())):
        if vertex not in vertices:
            raise error_at(text, position, f"{spell(vertex)} is not under 'Graph Nodes:'")
    tags = text[stop : found.endpos]
    if re.search(rf"\s({_SIGN})\s", tags.partition("[")[0]):
        raise error_at(text, found.endpos - len(tags.lstrip()), f"a line holds one edge; {_HINT}")
    return None if found[2] == "..." else Edge(a, _MARKS[found[2][0]], _MARKS[found[2][-1]], b)


def _edges(text: str, start: int, vertices: Set[Vertex]) -> list[Edge]:
    """The edges end at a heading, such as "Graph Attributes:", or at other text after a blank line."""
    edges: dict[Edge | None, None] = {}
    lines, after_blank = _LINE.finditer(text, start), False
    for line in lines:
        if found := _EDGE.match(text, *line.span()):
            edges[_edge(text, found, vertices)] = None
        elif content := line[0].strip():
            numbered = re.match(r"\s*[0-9]+\.\s+\S+\s*", line[0])
            is_edgelike = re.search(r"->|<-|o-o|\w\s*--+\s*\w", content) or _bare(content.split()[0]) in vertices
            if not numbered and (content.endswith(":") or (after_blank and not is_edgelike)):
                break
            raise error_at(text, line.start() + (numbered.end() if numbered else 0), f"this is no edge; {_HINT}")
        after_blank = line[0].isspace()
    # Later sections list triples and paths of the graph, so an edge there that it lacks has been cut off.
    for line in lines:
        found = _EDGE.match(text, *line.span())
        if found and found[2] != "...":
            second = text[found.end() : line.end()].split()[0]
            edge = Edge(_bare(found[1]), _MARKS[found[2][0]], _MARKS[found[2][-1]], _bare(second))
            if {edge.a, edge.b} <= vertices and edge not in edges and edge.reversed() not in edges:
                raise error_at(text, line.start(), "a heading or a remark cuts this edge off from 'Graph Edges:'")
    return [edge for edge in edges if edge]


def read(text: str) -> Listing:
    nodes = HEADER.search(text)
    edges = nodes and _EDGES.search(text, nodes.end())
    if not nodes or not edges:
        raise ParseError(f"there is no line 'Graph {'Edges' if nodes else 'Nodes'}:'; {_HINT}")
    if another := HEADER.search(text, nodes.end()):
        raise error_at(text, another.start(), "a second graph starts here; give each a file of its own")
    names = [name.strip() for name in re.split(r"[;,\r\n]", text[nodes.end() : edges.start()]) if name.strip()]
    if selected := [name for name in names if name[0] + name[-1] == "[]"]:
        raise GraphError(
            f"{spell(_bare(selected[0]))} is marked as selected, by its square brackets, "
            "and selection bias is not covered; unmark it"
        )
    vertices = tuple(map(_bare, names))
    latent = frozenset(_bare(name) for name in names if name[0] + name[-1] == "()")
    return Listing(vertices, _edges(text, edges.end(), set(vertices)), latent)


def write(graph: AnyGraph) -> str:
    for vertex in graph.vertices:
        name = str(vertex)
        if not (name.isprintable() and re.fullmatch(r"[^\s;,]+", name) and _bare(name) == vertex):
            raise GraphError(
                f"Tetrad's format has no quotes, so the name {spell(vertex)} would not read back; "
                "relabel it, or use another format"
            )
    edges = (f"{i}. {e.a} {_LEFT[e.at_a]}-{_RIGHT[e.at_b]} {e.b}\n" for i, e in enumerate(graph.marked_edges(), 1))
    return "Graph Nodes:\n{}\n\nGraph Edges:\n{}".format(";".join(map(str, graph.vertices)), "".join(edges))
