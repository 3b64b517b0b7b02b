"""The local Markov properties against their definitions, and proposition 7."""

import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imsets import (
    ADMG,
    CI,
    GraphError,
    Imset,
    InputError,
    LimitError,
    ordered_markov_property,
    reduced_markov_property,
    refined_imset,
    refined_markov_property,
    standard_imset,
    strategies,
)
from imsets.algebra.semigraphoid import semigraphoid_closure
from imsets.cone.questions import independence_model
from imsets.markov.decomposition import decompose
from imsets.markov.derivations import derive_separation
from imsets.markov.power import power_dag
from tests import literal

PROPERTIES = [ordered_markov_property, reduced_markov_property, refined_markov_property]
TALK = ADMG.parse("1 -> 2 -> 3, 2 -> 4, 3 <-> 4")


def with_orders(graphs):
    return graphs.flatmap(lambda graph: st.tuples(st.just(graph), strategies.topological_orders(graph)))


ORDERED_ADMGS = with_orders(strategies.admgs(min_vertices=3, max_vertices=6))


def head_in(graph, vertex, within):
    return literal.barren(graph, literal.district(graph, vertex, within))


def prefixes(order):
    return [(vertex, frozenset(order[: place + 1])) for place, vertex in enumerate(order)]


def heads_at(tails, vertex, prefix):
    return [head for head in tails if vertex in head and head <= prefix]


def marginalise(graph, vertex, head, removed):
    return head_in(graph, vertex, literal.ancestors(graph, head) - removed)


def local(tails, vertex, head, scope):
    return CI({vertex}, scope - head - tails[head], (head | tails[head]) - {vertex})


def ancestral_sets(graph, order):
    """Return each ancestral set with its last vertex and the head that it gives."""
    sets = [a for a in literal.subsets(order)[1:] if literal.ancestors(graph, a) == a]
    return [(a, i, head_in(graph, i, a)) for a in sets for i in [max(a, key=order.index)]]


def refined_edges(graph, order):
    """Return (i, H, k, H′) for each edge that the refined power DAG keeps."""
    tails, edges = literal.heads(graph), []
    for i, prefix in prefixes(order):
        heads = heads_at(tails, i, prefix)
        for target in set(heads) - {head_in(graph, i, prefix)}:
            district = literal.district(graph, i, literal.ancestors(graph, target))
            k = min({v for arc in graph.bidirected if district & set(arc) for v in arc} - district, key=order.index)
            sources = [head for head in heads if k in head and marginalise(graph, i, head, {k}) == target]
            (largest,) = [head for head in sources if all(other <= literal.ancestors(graph, head) for other in sources)]
            edges.append((i, largest, k, target))
    return edges


def nontrivial(statements):
    return sorted(statement for statement in statements if statement.right)


def sparse_graph(n, seed):
    """Each vertex has two neighbours among the twelve before it, and one edge in four is bidirected."""
    rng = random.Random(seed)
    edges = [(a, b, rng.random() < 0.25) for b in range(2, n) for a in rng.sample(range(max(0, b - 12), b), 2)]
    return ADMG(range(n), [(a, b) for a, b, both in edges if not both], [(a, b) for a, b, both in edges if both])


@given(ORDERED_ADMGS)
def test_the_three_properties_are_their_definitions(case):
    graph, order = case
    tails, sets = literal.heads(graph), ancestral_sets(graph, order)
    assert sorted(ordered_markov_property(graph, order)) == nontrivial(local(tails, i, h, a) for a, i, h in sets)
    largest = [(a, i, head) for a, i, head in sets if not any(a < b and head == other for b, _, other in sets)]
    assert len(largest) == len(tails)
    assert sorted(reduced_markov_property(graph, order)) == nontrivial(local(tails, i, h, a) for a, i, h in largest)
    refined = [local(tails, i, head_in(graph, i, prefix), prefix) for i, prefix in prefixes(order)]
    refined += [local(tails, i, new, (old | tails[old]) - {k}) for i, old, k, new in refined_edges(graph, order)]
    assert sorted(refined_markov_property(graph, order)) == nontrivial(refined)
    assert refined_imset(graph, order) == Imset.sum(statement.imset() for statement in refined)


