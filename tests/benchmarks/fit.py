"""How often `fit` rejects true graphs at the level 0.05, and graphs that lack an edge, for each kind of data.

python -m tests.benchmarks.fit [--runs N] [--rows N] [KIND...]
"""

import argparse
import time

import numpy as np

from imsets import ADMG, InputError, random_admg
from imsets.learning import fit
from imsets.runtime.text import table
from tests.benchmarks.learning_cases import additive, letters, linear_root, network, ratings

GRAPHS = {
    "chain": lambda seed: ADMG.parse("a -> b -> c"),
    "confounded": lambda seed: ADMG.parse("a -> b <-> c <- d"),
    "5-cycle": lambda seed: ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1"),
    "random": lambda seed: random_admg(10, degree=2.4, directed=0.8, seed=seed),
}


def linear(change=lambda random, column: column, errors="normal"):
    def draw(random, edges, rows):
        columns = linear_root(random, edges, 0.4, 1) @ getattr(random, errors)(size=(len(edges), rows))
        return [change(random, column) for column in columns]

    return draw


def logistic(share, missing=0):
    """This share of the columns are categories, whose log-odds are sums of their parents' effects."""

    def draw(random, edges, rows):
        levels = random.integers(2, 5, len(edges)) * (random.random(len(edges)) < share)
        columns = zip(additive(random, edges, levels, rows, 1), levels, strict=True)
        return [np.where(random.random(rows) < missing, None, letters(c)) if count else c for c, count in columns]

    return draw


KINDS = {
    "Gaussian": linear(),
    "skewed": linear(lambda random, column: np.exp(column)),
    "skewed errors": linear(errors="exponential"),
    "counts": linear(lambda random, column: np.floor(np.exp(0.7 * column + 1))),
    "15% missing": linear(lambda random, column: np.where(random.random(len(column)) < 0.15, np.nan, column)),
    "5 grades": linear(lambda random, column: ratings(random, column, 5)),
    "3 grades": linear(lambda random, column: ratings(random, column, 3)),
    "mixed": logistic(0.5),
    "categories": logistic(1),
    "categories, 5% missing": logistic(1, 0.05),
    "any tables": lambda random, edges, rows: list(map(letters, network(random, edges, rows, "rough"))),
    "nearly logical": lambda random, edges, rows: list(map(letters, network(random, edges, rows, "sharp"))),
}


def sample(kind, graph, seed, rows):
    """Draw from a DAG that has a hidden cause for each bidirected edge."""
    hidden = len(graph.bidirected)
    at = {vertex: place for place, vertex in enumerate(graph.topological_order(), hidden)}
    edges = np.zeros((hidden + len(at),) * 2, bool)
    for a, b in graph.directed:
        edges[at[a], at[b]] = True
    for cause, (a, b) in enumerate(graph.bidirected):
        edges[cause, [at[a], at[b]]] = True
    columns = KINDS[kind](np.random.default_rng([seed, *kind.encode()]), edges, rows)
    return {vertex: columns[at[vertex]] for vertex in graph.vertices}


def outcomes(kind, shape, runs, rows, lacking=False):
    """Return the shares of runs in which the graph is rejected, and in which some statement is."""
    found = []
    for seed in range(runs):
        graph = GRAPHS[shape](seed)
        data = sample(kind, graph, seed, rows)
        try:
            result = fit(ADMG(graph.vertices, graph.directed[lacking:], graph.bidirected), data)
            found.append((result.p_value < 0.05, bool(result.rejected)))
        except InputError as error:
            if "is constant" not in str(error):
                raise
    return np.mean(found, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS))
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--rows", type=int, default=1000)
    options = parser.parse_args()
    lines = [("data", *GRAPHS, "all", "some statement", "an edge short", "seconds")]
    for kind in options.kinds:
        start = time.process_time()
        true = np.array([outcomes(kind, shape, options.runs, options.rows) for shape in GRAPHS])
        power = outcomes(kind, "random", options.runs // 4, options.rows, lacking=True)[0]
        shares = (f"{share:.1%}" for share in (*true[:, 0], *true.mean(axis=0), power))
        lines.append((kind, *shares, f"{time.process_time() - start:.0f}"))
        print(*table(lines, "<" + ">" * 8)[-1 if len(lines) > 2 else 0 :], sep="\n", flush=True)


if __name__ == "__main__":
    main()
