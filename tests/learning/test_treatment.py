"""Each kind of column, and missing cells."""

import numpy as np
import pandas as pd
import pytest

from imsets import ADMG, InputError
from imsets.learning import learn, score
from imsets.learning.treatment import latent
from imsets.learning.treatment.levels import normal_scores
from imsets.learning.treatment.moments import Block, correlation
from tests.benchmarks import learning_cases
from tests.learning.models import cut, linear_rows

TEXT = "a -> c <- b, c -> d"
TRUTH = ADMG.parse(TEXT).to_pag()


@pytest.mark.parametrize(
    ("change", "kind", "own"),
    [
        (lambda x: x, "gaussian", "continuous"),
        (lambda x: np.exp(2 * x), "mixed", "continuous"),
        (lambda x: np.floor(np.exp(x + 1.5)), "mixed", "continuous"),
        (lambda x: cut(x, 5), "mixed", "ordinal"),
        (lambda x: cut(x, 7), "mixed", "ordinal"),
    ],
    ids=["measurements", "skewed", "counts", "five points", "seven points"],
)
def test_columns_of_one_kind(change, kind, own):
    found = learn({name: change(column) for name, column in linear_rows(TEXT).items()})
    assert (found.pag, found.kind, found.kinds) == (TRUTH, kind, dict.fromkeys("abcd", own))


def test_a_mix_of_kinds_with_missing_cells():
    random, rows = np.random.default_rng(0), linear_rows(TEXT)
    table = {
        "a": learning_cases.letters(cut(rows["a"], 4)),
        "b": rows["b"] > 0,
        "c": np.exp(rows["c"]),
        "d": cut(rows["d"], 7) * 1.0,
    }
    table["a"][:100], table["c"][random.permutation(2000)[:200]], table["d"][-3:] = None, np.nan, np.nan
    found = learn(table)
    assert (found.pag, found.rows, found.missing) == (TRUTH, 2000, {"a": 100, "c": 200, "d": 3})
    assert found.kinds == {"a": "nominal", "b": "nominal", "c": "continuous", "d": "ordinal"}
    assert found.score == pytest.approx(score(found.mag, table, penalty=found.penalty, kind=found.kind))


def sites(levels=4, rows=3000):
    """The site acts on a and on b, in ways that have nothing to do with its code."""
    random = np.random.default_rng(levels)
    site, effects = random.integers(levels, size=rows), random.normal(size=(2, levels))
    effects, trend = (effects + effects.sum(axis=0))[:, site], np.vander(site, 2)
    effects -= (trend @ np.linalg.lstsq(trend, effects.T)[0]).T
    a, b = effects / effects.std(axis=1)[:, None] + random.normal(size=(2, rows))
    return {"site": site, "a": a, "b": b}


@pytest.mark.parametrize("levels", [3, 4, 8, 15])
def test_codes_are_not_taken_for_measurements(levels):
    table, random = sites(levels), np.random.default_rng(0)
    for codes in np.arange(levels), 7 * random.permutation(levels), np.array([f"s{v}" for v in range(levels)]):
        found = learn({**table, "site": codes[table["site"]]})
        assert found.pag == ADMG.parse("a <- site -> b").to_pag() and found.kinds["site"] == "nominal"


@pytest.mark.parametrize("family", ["coded", "categorical"])
@pytest.mark.parametrize("seed", range(2))
def test_the_coding_of_categories_changes_nothing(family, seed):
    case, random, recoded = learning_cases.table(family, seed, rows=500), np.random.default_rng(seed), {}
    for (name, column), is_nominal in zip(case.data.items(), case.nominal, strict=True):
        levels, codes = np.unique(column, return_inverse=True)
        recoded[name] = 3 * random.permutation(len(levels))[codes] if is_nominal else column
    assert learn(recoded).pag == learn(case.data).pag


def test_the_user_overrules_a_kind():
    table = sites()
    found = learn(table, kinds={"site": "continuous"})
    assert found.kinds["site"] == "continuous" and found.pag.mark("a", "b") and not learn(table).pag.mark("a", "b")
    for kinds, message in ({"site": "text"}, "kinds must map"), ({"z": "nominal"}, "no column z"):
        with pytest.raises(InputError, match=message):
            learn(table, kinds=kinds)


