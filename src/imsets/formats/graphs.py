"""Read and write graphs as typed text, dagitty, Tetrad, DOT, JSON and matrices."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, overload

import attrs

from imsets.algebra.labels import Vertex
from imsets.errors import GraphError, InputError, ParseError
from imsets.formats import braces, dagitty, dot, graph_json, matrix, tetrad
from imsets.formats.listing import AnyGraph, Graph, Listing
from imsets.formats.remarks import remarked
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.matrices import CODINGS
from imsets.graphs.notation import Edge, Mark, parse_edges, write_edges
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.runtime.files import PathLike, as_path, read_text, write_file

Kind = TypeVar("Kind", ADMG, PAG, MarkedGraph)


class _Format(NamedTuple):
    read: Callable[[str], Listing]
    write: Callable[[AnyGraph], str]


def _is_mixed(edges: list[Edge]) -> bool:
    """Say whether every edge is -> or <->."""
    return all(Mark.ARROW in edge and Mark.CIRCLE not in edge for edge in edges)


def _read_typed(text: str) -> Listing:
    """Searches write the other formats. Among typed edges that are all -> and <->, a cycle is a slip."""
    vertices, edges = parse_edges(text)
    return Listing(vertices, edges, kind=ADMG if _is_mixed(edges) else None, marks=remarked(text, vertices, edges))


FORMATS = {
    "text": _Format(
        _read_typed,
        lambda graph: (write_edges(graph.vertices, graph.marked_edges(), "\n") or "# no vertices") + "\n",
    ),
    "dagitty": _Format(dagitty.read, dagitty.write),
    "tetrad": _Format(tetrad.read, tetrad.write),
    "dot": _Format(dot.read, dot.write),
    "json": _Format(graph_json.read, graph_json.write),
} | {name: _Format(partial(matrix.read, coding=name), partial(matrix.write, coding=name)) for name in CODINGS}

_SUFFIXES = {".txt": "text", ".dagitty": "dagitty", ".tetrad": "tetrad", ".dot": "dot", ".gv": "dot", ".json": "json"}
_EDGE = r"""[-–—−][>@]|[<@][-–—−]|[→←↔⟶⟵⟷]|\so[-–—−]+o\s|\s--|--\s|directed"\s*:\s*\[\s*\["""


@attrs.frozen
class Source:
    """A graph as it was read, and the latent vertices that were projected out of it."""

    shown: AnyGraph
    """What to convert or draw."""
    meant: Graph | str
    """The ADMG or the PAG that it is, or else why it is neither."""
    latent: tuple[Vertex, ...] = ()

    @property
    def graph(self) -> Graph:
        """The graph for a question about its class. Marks that are no ADMG and no PAG raise a `GraphError`."""
        if isinstance(self.meant, str):
            raise GraphError(self.meant)
        return self.meant

    def of_kind(self, kind: type[AnyGraph] | None) -> AnyGraph:
        """Return the marks as they are if `kind` is `MarkedGraph`, and otherwise the valid graph."""
        if kind is not MarkedGraph:
            return self.graph
        shown = self.shown
        return shown if isinstance(shown, MarkedGraph) else MarkedGraph(shown.vertices, shown.marked_edges())


def has_edge(text: str) -> bool:
    """Say whether a text shows an edge in any of the notations. A path such as my--graph.txt does not."""
    return re.search(_EDGE, text) is not None or ("--" in text and "." not in text and "/" not in text)


def _named(format: str) -> _Format:
    if not isinstance(format, str) or format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    return FORMATS[format]


def _recognise(text: str) -> str:
    if word := braces.header_word(text):
        return "dot" if word.endswith("graph") else "dagitty"
    if text.lstrip().startswith("{"):
        return "json"
    if tetrad.HEADER.search(text):
        return "tetrad"
    # Without this, a table would pass for a list of lone vertices.
    rows = [line for line in text.splitlines() if re.search(r"[^\s,;][\s,;]+[^\s,;]", re.sub('"[^"]*"|#.*', "x", line))]
    if not has_edge(text) and (len(rows) > 1 or text.lstrip().startswith("[")):
        raise ParseError(
            "this has no edge such as a -> b, and looks like a table; if it is a matrix of edge marks, "
            f"name its coding as the format (--from): {' or '.join(CODINGS)}"
        )
    return "text"


def _graph_of(listing: Listing, kind: type[Graph] | None, cpdag: bool) -> Graph:
    if cpdag:
        return MarkedGraph(listing.vertices, listing.edges).to_pag(cpdag=True)
    circled = any(Mark.CIRCLE in edge for edge in listing.edges)
    try:
        return (kind or (PAG if circled else ADMG)).from_marked_edges(listing.vertices, listing.edges)
    except GraphError as error:
        if circled or _is_mixed(listing.edges):
            raise
        advice = "if this is a CPDAG, say so with --cpdag, or in Python with a MarkedGraph's to_pag(cpdag=True)"
        raise GraphError(f"{error}; {advice}") from None