@given(with_orders(strategies.admgs(min_vertices=3, max_vertices=7)))
def test_proposition_7(case):
    graph, order = case
    for markov_property in PROPERTIES:
        assert semigraphoid_closure(markov_property(graph, order)) == graph.m_separations()


@settings(max_examples=30)
@given(ORDERED_ADMGS)
def test_the_refined_imset_represents_exactly_the_separations(case):
    graph, order = case
    assert set(independence_model(refined_imset(graph, order))) == graph.m_separations()


@settings(max_examples=50)
@given(with_orders(strategies.simple_mags(max_vertices=8)))
def test_a_simple_mag_has_a_standard_refined_imset(case):
    assert refined_imset(*case) == standard_imset(case[0])


def test_the_refined_imset_depends_on_the_order():
    path = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5")
    assert len({refined_imset(path, order) for order in permutations(path.vertices)}) > 1


def test_the_worked_example():
    kept, dropped = {CI({3}, {1}, {2}), CI({4}, {1}, {2, 3})}, CI({4}, {1}, {2})
    assert set(reduced_markov_property(TALK)) == kept | {dropped}
    assert set(refined_markov_property(TALK)) == kept
    rules = [step.rule.value for step in derive_separation(TALK, dropped)]
    assert rules == ["premise", "premise", "contraction", "decomposition"]


def assert_derived(graph, statement, order=None):
    derivation = derive_separation(graph, statement, order)
    derivation.verify()
    assert derivation.conclusion == statement
    assert derivation.premises == refined_markov_property(graph, order)
    return derivation


@settings(max_examples=60)
@given(with_orders(strategies.admgs(min_vertices=4, max_vertices=7)))
def test_dropped_statements_are_derived(case):
    graph, order = case
    for statement in ordered_markov_property(graph, order):
        assert_derived(graph, statement, order)


@given(ORDERED_ADMGS, st.data())
def test_exactly_the_separations_are_derived(case, data):
    graph, order = case
    for t in [data.draw(strategies.statements(graph.vertices)), *sorted(graph.m_separations())[::7]]:
        if literal.m_separated(graph, t.left, t.right, t.given):
            assert_derived(graph, t, order)
        else:
            assert derive_separation(graph, t, order) is None


def test_derivations_on_large_graphs_are_short():
    graph = sparse_graph(60, seed=1)
    dropped = sorted(set(reduced_markov_property(graph)) - set(refined_markov_property(graph)))
    assert len(assert_derived(graph, dropped[-1]).steps) <= 7 * 60 * len(graph.heads())
    chain = ADMG(directed=[(v, v + 1) for v in range(400)])
    assert len(assert_derived(chain, CI({0}, {400}, {200})).steps) <= 7 * 400


@pytest.mark.parametrize(
    "function",
    [*PROPERTIES, refined_imset, power_dag, decompose, lambda g, order: derive_separation(g, CI({1}, {2}), order)],
)
def test_bad_orders_and_graphs(function):
    for order, message in [
        ([1, 3, 2, 4], "the edge 2 -> 3"),
        ([1, 2, 3], r"leaves out \{4\}"),
        ([1, 2, 3, 4, 5], "unknown vertex 5"),
        ([1, 2, 3, 3, 4], "3 is listed twice"),
        ({1, 2, 3, 4}, "not a set"),
        ("1234", "not the bare"),
    ]:
        with pytest.raises(InputError, match=message):
            function(TALK, order)
    with pytest.raises(InputError, match="expected an ADMG"):
        function("1 -> 2", None)
    assert function(TALK, iter([1, 2, 4, 3])) == function(TALK, (1, 2, 4, 3))


def test_bad_statements():
    with pytest.raises(GraphError, match="unknown vertex 9"):
        derive_separation(TALK, CI({1}, {9}))
    with pytest.raises(InputError, match="expected a CI"):
        derive_separation(TALK, "1 _||_ 4 | 2")


def test_only_the_ordered_property_lists_the_ancestral_sets():
    graph = ADMG(range(40))
    with pytest.raises(LimitError, match="reduced property"):
        ordered_markov_property(graph)
    assert len(reduced_markov_property(graph)) == len(refined_markov_property(graph)) == 39
