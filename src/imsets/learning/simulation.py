"""The simulation of Hu and Evans: random MAGs with linear Gaussian models."""

import attrs
import numpy as np

from imsets.errors import GraphError, InputError
from imsets.graphs.sampling import as_count, random_admg
from imsets.graphs.values import ADMG, PAG, as_admg
from imsets.learning.arrays import FloatMatrix, sample_covariance
from imsets.learning.data import Covariance, ground_of


@attrs.frozen
class Simulation:
    """A true MAG, with the covariance of its model and that of a sample from it."""

    mag: ADMG
    population: Covariance
    sample: Covariance

    def draw(self, rows: int, seed: int = 0) -> FloatMatrix:
        """Return new rows from the model, with a column for each vertex."""
        noise = np.random.default_rng(as_count(seed, "seed")).standard_normal
        shape = as_count(rows, "rows"), len(self.mag.vertices)
        return noise(shape) @ np.linalg.cholesky(self.population.matrix).T


def simulate(
    graph: int | ADMG, *, rows: int = 5000, degree: float = 3, directed: float = 0.8, seed: int = 0
) -> Simulation:
    """Give a linear Gaussian model to the MAG of a graph, or of a random ADMG on the vertices 0..n−1 given n.

    The random ADMG has the average degree `degree`, and each edge is directed with probability `directed`. The weights
    of the MAG's edges are uniform on ±[0.1, 1]. An error's variance is the sum of the sizes of its covariances, plus a
    number from [0.5, 1.5].

    >>> case = simulate(10, seed=1)
    >>> case.mag.is_mag(), case.sample.rows
    (True, 5000)
    """
    random = np.random.default_rng(as_count(seed, "seed"))
    if not isinstance(graph, ADMG):
        n = len(ground_of(None, as_count(graph, "the number of vertices")))
        graph = random_admg(n, degree=degree, directed=directed, seed=seed).relabel({v + 1: v for v in range(n)})
    mag = as_admg(graph).to_mag()
    n = len(ground_of(mag.vertices, len(mag.vertices)))
    weights, errors = np.zeros((n, n)), np.zeros((n, n))
    for matrix, edges in ((weights, mag.bits.directed), (errors, mag.bits.bidirected)):
        for a, b in edges:
            matrix[b, a] = random.uniform(0.1, 1) * random.choice([-1, 1])
    errors += errors.T
    errors += np.diag(abs(errors).sum(axis=1) + random.uniform(0.5, 1.5, n))
    root = np.linalg.solve(np.eye(n) - weights, np.linalg.cholesky(errors))
    population = Covariance(root @ root.T, rows, mag.vertices)
    return Simulation(mag, population, Covariance(sample_covariance(root, population.rows, random), rows, mag.vertices))


def mark_errors(found: PAG, truth: PAG) -> int:
    """Count the entries in which the mark matrices of two PAGs differ. A wrong adjacency counts twice.

    >>> mark_errors(PAG.parse("a o-o b o-o c"), PAG.parse("a o-> b <-o c"))
    2
    """
    if not (isinstance(found, PAG) and isinstance(truth, PAG)):
        raise InputError("expected two PAGs; a graph gives its own with to_pag()")
    if set(found.vertices) != set(truth.vertices):
        raise GraphError("the two PAGs must have the same vertices")
    first, second = (
        {(e.a, e.b): e.at_b for edge in pag.marked_edges() for e in (edge, edge.reversed())} for pag in (found, truth)
    )
    return sum(first.get(pair) != second.get(pair) for pair in {*first, *second})
