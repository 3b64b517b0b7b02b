"""The marks of a PAG: read from its edges, and tested for being those of an equivalence class."""

from itertools import pairwise

from imsets.algebra.labels import Ground, Vertex
from imsets.bits.graph import BitGraph
from imsets.bits.pag import BitPAG, mag_edges, pag_of
from imsets.bits.sets import members
from imsets.errors import GraphError
from imsets.graphs import reasons
from imsets.graphs.notation import Edge, Mark

EDGE_KINDS = {
    "directed": (Mark.TAIL, Mark.ARROW),
    "bidirected": (Mark.ARROW, Mark.ARROW),
    "partial": (Mark.CIRCLE, Mark.ARROW),
    "nondirected": (Mark.CIRCLE, Mark.CIRCLE),
}


def marks_of(ground: Ground, edges: list[Edge]) -> BitPAG:
    """Return the marks of some edges, of which a pair may have one."""
    at, adjacent = ground.position, [0] * len(ground)
    seen: dict[frozenset[Vertex], Edge] = {}
    for edge in edges:
        if (first := seen.setdefault(frozenset((edge.a, edge.b)), edge)) not in (edge, edge.reversed()):
            raise GraphError(f"a PAG has one edge for a pair, and this has both {first} and {edge}")
        adjacent[at[edge.a]] |= 1 << at[edge.b]
        adjacent[at[edge.b]] |= 1 << at[edge.a]
    marks = BitPAG(adjacent)
    for edge in edges:
        for a, at_a, at_b, b in (edge, edge.reversed()):
            if at_b is Mark.ARROW:
                (marks.direct if at_a is Mark.TAIL else marks.point)(at[a], at[b])
    return marks


def mark_at(marks: BitPAG, a: int, b: int) -> Mark:
    """Return the mark at b on the edge between a and b."""
    return Mark.CIRCLE if marks.circles[b] >> a & 1 else Mark.ARROW if marks.into[b] >> a & 1 else Mark.TAIL


def _edge(ground: Ground, marks: BitPAG, a: int, b: int) -> Edge:
    at_a, at_b = mark_at(marks, b, a), mark_at(marks, a, b)
    edge = Edge(ground.vertices[a], at_a, at_b, ground.vertices[b])
    return edge if (at_a, at_b) in EDGE_KINDS.values() else edge.reversed()


def why_invalid(ground: Ground, marks: BitPAG) -> str | None:
    """Marks are valid iff the member that they would have is a MAG, and has them as its PAG."""
    mag = BitGraph(marks.n, *mag_edges(marks))
    if len(mag.order) < mag.n:
        reason: reasons.Reason | None = reasons.directed_cycle(mag, ground)
    else:
        reason = reasons.almost_directed_cycle(mag, ground) or reasons.inducing_path(mag, ground)
    if reason:
        path = [ground.position[label] for label in reason.vertices]
        edges = ", ".join(str(_edge(ground, marks, a, b)) for a, b in pairwise(path))
        return f"with the edges {edges}, {reason}"
    right = pag_of(mag)
    wrong = [
        (_edge(ground, marks, *sorted((a, b))), _edge(ground, right, *sorted((a, b))))
        for a in range(marks.n)
        for b in members(marks.into[a] ^ right.into[a] | marks.circles[a] ^ right.circles[a])
    ]
    return "the edge {} would have to be {}".format(*wrong[0]) if wrong else None
