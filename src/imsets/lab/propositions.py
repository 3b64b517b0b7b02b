"""The propositions of Hu and Evans about the standard imset, as conjectures for `check`.

`imsets check propositions` checks them all.

>>> from imsets.lab import check
>>> check(decomposition_theorem, over="mags", max_vertices=4).exhaustive
True
"""

import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, prod

from hypothesis import assume

from imsets.algebra.imset import Imset, delta, from_characteristic, to_characteristic
from imsets.algebra.labels import Vertex
from imsets.algebra.semigraphoid import semigraphoid_closure
from imsets.algebra.statement import CI, semi_elementary
from imsets.cone.questions import independence_model, is_structural
from imsets.graphs.values import ADMG
from imsets.markov.certificates import Category
from imsets.markov.classify import classify
from imsets.markov.decomposition import decompose
from imsets.markov.properties import ordered_markov_property, reduced_markov_property, refined_markov_property
from imsets.markov.standard import characteristic_imset, standard_imset

_PROPERTIES = ordered_markov_property, reduced_markov_property, refined_markov_property


def _subsets(vertices: Iterable[Vertex]) -> list[frozenset[Vertex]]:
    whole = list(vertices)
    return [frozenset(part) for size in range(len(whole) + 1) for part in combinations(whole, size)]


def mobius_inversion(graph: ADMG) -> None:
    """Proposition 1: the two Möbius maps are inverse, and the head formula agrees with the inversion of c_G."""
    u, c = standard_imset(graph), characteristic_imset(graph)
    heads = Imset(
        (part | head.tail, (-1) ** len(head.vertices - part))
        for head in graph.heads()
        for part in _subsets(head.vertices)
    )
    assert from_characteristic(c) == delta(graph.vertices) - delta(()) - heads == u
    assert to_characteristic(u) == c


def dag_formula(graph: ADMG, order: Sequence[Vertex]) -> None:
    """Proposition 2: a DAG's u_G is the sum of its ordered local statements, and c_G marks the parts of families."""
    assume(graph.is_dag())
    u, pa = standard_imset(graph), {v: graph.parents({v}) for v in order}
    assert u == Imset.sum(semi_elementary({v}, set(order[:i]) - pa[v], pa[v]) for i, v in enumerate(order))
    assert u == delta(order) - delta(()) + Imset.sum(delta(pa[v]) - delta(pa[v] | {v}) for v in order)
    assert len(u) <= 2 * len(order)
    parts = {part | {v} for v in order for part in _subsets(pa[v])}
    assert characteristic_imset(graph) == Imset(dict.fromkeys([(), *parts], 1))


def markov_equivalence(graph: ADMG, other: ADMG) -> None:
    """Proposition 3: equal u_G, equal parametrizing sets and equal m-separations are the same condition."""
    same = graph.m_separations() == other.m_separations()
    assert (standard_imset(graph) == standard_imset(other)) == same
    assert (graph.parametrizing_sets() == other.parametrizing_sets()) == same


def nothing_more(graph: ADMG) -> None:
    """Proposition 4: a structural u_G represents no statement that is not an m-separation."""
    u = standard_imset(graph)
    assume(is_structural(u))
    assert independence_model(u) <= graph.m_separations()


def simple_mags(graph: ADMG) -> None:
    """Proposition 5: a simple MAG is in category (i), and its u_G has at most 2|V| + 4b terms.

    Here b is the number of bidirected edges.
    """
    assume(graph.is_mag() and graph.is_simple())
    u = standard_imset(graph)
    assert is_structural(u)
    assert independence_model(u) == graph.m_separations()
    assert len(u) <= 2 * len(graph.vertices) + 4 * len(graph.bidirected)


def decomposition_theorem(graph: ADMG, order: Sequence[Vertex]) -> None:
    """Proposition 6: in every topological order, the signed sum over heads and their marginalisations is u_G."""
    assert decompose(graph, order).imset() == standard_imset(graph)


