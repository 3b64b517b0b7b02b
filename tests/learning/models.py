"""Graphs and data whose truth is known."""

from itertools import combinations, permutations

import numpy as np

from imsets import ADMG, random_dag
from imsets.learning import Covariance, Knowledge, simulate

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


def hub_case(children, seed):
    """Return the MAG and the exact covariance of a hidden variable's children, each with a cause of its own."""
    random, eye = np.random.default_rng([children, seed]), np.eye(children)
    own, shared = random.uniform(0.5, 1, (2, children)) * random.choice([-1, 1], (2, children))
    root = np.block([[eye, 0 * eye, np.zeros((children, 1))], [np.diag(own), eye, shared[:, None]]])
    effects = range(children, 2 * children)
    truth = ADMG(range(2 * children), enumerate(effects), combinations(effects, 2))
    return truth, Covariance(root @ root.T, 10_000)


def hidden_case(seed, observed=6, hidden=2):
    """Return a DAG's projection, the exact covariance of its observed variables, and random true knowledge."""
    random, dag = np.random.default_rng(seed), random_dag(observed + hidden, degree=2.6, seed=seed)
    latent = sorted(random.permutation(dag.vertices).tolist(), key=lambda v: len(dag.descendants({v})) < 3)[:hidden]
    graph, population = dag.latent_projection(latent), simulate(dag, rows=10**10, seed=seed).population
    at = [population.vertices.index(v) for v in graph.vertices]
    data = Covariance(population.matrix[np.ix_(at, at)], population.rows, graph.vertices)

    order = [v for v in graph.topological_order() if random.random() < 0.7]
    tiers = [set(tier.tolist()) for tier in np.array_split(order, random.integers(1, 4)) if len(tier)]
    starred = [t for t, tier in enumerate(tiers) if not any({a, b} <= tier for a, b in graph.directed)]
    absent = [pair for pair in permutations(graph.vertices, 2) if pair not in graph.directed]
    forbidden = [pair for pair in absent if random.random() < seed % 5 / 4]
    required = [pair for pair in graph.directed if random.random() < 0.2]
    return graph, data, Knowledge(tiers, forbidden, required, starred=starred)


def false_marks(found, graph):
    """List the tails at vertices that cause nothing across their edge, and the arrowheads at those that do."""
    ends = [(a, found.marks.mark(b, a), b) for e in found.marks.edges for a, b in ((e.a, e.b), (e.b, e.a))]
    return [(a, mark, b) for a, mark, b in ends if mark == ("arrow" if a in graph.ancestors({b}) else "tail")]
