"""A graph as JSON: its constructor's arguments. A report that has them, such as that of `analyze`, reads too."""

import json
from collections import Counter
from collections.abc import Set
from typing import Any

from imsets.algebra import grammar
from imsets.algebra.labels import Vertex, as_set, as_vertices, natural, quote, spell
from imsets.errors import GraphError, InputError, ParseError
from imsets.formats.listing import AnyGraph, Listing
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.marks import EDGE_KINDS
from imsets.graphs.mixed import as_pairs
from imsets.graphs.notation import Edge, Mark
from imsets.graphs.values import ADMG, PAG

_FORMAT, _MARKED_FORMAT, _VERSION = "imsets-graph", "imsets-marked-graph", 1
_KINDS: dict[str, tuple[Mark, Mark]] = EDGE_KINDS | {"undirected": (Mark.TAIL, Mark.TAIL)}
_KEYS = {"vertices", "latent", *_KINDS}
# Keys that are known to leave the graph as it is.
_REMARKS = {"format", "version", "name", "title", "comment", "exposure", "outcome", "adjusted", "pos", "positions"}

Document = dict[str, Any]


def _once_each(pairs: list[tuple[str, Any]]) -> Document:
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise ParseError(f"the key {quote(repeated[0])} is given twice, and one of its values would be lost")
    return dict(pairs)


def _load(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_once_each)
    except json.JSONDecodeError as error:
        raise grammar.error_at(text, error.pos, f"this is not JSON: {error.msg.lower()}") from None
    except ParseError:
        raise
    except (ValueError, RecursionError):
        raise ParseError("the JSON has too long a number, or is nested too deeply") from None


def _list(found: Document, key: str) -> list[Any]:
    value = [] if found.get(key) is None else found[key]
    if not isinstance(value, list):
        raise InputError(f"{key} must be a list, not {value!r:.60}")
    return value


def _names_any(value: Any, vertices: Set[Vertex]) -> bool:
    """Say whether a value names a vertex. A number counts only inside a list or an object."""
    parts = [] if isinstance(value, int) else [value]
    while parts:
        part = parts.pop()
        if isinstance(part, list | dict):
            parts += [*part, *part.values()] if isinstance(part, dict) else part
        elif type(part) in (int, str) and part in vertices:
            return True
    return False


def _check_keys(found: Document, known: Set[str], vertices: Set[Vertex]) -> None:
    for key, value in found.items():
        if key not in known and key not in _REMARKS and _names_any(value, vertices):
            raise InputError(
                f"the key {quote(key)} names vertices, and is unknown; remove it, or use {', '.join(sorted(known))}"
            )


def _check_version(found: Document) -> None:
    if found.get("format") in (_FORMAT, _MARKED_FORMAT) and found.get("version") != _VERSION:
        raise InputError(f"this graph is saved in version {found.get('version')!r:.60}; only {_VERSION} can be read")


def _marked(found: Document) -> MarkedGraph:
    _check_version(found)
    rows = _list(found, "support")
    if not all(isinstance(row, list) and len(row) == 3 for row in rows):
        raise InputError("the support is a list of [a, b, the support of the mark at b]")
    support: dict[Any, Any] = {tuple(as_vertices(row[:2])): row[2] for row in rows}
    graph = MarkedGraph(_list(found, "vertices"), _list(found, "edges"), support)
    _check_keys(found, {"vertices", "edges", "support"}, set(graph.vertices))
    return graph


def _is_marked(found: Any) -> bool:
    return isinstance(found, dict) and found.get("format") == _MARKED_FORMAT


def read(text: str) -> Listing:
    found = _load(text)
    if _is_marked(found):
        marks = _marked(found)
        return Listing(marks.vertices, marks.marked_edges(), marks=marks)
    # Other keys may be a report's, or a misspelling that would lose edges.
    is_whole = isinstance(found, dict) and found.keys() >= {"vertices", "directed", "bidirected"}
    if not (is_whole or (isinstance(found, dict) and found and found.keys() <= _KEYS)):
        raise InputError("a graph in JSON is an object with the keys vertices, directed and bidirected")
    _check_version(found)
    edges = [Edge(a, x, y, b) for kind, (x, y) in _KINDS.items() for a, b in as_pairs(_list(found, kind), kind)]
    ends = {vertex for edge in edges for vertex in (edge.a, edge.b)}
    vertices = tuple(as_vertices(_list(found, "vertices"))) if "vertices" in found else natural(ends)
    latent = as_set(_list(found, "latent"))
    if found.keys() & {"category", "score"}:  # our own report, whose latent vertices are already projected out
        latent = latent.intersection(vertices)
    else:
        _check_keys(found, _KEYS, set(vertices))
    if unknown := natural(latent.difference(vertices)):
        raise GraphError(f"the latent vertex {spell(unknown[0])} is not among the vertices")
    kind = PAG if found.keys() & {"partial", "nondirected"} else None if found.get("undirected") else ADMG
    return Listing(vertices, edges, latent, kind, _marked(found["marks"]) if _is_marked(found.get("marks")) else None)


def document(graph: AnyGraph) -> Document:
    """Return a graph's JSON as a value. A report may hold that of a `MarkedGraph` under the key "marks"."""
    if isinstance(graph, MarkedGraph):
        return {
            "format": _MARKED_FORMAT,
            "version": _VERSION,
            "vertices": graph.vertices,
            "edges": [(a, at_a.value, at_b.value, b) for a, at_a, at_b, b in graph.edges],
            "support": [(a, b, share) for (a, b), share in graph.support.items()],
        }
    fields = {key: getattr(graph, key) for key in ("vertices", *EDGE_KINDS) if hasattr(graph, key)}
    return {"format": _FORMAT, "version": _VERSION} | fields


def write(graph: AnyGraph) -> str:
    return json.dumps(document(graph)) + "\n"
