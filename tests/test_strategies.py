import itertools
import random
from collections import Counter

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from imsets import ADMG, CI, Head, Imset, InputError, Term, strategies
from imsets.cone.questions import is_combinatorial, is_structural
from imsets.graphs.values import PAG
from imsets.lab import all_mags
from imsets.markov.classify import classify

GRAPHS = [
    (strategies.admgs, lambda g: True),
    (strategies.mags, ADMG.is_mag),
    (strategies.simple_mags, lambda g: g.is_mag() and g.is_simple()),
    (strategies.dags, ADMG.is_dag),
    (strategies.bidirected_graphs, lambda g: not g.directed),
]


def examples(strategy, count):
    """Return what an ordinary test would see."""
    seen = []
    settings(max_examples=count)(given(strategy)(lambda value: seen.append(value)))()
    return seen


def reaches(strategy, wanted, tries=20_000):
    """Draw from seeded bytes, which must never be rejected, until exactly the wanted values have come."""
    seen, source = set(), random.Random(0)
    test = settings(database=None)(given(strategy)(lambda value: seen.add(value)))
    for _ in range(tries):
        assert test.hypothesis.fuzz_one_input(source.randbytes(2048)) is not None
        if len(seen) >= len(wanted):
            break
    return seen == set(wanted)


def smallest(strategy, condition, seed=0):
    search = settings(max_examples=2000, database=None, phases=[Phase.generate, Phase.shrink])
    return find(strategy, condition, random=random.Random(seed), settings=search)


def labelled_admgs(n):
    vertices = range(1, n + 1)
    pairs = list(itertools.combinations(vertices, 2))
    choices = [kept for size in range(len(pairs) + 1) for kept in itertools.combinations(pairs, size)]
    return {
        ADMG(vertices, [(order[a - 1], order[b - 1]) for a, b in arrows], arcs)
        for order in itertools.permutations(vertices)
        for arrows in choices
        for arcs in choices
    }


def size(graph):
    return len(graph.vertices), len(graph.directed) + len(graph.bidirected)


def has_discriminating_path(g):
    """A path a *-> q <-> b *-* c with q -> c, and a not adjacent to c."""
    arcs = {*g.bidirected, *((b, a) for a, b in g.bidirected)}
    into = arcs | set(g.directed)
    adjacent = into | {(b, a) for a, b in into}
    return any(
        (a, q) in into and (b, q) in into and (b, c) in adjacent and (a, c) not in adjacent
        for q, c in g.directed
        for a, b in itertools.permutations(set(g.vertices) - {q, c}, 2)
    )


@pytest.mark.parametrize(("graphs", "is_valid"), GRAPHS)
def test_graphs_are_valid_and_within_bounds(graphs, is_valid):
    for least, most, count in [(0, 0, 1), (4, 8, 60), (40, 40, 10)]:
        for graph in examples(graphs(min_vertices=least, max_vertices=most), count):
            assert is_valid(graph)
            assert least <= len(graph.vertices) <= most


@pytest.mark.parametrize(("graphs", "is_valid"), GRAPHS)
def test_every_labelled_graph_on_three_vertices_is_reached(graphs, is_valid):
    for least, most in [(0, 2), (3, 3)]:
        wanted = {g for n in range(least, most + 1) for g in labelled_admgs(n) if is_valid(g)}
        assert reaches(graphs(min_vertices=least, max_vertices=most), wanted)


def test_every_pag_on_three_vertices_is_reached():
    assert reaches(strategies.pags(min_vertices=3, max_vertices=3), {g.to_pag() for g in labelled_admgs(3)})


def test_hard_cases_come_often():
    graphs = examples(strategies.mags(), 500)
    counts = Counter(classify(g).category.value for g in graphs)
    counts["large head"] = sum(any(len(head.vertices) >= 4 for head in g.heads()) for g in graphs)
    counts["discriminating path"] = sum(map(has_discriminating_path, graphs))
    counts["out of order"] = sum(g.topological_order() != g.vertices for g in graphs)
    counts["dense"] = sum(size(g)[1] >= 10 for g in graphs)
    assert len(counts) == 7
    assert min(counts.values()) >= 10, counts


