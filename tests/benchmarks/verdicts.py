"""Verdicts, beside the plain linear program and version 0.1.0. Run: python -m tests.benchmarks.verdicts [PART…]"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

import networkx

import imsets
from imsets import ADMG, CI, classify, random_admg, random_dag, random_mag, random_simple_mag, standard_imset
from imsets.lab import census
from tests.benchmarks import baseline
from tests.examples import cycle

RELEASE = "4ae6eb6"
FIRST_SEED = 50_000  # nothing was tuned on these
LIMIT = 10
COMMAND = Path(sys.executable).with_name("imsets")


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def unseen(function, graphs, repeats=1):
    """Return the time for each graph. Every run gets a fresh copy, so that nothing is cached."""
    runs = [[seconds(function, ADMG(g.vertices, g.directed, g.bidirected)) for g in graphs] for _ in range(repeats)]
    return [median(times) for times in zip(*runs, strict=True)]


def fresh(make, n, count, **options):
    return [make(n, seed=seed, **options) for seed in range(FIRST_SEED, FIRST_SEED + count)]


def show(name, figure):
    print(f"{name:<62}{figure}", flush=True)


def small():
    def plain(graphs):
        baseline.cone(len(graphs[0].vertices))
        return mean(seconds(baseline.represented, standard_imset(g).to_dense()) for g in graphs)

    rng, failures = random.Random(0), list(census(7).failures())
    second, third = ([g for g, category in failures if category == wanted] for wanted in ("ii", "iii"))
    samples = {
        "7 vertices, random MAGs": fresh(random_mag, 7, 200),
        "7 vertices, random classes outside (i)": [g for g, _ in rng.sample(failures, 200)],
        "7 vertices, 100 classes in (ii) and 15 in (iii)": rng.sample(second, 100) + rng.sample(third, 15),
        "8 vertices, random ADMGs": fresh(random_admg, 8, 200),
    }
    for name, graphs in samples.items():
        slow, fast = plain(graphs), mean(unseen(classify, graphs, repeats=5))
        show(name, f"{fast * 1e3:.2f} ms: {slow / fast:.1f} times as fast as the plain program")


def decide(graph):
    """Return the category, once the checker has accepted it, and the time for both."""
    graph, start = ADMG(graph.vertices, graph.directed, graph.bidirected), time.perf_counter()
    try:
        verdict = classify(graph, time_limit=LIMIT)
        verdict.verify(time_limit=max(0, LIMIT - time.perf_counter() + start))
    except (imsets.UndecidedError, imsets.LimitError):
        return "undecided", time.perf_counter() - start
    return f"({verdict.category.value})", time.perf_counter() - start


def large():
    for n, directed, count in (
        (12, 0.5, 500),
        (16, 0.5, 200),
        (20, 0.5, 200),
        (30, 0.5, 100),
        (30, 0.8, 100),
        (50, 0.8, 100),
        (50, 0.5, 100),
    ):
        times = defaultdict(list)
        for category, taken in map(decide, fresh(random_mag, n, count, directed=directed)):
            times[category].append(taken)
        each = ", ".join(f"{name} {len(times[name])} in {mean(times[name]):.3f} s" for name in sorted(times))
        every = [taken for part in times.values() for taken in part]
        show(f"{n} vertices, {directed:.0%} directed", f"mean {mean(every):.3f} s, worst {max(every):.1f} s; {each}")


IN_THE_RELEASE = """
import json, statistics, sys, time
from imsets import *

def seconds(edges):
    graph, start = ADMG(*edges), time.perf_counter()
    try: classify(graph, time_limit=10)
    except ImsetsError: pass
    return time.perf_counter() - start

