"""Tables in text files. All that is inferred about a file's layout is here, and comes from its first rows."""

import io
import re
from collections import Counter
from itertools import islice
from typing import Any

import attrs

from imsets.algebra.labels import label_from_text
from imsets.errors import InputError
from imsets.learning.data import Covariance
from imsets.learning.tables.cells import MISSING, number, quoted
from imsets.learning.tables.matrices import square_in, tetrad_covariance
from imsets.learning.tables.splitting import Row, Text
from imsets.learning.tables.table import Column, Table
from imsets.runtime.files import PathLike, as_path
from imsets.runtime.text import counted

FIRST_ROWS = 200
LONG_TEXT = 2**20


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

    A matrix in Tetrad's format states its number of `rows`. For a square table or its lower triangle, give it.
    """
    try:
        content = as_path(path).read_bytes()
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None
    return parse_data(content, str(path), rows, **options)


def parse_data(
    content: bytes, source: str, rows: int | None, encoding: str = "utf-8-sig", **options: Any
) -> Table | Covariance:
    """Do what `read_data` does, with a file's bytes and its name for messages."""
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        text = "\0"
    if "\0" in text:
        advice = "save it as CSV in UTF-8, or pass --encoding, such as cp1252 or utf-16"
        raise InputError(f"{source} is not {encoding.removesuffix('-sig').upper()} text; {advice}")
    text += "\n" * (not text.endswith("\n"))
    try:
        if covariance := tetrad_covariance(text, rows):
            return covariance
        table = _table(text, ragged=rows is not None, **options)
        if rows is None:
            return table
        matrix, names = square_in(table)
        return Covariance(matrix, rows, names)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _is_number(cell: str) -> bool:
    return any(number(cell, mark, grouped=True) is not None for mark in ".,")


def _is_fraction(cell: str) -> bool:
    return _is_number(cell) and not cell.lstrip("-").isdecimal()


def _delimited(text: str, start: int, delimiter: str | None) -> Text:
    """Take the delimiter that parts the most lines alike."""
    lines = [line[0] for line in islice(re.compile(r"(?m)^(?!//|#\s).*\S.*").finditer(text, start), FIRST_ROWS)]
    bare = [re.sub(r'"[^"]*"', "_", line) for line in reversed(lines)]
    widths = Counter((mark, line.count(mark) + 1) for mark in delimiter or "\t;,|" for line in bare if mark in line)
    if not widths:
        advice = "pass --delimiter, such as --delimiter ' ', or --skip with the number of lines above the header"
        problem = f"only one column was found, which starts {quoted(lines[0])}; {advice}" if lines else ""
        raise InputError(problem or "the file is empty")
    return Text(text, *max(widths, key=widths.__getitem__))


def _count_titles(rows: list[Row]) -> int:
    """A title is a row of words at the top: at most half as long as the longest, or shorter than names below it."""
    filled, numeric = [sum(map(bool, r.cells)) for r in rows], [any(map(_is_number, r.cells)) for r in rows]

    def is_title(i: int) -> bool:
        first = rows[i].cells[0]
        names_follow = numeric[-1] and numeric[i + 1 : i + 2] == [False] and filled[i] < filled[i + 1]
        return bool(2 * filled[i] <= max(filled) or (names_follow and first)) and not _is_number(first)

    return next(i for i in range(len(rows)) if not is_title(i))


def _has_header(rows: list[Row]) -> bool:
    """A first row with fractions and no word is data. Whole numbers, such as years, may be names."""
    first, last = rows[0].cells, rows[-1].cells
    words = [cell.lower() not in MISSING and not _is_number(cell) for cell in first]
    if not any(map(_is_number, first)):
        return True
    if not any(map(_is_fraction, first)):
        from_pandas = first == list(map(str, range(len(first)))) and any(map(_is_fraction, last))
        if not first[0] or from_pandas or any(word and _is_number(x) for word, x in zip(words, last, strict=False)):
            return True
    elif first[0] and not any(words):
        return False
    raise InputError("the first row has numbers, and may be names or data; pass --header or --no-header")


