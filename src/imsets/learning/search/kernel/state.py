"""A MAG with its score. After an edit, only the districts that it touched are scored again."""

import math

from imsets.learning.arrays import Floats, Integers
from imsets.learning.search.kernel.costs import Costs
from imsets.learning.search.kernel.district import District, district_cost, gather
from imsets.learning.search.kernel.mag import NONE, Mag, VertexSet, add, clear, edit, undo
from imsets.learning.search.kernel.rules import Rules, broken_at
from imsets.learning.structs import Struct, inner


class State(Struct):
    mag: Mag
    costs: Costs
    district: District
    rules: Rules
    surcharge: Floats
    """The prior: what each number of bidirected edges costs."""
    fine: float = 0.0
    """What a broken rule costs."""
    share: Floats
    """Each vertex's even share of the cost of its district."""
    total: float = 0.0
    broken: Integers
    broken_total: int = 0
    rescored: VertexSet


@inner
def score(state: State) -> float:
    """Bring the score up to date and return it. After −∞, the edits must be undone."""
    mag, found = state.mag, state.district.found
    clear(state.rescored)
    for v in mag.touched.members[: mag.touched.size]:
        if not state.rescored.holds[v]:
            whole = district_cost(state.district, mag, state.costs, gather(state.district, mag, v))
            if whole == math.inf:
                return -math.inf
            share = whole / found.size
            for member in found.members[: found.size]:
                state.total += share - state.share[member]
                state.share[member] = share
                add(state.rescored, member)
        if state.rules.any:
            count = broken_at(state.rules, mag, v)
            state.broken_total += count - state.broken[v]
            state.broken[v] = count
    clear(mag.touched)
    surcharge = state.surcharge[min(mag.bidirected, len(state.surcharge) - 1)]
    return float(-state.total - surcharge - state.fine * state.broken_total)


@inner
def remove_unless_worse(state: State, a: int, b: int, before: float) -> float:
    """Remove an edge if that raises the score, and return the score."""
    edits = state.mag.edits
    edit(state.mag, a, b, NONE)
    after = score(state)
    if after > before:
        return after
    undo(state.mag, edits)
    return before
