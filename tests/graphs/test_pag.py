"""PAGs and equivalence, against the definitions."""

import pickle
import random
from collections import defaultdict
from functools import cache
from itertools import combinations, islice, permutations, product

import pytest

from imsets import ADMG, GraphError, InputError
from imsets.graphs.values import PAG
from tests import shared

CIRCLE, ARROW, TAIL = 1, 2, 3


def classes_on(n, skeleton):
    """Group every MAG on a skeleton by its m-separations."""
    classes = defaultdict(list)
    for kinds in product(range(3), repeat=len(skeleton)):
        directed = [edge[:: 1 - 2 * kind] for edge, kind in zip(skeleton, kinds, strict=True) if kind < 2]
        try:
            graph = ADMG(range(n), directed, [edge for edge, kind in zip(skeleton, kinds, strict=True) if kind == 2])
        except GraphError:
            continue
        if graph.is_mag():
            classes[tuple(graph.bits.separations)].append(graph)
    return list(classes.values())


@cache
def classes_by_skeleton(n):
    """One skeleton of each shape, without the complete one on five vertices, which is a single large class."""
    import networkx

    shapes = [sorted(g.edges) for g in networkx.graph_atlas_g() if len(g) == n and len(g.edges) < 10]
    return [classes_on(n, skeleton) for skeleton in shapes]


def common_marks(mags):
    matrices = [mag.to_matrix("pcalg") for mag in mags]
    cells = (zip(*rows, strict=True) for rows in zip(*matrices, strict=True))
    return [[marks[0] if len(set(marks)) == 1 else CIRCLE for marks in row] for row in cells]


def random_admg(rng, n, density):
    order = rng.sample(range(n), n)
    edges = [[pair for pair in combinations(order, 2) if rng.random() < density] for _ in range(2)]
    return ADMG(range(n), *edges)


def check_class(mags):
    pag = mags[0].to_pag()
    assert pag.to_matrix("pcalg") == common_marks(mags)
    assert all(mag.to_pag() == pag for mag in mags)
    found = list(pag.members())
    assert len(found) == len(mags) and set(found) == set(mags)
    assert found[0] == pag.to_mag()
    assert len(pag.to_mag().bidirected) == min(len(mag.bidirected) for mag in mags)
    assert pag.holds_dag() == any(mag.is_dag() for mag in mags)
    assert pag.holds_simple_mag() == any(mag.is_simple() for mag in mags)
    assert PAG.parse(str(pag)) == pag


@pytest.mark.parametrize("n", range(6))
def test_a_pag_shows_the_marks_that_its_class_shares(n):
    for classes in classes_by_skeleton(n):
        for mags in classes:
            check_class(mags)


def test_classes_on_random_larger_skeletons():
    rng = random.Random(0)
    for n in (6, 6, 7):
        for mags in classes_on(n, rng.sample(list(combinations(range(n), 2)), 7)):
            check_class(mags)


@pytest.mark.parametrize("n", [3, 4, 5])
def test_counts_agree_with_the_reference_census(n):
    pags = [mags[0].to_pag() for classes in classes_by_skeleton(n) for mags in classes]
    pags.append(PAG(range(n), nondirected=combinations(range(n), 2)))
    shapes = {}
    for pag in pags:
        matrix = pag.to_matrix("pcalg")
        shapes[min(tuple(matrix[a][b] for a in order for b in order) for order in permutations(range(n)))] = pag
    counts = len(shapes), sum(map(PAG.holds_simple_mag, shapes.values())), sum(map(PAG.holds_dag, shapes.values()))
    expected = shared.reference("census.json")[str(n)]
    assert counts == (expected["classes"], expected["simple"], expected["dag"])


def test_reference_pags():
    for case in shared.reference("verdicts.jsonl.gz"):
        graph = shared.graph_of(case)
        assert graph.to_pag().to_matrix("pcalg") == case["pag"]
        assert PAG.from_matrix(case["pag"], "pcalg").to_mag().is_markov_equivalent(graph)


