"""Agreement with answers from independent programs."""

import pytest

from imsets import ADMG, CI, Head, Imset, classify, is_combinatorial, is_structural, standard_imset
from tests import shared


def test_every_reference_verdict():
    for case in shared.reference("verdicts.jsonl.gz"):
        g = shared.graph_of(case)
        assert set(g.heads()) == {Head(*head) for head in case["heads"]}, g
        assert standard_imset(g) == Imset(case["standard"]), g
        assert len(g.m_separations()) == case["separations"], g
        assert (g.is_mag(), g.to_mag()) == (case["is_mag"], ADMG(g.vertices, **case["mag"])), g
        verdict = classify(g)
        assert verdict.category.value == case["category"], g
        if case["category"] != "iii":
            assert verdict.lost() == {CI({a}, {b}, given) for a, b, given in case["lost"]}, g


@pytest.mark.parametrize("name", ["bidirected_5", "bidirected_6", "not_category_i"])
def test_every_published_graph(name):
    for case in shared.reference("published.json")[name]:
        g = shared.graph_of(case)
        assert standard_imset(g).to_dense() == case["standard"], g
        assert classify(g).category.value == case["category"], g


def test_the_published_imset_of_hemmecke():
    u = Imset.from_dense(shared.reference("published.json")["hemmecke"])
    assert is_structural(u) and not is_combinatorial(u)
