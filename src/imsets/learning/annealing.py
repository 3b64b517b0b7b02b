"""The default search.

A search over orders gives a DAG, and annealing turns it into a MAG. A few such rounds are combined, each keeping the
better parts of the one before. Then the chain runs on at about the temperature of the posterior, and the answer is the
graph visited whose PAG is nearest to those of all the others. Its marks are wrong less often than the top scorer's.
"""

import mmap
from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from imsets.bits.graph import BitGraph
from imsets.bits.pag import pag_of
from imsets.bits.sets import members
from imsets.learning.data import MAX_VARIABLES, Covariance, Distribution, Floats, Integers
from imsets.learning.kernel import moves
from imsets.learning.kernel.state import BACKWARD, BOTH, FORWARD, MAX_CACHE_BITS, NONE, STATE
from imsets.learning.problem import Problem, Report

ROUNDS, SAMPLES = 4, 20
RUGGED_SAMPLES, RUGGED_WALK = 80, 2
# Work is counted in operations and not in seconds, so that a seed fixes the result. These are for each unit of size.
ROUND_WORK, SAMPLE_WORK = 60, 19
EXTRA_WORK = 5_000_000
"""The most work, in all, for the rounds that are added on dense or ambiguous data."""
# Rounds are added if the average degree is above DENSE, or if independent rounds fall short of the best score by more
# than FAR on average, until CONFIRMATIONS of them come within NEAR. FAR and NEAR are in prices of a parameter.
DENSE, FAR, NEAR, CONFIRMATIONS = 4, 5, 0.1, 25
# Temperatures, as shares of the price of a parameter: for a new DAG, for the best graph so far, and at the end.
WARM, HOT, COLD = 0.2, 0.5, 0.05
SAMPLING_TEMPERATURE = 1.7
"""In units of the score, where 2 would be the posterior."""
PRIOR_BIDIRECTED, PRIOR_DIRECTED = 1.5, 4
"""A beta prior on the share of the edges that are bidirected. The first costs most, and many cost little more."""


@cache
def _keys() -> Any:
    return np.random.default_rng(0).integers(2**64, size=(6, MAX_VARIABLES), dtype=np.uint64) | np.uint64(1)


def _cells(data: Distribution) -> Integers:
    """Lay discrete data out for the kernel. Probabilities become counts out of 2^52."""
    n, distinct = data._cells.shape
    cells = np.zeros((n + 3, max(distinct, 4096)), np.int64)
    cells[:n, :distinct] = data._cells
    cells[n, :distinct] = np.rint(data._weights * 2.0**52)
    return cells


class Chain:
    """A MAG in the kernel's record, at first with no edges."""

    def __init__(self, problem: Problem, random: np.random.Generator) -> None:
        self.kernel = moves.compiled()
        self.n, data = problem.n, problem.data
        # The record has room for the most variables. Only the pages that are touched take memory.
        s: Any = np.frombuffer(mmap.mmap(-1, STATE.itemsize, access=mmap.ACCESS_COPY), STATE)[0]
        self.state, n, vertices = s, self.n, np.arange(self.n)
        s["n"], s["words"], s["rows"], s["keys"] = n, n // 64 + 1, data.rows, _keys()
        s["price"], s["tolerance"] = problem.price, problem.tolerance
        s["guard"], s["max_head_size"] = problem.guard, problem.max_head_size
        s["random"] = random.integers(1, 2**63)
        cache_bits = max(15, (100 * n * n).bit_length() - 1)
        if isinstance(data, Covariance):
            s["correlation"][:n, :n] = data._correlation
            self.cells = np.zeros((1, 1), np.int64)
        else:
            self.cells = _cells(data)
            s["distinct_rows"], s["total_count"] = len(data._weights), self.cells[n].sum()
            s["levels"][:n] = [len(levels) for levels in data._levels]
            cache_bits += 3  # an entropy is dear
        s["shift"] = 64 - min(cache_bits, MAX_CACHE_BITS)
        s["ancestors"][vertices, vertices >> 6] = 1 << (vertices & 63)
        s["stale"][:n], s["is_stale"][:n], s["stale_count"] = vertices, 1, n
        self._constrain(problem)

    def _constrain(self, problem: Problem) -> None:
        s, n, known = self.state, self.n, problem.constraints
        allowed = s["allowed"][:n, :n]
        allowed[:] = 0b1111
        for b in range(n):
            if known.barred[b]:
                allowed[members(known.barred[b]), b] &= 0b1111 ^ 1 << int(FORWARD)
                allowed[b, members(known.barred[b])] &= 0b1111 ^ 1 << int(BACKWARD)
                allowed[b, members(known.apart[b])] = 1 << NONE
            if known.later[b]:
                s["tiered"][b] = 1
                s["later"][b] = np.frombuffer(known.later[b].to_bytes(s["later"][b].nbytes, "little"), "<i8")
        for a, b in known.required.directed:
            allowed[a, b], allowed[b, a] = 1 << FORWARD, 1 << BACKWARD
        for a, b in known.precedence:
            s["precedes"][a, b] = 1
        self.precedence = known.precedence

    @property
    def score(self) -> float:
        return float(self.state["score"])

    @property
    def edges(self) -> Integers:
        return np.array(self.state["edge"][: self.n, : self.n])

    def _run(self, job: int, work: int = 0, hot: float = 0.0, cold: float = 0.0) -> None:
        self.kernel(self.state, self.cells, job, work, hot, cold)

    def restart(self, random: np.random.Generator) -> None:
        """Move to the DAG that the order search finds from a random order."""
        order = random.permutation(self.n)
        if self.precedence:
            rank = order.argsort().tolist()
            order = order[BitGraph(self.n, [(rank[a], rank[b]) for a, b in self.precedence], ()).order]
        self.state["order"][: self.n] = order
        self._run(moves.ORDER)
        self._run(moves.LOAD)

    def expect(self, edges: int) -> None:
        """Set the prior on the number of bidirected edges, for a graph with about this many edges in all."""
        before = np.arange(MAX_VARIABLES - 1)
        odds = (edges - before + PRIOR_DIRECTED) / (before + PRIOR_BIDIRECTED)
        self.state["surcharge"][1:] = np.cumsum(2 * np.log(np.maximum(odds, 1)))

    def load(self, edges: Integers) -> None:
        self.state["target"][: self.n, : self.n] = edges
        self._run(moves.LOAD)

    def merge(self, edges: Integers, score: float) -> None:
        """Take the better parts of another graph, and all of it if that is better still."""
        self.state["target"][: self.n, : self.n] = edges
        self._run(moves.MERGE)
        if self.score < score - self.state["tolerance"]:
            self._run(moves.LOAD)

    def anneal(self, work: int, hot: float, cold: float, compound: float) -> None:
        self.state["compound"] = compound
        self._run(moves.ANNEAL, work, hot, cold)


