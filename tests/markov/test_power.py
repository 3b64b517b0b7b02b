"""Power DAGs against their definitions."""

import pickle

import networkx
from hypothesis import given

from imsets import ADMG, Head
from imsets.markov.power import PowerDAG, PowerEdge, power_dag
from tests import literal
from tests.markov.test_properties import ORDERED_ADMGS, TALK, head_in, heads_at, marginalise, prefixes, refined_edges


def arrows(edges):
    return {(edge.source.vertices, edge.marginalised, edge.target.vertices) for edge in edges}


@given(ORDERED_ADMGS)
def test_power_dags_are_their_definitions(case):
    graph, order = case
    tails, full, refined = literal.heads(graph), power_dag(graph, order), power_dag(graph, order, refined=True)
    assert {head.vertices: head.tail for head in full.heads} == tails
    assert refined.heads == full.heads
    assert arrows(full.edges) == {
        (head, k, marginalise(graph, i, head, {k}))
        for i, prefix in prefixes(order)
        for head in heads_at(tails, i, prefix)
        for k in head - {i}
    }
    assert arrows(refined.edges) == {edge[1:] for edge in refined_edges(graph, order)}
    assert set(refined.edges) == {edge for edge in full.edges if edge.refined}


@given(ORDERED_ADMGS)
def test_each_vertex_has_one_component_rooted_at_its_largest_head(case):
    graph, order = case
    for dag in power_dag(graph, order), power_dag(graph, order, refined=True):
        digraph = dag.to_networkx()
        assert digraph.number_of_edges() == len(dag.edges)
        assert networkx.number_weakly_connected_components(digraph) == len(order)
        assert all(dag.heads.index(edge.source) < dag.heads.index(edge.target) for edge in dag.edges)
        for i, prefix in prefixes(order):
            root, *others = (head.vertices for head in dag.components()[i])
            assert root == head_in(graph, i, prefix)
            assert networkx.descendants(digraph, root) == set(others)
    assert networkx.is_branching(digraph)


def test_text_and_networkx_attributes():
    dag = power_dag(TALK)
    assert str(dag).splitlines() == ["{1}", "{2}", "{3}", "{3,4} -> {4} (marginalising 3, refined)"]
    digraph = dag.to_networkx()
    assert digraph.nodes[frozenset({3, 4})] == {"tail": {2}, "vertex": 4}
    assert digraph.edges[frozenset({3, 4}), frozenset({4})] == {"marginalised": 3, "refined": True}


def test_a_power_dag_is_a_value():
    graph = ADMG.parse("a <-> c <-> b")
    dag, same = power_dag(graph), power_dag(ADMG(["c", "b", "a"], (), graph.bidirected), ["a", "b", "c"])
    assert dag == same != power_dag(graph, refined=True)
    assert hash(dag) == hash(same)
    assert pickle.loads(pickle.dumps(dag)) == dag
    assert eval(repr(dag), {"PowerDAG": PowerDAG, "PowerEdge": PowerEdge, "Head": Head}) == dag
    assert power_dag(ADMG()) == PowerDAG((), (), ())
