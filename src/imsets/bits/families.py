"""Questions about all subsets at once, on few vertices.

`has[v]` is the family of the sets that contain v. A *model* is a list of n² families: entries a·n + b and b·n + a
hold the *top* sets abC of its elementary statements a ⊥ b | C.
"""

from collections.abc import Sequence
from functools import cache

Edges = Sequence[tuple[int, int]]


@cache
def containing(n: int) -> tuple[int, ...]:
    """Return `has`: for each vertex, the family of the sets that contain it."""
    if n == 0:
        return ()
    half = 1 << n - 1
    return (*(family | family << half for family in containing(n - 1)), ((1 << half) - 1) << half)


@cache
def repeated(n: int) -> tuple[int, ...]:
    """Return `has` laid end to end. On few vertices that is faster, as Python pays by the operation, not the bit."""
    return containing(n + 3)[:n] if n <= 9 else containing(n)


def interval(a: int, b: int, top: int, has: Sequence[int]) -> int:
    """Return the family of the sets between {a, b} and `top`."""
    family = has[a] & has[b]
    for v in range(len(has)):
        if not top >> v & 1:
            family ^= family & has[v]
    return family


def missing_sets(directed: Edges, bidirected: Edges, has: Sequence[int]) -> int:
    """Return the non-empty sets that are not parametrizing. The directed edges come in topological order of tails.

    S is parametrizing iff it lies in D ∪ pa(D), for the district D in an(S) of one barren vertex of S.
    """
    n = len(has)
    above = [family ^ family for family in has]  # v is a proper ancestor of S
    for index in range(len(directed) - 1, -1, -1):
        a, b = directed[index]
        above[a] |= above[b] | has[b]
    ancestor, district = list(has), list(has)
    seeded = has[0] ^ has[0]
    for v in range(n):
        ancestor[v] |= above[v]
        district[v] &= ~(above[v] | seeded)
        seeded |= district[v]
    growing = True
    while growing:
        growing = False
        for a, b in bidirected:
            joined = (district[a] ^ district[b]) & ancestor[a] & ancestor[b]
            if joined:
                district[a] |= joined
                district[b] |= joined
                growing = True
    for a, b in directed:
        district[a] |= district[b]  # in this order, b's entry does not yet count b's children
    missing = has[0] ^ has[0]
    for v in range(n):
        missing |= has[v] & ~district[v]
    return missing


def connected_given(rising: list[int], directed: Edges, bidirected: Edges, has: Sequence[int]) -> list[int]:
    """Return for each v the sets C without v that leave it m-connected to a source.

    `rising[v]` holds the C for which an open walk may leave v against an arrowhead. It starts as those for which v
    is the source, and grows in place.
    """
    n = len(has)
    lacks = [has[v] >> (1 << v) for v in range(n)]
    entered = [has[0] ^ has[0]] * n  # an open walk ends at v with an arrowhead
    growing = True
    while growing:
        for index in range(len(directed) - 1, -1, -1):
            a, b = directed[index]
            rising[a] |= rising[b] & lacks[a]
        for a, b in bidirected:
            entered[a] |= rising[b]
            entered[b] |= rising[a]
        for a, b in directed:
            entered[b] |= (rising[a] | entered[a]) & lacks[a]
        growing = False
        for v in range(n):
            opened = rising[v] | entered[v] & has[v]
            if opened != rising[v]:
                rising[v] = opened
                growing = True
    return [(rising[v] | entered[v]) & lacks[v] for v in range(n)]


def separations(
    directed: Edges, bidirected: Edges, adjacent: Sequence[int], has: Sequence[int], repeated: Sequence[int]
) -> list[int]:
    """Return the model of all elementary m-separations. `adjacent[v]` is the set of v's neighbours.

    `repeated` is `has`, with each family laid end to end some number of times. That many sources walk at once.
    """
    n = len(has)
    nothing, lanes = has[0] ^ has[0], repeated[0].bit_length() >> n
    model = [nothing] * (n * n)
    needed = [a for a in range(n) if ~adjacent[a] & (1 << a) - 1]
    for first in range(0, len(needed), lanes):
        sources, rising = needed[first : first + lanes], [nothing] * n
        for lane, a in enumerate(sources):
            rising[a] = has[a] >> (1 << a) << (lane << n)
        connected = connected_given(rising, directed, bidirected, repeated)
        for lane, a in enumerate(sources):
            for b in range(a):
                if not adjacent[a] >> b & 1:
                    tops = connected[b] >> (lane << n) << (1 << a | 1 << b)
                    model[a * n + b] = model[b * n + a] = has[a] & has[b] & ~tops
    return model


def intervals_inside(family: int, has: Sequence[int]) -> list[int]:
    """Return the model of the statements a ⊥ b | C whose interval [ab, abC] lies inside the family."""
    n = len(has)
    model = [family ^ family] * (n * n)
    for a in range(n):
        for b in range(a):
            tops = family & has[a] & has[b]
            for v in range(n):
                if v != a and v != b:
                    tops &= ~has[v] | tops << (1 << v)
            model[a * n + b] = model[b * n + a] = tops
    return model


def close(model: list[int], has: Sequence[int]) -> None:
    """Close a model, in place, under the rule that a⊥b|C and a⊥c|bC give a⊥c|C and a⊥b|cC."""
    n = len(has)
    steps = [(0, 0, 0)] * 0
    for a in range(n):
        partners = [0] * 0
        for b in range(n):
            if model[a * n + b]:
                for c in partners:
                    steps.append((a, b, c))
                    steps.append((a, c, b))
                partners.append(b)
    growing = True
    while growing:
        growing = False
        for a, b, c in steps:
            ab, ac = model[a * n + b], model[a * n + c]
            tops = ab << (1 << c) & ac & has[c]
            if tops:
                more_ab, more_ac = ab | tops, ac | tops >> (1 << b)
                if more_ab != ab or more_ac != ac:
                    model[a * n + b] = model[b * n + a] = more_ab
                    model[a * n + c] = model[c * n + a] = more_ac
                    growing = True


def exact_cover(
    family: int, model: Sequence[int], has: Sequence[int], budget: int, backwards: bool = True
) -> list[tuple[int, int, int]]:
    """Split a non-empty family into the intervals of statements (a, b, top) of a model.

    The last uncovered set is maximal, so it is the top of one of them: backtrack on which. An empty result means
    that there is no cover, or that `budget` steps did not find one.
    """
    n = len(has)
    pairs = [(a, b) for a in range(n) for b in range(a) if model[a * n + b]]
    if backwards:  # last vertices first, like the sets, which as a rule backtracks a quarter as much
        pairs.reverse()
    chosen = [(0, 0)] * 0  # the place in `pairs`, and the top
    start = 0
    while family and budget:
        budget -= 1
        top = family.bit_length() - 1
        for place in range(start, len(pairs)):
            a, b = pairs[place]
            if model[a * n + b] >> top & 1 and family >> (1 << a | 1 << b) & 1:
                covered = interval(a, b, top, has)
                if covered & family == covered:
                    family ^= covered
                    chosen.append((place, top))
                    start = 0
                    break
        else:
            if not chosen:
                break
            place, top = chosen.pop()
            family |= interval(pairs[place][0], pairs[place][1], top, has)
            start = place + 1
    return [(pairs[place][0], pairs[place][1], top) for place, top in chosen if not family]
