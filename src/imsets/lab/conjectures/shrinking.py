"""Making a failing case smaller, one step at a time, for as long as it still fails."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any

from imsets.algebra.labels import Vertex
from imsets.algebra.statement import CI
from imsets.bits.sets import members
from imsets.errors import GraphError
from imsets.graphs.values import ADMG
from imsets.lab.conjectures.cases import size_of
from imsets.lab.conjectures.parameters import Kind
from imsets.lab.conjectures.trial import Case
from imsets.lab.families import Family, is_connected


def is_whole(case: Case, kinds: tuple[Kind, ...]) -> bool:
    """Say whether a case starts with a graph, and has values of the right kinds that are about its vertices."""
    if len(case) != len(kinds) or not isinstance(graph := case[0], ADMG):
        return False

    def fits(value: Any, kind: Kind) -> bool:
        match value:
            case ADMG():
                return {*value.vertices} == {*graph.vertices}
            case CI():
                return bool(value.left and value.right) and value.vertices <= {*graph.vertices}
            case tuple() if kind is Kind.ORDER:
                place = {v: number for number, v in enumerate(value)}
                return place.keys() == {*graph.vertices} and all(place[a] < place[b] for a, b in graph.directed)
            case frozenset() if kind is Kind.VERTICES:
                return value <= {*graph.vertices}
        return kind is Kind.VERTEX and value in graph.vertices

    return all(map(fits, case, kinds))


def _renamed(value: Any, names: Mapping[Vertex, Vertex]) -> Any:
    """Rename the vertices in a value that is no graph, and drop those that have no name."""
    match value:
        case CI():
            return CI(*(_renamed(side, names) for side in (value.left, value.right, value.given)))
        case tuple() | frozenset():
            return type(value)(names[v] for v in value if v in names)
    return names.get(value)


def _without_vertex(case: Case, vertex: Vertex, remove: Callable[[ADMG], ADMG]) -> Case:
    kept = {v: v for v in case[0].vertices if v != vertex}
    return tuple(remove(part) if isinstance(part, ADMG) else _renamed(part, kept) for part in case)


def _contracted(graph: ADMG, vertex: Vertex, into: Vertex) -> ADMG:
    """Hand a vertex's edges to a neighbour. That shortens a path or a cycle, which deleting a vertex would break."""
    directed, bidirected = (
        [[into if end == vertex else end for end in edge] for edge in edges if {*edge} != {vertex, into}]
        for edges in (graph.directed, graph.bidirected)
    )
    return ADMG([v for v in graph.vertices if v != vertex], directed, bidirected)


def _fewer_vertices(case: Case) -> Iterator[Case]:
    """Yield the case with a vertex deleted, projected out, or merged with a neighbour."""
    first = case[0]
    for v in first.vertices:
        yield _without_vertex(case, v, lambda graph: graph.subgraph(w for w in graph.vertices if w != v))  # noqa: B023
    for v in first.vertices:
        yield _without_vertex(case, v, lambda graph: graph.latent_projection([v]))  # noqa: B023
    for v, neighbours in zip(first.vertices, first.bits.adjacent, strict=True):
        for w in members(neighbours):
            try:
                yield _without_vertex(case, v, lambda graph: _contracted(graph, v, first.vertices[w]))  # noqa: B023
            except GraphError:  # it closed a directed cycle
                continue


def _without_edge(graph: ADMG, edge: tuple[Vertex, Vertex], directed: bool) -> ADMG:
    arrows = [other for other in graph.directed if other != edge or not directed]
    return ADMG(graph.vertices, arrows, [other for other in graph.bidirected if other != edge or directed])


def _fewer_edges(case: Case) -> Iterator[Case]:
    """Yield the case without one edge: in all its graphs, or in one of them."""
    places = [place for place, part in enumerate(case) if isinstance(part, ADMG)]
    for place in places:
        graph = case[place]
        for edge, directed in [(edge, True) for edge in graph.directed] + [(edge, False) for edge in graph.bidirected]:
            for chosen in dict.fromkeys([tuple(places), (place,)]):
                yield tuple(_without_edge(part, edge, directed) if i in chosen else part for i, part in enumerate(case))


def _smaller_sets(case: Case) -> Iterator[Case]:
    """Yield the case with one vertex taken out of a statement or a set."""
    for place, part in enumerate(case):
        mentioned = part.vertices if isinstance(part, CI) else part if isinstance(part, frozenset) else ()
        for vertex in (v for v in case[0].vertices if v in mentioned):
            yield *case[:place], _renamed(part, {v: v for v in mentioned if v != vertex}), *case[place + 1 :]


def renumbered(case: Case) -> Case:
    """Call the vertices 1..n again."""
    names: dict[Vertex, Vertex] = {vertex: number for number, vertex in enumerate(case[0].vertices, 1)}
    return tuple(part.relabel(names) if isinstance(part, ADMG) else _renamed(part, names) for part in case)


def shrink(
    case: Case,
    kinds: tuple[Kind, ...],
    family: Family,
    fails: Callable[[Case], bool],
    *,
    min_vertices: int,
    connected: bool,
) -> Case:
    """Take away vertices, edges and members of sets, for as long as the case stays in the family and fails.

    A graph on 1..n stays on 1..n, and any other keeps its labels.
    """
    numbered = case[0].vertices == tuple(range(1, len(case[0].vertices) + 1))

    def fitted(smaller: Case) -> Case:
        """Bring a case with fewer vertices back into the family, as when a projection is no MAG."""
        smaller = tuple(family.nearest(part) if isinstance(part, ADMG) else part for part in smaller)
        return renumbered(smaller) if numbered else smaller

    def is_allowed(smaller: Case) -> bool:
        graphs = [part for part in smaller if isinstance(part, ADMG)]
        in_family = all(family.holds(graph) and (not connected or is_connected(graph)) for graph in graphs)
        return in_family and is_whole(smaller, kinds)

    while True:
        fewer = map(fitted, _fewer_vertices(case)) if size_of(case).vertices > min_vertices else ()
        steps = chain(fewer, _fewer_edges(case), _smaller_sets(case))
        if not (smaller := next(filter(fails, filter(is_allowed, steps)), None)):
            return case
        case = smaller
