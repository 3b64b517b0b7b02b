"""The comments beside the edges of a learned PAG, which let its report be drawn with all that was found.

a o-o b  # support 100%  83%; the knowledge makes it a -> b
"""

import re
from contextlib import suppress

from imsets.algebra.labels import Vertex
from imsets.errors import InputError
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.notation import Edge, Mark, parse_edges

_SETTLED = "; the knowledge makes it "
_REMARK = re.compile(rf"# support +(100|\d\d?)% +(100|\d\d?)%(?:.*?{_SETTLED}(.*))?")


def remark(edge: Edge, marks: MarkedGraph, more: str = "") -> str:
    """Return the comment for an edge of the PAG that `marks` refines."""
    a, _, _, b = edge
    settled = Edge(a, Mark(marks.mark(b, a)), Mark(marks.mark(a, b)), b)
    shown = settled if settled.at_b is Mark.ARROW else settled.reversed()
    support = f"# support {marks.support[b, a]:4.0%} {marks.support[a, b]:4.0%}"
    return support + more + f"{_SETTLED}{shown}" * (settled != edge)


def _refines(new: Edge, old: Edge) -> bool:
    return all(was in (now, Mark.CIRCLE) for now, was in zip(new, old, strict=True))


def remarked(text: str, vertices: tuple[Vertex, ...], edges: list[Edge]) -> MarkedGraph | None:
    """Return the marks and the support that the comments give, if any. One that does not suit its edge is ignored."""
    settled, support = {}, {}
    for line in text.split("\n") if "# support" in text else ():
        if found := _REMARK.search(line):
            with suppress(InputError, ValueError):
                (edge,) = parse_edges(line[: found.start()])[1]
                (told,) = parse_edges(found[3])[1] if found[3] else [edge]
                (settled[edge],) = (new for new in (told, told.reversed()) if _refines(new, edge))
                support[edge.b, edge.a], support[edge.a, edge.b] = int(found[1]) / 100, int(found[2]) / 100
    return MarkedGraph(vertices, [settled.get(edge, edge) for edge in edges], support) if support else None
