"""Seeded random graphs on the vertices 1..n, whose labels are not in topological order.

Each starts from n·degree/2 random edges that follow a random order. The same `seed` gives the same graph; it may
also be a `random.Random` to draw from, or None for a new graph each time.
"""

import math
import random
from numbers import Real

from imsets.algebra.imset import as_integer
from imsets.algebra.labels import Ground
from imsets.bits.graph import BitGraph
from imsets.bits.sets import members
from imsets.errors import InputError
from imsets.graphs.values import ADMG
from imsets.runtime.limits import require_items, require_vertices

Seed = int | random.Random | None

MAX_RANDOM_VERTICES = 50_000


def as_count(value: object, what: str) -> int:
    count = as_integer(value, what)
    if count < 0:
        raise InputError(f"{what} must be 0 or more, not {count}")
    return count


def random_admg(n: int, *, degree: float = 3, directed: float = 0.5, seed: Seed = None) -> ADMG:
    """Return an ADMG of average degree `degree` (at most n − 1), each edge directed with probability `directed`.

    >>> g = random_admg(10, degree=3, seed=1)
    >>> len(g.directed + g.bidirected), g == random_admg(10, degree=3, seed=1)
    (15, True)
    """
    n = as_count(n, "the number of vertices")
    if not (isinstance(degree, Real) and float(degree) >= 0):
        raise InputError(f"degree must be a number, 0 or more, not {degree!r}")
    if not (isinstance(directed, Real) and 0 <= float(directed) <= 1):
        raise InputError(f"directed must be a probability, from 0 to 1, not {directed!r}")
    require_vertices(n, MAX_RANDOM_VERTICES, "a random graph", "ask for fewer")
    edges = round(n * min(degree, n - 1) / 2)
    require_items(edges, "edges", "ask for a lower degree")
    if not isinstance(seed, random.Random):
        seed = random.Random(None if seed is None else as_integer(seed, "the seed"))
    source = seed
    order = source.sample(range(n), n)

    def pairs(count: int) -> list[tuple[int, int]]:
        # The pair a < b has the number C(b, 2) + a.
        numbered = ((k, (1 + math.isqrt(1 + 8 * k)) // 2) for k in source.sample(range(math.comb(n, 2)), count))
        return [(order[k - math.comb(b, 2)], order[b]) for k, b in numbered]

    arrows = sum(source.random() < directed for _ in range(edges))
    return ADMG.from_bits(Ground(range(1, n + 1)), pairs(arrows), pairs(edges - arrows))


def random_dag(n: int, *, degree: float = 3, seed: Seed = None) -> ADMG:
    """Return a DAG of average degree `degree`.

    >>> random_dag(10, seed=1).is_dag()
    True
    """
    return random_admg(n, degree=degree, directed=1, seed=seed)


def random_mag(n: int, *, degree: float = 3, directed: float = 0.5, seed: Seed = None) -> ADMG:
    """Return the MAG projection of `random_admg`. The projection can add edges.

    >>> random_mag(10, seed=1).is_mag()
    True
    """
    return random_admg(n, degree=degree, directed=directed, seed=seed).to_mag()


def random_simple_mag(n: int, *, degree: float = 3, directed: float = 0.5, seed: Seed = None) -> ADMG:
    """Return `random_mag` without the bidirected edges that would make a head of three vertices.

    >>> random_simple_mag(10, seed=1).is_simple()
    True
    """
    return simple_part(random_admg(n, degree=degree, directed=directed, seed=seed))


def simple_part(graph: ADMG) -> ADMG:
    """Keep each bidirected edge in turn unless it makes a head of three, and project. A simple MAG stays as it is."""
    bits = BitGraph(graph.bits.n, graph.bits.directed, ())
    kept, earlier = [], 0
    for last in bits.order:
        earlier |= 1 << last
        for other in members(graph.bits.siblings[last] & earlier):
            before = bits.siblings[last], bits.siblings[other]
            bits.siblings[last] |= 1 << other
            bits.siblings[other] |= 1 << last
            if any(head.bit_count() > 2 for head, _, _ in bits.heads_at(last, earlier)):
                bits.siblings[last], bits.siblings[other] = before
            else:
                kept.append((other, last))
    return ADMG.from_bits(graph.ground, bits.directed, kept).to_mag()
