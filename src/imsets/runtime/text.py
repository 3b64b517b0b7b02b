"""Plain-text layout."""

from collections.abc import Iterable, Sequence


def table(rows: Iterable[Sequence[object]], align: str = "") -> list[str]:
    """Lay rows out in columns. `align` has a < or a > for each column, and the default is <."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = align.ljust(len(widths), "<")
    return ["  ".join(f"{c:{s}{w}}" for c, s, w in zip(row, sides, widths, strict=False)).rstrip() for row in cells]


def counted(number: int, one: str, many: str = "") -> str:
    """Write "1 case" or "1,000 cases"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
