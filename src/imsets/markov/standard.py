"""The characteristic and the standard imset of a graph."""

from imsets.algebra.imset import Imset
from imsets.bits.transforms import expand, invert_family
from imsets.graphs.admg import ADMG, as_admg

# Up to here, inverting all 2^n values at once beats listing the heads.
_FEW_VERTICES = 10


def characteristic_imset(graph: ADMG) -> Imset:
    """Return c_G, which is 1 on the parametrizing sets and on the empty set, and 0 elsewhere.

    >>> print(characteristic_imset(ADMG.parse("1 -> 3 <- 2")))
    δ∅ + δ{1} + δ{2} + δ{3} + δ{1,3} + δ{2,3} + δ{1,2,3}
    """
    graph = as_admg(graph)
    return Imset._of(graph._ground, dict.fromkeys([0, *graph._parametrizing()], 1))


def standard_imset(graph: ADMG) -> Imset:
    """Return u_G, the Möbius inverse of c_G: δ_V − δ_∅ − Σ_{heads H} Σ_{W⊆H} (−1)^|H∖W| δ_{W ∪ tail(H)}.

    >>> print(standard_imset(ADMG.parse("a -> c <- b")))
    δ∅ − δ{a} − δ{b} + δ{a,b}
    """
    graph = as_admg(graph)
    bits = graph._bits
    if bits.n <= _FEW_VERTICES:
        return Imset._of(graph._ground, invert_family(bits.missing, bits.n))
    factors = [(head, tail, -1) for heads in bits.heads(bits.order) for head, tail, _ in heads]
    return Imset._of(graph._ground, expand([(0, bits.everything, 1), (0, 0, -1), *factors], sign=-1))


def with_fewer_heads(graph: ADMG) -> ADMG:
    return graph
