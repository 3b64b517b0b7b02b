"""The semi-graphoid rule on single statements, and the closure of a few with the step that gave each one.

A step *exchanges* a⊥b|C and a⊥c|bC, which are each other's *mates*, for a⊥c|C and a⊥b|cC. The two pairs have the same
sum of imsets. `families.close` takes such steps for every C at once.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from imsets.bits.models import Elementary
from imsets.runtime.limits import MAX_CONE_VERTICES, check_time, require_items

MAX_SPARSE_CLOSURE = 2**16
"""On many vertices nothing else bounds a closure, and it can only be counted by building it."""


def mates(statement: Elementary, partners: Callable[[int], Iterable[int]]) -> Iterator[Elementary]:
    """Yield the statements about a and one of its partners c that can be exchanged together with one about a and b."""
    x, y, top = statement
    for a, b in (x, y), (y, x):
        for c in partners(a):
            if c != a and c != b:
                its_top = top ^ 1 << b if top >> c & 1 else top | 1 << c
                yield Elementary(a, c, its_top) if a > c else Elementary(c, a, its_top)


def exchanged(one: Elementary, mate: Elementary) -> tuple[Elementary, Elementary]:
    """Return the two statements that have the same sum. Each gains or loses the vertex that only the other is about."""
    return (
        Elementary(one.a, one.b, one.top ^ mate.pair & ~one.pair),
        Elementary(mate.a, mate.b, mate.top ^ one.pair & ~mate.pair),
    )


class Exchange(NamedTuple):
    """The two premises of a step, and its other conclusion."""

    one: Elementary
    mate: Elementary
    twin: Elementary


Origins = dict[Elementary, Exchange | None]
"""Each statement of a closure, after those that it comes from. A premise has the origin None."""


def derivations(
    premises: Iterable[Elementary], goals: Iterable[Elementary] | None = None, most: float = math.inf
) -> Origins:
    """Close the premises breadth first, and stop early once all the goals are reached, or so many statements."""
    origins: Origins = dict.fromkeys(premises)
    partners = defaultdict(set)  # a step never makes a new pair
    for a, b, _ in origins:
        partners[a].add(b)
        partners[b].add(a)
    queue = list(origins)
    many_vertices = any(top >> MAX_CONE_VERTICES for _, _, top in queue)
    pending = None if goals is None else list(goals)
    for statement in queue:
        while pending and pending[-1] in origins:
            pending.pop()
        if pending == [] or len(queue) > most:
            break
        check_time()
        if many_vertices:
            require_items(len(queue), "statements in the closure", "derive() just what you need", MAX_SPARSE_CLOSURE)
        for mate in mates(statement, partners.__getitem__):
            if mate in origins:
                conclusions = exchanged(statement, mate)
                for new, twin in conclusions, conclusions[::-1]:
                    if new not in origins:
                        origins[new] = Exchange(statement, mate, twin)
                        queue.append(new)
    return origins


def repay(weights: dict[Elementary, int], origins: Origins) -> dict[Elementary, int]:
    """Rewrite a signed sum, keeping its imset, so that no derived statement has a negative weight."""
    total = defaultdict(int, weights)
    for statement, step in reversed(origins.items()):
        if step and (debt := -total.get(statement, 0)) > 0:
            total[statement] = 0
            total[step.twin] += debt
            total[step.one] -= debt
            total[step.mate] -= debt
    return total
