"""The checker's definitions agree with the word-for-word ones, and with the library's."""

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import imsets
from imsets import ADMG, CI, CertificateError, LimitError, UndecidedError, checker, classify, strategies
from imsets.algebra.certificate import certificate_to_json
from imsets.bits.intervals import is_supermodular
from imsets.checker import algebra, graphs
from tests import literal
from tests.examples import cycle
from tests.literal import plain


@given(strategies.admgs(max_vertices=6))
def test_heads_and_the_standard_imset(g):
    graph = plain(g)
    heads = [head for i in g.vertices for head in graphs.power_dag(graph, i)]
    assert {head.vertices: head.blanket - head.vertices for head in heads} == literal.heads(g)
    assert graphs.standard_imset(graph) == dict(literal.head_formula(g).items())
    sets = literal.parametrizing_sets(g)
    assert {s for s in literal.subsets(g.vertices)[1:] if graphs.is_parametrizing(graph, s)} == sets
    assert graphs.small_parametrizing_sets(graph) == {s for s in sets if len(s) <= 3}


@given(strategies.admgs(max_vertices=6))
def test_separation_by_walks_is_separation_by_paths(g):
    by_paths = {
        t for t in literal.elementary_statements(g.vertices) if literal.m_separated(g, t.left, t.right, t.given)
    }
    assert literal.m_separations(g) == by_paths


@given(strategies.admgs(max_vertices=9), st.data())
def test_the_refined_property(g, data):
    order = data.draw(strategies.topological_orders(g))
    graph = plain(ADMG(order, g.directed, g.bidirected))
    found = [CI(t.left, t.right, t.given) for i in order for t in graphs.refined_statements(graph, i)]
    assert sorted(found) == sorted(imsets.refined_markov_property(g, order))
    assert graphs.refined_imset(graph) == dict(imsets.refined_imset(g, order).items())


@given(st.dictionaries(st.integers(0, 31), st.integers(-2, 6), max_size=12))
def test_a_sparse_function_is_supermodular_when_its_table_is(y):
    witness = imsets.SparseWitness(imsets.Imset.from_dense([y.get(mask, 0) for mask in range(32)]))
    sparse = algebra.Sparse(algebra.Imset(frozenset(witness.vertices), tuple(witness.coefficients.items())))
    table = algebra.Table(witness.vertices, witness.values)
    assert sparse.is_supermodular() == table.is_supermodular() == is_supermodular(y)
    u = imsets.standard_imset(cycle(6))
    assert sparse.pair(u.items()) == table.pair(u.items()) == witness.pair(u)
    assert imsets.Witness(witness.vertices, witness.values).coefficients == witness.coefficients


def star_beside(graph, leaves):
    return ADMG(None, graph.directed, [*graph.bidirected, *((100, v) for v in range(101, 101 + leaves))])


def test_a_graph_with_too_many_heads_has_a_stand_in():
    verdict = classify(star_beside(cycle(5), 30))
    verdict.verify()
    assert verdict.category.value == "ii" and "three vertices" in verdict.rests_on[-1]
    other = attrs.evolve(verdict, graph=star_beside(cycle(5), 30).relabel({1: 2, 2: 1}))
    with pytest.raises(CertificateError, match="stand-in is not equivalent"):
        other.verify()


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1 <-> 2 <-> 3", [4]),
        ("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1", []),
        ("1 -> 2 -> 3 -> 4 -> 5 -> 6 -> 7 -> 8 -> 9 -> 10", [4, 7]),
        ("1 <-> 2 <-> 3, 4, 5, 6, 7, 8, 9, 10", [3, 4, 7]),
    ],
)
def test_a_verdict_names_all_that_it_rests_on(text, numbers):
    verdict = classify(ADMG.parse(text))
    assert verdict.rests_on == checker.check(certificate_to_json(verdict)).rests_on()
    assert [n for n in range(1, 10) if f"proposition {n}" in " ".join(verdict.rests_on)] == numbers


def test_a_check_that_would_not_end_is_refused_or_cut_short():
    g = ADMG(range(40))
    with pytest.raises(LimitError, match="subsets of 39 vertices"):
        imsets.Verdict(g, "i", classify(g).certificate.structural).verify()
    with pytest.raises(UndecidedError, match=r"0\.05 s"):
        attrs.evolve(classify(star_beside(cycle(5), 30)), stand_in=None).verify(time_limit=0.05)


def test_a_verdict_is_not_true_or_false():
    with pytest.raises(TypeError, match=r"verdict\.category is Category\.I"):
        bool(classify(cycle(6)))
