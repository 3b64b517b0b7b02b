"""The head formula: u_G = δ_V − δ_∅ − Σ_{heads H} alt(H, tail(H)), where alt(H, T) = Σ_{W⊆H} (−1)^|H∖W| δ_{W∪T}.

Möbius inversion gives u_G = δ_V − δ_∅ − Σ_{S ∈ S(G)} alt(S, ∅). The sets of one head are H ∪ A for A ⊆ T, so we
need Σ_{A⊆T} alt(H ∪ A, ∅) = alt(H, T). That follows, one vertex t of the tail at a time, from the step

    alt(H, T) + alt(H ∪ t, T) = alt(H, T ∪ t).
"""

from itertools import chain, combinations

import sympy

from imsets import characteristic_imset
from imsets.lab import all_mags
from imsets.runtime.files import print_in_utf8
from imsets.symbolic import alternating_sum as alt
from imsets.symbolic import delta, from_characteristic, is_identity, set_symbols, to_characteristic


def subsets(items):
    return list(chain.from_iterable(combinations(items, size) for size in range(len(items) + 1)))


def main() -> None:
    # Each W ⊆ H has one term in alt(H, T), two in alt(H ∪ t, T) and one on the right, all under the sign (−1)^|H∖W|.
    W, T, t = set_symbols("W T t")
    assert is_identity(alt([], W | T) + alt([t], W | T), alt([], W | (T | t)))
    print("For all sets, the terms of one W ⊆ H agree. Adding them up gives the step for a head of any size.")

    blocks = set_symbols("H1:7")
    for size in range(1, 7):
        head = blocks[:size]
        assert is_identity(alt(head, T) + alt([*head, t], T), alt(head, T | t))
    print("For all sets, alt(H, T) + alt(H ∪ t, T) = alt(H, T ∪ t), written out for heads of 1 to 6 blocks.")

    head, tail = blocks[:3], blocks[3:]
    assert is_identity(sum(alt([*head, *part]) for part in subsets(tail)), alt(head, tail[0] | tail[1] | tail[2]))
    print("For all sets, Σ_{A⊆T} alt(H ∪ A, ∅) = alt(H, T), written out for 3 blocks in each.")

    V = [1, 2, 3, 4]
    weights = dict(zip(subsets(V), sympy.symbols("c:16"), strict=True))
    c = sum(weight * delta(S) for S, weight in weights.items())
    assert is_identity(from_characteristic(c), delta(V) - sum(weight * alt(S) for S, weight in weights.items()))
    assert is_identity(to_characteristic(from_characteristic(c), V), c)
    print("For every c on 4 vertices, inversion gives δ_V − Σ c(S) alt(S, ∅), and the two Möbius maps are inverse.")

    graphs = [graph for n in range(1, 5) for graph in all_mags(n)]
    for graph in graphs:
        formula = delta(graph.vertices) - delta(()) - sum(alt(head.vertices, head.tail) for head in graph.heads())
        assert is_identity(formula, from_characteristic(characteristic_imset(graph)))
    print(f"The formula agrees with inversion on all {len(graphs)} MAGs with up to 4 vertices, up to relabelling.")


if __name__ == "__main__":
    print_in_utf8()
    main()
