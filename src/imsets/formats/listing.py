"""What a reader finds in a text, before it is checked as a graph."""

from typing import NamedTuple

from imsets.algebra.labels import Vertex
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.notation import Edge
from imsets.graphs.values import ADMG, PAG

Graph = ADMG | PAG
AnyGraph = ADMG | PAG | MarkedGraph


class Listing(NamedTuple):
    """The `vertices` include the `latent` ones. `kind` is None unless the text says what it holds.

    `marks` are what the text gives to be converted and drawn, if that is more than its edges.
    """

    vertices: tuple[Vertex, ...]
    edges: list[Edge]
    latent: frozenset[Vertex] = frozenset()
    kind: type[Graph] | None = None
    marks: MarkedGraph | None = None
