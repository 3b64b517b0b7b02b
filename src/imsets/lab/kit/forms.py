"""Graphs and vertices as other people's functions take and return them."""

from collections.abc import Iterable
from typing import Any

import attrs

from imsets.algebra.labels import Vertex
from imsets.errors import InputError
from imsets.formats.graphs import parse_graph
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.marks import EDGE_KINDS
from imsets.graphs.matrices import CODINGS
from imsets.graphs.notation import Edge
from imsets.graphs.values import ADMG, PAG

_FORMS = ["networkx", *CODINGS, "admg"]


@attrs.frozen
class Form:
    """A networkx graph, an `ADMG`, or a matrix in some coding, whose vertices are then the numbers of its rows."""

    name: str = attrs.field()

    @name.validator
    def _is_known(self, _: object, name: str) -> None:
        if name not in _FORMS:
            raise InputError(f"form must be one of {', '.join(_FORMS)}, not {name!r:.60}")

    @property
    def is_matrix(self) -> bool:
        return self.name in CODINGS

    def holds(self, graph: ADMG) -> bool:
        """A matrix has room for only one edge between two vertices."""
        return not self.is_matrix or not any(map(int.__and__, graph.bits.siblings, graph.bits.parents))

    def graph(self, graph: ADMG) -> Any:
        if self.is_matrix:
            import numpy

            return numpy.array(graph.to_matrix(self.name), dtype=int)
        return graph.to_networkx() if self.name == "networkx" else graph

    def vertices(self, graph: ADMG, vertices: Iterable[Vertex]) -> set[Any]:
        return {graph.ground.position[v] for v in vertices} if self.is_matrix else set(vertices)

    def read(self, answer: Any, graph: ADMG, kept: list[Vertex]) -> MarkedGraph:
        """Read a returned graph, which may be invalid. A matrix has a row for each kept vertex, in their order."""
        if isinstance(answer, str):
            answer = parse_graph(answer, kind=MarkedGraph)
        if isinstance(answer, ADMG | PAG | MarkedGraph):
            vertices, edges = answer.vertices, answer.marked_edges()
        elif hasattr(answer, "is_directed") and answer.is_directed():
            vertices, edges = tuple(answer), [_edge(*edge) for edge in answer.edges(data="kind", default="directed")]
        elif self.is_matrix:
            return MarkedGraph.from_matrix(answer, self.name, kept)
        else:
            raise TypeError(
                f"the function must return a graph, its text or a directed networkx graph, not {answer!r:.60};"
                " MarkedGraph.from_matrix reads a matrix"
            )
        names: dict[Vertex, Vertex] = dict(enumerate(graph.vertices if self.is_matrix else ()))
        label = names.get
        return MarkedGraph([label(v, v) for v in vertices], [(label(a, a), x, y, label(b, b)) for a, x, y, b in edges])


def _edge(a: Vertex, b: Vertex, kind: Any) -> Edge:
    if kind not in list(EDGE_KINDS):
        raise TypeError(f"the kind of an edge must be one of {', '.join(EDGE_KINDS)}, not {kind!r:.60}")
    return Edge(a, *EDGE_KINDS[kind], b)
