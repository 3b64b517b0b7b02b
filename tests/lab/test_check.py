import itertools
import math
import os
import pickle
import sys
import time

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from imsets import ADMG, InputError, LimitError, UndecidedError, refined_imset, standard_imset, strategies
from imsets.graphs.sampling import random_mag
from imsets.lab import Coverage, Extent, Outcome, all_mags, check, propositions
from imsets.markov.classify import classify


def edges(graph):
    return len(graph.directed) + len(graph.bidirected)


def test_the_five_cycle_is_the_smallest_graph_outside_category_i():
    report = check(lambda g: classify(g).category.value == "i")
    assert (report.outcome, report.smallest, report.exhaustive, bool(report)) == (Outcome.REFUTED, True, False, False)
    assert (len(report.counterexample.vertices), len(report.counterexample.bidirected)) == (5, 5)
    assert [(group.extent.value, group.edges) for group in report.coverage[-2:]] == [
        ("exhausted", None),
        ("partial", 4),
    ]
    assert ADMG.parse(str(report).splitlines()[1]) == report.counterexample
    assert pickle.loads(pickle.dumps(report)) == report


@pytest.mark.parametrize(
    ("over", "counts"),
    [
        ("admgs", [1, 4, 40, 1567]),
        ("MAGs", [1, 3, 14, 142]),
        ("simple-mags", [1, 3, 12, 104]),
        ("dags", [1, 2, 6, 31]),
        ("bidirected", [1, 2, 4, 11]),
        ("classes", [1, 2, 5, 25]),
    ],
)
def test_each_family_is_exhausted(over, counts):
    report = check(lambda g: True, over=over, max_vertices=4, budget=sum(counts))
    assert report
    assert (report.exhaustive, report.counterexample, report.tested) == (True, None, sum(counts))
    assert report.coverage == tuple(Coverage("exhausted", n, count) for n, count in enumerate(counts, 1))


def test_past_the_budget_the_report_says_what_was_only_sampled():
    seen = []
    report = check(seen.append, max_vertices=10, budget=60, samples=50)
    assert report
    assert not report.exhaustive
    assert report.coverage[3] == Coverage("partial", 4, 42, edges=3)
    assert {g for g in all_mags(4) if edges(g) <= 3} <= set(seen[:60])
    assert not {g for g in all_mags(4) if edges(g) <= 4} <= set(seen[:60])
    assert len(set(seen[60:])) == len(seen) - 60 == 50
    for group in report.coverage[4:]:
        assert (group.extent, group.tried) == (
            Extent.SAMPLED,
            sum(len(g.vertices) == group.vertices for g in seen[60:]),
        )
    assert not check(lambda g: True, max_vertices=4, budget=18, samples=0).exhaustive


def test_runs_repeat_from_a_seed():
    def cases(seed):
        seen = []
        check(seen.append, budget=0, samples=20, seed=seed)
        return seen

    assert cases(1) == cases(1) != cases(2)


def test_a_random_counterexample_is_shrunk_and_is_called_smallest_only_if_it_is():
    report = check(lambda g: len(g.vertices) < 9 or not g.bidirected, max_vertices=12, budget=100)
    assert (report.counterexample.vertices, edges(report.counterexample)) == (tuple(range(1, 10)), 1)
    assert not report.smallest
    assert "smallest" not in str(report)
    assert check(lambda g: len(g.vertices) < 4, budget=18).smallest


def test_every_order_is_covered():
    seen = []
    assert check(lambda g, order: seen.append((g, order)), min_vertices=4, max_vertices=4).exhaustive
    orders = list(itertools.permutations(range(1, 5)))
    wanted = {(g, o) for g in all_mags(4) for o in orders if all(o.index(a) < o.index(b) for a, b in g.directed)}
    assert (set(seen), len(seen)) == (wanted, len(wanted))
    graph, order = check(lambda g, order=None: refined_imset(g, order) == refined_imset(g)).counterexample
    assert refined_imset(graph, order) != refined_imset(graph)


def test_every_pair_is_covered_up_to_a_common_relabelling():
    seen = []
    assert check(lambda g, h: seen.append((g, h)), min_vertices=3, max_vertices=3).exhaustive
    names = [dict(enumerate(p, 1)) for p in itertools.permutations([1, 2, 3])]
    wanted = {(g, h.relabel(name)) for g in all_mags(3) for h in all_mags(3) for name in names}
    assert (set(seen), len(seen)) == (wanted, 14 * 56)


