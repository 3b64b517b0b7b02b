"""The DATA argument that `learn` and `fit` share, and the report's lines about it."""

import functools
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import click

from imsets.algebra.labels import Vertex, label_from_text, spell
from imsets.errors import InputError

if TYPE_CHECKING:
    from imsets.learning import Covariance, Fit, Table

Result = TypeVar("Result")

_KINDS = {
    "continuous": "measurements or counts",
    "ordinal": "ratings, in the order of their numbers",
    "nominal": "categories",
}
_NAMES: dict[str, Any] = {"metavar": "A,B,...", "multiple": True}
_OPTIONS = [
    click.option("--columns", **_NAMES, help="Use only these columns."),
    click.option("--exclude", **_NAMES, help="Leave these columns out."),
    *(click.option(f"--{kind}", **_NAMES, help=f"Treat these columns as {what}.") for kind, what in _KINDS.items()),
    click.option("--kind", type=click.Choice(["gaussian", "discrete", "mixed"]), help="Treat all columns in one way."),
    click.option("--rows", type=int, metavar="N", help="DATA is a covariance or correlation matrix, from N rows."),
    click.option("--delimiter", help="What separates the cells, such as ';' or tab.  [default: detected]"),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.  [default: detected]"),
    click.option("--header/--no-header", default=None, help="Whether the first row has names.  [default: detected]"),
    click.option("--skip", type=click.IntRange(0, 10**9), metavar="N", help="The lines above the header."),
    click.option("--encoding", default="utf-8-sig", help="The file's encoding.  [default: UTF-8]"),
]


def _read(argument: str, rows: int | None, delimiter: str | None, **dialect: Any) -> "Table | Covariance":
    from imsets.learning.tables.reading import parse_data, read_data

    dialect["delimiter"] = "\t" if delimiter in ("tab", r"\t") else delimiter
    if argument == "-":
        return parse_data(sys.stdin.buffer.read() if sys.stdin else b"", "standard input", rows, **dialect)
    return read_data(argument, rows=rows, **dialect)


def _named(lists: tuple[str, ...], offered: tuple[Vertex, ...]) -> list[Vertex]:
    parts = [part for text in lists for part in ([text] if text in offered else text.split(","))]
    return [label_from_text(part.strip()) for part in parts if part.strip()]


def data_argument(command: Callable[..., Result]) -> Callable[..., Result]:
    """Give a command DATA and its options. It gets what they name as `data`, and as keywords for it in `treatment`."""

    @functools.wraps(command)
    def with_data(data: str, kind: str | None, **options: Any) -> Result:
        found = _read(
            data, **{name: options.pop(name) for name in ("rows", "delimiter", "decimal", "header", "skip", "encoding")}
        )
        print_notes(getattr(found, "notes", ()))
        named = {name: _named(options.pop(name), found.vertices) for name in ("columns", "exclude", *_KINDS)}
        kinds: dict[Vertex, str] = {}
        for own in _KINDS:
            for name in named[own]:
                if kinds.setdefault(name, own) != own:
                    raise InputError(f"the column {spell(name)} can't be both {kinds[name]} and {own}")
        treatment = {"columns": named["columns"] or None, "exclude": named["exclude"], "kind": kind, "kinds": kinds}
        return command(data=found, treatment=treatment, **options)

    return functools.reduce(
        lambda inner, option: option(inner), [*reversed(_OPTIONS), click.argument("data")], with_data
    )


def print_notes(notes: tuple[str, ...]) -> None:
    for note in notes:
        click.echo(f"imsets: {note}", err=True)


def describe(rows: int, kind: str, kinds: Mapping[Vertex, str], missing: Mapping[Vertex, int]) -> list[str]:
    """Say how each column was treated."""
    how = {"gaussian": "Gaussian", "discrete": "discrete", "mixed": "mixed"}[kind]
    lines = [f"{rows:,} rows of {len(kinds)} variables, treated as {how}"]
    for own in _KINDS:
        if names := [spell(name) for name in kinds if kinds[name] == own]:
            lines.append(f"{own}: {', '.join(names)}")
    if missing:
        counts = ", ".join(f"{count:,} in {spell(name)}" for name, count in missing.items())
        lines.append(f"missing cells, taken to be missing at random: {counts}")
    return lines


def fit_document(fit: "Fit") -> dict[str, object]:
    return {
        **{
            name: getattr(fit, name)
            for name in ("deviance", "degrees_of_freedom", "imset", "statistic", "p_value", "score")
        },
        "rejected": [{"statement": str(statement), "p_value": fit.p_values[statement]} for statement in fit.rejected],
    }
