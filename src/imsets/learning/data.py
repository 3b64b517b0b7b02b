"""Data that comes without its rows: a covariance matrix, or a discrete distribution."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike

from imsets.algebra.distribution import ExactDistribution
from imsets.algebra.imset import as_integer
from imsets.algebra.labels import Ground, Vertex, preview, spell
from imsets.errors import InputError
from imsets.learning.arrays import Floats, Integers, correlation_of
from imsets.runtime.limits import require_vertices

MAX_VARIABLES = 1000
SINGULAR = 1e-9
"""A correlation matrix with a smaller eigenvalue has collinear columns."""


def ground_of(names: Iterable[Vertex] | None, count: int) -> Ground:
    require_vertices(count, MAX_VARIABLES, "learning", "choose some of the columns")
    ground = Ground(range(count) if names is None else names)
    if len(ground) != count:
        raise InputError(f"there are {count} variables and {len(ground)} names")
    return ground


def _numbers(values: ArrayLike, what: str) -> Floats:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{what} must be an array of numbers") from None
    array.flags.writeable = False
    return array


def require_rows(rows: int, needed: int, variables: int) -> None:
    if rows < needed:
        advice = "add rows, or choose fewer columns"
        raise InputError(f"too few rows: {variables} columns need at least {needed}, and there are {rows}; {advice}")


def cell_numbers(columns: Iterable[Integers], levels: Iterable[int], length: int) -> Integers:
    """Number the rows from 0, so that equal rows, and only they, get the same number."""
    cell, span = np.zeros(length, np.int64), 1
    for column, count in zip(columns, levels, strict=True):
        if span * count >= 2**62:
            cell, span = np.unique(cell, return_inverse=True)[1], length
        cell, span = cell * count + column, span * count
    return cell if span <= 4 * length else np.unique(cell, return_inverse=True)[1]


@attrs.frozen(init=False, repr=False, eq=False)
class Covariance:
    """Gaussian data, as a covariance or correlation matrix and the number of rows behind it.

    It is also how to give a known Gaussian distribution. The variables are named by `vertices`, or else by the columns
    of a data frame, or else 0, 1, ...

    >>> Covariance([[2, 1], [1, 2]], rows=100)
    Covariance([[2.0, 1.0], [1.0, 2.0]], rows=100, vertices=[0, 1])
    """

    matrix: Floats
    rows: int
    vertices: tuple[Vertex, ...]
    ground: Ground
    _correlation: Floats

    def __init__(self, matrix: ArrayLike, rows: int, vertices: Iterable[Vertex] | None = None) -> None:
        values, rows = _numbers(matrix, "a covariance matrix"), as_integer(rows, "rows")
        if values.ndim != 2 or values.shape[0] != values.shape[1] or not values.size:
            raise InputError(f"a covariance matrix must be square, and this has the shape {values.shape}")
        ground = ground_of(getattr(matrix, "columns", None) if vertices is None else vertices, len(values))
        name = [spell(vertex) for vertex in ground.vertices]
        require_rows(rows, len(values) + 2, len(values))
        for a, b in np.argwhere(~np.isfinite(values))[:1]:
            raise InputError(f"the covariance of {name[a]} and {name[b]} is {values[a, b]}; it must be a finite number")
        for (a,) in np.argwhere(values.diagonal() <= 0)[:1]:
            raise InputError(f"the variance of {name[a]} is {values[a, a]:g}; leave a constant column out")
        correlation = correlation_of(values)
        for a, b in np.argwhere(abs(correlation - correlation.T) > 1e-6)[:1]:
            raise InputError(f"the covariance matrix is not symmetric: it has two values for {name[a]} and {name[b]}")
        correlation = (correlation + correlation.T) / 2
        np.fill_diagonal(correlation, 1)
        require_full_rank(correlation, ground.vertices)
        self.__attrs_init__(values, rows, ground.vertices, ground, correlation)

    def _margin(self, at: list[int]) -> "Covariance":
        return Covariance(self.matrix[np.ix_(at, at)], self.rows, [self.vertices[v] for v in at])

    def _meaning(self) -> tuple[Any, ...]:
        return self.rows, self.vertices, (self.matrix + 0.0).tobytes()

    def __eq__(self, other: object) -> bool:
        return self._meaning() == other._meaning() if isinstance(other, Covariance) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __reduce__(self) -> tuple[Any, ...]:
        return Covariance, (self.matrix, self.rows, self.vertices)

    def __repr__(self) -> str:
        return f"Covariance({self.matrix.tolist()}, rows={self.rows}, vertices={list(self.vertices)})"


def require_full_rank(correlation: Floats, names: Sequence[Vertex]) -> None:
    """Refuse collinear columns, and name as few as show it."""

    def has_full_rank(size: int) -> bool:
        try:
            np.linalg.cholesky(correlation[:size, :size] - SINGULAR * np.eye(size))
        except np.linalg.LinAlgError:
            return False
        return True

    if has_full_rank(len(names)):
        return
    size = bisect_left(range(len(names) + 1), True, lo=1, key=lambda size: not has_full_rank(size))
    values, vectors = np.linalg.eigh(correlation[:size, :size])
    involved = preview(tuple(names[v] for v in np.flatnonzero(abs(vectors[:, 0]) > 1e-4).tolist()))
    if values[0] < -1e-6:
        raise InputError(f"this is no covariance matrix: it gives a negative variance to a combination of {involved}")
    raise InputError(f"the columns {involved} are collinear: one follows from the rest; leave one of them out")


@attrs.frozen(init=False, repr=False, eq=False)
class Distribution:
    """A known discrete distribution, as an array of probabilities with one axis for each variable.

    An `ExactDistribution` will do for the array, and is constant on any of the `vertices` that it lacks.
    To score or to learn from it, give the number of `rows` that it should count as.

    >>> Distribution([[0.4, 0.1], [0.1, 0.4]], vertices=["x", "y"])
    Distribution([[0.4, 0.1], [0.1, 0.4]], rows=None, vertices=['x', 'y'])
    """

    rows: int | None
    vertices: tuple[Vertex, ...]
    ground: Ground
    _levels: tuple[tuple[Any, ...], ...]
    """The values of each variable."""
    _cells: Integers
    """For each variable, the number of its level in each cell that occurs."""
    _weights: Floats

    def __init__(
        self,
        probabilities: ArrayLike | ExactDistribution,
        rows: int | None = None,
        vertices: Iterable[Vertex] | None = None,
    ) -> None:
        if isinstance(probabilities, ExactDistribution):
            exact = probabilities if vertices is None else probabilities.margin(vertices)
            outcomes, chances = zip(*exact.items(), strict=True)
            levels = tuple(tuple(dict.fromkeys(column)) for column in zip(*outcomes, strict=True))
            cells = np.array([[values.index(outcome[v]) for outcome in outcomes] for v, values in enumerate(levels)])
            vertices, weights = exact.vertices, np.array(chances, float)
        else:
            table = _numbers(probabilities, "a table of probabilities")
            if not (table.ndim and (table >= 0).all() and abs(table.sum() - 1) < 1e-6):
                raise InputError("the probabilities must be an array of numbers, 0 or more, that add up to 1")
            levels = tuple(tuple(range(count)) for count in table.shape)
            cells, weights = np.array(np.nonzero(table)), table[table > 0]
        if rows is not None:
            require_rows(rows := as_integer(rows, "rows"), 2, len(levels))
        ground = ground_of(vertices, len(levels))
        self.__attrs_init__(rows, ground.vertices, ground, levels, cells, weights)

    @classmethod
    def _of(
        cls, rows: int | None, ground: Ground, levels: tuple[tuple[Any, ...], ...], cells: Integers, weights: Floats
    ) -> "Distribution":
        value = object.__new__(cls)
        value.__attrs_init__(rows, ground.vertices, ground, levels, cells, weights)
        return value

    def _margin(self, at: list[int]) -> "Distribution":
        ground, levels = Ground([self.vertices[v] for v in at]), tuple(self._levels[v] for v in at)
        return Distribution._of(self.rows, ground, levels, self._cells[at], self._weights)

    def _meaning(self) -> tuple[Any, ...]:
        return self.rows, self.vertices, self._levels, self._cells.tobytes(), self._weights.tobytes()

    def __eq__(self, other: object) -> bool:
        return self._meaning() == other._meaning() if isinstance(other, Distribution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __repr__(self) -> str:
        table = np.zeros([len(values) for values in self._levels])
        np.add.at(table, tuple(self._cells), self._weights)
        return f"Distribution({table.tolist()}, rows={self.rows}, vertices={list(self.vertices)})"


Data = Covariance | Distribution
