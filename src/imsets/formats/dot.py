"""Graphviz's DOT, after https://graphviz.org/doc/info/lang.html and cgraph's grammar.y. Edges are as it draws them.

dagitty's files can start with digraph too. So its edge signs and its lone attributes, which are no DOT, are read here.
"""

import html
import re
from collections import ChainMap
from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

import attrs

from imsets.algebra import grammar
from imsets.algebra.labels import Vertex, printable, quote, spell
from imsets.errors import ParseError
from imsets.formats import braces
from imsets.formats.braces import Attributes, bare_word, bracket, spelling
from imsets.formats.listing import AnyGraph, Listing
from imsets.graphs.notation import Edge, Mark

_GRAMMAR = rf"""
    start: STRICT? KIND id? "{{" _statements "}}" ";"?
    _statements: (setting | chain | ";")*
    _end: nodes | subgraph
    nodes: node ("," node)*
    node: id (":" id)*
    subgraph: title "{{" _statements "}}"
    title: (_SUBGRAPH id?)?
    _comma: "," | ";"
    _string: QUOTED | HTML
    KIND: /digraph|graph/i
    _SUBGRAPH.2: /subgraph(?![\w.\x80-\U0010ffff])/i
    HTML: /{braces.HTML}/
    {braces.RULES}
"""
_HINT = 'a graph looks like digraph { a -> b; b -> c [dir=both] }, with "a name with spaces or punctuation" in quotes'
_SHAPES = {Mark.TAIL: "none", Mark.ARROW: "normal", Mark.CIRCLE: "odot"}
_POINTED = r"o?[lr]?(normal|vee)|(half)?open|empty"
_DRAWN_ENDS = {"forward": ["arrowhead"], "back": ["arrowtail"], "both": ["arrowtail", "arrowhead"], "none": []}


@attrs.define
class _Scope:
    """The graph or a subgraph. One that is opened again by its name still has its nodes and its defaults."""

    defaults: dict[str, ChainMap[str, str | None]]
    nodes: dict[Vertex, None] = attrs.Factory(dict)
    named: dict[str, "_Scope"] = attrs.Factory(dict)

    def inner(self, name: str | None) -> "_Scope":
        new = _Scope({kind: defaults.new_child() for kind, defaults in self.defaults.items()})
        return new if name is None else self.named.setdefault(name, new)


class _Link(NamedTuple):
    """An edge whose attributes may still change. It has the `defaults` that were in force when it was made."""

    a: Vertex
    arrow: Any
    b: Vertex
    defaults: Attributes
    own: Attributes


def _is_invisible(attributes: Attributes) -> bool:
    return re.search(r"\binvis(ible)?\b", attributes.get("style") or "") is not None


def _value(tree: Any) -> str:
    return re.sub("<[^<>]*>", "", spelling(tree)) if tree.children[0].type == "HTML" else spelling(tree)


class _Reader(braces.Reader):
    def __init__(self, text: str, is_strict: bool) -> None:
        super().__init__(text)
        self.is_strict = is_strict
        self.nodes: dict[Vertex, Attributes] = {}
        self.links: dict[Hashable, _Link] = {}

    def body(self, statements: Iterable[Any], scope: _Scope) -> None:
        for *parts, listed in (s.children for s in statements if getattr(s, "data", None) == "chain"):
            pairs = [attribute.children for attribute in listed.children]
            attributes: Attributes = {spelling(key): value and _value(value) for key, value in pairs}
            where = pairs[0][0] if pairs else None
            first = parts[0].children[0].children[0] if len(parts) == 1 and parts[0].data == "nodes" else None
            keyword = (bare_word(first) or "").lower() if first else ""
            if keyword in ("node", "edge"):
                self.refuse_roles(attributes, where, "a default")
                scope.defaults[keyword].update(attributes)
            elif len(parts) > 1:
                self.refuse_roles(attributes, where, "on an edge")
                ends = [self.end(part, scope) for part in parts[::2]]
                for sources, arrow, targets in zip(ends, parts[1::2], ends[1:], strict=False):
                    defaults = dict(scope.defaults["edge"])
                    for a, b in product(sources, targets):
                        self.link(_Link(a, arrow, b, defaults, dict(attributes)))
            elif keyword != "graph":
                vertices = self.end(parts[0], scope)
                self.declare(vertices if first or attributes else (), attributes, where)
                for vertex in vertices if first else ():
                    self.nodes[vertex] |= attributes

    def end(self, tree: Any, scope: _Scope) -> Iterable[Vertex]:
        """Take in a list of nodes or a subgraph. A subgraph's nodes are those it has when the statement ends."""
        if tree.data == "subgraph":
            title, *statements = tree.children
            inner = scope.inner(spelling(title.children[0]) if title.children else None)
            self.body(statements, inner)
            vertices = inner.nodes
        else:
            vertices = dict.fromkeys(self.vertex(node.children[0]) for node in tree.children)
            self.nodes |= {vertex: dict(scope.defaults["node"]) for vertex in vertices if vertex not in self.nodes}
        scope.nodes |= vertices
        return vertices

    def link(self, new: _Link) -> None:
        """Add an edge, or attributes to one that is named again: by its ends in a strict graph, or else by its key."""
        ends = frozenset((new.a, new.b)) if new.arrow == "--" else (new.a, new.b)
        key = new.own.get("key")
        identity = (str(new.arrow), ends, None if self.is_strict else len(self.links) if key is None else key)
        old = self.links.setdefault(identity, new)
        if key not in (None, old.own.get("key")):
            raise self.error(new.arrow, "a strict graph has one edge here, so it can't take another key")
        old.own.update(new.own)

    def role(self, key: str, value: str | None, where: Any) -> tuple[str, bool] | None:
        """In DOT, one letter with a value is somebody's data."""
        return None if len(key) == 1 and value is not None else super().role(key, value, where)

    def marks(self, link: _Link) -> tuple[Mark, Mark]:
        if link.arrow not in ("->", "--"):
            return braces.signs(link.arrow)
        attributes = link.defaults | link.own
        direction = attributes.get("dir") or ("forward" if link.arrow == "->" else "none")
        if direction not in _DRAWN_ENDS:
            raise self.error(link.arrow, f"dir must be forward, back, both or none, not {spell(direction)}")

        def mark(end: str) -> Mark:
            if end not in _DRAWN_ENDS[direction]:
                if "dir" not in attributes and link.own.get(end) not in (None, "", "none"):
                    raise self.error(link.arrow, f"Graphviz would not draw this {end}; add dir=both, or remove it")
                return Mark.TAIL
            shape = attributes.get(end) or "normal"
            for known, name in _SHAPES.items():
                if re.fullmatch(_POINTED if known is Mark.ARROW else name, shape):
                    return known
            raise self.error(link.arrow, f"the arrow shape {spell(shape)} is no edge mark; use normal, odot or none")

        return mark("arrowtail"), mark("arrowhead")


