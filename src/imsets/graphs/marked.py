"""A graph with any edge marks, such as a search's output, or a PAG with the marks that knowledge settles."""

from collections.abc import Iterable, Mapping
from numbers import Real
from types import MappingProxyType
from typing import Any

import attrs

from imsets.algebra.labels import Ground, Vertex, as_vertex, as_vertices, natural, preview, spell
from imsets.errors import GraphError
from imsets.graphs import matrices
from imsets.graphs.marks import EDGE_KINDS
from imsets.graphs.mixed import Pair
from imsets.graphs.notation import Edge, Mark, parse_edges, write_edges
from imsets.graphs.values import ADMG, PAG, Pictured

_UNDIRECTED = (Mark.TAIL, Mark.TAIL)
# Each kind of edge, the way round in which it is written, and in the order in which the kinds are listed.
_KINDS = [*EDGE_KINDS.values(), _UNDIRECTED, (Mark.CIRCLE, Mark.TAIL)]


def _as_edge(given: Any) -> Edge:
    try:
        a, at_a, at_b, b = given
        marks = Mark(at_a), Mark(at_b)
    except (TypeError, ValueError):
        raise GraphError(
            f"an edge is two vertices and their marks, such as (1, 'circle', 'arrow', 2), not {given!r:.60}"
        ) from None
    edge = Edge(as_vertex(a), *marks, as_vertex(b))
    if edge.a == edge.b:
        raise GraphError(f"the edge {edge} is a self-loop")
    return edge


def _as_support(given: Mapping[Pair, float], edges: Iterable[Edge]) -> dict[Pair, float]:
    if not isinstance(given, Mapping):
        raise GraphError(f"the support must map pairs of vertices to numbers, and is not {given!r:.60}")
    ends = {pair for a, _, _, b in edges for pair in ((a, b), (b, a))}
    for pair, share in given.items():
        if pair not in ends:
            raise GraphError(f"a support is given for {pair!r:.60}, which are not the two ends of an edge")
        if not isinstance(share, Real) or not 0 <= float(share) <= 1:
            raise GraphError(f"a support lies between 0 and 1, and that of {pair!r} is {share!r:.60}")
    return {(as_vertex(a), as_vertex(b)): float(share) for (a, b), share in given.items()}


