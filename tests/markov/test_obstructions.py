"""The reason for a verdict outside category (i)."""

import json

import attrs
import pytest

from imsets import (
    ADMG,
    CI,
    Category,
    CertificateError,
    Failure,
    LinearCode,
    ProbabilityTable,
    classify,
    independence_model,
    is_structural,
    random_mag,
    standard_imset,
)
from imsets.entailment import violations
from imsets.lab import census
from tests.algebra.test_distributions import independent
from tests.cli.test_commands import run
from tests.examples import CHORDED, TALK, cycle


def shows(graph, vertices, category):
    """Say whether a function that sees only these vertices is a witness."""
    margin = standard_imset(graph).margin(vertices)
    if category is Category.III:
        return not is_structural(margin)
    margins = {CI(t.left, t.right, t.given & vertices) for t in graph.m_separations() if t.left | t.right <= vertices}
    return not margins <= independence_model(margin)


def assert_explained(graph):
    verdict = classify(graph)
    why = verdict.obstruction()
    table = ProbabilityTable(why.distribution.vertices, why.distribution.items())
    assert table.sign(standard_imset(graph)) == {Category.II: 0, Category.III: -1}[verdict.category]
    if verdict.category is Category.II:
        assert why.statement in verdict.lost() and not independent(table, why.statement)
    assert set(table.vertices) == why.vertices
    assert not any(shows(graph, why.vertices - {v}, verdict.category) for v in why.vertices)


def test_every_failing_class_on_up_to_six_vertices():
    graphs = [graph for n in (5, 6) for graph, _ in census(n).failures()]
    assert len(graphs) == 57
    for graph in graphs:
        assert_explained(graph)


def test_some_larger_graphs():
    graphs = [random_mag(8, directed=0.2, seed=seed) for seed in range(14)]
    failing = [graph for graph in graphs if classify(graph).category is not Category.I]
    assert len(failing) > 2
    for graph in failing:
        assert_explained(graph)
    assert classify(TALK).obstruction() is None


def test_a_graph_whose_imset_cannot_be_written_down():
    verdict = classify(cycle(40))
    assert isinstance(verdict.certificate, Failure)
    why = verdict.obstruction()
    assert len(why.vertices) == 7 and why.distribution.sign(why.margin) == -1


def test_a_lost_statement_may_be_given_vertices_outside():
    parents = [(parent, v) for parent in range(6, 21) for v in range(1, 6)]
    why = classify(ADMG(directed=parents, bidirected=cycle(5).bidirected)).obstruction()
    assert why.vertices <= {1, 2, 3, 4, 5} and why.statement.given >= set(range(6, 21))


@pytest.fixture
def no_distributions(monkeypatch):
    for search in "simplest", "thoroughly":
        monkeypatch.setattr(violations, search, lambda *_: ())


@pytest.mark.parametrize("graph", [cycle(5), cycle(6), CHORDED])
def test_the_witness_is_small(graph, no_distributions):
    why = classify(graph).obstruction()
    y = why.witness.coefficients
    assert why.distribution is None and len(y) <= 35 and max(abs(value) for _, value in y.items()) <= 4
    assert "No distribution was found" in run("analyze", graph).stdout
    with pytest.raises(CertificateError, match="sees other vertices"):
        attrs.evolve(why, vertices=sorted(why.vertices)[1:]).verify()


def test_each_part_is_checked():
    lost, negative = (classify(cycle(n)).obstruction() for n in (5, 6))
    faults = {
        "lacks one": attrs.evolve(lost, vertices=range(7)),
        "not both": attrs.evolve(lost, distribution=None),
        "other vertices": attrs.evolve(lost, vertices=[1, 2]),
        "negatively": attrs.evolve(lost, statement=None),
        "does not vanish": attrs.evolve(negative, statement=CI({1}, {4})),
        "not an m-separation": attrs.evolve(lost, statement=CI({1}, {2})),
        "obeys the statement": attrs.evolve(lost, distribution=LinearCode([], [])),
    }
    for words, proof in faults.items():
        with pytest.raises(CertificateError, match=words):
            proof.verify()


def test_the_commands_show_it():
    report = " ".join(run("analyze", cycle(6)).stdout.split())
    assert "⟨m, u⟩ = −1 bit," in report and "are a fair bit x" in report
    assert "Obstruction" not in run("analyze", TALK).stdout
    why = json.loads(run("analyze", cycle(5), "--json").stdout)["obstruction"]
    assert "Distribution:" in run("verify", "-", input=json.dumps(why)).stdout
    graph = ADMG(range(1, 8), bidirected=cycle(5).bidirected)
    chosen = run("draw", graph, "--to", "dot", "--highlight", "1, 2, 3, 4, 5").stdout
    assert (
        run("draw", graph, "--to", "dot", "--obstruction").stdout == chosen != run("draw", graph, "--to", "dot").stdout
    )
