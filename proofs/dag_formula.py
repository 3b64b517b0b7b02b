"""The DAG formula telescopes: Σ_v u⟨v, pre(v)∖pa(v) | pa(v)⟩ = δ_V − δ_∅ + Σ_v (δ_pa(v) − δ_{v pa(v)})."""

from imsets import standard_imset
from imsets.lab import all_dags
from imsets.runtime.files import print_in_utf8
from imsets.symbolic import delta, disjoint, is_identity, set_symbols, to_imset, union
from imsets.symbolic import semi_elementary as u


def local_sum(vertices, parents):
    return sum(u(v, union(vertices[:i]) - pa, pa) for i, (v, pa) in enumerate(zip(vertices, parents, strict=True)))


def closed_form(vertices, parents):
    factors = sum(delta(pa) - delta(v | pa) for v, pa in zip(vertices, parents, strict=True))
    return delta(union(vertices)) - delta(()) + factors


def main() -> None:
    # Both sides are 0 with no vertices. A new last vertex adds the same to each, so induction gives every DAG.
    v, pre, pa = set_symbols("v pre pa", assuming=lambda v, pre, pa: [pa <= pre, disjoint(v, pre)])
    step = delta(pre | v) - delta(pre) + delta(pa) - delta(v | pa)
    assert is_identity(u(v, pre - pa, pa), step)
    print(f"For all pa ⊆ pre and v outside pre, u⟨v, pre∖pa | pa⟩ = {step}.")

    def in_order(*sets):
        return [disjoint(*sets[:8]), *(pa <= union(sets[:i]) for i, pa in enumerate(sets[8:]))]

    sets = set_symbols("V1:9 pa1:9", assuming=in_order)
    assert is_identity(local_sum(sets[:8], sets[8:]), closed_form(sets[:8], sets[8:]))
    print("The whole formula holds for 8 blocks, each with any parents among the blocks before it.")

    graphs = [graph for n in range(1, 6) for graph in all_dags(n)]
    for graph in graphs:
        vertices = [{vertex} for vertex in graph.topological_order()]
        assert to_imset(closed_form(vertices, list(map(graph.parents, vertices)))) == standard_imset(graph)
    print(f"It gives standard_imset on all {len(graphs)} DAGs with up to 5 vertices, up to relabelling.")


if __name__ == "__main__":
    print_in_utf8()
    main()
