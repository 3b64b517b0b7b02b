"""Edits to the MAG. Each can be undone, and only the districts that it touches are rescored."""

from imsets.learning.kernel.district import INVALID, district_score, gather, is_ancestor
from imsets.learning.kernel.state import (
    BACKWARD,
    BOTH,
    FORWARD,
    NONE,
    PARENT,
    SIBLING,
    TARGET,
    Cells,
    State,
    inner,
)


@inner
def _touch(s: State, v: int) -> None:
    if not s.is_stale[v]:
        s.is_stale[v] = 1
        s.stale[s.stale_count] = v
        s.stale_count += 1


@inner
def _spread_ancestry(s: State, start: int) -> None:
    """Work out the ancestors of a vertex whose parents changed, and of its descendants as far as they differ."""
    s.queue[0] = start
    first, waiting = 0, 1
    while waiting:
        v = s.queue[first]
        first, waiting = first + 1 if first + 1 < s.n else 0, waiting - 1
        s.queued[v] = 0
        changed = False
        for word in range(s.words):
            ancestors = 1 << (v & 63) if word == v >> 6 else 0
            for i in range(s.degree[v]):
                other = s.neighbours[v, i]
                ancestors |= s.ancestors[other, word] & -(s.edge[v, other] == BACKWARD)
            changed |= ancestors != s.ancestors[v, word]
            s.ancestors[v, word] = ancestors
        s.work += 1
        if changed:
            if s.siblings[v] or s.tiered[v]:
                _touch(s, v)
            for i in range(s.degree[v]):
                child = s.neighbours[v, i]
                if s.edge[v, child] == FORWARD and not s.queued[child]:
                    s.queued[child] = 1
                    s.queue[first + waiting - (s.n if first + waiting >= s.n else 0)] = child
                    waiting += 1


@inner
def _write_end(s: State, v: int, other: int, kind: int) -> None:
    """Record at v that the edge from `other` is now of this kind."""
    old = s.edge[other, v]
    s.edge[other, v] = kind
    if old == NONE:
        s.neighbours[v, s.degree[v]] = other
        s.degree[v] += 1
    elif kind == NONE:
        s.degree[v] -= 1
        for i in range(s.degree[v]):
            if s.neighbours[v, i] == other:
                s.neighbours[v, i] = s.neighbours[v, s.degree[v]]
    s.siblings[v] += (kind == BOTH) * 1 - (old == BOTH) * 1
    for side in (old, kind):
        if side & FORWARD:
            s.signature[v] ^= s.keys[SIBLING if side == BOTH else PARENT, other] * s.keys[TARGET, v]
            _touch(s, v)


@inner
def _write(s: State, a: int, b: int, kind: int) -> None:
    old = s.edge[a, b]
    s.bidirected += (kind == BOTH) * 1 - (old == BOTH) * 1
    _write_end(s, b, a, kind)
    _write_end(s, a, b, (kind >> 1 | kind << 1) & 3)
    if old == FORWARD or kind == FORWARD:
        _spread_ancestry(s, b)
    if old == BACKWARD or kind == BACKWARD:
        _spread_ancestry(s, a)


@inner
def fits(s: State, a: int, b: int, kind: int) -> bool:
    """Say whether the knowledge allows the edge, and neither of its arrowheads points at an ancestor."""
    if not s.allowed[a, b] >> kind & 1:
        return False
    for side in range(2):
        if kind >> side & 1 and is_ancestor(s, b, a):
            for i in range(s.degree[a]):  # the old edge between a and b does not count
                parent = s.neighbours[a, i]
                if parent != b and s.edge[a, parent] == BACKWARD and is_ancestor(s, b, parent):
                    return False
        a, b = b, a
    return True


@inner
def edit(s: State, a: int, b: int, kind: int) -> None:
    """Set an edge that makes no directed cycle."""
    s.journal[s.edits, 0], s.journal[s.edits, 1], s.journal[s.edits, 2] = a, b, s.edge[a, b]
    s.edits += 1
    _write(s, a, b, kind)


@inner
def rescore(s: State, cells: Cells) -> float:
    """Bring the score up to date and return it. After INVALID, the edits must be undone."""
    while s.stale_count:
        v = s.stale[s.stale_count - 1]
        if s.is_stale[v] == 1:
            size = gather(s, v)
            share = district_score(s, cells, size) / size
            if share == INVALID:
                return INVALID
            for i in range(size):
                member = s.district[i]
                s.score += share - s.share[member]
                s.share[member] = share
                s.is_stale[member] *= 2
        s.is_stale[v] = 0
        s.stale_count -= 1
    surcharge = s.surcharge[min(s.bidirected, len(s.surcharge) - 1)]
    s.score += s.charged - surcharge
    s.charged = surcharge
    return float(s.score)


@inner
def undo(s: State, cells: Cells, edits: int) -> None:
    """Go back to where the journal had this length."""
    while s.edits > edits:
        s.edits -= 1
        _write(s, s.journal[s.edits, 0], s.journal[s.edits, 1], s.journal[s.edits, 2])
    for i in range(s.stale_count):
        s.is_stale[s.stale[i]] = 1
    rescore(s, cells)
