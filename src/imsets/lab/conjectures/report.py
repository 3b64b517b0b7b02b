"""What a check found, and what it covered."""

import textwrap
from enum import Enum
from typing import Any

import attrs

from imsets.algebra.labels import printable, spell, spell_set
from imsets.algebra.statement import CI
from imsets.formats.drawing import notebook_svg
from imsets.graphs.values import ADMG, PAG
from imsets.lab.conjectures.cases import size_of
from imsets.lab.conjectures.trial import Case, Outcome
from imsets.lab.display import notebook_html
from imsets.runtime.text import counted

_MOST_SHOWN = 9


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
    cases = counted(tried, "case")
    text = {
        Extent.EXHAUSTED: f"all {cases}" if tried > 1 else cases,
        Extent.PARTIAL: f"only the first {cases}",
        Extent.SAMPLED: f"only {counted(tried, 'random case')}",
    }[first.extent]
    if first.edges is not None:
        text += f", including all with up to {counted(first.edges, 'edge')}"
    if skipped := sum(group.skipped for group in groups):
        text += f"; {skipped:,} did not meet the precondition"
    if undecided := sum(group.undecided for group in groups):
        text += f"; {undecided:,} undecided"
    if last.vertices is None:
        return text
    return f"{f'{first.vertices} to ' * (first is not last)}{counted(last.vertices, 'vertex', 'vertices')}: {text}"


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
    drawn: str = ""
    """How the random graphs were made, in words."""
    failures: int = 0
    """How many of the cases tried refuted the conjecture."""
    collected: tuple[Case, ...] = ()
    """Those cases once shrunk, without repeats, and smallest first."""
    unshrunk: Case | None = None
    """`arguments` as they were found, before shrinking."""
    notes: tuple[str, ...] = ()

    @property
    def counterexample(self) -> Any:
        """The graph that refutes the conjecture, a tuple if it takes more arguments, or None."""
        if self.outcome is not Outcome.REFUTED or self.arguments is None:
            return None
        return _unwrapped(self.arguments)

    @property
    def counterexamples(self) -> tuple[Any, ...]:
        """All that were collected, smallest first."""
        return tuple(map(_unwrapped, self.collected))

    @property
    def tested(self) -> int:
        """The number of cases that met the precondition and were decided."""
        return sum(group.tried - group.skipped - group.undecided for group in self.coverage)

    def __bool__(self) -> bool:
        return self.outcome is Outcome.HELD

    def _headline(self) -> str:
        if self.outcome is Outcome.HELD:
            return f"no counterexample in {counted(self.tested, 'case')}."
        if self.outcome is Outcome.UNTESTED:
            cause = "its precondition never held" if self.coverage else f"there was no case to try among {self.over}"
            return f"untested: {cause}."
        if self.outcome is Outcome.RAISED:
            return "raised an exception on"
        if self.outcome is Outcome.CRASHED:
            return "crashed on"
        if self.outcome is Outcome.REFUTED:
            return "false. A smallest counterexample is" if self.smallest else "false. A counterexample is"
        cause = "the time limit ran out" if self.timed_out else "some cases had no answer"
        return f"undecided: {cause}, with no counterexample so far." + (
            " The first open case is" * bool(self.arguments)
        )

    def _details(self) -> list[str]:
        """Return the lines that follow the headline."""
        case = show_case(self.arguments or (), self.parameters)
        about = [*case, *(f"({note})" for note in self.notes), *self.traceback.splitlines(), *self.error.splitlines()]
        lines = ["  " + line for line in about]
        if self.unshrunk and self.arguments and (size := size_of(self.unshrunk)) != size_of(self.arguments):
            had = f"{counted(size.vertices, 'vertex', 'vertices')} and {counted(size.edges, 'edge')}"
            lines += [f"It was shrunk from a case with {had}."]
        if self.failures > 1:
            merged = f", and shrank to {len(self.collected):,}" * (len(self.collected) < self.failures)
            others = self.collected[1:]
            lines += [f"In all, {self.failures:,} cases failed{merged}.{' The others are' * bool(others)}"]
            lines += ["  " + "; ".join(show_case(other, self.parameters)) for other in others[:_MOST_SHOWN]]
            lines += [f"  and {len(others) - _MOST_SHOWN:,} more"] * (len(others) > _MOST_SHOWN)
        if self.returned_none and self.outcome in (Outcome.HELD, Outcome.UNDECIDED):
            cases = "every case" if self.returned_none == self.tested else counted(self.returned_none, "case")
            lines += [f"It returned None on {cases}, so only its assertions were tested there."]
        if self.coverage:
            sampled = [group for group in self.coverage if group.extent is Extent.SAMPLED]
            lines += [f"Tried {self.over}{f', with seed {self.seed}' * bool(sampled)}:"]
            lines += [f"  {group}" for group in self.coverage if group not in sampled]
            lines += [f"  {_describe(sampled)}"] if sampled else []
        lines += textwrap.wrap(f"Drawn: {self.drawn}.", 100, subsequent_indent="  ") if self.drawn else []
        return [*map(printable, lines)]

    def __str__(self) -> str:
        return "\n".join([printable(f"{self.name}: {self._headline()}"), *self._details()])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        """Draw the case's graphs, with the vertices that a statement gives, or that a set holds, standing out."""
        case = self.arguments or ()
        sets = (part.given if isinstance(part, CI) else part for part in case if isinstance(part, CI | frozenset))
        marked = next(sets, frozenset())
        graphs = [part for part in case if isinstance(part, ADMG | PAG)]
        pictures = [notebook_svg(graph, highlight=marked & {*graph.vertices}) or "" for graph in graphs]
        return notebook_html(f"{self.name}: {self._headline()}", pictures, self._details())


def _unwrapped(case: Case) -> Any:
    return case[0] if len(case) == 1 else case


def show_case(case: Case, names: tuple[str, ...]) -> list[str]:
    """Return a line for each argument, with its name if there are several."""
    if not 2 <= len(case) <= len(names):
        return [*map(_show, case)]
    return [f"{name} = {_show(value)}" for name, value in zip(names, case, strict=False)]


def _show(argument: object) -> str:
    if isinstance(argument, tuple | frozenset) and all(isinstance(part, int | str) for part in argument):
        return f"({', '.join(map(spell, argument))})" if isinstance(argument, tuple) else spell_set(argument)
    return repr(argument) if isinstance(argument, ADMG) and not argument.vertices else str(argument)
