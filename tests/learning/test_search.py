"""The two searches, and the kernel against the definitions."""

import pickle
import signal

import numpy as np
import pytest

from imsets import ADMG, InputError, LimitError
from imsets.graphs.sampling import random_mag
from imsets.learning import Covariance, Distribution, Knowledge, learn, mark_errors, score, simulate
from imsets.learning.annealing import Chain, graph_of
from imsets.learning.knowledge import Constraints
from imsets.learning.problem import Problem
from imsets.learning.scoring import score_of
from imsets.learning.table import prepare
from tests.learning.test_score import hidden_cause_model

METHODS = ["anneal", "greedy"]


def cycle(n):
    return ADMG(range(n), (), [(v, (v + 1) % n) for v in range(n)])


def chain_on(data, penalty=1, guard=False):
    known = Constraints(Knowledge(), data.ground, data.vertices)
    return Chain(Problem(data, known, penalty, 10, guard), np.random.default_rng(0))


def edges_of(mag):
    edges = np.zeros((len(mag.vertices),) * 2, int)
    for pairs, kinds in ((mag.bits.directed, (1, 2)), (mag.bits.bidirected, (3, 3))):
        for a, b in pairs:
            edges[a, b], edges[b, a] = kinds
    return edges


def kernel_score(data, mag, guard):
    chain = chain_on(data, guard=guard)
    chain.load(edges_of(mag))
    return chain.score


@pytest.mark.parametrize(("n", "discrete"), [(7, False), (70, False), (130, False), (7, True)])
def test_the_running_score_is_the_score(n, discrete):
    case = simulate(n, directed=0.6, rows=3000, seed=n)
    data = prepare(case.draw(300).round().clip(-3, 3)).data if discrete else case.sample
    chain, offsets, bidirected = chain_on(data, penalty=0.001 if discrete else 0.5), [], 0
    chain.restart(np.random.default_rng(0))
    for _ in range(12):
        chain.anneal(3000 * n, 30.0 if discrete else 3.0, 3.0, 0.5)
        graph = graph_of(chain.edges)
        assert ADMG.from_bits(data.ground, graph.directed, graph.bidirected).is_mag()
        offsets.append(chain.score - score_of(graph, data, 0.001 if discrete else 0.5))
        bidirected += len(graph.bidirected)
    assert bidirected and np.ptp(offsets) < 1e-6


def test_the_kernel_counts_cells_that_are_too_many_to_lay_out():
    data = prepare(np.random.default_rng(0).integers(10, size=(400, 7))).data
    star = ADMG(range(7), [(v, 6) for v in range(6)])
    assert kernel_score(data, star, False) == pytest.approx(score(star, data), abs=1e-4)


def test_the_kernels_guard_is_the_refined_score():
    losses = []
    for seed in range(40):
        data, mag = simulate(7, seed=seed).sample, random_mag(7, directed=0.2, seed=seed).relabel({7: 0})
        mag = ADMG(range(7), mag.directed, mag.bidirected)
        if len(mag.districts()) == 1:  # the kernel orders a district by the number of ancestors
            ranked = ADMG(sorted(range(7), key=lambda v: len(mag.ancestors({v}))), mag.directed, mag.bidirected)
            losses.append(max(0, score(mag, data) - score(ranked, data, refined=True)))
            assert kernel_score(data, mag, False) - kernel_score(data, mag, True) == pytest.approx(losses[-1], abs=1e-5)
    assert sum(loss > 1 for loss in losses) >= 3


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
    assert score(cycle(5), data) > score(saturated, data) > score(cycle(5), data, refined=True) + 1e8

    def misfit(graph):
        return score(saturated, data, penalty=0) - score_of(graph, data, 0, refined=True)

    for guard in (False, True):  # started at the 5-cycle, only a guarded search leaves it
        chain = chain_on(data, guard=guard)
        chain.load(edges_of(cycle(5)))
        chain.anneal(50_000, 10.0, 1.0, 0.9)
        assert (misfit(graph_of(chain.edges)) < 1e4) == guard
    assert misfit(learn(data).mag.bits) < 1e4
    assert misfit(learn(data, method="greedy", max_head_size=5, t=2).mag.bits) < 1e4


