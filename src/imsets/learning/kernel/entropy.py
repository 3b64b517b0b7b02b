"""The entropy of the margin on `s.members[:size]`. Gaussian entropies leave out a constant for each variable."""

import math

import numpy as np

from imsets.learning.kernel.state import MEMBER, Cells, State, inner, recall, remember
from imsets.runtime.native import check_signals


@inner
def _gaussian(s: State, size: int) -> float:
    """Return half the log-determinant of the correlations, by Cholesky's method on a packed triangle."""
    total, product, row = 0.0, 1.0, 0
    for i in range(size):
        other, variance = 0, 1.0
        for j in range(i):
            value = s.correlation[s.members[i], s.members[j]]
            for k in range(j):
                value -= s.factor[row + k] * s.factor[other + k]
            value *= s.factor[other + j]
            s.factor[row + j] = value
            variance -= value * value
            other += j + 1
        s.factor[row + i] = 1 / math.sqrt(variance)
        row += i + 1
        product *= variance
        if product < 1e-200:
            total, product = total + math.log(product), 1.0
    return (total + math.log(product)) / 2


@inner
def _discrete(s: State, cells: Cells, size: int) -> float:
    """Number the cell of each distinct row, one variable at a time, and add up the counts."""
    counts, cell, table = cells[s.n], cells[s.n + 1], cells[s.n + 2]
    distinct, span = s.distinct_rows, 1
    for row in range(distinct):
        cell[row] = 0
    for i in range(size):
        column, levels = cells[s.members[i]], s.levels[s.members[i]]
        if span * levels <= len(table):
            for row in range(distinct):
                cell[row] = cell[row] * levels + column[row]
            span *= levels
            continue
        # Too many cells to lay out: number just those that occur, level by level.
        used = 0
        for level in range(levels):
            for place in range(span):
                table[place] = 0
            for row in range(distinct):
                if column[row] == level:
                    if table[cell[row]] == 0:
                        used += 1
                        table[cell[row]] = used
                    cell[row] = table[cell[row]] - 1
        span = used
    for place in range(span):
        table[place] = 0
    for row in range(distinct):
        table[np.uint64(cell[row])] += counts[row]
    total = 0.0
    for place in range(span):
        if table[place] > 1:
            total += table[place] * math.log(table[place])
    return float(math.log(s.total_count) - total / s.total_count)


@inner
def entropy(s: State, cells: Cells, size: int) -> float:
    if size == 0:
        return 0.0
    key = np.uint64(0)
    for i in range(size):
        key ^= s.keys[MEMBER, s.members[i]]
    s.work += 1
    value = recall(s, key)
    if not math.isnan(value):
        return value
    check_signals()
    s.work += 2 + size * size // 6
    return remember(s, key, _discrete(s, cells, size) if s.distinct_rows else _gaussian(s, size))


@inner
def conditional_entropy(s: State, cells: Cells, v: int, size: int) -> float:
    """Return the entropy of v given the members."""
    s.members[size] = v
    return entropy(s, cells, size + 1) - entropy(s, cells, size)


@inner
def family_score(s: State, cells: Cells, v: int, size: int) -> float:
    """Return the score of the head {v}, with the members as its tail."""
    parameters = float(size)
    if s.distinct_rows:
        parameters = s.levels[v] - 1.0
        for i in range(size):
            parameters *= s.levels[s.members[i]]
    return float(-2 * s.rows * conditional_entropy(s, cells, v, size) - s.price * parameters)
