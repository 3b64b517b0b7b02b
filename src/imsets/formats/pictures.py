"""What a picture shows, whatever it is drawn with."""

from typing import NamedTuple

from imsets.algebra.labels import latex_label, latex_set, natural
from imsets.errors import InputError
from imsets.graphs.notation import Mark
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.markov.power import PowerDAG

Drawable = ADMG | PAG | PowerDAG

COLOURS = {"ink": "1F2933", "directed": "1F4E9E", "bidirected": "C62828", "faint": "8A939E"}


class Label(NamedTuple):
    text: str
    latex: str


class Arrow(NamedTuple):
    """An edge between two nodes, which are given by position."""

    a: int
    at_a: Mark
    at_b: Mark
    b: int
    colour: str
    label: Label | None = None

    @property
    def is_dashed(self) -> bool:
        return self.colour == "faint"


class Picture(NamedTuple):
    nodes: list[Label]
    arrows: list[Arrow]
    boxed: bool = False

    @property
    def bidirected(self) -> int:
        return sum(arrow.colour == "bidirected" for arrow in self.arrows)


def picture_of(value: Drawable) -> Picture:
    if isinstance(value, PowerDAG):
        return _power_picture(value)
    if not isinstance(value, ADMG | PAG):
        raise InputError(f"expected an ADMG, a PAG or a power DAG, not a value of type {type(value).__name__}")
    at = value.ground.position
    colours = {Mark.TAIL: "directed", Mark.ARROW: "bidirected", Mark.CIRCLE: "ink"}
    # A layered layout puts each edge's first end above its second, so symmetric edges follow a topological order.
    rank = {vertex: place for place, vertex in enumerate(as_member(value).topological_order())}
    edges = (edge if rank[edge.a] < rank[edge.b] else edge.reversed() for edge in value.marked_edges())
    return Picture(
        [Label(str(vertex), latex_label(vertex)) for vertex in value.vertices],
        [Arrow(at[a], at_a, at_b, at[b], colours[at_a]) for a, at_a, at_b, b in edges],
    )


def _power_picture(power: PowerDAG) -> Picture:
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
        boxed=True,
    )
