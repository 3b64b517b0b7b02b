"""Tables in text files. DuckDB works out the dialect and returns every line as text, and the result is then checked."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from imsets.algebra.labels import label_from_text, printable
from imsets.errors import InputError
from imsets.learning.table import FEW_LEVELS, MISSING, Column, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

Row = list[str]

_FIRST_ROWS = 1000
_NUMBER = r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"
_ROW_NAMES = ("", "Unnamed: 0")


def read_table(
    path: str | os.PathLike[str],
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """Read a CSV or TSV file. Blank rows, a title and a nameless first column of row names are left out.

    The options are for what the file does not settle, and an error then says which to pass: the `delimiter`, the
    `decimal` mark, whether there is a `header`, the number of lines to `skip` above it, and the `encoding`.
    """
    import duckdb

    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the name of a file, not a value of type {type(path).__name__}")
    if decimal not in (None, ".", ","):
        raise InputError(f'the decimal mark must be "." or ",", not {decimal!r}')
    titled = skip is None and header is not False
    if skip is None and delimiter is None and decimal == ",":
        skip = 0  # the first line then decides the delimiter, and it has no decimal commas
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config={"temp_directory": folder}) as database:
        # DuckDB would take the name as a pattern or an address, can't reread a pipe, and needs one kind of line end.
        copy = Path(folder, "table.csv")
        try:
            with open(path, encoding=encoding) as source, copy.open("w", encoding="utf-8", newline="\n") as target:
                shutil.copyfileobj(source, target, 2**20)
        except OSError as error:
            raise InputError(f"can't read {path}: {error.strerror}") from None
        except (UnicodeError, LookupError):
            advice = "save it as CSV in UTF-8, or pass --encoding, such as cp1252 or utf-16"
            raise InputError(f"{path} is not {encoding.removesuffix('-sig').upper()} text; {advice}") from None
        given = {"delimiter": delimiter, "skiprows": skip}
        options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        # Short lines are padded, so that none is passed over. Only a serial scan pads and takes quoted line breaks too.
        options |= {"null_padding": True, "parallel": copy.stat().st_size > 2**22, "comment": "", "quotechar": '"'}
        try:
            database.execute("SET enable_progress_bar = false")
            cells = database.read_csv(str(copy), header=False, all_varchar=True, **options)
            return _table(cells, decimal, header, titled)
        except duckdb.Error as error:
            cause = re.split(r"\n\s*(?:Possible|The search space)", str(error).replace(str(copy), str(path)))[0]
            advice = "check that line and the quotes, or pass --delimiter"
            raise InputError(
                f"can't read {path} as a table: {printable(' '.join(cause.split())[:400])}; {advice}"
            ) from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except RuntimeError as error:
            if "interrupted" in str(error):  # how DuckDB reports Ctrl-C
                raise KeyboardInterrupt from None
            raise


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(_NUMBER, cell))


def _usual_length(rows: list[Row]) -> int:
    """Return the number of cells in the usual row, after checking that the delimiter did its job."""
    usual = sorted(sum(map(bool, row)) for row in rows)[len(rows) // 2]
    for cell in (cell for row in rows[len(rows) // 2 :] for cell in row):
        if unsplit := re.search(r"\d *([;\t]) *[-+−]?\d", cell):
            name = "';'" if unsplit[1] == ";" else "tab"
            advice = f"for decimal commas pass --decimal ',' --delimiter {name}"
            raise InputError(f'the delimiter is unclear, and a cell came out as "{printable(cell[:40])}"; {advice}')
    if usual < 2:
        advice = "pass --delimiter, such as --delimiter ' ', or --skip with the number of lines above the header"
        raise InputError(f'only one column was found, which starts "{printable(rows[0][0][:40])}"; {advice}')
    return usual


def _count_titles(rows: list[Row], usual: int) -> int:
    """A title is a short row at the top: at most half as long as the usual row, or shorter than the names below it."""
    filled = [sum(map(bool, row)) for row in rows]
    numeric = [any(map(_is_number, row)) for row in rows]

    def is_title(i: int) -> bool:
        names_follow = numeric[-1] and numeric[i + 1 : i + 2] == [False] and filled[i] < filled[i + 1]
        return bool(2 * filled[i] <= usual or (names_follow and rows[i][0])) and not _is_number(rows[i][0])

    return next(i for i in range(len(rows)) if not is_title(i))


def _has_header(rows: list[Row]) -> bool:
    first = [cell for cell in rows[0] if cell]
    fractions = any(re.fullmatch(r".*\d[.,]\d+", cell) and _is_number(cell) for cell in first)
    if not any(map(_is_number, first)) or not (rows[0][0] or fractions):
        return True
    if not all(map(_is_number, first)):
        words = [(i, cell) for i, cell in enumerate(rows[0]) if cell and not _is_number(cell)]
        above_numbers = any(_is_number(row[i]) for i, cell in words if cell.lower() not in MISSING for row in rows[1:2])
        if above_numbers and not fractions:
            return True
    elif not all(re.fullmatch(r"-?\d+", cell) for cell in first):
        if rows[0][0]:
            return False
    elif first == list(map(str, range(len(first)))) and any(re.search(r"\d[.,]\d", c) for c in rows[-1]):
        return True  # as pandas writes unnamed columns
    raise InputError("the first row has numbers, and may be names or data; pass --header or --no-header")


def _decimal_mark(rows: list[Row]) -> str:
    numbers = [cell for row in rows for cell in row if _is_number(cell)]
    commas = [cell for cell in numbers if "," in cell]
    if not commas or any("." in cell for cell in numbers):
        return "."
    if all(re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell) for cell in commas):
        advice = "pass --decimal ',' or save the numbers with no separator"
        raise InputError(f"the comma in {commas[0]} may mark decimals or thousands; {advice}")
    return ","


def _columns(cells: "DuckDBPyRelation", start: int, decimal: str) -> list[Column]:
    """Fetch the columns from a row on: as numbers, or as text where some cell is no number."""
    swapped = "translate({0}, ',.', '.,')" if decimal == "," else "{0}"
    cast = (
        f"CASE WHEN NOT contains({{0}}, '_') THEN TRY_CAST({swapped} AS DOUBLE) END AS {{0}}"  # DuckDB reads 1_1 as 11
    )
    numbers = cells.project(", ".join(map(cast.format, cells.columns)))
    columns = {name: values[start:] for name, values in numbers.fetchnumpy().items()}
    if textual := [name for name, values in columns.items() if np.ma.is_masked(values)]:
        texts = cells.project(", ".join(f"coalesce({name}, '') AS {name}" for name in textual)).fetchnumpy()
        for name in textual:
            for text in texts[name][start:] if decimal == "," else ():
                if "." in text and _is_number(text.strip()):
                    advice = "save the numbers with one decimal mark and no thousands separator"
                    raise InputError(f"the decimal mark is a comma, but {text.strip()} has a point; {advice}")
            columns[name] = texts[name][start:]
            if decimal == ",":
                pointed = [text.replace(",", ".") if _is_number(text.strip()) else text for text in columns[name]]
                columns[name] = np.array(pointed, dtype=object)
    return [np.asarray(values) for values in columns.values()]


def _table(cells: "DuckDBPyRelation", decimal: str | None, header: bool | None, titled: bool) -> Table:
    cells = cells.filter(" OR ".join(f"trim({name}, ' \t\xa0') <> ''" for name in cells.columns))
    rows = [[(cell or "").strip() for cell in row] for row in cells.limit(_FIRST_ROWS).fetchall()]
    if not rows:
        raise InputError("the file is empty")
    usual = _usual_length(rows)
    titles = _count_titles(rows, usual) if titled else 0
    if titles and header is None and not _has_header(rows[titles:]):
        advice = "pass --skip with the number of lines to leave out, which may be 0"
        raise InputError(f"the first row is short, and no header follows it, so it may be a title or data; {advice}")
    notes = [f'left out the title "{printable(" ".join(filter(None, row))[:60])}"' for row in rows[:titles]]
    rows = rows[titles:]
    if header is None:
        header = _has_header(rows)
        notes += [] if header else ["found no header, so the columns are 0, 1, ..."]
    mark = decimal or _decimal_mark(rows[header:])
    if mark != (decimal or "."):
        notes.append("read commas as decimal marks")
    columns = _columns(cells, titles + header, mark)

    names = list(rows[0])
    while not names[-1] and not _filled(columns[-1]).any():  # a delimiter at the end of each line
        names.pop(), columns.pop()
    if not header:
        return Table(tuple(range(len(columns))), tuple(columns), tuple(notes))
    names[0] = names[0].removeprefix("# ")  # as NumPy writes a header
    _refuse_header_as_data(names, columns)
    one_short = not names[-1] and all(names[:-1]) and _filled(columns[-1]).all()
    if one_short and _are_labels(columns[0]) and _are_distinct(columns[0]):
        names = ["", *names[:-1]]  # R's write.table gives the row names no cell in the header
    if names[0] in _ROW_NAMES and (_are_labels(columns[0]) or _are_distinct(columns[0])):
        if _filled(columns[0]).any():
            notes.append("left out the first column, which has no name, as row names")
        names, columns = names[1:], columns[1:]
    for place, (name, column) in enumerate(zip(names, columns, strict=True)):
        if not name and (filled := _filled(column)).any():
            where = f"after {printable(names[place - 1])}" if place and names[place - 1] else "at the start"
            advice = "name the column, or correct the row; if a title was taken for the header, pass --skip"
            raise InputError(f"data row {filled.argmax() + 1} has a value in a column with no name, {where}; {advice}")
    if names and len(columns[0]) > FEW_LEVELS and _counts_rows(columns[0]):
        notes.append(f"the column {printable(names[0])} only counts the rows; if it is no variable, pass --exclude")
    kept = [place for place, name in enumerate(names) if name]
    return Table(tuple(label_from_text(names[i]) for i in kept), tuple(columns[i] for i in kept), tuple(notes))


def _are_distinct(column: Column) -> bool:
    return len(set(column)) == len(column)


def _are_labels(column: Column) -> bool:
    """Text and whole numbers may name rows. Other numbers are more likely measurements."""
    return column.dtype == object or not (column % 1).any()


def _counts_rows(column: Column) -> bool:
    return column.dtype != object and bool((np.diff(column) == 1).all())


def _refuse_header_as_data(names: Row, columns: list[Column]) -> None:
    """In a table of text, only this shows a header that is repeated, or a first row that is no header."""
    named = [(name, column) for name, column in zip(names, columns, strict=True) if name]
    if named and all(column.dtype == object and name in column for name, column in named):
        row = int((named[0][1] == named[0][0]).argmax()) + 1
        advice = "if it is a repeated header, remove it; if the first row is data, pass --no-header"
        raise InputError(f"each name in the first row is also a value below it, first in data row {row}; {advice}")


def _filled(column: Column) -> Column:
    return (
        np.array([bool(str(cell).strip()) for cell in column]) if column.dtype == object else np.ones(len(column), bool)
    )
