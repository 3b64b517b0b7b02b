"""What a survey found, as numbers, text, CSV, JSON and a plot."""

import csv
import io
import json
import math
import re
import textwrap
from collections.abc import Iterator
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import attrs

from imsets.algebra.labels import printable, quote
from imsets.errors import InputError
from imsets.graphs.values import ADMG
from imsets.lab.display import notebook_html
from imsets.lab.surveys import plots
from imsets.lab.surveys.tally import Tally, graph_record, size
from imsets.lab.surveys.values import Counted, Value, as_value, rank
from imsets.runtime.files import PathLike, write_file
from imsets.runtime.text import table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_EXAMPLES_SHOWN = 12


def wilson(count: int, total: int, confidence: float) -> tuple[float, float]:
    """Return the score interval for a proportion (Wilson 1927), which stays sensible at counts near 0 and the total."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre, radius = count + z * z / 2, z * math.sqrt(count * (total - count) / total + z * z / 4)
    low, high = (centre - radius) / (total + z * z), (centre + radius) / (total + z * z)
    return low if count else 0.0, high if count < total else 1.0


@attrs.frozen
class SurveyRow:
    """The graphs on one number of vertices."""

    vertices: int
    exact: bool
    """Whether they were all listed, once up to relabelling. If not, they were independent random draws."""
    values: tuple[tuple[Value, int, tuple[ADMG, ...]], ...]
    """Each value that occurred, with its count and its smallest examples."""
    undecided: int
    undecided_examples: tuple[ADMG, ...]
    skipped: int
    """How many did not meet the precondition. They are no part of the total."""

    @classmethod
    def of(cls, vertices: int, exact: bool, tally: Tally) -> "SurveyRow":
        values = tuple((v, tally.bins[v].count, tuple(tally.bins[v].examples)) for v in sorted(tally.bins, key=rank))
        return cls(vertices, exact, values, tally.undecided.count, tuple(tally.undecided.examples), tally.skipped)

    @property
    def total(self) -> int:
        """The number of graphs with a value, and the undecided ones."""
        return sum(count for _, count, _ in self.values) + self.undecided


@attrs.frozen
class _Line:
    """A value in a row, or with `decided=False` the graphs that had none."""

    row: SurveyRow
    decided: bool
    value: Value
    count: int
    share: float
    low: float
    high: float
    examples: tuple[ADMG, ...]


@attrs.frozen
class Survey:
    """The result of `survey`."""

    name: str
    over: str
    """The family, in words."""
    drawn: str
    """How the random graphs were made, in words."""
    seed: int
    confidence: float
    _rows: tuple[SurveyRow, ...]

    @property
    def rows(self) -> dict[int, SurveyRow]:
        """The row for each number of vertices."""
        return {row.vertices: row for row in self._rows}

    @property
    def counts(self) -> dict[int, Counted]:
        """For each number of vertices, a `Counter` of the values."""
        return {row.vertices: Counted({value: count for value, count, _ in row.values}) for row in self._rows}

    @property
    def undecided(self) -> dict[int, int]:
        """For each number of vertices, how many graphs had no value."""
        return {row.vertices: row.undecided for row in self._rows}

    @property
    def examples(self) -> dict[Value, tuple[ADMG, ...]]:
        """For each value, the graphs that were kept, with the fewest vertices and then edges first."""
        found: dict[Value, list[ADMG]] = {}
        for value, _, graphs in (entry for row in self._rows for entry in row.values):
            found.setdefault(value, []).extend(graphs)
        return {value: tuple(sorted(found[value], key=size)) for value in sorted(found, key=rank)}

    def _row(self, vertices: int) -> SurveyRow:
        if vertices not in (rows := self.rows):
            raise InputError(f"the survey has no row for {vertices!r} vertices, only for {', '.join(map(str, rows))}")
        return rows[vertices]

    def share(self, vertices: int, value: object) -> float:
        """Return the share of a row's graphs that are known to have a value. It is NaN if there are no graphs."""
        total = self._row(vertices).total
        return self.counts[vertices][as_value(value)] / total if total else math.nan

    def interval(self, vertices: int, value: object) -> tuple[float, float]:
        """Return bounds on that share: certain ones in an exact row, and a confidence interval in a sampled one.

        The upper bound allows that every undecided graph has the value.
        """
        row, count = self._row(vertices), self.counts[vertices][as_value(value)]
        return self._bounds(row, row.total, count, count + row.undecided)

    def _bounds(self, row: SurveyRow, total: int, least: int, most: int) -> tuple[float, float]:
        if not total:
            return 0.0, 1.0
        if row.exact:
            return least / total, most / total
        return wilson(least, total, self.confidence)[0], wilson(most, total, self.confidence)[1]

    def _lines(self, row: SurveyRow) -> Iterator[_Line]:
        total, open_count = row.total, row.undecided
        for value, count, graphs in row.values:
            bounds = self._bounds(row, total, count, count + open_count)
            yield _Line(row, True, value, count, count / total, *bounds, graphs)
        if open_count:
            bounds = self._bounds(row, total, open_count, open_count)
            yield _Line(row, False, None, open_count, open_count / total, *bounds, row.undecided_examples)

    def to_csv(self, path: PathLike | None = None) -> str:
        """Return a table with a line for each number of vertices and value, and save it if there is a `path`."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["vertices", "exact", "total", "decided", "value", "count", "share", "low", "high", "example"])
        for row in self._rows:
            about = row.vertices, row.exact, row.total
            for line in self._lines(row):
                value, example = _cell(line.value) if line.decided else "", _cell(str(*line.examples[:1]))
                writer.writerow([*about, line.decided, value, line.count, line.share, line.low, line.high, example])
        return _saved(text.getvalue(), path)

    def to_json(self, path: PathLike | None = None) -> str:
        """Return all that the survey holds as JSON, and save it if there is a `path`."""

        def entry(line: _Line) -> dict[str, object]:
            numbers = {"count": line.count, "share": line.share, "low": line.low, "high": line.high}
            return {"value": line.value} | numbers | {"examples": [*map(graph_record, line.examples)]}

        rows = [
            {"vertices": row.vertices, "exact": row.exact, "total": row.total, "skipped": row.skipped}
            | {"values": [entry(line) for line in self._lines(row) if line.decided], "undecided": row.undecided}
            | {"undecided_examples": [*map(graph_record, row.undecided_examples)]}
            for row in self._rows
        ]
        about = attrs.asdict(self, filter=lambda field, _: field.name != "_rows")
        return _saved(json.dumps({"format": "imsets survey table", "version": 1} | about | {"rows": rows}) + "\n", path)

    def plot(self, path: PathLike | None = None, *, axes: "Axes | None" = None) -> "Figure":
        """Plot the shares of the commonest values with their intervals, on new or given matplotlib axes.

        Return the figure, and save it if there is a `path`, which ends in .svg, .png or .pdf.
        """
        rows, totals = [row for row in self._rows if row.total], Counted()
        for row in rows:
            totals.update({value: count / row.total for value, count, _ in row.values})
        values = sorted((value for value, _ in totals.most_common(plots.MOST_SERIES)), key=rank)
        sizes = [row.vertices for row in rows]
        series = [(_label(v), [(self.share(n, v), *self.interval(n, v)) for n in sizes]) for v in values]
        title = f"{self.name} on {self.over}"
        if len(totals) > len(values):
            title += f": the {len(values)} commonest of {len(totals):,} values"
        open_shares = [row.undecided / row.total for row in rows]
        return plots.shares(printable(title), sizes, [row.exact for row in rows], series, open_shares, axes, path)

    def _text(self) -> list[str]:
        cells: list[list[str]] = [["vertices", "graphs", "value", "count", "share", "interval"]]
        for row in self._rows:
            about = [str(row.vertices), f"all {row.total:,}" if row.exact else f"{row.total:,} random"]
            for line in self._lines(row):
                bounds = f"{_percent(line.low)} to {_percent(line.high)}" * (line.low < line.high)
                label = _label(line.value) if line.decided else "(undecided)"
                cells.append([*about, label, f"{line.count:,}", _percent(line.share), bounds])
                about = ["", ""]
            if row.skipped or not row.total:
                cells.append([*about, "(left out)", f"{row.skipped:,}", "", ""])
        notes = ["Listed graphs count once up to relabelling."] * any(row.exact for row in self._rows)
        if self.drawn:
            notes += [f"Drawn with seed {self.seed}: {self.drawn}."]
            notes += [f"Their intervals have {100 * self.confidence:g}% confidence."]
        if any(row.undecided for row in self._rows):
            notes += ["An interval allows that the undecided graphs have that value."]
        smallest = [[f"  {_label(value)}:", str(graphs[0])] for value, graphs in self.examples.items() if graphs]
        examples = ["Smallest examples:", *table(smallest[:_MOST_EXAMPLES_SHOWN])] if smallest else []
        examples += [f"  and {len(smallest) - _MOST_EXAMPLES_SHOWN:,} more"] * (len(smallest) > _MOST_EXAMPLES_SHOWN)
        return [*map(printable, [*table(cells, ">><>><"), *textwrap.wrap(" ".join(notes), 100), *examples])]

    def _title(self) -> str:
        return printable(f"Survey of {self.name} on {self.over}")

    def __str__(self) -> str:
        return "\n".join([self._title(), *self._text()])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return notebook_html(self._title(), [plots.inline_svg(self.plot())], self._text())


def _label(value: Value) -> str:
    return printable(str(value))


def _percent(share: float) -> str:
    """Write one decimal, or as many more as tell a share from none and from all."""
    gap = 100 * min(share, 1 - share)
    return f"{100 * share:.{max(1, -math.floor(math.log10(gap))) if gap > 0 else 1}f}%"


def _cell(value: Value) -> object:
    """Text that a spreadsheet would run as a formula, also after a semicolon, keeps quotes of its own."""
    if isinstance(value, int | float):
        return value
    text = printable(str(value))
    return quote(text).replace(";", r"\u{3b}") if re.search(r"(^|;)\s*[=+\-@]", text) else text


def _saved(text: str, path: PathLike | None) -> str:
    if path is not None:
        write_file(path, text)
    return text
