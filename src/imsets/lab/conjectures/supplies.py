"""Where the cases of a check come from: a family, an iterable or a strategy."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from imsets.bits.skeletons import MAX_VERTICES
from imsets.errors import InputError
from imsets.graphs.values import ADMG
from imsets.lab.conjectures.cases import Size, cases_of, size_of
from imsets.lab.conjectures.parameters import Kind, Parameters
from imsets.lab.conjectures.random_cases import random_cases
from imsets.lab.conjectures.report import Extent
from imsets.lab.conjectures.shrinking import is_whole, shrink
from imsets.lab.conjectures.trial import Case
from imsets.lab.draws import MAX_SAMPLED_VERTICES, Draws
from imsets.lab.families import Family, is_connected, narrowest_family
from imsets.runtime.limits import Deadline, require_vertices
from imsets.runtime.workers import OutOfTimeError, has_passed

USUAL_VERTICES = 8

_EXTRAS = {
    Kind.ORDER: "a topological order",
    Kind.STATEMENT: "a statement",
    Kind.ELEMENTARY: "an elementary statement",
    Kind.VERTEX: "a vertex",
    Kind.VERTICES: "a set of vertices",
}


class Bounds(NamedTuple):
    min_vertices: int
    max_vertices: int | None
    connected: bool
    budget: int
    samples: int
    seed: int
    deadline: Deadline


class Group(NamedTuple):
    """Cases that are counted together: the listed or the random ones, on one number of vertices or on any."""

    sampled: bool
    vertices: int | None


class Supply:
    """An iterable's values. A collection is sorted by size, and an iterator is taken as it comes."""

    drawn = ""
    """How the random cases are made, in words."""

    def __init__(self, over: Any, parameters: Parameters, bounds: Bounds) -> None:
        self.over, self.parameters, self.bounds = over, parameters, bounds
        self.cut = False
        """Whether the budget ran out. It is known once `cases` has ended."""
        self.timed_out = False
        """Whether the time ran out between two cases."""

    def describe(self) -> str:
        return "the given values"

    def describe_bounds(self) -> str:
        least, most, connected, *_ = self.bounds
        return ", connected" * connected + f", with min_vertices={least}" + f" and max_vertices={most}" * bool(most)

    def _gives_up(self) -> bool:
        """Heed the time limit after a rejected value, which the search never sees."""
        if has_passed(self.bounds.deadline):
            self.timed_out = self.cut = True
        return self.timed_out

    def cases(self) -> Iterator[tuple[Group, Case]]:
        items: Iterable[Any] = self.over
        if isinstance(items, Collection):
            items = sorted(sorted(items, key=repr) if isinstance(items, set | frozenset) else items, key=_size)
        else:  # the budget also ends an endless iterator whose graphs are all out of bounds
            items = self._within_budget(items)
        cases = cases_of(self._those_in_bounds(items), self.parameters)
        return ((Group(False, None), case) for case in self._within_budget(cases))

    def _those_in_bounds(self, values: Iterable[Any]) -> Iterator[Any]:
        for value in values:
            if self._in_bounds(value):
                yield value
            elif self._gives_up():
                return

    def _within_budget(self, values: Iterable[Any]) -> Iterator[Any]:
        rest = iter(values)
        yield from islice(rest, self.bounds.budget)
        for value in islice(rest, 1):
            self._stop_before(value)

    def _stop_before(self, value: Any) -> None:
        self.cut = True

    def _in_bounds(self, value: object) -> bool:
        n, (least, most, connected, *_) = _size(value).vertices, self.bounds
        if connected and not all(map(is_connected, _graphs(_as_case(value)))):
            return False
        return n == 0 or least <= n <= (n if most is None else most)

    def is_whole(self) -> bool:
        """Say whether `cases`, now ended, gave every case within the bounds."""
        return not self.cut

    def extent(self, group: Group, stop: tuple[Group, Case] | None) -> tuple[Extent, int | None]:
        """Say how far a group was covered, and up to how many edges, if the run ended early at the case `stop`."""
        return Extent.PARTIAL if stop or self.cut else Extent.EXHAUSTED, None

    def minimise(self, group: Group, case: Case, fails: Callable[[Case], bool]) -> tuple[Case, bool]:
        """Return a failing case that is as small as can be found, and whether every smaller one was tried."""
        if isinstance(self.over, Collection):
            return case, size_of(case).vertices > 0
        if not is_whole(case, self.parameters.kinds):
            return case, False
        return self._shrink(case, narrowest_family(_graphs(case)), fails), False

    def _shrink(self, case: Case, family: Family, fails: Callable[[Case], bool]) -> Case:
        least, _, connected, *_ = self.bounds
        return shrink(case, self.parameters.kinds, family, fails, min_vertices=least, connected=connected)


