"""A report of titled sections, whose long tables are cut."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import attrs
import click

from imsets.algebra.labels import numeral, signed_sum
from imsets.algebra.statement import Term
from imsets.cli.outputs import output_option

Item = TypeVar("Item")

_WIDTH = 100
_TIE = "\0"  # a space at which no line breaks; labels are printable, so none holds it


all_option = click.option("--all", "everything", is_flag=True, help="Don't cut long tables.")
certificate_option = output_option("--certificate", help="Save the certificate as JSON.")
latex_option = output_option("--latex", metavar="OUT.tex", help="Also write the claim and its proof in LaTeX.")
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="Stop after this long, and say undecided.",
)


@attrs.frozen
class Lazy(Sequence[Item]):
    """A long list, of which only the `first` so many are built when a slice is asked for."""

    size: int
    first: Callable[[int], Sequence[Item]]

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        return self.first(index.indices(self.size)[1] if isinstance(index, slice) else self.size)[index]

    def __iter__(self) -> Iterator[Item]:
        return iter(self.first(self.size))


@attrs.frozen
class Printer:
    """Prints the sections of a report. Without `everything`, it cuts the long ones."""

    everything: bool

    def section(self, title: str, lines: Iterable[str]) -> None:
        click.secho(title, bold=True)
        for line in lines:
            click.echo(f"  {line}" if self.everything or len(line) < 2 * _WIDTH else f"  {line[: 2 * _WIDTH]}…")
        click.echo()

    def cut(self, items: Sequence[Item], most: int, lay_out: Callable[[Sequence[Item]], list[str]]) -> list[str]:
        """Lay out the first items, and say how many more there are."""
        if self.everything or len(items) <= most:
            return lay_out(items) if items else ["none"]
        return [*lay_out(items[:most]), f"… and {len(items) - most:,} more (--all shows them)"]

    def statements(self, statements: Sequence[object]) -> list[str]:
        return self.cut(statements, 20, lambda shown: [str(statement) for statement in shown])

    def terms(self, terms: Sequence[Term], start: str) -> list[str]:
        return self.sum(terms, lambda term: (term.coefficient, f"u⟨{term.statement}⟩"), start)

    def sum(self, terms: Sequence[Item], write: Callable[[Item], tuple[int, str]], start: str) -> list[str]:
        def lay_out(shown: Sequence[Item]) -> list[str]:
            text = signed_sum((coefficient, term.replace(" ", _TIE)) for coefficient, term in map(write, shown))
            text = text.replace(" + ", f" +{_TIE}").replace(" − ", f" −{_TIE}")
            return flow(f"{start} = ".replace(" ", _TIE) + text, " " * (len(start) + 1))

        return self.cut(terms, 40, lay_out) if terms else [f"{start} = 0"]


def flow(text: str, indent: str = "") -> list[str]:
    lines = textwrap.wrap(text, _WIDTH - 2, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
    return [line.replace(_TIE, " ") for line in lines]


def listed(items: Iterable[object], separator: str = ", ") -> list[str]:
    """Fill lines with items, and break none of them."""
    return flow(separator.join(str(item).replace(" ", _TIE) for item in items))


def theorems(rests_on: Iterable[str]) -> list[str]:
    return [line for theorem in rests_on for line in flow(f"Rests on a theorem: {theorem}.", "  ")]


def multiple(multiplier: int) -> str:
    return "u" if multiplier == 1 else f"{numeral(multiplier)}u"
