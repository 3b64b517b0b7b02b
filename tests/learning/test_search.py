"""The two searches."""

import pickle
from itertools import permutations

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from imsets import ADMG, InputError, LimitError, LinearCode
from imsets.learning import Covariance, Distribution, learn, mark_errors, score, simulate
from tests.learning.models import METHODS, cut, cycle, hidden_cause_model, hub_case, linear_rows


def test_exact_covariances_give_the_true_pag():
    cases = [simulate(3 + seed % 4, rows=10**9, directed=0.6, seed=seed) for seed in range(20)]
    assert sum(learn(case.population).pag == case.mag.to_pag() for case in cases) >= 19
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
@pytest.mark.parametrize("seed", range(2))
def test_results_are_valid_repeatable_and_free_of_units(method, seed):
    data = simulate(9, rows=1000, seed=seed).sample
    found = learn(data, method=method)
    assert found.mag.is_mag() and found.pag == found.mag.to_pag() == eval(repr(found.pag), {"PAG": type(found.pag)})
    assert found.score == score(found.mag, data, penalty=found.penalty)
    assert learn(data, method=method) == found == pickle.loads(pickle.dumps(found))
    units = 10.0 ** np.random.default_rng(seed).uniform(-9, 9, 9)
    assert learn(Covariance(data.matrix * units * units[:, None], 1000), method=method).mag == found.mag


def test_many_variables():
    case, shares = simulate(70, seed=3), []
    found = learn(case.sample, effort=0.5, progress=shares.append)
    assert mark_errors(found.pag, case.mag.to_pag()) < 40
    assert shares == sorted(shares) and len(shares) > 10 and shares[-1] == 1


@pytest.mark.parametrize("method", METHODS)
def test_discrete_rows(method):
    graph = ADMG.parse("0 -> 1 <-> 2 <- 3")
    table = hidden_cause_model(graph, 3)
    cells = np.random.default_rng(0).choice(16, 200_000, p=table.ravel())
    rows = np.transpose(np.unravel_index(cells, table.shape))
    for kind in (None, "discrete"):
        assert learn(rows, method=method, kind=kind).pag == graph.to_pag()


def test_one_variable():
    assert learn(Covariance([[1]], 10)).mag == learn(Covariance([[1]], 10), method="greedy").mag == ADMG([0])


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


def test_a_collider_above_a_long_chain_keeps_its_consequences():
    # With the edge 0 - 1 every mark is a circle, and that class has far more members than the true one.
    graph = ADMG(directed=[(0, 2), *((v, v + 1) for v in range(1, 17))])
    found = [learn(simulate(graph, rows=10_000, seed=seed).sample).pag for seed in range(20)]
    assert found.count(graph.to_pag()) >= 14


def test_a_search_keeps_blas_to_one_thread_and_gives_the_others_back():
    def threads():
        return [library["num_threads"] for library in threadpool_info() if "numpy" in library["filepath"]]

    during = []
    with threadpool_limits(2):
        learn(simulate(4).sample, progress=lambda _: during.extend(threads()))
        assert set(during) == {1}
        assert threads() == [2]


def test_progress_takes_a_bool():
    data = simulate(5).sample
    assert learn(data, progress=True) == learn(data, progress=False) == learn(data)
    with pytest.raises(InputError, match="progress must be"):
        learn(data, progress="yes")


@pytest.mark.parametrize("levels", [2, 3, 5])
def test_a_confounder_is_found_in_cut_columns(levels):
    text = "a -> b <-> c <- d"
    tables = ({v: cut(x, levels) for v, x in linear_rows(text, 1000, seed, 1).items()} for seed in range(20))
    assert sum(learn(table).pag == ADMG.parse(text).to_pag() for table in tables) >= 18


@pytest.mark.parametrize("children", [3, 5, 8, 12])
def test_a_hidden_variable_with_many_children(children):
    truth, data = hub_case(children, seed=0)
    assert learn(data).pag == truth.to_pag()


@pytest.mark.parametrize("method", METHODS)
def test_every_order_of_the_columns_gives_one_result(method):
    rows = dict(zip("abcd", simulate(4, seed=5).draw(150).T, strict=True))
    found = (learn({name: rows[name] for name in order}, method=method) for order in permutations("abcd"))
    assert len({(result.pag, result.mag) for result in found}) == 1


@pytest.mark.parametrize("seed", range(6))
def test_neither_the_order_nor_the_names_of_noisy_columns_matter(seed):
    random = np.random.default_rng(seed)
    columns = list(simulate(10, degree=2.5, seed=seed).draw(300).T)
    for v in range([0, 5, 10][seed % 3]):
        columns[v] = cut(columns[v], 2 + v % 4)
    columns[-1] = np.where(random.random(300) < 0.05 * (seed > 2), np.nan, columns[-1])
    order = random.permutation(10).tolist()
    first, second = learn(np.transpose(columns)), learn(np.transpose([columns[v] for v in order]))
    assert second.pag.relabel(dict(enumerate(order))) == first.pag
    shuffled = learn({v: columns[v] for v in order})
    assert (shuffled.pag, shuffled.support) == (first.pag, first.support)


def test_columns_that_the_data_cannot_tell_apart_go_by_their_names():
    matrix = 0.1 + 0.9 * np.eye(4)
    assert len({learn(Covariance(matrix, 900, order)).pag for order in permutations("abcd")}) == 1


def test_an_exact_distribution():
    code = LinearCode.of({"a": "x", "b": "x", "c": "y"})
    assert str(learn(Distribution(code, rows=1000)).pag) == "c, a o-o b"
    with pytest.raises(InputError, match="number of rows"):
        learn(code)
