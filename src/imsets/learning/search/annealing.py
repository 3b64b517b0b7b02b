"""Annealing over MAGs.

A search over orders gives a DAG, and annealing turns it into a MAG. A few such rounds are combined, each keeping the
better parts of the one before. Then the chain runs on at about the temperature of the posterior, and the answer is the
graph visited whose PAG is nearest to those of all the others. Its marks are wrong less often than the top scorer's.
"""

import numpy as np

from imsets.bits.graph import BitGraph
from imsets.learning.arrays import ByteMatrix, Floats
from imsets.learning.search.chain import PROHIBITIVE, Chain, graph_of
from imsets.learning.search.medoid import Visited, is_plain, medoid
from imsets.learning.search.problem import Problem, Progress, unwatched

ROUNDS = 4
# Work is counted in operations and not in seconds, so that a seed fixes the result. These are for each unit of size.
ROUND_WORK, SAMPLE_WORK = 60, 19
SMALLEST_SIZE = 300
FEW = 300
# Rounds are added if the average degree is above DENSE, or if independent rounds fall short of the best score by more
# than FAR on average, until CONFIRMATIONS of them come within NEAR. FAR and NEAR are in prices of an edge.
DENSE, FAR, NEAR, CONFIRMATIONS = 4, 5, 0.1, 12
# Temperatures, as shares of the price of an edge: for a new DAG, for the best graph so far, and at the end.
WARM, HOT, COLD = 0.2, 0.5, 0.05
CONFOUNDING = 0.01
"""The share of the moves that give a near clique a hidden cause."""
PRIOR_BIDIRECTED, PRIOR_DIRECTED = 1.5, 5
"""A beta prior on the share of the edges that are bidirected. The first costs most, and many cost little more."""

# Each of these is for a problem's `doubt` of 0 and of 1.
SAMPLES = 14, 50
TEMPERATURE = 1.7, 2.6
"""For sampling, in units of the score, where 2 would be the posterior."""
CIRCLE_WEIGHT = 0.1, 0.2
"""The logarithm of the weight that a sample gains for each circle."""
SHORT_WALK = 3
SMALL = 5, 10
SMALL_TEMPERATURE = 1.2
"""Between these numbers of variables the sampling warms up to the above. On few, a class with an edge too many has so
many more members that it would outweigh the true one."""


def _surcharges(edges: float, count: int) -> Floats:
    before = np.arange(count - 1)
    directed = min(edges - 3.5, PRIOR_DIRECTED)  # three edges are the fewest that can show a hidden cause
    odds = (edges - 1 - before + directed) / (before + PRIOR_BIDIRECTED)
    return np.append(0, np.cumsum(2 * np.log(np.maximum(odds, 1))))


class Annealing:
    """The best graph so far, which obeys the knowledge, and the chain that tries to better it."""

    def __init__(self, problem: Problem, random: np.random.Generator, start: ByteMatrix | None = None) -> None:
        self.problem, self.chain = problem, Chain(problem, random)
        n, chain = problem.n, self.chain
        self.best = chain.best_dag(None if start is None else graph_of(start).order)
        self.start = self.best if start is None else start
        if start is None and problem.constraints:
            self.start = chain.best_dag(obedient=False)
        self.degree = np.count_nonzero(self.start) / n
        crowding = min(max(self.degree / 3.5, 1), 3) ** 2
        self.size = max(n * min(n * max(1, n / 25), 600) * crowding, SMALLEST_SIZE)
        self.rounds = 0
        self.independent: list[float] = []  # the scores that the rounds from a new order reached by themselves
        chain.state.surcharge[:] = _surcharges(n * self.degree / 2, len(chain.state.surcharge))
        chain.load(self.best)
        self.score = chain.score
        if start is not None:
            chain.load(start)
            self._keep_better_parts()

    def _keep_better_parts(self) -> None:
        self.chain.merge(self.best, self.score)
        self.best, self.score = self.chain.edges, self.chain.score

    def _new_order(self) -> list[int] | None:
        """None is a random one. No move turns a long chain of edges round, so once try a plain graph's backwards."""
        return best.order[::-1] if self.rounds == 2 and is_plain(best := graph_of(self.best)) else None

    def _round(self) -> None:
        """Every second round starts from a new order. Knowledge could wall it in, so at first it only pays a fine."""
        chain, price, work = self.chain, self.problem.price, self.size * ROUND_WORK
        is_new = self.rounds % 2 == 0
        if is_new:
            start = chain.best_dag(self._new_order(), obedient=self.rounds % 4 == 2) if self.rounds else self.start
            chain.load(start)
        heat = price * (WARM if is_new else HOT)
        if self.problem.constraints:
            chain.set_fine(price)
            chain.anneal(work, heat, heat := price * WARM, compound=0.9)
            chain.set_fine(PROHIBITIVE)
        chain.anneal(work, heat, price * COLD, compound=0.9, confounding=CONFOUNDING)
        self.independent += [chain.score] * is_new
        self._keep_better_parts()
        self.rounds += 1

    def _in_doubt(self) -> bool:
        shortfalls = (self.score - np.array(self.independent)) / self.problem.price
        rugged = np.count_nonzero(self.best) > DENSE * self.problem.n or shortfalls.mean() > FAR
        return bool(rugged and (shortfalls < NEAR).sum() < CONFIRMATIONS)

    def planned_rounds(self, effort: float) -> int:
        """Few variables leave time for more. So do dear entropies: the first rounds leave most of them remembered."""
        times = max(self.problem.margins.dearness**0.5, min(FEW / self.problem.n**2, 2 * self.degree))
        return max(1, round(ROUNDS * effort * times))

    def climb(self, rounds: int, extra_work: float = 0, progress: Progress = unwatched) -> None:
        """Run so many rounds, and more for up to the extra work if the data is dense or ambiguous."""
        most = rounds + int(extra_work / (self.size * ROUND_WORK))
        while self.rounds < rounds or (self.rounds < most and self._in_doubt()):
            self._round()
            progress((min(self.rounds / rounds, 1) + self.rounds / most) / 2)

    def most_central(self, effort: float, progress: Progress = unwatched) -> BitGraph:
        """Sample graphs round the best, and return the one whose PAG has the fewest differences from all of theirs."""
        chain, problem = self.chain, self.problem
        count, heat, weight = (np.interp(problem.doubt, (0, 1), ends) for ends in (SAMPLES, TEMPERATURE, CIRCLE_WEIGHT))
        heat, weight = (np.interp(problem.n, SMALL, ends) for ends in ((SMALL_TEMPERATURE, heat), (0, weight)))
        # Where rounds were added the chain mixes slowly, and short walks from the best graph vary less than a long one.
        is_rugged = self.rounds > self.planned_rounds(effort)
        samples = SAMPLES[1] if is_rugged else round(count)
        # Equivalent graphs have one skeleton and one cost, and need their PAG only once.
        classes: dict[tuple[int, bytes], Visited] = {}
        for done in range(samples + 1):
            if done:
                chain.anneal(self.size * SAMPLE_WORK * effort, heat, heat, compound=0.3)
            edges = chain.edges
            key = round(chain.state.total / (100 * problem.tolerance)), (edges > 0).tobytes()
            if key not in classes:
                classes[key] = Visited(graph_of(edges), chain.score)
            classes[key].count += 1
            if is_rugged and done % SHORT_WALK == 0:
                chain.load(self.best)
            progress(done / samples)
        return medoid(list(classes.values()), float(weight))
