"""The ordered, reduced and refined local Markov properties.

In a topological order, [i] is the vertex i with all before it. A head H *at i* has i as its last vertex, and T is
its tail. Each property says that i is independent of the rest of some ancestral set, given HT ∖ i. Each has the
m-separations as its semi-graphoid closure, and each drops statements that the one before it keeps.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from imsets.algebra.display import Listing
from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, Vertex, spell, spell_set
from imsets.algebra.statement import CI
from imsets.bits.graph import BitGraph
from imsets.bits.models import Triple, imset_of
from imsets.bits.sets import image, members
from imsets.errors import GraphError
from imsets.graphs.values import ADMG, as_admg
from imsets.runtime.limits import require_items

MAX_ANCESTRAL_SETS = 2**18


def positions(graph: ADMG, order: Iterable[Vertex] | None) -> list[int]:
    """Check a topological order, and return it by position. None stands for the graph's own."""
    bits = as_admg(graph).bits
    if order is None:
        return bits.order
    if isinstance(order, set | frozenset):
        raise GraphError("an order must be a sequence of vertices, not a set")
    ranks = Ground(order)
    if absent := bits.everything ^ graph.mask(ranks.vertices):
        raise GraphError(f"the order leaves out {spell_set(graph.ground.ordered(absent))}")
    for a, b in graph.directed:
        if ranks.position[a] > ranks.position[b]:
            raise GraphError(f"the order is not topological: it goes against the edge {spell(a)} -> {spell(b)}")
    return [graph.ground.position[vertex] for vertex in ranks.vertices]


class LocalHead(NamedTuple):
    """A head at the vertex `last`, as masks."""

    last: int
    head: int
    tail: int
    largest: int
    """The largest ancestral set, inside [i], that gives this head."""
    marginalised: int | None
    """The k of the refined edge into this head: the first vertex with a bidirected edge into its district."""

    def statement(self, scope: int) -> Triple:
        """Return i ⊥ scope ∖ HT | HT ∖ i."""
        blanket = self.head | self.tail
        return 1 << self.last, scope & ~blanket, blanket ^ 1 << self.last

    def source(self, graph: BitGraph) -> tuple[int, int]:
        """Return the head and tail that the refined edge comes from. Its ancestral set is the largest possible."""
        assert self.marginalised is not None
        return graph.head_in(self.last, self.largest | 1 << self.marginalised)


def local_heads(graph: BitGraph, order: list[int]) -> Iterator[LocalHead]:
    """Yield the heads at each vertex in turn, from the largest, M_i, down."""
    rank = {vertex: place for place, vertex in enumerate(order)}
    earlier = 0
    for last, heads in zip(order, graph.heads(order), strict=True):
        earlier |= 1 << last
        for head, tail, district in sorted(heads, key=lambda found: (-found[2].bit_count(), found[2])):
            outside = image(graph.siblings, district) & earlier & ~district
            first = min(members(outside), key=rank.__getitem__, default=None)
            yield LocalHead(last, head, tail, earlier & ~graph.descendants(outside), first)


def refined_triples(graph: BitGraph, order: list[int]) -> Iterator[Triple]:
    for local in local_heads(graph, order):
        if local.marginalised is None:
            yield local.statement(local.largest)
        else:
            head, tail = local.source(graph)
            yield local.statement((head | tail) ^ 1 << local.marginalised)


def _statements(graph: ADMG, triples: Iterable[Triple]) -> tuple[CI, ...]:
    return Listing(CI.from_bits(graph.ground, left, right, given) for left, right, given in triples if right)


def ordered_markov_property(graph: ADMG, order: Iterable[Vertex] | None = None) -> tuple[CI, ...]:
    """Return i ⊥ A ∖ HT | HT ∖ i for each ancestral set A, with i its last vertex and H = barren(dis_A(i)).

    >>> print(*ordered_markov_property(ADMG([1, 2, 3])), sep="; ")
    2 ⊥ 1; 3 ⊥ 1; 3 ⊥ 2; 3 ⊥ 1, 2
    """
    sequence, bits = positions(graph, order), graph.bits
    ancestral: list[tuple[int, int]] = []  # each set with its last vertex
    for last in sequence:
        parents, vertex = bits.parents[last], 1 << last
        ancestral += [(scope | vertex, last) for scope, _ in [(0, 0), *ancestral] if scope & parents == parents]
        require_items(len(ancestral), "ancestral sets", "the reduced property says the same", MAX_ANCESTRAL_SETS)
    triples = (LocalHead(last, *bits.head_in(last, scope), scope, None).statement(scope) for scope, last in ancestral)
    return _statements(graph, triples)


def reduced_markov_property(graph: ADMG, order: Iterable[Vertex] | None = None) -> tuple[CI, ...]:
    """Return the ordered property with, for each head, only the largest ancestral set that gives it.

    >>> print(*reduced_markov_property(ADMG.parse("1 -> 2 -> 3, 2 -> 4, 3 <-> 4")), sep="; ")
    3 ⊥ 1 | 2; 4 ⊥ 1 | 2, 3; 4 ⊥ 1 | 2
    """
    sequence = positions(graph, order)
    return _statements(graph, (local.statement(local.largest) for local in local_heads(graph.bits, sequence)))


def refined_markov_property(graph: ADMG, order: Iterable[Vertex] | None = None) -> tuple[CI, ...]:
    """Return i ⊥ [i−1] ∖ mb(i) | mb(i) for each i, and i ⊥ HT ∖ H′T′k | H′T′ ∖ i for each refined edge H →ᵏ H′.

    >>> print(*refined_markov_property(ADMG.parse("1 -> 2 -> 3, 2 -> 4, 3 <-> 4")), sep="; ")
    3 ⊥ 1 | 2; 4 ⊥ 1 | 2, 3
    """
    sequence = positions(graph, order)
    return _statements(graph, refined_triples(graph.bits, sequence))


def refined_imset(graph: ADMG, order: Iterable[Vertex] | None = None) -> Imset:
    """Return the sum of the refined property's imsets. It represents exactly the m-separations.

    >>> print(refined_imset(ADMG.parse("1 <-> 2 <-> 3")))
    δ∅ − δ{1} − δ{3} + δ{1,3}
    """
    sequence = positions(graph, order)
    return Imset.from_bits(graph.ground, imset_of((1, triple) for triple in refined_triples(graph.bits, sequence)))
