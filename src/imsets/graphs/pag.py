"""Partial ancestral graphs.

A PAG stands for a Markov equivalence class of MAGs. It has their common skeleton, the marks on which they all agree,
and circles elsewhere.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import attrs

from imsets.algebra.imset import relabelled
from imsets.algebra.labels import Ground, Vertex, as_vertices, natural
from imsets.bits.graph import BitGraph
from imsets.bits.pag import BitPAG, equivalent_mags, mag_edges, pag_of
from imsets.bits.sets import members
from imsets.errors import GraphError
from imsets.graphs import matrices, reasons
from imsets.graphs.admg import ADMG, Pair, as_pairs
from imsets.graphs.notation import Edge, Mark, parse_edges, write_edges

_KINDS = {
    "directed": (Mark.TAIL, Mark.ARROW),
    "bidirected": (Mark.ARROW, Mark.ARROW),
    "partial": (Mark.CIRCLE, Mark.ARROW),
    "nondirected": (Mark.CIRCLE, Mark.CIRCLE),
}


@attrs.frozen(init=False, repr=False, eq=False)
class PAG:
    """A Markov equivalence class of MAGs.

    Its edges are `directed` (`->`), `bidirected` (`<->`), `partial` (`o->`) and `nondirected` (`o-o`).
    Every PAG is valid: marks that are not the PAG of any MAG raise a `GraphError` that names an edge at fault.

    >>> PAG.parse("a o-> c <-o b")
    PAG(vertices=['a', 'b', 'c'], partial=[('a', 'c'), ('b', 'c')])
    >>> PAG.parse("a o-> b")
    Traceback (most recent call last):
    imsets.errors.GraphError: this is not the PAG of any MAG: the edge a o-> b would have to be a o-o b
    """

    vertices: tuple[Vertex, ...]
    directed: tuple[Pair, ...]
    bidirected: tuple[Pair, ...]
    partial: tuple[Pair, ...]
    nondirected: tuple[Pair, ...]
    _ground: Ground = attrs.field(init=False)
    _marks: BitPAG = attrs.field(init=False)

    def __init__(
        self,
        vertices: Iterable[Vertex] | None = None,
        directed: Iterable[Iterable[Vertex]] = (),
        bidirected: Iterable[Iterable[Vertex]] = (),
        partial: Iterable[Iterable[Vertex]] = (),
        nondirected: Iterable[Iterable[Vertex]] = (),
    ) -> None:
        given = zip(_KINDS.items(), (directed, bidirected, partial, nondirected), strict=True)
        edges = [Edge(a, *marks, b) for (kind, marks), pairs in given for a, b in as_pairs(pairs, kind)]
        ends = dict.fromkeys(vertex for edge in edges for vertex in (edge.a, edge.b))
        ground = Ground(natural(ends) if vertices is None else vertices)
        ground.mask(ends, GraphError)
        marks = _marks_of(ground, edges)
        if fault := _fault(ground, marks):
            raise GraphError(f"this is not the PAG of any MAG: {fault}")
        self._build(ground, marks)

    def _build(self, ground: Ground, marks: BitPAG) -> None:
        name = ground.vertices

        def pairs(relation: Iterable[int]) -> tuple[Pair, ...]:
            return tuple((name[a], name[b]) for a, targets in enumerate(relation) for b in members(targets))

        self.__attrs_init__(
            name,
            pairs(marks.children),
            pairs(siblings >> a << a for a, siblings in enumerate(marks.siblings())),
            pairs(circles & marks.out[a] for a, circles in enumerate(marks.circles)),
            pairs((circles & ~marks.out[a]) >> a << a for a, circles in enumerate(marks.circles)),
        )
        object.__setattr__(self, "_ground", ground)
        object.__setattr__(self, "_marks", marks)

    @classmethod
    def _of(cls, ground: Ground, marks: BitPAG) -> "PAG":
        """Label marks that are known to be valid."""
        pag = object.__new__(cls)
        pag._build(ground, marks)
        return pag

    @classmethod
    def _of_mag(cls, ground: Ground, mag: BitGraph) -> "PAG":
        return cls._of(ground, pag_of(mag))

    @classmethod
    def _from_edges(cls, vertices: Iterable[Vertex], edges: Iterable[Edge]) -> "PAG":
        pairs: dict[tuple[Mark, Mark], list[Pair]] = {marks: [] for marks in _KINDS.values()}
        for edge in edges:
            a, at_a, at_b, b = edge if edge[1:3] in pairs else edge.reversed()
            if (at_a, at_b) not in pairs:
                raise GraphError(
                    f"the edge {edge} stands for selection bias, which is not covered: "
                    "a PAG has only ->, <->, o-> and o-o"
                )
            pairs[at_a, at_b].append((a, b))
        return cls(vertices, *pairs.values())

    def _edges(self) -> list[Edge]:
        return [Edge(a, *marks, b) for kind, marks in _KINDS.items() for a, b in getattr(self, kind)]

    @classmethod
    def parse(cls, text: str) -> "PAG":
        """Read edges such as `a o-o b o-> c <-> d`. A circle needs a space beside it."""
        return cls._from_edges(*parse_edges(text))

    @classmethod
    def from_matrix(cls, matrix: matrices.Matrix, coding: str, vertices: Iterable[Vertex] | None = None) -> "PAG":
        """Read what `to_matrix` writes, from rows, an array or a data frame. Unnamed vertices are 0, 1, ..."""
        return cls._from_edges(*matrices.edges_of(matrix, coding, vertices))

    def to_matrix(self, coding: str) -> list[list[int]]:
        """Return the edge marks as rows of numbers, in the order of `vertices`, with 0 for no edge.

        | `coding` | Entry [a, b] is the mark at | Circle | Arrow | Tail |
        | --- | --- | --- | --- | --- |
        | "pcalg" | b | 1 | 2 | 3 |
        | "causal-learn" | a | 2 | 1 | −1 |

        >>> PAG.parse("a o-> c <-o b").to_matrix("pcalg")
        [[0, 0, 2], [0, 0, 2], [1, 1, 0]]
        """
        return matrices.matrix_of(self.vertices, self._edges(), coding)

    def mark(self, a: Vertex, b: Vertex) -> str | None:
        """Return the mark at b on the edge between a and b: "tail", "arrow" or "circle", or None without an edge.

        >>> pag = PAG.parse("a o-> c <-o b")
        >>> pag.mark("a", "c"), pag.mark("c", "a"), pag.mark("a", "b")
        ('arrow', 'circle', None)
        """
        v, w = (self._ground.mask(as_vertices([label]), GraphError).bit_length() - 1 for label in (a, b))
        return _mark(self._marks, v, w).value if self._marks.adjacent[v] >> w & 1 else None

    def relabel(self, names: Mapping[Any, Vertex]) -> "PAG":
        """Rename the vertices that `names` mentions."""
        return PAG._of(relabelled(self._ground, names), self._marks)

    def to_mag(self) -> ADMG:
        """Return a member with the fewest arrowheads. It is a DAG, or a simple MAG, if any member is.

        >>> print(PAG.parse("a o-> b <-> c <-o d").to_mag())
        a -> b, d -> c, b <-> c
        """
        return ADMG._of(self._ground, *mag_edges(self._marks))

    def members(self) -> Iterator[ADMG]:
        """Yield each MAG of the class once, `to_mag()` first. They can be very many, and are made on demand.

        >>> sorted(map(str, PAG.parse("a o-o b").members()))
        ['a -> b', 'a <-> b', 'b -> a']
        """
        for mag in equivalent_mags(self.to_mag()._bits, self._marks):
            yield ADMG._of(self._ground, mag.directed, mag.bidirected)

    def holds_dag(self) -> bool:
        """Say whether some member is a DAG, which is so iff no edge is bidirected."""
        return not self.bidirected

    def holds_simple_mag(self) -> bool:
        """Say whether some member has no head of more than two vertices, in polynomial time.

        >>> g = ADMG.parse("1 <-> 2 <-> 3")
        >>> g.is_simple(), g.to_pag().holds_simple_mag()
        (False, True)
        """
        return self.to_mag().is_simple()

    def m_separated(self, left: Iterable[Vertex], right: Iterable[Vertex], given: Iterable[Vertex] = ()) -> bool:
        """Say whether the sets are m-separated, which is so in all members or in none."""
        return self.to_mag().m_separated(left, right, given)

    def is_markov_equivalent(self, other: "ADMG | PAG") -> bool:
        """Say whether a graph has this class's vertices and m-separations."""
        return self.to_mag().is_markov_equivalent(other)

    def _meaning(self) -> tuple[frozenset[Any], ...]:
        symmetric = (frozenset(map(frozenset, pairs)) for pairs in (self.bidirected, self.nondirected))
        return frozenset(self.vertices), frozenset(self.directed), frozenset(self.partial), *symmetric

    def __eq__(self, other: object) -> bool:
        return self._meaning() == other._meaning() if isinstance(other, PAG) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __reduce__(self) -> tuple[Any, ...]:
        return PAG, (self.vertices, self.directed, self.bidirected, self.partial, self.nondirected)

    def __repr__(self) -> str:
        fields = {name: list(getattr(self, name)) for name in ("vertices", *_KINDS)}
        return "PAG({})".format(", ".join(f"{name}={value}" for name, value in fields.items() if value))

    def __str__(self) -> str:
        return write_edges(self.vertices, self._edges())

    def _repr_svg_(self) -> str | None:
        from imsets.formats.drawing import notebook_svg

        return notebook_svg(self)


