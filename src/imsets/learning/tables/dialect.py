"""From the text of a table to its rows of cells, with the standard library's CSV reader."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from imsets.errors import InputError
from imsets.learning.tables.cells import quoted

Row = list[str]

FIRST_ROWS = 200
"""The rows that settle the dialect."""
_BLANK = re.compile(r"""(?:[\s,;|\x1a]|"")*$""")


class Lines:
    """The lines of a table, with the blank and skipped ones and the comments made empty, so that they keep their numbers."""

    def __init__(self, text: str, delimiter: str | None, skip: int, widest: bool = False) -> None:
        """`widest` is for a triangle, whose last line has the full width."""
        self.widest = widest
        lines = [""] * min(skip, len(text)) + text.split("\n")[skip:]
        self.lines = ["" if not line[:1].isalnum() and _BLANK.match(line) else line for line in lines]
        marked = [i for i, line in enumerate(self.lines) if line.startswith(("#", "//"))]
        hashed = {
            i: self.lines[i] for i in marked if 2 * len(marked) < len(lines) or not re.match(r"#\w", self.lines[i])
        }
        for i in hashed:
            self.lines[i] = ""
        if not any(self.lines):
            raise InputError("the file is empty")
        self.delimiter = delimiter or max("\t;,|", key=lambda mark: self._regularity(mark)[1])
        self.width = self._regularity(self.delimiter)[0]
        if self.width < 2:
            advice = "pass --delimiter, such as --delimiter ' ', or --skip with the number of lines above the header"
            raise InputError(
                f"only one column was found, which starts {quoted(next(filter(None, self.lines)))}; {advice}"
            )
        # A name or a value may start with # too. NumPy writes its header as a comment.
        first = next(i for i, line in enumerate(self.lines) if line)
        for i, line in hashed.items():
            is_header = i == first - 1 and re.search(r"(^|[\s,;|])[-+]?\.?\d", self.lines[first])
            if (
                re.match(r"#[^\s#]" if not is_header else "#", line)
                and len(next(self._reader([line], self.delimiter))) == self.width
            ):
                self.lines[i] = line.removeprefix("# ")
        self.comments = sum(not self.lines[i] for i in hashed)

    def _reader(self, lines: list[str], delimiter: str) -> "csv._reader":
        return csv.reader(
            map(str.rstrip, lines) if delimiter == " " else lines, delimiter=delimiter, skipinitialspace=True
        )

    def _regularity(self, delimiter: str) -> tuple[int, int]:
        """Return the usual number of cells in a line, and how many of the first lines have it if it is two or more."""
        first = islice(filter(None, self.lines), FIRST_ROWS)
        lengths = Counter(len(next(self._reader([line[:100_000]], delimiter))) for line in reversed(list(first)))
        width, count = max(lengths.items()) if self.widest else lengths.most_common(1)[0]
        return width, count * (width > 1)

    def rows(self, start: int = 0) -> Iterator[tuple[int, Row]]:
        """Yield each row after some lines, with the number of its last line."""
        reader, done = self._reader(self.lines[start:], self.delimiter), start
        stray = "has a quote that is not closed in its cell, and would swallow the rows below; close it, or remove it"
        try:
            for row in reader:
                first, done = done, start + reader.line_num
                if (
                    done > first + 1
                    and sum(line.count(self.delimiter) >= self.width - 1 for line in self.lines[first:done]) > 1
                ):
                    raise InputError(f"line {first + 1} {stray}")
                if row:
                    yield done, row
        except csv.Error:
            raise InputError(f"line {done + 1} has a cell that is too long, or {stray}") from None

    def needlessly_quoted(self, start: int) -> set[int]:
        """Return the columns that have quotes in all the first rows, if other columns have none."""
        rows = [
            cells
            for line in self.lines[start : start + FIRST_ROWS]
            if len(cells := line.split(self.delimiter)) == self.width
        ]
        found = {
            v
            for v, cells in enumerate(zip(*rows, strict=True))
            if all(c.strip()[:1] == '"' or c.strip() in ("", "NA") for c in cells)
        }
        return found if len(found) < self.width else set()
