"""The choice among sampled graphs: the one whose PAG differs least from all of theirs, each with a weight."""

from collections.abc import Sequence

import attrs
import numpy as np

from imsets.bits.graph import BitGraph
from imsets.bits.pag import BitPAG, pag_of
from imsets.learning.arrays import Floats

SCORE_WEIGHT = 0.25
"""The logarithm of the weight that a class gains for each unit of its score."""


@attrs.define
class Visited:
    """An equivalence class that the chain came to, and how often."""

    graph: BitGraph
    score: float
    count: int = 0


def _packed(pag: BitPAG) -> int:
    """Return a PAG as one integer, in which each entry of the mark matrix that differs changes two bits."""
    packed = 0
    for v in range(pag.n):
        for part in (~pag.adjacent[v], pag.circles[v], pag.into[v], pag.children[v]):
            packed = packed << pag.n | part & (1 << pag.n) - 1
    return packed


def is_plain(graph: BitGraph) -> bool:
    """Say whether a graph lacks the triangles that hidden variables make. One may be just an edge too many."""
    corners = sum((graph.adjacent[a] & graph.adjacent[b]).bit_count() for a, b in graph.directed + graph.bidirected)
    return corners <= 3


def _log_weights(classes: Sequence[Visited], pags: Sequence[BitPAG], circle_weight: float) -> Floats:
    """Hidden variables leave weak edges, and missing one mostly costs circles, so those count in a class's favour.

    On a plain graph the score counts instead. There a class with an edge too many has so many more members that the
    chain stays in it for longer than it deserves.
    """
    if is_plain(classes[0].graph):
        return np.array([SCORE_WEIGHT * visited.score for visited in classes])
    return np.array([circle_weight * sum(map(int.bit_count, pag.circles)) for pag in pags])


def medoid(classes: Sequence[Visited], circle_weight: float) -> BitGraph:
    """The first class is that of the best graph."""
    pags = [pag_of(visited.graph) for visited in classes]
    marks, logs = list(map(_packed, pags)), _log_weights(classes, pags, circle_weight)
    weights = np.array([visited.count for visited in classes]) * np.exp(logs - logs.max())
    distances = np.array([[(own ^ other).bit_count() for other in marks] for own in marks])
    return classes[int((distances @ weights).round(9).argmin())].graph
