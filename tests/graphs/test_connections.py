from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imsets import ADMG, CI, GraphError, InputError, strategies

cases = strategies.admgs(min_vertices=3, max_vertices=7).flatmap(
    lambda g: st.tuples(
        st.just(g), strategies.statements(g.vertices, elementary=True) | strategies.statements(g.vertices)
    )
)


def subsets(vertices):
    return [frozenset(part) for size in range(len(vertices) + 1) for part in combinations(vertices, size)]


@given(cases)
def test_a_connecting_walk_is_open_and_exists_just_without_m_separation(case):
    g, t = case
    walk = g.connecting_walk(t)
    assert (walk is None) == g.m_separated(t) == g.m_separated(t.left, t.right, t.given) == g.to_pag().m_separated(t)
    assert (walk is None) == (g.to_pag().connecting_walk(t) is None)
    if walk:
        assert walk.vertices[0] in t.left
        assert walk.vertices[-1] in t.right
        edges = ADMG.parse(str(walk))
        assert {*edges.directed} <= {*g.directed}
        assert {*map(frozenset, edges.bidirected)} <= {*map(frozenset, g.bidirected)}
        for v, (before, after) in zip(walk.vertices[1:-1], pairwise(walk.arrows), strict=True):
            assert (v in t.given) == (before.endswith(">") and after.startswith("<"))


@given(cases, st.sets(st.integers(1, 3)))
def test_a_minimal_separator_is_one_that_brute_force_finds(case, hidden):
    g, t = case
    among = set(g.vertices) - hidden
    separators = [t.given | c for c in subsets(among - t.vertices) if g.m_separated(t.left, t.right, t.given | c)]
    minimal = [c for c in separators if not any(other < c for other in separators)]
    assert g.minimal_separator(t, among=among) in (minimal or [None])
    assert g.to_pag().minimal_separator(t, among=among) in (minimal or [None])


def test_small_cases():
    g = ADMG.parse("a -> b <-> c, b -> c, d")
    assert str(g.connecting_walk({"a"}, {"c"}, {"b"})) == "a -> b <-> c"
    assert str(g.connecting_walk({"c"}, {"a"})) == "c <- b <- a"
    assert (g.minimal_separator({"a"}, {"c"}), g.minimal_separator({"a"}, {"d"})) == (None, frozenset())
    assert g.connecting_walk({"a"}, ()) is None


@pytest.mark.parametrize("method", ["m_separated", "connecting_walk", "minimal_separator"])
def test_bad_arguments(method):
    ask = getattr(ADMG.parse("1 -> 2 -> 3"), method)
    for call in (lambda: ask({1}), lambda: ask(CI({1}, {3}), {2}), lambda: ask(CI({1}, {3}), given={2})):
        with pytest.raises(InputError, match="one CI statement alone"):
            call()
    with pytest.raises(GraphError, match="unknown vertex 9"):
        ask(CI({1}, {9}))
