"""The typed edge notation, such as `1 -> 2 <-> 3, 4 o-> 3`."""

from collections.abc import Iterable
from enum import Enum
from typing import Any, NamedTuple

from imsets.algebra import grammar
from imsets.algebra.labels import BARE_NAME, Vertex, natural, spell


class Mark(Enum):
    """What an edge shows at one of its ends."""

    TAIL = "tail"
    ARROW = "arrow"
    CIRCLE = "circle"


_LEFT = {Mark.TAIL: "", Mark.ARROW: "<", Mark.CIRCLE: "o"}
_RIGHT = {Mark.TAIL: "", Mark.ARROW: ">", Mark.CIRCLE: "o"}


class Edge(NamedTuple):
    """Two vertices, and the mark at each."""

    a: Vertex
    at_a: Mark
    at_b: Mark
    b: Vertex

    def reversed(self) -> "Edge":
        return Edge(self.b, self.at_b, self.at_a, self.a)

    @property
    def sign(self) -> str:
        """The edge as it is typed, such as -> or o-o."""
        line = "--" if Mark.TAIL in self and Mark.ARROW not in self else "-"
        return _LEFT[self.at_a] + line + _RIGHT[self.at_b]

    def __str__(self) -> str:
        return f"{spell(self.a)} {self.sign} {spell(self.b)}"


# An o is a circle only with a space beside it, so that foo->b and a<-o are directed edges.
_GRAMMAR = rf"""
    start: chain? (_SEPARATOR chain?)*
    chain: _name (ARROW _name)*
    ARROW.2: /[→←↔⟶⟵⟷]|(<|(?<=\s)o)[-–—−]+(>|o(?=[^\S\r\n]+(["'“‘]|{BARE_NAME})))?|[-–—−]+(>|o(?=\s))|--+/
    _SEPARATOR: /[,;\r\n]/
    %ignore /[^\S\r\n]+|[\ufeff\u200b]|#[^\r\n]*/
    {grammar.NAMES}
"""
_HINT = 'edges look like a -> b <-> c, with commas or new lines between them, and "a name with spaces" in quotes'


def _mark(end: str, arrowheads: str) -> Mark:
    return Mark.ARROW if end in arrowheads else Mark.CIRCLE if end == "o" else Mark.TAIL


def parse_edges(text: str) -> tuple[tuple[Vertex, ...], list[Edge]]:
    """Return the vertices and the edges. If every vertex also stands alone, that declares their order."""
    tree: Any = grammar.parse(_GRAMMAR, text, _HINT)
    alone, edges = [], []
    for chain in tree.children:
        labels, arrows = [grammar.label(token) for token in chain.children[::2]], chain.children[1::2]
        if not arrows:
            alone += labels
        for a, arrow, b in zip(labels, arrows, labels[1:], strict=False):
            edges.append(Edge(a, _mark(arrow[0], "<←↔⟵⟷"), _mark(arrow[-1], ">→↔⟶⟷"), b))
    return declared_order(alone, edges), edges


def declared_order(declared: Iterable[Vertex], edges: Iterable[Edge]) -> tuple[Vertex, ...]:
    """Return the declared vertices if they are all that occur, and otherwise all of them in natural order."""
    order = dict.fromkeys(declared)
    everything = {*order, *(vertex for edge in edges for vertex in (edge.a, edge.b))}
    return tuple(order) if len(order) == len(everything) else natural(everything)


def write_edges(vertices: tuple[Vertex, ...], edges: list[Edge], separator: str = ", ") -> str:
    """Write what `parse_edges` reads back, in the same vertex order."""
    joined = {vertex for edge in edges for vertex in (edge.a, edge.b)}
    alone = [v for v in vertices if v not in joined] if vertices == natural(vertices) else vertices
    return separator.join([*map(spell, alone), *map(str, edges)])
