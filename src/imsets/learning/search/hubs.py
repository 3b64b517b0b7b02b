"""Hidden variables with many children.

Such a hub joins all its children to each other and to its parents. Many of those edges are too weak to pay their price,
and a MAG without them has false colliders and false causes. As a vertex of its own, the hub needs one parameter for
each child. So where a graph has a near clique, a hidden vertex is tried in its place. If that pays, the data is
completed with the hidden vertices, as in structural EM (Friedman 1997), and the search is run again on that.
"""

from collections.abc import Iterator

import attrs
import numpy as np

from imsets.algebra.labels import Ground
from imsets.learning.arrays import ByteMatrix, Flags, FloatMatrix
from imsets.learning.margins import Prices
from imsets.learning.margins.gaussian import Gaussian
from imsets.learning.search.chain import Chain
from imsets.learning.search.linear import LinearModel, descendants
from imsets.learning.search.problem import Problem, Progress, unwatched

MAX_VARIABLES = 200
MAX_FITS = 1500
"""The work for each unit of effort, in models fitted."""
STRICTNESS = 0.6, 0.8, 1
"""A vertex joins a near clique if it is adjacent to such a share of it."""
FIRST_CYCLES, FURTHER_CYCLES = 5, 2
"""The independent cycles that a near clique needs to start the search, and then to be tried."""
OVERLAP = 0.7
"""A set that shares so much with one that was tried is passed over."""
FIRST_PATIENCE, PATIENCE = 2, 5
"""The sets to try in vain before any hub is found, and after one is."""
PROMISING, HOPE = 5, 8
"""The single changes to try in each step, and the prices of an edge by which a model worth shaking may lag."""
SHAKES, FINAL_SHAKES = 3, 6
FEWEST_NEIGHBOURS = 4
LEAST_GAIN = 0.5
"""In units of the score. The fits are no more exact than that."""


def edges_of_arrows(arrows: Flags) -> ByteMatrix:
    return (arrows + 2 * arrows.T).astype(np.uint8)


def near_cliques(adjacent: Flags) -> dict[frozenset[int], float]:
    """Grow sets from each edge, by the vertex with the most links into them. Give their cycles, the most first."""
    pairs = np.argwhere(np.triu(adjacent & (adjacent.astype(np.float32) @ adjacent > 1)))
    found: dict[frozenset[int], float] = {}
    for strictness in STRICTNESS if len(pairs) else ():
        inside = np.zeros((len(pairs), len(adjacent)), np.float32)
        np.put_along_axis(inside, pairs, 1, axis=1)
        while True:
            links = (inside @ adjacent + 1e-3 * adjacent.sum(axis=1)) * (1 - inside)
            growing = np.flatnonzero(links.max(axis=1) >= strictness * inside.sum(axis=1))
            if not len(growing):
                break
            inside[growing, links[growing].argmax(axis=1)] = 1
        cycles = (inside @ adjacent * inside).sum(axis=1) / 2 - inside.sum(axis=1) + 1
        for row, count in zip(inside, cycles.tolist(), strict=True):
            found[frozenset(np.flatnonzero(row).tolist())] = count
    ranked = sorted(found, key=found.__getitem__, reverse=True)
    return {members: found[members] for members in ranked if found[members] >= FURTHER_CYCLES}


