"""Acyclic directed mixed graphs, after Hu and Evans, "Towards Standard Imsets for Maximal Ancestral Graphs"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from .algebra import Elementary, Statement, Values, total
from .basics import EMPTY, Malformed, Set, TooLarge, Vertex, reachable, require, subsets, tick

Edge = tuple[Vertex, Vertex]


@dataclass(frozen=True)
class Graph:
    vertices: tuple[Vertex, ...]
    directed: tuple[Edge, ...]
    bidirected: tuple[Edge, ...]

    def __post_init__(self) -> None:
        require(len(self.everything) == len(self.vertices), "a vertex is listed twice", Malformed)
        joined = all(a != b and {a, b} <= self.everything for a, b in self.directed + self.bidirected)
        require(joined, "an edge must join two of the vertices", Malformed)
        try:
            TopologicalSorter(self.parents).prepare()
        except CycleError:
            raise Malformed("the graph has a directed cycle") from None

    def __str__(self) -> str:
        edges = [f"{a!a} -> {b!a}" for a, b in self.directed] + [f"{a!a} <-> {b!a}" for a, b in self.bidirected]
        return f"the graph on {len(self.vertices)} vertices with {', '.join(edges) or 'no edge'}"

    @cached_property
    def everything(self) -> Set:
        return frozenset(self.vertices)

    @cached_property
    def parents(self) -> Mapping[Vertex, set[Vertex]]:
        return self._relation((b, a) for a, b in self.directed)

    @cached_property
    def children(self) -> Mapping[Vertex, set[Vertex]]:
        return self._relation(self.directed)

    @cached_property
    def siblings(self) -> Mapping[Vertex, set[Vertex]]:
        return self._relation(edge for a, b in self.bidirected for edge in ((a, b), (b, a)))

    @cached_property
    def rank(self) -> Mapping[Vertex, int]:
        """Each vertex's place in a topological order, which is that of `vertices` if that is one."""
        listed = {vertex: place for place, vertex in enumerate(self.vertices)}
        if all(listed[a] < listed[b] for a, b in self.directed):
            return listed
        return {vertex: place for place, vertex in enumerate(TopologicalSorter(self.parents).static_order())}

    def _relation(self, edges: Iterable[Edge]) -> Mapping[Vertex, set[Vertex]]:
        related: dict[Vertex, set[Vertex]] = {vertex: set() for vertex in self.vertices}
        for a, b in edges:
            related[a].add(b)
        return related

    def has_same_edges(self, other: "Graph") -> bool:
        return (self.parents, self.siblings) == (other.parents, other.siblings)


def parents(graph: Graph, vertices: Set) -> Set:
    return EMPTY.union(*(graph.parents[vertex] for vertex in vertices))


def ancestors(graph: Graph, vertices: Set) -> Set:
    return reachable(vertices, graph.parents.__getitem__)


def barren(graph: Graph, vertices: Set) -> Set:
    """Return the members that have no proper descendant among the others."""
    return vertices - ancestors(graph, parents(graph, vertices)) if len(vertices) > 1 else vertices


def district(graph: Graph, vertex: Vertex, within: Set) -> Set:
    return reachable({vertex}, lambda v: graph.siblings[v] & within)


def is_parametrizing(graph: Graph, vertices: Set) -> bool:
    """Say whether a set that is not empty is a head together with part of its tail."""
    head = barren(graph, vertices)
    joined = district(graph, next(iter(head)), ancestors(graph, head))
    return vertices <= joined | parents(graph, joined)


@dataclass(frozen=True)
class Head:
    """A barren set that lies in one district D of the subgraph on its ancestors. Its tail is the rest of D ∪ pa(D)."""

    vertices: Set
    district: Set
    blanket: Set
    """The head together with its tail."""


def head_of(graph: Graph, joined: Set) -> Head:
    """Return the head barren(D) of a district D of an ancestral set."""
    return Head(barren(graph, joined), joined, joined | parents(graph, joined))


def largest_head(graph: Graph, i: Vertex) -> Head:
    """Return M_i = barren(dis_[i](i)), where [i] is i with the vertices before it."""
    return head_of(graph, reachable({i}, lambda v: (w for w in graph.siblings[v] if graph.rank[w] <= graph.rank[i])))


def power_dag(graph: Graph, i: Vertex) -> dict[Head, list[tuple[Vertex, Head]]]:
    """Return each head H′ whose last vertex is i, with the k and H of its edges H →ᵏ H′.

    Marginalising k leaves H′ = barren(dis_{an(H)∖k}(i)). Every head is reached from M_i in this way: if an(H′) is a
    proper subset of an(H), then some member k of H lies outside an(H′), so that an(H′) ⊆ an(H) ∖ k.
    """
    heads = [largest_head(graph, i)]
    edges_into: dict[Set, list[tuple[Vertex, Head]]] = {heads[0].district: []}
    for head in heads:
        require(len(heads) <= 2**18, "the graph has over 2^18 heads, so its verdict needs a stand-in", TooLarge)
        for k in head.vertices - {i}:
            smaller = district(graph, i, head.district - {k})  # the rest of an(H) is not joined to i
            if smaller not in edges_into:
                heads.append(head_of(graph, smaller))
            edges_into.setdefault(smaller, []).append((k, head))
    return {head: edges_into[head.district] for head in heads}


