"""The compiled search against the definitions."""

import signal

import attrs
import numpy as np
import pytest

from imsets import ADMG, CI
from imsets.bits.models import imset_of
from imsets.bits.sets import members
from imsets.graphs.sampling import random_mag
from imsets.learning import Distribution, learn, score, simulate
from imsets.learning.margins import Prices, interaction
from imsets.learning.pairwise import pairwise_triples
from imsets.learning.search.chain import Chain, edges_of, graph_of
from imsets.learning.search.problem import Problem
from imsets.learning.treatment.choice import choose
from imsets.learning.treatment.sample import treat
from tests.learning.models import cycle, hidden_cause_model


def margins_of(data, price=0):
    kind = "discrete" if isinstance(data, np.ndarray) else None
    return attrs.evolve(treat(choose(data), kind).margins, prices=Prices.flat(price))


def chain_on(margins, guard=False, max_head_size=None):
    return Chain(Problem(margins, None, max_head_size, guard), np.random.default_rng(0))


def kernel_score(margins, mag, guard):
    chain = chain_on(margins, guard)
    chain.load(edges_of(mag.bits))
    return chain.score


def by_heads(margins, graph):
    """Return minus Σ_{heads H} Σ_{W⊆H} (−1)^|H∖W| cost(W ∪ tail(H))."""
    heads = (head for found in graph.heads(graph.order) for head in found)
    return -sum(interaction(margins.cost, head, tail) for head, tail, _ in heads)


@pytest.mark.parametrize(("n", "discrete"), [(7, False), (70, False), (130, False), (7, True)])
def test_the_running_score_is_the_sum_over_heads(n, discrete):
    case = simulate(n, directed=0.6, rows=3000, seed=n)
    margins = margins_of(case.draw(300).round().clip(-3, 3), 0.005) if discrete else margins_of(case.sample, 4)
    chain, bidirected = chain_on(margins, max_head_size=4), 0
    chain.load(chain.best_dag())
    for _ in range(6):
        chain.anneal(1000 * n, 30.0 if discrete else 3.0, 3.0, 0.5, confounding=0.05)
        graph = graph_of(chain.edges)
        assert ADMG.from_bits(margins.ground, graph.directed, graph.bidirected).is_mag()
        assert chain.score == pytest.approx(by_heads(margins, graph), abs=1e-5)
        bidirected += len(graph.bidirected)
    assert bidirected


def test_flat_prices_on_tables_give_the_score():
    rows = np.random.default_rng(0).integers(10, size=(400, 7))  # the star has too many cells to lay out
    for graph in ADMG(range(7), [(v, 6) for v in range(6)]), ADMG(range(7), [(0, 1), (3, 2)], [(1, 2), (5, 6)]):
        expected = score(graph, rows) + 7 * 9 * np.log(400)  # no search pays for single variables
        assert kernel_score(margins_of(rows, np.log(400)), graph, False) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_pairwise_property_holds_and_parts_each_pair_once(seed):
    mag = random_mag(8, directed=0.3, seed=seed)
    triples = list(pairwise_triples(mag.bits))
    assert all(mag.m_separated(CI.from_bits(mag.ground, *triple)) for triple in triples)
    pairs = [v | 1 << b for v, others, _ in triples for b in members(others)]
    assert len(pairs) == len(set(pairs)) == 28 - len(mag.directed + mag.bidirected)


def test_the_guard_is_the_pairwise_score():
    losses = []
    for seed in range(60):
        margins, mag = margins_of(simulate(7, seed=seed).sample), random_mag(7, directed=0.2, seed=seed)
        if len(mag.districts()) == 1:  # the kernel orders a district by the number of ancestors
            ranked = sorted(mag.vertices, key=lambda v, mag=mag: len(mag.ancestors({v})))
            mag = mag.relabel({v: place for place, v in enumerate(ranked)})
            mag = ADMG(range(7), mag.directed, mag.bidirected)
            imset = imset_of((1, triple) for triple in pairwise_triples(mag.bits))
            pairwise = sum(value * margins.cost(mask) for mask, value in imset.items()) - margins.cost(127)
            plain = kernel_score(margins, mag, False)
            assert kernel_score(margins, mag, True) == pytest.approx(min(plain, pairwise), abs=1e-5)
            losses.append(plain - pairwise)
    assert max(losses) > 1 and len(losses) > 10


def fooling_distribution():
    """Each variable is a vertex of the 5-cycle together with one shared coin, so no two are independent.

    The 5-cycle's standard imset represents only its conditional independences, and those all hold.
    """
    table = np.zeros((4,) * 5)
    for half in (slice(0, 2), slice(2, 4)):
        table[(half,) * 5] = hidden_cause_model(cycle(5), 1) / 2
    return Distribution(table, rows=10**9)


def test_the_guard_is_not_fooled():
    data = fooling_distribution()
    saturated = ADMG(range(5), [(a, b) for b in range(5) for a in range(b)])
    assert score(cycle(5), data, plain=True) > score(saturated, data) > score(cycle(5), data) + 1e8

    def misfit(graph):
        return score(saturated, data, penalty=0) - score(graph, data, penalty=0)

    for guard in (False, True):  # started at the 5-cycle, only a guarded search leaves it
        chain = chain_on(margins_of(data, 20), guard)
        chain.load(edges_of(cycle(5).bits))
        chain.anneal(50_000, 10.0, 1.0, 0.9)
        end = graph_of(chain.edges)
        assert (misfit(ADMG(range(5), end.directed, end.bidirected)) < 1e4) == guard
    assert misfit(learn(data).mag) < 1e4
    assert misfit(learn(data, method="greedy", max_head_size=5, t=2).mag) < 1e4


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_signal_stops_the_compiled_loop():
    chain = chain_on(margins_of(simulate(10).sample, 8))
    chain.load(chain.best_dag())
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            chain.anneal(10**9, 1.0, 1.0, 0.5)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert chain.state.costs.work < 10**9 / 2
