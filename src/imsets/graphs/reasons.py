"""Why a graph is not a DAG, not ancestral, not maximal or not simple, and why two sets are not m-separated."""

from collections.abc import Sequence

import attrs

from imsets.algebra.labels import Ground, Vertex, spell, spell_set
from imsets.bits.graph import BitGraph, shortest_path
from imsets.bits.sets import mask_of, members


@attrs.frozen
class Reason:
    """What stands in the way: the vertices of an edge, a cycle, an inducing path or a large head, and a sentence."""

    vertices: tuple[Vertex, ...]
    text: str

    def __str__(self) -> str:
        return self.text


@attrs.frozen
class Walk:
    """Some vertices, which may repeat, and the edge from each to the next: "->", "<-" or "<->"."""

    vertices: tuple[Vertex, ...] = attrs.field(converter=tuple[Vertex, ...])
    arrows: tuple[str, ...] = attrs.field(converter=tuple[str, ...])

    def __str__(self) -> str:
        steps = "".join(f"{spell(label)} {arrow} " for label, arrow in zip(self.vertices, self.arrows, strict=False))
        return steps + spell(self.vertices[-1])


def _reason(ground: Ground, path: Sequence[int], arrows: Sequence[str], sentence: str) -> Reason:
    walk = Walk([ground.vertices[v] for v in path], arrows)
    return Reason(walk.vertices, sentence.format(walk))


def directed_cycle(graph: BitGraph, ground: Ground) -> Reason:
    """Return a cycle of a graph that has no topological order."""
    stuck = graph.everything ^ mask_of(graph.order)
    vertex = members(stuck)[0]
    for _ in range(graph.n):  # each stuck vertex has a stuck parent, so n steps back end on a cycle
        vertex = (graph.parents[vertex] & stuck).bit_length() - 1
    first = min(shortest_path(graph.children, vertex, 1 << vertex, stuck))
    cycle = shortest_path(graph.children, first, 1 << first, stuck)
    return _reason(ground, cycle, ["->"] * (len(cycle) - 1), "the graph has the directed cycle {}")


def bidirected_edge(graph: BitGraph, ground: Ground) -> Reason | None:
    return _reason(ground, graph.bidirected[0], ["<->"], "the edge {} is bidirected") if graph.bidirected else None


def almost_directed_cycle(graph: BitGraph, ground: Ground) -> Reason | None:
    for v in range(graph.n):
        if ends := graph.siblings[v] & graph.below[v]:
            path = shortest_path(graph.children, v, ends, graph.everything)
            arrows = ["->"] * (len(path) - 1) + ["<->"]
            return _reason(ground, [*path, v], arrows, "the cycle {} joins a vertex to its ancestor")
    return None


def inducing_path(graph: BitGraph, ground: Ground) -> Reason | None:
    directed, bidirected = graph.mag_edges()
    for a, b in directed + bidirected:
        if not graph.adjacent[a] >> b & 1:
            # Every inner vertex is a collider and an ancestor of an end; b is never an ancestor of a.
            steps = list(graph.siblings)
            steps[a] |= graph.children[a]
            path = shortest_path(steps, a, 1 << b, graph.ancestors(1 << a | 1 << b))
            arrows = ["<->" if graph.siblings[a] >> path[1] & 1 else "->"] + ["<->"] * (len(path) - 2)
            return _reason(ground, path, arrows, "the inducing path {} joins two vertices that are not adjacent")
    return None


def large_head(graph: BitGraph, ground: Ground) -> Reason | None:
    earlier = 0
    for last in graph.order:
        earlier |= 1 << last
        for head, _, _ in graph.heads_at(last, earlier):
            if head.bit_count() > 2:
                labels = ground.ordered(head)
                return Reason(tuple(labels), f"the head {spell_set(labels)} has {len(labels)} vertices")
    return None
