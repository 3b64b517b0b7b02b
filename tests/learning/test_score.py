"""Information functions and the score."""

import math
import pickle
from itertools import combinations, islice

import numpy as np
import pytest

from imsets import (
    ADMG,
    InputError,
    LimitError,
    LinearCode,
    ProbabilityTable,
    characteristic_imset,
    classify,
    refined_imset,
    semi_elementary,
    standard_imset,
)
from imsets.graphs.sampling import random_admg, random_dag, random_mag, random_simple_mag
from imsets.learning import (
    Covariance,
    Distribution,
    entropy,
    interaction_information,
    multi_information,
    relative_entropy,
    score,
    simulate,
)
from tests.learning.models import cycle, hidden_cause_model, linear_rows


@pytest.mark.parametrize("seed", range(12))
def test_proposition_9(seed):
    graph = random_admg(6, degree=2, seed=seed)
    u = standard_imset(graph)
    for markov in (
        simulate(graph, seed=seed).population,
        Distribution(hidden_cause_model(graph, seed), 9, range(1, 7)),
    ):
        assert u.dot(multi_information(markov)) == pytest.approx(0, abs=1e-10)
    # In category (i), a distribution that is not Markov gives more than 0.
    simple = random_simple_mag(6, degree=2, seed=seed)
    other = simulate(random_dag(6, degree=5, seed=seed), seed=seed).population
    assert standard_imset(simple).dot(multi_information(other)) > 1e-3


def test_known_values():
    xor = Distribution([[[0.25, 0], [0, 0.25]], [[0, 0.25], [0.25, 0]]], vertices=["a", "b", "c"])
    assert entropy(xor)({"a", "b", "c"}) == pytest.approx(math.log(4))
    assert semi_elementary({"a"}, {"b"}).dot(multi_information(xor)) == pytest.approx(0)
    assert semi_elementary({"a"}, {"b"}, {"c"}).dot(multi_information(xor)) == pytest.approx(math.log(2))
    assert entropy(Covariance([[4]], 9))({0}) == pytest.approx(math.log(2 * math.pi * math.e * 4) / 2)
    assert relative_entropy(Covariance([[4]], 9), Covariance([[1]], 9))({0}) == pytest.approx(1.5 - math.log(2))
    assert relative_entropy([["x"], ["y"]], [["y"], ["y"], ["w"], ["x"]])({0}) == pytest.approx(math.log(2) / 2)
    assert relative_entropy([["x"], ["y"]], [["y"]])({0}) == math.inf


def test_multi_information_is_the_divergence_from_independence():
    data = simulate(4, seed=1).sample
    independent = Covariance(np.diag(data.matrix.diagonal()), data.rows)
    assert relative_entropy(data, independent)({0, 2, 3}) == pytest.approx(multi_information(data)({0, 2, 3}))


@pytest.mark.parametrize("seed", range(8))
def test_the_formulas_for_the_score_agree(seed):
    graph, data = random_admg(6, seed=seed), simulate(random_dag(6, seed=seed), seed=seed).sample
    mag, whole, m = graph.to_mag(), entropy(data)(graph.vertices), multi_information(data)
    cost = 1.5 * (12 + len(mag.directed + mag.bidirected)) * math.log(5000)
    for fit in (whole + standard_imset(graph).dot(m), characteristic_imset(graph).dot(interaction_information(data))):
        assert score(graph, data, penalty=1.5, plain=True) == pytest.approx(-10000 * fit - cost, abs=1e-6)
    refined = -10000 * (whole + refined_imset(graph).dot(m)) - cost
    assert score(graph, data, penalty=1.5, refined=True) == pytest.approx(refined, abs=1e-6)
    for member in [mag.to_pag(), *islice(mag.to_pag().members(), 5)]:
        assert score(member, data) == pytest.approx(score(graph, data), abs=1e-6)