def test_exact_covariances_give_the_true_pag():
    cases = [simulate(3 + seed % 4, rows=10**9, directed=0.6, seed=seed) for seed in range(60)]
    assert sum(learn(case.population).pag == case.mag.to_pag() for case in cases) >= 57
    for n in (5, 6):
        assert learn(simulate(cycle(n), rows=10**9).population).pag == cycle(n).to_pag()


@pytest.mark.parametrize(
    "text",
    [
        "1 -> 2 <-> 3 <- 4",
        "1 -> 2 -> 4, 2 <-> 3 <-> 4",  # 3 is a collider on a discriminating path
        "1 -> 2 -> 4, 3 -> 2, 3 -> 4",  # and here it is not
        "1 -> 2 -> 5, 1 -> 4 -> 5, 3 -> 4, 3 -> 5",
    ],
)
def test_greedy_finds_textbook_graphs(text):
    case = simulate(ADMG.parse(text), rows=10**7)
    assert learn(case.population, method="greedy", max_head_size=3).pag == case.mag.to_pag()


def test_greedy_keeps_to_simple_mags_unless_told():
    case = simulate(ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5"), rows=10**7)
    assert learn(case.population, method="greedy").mag.is_simple()
    assert learn(case.population, method="greedy", max_head_size=3).pag == case.mag.to_pag()
    assert learn(case.population, max_head_size=1).mag.is_dag()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(4))
def test_results_are_valid_repeatable_and_free_of_units(method, seed):
    data = simulate(9, rows=1000, seed=seed).sample
    found = learn(data, method=method)
    assert found.mag.is_mag() and found.pag == found.mag.to_pag() == eval(repr(found.pag), {"PAG": type(found.pag)})
    assert found.score == score(found.mag, data, penalty=found.penalty)
    assert learn(data, method=method) == found == pickle.loads(pickle.dumps(found))
    units = 10.0 ** np.random.default_rng(seed).uniform(-9, 9, 9)
    assert learn(Covariance(data.matrix * units * units[:, None], 1000), method=method).mag == found.mag


def test_many_variables():
    case, shares = simulate(100, seed=3), []
    found = learn(case.sample, progress=shares.append)
    assert mark_errors(found.pag, case.mag.to_pag()) < 40
    assert shares == sorted(shares) and len(shares) > 10 and shares[-1] == 1


@pytest.mark.parametrize("method", METHODS)
def test_discrete_rows(method):
    graph = ADMG.parse("0 -> 1 <-> 2 <- 3")
    table = hidden_cause_model(graph, 3)
    cells = np.random.default_rng(0).choice(16, 200_000, p=table.ravel())
    found = learn(np.transpose(np.unravel_index(cells, table.shape)), method=method)
    assert (found.kind, found.pag) == ("discrete", graph.to_pag())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(6))
def test_even_false_knowledge_is_obeyed(method, seed):
    data = simulate(8, degree=4, seed=seed).sample
    knowledge = Knowledge([{0, 1}, {2, 3}, {4}], [(2, 4), (6, 7), (7, 6)], [(5, 6), (1, 3)], edgeless=[0])
    mag = learn(data, method=method, knowledge=knowledge).mag
    assert mag.is_mag() and {(5, 6), (1, 3)} <= set(mag.directed) and (2, 4) not in mag.directed
    assert not {(0, 1), (1, 0), (6, 7), (7, 6)} & {*mag.directed, *mag.bidirected}
    assert not mag.ancestors({0, 1}) & {2, 3, 4} and 4 not in mag.ancestors({2, 3})


def test_knowledge_settles_circles():
    data = simulate(ADMG.parse("a -> b, c -> d"), rows=10**6).population
    found = learn(data, knowledge=Knowledge(tiers=[{"b"}, {"a"}], required=[("c", "d")]))
    assert (str(found.pag), found.settled) == ("a o-o b, c o-o d", ("b o-> a", "c -> d"))


