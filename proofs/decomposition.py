"""The decomposition theorem: u_G is a signed sum of the semi-elementary imsets of m-separations.

On each worked example the theorem is an identity in which every vertex may be replaced by any block.
"""

from imsets import ADMG, decompose, standard_imset
from imsets.lab import all_admgs
from imsets.runtime.files import print_in_utf8
from imsets.symbolic import alternating_sum, delta, is_identity, semi_elementary, set_symbols, union

EXAMPLES = [
    "1 -> 3 <- 2",
    "1 -> 2 <-> 4 <- 3",
    "1 -> 2 -> 4, 2 <-> 3 <-> 4",
    "1 -> 2 -> 3, 2 -> 4, 3 <-> 4",
    "1 -> 3, 2 -> 4, 0 <-> 1 <-> 4, 0 <-> 2 <-> 3",
    "3 -> 4, 1 -> 5, 2 -> 6, 1 <-> 2 <-> 3 <-> 1, 1 <-> 4, 2 <-> 5, 3 <-> 6",
    "x <-> h1 <-> h2, x -> y -> h2",
    "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1",
    "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1",
    "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1 <-> 4",
]


def on_blocks(graph):
    """Return the head formula and the theorem's sum, with a block for each vertex."""
    block = dict(zip(graph.vertices, set_symbols([f"V_{v}" for v in graph.vertices], disjoint=True), strict=True))

    def blocks(vertices):
        return union(block[vertex] for vertex in vertices)

    factors = sum(alternating_sum([block[v] for v in head.vertices], blocks(head.tail)) for head in graph.heads())
    statements = [(term.coefficient, term.statement) for term in decompose(graph)]
    total = sum(sign * semi_elementary(blocks(t.left), blocks(t.right), blocks(t.given)) for sign, t in statements)
    return delta(blocks(graph.vertices)) - delta(()) - factors, total


def main() -> None:
    for text in EXAMPLES:
        graph = ADMG.parse(text)
        assert is_identity(*on_blocks(graph))
        print(f"For all disjoint blocks, {text} has\n  u_G = {decompose(graph).simplify()}")

    graphs = [graph for n in range(1, 5) for graph in all_admgs(n)]
    for graph in graphs:
        terms = decompose(graph)
        assert terms.imset() == standard_imset(graph)
        assert all(graph.m_separated(t.statement.left, t.statement.right, t.statement.given) for t in terms)
    print(f"The theorem holds on all {len(graphs):,} ADMGs with up to 4 vertices, up to relabelling.")


if __name__ == "__main__":
    print_in_utf8()
    main()
