"""One shard of a survey: its graphs, and the tally of a function's values on them."""

import inspect
import random
from collections.abc import Callable, Iterable, Iterator

import attrs

from imsets.errors import InputError, LimitError, UndecidedError
from imsets.graphs.values import ADMG
from imsets.lab.calls import allowing_assume, as_truth, describe, is_rejection, users_frames
from imsets.lab.draws import Draws
from imsets.lab.families import is_connected
from imsets.lab.shards import Record
from imsets.lab.surveys.values import Value, as_value, rank
from imsets.runtime.limits import Deadline
from imsets.runtime.workers import OutOfTimeError, WorkerDiedError, call_apart, has_passed, step


def size(graph: ADMG) -> tuple[int, int]:
    return len(graph.vertices), len(graph.directed) + len(graph.bidirected)


def graph_record(graph: ADMG) -> Record:
    """Return the arguments of `ADMG` that give a graph."""
    return {"vertices": graph.vertices, "directed": graph.directed, "bidirected": graph.bidirected}


@attrs.define
class Bin:
    """How many graphs there are of one kind, and the first few with the fewest edges."""

    count: int = 0
    examples: list[ADMG] = attrs.Factory(list)

    def add(self, count: int, examples: Iterable[ADMG], kept: int) -> None:
        self.count += count
        for graph in examples:
            is_small = len(self.examples) < kept or (kept and size(graph) < size(self.examples[-1]))
            if is_small and graph not in self.examples:
                self.examples = sorted([*self.examples, graph], key=size)[:kept]

    def record(self) -> Record:
        return {"count": self.count, "examples": [*map(graph_record, self.examples)]}


@attrs.define
class Tally:
    """A bin for each value, and one for the graphs that had none."""

    kept: int
    bins: dict[Value, Bin] = attrs.Factory(dict)
    undecided: Bin = attrs.Factory(Bin)
    skipped: int = 0

    def bin(self, value: Value) -> Bin:
        return self.bins.get(value) or self.bins.setdefault(value, Bin())

    def record(self) -> Record:
        values = [{"value": value} | self.bins[value].record() for value in sorted(self.bins, key=rank)]
        return {"values": values, "undecided": self.undecided.record(), "skipped": self.skipped}

    def add_record(self, record: Record) -> None:
        self.skipped += record["skipped"]
        bins = [(self.bin(as_value(part["value"])), part) for part in record["values"]]
        for own, part in [*bins, (self.undecided, record["undecided"])]:
            own.add(part["count"], (ADMG(**graph) for graph in part["examples"]), self.kept)


def _stepping(graphs: Iterator[ADMG]) -> Iterator[ADMG]:
    """Count a step before each graph is made, so that a crash, even in the user's generator, has the right number."""
    step()
    for graph in graphs:
        yield graph
        step()


@attrs.frozen
class Measure:
    """A function of a graph, with all that a worker needs to tally it on any shard."""

    name: str
    function: Callable[[ADMG], object]
    assuming: Callable[[ADMG], object] | None
    draws: Draws
    seed: int
    examples: int
    case_time_limit: float | None

    def graphs(self, shard: Record) -> Iterator[ADMG]:
        """Yield the graphs on a skeleton, or the random ones with some numbers. Each of those has a seed of its own."""
        n = shard["vertices"]
        if "skeleton" in shard:
            listed = self.draws.family.on_skeleton(shard["skeleton"], n)
            return filter(is_connected, listed) if self.draws.connected else listed
        numbers = range(shard["start"], shard["stop"])
        return (self.draws.graph(n, random.Random(f"{self.seed}/{n}/{number}")) for number in numbers)

    def tally(self, shard: Record, deadline: Deadline) -> Record:
        """Count the values on a shard's graphs."""
        tally = Tally(self.examples)
        with allowing_assume():
            for graph in _stepping(self.graphs(shard)):
                if has_passed(deadline):
                    raise OutOfTimeError
                try:
                    found = self._within_time(graph)
                except UndecidedError:
                    tally.undecided.add(1, [graph], self.examples)
                    continue
                for value in found:
                    tally.bin(value).add(1, [graph], self.examples)
                tally.skipped += not found
        return tally.record()

    def _within_time(self, graph: ADMG) -> list[Value]:
        if self.case_time_limit is None:
            return self._value(graph)
        try:
            call_apart(self._value, None)  # the time to start a process and load the function is not the graph's
            return call_apart(self._value, graph, seconds=self.case_time_limit)
        except WorkerDiedError as death:
            raise self.crash(graph, death) from None

    def _value(self, graph: ADMG | None) -> list[Value]:
        """Return the value in a list, which is empty if the graph does not meet the precondition. None only loads."""
        if graph is None:
            inspect.unwrap(self.function)
            return []
        try:
            if self.assuming and not as_truth(self.assuming(graph), "`assuming`"):
                return []
            return [as_value(self.function(graph))]
        except (UndecidedError, LimitError) as error:
            raise UndecidedError(str(error)) from None
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:
            if is_rejection(error):
                return []
            details = users_frames(error) + describe(error)
            raise InputError(f"{self.name} raised an exception on\n  {graph}\n{details}") from error

    def crash(self, graph: ADMG, death: WorkerDiedError) -> InputError:
        return InputError(f"{self.name} crashed on\n  {graph}\nits process {death.ending}")