def markov_properties(graph: ADMG, order: Sequence[Vertex]) -> None:
    """Proposition 7: the ordered, reduced and refined properties each have the m-separations as their closure."""
    separations = graph.m_separations()
    for markov_property in _PROPERTIES:
        assert semigraphoid_closure(markov_property(graph, order)) == separations, markov_property.__name__


def minimality(graph: ADMG) -> None:
    """Proposition 8: a combinatorial u′ with the graph's model has c′ ≤ c_G, so no lower degree than u_G.

    1 − c′ counts the summands that constrain a set, and it is positive iff a statement of the model constrains the
    set. So the first assertion covers every u′, and the others try the sums of the three Markov properties.
    """
    u, c, mag = standard_imset(graph), characteristic_imset(graph), graph.to_mag()
    constrained = {subset for statement in graph.m_separations() for subset in statement.constrained_sets()}
    assert constrained == {subset for subset in _subsets(graph.vertices) if not c[subset]}
    assert u.degree() == comb(len(mag.vertices), 2) - len(mag.directed) - len(mag.bidirected)
    for markov_property in _PROPERTIES:
        other = Imset.sum(map(CI.imset, markov_property(graph))).margin(graph.vertices)
        assert all(value > 0 for _, value in (c - to_characteristic(other)).items())
        assert other.degree() >= u.degree()


def multi_information(graph: ADMG) -> None:
    """Proposition 9: ⟨m_P, u_G⟩ = 0 if P is Markov to G, and in category (i) only then.

    P is a Gaussian from the graph, and then from the graph with each missing edge added. For a Gaussian,
    ⟨m_P, u⟩ = −½ log Π det(Σ_A)^u(A), and with an integer Σ that product is exact.
    """
    u, statements = standard_imset(graph), [statement.imset() for statement in refined_markov_property(graph)]
    perfect = classify(graph).category is Category.I
    absent = [pair for pair in combinations(graph.vertices, 2) if frozenset(pair) in graph.missing_sets()]
    for extra in [[], *([pair] for pair in absent)]:
        vanishes = _gaussian(ADMG(graph.vertices, graph.directed, [*graph.bidirected, *extra]))
        markov = all(map(vanishes, statements))
        assert markov or extra, "the graph's own Gaussian is not Markov to it"
        assert vanishes(u) or not markov
        assert markov or not (perfect and vanishes(u))


def _gaussian(graph: ADMG) -> Callable[[Imset], bool]:
    """Draw an integer linear model on the graph, and return the test of whether ⟨m_P, u⟩ = 0."""
    from sympy import ZZ
    from sympy.polys.matrices import DomainMatrix

    source = random.Random(repr(graph))
    # Each variable is a combination of independent noises: its own, one for each bidirected edge, and its parents'.
    noises = [(v,) for v in graph.vertices] + [*graph.bidirected]
    loadings: dict[Vertex, list[int]] = {}
    for v in graph.topological_order():
        loadings[v] = [source.randint(1, 9) if v in noise else 0 for noise in noises]
        for parent in (a for a, b in graph.directed if b == v):
            weight = source.randint(1, 9)
            loadings[v] = [own + weight * passed for own, passed in zip(loadings[v], loadings[parent], strict=True)]
    covariance = {(a, b): ZZ(sum(map(int.__mul__, loadings[a], loadings[b]))) for a in loadings for b in loadings}

    @cache
    def determinant(subset: frozenset[Vertex]) -> Fraction:
        rows = [[covariance[a, b] for b in subset] for a in subset]
        return Fraction(int(DomainMatrix(rows, (len(rows), len(rows)), ZZ).det()))

    return lambda u: prod(determinant(subset) ** value for subset, value in u.items()) == 1


PROPOSITIONS: dict[Callable[..., None], str] = {
    mobius_inversion: "admgs",
    dag_formula: "dags",
    markov_equivalence: "mags",
    nothing_more: "classes",
    simple_mags: "simple_mags",
    decomposition_theorem: "admgs",
    markov_properties: "admgs",
    minimality: "admgs",
    multi_information: "mags",
}
"""Each proposition in order, with the family over which `imsets check propositions` tries it."""
