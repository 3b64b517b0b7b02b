"""Undirected graphs up to relabelling, on at most eight vertices.

A relation on the vertices is packed into one integer, whose byte v is the set related to v. So a skeleton is the
packed sets of neighbours, and the directed edges on it are the packed sets of parents.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations

from imsets.bits.sets import members

MAX_VERTICES = 8

Permutation = tuple[int, ...]


def unpack(relation: int, n: int) -> list[int]:
    return [relation >> 8 * v & 255 for v in range(n)]


def pair(a: int, b: int) -> int:
    """Return the skeleton with one edge."""
    return 1 << 8 * a + b | 1 << 8 * b + a


def star(v: int, others: int) -> int:
    """Return the skeleton that joins v to each of some other vertices."""
    edges = others << 8 * v
    while others:
        w = others.bit_length() - 1
        others ^= 1 << w
        edges |= 1 << 8 * w + v
    return edges


def related_to_any(relation: int, vertices: int) -> int:
    """Return the union of the sets that are related to some vertices."""
    union = 0
    while vertices:
        v = vertices.bit_length() - 1
        vertices ^= 1 << v
        union |= relation >> 8 * v
    return union & 255


def isolate(v: int, relation: int) -> int:
    return relation & ~(255 << 8 * v | 0x0101010101010101 << v)


def relabel(relation: int, names: Sequence[int]) -> int:
    return sum([1 << 8 * names[bit >> 3] + names[bit & 7] for bit in members(relation)])


def _best_orders(adjacent: Sequence[int]) -> list[Permutation]:
    """Return the orders that make each vertex in turn greatest, by its degree and then by its earlier neighbours."""
    n = len(adjacent)
    partial: list[tuple[Permutation, dict[int, int]]] = [((), {v: adjacent[v].bit_count() for v in range(n)})]
    for _ in range(n):
        best = max(max(scores.values()) for _, scores in partial)
        partial = [
            ((*order, v), {w: 2 * score + (adjacent[v] >> w & 1) for w, score in scores.items() if w != v})
            for order, scores in partial
            for v in scores
            if scores[v] == best
        ]
    return [order for order, _ in partial]


def canonical_names(skeleton: int, n: int) -> list[int]:
    """Return a relabelling that makes a skeleton canonical. Isolated vertices come last."""
    order = _best_orders(unpack(skeleton, n))[0]
    return [order.index(v) for v in range(n)]


@lru_cache(maxsize=2048)
def automorphisms(skeleton: int, n: int) -> list[Permutation]:
    """Return the automorphisms of a canonical skeleton: the orders that are as good as its own."""
    return _best_orders(unpack(skeleton, n))


@cache
def skeletons(n: int, edges: int) -> tuple[int, ...]:
    """Return the canonical skeletons with a given number of edges."""
    if edges == 0:
        return (0,)
    found = set()
    for smaller in skeletons(n, edges - 1):
        for a, b in combinations(range(n), 2):
            if not smaller & pair(a, b):
                # Every graph arises by adding an edge at a vertex of the largest degree.
                larger = smaller | pair(a, b)
                degrees = [neighbours.bit_count() for neighbours in unpack(larger, n)]
                if max(degrees) in (degrees[a], degrees[b]):
                    found.add(relabel(larger, canonical_names(larger, n)))
    return tuple(sorted(found))
