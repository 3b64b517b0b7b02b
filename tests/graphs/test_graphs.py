import pickle
from itertools import combinations, pairwise

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import imsets
from imsets import ADMG, GraphError, LimitError, ParseError, strategies
from tests import literal

graphs = strategies.admgs(max_vertices=6)


def table(text):
    def digits(vertices):
        return "".join(map(str, sorted(vertices)))

    return {digits(head.vertices): digits(head.tail) for head in ADMG.parse(text).heads()}


def test_the_first_table_of_heads():
    assert table("1->3, 2->4, 0<->1<->4, 0<->2<->3") == {
        **dict.fromkeys(["0", "1", "2", "01", "02", "012"], ""),
        **dict.fromkeys(["3", "23", "023"], "1"),
        **dict.fromkeys(["4", "14", "014"], "2"),
        "034": "12",
    }


def test_a_head_need_not_hold_a_smaller_one():
    heads = table("3->4, 1->5, 2->6, 1<->2<->3<->1, 1<->4, 2<->5, 3<->6")
    assert heads["456"] == "123"
    assert not {"45", "46", "56"} & heads.keys()


def test_a_tail_holds_the_rest_of_the_district():
    assert imsets.Head({"h1", "h2"}, {"x", "y"}) in ADMG.parse("x<->h1<->h2, x->y->h2").heads()


def test_the_missing_sets_of_the_talks_example():
    assert ADMG.parse("1->2->4, 2<->3<->4").missing_sets() == set(map(frozenset, [{1, 3}, {1, 4}, {1, 2, 4}]))


def test_the_mag_that_is_equivalent_to_no_dag():
    g = ADMG.parse("1->2<->4<-3")
    assert g.m_separated({1}, {3, 4}) and g.m_separated({3}, {2}, {1})
    assert not g.to_pag().holds_dag()


@given(graphs)
def test_heads_and_parametrizing_sets_match_their_definitions(g):
    assert len(g.heads()) == len(literal.heads(g))
    assert {head.vertices: head.tail for head in g.heads()} == literal.heads(g)
    assert g.parametrizing_sets() == literal.parametrizing_sets(g)
    assert g.missing_sets() == set(literal.subsets(g.vertices)[1:]) - g.parametrizing_sets()
    assert g.missing_sets() == {s for t in g.m_separations() for s in t.constrained_sets()}
    assert g.is_simple() == all(len(head) <= 2 for head in literal.heads(g))


@given(graphs, st.data())
def test_separation_matches_the_definition_by_paths(g, data):
    assert g.m_separations() == literal.m_separations(g)
    roles = [data.draw(st.integers(0, 3)) for _ in g.vertices]
    sides = [{v for v, role in zip(g.vertices, roles, strict=True) if role == side} for side in range(3)]
    assert g.m_separated(*sides) == literal.m_separated(g, *sides)
    assert g.ancestors(sides[0]) == literal.ancestors(g, sides[0])
    assert g.barren(sides[0]) == literal.barren(g, sides[0])
    assert set(g.districts()) == {literal.district(g, v, g.vertices) for v in g.vertices}


@given(graphs)
def test_the_mag_projection_joins_the_pairs_that_nothing_separates(g):
    mag = g.to_mag()
    separable = {t.left | t.right for t in g.m_separations()}
    assert {*map(frozenset, mag.directed + mag.bidirected)} == {
        *map(frozenset, combinations(g.vertices, 2))
    } - separable
    assert mag.is_mag() and g.is_mag() == (mag == g)
    assert mag.m_separations() == g.m_separations() and set(mag.heads()) == set(g.heads())
    assert all(mag.ancestors({v}) == g.ancestors({v}) for v in g.vertices)


@given(graphs)
def test_the_reason_against_maximality_is_an_inducing_path(g):
    edges = {*map(frozenset, g.directed + g.bidirected)}
    assert g.is_maximal() == (len(edges) == len(g.to_mag().directed + g.to_mag().bidirected))
    if reason := g.why_not_maximal():
        ends = frozenset({reason.vertices[0], reason.vertices[-1]})
        assert ends not in edges and set(reason.vertices) <= g.ancestors(ends)
        assert {*map(frozenset, pairwise(reason.vertices))} <= edges


