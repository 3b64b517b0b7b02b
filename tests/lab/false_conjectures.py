"""A dozen false conjectures whose counterexamples are rare, each with a counterexample that has few vertices."""

from itertools import combinations
from typing import NamedTuple

import networkx

from imsets import ADMG, CI, classify, is_combinatorial, refined_imset, standard_imset


def category(g):
    return classify(g).category.value


def skeleton(g):
    return networkx.Graph(g.directed + g.bidirected)


def unshielded_colliders(g):
    into = {*g.directed, *g.bidirected, *((b, a) for a, b in g.bidirected)}
    adjacent = skeleton(g)
    return {(a, b, c) for a, b in into for c, d in into if b == d and a != c and not adjacent.has_edge(a, c)}


def always_structural(g):
    return category(g) != "iii"


def structural_is_perfect(g):
    return category(g) != "ii"


def structural_is_combinatorial(g):
    return category(g) != "ii" or is_combinatorial(standard_imset(g))


def forests_are_perfect(g):
    return bool(networkx.cycle_basis(skeleton(g))) or category(g) == "i"


def three_bidirected_edges_are_perfect(g):
    return len(g.bidirected) > 3 or category(g) == "i"


def dense_graphs_are_perfect(g):
    return 4 * len(g.directed + g.bidirected) <= len(g.vertices) * (len(g.vertices) - 1) or category(g) == "i"


def margins_of_dags_are_perfect(g, v: int):
    return category(g.latent_projection({v})) == "i"


def ancestral_is_maximal(g):
    return not g.is_ancestral() or g.is_maximal()


def colliders_decide_equivalence(g):
    """Only discriminating paths refute it."""
    others = (
        ADMG(g.vertices, [arrow for arrow in g.directed if arrow != edge], [*g.bidirected, edge]) for edge in g.directed
    )
    alike = (h for h in others if h.is_mag() and unshielded_colliders(h) == unshielded_colliders(g))
    return all(map(g.is_markov_equivalent, alike))


def refined_is_standard_with_small_heads(g, order):
    return any(len(head.vertices) > 3 for head in g.heads()) or refined_imset(g, order) == standard_imset(g)


def minimal_separators_are_smallest(g, t: CI):
    found = g.minimal_separator(t.left, t.right)
    smaller = combinations(g.ancestors(t.left | t.right) - t.left - t.right, len(found) - 1) if found else ()
    return not any(g.m_separated(t.left, t.right, given) for given in smaller)


def connecting_walks_are_short(g, t: CI):
    walk = g.connecting_walk(t)
    return walk is None or len(walk.arrows) <= 5


class Rare(NamedTuple):
    conjecture: object
    over: str
    counterexample: tuple


def _rare(conjecture, over, graph, *rest):
    return Rare(conjecture, over, (ADMG.parse(graph), *rest))


RARE = [
    _rare(always_structural, "mags", "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1"),
    _rare(structural_is_perfect, "mags", "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1"),
    _rare(structural_is_combinatorial, "mags", "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1 <-> 4"),
    _rare(forests_are_perfect, "mags", "1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6"),
    _rare(three_bidirected_edges_are_perfect, "mags", "1 -> 2 <-> 3 <-> 4 <-> 5 <- 6"),
    _rare(dense_graphs_are_perfect, "mags", "1 <-> 2 <-> 3 <-> 1 <-> 4 <-> 5 <-> 6 <-> 4, 2 <-> 5, 3 <-> 6"),
    _rare(margins_of_dags_are_perfect, "dags", "7 -> 1 <- 4, 7 -> 2 <- 5, 7 -> 3 <- 6", 7),
    _rare(ancestral_is_maximal, "admgs", "1 <-> 2 <-> 3 <-> 4, 2 -> 4, 3 -> 1"),
    _rare(colliders_decide_equivalence, "mags", "1 -> 2 <-> 3 -> 4, 2 -> 4"),
    _rare(refined_is_standard_with_small_heads, "mags", "4 -> 2 <-> 1 <-> 3", (1, 4, 2, 3)),
    _rare(minimal_separators_are_smallest, "dags", "1 -> 2 -> 4 -> 5, 1 -> 3 -> 4", CI({1}, {5})),
    _rare(connecting_walks_are_short, "mags", "1 -> 2 -> 3 -> 4 -> 5 -> 6 -> 7", CI({1}, {7})),
]
