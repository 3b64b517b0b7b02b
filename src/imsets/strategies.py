"""Hypothesis strategies for graphs, statements and imsets.

They build valid values with no filtering, and can reach every value within their bounds. The vertices are 1..n.
Without `max_vertices`, n is at most 7, or `min_vertices` if that is more. Importing this module registers the
strategies with `hypothesis.strategies.from_type`.

>>> from hypothesis import find
>>> len(find(mags(), lambda g: not g.is_simple()).vertices)
3
"""

from collections.abc import Callable, Iterable
from math import comb, gcd

from hypothesis import strategies as st

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, Vertex
from imsets.algebra.statement import CI, Term
from imsets.bits.models import Triple, imset_of
from imsets.bits.pag import changeable_marks, pag_of, with_mark_changed
from imsets.bits.sets import mask_of
from imsets.errors import InputError
from imsets.graphs.mixed import Head
from imsets.graphs.sampling import as_count, simple_part
from imsets.graphs.values import ADMG, PAG, as_admg, as_member

__all__ = [
    "admgs",
    "bidirected_graphs",
    "dags",
    "equivalent_mags",
    "imsets",
    "mags",
    "pags",
    "simple_mags",
    "statements",
    "structural_imsets",
    "topological_orders",
]

_USUAL_VERTICES = 7
_MOST_FORCED_EDGES = 200  # Hypothesis gives up on an example that takes too many choices

_seldom_zero = st.integers(0, 63)

# Half of this sum is structural and not combinatorial (Hemmecke, Morton, Shiu, Sturmfels and Wienand 2008).
_TWICE_HEMMECKE = (
    "1:2|5 1:2|45 1:3|4 1:3|45 1:4|3 1:4|23 1:5|2 1:5|23 2:3|4 2:3|5 2:5|13 2:5|14 3:4|12 3:4|15 4:5|2 4:5|3"
)

# Two places in a topological order, and whether the edge is bidirected. One place twice stands for a lone vertex.
_Edge = tuple[int, int, bool]


def _bounds(min_vertices: int, max_vertices: int | None, floor: int = 0) -> tuple[int, int]:
    least = max(floor, as_count(min_vertices, "min_vertices"))
    most = max(least, _USUAL_VERTICES) if max_vertices is None else as_count(max_vertices, "max_vertices")
    if most < least:
        raise InputError(f"max_vertices must be at least {least}, not {most}")
    return least, most


def _cycle(n: int) -> list[_Edge]:
    """In category (ii) on five vertices, and in (iii) on six."""
    return [(v, (v + 1) % n, True) for v in range(n)]


def _star(n: int) -> list[_Edge]:
    """A head of n vertices."""
    return [(0, v, True) for v in range(1, n)]


def _discriminating_path(n: int) -> list[_Edge]:
    """A path from 0 to n − 1 that discriminates n − 2."""
    return [(v, v + 1, True) for v in range(n - 1)] + [(v, n - 1, False) for v in range(1, n - 2)]


def _discriminated_non_collider(n: int) -> list[_Edge]:
    return [(a, b, both and b < n - 1) for a, b, both in _discriminating_path(n)]


# Shapes that random edges seldom make, each with the fewest and the most vertices to plant it on.
_SHAPES: list[tuple[Callable[[int], list[_Edge]], int, int]] = [
    (_star, 4, 8),
    (_discriminating_path, 4, 8),
    (_discriminated_non_collider, 4, 6),
    (_cycle, 5, 5),
    (_cycle, 6, 8),
]


