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
from imsets.lab.conjectures.cases import cases_of, moved_onto
from imsets.lab.conjectures.parameters import Kind, Parameters
from imsets.lab.conjectures.trial import Case

_BYTES = 2**15
_DRAWS_FOR_EACH_SAMPLE = 3  # repeats and filtered values don't count, but a small strategy must come to an end
_HOPELESS_DRAWS = 200  # if all of these are rejected, so are nearly all others


class _Failed(Exception):
    """Tells Hypothesis that a case is worth shrinking."""


_STRATEGIES: dict[Kind, Callable[[ADMG], st.SearchStrategy[Any]]] = {
    Kind.ORDER: strategies.topological_orders,
    Kind.STATEMENT: lambda g: strategies.statements(g.vertices) if g.vertices[1:] else st.nothing(),
    Kind.ELEMENTARY: lambda g: strategies.statements(g.vertices, elementary=True) if g.vertices[1:] else st.nothing(),
    Kind.VERTEX: lambda g: st.sampled_from(g.vertices) if g.vertices else st.nothing(),
    Kind.VERTICES: lambda g: st.integers(0, g.bits.everything).map(g.ground.labels),
}


@st.composite
def _cases(draw: st.DrawFn, values: st.SearchStrategy[Any], parameters: Parameters) -> Case:
    value = draw(values)
    if len(parameters.kinds) == 1 or isinstance(value, tuple | list):
        return next(cases_of([value], parameters))
    parameters.require_known()
    graphs = [graph := as_admg(value)]
    if parameters.is_pair:
        other = draw(values)
        if not (isinstance(other, ADMG) and len(other.vertices) == len(graph.vertices)):
            other = graph
        names = dict(zip(other.vertices, draw(st.permutations(graph.vertices)), strict=True))
        graphs.append(moved_onto(other.relabel(names), graph.vertices))
    return *graphs, *(draw(_STRATEGIES[kind](graph)) for kind in parameters.extras)


class Sampler:
    """The numbered cases that a strategy's values give under one seed."""

    def __init__(self, values: st.SearchStrategy[Any], parameters: Parameters, seed: int) -> None:
        self._cases, self._seed = _cases(values, parameters), seed
        self._numbers: dict[str, int] = {}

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
