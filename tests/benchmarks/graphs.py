"""PAGs, equivalence and graph files: `python -m tests.benchmarks.graphs`."""

import subprocess
import sys
import time
import timeit
from functools import partial

from imsets.formats.graphs import FORMATS, format_graph, parse_graph
from imsets.graphs.sampling import random_dag, random_simple_mag


def best(job, timer=time.process_time):
    return min(timeit.repeat(job, timer=timer, number=1, repeat=3))


def python(*arguments):
    return best(partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True), time.monotonic)


def main():
    large = random_simple_mag(2000, seed=1)
    for name, graph in [
        ("simple MAG, 200 vertices", random_simple_mag(200, seed=1)),
        ("simple MAG, 2,000 vertices", large),
        ("DAG, 200 vertices and 10,000 edges", random_dag(200, degree=100, seed=1)),
    ]:
        pag = graph.to_pag()
        jobs = graph.to_pag, pag.to_mag, partial(graph.is_markov_equivalent, pag.to_mag())
        to_pag, to_mag, compare = (1000 * best(job) for job in jobs)
        print(f"{name}: PAG {to_pag:.1f} ms, its MAG {to_mag:.1f} ms, equivalence {compare:.1f} ms")
    for format in FORMATS:
        seconds = best(partial(parse_graph, format_graph(large, format), format))
        print(f"reading 2,000 vertices as {format}: {1000 * seconds:.0f} ms")
    ratio = python("-m", "imsets", "analyze", "1 -> 2 -> 4, 2 <-> 3 <-> 4") / python("-c", "import numpy")
    print(f"analyze of typed text: {ratio:.2f} times importing NumPy")


if __name__ == "__main__":
    main()
