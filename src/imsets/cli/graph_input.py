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

__all__ = ["Source", "graph_argument", "note_reading", "read_argument"]

Result = TypeVar("Result")


def read_argument(argument: str, format: str | None = None, cpdag: bool = False) -> Source:
    """Read a GRAPH of the command line: a file, - for standard input, or the graph's text."""
    if argument == "-":
        return parse_source(read_standard_input(), format, cpdag=cpdag)
    if os.path.exists(argument):
        return read_source(argument, format, cpdag=cpdag)
    if has_edge(argument):
        return parse_source(argument, format, cpdag=cpdag)
    raise InputError(f"there is no file '{printable(argument)}', and a graph's text needs an edge, as in \"a -> b\"")


def graph_argument(command: Callable[..., Result]) -> Callable[..., Result]:
    """Give a command GRAPH, --from and --cpdag, and pass it what they name as the keyword `source`."""

    @click.argument("graph")
    @click.option(
        "--from",
        "source_format",
        type=click.Choice(list(FORMATS)),
        help="The format of GRAPH, which is a file, - or the graph's text. Only a matrix needs it named.",
    )
    @click.option("--cpdag", is_flag=True, help="GRAPH is a CPDAG, with the edges -> and --. Take its PAG.")
    @functools.wraps(command)
    def with_source(*arguments: Any, graph: str, source_format: str | None, cpdag: bool, **options: Any) -> Result:
        return command(*arguments, source=read_argument(graph, source_format, cpdag), **options)

    return with_source


def note_reading(source: Source) -> None:
    """Say on standard error how a graph was read, for a command whose output has no place for that."""
    if source.latent:
        click.echo(f"imsets: projected out as latent: {', '.join(map(spell, source.latent))}", err=True)
    if isinstance(source.meant, str):
        click.echo(f"imsets: the marks are kept as they are, but stand for no class ({source.meant})", err=True)
