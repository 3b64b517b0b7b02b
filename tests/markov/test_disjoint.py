"""Markov properties with no overlap."""

from collections import Counter

import pytest
from hypothesis import given, settings

from imsets import (
    ADMG,
    Imset,
    InputError,
    LimitError,
    UndecidedError,
    random_mag,
    refined_markov_property,
    standard_imset,
    strategies,
)
from imsets.algebra.semigraphoid import derive, semigraphoid_closure
from imsets.bits import models
from imsets.markov import disjoint
from imsets.markov.classify import classify
from imsets.markov.disjoint import disjoint_markov_property
from tests import shared


def cycle(vertices):
    return list(zip(vertices, [*vertices[1:], vertices[0]], strict=True))


def assert_disjoint_property(graph, statements):
    assert all(t.left and t.right for t in statements)
    assert Counter(s for t in statements for s in t.constrained_sets()) == Counter(graph.missing_sets())
    assert semigraphoid_closure(statements) == graph.m_separations()


def assert_right_answer(graph):
    """A "none" on these small graphs is always explained by the category, which has its own certificate."""
    statements = disjoint_markov_property(graph)
    if statements is None:
        assert classify(graph).category.value != "i"
    else:
        assert_disjoint_property(graph, statements)


@settings(max_examples=100)
@given(strategies.admgs(min_vertices=4, max_vertices=9))
def test_the_answer_is_right(graph):
    assert_right_answer(graph)


@settings(max_examples=60)
@given(strategies.admgs(min_vertices=5, max_vertices=8))
def test_each_route_gives_the_same_answer(graph):
    exists = disjoint_markov_property(graph) is not None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(disjoint, "MAX_TILED_VERTICES", 0)
        statements = disjoint._by_pieces(graph)
    assert (statements is not None) == exists
    if exists:
        assert_disjoint_property(graph, statements)


def test_the_solver_leaves_the_closure_of_each_sum_that_falls_short(monkeypatch):
    """The 5-cycle has two sums, and neither gives the other. Its category is withheld here."""
    met, closure = [], models.closure
    monkeypatch.setattr(disjoint, "_is_perfect", lambda graph: True)
    monkeypatch.setattr(models, "closure", lambda cover, n: met.append(frozenset(cover)) or closure(cover, n))
    with pytest.raises(UndecidedError, match="no proof"):
        disjoint._by_solver(ADMG(bidirected=cycle(range(5))))
    assert len(set(met)) == len(met) == 2


@pytest.mark.parametrize("seed", range(20))
def test_it_keeps_up_with_the_verdict(seed):
    graph = random_mag(16, directed=0.7, seed=seed)
    statements = disjoint_markov_property(graph)
    assert (statements is not None) == (classify(graph).category == "i")
    if statements is not None:
        assert Imset.sum(t.imset() for t in statements) == standard_imset(graph)
        assert all(graph.m_separated(t.left, t.right, t.given) for t in statements)


def test_the_reference_graphs():
    for case in shared.reference("verdicts.jsonl.gz")[::10]:
        graph = shared.graph_of(case)
        statements = disjoint_markov_property(graph)
        assert (statements is not None) == (case["category"] == "i")
        if statements is not None:
            assert_disjoint_property(graph, statements)


def test_a_graph_whose_refined_property_overlaps():
    path = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5")
    assert Imset.sum(t.imset() for t in refined_markov_property(path)) != standard_imset(path)
    statements = disjoint_markov_property(path)
    assert_disjoint_property(path, statements)
    assert all(derive(statements, t) for t in refined_markov_property(path))


def test_large_graphs():
    chain = [(v, v + 1) for v in range(199)]
    assert disjoint_markov_property(ADMG(directed=chain)) == refined_markov_property(ADMG(directed=chain))
    path = [(v, v + 1) for v in range(200, 204)]
    graph = ADMG(directed=[*chain, *((199, v) for v in range(200, 205)), (204, 205)], bidirected=path)
    statements = disjoint_markov_property(graph)
    assert Imset.sum(t.imset() for t in statements) == standard_imset(graph)
    assert all(graph.m_separated(t.left, t.right, t.given) for t in statements)
    for link in (199, 200), (204, 0):  # a 5-cycle below the chain, and above it
        assert disjoint_markov_property(ADMG(directed=[*chain, link], bidirected=[*path, (204, 200)])) is None
    assert disjoint_markov_property(ADMG(bidirected=cycle(range(30)))) is None  # it holds the path on six vertices


def test_bad_input_and_limits():
    with pytest.raises(UndecidedError, match="undecided"):
        disjoint_markov_property(ADMG(bidirected=cycle(range(6))), time_limit=0)
    with pytest.raises(InputError, match="time_limit"):
        disjoint_markov_property(ADMG([1]), time_limit=-1)
    with pytest.raises(InputError, match="expected an ADMG"):
        disjoint_markov_property("1 -> 2")
    with pytest.raises(LimitError, match="22 vertices"):
        disjoint_markov_property(ADMG(None, [(f"p{i}", 0) for i in range(19)], cycle(range(4))[:3]))
    assert disjoint_markov_property(ADMG()) == disjoint_markov_property(ADMG.parse("a -> b")) == ()
