"""What the commands share: exit statuses, options and plain-text layout."""

import json
from collections.abc import Iterable, Sequence
from enum import IntEnum

import click


class Status(IntEnum):
    """A command returns one of these, or None for DONE."""

    DONE = 0
    FALSE = 1
    BAD_INPUT = 2
    NO_ANSWER = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")


def print_json(report: object) -> None:
    click.echo(json.dumps(report))


def table(rows: Iterable[Sequence[object]], align: str = "") -> list[str]:
    """Lay rows out in columns. `align` has a < or a > for each column, and the default is <."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = align.ljust(len(widths), "<")
    return ["  ".join(f"{c:{s}{w}}" for c, s, w in zip(row, sides, widths, strict=False)).rstrip() for row in cells]
