"""Tables in text files: the title, the header, the row names and the columns."""

import io
import re
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imsets.algebra.labels import label_from_text
from imsets.errors import InputError
from imsets.learning.data import Covariance
from imsets.learning.tables.cells import MAX_LEVELS, MISSING, number, quoted
from imsets.learning.tables.dialect import FIRST_ROWS, Lines, Row
from imsets.learning.tables.matrices import square_in, tetrad_covariance
from imsets.learning.tables.table import Column, Table
from imsets.runtime.files import PathLike, as_path

Cells = NDArray[Any]


def read_table(
    path: PathLike,
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """Read a CSV or TSV file. Blank rows, comments, a title and a nameless first column of row names are left out.

    The options are for what the file does not settle, and an error then says which to pass: the `delimiter`, the
    `decimal` mark, whether there is a `header`, the number of lines to `skip` above it, and the `encoding`.
    """
    found = read_data(path, delimiter=delimiter, decimal=decimal, header=header, skip=skip, encoding=encoding)
    if not isinstance(found, Table):
        raise InputError(f"{path} has a covariance matrix, and no rows; read it with read_data")
    return found


def read_data(path: PathLike, *, rows: int | None = None, **options: Any) -> Table | Covariance:
    """Read what `read_table` reads, with its options, or a covariance or correlation matrix.

    A matrix in Tetrad's format states its number of `rows`. For a square table, or its lower triangle, give that number.
    """
    try:
        content = as_path(path).read_bytes()
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    return parse_data(content, str(path), rows, **options)


def parse_data(
    content: bytes, source: str, rows: int | None, encoding: str = "utf-8-sig", **options: Any
) -> Table | Covariance:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        text = "\0"
    if "\0" in text:
        advice = "save it as CSV in UTF-8, or pass --encoding, such as cp1252 or utf-16"
        raise InputError(f"{source} is not {encoding.removesuffix('-sig').upper()} text; {advice}")
    try:
        if covariance := tetrad_covariance(text, rows):
            return covariance
        table = _table(text, ragged=rows is not None, **options)
        if rows is None:
            return table
        if square := square_in(table):
            return Covariance(square[0], rows, square[1])
        raise InputError("--rows is for a covariance or correlation matrix, and this is no square of numbers")
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _is_number(cell: str) -> bool:
    return cell.lower() not in MISSING and any(number(cell, mark, grouped=True) is not None for mark in ".,")


def _count_titles(rows: list[Row]) -> int:
    """A title is a short row at the top: at most half as long as the longest, or shorter than the names below it."""
    filled, numeric = [sum(map(bool, row)) for row in rows], [any(map(_is_number, row)) for row in rows]

    def is_title(i: int) -> bool:
        names_follow = numeric[-1] and numeric[i + 1 : i + 2] == [False] and filled[i] < filled[i + 1]
        return bool(2 * filled[i] <= max(filled) or (names_follow and rows[i][0])) and not _is_number(rows[i][0])

    return next(i for i in range(len(rows)) if not is_title(i))


def _has_header(rows: list[Row]) -> bool:
    numbers = [cell for cell in rows[0] if _is_number(cell)]
    words = [v for v, cell in enumerate(rows[0]) if cell.lower() not in MISSING and not _is_number(cell)]
    whole = all(re.fullmatch(r"-?\d+", cell) for cell in numbers)
    above_numbers = any(_is_number(cell) for row in rows[1:2] for v, cell in enumerate(row) if v in words)
    counted = numbers == list(map(str, range(len(numbers)))) and any(re.search(r"\d[.,]\d", cell) for cell in rows[-1])
    if not numbers or (whole and (above_numbers or counted or not rows[0][0])):  # pandas counts unnamed columns
        return True
    if whole or words or not rows[0][0]:
        raise InputError("the first row has numbers, and may be names or data; pass --header or --no-header")
    return False


def _decimal_mark(rows: list[Row], delimiter: str) -> str:
    """Go by the numbers that only one mark can read. Failing those, semicolons point to decimal commas."""
    cells = [cell for row in rows for cell in row if "," in cell or "." in cell]
    readings = [(cell, *(number(cell, mark, grouped=True) for mark in ".,")) for cell in cells]
    votes = sum((point is not None) - (comma is not None) for _, point, comma in readings)
    if votes:
        return "." if votes > 0 else ","
    for cell in (cell for cell, x, _ in readings if x is not None and "," in cell and delimiter != ";"):
        advice = "pass --decimal ',' or save the numbers with no separator"
        raise InputError(f"the comma in {cell} may mark decimals or thousands; {advice}")
    return "," if any("," in cell for cell, x, _ in readings if x is not None) else "."


def _body(lines: Lines, start: int, first: list[Row], decimal: str, ragged: bool) -> list[Cells]:
    """Return the columns. NumPy reads measurements several times as fast, and leaves anything unusual to the csv module."""
    if len(lines.lines) > 10 * FIRST_ROWS and decimal == "." and not any('"' in line for line in lines.lines[start:]):
        kinds = [("", float if len(set(cells)) > MAX_LEVELS else object) for cells in zip(*first, strict=False)]
        with suppress(ValueError):
            records = np.loadtxt(lines.lines[start:], kinds, None, lines.delimiter)
            return [records[name] for name in records.dtype.names]
    rows, least = [], 0 if ragged else max(map(_length, first), default=0)
    for line, row in lines.rows(start):
        if len(row) != lines.width and (any(row[lines.width :]) or len(row) < min(least, lines.width)):
            advice = "correct it, and give a missing value an empty cell"
            raise InputError(
                f"line {line} has {len(row)} cell{'s' * (len(row) > 1)}, and most have {lines.width}; {advice}"
            )
        rows.append(row if len(row) == lines.width else (row + [""] * lines.width)[: lines.width])
    return list(np.array(rows, object).reshape(len(rows), lines.width).T)


def _length(row: Row) -> int:
    """Count the cells up to the last that is filled."""
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)


