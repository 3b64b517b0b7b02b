"""The semi-graphoid closure of a few elementary statements, with the step that gave each one.

A step exchanges a⊥b|C and a⊥c|bC for a⊥c|C and a⊥b|cC. The two pairs have the same sum of imsets.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from imsets.bits.models import Elementary
from imsets.runtime.limits import MAX_CONE_VERTICES, Deadline, require_items

MAX_SPARSE_CLOSURE = 2**16
"""On many vertices nothing else bounds a closure, and it can only be counted by building it."""


class Exchange(NamedTuple):
    """The premises a⊥b|C and a⊥c|bC of a step, and its other conclusion."""

    lower: Elementary
    upper: Elementary
    twin: Elementary


Origins = dict[Elementary, Exchange | None]
"""Each statement of a closure, after those that it comes from. A premise has the origin None."""


def derivations(
    premises: Iterable[Elementary], deadline: Deadline, goals: Iterable[Elementary] | None = None
) -> Origins:
    """Close the premises breadth first, and stop early once all the goals are reached."""
    origins: Origins = dict.fromkeys(premises)
    partners = defaultdict(set)  # a step never makes a new pair
    for a, b, _ in origins:
        partners[a].add(b)
        partners[b].add(a)
    queue = list(origins)
    many_vertices = any(top >> MAX_CONE_VERTICES for _, _, top in queue)
    pending = None if goals is None else list(goals)
    for x, y, top in queue:
        while pending and pending[-1] in origins:
            pending.pop()
        if pending == []:
            break
        deadline.check()
        if many_vertices:
            require_items(len(queue), "statements in the closure", "derive() just what you need", MAX_SPARSE_CLOSURE)
        for a, known in ((x, y), (y, x)):
            for other in partners[a]:
                b, c, whole = (other, known, top) if top >> other & 1 else (known, other, top | 1 << other)
                ab, ac = (a, b) if a > b else (b, a), (a, c) if a > c else (c, a)
                lower, upper = (*ab, whole ^ 1 << c), (*ac, whole)
                if b != c and lower in origins and upper in origins:
                    first, second = (*ac, whole ^ 1 << b), (*ab, whole)
                    for new, twin in ((first, second), (second, first)):
                        if new not in origins:
                            origins[new] = Exchange(lower, upper, twin)
                            queue.append(new)
    return origins


def repay(weights: dict[Elementary, int], origins: Origins) -> dict[Elementary, int]:
    """Rewrite a signed sum, keeping its imset, so that no derived statement has a negative weight."""
    total = defaultdict(int, weights)
    for statement, step in reversed(origins.items()):
        if step and (debt := -total.get(statement, 0)) > 0:
            total[statement] = 0
            total[step.twin] += debt
            total[step.lower] -= debt
            total[step.upper] -= debt
    return total
