# mypy: disable-error-code="no-untyped-call"
"""The moves between MAGs, and the one function that Python calls."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numba
import numpy as np

from imsets.learning.data import MAX_VARIABLES
from imsets.learning.kernel.district import INVALID, district_key, gather
from imsets.learning.kernel.entropy import conditional_entropy
from imsets.learning.kernel.graph import edit, fits, rescore, undo
from imsets.learning.kernel.order import NOW, choose_parents, relocate
from imsets.learning.kernel.state import (
    BACKWARD,
    BOTH,
    FORWARD,
    MOVE,
    NONE,
    OPTIONS,
    STATE,
    TARGET,
    Cells,
    State,
    constants,
    inner,
    recall,
    remember,
    uniform,
)
from imsets.learning.problem import WORTH_TRYING
from imsets.runtime.native import check_signals, compile_cached, digest

MAX_SWEEPS = 20
(START,) = constants(1)
# The shares of the proposals that take any pair, and a pair two steps apart. The rest take an edge.
ANY_PAIR, TWO_STEPS = 0.12, 0.25


@inner
def _shield(s: State, a: int, b: int) -> None:
    """Join to b whatever points at a, so that changing the mark at a asserts no new independence."""
    for i in range(s.degree[a]):
        other = s.neighbours[a, i]
        kind = s.edge[other, a]
        if kind & FORWARD and other != b and s.edge[other, b] == NONE:
            if kind == BOTH and (s.edge[a, b] == FORWARD or not fits(s, other, b, kind)):
                kind = FORWARD
            if fits(s, other, b, kind):
                edit(s, other, b, kind)


@inner
def _prune(s: State, cells: Cells, a: int, b: int) -> None:
    """Remove the other edges into a and b that are not worth their price."""
    count = 0
    for v in (a, b):
        for i in range(s.degree[v]):
            other = s.neighbours[v, i]
            if s.edge[other, v] & FORWARD and other != a and other != b and s.allowed[other, v] >> NONE & 1:
                s.candidates[count] = other * s.n + v
                count += 1
    for i in range(count):
        score, edits = s.score, s.edits
        edit(s, s.candidates[i] // s.n, s.candidates[i] % s.n, NONE)
        if rescore(s, cells) <= score:
            undo(s, cells, edits)


@inner
def _residual_dependence(s: State, cells: Cells, a: int, b: int) -> float:
    """Return 2N·I(a; b | their parents), a cheap sign of what an edge between them could gain."""
    size = 0
    for v in (a, b):
        for i in range(s.degree[v]):
            parent = s.neighbours[v, i]
            if s.edge[v, parent] == BACKWARD and (v == a or s.edge[a, parent] != BACKWARD):
                s.members[size] = parent
                size += 1
    apart = conditional_entropy(s, cells, a, size)
    s.members[size] = b
    return float(2 * s.rows * (apart - conditional_entropy(s, cells, a, size + 1)))


@inner
def _step(s: State, cells: Cells, temperature: float) -> None:
    """Propose one move, and accept it by Metropolis's rule."""
    s.work += 2
    a, choice = int(uniform(s) * s.n), uniform(s)
    if choice < ANY_PAIR or not s.degree[a]:
        b = int(uniform(s) * s.n)
    else:
        b = s.neighbours[a, int(uniform(s) * s.degree[a])]
        if choice < ANY_PAIR + TWO_STEPS:
            b = s.neighbours[b, int(uniform(s) * s.degree[b])]
    old = s.edge[a, b]
    kind = (old + 1 + int(uniform(s) * 3)) & 3
    if a == b or not fits(s, a, b, kind):
        return
    threshold = temperature * math.log(uniform(s))
    if old == NONE and _residual_dependence(s, cells, a, b) < s.price * WORTH_TRYING:
        return
    compound = kind != NONE and uniform(s) < s.compound

    # A move gains about what it gained when these two districts were last the same, so most refusals cost one look-up.
    if a > b:
        a, b, old, kind = b, a, s.edge[b, a], (kind >> 1 | kind << 1) & 3
    key = s.keys[MOVE, a] * s.keys[TARGET, b] * np.uint64(2 * kind + 8 * compound + 1)
    key += district_key(s, gather(s, a))
    key += district_key(s, gather(s, b))
    s.work += 2
    if recall(s, key) < threshold:
        return

    before, s.edits = s.score, 0
    edit(s, a, b, kind)
    if compound and old != NONE:
        if (old ^ kind) & BACKWARD:
            _shield(s, a, b)
        if (old ^ kind) & FORWARD:
            _shield(s, b, a)
    gain = rescore(s, cells) - before
    if gain != INVALID:
        if compound:
            _prune(s, cells, a, b)
        gain = remember(s, key, s.score - before)
    if gain < threshold:
        undo(s, cells, START)