def standard_imset(graph: Graph) -> Values:
    """Return u_G = δ_V − δ_∅ − Σ_{heads H} Σ_{W ⊆ H} (−1)^|H∖W| δ_{W ∪ tail(H)}.

    The inner sum is the one for H ∖ h with h added to the tail, less the one for H ∖ h. Largest heads go first, so
    that like sums merge.
    """
    sums: dict[int, dict[tuple[Set, Set], int]] = defaultdict(lambda: defaultdict(int))  # by the size of H
    for head in (head for i in graph.vertices for head in power_dag(graph, i)):
        sums[len(head.vertices)][head.vertices, head.blanket - head.vertices] -= 1
    for size in range(max(sums, default=0), 0, -1):
        for (vertices, tail), coefficient in sums.pop(size).items():
            tick()
            h = min(vertices, key=graph.rank.__getitem__)
            sums[size - 1][vertices - {h}, tail | {h}] += coefficient
            sums[size - 1][vertices - {h}, tail] -= coefficient
    return total([(graph.everything, 1), (EMPTY, -1), *((tail, c) for (_, tail), c in sums[0].items())])


def small_parametrizing_sets(graph: Graph) -> set[Set]:
    """Return the parametrizing sets of at most three vertices. The head of each lies in a district of the graph."""
    found = set()
    for joined in {district(graph, vertex, graph.everything) for vertex in graph.vertices}:
        for vertices in (frozenset(chosen) for size in (1, 2, 3) for chosen in combinations(joined, size)):
            head = head_of(graph, district(graph, next(iter(vertices)), ancestors(graph, vertices)))
            if head.vertices == vertices:
                tail = head.blanket - vertices
                found |= {
                    vertices.union(part) for size in range(4 - len(vertices)) for part in combinations(tail, size)
                }
    return found


def connected(graph: Graph, sources: Set, given: Set) -> Set:
    """Return the ends of the walks from `sources` on which the colliders are given and no other inner vertex is."""

    def onward(arrival: tuple[Vertex, bool]) -> Iterator[tuple[Vertex, bool]]:
        """Go on from a vertex, which was entered through an arrowhead or was not."""
        vertex, through_arrowhead = arrival
        if vertex not in given:
            yield from ((child, True) for child in graph.children[vertex])
        if (vertex in given) == through_arrowhead:  # leaving against an arrowhead makes a collider, or does not
            yield from ((parent, False) for parent in graph.parents[vertex])
            yield from ((sibling, True) for sibling in graph.siblings[vertex])

    return frozenset(vertex for vertex, _ in reachable(((source, False) for source in sources), onward))


def m_separated(graph: Graph, statement: Statement) -> bool:
    require(statement.vertices <= graph.everything, "the statement has a vertex that the graph lacks")
    return not connected(graph, statement.left, statement.given) & statement.right


def m_separations(graph: Graph) -> set[Elementary]:
    return {
        (frozenset({a, b}), given)
        for a in graph.vertices
        for given in subsets(graph.everything - {a})
        for b in graph.everything - given - connected(graph, frozenset({a}), given)
    }


def local_statement(i: Vertex, scope: Set, head: Head) -> Statement:
    """Return i ⊥ scope ∖ HT | HT ∖ i."""
    return Statement(frozenset({i}), scope - head.blanket, head.blanket - {i})


def marginal_statements(graph: Graph, i: Vertex) -> Iterator[Statement]:
    """Yield i ⊥ HT ∖ H′T′k | H′T′ ∖ i for the one edge H →ᵏ H′ into each H′ that the refined power DAG keeps.

    Its k is the first vertex with a bidirected edge into the district of H′, and its H has the most ancestors.
    """
    for head, edges in power_dag(graph, i).items():
        if edges:
            beside = EMPTY.union(*(graph.siblings[vertex] for vertex in head.district)) - head.district
            first = min(beside, key=graph.rank.__getitem__)
            source = max((h for k, h in edges if k == first), key=lambda h: len(ancestors(graph, h.vertices)))
            yield local_statement(i, source.blanket - {first}, head)


def refined_statements(graph: Graph, i: Vertex) -> list[Statement]:
    """Return the refined Markov property at i, which begins with i ⊥ [i−1] ∖ mb(i) | mb(i)."""
    earlier = frozenset(vertex for vertex, place in graph.rank.items() if place < graph.rank[i])
    statements = [local_statement(i, earlier, largest_head(graph, i)), *marginal_statements(graph, i)]
    return [statement for statement in statements if statement.right]


def refined_imset(graph: Graph) -> Values:
    """Return the sum of the refined property's imsets. In those of the first statements, δ_[i] − δ_[i−1] telescopes."""
    terms = [(graph.everything, 1), (EMPTY, -1)]
    for i in graph.vertices:
        blanket = largest_head(graph, i).blanket
        terms += [(blanket - {i}, 1), (blanket, -1)]
        terms += [entry for statement in marginal_statements(graph, i) for entry in statement.imset()]
    return total(terms)
