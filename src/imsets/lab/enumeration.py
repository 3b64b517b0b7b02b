"""Every graph of a family on the vertices 1..n: lazily, once up to relabelling, and with the fewest edges first."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from math import comb

from imsets.algebra.labels import Ground
from imsets.bits import orientations
from imsets.bits.orientations import Listing
from imsets.bits.sets import members
from imsets.bits.skeletons import MAX_VERTICES, Permutation, automorphisms, pair, relabel, skeletons
from imsets.errors import InputError
from imsets.graphs.values import ADMG
from imsets.runtime.limits import require_vertices

# Up to here, plain Python has finished before a compiler could start.
MAX_PLAIN_VERTICES = 5


def require_size(n: int, job: str = "listing every graph") -> None:
    if type(n) is not int or n < 0:
        raise InputError(f"the number of vertices must be an integer, 0 or more, not {n!r}")
    require_vertices(n, MAX_VERTICES, job, "try random graphs, with check() or random_mag()")


def all_skeletons(n: int, max_edges: int | None = None) -> Iterator[int]:
    most = comb(n, 2) if max_edges is None else min(max_edges, comb(n, 2))
    return (skeleton for edges in range(most + 1) for skeleton in skeletons(n, edges))


@cache
def _ground(n: int) -> Ground:
    return Ground(range(1, n + 1))


def graph_of(skeleton: int, arrows: int, n: int) -> ADMG:
    """Unpack a skeleton and its directed edges. The other edges are bidirected."""
    return ADMG.from_bits(_ground(n), *orientations.edges_of(skeleton, arrows, n))


def _distinct(relations: Iterable[int], symmetries: Sequence[Permutation]) -> Iterator[int]:
    """Yield the first relation of each orbit."""
    seen: set[int] = set()
    for relation in relations:
        if relation not in seen:
            yield relation
            if len(symmetries) > 1:
                seen.update(relabel(relation, names) for names in symmetries)


def _orientations(skeleton: int, n: int, listing: Listing) -> Iterator[int]:
    found = orientations.orient(skeleton, n, orientations.next_vertices(skeleton, n), (), listing)
    return _distinct(sorted(found, key=found.__getitem__), automorphisms(skeleton, n))


def classes_on(skeleton: int, n: int) -> list[orientations.Ranked]:
    """Return the rank and the directed edges of one MAG for each class on a skeleton."""
    symmetries = [[1 << v for v in names] for names in automorphisms(skeleton, n)]
    tables = orientations.next_vertices(skeleton, n), orientations.triple_bits(n), symmetries
    if n <= MAX_PLAIN_VERTICES:
        return orientations.classes(skeleton, n, *tables)
    from imsets.bits import compiled

    return compiled.classes(skeleton, n, *tables)


def all_bidirected_graphs(n: int) -> Iterator[ADMG]:
    """Yield each graph on n vertices with only bidirected edges, once up to relabelling.

    >>> print(*all_bidirected_graphs(3), sep="; ")
    1, 2, 3; 3, 1 <-> 2; 1 <-> 2, 1 <-> 3; 1 <-> 2, 1 <-> 3, 2 <-> 3
    """
    require_size(n)
    return (graph_of(skeleton, 0, n) for skeleton in all_skeletons(n))


def all_dags(n: int) -> Iterator[ADMG]:
    """Yield each DAG on n vertices, once up to relabelling.

    >>> [len(list(all_dags(n))) for n in (2, 3, 4)]
    [2, 6, 31]
    """
    require_size(n)
    return (graph_of(s, arrows, n) for s in all_skeletons(n) for arrows in _orientations(s, n, Listing.DAGS))


def all_mags(n: int) -> Iterator[ADMG]:
    """Yield each maximal ancestral graph on n vertices, once up to relabelling.

    >>> [len(list(all_mags(n))) for n in (2, 3, 4)]
    [3, 14, 142]
    """
    require_size(n)
    return (graph_of(s, arrows, n) for s in all_skeletons(n) for arrows in _orientations(s, n, Listing.MAGS))


def mag_classes(n: int) -> Iterator[ADMG]:
    """Yield one MAG for each Markov equivalence class on n vertices, up to relabelling.

    It is a DAG if the class holds one, and otherwise a simple MAG if the class holds one.

    >>> [(g.is_dag(), g.is_simple()) for g in mag_classes(4)].count((False, True))
    3
    """
    require_size(n)
    return (graph_of(s, arrows, n) for s in all_skeletons(n) for _, arrows in sorted(classes_on(s, n)))


def all_admgs(n: int) -> Iterator[ADMG]:
    """Yield each ADMG on n vertices, once up to relabelling. A pair with both kinds of edge counts as two edges.

    >>> [len(list(all_admgs(n))) for n in (2, 3, 4)]
    [4, 40, 1567]
    """
    require_size(n)
    return _admgs(n)


def _admgs(n: int) -> Iterator[ADMG]:
    """An ADMG is a DAG with any bidirected edges, up to the DAG's automorphisms."""
    pairs = [pair(a, b) for a, b in combinations(range(n), 2)]
    dags: list[tuple[orientations.Edges, list[Permutation]]] = []
    for edges in range(2 * len(pairs) + 1):
        for skeleton in skeletons(n, edges):
            for arrows in _orientations(skeleton, n, Listing.DAGS):
                symmetries = [names for names in automorphisms(skeleton, n) if relabel(arrows, names) == arrows]
                dags.append((orientations.edges_of(skeleton, arrows, n)[0], symmetries))
        for directed, symmetries in reversed(dags):
            for arcs in _distinct(map(sum, combinations(pairs, edges - len(directed))), symmetries):
                yield ADMG.from_bits(_ground(n), directed, [divmod(bit, 8) for bit in members(arcs)])
