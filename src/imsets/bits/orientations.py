"""The DAGs, the MAGs and the equivalence classes on one skeleton, as packed sets of parents.

A MAG is built along its first topological order. Each new vertex takes an ancestral part of its earlier neighbours
as parents, and the rest as siblings. Later vertices change neither the maximality nor the parametrizing sets of the
part already built, so both are settled on the way. `compiled` runs the same functions as machine code.
"""

from collections.abc import Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple

from imsets.bits.sets import image, mask_of, subsets
from imsets.bits.skeletons import automorphisms, related_to_any, star, unpack

Edges = list[tuple[int, int]]

Ranked = tuple[int, int]
"""A MAG's rank and its packed parents. The rank is its number of bidirected edges, plus NOT_SIMPLE if it is not."""

NOT_SIMPLE = 64


class Listing(Enum):
    """What to list on a skeleton."""

    DAGS = 0
    MAGS = 1
    CLASSES = 2


def check_signals() -> None:
    """Python does this by itself. Compiled code must stop to look for Ctrl-C."""


@cache
def triple_bits(n: int) -> list[int]:
    """Give each set of three vertices a bit of its own, so that a family of them fits a machine word."""
    triples = [mask for mask in range(1 << n) if mask.bit_count() == 3]
    return [1 << triples.index(mask) if mask in triples else 0 for mask in range(1 << n)]


def next_vertices(skeleton: int, n: int) -> list[int]:
    """Return, for each set of placed vertices, those that may come next in a first topological order.

    Up to relabelling, the next vertex is the least in its orbit under the automorphisms that fix the placed ones.
    And a vertex can be passed over only if it may still get a parent.
    """
    lowered: dict[int, int] = {}
    for names in automorphisms(skeleton, n):
        fixed = mask_of(v for v in range(n) if names[v] == v)
        lowered[fixed] = lowered.get(fixed, 0) | mask_of(v for v in range(n) if names[v] < v)
    adjacent, allowed = unpack(skeleton, n), []
    for waiting in reversed(range(1 << n)):
        last = next((v for v in range(n) if waiting >> v & 1 and not adjacent[v] & waiting), n)
        allowed.append(waiting & (2 << last) - 1)
    for fixed, vertices in lowered.items():
        for placed in subsets(fixed):
            allowed[placed] &= ~vertices
    return allowed


class Prefix(NamedTuple):
    """The part of a MAG on the first vertices of its order. It never changes, and its relations are packed."""

    placed: int
    parents: int
    siblings: int
    above: int
    """The proper ancestors of each vertex."""
    earlier: int
    """The vertices that were placed before each vertex."""
    triples: int
    """The parametrizing sets of three vertices, as `triple_bits`. Only a listing of classes fills these in."""
    large_heads: int
    """Those of them that are heads. Any larger head grows out of one."""


def extended(prefix: Prefix, v: int, parents: int, siblings: int) -> Prefix:
    """Place v next, with these parents and siblings."""
    return Prefix(
        prefix.placed | 1 << v,
        prefix.parents | parents << 8 * v,
        prefix.siblings | star(v, siblings),
        prefix.above | (parents | related_to_any(prefix.above, parents)) << 8 * v,
        prefix.earlier | prefix.placed << 8 * v,
        prefix.triples,
        prefix.large_heads,
    )


def span(prefix: Prefix, last: int, ancestral: int) -> int:
    """Return D ∪ pa(D), for the district D of `last` in an ancestral set."""
    district = frontier = 1 << last
    while frontier:
        frontier = related_to_any(prefix.siblings, frontier) & ancestral & ~district
        district |= frontier
    return district | related_to_any(prefix.parents, district)


def is_parametrizing(prefix: Prefix, last: int, others: int) -> bool:
    """A set is parametrizing iff it lies in the span of its last vertex among its ancestors."""
    vertices = others | 1 << last
    return not others & ~span(prefix, last, vertices | related_to_any(prefix.above, vertices))


def is_maximal_at(prefix: Prefix, last: int, strangers: int) -> bool:
    """Say whether `last` makes a parametrizing pair with none of some vertices that are not adjacent to it."""
    while strangers:
        a = strangers.bit_length() - 1
        strangers ^= 1 << a
        if is_parametrizing(prefix, last, 1 << a):
            return False
    return True


def with_triples_at(prefix: Prefix, last: int, near: int, neighbours: int, bit_of: Sequence[int]) -> Prefix:
    """Add the parametrizing triples that `last` makes with two vertices of `near`."""
    triples, large_heads = prefix.triples, prefix.large_heads
    while near:
        a = near.bit_length() - 1
        near = partners = near ^ 1 << a
        while partners:
            b = partners.bit_length() - 1
            partners ^= 1 << b
            both, triple = 1 << a | 1 << b, 1 << a | 1 << b | 1 << last
            if not both & ~neighbours or is_parametrizing(prefix, last, both):
                triples |= bit_of[triple]
                if not triple & related_to_any(prefix.above, triple):
                    large_heads |= bit_of[triple]
    return Prefix(prefix.placed, prefix.parents, prefix.siblings, prefix.above, prefix.earlier, triples, large_heads)


