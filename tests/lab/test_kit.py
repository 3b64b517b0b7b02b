import networkx
import pytest

from imsets import ADMG, CI, PAG, InputError
from imsets.lab import Outcome, compare_m_separation, compare_pag, compare_projection

FEW = {"max_vertices": 6, "budget": 300, "samples": 30}


def read(graph, form):
    return {"networkx": ADMG.from_networkx, "admg": lambda g: g}.get(form, lambda m: ADMG.from_matrix(m, form))(graph)


@pytest.mark.parametrize("form", ["networkx", "admg", "pcalg", "causal-learn"])
def test_right_functions_pass_in_every_form(form):
    def write(graph):
        return str(graph) if form in ("networkx", "admg") else graph.to_matrix(form)

    reports = [
        compare_m_separation(lambda g, a, b, c: read(g, form).m_separated({a}, {b}, c), form=form, **FEW),
        compare_projection(lambda g, latent: write(read(g, form).latent_projection(latent)), form=form, **FEW),
        compare_projection(lambda g, h: read(g, form).latent_projection(h).to_mag(), form=form, to="mag", **FEW),
        compare_pag(lambda g: write(read(g, form).to_pag()), form=form, **FEW),
    ]
    assert all(report and report.tested > 100 for report in reports), [*map(str, reports)]


def test_a_moral_graph_that_forgets_bidirected_edges():
    def moralised(g, a, b, given):
        part = g.subgraph(g.ancestors({a, b} | given))
        moral = networkx.moral_graph(networkx.DiGraph(part.directed))
        moral.add_edges_from([*part.bidirected, (a, a), (b, b)])
        return not networkx.has_path(moral.subgraph(set(moral) - given), a, b)

    report = compare_m_separation(moralised, form="admg")
    assert (report.counterexample, report.smallest) == ((ADMG.parse("1 -> 2 <-> 3"), CI({1}, {3}, {2})), True)
    assert "the walk 1 -> 2 <-> 3 is open given {2}" in report.error


def test_a_separation_that_is_missed_and_an_answer_that_is_no_truth_value():
    report = compare_m_separation(lambda g, a, b, c: not c and networkx.is_d_separator(g, a, b, c), over="dags")
    assert "{3} blocks every path, as ∅ alone does" in report.error or "{1} blocks every path" in report.error
    assert compare_m_separation(lambda g, a, b, c: None).outcome is Outcome.RAISED


@pytest.mark.parametrize(
    ("to", "graph", "answer", "reason"),
    [
        ("admg", "a -> u -> b", "a, b", "should be a -> b, because of the path a -> u -> b"),
        ("admg", "a <- u -> b, a -> b", "a -> b", "because of the path a <- u -> b"),
        ("admg", "a -> u <- b", "a <-> b", "no path without colliders and with arrowheads at a and b"),
        ("admg", "a -> u <- b", "a", "it has the vertices {a}, and should have {a,b}"),
        (
            "mag",
            "a -> b -> c, b <- u -> c",
            "a -> b -> c",
            "given their observed ancestors {b}, a -> b <- u -> c is open",
        ),
        ("mag", "a -> b, a <- u -> b", "a <-> b", "because a is an ancestor of b"),
        ("mag", "a -> u <- b", "a -> b", "because a ⊥ b is an m-separation"),
        ("pag", "a -> c <- b, u", "a o-o c <-o b", "because c is no ancestor of a in all 4 MAGs of the class"),
        ("pag", "a -> b, u", "a o-> b", "because the class has the MAG b -> a"),
    ],
)
def test_each_wrong_graph_gets_its_reason(to, graph, answer, reason):
    compare, options = (compare_pag, {"latent": True}) if to == "pag" else (compare_projection, {"to": to})
    report = compare(lambda g, latent: answer, over=[(ADMG.parse(graph), frozenset("u"))], **options)
    assert reason in report.error


def test_a_fault_on_large_graphs_only_is_found_at_random_and_shrunk():
    def sloppy(g):
        pag = g.to_pag()
        return PAG(g.vertices) if len(pag.bidirected) > 3 else pag

    report = compare_pag(sloppy, form="admg", budget=100, max_vertices=12)
    assert len(report.counterexample.to_pag().bidirected) == 4
    assert len(report.counterexample.vertices) <= 7


def test_bad_arguments():
    for call in (
        lambda: compare_pag(len, form="igraph"),
        lambda: compare_pag(3),
        lambda: compare_projection(len, to="x"),
    ):
        with pytest.raises(InputError):
            call()
