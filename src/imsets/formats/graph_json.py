"""A graph as JSON: its constructor's arguments. A report that has them, such as that of `analyze`, reads too."""

import json

from imsets.algebra import grammar
from imsets.errors import InputError, ParseError
from imsets.formats.listing import Graph, Listing
from imsets.graphs.values import ADMG, PAG

_FORMAT, _VERSION = "imsets-graph", 1
_FIELDS = ("vertices", "directed", "bidirected", "partial", "nondirected")


def read(text: str) -> Listing:
    try:
        found = json.loads(text)
    except json.JSONDecodeError as error:
        raise grammar.error_at(text, error.pos, f"this is not JSON: {error.msg.lower()}") from None
    except (ValueError, RecursionError):
        raise ParseError("the JSON has too long a number, or is nested too deeply") from None
    # Other keys may be a report's, or a misspelling that would lose edges.
    if not isinstance(found, dict) or not found or (found.keys() - _FIELDS and not found.keys() >= {*_FIELDS[:3]}):
        raise InputError("a graph in JSON is an object with the keys vertices, directed and bidirected")
    if found.get("format") == _FORMAT and found.get("version") != _VERSION:
        raise InputError(f"this graph is saved in version {found.get('version')!r}, and only {_VERSION} can be read")
    if found.get("undirected"):
        raise InputError(f"undirected edges are not covered, and this graph has {found['undirected']!r:.60}")
    fields = {key: found[key] for key in _FIELDS if key in found}
    if key := next((key for key, value in fields.items() if not isinstance(value, list)), None):
        raise InputError(f"{key} must be a list, not {fields[key]!r:.60}")
    graph = (PAG if fields.keys() & _FIELDS[3:] else ADMG)(**fields)
    return Listing(graph.vertices, graph.marked_edges(), kind=type(graph))


def write(graph: Graph) -> str:
    fields = {key: getattr(graph, key) for key in _FIELDS if hasattr(graph, key)}
    return json.dumps({"format": _FORMAT, "version": _VERSION} | fields) + "\n"
