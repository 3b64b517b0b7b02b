"""Graphviz's DOT, and dagitty's dialect of it."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from imsets.algebra import grammar
from imsets.algebra.labels import BARE_NAME, Vertex, label_from_text, printable, quote, spell, unquote
from imsets.errors import GraphError, ParseError
from imsets.formats.listing import AnyGraph, Listing
from imsets.graphs.notation import Edge, Mark, declared_order
from imsets.graphs.values import ADMG, PAG

_STRING = r'(?:"(?:[^"\\]|\\[\s\S])*"|“[^”\n]*”)'
_COMMENT = r"(?:\/\/|#)[^\r\n]*(?![^\r\n])|\/\*(?:[^*]|\*(?!\/))*\*\/"
_GAP = rf"(?:[\s\ufeff]|{_COMMENT})"
HEADER = rf"(?i){_GAP}*(?:strict\s+)?(digraph|graph|dag|mag|pag|pdag)\b{_GAP}*(?:(?:{_STRING}|[\w.]+){_GAP}*)?\{{"

_GRAMMAR = rf"""
    start: "strict"i? KIND _name? "{{" _statements "}}" ";"?
    _statements: (setting | chain | _separator)*
    setting: _name "=" value
    chain: _end (ARROW _end)* attributes
    _end: nodes | block
    block: _SUBGRAPH? "{{" _statements "}}"
    attributes: ("[" (attribute | "," | ";")* "]")*
    attribute: _name ["=" value]
    value: VALUE | QUOTED ("+" QUOTED)*
    _name: NAME | QUOTED
    KIND: /digraph|graph|dag|mag|pag|pdag/i
    _SUBGRAPH.2: /subgraph\b\s*(({_STRING}|[\w.]+)\s*)?(?=\{{)/i
    ARROW.2: /[<@]?--?[>@]|[<@]--?|--/
    NAME: /{BARE_NAME}/
    QUOTED: /{_STRING}/
    VALUE: /<([^<>]|<[^<>]*>)*>|[^\s,;"“<\[\]{{}}]+/
    _GAP.3: /{_GAP}+/
    %ignore _GAP
"""
# A comma joins vertices into one end of an edge in DOT, and only separates in dagitty.
_DOT = _GRAMMAR + '_separator: ";"\nnodes: node ("," node)*\nnode: _name (":" _name)*'
_DAGITTY = _GRAMMAR + '_separator: ";" | ","\nnodes: node\nnode: _name'

_SIGNS = {"<": Mark.ARROW, ">": Mark.ARROW, "@": Mark.CIRCLE, "-": Mark.TAIL}
_SHAPES = {Mark.TAIL: "none", Mark.ARROW: "normal", Mark.CIRCLE: "odot"}
_POINTED = ("normal", "onormal", "vee", "open", "empty", "halfopen", "lnormal", "rnormal", "lvee", "rvee")
_MARKS = {shape: mark for mark, shape in _SHAPES.items()} | dict.fromkeys(_POINTED, Mark.ARROW)
_KEYWORDS = {"node", "edge", "graph", "digraph", "subgraph", "strict"}

Attributes = dict[str, str]


def _text(token: Any) -> str:
    if token.type == "QUOTED":
        return unquote(re.sub(r"(\\\\)|\\\r?\n", r"\1", token))
    return unicodedata.normalize("NFC", str(token))


def _vertex(text: str) -> Vertex:
    """Here "1" and 1 are one name."""
    number = label_from_text(text)
    return number if str(number) == text else text


def _attributes(tree: Any) -> Attributes:
    pairs = (attribute.children for attribute in tree.children)
    return {_text(key): "".join(map(_text, value.children)) if value else "true" for key, value in pairs}


def _is_set(attributes: Attributes, *flags: str) -> bool:
    values = {attributes.get(flag, "false").lower() for flag in flags}
    if unknown := values - {"true", "yes", "1", "false", "no", "0"}:
        raise ParseError(f"{flags[0]} must be true or false, not {spell(min(unknown))}")
    return bool(values & {"true", "yes", "1"})


class _Reader:
    def __init__(self, text: str, is_dot: bool) -> None:
        self.text, self.is_dot = text, is_dot
        self.declared: dict[Vertex, Attributes] = {}
        self.edges: list[Edge] = []

    def block(self, statements: Iterable[Any], defaults: Attributes) -> list[Vertex]:
        """Take in some statements, given the default attributes of edges, and return the vertices in them."""
        inside: dict[Vertex, None] = {}
        for chain in (statement for statement in statements if getattr(statement, "data", "") == "chain"):
            parts, attributes = chain.children[:-1], _attributes(chain.children[-1])
            first = parts[0].children[0].children[0] if len(parts) == 1 and parts[0].data == "nodes" else None
            if first and self.is_keyword(first) and (attributes or self.is_dot):
                if first.lower() == "node" and _is_set(attributes, "latent"):
                    raise self.error(first, "latent can't be a default; mark each latent vertex, as in U [latent=true]")
                defaults = defaults | attributes if first.lower() == "edge" else defaults
                continue
            ends = [self.end(part, defaults) for part in parts[::2]]
            inside |= dict.fromkeys(vertex for end in ends for vertex in end)
            for vertex in ends[0] if len(parts) == 1 and (first or attributes) else ():
                self.declared.setdefault(vertex, {}).update(attributes)
            for sources, arrow, targets in zip(ends, parts[1::2], ends[1:], strict=False):
                if "invis" in (defaults | attributes).get("style", ""):  # such an edge only steers the layout
                    self.declared |= {vertex: self.declared.get(vertex, {}) for vertex in sources + targets}
                else:
                    marks = self.marks(arrow, defaults, attributes)
                    self.edges += [Edge(a, *marks, b) for a, b in product(sources, targets)]
        return list(inside)

    def is_keyword(self, token: Any) -> bool:
        return token.type == "NAME" and (token.lower() in _KEYWORDS if self.is_dot else token == "graph")

    def end(self, tree: Any, defaults: Attributes) -> list[Vertex]:
        if tree.data == "block":
            return self.block(tree.children, defaults)
        return [_vertex(_text(node.children[0])) for node in tree.children]

    def marks(self, arrow: Any, defaults: Attributes, own: Attributes) -> tuple[Mark, Mark]:
        if not self.is_dot or arrow not in ("->", "--"):
            return _SIGNS[arrow[0]], _SIGNS[arrow[-1]]
        attributes = defaults | own
        # Graphviz shows an arrowtail only with dir=both, but one that is written on the edge itself is surely meant.
        direction = attributes.get("dir", "none" if arrow == "--" else "both" if "arrowtail" in own else "forward")
        shown = {"forward": (False, True), "back": (True, False), "both": (True, True), "none": (False, False)}
        if direction not in shown:
            raise self.error(arrow, f"dir must be forward, back, both or none, not {spell(direction)}")
        tail, head = (
            attributes.get(key, "normal") if visible else "none"
            for key, visible in zip(("arrowtail", "arrowhead"), shown[direction], strict=True)
        )
        for shape in (tail, head):
            if shape not in _MARKS:
                raise self.error(arrow, f"the arrow shape {spell(shape)} is no edge mark; use normal, odot or none")
        return _MARKS[tail], _MARKS[head]

    def error(self, token: Any, problem: str) -> Exception:
        return grammar.error_at(self.text, token.start_pos, problem)

    def names(self, vertices: tuple[Vertex, ...]) -> dict[Vertex, Vertex]:
        """Nodes that are numbered and all labelled, as programs write them, go by their labels."""
        attributes = [self.declared.get(vertex, {}) for vertex in vertices]
        labels = [html.unescape(found["label"]) for found in attributes if "label" in found]
        numbered = self.is_dot and all(isinstance(v, int) for v in vertices) and len(set(labels)) == len(vertices)
        return {
            vertex: str(name) if found.get("type") == "str" else name
            for vertex, name, found in zip(
                vertices, map(_vertex, labels) if numbered else vertices, attributes, strict=True
            )
        }


def read(text: str) -> Listing:
    """Read either dialect. The first word says which it is."""
    header = re.match(HEADER, text)
    word = header[1].lower() if header else ""
    is_dot = word.endswith("graph")
    example = "digraph { a -> b; b -> c [dir=both] }" if is_dot else "dag { a -> b <-> c }"
    hint = f'a graph looks like {example}, with "a name with spaces or punctuation" in quotes'
    tree = grammar.parse(_DOT if is_dot else _DAGITTY, text, hint)
    reader = _Reader(text, is_dot)
    try:
        reader.block(tree.children, {})
    except RecursionError:
        raise ParseError("the braces are nested too deeply") from None
    vertices = declared_order(reader.declared, reader.edges)
    name = reader.names(vertices)
    flags = ("latent",) if is_dot else ("latent", "unobserved", "l", "u")
    latent = (v for v, found in reader.declared.items() if _is_set(found, *flags))
    if selected := [v for v, found in reader.declared.items() if not is_dot and _is_set(found, "selected")]:
        raise GraphError(f"{spell(selected[0])} is marked as selected, and selection bias is not covered; unmark it")
    return Listing(
        tuple(name.values()),
        [Edge(name[a], at_a, at_b, name[b]) for a, at_a, at_b, b in reader.edges],
        frozenset(map(name.__getitem__, latent)),
        {"dag": ADMG, "mag": ADMG, "pag": PAG}.get(word),
    )


def shown(text: str) -> str:
    """Quote a label so that Graphviz, which expands backslashes and entities, shows it as it is."""
    return quote(printable(text).replace("&", "&amp;"))


def _name(vertex: Vertex) -> str:
    text = str(vertex)
    return (
        text if re.fullmatch("[A-Za-z_][A-Za-z0-9_]*|[0-9]+", text) and text.lower() not in _KEYWORDS else quote(text)
    )


def bracket(attributes: Mapping[str, object]) -> str:
    return " [{}]".format(", ".join(f"{key}={value}" for key, value in attributes.items())) if attributes else ""


def arrow_attributes(at_a: Mark, at_b: Mark) -> Attributes:
    ends = {"arrowtail": at_a, "arrowhead": at_b}
    shapes = {key: _SHAPES[mark] for key, mark in ends.items() if mark is not Mark.ARROW}
    return {} if (at_a, at_b) == (Mark.TAIL, Mark.ARROW) else {"dir": "both"} | shapes


def _declare(vertex: Vertex, graph: AnyGraph, attributes: Attributes) -> str:
    if isinstance(vertex, str) and _vertex(vertex) != vertex:
        if int(vertex) in graph.ground.position:
            raise GraphError(f"DOT and dagitty can't tell the vertices {vertex} and {spell(vertex)} apart; relabel one")
        attributes = attributes | {"type": "str"}
    return _name(vertex) + bracket(attributes)


def braces(kind: str, lines: Iterable[str]) -> str:
    return "".join([kind, " {\n", *(f"  {line}\n" for line in lines), "}\n"])


def write_dot(graph: AnyGraph) -> str:
    nodes = (
        _declare(v, graph, {"label": shown(str(v))} if re.search(r"[&%\\]", printable(str(v))) else {})
        for v in graph.vertices
    )
    edges = (
        f"{_name(a)} -> {_name(b)}{bracket(arrow_attributes(at_a, at_b))}" for a, at_a, at_b, b in graph.marked_edges()
    )
    return braces("digraph", (f"{line};" for line in (*nodes, *edges)))


def write_dagitty(graph: AnyGraph) -> str:
    arrows = {"o-o": "@-@", "o->": "@->", "o--": "@--"}
    kinds = [str(Edge(0, e.at_a, e.at_b, 0))[2:-2] for e in graph.marked_edges()]
    edges = (f"{_name(e.a)} {arrows.get(k, k)} {_name(e.b)}" for k, e in zip(kinds, graph.marked_edges(), strict=True))
    nodes = (_declare(vertex, graph, {}) for vertex in graph.vertices)
    word = "dag" if isinstance(graph, ADMG) else "pag" if isinstance(graph, PAG) or arrows.keys() & kinds else "pdag"
    return braces(word, (*nodes, *edges))
