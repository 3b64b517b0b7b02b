"""A matrix of edge marks as a table, the way R, pandas, NumPy and spreadsheets save one."""

import csv
import io
import re

from imsets.algebra.labels import QUOTED_NAME, Vertex, label_from_text, spell, unquote
from imsets.errors import GraphError, ParseError
from imsets.formats.listing import AnyGraph, Listing
from imsets.graphs.matrices import edges_of


def _vertex(cell: str) -> Vertex:
    return unquote(cell) if re.fullmatch(QUOTED_NAME, cell) else label_from_text(cell)


def _cell(vertex: Vertex) -> str:
    """A name that a spreadsheet would run as a formula, or that would not read back, keeps its own quotes.

    One that splits cells at semicolons pays no heed to quotes here, so a semicolon is escaped unless a word follows.
    """
    name, risky = str(vertex), r";(?! *\w)"
    if (
        re.fullmatch(r"\w(.*\S)?", name)
        and name.isprintable()
        and _vertex(name) == vertex
        and not re.search(risky, name)
    ):
        return name
    return re.sub(risky, r"\\u{3b}", spell(vertex))


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace("−", "-"))
    except ValueError:
        return None
    return int(number) if number.is_integer() else number


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """Return the rows that hold anything, with their line numbers."""
    text = re.sub(r"\[,?([0-9]+),?\]", r"\1", text) if "[,1]" in text else text  # as R prints one with no names
    if text.startswith("#"):  # NumPy's header, which is the names or else a comment
        header, _, body = text.partition("\n")
        cells = re.findall(r"[^\s,;]+", header[1:])
        text = header[1:].lstrip() + "\n" + body if len(cells) == len(_rows(body)) else "\n" + body
    # The last row ends with a number, so the separator is what comes before that.
    last = re.search(r"""([,;\t]?) *["']?[^\s,;]*[\s,;]*\Z""", text.rstrip(" \t\r\n,;")[-100:])
    separator = last[1] if last and last[1] else " "
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise ParseError(f"line {reader.line_num}: {error}") from None
    for _, cells in rows:
        while cells and not cells[-1]:
            cells.pop()
    return [row for row in rows if row[1]]


def read(text: str, coding: str) -> Listing:
    """Read a square of numbers, with or without a row of names above it and a column of names before it."""
    if re.match(r"\s*\[\s*\[", text):  # as Python and NumPy print one
        text = re.sub(r"\][\s,]*\[", "\n", text.replace(",", " ")).replace("[", "").replace("]", "")
    rows, names = _rows(text), None
    while len(rows) > 1 and len(rows[0][1]) == 1 and len(rows[-1][1]) > 2:  # a title
        del rows[0]
    if rows and (None in map(_number, rows[0][1]) or len(rows) == len(rows[0][1]) + 1):
        line, header = rows.pop(0)
        if len(header) not in (len(rows), len(rows) + 1):
            raise ParseError(f"line {line} has {len(header)} column names, and {len(rows)} rows follow it")
        names = [_vertex(cell) for cell in header[len(header) - len(rows) :]]
    n = len(rows)
    named = int(names is not None and n > 0 and len(rows[0][1]) == n + 1)
    matrix = []
    for line, cells in rows:
        if len(cells) != n + named:
            raise ParseError(f"line {line} has {len(cells)} cells, and a matrix of {n} rows needs {n + named}")
        numbers = {cell: _number(cell) for cell in set(cells[named:])}
        matrix.append([numbers[cell] for cell in cells[named:]])
        if None in numbers.values():
            column = matrix[-1].index(None) + named
            raise ParseError(f"line {line}, column {column + 1}: expected a number, not {spell(cells[column])}")
    if named and names:
        sides = [_vertex(cells[0]) for _, cells in rows]
        numbered = sides in (list(range(n)), list(range(1, n + 1))) and set(sides) != set(names)
        if sides != names and not numbered:
            row, column_name = next(pair for pair in zip(sides, names, strict=True) if pair[0] != pair[1])
            raise GraphError(
                f"the rows and the columns must name the vertices in the same order, "
                f"and the row {spell(row)} faces the column {spell(column_name)}"
            )
    return Listing(*edges_of(matrix, coding, names))


def write(graph: AnyGraph, coding: str) -> str:
    names, table = list(map(_cell, graph.vertices)), io.StringIO()
    rows = ([name, *row] for name, row in zip(names, graph.to_matrix(coding), strict=True))
    csv.writer(table, lineterminator="\n").writerows([["", *names], *rows])
    return table.getvalue()
