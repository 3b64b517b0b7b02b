"""Acyclic directed mixed graphs.

A *head* is a barren set that lies in one district D of the subgraph on its ancestors, and its *tail* is the rest
of D ∪ pa(D). A head together with any part of its tail is a *parametrizing set*. Those sets fix the graph's model.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import attrs

from imsets.algebra.display import Listing
from imsets.algebra.imset import relabelled
from imsets.algebra.labels import Ground, Vertex, as_set, as_vertices, latex_set, natural, spell, spell_set
from imsets.algebra.statement import CI
from imsets.bits import connections, models
from imsets.bits.graph import BitGraph
from imsets.bits.sets import components, image, members, reach, sets_in, subsets
from imsets.errors import GraphError, InputError
from imsets.graphs import matrices, reasons
from imsets.graphs.notation import Edge, Mark, parse_edges, write_edges
from imsets.graphs.reasons import Reason, Walk
from imsets.runtime.limits import MAX_FAMILY_VERTICES, require_items, require_vertices

if TYPE_CHECKING:
    import networkx

Pair = tuple[Vertex, Vertex]
Side = Iterable[Vertex]


@attrs.frozen
class Head:
    """A head and its tail."""

    vertices: frozenset[Vertex] = attrs.field(converter=as_set)
    tail: frozenset[Vertex] = attrs.field(converter=as_set, default=())

    def __str__(self) -> str:
        return f"{spell_set(self.vertices)} | {spell_set(self.tail)}"

    def to_latex(self) -> str:
        """Return the head and its tail as LaTeX mathematics."""
        return rf"{latex_set(self.vertices)} \mid {latex_set(self.tail)}"

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"


def as_pairs(edges: Iterable[Iterable[Vertex]], kind: str) -> list[list[Vertex]]:
    if isinstance(edges, str) or not isinstance(edges, Iterable):
        raise GraphError(f"{kind} must be a collection of pairs of vertices, not {edges!r}; for text use parse()")
    pairs = []
    for edge in edges:
        pair = as_vertices(edge) if isinstance(edge, Iterable) and not isinstance(edge, str | Mapping) else []
        if len(pair) != 2 or (kind in ("directed", "partial") and isinstance(edge, set | frozenset)):
            raise GraphError(f"a {kind} edge must be a pair of vertices such as (1, 2), not {edge!r}")
        if pair[0] == pair[1]:
            raise GraphError(f"the {kind} edge from {spell(pair[0])} to itself is a self-loop")
        pairs.append(pair)
    return pairs


@attrs.frozen(init=False, repr=False, eq=False)
class MixedGraph:
    """All of `ADMG` that needs no PAG."""

    vertices: tuple[Vertex, ...]
    directed: tuple[Pair, ...]
    bidirected: tuple[Pair, ...]
    ground: Ground = attrs.field(init=False)
    """The labels, by position."""
    bits: BitGraph = attrs.field(init=False)
    """The same graph on those positions."""

    def __init__(
        self,
        vertices: Iterable[Vertex] | None = None,
        directed: Iterable[Iterable[Vertex]] = (),
        bidirected: Iterable[Iterable[Vertex]] = (),
    ) -> None:
        arrows, arcs = as_pairs(directed, "directed"), as_pairs(bidirected, "bidirected")
        ends = dict.fromkeys(vertex for pair in arrows + arcs for vertex in pair)
        ground = Ground(natural(ends) if vertices is None else vertices)
        ground.mask(ends, GraphError)
        at = ground.position
        self._build(ground, [(at[a], at[b]) for a, b in arrows], [(at[a], at[b]) for a, b in arcs])

    def _build(self, ground: Ground, arrows: Iterable[tuple[int, int]], arcs: Iterable[tuple[int, int]]) -> None:
        directed, bidirected = sorted(set(arrows)), sorted({(a, b) if a < b else (b, a) for a, b in arcs})
        bits = BitGraph(len(ground), directed, bidirected)
        if len(bits.order) < bits.n:
            raise GraphError(str(reasons.directed_cycle(bits, ground)))
        name = ground.vertices
        self.__attrs_init__(name, *(tuple((name[a], name[b]) for a, b in edges) for edges in (directed, bidirected)))
        object.__setattr__(self, "ground", ground)
        object.__setattr__(self, "bits", bits)

    @classmethod
    def from_bits(
        cls, ground: Ground, directed: Iterable[tuple[int, int]], bidirected: Iterable[tuple[int, int]]
    ) -> Self:
        """Label edges that are given by position."""
        graph = object.__new__(cls)
        graph._build(ground, directed, bidirected)
        return graph

    @classmethod
    def from_marked_edges(cls, vertices: Iterable[Vertex], edges: Iterable[Edge]) -> Self:
        """Read what `marked_edges` returns, and refuse any other kind of edge."""
        directed, bidirected = [], []
        for edge in edges:
            match edge:
                case Edge(a, Mark.TAIL, Mark.ARROW, b) | Edge(b, Mark.ARROW, Mark.TAIL, a):
                    directed.append((a, b))
                case Edge(a, Mark.ARROW, Mark.ARROW, b):
                    bidirected.append((a, b))
                case _:
                    fault = "has a circle" if Mark.CIRCLE in edge else "is undirected"
                    raise GraphError(f"the edge {edge} {fault}, and an ADMG has only -> and <->")
        return cls(vertices, directed, bidirected)

    def marked_edges(self) -> list[Edge]:
        """Return each edge with the marks at its ends."""
        arrows = [Edge(a, Mark.TAIL, Mark.ARROW, b) for a, b in self.directed]
        return arrows + [Edge(a, Mark.ARROW, Mark.ARROW, b) for a, b in self.bidirected]

    def mask(self, vertices: Iterable[Vertex]) -> int:
        """Return some vertices as a bitmask, or name one that the graph lacks."""
        return self.ground.mask(as_vertices(vertices), GraphError)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read edges such as `a -> b <-> c, d`, separated by commas, semicolons or new lines."""
        return cls.from_marked_edges(*parse_edges(text))

    @classmethod
    def from_networkx(cls, graph: "networkx.DiGraph") -> Self:
        """Read a directed networkx graph. An edge whose attribute `kind` is "bidirected" is bidirected."""
        if not (hasattr(graph, "is_directed") and graph.is_directed()):
            raise GraphError(
                "expected a networkx DiGraph or MultiDiGraph; for G's edges as <->, use ADMG(G, (), G.edges)"
            )
        edges: dict[str, list[Pair]] = {"directed": [], "bidirected": []}
        for a, b, kind in graph.edges(data="kind", default="directed"):
            if not isinstance(kind, str) or kind not in edges:
                raise GraphError(f"the kind of the edge ({a!r}, {b!r}) must be directed or bidirected, not {kind!r}")
            edges[kind].append((a, b))
        return cls(list(graph.nodes), **edges)

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Return a multigraph whose edges have a `kind`. A bidirected edge runs both ways, so isomorphism is right."""
        import networkx

        graph = networkx.MultiDiGraph()
        graph.add_nodes_from(self.vertices)
        graph.add_edges_from(self.directed, kind="directed")
        graph.add_edges_from([*self.bidirected, *((b, a) for a, b in self.bidirected)], kind="bidirected")
        return graph

    @classmethod
    def from_matrix(cls, matrix: matrices.Matrix, coding: str, vertices: Iterable[Vertex] | None = None) -> Self:
        """Read a matrix of edge marks in the coding "pcalg" or "causal-learn", as `PAG.from_matrix` does."""
        return cls.from_marked_edges(*matrices.edges_of(matrix, coding, vertices))

    def to_matrix(self, coding: str) -> list[list[int]]:
        """Return the matrix of edge marks, as `PAG.to_matrix` does. A pair with two edges is refused."""
        return matrices.matrix_of(self.vertices, self.marked_edges(), coding)

    def relabel(self, names: Mapping[Any, Vertex]) -> Self:
        """Rename the vertices that `names` mentions."""
        return self.from_bits(relabelled(self.ground, names), self.bits.directed, self.bits.bidirected)

    def subgraph(self, vertices: Iterable[Vertex]) -> Self:
        """Return the subgraph induced by some vertices."""
        kept = self.mask(vertices)
        new = {old: position for position, old in enumerate(members(kept))}
        directed, bidirected = (
            [(new[a], new[b]) for b in new for a in members(relation[b] & kept)]
            for relation in (self.bits.parents, self.bits.siblings)
        )
        return self.from_bits(Ground(self.ground.ordered(kept)), directed, bidirected)

    def parents(self, vertices: Iterable[Vertex]) -> frozenset[Vertex]:
        """Return pa(W): the vertices with a directed edge into a member of W."""
        return self.ground.labels(image(self.bits.parents, self.mask(vertices)))

    def ancestors(self, vertices: Iterable[Vertex]) -> frozenset[Vertex]:
        """Return an(W), which includes W."""
        return self.ground.labels(self.bits.ancestors(self.mask(vertices)))

    def descendants(self, vertices: Iterable[Vertex]) -> frozenset[Vertex]:
        """Return de(W), which includes W."""
        return self.ground.labels(self.bits.descendants(self.mask(vertices)))

    def barren(self, vertices: Iterable[Vertex]) -> frozenset[Vertex]:
        """Return the members of W that have no proper descendant in W."""
        return self.ground.labels(self.bits.barren(self.mask(vertices)))

    def districts(self) -> tuple[frozenset[Vertex], ...]:
        """Return the components along bidirected edges."""
        return tuple(map(self.ground.labels, components(self.bits.siblings, self.bits.everything)))

    def topological_order(self) -> tuple[Vertex, ...]:
        """Return the first order, going by `vertices`, in which each vertex comes after its parents."""
        return tuple(self.vertices[v] for v in self.bits.order)

    def heads(self) -> tuple[Head, ...]:
        """Return every head with its tail, by last vertex in topological order and then by size.

        >>> from imsets import ADMG
        >>> print(*ADMG.parse("1 -> 2 <-> 3").heads(), sep="; ")
        {1} | ∅; {2} | {1}; {3} | ∅; {2,3} | {1}
        """
        labels = self.ground.labels
        return Listing(
            Head(labels(head), labels(tail))
            for heads in self.bits.heads(self.bits.order)
            for head, tail, _ in sorted(heads, key=lambda found: (found[0].bit_count(), found[0]))
        )

    def parametrizing_masks(self) -> list[int]:
        """Return the parametrizing sets as bitmasks."""
        heads = [found for heads in self.bits.heads(self.bits.order) for found in heads]
        require_items(sum(1 << tail.bit_count() for _, tail, _ in heads), "parametrizing sets", "use heads() instead")
        return [head | part for head, tail, _ in heads for part in subsets(tail)]

    def parametrizing_sets(self) -> frozenset[frozenset[Vertex]]:
        """Return S(G): each head together with each part of its tail."""
        return frozenset(map(self.ground.labels, self.parametrizing_masks()))

    def missing_sets(self) -> frozenset[frozenset[Vertex]]:
        """Return the non-empty sets that are not parametrizing: those that some m-separation constrains.

        >>> from imsets import ADMG
        >>> ADMG.parse("1 -> 3 <- 2").missing_sets()
        frozenset({frozenset({1, 2})})
        """
        require_vertices(self.bits.n, MAX_FAMILY_VERTICES, "listing the missing sets", "use heads() instead")
        return frozenset(map(self.ground.labels, sets_in(self.bits.missing)))

    def _triple(self, left: Side | CI, right: Side | None, given: Side) -> models.Triple:
        if isinstance(left, CI) != (right is None) or (right is None and given != ()):
            raise InputError("give either two sets of vertices, with the set that is given, or one CI statement alone")
        statement = left if isinstance(left, CI) else CI(left, () if right is None else right, given)
        return statement.to_bits(self.ground, GraphError)

    def m_separated(self, left: Side | CI, right: Side | None = None, given: Side = ()) -> bool:
        """Say whether `given` blocks every path between `left` and `right`. Pass three disjoint sets, or one `CI`.

        >>> from imsets import ADMG, CI
        >>> g = ADMG.parse("1 <-> 2 <-> 3")
        >>> g.m_separated({1}, {3}), g.m_separated(CI.parse("1 _||_ 3 | 2"))
        (True, False)
        """
        return self.bits.m_separated(*self._triple(left, right, given))

    def connecting_walk(self, left: Side | CI, right: Side | None = None, given: Side = ()) -> Walk | None:
        """Return a shortest walk from `left` to `right` that `given` leaves open, or None if they are m-separated.

        The walk's colliders are given, and no other vertex on it is. So it visits a collider's given descendant.

        >>> from imsets import ADMG
        >>> print(ADMG.parse("1 -> 2 <-> 3, 2 -> 4").connecting_walk({1}, {3}, {4}))
        1 -> 2 -> 4 <- 2 <-> 3
        """
        visits = connections.open_walk(self.bits, *self._triple(left, right, given))
        return Walk([self.vertices[v] for v, _ in visits], [arrow for _, arrow in visits[1:]]) if visits else None

    def minimal_separator(
        self, left: Side | CI, right: Side | None = None, given: Side = (), *, among: Side | None = None
    ) -> frozenset[Vertex] | None:
        """Return a set that m-separates `left` from `right`, as no part of it does, or None if there is no such set.

        It holds all of `given`, and takes its other vertices from `among`, such as those that are observed.
        It need not be the smallest such set.

        >>> from imsets import ADMG
        >>> g = ADMG.parse("1 -> 2 -> 3 -> 4, 1 -> 5 <- 4")
        >>> g.minimal_separator({1}, {4}), g.minimal_separator({1}, {4}, among={3, 5})
        (frozenset({2}), frozenset({3}))
        """
        allowed = self.bits.everything if among is None else self.mask(among)
        found = connections.minimal_separator(self.bits, *self._triple(left, right, given), allowed)
        return None if found is None else self.ground.labels(found)

    def m_separations(self) -> frozenset[CI]:
        """Return all the elementary m-separations.

        >>> from imsets import ADMG
        >>> ADMG.parse("1 -> 2 -> 3").m_separations()
        frozenset({CI({1}, {3}, {2})})
        """
        advice = "ask m_separated(), or use refined_markov_property()"
        require_vertices(self.bits.n, MAX_FAMILY_VERTICES, "listing all m-separations", advice)
        require_items(models.size_of(self.bits.separations), "elementary m-separations", advice)
        found = models.statements_in(self.bits.separations, self.bits.n)
        return frozenset(CI.from_bits(self.ground, *models.triple_of(statement)) for statement in found)

    def why_not_dag(self) -> Reason | None:
        """Return a bidirected edge, or None."""
        return reasons.bidirected_edge(self.bits, self.ground)

    def why_not_ancestral(self) -> Reason | None:
        """Return a directed path whose ends a bidirected edge joins, or None."""
        return reasons.almost_directed_cycle(self.bits, self.ground)

    def why_not_maximal(self) -> Reason | None:
        """Return an inducing path between vertices that are not adjacent, or None.

        >>> from imsets import ADMG
        >>> print(ADMG.parse("a <-> b <-> c <-> d, b -> d, c -> a").why_not_maximal())
        the inducing path a <-> b <-> c <-> d joins two vertices that are not adjacent
        """
        return reasons.inducing_path(self.bits, self.ground)

    def why_not_simple(self) -> Reason | None:
        """Return a head of three or more vertices, or None."""
        return reasons.large_head(self.bits, self.ground)

    def is_dag(self) -> bool:
        """Say whether there is no bidirected edge."""
        return not self.bidirected

    def is_ancestral(self) -> bool:
        """Say whether no bidirected edge joins a vertex to its ancestor."""
        return self.why_not_ancestral() is None

    def is_maximal(self) -> bool:
        """Say whether some set m-separates each pair that is not adjacent."""
        return self.why_not_maximal() is None

    def is_mag(self) -> bool:
        """Say whether the graph is ancestral and maximal."""
        return self.is_ancestral() and self.is_maximal()

    def is_simple(self) -> bool:
        """Say whether no head has more than two vertices. An ADMG has the same heads as its MAG."""
        return self.why_not_simple() is None

    def to_mag(self) -> Self:
        """Return the MAG projection, which joins the pairs that no set separates, and keeps ancestry.

        >>> from imsets import ADMG
        >>> print(ADMG.parse("1 -> 2 -> 3, 2 <-> 3").to_mag())
        1 -> 2, 1 -> 3, 2 -> 3
        """
        return self.from_bits(self.ground, *self.bits.mag_edges())

    def latent_projection(self, latent: Iterable[Vertex]) -> Self:
        """Project the `latent` vertices out. The m-separations among the others stay as they are.

        >>> from imsets import ADMG
        >>> print(ADMG.parse("a <- u -> b").latent_projection({"u"}))
        a <-> b
        """
        bits, hidden = self.bits, self.mask(latent)
        directed, bidirected = [], []
        for b in members(bits.everything ^ hidden):
            sources = reach(bits.parents, 1 << b, hidden)
            directed += [(a, b) for a in members(image(bits.parents, sources) & ~hidden)]
            beside = image(bits.siblings, sources) | sources & hidden
            beside |= image(bits.children, reach(bits.children, beside & hidden, hidden))
            bidirected += [(a, b) for a in members(beside & ~hidden) if a != b]
        return self.from_bits(self.ground, directed, bidirected).subgraph(self.ground.ordered(bits.everything ^ hidden))

    def _meaning(self) -> tuple[frozenset[Any], ...]:
        return frozenset(self.vertices), frozenset(self.directed), frozenset(map(frozenset, self.bidirected))

    def __eq__(self, other: object) -> bool:
        return self._meaning() == other._meaning() if isinstance(other, MixedGraph) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (type(self), self.vertices, self.bits.directed, self.bits.bidirected)

    def __repr__(self) -> str:
        fields = {"vertices": self.vertices, "directed": self.directed, "bidirected": self.bidirected}
        return "ADMG({})".format(", ".join(f"{name}={list(value)}" for name, value in fields.items() if value))

    def __str__(self) -> str:
        return write_edges(self.vertices, self.marked_edges())


_shared_ground = lru_cache(maxsize=32)(Ground)


def _unpickle(kind: type[MixedGraph], vertices: tuple[Vertex, ...], *edges: list[tuple[int, int]]) -> MixedGraph:
    """Skip the checks on labels, which would take most of the time when many small graphs go to a worker."""
    return kind.from_bits(_shared_ground(vertices), *edges)