@given(graphs, st.data())
def test_a_latent_projection_keeps_the_separations_among_the_rest(g, data):
    latent = {v for v in g.vertices if data.draw(st.booleans())}
    assert g.latent_projection(latent).m_separations() == {t for t in g.m_separations() if not t.vertices & latent}


def test_reasons():
    g = ADMG.parse("a -> b -> c <-> a, d <-> c <-> e")
    assert str(g.why_not_ancestral()) == "the cycle a -> b -> c <-> a joins a vertex to its ancestor"
    assert str(g.why_not_dag()) == "the edge a <-> c is bidirected"
    assert g.why_not_simple().vertices == ("c", "d", "e")


@given(graphs)
def test_graphs_are_values(g):
    for copy in (pickle.loads(pickle.dumps(g)), eval(repr(g), vars(imsets)), ADMG.from_networkx(g.to_networkx())):
        assert copy == g and copy.vertices == g.vertices
    reordered = ADMG(g.vertices[::-1], g.directed, [(b, a) for a, b in g.bidirected])
    assert reordered == g and hash(reordered) == hash(g)
    assert ADMG.parse(str(reordered)).vertices == reordered.vertices


def test_networkx_isomorphism_sees_bidirected_edges_both_ways():
    a, b = (ADMG.parse(text).to_networkx() for text in ("1 <-> 2 <-> 3", "1 <-> 3 <-> 2"))
    assert networkx.is_isomorphic(a, b)


@pytest.mark.parametrize(
    "text",
    ["1->2<->3", "1--->2<-->3", "2 ← 1; 3 ↔ 2", "# title\r\n1 → 2  # note\r\n\r\n2 <-> 3,\r\n", "\ufeff3<->2<-1"],
)
def test_the_typed_notation(text):
    assert ADMG.parse(text) == ADMG(directed=[(1, 2)], bidirected=[(2, 3)])


def test_names():
    assert ADMG.parse("x10 -> x2, größe -> 年齢, 'a b', \"7\", 7").vertices == (
        7,
        "7",
        "a b",
        "größe",
        "x2",
        "x10",
        "年齢",
    )
    assert ADMG.parse("foo->b").directed == (("foo", "b"),)


def test_heads_are_listed_in_time_that_follows_their_number():
    path = ADMG(bidirected=pairwise(range(100)))
    assert len(path.heads()) == 100 * 101 // 2


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (lambda: ADMG.parse("x->a->b->c->a"), GraphError, "cycle a -> b -> c -> a"),
        (lambda: ADMG.parse("a <-> a"), GraphError, "self-loop"),
        (lambda: ADMG.parse("a -- b"), GraphError, "a -- b is undirected"),
        (lambda: ADMG.parse("a o-> b"), GraphError, "a o-> b has a circle"),
        (lambda: ADMG.parse("a -> b\nb => c"), ParseError, "line 2, column 3"),
        (lambda: ADMG([1, 2], [(1, 3)]), GraphError, "unknown vertex 3"),
        (lambda: ADMG(directed=[(1, 2, 3)]), GraphError, "pair of vertices"),
        (lambda: ADMG.parse("1->2").m_separated({1}, {5}), GraphError, "unknown vertex 5"),
        (lambda: ADMG.from_networkx(networkx.path_graph(2)), GraphError, "DiGraph"),
        (lambda: ADMG(range(30)).m_separations(), LimitError, "20 vertices"),
        (lambda: ADMG(directed=[(v, 0) for v in range(1, 31)]).parametrizing_sets(), LimitError, "heads"),
        (lambda: ADMG(bidirected=combinations(range(30), 2)).heads(), LimitError, "heads"),
    ],
)
def test_bad_input(action, error, words):
    with pytest.raises(error, match=words):
        action()
