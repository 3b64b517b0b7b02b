"""dagitty's language, after its GraphDotParser.pegjs and GraphParser.js.

It looks like DOT, but an edge's sign alone gives its marks, and a semicolon is mere space.
"""

import re
from collections.abc import Iterable
from itertools import product
from typing import Any

from imsets.algebra import grammar
from imsets.algebra.labels import Vertex, spell
from imsets.errors import GraphError, ParseError
from imsets.formats import braces
from imsets.formats.braces import Attributes, bare_word, spelling
from imsets.formats.listing import AnyGraph, Graph, Listing
from imsets.graphs.notation import Edge, Mark
from imsets.graphs.values import ADMG, PAG

_RULES = rf"""
    _statements: (setting | chain | _comma)*
    _end: id | group
    group: "{{" _statements "}}"
    _comma: ","
    _string: QUOTED
    %ignore ";"
    {braces.RULES}
"""
_WHOLE = 'start: STRICT? KIND id? "{" _statements "}"\nKIND: /digraph|graph|dag|mag|pag|pdag/i' + _RULES
_BODY = "start: _statements" + _RULES
_HINT = 'a graph looks like dag { a -> b <-> c }, with "a name with spaces or punctuation" in quotes'
_KINDS: dict[str | None, type[Graph]] = {"dag": ADMG, "mag": ADMG, "pag": PAG}
# Its two keywords, and the names that every JavaScript object has.
_RESERVED = (
    r"graph|node|constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|__\w+__"
)


class _Reader(braces.Reader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.edges: list[Edge] = []

    def group(self, statements: Iterable[Any]) -> list[Vertex]:
        """Take in some statements, and return the vertices in them."""
        chains = (statement for statement in statements if getattr(statement, "data", None) == "chain")
        return list(dict.fromkeys(vertex for chain in chains for vertex in self.chain(chain)))

    def chain(self, tree: Any) -> list[Vertex]:
        *parts, listed = tree.children
        pairs = [attribute.children for attribute in listed.children]
        attributes: Attributes = {spelling(key): value and spelling(value) for key, value in pairs}
        where = pairs[0][0] if pairs else None
        word = bare_word(parts[0]) if len(parts) == 1 and parts[0].data == "id" else None
        if word == "graph":  # the drawing's own options
            return []
        if word == "subgraph" or (word == "node" and attributes):
            raise self.error(parts[0], f"dagitty has no {word} statement; for DOT, start with digraph")
        ends = [self.group(end.children) if end.data == "group" else [self.vertex(end)] for end in parts[::2]]
        if len(parts) > 1:
            self.refuse_roles(attributes, where, "on an edge")
        elif attributes or parts[0].data == "id":
            self.declare(ends[0], attributes, where)
        for sources, arrow, targets in zip(ends, parts[1::2], ends[1:], strict=False):
            self.edges += [Edge(a, *braces.signs(arrow), b) for a, b in product(sources, targets)]
        return [vertex for end in ends for vertex in end]

    def role(self, key: str, value: str | None, where: Any) -> tuple[str, bool] | None:
        role = super().role(key, value, where)
        if role and not role[1]:
            raise self.error(where, f"dagitty takes {key} as set whatever its value; leave it out, or give it alone")
        return role


def read(text: str) -> Listing:
    """Read a graph. Statements with no type and no braces round them are a dag."""
    word, reader = braces.header_word(text), _Reader(text)
    try:
        vertices = reader.group(grammar.parse(_WHOLE if word else _BODY, text, _HINT).children)
    except RecursionError:
        raise ParseError("the braces are nested too deeply") from None
    return reader.listing({vertex: vertex for vertex in vertices}, reader.edges, _KINDS.get(word or "dag"))


def _name(vertex: Vertex) -> str:
    """dagitty's only escape is \\"."""
    name = str(vertex)
    if re.fullmatch(_RESERVED, name) or not name.isprintable() or re.search(r"""\\([\\"']|u\{|$)""", name):
        raise GraphError(f"dagitty can't read the name {spell(vertex)}; relabel it, or use another format")
    return name if braces.needs_no_quotes(name) else '"{}"'.format(name.replace('"', '\\"'))


def write(graph: AnyGraph) -> str:
    edges = graph.marked_edges()
    is_pag = isinstance(graph, PAG) or any(Mark.CIRCLE in edge for edge in edges)
    nodes = (_name(v) + braces.bracket(braces.type_attribute(v, graph)) for v in graph.vertices)
    lines = (f"{_name(edge.a)} {edge.sign.replace('o', '@')} {_name(edge.b)}" for edge in edges)
    return braces.braces("dag" if isinstance(graph, ADMG) else "pag" if is_pag else "pdag", (*nodes, *lines))
