"""Graphs that many tests use."""

from imsets import ADMG


def cycle(n):
    return ADMG(bidirected=[(v, v % n + 1) for v in range(1, n + 1)])


TALK = ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4")
CHORDED = ADMG(bidirected=[*cycle(6).bidirected, (1, 4)])
LADDER = ADMG.parse("1 <-> 2, 1 <-> 3, 1 <-> 4, 2 <-> 5, 2 <-> 6, 3 <-> 5, 4 <-> 6, 7")
