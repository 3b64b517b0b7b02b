"""What DOT and dagitty's dialect of it share: their words, their edges, and the attributes that change a graph."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from imsets.algebra import grammar
from imsets.algebra.labels import BARE_NAME, Vertex, label_from_text, natural, spell, unquote
from imsets.errors import GraphError, InputError, ParseError
from imsets.formats.listing import AnyGraph, Graph, Listing
from imsets.graphs.notation import Edge, Mark

STRING = r'(?:"(?:[^"\\]|\\[\s\S])*+"|“[^”\n]*”)'
HTML = r"<(?:[^<>]|<(?:[^<>]|<[^<>]*+>)*+>)*+>"
_GAP = r"(?:[\s\ufeff]|(?:\/\/|#)[^\r\n]*+|\/\*(?:[^*]|\*(?!\/))*+\*\/)"
_HEADER = rf"(?i){_GAP}*+(?:strict{_GAP}++)?(digraph|graph|dag|mag|pag|pdag)\b(?:{_GAP}|{STRING}|{HTML}|[-+\w.])*+\{{"

# A name may be in any script, and a value may be any word. Neither language has another meaning for those.
RULES = rf"""
    setting: id "=" value
    chain: _end (ARROW _end)* attributes
    attributes: ("[" (attribute | _comma)* "]")*
    attribute: id ["=" value]
    id: NAME | _string ("+" _string)*
    value: VALUE | _string ("+" _string)*
    STRICT: /strict/i
    ARROW.2: /[<@]?--?[>@]|<-(-(?![0-9.]))?|@--?|--/
    NAME: /(?<![\w.])-(\.[0-9]+|[0-9]+\.[0-9]*)|{BARE_NAME}/
    QUOTED: /{STRING}/
    VALUE: /((?!\/[\/*])[^\s,;#="“<>\[\]{{}}])+/
    _GAP.3: /{_GAP}+/
    %ignore _GAP
"""
_SIGNS = {"<": Mark.ARROW, ">": Mark.ARROW, "@": Mark.CIRCLE, "-": Mark.TAIL}
ROLES = dict.fromkeys(("latent", "unobserved", "l", "u"), "latent") | dict.fromkeys(("selected", "s"), "selected")

Attributes = dict[str, str | None]
"""An attribute that stands alone, as in `U [latent]`, has the value None."""


def header_word(text: str) -> str | None:
    """Return the word before a graph's braces, such as "digraph" or "dag", or None for any other kind of text."""
    header = re.match(_HEADER, text)
    return header[1].lower() if header else None


def signs(arrow: str) -> tuple[Mark, Mark]:
    return _SIGNS[arrow[0]], _SIGNS[arrow[-1]]


def spelling(tree: Any) -> str:
    """Return a word without its quotes. A backslash joins lines and escapes a quote, and otherwise stays."""
    if tree.children[0].type in ("NAME", "VALUE"):
        return str(tree.children[0])
    escape = r'(\\\\)|\\(")|\\\r?\n'
    return "".join(re.sub(escape, r"\1\2", part[1:-1]) if part[0] != "<" else part[1:-1] for part in tree.children)


def unescaped(spelled: str) -> str:
    return unquote(f'"{spelled}"')


def bare_word(tree: Any) -> str | None:
    return str(tree.children[0]) if tree.children[0].type == "NAME" else None


def as_vertex(text: str) -> Vertex:
    """Here "1" and 1 are one name."""
    number = label_from_text(text)
    return number if str(number) == text else text


class Reader:
    """The vertices, edges and roles that have been found so far."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.declared: dict[Vertex, None] = {}
        self.latent: set[Vertex] = set()
        self.textual: set[Vertex] = set()
        self._vertices: dict[str, Vertex] = {}
        self._spellings: dict[Vertex, str] = {}

    def error(self, where: Any, problem: str, kind: type[InputError] = ParseError) -> InputError:
        """Return an error that points at a token, or at the start of a word."""
        token = where.children[0] if hasattr(where, "children") else where
        return grammar.error_at(self.text, token.start_pos, problem, kind)

    def vertex(self, word: Any) -> Vertex:
        spelled = spelling(word)
        if spelled not in self._vertices:
            composed = unicodedata.normalize("NFC", spelled)
            vertex = self._vertices[spelled] = as_vertex(composed if bare_word(word) else unescaped(spelled))
            if self._spellings.setdefault(vertex, composed) != composed:
                raise self.error(word, f"this name and another both stand for {spell(vertex)}; rename one")
        return self._vertices[spelled]

    def role(self, key: str, value: str | None, where: Any) -> tuple[str, bool] | None:
        """Return the role that an attribute speaks of, and whether it gives it. None is for any other attribute."""
        if key not in ROLES:
            if len(key) > 1 and key.lower() in ROLES:
                raise self.error(where, f"{key} has no effect; write it in lower case")
            return None
        word = "true" if value is None else value.lower()
        if word not in ("true", "yes", "1", "false", "no", "0", ""):
            raise self.error(where, f"{key} must be true or false, not {spell(word)}")
        return ROLES[key], word in ("true", "yes", "1")

    def declare(self, vertices: Iterable[Vertex], attributes: Attributes, where: Any) -> None:
        roles = [role for key, value in attributes.items() if (role := self.role(key, value, where))]
        for vertex in vertices:
            self.declared[vertex] = None
            if ("selected", True) in roles:
                problem = f"{spell(vertex)} is marked as selected, and selection bias is not covered; unmark it"
                raise self.error(where, problem, GraphError)
            if ("latent", True) in roles:
                self.latent.add(vertex)
            elif ("latent", False) in roles:
                self.latent.discard(vertex)
            if attributes.get("type") == "str":
                self.textual.add(vertex)

    def refuse_roles(self, attributes: Attributes, where: Any, misplaced: str) -> None:
        for key, value in attributes.items():
            if (len(key) > 1 or value is None) and (role := self.role(key, value, where)) and role[1]:
                raise self.error(where, f"{key} can't be {misplaced}; mark each such vertex, as in U [{key}=true]")

    def listing(self, names: Mapping[Vertex, Vertex], edges: list[Edge], kind: type[Graph] | None) -> Listing:
        """Return the graph on the keys of `names`, which go by its values."""
        declared = [vertex for vertex in self.declared if vertex in names]
        order = declared if len(declared) == len(names) else natural(names)
        name = {vertex: str(names[vertex]) if vertex in self.textual else names[vertex] for vertex in order}
        edges = [Edge(name[a], at_a, at_b, name[b]) for a, at_a, at_b, b in edges]
        return Listing(tuple(name.values()), edges, frozenset(name[v] for v in self.latent & name.keys()), kind)


def bracket(attributes: Mapping[str, object]) -> str:
    return " [{}]".format(", ".join(f"{key}={value}" for key, value in attributes.items())) if attributes else ""


def braces(kind: str, lines: Iterable[str]) -> str:
    return "".join([kind, " {\n", *(f"  {line}\n" for line in lines), "}\n"])


def needs_no_quotes(name: str) -> bool:
    keywords = ("node", "edge", "graph", "digraph", "subgraph", "strict")
    return re.fullmatch("[A-Za-z_][A-Za-z0-9_]*|[0-9]+", name) is not None and name.lower() not in keywords


def type_attribute(vertex: Vertex, graph: AnyGraph) -> dict[str, str]:
    """Mark a name of digits that is a `str`."""
    if as_vertex(str(vertex)) == vertex:
        return {}
    if int(vertex) in graph.ground.position:
        raise GraphError(f"DOT and dagitty can't tell the vertices {vertex} and {spell(vertex)} apart; relabel one")
    return {"type": "str"}
