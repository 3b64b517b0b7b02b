"""Rows of data: choosing the columns, checking them, and telling Gaussian from discrete."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import attrs
import numpy as np
from numpy.typing import NDArray

from imsets.algebra.labels import Ground, Vertex, as_vertex, as_vertices, label_from_text, preview, printable, spell
from imsets.errors import InputError
from imsets.learning.data import Covariance, Data, Distribution, Floats, cell_numbers, ground_of, require_rows

Kind = Literal["gaussian", "discrete"]
Column = NDArray[Any]

FEW_LEVELS = 10
"""Numbers with no more values than this are taken as categories, whatever their units."""
MAX_LEVELS = 100
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "?", "*", "."}


@attrs.frozen(eq=False, repr=False)
class Table:
    """Named columns, as `read_table` returns them. They are checked when they are used."""

    vertices: tuple[Vertex, ...]
    _columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    """What the reader left out or assumed."""

    def __repr__(self) -> str:
        return f"<Table of {len(self._columns[0])} rows: {preview(self.vertices)}>"


def _array(values: Any) -> Column:
    """A masked entry is a missing one."""
    return np.array(values.tolist(), dtype=object) if np.ma.is_masked(values) else np.asarray(values)


def as_table(data: Any) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        raise InputError("expected data, not a file name; read the file with read_table")
    if isinstance(data, Mapping):
        names, columns = list(data), [_array(column) for column in data.values()]
    elif hasattr(data, "iloc") and hasattr(data, "columns"):
        names, columns = list(data.columns), [column.to_numpy() for _, column in data.items()]
    elif hasattr(data, "get_columns"):
        names, columns = list(data.columns), [column.to_numpy() for column in data.get_columns()]
    else:
        try:
            array = _array(data)
        except ValueError:
            raise InputError("the rows must all have the same length") from None
        if array.ndim != 2:
            raise InputError("expected a Covariance, a Distribution, a data frame or a two-dimensional array of rows")
        names, columns = list(range(array.shape[1])), list(array.T)
    if not columns or columns[0].ndim != 1 or len({column.shape for column in columns}) > 1:
        raise InputError("the data must have columns, all of one length")
    return Table(tuple(map(as_vertex, names)), tuple(columns))


def find(name: Vertex, names: tuple[Vertex, ...]) -> int | None:
    """Return the position of a name. Text such as "1" and the number 1 stand for each other."""
    for spelling in (name, str(name), label_from_text(str(name))):
        if spelling in names:
            return names.index(spelling)
    return None


def _chosen(names: tuple[Vertex, ...], columns: Iterable[Vertex] | None) -> list[int]:
    positions = list(range(len(names))) if columns is None else []
    for name in () if columns is None else Ground(columns).vertices:
        if (position := find(name, names)) is None:
            raise InputError(f"there is no column {spell(name)}: the columns are {preview(names)}")
        positions.append(position)
    if not positions:
        raise InputError("no column is chosen")
    for name in (names[v] for v in positions):
        if names.count(name) > 1:
            raise InputError(f"{names.count(name)} columns are called {spell(name)}; give each its own name")
    return positions


def _quoted(value: object) -> str:
    return f'"{printable(str(value)[:40])}"'


def _number(text: str) -> float | None:
    try:
        return None if "_" in text else float(text.replace("−", "-"))
    except ValueError:
        return None


def _refuse_missing(name: Vertex, missing: NDArray[np.bool_], what: str = "missing") -> None:
    if count := int(missing.sum()):
        raise InputError(
            f"the column {spell(name)} has {count} {what} value{'s' * (count > 1)}, the first in data row "
            f"{missing.argmax() + 1}; fill them in, remove those rows, or leave the column out"
        )


def _cleaned(name: Vertex, column: Column, kind: Kind | None) -> Column:
    """Return finite numbers, or else text."""
    if column.dtype.kind not in "biuf":
        texts = ["" if value is None else str(value).strip() for value in column.tolist()]
        numbers = {text: _number(text) for text in dict.fromkeys(texts)}
        _refuse_missing(name, np.array([text.lower() in MISSING for text in texts]))
        if {text.lower() for text in numbers} <= {"true", "false"}:
            return np.array([text.lower() == "true" for text in texts])
        words = [text for text, number in numbers.items() if number is None]
        if words and (kind == "gaussian" or (kind is None and (len(words) < len(numbers) or len(words) > MAX_LEVELS))):
            advice = "correct it, or leave the column out; for categories throughout, pass --kind discrete"
            if len(words) == 1 and texts.count(words[0]) == 1 and texts[0] == words[0]:
                advice = "correct it, remove the row if it holds units, or pass --skip if it is the header"
            elif len(words) == len(texts):
                advice = "if it names the rows, leave it out with --exclude"
            elif _number(re.sub(r"[,.'\s]", "", words[0])) is not None:
                advice = "write numbers with no thousands separator, and name the decimal mark with --decimal"
            where = f"{_quoted(words[0])} in data row {texts.index(words[0]) + 1}"
            raise InputError(f"the column {spell(name)} has the text {where}, where a number should be; {advice}")
        column = np.array(texts if words else [numbers[text] for text in texts])
    if column.dtype.kind == "f" and not np.isfinite(column).all():
        _refuse_missing(name, np.isnan(column))
        _refuse_missing(name, np.isinf(column), "infinite")
    return column


def _has_categories(column: Column) -> bool:
    if column.dtype.kind == "U":
        return True
    # The first rows settle it for most continuous columns.
    return all(len(np.unique(part)) <= FEW_LEVELS for part in (column[:100], column))


def _kind_of(names: tuple[Vertex, ...], columns: list[Column]) -> Kind:
    measured = next((name for name, column in zip(names, columns, strict=True) if not _has_categories(column)), None)
    if measured is None:
        return "discrete"
    for name, column in zip(names, columns, strict=True):
        if column.dtype.kind == "U":
            raise InputError(
                f"the column {spell(name)} has text, such as {_quoted(column[0])}, and {spell(measured)} has "
                "measurements; the two kinds can't be mixed, so leave one kind out with --exclude or --columns"
            )
    return "gaussian"


def _is_symmetric(square: Floats) -> bool:
    return bool(np.allclose(square, square.T))


def _refuse_constant(name: Vertex, column: Column) -> None:
    if (column[:100] == column[0]).all() and (column == column[0]).all():
        raise InputError(f"the column {spell(name)} is constant, so it says nothing; leave it out with --exclude")


def covariance_of(centred: Floats, ground: Ground, counts: Any = None) -> Covariance:
    """Return the maximum-likelihood covariance of variables, one to a row. `counts` repeats the observations."""
    rows = centred.shape[1]
    weighted = centred if counts is None else centred * counts
    mean = weighted.mean(axis=1)
    return Covariance(weighted @ centred.T / rows - np.outer(mean, mean), rows, ground.vertices)


def _empirical(ground: Ground, columns: list[Column]) -> Distribution:
    levels, codes = [], []
    for name, column in zip(ground.vertices, columns, strict=True):
        values = np.unique(column)
        if len(values) > MAX_LEVELS:
            advice = "group its values, or leave it out"
            raise InputError(f"the column {spell(name)} has more than {MAX_LEVELS} levels; {advice}")
        levels.append(tuple(values.tolist()))
        codes.append(np.searchsorted(values, column))
    cell = cell_numbers(codes, map(len, levels), len(columns[0]))
    _, first, counts = np.unique(cell, return_index=True, return_counts=True)
    return Distribution._of(ground, tuple(levels), np.array([code[first] for code in codes]), counts)


def require_informative(data: Distribution) -> None:
    """Refuse for a search what a covariance matrix refuses: few rows, and a constant or a repeated column."""
    require_rows(data.rows or 0, min(len(data.vertices) + 2, 20), len(data.vertices))
    seen: dict[bytes, Vertex] = {}
    for name, column, levels in zip(data.vertices, data._cells, data._levels, strict=True):
        _refuse_constant(name, column)
        pattern = np.array([(column == level).argmax() for level in range(len(levels))])[column].tobytes()
        if seen.setdefault(pattern, name) != name:
            both = preview((seen[pattern], name))
            raise InputError(f"the columns {both} are collinear: each fixes the other; leave one of them out")


@attrs.frozen(eq=False)
class Sample:
    """Checked data, with what it takes to resample it."""

    data: Data
    offered: tuple[Vertex, ...]
    """The names of all the columns, chosen or not."""
    centred: Floats | None = None
    means: Floats | None = None

    def resample(self, random: np.random.Generator) -> Data:
        data = self.data
        if isinstance(data, Distribution):
            counts = random.multinomial(data.rows or 0, data._weights / data._weights.sum())
            return Distribution._of(data.ground, data._levels, data._cells, counts)
        assert self.centred is not None
        counts = np.bincount(random.integers(data.rows, size=data.rows), minlength=data.rows)
        try:
            return covariance_of(self.centred, data.ground, counts)
        except InputError as error:
            raise InputError(f"there are too few distinct rows for a bootstrap: in one resample, {error}") from None


def prepare(data: Any, columns: Iterable[Vertex] | None = None, kind: Kind | None = None) -> Sample:
    """Check anything that is given as data, and reduce it to a covariance matrix or a distribution."""
    if kind not in (None, "gaussian", "discrete"):
        raise InputError(f'kind must be "gaussian" or "discrete", not {kind!r}')
    if columns is not None and not isinstance(columns, set | frozenset):
        columns = as_vertices(columns)
    if isinstance(data, Covariance | Distribution):
        if kind == ("discrete" if isinstance(data, Covariance) else "gaussian"):
            raise InputError(f"a {type(data).__name__} can't be treated as {kind}")
        return Sample(data if columns is None else data._margin(_chosen(data.vertices, columns)), data.vertices)
    table = as_table(data)
    at = _chosen(table.vertices, columns)
    ground, rows = ground_of([table.vertices[v] for v in at], len(at)), len(table._columns[0])
    if not rows:
        raise InputError("too few rows: there are none")
    values = [_cleaned(table.vertices[v], table._columns[v], kind) for v in at]
    if rows == len(at) > 1 and all(column.dtype.kind == "f" for column in values) and _is_symmetric(np.array(values)):
        raise InputError(
            "too few rows: this looks like a covariance matrix, which goes in as Covariance(matrix, rows=N)"
        )
    if (kind or _kind_of(ground.vertices, values)) == "discrete":
        return Sample(_empirical(ground, values), table.vertices)
    require_rows(rows, len(at) + 2, len(at))
    for name, column in zip(ground.vertices, values, strict=True):
        _refuse_constant(name, column)
    centred = np.array(values, dtype=float)
    means = centred.mean(axis=1)
    centred -= means[:, None]
    return Sample(covariance_of(centred, ground), table.vertices, centred, means)
