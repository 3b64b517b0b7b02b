"""A search over orders for a first DAG: each vertex in turn moves to its best place, as in BOSS (Andrews et al., 2023).

A vertex has three lists of parents: those it has now, those it would have on the other side of the moving vertex,
and a trial list. A list is searched again only if the moving vertex leaves it or improves it.
"""

from imsets.learning.kernel.entropy import family_score
from imsets.learning.kernel.state import FORWARD, NONE, Cells, State, constants, inner

NOW, OTHER, TRIAL = constants(3)
NOBODY = -constants(2)[1]


@inner
def _copy(s: State, v: int, source: int, target: int) -> None:
    for i in range(s.family_size[v, source]):
        s.family[v, target, i] = s.family[v, source, i]
    s.family_size[v, target], s.family_score[v, target] = s.family_size[v, source], s.family_score[v, source]


@inner
def _toggled(s: State, cells: Cells, v: int, layer: int, parent: int) -> float:
    """Write a list of parents to the members, with one parent added or removed, and return its score."""
    size = 0
    for i in range(s.family_size[v, layer]):
        s.members[size] = s.family[v, layer, i]
        size += s.members[size] != parent
    if size == s.family_size[v, layer] and parent != NOBODY:
        s.members[size] = parent
        size += 1
    s.tail[0] = size
    return family_score(s, cells, v, size)


@inner
def _toggle(s: State, cells: Cells, v: int, layer: int, parent: int) -> None:
    s.family_score[v, layer] = _toggled(s, cells, v, layer, parent)
    s.family_size[v, layer] = s.tail[0]
    for i in range(s.tail[0]):
        s.family[v, layer, i] = s.members[i]


@inner
def _has(s: State, v: int, layer: int, parent: int) -> bool:
    found = False
    for i in range(s.family_size[v, layer]):
        found |= s.family[v, layer, i] == parent
    return found


@inner
def _improve(s: State, cells: Cells, v: int, layer: int, end: int, left_out: int) -> None:
    """Drop a parent, or else add one from `order[:end]`, for as long as that raises the score."""
    while True:
        best, choice = s.family_score[v, layer] + s.tolerance, NOBODY
        size = s.family_size[v, layer]
        for i in range(size + end):
            if i == size and choice != NOBODY:
                break
            other = s.family[v, layer, i] if i < size else s.order[i - size]
            if i >= size and (other in (v, left_out) or _has(s, v, layer, other)):
                continue
            if s.allowed[other, v] >> (NONE if i < size else FORWARD) & 1:
                score = _toggled(s, cells, v, layer, other)
                if score > best:
                    best, choice = score + s.tolerance, other
        if choice == NOBODY:
            return
        _toggle(s, cells, v, layer, choice)


@inner
def _offer(s: State, cells: Cells, v: int, layer: int, end: int, parent: int) -> None:
    """Let v take one more possible parent."""
    if s.allowed[parent, v] >> FORWARD & 1:
        required = not s.allowed[parent, v] >> NONE & 1
        if required or _toggled(s, cells, v, layer, parent) > s.family_score[v, layer] + s.tolerance:
            _toggle(s, cells, v, layer, parent)
            _improve(s, cells, v, layer, end, NOBODY)


@inner
def _restart(s: State, cells: Cells, v: int, layer: int, end: int) -> None:
    """Choose parents from `order[:end]`, starting from the required ones."""
    s.family_size[v, layer] = 0
    _toggle(s, cells, v, layer, NOBODY)
    for i in range(end):
        if not s.allowed[s.order[i], v] >> NONE & 1:
            _toggle(s, cells, v, layer, s.order[i])
    _improve(s, cells, v, layer, end, NOBODY)


@inner
def choose_parents(s: State, cells: Cells) -> None:
    for place in range(s.n):
        _restart(s, cells, s.order[place], NOW, place)


@inner
def relocate(s: State, cells: Cells, v: int) -> bool:
    """Move v to its best place among those that the knowledge allows, and say whether it moved."""
    here = 0
    while s.order[here] != v:
        here += 1
    best, choice = s.tolerance, here
    for step in (-1, 1):
        _copy(s, v, NOW, TRIAL)
        gain, place = -s.family_score[v, NOW], here + step
        while 0 <= place < s.n:
            w = s.order[place]
            early, late = (w, v) if step < 0 else (v, w)
            if s.precedes[early, late]:
                break
            _copy(s, w, NOW, OTHER)
            loser, loser_layer = late, TRIAL if step < 0 else OTHER
            linked = _has(s, loser, loser_layer, early)
            if linked:
                _toggle(s, cells, loser, loser_layer, early)
                _improve(s, cells, loser, loser_layer, place, early)
            _offer(s, cells, early, OTHER if step < 0 else TRIAL, place, late)
            gain += s.family_score[w, OTHER] - s.family_score[w, NOW]
            if gain + s.family_score[v, TRIAL] > best:
                best, choice = gain + s.family_score[v, TRIAL] + s.tolerance, place
                _copy(s, v, TRIAL, OTHER)
            place += step
    if choice == here:
        return False
    step = 1 if choice > here else -1
    for place in range(here, choice, step):
        s.order[place] = s.order[place + step]
        _copy(s, s.order[place], OTHER, NOW)
    s.order[choice] = v
    _copy(s, v, OTHER, NOW)
    return True
