"""The enumerators, against brute force on four vertices and against known counts beyond."""

import os
import random
import signal
import subprocess
import sys
import time
from functools import cache
from itertools import combinations, islice, permutations, product
from math import factorial

import pytest

from imsets import ADMG, Category, GraphError, InputError, LimitError, classify
from imsets.bits import compiled, families, orientations, quick_cover, skeletons
from imsets.lab import all_admgs, all_bidirected_graphs, all_dags, all_mags, mag_classes
from imsets.lab.categories import failures_among
from imsets.lab.enumeration import all_skeletons, classes_on, graph_of

ENUMERATORS = [all_admgs, all_mags, all_dags, all_bidirected_graphs, mag_classes]


def relabellings(graph):
    return {graph.relabel(dict(zip(graph.vertices, names, strict=True))) for names in permutations(graph.vertices)}


@cache
def labelled_admgs(n):
    pairs, found = list(combinations(range(1, n + 1), 2)), []
    for ways in product([0, 1, -1], repeat=len(pairs)):
        directed = [pair[::way] for pair, way in zip(pairs, ways, strict=True) if way]
        try:
            ADMG(directed=directed)
        except GraphError:
            continue
        for size in range(len(pairs) + 1):
            found += [ADMG(range(1, n + 1), directed, bidirected) for bidirected in combinations(pairs, size)]
    return found


@pytest.mark.parametrize(
    ("enumerator", "belongs"),
    [
        (all_admgs, lambda g: True),
        (all_mags, ADMG.is_mag),
        (all_dags, ADMG.is_dag),
        (all_bidirected_graphs, lambda g: not g.directed),
    ],
)
def test_each_graph_comes_once_up_to_relabelling(enumerator, belongs):
    for n in range(5):
        orbits = [relabellings(graph) for graph in enumerator(n)]
        expected = set(filter(belongs, labelled_admgs(n)))
        assert set().union(*orbits) == expected
        assert sum(map(len, orbits)) == len(expected)


def test_each_class_comes_once_with_its_plainest_graph():
    classes = {}
    for graph in all_mags(5):
        classes.setdefault(graph.missing_sets(), []).append(graph)
    for graph in mag_classes(5):
        assert graph.is_mag()
        members = [member for other in relabellings(graph) for member in classes.pop(other.missing_sets(), [])]
        assert members
        assert graph.is_dag() == any(member.is_dag() for member in members)
        assert graph.is_simple() == any(member.is_simple() for member in members)
    assert not classes


@pytest.mark.parametrize(
    ("enumerator", "counts"),
    [
        (all_bidirected_graphs, [1, 1, 2, 4, 11, 34, 156, 1044]),  # OEIS A000088
        (all_dags, [1, 1, 2, 6, 31, 302, 5984]),  # OEIS A003087
        (all_admgs, [1, 1, 4, 40, 1567]),
        (all_mags, [1, 1, 3, 14, 142]),
        (mag_classes, [1, 1, 2, 5, 25, 313, 13650]),
    ],
)
def test_counts_and_fewest_edges_first(enumerator, counts):
    for n, count in enumerate(counts):
        sizes = [len(graph.directed) + len(graph.bidirected) for graph in enumerator(n)]
        assert len(sizes) == count
        assert sizes == sorted(sizes)


def test_the_automorphisms_account_for_every_labelled_skeleton():
    assert sum(factorial(7) // len(skeletons.automorphisms(s, 7)) for s in all_skeletons(7)) == 2**21


@pytest.mark.parametrize("enumerator", ENUMERATORS)
def test_enumeration_is_lazy(enumerator):
    first = list(islice(enumerator(8), 10))
    assert len(set(first)) == 10
    assert all(graph.vertices == tuple(range(1, 9)) for graph in first)


@pytest.mark.parametrize("enumerator", ENUMERATORS)
def test_a_bad_size_is_refused_at_the_call(enumerator):
    with pytest.raises(LimitError, match="8 vertices"):
        enumerator(9)
    for size in (-1, 2.0, "3", True):
        with pytest.raises(InputError, match="number of vertices"):
            enumerator(size)


def test_five_vertices_need_no_compiler():
    code = "import sys; from imsets.lab import *; census(5), [*mag_classes(5)]; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("n", "edges"), [(3, 2), (5, 5), (6, 7), (7, 8), (8, 7), (8, 8)])
def test_compiled_and_plain_kernels_agree(n, edges):
    chance = random.Random(n)
    for skeleton in chance.choices(skeletons.skeletons(n, edges), k=3):
        symmetries = [[1 << v for v in names] for names in skeletons.automorphisms(skeleton, n)]
        arguments = skeleton, n, orientations.next_vertices(skeleton, n), orientations.triple_bits(n), symmetries
        found = orientations.classes(*arguments)
        assert compiled.classes(*arguments) == found
        graphs = [arrows for _, arrows in chance.sample(found, min(len(found), 25))]
        proved = [quick_cover.search_cover(skeleton, arrows, families.containing(n)) for arrows in graphs]
        assert compiled.search_covers(skeleton, n, graphs) == proved


def test_the_shortcuts_agree_with_classify_on_eight_vertices():
    chance, met = random.Random(0), set()
    for skeleton in chance.sample(skeletons.skeletons(8, 9), 12):
        graphs = [arrows for _, arrows in classes_on(skeleton, 8)]
        proved = dict(zip(graphs, compiled.search_covers(skeleton, 8, graphs), strict=True))
        # A few graphs with each outcome of the search for a cover.
        sample = [g for outcome in range(3) for g in [g for g in graphs if proved[g] == outcome][-4:]]
        expected = {arrows: classify(graph_of(skeleton, arrows, 8)).category for arrows in sample}
        assert dict.fromkeys(sample, Category.I) | failures_among(sample, skeleton, 8) == expected
        met.update(expected.values())
    assert met == set(Category)


def test_compiled_code_refuses_what_would_overflow():
    with pytest.raises(LimitError):
        compiled.search_covers(0, 9, [0])


@pytest.mark.skipif(os.name != "posix", reason="needs interval timers")
def test_a_signal_stops_a_compiled_loop():
    def interrupt(*_):
        raise KeyboardInterrupt

    compiled.prepare()
    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    start = time.process_time()
    try:
        with pytest.raises(KeyboardInterrupt):  # left alone, this would place the vertices in all 8! ways for minutes
            allowed = [255 & ~placed for placed in range(256)]
            compiled.classes(2**64 - 1 ^ 0x8040201008040201, 8, allowed, orientations.triple_bits(8), [[1] * 8])
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert time.process_time() - start < 30