@inner
def _search_orders(s: State, cells: Cells) -> None:
    choose_parents(s, cells)
    for _ in range(MAX_SWEEPS):
        moved = False
        for v in range(s.n):
            moved |= relocate(s, cells, v)
        if not moved:
            break
    for v in range(s.n):
        for other in range(s.n):
            s.target[v, other] = NONE
    for v in range(s.n):
        for i in range(s.family_size[v, NOW]):
            s.target[s.family[v, NOW, i], v], s.target[v, s.family[v, NOW, i]] = FORWARD, BACKWARD


@inner
def _adopt(s: State, cells: Cells, always: bool) -> None:
    """Take over the target's edges: all of them, or each connected part of the difference that raises the score."""
    for v in range(s.n):
        s.place[v] = always and v > 0
    for first in range(s.n):
        if s.place[first]:
            continue
        s.part[0], s.place[first] = first, 1
        size, done = 1, 0
        while done < size:
            a = s.part[done]
            done += 1
            for b in range(s.n):
                if b != first and (done == 1 if always else s.edge[a, b] != s.target[a, b] and not s.place[b]):
                    s.part[size], s.place[b] = b, 1
                    size += 1
        before, s.edits, acyclic = s.score, 0, True
        for adding in range(2):
            for i in range(size):
                for j in range(i):
                    a, b = s.part[i], s.part[j]
                    kind = s.target[a, b] * adding
                    if s.edge[a, b] != s.target[a, b] and s.edge[a, b] != kind:
                        acyclic &= always or not adding or fits(s, a, b, kind)
                        if acyclic:
                            edit(s, a, b, kind)
        if not acyclic or (rescore(s, cells) <= before + s.tolerance and not always):
            undo(s, cells, START)


ORDER, LOAD, MERGE, ANNEAL = range(4)


@inner
def _anneal(s: State, cells: Cells, work: int, hot: float, cold: float) -> None:
    end = s.work + work
    while s.work < end:
        check_signals()
        temperature = cold * (hot / cold) ** ((end - s.work) / work)
        for _ in range(16):
            _step(s, cells, temperature)


@cache
def compiled() -> Callable[[State, Cells, int, int, float, float], None]:
    """Return the kernel, from numba's cache if it is there."""
    version = f"{digest(Path(__file__).parent.glob('*.py'))} {MAX_VARIABLES} {WORTH_TRYING}"

    def run(s: State, cells: Cells, job: int, work: int, hot: float, cold: float) -> None:
        """Do one job. They share an entry point so that their common code is compiled once.

        ORDER improves `s.order` and makes its DAG the target. LOAD moves to the target, and MERGE takes its better
        parts. ANNEAL spends about `work` units while the temperature goes from `hot` to `cold`.
        """
        _ = version  # the cache watches only this file, and the values that a closure holds
        if job == ORDER:
            _search_orders(s, cells)
        elif job == ANNEAL:
            _anneal(s, cells, work, hot, cold)
        else:
            _adopt(s, cells, job == LOAD)
        s.score = -s.charged  # rounding errors must not build up
        for v in range(s.n):
            s.score += s.share[v]

    signature = [(numba.from_dtype(STATE), numba.int64[:, ::1], numba.int64, numba.int64, numba.float64, numba.float64)]
    kernel: Callable[..., None] = compile_cached(run, signature, "the search, which takes about 15 s", **OPTIONS)
    return kernel
