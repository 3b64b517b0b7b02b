"""Every graph of a family on the vertices 1..n: lazily, once up to relabelling, and with the fewest edges first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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

_SymmetricDAG = tuple[orientations.Edges, list[Permutation]]

# Up to here, plain Python has finished before a compiler could start.
MAX_PLAIN_VERTICES = 5


def require_size(n: int, job: str = "listing every graph") -> None:
    if type(n) is not int or n < 0:
        raise InputError(f"the number of vertices must be an integer, 0 or more, not {n!r}")
    require_vertices(n, MAX_VERTICES, job, "try random graphs, with check() or random_mag()")


def all_skeletons(n: int, max_edges: int | None = None) -> Iterator[int]:
    most = comb(n, 2) if max_edges is None else min(max_edges, comb(n, 2))
    return (skeleton for edges in range(most + 1) for skeleton in skeletons(n, edges))


def skeleton_name(skeleton: int, n: int) -> str:
    """Return a name for a file, which sorts by the number of edges."""
    return f"{skeleton.bit_count() // 2:02}-{skeleton:0{2 * n}x}"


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


def bidirected_on(skeleton: int, n: int) -> Iterator[ADMG]:
    yield graph_of(skeleton, 0, n)


def dags_on(skeleton: int, n: int) -> Iterator[ADMG]:
    return (graph_of(skeleton, arrows, n) for arrows in _orientations(skeleton, n, Listing.DAGS))


def mags_on(skeleton: int, n: int) -> Iterator[ADMG]:
    return (graph_of(skeleton, arrows, n) for arrows in _orientations(skeleton, n, Listing.MAGS))


def class_members_on(skeleton: int, n: int) -> Iterator[ADMG]:
    return (graph_of(skeleton, arrows, n) for _, arrows in sorted(classes_on(skeleton, n)))


def admgs_on(skeleton: int, n: int) -> Iterator[ADMG]:
    """Yield the ADMGs whose directed edges alone have this skeleton."""
    dags = _dags_with_symmetries(skeleton, n)
    return (graph for count in range(comb(n, 2) + 1) for dag in dags for graph in _with_bidirected(dag, count, n))


def every(graphs_on: Callable[[int, int], Iterator[ADMG]], n: int) -> Iterator[ADMG]:
    """Yield the graphs on each skeleton in turn."""
    require_size(n)
    return (graph for skeleton in all_skeletons(n) for graph in graphs_on(skeleton, n))


def all_bidirected_graphs(n: int) -> Iterator[ADMG]:
    """Yield each graph on n vertices with only bidirected edges, once up to relabelling.

    >>> print(*all_bidirected_graphs(3), sep="; ")
    1, 2, 3; 3, 1 <-> 2; 1 <-> 2, 1 <-> 3; 1 <-> 2, 1 <-> 3, 2 <-> 3
    """
    return every(bidirected_on, n)


def all_dags(n: int) -> Iterator[ADMG]:
    """Yield each DAG on n vertices, once up to relabelling.

    >>> [len(list(all_dags(n))) for n in (2, 3, 4)]
    [2, 6, 31]
    """
    return every(dags_on, n)


def all_mags(n: int) -> Iterator[ADMG]:
    """Yield each maximal ancestral graph on n vertices, once up to relabelling.

    >>> [len(list(all_mags(n))) for n in (2, 3, 4)]
    [3, 14, 142]
    """
    return every(mags_on, n)


def mag_classes(n: int) -> Iterator[ADMG]:
    """Yield one MAG for each Markov equivalence class on n vertices, up to relabelling.

    It is a DAG if the class holds one, and otherwise a simple MAG if the class holds one.

    >>> [(g.is_dag(), g.is_simple()) for g in mag_classes(4)].count((False, True))
    3
    """
    return every(class_members_on, n)


def all_admgs(n: int) -> Iterator[ADMG]:
    """Yield each ADMG on n vertices, once up to relabelling. A pair with both kinds of edge counts as two edges.

    >>> [len(list(all_admgs(n))) for n in (2, 3, 4)]
    [4, 40, 1567]
    """
    require_size(n)
    return _admgs(n)


def _dags_with_symmetries(skeleton: int, n: int) -> list[_SymmetricDAG]:
    return [
        (
            orientations.edges_of(skeleton, arrows, n)[0],
            [names for names in automorphisms(skeleton, n) if relabel(arrows, names) == arrows],
        )
        for arrows in _orientations(skeleton, n, Listing.DAGS)
    ]


def _with_bidirected(dag: _SymmetricDAG, count: int, n: int) -> Iterator[ADMG]:
    """An ADMG is a DAG with any bidirected edges, up to the DAG's automorphisms."""
    directed, symmetries = dag
    pairs = [pair(a, b) for a, b in combinations(range(n), 2)]
    for arcs in _distinct(map(sum, combinations(pairs, count)), symmetries):
        yield ADMG.from_bits(_ground(n), directed, [divmod(bit, 8) for bit in members(arcs)])


def _admgs(n: int) -> Iterator[ADMG]:
    dags: list[_SymmetricDAG] = []
    for edges in range(2 * comb(n, 2) + 1):
        dags += [dag for skeleton in skeletons(n, edges) for dag in _dags_with_symmetries(skeleton, n)]
        for dag in reversed(dags):
            yield from _with_bidirected(dag, edges - len(dag[0]), n)