def test_random_orders_and_pairs_are_valid_and_shrink():
    def short(g, order):
        refined_imset(g, order)
        return len(order) < 6

    assert check(short, budget=0).counterexample[0] == ADMG(range(1, 7))
    report = check(lambda g, h: g == h or not g.is_markov_equivalent(h), min_vertices=9, max_vertices=9)
    g, h = report.counterexample
    assert g != h
    assert g.is_markov_equivalent(h)
    assert len(g.vertices) == 9
    assert edges(g) <= 4


def test_assert_refutes_and_keeps_its_message():
    def simple(g):
        assert g.is_simple(), "a large head"

    report = check(simple)
    assert (report.name, report.counterexample) == ("simple", ADMG.parse("1 <-> 2, 1 <-> 3"))
    assert "a large head" in str(report)


@pytest.mark.filterwarnings("error")
def test_preconditions():
    for report in (
        check(lambda g: assume(g.is_dag()) and g.is_simple(), max_vertices=4),
        check(ADMG.is_simple, assuming=ADMG.is_dag, max_vertices=4),
    ):
        assert (report.outcome, report.tested, report.coverage[-1].skipped) == (Outcome.HELD, 40, 111)
    assert check(lambda g, h: g == h, assuming=lambda g, h: str(g) == str(h), max_vertices=3)
    assert check(lambda g, order: g.is_dag(), assuming=ADMG.is_dag, max_vertices=3)


def test_a_precondition_that_never_holds_is_untested():
    for report in (check(lambda g: assume(False), budget=20, samples=5), check(lambda g: False, over=[])):
        assert (report.outcome, bool(report), report.counterexample) == (Outcome.UNTESTED, False, None)
        assert "untested" in str(report)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda g: 1 / 0, "ZeroDivisionError"),
        (lambda g: sys.exit(0), "SystemExit"),
        (lambda g: g.is_simple, "must return True or False"),
        (lambda g: (v for v in g.vertices), "must return True or False"),
    ],
)
def test_an_exception_is_reported_with_its_graph_and_is_no_counterexample(fault, words):
    report = check(lambda g: not g.bidirected or fault(g))
    assert (report.outcome, report.counterexample) == (Outcome.RAISED, None)
    assert report.arguments == (ADMG.parse("1 <-> 2"),)
    assert words in report.error


def test_numpy_truth_values():
    numpy = pytest.importorskip("numpy")
    assert len(check(lambda g: numpy.array(g.vertices).sum() < 6).counterexample.vertices) == 3


def test_undecided_cases_are_neither_passes_nor_counterexamples():
    def slow(g):
        if len(g.vertices) == 2:
            raise UndecidedError("out of time")
        return len(g.vertices) < 4

    report = check(slow, max_vertices=3)
    assert (report.outcome, report.exhaustive, report.tested) == (Outcome.UNDECIDED, False, 15)
    assert (report.arguments, report.counterexample) == ((ADMG([1, 2]),), None)
    report = check(slow, max_vertices=4)
    assert (report.counterexample, report.smallest) == (ADMG([1, 2, 3, 4]), False)


def test_a_time_limit_is_undecided():
    report = check(lambda g: time.sleep(0.01), time_limit=0.1)
    assert (report.outcome, report.timed_out, report.exhaustive) == (Outcome.UNDECIDED, True, False)
    assert report.tested <= 10


def test_iterables():
    graphs = [ADMG.parse(text) for text in ("a <-> b <-> c <-> d", "x -> y", "p <-> q <-> r")]
    assert check(ADMG.is_simple, over=graphs).counterexample == graphs[2]
    report = check(ADMG.is_simple, over=iter(graphs))
    assert (report.unshrunk, report.smallest) == ((graphs[0],), False)
    assert report.counterexample == ADMG.parse("b <-> c <-> d")
    assert check(ADMG.is_simple, over=graphs, max_vertices=2).exhaustive
    assert check(lambda g, order: True, over=graphs).tested == 24 + 1 + 6
    assert check(lambda g, h: g.vertices == h.vertices, over=[graphs[1], ADMG.parse("u <-> v")]).tested == 6
    assert check(lambda a, b, c: a + b == c, over=[(1, 1, 2), (1, 2, 4)]).counterexample == (1, 2, 4)