@pytest.mark.parametrize(
    ("graphs", "condition", "least"),
    [
        (strategies.admgs(), lambda g: True, (1, 0)),
        (strategies.admgs(), lambda g: not g.is_ancestral(), (2, 2)),
        (strategies.mags(), lambda g: not g.is_simple(), (3, 2)),
        (strategies.mags(min_vertices=5), lambda g: bool(g.bidirected), (5, 1)),
        (strategies.mags(), has_discriminating_path, (4, 4)),
        (strategies.mags(), lambda g: classify(g).category.value == "iii", (6, 6)),
        (strategies.simple_mags(), lambda g: bool(g.bidirected), (2, 1)),
        (strategies.dags(), lambda g: any(len(g.parents({v})) > 2 for v in g.vertices), (4, 3)),
        (strategies.bidirected_graphs(), lambda g: len(g.vertices) >= 4 and len(g.districts()) == 1, (4, 3)),
    ],
)
def test_graphs_shrink_to_few_vertices_and_edges(graphs, condition, least):
    assert size(smallest(graphs, condition)) == least


def test_topological_orders():
    graph = ADMG.parse("c -> a, c -> b, d <-> a")
    orders = {o for o in itertools.permutations("abcd") if o.index("c") < min(o.index("a"), o.index("b"))}
    assert reaches(strategies.topological_orders(graph), orders)
    assert smallest(strategies.topological_orders(graph), lambda order: True) == graph.topological_order()


def test_equivalent_mags_are_the_whole_class():
    pags = {g.to_pag() for g in all_mags(4) if size(g)[1] <= 4} | {ADMG.parse("1 -> 2 -> 3 <- 1").to_pag()}
    for pag in sorted(pags, key=str)[::3]:
        assert reaches(strategies.equivalent_mags(pag.to_mag()), set(pag.members()))
    bow = ADMG.parse("1 -> 2 -> 3, 2 <-> 3")
    assert reaches(strategies.equivalent_mags(bow), set(bow.to_pag().members()))
    assert smallest(strategies.equivalent_mags(bow), lambda g: True) == bow.to_mag()


def test_statements():
    roles = itertools.product(range(4), repeat=4)
    sides = ([{v for v, r in zip("abcd", role, strict=True) if r == k} for k in range(3)] for role in roles)
    every = {CI(a, b, c) for a, b, c in sides if a and b}
    assert reaches(strategies.statements(list("abcd")), every)
    assert reaches(strategies.statements(list("abcd"), elementary=True), set(filter(CI.is_elementary, every)))
    assert smallest(strategies.statements(), lambda t: bool(t.given)) == CI({1}, {2}, {3})


def test_imsets():
    large = smallest(strategies.imsets(["a"]), lambda u: u[()] <= -7 and u[{"a"}] >= 100)
    assert (large.vertices, large.to_dense()) == (("a",), [-7, 100])
    assert len(smallest(strategies.imsets(), lambda u: not is_structural(u))) == 1


def test_structural_imsets_are_structural_and_some_are_not_combinatorial():
    found = examples(strategies.structural_imsets(max_vertices=6), 200)
    assert all(map(is_structural, found))
    assert not all(map(is_combinatorial, found))
    assert smallest(strategies.structural_imsets(), bool) == CI({1}, {2}).imset()


@pytest.mark.parametrize("kind", [ADMG, PAG, Head, CI, Term, Imset])
def test_from_type(kind):
    assert {type(value) for value in examples(st.from_type(kind), 10)} == {kind}


@pytest.mark.parametrize(
    "make",
    [
        lambda: strategies.mags(min_vertices=5, max_vertices=4),
        lambda: strategies.dags(min_vertices=-1),
        lambda: strategies.admgs(max_vertices="5"),
        lambda: strategies.statements(max_vertices=1),
        lambda: strategies.statements(["a"]),
        lambda: strategies.topological_orders("a -> b"),
        lambda: strategies.equivalent_mags(None),
    ],
)
def test_bad_arguments_are_refused_at_once(make):
    with pytest.raises(InputError):
        make()
