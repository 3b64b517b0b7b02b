"""The search for counterexamples: cases go to the pool in batches, and their findings are read in order."""

from collections import Counter, defaultdict, deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import attrs

from imsets.graphs.values import ADMG
from imsets.lab.conjectures.cases import Size, size_of
from imsets.lab.conjectures.report import Coverage, Report, show_case
from imsets.lab.conjectures.supplies import Group, Supply
from imsets.lab.conjectures.trial import Case, Finding, Outcome, Trial
from imsets.lab.shards import progress_bar
from imsets.runtime.pool import Pool
from imsets.runtime.text import counted
from imsets.runtime.workers import OutOfTimeError, WorkerDiedError, WorkerStoppedError, has_passed

_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 1024
_LARGEST_BATCH_HERE = 32  # graphs that are kept for longer cost the garbage collector more than they cost to make
# More processes repay their start after this long, and the sending of a case if it takes this long.
_START_SECONDS, _SEND_SECONDS = 0.3, 50e-6

_NOT_TRIED = Finding(Outcome.UNDECIDED, "the time limit stopped the conjecture on this case")


class Tried(NamedTuple):
    group: Group
    case: Case
    finding: Finding


@attrs.define
class Search:
    name: str
    trial: Trial
    supply: Supply
    pool: Pool
    cores: int
    """The pool grows to this many processes if the conjecture proves slow."""
    _batch_size: int = 1
    _seconds: float = 0
    _tried: int = 0
    _returned_none: int = 0
    _tallies: dict[Group, Counter[Outcome]] = attrs.Factory(lambda: defaultdict(Counter))
    _refuting: list[Tried] = attrs.Factory(list)
    _first_open: Tried | None = None
    _fault: Tried | None = None
    _stop: tuple[Group, Case] | None = None
    """The case at which the search ended early."""
    _timed_out: bool = False

    def run(self, progress: bool) -> Report:
        bar = progress_bar(progress, self.name, leave=False, mininterval=0.2)
        with closing(self._findings()) as findings, bar:
            for tried in findings:
                if not self._tried % self._batch_size or tried.group not in self._tallies:
                    bar.set_description(f"{self.name}, {_stage(tried.group)}", refresh=False)
                    bar.update(self._tried - bar.n)
                if not self._record(tried):
                    self._stop = tried[:2]
                    break
        return self._report()

    def _record(self, tried: Tried) -> bool:
        """Count a case, and say whether to go on."""
        finding, outcome = tried.finding, tried.finding.outcome
        failed = outcome is not Outcome.HELD and (outcome is Outcome.REFUTED or finding.is_fault)
        if finding is _NOT_TRIED or (not failed and self.pool.is_here and self._is_late()):
            self._timed_out = True
            return False
        self._tried += 1
        self._returned_none += finding.returned_none
        self._tallies[tried.group][outcome] += 1
        if outcome is Outcome.UNDECIDED and not self._refuting:
            self._first_open = self._first_open or tried
        elif outcome is Outcome.REFUTED:
            self._refuting.append(tried)
            return len(self._refuting) < self.trial.wanted
        elif failed:
            self._fault = tried
        return not failed

    def _is_late(self) -> bool:
        return has_passed(self.supply.bounds.deadline)

    def _findings(self) -> Generator[Tried, None, None]:
        """Yield the findings in the order of the cases, however the workers finish, so that runs repeat."""
        cases = self.supply.cases()
        sent: deque[list[tuple[Group, Case]]] = deque()

        def tasks() -> Iterator[list[Case]]:
            while batch := list(islice(cases, self._batch_size)):
                sent.append(batch)
                yield [case for _, case in batch]

        with closing(self.pool.map(self.trial, tasks(), ordered=True)) as answers:
            for _, answer in answers:
                batch = sent.popleft()
                if isinstance(answer, WorkerStoppedError):
                    answers.close()
                    yield from self._up_to(answer, batch)
                    return
                findings, seconds = answer
                self._adapt(len(findings), seconds)
                for (group, case), finding in zip(batch, findings, strict=False):
                    yield Tried(group, case, finding)

    def _adapt(self, cases: int, seconds: float) -> None:
        """Fit the size of a batch, and the number of processes, to the time that the conjecture takes."""
        self._seconds += seconds
        if self._seconds >= _START_SECONDS + _SEND_SECONDS * self._tried:
            self.pool.count = self.cores
        largest = _LARGEST_BATCH_HERE if self.pool.is_here else _LARGEST_BATCH
        self._batch_size = max(1, min(int(_BATCH_SECONDS * cases / (seconds + 1e-9)), 2 * self._batch_size, largest))

    def _up_to(self, stop: WorkerStoppedError, batch: list[tuple[Group, Case]]) -> Iterator[Tried]:
        """Yield what is known of a batch whose process ended. Its steps say on which case that was."""
        if isinstance(stop, WorkerDiedError):
            if not stop.steps:
                raise stop
            *earlier, last = batch[: stop.steps]
            for group, case in earlier:  # their findings were lost with the process
                yield Tried(group, case, self._finding(case))
            yield Tried(*last, _crash(stop))
        else:
            if stop.steps and not (self._first_open or self._refuting):
                self._first_open = Tried(*batch[stop.steps - 1], _NOT_TRIED)
            yield Tried(*batch[0], _NOT_TRIED)

    def _finding(self, case: Case) -> Finding:
        try:
            return self.pool.call(self.trial, [case])[0][0]
        except WorkerDiedError as death:
            return _crash(death)
        except OutOfTimeError:
            return _NOT_TRIED

    def _minimise(self, tried: Tried) -> tuple[Tried, bool]:
        """Return the smallest case that can be found with the same outcome, and whether all smaller ones were tried."""
        findings = [tried.finding]

        def fails(candidate: Case) -> bool:
            if self._is_late() or (finding := self._finding(candidate)).outcome is not tried.finding.outcome:
                return False
            findings.append(finding)
            return True

        if tried.finding.outcome is Outcome.CRASHED:  # each attempt would cost a process
            return tried, False
        case, smallest = self.supply.minimise(tried.group, tried.case, fails)
        return Tried(tried.group, case, findings[-1]), smallest

    def _report(self) -> Report:
        timed_out = self._timed_out or self.supply.timed_out
        failures = self._refuting or ([self._fault] if self._fault else [])
        least = [self._minimise(tried) for tried in failures]
        best = min(range(len(least)), key=lambda place: size_of(least[place][0].case), default=0)
        shown, smallest = least[best] if least else (self._first_open, False)
        if shown and least:
            outcome = shown.finding.outcome
        elif timed_out or self._first_open:
            outcome = Outcome.UNDECIDED
        else:
            outcome = Outcome.HELD if any(tally[Outcome.HELD] for tally in self._tallies.values()) else Outcome.UNTESTED
        coverage = tuple(self._coverage())
        return Report(
            self.name,
            self.supply.describe() + ("" if coverage else self.supply.describe_bounds()),
            outcome,
            coverage,
            self.supply.bounds.seed,
            exhaustive=outcome in (Outcome.HELD, Outcome.UNTESTED) and self.supply.is_whole(),
            arguments=shown.case if shown else None,
            smallest=smallest and not self._first_open,
            error=shown.finding.error if shown else "",
            traceback=shown.finding.traceback if shown else "",
            timed_out=timed_out,
            returned_none=self._returned_none,
            parameters=self.supply.parameters.names,
            drawn=self.supply.drawn if any(group.sampled for group in self._tallies) else "",
            failures=len(self._refuting),
            collected=_distinct(zip(self._refuting, (tried for tried, _ in least), strict=False)),
            unshrunk=failures[best].case if least else None,
            notes=tuple(self._notes(shown)),
        )

    def _coverage(self) -> Iterator[Coverage]:
        for group, tally in sorted(self._tallies.items()):
            extent, edges = self.supply.extent(group, self._stop)
            counts = tally.total(), tally[Outcome.UNTESTED], tally[Outcome.UNDECIDED]
            yield Coverage(extent, group.vertices, *counts, edges)

    def _notes(self, shown: Tried | None) -> Iterator[str]:
        names, _, assumed = self.supply.parameters
        if assumed and shown and isinstance(shown.case[-1], ADMG):
            yield f"{assumed} was taken as a second graph; an annotation or `takes` can make it an order or a statement"
        if self._refuting and self._fault:
            case = "; ".join(show_case(self._fault.case, names))
            yield f"the search stopped after {counted(self._tried, 'case')}, at {self._fault.finding.error}, on {case}"
        if self._refuting and self._timed_out:
            yield "the time limit ended the search for more"