def test_a_data_frames_types_are_respected():
    rows, grades = linear_rows(TEXT), np.array(["low", "fair", "high"])
    frame = pd.DataFrame({**rows, "a": pd.Categorical(cut(rows["a"], 7))})
    frame["d"] = pd.Categorical(grades[cut(rows["d"], 3) - 1], grades, ordered=True)
    found = learn(frame)
    assert found.pag == TRUTH and (found.kinds["a"], found.kinds["d"]) == ("nominal", "ordinal")


def test_an_interaction_of_categories_is_seen():
    random = np.random.default_rng(1)
    a, b = random.random((2, 3000)) < [[0.35], [0.4]]
    c = a ^ b ^ (random.random(3000) < 0.1)
    found = learn({"a": a, "b": b, "c": c, "d": c ^ (random.random(3000) < 0.2)})
    assert (found.pag, found.kind) == (TRUTH, "discrete")


@pytest.mark.parametrize("others", [lambda x: x, lambda x: cut(x, 3)], ids=["measurements", "categories"])
def test_categories_may_coincide(others):
    rows = linear_rows("a -> b, c", 500)
    found = learn({"a": rows["a"] > 0, "copy": rows["a"] <= 0, "b": others(rows["b"]), "c": others(rows["c"])})
    assert found.pag.mark("a", "copy") and np.isfinite(found.score) and found.support["a", "copy"] > 0.5


def test_every_row_counts_though_none_is_complete():
    rows = linear_rows(TEXT, 8000)
    for place, column in enumerate(rows.values()):
        column[place::4] = np.nan
    found = learn(rows)
    assert (found.pag, found.rows) == (TRUTH, 8000)


def test_cells_may_be_missing_because_of_other_cells():
    rows = linear_rows("a -> b", 20_000)
    expected = np.corrcoef(rows["a"], rows["b"])[0, 1]
    rows["b"][rows["a"] > 0.3] = np.nan
    assert correlation([Block(column[:, None]) for column in rows.values()])[0, 1] == pytest.approx(expected, abs=0.02)
    rows = linear_rows(TEXT, 5000)
    rows["a"][rows["c"] > 0.5] = np.nan  # the complete rows are selected on a collider
    assert learn(rows).pag == TRUTH


def test_the_correlation_behind_two_coins():
    """Sheppard's formula: the signs of Gaussian variables that correlate at r do so at 2 arcsin(r) / π."""
    halves, observed = np.full(2, 0.5), 2 / np.pi * np.arcsin(0.6)
    series = np.tile(latent.hermite_series(halves, normal_scores(halves)), (2, 1))
    assert latent.unrounded(np.array([[1, observed], [observed, 1]]), series)[0, 1] == pytest.approx(0.6, abs=1e-4)


def test_an_identifier_is_named_with_the_option_that_leaves_it_out():
    rows = linear_rows(TEXT, 200)
    with pytest.raises(InputError, match=r"id is an identifier.*--exclude|id has more than.*--exclude"):
        learn({**rows, "id": [f"p{row}" for row in range(200)]})
    (note,) = learn({**rows, "id": np.arange(200)}).notes
    assert "id" in note and "--exclude" in note


@pytest.mark.parametrize("seed", range(4))
def test_two_causes_that_tell_only_together_are_found(seed):
    random = np.random.default_rng(seed)
    a, b, *others = random.integers(2, size=(8, 1000))
    found = learn({"a": a, "b": b, "c": a ^ b ^ (random.random(1000) < 0.05), **dict(enumerate(others))})
    # Any two of the three are independent, so the data can't say which is the effect.
    among = [edge for edge in found.mag.directed + found.mag.bidirected if {*edge} <= {"a", "b", "c"}]
    assert (found.kind, len(among)) == ("discrete", 2)


def test_a_very_short_table_of_measurements_is_not_taken_for_categories():
    assert learn(np.random.default_rng(0).normal(size=(8, 3))).kinds == dict.fromkeys(range(3), "continuous")


def test_few_rows_of_categories_give_no_crowd_of_false_edges():
    false = 0
    for seed in range(5):
        random = np.random.default_rng(seed)
        edges = learning_cases.even_dag(random, 15, 2.5)
        found = learn(dict(enumerate(learning_cases.network(random, edges, 400, "rough"))))
        assert found.kind == "discrete"
        false += sum(not (edges | edges.T)[pair] for pair in found.mag.directed + found.mag.bidirected)
    assert false <= 20  # of about 430 pairs that have no edge
