"""The families of graphs, the cases that a graph gives, and the cases just below a given one."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from imsets.algebra.labels import Vertex
from imsets.bits.sets import members
from imsets.errors import InputError
from imsets.graphs.values import ADMG, PAG, as_admg
from imsets.lab import enumeration
from imsets.lab.conjectures.trial import Case, Takes


class Family(NamedTuple):
    plural: str
    every: Callable[[int], Iterable[ADMG]]
    strategy: str
    holds: Callable[[ADMG], bool]


def _all_simple_mags(n: int) -> Iterable[ADMG]:
    return filter(ADMG.is_simple, enumeration.all_mags(n))


FAMILIES = {
    "admgs": Family("ADMGs", enumeration.all_admgs, "admgs", lambda g: True),
    "mags": Family("MAGs", enumeration.all_mags, "mags", ADMG.is_mag),
    "simple_mags": Family("simple MAGs", _all_simple_mags, "simple_mags", lambda g: g.is_mag() and g.is_simple()),
    "dags": Family("DAGs", enumeration.all_dags, "dags", ADMG.is_dag),
    "bidirected_graphs": Family(
        "bidirected graphs", enumeration.all_bidirected_graphs, "bidirected_graphs", lambda g: not g.directed
    ),
    "classes": Family("equivalence classes", enumeration.mag_classes, "mags", ADMG.is_mag),
}
_ALSO = {"bidirected": "bidirected_graphs", "mag_classes": "classes", "equivalence_classes": "classes"}


def family_named(name: str) -> Family:
    key = name.lower().replace("-", "_").replace(" ", "_")
    if _ALSO.get(key, key) not in FAMILIES:
        raise InputError(f"there is no family called {name!r}; the families are {', '.join(FAMILIES)}")
    return FAMILIES[_ALSO.get(key, key)]


class Size(NamedTuple):
    """Cases compare by vertices and then by edges. A pair has the size of its larger graph."""

    vertices: int
    edges: int


def size_of(case: Case) -> Size:
    """Return the size of a case, or zero if it holds no graph."""
    sizes = [Size(len(g.vertices), len(g.directed) + len(g.bidirected)) for g in case if isinstance(g, ADMG)]
    sizes += [Size(len(g.vertices), len(g.marked_edges())) for g in case if isinstance(g, PAG)]
    return max(sizes, default=Size(0, 0))


def all_orders(graph: ADMG) -> Iterator[tuple[Vertex, ...]]:
    """Yield every topological order."""
    stack: list[tuple[tuple[Vertex, ...], int]] = [((), graph.bits.everything)]
    while stack:
        order, left = stack.pop()
        if not left:
            yield order
        ready = [v for v in members(left) if not graph.bits.parents[v] & left]
        stack += [((*order, graph.vertices[v]), left ^ 1 << v) for v in reversed(ready)]


def moved_onto(graph: ADMG, vertices: Iterable[Vertex]) -> ADMG:
    """Give a graph these vertices, in this order. Its labels change only if they differ as a set."""
    labels = list(vertices)
    if set(labels) != set(graph.vertices):
        graph = graph.relabel(dict(zip(graph.vertices, labels, strict=True)))
    return ADMG(labels, graph.directed, graph.bidirected)


def all_labellings(graph: ADMG) -> Iterator[ADMG]:
    """Yield each distinct graph that permuting the labels gives. Swapping neighbours in `vertices` reaches them all."""
    found, seen = [graph], {graph}
    for current in found:
        yield current
        for v in range(1, len(graph.vertices)):
            swap = {v - 1: v, v: v - 1}
            directed, bidirected = (
                [(swap.get(a, a), swap.get(b, b)) for a, b in edges]
                for edges in (current.bits.directed, current.bits.bidirected)
            )
            if (swapped := ADMG.from_bits(graph.ground, directed, bidirected)) not in seen:
                seen.add(swapped)
                found.append(swapped)


def cases_of(items: Iterable[object], takes: Takes) -> Iterator[Case]:
    """Yield the cases that some values give: each with every order, or each pair in every relative labelling.

    A tuple is a case already. Graphs that come in order of size give cases in order of size.
    """
    earlier: dict[int, list[tuple[ADMG, list[ADMG]]]] = {}  # by number of vertices, each with its labellings
    for item in items:
        if takes is Takes.GRAPH:
            yield (item,)
        elif isinstance(item, tuple | list):
            yield tuple(item)
        elif takes is Takes.TUPLE:
            raise InputError("a conjecture with three or more parameters needs tuples of arguments as `over`")
        elif takes is Takes.ORDER:
            yield from ((item, order) for order in all_orders(as_admg(item)))
        else:
            graph, labellings = as_admg(item), []
            for labelling in all_labellings(graph):
                labellings.append(labelling)
                yield graph, labelling
            others = earlier.setdefault(len(graph.vertices), [])
            for other, its_labellings in others:
                for first, seconds in ((other, labellings), (graph, its_labellings)):
                    for second in seconds:
                        yield first, second if second.vertices == first.vertices else moved_onto(second, first.vertices)
            others.append((graph, labellings))


def _without_vertex(case: Case, vertex: Vertex, project: bool) -> Case:
    rest = [v for v in case[0].vertices if v != vertex]
    return tuple(
        (part.latent_projection([vertex]) if project else part.subgraph(rest))
        if isinstance(part, ADMG)
        else tuple(v for v in part if v != vertex)
        for part in case
    )


def _without_edge(graph: ADMG, edge: tuple[Vertex, Vertex], directed: bool) -> ADMG:
    arrows = [other for other in graph.directed if other != edge or not directed]
    return ADMG(graph.vertices, arrows, [other for other in graph.bidirected if other != edge or directed])


def _thinner(case: Case) -> Iterator[Case]:
    """Yield the case without one edge: in all its graphs, or in one of them."""
    places = [place for place, part in enumerate(case) if isinstance(part, ADMG)]
    for place in places:
        graph = case[place]
        for edge, directed in [(edge, True) for edge in graph.directed] + [(edge, False) for edge in graph.bidirected]:
            for chosen in dict.fromkeys([tuple(places), (place,)]):
                yield tuple(_without_edge(part, edge, directed) if i in chosen else part for i, part in enumerate(case))


def _renumbered(case: Case) -> Case:
    names = {vertex: number for number, vertex in enumerate(case[0].vertices, 1)}
    return tuple(part.relabel(names) if isinstance(part, ADMG) else tuple(map(names.get, part)) for part in case)


def shrink(case: Case, family: Family, min_vertices: int, fails: Callable[[Case], bool]) -> Case:
    """Take away vertices and edges, one at a time, for as long as the case stays in the family and fails."""
    while True:
        vertices = case[0].vertices if len(case[0].vertices) > min_vertices else ()
        fewer = (_renumbered(_without_vertex(case, v, project)) for project in (False, True) for v in vertices)
        for smaller in chain(fewer, _thinner(case)):
            if all(family.holds(part) for part in smaller if isinstance(part, ADMG)) and fails(smaller):
                case = smaller
                break
        else:
            return case
