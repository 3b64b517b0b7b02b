"""What Lean needs to know about a large graph: a topological order, the heads, and an equivalent graph."""

from collections.abc import Sequence
from graphlib import TopologicalSorter
from heapq import heappop, heappush
from math import comb

from imsets.bits.graph import BitGraph
from imsets.bits.sets import members
from imsets.export.lean import limits
from imsets.export.lean.file import LeanFile
from imsets.export.lean.source import literal
from imsets.graphs.values import ADMG
from imsets.markov.standard import with_fewer_heads

# Expanding so many terms takes Lean about as long as proving two graphs equivalent.
_FEW_HEAD_TERMS = 2000


class Listed:
    """A graph of the file, with the order of its vertices in which Lean takes them."""

    def __init__(self, file: LeanFile, graph: ADMG, name: str) -> None:
        self.file, self.graph, self.name = file, graph, name
        self.bits = ADMG(file.ground.vertices, graph.directed, graph.bidirected).bits
        self.order = self.bits.order
        file.graph(graph, name)

    def write_order(self, order: Sequence[int] | None = None, name: str = "order") -> str:
        self.file.source.define_list(name, "Nat", [str(vertex) for vertex in order or self.order])
        return name

    def write_heads(self, order: list[int] | None) -> None:
        """Define `heads`, which Lean checks to be all of them."""
        limits.require(self.file.n, limits.MAX_HEAD_VERTICES, "vertices in category (i) or (ii)")
        self.order = order or self.order
        found = _heads(self.bits, self.order)
        limits.require(sum(map(len, found)), limits.MAX_HEADS, "heads")
        limits.require(_terms(found), limits.MAX_HEAD_TERMS, "terms in the head formula")
        rows = [f"({i}, {literal([*map(hex, sorted(heads))])})" for i, heads in zip(self.order, found, strict=True)]
        self.file.source.define_list("heads", "(Nat × List VSet)", rows)

    def check_equivalent(self, other: "Listed") -> None:
        """Prove `equivalent`, by the parametrizing sets of at most three vertices."""
        orders = [min(each.order, _siblings_last(each.bits), key=each.small_sets) for each in (self, other)]
        tried = self.small_sets(orders[0]) + other.small_sets(orders[1])
        limits.require(tried, limits.MAX_SMALL_SETS, "sets of three vertices on which to compare two graphs")
        names = f"{self.write_order(orders[0], 'orderG')} {other.write_order(orders[1], 'orderBasis')}"
        self.file.source.check("StandIns", "equivalent", f"{self.name}.checkEquivalent {other.name} {names}")

    def small_sets(self, order: Sequence[int]) -> int:
        """Count the sets that Lean tries: each vertex with two of its blanket among the earlier ones."""
        count = earlier = 0
        for last in order:
            earlier |= 1 << last
            count += comb(sum(self.bits.head_in(last, earlier)).bit_count() + 1, 2)
        return count


def basis_for(graph: ADMG, stand_in: ADMG | None) -> ADMG:
    """Return the graph, or an equivalent one if that spares Lean work."""
    if stand_in is not None:
        return stand_in
    terms = _terms(_heads(graph.bits, graph.bits.order))
    return graph if terms <= _FEW_HEAD_TERMS + 4 * graph.bits.n else with_fewer_heads(graph)


def _heads(graph: BitGraph, order: Sequence[int]) -> list[list[int]]:
    return [[head for head, _, _ in heads] for heads in graph.heads(order)]


def _terms(found: list[list[int]]) -> int:
    return sum(1 << head.bit_count() for heads in found for head in heads)


def _siblings_last(graph: BitGraph) -> list[int]:
    """Return a topological order that puts off the vertices with many siblings, so that most blankets are small."""
    sorter = TopologicalSorter({vertex: members(parents) for vertex, parents in enumerate(graph.parents)})
    sorter.prepare()
    order: list[int] = []
    ready: list[tuple[int, int]] = []
    while sorter.is_active():
        for vertex in sorter.get_ready():
            heappush(ready, (graph.siblings[vertex].bit_count(), vertex))
        order.append(heappop(ready)[1])
        sorter.done(order[-1])
    return order
