"""A search over orders for a first DAG: each vertex in turn moves to its best place, as in BOSS (Andrews et al., 2023).

A vertex has three lists of parents: those it has now, those it would have on the other side of the moving vertex,
and a trial list. A list is searched again only if the moving vertex leaves it or improves it.
"""

import numpy as np

from imsets.learning.arrays import ByteMatrix, Floats, IntegerMatrix, Integers
from imsets.learning.search.kernel.costs import Costs, cost_given
from imsets.learning.structs import Struct, constants, inner

MAX_SWEEPS = 20
NOBODY, TWO = -constants(2)[1], constants(3)[2]


class Families(Struct):
    """A list of parents for each vertex, and its score."""

    parents: IntegerMatrix
    size: Integers
    score: Floats


def new_families(n: int) -> Families:
    return Families(parents=np.zeros((n, n), np.int64), size=np.zeros(n, np.int64), score=np.zeros(n))


class OrderSearch(Struct):
    costs: Costs
    barred: ByteMatrix
    required: ByteMatrix
    precedes: ByteMatrix
    """Whether a may not be a parent of b, must be one, and must come before it."""
    tries_pairs: bool
    """Whether to look for two parents that tell only together, as those of an exclusive or do."""
    order: Integers
    now: Families
    other: Families
    trial: Families


@inner
def _copy(v: int, source: Families, target: Families) -> None:
    for i in range(source.size[v]):
        target.parents[v, i] = source.parents[v, i]
    target.size[v], target.score[v] = source.size[v], source.score[v]


@inner
def _has(families: Families, v: int, parent: int) -> bool:
    found = False
    for i in range(families.size[v]):
        found |= families.parents[v, i] == parent
    return found


@inner
def _toggled(search: OrderSearch, families: Families, v: int, parent: int) -> tuple[float, int]:
    """List v's parents as the margin, with one added or removed. Return their score and their number."""
    margin, size = search.costs.margin, 0
    for i in range(families.size[v]):
        margin[size] = families.parents[v, i]
        size += margin[size] != parent
    if size == families.size[v] and parent != NOBODY:
        margin[size] = parent
        size += 1
    return -cost_given(search.costs, v, size), size


@inner
def _toggle(search: OrderSearch, families: Families, v: int, parent: int) -> None:
    families.score[v], families.size[v] = _toggled(search, families, v, parent)
    for i in range(families.size[v]):
        families.parents[v, i] = search.costs.margin[i]


@inner
def _improve(search: OrderSearch, families: Families, v: int, end: int, left_out: int) -> None:
    """Drop a parent, or else add one from `order[:end]`, for as long as that raises the score."""
    while True:
        best, choice, size = families.score[v] + search.costs.tolerance, NOBODY, families.size[v]
        for i in range(size + end):
            if i == size and choice != NOBODY:
                break
            other = families.parents[v, i] if i < size else search.order[i - size]
            if i < size and search.required[other, v]:
                continue
            if i >= size and (other in (v, left_out) or search.barred[other, v] or _has(families, v, other)):
                continue
            score = _toggled(search, families, v, other)[0]
            if score > best:
                best, choice = score + search.costs.tolerance, other
        if choice == NOBODY:
            return
        _toggle(search, families, v, choice)


@inner
def _offer(search: OrderSearch, families: Families, v: int, end: int, parent: int) -> None:
    """Let v take one more possible parent."""
    to_beat = families.score[v] + search.costs.tolerance
    if not search.barred[parent, v] and _toggled(search, families, v, parent)[0] > to_beat:
        _toggle(search, families, v, parent)
        _improve(search, families, v, end, NOBODY)


@inner
def _take_best_pair(search: OrderSearch, v: int, end: int) -> None:
    """Start again from the best two parents in `order[:end]`, if they beat those that v has."""
    costs, now = search.costs, search.now
    best, first, second = now.score[v] + costs.tolerance, NOBODY, NOBODY
    for place in range(end):
        a = search.order[place]
        for b in search.order[:place]:
            if not (search.barred[a, v] or search.barred[b, v]):
                costs.margin[0], costs.margin[1] = a, b
                score = -cost_given(costs, v, TWO)
                if score > best:
                    best, first, second = score + costs.tolerance, a, b
    if first != NOBODY:
        now.size[v] = 0
        _toggle(search, now, v, first)
        _toggle(search, now, v, second)
        _improve(search, now, v, end, NOBODY)


@inner
def _relocate(search: OrderSearch, v: int) -> bool:
    """Move v to its best place among those that the knowledge allows, and say whether it moved."""
    order, now, other, trial = search.order, search.now, search.other, search.trial
    here = 0
    while order[here] != v:
        here += 1
    best, choice = search.costs.tolerance, here
    for step in (-1, 1):
        _copy(v, now, trial)
        gain, place = -now.score[v], here + step
        while 0 <= place < len(order):
            w = order[place]
            early, late = (w, v) if step < 0 else (v, w)
            if search.precedes[early, late]:
                break
            _copy(w, now, other)
            losing, gaining = (trial, other) if step < 0 else (other, trial)
            if _has(losing, late, early):
                _toggle(search, losing, late, early)
                _improve(search, losing, late, place, early)
            _offer(search, gaining, early, place, late)
            gain += other.score[w] - now.score[w]
            if gain + trial.score[v] > best:
                best, choice = gain + trial.score[v] + search.costs.tolerance, place
                _copy(v, trial, other)
            place += step
    if choice == here:
        return False
    step = 1 if choice > here else -1
    for place in range(here, choice, step):
        order[place] = order[place + step]
        _copy(order[place], other, now)
    order[choice] = v
    _copy(v, other, now)
    return True


@inner
def improve_order(search: OrderSearch) -> None:
    """Choose parents in the given order, starting from the required ones, and move vertices while that gains."""
    n = len(search.order)
    for place in range(n):
        v = search.order[place]
        search.now.size[v] = 0
        _toggle(search, search.now, v, NOBODY)
        for earlier in search.order[:place]:
            if search.required[earlier, v]:
                _toggle(search, search.now, v, earlier)
        is_free = not search.now.size[v]
        _improve(search, search.now, v, place, NOBODY)
        if search.tries_pairs and is_free:
            _take_best_pair(search, v, place)
    for _ in range(MAX_SWEEPS):
        moved = False
        for v in range(n):
            moved |= _relocate(search, v)
        if not moved:
            return
