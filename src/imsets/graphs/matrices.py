"""Graphs as matrices of edge marks. The codings clash, so the caller always names one."""

from collections.abc import Iterable
from typing import Any

from imsets.algebra.labels import Ground, Vertex, spell
from imsets.errors import GraphError, InputError
from imsets.graphs.notation import Edge, Mark

Matrix = Iterable[Iterable[Any]]

# The numbers for the marks, and whether entry [a, b] is the mark at b.
CODINGS = {
    "pcalg": ({Mark.CIRCLE: 1, Mark.ARROW: 2, Mark.TAIL: 3}, True),
    "causal-learn": ({Mark.CIRCLE: 2, Mark.ARROW: 1, Mark.TAIL: -1}, False),
}


def _coding(name: str) -> tuple[dict[Mark, int], bool]:
    if not isinstance(name, str) or name not in CODINGS:
        raise InputError(f"the coding must be {' or '.join(map(repr, CODINGS))}, not {name!r}")
    return CODINGS[name]


def matrix_of(vertices: tuple[Vertex, ...], edges: Iterable[Edge], coding: str) -> list[list[int]]:
    number, at_column = _coding(coding)
    position = Ground(vertices).position
    matrix = [[0] * len(vertices) for _ in vertices]
    for edge in edges:
        a, b = position[edge.a], position[edge.b]
        if matrix[a][b]:
            raise GraphError(
                f"{spell(edge.a)} and {spell(edge.b)} are joined by two edges, which a matrix can't hold; "
                "the graph's MAG has one, and the same m-separations"
            )
        row, column = (a, b) if at_column else (b, a)
        matrix[row][column], matrix[column][row] = number[edge.at_b], number[edge.at_a]
    return matrix


def edges_of(matrix: Matrix, coding: str, vertices: Iterable[Vertex] | None) -> tuple[tuple[Vertex, ...], list[Edge]]:
    number, at_column = _coding(coding)
    mark: dict[Any, Mark | None] = {0: None} | {code: mark for mark, code in number.items()}
    if hasattr(matrix, "columns") and hasattr(matrix, "to_numpy"):  # a data frame iterates over its columns
        columns, index = list(matrix.columns), list(getattr(matrix, "index", ()))
        if index != columns and set(index) == set(columns):
            raise GraphError("the rows and the columns of the matrix must name the vertices in the same order")
        vertices, matrix = columns if vertices is None else vertices, matrix.to_numpy()
    try:
        rows = [list(row) for row in (matrix.tolist() if hasattr(matrix, "tolist") else matrix)]
        unknown = {entry for row in rows for entry in row} - mark.keys()
    except TypeError:
        raise InputError("expected a matrix, as rows of numbers") from None
    names = Ground(range(len(rows)) if vertices is None else vertices).vertices
    if len(names) != len(rows):
        raise GraphError(f"the matrix has {len(rows)} rows for {len(names)} vertices")
    for a, row in zip(names, rows, strict=True):
        if len(row) != len(rows):
            raise GraphError(
                f"the matrix must be square: it has {len(rows)} rows, and row {spell(a)} has {len(row)} entries"
            )
        for b, entry in zip(names, row, strict=True) if unknown else ():
            if entry in unknown:
                allowed = ", ".join(map(str, sorted(mark)))
                raise GraphError(f"entry [{spell(a)}, {spell(b)}] is {entry!r}, and the {coding} coding has {allowed}")
    edges = []
    for a, b in ((a, b) for a, row in enumerate(rows) for b, entry in enumerate(row) if entry):
        here, there = mark[rows[a][b]], mark[rows[b][a]]
        if here is None or there is None:
            x, y = spell(names[a]), spell(names[b])
            raise GraphError(
                f"entry [{x}, {y}] is {rows[a][b]} and entry [{y}, {x}] is 0, but an edge has a mark at each end; "
                f"is this an adjacency matrix, and not in the {coding} coding?"
            )
        if a <= b:
            edges.append(Edge(names[a], *((there, here) if at_column else (here, there)), names[b]))
    return names, edges
