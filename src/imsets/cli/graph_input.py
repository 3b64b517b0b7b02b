"""The GRAPH argument that several commands share."""

import functools
import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from imsets.algebra.labels import printable, spell
from imsets.errors import InputError
from imsets.formats.graphs import FORMATS, Source, has_edge, parse_source, read_source
from imsets.runtime.files import read_standard_input

__all__ = ["Source", "graph_argument", "note_latent"]

Result = TypeVar("Result")


def _read(argument: str, format: str | None) -> Source:
    if argument == "-":
        return parse_source(read_standard_input(), format)
    if os.path.exists(argument):
        return read_source(argument, format)
    if has_edge(argument):
        return parse_source(argument, format)
    raise InputError(f"there is no file '{printable(argument)}', and a graph's text needs an edge, as in \"a -> b\"")


def graph_argument(command: Callable[..., Result]) -> Callable[..., Result]:
    """Give a command GRAPH and --from, and pass it what they name as the keyword `source`."""

    @click.argument("graph")
    @click.option(
        "--from",
        "source_format",
        type=click.Choice(list(FORMATS)),
        help="The format of GRAPH, which is a file, - or the graph's text. Only a matrix needs it named.",
    )
    @functools.wraps(command)
    def with_source(*arguments: Any, graph: str, source_format: str | None, **options: Any) -> Result:
        return command(*arguments, source=_read(graph, source_format), **options)

    return with_source


def note_latent(source: Source) -> None:
    """Name the latent vertices on standard error, for a command whose output has no place for them."""
    if source.latent:
        click.echo(f"imsets: projected out as latent: {', '.join(map(spell, source.latent))}", err=True)
