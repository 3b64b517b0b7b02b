"""Verdicts on graphs whose standard imsets have no dense form."""

from itertools import pairwise

import attrs
import networkx
import pytest

from imsets import (
    ADMG,
    CI,
    AbridgedSum,
    CertificateError,
    Failure,
    Structural,
    Term,
    UndecidedError,
    certify_defines_model,
    classify,
    defines_model,
    disjoint_markov_property,
    load_certificate,
    random_mag,
    save_certificate,
    standard_imset,
)
from imsets.cone.search import Search
from imsets.markov import assembly
from tests import shared
from tests.examples import CHORDED, cycle


@pytest.mark.parametrize(("n", "directed"), [(12, 0.5), (20, 0.5), (30, 0.5), (50, 0.8)])
def test_the_checker_accepts_random_verdicts(n, directed):
    verdicts = [classify(random_mag(n, directed=directed, seed=seed)) for seed in range(4, 12)]
    for verdict in verdicts:
        verdict.verify()
    assert len({verdict.category for verdict in verdicts}) > 1


def test_the_large_reference_graphs():
    for case in shared.reference("large.jsonl.gz"):
        verdict = classify(shared.graph_of(case))
        verdict.verify()
        assert case["category"] in (None, verdict.category.value)


@pytest.mark.parametrize(
    "shape",
    [networkx.path_graph(60), networkx.grid_2d_graph(5, 8), networkx.balanced_tree(2, 5), networkx.cycle_graph(20)],
)
def test_a_margin_settles_a_graph_whose_imset_is_too_long(shape, tmp_path):
    g = ADMG(bidirected=networkx.convert_node_labels_to_integers(shape).edges)
    verdict = classify(g)
    assert verdict.category == "iii" and isinstance(verdict.certificate, Failure)
    save_certificate(verdict, tmp_path / "proof.json")
    assert load_certificate(tmp_path / "proof.json") == verdict
    verdict.verify()
    assert disjoint_markov_property(g) is None
    apart = ADMG(g.vertices)
    with pytest.raises(CertificateError, match="negatively"):
        attrs.evolve(verdict.certificate, graph=apart).verify()


def test_a_piece_whose_margin_fares_better_is_taken_with_its_ancestors(monkeypatch):
    taken, split = [], assembly.split
    monkeypatch.setattr(assembly, "split", lambda graph, whole: taken.append(len(whole)) or split(graph, whole))
    g = random_mag(10, seed=260)
    verdict = classify(g)
    verdict.verify()
    assert taken[0] == 0 < taken[1] and verdict.category == "ii"


@pytest.fixture
def stuck(monkeypatch):
    """A graph that is known to fail before it is known to be structural, and no time for the latter."""

    def out_of_time(search):
        raise UndecidedError("undecided: the time limit of 1 s ran out")

    monkeypatch.setattr(Search, "locate_slowly", out_of_time)
    return ADMG(None, pairwise([1, 8, 9, 10]), [*CHORDED.bidirected, (1, 7), (1, 0)])


def test_a_failure_is_known_before_the_category(stuck):
    with pytest.raises(UndecidedError) as raised:
        classify(stuck)
    known = raised.value.known
    known.verify()
    assert stuck.m_separated(known.lost.left, known.lost.right, known.lost.given)
    assert not defines_model(standard_imset(stuck), stuck)
    certify_defines_model(standard_imset(stuck), stuck).verify()
    with pytest.raises(CertificateError, match="not an m-separation"):
        attrs.evolve(known, lost=CI({1}, {2})).verify()


@pytest.mark.parametrize(("n", "category"), [(3, "i"), (4, "i"), (5, "ii")])
def test_a_long_sum_is_abridged(n, category):
    path = pairwise([*range(100, 300), 1]), pairwise([2, *range(300, 500)])
    district = cycle(n).bidirected if n != 4 else [(1, 2), (2, 3), (3, 4)]
    verdict = classify(ADMG(None, [*path[0], *path[1]], district))
    verdict.verify()
    total = verdict.certificate.structural
    assert verdict.category == category and isinstance(total, AbridgedSum)
    Structural(total.imset, total.multiplier, total.terms).verify()
    t = CI({100}, {499})
    with pytest.raises(CertificateError, match="not positive"):
        attrs.evolve(total, changes=[*total.changes, Term(1, t), Term(-1, t)]).verify()
    with pytest.raises(CertificateError, match="add up"):
        attrs.evolve(total, changes=[*total.changes, Term(1, t)]).verify()
