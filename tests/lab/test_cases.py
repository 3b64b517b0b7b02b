"""The cases of a check: what a parameter takes, what is drawn, and how a failure shrinks."""

import itertools
from collections.abc import Sequence

import networkx
import pytest

from imsets import ADMG, CI, random_mag, strategies
from imsets.lab import all_mags, check
from imsets.lab.families import FAMILIES
from tests.lab.false_conjectures import RARE, always_structural


def seen(over="mags", **options):
    cases = []
    assert check(lambda *case: cases.append(case), over, **options)
    return cases


def is_connected(graph):
    return networkx.is_weakly_connected(graph.to_networkx())


def edges(graph):
    return len(graph.directed) + len(graph.bidirected)


def test_every_statement_comes_once_each_way_round():
    sides = [
        [frozenset(v for v, r in enumerate(roles, 1) if r == role) for role in "ABC"]
        for roles in itertools.product("ABC-", repeat=4)
    ]
    statements = {(a, b, c) for a, b, c in sides if a and b}
    for kind, wanted in ("statement", statements), ("elementary", {s for s in statements if len(s[0] | s[1]) == 2}):
        cases = seen(takes=("graph", kind), min_vertices=4, max_vertices=4)
        assert {(g, t.left, t.right, t.given) for g, t in cases} == {(g, *s) for g in all_mags(4) for s in wanted}
        assert len(cases) == 142 * len(wanted)


@pytest.mark.parametrize("options", [{"max_vertices": 3}, {"budget": 0}, {"over": strategies.mags()}])
def test_annotations_say_what_the_parameters_take(options):
    def typed(g, h: ADMG, s: Sequence[int], t: "CI", v: int, some: frozenset[int]):
        return {*h.vertices} == {*s} == {*g.vertices} >= t.vertices | {v} | some

    assert check(typed, **{"budget": 500, "samples": 20} | options).tested >= 20


def test_random_statements_are_often_separations_and_often_not():
    cases = seen(takes="graph, statement", min_vertices=14, max_vertices=14, samples=300)
    assert 40 < sum(g.m_separated(t) for g, t in cases) < 260
    assert 40 < sum(t.is_elementary() for _, t in cases) < 260


def test_a_random_statement_shrinks_with_its_graph():
    report = check(
        lambda g, t: len(g.vertices) < 9 or not t.given, takes=("graph", "statement"), budget=0, max_vertices=14
    )
    graph, statement = report.counterexample
    assert (graph, statement.is_elementary(), len(statement.given)) == (ADMG(range(1, 10)), True, 1)


def test_the_default_sweep_is_varied_and_described():
    graphs = [g for (g,) in seen("admgs", min_vertices=14, max_vertices=14, samples=300)]
    assert sum(not all(g.bits.adjacent) for g in graphs) < 60
    assert {min(map(edges, graphs)) <= 13, max(map(edges, graphs)) >= 70} == {True}
    assert any(map(ADMG.is_dag, graphs))
    assert any(not g.directed for g in graphs)
    assert "average degree of 1.5, 2," in str(check(lambda g: True, budget=0, samples=1))


def test_the_user_can_fix_what_is_drawn():
    graphs = [g for (g,) in seen("admgs", min_vertices=8, max_vertices=8, degree=2, directed=[0, 1], samples=30)]
    assert {(len(g.directed), len(g.bidirected)) for g in graphs} == {(8, 0), (0, 8)}
    report = check(lambda g: True, min_vertices=12, max_vertices=12, degree=2, directed=0.2, samples=5)
    assert (
        report.drawn == "random edges at an average degree of 2; each directed with probability 0.2; projected to a MAG"
    )


@pytest.mark.parametrize("over", FAMILIES)
def test_connected_graphs_are_listed_drawn_and_kept_connected(over):
    cases = seen(over, connected=True, max_vertices=15, budget=30, samples=60, degree=1)
    assert all(is_connected(g) and FAMILIES[over].holds(g) for (g,) in cases)
    graph = check(lambda g: len(g.vertices) < 6, over, connected=True, budget=0, max_vertices=12).counterexample
    assert (len(graph.vertices), is_connected(graph)) == (6, True)


def test_a_generators_counterexample_is_shrunk_inside_its_family():
    cycle = ADMG(bidirected=itertools.pairwise([*range(1, 9), 1]))
    by_function = check(always_structural, generator=lambda n, source: random_mag(n, directed=0, seed=source))
    by_iterator = check(always_structural, over=(g for g in [cycle]))
    assert by_iterator.unshrunk == (cycle,)
    for report in by_function, by_iterator:
        assert not always_structural(report.counterexample)
        assert edges(report.counterexample) == 6 < edges(report.unshrunk[0])
    dag = ADMG.parse("a <- u -> b -> c")  # projecting u out would fail too, and leave the DAGs
    assert check(lambda g: edges(g) < 1 + g.is_dag(), over=iter([dag])).counterexample.is_dag()


@pytest.mark.parametrize(("conjecture", "over", "counterexample"), RARE, ids=[case[0].__name__ for case in RARE])
def test_each_rare_conjecture_is_false(conjecture, over, counterexample):
    assert FAMILIES[over].holds(counterexample[0])
    assert not conjecture(*counterexample)
