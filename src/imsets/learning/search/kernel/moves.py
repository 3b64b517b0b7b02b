"""The moves between MAGs, which are accepted by Metropolis's rule."""

import math

from imsets.learning.arrays import FloatMatrix, Integers
from imsets.learning.search.kernel.costs import Memo, cost_given, recall, remember
from imsets.learning.search.kernel.district import gather, list_parents
from imsets.learning.search.kernel.mag import (
    BACKWARD,
    BOTH,
    FORWARD,
    NONE,
    Mag,
    VertexSet,
    add,
    clear,
    edit,
    fits,
    reverse,
    undo,
)
from imsets.learning.search.kernel.state import State, remove_unless_worse, score
from imsets.learning.structs import Struct, constants, inner
from imsets.runtime.native import check_signals

(START,) = constants(1)
# The shares of the proposals that take any pair, and a pair two steps apart. The rest take an edge.
ANY_PAIR, TWO_STEPS = 0.12, 0.25


class Walk(Struct):
    state: State
    random: int
    slack: FloatMatrix
    """A new edge is tried unless a cheap estimate says that it loses more than this."""
    gains: Memo
    """What each move gained when its two districts were last the same."""
    era: int = 0
    """A part of the key of each gain, to be changed with the fine."""
    ends: VertexSet
    """The vertices that the move is about."""
    candidates: Integers
    """The edges that it may prune, each as a·n + b."""
    compound: float = 0.0
    """The share of the moves that shield and prune."""
    confounding: float = 0.0
    """The share of the moves on an edge that give a whole clique a hidden cause."""


@inner
def _uniform(walk: Walk) -> float:
    """Return the next number in (0, 1) from a linear congruential generator, with Knuth's constants."""
    walk.random = walk.random * 6364136223846793005 + 1442695040888963407
    return ((walk.random >> 12) + 0.5) * 2.0**-52 + 0.5


@inner
def _neighbour(walk: Walk, v: int) -> int:
    return int(walk.state.mag.neighbours[v, int(_uniform(walk) * walk.state.mag.degree[v])])


@inner
def _shield(mag: Mag, a: int, b: int) -> None:
    """Join to b whatever points at a, so that changing the mark at a asserts no new independence."""
    for other in mag.neighbours[a, : mag.degree[a]]:
        kind = mag.edge[other, a] + NONE
        if kind & FORWARD and other != b and mag.edge[other, b] == NONE:
            if kind == BOTH and (mag.edge[a, b] == FORWARD or not fits(mag, other, b, kind)):
                kind = FORWARD
            if fits(mag, other, b, kind):
                edit(mag, other, b, kind)


