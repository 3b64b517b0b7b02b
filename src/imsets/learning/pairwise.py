"""A Markov property with one statement, at most, for each pair that is not adjacent.

A hidden cause of k variables makes 2^k heads, and so as many statements in the refined property. Where independence
of pairs adds up to independence of sets, as it does for Gaussian data, these few statements serve in their place.

Let v be the last vertex of an ancestral set A, and B(A) its district there together with that district's parents.
Then v ⊥ A ∖ B(A) | B(A) ∖ v. Each earlier vertex that is not adjacent to v gets such a statement, on as large a set A
as separates it. The vertices that earlier statements separated move to the condition, so no pair counts twice.
"""

from collections.abc import Iterator

from imsets.bits.graph import BitGraph
from imsets.bits.heads import Relations
from imsets.bits.models import Triple
from imsets.bits.sets import image, reach


def blanket(graph: Relations, last: int, within: int) -> int:
    """Return B(A), for an ancestral set A in which `last` is barren."""
    district = reach(graph.siblings, 1 << last, within)
    return district | image(graph.parents, district)


def next_statement(graph: Relations, last: int, whole: int, pending: int) -> tuple[int, int]:
    """Return L and C with last ⊥ L | C, where L holds the last of the pending vertices, or 0 if nothing separates it.

    `whole` is the blanket of `last` among all earlier vertices. `pending` is the part of it that is not adjacent to
    `last`, and that no statement has separated yet.
    """
    b = pending.bit_length() - 1
    within = 1 << last | graph.above[last] | 1 << b | graph.above[b]
    own = blanket(graph, last, within)
    if own >> b & 1:
        return 0, 0
    untried = whole & ~within
    while untried:
        v = untried.bit_length() - 1
        wider = within | 1 << v | graph.above[v]
        larger = blanket(graph, last, wider) if graph.siblings[v] or wider ^ 1 << v != within else own
        if not larger >> b & 1:
            within, own = wider, larger
        untried &= ~(within | 1 << v)
    separated = within & pending & ~own
    return separated, (within | own) & whole & ~separated ^ 1 << last


def pairwise_triples(mag: BitGraph) -> Iterator[Triple]:
    earlier = 0
    for last in mag.order:
        earlier |= (v := 1 << last)
        whole = blanket(mag, last, earlier)
        if earlier != whole:
            yield v, earlier ^ whole, whole ^ v
        pending = whole & ~(mag.adjacent[last] | v)
        while pending:
            separated, given = next_statement(mag, last, whole, pending)
            pending ^= separated
            yield v, separated, given
