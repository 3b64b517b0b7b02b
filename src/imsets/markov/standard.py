"""The characteristic and the standard imset of a graph."""

from imsets.algebra.imset import Imset
from imsets.bits.transforms import expand, invert_family
from imsets.errors import LimitError
from imsets.graphs.values import ADMG, PAG, as_member

# Up to here, inverting all 2^n values at once beats listing the heads.
_FEW_VERTICES = 10
_FEW_HEADS = 2000


def with_fewer_heads(graph: ADMG) -> ADMG:
    """Return an equivalent graph with as few arrowheads as possible. The equivalence is checked, not trusted."""
    if graph.is_simple():
        return graph
    plain = graph.to_pag().to_mag()
    return plain if plain.is_markov_equivalent(graph) else graph


def stand_in_for(graph: ADMG) -> ADMG | None:
    """Return an equivalent graph for one with very many heads, as a bidirected star has, whose class holds a DAG."""
    if (n := graph.bits.n) > _FEW_VERTICES:
        try:
            graph.bits.heads(graph.bits.order, limit=_FEW_HEADS + 4 * n)
        except LimitError:
            return plain if (plain := with_fewer_heads(graph)) != graph else None
    return None


def characteristic_imset(graph: ADMG | PAG) -> Imset:
    """Return c_G, which is 1 on the parametrizing sets and on the empty set, and 0 elsewhere.

    >>> print(characteristic_imset(ADMG.parse("1 -> 3 <- 2")))
    δ∅ + δ{1} + δ{2} + δ{3} + δ{1,3} + δ{2,3} + δ{1,2,3}
    """
    graph = as_member(graph)
    return Imset.from_bits(graph.ground, dict.fromkeys([0, *graph.parametrizing_masks()], 1))


def standard_imset(graph: ADMG | PAG) -> Imset:
    """Return u_G, the Möbius inverse of c_G: δ_V − δ_∅ − Σ_{heads H} Σ_{W⊆H} (−1)^|H∖W| δ_{W ∪ tail(H)}.

    >>> print(standard_imset(ADMG.parse("a -> c <- b")))
    δ∅ − δ{a} − δ{b} + δ{a,b}
    """
    graph = as_member(graph)
    bits = graph.bits
    if bits.n <= _FEW_VERTICES:
        return Imset.from_bits(graph.ground, invert_family(bits.missing, bits.n))
    plain = (stand_in_for(graph) or graph).bits
    found = plain.heads(plain.order)
    factors = [(head, tail, -1) for heads in found for head, tail, _ in heads]
    return Imset.from_bits(graph.ground, expand([(0, bits.everything, 1), (0, 0, -1), *factors], sign=-1))