def test_bootstrap_tells_firm_edges_from_weak_ones():
    x, y, z = np.linalg.qr(np.random.default_rng(0).normal(size=(400, 3)))[0].T
    found = learn({"x": x, "y": y + x, "z": z + 0.09 * (x + y)}, bootstrap=40)
    pairs = {(pair.a, pair.b): pair for pair in found.stability}
    assert pairs["x", "y"].adjacent == 1 and 0.1 < pairs["y", "z"].adjacent < 0.9


def test_one_variable():
    assert learn(Covariance([[1]], 10)).mag == learn(Covariance([[1]], 10), method="greedy").mag == ADMG([0])


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_signal_stops_the_compiled_loop():
    chain = chain_on(simulate(10).sample)
    chain.restart(np.random.default_rng(0))
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            chain.anneal(10**9, 1.0, 1.0, 0.5)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert chain.state["work"] < 10**9 / 2


@pytest.mark.parametrize(
    "options",
    [{"method": "fci"}, {"penalty": 0}, {"effort": -1}, {"bootstrap": 5}, {"kind": "discrete"}, {"columns": [9]}],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        learn(simulate(4).sample, **options)


def test_limits():
    with pytest.raises(LimitError, match="default search"):
        learn(Covariance(np.eye(101), 1000), method="greedy")
    with pytest.raises(LimitError, match="1000"):
        learn(np.zeros((3, 1001)))


@pytest.mark.parametrize("method", METHODS)
def test_known_marks_are_propagated(method):
    data = simulate(ADMG.parse("a -> b -> c"), rows=10**6).population
    assert learn(data, method=method, knowledge=Knowledge(required=[("a", "b")])).settled == ("a -> b", "b -> c")
    assert learn(data, method=method, knowledge=Knowledge(tiers=[{"a"}, {"b"}])).settled == ("a o-> b", "b -> c")


def test_propagated_marks_hold_in_every_member_that_obeys_the_knowledge():
    for seed in range(150):
        mag, random = random_mag(5 + seed % 2, seed=seed), np.random.default_rng(seed)
        pairs = [(a, b) for a in mag.vertices for b in mag.vertices if a != b and random.random() < 0.2]
        required = [pair for pair in pairs if pair in mag.directed]
        knowledge = Knowledge(required=required, forbidden=set(pairs) - {*required, *(p[::-1] for p in pairs)})
        known = Constraints(knowledge, mag.ground, tuple(mag.vertices))
        assert known.admits(mag.bits)
        marks = known.marks(mag.bits)
        for other in filter(known.admits, (member.bits for member in mag.to_pag().members())):
            for v in range(other.n):
                assert not marks.parents[v] & ~other.parents[v]
                assert not marks.into[v] & ~(other.parents[v] | other.siblings[v])


def test_exclude_leaves_columns_out():
    case = simulate(ADMG.parse("a -> b -> c -> d"))
    rows = dict(zip("abcd", case.draw(500).T, strict=True))
    for data in (case.sample, rows):
        assert learn(data, exclude=["a"]) == learn(data, columns=["b", "c", "d"])
        assert learn(data, columns=["d", "a", "c"], exclude={"a"}) == learn(data, columns=["d", "c"])
        for exclude, message in ((["z"], "no column z"), ("a", "not the bare"), (list("abcd"), "no column is chosen")):
            with pytest.raises(InputError, match=message):
                learn(data, exclude=exclude)
    assert learn({**rows, "id": ["x"] * 500}, exclude=["id"]) == learn(rows)


def test_progress_takes_a_bool():
    data = simulate(5).sample
    assert learn(data, progress=True) == learn(data, progress=False) == learn(data)
    with pytest.raises(InputError, match="progress must be"):
        learn(data, progress="yes")


def test_rounds_are_added_on_dense_data_only(monkeypatch):
    def spread(data):
        first, *others = (learn(data, seed=seed).pag for seed in range(4))
        return sum(mark_errors(other, first) for other in others)

    dense, sparse = [simulate(11, degree=5, seed=seed).sample for seed in range(10)], simulate(20, seed=1).sample
    adaptive, found = sum(map(spread, dense)), learn(sparse)
    monkeypatch.setattr("imsets.learning.annealing.EXTRA_WORK", 0)
    assert adaptive < 0.7 * sum(map(spread, dense))
    assert learn(sparse) == found