def exact_bic(mag, data):
    """Fit a Gaussian MAG by residual iterative conditional fitting (Drton and Richardson)."""
    s, n, bits = data.matrix, len(data.vertices), mag.bits
    b, omega = np.zeros((n, n)), np.diag(s.diagonal())
    for _ in range(200 if mag.bidirected else 1):
        for v in range(n):
            rest = [w for w in range(n) if w != v]
            parents = [w for w in rest if bits.parents[v] >> w & 1]
            siblings = [w for w in rest if bits.siblings[v] >> w & 1]
            inverse = np.linalg.inv(omega[np.ix_(rest, rest)])
            pseudo = (inverse @ (np.eye(n) - b)[rest])[[rest.index(w) for w in siblings]]
            design = np.vstack([np.eye(n)[parents], pseudo])
            fitted = np.linalg.solve(design @ s @ design.T, design @ s[v])
            b[v, parents] = fitted[: len(parents)]
            omega[v, siblings] = omega[siblings, v] = fitted[len(parents) :]
            omega[v, v] = s[v, v] - fitted @ design @ s[v] + omega[v, rest] @ inverse @ omega[rest, v]
    inverse = np.linalg.inv(np.eye(n) - b)
    model = inverse @ omega @ inverse.T
    deviance = data.rows * (np.linalg.slogdet(2 * np.pi * model)[1] + np.trace(np.linalg.solve(model, s)))
    return -deviance - (2 * n + len(mag.directed + mag.bidirected)) * math.log(data.rows)


@pytest.mark.parametrize("seed", range(6))
def test_the_score_is_the_bic(seed):
    case, dag = simulate(random_mag(6, degree=2.5, seed=seed), rows=100_000, seed=seed), random_dag(6, seed=seed)
    assert score(dag, case.sample) == pytest.approx(exact_bic(dag, case.sample), abs=1e-5)
    # For a MAG that holds, the two differ by a term that does not grow with the rows.
    assert score(case.mag, case.sample) == pytest.approx(exact_bic(case.mag, case.sample), abs=2)
    assert score(case.mag, case.population) == pytest.approx(exact_bic(case.mag, case.population), abs=1e-3)


def test_the_discrete_score_is_the_bic_and_counts_parameters():
    rows = np.random.default_rng(0).integers([2, 3, 4], size=(300, 3))
    counts = np.zeros((2, 3, 4))
    np.add.at(counts, tuple(rows.T), 1)
    x, y, xy = counts.sum((1, 2), keepdims=True), counts.sum((0, 2), keepdims=True), counts.sum(2, keepdims=True)
    likelihood = np.log((x / 300 * y / 300 * counts / xy)[tuple(rows.T)]).sum()
    assert score(ADMG.parse("0 -> 2 <- 1"), rows) == pytest.approx(2 * likelihood - 21 * math.log(300))
    path = ADMG.parse("0 <-> 1 <-> 2")
    expected = sum(math.prod(v + 1 for v in subset) for subset in path.parametrizing_sets())
    assert score(path, rows, penalty=0) - score(path, rows) == pytest.approx(expected * math.log(300))


def test_rows_score_as_their_covariance():
    case = simulate(5, seed=2)
    rows = case.draw(200) + 1e6
    assert score(case.mag, rows) == pytest.approx(score(case.mag, Covariance(np.cov(rows.T, bias=True), 200)))


@pytest.mark.parametrize("value", [Covariance([[2, 1], [1, 2]], 9, ["a", "b"]), Distribution([[0.5, 0], [0.25, 0.25]])])
def test_data_are_values(value):
    assert {eval(repr(value)), pickle.loads(pickle.dumps(value))} == {value}


@pytest.mark.parametrize(
    ("matrix", "rows", "message"),
    [
        ([[1, 2], [2, 1]], 9, "no covariance matrix"),
        ([[1, 0.5], [0.1, 1]], 9, "not symmetric"),
        ([[1, 0, 1], [0, 1, 0], [1, 0, 1]], 9, "columns 0, 2 are collinear"),
        ([[1, 0], [0, 0]], 9, "variance of 1 is 0"),
        ([[1, 0], [0, math.nan]], 9, "finite"),
        ([[1, 0]], 9, "square"),
        ([[1, 0], [0, 1]], 3, "too few rows"),
    ],
)
def test_bad_covariances(matrix, rows, message):
    with pytest.raises(InputError, match=message):
        Covariance(matrix, rows)


