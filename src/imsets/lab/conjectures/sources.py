"""Where the cases of a check come from: a family, an iterable or a strategy."""

import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from imsets.bits.skeletons import MAX_VERTICES
from imsets.errors import InputError
from imsets.lab.conjectures.cases import Family, Size, cases_of, family_named, shrink, size_of
from imsets.lab.conjectures.report import Extent
from imsets.lab.conjectures.trial import Case, Takes
from imsets.runtime.limits import Deadline, require_vertices

USUAL_VERTICES = 8
MAX_SAMPLED_VERTICES = 200


class Bounds(NamedTuple):
    min_vertices: int
    max_vertices: int | None
    budget: int
    samples: int
    seed: int
    deadline: Deadline

    def is_late(self) -> bool:
        return time.monotonic() >= self.deadline.end


class Group(NamedTuple):
    """Cases that are counted together: the listed or the random ones, on one number of vertices or on any."""

    sampled: bool
    vertices: int | None


class Source:
    """An iterable's values. A collection is sorted by size, and an iterator is taken as it comes."""

    def __init__(self, over: Any, takes: Takes, bounds: Bounds) -> None:
        self.over, self.takes, self.bounds = over, takes, bounds
        self.cut = False
        """Whether the budget ran out. It is known once `cases` has ended."""
        self.timed_out = False
        """Whether the time ran out while values were being rejected."""

    def describe(self) -> str:
        return "the given values"

    def describe_bounds(self) -> str:
        least, most, *_ = self.bounds
        return f", with min_vertices={least}" + f" and max_vertices={most}" * (most is not None)

    def _gives_up(self) -> bool:
        """Heed the time limit after a rejected value, which the search never sees."""
        if self.bounds.is_late():
            self.timed_out = self.cut = True
        return self.timed_out

    def cases(self) -> Iterator[tuple[Group, Case]]:
        items: Iterable[Any] = self.over
        if isinstance(items, Collection):
            items = sorted(sorted(items, key=repr) if isinstance(items, set | frozenset) else items, key=_size)
        else:  # the budget also ends an endless iterator whose graphs are all out of bounds
            items = self._within_budget(items)
        cases = cases_of(self._those_in_bounds(items), self.takes)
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
        n, (least, most, *_) = _size(value).vertices, self.bounds
        return n == 0 or least <= n <= (n if most is None else most)

    def is_whole(self) -> bool:
        """Say whether `cases`, now ended, gave every case within the bounds."""
        return not self.cut

    def extent(self, group: Group, stop: tuple[Group, Case] | None) -> tuple[Extent, int | None]:
        """Say how far a group was covered, and up to how many edges, if the run ended early at the case `stop`."""
        return Extent.PARTIAL if stop or self.cut else Extent.EXHAUSTED, None

    def minimise(self, group: Group, case: Case, fails: Callable[[Case], bool]) -> tuple[Case, bool]:
        """Return a failing case that is as small as can be found, and whether every smaller one was tried."""
        return case, isinstance(self.over, Collection) and size_of(case).vertices > 0


class _Strategy(Source):
    def describe(self) -> str:
        return "the strategy's values"

    def cases(self) -> Iterator[tuple[Group, Case]]:
        from imsets.lab.conjectures.samples import Sampler

        self._sampler = Sampler.of_strategy(self.over.filter(self._in_bounds), self.takes, self.bounds.seed)
        return ((Group(True, None), case) for case in self._sampler.draw(self.bounds.samples, self._gives_up))

    def is_whole(self) -> bool:
        return False

    def extent(self, group: Group, stop: tuple[Group, Case] | None) -> tuple[Extent, int | None]:
        return Extent.SAMPLED, None

    def minimise(self, group: Group, case: Case, fails: Callable[[Case], bool]) -> tuple[Case, bool]:
        return self._sampler.shrink(case, fails), False


class _Family(Source):
    over: Family

    def __init__(self, over: Family, takes: Takes, bounds: Bounds) -> None:
        super().__init__(over, takes, bounds)
        if takes is Takes.TUPLE:
            raise InputError("a conjecture about a family takes (graph), (graph, order) or (graph, other)")
        self.least = bounds.min_vertices
        self.most = max(self.least, USUAL_VERTICES) if bounds.max_vertices is None else bounds.max_vertices
        require_vertices(self.most, MAX_SAMPLED_VERTICES, "a check of a family", "pass random graphs as `over`")
        self.frontier = Size(max(self.least, min(self.most, MAX_VERTICES) + 1), 0)
        """Every smaller case is listed."""

    def describe(self) -> str:
        words = {Takes.GRAPH: "{}", Takes.ORDER: "{} with a topological order", Takes.PAIR: "pairs of {}"}
        return words[self.takes].format(self.over.plural) + ", up to relabelling"

    def cases(self) -> Iterator[tuple[Group, Case]]:
        graphs = chain.from_iterable(map(self.over.every, range(self.least, self.frontier.vertices)))
        for case in self._within_budget(cases_of(graphs, self.takes)):
            yield Group(False, len(case[0].vertices)), case
        if self.frontier.vertices <= self.most and self.bounds.samples:
            from imsets.lab.conjectures.samples import Sampler

            sampler = Sampler.of_family(self.over, self.takes, self.frontier.vertices, self.most, self.bounds.seed)
            for case in sampler.draw(self.bounds.samples, self._gives_up):
                yield Group(True, len(case[0].vertices)), case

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
        case = shrink(case, self.over, self.least, fails)
        return case, size_of(case) <= self.frontier


def _size(value: object) -> Size:
    return size_of(tuple(value) if isinstance(value, tuple | list) else (value,))


def source_of(over: object, takes: Takes, bounds: Bounds) -> Source:
    if isinstance(over, str):
        return _Family(family_named(over), takes, bounds)
    if (loaded := sys.modules.get("hypothesis.strategies")) and isinstance(over, loaded.SearchStrategy):
        return _Strategy(over, takes, bounds)
    if not isinstance(over, Iterable):
        hint = "; call it first" if callable(over) else ""
        raise InputError(f"`over` must be the name of a family, an iterable or a strategy, not {over!r}{hint}")
    return Source(over, takes, bounds)