@st.composite
def _graphs(draw: st.DrawFn, least: int, most: int, kinds: tuple[bool, ...]) -> ADMG:
    """Draw a list of edges. The vertices are their ends, so a vertex goes when shrinking takes its last edge."""
    if most == 0:
        return ADMG()
    shapes = [shape for shape in _SHAPES if shape[1] <= most and True in kinds]
    shape = draw(st.sampled_from([None] * (len(shapes) + 1) + shapes))
    sizes = st.integers(max(least, shape[1] if shape else 1), most)
    n = max(draw(sizes), draw(sizes))  # there are few small graphs, so they would repeat
    place = st.integers(0, n - 1)
    forced = draw(st.integers(0, 0 if shape else min(comb(n + 1, 2), 3 * n, _MOST_FORCED_EDGES)))
    edge = st.tuples(place, place, st.sampled_from(kinds))
    edges = draw(st.lists(edge, min_size=forced, max_size=n // 3 if shape else None))
    if shape:  # an edge is seldom left out, but shrinking can drop any
        edges += [(a, b, both) for a, b, both in shape[0](min(n, shape[2])) if draw(_seldom_zero)]
    places = {end for a, b, _ in edges for end in (a, b)}
    places.update([v for v in range(least) if v not in places][: max(0, least - len(places))])
    at = dict(zip(sorted(places), draw(st.permutations(range(len(places)))), strict=True))
    directed, bidirected = (
        [(at[min(a, b)], at[max(a, b)]) for a, b, both in edges if a != b and both == kind and kind in kinds]
        for kind in (False, True)
    )
    return ADMG.from_bits(Ground(range(1, len(at) + 1)), directed, bidirected)


def admgs(*, min_vertices: int = 1, max_vertices: int | None = None) -> st.SearchStrategy[ADMG]:
    """Generate ADMGs. Large heads, discriminating paths and categories (ii) and (iii) come often.

    They shrink to few edges and few vertices, and to labels in topological order.
    """
    return _graphs(*_bounds(min_vertices, max_vertices), (False, True))


def mags(*, min_vertices: int = 1, max_vertices: int | None = None) -> st.SearchStrategy[ADMG]:
    """Generate maximal ancestral graphs."""
    return admgs(min_vertices=min_vertices, max_vertices=max_vertices).map(ADMG.to_mag)


def simple_mags(*, min_vertices: int = 1, max_vertices: int | None = None) -> st.SearchStrategy[ADMG]:
    """Generate MAGs in which no head has more than two vertices."""
    return admgs(min_vertices=min_vertices, max_vertices=max_vertices).map(simple_part)


def dags(*, min_vertices: int = 1, max_vertices: int | None = None) -> st.SearchStrategy[ADMG]:
    """Generate graphs whose edges are all directed."""
    return _graphs(*_bounds(min_vertices, max_vertices), (False,))


def bidirected_graphs(*, min_vertices: int = 1, max_vertices: int | None = None) -> st.SearchStrategy[ADMG]:
    """Generate graphs whose edges are all bidirected."""
    return _graphs(*_bounds(min_vertices, max_vertices), (True,))


def pags(*, min_vertices: int = 1, max_vertices: int | None = None) -> st.SearchStrategy[PAG]:
    """Generate the PAGs of Markov equivalence classes."""
    return admgs(min_vertices=min_vertices, max_vertices=max_vertices).map(ADMG.to_pag)


def equivalent_mags(graph: ADMG | PAG) -> st.SearchStrategy[ADMG]:
    """Generate the MAGs that are Markov equivalent to a graph. They shrink to `graph.to_mag()`."""
    return _walks(as_member(graph).to_mag())


@st.composite
def _walks(draw: st.DrawFn, mag: ADMG) -> ADMG:
    """Change one edge mark at a time, inside the class. That joins any two members (Zhang and Spirtes 2005)."""
    member, pag = mag.bits, pag_of(mag.bits)
    circles = sum(map(int.bit_count, pag.circles))
    if not circles:
        return mag
    forced = draw(st.integers(0, min(2 * circles, _MOST_FORCED_EDGES)))
    for choice in draw(st.lists(st.integers(0, circles - 1), min_size=forced)):
        if marks := list(changeable_marks(member, pag)):
            member = with_mark_changed(member, *marks[choice % len(marks)])
    return ADMG.from_bits(mag.ground, member.directed, member.bidirected)


def topological_orders(graph: ADMG) -> st.SearchStrategy[tuple[Vertex, ...]]:
    """Generate the orders in which each vertex comes after its parents. They shrink to `graph.topological_order()`."""
    return _orders(as_admg(graph))


@st.composite
def _orders(draw: st.DrawFn, graph: ADMG) -> tuple[Vertex, ...]:
    return ADMG(draw(st.permutations(graph.vertices)), graph.directed).topological_order()


def _grounds(vertices: Iterable[Vertex] | None, least: int, most: int | None, floor: int) -> st.SearchStrategy[Ground]:
    if vertices is None:
        return st.integers(*_bounds(least, most, floor)).map(lambda n: Ground(range(1, n + 1)))
    ground = Ground(vertices)
    if len(ground) < floor:
        raise InputError(f"a statement needs at least {floor} vertices, not {len(ground)}")
    return st.just(ground)


@st.composite
def _triples(draw: st.DrawFn, n: int, elementary: bool) -> Triple:
    rest = list(range(n))
    a, b = (rest.pop(draw(st.integers(0, len(rest) - 1))) for _ in range(2))
    unused, given, left, right = range(4)
    roles = {v: draw(st.integers(unused, given if elementary else right)) for v in rest} | {a: left, b: right}
    first, second, third = (mask_of(v for v in roles if roles[v] == role) for role in (left, right, given))
    return first, second, third


def statements(
    vertices: Iterable[Vertex] | None = None,
    *,
    min_vertices: int = 2,
    max_vertices: int | None = None,
    elementary: bool = False,
) -> st.SearchStrategy[CI]:
    """Generate statements A ⊥ B | C, with A and B not empty, about some of `vertices`, or else of 1..n."""
    return _grounds(vertices, min_vertices, max_vertices, 2).flatmap(
        lambda ground: _triples(len(ground), elementary).map(lambda triple: CI.from_bits(ground, *triple))
    )


def imsets(
    vertices: Iterable[Vertex] | None = None, *, min_vertices: int = 1, max_vertices: int | None = None
) -> st.SearchStrategy[Imset]:
    """Generate imsets on `vertices`, or else on 1..n.

    Many are signed sums of semi-elementary imsets, which pass the easy tests for being structural.
    """
    return _grounds(vertices, min_vertices, max_vertices, 0).flatmap(_imsets)


@st.composite
def _imsets(draw: st.DrawFn, ground: Ground) -> Imset:
    n = len(ground)
    if n >= 2 and draw(st.booleans()):
        terms = st.tuples(st.sampled_from([1, 2, 3, -1]), _triples(n, elementary=False))
        return Imset.from_bits(ground, imset_of(draw(st.lists(terms))))
    values = draw(st.lists(st.tuples(st.integers(0, 2**n - 1), st.integers(-3, 3) | st.integers())))
    return Imset([(ground.ordered(mask), value) for mask, value in values], ground.vertices)


def structural_imsets(
    vertices: Iterable[Vertex] | None = None, *, min_vertices: int = 1, max_vertices: int | None = None
) -> st.SearchStrategy[Imset]:
    """Generate structural imsets on `vertices`, or else on 1..n. From five vertices up, some are not combinatorial."""
    return _grounds(vertices, min_vertices, max_vertices, 0).flatmap(_structural_imsets)


@st.composite
def _structural_imsets(draw: st.DrawFn, ground: Ground) -> Imset:
    """Draw k·u as a sum, and divide."""
    n = len(ground)
    terms: list[tuple[int, Triple]] = []
    if n >= 5 and draw(st.integers(0, 2)) == 2:
        places = Ground(draw(st.permutations(range(1, n + 1))))
        terms = [(1, CI.parse(text).to_bits(places)) for text in _TWICE_HEMMECKE.split() if draw(_seldom_zero)]
    elif n >= 2:
        terms = draw(st.lists(st.tuples(st.integers(1, 3), _triples(n, True) | _triples(n, False))))
    values = imset_of(terms)
    common = gcd(*values.values()) or 1
    k = draw(st.sampled_from([k for k in range(1, common + 1) if common % k == 0]))
    return Imset.from_bits(ground, {mask: value // k for mask, value in values.items()})


st.register_type_strategy(ADMG, admgs())
st.register_type_strategy(PAG, pags())
st.register_type_strategy(Head, admgs().flatmap(lambda graph: st.sampled_from(graph.heads())))
st.register_type_strategy(CI, statements())
st.register_type_strategy(Term, st.builds(Term, st.integers(), statements()))
st.register_type_strategy(Imset, imsets())
