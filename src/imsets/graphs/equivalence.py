"""Markov equivalence in polynomial time.

Two graphs are equivalent iff they have the same parametrizing sets of size two and three (Hu and Evans 2020). The
pairs are the edges of the MAG. Once those agree, only a triple that is the two ends and the collider of an unshielded
triple, or of a discriminating path, can differ.
"""

from collections.abc import Iterator

from imsets.algebra.labels import Ground, natural, preview
from imsets.algebra.statement import CI
from imsets.bits.graph import BitGraph
from imsets.bits.pag import arrows_into, discriminating
from imsets.bits.sets import image, members
from imsets.errors import GraphError


def distinguishing_statement(first: BitGraph, ground: Ground, second: BitGraph, its_ground: Ground) -> CI | None:
    if unshared := natural(ground.position.keys() ^ its_ground.position.keys()):
        raise GraphError(f"the graphs must have the same vertices, and only one of them has {preview(unshared)}")
    at = [ground.position[label] for label in its_ground.vertices]
    one = BitGraph(first.n, *first.mag_edges())
    two = BitGraph(first.n, *([(at[a], at[b]) for a, b in edges] for edges in second.mag_edges()))
    for suspects in (_pairs, _triples):
        for holder, lacker in ((two, one), (one, two)):
            for suspect in suspects(holder, lacker):
                if not lacker.is_parametrizing(suspect):
                    return CI.from_bits(ground, *_separation_constraining(lacker, suspect))
    return None


def _pairs(mag: BitGraph, other: BitGraph) -> Iterator[int]:
    return (1 << a | 1 << b for a in range(mag.n) for b in members(mag.adjacent[a] & ~other.adjacent[a]))


def _triples(mag: BitGraph, other: BitGraph) -> Iterator[int]:
    """Yield the parametrizing triples of a MAG that another with the same skeleton might lack."""
    into, other_into = arrows_into(mag), arrows_into(other)
    for c in range(mag.n):
        for a in members(into[c] & ~other_into[c]):
            yield from (1 << a | 1 << b | 1 << c for b in members(into[c] & ~mag.adjacent[a] & ~(1 << a)))
    for c in range(mag.n):
        if changed := mag.siblings[c] & ~other.siblings[c]:
            for starts, ends in discriminating(into, mag.siblings, mag.parents[c], ~(mag.adjacent[c] | 1 << c)):
                yield from (1 << d | 1 << b | 1 << c for b in members(ends & changed) for d in members(starts))


def _separation_constraining(graph: BitGraph, missing: int) -> tuple[int, int, int]:
    """Return a short m-separation that constrains a missing set. It fails wherever that set is parametrizing."""
    last = graph.barren(missing).bit_length() - 1
    district = graph.district(last, graph.ancestors(missing))
    blanket = district | image(graph.parents, district)
    a, b = sorted([1 << last, 1 << members(missing & ~blanket)[0]])
    given = (blanket | missing) ^ a ^ b
    for v in members(given & ~missing):
        if graph.m_separated(a, b, given ^ 1 << v):
            given ^= 1 << v
    return a, b, given
