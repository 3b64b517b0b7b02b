"""What a search found, and how far to believe it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import attrs

from imsets.algebra.labels import Ground, Vertex
from imsets.bits.graph import BitGraph
from imsets.bits.pag import pag_of
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.marks import mark_at
from imsets.graphs.mixed import Pair
from imsets.graphs.notation import Edge, Mark
from imsets.graphs.values import ADMG, PAG
from imsets.learning.constraints import Constraints
from imsets.learning.fitting.overall import Fit, fit_of
from imsets.learning.scoring import defining_imset, score_with
from imsets.learning.threads import one_thread
from imsets.learning.treatment.sample import Sample, Treated

FIRM = 2 / 3
"""A mark with this much support is firm."""

Marks = dict[Pair, Mark]
"""For each edge between a and b, taken both ways, the mark at b."""


def marks_of(mag: BitGraph, ground: Ground, known: Constraints | None) -> Marks:
    pag, name = known.marks(mag) if known else pag_of(mag), ground.vertices
    pairs = (pair for a, b in mag.directed + mag.bidirected for pair in ((a, b), (b, a)))
    return {(name[a], name[b]): mark_at(pag, a, b) for a, b in pairs}


@attrs.frozen
class Stability:
    """How a pair of variables fared in the bootstrap."""

    a: Vertex
    b: Vertex
    adjacent: float
    """The share of the resamples whose PAG joins the two."""
    same: float
    """The share that agree with the result: the same edge with the same marks, or none where it has none."""


def stability_of(ground: Ground, found: Marks, resampled: Sequence[Marks]) -> tuple[Stability, ...]:
    at, count = ground.position, len(resampled)
    adjacent = Counter(pair for other in resampled for pair in other)
    pairs = sorted(
        ((a, b) for a, b in {*found, *adjacent} if at[a] < at[b]), key=lambda pair: (at[pair[0]], at[pair[1]])
    )
    return tuple(
        Stability(
            a,
            b,
            adjacent[a, b] / count,
            sum(all(o.get(p) == found.get(p) for p in ((a, b), (b, a))) for o in resampled) / count,
        )
        for a, b in pairs
    )


@attrs.frozen(slots=False)
class Result(Treated):
    """What a search found. `score`, `support`, `causes`, `marks` and `fit` are worked out on first use."""

    pag: PAG
    mag: ADMG
    """A member of the PAG's class that obeys the knowledge."""
    penalty: float
    hubs: tuple[frozenset[Vertex], ...]
    """The children of each hidden variable that the search found to have three or more."""
    stability: tuple[Stability, ...]
    """After a bootstrap, each pair that is adjacent in the result or in some resample."""
    _marks: Marks = attrs.field(hash=False, repr=False)
    _sample: Sample = attrs.field(eq=False, repr=False)
    _resampled: Callable[[], Iterable[Marks]] = attrs.field(eq=False, repr=False)

    def _edges(self) -> list[Edge]:
        return [Edge(a, self._marks[b, a], self._marks[a, b], b) for a, _, _, b in self.pag.marked_edges()]

    @property
    def settled(self) -> tuple[str, ...]:
        """The edges with a circle that the knowledge settles, with the marks that it gives them or that follow."""
        changed = (new for old, new in zip(self.pag.marked_edges(), self._edges(), strict=True) if new != old)
        return tuple(str(edge if edge.at_b is Mark.ARROW else edge.reversed()) for edge in changed)

    @cached_property
    def score(self) -> float:
        """`score(mag, data, penalty=penalty, kind=kind)`, with any `kinds`, `columns` and `exclude` that were given."""
        return score_with(defining_imset(self.mag)[0], self.mag, self._sample.margins, self.penalty)

    @cached_property
    def support(self) -> dict[Pair, float]:
        """For each edge between a and b, taken both ways, the share of resampled searches with the same mark at b."""
        with one_thread():
            others = list(self._resampled())
        pairs = (pair for a, _, _, b in self.pag.marked_edges() for pair in ((b, a), (a, b)))
        return {pair: sum(other.get(pair) is self._marks[pair] for other in others) / len(others) for pair in pairs}

    @cached_property
    def marks(self) -> MarkedGraph:
        """The PAG with the marks that the knowledge settles, and with their support, to draw or to save."""
        return MarkedGraph(self.pag.vertices, self._edges(), self.support)

    @cached_property
    def causes(self) -> tuple[Pair, ...]:
        """The pairs (a, b) with a firm edge a -> b: a is a cause of b, perhaps an indirect one."""
        return tuple((a, b) for a, at_a, _, b in self.marks.edges if at_a is Mark.TAIL and self.support[b, a] >= FIRM)

    @cached_property
    def fit(self) -> Fit:
        """The test of the result against the data that it came from, which flatters it."""
        return fit_of(self.pag, self.mag, self._sample)

    def _repr_svg_(self) -> str | None:
        return self.marks._repr_svg_()