def _stage(group: Group) -> str:
    return "sampling" if group.sampled else f"{group.vertices} vertices" if group.vertices else "listing"


def _crash(death: WorkerDiedError) -> Finding:
    return Finding(Outcome.CRASHED, f"its process {death.ending}")


def _same_shape(first: Case, second: Case) -> bool:
    """Say whether two cases are equal, or are single graphs that differ only in their labels."""
    if not (len(first) == 1 and isinstance(first[0], ADMG) and size_of(first) == size_of(second)):
        return repr(first) == repr(second)  # a user's own values need not compare
    import networkx

    same_kinds = networkx.isomorphism.categorical_multiedge_match("kind", None)
    return bool(networkx.is_isomorphic(first[0].to_networkx(), second[0].to_networkx(), edge_match=same_kinds))


def _distinct(failures: Iterable[tuple[Tried, Tried]]) -> tuple[Case, ...]:
    """Drop the repeats that shrinking makes. Each failure comes as it was found and as it was left."""
    kept: dict[Size, list[Case]] = defaultdict(list)
    for found, left in failures:
        peers = kept[size_of(left.case)]
        if found.case is left.case or not any(_same_shape(left.case, peer) for peer in peers):
            peers.append(left.case)
    return tuple(case for size in sorted(kept) for case in kept[size])
