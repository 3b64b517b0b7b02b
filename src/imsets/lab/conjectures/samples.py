"""Random cases from a Hypothesis strategy.

Hypothesis's own search mixes in constants from whichever modules happen to be loaded, so a seed does not fix it.
Its interface for fuzzers draws a value from given bytes, and seeded bytes give the same cases in every run.
"""

import contextlib
import random
from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.database import InMemoryExampleDatabase

from imsets import strategies
from imsets.graphs.values import ADMG, as_admg
from imsets.lab.conjectures.cases import Family, cases_of, moved_onto
from imsets.lab.conjectures.trial import Case, Takes

_BYTES = 2**15
_DRAWS_FOR_EACH_SAMPLE = 3  # repeats and filtered values don't count, but a small strategy must come to an end
_HOPELESS_DRAWS = 200  # if all of these are rejected, so are nearly all others


class _Failed(Exception):
    """Tells Hypothesis that a case is worth shrinking."""


@st.composite
def _family_cases(draw: st.DrawFn, family: Family, takes: Takes, least: int, most: int) -> Case:
    graphs = getattr(strategies, family.strategy)
    graph = draw(graphs(min_vertices=least, max_vertices=most))
    if takes is not Takes.PAIR:
        return (graph, draw(strategies.topological_orders(graph))) if takes is Takes.ORDER else (graph,)
    # Two independent graphs are seldom equivalent, which is where most claims about pairs have their content.
    if draw(st.booleans()) and family.holds(other := draw(strategies.equivalent_mags(graph))):
        return graph, other
    return graph, draw(graphs(min_vertices=len(graph.vertices), max_vertices=len(graph.vertices)))


@st.composite
def _given_cases(draw: st.DrawFn, values: st.SearchStrategy[Any], takes: Takes) -> Case:
    value = draw(values)
    if takes in (Takes.GRAPH, Takes.TUPLE) or isinstance(value, tuple | list):
        return next(cases_of([value], takes))
    graph = as_admg(value)
    if takes is Takes.ORDER:
        return graph, draw(strategies.topological_orders(graph))
    other = draw(values)
    if not (isinstance(other, ADMG) and len(other.vertices) == len(graph.vertices)):
        other = graph
    names = dict(zip(other.vertices, draw(st.permutations(graph.vertices)), strict=True))
    return graph, moved_onto(other.relabel(names), graph.vertices)


class Sampler:
    """The numbered cases of a strategy under one seed."""

    def __init__(self, cases: st.SearchStrategy[Case], seed: int) -> None:
        self._cases, self._seed = cases, seed
        self._numbers: dict[str, int] = {}

    @classmethod
    def of_family(cls, family: Family, takes: Takes, least: int, most: int, seed: int) -> "Sampler":
        return cls(_family_cases(family, takes, least, most), seed)

    @classmethod
    def of_strategy(cls, values: st.SearchStrategy[Any], takes: Takes, seed: int) -> "Sampler":
        return cls(_given_cases(values, takes), seed)

    def _test(self, visit: Callable[[Case], None]) -> Any:
        @hypothesis.settings(
            database=InMemoryExampleDatabase(),
            derandomize=False,
            deadline=None,
            phases=[hypothesis.Phase.reuse, hypothesis.Phase.shrink],
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.seed(self._seed)
        @hypothesis.given(self._cases)
        def test(case: Case) -> None:
            visit(case)

        return test

    def _bytes(self, number: int) -> bytes:
        return random.Random(f"{self._seed}/{number}").randbytes(_BYTES)

    def draw(self, count: int, gives_up: Callable[[], bool]) -> Iterator[Case]:
        """Yield up to `count` distinct cases. `gives_up` is asked after each draw that gave no new one."""
        drawn: list[Case] = []
        test = self._test(drawn.append)
        for number in range(_DRAWS_FOR_EACH_SAMPLE * count):
            test.hypothesis.fuzz_one_input(self._bytes(number))
            if drawn and self._numbers.setdefault(repr(case := drawn.pop()), number) == number:
                yield case
                if len(self._numbers) == count:
                    return
            elif gives_up() or (not self._numbers and number + 1 >= _HOPELESS_DRAWS):
                return

    def shrink(self, case: Case, fails: Callable[[Case], bool]) -> Case:
        """Let Hypothesis shrink a case that `draw` gave."""
        failures = [case]

        def visit(candidate: Case) -> None:
            if fails(candidate):
                failures.append(candidate)
                raise _Failed

        test = self._test(visit)
        with contextlib.suppress(_Failed):  # this saves the case for the run below
            test.hypothesis.fuzz_one_input(self._bytes(self._numbers.get(repr(case), 0)))
        with contextlib.suppress(_Failed, hypothesis.errors.HypothesisException):
            if len(failures) > 1:
                test()
        return failures[-1]
