"""The kernel's MAG, as Python sees it. A graph passes between them as a matrix of edges."""

from collections.abc import Sequence

import numpy as np

from imsets.bits.graph import BitGraph
from imsets.learning.arrays import ByteMatrix, Integers
from imsets.learning.constraints import Constraints
from imsets.learning.margins import Margins
from imsets.learning.search.kernel import jobs
from imsets.learning.search.kernel.costs import new_costs, new_memo
from imsets.learning.search.kernel.district import new_district
from imsets.learning.search.kernel.mag import BACKWARD, BOTH, FORWARD, new_mag, new_set
from imsets.learning.search.kernel.moves import Walk
from imsets.learning.search.kernel.order import OrderSearch, new_families
from imsets.learning.search.kernel.rules import Rules
from imsets.learning.search.kernel.state import State
from imsets.learning.search.problem import WORTH_TRYING, Problem

PROHIBITIVE = 1e18
"""A fine that no score makes up for."""
MOST_FOR_PAIRS = 40
"""Trying each pair of parents takes n³/6 entropies. On more variables that would outweigh the rest of a search."""


def graph_of(edges: ByteMatrix) -> BitGraph:
    sources, targets = np.nonzero(edges & FORWARD)
    pairs = list(zip(sources.tolist(), targets.tolist(), (edges[sources, targets] == BOTH).tolist(), strict=True))
    directed = [(a, b) for a, b, both in pairs if not both]
    return BitGraph(len(edges), directed, [(a, b) for a, b, both in pairs if both and a < b])


def edges_of(graph: BitGraph) -> ByteMatrix:
    edges = np.zeros((graph.n, graph.n), np.uint8)
    for pairs, kinds in ((graph.directed, (FORWARD, BACKWARD)), (graph.bidirected, (BOTH, BOTH))):
        for a, b in pairs:
            edges[a, b], edges[b, a] = kinds
    return edges


def _rules(known: Constraints | None, n: int) -> Rules:
    def rows(masks: Sequence[int]) -> ByteMatrix:
        size = 8 * (n // 64 + 1)
        return np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in masks), np.uint8).reshape(n, size)

    def matrix(masks: Sequence[int]) -> ByteMatrix:
        return np.unpackbits(rows(masks), axis=1, count=n, bitorder="little").T

    rules = known or Constraints([0] * n, [0] * n, [0] * n, BitGraph(n, (), ()))
    return Rules(
        any=known is not None,
        forbidden=matrix(rules.forbidden),
        apart=matrix(rules.apart),
        required=matrix(rules.required.parents),
        required_count=np.array([parents.bit_count() for parents in rules.required.parents]),
        later=rows(rules.later).view("<i8"),
    )


class Chain:
    """A MAG and its score, at first with no edges."""

    def __init__(self, problem: Problem, random: np.random.Generator) -> None:
        n, margins, self.random = problem.n, problem.margins, random
        self.state = state = State(
            mag=new_mag(n, random),
            costs=new_costs(margins, problem.tolerance, random),
            district=new_district(n, problem.max_head_size or n, problem.guard, margins.pairs_suffice),
            rules=_rules(problem.constraints, n),
            surcharge=np.zeros(10 * n),
            fine=PROHIBITIVE,
            share=np.zeros(n),
            broken=np.zeros(n, np.int64),
            rescored=new_set(n),
        )
        self.walk = Walk(
            state=state,
            random=int(random.integers(2**63)),
            slack=(1 - WORTH_TRYING) * margins.pair_prices,
            gains=new_memo(max(2**11, 20 * n * n)),
            ends=new_set(n),
            candidates=np.empty(n * n, np.int64),
        )
        self.orders = OrderSearch(
            costs=state.costs,
            barred=np.zeros((n, n), np.uint8),
            required=state.rules.required,
            precedes=np.zeros((n, n), np.uint8),
            tries_pairs=not margins.pairs_suffice and n <= MOST_FOR_PAIRS,
            order=np.arange(n),
            now=new_families(n),
            other=new_families(n),
            trial=new_families(n),
        )
        self.precedence = problem.constraints.precedence() if problem.constraints else []
        for pair in self.precedence:
            self.orders.precedes[pair] = 1
        self.margins, self.score = margins, -np.inf  # the kernel reads the margins' arrays, so they must live on

    @property
    def edges(self) -> ByteMatrix:
        return self.state.mag.edge.copy()

    def _run(self, job: int, edges: ByteMatrix, work: float = 0, hot: float = 0, cold: float = 0) -> float:
        return jobs.compiled()(job, self.walk, self.orders, edges, int(work), hot, cold)

    def best_dag(self, order: Sequence[int] | Integers | None = None, obedient: bool = True) -> ByteMatrix:
        """Return the DAG that the order search finds from an order, or a random one.

        It has the required edges and keeps to the tiers. Unless it is `obedient`, it may have forbidden edges.
        """
        rules, n = self.state.rules, self.state.mag.n
        start = self.random.permutation(n) if order is None else np.array(order)
        if self.precedence:
            rank = start.argsort().tolist()
            start = start[BitGraph(n, [(rank[a], rank[b]) for a, b in self.precedence], ()).order]
        self.orders.order[:], self.orders.barred[:] = start, (rules.forbidden | rules.apart) * obedient
        self._run(jobs.ORDER, dag := np.zeros((n, n), np.uint8))
        return dag

    def load(self, edges: ByteMatrix) -> None:
        self.score = self._run(jobs.LOAD, edges)

    def merge(self, edges: ByteMatrix, score: float) -> None:
        """Take the better parts of another graph, and all of it if that is better still."""
        self.score = self._run(jobs.MERGE, edges)
        if self.score < score - self.state.costs.tolerance:
            self.load(edges)

    def anneal(self, work: float, hot: float, cold: float, compound: float, confounding: float = 0) -> None:
        self.walk.compound, self.walk.confounding = compound, confounding
        self.score = self._run(jobs.ANNEAL, self.state.mag.edge, work, hot, cold)

    def set_fine(self, fine: float) -> None:
        """Charge this for each broken rule. The gains of earlier moves no longer hold."""
        self.state.fine, self.walk.era = fine, int(self.random.integers(2**63))


def first_dag(margins: Margins) -> BitGraph:
    """Return a DAG that fits well, quickly, and the same one whatever the order of the variables."""
    order = margins.canonical_order()
    dag = graph_of(Chain(Problem(margins.reordered(order)), np.random.default_rng(0)).best_dag())
    return BitGraph(dag.n, [(order[a], order[b]) for a, b in dag.directed], ())