@attrs.frozen(init=False, repr=False, eq=False)
class MarkedGraph(Pictured):
    """Edges with a tail, an arrowhead or a circle at each end. They need be no ADMG and no PAG, and may form cycles.

    It can be written in any format, and drawn. `support[a, b]`, where given, is a number from 0 to 1 that says how far
    to believe the mark at b on the edge between a and b. Equality ignores the support and the order of the vertices.

    >>> found = MarkedGraph.parse("age o-> dose")
    >>> found
    MarkedGraph(vertices=['age', 'dose'], edges=[('age', 'circle', 'arrow', 'dose')])
    >>> found.to_pag()
    Traceback (most recent call last):
    imsets.errors.GraphError: this is not the PAG of any MAG: the edge age o-> dose would have to be age o-o dose
    """

    vertices: tuple[Vertex, ...]
    edges: tuple[Edge, ...]
    support: Mapping[Pair, float]
    ground: Ground
    """The labels, by position."""

    def __init__(
        self,
        vertices: Iterable[Vertex] | None = None,
        edges: Iterable[Iterable[Any]] = (),
        support: Mapping[Pair, float] | None = None,
    ) -> None:
        if isinstance(edges, str) or not isinstance(edges, Iterable):
            raise GraphError(f"expected a collection of edges, not {edges!r:.60}; for text use parse()")
        given = list(map(_as_edge, edges))
        ends = dict.fromkeys(vertex for edge in given for vertex in (edge.a, edge.b))
        ground = Ground(natural(ends) if vertices is None else vertices)
        ground.mask(ends, GraphError)

        def place(edge: Edge) -> tuple[int, int, int]:
            kind = _KINDS.index(edge[1:3]) if edge[1:3] in _KINDS else len(_KINDS)
            return kind, ground.position[edge.a], ground.position[edge.b]

        tidy = tuple(sorted({min(edge, edge.reversed(), key=place) for edge in given}, key=place))
        shares = {} if support is None else _as_support(support, tidy)
        self.__attrs_init__(ground.vertices, tidy, MappingProxyType(shares), ground)

    @classmethod
    def parse(cls, text: str) -> "MarkedGraph":
        """Read edges such as `a o-> b -- c`. A circle needs a space beside it."""
        return cls(*parse_edges(text))

    @classmethod
    def from_matrix(
        cls, matrix: matrices.Matrix, coding: str, vertices: Iterable[Vertex] | None = None
    ) -> "MarkedGraph":
        """Read a matrix of edge marks in the coding "pcalg" or "causal-learn", as `PAG.from_matrix` does."""
        return cls(*matrices.edges_of(matrix, coding, vertices))

    def to_matrix(self, coding: str) -> list[list[int]]:
        """Return the matrix of edge marks, as `PAG.to_matrix` does. A pair with two edges is refused."""
        return matrices.matrix_of(self.vertices, self.edges, coding)

    def marked_edges(self) -> list[Edge]:
        """Return each edge with the marks at its ends."""
        return list(self.edges)

    def mark(self, a: Vertex, b: Vertex) -> str | None:
        """Return the mark at b on the edge between a and b: "tail", "arrow" or "circle", or None without an edge."""
        self.ground.mask(as_vertices([a, b]), GraphError)
        marks = [e.at_b if e.b == b else e.at_a for e in self.edges if (e.a, e.b) in ((a, b), (b, a))]
        if len(marks) > 1:
            raise GraphError(f"{spell(a)} and {spell(b)} are joined by more than one edge; see marked_edges()")
        return marks[0].value if marks else None

    def to_pag(self, *, cpdag: bool = False) -> PAG:
        """Return the PAG that these marks are, or name an edge at fault.

        With `cpdag`, the edges `->` and `--` stand for a class of DAGs, and the result is the PAG of those DAGs.

        >>> print(MarkedGraph.parse("a -- b -> d <- c").to_pag(cpdag=True))
        b o-> d, c o-> d, a o-o b
        """
        return _extension(self).to_pag() if cpdag else PAG.from_marked_edges(self.vertices, self.edges)

    def _meaning(self) -> tuple[frozenset[Any], ...]:
        return frozenset(self.vertices), frozenset([*self.edges, *map(Edge.reversed, self.edges)])

    def __eq__(self, other: object) -> bool:
        return self._meaning() == other._meaning() if isinstance(other, MarkedGraph) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __reduce__(self) -> tuple[Any, ...]:
        return MarkedGraph, (self.vertices, self.edges, dict(self.support))

    def __repr__(self) -> str:
        edges = [(a, at_a.value, at_b.value, b) for a, at_a, at_b, b in self.edges]
        fields = {"vertices": list(self.vertices), "edges": edges, "support": dict(self.support)}
        return "MarkedGraph({})".format(", ".join(f"{name}={value}" for name, value in fields.items() if value))

    def __str__(self) -> str:
        return write_edges(self.vertices, self.marked_edges())


def _extension(pattern: MarkedGraph) -> ADMG:
    """Direct the undirected edges, with no cycle and no new unshielded collider (Dor and Tarsi 1992).

    A vertex can come last if it has no child, and each vertex across an undirected edge is adjacent to all its other
    neighbours. Remove such vertices one by one. That can free only their neighbours.
    """
    adjacent: dict[Vertex, set[Vertex]] = {v: set() for v in pattern.vertices}
    for edge in pattern.edges:
        if edge[1:3] not in (EDGE_KINDS["directed"], _UNDIRECTED) or edge.b in adjacent[edge.a]:
            raise GraphError(f"a CPDAG has at most one edge for a pair, -> or --, so it can't have {edge}")
        adjacent[edge.a].add(edge.b)
        adjacent[edge.b].add(edge.a)
    arrows = {(edge.a, edge.b) for edge in pattern.edges if edge.at_b is Mark.ARROW}

    def can_come_last(v: Vertex) -> bool:
        no_child = not any((v, w) in arrows for w in adjacent[v])
        return no_child and all(adjacent[v] - adjacent[w] == {w} for w in adjacent[v] if (w, v) not in arrows)

    directed, waiting = [], set(pattern.vertices)
    while waiting:
        if can_come_last(last := waiting.pop()):
            for neighbour in adjacent.pop(last):
                directed.append((neighbour, last))
                adjacent[neighbour].remove(last)
                waiting.add(neighbour)
    if adjacent:
        raise GraphError(
            f"this is not the CPDAG of any DAG: however the edges among {preview(tuple(adjacent))} are directed, "
            "they have a cycle or a new unshielded collider"
        )
    return ADMG(pattern.vertices, directed)
