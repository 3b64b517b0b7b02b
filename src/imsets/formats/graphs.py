"""Read and write ADMGs and PAGs as typed text, dagitty, Tetrad, DOT, JSON and matrices."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, overload

import attrs

from imsets.algebra.labels import Vertex
from imsets.errors import InputError, ParseError
from imsets.formats import dot, graph_json, matrix, tetrad
from imsets.formats.listing import Graph, Listing
from imsets.graphs.matrices import CODINGS
from imsets.graphs.notation import Mark, parse_edges, write_edges
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.runtime.files import PathLike, as_path, read_text, write_file

Kind = TypeVar("Kind", ADMG, PAG)


class _Format(NamedTuple):
    read: Callable[[str], Listing]
    write: Callable[[Graph], str]


FORMATS = {
    "text": _Format(
        lambda text: Listing(*parse_edges(text)),
        lambda graph: (write_edges(graph.vertices, graph.marked_edges(), "\n") or "# no vertices") + "\n",
    ),
    "dagitty": _Format(dot.read, dot.write_dagitty),
    "tetrad": _Format(tetrad.read, tetrad.write),
    "dot": _Format(dot.read, dot.write_dot),
    "json": _Format(graph_json.read, graph_json.write),
} | {name: _Format(partial(matrix.read, coding=name), partial(matrix.write, coding=name)) for name in CODINGS}

_SUFFIXES = {".txt": "text", ".dagitty": "dagitty", ".tetrad": "tetrad", ".dot": "dot", ".gv": "dot", ".json": "json"}
_EDGE = r"""[-–—−][>@]|[<@][-–—−]|[→←↔⟶⟵⟷]|\so[-–—−]+o\s|\s--|--\s|directed"\s*:\s*\[\s*\["""


@attrs.frozen
class Source:
    """A graph as it was read, and the latent vertices that were projected out of it."""

    graph: Graph
    latent: tuple[Vertex, ...] = ()


def has_edge(text: str) -> bool:
    """Say whether a text shows an edge in any of the notations. A path such as my--graph.txt does not."""
    return re.search(_EDGE, text) is not None or ("--" in text and "." not in text and "/" not in text)


def _named(format: str) -> _Format:
    if not isinstance(format, str) or format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    return FORMATS[format]


def _recognise(text: str) -> str:
    if "{" in text and re.match(dot.HEADER, text):
        return "dot"
    if text.lstrip().startswith("{"):
        return "json"
    if re.search(tetrad.HEADER, text):
        return "tetrad"
    # Without this, a table would pass for a list of lone vertices.
    rows = [line for line in text.splitlines() if re.search(r"[^\s,;][\s,;]+[^\s,;]", re.sub('"[^"]*"|#.*', "x", line))]
    if not has_edge(text) and (len(rows) > 1 or text.lstrip().startswith("[")):
        raise ParseError(
            "this has no edge such as a -> b, and looks like a table; if it is a matrix of edge marks, "
            f"name its coding as the format (--from): {' or '.join(CODINGS)}"
        )
    return "text"


def parse_source(text: str, format: str | None = None, kind: type[Graph] | None = None) -> Source:
    """Do what `parse_graph` does, and say which latent vertices were projected out."""
    if not isinstance(text, str):
        raise InputError(f"expected text to parse, not {text!r}")
    if kind not in (None, ADMG, PAG):
        raise InputError(f"kind must be ADMG or PAG, not {kind!r}")
    text = text.removeprefix("\ufeff")
    if not text.strip() and format != "text":
        raise ParseError("there is no graph here: the text is empty")
    listing = _named(_recognise(text) if format is None else format).read(text)
    circled = any(Mark.CIRCLE in edge for edge in listing.edges)
    graph = (kind or listing.kind or (PAG if circled else ADMG)).from_marked_edges(listing.vertices, listing.edges)
    if not listing.latent:
        return Source(graph)
    latent = tuple(vertex for vertex in listing.vertices if vertex in listing.latent)
    projection = as_member(graph).latent_projection(latent)
    return Source(projection.to_pag() if isinstance(graph, PAG) else projection, latent)


def read_source(path: PathLike, format: str | None = None, kind: type[Graph] | None = None) -> Source:
    """Do what `read_graph` does, and say which latent vertices were projected out."""
    text = read_text(path)
    try:
        return parse_source(text, format, kind)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


@overload
def parse_graph(text: str, format: str | None = None) -> Graph: ...
@overload
def parse_graph(text: str, format: str | None = None, *, kind: type[Kind]) -> Kind: ...
def parse_graph(text: str, format: str | None = None, *, kind: type[Any] | None = None) -> Graph:
    """Read a graph from text, and project out the vertices that are marked as latent.

    The formats "text", "dagitty", "tetrad", "dot" and "json" are recognised. A matrix needs its coding named as the
    format: "pcalg" or "causal-learn". The result is a PAG if it has a circle or says that it is one, and otherwise
    an ADMG. Pass `kind=ADMG` or `kind=PAG` to insist.

    >>> print(parse_graph("dag { U [latent]; X <- U -> Y }"))
    X <-> Y
    """
    return parse_source(text, format, kind).graph


@overload
def read_graph(path: PathLike, format: str | None = None) -> Graph: ...
@overload
def read_graph(path: PathLike, format: str | None = None, *, kind: type[Kind]) -> Kind: ...
def read_graph(path: PathLike, format: str | None = None, *, kind: type[Any] | None = None) -> Graph:
    """Read a graph from a UTF-8 file, as `parse_graph` reads it from text."""
    return read_source(path, format, kind).graph


def format_graph(graph: Graph, format: str = "text") -> str:
    """Write a graph as text that `parse_graph` reads back, with its vertices in the same order.

    >>> print(format_graph(ADMG.parse("a -> b <-> c"), "pcalg"))
    ,a,b,c
    a,0,2,0
    b,3,0,2
    c,0,2,0
    """
    if not isinstance(graph, Graph):
        raise InputError(f"expected an ADMG or a PAG, not a value of type {type(graph).__name__}")
    return _named(format).write(graph)


def write_graph(graph: Graph, path: PathLike, format: str | None = None) -> None:
    """Save a graph. The suffixes .txt, .dagitty, .tetrad, .dot, .gv and .json imply a format."""
    format = format or _SUFFIXES.get(as_path(path).suffix.lower())
    if format is None:
        raise InputError(f"the name {path} implies no format, so name one (--to): {', '.join(FORMATS)}")
    write_file(path, format_graph(graph, format))
