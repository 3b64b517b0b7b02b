"""A graph and its Markov equivalence class. Each gives the other, so they share a module.

A PAG stands for a class of MAGs. It has their common skeleton, the marks on which they all agree, and circles
elsewhere.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from imsets.algebra.imset import relabelled
from imsets.algebra.labels import Ground, Vertex, as_vertices, natural
from imsets.algebra.statement import CI
from imsets.bits.graph import BitGraph
from imsets.bits.pag import BitPAG, equivalent_mags, mag_edges, pag_of
from imsets.bits.sets import members
from imsets.errors import GraphError, InputError
from imsets.graphs import equivalence, matrices
from imsets.graphs.marks import EDGE_KINDS, mark_at, marks_of, why_invalid
from imsets.graphs.mixed import MixedGraph, Pair, Side, as_pairs
from imsets.graphs.notation import Edge, Mark, parse_edges, write_edges
from imsets.graphs.reasons import Walk


@attrs.frozen(init=False, repr=False, eq=False)
class ADMG(MixedGraph):
    """A graph with directed and bidirected edges, and no directed cycle. A pair may carry one edge of each kind.

    Without `vertices`, the graph has those of its edges, in natural order. Equality ignores the order.

    >>> g = ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4")
    >>> g
    ADMG(vertices=[1, 2, 3, 4], directed=[(1, 2), (2, 4)], bidirected=[(2, 3), (3, 4)])
    """

    def to_pag(self) -> "PAG":
        """Return the PAG of the graph's Markov equivalence class.

        >>> print(ADMG.parse("a -> c <- b, c -> d").to_pag())
        c -> d, a o-> c, b o-> c
        """
        return PAG.from_mag_bits(self.ground, BitGraph(self.bits.n, *self.bits.mag_edges()))

    def is_markov_equivalent(self, other: "ADMG | PAG") -> bool:
        """Say whether two graphs have the same vertices and the same m-separations, in polynomial time."""
        other = as_member(other)
        return set(self.vertices) == set(other.vertices) and self.distinguishing_statement(other) is None

    def distinguishing_statement(self, other: "ADMG | PAG") -> CI | None:
        """Return an m-separation of one graph that fails in the other, or None. They must have the same vertices.

        >>> ADMG.parse("1 -> 2 -> 3").distinguishing_statement(ADMG.parse("1 -> 2 <-> 3"))
        CI({1}, {3}, {2})
        """
        other = as_member(other)
        return equivalence.distinguishing_statement(self.bits, self.ground, other.bits, other.ground)

    def _repr_svg_(self) -> str | None:
        from imsets.formats.drawing import notebook_svg

        return notebook_svg(self)


class Pictured:
    """A graph that a notebook shows as a picture."""

    __slots__ = ()

    def _repr_svg_(self: Any) -> str | None:
        from imsets.formats.drawing import notebook_svg

        return notebook_svg(self)


@attrs.frozen(init=False, repr=False, eq=False)
class PAG(Pictured):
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
    ground: Ground = attrs.field(init=False)
    """The labels, by position."""
    bits: BitPAG = attrs.field(init=False)
    """The same marks on those positions."""

    def __init__(
        self,
        vertices: Iterable[Vertex] | None = None,
        directed: Iterable[Iterable[Vertex]] = (),
        bidirected: Iterable[Iterable[Vertex]] = (),
        partial: Iterable[Iterable[Vertex]] = (),
        nondirected: Iterable[Iterable[Vertex]] = (),
    ) -> None:
        given = zip(EDGE_KINDS.items(), (directed, bidirected, partial, nondirected), strict=True)
        edges = [Edge(a, *marks, b) for (kind, marks), pairs in given for a, b in as_pairs(pairs, kind)]
        ends = dict.fromkeys(vertex for edge in edges for vertex in (edge.a, edge.b))
        ground = Ground(natural(ends) if vertices is None else vertices)
        ground.mask(ends, GraphError)
        marks = marks_of(ground, edges)
        if fault := why_invalid(ground, marks):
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
        object.__setattr__(self, "ground", ground)
        object.__setattr__(self, "bits", marks)

    @classmethod
    def from_bits(cls, ground: Ground, marks: BitPAG) -> "PAG":
        """Label marks that are known to be valid."""
        pag = object.__new__(cls)
        pag._build(ground, marks)
        return pag

    @classmethod
    def from_mag_bits(cls, ground: Ground, mag: BitGraph) -> "PAG":
        """Return the labelled PAG of a graph that is known to be a MAG."""
        return cls.from_bits(ground, pag_of(mag))

    @classmethod
    def from_marked_edges(cls, vertices: Iterable[Vertex], edges: Iterable[Edge]) -> "PAG":
        """Read what `marked_edges` returns, and refuse any other kind of edge."""
        pairs: dict[tuple[Mark, Mark], list[Pair]] = {marks: [] for marks in EDGE_KINDS.values()}
        for edge in edges:
            a, at_a, at_b, b = edge if edge[1:3] in pairs else edge.reversed()
            if (at_a, at_b) not in pairs:
                raise GraphError(
                    f"the edge {edge} stands for selection bias, which is not covered: "
                    "a PAG has only ->, <->, o-> and o-o"
                )
            pairs[at_a, at_b].append((a, b))
        return cls(vertices, *pairs.values())

    def marked_edges(self) -> list[Edge]:
        """Return each edge with the marks at its ends."""
        return [Edge(a, *marks, b) for kind, marks in EDGE_KINDS.items() for a, b in getattr(self, kind)]

    @classmethod
    def parse(cls, text: str) -> "PAG":
        """Read edges such as `a o-o b o-> c <-> d`. A circle needs a space beside it."""
        return cls.from_marked_edges(*parse_edges(text))

    @classmethod
    def from_matrix(cls, matrix: matrices.Matrix, coding: str, vertices: Iterable[Vertex] | None = None) -> "PAG":
        """Read what `to_matrix` writes, from rows, an array or a data frame. Unnamed vertices are 0, 1, ..."""
        return cls.from_marked_edges(*matrices.edges_of(matrix, coding, vertices))

    def to_matrix(self, coding: str) -> list[list[int]]:
        """Return the edge marks as rows of numbers, in the order of `vertices`, with 0 for no edge.

        | `coding` | Entry [a, b] is the mark at | Circle | Arrow | Tail |
        | --- | --- | --- | --- | --- |
        | "pcalg" | b | 1 | 2 | 3 |
        | "causal-learn" | a | 2 | 1 | −1 |

        >>> PAG.parse("a o-> c <-o b").to_matrix("pcalg")
        [[0, 0, 2], [0, 0, 2], [1, 1, 0]]
        """
        return matrices.matrix_of(self.vertices, self.marked_edges(), coding)

    def mark(self, a: Vertex, b: Vertex) -> str | None:
        """Return the mark at b on the edge between a and b: "tail", "arrow" or "circle", or None without an edge.

        >>> pag = PAG.parse("a o-> c <-o b")
        >>> pag.mark("a", "c"), pag.mark("c", "a"), pag.mark("a", "b")
        ('arrow', 'circle', None)
        """
        v, w = (self.ground.mask(as_vertices([label]), GraphError).bit_length() - 1 for label in (a, b))
        return mark_at(self.bits, v, w).value if self.bits.adjacent[v] >> w & 1 else None

    def relabel(self, names: Mapping[Any, Vertex]) -> "PAG":
        """Rename the vertices that `names` mentions."""
        return PAG.from_bits(relabelled(self.ground, names), self.bits)

    def to_mag(self) -> ADMG:
        """Return a member with the fewest arrowheads. It is a DAG, or a simple MAG, if any member is.

        >>> print(PAG.parse("a o-> b <-> c <-o d").to_mag())
        a -> b, d -> c, b <-> c
        """
        return ADMG.from_bits(self.ground, *mag_edges(self.bits))

    def members(self) -> Iterator[ADMG]:
        """Yield each MAG of the class once, `to_mag()` first. They can be very many, and are made on demand.

        >>> sorted(map(str, PAG.parse("a o-o b").members()))
        ['a -> b', 'a <-> b', 'b -> a']
        """
        for mag in equivalent_mags(self.to_mag().bits, self.bits):
            yield ADMG.from_bits(self.ground, mag.directed, mag.bidirected)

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

    def m_separated(self, left: Side | CI, right: Side | None = None, given: Side = ()) -> bool:
        """Say whether the sets are m-separated, which is so in all members or in none."""
        return self.to_mag().m_separated(left, right, given)

    def connecting_walk(self, left: Side | CI, right: Side | None = None, given: Side = ()) -> Walk | None:
        """Return an open walk between the sets in the member `to_mag()`, or None if they are m-separated."""
        return self.to_mag().connecting_walk(left, right, given)

    def minimal_separator(
        self, left: Side | CI, right: Side | None = None, given: Side = (), *, among: Side | None = None
    ) -> frozenset[Vertex] | None:
        """Return a set that is a minimal separator in every member, as `ADMG.minimal_separator` does, or None."""
        return self.to_mag().minimal_separator(left, right, given, among=among)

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
        fields = {name: list(getattr(self, name)) for name in ("vertices", *EDGE_KINDS)}
        return "PAG({})".format(", ".join(f"{name}={value}" for name, value in fields.items() if value))

    def __str__(self) -> str:
        return write_edges(self.vertices, self.marked_edges())


def as_admg(value: object) -> ADMG:
    """Return an ADMG itself, and refuse anything else."""
    if not isinstance(value, ADMG):
        raise InputError(f"expected an ADMG, such as ADMG.parse('a -> b'), not a value of type {type(value).__name__}")
    return value


def as_member(value: object) -> ADMG:
    """Return an ADMG itself, or a member of a PAG's class."""
    return value.to_mag() if isinstance(value, PAG) else as_admg(value)