def parse_source(
    text: str, format: str | None = None, kind: type[AnyGraph] | None = None, *, cpdag: bool = False
) -> Source:
    """Read a graph as `parse_graph` does, but keep marks that are no valid graph, and name the latent vertices."""
    if not isinstance(text, str):
        raise InputError(f"expected text to parse, not {text!r}")
    if kind not in (None, ADMG, PAG, MarkedGraph):
        raise InputError(f"kind must be ADMG, PAG or MarkedGraph, not {kind!r}")
    text = text.removeprefix("\ufeff")
    if not text.strip() and format != "text":
        raise ParseError("there is no graph here: the text is empty")
    listing = _named(_recognise(text) if format is None else format).read(text)
    try:
        graph = _graph_of(listing, ADMG if kind is ADMG else PAG if kind is PAG else listing.kind, cpdag)
    except GraphError as error:
        is_slip = listing.kind is ADMG and _is_mixed(listing.edges)
        if cpdag or (is_slip and kind is not MarkedGraph):
            raise
        if listing.latent:
            raise GraphError(f"the latent vertices can't be projected out, because {error}") from None
        return Source(listing.marks or MarkedGraph(listing.vertices, listing.edges), str(error))
    if not listing.latent:
        return Source(graph if cpdag else listing.marks or graph, graph)
    latent = tuple(vertex for vertex in listing.vertices if vertex in listing.latent)
    projection = as_member(graph).latent_projection(latent)
    graph = projection.to_pag() if isinstance(graph, PAG) else projection
    return Source(graph, graph, latent)


def read_source(
    path: PathLike, format: str | None = None, kind: type[AnyGraph] | None = None, *, cpdag: bool = False
) -> Source:
    """Do what `parse_source` does with a file, and name the file in each complaint."""
    text = read_text(path)
    try:
        source = parse_source(text, format, kind, cpdag=cpdag)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    return attrs.evolve(source, meant=f"{path}: {source.meant}") if isinstance(source.meant, str) else source


@overload
def parse_graph(text: str, format: str | None = None) -> Graph: ...
@overload
def parse_graph(text: str, format: str | None = None, *, kind: type[Kind]) -> Kind: ...
def parse_graph(text: str, format: str | None = None, *, kind: type[Any] | None = None) -> AnyGraph:
    """Read a graph from text, and project out the vertices that are marked as latent.

    The formats "text", "dagitty", "tetrad", "dot" and "json" are recognised. A matrix needs its coding named as the
    format: "pcalg" or "causal-learn". The result is a PAG if it has a circle or says that it is one, and otherwise
    an ADMG. Pass `kind=ADMG` or `kind=PAG` to insist, or `kind=MarkedGraph` to take the marks as they are.

    >>> print(parse_graph("dag { U [latent]; X <- U -> Y }"))
    X <-> Y
    """
    return parse_source(text, format, kind).of_kind(kind)


@overload
def read_graph(path: PathLike, format: str | None = None) -> Graph: ...
@overload
def read_graph(path: PathLike, format: str | None = None, *, kind: type[Kind]) -> Kind: ...
def read_graph(path: PathLike, format: str | None = None, *, kind: type[Any] | None = None) -> AnyGraph:
    """Read a graph from a UTF-8 file, as `parse_graph` reads it from text."""
    return read_source(path, format, kind).of_kind(kind)


def format_graph(graph: AnyGraph, format: str = "text") -> str:
    """Write a graph as text that `parse_graph` reads back, with its vertices in the same order.

    >>> print(format_graph(ADMG.parse("a -> b <-> c"), "pcalg"))
    ,a,b,c
    a,0,2,0
    b,3,0,2
    c,0,2,0
    """
    if not isinstance(graph, AnyGraph):
        raise InputError(f"expected an ADMG, a PAG or a MarkedGraph, not a value of type {type(graph).__name__}")
    return _named(format).write(graph)


def write_graph(graph: AnyGraph, path: PathLike, format: str | None = None) -> None:
    """Save a graph. The suffixes .txt, .dagitty, .tetrad, .dot, .gv and .json imply a format."""
    format = format or _SUFFIXES.get(as_path(path).suffix.lower())
    if format is None:
        raise InputError(f"the name {path} implies no format, so name one (--to): {', '.join(FORMATS)}")
    write_file(path, format_graph(graph, format))