@inner
def _prune(walk: Walk, current: float) -> float:
    """Remove the edges from outside into the move's ends that are not worth their price, and return the score."""
    mag, count = walk.state.mag, 0
    for v in walk.ends.members[: walk.ends.size]:
        for other in mag.neighbours[v, : mag.degree[v]]:
            if mag.edge[other, v] & FORWARD and not walk.ends.holds[other]:
                walk.candidates[count] = other * mag.n + v
                count += 1
    for pair in walk.candidates[:count]:
        current = remove_unless_worse(walk.state, pair // mag.n, pair % mag.n, current)
    return current


@inner
def _promise(state: State, a: int, b: int) -> float:
    """Return what a and b gain from each other given their parents: a cheap estimate for an edge between them."""
    mag, costs = state.mag, state.costs
    size = list_parents(mag, costs, a)
    for other in mag.neighbours[b, : mag.degree[b]]:
        if mag.edge[b, other] == BACKWARD and mag.edge[a, other] != BACKWARD:
            costs.margin[size] = other
            size += 1
    apart = cost_given(costs, a, size)
    costs.margin[size] = b
    return float(apart - cost_given(costs, a, size + 1))


@inner
def _change_edge(walk: Walk, a: int, b: int, kind: int, current: float, threshold: float) -> float:
    """Set an edge, and perhaps shield and prune round it. Return the new score, or −∞ if it is sure to be refused."""
    state, mag = walk.state, walk.state.mag
    old = mag.edge[a, b] + NONE
    if not fits(mag, a, b, kind):
        return -math.inf
    if old == NONE and _promise(state, a, b) < -walk.slack[a, b] and not state.broken_total:
        return -math.inf
    compound = kind != NONE and _uniform(walk) < walk.compound
    key = mag.keys[kind, a] * mag.keys[reverse(kind), b] * (2 * compound + 3) + walk.era
    key += gather(state.district, mag, a) + gather(state.district, mag, b)
    state.costs.work += 2
    if recall(walk.gains, key) < threshold and not state.broken_total:
        return -math.inf

    edit(mag, a, b, kind)
    if compound and old != NONE:
        if (old ^ kind) & BACKWARD:
            _shield(mag, a, b)
        if (old ^ kind) & FORWARD:
            _shield(mag, b, a)
    proposed = score(state)
    if proposed > -math.inf:
        if compound:
            clear(walk.ends)
            add(walk.ends, a)
            add(walk.ends, b)
            proposed = _prune(walk, proposed)
        remember(walk.gains, key, proposed - current)
    return proposed


@inner
def _grow_clique(walk: Walk, a: int, b: int) -> None:
    """Make the ends a random set round an edge, in which each new vertex is adjacent to most of those before it."""
    mag, ends = walk.state.mag, walk.ends
    clear(ends)
    add(ends, a)
    add(ends, b)
    strictness = 0.55 + 0.45 * _uniform(walk)
    while True:
        best, most = -1, strictness * ends.size
        for v in ends.members[:2]:
            for other in mag.neighbours[v, : mag.degree[v]]:
                links = _uniform(walk)
                for member in ends.members[: ends.size]:
                    links += mag.edge[other, member] != NONE
                if links > most and int(links) >= strictness * ends.size and not ends.holds[other]:
                    best, most = other, links
        if best < 0:
            return
        add(ends, best)


@inner
def _confound(walk: Walk, a: int, b: int, current: float, threshold: float) -> float:
    """Give a hidden common cause to a near clique round an edge, in the place of its directed edges, and prune."""
    state, mag, ends = walk.state, walk.state.mag, walk.ends
    _grow_clique(walk, a, b)
    key = walk.era
    for v in ends.members[: ends.size]:
        key += (mag.signature[v] + 1) * mag.keys[BOTH, v]
    state.costs.work += ends.size * ends.size
    if ends.size < 3 or recall(walk.gains, key) < threshold:
        return -math.inf
    for kind in (NONE, BOTH):
        for i in range(ends.size):
            for other in ends.members[:i]:
                v = ends.members[i]
                if mag.edge[other, v] not in (kind, BOTH):
                    if fits(mag, other, v, kind):
                        edit(mag, other, v, kind)
                    else:  # one is an ancestor of the other by a path outside
                        edit(mag, other, v, FORWARD if fits(mag, other, v, FORWARD) else BACKWARD)
    proposed = score(state)
    if proposed > -math.inf:
        proposed = _prune(walk, proposed)
        for i in range(ends.size):
            for other in ends.members[:i]:
                proposed = remove_unless_worse(state, other, ends.members[i], proposed)
    remember(walk.gains, key, proposed - current)
    return proposed


@inner
def _step(walk: Walk, current: float, temperature: float) -> float:
    """Propose one move, accept or refuse it, and return the score."""
    mag = walk.state.mag
    walk.state.costs.work += 2
    a, choice = int(_uniform(walk) * mag.n), _uniform(walk)
    b = int(_uniform(walk) * mag.n) if choice < ANY_PAIR or not mag.degree[a] else _neighbour(walk, a)
    if ANY_PAIR <= choice < ANY_PAIR + TWO_STEPS and mag.degree[a]:
        b = _neighbour(walk, b)
    if a == b:
        return current
    threshold, mag.edits = temperature * math.log(_uniform(walk)), 0
    if choice > 1 - walk.confounding:
        proposed = _confound(walk, a, b, current, threshold)
    else:
        proposed = _change_edge(walk, a, b, mag.edge[a, b] + 1 + int(_uniform(walk) * 3) & 3, current, threshold)
    if proposed - current >= threshold:
        return proposed
    undo(mag, START)
    return current


@inner
def anneal(walk: Walk, work: int, hot: float, cold: float) -> None:
    """Spend about this much work while the temperature goes from `hot` to `cold`."""
    costs, current = walk.state.costs, score(walk.state)
    end = costs.work + work
    while costs.work < end:
        check_signals()
        temperature = cold * (hot / cold) ** ((end - costs.work) / work)
        for _ in range(16):
            current = _step(walk, current, temperature)
