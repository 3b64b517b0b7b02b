"""Covariance and correlation matrices in files: Tetrad's format, and a square table."""

import re

import numpy as np

from imsets.algebra.labels import Vertex, label_from_text, unquote
from imsets.errors import InputError
from imsets.learning.arrays import FloatMatrix
from imsets.learning.data import Covariance
from imsets.learning.tables.cells import number, quoted, texts_of, variable_of
from imsets.learning.tables.table import Table
from imsets.runtime.text import counted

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
    if lines and "\t" in (top := text.split("\n", lines[0][0])[lines[0][0] - 1].strip()):  # names may then have spaces
        lines[0] = lines[0][0], re.split(r"\s*\t\s*", top)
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


def square_in(table: Table) -> tuple[FloatMatrix, tuple[Vertex, ...]]:
    """Return a square of numbers with its names, and with an empty triangle filled in. A first column may name rows."""
    n, names, columns = len(table._columns[0].cells), table.vertices, table._columns
    if len(names) == n + 1 and [label_from_text(text) for text in texts_of(columns[0])] == list(names[1:]):
        names, columns = names[1:], columns[1:]
    if len(names) != n:
        shape = f"{counted(n, 'row')} and {counted(len(names), 'column')}"
        raise InputError(f"--rows is for a covariance or correlation matrix, and this is no square: it has {shape}")
    matrix = np.array([variable_of(*named, "continuous").values for named in zip(names, columns, strict=True)])
    return np.where(np.isnan(matrix), matrix.T, matrix), names


def is_matrix(table: Table) -> bool:
    """Say whether a table is symmetric, and not all whole numbers, so that it can hardly be rows of data."""
    try:
        matrix = square_in(table)[0]
    except InputError:
        return False
    return len(matrix) > 1 and np.allclose(matrix, matrix.T) and bool((matrix % 1).any())
