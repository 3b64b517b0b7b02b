"""The semi-graphoid closure, derivations, and their checker."""

import pickle
from itertools import product

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imsets import CI, CertificateError, InputError, LimitError, UndecidedError, refined_markov_property, strategies
from imsets.algebra.derivation import Derivation, Rule, Step
from imsets.algebra.semigraphoid import derive, semigraphoid_closure
from imsets.cone.questions import certify_implies
from imsets.markov.decomposition import decompose
from tests import literal

VERTICES = [1, 2, 3, 4, 5]
STATEMENTS = strategies.statements(VERTICES)
PREMISES = st.lists(STATEMENTS, min_size=2, max_size=8)


def parse(*texts):
    return [CI.parse(text) for text in texts]


def elementary(statements):
    return {part for statement in statements for part in statement.elementary_statements()}


@given(PREMISES)
def test_the_closure_is_its_definition(premises):
    assert semigraphoid_closure(premises) == literal.semigraphoid_closure(elementary(premises), VERTICES)


@settings(max_examples=50)
@given(PREMISES, st.lists(STATEMENTS, max_size=5))
def test_exactly_the_closure_is_derived(premises, others):
    closure = semigraphoid_closure(premises)
    joined = [CI(t.left, t.right | {v}, t.given) for t in closure for v in set(VERTICES) - t.vertices]
    for conclusion in [*others, *sorted(closure - elementary(premises))[:6], *sorted(joined)[::5]]:
        derivation = derive(premises, conclusion)
        assert (derivation is not None) == (conclusion.elementary_statements() <= closure)
        if derivation:
            derivation.verify()
            assert derivation.steps[-1].statement == conclusion
            assert {earlier for step in derivation for earlier in step.uses} == set(range(1, len(derivation.steps)))


@settings(max_examples=40)
@given(strategies.admgs(min_vertices=9, max_vertices=10), st.data())
def test_on_more_vertices_a_markov_property_derives_exactly_the_separations(graph, data):
    premises = refined_markov_property(graph)
    drawn = data.draw(st.lists(strategies.statements(graph.vertices), min_size=3, max_size=3))
    for t in [*drawn, *(term.statement for term in decompose(graph).terms[-2:])]:
        assert (derive(premises, t) is not None) == graph.m_separated(t.left, t.right, t.given)


def test_a_long_markov_chain():
    premises = [CI({i}, range(i - 1), {i - 1}) for i in range(2, 14)]
    derive(premises, CI({0}, {13}, {7})).verify()
    assert derive(premises, CI({0}, {13})) is None


def test_many_vertices():
    padding = [CI({f"x{i}"}, {f"y{i}"}) for i in range(20)]
    premises = parse("a:b", "a:c|b")
    assert semigraphoid_closure(premises + padding) == {*parse("a:b", "a:c", "a:b|c", "a:c|b"), *padding}
    assert len(derive(premises + padding, CI.parse("a:c")).steps) == 4
    assert derive(premises + padding, CI.parse("b:c")) is None
    a, b, d, c = (set(range(start, start + 100)) for start in range(0, 400, 100))
    assert len(derive([CI(a, b, c), CI(a, d, b | c)], CI(a, b, c | d)).steps) == 4


def test_imsets_prove_more_than_the_semigraphoid_rules():
    premises, conclusions = parse("a:b|c", "a:c|d", "a:d|b"), parse("a:c|b", "a:d|c", "a:b|d")
    assert sum(t.imset() for t in premises) == sum(t.imset() for t in conclusions)
    assert semigraphoid_closure(premises) == set(premises)
    for conclusion in conclusions:
        assert derive(premises, conclusion) is None
        answer = certify_implies(premises, conclusion)
        answer.verify()
        assert answer.holds


def test_the_checker_accepts_exactly_the_rules():
    """On three vertices, try every rule on every choice of statements."""
    splits = [[{v for v in range(3) if roles[v] == role} for role in range(4)] for roles in product(range(5), repeat=3)]
    valid = set()
    for a, b, d, c in splits:
        valid.add((Rule.DECOMPOSITION, (CI(a, b | d, c),), CI(a, b, c)))
        valid.add((Rule.WEAK_UNION, (CI(a, b | d, c),), CI(a, b, c | d)))
        valid.add((Rule.CONTRACTION, (CI(a, b, c), CI(a, d, b | c)), CI(a, b | d, c)))
    statements = {CI(a, b, c) for a, b, _, c in splits if a and b}
    for rule, count in product(Rule, (1, 2)):
        for *used, conclusion in product(statements, repeat=count + 1):
            steps = [*(Step(t, Rule.PREMISE) for t in used), Step(conclusion, rule, range(1, count + 1))]
            if (rule, tuple(used), conclusion) in valid:
                Derivation(used, conclusion, steps).verify()
            else:
                with pytest.raises(CertificateError, match=f"step {count + 1}"):
                    Derivation(used, conclusion, steps).verify()


def test_the_checker_rejects_other_faults():
    good = derive(parse("a:b|c", "a:d|bc"), CI.parse("a:bd|c"))
    *start, last = good.steps
    for changes, message in [
        ({"premises": good.premises[:1]}, "is not a premise"),
        ({"conclusion": CI.parse("a:b")}, "not the conclusion"),
        ({"steps": ()}, "not the conclusion"),
        ({"steps": [*start, attrs.evolve(last, uses=(1, 3))]}, "does not come before"),
        ({"steps": [*start, attrs.evolve(last, uses=(1, 0))]}, "does not come before"),
    ]:
        with pytest.raises(CertificateError, match=message):
            attrs.evolve(good, **changes).verify()


def test_a_derivation_is_a_value_that_prints():
    derivation = derive(parse("a:b|c", "a:d|bc"), CI.parse("a:bd|c"))
    assert str(derivation).splitlines()[-1] == "3. a ⊥ b, d | c   contraction of 1 and 2"
    assert derivation.to_latex().endswith(r"b, d \mid c & \text{contraction of 1 and 2} \end{array}")
    assert {pickle.loads(pickle.dumps(derivation))} == {derivation}
    assert eval(repr(derivation), {"Derivation": Derivation, "Step": Step, "CI": CI}) == derivation


def test_trivial_statements():
    assert str(derive([], CI({1}, ()))) == "1 ⊥ ∅ holds trivially"
    assert derive([CI({1}, (), {2})], CI({1}, {2})) is None
    assert semigraphoid_closure([]) == semigraphoid_closure([CI(range(40), ())]) == frozenset()


def test_bad_input_and_limits():
    with pytest.raises(InputError, match="expected a CI"):
        derive(["a _||_ b"], CI.parse("a:b"))
    with pytest.raises(InputError, match="collection of CI"):
        semigraphoid_closure(CI.parse("a:b"))
    with pytest.raises(LimitError, match="derive"):
        semigraphoid_closure([CI({0}, range(1, 40))])
    with pytest.raises(UndecidedError, match="undecided"):
        derive(parse("a:b", "a:c|b"), CI.parse("a:c"), time_limit=0)
