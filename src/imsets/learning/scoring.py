"""The imset score: −2N (H_V + ⟨m, u_G⟩) − penalty · k log N, for N rows and k parameters. Higher is better.

H_V + ⟨m, u_G⟩ is a sum over the heads of G, so no model is fitted.
"""

import math
from numbers import Real
from typing import Any

from imsets.bits.graph import BitGraph
from imsets.bits.models import imset_of
from imsets.errors import InputError
from imsets.graphs.values import ADMG, PAG, as_admg
from imsets.learning.data import Data
from imsets.learning.information import MAX_ENTROPIES, interaction
from imsets.learning.table import Kind, prepare
from imsets.markov.properties import refined_triples
from imsets.runtime.limits import require_items


def as_amount(value: object, what: str) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
        raise InputError(f"{what} must be a number, 0 or more, not {value!r}")
    return float(value)


def rows_of(data: Data) -> int:
    if data.rows is None:
        raise InputError("a score needs a sample size; give the Distribution a number of rows")
    return data.rows


def refined_fit(graph: BitGraph, data: Data) -> float:
    """Return H_V + ⟨m, u⟩ for the refined imset u. The entropies of single vertices in m cancel."""
    imset = dict(imset_of((1, triple) for triple in refined_triples(graph, graph.order)))
    imset[graph.everything] = imset.get(graph.everything, 0) - 1
    return -math.fsum(value * data._entropy(mask) for mask, value in imset.items() if value)


def head_score(data: Data, penalty: float, head: int, tail: int) -> float:
    rows = rows_of(data)
    return -2 * rows * interaction(data, head, tail) - penalty * data._parameters(head, tail) * math.log(rows)


def score_of(graph: BitGraph, data: Data, penalty: float, refined: bool = False) -> float:
    heads = [(head, tail) for found in graph.heads(graph.order) for head, tail, _ in found]
    if refined:
        parameters = sum(data._parameters(head, tail) for head, tail in heads)
        return -2 * rows_of(data) * refined_fit(graph, data) - penalty * parameters * math.log(rows_of(data))
    advice = "score an equivalent graph with smaller heads, graph.to_pag(), or pass refined=True"
    require_items(sum(1 << head.bit_count() for head, _ in heads), "entropies to add up", advice, MAX_ENTROPIES)
    return math.fsum(head_score(data, penalty, head, tail) for head, tail in heads)


def score(
    graph: ADMG | PAG, data: Any, *, penalty: float = 1, kind: Kind | None = None, refined: bool = False
) -> float:
    """Return −2N (H_V + ⟨m, u_G⟩) − penalty · k log N, on the columns that the graph names. Higher is better.

    Equivalent graphs score the same. For a DAG this is the BIC, 2·(maximum log-likelihood) − k log N, with nothing
    added. Outside category (i) it can flatter a wrong graph. `refined=True` puts the refined imset in the place of u_G,
    which never does, but may differ between equivalent graphs.

    >>> from imsets.learning import Covariance
    >>> data = Covariance([[1, 0.5], [0.5, 1]], rows=100, vertices=["x", "y"])
    >>> [round(score(ADMG.parse(text), data), 1) for text in ("x -> y", "x <-> y", "x, y")]
    [-561.8, -561.8, -586.0]
    """
    graph = graph.to_mag() if isinstance(graph, PAG) else as_admg(graph)
    same = getattr(data, "vertices", None) == graph.vertices
    checked = prepare(data, None if same else graph.vertices, kind).data
    return score_of(graph.bits, checked, as_amount(penalty, "penalty"), refined)
