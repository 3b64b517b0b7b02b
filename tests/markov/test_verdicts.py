from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imsets import (
    ADMG,
    CI,
    Category,
    GraphError,
    Imset,
    LimitError,
    UndecidedError,
    certify_defines_model,
    characteristic_imset,
    classify,
    defines_model,
    delta,
    from_characteristic,
    independence_model,
    is_structural,
    refined_imset,
    semi_elementary,
    standard_imset,
    strategies,
    to_characteristic,
)
from imsets.graphs.sampling import random_admg, random_simple_mag
from tests import literal
from tests.examples import CHORDED, TALK, cycle

graphs = strategies.admgs(max_vertices=6)


def test_worked_examples():
    assert characteristic_imset(ADMG.parse("1->3<-2")).to_dense() == [1, 1, 1, 0, 1, 1, 1, 1]
    assert standard_imset(TALK) == semi_elementary({1}, {3}) + semi_elementary({1}, {4}, {2})
    assert classify(TALK).category is Category.I and not classify(TALK).lost()
    assert classify(cycle(5)).lost() == {CI({a}, {b}) for a, b in [(1, 3), (1, 4), (2, 4), (2, 5), (3, 5)]}
    assert [classify(cycle(n)).category.value for n in range(3, 9)] == ["i", "i", "ii", "iii", "iii", "iii"]
    assert classify(cycle(6)).lost() == cycle(6).m_separations()
    assert classify(CHORDED).category is Category.II


@pytest.mark.parametrize("text", ["", "a", "a, b", "a -> b, a <-> b", "a<->b<->c<->d, b->d, c->a"])
def test_the_smallest_graphs_and_those_that_are_no_mags(text):
    assert classify(ADMG.parse(text)).category is Category.I


@given(graphs)
def test_proposition_1_the_head_formula_is_the_inversion(g):
    assert standard_imset(g) == literal.head_formula(g) == from_characteristic(characteristic_imset(g))


@pytest.mark.parametrize("seed", range(5))
def test_proposition_1_on_graphs_that_are_summed_by_heads(seed):
    g = random_admg(12, degree=2 + seed, directed=0.3, seed=seed)
    assert to_characteristic(standard_imset(g)) == characteristic_imset(g)


@given(st.data())
def test_proposition_2_the_dag_formula(data):
    g = data.draw(strategies.dags(max_vertices=12))
    order = list(data.draw(strategies.topological_orders(g)))
    pa = {v: g.parents({v}) for v in order}
    local = Imset.sum(semi_elementary({v}, set(order[:i]) - pa[v], pa[v]) for i, v in enumerate(order))
    families = Imset.sum(delta(pa[v]) - delta({v} | pa[v]) for v in order)
    assert standard_imset(g) == local == delta(order) - delta(()) + families
    assert len(local) <= 2 * len(order)
    assert g.parametrizing_sets() == {part | {v} for v in order for part in literal.subsets(pa[v])}


@given(st.data())
def test_proposition_3_three_forms_of_equivalence(data):
    g = data.draw(strategies.admgs(min_vertices=4, max_vertices=4))
    h = data.draw(strategies.admgs(min_vertices=4, max_vertices=4) | strategies.equivalent_mags(g))
    same = g.m_separations() == h.m_separations()
    assert (standard_imset(g) == standard_imset(h)) == (g.parametrizing_sets() == h.parametrizing_sets()) == same


@given(graphs)
def test_proposition_4_a_structural_standard_imset_represents_only_separations(g):
    u, verdict = standard_imset(g), classify(g)
    assert is_structural(u) == (verdict.category is not Category.III)
    if is_structural(u):
        assert independence_model(u) == g.m_separations() - verdict.lost()
        assert bool(verdict.lost()) == (verdict.category is Category.II)


@given(strategies.simple_mags(max_vertices=12))
def test_proposition_5_simple_mags_are_perfect_and_sparse(g):
    assert classify(g).category is Category.I
    assert len(standard_imset(g)) <= 2 * len(g.vertices) + 4 * len(g.bidirected)


@given(graphs, st.data())
def test_proposition_8_minimality(g, data):
    extra = [t.imset() for t in sorted(g.m_separations()) if data.draw(st.booleans())]
    rival = Imset.sum([refined_imset(g, data.draw(strategies.topological_orders(g))), *extra])
    assert defines_model(rival, g)
    assert all(value >= 0 for _, value in (characteristic_imset(g) - to_characteristic(rival)).items())
    mag = g.to_mag()
    assert rival.degree() >= standard_imset(g).degree() == len([*combinations(g.vertices, 2)]) - len(mag.marked_edges())


def test_an_imset_that_says_too_much_or_too_little():
    u = standard_imset(TALK)
    for other in (u + semi_elementary({1}, {2}), semi_elementary({1}, {3}), -u):
        proof = certify_defines_model(other, TALK)
        proof.verify()
        assert not proof.holds
    assert defines_model(2 * u, TALK.to_pag())
    with pytest.raises(GraphError, match=r"lacks: \{9\}"):
        defines_model(semi_elementary({1}, {9}), TALK)


def test_a_large_simple_mag_rests_on_the_refined_property():
    verdict = classify(random_simple_mag(300, seed=1))
    assert verdict.category is Category.I and len(verdict.rests_on) == 2


@pytest.mark.parametrize(("n", "category"), [(4, "i"), (5, "ii"), (6, "iii")])
def test_a_hard_district_in_the_middle_of_a_long_chain(n, category):
    before, after = pairwise([*range(100, 200), 1]), pairwise([2, *range(200, 300)])
    assert classify(ADMG(None, [*before, *after], cycle(n).bidirected)).category.value == category


@pytest.mark.parametrize("edges", [[(0, v) for v in range(1, 40)], list(combinations(range(30), 2))])
def test_exponentially_many_heads_need_not_be_listed(edges):
    assert classify(ADMG(bidirected=edges)).category is Category.I


def test_a_district_with_many_parents():
    verdict = classify(ADMG(directed=[(v, 1) for v in range(6, 21)], bidirected=cycle(5).bidirected))
    verdict.verify()
    assert verdict.category is Category.II


def test_out_of_reach_is_no_verdict():
    with pytest.raises(UndecidedError):
        classify(cycle(12), time_limit=0)
    with pytest.raises(LimitError, match="50 vertices"):
        classify(ADMG(directed=[(v, 1) for v in range(6, 60)], bidirected=pairwise(range(1, 6))))
