"""Named columns from a data frame, a mapping or an array, and the choice among them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import attrs
import numpy as np
from numpy.typing import NDArray

from imsets.algebra.labels import Ground, Vertex, as_vertex, as_vertices, label_from_text, preview, spell
from imsets.errors import InputError

ColumnKind = Literal["continuous", "ordinal", "nominal"]


@attrs.frozen(eq=False)
class Column:
    """Cells, and what their source says about them."""

    cells: NDArray[Any]
    levels: tuple[str, ...] | None = None
    """The levels of a categorical type, or the distinct texts. The cells are then their numbers, and −1 for none."""
    kind: ColumnKind | None = None
    is_text: bool = False
    """Whether numerals were given as text, and so may be codes."""
    decimal: str = "."


@attrs.frozen(eq=False, repr=False)
class Table:
    """Named columns, as `read_table` returns them. They are checked when they are used."""

    vertices: tuple[Vertex, ...]
    _columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    """What the reader left out or assumed."""

    def __repr__(self) -> str:
        return f"<Table of {len(self._columns[0].cells)} rows: {preview(self.vertices)}>"


def _categorical(codes: Any, levels: Iterable[Any], ordered: bool) -> Column:
    return Column(np.asarray(codes, np.int64), tuple(map(str, levels)), "ordinal" if ordered else "nominal")


def _column(values: Any) -> Column:
    """Take a list, an array, or a series of pandas or polars. A masked entry is a missing one."""
    dtype = getattr(values, "dtype", None)
    if hasattr(dtype, "ordered"):  # pandas
        values = getattr(values, "cat", values)
        return _categorical(values.codes, values.categories, bool(values.ordered))
    if type(dtype).__name__ == "Enum":  # polars, whose Enum has an order, and whose Categorical has none
        return _categorical(values.to_physical().cast(int).fill_null(-1), values.dtype.categories, ordered=True)
    if np.ma.is_masked(values):
        cells = np.array(values.tolist(), dtype=object)
    elif isinstance(values, list | tuple) and any(isinstance(value, str) for value in values):
        cells = np.array(values, dtype=object)  # or NumPy would spell out the numbers and NaNs
    else:
        cells = np.asarray(values)
    types = set(map(type, cells[:100])) if cells.ndim == 1 else set()
    is_text = any(issubclass(own, str) for own in types) and int not in types
    return Column(cells, kind="nominal" if type(dtype).__name__ == "Categorical" else None, is_text=is_text)


def as_table(data: Any) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        raise InputError("expected data, not a file name; read the file with read_table")
    try:
        if isinstance(data, Mapping) or (hasattr(data, "iloc") and hasattr(data, "columns")):
            names, columns = list(data), [_column(column) for _, column in data.items()]
        elif hasattr(data, "get_columns"):
            names, columns = list(data.columns), [_column(column) for column in data.get_columns()]
        elif (array := np.asanyarray(data)).ndim == 2:
            array = np.array(data, dtype=object) if array.dtype.kind == "U" and isinstance(data, list) else array
            names, columns = list(range(array.shape[1])), [_column(column) for column in array.T]
        else:
            names, columns = [], []
    except ValueError:
        raise InputError("the rows must all have the same length") from None
    if not names and not isinstance(data, Mapping):
        raise InputError("expected a Covariance, a Distribution, a data frame or a two-dimensional array of rows")
    if not columns or columns[0].cells.ndim != 1 or len({column.cells.shape for column in columns}) > 1:
        raise InputError("the data must have columns, all of one length")
    return Table(tuple(map(as_vertex, names)), tuple(columns))


def find(name: Vertex, names: tuple[Vertex, ...]) -> int | None:
    """Return the position of a name. Text such as "1" and the number 1 stand for each other."""
    for spelling in (name, str(name), label_from_text(str(name))):
        if spelling in names:
            return names.index(spelling)
    return None


def position_of(name: Vertex, names: tuple[Vertex, ...]) -> int:
    if (position := find(name, names)) is None:
        raise InputError(f"there is no column {spell(name)}: the columns are {preview(names)}")
    return position


def chosen(names: tuple[Vertex, ...], columns: Iterable[Vertex] | None, exclude: Iterable[Vertex] | None) -> list[int]:
    """Return the positions of the columns to use."""
    left_out = {names[position_of(name, names)] for name in as_vertices(() if exclude is None else exclude)}
    wanted = range(len(names)) if columns is None else [position_of(name, names) for name in Ground(columns).vertices]
    positions = [v for v in wanted if names[v] not in left_out]
    if not positions:
        raise InputError("no column is chosen")
    for name in (names[v] for v in positions if len(set(names)) < len(names)):
        if names.count(name) > 1:
            raise InputError(f"{names.count(name)} columns are called {spell(name)}; give each its own name")
    return positions
