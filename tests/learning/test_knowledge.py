"""What knowledge means: it speaks of causes, and not of edges."""

from itertools import permutations

import numpy as np
import pytest

from imsets import ADMG, InputError, format_graph
from imsets.graphs.sampling import random_dag, random_mag
from imsets.learning import Knowledge, learn, simulate
from tests.learning.models import METHODS, false_marks, hidden_case


def test_true_knowledge_and_exact_data_give_only_true_marks():
    settled = 0
    for seed in range(20):
        graph, data, knowledge = hidden_case(seed)
        found = learn(data, knowledge=knowledge)
        assert found.pag == graph.to_pag() and not false_marks(found, graph), seed
        settled += len(found.settled)
    assert settled > 20


@pytest.mark.parametrize("method", METHODS)
def test_a_forbidden_edge_leaves_an_effect_through_others(method):
    data = simulate(ADMG.parse("z -> x -> y, x <-> y"), rows=10**6).population
    found = learn(data, method=method, knowledge=Knowledge([{"z"}, {"x"}, {"y"}], forbidden=[("z", "y")]))
    assert found.marks.mark("z", "y") == "arrow" and found.marks.mark("y", "z") == "circle"


@pytest.mark.parametrize("method", METHODS)
def test_forbidden_effects_leave_a_hidden_cause_unless_the_pair_is_kept_apart(method):
    data, tiers = simulate(ADMG.parse("a <-> b, c"), rows=10**6).population, [{"a", "b"}, {"c"}]
    for knowledge in Knowledge(tiers, starred=[0]), Knowledge(forbidden=[("a", "b"), ("b", "a")]):
        assert learn(data, method=method, knowledge=knowledge).settled == ("a <-> b",)
    for knowledge in Knowledge(tiers, edgeless=[0]), Knowledge(apart=[("b", "a")]):
        assert learn(data, method=method, knowledge=knowledge).pag.mark("a", "b") is None


@pytest.mark.parametrize("seed", range(4))
def test_forbidding_every_absent_edge_does_not_trap_the_search(seed):
    dag = random_dag(16, degree=4, seed=seed)
    absent = [pair for pair in permutations(dag.vertices, 2) if pair not in dag.directed]
    found = learn(simulate(dag, rows=10**8, seed=seed).population, knowledge=Knowledge(forbidden=absent))
    assert found.pag == dag.to_pag()


def test_an_effect_may_pass_through_a_column_that_is_left_out():
    data = simulate(ADMG.parse("a -> m -> b"), rows=10**6).population
    knowledge = Knowledge(forbidden=[("a", "b")], required=[("a", "m"), ("m", "b")])
    assert learn(data, knowledge=knowledge, exclude=["m"]).settled == ("a -> b",)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(2))
def test_even_false_knowledge_is_obeyed(method, seed):
    data = simulate(8, degree=4, seed=seed).sample
    knowledge = Knowledge([{0, 1}, {2, 3}, {4}], [(2, 4)], [(5, 6), (1, 3)], edgeless=[0], apart=[(6, 7)])
    mag = learn(data, method=method, knowledge=knowledge, effort=0.2).mag
    assert mag.is_mag() and {(5, 6), (1, 3)} <= set(mag.directed)
    assert (2, 4) not in mag.directed or 2 in mag.ancestors(mag.parents({4}) - {2})
    assert not {(0, 1), (1, 0), (6, 7), (7, 6)} & {*mag.directed, *mag.bidirected}
    assert not mag.ancestors({0, 1}) & {2, 3, 4} and 4 not in mag.ancestors({2, 3})


def test_knowledge_settles_circles():
    data = simulate(ADMG.parse("a -> b, c -> d"), rows=10**6).population
    found = learn(data, knowledge=Knowledge(tiers=[{"b"}, {"a"}], required=[("c", "d")]))
    assert (str(found.pag), found.settled) == ("a o-o b, c o-o d", ("b o-> a", "c -> d"))


@pytest.mark.parametrize("method", METHODS)
def test_known_marks_are_propagated(method):
    data = simulate(ADMG.parse("a -> b -> c"), rows=10**6).population
    assert learn(data, method=method, knowledge=Knowledge(required=[("a", "b")])).settled == ("a -> b", "b -> c")
    assert learn(data, method=method, knowledge=Knowledge(tiers=[{"a"}, {"b"}])).settled == ("a o-> b", "b -> c")


def test_settled_marks_hold_in_every_member_that_obeys_the_knowledge():
    for seed in range(40):
        mag, random = random_mag(5 + seed % 2, seed=seed), np.random.default_rng(seed)
        pairs = [pair for pair in permutations(mag.vertices, 2) if random.random() < 0.3]
        knowledge = Knowledge(required=set(pairs) & set(mag.directed), forbidden=set(pairs) - set(mag.directed))
        known = knowledge.constraints(mag.ground, tuple(mag.vertices))
        assert not known.broken(mag.bits)
        marks = known.marks(mag.bits)
        for other in (member.bits for member in mag.to_pag().members() if not known.broken(member.bits)):
            for v in range(other.n):
                assert not marks.parents[v] & ~other.parents[v]
                assert not marks.into[v] & ~(other.parents[v] | other.siblings[v])


def test_settled_marks_reach_exported_files():
    data = simulate(ADMG.parse("a -> b -> c"), rows=10**6).population
    found = learn(data, knowledge=Knowledge(required=[("a", "b")]))
    assert "a --> b" in format_graph(found.marks, "tetrad") and "a o-o b" in format_graph(found.pag, "tetrad")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"required": [("a", "b"), ("b", "a")]}, "can't all hold"),
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "both required and forbidden"),
        ({"required": [("a", "b")], "apart": [("b", "a")]}, "both required and forbidden"),
        ({"required": [("a", "b"), ("b", "c")], "tiers": [{"c"}, {"a"}]}, "later tier"),
        ({"tiers": [{"a"}, {"a"}]}, "two tiers"),
        ({"tiers": [{"a"}], "starred": [1]}, "no tier 1"),
    ],
)
def test_contradictions_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        Knowledge(**rules)