def graph_of(edges: Integers) -> BitGraph:
    pairs = [(a, b, edges[a, b]) for a, b in np.argwhere(edges & FORWARD).tolist()]
    directed = [(a, b) for a, b, kind in pairs if kind == FORWARD]
    return BitGraph(len(edges), directed, [(a, b) for a, b, kind in pairs if kind == BOTH and a < b])


def _marks(graph: BitGraph) -> int:
    """Return the PAG as one integer, in which each entry of the mark matrix that differs changes two bits."""
    pag, n, packed = pag_of(graph), graph.n, 0
    for v in range(n):
        for part in (~pag.adjacent[v], pag.circles[v], pag.into[v], pag.children[v]):
            packed = packed << n | part & graph.everything
    return packed


def _most_central(visits: list[Integers]) -> BitGraph:
    """Return the first of the graphs whose PAG has the fewest differences from the PAGs of all."""
    graphs: dict[int, BitGraph] = {}
    counts: Counter[int] = Counter()
    classes: dict[bytes, int] = {}
    for edges in visits:
        if (key := edges.tobytes()) not in classes:
            classes[key] = _marks(graph := graph_of(edges))
            graphs.setdefault(classes[key], graph)
        counts[classes[key]] += 1
    return graphs[min(graphs, key=lambda marks: sum(k * (marks ^ other).bit_count() for other, k in counts.items()))]


def _in_doubt(shortfalls: Floats, degree: float) -> bool:
    """Say whether to add a round, given how far each independent round fell short of the best score."""
    rugged = degree > DENSE or shortfalls.mean() > FAR
    return bool(rugged and (shortfalls < NEAR).sum() < CONFIRMATIONS)


def anneal(problem: Problem, random: np.random.Generator, effort: float, report: Report) -> BitGraph:
    n, price, chain = problem.n, problem.price, Chain(problem, random)
    chain.restart(random)
    degree = chain.state["degree"][:n].mean()
    chain.expect(round(n * degree / 2))
    crowding = min(max(degree / 3.5, 1), 3) ** 2
    size = max(n * min(n * max(1, n / 25), 600) * crowding, 300)
    rounds = max(1, round(ROUNDS * effort * max(1, min(300 / n**2, 2 * degree))))  # few variables leave time for more
    work = int(size * ROUND_WORK)
    most = rounds + int(EXTRA_WORK * effort / work)
    best, best_score = chain.edges, chain.score
    independent: list[float] = []  # the scores that the rounds from a new order reached by themselves
    for done in range(most):
        if done >= rounds and not _in_doubt((best_score - np.array(independent)) / price, (best > 0).sum() / n):
            break
        if done and done % 2 == 0:
            chain.restart(random)
        chain.anneal(work, price * (HOT if done % 2 else WARM), price * COLD, compound=0.9)
        if done % 2 == 0:
            independent.append(chain.score)
        chain.merge(best, best_score)
        best, best_score = chain.edges, chain.score
        report(0.3 * min((done + 1) / rounds, 1) + 0.3 * (done + 1) / most)

    visits = [best]
    first_with: dict[tuple[int, bytes], Integers] = {}
    # Where rounds were added the chain mixes slowly, and short walks from the best graph vary less than a long one.
    samples, walk = (RUGGED_SAMPLES, RUGGED_WALK) if done > rounds else (SAMPLES, SAMPLES)
    for done in range(samples):
        if done and done % walk == 0:
            chain.load(best)
        chain.anneal(int(size * SAMPLE_WORK * effort), SAMPLING_TEMPERATURE, SAMPLING_TEMPERATURE, compound=0.3)
        # Equivalent graphs have one skeleton and one score, and need their PAG only once.
        fit = round((chain.score + chain.state["charged"]) / (100 * problem.tolerance))
        edges = chain.edges
        visits.append(first_with.setdefault((fit, (edges > 0).tobytes()), edges))
        report(0.6 + 0.4 * (done + 1) / samples)
    return _most_central(visits)