@pytest.mark.parametrize("max_vertices", [None, 3])
def test_an_endless_iterator_stops_at_the_budget(max_vertices):
    endless = (random_mag(5, seed=seed) for seed in itertools.count())
    report = check(ADMG.is_mag, over=endless, budget=30, max_vertices=max_vertices)
    assert (report.tested, report.exhaustive) == (0 if max_vertices else 30, False)


def test_strategies():
    report = check(ADMG.is_simple, over=strategies.mags(min_vertices=4))
    assert (len(report.counterexample.vertices), edges(report.counterexample)) == (4, 2)
    assert check(lambda n: n < 1000, over=st.integers()).counterexample == 1000
    assert check(lambda n: n > 0, over=st.sampled_from([1, 2]), samples=20).coverage == (Coverage("sampled", None, 2),)
    assert check(lambda g, h: g.vertices == h.vertices, over=strategies.dags(), samples=30).tested == 30
    assert check(propositions.decomposition_theorem, over=strategies.admgs(), samples=30).tested == 30


def test_the_report_is_the_same_on_many_cores():
    most = 6

    def closure(g):
        assume(g.bidirected)
        return len(g.bidirected) < most or len(g.vertices) < 7

    report = check(closure, budget=500, jobs=2)
    assert report.outcome is Outcome.REFUTED
    assert report == check(closure, budget=500)


def test_slow_work_moves_to_other_processes_midway():
    report = check(lambda g: time.sleep(0.004), max_vertices=4, jobs=None)
    assert report == check(lambda g: time.sleep(0), max_vertices=4)


