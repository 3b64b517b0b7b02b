import random

import pytest

from imsets import ADMG, InputError, LimitError
from imsets.graphs.sampling import random_admg, random_dag, random_mag, random_simple_mag, simple_part
from imsets.lab import all_admgs

KINDS = [
    (random_admg, lambda g: True),
    (random_dag, ADMG.is_dag),
    (random_mag, ADMG.is_mag),
    (random_simple_mag, lambda g: g.is_mag() and g.is_simple()),
]


@pytest.mark.parametrize(("make", "is_valid"), KINDS)
def test_graphs_are_valid_and_repeat_from_a_seed(make, is_valid):
    for n, degree in [(0, 3), (1, 3), (2, 9), (7, 3), (12, 6), (30, 29), (2000, 3)]:
        graph = make(n, degree=degree, seed=n)
        assert is_valid(graph)
        assert graph.vertices == tuple(range(1, n + 1))
        assert graph == make(n, degree=degree, seed=n) == make(n, degree=degree, seed=random.Random(n))
    assert make(30, seed=1) != make(30, seed=2)
    assert make(30) != make(30)


def test_degree_and_share_of_directed_edges():
    graph = random_admg(1000, degree=4, directed=0.25, seed=0)
    assert len(graph.directed) + len(graph.bidirected) == 2000
    assert 430 < len(graph.directed) < 570
    assert 0.4 < sum(a > b for a, b in graph.directed) / len(graph.directed) < 0.6
    assert len(random_admg(6, degree=99, directed=0, seed=0).bidirected) == 15


def test_every_labelled_dag_on_three_vertices_occurs():
    assert len({random_dag(3, degree=2 * (seed % 4) / 3, seed=seed) for seed in range(600)}) == 25


def test_the_simple_part_is_simple_and_fixes_simple_mags():
    for graph in all_admgs(4):
        part = simple_part(graph)
        assert part.is_mag()
        assert part.is_simple()
        assert (part == graph) == (graph.is_mag() and graph.is_simple())


@pytest.mark.parametrize(
    "options", [{"n": -1}, {"n": 2.5}, {"degree": -1}, {"degree": float("nan")}, {"directed": 2}, {"seed": "x"}]
)
def test_bad_arguments(options):
    with pytest.raises(InputError):
        random_admg(**{"n": 5} | options)


@pytest.mark.parametrize("options", [{"n": 10**9}, {"n": 5000, "degree": 4000}])
def test_limits(options):
    with pytest.raises(LimitError):
        random_admg(**options)
