from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imsets import (
    CI,
    Imset,
    InputError,
    LimitError,
    NotCombinatorial,
    UndecidedError,
    certify_combinatorial,
    certify_model,
    certify_represents,
    certify_structural,
    delta,
    derive,
    implies,
    independence_model,
    is_combinatorial,
    is_structural,
    represents,
    semi_elementary,
    semigraphoid_closure,
    standard_imset,
    strategies,
)
from imsets.checker import claims
from imsets.cone import linear, solver
from imsets.cone.sums import as_identity
from proofs.hemmecke import HEMMECKE
from tests import literal
from tests.examples import CHORDED, cycle


def sums(n, most):
    statements = literal.elementary_statements(range(1, n + 1))
    return st.lists(st.sampled_from(statements), max_size=most)


def total(statements, n):
    return Imset.sum([Imset(vertices=range(1, n + 1)), *(t.imset() for t in statements)])


@pytest.mark.parametrize("u", [HEMMECKE, standard_imset(CHORDED)])
def test_structural_and_not_combinatorial(u):
    proof = certify_combinatorial(u)
    assert isinstance(proof, NotCombinatorial)
    proof.verify()
    assert is_structural(u) and is_combinatorial(2 * u)


@given(sums(5, 7))
def test_a_sum_is_combinatorial_and_its_model_holds_its_closure(statements):
    u = total(statements, 5)
    assert is_combinatorial(u)
    assert claims.is_combinatorial(dict(u.items()))
    assert independence_model(u) >= literal.semigraphoid_closure(statements, u.vertices)


@given(sums(4, 5), sums(4, 2))
def test_on_four_vertices_structural_is_combinatorial(plus, minus):
    u = total(plus, 4) - total(minus, 4)
    assert is_structural(u) == claims.is_combinatorial(dict(u.items()))


@given(sums(4, 5), strategies.statements(max_vertices=4))
def test_the_model_is_what_is_represented(statements, t):
    u = total(statements, 4)
    model = independence_model(u)
    assert represents(u, t) == implies(statements, t) == (t.elementary_statements() <= model)
    assert represents(u, t) == is_structural(100 * u - t.imset())


@given(strategies.imsets(max_vertices=5))
def test_any_imset_gets_a_certificate_that_checks(u):
    proofs = [certify_structural(u), certify_model(u), certify_represents(u, CI({1}, {2}))]
    for proof in proofs:
        proof.verify()
        assert proof.imset == u
    assert proofs[0].holds == proofs[1].holds


def test_huge_coefficients_do_not_blur_a_small_difference():
    u = 10**40 * standard_imset(CHORDED)
    inside, outside = (sorted(side)[0].imset() for side in split(CHORDED))
    assert is_structural(u - inside) and not is_structural(u - outside)
    assert not is_structural(10**40 * standard_imset(cycle(6)) + inside)


def test_huge_coefficients_are_still_combinatorial():
    a, b, c = (CI.parse(text).imset() for text in ("2:13|45", "4:5|3", "125:34"))
    assert is_combinatorial(10**30 * a + b + c) and is_combinatorial(10**30 * HEMMECKE)


@given(st.lists(strategies.statements(max_vertices=5), max_size=5), st.data())
def test_a_derivation_is_an_identity_between_imsets(premises, data):
    closure = sorted(semigraphoid_closure(premises))
    for conclusion in [CI({1}, ()), *premises, *([data.draw(st.sampled_from(closure))] if closure else [])]:
        u = Imset.sum([0 * conclusion.imset(), *(t.imset() for t in premises)])
        as_identity(derive(premises, conclusion), u).verify()


def test_implications_along_a_long_chain():
    chain = [CI({v + 1}, range(v), {v}) for v in range(1, 25)]
    assert implies(chain, chain[-1]) and implies(chain[:14], CI({0}, {15}, {5}))


def test_a_certificate_is_as_true_as_its_answer():
    u = semi_elementary({1}, {2})
    assert certify_structural(u) and not certify_structural(-u) and not certify_represents(u, CI({1}, {3}))


def split(graph):
    model = independence_model(standard_imset(graph))
    return model, graph.m_separations() - model


@pytest.mark.parametrize("proposal", [({}, {}), ({0: 1.0}, {}), ({}, {0: -1.0})])
def test_a_wrong_proposal_from_the_solver_changes_no_answer(monkeypatch, proposal):
    monkeypatch.setattr(solver, "nearest", lambda *_: proposal)
    monkeypatch.setattr(solver, "whole_weights", lambda *_: {0: 1})
    monkeypatch.setattr(linear, "_FEW_ENTRIES", 1)
    assert is_structural(HEMMECKE) and not is_combinatorial(HEMMECKE) and is_combinatorial(2 * HEMMECKE)
    assert not is_structural(standard_imset(cycle(6)))


def test_a_program_gives_the_same_answer_in_a_process_of_its_own(monkeypatch):
    monkeypatch.setattr(solver, "_INSTANT_COLUMNS", {False: 0, True: 0})
    monkeypatch.setattr(linear, "_FEW_ENTRIES", 0)
    monkeypatch.setattr(linear, "simplex", None)  # so the proposals themselves must be right
    assert is_structural(standard_imset(CHORDED)) and not is_structural(standard_imset(cycle(7)))


def test_a_time_limit_is_undecided():
    with pytest.raises(UndecidedError, match="undecided"):
        is_structural(standard_imset(cycle(8)), time_limit=0)
    with pytest.raises(UndecidedError, match="undecided"):
        certify_combinatorial(HEMMECKE).verify(time_limit=0)


def test_blocks_of_vertices_count_as_one():
    a, b, c, d = (range(start, start + 50) for start in range(0, 200, 50))
    assert implies([CI(a, b, c), CI(a, d, [*b, *c])], CI(a, [*b, *d], c))
    assert not implies([CI(a, b, c)], CI(a, b))
    assert is_combinatorial(semi_elementary(a, b, c))


def test_small_ground_sets():
    assert is_combinatorial(Imset()) and independence_model(Imset()) == set()
    assert not is_structural(delta(())) and not is_structural(-delta({1}))
    assert represents(Imset(), CI({1}, ())) and not represents(Imset(), CI({1}, {2}))


def test_bad_input():
    with pytest.raises(InputError, match="not structural"):
        independence_model(-semi_elementary({1}, {2}))
    with pytest.raises(InputError, match="expected an Imset"):
        is_structural([1, -1, -1, 1])
    with pytest.raises(InputError, match="time_limit"):
        is_structural(Imset(), time_limit=-1)
    with pytest.raises(LimitError, match="50 vertices"):
        is_structural(Imset.sum(semi_elementary({a}, {b}) for a, b in combinations(range(51), 2)))
