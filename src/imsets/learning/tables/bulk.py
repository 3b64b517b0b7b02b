"""Long tables, which Polars splits several times as fast as the csv module does."""

import re
from contextlib import suppress

import polars as pl

from imsets.learning.tables.cells import MAX_LEVELS, MISSING_NUMBER, number
from imsets.learning.tables.splitting import Row, Text
from imsets.learning.tables.table import Column

_SUSPECT = "\n|^#[ #]|^//"  # perhaps a stray quote, or a comment


def _frame(body: bytes, delimiter: str, decimal: str, first: list[Row]) -> pl.DataFrame | None:
    """Read measurements as numbers if that works, and all else as text. Polars would pass a point for a comma."""
    columns = [set(cells).difference([""]) for cells in zip(*(row.cells for row in first), strict=False)]
    measured = [decimal == "." and len(cells) > MAX_LEVELS and None not in map(number, cells) for cells in columns]
    for numeric in (measured, [False] * len(measured)):
        schema = {str(v): pl.Float64 if is_numeric else pl.String for v, is_numeric in enumerate(numeric)}
        with suppress(pl.exceptions.PolarsError):
            return pl.read_csv(body, has_header=False, separator=delimiter, schema=schema)
    return None


def _column(cells: pl.Series, decimal: str) -> Column | None:
    """Return measurements as numbers, and anything else as its distinct texts."""
    if cells.dtype.is_float():
        return Column(cells.to_numpy())
    if cells.head(1000).n_unique() > MAX_LEVELS:
        numerals = cells.str.strip_chars()
        if decimal == ",":
            numerals = numerals.str.replace(".", "_", literal=True).str.replace(",", ".", literal=True)
        numbers = numerals.cast(float, strict=False)
        rest = cells.filter(numbers.is_null()).drop_nulls()
        if all(text.strip().lower() in MISSING_NUMBER for text in rest.unique()):
            return Column(numbers.to_numpy())
    levels = cells.drop_nulls().unique(maintain_order=True)
    if levels.str.contains('^ +"').any():  # Polars sees no quote after a space
        return None
    return Column(cells.cast(pl.Enum(levels)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy(), tuple(levels))


def bulk_columns(source: Text, first: list[Row], kept: list[int], names: int, decimal: str) -> list[Column] | None:
    """Return the columns as `Text.columns` does, or None unless each line is empty or is a plain row like the `first`.

    Those that are not kept must be empty, but for so many columns of row `names`.
    """
    delimiter, body = source.delimiter, source.text[first[0].start :].encode()
    is_aligned = delimiter == " " and (b"  " in body or b"\n " in body or body.startswith(b" "))
    frame = _frame(body, delimiter, decimal, first) if delimiter.isascii() and not is_aligned else None
    if frame is None or frame.width <= kept[-1]:
        return None
    texts = frame.select(pl.col(pl.String)).get_columns()
    if any(cells.str.contains(_SUSPECT if cells.name == "0" else "\n").any() for cells in texts):
        return None
    if any(frame.to_series(v).count() for v in range(names, frame.width) if v not in kept):
        return None
    if frame.to_series(frame.width - 1).has_nulls():  # Polars pads a short row in silence, so count the delimiters
        quoted = sum(cells.str.count_matches(delimiter, literal=True).sum() for cells in texts)
        rows = frame.height - len(re.findall(b"\n(?=\n)", body))
        if body.count(delimiter.encode()) - quoted != (frame.width - 1) * rows:
            return None
    filled = [
        pl.col(name).is_not_null() if kind.is_float() else pl.col(name).str.strip_chars() != ""
        for name, kind in frame.schema.items()
    ]
    if not frame.select(filled[0].all(ignore_nulls=False)).item():
        frame = frame.filter(pl.any_horizontal(filled))
    columns = [column for v in kept if (column := _column(frame.to_series(v), decimal))]
    return columns if len(columns) == len(kept) else None