class _StrategySupply(Supply):
    def describe(self) -> str:
        return "the strategy's values"

    def cases(self) -> Iterator[tuple[Group, Case]]:
        from imsets.lab.conjectures.strategy_cases import Sampler

        self._sampler = Sampler(self.over.filter(self._in_bounds), self.parameters, self.bounds.seed)
        return ((Group(True, None), case) for case in self._sampler.draw(self.bounds.samples, self._gives_up))

    def is_whole(self) -> bool:
        return False

    def extent(self, group: Group, stop: tuple[Group, Case] | None) -> tuple[Extent, int | None]:
        return Extent.SAMPLED, None

    def minimise(self, group: Group, case: Case, fails: Callable[[Case], bool]) -> tuple[Case, bool]:
        return self._sampler.shrink(case, fails), False


class _FamilySupply(Supply):
    over: Draws

    def __init__(self, over: Draws, parameters: Parameters, bounds: Bounds) -> None:
        super().__init__(over, parameters, bounds)
        parameters.require_known()
        self.drawn = str(over)
        self.least = bounds.min_vertices
        self.most = max(self.least, USUAL_VERTICES) if bounds.max_vertices is None else bounds.max_vertices
        require_vertices(self.most, MAX_SAMPLED_VERTICES, "a check of a family", "pass random graphs as `over`")
        self.frontier = Size(max(self.least, min(self.most, MAX_VERTICES) + 1) if bounds.budget else self.least, 0)
        """Every smaller case is listed."""

    def describe(self) -> str:
        graphs = "pairs of " * self.parameters.is_pair + "connected " * self.bounds.connected + self.over.family.plural
        extras = " and ".join(_EXTRAS[kind] for kind in self.parameters.extras)
        return f"{graphs}{extras and ' with '}{extras}, up to relabelling"

    def cases(self) -> Iterator[tuple[Group, Case]]:
        listed = range(self.least, self.frontier.vertices)
        graphs: Iterable[ADMG] = chain.from_iterable(map(self.over.family.every, listed))
        if self.bounds.connected:
            graphs = filter(is_connected, graphs)
        for case in self._within_budget(cases_of(graphs, self.parameters)):
            yield Group(False, len(case[0].vertices)), case
        sizes = range(self.frontier.vertices, self.most + 1)
        try:
            for case in random_cases(self.over, self.parameters, sizes, self.bounds.samples, self.bounds.seed):
                yield Group(True, len(case[0].vertices)), case
        except OutOfTimeError:  # the user's generator was stopped
            self.timed_out = True

    def _stop_before(self, value: Case) -> None:
        self.frontier = size_of(value)

    def is_whole(self) -> bool:
        return self.frontier.vertices > self.most

    def extent(self, group: Group, stop: tuple[Group, Case] | None) -> tuple[Extent, int | None]:
        if group.sampled:
            return Extent.SAMPLED, None
        frontier = size_of(stop[1]) if stop and not stop[0].sampled else self.frontier
        if group.vertices != frontier.vertices:
            return Extent.EXHAUSTED, None
        return Extent.PARTIAL, frontier.edges - 1 if frontier.edges else None

    def minimise(self, group: Group, case: Case, fails: Callable[[Case], bool]) -> tuple[Case, bool]:
        if not group.sampled:
            return case, True
        case = self._shrink(case, self.over.family, fails)
        return case, size_of(case) <= self.frontier


def _as_case(value: object) -> Case:
    return tuple(value) if isinstance(value, tuple | list) else (value,)


def _size(value: object) -> Size:
    return size_of(_as_case(value))


def _graphs(case: Case) -> list[ADMG]:
    return [part for part in case if isinstance(part, ADMG)]


def supply_of(over: object, parameters: Parameters, bounds: Bounds) -> Supply:
    if isinstance(over, Draws):
        return _FamilySupply(over, parameters, bounds)
    if (loaded := sys.modules.get("hypothesis.strategies")) and isinstance(over, loaded.SearchStrategy):
        return _StrategySupply(over, parameters, bounds)
    if not isinstance(over, Iterable):
        hint = "; call it first, or pass it as `generator`" if callable(over) else ""
        raise InputError(f"`over` must be the name of a family, an iterable or a strategy, not {over!r}{hint}")
    return Supply(over, parameters, bounds)
