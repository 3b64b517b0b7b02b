"""Power DAGs: the heads of a graph, joined by marginalisation.

For a head H at i and a vertex k of H ∖ i, marginalising k leaves the head H′ = barren(dis_{an(H)∖k}(i)), written
H →ᵏ H′. The refined power DAG keeps one edge into each head, and the refined Markov property has a statement for each.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import attrs

from imsets.algebra.labels import Vertex, spell, spell_set
from imsets.bits.sets import members
from imsets.graphs.mixed import Head
from imsets.graphs.values import ADMG
from imsets.markov.properties import local_heads, positions
from imsets.runtime.limits import require_items

if TYPE_CHECKING:
    import networkx


@attrs.frozen
class PowerEdge:
    """H →ᵏ H′: marginalising one vertex of `source` leaves `target`. `refined` edges make the refined power DAG."""

    source: Head
    target: Head
    marginalised: Vertex
    refined: bool

    def __str__(self) -> str:
        note = f"marginalising {spell(self.marginalised)}{', refined' if self.refined else ''}"
        return f"{spell_set(self.source.vertices)} -> {spell_set(self.target.vertices)} ({note})"


@attrs.frozen
class PowerDAG:
    """The heads of a graph and the edges between them, with one component for each vertex of `order`."""

    order: tuple[Vertex, ...] = attrs.field(converter=tuple[Vertex, ...])
    heads: tuple[Head, ...] = attrs.field(converter=tuple[Head, ...], eq=frozenset)
    edges: tuple[PowerEdge, ...] = attrs.field(converter=tuple[PowerEdge, ...], eq=frozenset)

    def components(self) -> dict[Vertex, tuple[Head, ...]]:
        """Return the heads at each vertex i. The root M_i is first, and each edge leads to a later head."""
        rank = {vertex: place for place, vertex in enumerate(self.order)}
        found: dict[Vertex, list[Head]] = {vertex: [] for vertex in self.order}
        for head in self.heads:
            found[max(head.vertices, key=rank.__getitem__)].append(head)
        return {vertex: tuple(heads) for vertex, heads in found.items()}

    def to_networkx(self) -> "networkx.DiGraph":
        """Return a digraph on the heads' vertex sets.

        A node has the attributes `tail` and `vertex`, which is its last. An edge has `marginalised` and `refined`.
        """
        import networkx

        graph = networkx.DiGraph()
        for vertex, heads in self.components().items():
            graph.add_nodes_from((head.vertices, {"tail": head.tail, "vertex": vertex}) for head in heads)
        for e in self.edges:
            graph.add_edge(e.source.vertices, e.target.vertices, marginalised=e.marginalised, refined=e.refined)
        return graph

    def __str__(self) -> str:
        lines: dict[Head, list[str]] = {head: [] for head in self.heads}
        for edge in self.edges:
            lines[edge.source].append(str(edge))
        targets = {edge.target for edge in self.edges}
        alone = {head: [spell_set(head.vertices)] for head in self.heads if not lines[head] and head not in targets}
        return "\n".join(line for group in (lines | alone).values() for line in group)

    def _repr_svg_(self) -> str | None:
        from imsets.formats.drawing import notebook_svg

        return notebook_svg(self)


def power_dag(graph: ADMG, order: Iterable[Vertex] | None = None, refined: bool = False) -> PowerDAG:
    """Return the DAG on the heads with an edge H → H′ wherever H →ᵏ H′, or with the `refined` edges alone.

    >>> print(power_dag(ADMG.parse("1 <-> 3 <-> 2")))
    {1}
    {2}
    {1,2,3} -> {2,3} (marginalising 1, refined)
    {1,2,3} -> {1,3} (marginalising 2, refined)
    {1,3} -> {3} (marginalising 1, refined)
    {2,3} -> {3} (marginalising 2)
    """
    sequence, bits, ground = positions(graph, order), graph.bits, graph.ground
    found = list(local_heads(bits, sequence))
    kept = [
        (local.source(bits)[0], local.marginalised, local.head) for local in found if local.marginalised is not None
    ]
    arrows = kept
    if not refined:
        require_items(sum(local.head.bit_count() - 1 for local in found), "edges", "ask for refined=True")
        arrows = [
            (local.head, k, bits.head_in(local.last, bits.ancestors(local.head) ^ 1 << k)[0])
            for local in found
            for k in members(local.head ^ 1 << local.last)
        ]
    heads = {local.head: Head(ground.labels(local.head), ground.labels(local.tail)) for local in found}
    into = {target: source for source, _, target in kept}
    edges = (PowerEdge(heads[old], heads[new], ground.vertices[k], into[new] == old) for old, k, new in arrows)
    return PowerDAG(tuple(ground.vertices[v] for v in sequence), tuple(heads.values()), tuple(edges))
