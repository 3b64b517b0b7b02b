"""Verdicts and start-up, beside ../shared/tools/lp_baseline.py. Run: python -m tests.benchmarks.verdicts"""

import random
import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

import networkx

from imsets import ADMG, classify, refined_markov_property, standard_imset
from imsets.graphs.sampling import random_admg, random_dag, random_mag, random_simple_mag
from tests import shared
from tests.examples import cycle


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def unseen(function, graphs, repeats=1):
    """Return the time for each graph. Every run gets a fresh copy, so that nothing is cached."""
    runs = [[seconds(function, ADMG(g.vertices, g.directed, g.bidirected)) for g in graphs] for _ in range(repeats)]
    return [median(times) for times in zip(*runs, strict=True)]


def show(name, figure, target):
    print(f"{name:<58}{figure:<48}target: {target}", flush=True)


def small_graphs(baseline):
    def theirs(graphs):
        baseline.cone(len(graphs[0].vertices))
        return mean(seconds(baseline.represented, standard_imset(g).to_dense()) for g in graphs)

    sevens = [case for case in shared.reference("verdicts.jsonl.gz") if case["n"] == 7]
    samples = [
        ("7 vertices, random classes", [shared.graph_of(case) for case in sevens[:200]], "40 times; aim 100"),
        ("7 vertices, (ii) and (iii)", [shared.graph_of(c) for c in sevens if c["category"] != "i"], "2 times"),
        ("8 vertices, random ADMGs", [random_admg(8, seed=seed) for seed in range(200)], "30 times"),
    ]
    for name, graphs, target in samples:
        slow, fast = theirs(graphs), mean(unseen(classify, graphs, repeats=5))
        show(name, f"{slow / fast:.1f} times ({fast * 1e3:.3f} ms against {slow * 1e3:.1f} ms)", target)
    eight = theirs([random_mag(8, seed=seed) for seed in range(30)])
    ten = mean(unseen(classify, [random_mag(10, seed=seed) for seed in range(30)]))
    show("10 vertices, against the baseline on 8", f"{ten / eight:.2f} of its time ({ten * 1e3:.0f} ms)", "1 or less")


def twelve_vertices():
    categories = Counter()
    graphs = [random_mag(12, seed=seed) for seed in range(30)]
    times = unseen(lambda g: categories.update([classify(g).category.value]), graphs)
    memory = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)) / 2**20
    figure = f"mean {mean(times):.2f} s, worst {max(times):.1f} s, {memory:.2f} GiB"
    show(f"12 vertices, {dict(categories)}", figure, "60 s each, 4 GiB")


def large_graphs():
    small, large = ([random_simple_mag(n, seed=seed) for seed in range(30)] for n in (200, 2000))
    jobs = unseen(lambda g: (standard_imset(g), refined_markov_property(g), g.to_pag(), classify(g)), small)
    show("200 vertices: imset, refined property, PAG and verdict", f"{mean(jobs):.3f} s", "1 s")
    growth = mean(unseen(standard_imset, large)) / mean(unseen(standard_imset, small))
    show("standard imset, 2,000 vertices against 200", f"{growth:.1f} times as long", "30 or less")
    for n in (10, 100, 1000):
        rng, ours, theirs = random.Random(n), 0, 0
        for seed in range(30):
            g = random_dag(n, seed=seed)
            digraph = networkx.DiGraph(g.to_networkx())
            picks = [rng.sample(g.vertices, 2 + rng.randrange(n // 2)) for _ in range(20)]
            queries = [({a}, {b}, set(given)) for a, b, *given in picks]
            ours += seconds(list, (g.m_separated(*query) for query in queries))
            theirs += seconds(list, (networkx.is_d_separator(digraph, *query) for query in queries))
        show(f"m_separated on {n} vertices, against networkx", f"{theirs / ours:.1f} times", "2 times")


def start_up():
    def process(*command):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start

    def importing(name):
        code = f"import time; start = time.perf_counter(); import {name}; print(time.perf_counter() - start)"
        return float(subprocess.check_output([sys.executable, "-c", code]))

    ratio = median(importing("imsets") / importing("numpy") for _ in range(15))
    show("import imsets, against import numpy", f"{ratio:.2f} times as long", "1.5 or less")
    analyze = [Path(sys.executable).with_name("imsets"), "analyze", "1 -> 2 -> 4, 2 <-> 3 <-> 4"]
    ratio = median(process(*analyze) / process(sys.executable, "-c", "import numpy") for _ in range(15))
    show("imsets analyze, against python -c 'import numpy'", f"{ratio:.2f} times as long", "3 or less")


if __name__ == "__main__":
    classify(cycle(7))  # loads the solver
    small_graphs(shared.tool("lp_baseline"))
    large_graphs()
    start_up()
    twelve_vertices()
