"""One call that checks a function against ours, on all small graphs and then on random ones."""

from collections.abc import Callable
from typing import Any

from imsets.algebra.labels import Vertex
from imsets.algebra.statement import CI
from imsets.errors import InputError
from imsets.graphs.values import ADMG, PAG
from imsets.lab.calls import Inapplicable, as_truth, name_of
from imsets.lab.conjectures.check import check
from imsets.lab.conjectures.report import Report
from imsets.lab.kit.explanations import why_different, why_separation
from imsets.lab.kit.forms import Form

Theirs = Callable[..., Any]


class Disagreement(AssertionError):
    """The function's answer is not ours."""


def _given(shape: Form, graph: ADMG) -> Any:
    if not shape.holds(graph):
        raise Inapplicable
    return shape.graph(graph)


def _agreement(shape: Form, reason: str | None) -> bool:
    if reason:
        raise Disagreement(reason + "\n(It saw the first vertex as row 0, and so on.)" * shape.is_matrix)
    return True


def _run(agrees: Theirs, function: Theirs, over: Any, takes: tuple[str, ...], options: dict[str, Any]) -> Report:
    if not callable(function):
        raise InputError(f"expected the function to test, not {function!r:.60}")
    agrees.__name__ = name_of(function, "your function")
    return check(agrees, over, takes=takes, **options)


def compare_m_separation(
    function: Theirs, over: Any = "admgs", *, form: str = "networkx", sets: bool = False, **options: Any
) -> Report:
    """Compare `function(graph, a, b, given)`, which says whether a set m-separates two vertices, with ours.

    With `sets`, a and b are sets too. `form` is how it takes the graph: "networkx", "admg", or a matrix in the coding
    "pcalg" or "causal-learn". The other options are those of `check`.

    >>> import networkx
    >>> bool(compare_m_separation(networkx.is_d_separator, over="dags", sets=True, max_vertices=3))
    True
    """
    shape = Form(form)

    def agrees(graph: ADMG, statement: CI) -> bool:
        left, right, given = (shape.vertices(graph, s) for s in (statement.left, statement.right, statement.given))
        answer = function(_given(shape, graph), *((left, right) if sets else (*left, *right)), given)
        is_right = as_truth(answer, "the function") == graph.m_separated(statement)
        return _agreement(shape, None if is_right else why_separation(graph, statement))

    return _run(agrees, function, over, ("graph", "statement" if sets else "elementary"), options)


def _projects(function: Theirs, shape: Form, ours: Callable[[ADMG], ADMG | PAG] | None) -> Theirs:
    """Return the claim that a function gives the latent projection, or what `ours` makes of that."""

    def agrees(graph: ADMG, latent: frozenset[Vertex] | None = None) -> bool:
        kept = [v for v in graph.vertices if v not in (latent or ())]
        projection = graph.latent_projection(latent or ())
        right = ours(projection) if ours else projection
        if (latent is not None and len(kept) < 2) or (isinstance(right, ADMG) and not shape.holds(right)):
            raise Inapplicable
        answer = function(_given(shape, graph), *([] if latent is None else [shape.vertices(graph, latent)]))
        theirs = shape.read(answer, graph, kept)
        return _agreement(shape, why_different(graph, right, theirs, ancestral=ours is not None))

    return agrees


def compare_projection(
    function: Theirs, over: Any = "dags", *, form: str = "networkx", to: str = "admg", **options: Any
) -> Report:
    """Compare `function(graph, latent)`, which projects out a set of vertices, with ours.

    `to` is "admg" for the latent projection, or "mag" for the MAG. The rest is as for `compare_m_separation`.

    >>> print(compare_projection(lambda g, latent: g.subgraph(set(g) - latent)).error)
    Disagreement: it has no edge between 2 and 3 where there should be ..., because of the path ...
    """
    if to not in ("admg", "mag"):
        raise InputError(f"`to` must be 'admg' or 'mag', not {to!r:.60}")
    agrees = _projects(function, Form(form), ADMG.to_mag if to == "mag" else None)
    return _run(agrees, function, over, ("graph", "vertices"), options)


def compare_pag(
    function: Theirs, over: Any = "mags", *, form: str = "networkx", latent: bool = False, **options: Any
) -> Report:
    """Compare `function(graph)`, which returns the graph's PAG, with ours.

    With `latent` it is `function(graph, latent)`, for the PAG without a set of vertices. The rest is as for
    `compare_m_separation`.
    """
    agrees = _projects(function, Form(form), ADMG.to_pag)
    return _run(agrees, function, over, ("graph", "vertices") if latent else ("graph",), options)