def _marks_of(ground: Ground, edges: list[Edge]) -> BitPAG:
    at, adjacent = ground.position, [0] * len(ground)
    seen: dict[frozenset[Vertex], Edge] = {}
    for edge in edges:
        if (first := seen.setdefault(frozenset((edge.a, edge.b)), edge)) not in (edge, edge.reversed()):
            raise GraphError(f"a PAG has one edge for a pair, and this has both {first} and {edge}")
        adjacent[at[edge.a]] |= 1 << at[edge.b]
        adjacent[at[edge.b]] |= 1 << at[edge.a]
    marks = BitPAG(adjacent)
    for edge in edges:
        for a, at_a, at_b, b in (edge, edge.reversed()):
            if at_b is Mark.ARROW:
                (marks.direct if at_a is Mark.TAIL else marks.point)(at[a], at[b])
    return marks


def _mark(marks: BitPAG, a: int, b: int) -> Mark:
    return Mark.CIRCLE if marks.circles[b] >> a & 1 else Mark.ARROW if marks.into[b] >> a & 1 else Mark.TAIL


def _edge(ground: Ground, marks: BitPAG, a: int, b: int) -> Edge:
    at_a, at_b = _mark(marks, b, a), _mark(marks, a, b)
    edge = Edge(ground.vertices[a], at_a, at_b, ground.vertices[b])
    return edge if (at_a, at_b) in _KINDS.values() else edge.reversed()


def _fault(ground: Ground, marks: BitPAG) -> str | None:
    """Marks are valid iff the member that they would have is a MAG, and has them as its PAG."""
    mag = BitGraph(marks.n, *mag_edges(marks))
    if len(mag.order) < mag.n:
        reason: reasons.Reason | None = reasons.directed_cycle(mag, ground)
    else:
        reason = reasons.almost_directed_cycle(mag, ground) or reasons.inducing_path(mag, ground)
    if reason:
        path = [ground.position[label] for label in reason.vertices]
        edges = ", ".join(str(_edge(ground, marks, a, b)) for a, b in pairwise(path))
        return f"with the edges {edges}, {reason}"
    right = pag_of(mag)
    wrong = [
        (_edge(ground, marks, *sorted((a, b))), _edge(ground, right, *sorted((a, b))))
        for a in range(marks.n)
        for b in members(marks.into[a] ^ right.into[a] | marks.circles[a] ^ right.circles[a])
    ]
    return "the edge {} would have to be {}".format(*wrong[0]) if wrong else None