def test_huge_heads_are_refused_only_by_the_plain_formula():
    data, path = Covariance(np.eye(30), 100), ADMG(range(30), (), [(v, v + 1) for v in range(29)])
    with pytest.raises(LimitError, match="plain=True"):
        score(path, data, plain=True)
    empty = score(ADMG(range(30)), data)
    assert score(path, data) == pytest.approx(empty - 29 * math.log(100)) == score(path, data, refined=True)
    assert score(ADMG(range(30), (), combinations(range(30), 2)), data) == pytest.approx(empty - 435 * math.log(100))


def test_the_score_keeps_the_plain_formula_in_category_i():
    graphs = [random_mag(6, directed=0.3, seed=seed) for seed in range(25)]
    graphs = [graph for graph in graphs if classify(graph).category.value == "i"]
    data = simulate(random_dag(6, degree=4, seed=1), seed=1).sample
    assert not all(graph.to_pag().holds_simple_mag() for graph in graphs)
    for graph in graphs:
        assert score(graph, data) == pytest.approx(score(graph, data, plain=True), abs=1e-6)


def test_near_copies_do_not_flatter_the_five_cycle():
    data, complete = Covariance(0.99 + 0.01 * np.eye(5), 1000), ADMG(range(5), combinations(range(5), 2))
    one_edge = ADMG(range(5), [(0, 1)])
    assert score(cycle(5), data, plain=True) > score(one_edge, data) + 10_000
    assert score(cycle(5), data) < score(complete, data) - 10_000
    relabelled = cycle(5).relabel({0: 1, 1: 2, 2: 3, 3: 4, 4: 0})
    assert score(relabelled, data) == score(cycle(5).to_pag(), data) == score(cycle(5), data)


def test_a_column_is_left_out_only_on_request():
    rows, graph = linear_rows("a -> b -> c", 100), ADMG.parse("a -> b")
    with pytest.raises(InputError, match="leaves out the column c"):
        score(graph, rows)
    expected = score(graph, {name: rows[name] for name in "ab"})
    assert score(graph, rows, exclude=["c"]) == score(graph, rows, columns=["b", "a"]) == expected


def test_exact_distributions_are_data():
    code, bit = LinearCode.of({"a": "x", "b": "y", "c": "x + y"}), math.log(2)
    assert entropy(code)({"a", "b", "c"}) == pytest.approx(2 * bit) == entropy(code)({"a", "b", "constant"})
    assert interaction_information(code)({"a", "b", "c"}) == pytest.approx(-bit)
    assert interaction_information(code)({"a", "constant"}) == 0
    tilted = ProbabilityTable(["a"], {(0,): "1/4", (1,): "3/4"})
    assert relative_entropy(tilted, code)({"a"}) == pytest.approx(math.log(1 / 2) / 4 + 3 * math.log(3 / 2) / 4)
    graph = ADMG.parse("a -> c <- b, d")
    data = Distribution(code, rows=100, vertices=graph.vertices)
    assert score(graph, data) == pytest.approx(-400 * bit - 6 * math.log(100))
    with pytest.raises(InputError, match=r"Distribution\(p, rows=1000\)"):
        score(ADMG.parse("a -> c <- b"), code)


def test_an_obstructions_distribution_is_invisible_to_the_standard_imset():
    why = classify(cycle(5)).obstruction()
    m = multi_information(why.distribution)
    assert standard_imset(cycle(5)).dot(m) == pytest.approx(0, abs=1e-12) and why.statement.imset().dot(m) > 0.1
    data = Distribution(why.distribution, rows=1000, vertices=range(5))
    assert score(cycle(5), data) < score(cycle(5), data, plain=True) - 100


def test_relative_entropy_of_gaussian_rows_counts_their_means():
    rows = simulate(ADMG.parse("a -> b")).draw(1000)
    covariance, shift = np.cov(rows.T, bias=True), np.array([10, -3])
    moved, reference = dict(zip("ab", (rows + shift).T, strict=True)), {"b": rows[:, 1], "a": rows[:, 0]}
    divergence = relative_entropy(moved, reference)
    assert divergence({"a"}) == pytest.approx(50 / covariance[0, 0])
    assert divergence({"a", "b"}) == pytest.approx(shift @ np.linalg.solve(covariance, shift) / 2)
    assert relative_entropy(moved, Covariance(covariance, 1000, ["a", "b"]))({"a", "b"}) == pytest.approx(0, abs=1e-9)
