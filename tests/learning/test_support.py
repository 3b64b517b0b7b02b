"""How far to believe a result."""

import numpy as np
import pytest

from imsets.learning import Covariance, learn, simulate
from imsets.learning.result import FIRM
from tests.benchmarks import learning_cases
from tests.learning.models import METHODS, linear_rows


@pytest.mark.parametrize("method", METHODS)
def test_a_clear_cause_is_firm(method):
    found = learn(linear_rows("a -> c <- b, c -> d"), method=method)
    assert found.causes == (("c", "d"),) and min(found.support.values()) >= FIRM
    assert dict(found.marks.support) == found.support and len(found.support) == 6


def test_a_cause_that_rests_on_a_weak_edge_is_not_firm():
    # The edge from b only just pays its price, so about half of the resamples lose it.
    root = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [1, 0.103, 1, 0], [1, 0.103, 1, 1]])
    runs = [learn(Covariance(root @ root.T, 800, ["a", "b", "c", "d"]), seed=seed) for seed in range(10)]
    kept = [found for found in runs if str(found.pag) == "c -> d, a o-> c, b o-> c"]
    assert len(kept) >= 5 and np.mean([found.support["d", "c"] for found in kept]) < FIRM
    assert sum(not found.causes for found in kept) > len(kept) / 2


def test_firm_causes_are_false_less_often_when_hubs_are_hidden():
    every, firm = [], []
    for seed in range(3):
        case = learning_cases.hidden_hubs("dense", seed, rows=500)
        found = learn(case.in_memory(), effort=0.1)
        every += [case.ancestor[pair] for pair in found.pag.directed]
        firm += [case.ancestor[pair] for pair in found.causes]
    assert len(firm) >= 5 and 1 - np.mean(firm) < 0.6 * (1 - np.mean(every))


def test_marks_on_which_seeds_disagree_have_less_support():
    data = simulate(12, degree=6, rows=200, seed=2).sample
    first, *others = (learn(data, seed=seed, effort=0.2) for seed in range(6))
    agreed = {pair: all(other.pag.mark(*pair) == first.pag.mark(*pair) for other in others) for pair in first.support}
    firm, shaky = ([first.support[pair] for pair in agreed if agreed[pair] is side] for side in (True, False))
    assert np.mean(shaky) < FIRM < np.mean(firm)


def test_bootstrap_tells_firm_edges_from_weak_ones():
    x, y, z = np.linalg.qr(np.random.default_rng(0).normal(size=(400, 3)))[0].T
    found = learn({"x": x, "y": y + x, "z": z + 0.09 * (x + y)}, bootstrap=40)
    pairs = {(pair.a, pair.b): pair for pair in found.stability}
    assert pairs["x", "y"].adjacent == 1 and 0.1 < pairs["y", "z"].adjacent < 0.9
