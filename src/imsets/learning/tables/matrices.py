"""Covariance and correlation matrices in files: Tetrad's format, and a square table."""

import re

import numpy as np

from imsets.algebra.labels import Vertex, label_from_text, unquote
from imsets.errors import InputError
from imsets.learning.arrays import FloatMatrix
from imsets.learning.data import MAX_VARIABLES, Covariance
from imsets.learning.tables.cells import number, quoted, variable_of
from imsets.learning.tables.table import Table

_SKIPPED = r"(?:[ \t]*(?:(?://|#).*)?\n)*"
_TETRAD = re.compile(
    rf"{_SKIPPED}(?:(?P<named>\s*/covariance).*\n{_SKIPPED})?[ \t]*(?P<rows>\d+)[ \t,;]*\n", re.IGNORECASE
)
_EMPTY_KNOWLEDGE = {"/knowledge", "addtemporal", "forbiddirect", "requiredirect"}


def tetrad_covariance(text: str, rows: int | None) -> Covariance | None:
    """Read the number of rows, a line of names and the lower triangle. Return None for a text of another shape."""
    if not (start := _TETRAD.match(text)):
        return None
    body = text[start.end() :]
    decimal = "," if not re.search(r"\n.*\d\.\d", body) and re.search(r"\d,\d+[ \t;]+-?\d", body) else "."
    word_pattern = r'"[^"]*"|[^\s;]+' if decimal == "," else r'"[^"]*"|[^\s,;]+'
    lines = [
        (count, words)
        for count, line in enumerate(body.split("\n"), start[0].count("\n") + 1)
        if (words := re.findall(word_pattern, line)) and not re.match(r"\s*(//|# )", line)
    ]
    n = len(lines[0][1]) if lines else 0
    if not start["named"] and (len(lines) < 2 or (len(lines[1][1]) != 1 and len(lines) != n + 1)):
        return None  # a number above a table is its title
    if len(lines) <= n or not n:
        raise InputError(f"the covariance matrix has {n} names and {max(len(lines) - 1, 0)} lines of numbers")
    matrix = np.full((n, n), np.nan)
    for v, (count, words) in enumerate(lines[1 : n + 1]):
        values = [number(word, decimal) for word in words]
        if None in values or len(values) not in (v + 1, n):
            fault = f"has the text {quoted(words[values.index(None)])}" if None in values else f"has {len(values)}"
            raise InputError(f"line {count} should have {v + 1} numbers of the lower triangle, and {fault}")
        matrix[v, : len(values)] = values
    for count, words in lines[n + 1 :]:
        if words[0].lower() not in _EMPTY_KNOWLEDGE:
            raise InputError(
                f"line {count} is past the end of the matrix; if it is knowledge, give it a file of its own"
            )
    names = [unquote(word) if word.startswith('"') else label_from_text(word) for word in lines[0][1]]
    return Covariance(np.where(np.isnan(matrix), matrix.T, matrix), rows or int(start["rows"]), names)


def square_in(table: Table) -> tuple[FloatMatrix, tuple[Vertex, ...]] | None:
    """Return a square of numbers with its names, and with an empty triangle filled in. A first column may name rows."""
    n, names, columns = len(table._columns[0].cells), table.vertices, table._columns
    if len(names) == n + 1 and [label_from_text(str(cell).strip()) for cell in columns[0].cells] == list(names[1:]):
        names, columns = names[1:], columns[1:]
    if len(names) != n or n > MAX_VARIABLES:
        return None
    try:
        matrix = np.array([variable_of(*named, "continuous").values for named in zip(names, columns, strict=True)])
    except InputError:
        return None
    return np.where(np.isnan(matrix), matrix.T, matrix), names


def matrix_in(table: Table) -> FloatMatrix | None:
    """Return the matrix if a table is symmetric, and not all whole numbers, so that it can hardly be rows of data."""
    if (square := square_in(table)) is None or len(matrix := square[0]) < 2:
        return None
    return matrix if np.allclose(matrix, matrix.T) and (matrix % 1).any() else None
