"""What a check found, and what it covered."""

from enum import Enum
from typing import Any

import attrs

from imsets.algebra.labels import printable, spell
from imsets.graphs.values import ADMG
from imsets.lab.conjectures.trial import Case, Outcome


class Extent(Enum):
    """How a group of cases was chosen."""

    EXHAUSTED = "exhausted"
    """Every case was tried."""
    PARTIAL = "partial"
    """The cases were tried in order, but not to the end."""
    SAMPLED = "sampled"
    """The cases were random."""


@attrs.frozen
class Coverage:
    """The cases tried on one number of vertices, or with `vertices=None` those of your own iterable or strategy."""

    extent: Extent = attrs.field(converter=Extent)
    vertices: int | None
    tried: int
    skipped: int = 0
    """How many of those did not meet the precondition."""
    undecided: int = 0
    """How many of those raised `UndecidedError`."""
    edges: int | None = None
    """In a partial group, every case with at most this many edges was tried."""

    def __str__(self) -> str:
        return _describe([self])


def _describe(groups: list[Coverage]) -> str:
    """Write one line for some groups of one extent."""
    first, last, tried = groups[0], groups[-1], sum(group.tried for group in groups)
    cases = _count(tried, "case", "cases")
    text = {
        Extent.EXHAUSTED: f"all {cases}" if tried > 1 else cases,
        Extent.PARTIAL: f"only the first {cases}",
        Extent.SAMPLED: f"only {_count(tried, 'random case', 'random cases')}",
    }[first.extent]
    if first.edges is not None:
        text += f", including all with up to {_count(first.edges, 'edge', 'edges')}"
    if skipped := sum(group.skipped for group in groups):
        text += f"; {skipped:,} did not meet the precondition"
    if undecided := sum(group.undecided for group in groups):
        text += f"; {undecided:,} undecided"
    if last.vertices is None:
        return text
    return f"{f'{first.vertices} to ' * (first is not last)}{_count(last.vertices, 'vertex', 'vertices')}: {text}"


@attrs.frozen
class Report:
    """The result of `check`. It is true only if the conjecture held, so `assert check(...)` is a test."""

    name: str
    over: str
    """What the cases were, in words."""
    outcome: Outcome = attrs.field(converter=Outcome)
    coverage: tuple[Coverage, ...]
    seed: int
    exhaustive: bool = False
    """Whether every case within the bounds was tried and decided, and none failed."""
    arguments: Case | None = None
    """The case on which the conjecture failed or raised, or else the first on which it was undecided."""
    smallest: bool = False
    """Whether every case with fewer vertices, or as many and fewer edges, was tried and decided."""
    error: str = ""
    """The exception on `arguments`, if there was one."""
    traceback: str = ""
    timed_out: bool = False
    returned_none: int = 0
    """How many cases passed by returning None, so that only assertions were tested on them."""
    parameters: tuple[str, ...] = ()
    """The names of the conjecture's positional parameters."""

    @property
    def counterexample(self) -> Any:
        """The graph that refutes the conjecture, a tuple if it takes more arguments, or None."""
        if self.outcome is not Outcome.REFUTED or self.arguments is None:
            return None
        return self.arguments[0] if len(self.arguments) == 1 else self.arguments

    @property
    def tested(self) -> int:
        """The number of cases that met the precondition and were decided."""
        return sum(group.tried - group.skipped - group.undecided for group in self.coverage)

    def __bool__(self) -> bool:
        return self.outcome is Outcome.HELD

    def _headline(self) -> str:
        if self.outcome is Outcome.HELD:
            return f"no counterexample in {_count(self.tested, 'case', 'cases')}."
        if self.outcome is Outcome.UNTESTED:
            cause = "its precondition never held" if self.coverage else f"there was no case to try among {self.over}"
            return f"untested: {cause}."
        if self.outcome is Outcome.RAISED:
            return "raised an exception on"
        if self.outcome is Outcome.REFUTED:
            return "false. A smallest counterexample is" if self.smallest else "false. A counterexample is"
        cause = "the time limit ran out" if self.timed_out else "some cases had no answer"
        return f"undecided: {cause}, with no counterexample so far." + (
            " The first open case is" * bool(self.arguments)
        )

    def _case(self) -> list[str]:
        case = self.arguments or ()
        if not 2 <= len(case) <= len(self.parameters):
            return [*map(_show, case)]
        lines = [f"{name} = {_show(value)}" for name, value in zip(self.parameters, case, strict=False)]
        if len(case) == 2 and isinstance(case[1], ADMG):
            lines += [f"({self.parameters[1]} was taken as a second graph; for a topological order, call it `order`)"]
        return lines

    def __str__(self) -> str:
        details = [*self._case(), *self.traceback.splitlines(), *self.error.splitlines()]
        lines = [f"{self.name}: {self._headline()}", *("  " + line for line in details)]
        if self.returned_none and self.outcome in (Outcome.HELD, Outcome.UNDECIDED):
            cases = "every case" if self.returned_none == self.tested else _count(self.returned_none, "case", "cases")
            lines += [f"It returned None on {cases}, so only its assertions were tested there."]
        if self.coverage:
            sampled = [group for group in self.coverage if group.extent is Extent.SAMPLED]
            lines += [f"Tried {self.over}{f', with seed {self.seed}' * bool(sampled)}:"]
            lines += [f"  {group}" for group in self.coverage if group not in sampled]
            lines += [f"  {_describe(sampled)}"] if sampled else []
        return "\n".join(map(printable, lines))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def _count(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"


def _show(argument: object) -> str:
    if isinstance(argument, tuple) and argument and all(isinstance(part, int | str) for part in argument):
        return f"({', '.join(map(spell, argument))})"
    return repr(argument) if isinstance(argument, ADMG) and not argument.vertices else str(argument)
