"""Tetrad's text format, which causal-learn prints too."""

import re
from typing import Any

from imsets.algebra import grammar
from imsets.algebra.labels import Vertex, label_from_text, spell
from imsets.errors import GraphError
from imsets.formats.listing import AnyGraph, Listing
from imsets.graphs.notation import Edge, Mark

HEADER = r"(?i)(?<![^\r\n])[^\S\r\n]*Graph\s+Nodes:"

# The edges end at the next heading, such as "Graph Attributes:", which is a line with a colon last and no edge in it.
_GRAMMAR = r"""
    start: _TITLE? _NODES nodes _EDGES (edge? _BREAK)* edge? _SECTIONS?
    nodes: (NAME | ";" | "," | _BREAK)*
    edge: _NUMBER? NAME ARROW NAME _TAGS?
    _TITLE.3: /(?![^\S\r\n]*Graph\s+Nodes:)[\s\S]*?[\r\n](?=[^\S\r\n]*Graph\s+Nodes:)/i
    _NODES.2: /Graph\s+Nodes:/i
    _EDGES.2: /Graph\s+Edges:/i
    _SECTIONS.2: /(?<![^\s])(?![^\r\n]*\s[-<o]-[->o]\s)[A-Za-z][^\r\n]*:[^\S\r\n]*([\r\n][\s\S]*|\Z)/
    _NUMBER.2: /[0-9]+\.(?=[^\S\r\n]+(?![-<o]-[->o]\s+\S+[^\S\r\n]*([\r\n]|\Z)))/
    NAME: /[^\s;,]+/
    ARROW: /[-<o]-[->o](?=\s)/
    _TAGS: /(\w\w(?!\S)[^\S\r\n]*)*\[[^\r\n]*|((dd|nl|pd|pl)(?!\S)[^\S\r\n]*)+/
    _BREAK: /[\r\n]/
    %ignore /[^\S\r\n]+/
"""
_HINT = "Tetrad's format has 'Graph Nodes:', a line of names, 'Graph Edges:' and lines such as '1. A --> B'"
_MARKS = {"-": Mark.TAIL, "<": Mark.ARROW, ">": Mark.ARROW, "o": Mark.CIRCLE}
_LEFT = {Mark.TAIL: "-", Mark.ARROW: "<", Mark.CIRCLE: "o"}
_RIGHT = _LEFT | {Mark.ARROW: ">"}


def _is_latent(name: str) -> bool:
    return name.startswith("(") and name.endswith(")")


def _vertex(name: str) -> Vertex:
    return label_from_text(name[1:-1] if _is_latent(name) else str(name))


def read(text: str) -> Listing:
    tree: Any = grammar.parse(_GRAMMAR, text, _HINT)
    names, *lines = tree.children
    vertices = tuple(map(_vertex, names.children))
    declared, edges = set(vertices), []
    for a, arrow, b in (line.children for line in lines):
        for name in (a, b):
            if _vertex(name) not in declared:
                raise grammar.error_at(text, name.start_pos, f"{spell(_vertex(name))} is not under 'Graph Nodes:'")
        edges.append(Edge(_vertex(a), _MARKS[arrow[0]], _MARKS[arrow[-1]], _vertex(b)))
    # Later sections list triples and paths, but a line that carries on the numbering is an edge cut off by a heading.
    rest = lines[-1].children[-1].end_pos if lines else 0
    if stray := re.compile(rf"(?m)^ *{len(lines) + 1}\. +\S+ +[-<o]-[->o] ").search(text, rest):
        raise grammar.error_at(text, stray.start(), "a heading cuts this edge off from 'Graph Edges:'")
    return Listing(vertices, edges, frozenset(map(_vertex, filter(_is_latent, names.children))))


def write(graph: AnyGraph) -> str:
    for vertex in graph.vertices:
        name = str(vertex)
        if not (name.isprintable() and re.fullmatch(r"[^\s;,]+", name) and _vertex(name) == vertex):
            raise GraphError(
                f"Tetrad's format has no quotes, so the name {spell(vertex)} would not read back; "
                "relabel it, or use another format"
            )
    edges = (f"{i}. {e.a} {_LEFT[e.at_a]}-{_RIGHT[e.at_b]} {e.b}\n" for i, e in enumerate(graph.marked_edges(), 1))
    return "Graph Nodes:\n{}\n\nGraph Edges:\n{}".format(";".join(map(str, graph.vertices)), "".join(edges))
