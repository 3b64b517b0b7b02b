"""From text to rows and columns, once the layout is known. The csv module defines the result."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import attrs
import numpy as np

from imsets.errors import InputError
from imsets.learning.tables.table import Column

_LINE = re.compile(".*\n")
_STRAY = "has a quote that is not closed in its cell, and would swallow the rows below; close it, or remove it"


class Row(NamedTuple):
    start: int
    cells: list[str]

    @property
    def length(self) -> int:
        """The number of cells up to the last that is filled."""
        return max((place for place, cell in enumerate(self.cells, 1) if cell), default=0)


@attrs.frozen
class Text:
    """Lines that mostly have `width` cells."""

    text: str
    delimiter: str
    width: int
    comments: set[int] = attrs.field(factory=set)
    """Where the comments start that have been passed over."""

    def _fault(self, start: int, problem: str) -> InputError:
        line = self.text.count("\n", 0, start) + 1
        return InputError(f"line {line} {problem}")

    def rows(self, start: int = 0) -> Iterator[Row]:
        """Yield the rows that are not blank. One like "#kids,age" is no comment if it has the usual width."""
        lines = _LINE.finditer(self.text, start)
        for first in lines:
            start, line = first.start(), first[0]
            is_row = line[0] != "#" or (line[1] not in " #" and line.count(self.delimiter) + 1 >= self.width)
            if line.startswith("//") or not is_row:
                self.comments.add(start)
                continue
            reader = csv.reader(chain([line], (m[0] for m in lines)), delimiter=self.delimiter, skipinitialspace=True)
            try:
                cells = list(map(str.strip, next(reader)))
            except csv.Error:
                raise self._fault(start, f"has a cell that is too long, or {_STRAY}") from None
            if reader.line_num > 1:
                spanned = islice(_LINE.finditer(self.text, start), reader.line_num)
                if sum(m[0].count(self.delimiter) + 1 >= self.width for m in spanned) > 1:
                    raise self._fault(start, _STRAY)
            if any(cells):
                yield Row(start, cells)

    def columns(self, start: int, kept: list[int], has_row_names: bool, ragged: bool) -> list[Column]:
        """Return some columns. Those that are left out must be empty, but for the row names."""
        rows, width = [], kept[-1] + 1
        nameless = [v for v in range(has_row_names, width) if v not in kept]
        for start, cells in self.rows(start):  # noqa: B020
            if len(cells) < width and not ragged:
                advice = "correct or remove it, and give a missing value an empty cell"
                raise self._fault(start, f"has {len(cells)} of the {width} cells of a row; {advice}")
            for v in chain(nameless, range(width, len(cells))):
                if v < len(cells) and cells[v]:
                    advice = "name the column, or correct the row; if a title was taken for the header, pass --skip"
                    raise self._fault(start, f"has a value in column {v + 1}, a column with no name; {advice}")
            rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
        table = np.array(rows, object)
        return [Column(table[:, v]) for v in kept]