def _decimal_mark(rows: list[Row], delimiter: str) -> str:
    """Go by the numbers that only one mark can read. Failing those, it must be the mark that suits the delimiter."""
    cells = {cell for row in rows for cell in row.cells if "," in cell or "." in cell}
    point, comma = ({cell for cell in cells if number(cell, mark, grouped=True) is not None} for mark in ".,")
    if len(point) != len(comma) or not point:
        return "," if len(comma) > len(point) else "."
    usual, other = ",." if delimiter == ";" else ".,"
    for cell in sorted(cell for cell in point if other in cell):
        raise InputError(f"{cell} may have decimals or thousands; name the decimal mark, as in --decimal '{other}'")
    return usual


def _quoted_columns(source: Text, rows: list[Row]) -> set[int]:
    """Return the columns that have needless quotes in all these rows, if some have not. That is how R marks text."""
    lines = (source.text[row.start : source.text.index("\n", row.start)] for row in rows)
    bare = (re.sub('"[^"]*"', lambda m: "_" if source.delimiter in m[0] else '"', line) for line in lines)
    columns = zip(*(line.split(source.delimiter) for line in bare), strict=False)
    shapes = [set(map(str.strip, column)) - {"", "NA"} for column in columns]
    return {v for v, shape in enumerate(shapes) if shape == {'"'}} if set().union(*shapes) != {'"'} else set()


def _refuse_header_as_data(names: list[str], columns: list[Column]) -> None:
    """In a table of text, only this shows a header that is repeated, or a first row that is no header."""
    pairs = zip(names, columns, strict=True)
    if not all(map(_is_number, names)) and all(name in (column.levels or column.cells) for name, column in pairs):
        advice = "if it is a repeated header, remove it; if the first row is data, pass --no-header"
        raise InputError(f"each name in the first row is also a value below it; {advice}")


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
    start = sum(len(line[0]) for line in islice(re.finditer(".*\n", text), max(skip or 0, 0)))
    source = _delimited(text, start, delimiter)
    rows = list(islice(source.rows(start), FIRST_ROWS))
    if not rows:
        raise InputError("the file is empty")
    if header is not False and source.comments and all(_is_number(x) or x.lower() in MISSING for x in rows[0].cells):
        above = next(source.rows(text.rfind("# ", 0, rows[0].start) + 2))  # NumPy writes its header as a comment
        if above.start < rows[0].start and above.length == rows[0].length:
            rows.insert(0, above)
            source.comments.discard(above.start - 2)
    titles = _count_titles(rows) if skip is None and header is not False else 0
    notes = [f"left out the title {quoted(' '.join(filter(None, row.cells)))}" for row in rows[:titles]]
    if header is None and not (header := _has_header(rows[titles:])):
        if titles:
            advice = "pass --skip with the number of lines to leave out, which may be 0"
            raise InputError(f"the first row is short, with no header below it, so it may be a title or data; {advice}")
        notes.append("found no header, so the columns are 0, 1, ...")
    if not (body := rows[titles + bool(header) :]):
        raise InputError("too few rows: there are none")
    mark = decimal or _decimal_mark(body, source.delimiter)
    notes += ["read commas as decimal marks"] * (mark != (decimal or "."))

    names = rows[titles].cells if header else list(map(str, range(max(row.length for row in rows))))
    is_one_short = all(len(row.cells) > len(names) and not _is_fraction(row.cells[0]) for row in body)
    if is_one_short and any(row.length > len(names) for row in body) and len({r.cells[0] for r in body}) == len(body):
        names = ["", *names]  # R's write.table gives the row names no cell in the header
    has_row_names = names[0] in ("", "Unnamed: 0")
    notes += ["left out the first column, which has no name, as row names"] * (has_row_names and any(body[0].cells[0]))
    if not (kept := [v for v in range(has_row_names, len(names)) if names[v]]):
        raise InputError("the header has no names; pass --skip or --no-header")
    columns = None
    if len(text) > LONG_TEXT:
        from imsets.learning.tables.bulk import bulk_columns

        columns = bulk_columns(source, body, kept, has_row_names, mark)
    columns = columns or source.columns(body[0].start, kept, has_row_names, ragged)
    _refuse_header_as_data(names := [names[v] for v in kept], columns)
    notes += [f"left out {counted(len(source.comments), 'comment line')}"] * bool(source.comments)
    texts = _quoted_columns(source, body)
    columns = [attrs.evolve(c, is_text=v in texts, decimal=mark) for v, c in zip(kept, columns, strict=True)]
    return Table(tuple(map(label_from_text, names)), tuple(columns), tuple(notes))
