"""The search by satisfiability and windows, against the plain linear program."""

import random
from contextlib import contextmanager
from itertools import combinations

import attrs
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from imsets import (
    ADMG,
    CI,
    Cases,
    CertificateError,
    Imset,
    NotCombinatorial,
    SparseWitness,
    certify_combinatorial,
    certify_implies,
    certify_represents,
    certify_structural,
    classify,
    random_admg,
    standard_imset,
    strategies,
)
from imsets.cone import covers, face, linear, program, search
from imsets.markov.assembly import Assembly
from imsets.markov.certificates import Verdict
from proofs.hemmecke import HEMMECKE
from tests import shared
from tests.benchmarks import baseline
from tests.examples import CHORDED, LADDER, cycle

mostly_bidirected = st.builds(
    random_admg, st.integers(5, 7), degree=st.sampled_from([2, 2.5, 3]), directed=st.just(0.1), seed=st.integers(0, 999)
)


@contextmanager
def solver_first():
    """Treat a few vertices as many."""
    with pytest.MonkeyPatch.context() as patch:
        for name in "FEW_VERTICES", "MAX_TILED_VERTICES":
            patch.setattr(search, name, 2)
        patch.setattr(search, "_STAGES", (4, 5))
        yield patch


def plain_model(u):
    found, at = baseline.represented(u.to_dense()), u.ground
    return None if found is None else {CI({at.vertices[a]}, {at.vertices[b]}, at.labels(c)) for a, b, c in found}


def by_pieces(g):
    return next(finding for finding in Assembly(g, g).findings() if isinstance(finding, Verdict))


@settings(max_examples=60)
@given(mostly_bidirected | strategies.admgs(min_vertices=3, max_vertices=7))
@example(cycle(5))
@example(cycle(6))
@example(CHORDED)
@example(LADDER)
def test_a_verdict_is_that_of_the_plain_program(g):
    model = plain_model(standard_imset(g))
    with solver_first():
        verdicts = [by_pieces(g)]
    for verdict in *verdicts, by_pieces(g), classify(g):
        verdict.verify()
        assert verdict.category == ("iii" if model is None else "i" if model == g.m_separations() else "ii")


@settings(max_examples=60)
@given(strategies.structural_imsets(min_vertices=4, max_vertices=5) | st.just(HEMMECKE), st.data())
def test_any_imset_is_as_the_plain_program_says(u, data):
    t = data.draw(strategies.statements(u.vertices, elementary=True))
    model = plain_model(u)
    with solver_first():
        proofs = [certify_represents(u, t), certify_structural(u - t.imset()), certify_combinatorial(u)]
    for proof in proofs:
        proof.verify()
    assert (proofs[0].holds, proofs[1].holds) == (t in model, plain_model(u - t.imset()) is not None)


@pytest.mark.parametrize("g", [CHORDED, LADDER])
def test_the_solver_finds_a_sum_for_twice_the_imset(g):
    with solver_first() as patch:
        patch.setattr(search.Search, "program", None)  # so the whole linear program is not to be had
        patch.setattr(search.Search, "tiling", lambda _: None)
        proof = certify_combinatorial(standard_imset(g))
    proof.verify()
    assert isinstance(proof, NotCombinatorial) and proof.structural.multiplier == 2


@pytest.mark.parametrize("g", [cycle(5), cycle(6), CHORDED, ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5")])
def test_a_solver_that_denies_everything_changes_no_answer(g):
    with solver_first() as patch:
        patch.setattr(covers.Covers, "_is_satisfiable", lambda *_: None)
        assert by_pieces(g).category == classify(g).category


def test_the_cases_on_nine_vertices_need_no_search(monkeypatch):
    g = ADMG.parse("1, 2->3, 2->5, 2<->6, 4<->7, 4<->9, 5<->6, 5<->8, 6<->9, 7<->8, 8<->9")
    proof = certify_combinatorial(standard_imset(g))
    monkeypatch.setattr("imsets.checker.claims.is_combinatorial", None)
    proof.verify()
    cases = proof.cases
    assert isinstance(cases, Cases)
    for wrong in cases.at_most, attrs.evolve(cases, count=1 + cases.count), attrs.evolve(cases, more=cases.at_most):
        with pytest.raises(CertificateError):
            attrs.evolve(proof, cases=wrong).verify()


def test_a_witness_can_need_more_vertices_than_a_table_holds():
    """These have the same sum as their mirror images round the cycle. No smaller margin shows what is lost."""
    n = 30
    premises = [CI({v}, {(v + 1) % n}, {(v + 2) % n}) for v in range(n)]
    answer = certify_implies(premises, CI({0}, {1}))
    answer.verify()
    assert not answer and isinstance(answer.certificate.witness, SparseWitness)
    assert len(answer.certificate.witness.vertices) == n


@pytest.mark.parametrize("seed", range(12))
def test_descent_agrees_with_the_linear_program(seed, monkeypatch):
    rng = random.Random(seed)
    statements = [
        CI({a}, {b}, {c for c in range(6) if c not in (a, b) and rng.random() < 0.5})
        for a, b in [*combinations(range(6), 2)] * 2
    ]
    rng.shuffle(statements)
    conclusion, *premises = statements
    expected = conclusion in plain_model(Imset.sum(t.imset() for t in premises))
    monkeypatch.setattr(face, "_MANY_COLUMNS", 0)
    monkeypatch.setattr(search, "short_window", lambda *_: 63)
    answer = certify_implies(premises, conclusion)
    answer.verify()
    assert answer.holds == expected


def test_descent_refutes_what_is_not_structural(monkeypatch):
    monkeypatch.setattr(program, "_MANY_COLUMNS", 0)
    assert certify_structural(standard_imset(CHORDED))
    monkeypatch.setattr(linear, "solve", None)
    proof = certify_structural(standard_imset(cycle(7)))
    proof.verify()
    assert not proof


def test_the_reference_implications():
    for problem in shared.reference("implications.json"):
        certify_implies([CI(*premise) for premise in problem["premises"]], CI(*problem["then"])).verify()