def _names(header: Row, columns: list[Cells], notes: list[str]) -> Row:
    """Return a name for each column, which is empty for those to leave out."""
    names, first = header[: _length(header)], [str(cell).strip() for cell in columns[0][:10_000]]
    distinct, labels = (
        len(set(first)) == len(first),
        not any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell) for cell in first),
    )
    if len(names) == len(columns) - 1 and all(names) and distinct and labels and all(columns[-1][:100] != ""):
        names = ["", *names]  # R's write.table gives the row names no cell in the header
    has_row_names = names[0] in ("", "Unnamed: 0") and (labels or distinct)
    if has_row_names:
        names[0] = ""
        notes += ["left out the first column, which has no name, as row names"] * any(first)
    if len(names) > len(columns):
        raise InputError(f"the header has {len(names)} names, and the rows have {len(columns)} cells")
    names += [""] * (len(columns) - len(names))
    for v in (v for v, name in enumerate(names) if not name and (v or not has_row_names)):
        for row in (row for row, cell in enumerate(columns[v], 1) if str(cell).strip()):
            advice = "name the column, or correct the row; if a title was taken for the header, pass --skip"
            raise InputError(f"data row {row} has a value in column {v + 1}, a column with no name; {advice}")
    named = [cells == name for name, cells in zip(names, columns, strict=True) if name and cells.dtype == object]
    if len(named) == sum(map(bool, names)) and all(map(np.any, named)):
        advice = "if it is a repeated header, remove it; if the first row is data, pass --no-header"
        raise InputError(
            f"each name in the first row is also a value below it, first in data row {named[0].argmax() + 1}; {advice}"
        )
    return names


def _table(
    text: str,
    ragged: bool,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
) -> Table:
    if decimal not in (None, ".", ","):
        raise InputError(f'the decimal mark must be "." or ",", not {decimal!r}')
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"the delimiter must be one character, and no quote, not {delimiter!r}")
    lines = Lines(text, delimiter, skip or 0, widest=ragged)
    ends, rows = zip(
        *((end, [cell.strip() for cell in row]) for end, row in islice(lines.rows(), FIRST_ROWS)), strict=True
    )
    titles = _count_titles(list(rows)) if skip is None and header is not False else 0
    notes = [f"left out the title {quoted(' '.join(filter(None, row)))}" for row in rows[:titles]]
    notes += [f"left out {lines.comments} comment line{'s' * (lines.comments > 1)}"] * bool(lines.comments)
    if header is None and not (header := _has_header(list(rows[titles:]))):
        if titles:
            advice = "pass --skip with the number of lines to leave out, which may be 0"
            raise InputError(
                f"the first row is short, and no header follows it, so it may be a title or data; {advice}"
            )
        notes.append("found no header, so the columns are 0, 1, ...")
    first, start = list(rows[titles + header :]), (0, *ends)[titles + header]
    mark = decimal or _decimal_mark(first, lines.delimiter)
    notes += ["read commas as decimal marks"] * (mark != (decimal or "."))
    if not first:
        raise InputError("too few rows: there are none")
    columns, texts = _body(lines, start, first, mark, ragged), lines.needlessly_quoted(start)
    filled = [v for v, cells in enumerate(columns) if (cells != "").any()]
    names = _names(rows[titles], columns, notes) if header else [str(v) for v in range(max(filled) + 1)]
    kept = [v for v, name in enumerate(names) if name]
    found = (Column(columns[v], is_text=v in texts, decimal=mark) for v in kept)
    return Table(tuple(label_from_text(names[v]) for v in kept), tuple(found), tuple(notes))