class Hubs:
    """An iterated local search over DAGs with hidden vertices. Lower costs are better."""

    def __init__(self, margins: Gaussian, random: np.random.Generator, effort: float) -> None:
        self.margins, self.random, self.n = margins, random, len(margins.ground)
        self.price, self.effort = margins.prices.edge, effort
        self.fits, self.most_fits = 0, MAX_FITS * effort

    @classmethod
    def of(cls, problem: Problem, random: np.random.Generator, effort: float) -> "Hubs | None":
        """Return None unless each variable is one Gaussian feature, and heads may be large."""
        margins = problem.margins
        if isinstance(margins, Gaussian) and len(margins.correlation) == problem.n <= MAX_VARIABLES:
            return None if problem.max_head_size else cls(margins, random, effort)
        return None

    def completed(self, complete: FloatMatrix, harshness: float = 1) -> Gaussian:
        """Return the margins of the observed and the hidden vertices together."""
        size = len(complete)
        margins = Gaussian.of(Ground(range(size)), self.margins.rows, complete)
        return attrs.evolve(margins, noise=self._noise(size), prices=Prices.flat(harshness * self.price))

    def _noise(self, size: int) -> FloatMatrix:
        noise = np.ones((size, size))
        noise[: self.n, : self.n] = self.margins.noise
        return noise

    def cost(self, model: LinearModel) -> float:
        return model.deviance + self._price_of(model.arrows)

    def _price_of(self, arrows: Flags) -> float:
        return self.price * float(self._noise(len(arrows))[arrows].sum())

    def fit(self, complete: FloatMatrix, arrows: Flags, to_beat: float = np.inf) -> LinearModel:
        self.fits += 1
        model = LinearModel.regressed(complete, self.n, self.margins.rows, arrows)
        return model.fitted(25 if to_beat == np.inf else 12, to_beat - self._price_of(arrows))

    def _dag(self, complete: FloatMatrix, start: Flags | None = None, harshness: float = 1) -> Flags:
        self.fits += 1
        order = None if start is None else np.argsort(descendants(start).sum(axis=0), kind="stable")
        return np.asarray(Chain(Problem(self.completed(complete, harshness)), self.random).best_dag(order) == 1)

    def _neighbours(self, model: LinearModel, complete: FloatMatrix) -> Iterator[Flags]:
        yield self._dag(complete, model.arrows)
        yield from model.promising_changes(self.price * self._noise(len(complete)), PROMISING)
        for hub in range(self.n, len(complete)):
            if model.arrows[:, hub].any():
                yield _as_root(model.arrows, hub)
        yield self._dag(complete)

    def climb(self, model: LinearModel) -> LinearModel:
        while self.fits < 2 * self.most_fits:
            complete, to_beat = model.completed(), self.cost(model) - LEAST_GAIN
            changed = (arrows for arrows in self._neighbours(model, complete) if (arrows != model.arrows).any())
            fitted = (self.fit(complete, arrows, to_beat) for arrows in changed)
            better = next((other for other in fitted if self.cost(other) < to_beat), None)
            if better is None:
                break
            model = better
        return model

    def _shaken(self, model: LinearModel, hub: int) -> LinearModel:
        """Start again from the strongest edges alone, and perhaps with one hub as a root."""
        complete = model.completed()
        arrows = self._dag(complete, harshness=self.random.choice([3, 10, 30]))
        if self.random.random() < 0.5:
            arrows = _as_root(arrows, hub)
            arrows[hub] |= model.arrows[hub]
        return min(model, self.climb(self.fit(complete, arrows)), key=self.cost)

    def _with_hub(self, model: LinearModel, children: list[int]) -> LinearModel:
        """Put a hidden root in the place of the edges among some vertices. It starts as their first component."""
        complete, size = model.completed(), len(model.arrows)
        among = np.ix_(children, children)
        if self.random.random() < 0.5:  # of what the other vertices leave unexplained, or of the vertices themselves
            precision = np.linalg.inv(complete)[among]
            scale = np.sqrt(precision.diagonal())
            weights = np.linalg.eigh(precision / scale / scale[:, None])[1][:, 0] * scale
        else:
            weights = np.linalg.eigh(complete[among])[1][:, -1]
        loadings = complete[:, children] @ weights
        loadings *= 0.9 / np.sqrt(loadings[children] @ weights)
        arrows, larger = np.pad(model.arrows, (0, 1)), np.eye(size + 1)
        arrows[among], arrows[size, children] = False, True
        larger[:size, :size], larger[size, :size], larger[:size, size] = complete, loadings, loadings
        return self.climb(self.fit(larger, arrows))

    def adapted(self, model: LinearModel) -> LinearModel:
        """Return a model for this data, from one for data like it."""
        moved = LinearModel(self.margins.correlation, model.rows, model.arrows, model.weights, model.errors)
        model = self.climb(self.fit(moved.completed(), model.arrows))
        return self._shaken(model, int(self.random.integers(self.n, len(model.arrows))))

    def search(self, edges: ByteMatrix, progress: Progress = unwatched) -> LinearModel | None:
        """Return a model with hidden vertices that beats the best DAG near a graph, if one is found."""
        if max(near_cliques(edges > 0).values(), default=0) < FIRST_CYCLES:
            return None
        observed = self.margins.correlation
        starts = (self._dag(observed, edges == 1), self._dag(observed))
        best = min((self.fit(observed, arrows) for arrows in starts), key=self.cost)
        tried: list[frozenset[int]] = []
        patience = FIRST_PATIENCE * self.effort
        while patience > 0 and self.fits < self.most_fits:
            cliques = near_cliques((best.arrows | best.arrows.T)[: self.n, : self.n])
            untried = (c for c in cliques if all(len(c & old) < OVERLAP * len(c | old) for old in tried))
            if (clique := next(untried, None)) is None:
                break
            tried.append(clique)
            model, hub = self._with_hub(best, sorted(clique)), len(best.arrows)
            for _ in range(SHAKES):
                if self.cost(model) < self.cost(best) + HOPE * self.price:
                    model = self._shaken(model, hub)
            if self.cost(model) < self.cost(best) - LEAST_GAIN and _is_hub(model.arrows, hub):
                best, patience = model, PATIENCE * self.effort
            else:
                patience -= 1
            progress(min(self.fits / self.most_fits, 1))
        if len(best.arrows) == self.n:
            return None
        for _ in range(FINAL_SHAKES):
            best = self._shaken(best, int(self.random.integers(self.n, len(best.arrows))))
        return best


def _as_root(arrows: Flags, hub: int) -> Flags:
    turned = arrows.copy()
    turned[hub] |= arrows[:, hub]
    turned[:, hub] = False
    return turned


def _is_hub(arrows: Flags, hub: int) -> bool:
    return bool(arrows[hub].sum() >= 2 and (arrows[hub] | arrows[:, hub]).sum() >= FEWEST_NEIGHBOURS)
