"""Every case that a graph gives."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

from imsets.algebra.labels import Vertex
from imsets.algebra.statement import CI
from imsets.bits.sets import mask_of, members
from imsets.graphs.values import ADMG, PAG, as_admg
from imsets.lab.conjectures.parameters import Kind, Parameters
from imsets.lab.conjectures.trial import Case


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


def _parts(mask: int) -> Iterator[int]:
    """Yield the subsets, smallest first."""
    places = members(mask)
    return (mask_of(part) for size in range(len(places) + 1) for part in combinations(places, size))


def all_elementary(graph: ADMG) -> Iterator[CI]:
    """Yield every a ⊥ b | C, with the smallest C first. Each comes both ways round, since code may tell those apart."""
    for given in _parts(graph.bits.everything):
        for a, b in permutations(members(graph.bits.everything ^ given), 2):
            yield CI.from_bits(graph.ground, 1 << a, 1 << b, given)


def all_statements(graph: ADMG) -> Iterator[CI]:
    """Yield every A ⊥ B | C with no empty side, both ways round, and the elementary ones first."""
    yield from all_elementary(graph)
    for sides in _parts(graph.bits.everything):
        if sides.bit_count() > 2:
            for left, given in product(_parts(sides), _parts(graph.bits.everything ^ sides)):
                if left not in (0, sides):
                    yield CI.from_bits(graph.ground, left, sides ^ left, given)


_EVERY: dict[Kind, Callable[[ADMG], Iterable[Any]]] = {
    Kind.ORDER: all_orders,
    Kind.STATEMENT: all_statements,
    Kind.ELEMENTARY: all_elementary,
    Kind.VERTEX: lambda graph: graph.vertices,
    Kind.VERTICES: lambda graph: map(graph.ground.labels, _parts(graph.bits.everything)),
}


def _completions(case: Case, extras: tuple[Kind, ...]) -> Iterator[Case]:
    """Yield a case with every value of each further parameter. There can be very many, so none are kept."""
    if len(extras) == 1:
        return ((*case, value) for value in _EVERY[extras[0]](case[0]))
    return (whole for longer in _completions(case, extras[:1]) for whole in _completions(longer, extras[1:]))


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


def _pairs(graph: ADMG, others: list[tuple[ADMG, list[ADMG]]]) -> Iterator[Case]:
    """Pair a graph with itself and with earlier ones, which come with their labellings, and then add it to those."""
    labellings = []
    for labelling in all_labellings(graph):
        labellings.append(labelling)
        yield graph, labelling
    for other, its_labellings in others:
        for first, seconds in ((other, labellings), (graph, its_labellings)):
            for second in seconds:
                yield first, second if second.vertices == first.vertices else moved_onto(second, first.vertices)
    others.append((graph, labellings))


def cases_of(items: Iterable[object], parameters: Parameters) -> Iterator[Case]:
    """Yield the cases that some values give: each pair in every relative labelling, with every order, and so on.

    A tuple is a case already. Graphs that come in order of size give cases in order of size.
    """
    earlier: dict[int, list[tuple[ADMG, list[ADMG]]]] = {}  # by number of vertices
    for item in items:
        if len(parameters.kinds) == 1:
            yield (item,)
        elif isinstance(item, tuple | list):
            yield tuple(item)
        else:
            parameters.require_known()
            graph, extras = as_admg(item), parameters.extras
            starts = _pairs(graph, earlier.setdefault(len(graph.vertices), [])) if parameters.is_pair else [(graph,)]
            yield from (case for start in starts for case in _completions(start, extras)) if extras else starts
