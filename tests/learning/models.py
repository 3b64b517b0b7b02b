"""Graphs and data whose truth is known."""

import numpy as np

from imsets import ADMG

METHODS = ["anneal", "greedy"]


def cycle(n):
    return ADMG(range(n), (), [(v, (v + 1) % n) for v in range(n)])


def hidden_cause_model(graph, seed):
    """Return binary variables that are Markov to a graph: each bidirected edge is a hidden coin."""
    random, n = np.random.default_rng(seed), len(graph.vertices)
    at = {vertex: place for place, vertex in enumerate(graph.vertices)}
    axes = n + len(graph.bidirected)
    joint = np.full((2,) * axes, 0.5 ** len(graph.bidirected))
    for vertex in graph.vertices:
        causes = [at[a] for a in graph.parents({vertex})]
        causes += [n + k for k, edge in enumerate(graph.bidirected) if vertex in edge]
        chance = random.uniform(0.05, 0.95, [2 if axis in causes else 1 for axis in range(axes)])
        joint = joint * np.concatenate([chance, 1 - chance], axis=at[vertex])
    return joint.sum(axis=tuple(range(n, axes)))


def linear_rows(text, rows=2000, seed=0, weight=0.8):
    """Return standardised Gaussian columns, in which each bidirected edge is a hidden variable."""
    graph, random, columns = ADMG.parse(text), np.random.default_rng(seed), {}
    hidden = {edge: random.normal(size=rows) for edge in graph.bidirected}
    for v in graph.topological_order():
        causes = [columns[a] for a in sorted(graph.parents({v}))] + [hidden[edge] for edge in hidden if v in edge]
        column = weight * sum(causes) + random.normal(size=rows)
        columns[v] = column / column.std()
    return {v: columns[v] for v in graph.vertices}


def cut(column, levels):
    """Return the numbers 1 to `levels`, each as common as the others."""
    return 1 + np.searchsorted(np.quantile(column, np.arange(1, levels) / levels), column)
