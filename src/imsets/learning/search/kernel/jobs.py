"""What Python may ask of the kernel. The jobs share one entry, so that their common code is compiled once."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path

from imsets.bits import heads, sets
from imsets.learning import pairwise, structs
from imsets.learning.arrays import ByteMatrix
from imsets.learning.search.kernel.mag import BACKWARD, FORWARD, NONE, add, clear, edit, fits, undo
from imsets.learning.search.kernel.moves import START, Walk, anneal
from imsets.learning.search.kernel.order import OrderSearch, improve_order
from imsets.learning.search.kernel.state import State, score
from imsets.learning.structs import entry, inner
from imsets.runtime.native import digest

ORDER, LOAD, MERGE, ANNEAL = range(4)


@inner
def _adopt(walk: Walk, target: ByteMatrix) -> bool:
    """Take the target's edges among the walk's ends, unless they would point at ancestors."""
    mag, ends = walk.state.mag, walk.ends
    mag.edits = 0
    for adding in range(2):
        for i in range(ends.size):
            a = ends.members[i]
            for b in ends.members[:i]:
                kind = target[a, b] * adding
                if mag.edge[a, b] != target[a, b] and mag.edge[a, b] != kind:
                    if adding and not fits(mag, a, b, kind):
                        return False
                    edit(mag, a, b, kind)
    return True


@inner
def _merge(walk: Walk, target: ByteMatrix) -> None:
    """Take each connected part of the difference from the target that raises the score."""
    state, mag, ends = walk.state, walk.state.mag, walk.ends
    for first in range(mag.n):
        clear(ends)
        add(ends, first)
        done, seen = 0, False
        while done < ends.size and not seen:
            a = ends.members[done]
            done += 1
            for b in range(mag.n):
                if mag.edge[a, b] != target[a, b]:
                    add(ends, b)
                    seen |= b < first
        before = score(state)
        if not seen and not (_adopt(walk, target) and score(state) > before + state.costs.tolerance):
            undo(mag, START)


@inner
def _score_afresh(state: State) -> float:
    """The prior may have changed, and rounding errors must not build up."""
    state.total = 0.0
    for v in range(state.mag.n):
        state.share[v] = 0.0
        add(state.mag.touched, v)
    return score(state)


@cache
def compiled() -> Callable[[int, Walk, OrderSearch, ByteMatrix, int, float, float], float]:
    outside = (Path(str(module.__file__)) for module in (heads, sets, pairwise, structs))
    sources = digest([*Path(__file__).parent.glob("*.py"), *outside])

    def run(job: int, walk: Walk, search: OrderSearch, target: ByteMatrix, work: int, hot: float, cold: float) -> float:
        """Do one job, and return the score.

        ORDER improves the search's order, and makes its DAG the target. LOAD moves to the target, and MERGE takes its
        better parts. ANNEAL spends about `work` units while the temperature goes from `hot` to `cold`.
        """
        _ = sources  # numba's cache watches only this file, and the values that a closure holds
        if job == ORDER:
            improve_order(search)
            target[:] = NONE
            for v in range(len(target)):
                for parent in search.now.parents[v, : search.now.size[v]]:
                    target[parent, v], target[v, parent] = FORWARD, BACKWARD
            return math.nan
        if job == LOAD:
            clear(walk.ends)
            for v in range(len(target)):
                add(walk.ends, v)
            _adopt(walk, target)
        elif _score_afresh(walk.state) > -math.inf:
            if job == MERGE:
                _merge(walk, target)
            else:
                anneal(walk, work, hot, cold)
        return _score_afresh(walk.state)

    return entry(run, "the search, which takes about 20 s")