@pytest.mark.parametrize(
    ("text", "simple"),
    [
        # The path a - x - b must become a chain, and a star with three rays can't.
        ("a <- x -> b, s -> v, v <-> a, v <-> x, v <-> b, t -> a, t -> x, t -> b", True),
        ("a <- x -> b, x -> c, s -> v, v <-> a, v <-> x, v <-> b, v <-> c, t -> a, t -> x, t -> b, t -> c", False),
        # Only b -> a makes both of them ancestors of y.
        ("a -> b, a -> y, s -> v, v <-> a, v <-> b, v <-> y, t -> a, t -> b, t -> y, r -> y", True),
    ],
)
def test_simplicity_depends_on_how_circles_are_oriented(text, simple):
    graph = ADMG.parse(text)
    assert not graph.is_simple()
    for names in (graph.vertices, graph.vertices[::-1]):
        pag = ADMG(names, graph.directed, graph.bidirected).to_pag()
        assert pag.holds_simple_mag() == any(mag.is_simple() for mag in pag.members()) == simple


def test_only_the_pags_of_mags_are_accepted():
    for classes in classes_by_skeleton(4):
        valid = {str(common_marks(mags)) for mags in classes}
        skeleton = [(edge.a, edge.b) for edge in classes[0][0].marked_edges()]
        ends = [(a, b) for a, b in product((CIRCLE, ARROW, TAIL), repeat=2) if ARROW in (a, b) or a == b == CIRCLE]
        for marks in product(ends, repeat=len(skeleton)) if len(skeleton) < 6 else ():
            matrix = [[0] * 4 for _ in range(4)]
            for (a, b), pair in zip(skeleton, marks, strict=True):
                matrix[a][b], matrix[b][a] = pair
            if str(matrix) in valid:
                assert PAG.from_matrix(matrix, "pcalg").to_matrix("pcalg") == matrix
            else:
                with pytest.raises(GraphError, match=r"the edges? \d \S+ \d"):
                    PAG.from_matrix(matrix, "pcalg")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a -> b", "a -> b would have to be a o-o b"),
        ("a o-> c <-o b, c o-> d", "c o-> d would have to be c -> d"),
        ("a o-o b o-o c o-o d o-o a", "the edge . o-o . would have to be"),
        ("a -> b o-> c -> a", "the edges a -> b, b o-> c, c -> a, .* cycle"),
        ("a <-> b <-> c <-> d, b -> d, c -> a", "inducing path a <-> b <-> c <-> d"),
        ("a -- b", "a -- b stands for selection bias"),
        ("a o-o b, a -> b", "both a -> b and a o-o b"),
        ("a o-o a", "self-loop"),
    ],
)
def test_an_invalid_pag_names_the_edge(text, message):
    with pytest.raises(GraphError, match=message):
        PAG.parse(text)


def test_faults_reported_against_other_tools():
    chain, fork = ADMG.parse("1<->2<->3"), ADMG.parse("A->B->D, B<->C")
    assert chain.m_separated({1}, {3}) and not chain.m_separated({1}, {3}, {2})
    assert fork.m_separated({"A"}, {"C"}) and not fork.m_separated({"A"}, {"C"}, {"D"})
    pag = ADMG.parse("1->2->5, 1->4->5, 3->4, 3->5").to_pag()
    assert pag == PAG.parse("1 o-o 2, 1 o-> 4, 3 o-> 4, 2 -> 5, 3 -> 5, 4 -> 5")
    graph = ADMG.parse("a<->b<->c<->d, b->d, c->a")
    assert graph.is_ancestral() and not graph.is_maximal()
    assert graph.to_mag() == ADMG.parse("a<->b<->c<->d, b->d, c->a, a<->d")
    with pytest.raises(GraphError, match="a -> b -> c -> a"):
        ADMG.parse("a->b->c->a")


def check_difference(one, two):
    statement = one.distinguishing_statement(two)
    same = one.m_separations() == two.m_separations()
    assert one.is_markov_equivalent(two) == (statement is None) == same == (one.to_pag() == two.to_pag())
    if not same:
        sides = statement.left, statement.right, statement.given
        assert one.m_separated(*sides) != two.m_separated(*sides)


@pytest.mark.parametrize("n", [3, 4, 5])
def test_equivalence_on_one_skeleton(n):
    rng = random.Random(n)
    for classes in classes_by_skeleton(n):
        pairs = list(product(classes, repeat=2))
        for one, two in rng.sample(pairs, min(len(pairs), 150)):
            check_difference(rng.choice(one), rng.choice(two))


