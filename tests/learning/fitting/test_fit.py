"""Tests of graphs against data."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from imsets import ADMG, CI, InputError, ProbabilityTable, classify, standard_imset
from imsets.learning import Covariance, Distribution, fit, learn, multi_information, score, simulate
from tests.benchmarks.fit import KINDS, outcomes, sample

CONFOUNDED = ADMG.parse("a -> b <-> c <- d")


def test_the_deviance_is_that_of_the_standard_imset_in_category_i():
    data = simulate(CONFOUNDED, rows=500).sample
    found = fit(CONFOUNDED, data)
    assert found.deviance == pytest.approx(2 * 500 * standard_imset(CONFOUNDED).dot(multi_information(data)))
    assert (found.degrees_of_freedom, found.imset) == (3, "standard")
    assert fit(CONFOUNDED.to_pag(), data).deviance == pytest.approx(found.deviance)


def test_one_gaussian_statement_gets_the_p_value_of_pearson_s_test():
    x, y = np.random.default_rng(3).normal(size=(2, 40))
    found = fit(ADMG.parse("x, y"), {"x": x, "y": y + 0.3 * x}, kind="gaussian")
    assert found.p_value == pytest.approx(stats.pearsonr(x, y + 0.3 * x).pvalue, rel=0.01)


def test_a_full_table_gets_the_likelihood_ratio_test():
    counts = np.array([[40, 25, 35], [30, 45, 25]])
    x, y = np.repeat(np.indices(counts.shape).reshape(2, -1), counts.ravel(), axis=1)
    expected = stats.chi2_contingency(counts, lambda_="log-likelihood")
    for data in ({"x": x, "y": y}, Distribution(counts / 200, 200, ["x", "y"])):
        found = fit(ADMG.parse("x, y"), data, kind="discrete")
        assert (found.deviance, found.p_value, found.degrees_of_freedom) == pytest.approx(expected[:3])


def test_just_the_false_statements_are_rejected():
    data = simulate(ADMG.parse("a -> b -> c -> d, a -> c"), rows=20_000).population
    found = fit(ADMG.parse("a -> b -> c -> d"), data)
    assert found.rejected == (CI({"c"}, {"a"}, {"b"}),) and len(found.p_values) == 2 and found.p_value < 1e-6


def test_a_complete_graph_can_t_be_rejected():
    found = fit(ADMG.parse("a <-> b"), Covariance([[1, 0.5], [0.5, 1]], 100, ["a", "b"]))
    assert (found.p_value, found.rejected, found.degrees_of_freedom) == (1, (), 0) and "no independence" in str(found)


CYCLE = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1")


def test_near_copies_do_not_pass_for_the_bidirected_cycle():
    data = Covariance(0.99 + 0.01 * np.eye(5), 1000, range(1, 6))
    star = ADMG.parse("1 -> 2, 1 -> 3, 1 -> 4, 1 -> 5")
    best, worst = fit([CYCLE, star], data)
    assert (best.graph, worst.graph, worst.imset) == (star, CYCLE, "refined") and worst.p_value < 1e-15


def test_a_distribution_that_fools_the_standard_imset_is_rejected():
    exact = classify(CYCLE).obstruction().distribution
    data = Distribution(exact, rows=1000, vertices=CYCLE.vertices)
    assert standard_imset(CYCLE).dot(multi_information(data)) < 1e-12
    found = fit(CYCLE, data)
    assert found.p_value < 1e-15 and found.rejected and found.deviance > 100


@pytest.mark.parametrize("bystanders", [0, 8])
def test_a_dependence_with_no_main_effect_is_found(bystanders):
    random = np.random.default_rng(0)
    a, b, *others = random.integers(2, size=(2 + bystanders, 1000))
    data = {"a": a, "b": b, "z": a ^ b ^ (random.random(1000) < 0.2)} | dict(enumerate(others))
    graphs = [ADMG(data, edges) for edges in ([], [("a", "z")], [("a", "z"), ("b", "z")])]
    best, *rest = fit(graphs, data)
    assert best.graph == graphs[2] and best.p_value > 0.01
    assert all(found.p_value < 1e-15 and found.rejected for found in rest)


def test_a_parity_of_three_is_found_in_a_thin_table():
    bits = np.random.default_rng(0).integers(2, size=(5, 200))
    assert fit(ADMG(range(6)), np.vstack([bits, bits[:3].sum(axis=0) % 2]).T).p_value < 0.001


def test_thin_strata_raise_no_false_alarm():
    parents = [(v, child) for v in range(8) for child in (8, 9)] + list(itertools.combinations(range(8), 2))
    assert fit(ADMG(range(10), parents), np.random.default_rng(0).integers(2, size=(1024, 10))).p_value > 0.01


def test_an_effect_whose_sign_depends_on_a_category_is_found():
    random = np.random.default_rng(0)
    a, (x, noise) = random.choice([-1, 1], 500), random.normal(size=(2, 500))
    true, false = fit([ADMG.parse("a -> y, x"), ADMG.parse("a -> y <- x")], {"a": a, "x": x, "y": a * x + noise})
    assert len(true.graph.directed) == 2 and false.p_value < 1e-15


def test_an_exact_distribution_is_taken_as_score_takes_it():
    chances = {(a, b, a ^ b): Fraction(1, 4) for a, b in itertools.product((0, 1), repeat=2)}
    exact, collider = ProbabilityTable(["a", "b", "c"], chances), ADMG.parse("a -> c <- b")
    for function in (score, fit):
        with pytest.raises(InputError, match="rows=1000"):
            function(collider, exact)
    best, worst = fit([ADMG.parse("a, b, c"), collider], Distribution(exact, rows=100))
    assert (best.graph, best.p_value) == (collider, pytest.approx(1)) and worst.rejected


@pytest.mark.parametrize("kind", ["Gaussian", "mixed", "5 grades", "categories"])
def test_the_true_graph_ranks_first(kind):
    rivals = ["a -> b, c <- d", "a -> b -> c -> d", "a -> b -> c -> d, a -> c, a -> d, b -> d"]
    assert fit([*map(ADMG.parse, rivals), CONFOUNDED], sample(kind, CONFOUNDED, 1, 5000))[0].graph == CONFOUNDED


def test_neither_the_order_of_the_columns_nor_their_codes_matter():
    data = sample("categories", CONFOUNDED, 0, 400)
    recoded = {name: np.array([chr(300 - ord(cell)) for cell in data[name]]) for name in reversed(data)}
    assert fit(CONFOUNDED, recoded).p_value == pytest.approx(fit(CONFOUNDED, data).p_value)


def test_a_search_s_result_has_the_same_fit():
    data = simulate(CONFOUNDED, rows=5000).sample
    found = learn(data, method="greedy")
    assert found.fit.p_value == pytest.approx(fit(found.mag, data).p_value)


def test_a_hidden_cause_of_many_takes_no_exponential_time():
    children = range(1, 21)
    graph = ADMG(range(41), [(0, v) for v in children] + [(v + 20, v) for v in children]).latent_projection([0])
    root = np.eye(41)
    root[children, 0] = root[children, range(21, 41)] = 1
    found = fit(graph, Covariance((root @ root.T)[1:, 1:], 1000, range(1, 41)))
    assert found.imset == "pairwise" and found.deviance < 1e-6 and found.degrees_of_freedom == 780 - 190 - 20


@pytest.mark.parametrize("options", [{"level": 0}, {"level": 1}, {"level": "low"}, {"columns": ["a", "b"]}])
def test_bad_options(options):
    with pytest.raises(InputError):
        fit(CONFOUNDED, simulate(CONFOUNDED).sample, **options)


def test_true_graphs_are_rejected_at_about_the_stated_rate():
    """A rough check. tests/benchmarks/fit.py measures each kind."""
    runs = dict.fromkeys(KINDS, 4) | {"Gaussian": 100, "mixed": 20}
    rejections = [outcomes(kind, "confounded", count, 300)[0] * count for kind, count in runs.items()]
    assert 0.015 < sum(rejections) / sum(runs.values()) < 0.1
    assert all(rejected <= 2 + count / 10 for rejected, count in zip(rejections, runs.values(), strict=True))


@pytest.mark.parametrize("kind", KINDS)
def test_a_missing_edge_is_noticed(kind):
    assert outcomes(kind, "chain", 1, 1000, lacking=True).all()
