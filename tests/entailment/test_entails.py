"""Implication for all discrete distributions."""

import random
from functools import cache
from itertools import combinations, permutations

import numpy as np
import pytest

from imsets import (
    CI,
    IngletonRule,
    InputError,
    LinearCode,
    ProbabilityTable,
    UndecidedError,
    certify_entails,
    entails,
    implies,
)
from imsets.bits.models import triple_of
from imsets.bits.sets import mask_of, members
from imsets.checker.entailments import RULES
from imsets.entailment import catalogue, counterexamples
from imsets.entailment.problem import Problem
from tests import shared
from tests.algebra.test_distributions import independent
from tests.benchmarks.problems import FAMILIES, problem

FOUR = [CI(*([v + 1 for v in members(side)] for side in triple_of(t))) for t in catalogue.STATEMENTS]
EVERYTHING = 2**24 - 1
# Imsets don't prove this, and no distribution that the searches try refutes it.
OPEN = "24|6; 26|3; 23|1; 25|7; 27|8; 28|4; 31|24; 38|245; 82|1357; 16|", "26|4"


def intersections(models):
    found = np.array([EVERYTHING])
    for model in models:
        found = np.union1d(found, found & model)
    return found


def relabellings(statements):
    for order in permutations([1, 2, 3, 4]):
        yield [FOUR.index(t.relabel(dict(enumerate(order, 1)))) for t in statements]


@cache
def discrete_models():
    return intersections(catalogue.models())


def test_the_closed_sets_on_four_variables_number_18478():
    """What the catalogue does not refute is just what imsets and the rules prove."""
    rays = [model for model, (example, _) in catalogue.models().items() if isinstance(example, LinearCode)]
    h = {frozenset(s): min(len(s) + 1, 4) + (s == (1, 2)) for k in range(1, 5) for s in combinations([1, 2, 3, 4], k)}
    vamos = [t for t in FOUR if t.imset().dot(lambda s: h.get(s, 0)) == 0]
    structural = intersections([*rays, *map(mask_of, relabellings(vamos))])
    assert len(structural) == 22108
    for rule in RULES:
        for *premises, conclusion in relabellings([*map(CI.parse, rule)]):
            structural = structural[(~structural & mask_of(premises) != 0) | (structural >> conclusion & 1 == 1)]
    assert len(structural) == 18478 and structural.tolist() == discrete_models().tolist()
    assert len(catalogue.models()) == 91


def test_four_variables_get_a_certificate_either_way():
    generator, models, kinds = random.Random(0), discrete_models(), set()
    for _ in range(150):
        *premises, conclusion = generator.sample(range(24), generator.randint(4, 8))
        follows = (models[~models & mask_of(premises) == 0] >> conclusion & 1).all()
        answer = certify_entails([FOUR[i] for i in premises], FOUR[conclusion])
        assert answer.holds == follows
        assert bool(answer.rests_on) == (answer.holds and not implies(answer.premises, answer.conclusion))
        kinds.add((type(answer.distribution), bool(answer.rests_on)))
    assert len(kinds) >= 3


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_needs_its_theorem_and_all_its_premises(rule):
    *premises, conclusion = map(CI.parse, rule)
    answer = certify_entails(premises, conclusion)
    assert answer and "Studený" in answer.rests_on[0] and not implies(premises, conclusion)
    assert not any(entails(fewer, conclusion) for fewer in combinations(premises, 3))


@pytest.mark.parametrize(
    ("premises", "conclusion"),
    [
        ("a:b|e; a:b|ce; c:d|ae; c:d|be; f:g|h; f:i|a", "c:d|e"),
        ("ae:b; ae:b|c; c:d|ae; c:d|b; a:e|c", "c:d"),
        ("a:be; a:b|ce; c:d|ae; c:d|be; c:e", "c:de"),
    ],
)
def test_the_rules_on_more_variables(premises, conclusion):
    assert any(isinstance(step, IngletonRule) for step in certify_entails(premises, conclusion).steps)


def is_counterexample(answer):
    obeyed = all(independent(answer.distribution, premise) for premise in answer.premises)
    return obeyed and not independent(answer.distribution, answer.conclusion)


@pytest.mark.parametrize("family", FAMILIES)
def test_fresh_problems(family):
    for seed in range(12):
        premises, conclusion = problem(family, 6, seed)
        answer = certify_entails(premises, conclusion)
        assert implies(premises, conclusion) if answer else is_counterexample(answer)


def test_the_reference_problems_on_up_to_eight_variables():
    for case in shared.reference("implications.json")[:40]:
        answer = certify_entails([CI(*t) for t in case["premises"]], CI(*case["then"]))
        assert answer or is_counterexample(answer)


def test_each_kind_of_search_has_a_problem_that_needs_it():
    def between_levels(n, k):
        vertices = range(n)
        rest = ((a, b, set(vertices) - {a, b}) for a, b in combinations(vertices, 2))
        return [
            CI({a}, {b}, c)
            for a, b, others in rest
            for size in range(n - 1)
            if size != k - 1
            for c in combinations(others, size)
        ]

    code = certify_entails(between_levels(5, 2), CI({0}, {1}, {2})).distribution
    assert (code.modulus, code.dimension) == (5, 2)
    answer = certify_entails("13|2; 13|4; 13|24; 24|; 15|3; 53|1; 56|2; 26|5", "13|")
    assert isinstance(answer.distribution, ProbabilityTable) and is_counterexample(answer)
    premises, conclusion = problem("random statements", 8, 18)
    assert max(map(len, counterexamples.by_breakout(Problem.of(premises, conclusion), [(5, 3, 500)]).forms)) > 1


def test_many_variables():
    chain = [CI({v + 1}, range(v), {v}) for v in range(1, 60)]
    assert len(certify_entails(chain, CI({0}, {60})).distribution.items()) == 2
    many = [f"x{i}" for i in range(500)]
    assert entails([CI(many[:100], many[100:300], many[300:])], CI(many[:5], many[100:102], many[5:100] + many[300:]))


def test_edge_cases():
    assert entails([], CI({1}, ())) and entails("a:b", "b:a") and not entails([], "a:b")
    assert entails({"a:b", CI({"a"}, {"c"}, {"b"})}, "a:bc") and entails('"x;y" _||_ b\na:c', 'b _||_ "x;y"')
    assert entails("a:b|c, a:d|bc", "a:bd|c") and entails("a _||_ b, c", "a:c")
    with pytest.raises(InputError):
        entails(5, "a:b")


def test_an_open_question_is_never_a_no(monkeypatch):
    monkeypatch.setattr(counterexamples, "by_breakout", lambda *_: None)
    with pytest.raises(UndecidedError, match="open"):
        entails(*OPEN)
    with pytest.raises(UndecidedError, match="time limit"):
        entails(*OPEN, time_limit=0)
