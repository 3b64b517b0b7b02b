"""A short search for a proof that a small MAG is in category (i). `compiled` runs it as machine code.

It writes u_G as a sum of m-separations, by covering the missing sets exactly with their intervals. If the
semi-graphoid closure of that sum holds every m-separation, then u_G represents them all.
"""

from collections.abc import Sequence
from enum import IntEnum

from imsets.bits import families
from imsets.bits.orientations import edges_of
from imsets.bits.skeletons import relabel, unpack

_ATTEMPTS, _FIRST_STEPS = 16, 300


class Proved(IntEnum):
    """What a search for a cover has shown about u_G."""

    NOTHING = 0
    STRUCTURAL = 1
    PERFECT = 2


def cover_once(skeleton: int, arrows: int, has: Sequence[int], steps: int) -> Proved:
    """Look for one cover, for at most so many steps."""
    n = len(has)
    directed, bidirected = edges_of(skeleton, arrows, n)
    missing = families.missing_sets(directed, bidirected, has)
    separations = families.separations(directed, bidirected, unpack(skeleton, n), has, has)
    cover = families.exact_cover(missing, separations, has, steps)
    model, one = [missing ^ missing] * (n * n), has[0] >> 1 & 1  # a 0 and a 1 that are as wide as a family
    for a, b, top in cover:
        model[a * n + b] = model[b * n + a] = one << top
    families.close(model, has)
    if model == separations:
        return Proved.PERFECT
    return Proved.STRUCTURAL if cover else Proved.NOTHING


def shuffled(n: int, seed: int) -> tuple[list[int], int]:
    """Return a permutation and the next seed, by Lehmer's generator, which compiled and plain code run alike."""
    names = list(range(n))
    for v in range(1, n):
        seed = seed * 48271 % (2**31 - 1)
        names[v], names[seed % (v + 1)] = names[seed % (v + 1)], names[v]
    return names, seed


def search_cover(skeleton: int, arrows: int, has: Sequence[int]) -> Proved:
    """A search is either short or very long, so cut it short, and try again under other labels."""
    best, steps, seed = Proved.NOTHING, _FIRST_STEPS, 1
    for _ in range(_ATTEMPTS):
        proved = cover_once(skeleton, arrows, has, steps)
        if proved == Proved.PERFECT:
            return proved
        if proved == Proved.STRUCTURAL:
            best = proved
        if best == Proved.NOTHING:
            steps += steps // 3
        names, seed = shuffled(len(has), seed)
        skeleton, arrows = relabel(skeleton, names), relabel(arrows, names)
    return best