def test_progress_goes_to_standard_error(capsys):
    check(lambda g: time.sleep(0.3), max_vertices=2, progress=True)
    out, err = capsys.readouterr()
    assert out == ""
    assert "2 vertices" in err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"conjecture": True}, "is a function"),
        ({"conjecture": lambda: True}, "takes"),
        ({"conjecture": lambda a, b, c: True}, "takes"),
        ({"takes": ("graph", "statement")}, "expected a function of"),
        ({"takes": ("graph", "sentence")}, "lists some of"),
        ({"takes": "statement"}, "must start with"),
        ({"degree": -1}, "degree must be"),
        ({"directed": "half"}, "directed must be"),
        ({"over": "dags", "directed": 0.5}, "DAGs have directed=1"),
        ({"over": [], "degree": 2}, "need the name of a family"),
        ({"generator": iter([])}, "a generator is a function"),
        ({"generator": lambda n, source: None}, "must return an ADMG on 1"),
        ({"generator": lambda: None}, "raised TypeError"),
        ({"generator": lambda n, source: ADMG.parse("1 <-> 2"), "over": "dags", "min_vertices": 2}, "not among DAGs"),
        ({"collect": 0}, "collect"),
        ({"over": "trees"}, "no family called 'trees'"),
        ({"over": strategies.mags}, "call it first"),
        ({"max_vertices": 0}, "at least 1"),
        ({"budget": -1}, "budget"),
        ({"jobs": 0}, "jobs"),
        ({"time_limit": -1}, "time_limit"),
        ({"assuming": lambda g, h: True}, "more arguments"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(InputError, match=words):
        check(**{"conjecture": lambda g: True} | options)


def test_too_many_vertices():
    with pytest.raises(LimitError, match="200 vertices"):
        check(lambda g: True, max_vertices=10**6)


@pytest.mark.parametrize(("claim", "over"), propositions.PROPOSITIONS.items())
def test_the_propositions_hold(claim, over):
    report = check(claim, over, max_vertices=6, budget=160, samples=25)
    assert report, str(report)
    assert report.tested > 170


@pytest.mark.parametrize(("claim", "over"), propositions.PROPOSITIONS.items())
def test_the_propositions_notice_a_wrong_implementation(claim, over, monkeypatch):
    def without_an_edge(graph):
        return standard_imset(ADMG(graph.vertices, graph.directed[1:], graph.bidirected))

    monkeypatch.setattr(propositions, "standard_imset", without_an_edge)
    monkeypatch.setattr(propositions, "semigraphoid_closure", frozenset)
    assert check(claim, over, max_vertices=3).outcome is Outcome.REFUTED


def test_none_is_an_error_where_the_code_shows_a_slip():
    def partial(g):  # noqa: RET503
        if g.is_simple():
            return True

    def bare(g):
        if not g.is_simple():
            return  # noqa: RET502
        return True

    def forgotten(g):
        _ = g.is_simple()

    slips = [(partial, "every path"), (bare, "every path"), (forgotten, "asserts nothing")]
    for claim, cause in [*slips, (lambda g: True if g.is_simple() else None, "every path")]:
        report = check(claim, max_vertices=3)
        assert report.outcome is Outcome.RAISED
        assert cause in report.error


def test_a_report_says_when_only_assertions_were_tested():
    def asserts(g):
        if g.directed:
            return
        assert g.vertices

    def calls(g):
        asserts(g)

    for claim in (asserts, calls, lambda g: classify(g).verify()):
        report = check(claim, max_vertices=3)
        assert report
        assert "None on every case, so only its assertions were tested" in str(report)
    assert "assertions" not in str(check(lambda g: True, max_vertices=3))


def test_rejected_values_heed_the_time_limit_and_name_the_bounds():
    large = strategies.mags(min_vertices=6, max_vertices=7)
    for over in (large, itertools.repeat(random_mag(6, seed=0))):
        report = check(lambda g: True, over=over, max_vertices=3, time_limit=0)
        assert (report.outcome, report.timed_out) == (Outcome.UNDECIDED, True)
    drawn = []
    report = check(lambda g: True, over=st.integers().filter(drawn.append), max_vertices=3)
    assert report.outcome is Outcome.UNTESTED
    assert "min_vertices=1 and max_vertices=3" in str(report)
    assert len(drawn) < 3000


def test_a_search_can_go_on_and_collect():
    failing = [g for n in range(1, 5) for g in all_mags(n) if not g.is_simple()]
    report = check(ADMG.is_simple, max_vertices=4, collect=math.inf)
    assert (report.counterexamples, report.failures, report.smallest) == (tuple(failing), 40, True)
    assert (report.tested, report.coverage[-1].extent) == (160, Extent.EXHAUSTED)
    assert "In all, 40 cases failed" in str(report)
    assert check(ADMG.is_simple, collect=3).counterexamples == tuple(failing[:3])
    report = check(lambda g: len(g.bidirected) != 1, degree=2, directed=0.8, min_vertices=5, collect=4)
    assert (report.failures, len(report.counterexamples)) == (4, 1)  # they shrink to one graph, up to its labels


def test_a_fault_while_collecting_keeps_the_counterexamples():
    report = check(lambda g: g.is_dag() and 1 / (3 - len(g.vertices)) > 0, collect=9)
    assert (report.outcome, report.counterexamples) == (Outcome.REFUTED, (ADMG.parse("1 <-> 2"),))
    assert "ZeroDivisionError" in str(report)


def test_a_crash_is_reported_alike_on_any_number_of_cores():
    def crashing(g):
        assume(g.bidirected)
        return len(g.bidirected) < 4 or os._exit(0)

    report = check(crashing, isolated=True)
    first = next(g for g in all_mags(4) if len(g.bidirected) == 4)
    assert (report.outcome, report.arguments, report.counterexample) == (Outcome.CRASHED, (first,), None)
    assert report.coverage[-1].tried == list(all_mags(4)).index(first) + 1
    assert check(crashing, jobs=2) == report


def test_a_notebook_draws_the_counterexample_and_keeps_labels_as_text():
    html = check(ADMG.is_dag, over=[ADMG(bidirected=[("<b>", "y")])])._repr_html_()
    assert "<svg" in html
    assert "&lt;b&gt;&quot; &lt;-&gt; y" in html


def test_a_counterexample_names_its_parameters():
    lines = str(check(lambda g, v: v in g.vertices, max_vertices=3)).splitlines()
    assert lines[1:3] == ["  g = 1", "  v = 1"]
    assert "v was taken as a second graph" in lines[3]
    assert "second graph" not in str(check(lambda g, order: False))
