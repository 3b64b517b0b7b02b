"""The DAGs, the MAGs and the equivalence classes on one skeleton, as packed sets of parents.

A MAG is built along its first topological order. Each new vertex takes an ancestral part of its earlier neighbours
as parents, and the rest as siblings. Later vertices change neither the maximality nor the parametrizing sets of the
part already built, so both are settled on the way. `compiled` runs the same functions as machine code.
"""

from collections.abc import Sequence
from functools import cache

from imsets.bits import families
from imsets.bits.sets import image, mask_of, reach, subsets
from imsets.bits.skeletons import automorphisms, relabel, unpack

DAGS, MAGS, CLASSES = range(3)
NOTHING, STRUCTURAL, PERFECT = range(3)

# A MAG's rank is its number of bidirected edges, with this bit set if it is not simple.
NOT_SIMPLE = 64

_ATTEMPTS, _FIRST_STEPS = 16, 300

Edges = list[tuple[int, int]]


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


def span(last: int, within: int, parents: Sequence[int], siblings: Sequence[int]) -> int:
    """Return D ∪ pa(D), for the district D of `last` in an ancestral set."""
    district = reach(siblings, 1 << last, within)
    return district | image(parents, district)


def orient(
    skeleton: int, n: int, allowed: Sequence[int], bit_of: Sequence[int], kind: int
) -> dict[int, tuple[int, int]]:
    """Return the rank and the parents of graphs on a skeleton: each one at least once, up to relabelling.

    The keys are the parents again. For CLASSES they are the parametrizing triples, each with a MAG of least rank.
    """
    adjacent = unpack(skeleton, n)
    parents, siblings, above, before = [0] * n, [0] * n, [0] * n, [0] * n
    found: dict[int, tuple[int, int]] = {}
    # The vertices placed, the next with its parents, and the packed parents, triples and rank so far.
    stack = [(0, v, 0, 0, 0, 0) for v in range(n) if allowed[0] >> v & 1]
    steps = 0
    while stack:
        earlier, v, chosen, arrows, triples, rank = stack.pop()
        steps += 1
        if not steps & 0xFFFF:
            check_signals()
        placed, beside = earlier | 1 << v, adjacent[v] & earlier & ~chosen
        parents[v], above[v], before[v] = chosen, chosen | image(above, chosen), earlier
        for w in range(n):
            siblings[w] = siblings[w] & ~(1 << v) | (beside >> w & 1) << v
        siblings[v] = beside
        arrows |= chosen << 8 * v
        rank += beside.bit_count()

        # A set with v last is parametrizing iff it lies in v's span among the set's ancestors.
        near, own = span(v, placed, parents, siblings) & earlier, above[v] | 1 << v
        maximal, rest = True, near
        while rest and maximal:
            a = rest.bit_length() - 1
            rest ^= 1 << a
            with_a = own | above[a] | 1 << a
            maximal = bool(adjacent[v] >> a & 1) or not span(v, with_a, parents, siblings) >> a & 1
            others = rest if kind == CLASSES else 0
            while others:
                b = others.bit_length() - 1
                others ^= 1 << b
                both = 1 << a | 1 << b
                if not both & ~adjacent[v] or not both & ~span(v, with_a | above[b] | 1 << b, parents, siblings):
                    triples |= bit_of[both | 1 << v]
                    if not both & (above[a] | above[b] | above[v]):
                        rank |= NOT_SIMPLE  # a head of three; any larger head grows out of one
        if not maximal:
            continue

        if placed == (1 << n) - 1:
            key = triples if kind == CLASSES else arrows
            if key not in found or rank < found[key][0]:
                found[key] = rank, arrows
        recent = -1  # w was not ready when a greater vertex was placed, so it has a parent among these
        for w in range(n - 1, -1, -1):
            if placed >> w & 1:
                recent &= ~before[w]
            elif allowed[placed] >> w & 1:
                chosen = neighbours = adjacent[w] & placed
                while True:
                    if (chosen & recent or placed < 1 << w) and not image(above, chosen) & neighbours & ~chosen:
                        stack.append((placed, w, chosen, arrows, triples, rank))
                    if not chosen or kind == DAGS:
                        break
                    chosen = chosen - 1 & neighbours
    return found


def classes(
    skeleton: int, n: int, allowed: Sequence[int], bit_of: Sequence[int], symmetries: Sequence[Sequence[int]]
) -> list[tuple[int, int]]:
    """Return the rank and the parents of one MAG of least rank in each class, up to relabelling.

    `symmetries` has each automorphism as a relation: the set of the one vertex to which it takes v.
    """
    found = orient(skeleton, n, allowed, bit_of, CLASSES)
    sets = [mask for mask in range(1 << n) if bit_of[mask]]
    kept = []
    for triples, best in found.items():
        if best[0] >= 0:
            for index in range(len(symmetries)):
                moved, rest = 0, triples
                while rest:
                    place = rest.bit_length() - 1
                    rest ^= 1 << place
                    moved |= bit_of[image(symmetries[index], sets[place])]
                if moved != triples and moved in found and found[moved][0] >= 0:
                    if found[moved][0] < best[0]:
                        best = found[moved]
                    found[moved] = -1, 0  # counted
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


def search_cover(skeleton: int, arrows: int, has: Sequence[int]) -> int:
    """Try to write u_G as a sum of m-separations, and return what that proves: NOTHING, STRUCTURAL or PERFECT.

    It is PERFECT, in category (i), if the semi-graphoid closure of the sum holds every m-separation. A search is
    either short or very long, so it is cut short and tried again under other labels.
    """
    n, seed, steps, proved = len(has), 1, _FIRST_STEPS, NOTHING
    for _ in range(_ATTEMPTS):
        directed, bidirected = edges_of(skeleton, arrows, n)
        missing = families.missing_sets(directed, bidirected, has)
        separations = families.separations(directed, bidirected, unpack(skeleton, n), has, has)
        model = [missing ^ missing] * (n * n)
        for a, b, top in families.exact_cover(missing, separations, has, steps):
            model[a * n + b] = model[b * n + a] = (has[0] >> 1 & 1) << top  # a 1 that is as wide as a family
            proved = STRUCTURAL
        families.close(model, has)
        if model == separations:
            return PERFECT
        if proved == NOTHING:
            steps += steps // 3
        names = list(range(n))
        for v in range(1, n):
            seed = seed * 48271 % (2**31 - 1)
            names[v], names[seed % (v + 1)] = names[seed % (v + 1)], names[v]
        skeleton, arrows = relabel(skeleton, names), relabel(arrows, names)
    return proved
