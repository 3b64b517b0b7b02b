"""The decomposition theorem: proposition 6."""

import pickle
from collections import Counter

import pytest
from hypothesis import given

from imsets import ADMG, CI, Head, Imset, LimitError, standard_imset, strategies
from imsets.markov.decomposition import Decomposition, DecompositionTerm, decompose
from tests import literal
from tests.markov.test_properties import (
    ORDERED_ADMGS,
    head_in,
    heads_at,
    local,
    marginalise,
    prefixes,
    sparse_graph,
    with_orders,
)

CYCLE = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1")


@given(with_orders(strategies.admgs(min_vertices=3, max_vertices=8)))
def test_proposition_6(case):
    graph, order = case
    terms, u = decompose(graph, order), standard_imset(graph)
    assert Imset.sum(term.coefficient * term.statement.imset() for term in terms) == u
    assert all(graph.m_separated(t.statement.left, t.statement.right, t.statement.given) for t in terms)
    for form in terms, terms.simplify():
        assert form.imset() == form.inclusion().imset() - form.exclusion().imset() == u
        assert form.imset().vertices == graph.vertices
        assert all(term.coefficient > 0 for term in (*form.inclusion(), *form.exclusion()))


@given(ORDERED_ADMGS)
def test_the_terms_are_those_of_the_theorem(case):
    graph, order = case
    tails, expected = literal.heads(graph), []
    for i, prefix in prefixes(order):
        largest = head_in(graph, i, prefix)
        expected.append((1, local(tails, i, largest, prefix), i, largest, frozenset()))
        for head in heads_at(tails, i, prefix):
            for k in literal.subsets(head - {i})[1:]:
                statement = local(tails, i, marginalise(graph, i, head, k), (head | tails[head]) - k)
                expected.append(((-1) ** (len(k) + 1), statement, i, head, k))
    found = [(t.coefficient, t.statement, t.vertex, t.head.vertices, t.marginalised) for t in decompose(graph, order)]
    assert Counter(found) == Counter(term for term in expected if term[1].right)


def test_simplifying_collects_and_cancels():
    def terms(*pairs):
        return Decomposition([DecompositionTerm(c, t, v, Head({v}), ()) for v, (c, t) in enumerate(pairs)], range(9))

    s, t, w = CI({1}, {2}), CI({1}, {3}), CI({2}, {3})
    simple = terms((1, s), (1, t), (-1, CI({2}, {1})), (-1, t), (-1, t), (1, w), (1, w)).simplify()
    assert [(term.coefficient, term.statement, term.vertex) for term in simple] == [(-1, t, 3), (2, w, 5)]
    assert simple.simplify() == simple


def test_the_worked_example_as_text_and_latex():
    terms = decompose(ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4"))
    assert [(term.coefficient, term.statement) for term in terms] == [(1, CI({1}, {3})), (1, CI({1}, {4}, {2}))]
    assert str(terms[1]) == "u⟨4 ⊥ 1 | 2⟩ from vertex 4, head {3,4}, marginalising {3}"
    assert terms.to_latex() == (
        r"u_{\langle 3 \perp\!\!\!\perp 1 \rangle} + u_{\langle 4 \perp\!\!\!\perp 1 \mid 2 \rangle}"
    )
    assert terms._repr_latex_() == f"${terms.to_latex()}$"
    assert " − u⟨" in str(decompose(CYCLE))
    assert str(decompose(ADMG.parse("a -> b"))) == str(decompose(ADMG())) == "0"


def test_a_decomposition_is_a_value():
    terms = decompose(CYCLE)
    same = decompose(ADMG([5, 4, 3, 2, 1], (), CYCLE.bidirected), [1, 2, 3, 4, 5])
    assert terms == same != terms.inclusion()
    assert hash(terms) == hash(same)
    assert pickle.loads(pickle.dumps(terms)) == terms
    names = {kind.__name__: kind for kind in (Decomposition, DecompositionTerm, CI, Head)}
    assert eval(repr(terms), names) == terms


def test_large_graphs():
    graph = sparse_graph(80, seed=2)
    assert decompose(graph).imset() == standard_imset(graph)
    with pytest.raises(LimitError, match="standard_imset"):
        decompose(ADMG(bidirected=[(v, v + 1) for v in range(30)]))
