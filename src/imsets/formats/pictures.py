"""What a picture shows, whatever it is drawn with."""

from collections.abc import Iterable
from typing import NamedTuple

from imsets.algebra.labels import Ground, Vertex, as_vertices, latex_label, latex_set, natural
from imsets.bits.graph import BitGraph
from imsets.errors import GraphError, InputError
from imsets.formats.listing import AnyGraph
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.notation import Edge, Mark
from imsets.graphs.values import as_member
from imsets.markov.power import PowerDAG

Drawable = AnyGraph | PowerDAG

COLOURS = {"ink": "1F2933", "directed": "1F4E9E", "bidirected": "C62828", "faint": "8A939E", "highlighted": "FFE08A"}
_EDGE_COLOURS = {(Mark.TAIL, Mark.ARROW): "directed", (Mark.ARROW, Mark.ARROW): "bidirected"}


class Label(NamedTuple):
    text: str
    latex: str


class Arrow(NamedTuple):
    """An edge between two nodes, which are given by position. `support` is that of the marks at a and at b."""

    a: int
    at_a: Mark
    at_b: Mark
    b: int
    colour: str
    label: Label | None = None
    support: tuple[float | None, float | None] = (None, None)

    @property
    def is_dashed(self) -> bool:
        return self.colour == "faint"

    @property
    def has_support(self) -> bool:
        return self.support != (None, None)


class Picture(NamedTuple):
    nodes: list[Label]
    arrows: list[Arrow]
    highlighted: frozenset[int]
    boxed: bool = False

    def is_bold(self, arrow: Arrow) -> bool:
        return {arrow.a, arrow.b} <= self.highlighted

    @property
    def has_support(self) -> bool:
        return any(arrow.has_support for arrow in self.arrows)

    @property
    def bidirected(self) -> int:
        return sum(arrow.colour == "bidirected" for arrow in self.arrows)


def strength(support: float | None) -> float:
    """Return how much of its colour a mark gets. One with no support at all is pale, and can still be seen."""
    return 1 if support is None else 0.2 + 0.8 * support


def _chosen(ground: Ground, highlight: Iterable[Vertex]) -> frozenset[Vertex]:
    return ground.labels(ground.mask(as_vertices(highlight), GraphError))


def _downwards(graph: AnyGraph) -> list[Edge]:
    """A layered layout puts each edge's first end above its second, so symmetric edges follow a topological order."""
    at, edges = graph.ground.position, graph.marked_edges()
    if isinstance(graph, MarkedGraph):
        pointed = [(at[a], at[b]) for a, at_a, at_b, b in edges if at_b is Mark.ARROW and at_a is not Mark.ARROW]
        order = BitGraph(len(at), pointed, ()).order  # which stops short at a cycle
    else:
        order = as_member(graph).bits.order
    rank = {graph.vertices[v]: place for place, v in enumerate(dict.fromkeys([*order, *at.values()]))}
    return [edge.reversed() if edge.at_a is edge.at_b and rank[edge.b] < rank[edge.a] else edge for edge in edges]


def picture_of(value: Drawable, highlight: Iterable[Vertex] = ()) -> Picture:
    if isinstance(value, PowerDAG):
        return _power_picture(value, highlight)
    if not isinstance(value, AnyGraph):
        raise InputError(
            f"expected an ADMG, a PAG, a MarkedGraph or a power DAG, not a value of type {type(value).__name__}"
        )
    at, support = value.ground.position, value.support if isinstance(value, MarkedGraph) else {}
    arrows = []
    for a, at_a, at_b, b in _downwards(value):
        colour, shares = _EDGE_COLOURS.get((at_a, at_b), "ink"), (support.get((b, a)), support.get((a, b)))
        arrows.append(Arrow(at[a], at_a, at_b, at[b], colour, support=shares))
    nodes = [Label(str(vertex), latex_label(vertex)) for vertex in value.vertices]
    return Picture(nodes, arrows, frozenset(at[vertex] for vertex in _chosen(value.ground, highlight)))


def _power_picture(power: PowerDAG, highlight: Iterable[Vertex]) -> Picture:
    chosen = _chosen(Ground({vertex for head in power.heads for vertex in head.vertices}), highlight)
    at = {head: place for place, head in enumerate(power.heads)}
    names = (", ".join(str(vertex) for vertex in natural(head.vertices)) for head in power.heads)
    return Picture(
        [Label(f"{{{name}}}", latex_set(head.vertices)) for name, head in zip(names, power.heads, strict=True)],
        [
            Arrow(
                at[edge.source],
                Mark.TAIL,
                Mark.ARROW,
                at[edge.target],
                "directed" if edge.refined else "faint",
                Label(str(edge.marginalised), latex_label(edge.marginalised)),
            )
            for edge in power.edges
        ],
        frozenset(at[head] for head in power.heads if head.vertices <= chosen),
        boxed=True,
    )