def may_follow(prefix: Prefix, v: int, parents: int, siblings: int) -> bool:
    """Say whether v keeps the graph ancestral, and the order its first topological one.

    If a greater vertex was placed already, then v was not ready at that time, so it has a parent from then or later.
    """
    greater = prefix.placed >> v << v
    if greater and not parents & ~related_to_any(prefix.earlier, greater):
        return False
    return not siblings & related_to_any(prefix.above, parents)


def push_extensions(
    stack: list[Prefix], prefix: Prefix, v: int, neighbours: int, bit_of: Sequence[int], listing: Listing
) -> None:
    """Add each MAG that places v next, with a part of its placed neighbours as parents and the rest as siblings."""
    parents = neighbours
    while True:
        if may_follow(prefix, v, parents, neighbours ^ parents):
            longer = extended(prefix, v, parents, neighbours ^ parents)
            near = span(longer, v, longer.placed) ^ 1 << v  # no other vertex is in a parametrizing set with v
            if is_maximal_at(longer, v, near & ~neighbours):
                if listing == Listing.CLASSES:
                    longer = with_triples_at(longer, v, near, neighbours, bit_of)
                stack.append(longer)
        if not parents or listing == Listing.DAGS:
            return
        parents = parents - 1 & neighbours


def orient(skeleton: int, n: int, allowed: Sequence[int], bit_of: Sequence[int], listing: Listing) -> dict[int, Ranked]:
    """Return the graphs on a skeleton: each one at least once, up to relabelling. `allowed` is from `next_vertices`.

    The keys are the packed parents. For classes they are the parametrizing triples, each with a MAG of least rank.
    """
    found: dict[int, Ranked] = {}
    stack, steps = [Prefix(0, 0, 0, 0, 0, 0, 0)], 0
    while stack:
        prefix = stack.pop()
        steps += 1
        if not steps & 0xFFFF:
            check_signals()
        if prefix.placed == (1 << n) - 1:
            key = prefix.triples if listing == Listing.CLASSES else prefix.parents
            rank = prefix.siblings.bit_count() // 2 + (NOT_SIMPLE if prefix.large_heads else 0)
            if key not in found or rank < found[key][0]:
                found[key] = rank, prefix.parents
        ready = allowed[prefix.placed]
        while ready:
            # The order in which vertices are tried picks the MAG that stands for each class in a saved census.
            v = ready.bit_length() - 1 if prefix.placed else (ready & -ready).bit_length() - 1
            ready ^= 1 << v
            push_extensions(stack, prefix, v, related_to_any(skeleton, 1 << v) & prefix.placed, bit_of, listing)
    return found


def moved_triples(triples: int, symmetry: Sequence[int], sets: Sequence[int], bit_of: Sequence[int]) -> int:
    """Relabel a family of triples. `sets` has the triple that each bit stands for."""
    moved = 0
    while triples:
        place = triples.bit_length() - 1
        triples ^= 1 << place
        moved |= bit_of[image(symmetry, sets[place])]
    return moved


def classes(
    skeleton: int, n: int, allowed: Sequence[int], bit_of: Sequence[int], symmetries: Sequence[Sequence[int]]
) -> list[Ranked]:
    """Return one MAG of least rank in each class, up to relabelling.

    `symmetries` has each automorphism as a relation: the set of the one vertex to which it takes v.
    """
    found = orient(skeleton, n, allowed, bit_of, Listing.CLASSES)
    sets = [mask for mask in range(1 << n) if bit_of[mask]]
    copies: dict[int, bool] = {}  # the relabellings of the classes that are kept
    kept = []
    for triples, best in found.items():
        if triples not in copies:
            for index in range(len(symmetries)):
                moved = moved_triples(triples, symmetries[index], sets, bit_of)
                if moved != triples and moved in found:
                    copies[moved] = True
                    if found[moved][0] < best[0]:
                        best = found[moved]
            kept.append(best)
    return kept


def edges_of(skeleton: int, arrows: int, n: int) -> tuple[Edges, Edges]:
    """Return the directed edges, in topological order of tails, and the bidirected edges."""
    directed, bidirected = [(0, 0)] * 0, [(0, 0)] * 0
    waiting = (1 << n) - 1
    while waiting:
        for a in range(n):
            if waiting >> a & 1 and not arrows >> 8 * a & waiting:
                waiting ^= 1 << a
                others = skeleton >> 8 * a & waiting
                while others:
                    b = others.bit_length() - 1
                    others ^= 1 << b
                    if arrows >> 8 * b + a & 1:
                        directed.append((a, b))
                    else:
                        bidirected.append((a, b))
    return directed, bidirected
