"""Graphs that many tests use."""

from imsets import ADMG


def cycle(n):
    return ADMG(bidirected=[(v, v % n + 1) for v in range(1, n + 1)])


TALK = ADMG.parse("1 -> 2 -> 4, 2 <-> 3 <-> 4")
# In category (ii), which no margin can show, and its one piece has 20 vertices.
OUT_OF_REACH = ADMG(directed=[(v, 1) for v in range(6, 21)], bidirected=cycle(5).bidirected)
CHORDED = ADMG(bidirected=[*cycle(6).bidirected, (1, 4)])
