"""Exact distributions, against the definitions."""

import math
import pickle
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import imsets
from imsets import CI, InputError, LimitError, LinearCode, ProbabilityTable, standard_imset
from imsets.algebra.logarithms import sign_of
from tests.examples import cycle

ROUND_THE_CYCLE = LinearCode.of({1: "x", 2: "x", 3: "y", 4: "x + y", 5: "x ⊕ y", 6: "y"})

weights = st.lists(st.integers(0, 3), min_size=8, max_size=8).filter(any)
tables = weights.map(lambda w: ProbabilityTable.from_weights([1, 2, 3], zip(product((0, 1), repeat=3), w, strict=True)))
forms = st.lists(st.lists(st.integers(0, 2), min_size=3, max_size=3), max_size=2)
codes = st.builds(LinearCode, st.just([1, 2, 3]), st.lists(forms, min_size=3, max_size=3), st.sampled_from([2, 3]))


def independent(distribution, t):
    rows = [(dict(zip(distribution.vertices, x, strict=True)), p) for x, p in distribution.items()]

    def chance(subset, x):
        return sum(p for y, p in rows if all(x.get(v) == y.get(v) for v in subset))

    sets = t.vertices, t.given, t.left | t.given, t.right | t.given
    return all(math.prod(chance(s, x) for s in sets[:2]) == math.prod(chance(s, x) for s in sets[2:]) for x, _ in rows)


@settings(max_examples=60)
@given(tables | codes, st.sampled_from(["1:2", "1:2|3", "1:23", "2:3|14", "1:4"]))
def test_independence_is_the_product_rule(distribution, text):
    t = CI.parse(text)
    assert distribution.satisfies(text) == independent(distribution, t) == (distribution.pair(t.imset()) == 0)
    assert distribution.sign(-t.imset()) == -distribution.sign(t.imset()) <= 0


@settings(max_examples=40)
@given(tables | codes)
def test_they_are_values_with_margins(distribution):
    assert distribution == eval(repr(distribution), vars(imsets)) == pickle.loads(pickle.dumps(distribution))
    assert distribution.relabel({1: "a"}).relabel({"a": 1}) in {distribution}
    table = ProbabilityTable(distribution.vertices, distribution.items())
    assert distribution.margin([3, 7, 1]).items() == table.margin([3, 7, 1]).items()
    entropy = -sum(p * math.log2(p) for _, p in table.margin([3, 1]).items())
    assert distribution.entropy({1, 3, 7}) == pytest.approx(entropy)


def test_the_six_cycle():
    assert ROUND_THE_CYCLE.pair(standard_imset(cycle(6))) == -1
    assert LinearCode.of({1: "a + b", 2: "a + b", 3: "b", 4: "a", 5: "a", 6: "b"}) == ROUND_THE_CYCLE


def test_a_sign_beyond_floating_point():
    tiny = Fraction(1, 10**40)
    rows = {(a, b): Fraction(1, 4) + (tiny if a == b else -tiny) for a in (0, 1) for b in (0, 1)}
    assert ProbabilityTable([1, 2], rows).sign(CI({1}, {2}).imset()) == 1
    p, q = Fraction(1, 3**50), Fraction(5, 7**40)
    rows = {(a, b): (p if a else 1 - p) * (q if b else 1 - q) for a in (0, 1) for b in (0, 1)}
    assert ProbabilityTable([1, 2], rows).satisfies("1:2")
    assert sign_of({12: Fraction(2), 18: Fraction(-1), 4: Fraction(-3, 2)}) == 0


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (LinearCode.of({"a": "x", "b": "0"}), "a is a fair bit x, b is constant"),
        (LinearCode.of({1: "x, y", 2: "y"}), "1 is (x, y), 2 is y, where x and y are independent fair bits"),
        (LinearCode.of({1: "s", 2: "2s"}, 3), "1 is x, 2 is 2x, where x is uniform modulo 3"),
        (LinearCode([], []), "every variable is constant"),
    ],
)
def test_a_code_in_words(code, words):
    assert str(code) == words


@pytest.mark.parametrize("distribution", [ROUND_THE_CYCLE, ProbabilityTable(["a"], {("no",): "0.9", ("yes",): "1/10"})])
def test_samples(distribution):
    rows = distribution.sample(4000, seed=1)
    assert rows == distribution.sample(4000, seed=1) != distribution.sample(4000, seed=2)
    frequencies = {outcome: count / 4000 for outcome, count in Counter(rows).items()}
    assert frequencies == pytest.approx(dict(distribution.items()), abs=0.03)


def test_a_large_code_needs_no_table():
    code = LinearCode.of({0: " + ".join(f"x{i}" for i in range(1, 61))} | {i: f"x{i}" for i in range(1, 61)})
    assert code.satisfies(CI({0}, range(1, 60))) and not code.satisfies(CI({0}, range(1, 61)))
    assert all(sum(row) % 2 == 0 for row in code.sample(5, seed=0))
    with pytest.raises(LimitError, match="outcomes"):
        code.items()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: ProbabilityTable([1], {(0,): 0.5, (1,): 0.5}), "must be exact"),
        (lambda: ProbabilityTable([1], {(0,): "1/0"}), "must be exact"),
        (lambda: ProbabilityTable([1], {(0,): 1, (1,): 1}), "add up to 2"),
        (lambda: ProbabilityTable([1], {(0,): 2, (1,): -1}), "negative"),
        (lambda: ProbabilityTable([1, 2], {(0,): 1}), "each of the 2 vertices"),
        (lambda: ProbabilityTable([1], {(0.5,): 1}), "ints or strs"),
        (lambda: ProbabilityTable([1], [1, 2]), "mapping"),
        (lambda: ProbabilityTable.from_weights([1], {}), "positive weight"),
        (lambda: LinearCode.of({1: "x"}, 4), "prime"),
        (lambda: LinearCode.of({1: "x * y"}), "column"),
        (lambda: LinearCode([1], [[1, 0]]), "list of forms"),
        (lambda: LinearCode([1, 2], [[[1, 0]], [[1]]]), "for each symbol"),
        (lambda: ROUND_THE_CYCLE.sample(-1), "0 or more"),
    ],
)
def test_bad_input(make, words):
    with pytest.raises(InputError, match=words):
        make()