def _labels(nodes: Mapping[Vertex, Attributes]) -> dict[Vertex, Vertex]:
    """Nodes that are numbered and all labelled, as programs write them, go by their labels. \\N is the number."""
    labels: dict[Vertex, Vertex] = {}
    for number, attributes in nodes.items():
        label = attributes.get("label")
        if not isinstance(number, int) or label is None or label == r"\N":
            return {}
        text = r"\\".join(part.replace(r"\N", str(number)) for part in label.split(r"\\"))
        labels[number] = braces.as_vertex(html.unescape(braces.unescaped(text)))
    return labels if len(set(labels.values())) == len(labels) else {}


def read(text: str) -> Listing:
    tree: Any = grammar.parse(_GRAMMAR, text, _HINT)
    reader = _Reader(text, is_strict=tree.children[0].type == "STRICT")
    try:
        reader.body(tree.children, _Scope({"node": ChainMap(), "edge": ChainMap()}))
    except RecursionError:
        raise ParseError("the braces are nested too deeply") from None
    # What is invisible only steers the layout.
    links = (link for link in reader.links.values() if not _is_invisible(link.defaults | link.own))
    edges = [Edge(link.a, *reader.marks(link), link.b) for link in links]
    joined = {vertex for edge in edges for vertex in (edge.a, edge.b)}
    nodes = {v: attributes for v, attributes in reader.nodes.items() if v in joined or not _is_invisible(attributes)}
    return reader.listing(_labels(nodes) or {vertex: vertex for vertex in nodes}, edges, None)


def shown(text: str) -> str:
    """Quote a label so that Graphviz, which expands backslashes and entities, shows it as it is."""
    return quote(printable(text).replace("&", "&amp;"))


def arrow_attributes(at_a: Mark, at_b: Mark) -> dict[str, str]:
    ends = {"arrowtail": at_a, "arrowhead": at_b}
    shapes = {key: _SHAPES[mark] for key, mark in ends.items() if mark is not Mark.ARROW}
    return {} if (at_a, at_b) == (Mark.TAIL, Mark.ARROW) else {"dir": "both"} | shapes


def _name(vertex: Vertex) -> str:
    return str(vertex) if braces.needs_no_quotes(str(vertex)) else quote(str(vertex))


def _declare(vertex: Vertex, graph: AnyGraph) -> str:
    label = {"label": shown(str(vertex))} if re.search(r"[&%\\]", printable(str(vertex))) else {}
    return _name(vertex) + bracket(label | braces.type_attribute(vertex, graph))


def write(graph: AnyGraph) -> str:
    nodes = (_declare(vertex, graph) for vertex in graph.vertices)
    edges = (
        f"{_name(a)} -> {_name(b)}{bracket(arrow_attributes(at_a, at_b))}" for a, at_a, at_b, b in graph.marked_edges()
    )
    return braces.braces("digraph", (f"{line};" for line in (*nodes, *edges)))
