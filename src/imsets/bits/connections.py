"""Why two sets are m-connected, and what separates them. Both searches visit each vertex at most twice.

A walk is *open* given C if its colliders are in C and no other inner vertex is. There is one between two sets iff
they are not m-separated by C. Unlike a path it may repeat a vertex, as when it goes down to a descendant in C and back.

The minimal separator follows van der Zander, Liśkiewicz and Textor (2019), "Separators and adjustment sets in causal
graphs": start from all the ancestors, keep those that the first set reaches, and of these those that the second does.
"""

from collections import deque
from typing import NamedTuple

from imsets.bits.graph import BitGraph
from imsets.bits.sets import image, members


class Visit(NamedTuple):
    """A place on a walk: the vertex, and the edge that led to it, as "->", "<->" or "<-", or "" at the start."""

    vertex: int
    arrow: str


def open_walk(graph: BitGraph, left: int, right: int, given: int) -> list[Visit]:
    """Return a shortest open walk from `left` to `right`, or [] if they are m-separated."""
    came_from: dict[Visit, Visit | None] = {Visit(v, ""): None for v in members(left)}
    waiting = deque(came_from)
    entered = climbed = left  # the vertices reached through an arrowhead, and through a tail
    while waiting:
        here = waiting.popleft()
        v, is_given = here.vertex, bool(given >> here.vertex & 1)
        if right >> v & 1:
            walk = [here]
            while before := came_from[walk[-1]]:
                walk.append(before)
            return walk[::-1]
        # To leave by a tail makes v a non-collider. To leave against an arrowhead makes it one iff it came by a tail.
        may_descend, may_rise = not is_given, is_given == here.arrow.endswith(">")
        children = graph.children[v] & ~entered if may_descend else 0
        siblings = graph.siblings[v] & ~entered & ~children if may_rise else 0
        parents = graph.parents[v] & ~climbed if may_rise else 0
        entered, climbed = entered | children | siblings, climbed | parents
        for arrow, targets in ("->", children), ("<->", siblings), ("<-", parents):
            for w in members(targets):
                came_from[Visit(w, arrow)] = here
                waiting.append(Visit(w, arrow))
    return []


def _reached(graph: BitGraph, start: int, ancestral: int, blockers: int) -> int:
    """Return the ends of the walks from `start` in an ancestral set that pass a blocker only as a collider."""
    reached = 0
    passing = new_passing = rising = new_rising = start  # may be left by a tail, and against an arrowhead
    while new_passing | new_rising:
        arrived = (image(graph.children, new_passing) | image(graph.siblings, new_rising)) & ancestral
        reached |= arrived | image(graph.parents, new_rising)
        new_passing = reached & ~blockers & ~passing
        new_rising = (new_passing | arrived) & ~rising
        passing, rising = passing | new_passing, rising | new_rising
    return reached


def minimal_separator(graph: BitGraph, left: int, right: int, given: int, among: int) -> int | None:
    """Return a minimal set that m-separates the sides, holds `given` and takes the rest from `among`, or None."""
    ancestral = graph.ancestors(left | right | given)
    candidates = ancestral & among & ~(left | right) | given
    from_left = _reached(graph, left, ancestral, candidates)
    if from_left & right:
        return None
    candidates &= from_left | given
    return candidates & _reached(graph, right, ancestral, candidates) | given
