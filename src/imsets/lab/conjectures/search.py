"""`check`: run a conjecture on cases in order, until one fails."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import count, islice
from typing import TYPE_CHECKING, Any

import attrs

from imsets.algebra.imset import as_integer
from imsets.errors import InputError
from imsets.graphs.sampling import as_count
from imsets.lab.conjectures.report import Coverage, Report
from imsets.lab.conjectures.sources import Bounds, Group, Source, source_of
from imsets.lab.conjectures.trial import Case, Claim, Outcome, Result, Takes, Trial, parameter_names, what_it_takes
from imsets.runtime.limits import Deadline
from imsets.runtime.pool import count_jobs, run_tasks

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

BUDGET = 300_000  # enough for every ADMG on five vertices, or every MAG on six
QUICK_BUDGET = 20_000
SAMPLES = 1000

_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 1024
_LARGEST_BATCH_HERE = 32  # graphs that are kept for longer cost the garbage collector more than they cost to make
# Other processes repay their start after this long, and the sending of a case if it takes this long.
_START_SECONDS, _SEND_SECONDS = 0.3, 50e-6


def check(
    conjecture: Claim,
    over: "str | Iterable[Any] | SearchStrategy[Any]" = "mags",
    *,
    min_vertices: int = 1,
    max_vertices: int | None = None,
    assuming: Claim | None = None,
    budget: int | None = None,
    samples: int = SAMPLES,
    seed: int = 0,
    time_limit: float | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Report:
    """Try a conjecture on every graph of a family from the smallest up, and then on random larger ones.

    >>> print(check(lambda g: g.is_simple(), over="mags", max_vertices=5).counterexample)
    1 <-> 2, 1 <-> 3
    >>> check(lambda g: g.is_simple(), over="dags", max_vertices=5).exhaustive
    True

    Args:
        conjecture: A function of `(graph)`, `(graph, order)` or `(graph, other)` that returns True or False, or
            uses `assert`. It must not depend on the labels. `hypothesis.assume` in it states a precondition.
        over: "admgs", "mags", "simple_mags", "dags", "bidirected_graphs" or "classes", or any iterable or strategy.
        min_vertices: The fewest vertices to try.
        max_vertices: The most vertices to try. For a family the default is 8.
        assuming: A precondition, on the first graph or on all the arguments.
        budget: The most cases to try in order: by default 300,000, or 20,000 for a family with no `max_vertices`.
        samples: The number of random cases to try on the sizes that the budget leaves open.
        seed: Fixes the random cases. The report is the same for any `jobs` or `scheduler`.
        time_limit: Seconds after which to stop, as undecided. A call of the conjecture is never interrupted.
        jobs: The number of processes. None uses every core, once the conjecture has proved slow enough to gain.
        scheduler: The address of a Dask scheduler, whose workers are then used instead.
        progress: Whether to show progress on standard error. The default is to do so on a terminal or in a notebook.
    """
    takes = what_it_takes(conjecture)
    trial = Trial(conjecture, assuming, _assumes_of_all(assuming, takes))
    least = as_count(min_vertices, "min_vertices")
    most = None if max_vertices is None else as_count(max_vertices, "max_vertices")
    if most is not None and most < least:
        raise InputError(f"max_vertices must be at least {least}, not {most}")
    if budget is None:
        budget = QUICK_BUDGET if most is None and isinstance(over, str) else BUDGET
    budget = sys.maxsize if budget == math.inf else min(as_count(budget, "budget"), sys.maxsize)
    deadline = Deadline(time_limit)
    bounds = Bounds(least, most, budget, as_count(samples, "samples"), as_integer(seed, "the seed"), deadline)
    count_jobs(jobs)
    name = getattr(conjecture, "__name__", "<lambda>").replace("<lambda>", "conjecture")
    return _Search(name, trial, source_of(over, takes, bounds)).run(jobs, scheduler, progress)


def _assumes_of_all(assuming: Claim | None, takes: Takes) -> bool:
    if assuming is None or what_it_takes(assuming) is Takes.GRAPH:
        return False
    if takes is Takes.GRAPH:
        raise InputError("`assuming` takes more arguments than the conjecture does")
    return True


@attrs.define
class _Search:
    name: str
    trial: Trial
    source: Source
    batch_size: int = 1
    tried: int = 0
    seconds: float = 0
    returned_none: int = 0

    def run(self, jobs: int | None, scheduler: str | None, progress: bool | None) -> Report:
        tallies: dict[Group, Counter[Outcome]] = defaultdict(Counter)
        undecided: tuple[Case, Result] | None = None
        with closing(self._results(jobs, scheduler)) as results, _Progress(self.name, progress) as bar:
            for group, case, result in results:
                if self._is_late():
                    if not result.failed:
                        return self._report(Outcome.UNDECIDED, tallies, (group, case), undecided, timed_out=True)
                elif not self.tried % self.batch_size or group not in tallies:
                    bar.show(group, self.tried)
                self.tried += 1
                self.returned_none += result.returned_none
                tallies[group][result.outcome] += 1
                if result.failed:
                    least, result, smallest = self._minimise(group, case, result)
                    found = self._report(result.outcome, tallies, (group, case), (least, result))
                    return attrs.evolve(found, smallest=smallest and not undecided)
                if result.outcome is Outcome.UNDECIDED:
                    undecided = undecided or (case, result)
        if self.source.timed_out:
            return self._report(Outcome.UNDECIDED, tallies, None, undecided, timed_out=True)
        held = any(tally[Outcome.HELD] for tally in tallies.values())
        outcome = Outcome.UNDECIDED if undecided else Outcome.HELD if held else Outcome.UNTESTED
        return self._report(outcome, tallies, None, undecided)

    def _is_late(self) -> bool:
        return self.source.bounds.is_late()

    def _results(self, jobs: int | None, scheduler: str | None) -> Generator[tuple[Group, Case, Result], None, None]:
        """Yield the results in the order of the cases, however the workers finish, so that runs repeat."""
        cases = self.source.cases()
        batches: dict[int, list[tuple[Group, Case]]] = {}  # by number, until their results have been yielded
        finished: dict[int, list[Result]] = {}
        numbers, due = count(), 0

        def tasks() -> Iterator[tuple[int, list[Case]]]:
            while batch := list(islice(cases, self.batch_size)):
                batches[number := next(numbers)] = batch
                yield number, [case for _, case in batch]

        trial, waiting = self.trial, tasks()
        stages = [(waiting, None if scheduler else jobs)]
        if jobs is None and scheduler is None:
            stages.insert(0, (self._while_quick(waiting), 1))
        for stage, processes in stages:
            largest = _LARGEST_BATCH_HERE if processes == 1 else _LARGEST_BATCH
            with closing(run_tasks(lambda task: trial(task[1]), stage, jobs=processes, scheduler=scheduler)) as run:
                for (number, _), (results, seconds) in run:
                    finished[number] = results
                    self.seconds += seconds
                    fitting = int(_BATCH_SECONDS * len(results) / (seconds + 1e-9))
                    self.batch_size = max(1, min(fitting, 2 * self.batch_size, largest))
                    while due in finished:
                        for (group, case), result in zip(batches.pop(due), finished.pop(due), strict=False):
                            yield group, case, result
                        due += 1

    def _while_quick(self, tasks: Iterator[Any]) -> Iterator[Any]:
        while self.seconds < _START_SECONDS + _SEND_SECONDS * self.tried and (task := next(tasks, None)):
            yield task

    def _minimise(self, group: Group, case: Case, result: Result) -> tuple[Case, Result, bool]:
        results = [result]

        def fails(candidate: Case) -> bool:
            if self._is_late() or (found := self.trial.result(candidate)).outcome is not result.outcome:
                return False
            results.append(found)
            return True

        case, smallest = self.source.minimise(group, case, fails)
        return case, results[-1], smallest

    def _report(
        self,
        outcome: Outcome,
        tallies: dict[Group, Counter[Outcome]],
        stop: tuple[Group, Case] | None,
        culprit: tuple[Case, Result] | None,
        timed_out: bool = False,
    ) -> Report:
        coverage = []
        for group, tally in sorted(tallies.items()):
            extent, edges = self.source.extent(group, stop)
            counts = tally.total(), tally[Outcome.UNTESTED], tally[Outcome.UNDECIDED]
            coverage.append(Coverage(extent, group.vertices, *counts, edges))
        case, result = culprit or (None, Result(outcome))
        return Report(
            self.name,
            self.source.describe() + ("" if coverage else self.source.describe_bounds()),
            outcome,
            tuple(coverage),
            self.source.bounds.seed,
            exhaustive=outcome in (Outcome.HELD, Outcome.UNTESTED) and self.source.is_whole(),
            arguments=case,
            error=result.error,
            traceback=result.traceback,
            timed_out=timed_out,
            returned_none=self.returned_none,
            parameters=parameter_names(self.trial.claim),
        )


class _Progress:
    """A counter on standard error. It appears only after a second, so that a quick check leaves no trace."""

    def __init__(self, name: str, shown: bool | None) -> None:
        from tqdm import tqdm

        if shown is None:
            shown = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._name = name
        self._bar = tqdm(unit=" cases", delay=1, miniters=1, leave=False, disable=not shown)

    def show(self, group: Group, tried: int) -> None:
        stage = "sampling" if group.sampled else f"{group.vertices} vertices" if group.vertices else "listing"
        self._bar.set_description(f"{self._name}, {stage}", refresh=False)
        self._bar.update(tried - self._bar.n)

    def __enter__(self) -> "_Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