def test_equivalence_of_admgs_that_differ_in_one_edge():
    rng = random.Random(1)
    for _ in range(500):
        graph = random_admg(rng, rng.randint(4, 8), 0.25)
        if graph.directed:
            edge = rng.choice(graph.directed)
            other = ADMG(graph.vertices[::-1], set(graph.directed) - {edge}, [*graph.bidirected, edge])
            check_difference(graph, other)
        for member in islice(graph.to_pag().members(), 3):
            assert member.is_mag()
            check_difference(graph, member)


def test_a_long_discriminating_path_decides():
    colliders = range(1, 300)
    directed = [(0, 1), *((v, "c") for v in colliders)]
    bidirected = [*((v, v + 1) for v in colliders[:-1]), (299, "b")]
    collider, other = ADMG(None, directed, [*bidirected, ("b", "c")]), ADMG(None, [*directed, ("b", "c")], bidirected)
    assert ("b", "c") in collider.to_pag().bidirected and ("b", "c") in other.to_pag().directed
    assert collider.distinguishing_statement(other).given >= set(colliders)


def test_graphs_on_other_vertices():
    assert not ADMG.parse("a -> b").is_markov_equivalent(ADMG.parse("a -> b, c"))
    assert ADMG.parse("a -> b").is_markov_equivalent(PAG.parse("a o-o b"))
    with pytest.raises(GraphError, match="only one of them has c"):
        ADMG.parse("a -> b").distinguishing_statement(ADMG.parse("a -> b, c"))


def test_members_come_on_demand():
    complete = PAG(nondirected=combinations(range(30), 2))
    assert len(set(islice(complete.members(), 20))) == 20


def test_a_pag_is_a_value():
    pag = PAG.parse('z, "y y", 1, x, w, z o-o "y y" o-> 1 <-o x, 1 -> w')
    for copy in (eval(repr(pag)), pickle.loads(pickle.dumps(pag)), PAG.parse(str(pag))):
        assert copy == pag and hash(copy) == hash(pag) and copy.vertices == ("z", "y y", 1, "x", "w")
    assert pag.relabel({"y y": "y"}) == PAG.parse("y o-o z, y o-> 1 <-o x, 1 -> w") != pag


def test_matrix_codings():
    import numpy
    import pandas

    graph = ADMG.parse("a -> b <-> c")
    assert graph.to_matrix("pcalg") == [[0, 2, 0], [3, 0, 2], [0, 2, 0]]
    assert graph.to_matrix("causal-learn") == [[0, -1, 0], [1, 0, 1], [0, 1, 0]]
    assert graph.to_pag().to_matrix("causal-learn") == [[0, 2, 0], [1, 0, 1], [0, 2, 0]]
    for value, coding in product((graph, graph.to_pag()), ("pcalg", "causal-learn")):
        array = numpy.array(value.to_matrix(coding), dtype=float)
        assert type(value).from_matrix(array, coding, ["a", "b", "c"]) == value
        assert type(value).from_matrix(pandas.DataFrame(array, columns=["a", "b", "c"]), coding) == value
    with pytest.raises(GraphError, match="a and b are joined by two edges"):
        ADMG.parse("a -> b, a <-> b").to_matrix("pcalg")


@pytest.mark.parametrize(
    ("matrix", "coding", "message"),
    [
        ([[0, 2], [3, 0]], "tetrad", "'pcalg' or 'causal-learn'"),
        ([[0, -1], [1, 0]], "pcalg", r"entry \[0, 1\] is -1"),
        ([[0, 1], [0, 0]], "pcalg", "adjacency matrix"),
        ([[0, 2], [3]], "pcalg", "square"),
        ([[2]], "pcalg", "self-loop"),
        ([[0, 1], [1, 0]], "pcalg", "0 o-o 1 has a circle"),
        ([1, 2], "pcalg", "rows of numbers"),
    ],
)
def test_bad_matrices(matrix, coding, message):
    with pytest.raises(InputError, match=message):
        ADMG.from_matrix(matrix, coding)