classify(ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 7 <-> 1"))
graphs, repeats = json.load(sys.stdin)
runs = [[*map(seconds, graphs)] for _ in range(repeats)]
print(statistics.mean(map(statistics.median, zip(*runs))))
"""


def release():
    """The release has the same ten seconds for each graph, so its mean is a lower bound."""
    with tempfile.TemporaryDirectory() as folder:
        source = subprocess.check_output(["git", "archive", RELEASE, "src"])
        subprocess.run(["tar", "-xC", folder], input=source, check=True)
        command, environment = [sys.executable, "-c", IN_THE_RELEASE], os.environ | {"PYTHONPATH": f"{folder}/src"}
        for n, count, repeats in (6, 300, 5), (7, 300, 5), (8, 300, 3), (9, 200, 1), (10, 200, 1), (12, 100, 1):
            graphs = fresh(random_mag, n, count)
            job = json.dumps([[(g.vertices, g.directed, g.bidirected) for g in graphs], repeats])
            old = float(subprocess.check_output(command, input=job, env=environment, text=True))
            new, checked = mean(unseen(classify, graphs, repeats)), mean(decide(g)[1] for g in graphs)
            ratios = f"{old / new:.1f} times as fast; {old / checked:.2f} with the checker"
            show(f"{n} vertices, against 0.1.0", f"{ratios} ({old * 1e3:.2f} ms)")


def checker():
    for name, graphs in (
        ("7 vertices", [ADMG(range(7)), *fresh(random_mag, 7, 200)]),
        ("a simple MAG on 200", fresh(random_simple_mag, 200, 20)),
    ):
        times = [seconds(classify(g).verify) for g in graphs]
        show(f"the checker, {name}", f"mean {mean(times) * 1e3:.1f} ms, worst {max(times) * 1e3:.0f} ms")


def questions():
    g = ADMG.parse("1, 2->3, 2->5, 2<->6, 4<->7, 4<->9, 5<->6, 5<->8, 6<->9, 7<->8, 8<->9")
    show(
        "not combinatorial, on 9 vertices",
        f"{seconds(lambda: imsets.certify_combinatorial(standard_imset(g)).verify()):.2f} s",
    )
    for n, directed in (12, 0.5), (20, 0.5), (30, 0.8), (50, 0.8):
        graphs, undecided = fresh(random_mag, n, 100, directed=directed), []

        def disjoint(graph, undecided=undecided):
            try:
                imsets.disjoint_markov_property(graph, time_limit=LIMIT)
            except (imsets.UndecidedError, imsets.LimitError):
                undecided.append(graph)

        ratio = mean(unseen(disjoint, graphs)) / mean(unseen(classify, graphs))
        show(
            f"disjoint property, {n} vertices",
            f"{ratio:.1f} times the verdict's time; {len(undecided)} of 100 undecided",
        )
    rng = random.Random(FIRST_SEED)

    def statement(most):
        vertices, a, b = rng.sample(range(12), 12), rng.randint(1, most), rng.randint(1, most)
        return CI(vertices[:a], vertices[a : a + b], [v for v in vertices[a + b :] if rng.random() < 0.5])

    times = [seconds(imsets.implies, [statement(2) for _ in range(120)], statement(1)) for _ in range(20)]
    show("implies, 120 random premises on 12 variables", f"mean {mean(times):.2f} s, worst {max(times):.1f} s")


def graphs():
    small, large = (fresh(random_simple_mag, n, 30) for n in (200, 2000))
    jobs = unseen(lambda g: (standard_imset(g), imsets.refined_markov_property(g), g.to_pag(), classify(g)), small)
    show("200 vertices: imset, refined property, PAG and verdict", f"{mean(jobs):.3f} s")
    growth = mean(unseen(standard_imset, large)) / mean(unseen(standard_imset, small))
    show("standard imset, 2,000 vertices against 200", f"{growth:.1f} times as long")
    for n in (10, 100, 1000):
        rng, ours, theirs = random.Random(n), 0, 0
        for g in fresh(random_dag, n, 30):
            digraph = networkx.DiGraph(g.to_networkx())
            picks = [rng.sample(g.vertices, 2 + rng.randrange(n // 2)) for _ in range(20)]
            queries = [({a}, {b}, set(given)) for a, b, *given in picks]
            ours += seconds(list, (g.m_separated(*query) for query in queries))
            theirs += seconds(list, (networkx.is_d_separator(digraph, *query) for query in queries))
        show(f"m_separated on {n} vertices, against networkx", f"{theirs / ours:.1f} times as fast")


def process(*command):
    """Return the seconds and the megabytes that a command takes. A small parent keeps our own memory out of it."""
    code = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
    return [*map(float, subprocess.check_output([sys.executable, "-c", code, *map(str, command)]).split())]


def command():
    def importing(name):
        code = f"import time; start = time.perf_counter(); import {name}; print(time.perf_counter() - start)"
        return float(subprocess.check_output([sys.executable, "-c", code]))

    show(
        "import imsets, against import numpy",
        f"{median(importing('imsets') / importing('numpy') for _ in range(15)):.2f}",
    )
    analyze, numpy = [COMMAND, "analyze", "1 -> 2 -> 4, 2 <-> 3 <-> 4"], [sys.executable, "-c", "import numpy"]
    show(
        "imsets analyze, against python -c 'import numpy'",
        f"{median(process(*analyze)[0] / process(*numpy)[0] for _ in range(15)):.2f}",
    )
    rng, grid = random.Random(0), networkx.convert_node_labels_to_integers(networkx.grid_2d_graph(5, 8))
    cases = {
        "a random MAG on 50 vertices": [random_mag(50, directed=0.8, seed=FIRST_SEED)],
        "a directed tree on 10,000 vertices": [ADMG(directed=[(rng.randrange(v), v) for v in range(1, 10_000)])],
        "a bidirected tree on 40 vertices": [ADMG(bidirected=networkx.random_labeled_tree(40, seed=0).edges)],
        "a bidirected 5 × 8 grid": [ADMG(bidirected=grid.edges)],
        "the bidirected 20-cycle, with --time-limit 1": [cycle(20), "--time-limit", 1],
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, (graph, *options) in cases.items():
            imsets.write_graph(graph, file := Path(folder) / "graph.txt")
            show(f"analyze on {name}", "{:.2f} s, {:.0f} MB".format(*process(COMMAND, "analyze", file, *options)))


if __name__ == "__main__":
    classify(cycle(12)).verify()  # loads the solvers and the checker
    for part in small, large, release, checker, questions, graphs, command:
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
