"""Tables in which every column has few levels: their contingency tables, and whether features would do as well."""

import math
from collections.abc import Sequence

import numpy as np

from imsets.algebra.labels import Ground
from imsets.bits.graph import BitGraph
from imsets.bits.sets import members
from imsets.learning.arrays import IntegerMatrix, Integers
from imsets.learning.data import cell_numbers
from imsets.learning.margins import Prices, crowding_price
from imsets.learning.margins.tables import Tables
from imsets.learning.search.chain import first_dag
from imsets.learning.tables.cells import Variable
from imsets.learning.treatment.features import Features
from imsets.learning.treatment.moments import Block, some_rows

MOST_MISSING = 0.1
"""A column with a larger share of missing cells is not filled in. Features need no filling."""
LARGE_LEAK, NOTICEABLE_LEAK = 0.0015, 10
"""Tables are needed past the first. They are also needed if the leak times the number of rows is past the second."""
ROUNDS, SWEEPS = 2, 3


def _counted(ground: Ground, codes: IntegerMatrix, levels: Integers) -> Tables:
    """Count the distinct rows, in the order in which they first occur, which no coding affects."""
    rows = codes.shape[1]
    _, first, counts = np.unique(cell_numbers(codes, levels.tolist(), rows), return_index=True, return_counts=True)
    order, prices = first.argsort(), Prices.graded(math.log(max(rows, 2)) + crowding_price(len(ground)))
    return Tables(ground, rows, codes[:, first[order]].astype(np.int32), counts[order] / rows, levels, prices=prices)


def _redraw(codes: IntegerMatrix, levels: Integers, dag: BitGraph, v: int, rows: Integers, sweep: int) -> Integers:
    """Draw some cells of a column given the rest of their rows, from the DAG's tables as the other rows have them."""
    chance, known = np.ones((len(rows), levels[v])), np.ones(codes.shape[1], bool)
    known[rows] = False
    tried = np.hstack([codes[:, known], np.repeat(codes[:, rows], levels[v], axis=1)])
    tried[v, known.sum() :] = np.tile(np.arange(levels[v]), len(rows))
    for child in [v, *members(dag.children[v])]:
        parents = members(dag.parents[child])
        for family, prior, power in ([*parents, child], 0.5 / levels[child], 1), (parents, 0.5, -1):
            cell = cell_numbers(tried[family], levels[family].tolist(), tried.shape[1])
            counts = np.bincount(cell[: known.sum()], minlength=cell.max() + 1)
            chance *= (counts[cell[known.sum() :]].reshape(chance.shape) + prior) ** power
    by_appearance = np.unique(codes[v, known], return_index=True)[1].argsort()  # so that the codes play no part
    total = chance[:, by_appearance].cumsum(axis=1)
    luck = np.random.default_rng([sweep, *rows[:8].tolist()]).random((len(rows), 1))
    return np.asarray(by_appearance[(total < luck * total[:, -1:]).sum(axis=1)])


def _completed(ground: Ground, variables: Sequence[Variable]) -> tuple[IntegerMatrix, Integers]:
    """Return the codes and the numbers of levels. Missing cells are drawn from a DAG that is learned with them."""
    codes, levels = np.array([v.levels[1] for v in variables]), np.array([len(v.levels[0]) for v in variables])
    gaps = {v: rows for v, column in enumerate(codes) if len(rows := np.flatnonzero(column == levels[v]))}
    dag, codes = BitGraph(len(codes), (), ()), codes % levels[:, None]
    for sweep in range(1 + ROUNDS * SWEEPS if gaps else 0):
        if sweep % SWEEPS == 1:
            dag = first_dag(_counted(ground, codes, levels))
        drawn = {v: _redraw(codes, levels, dag, v, rows, sweep) for v, rows in gaps.items()}
        for v, rows in gaps.items():
            codes[v, rows] = drawn[v]
    return codes, levels


def _leak(blocks: Sequence[Block], codes: IntegerMatrix, levels: Integers, dag: BitGraph) -> float:
    """Return about how much dependence, for each row and variable, would pass the parents if features stood for them.

    That is the square of what the parents' settings explain beyond their features, over what they leave unexplained.
    """
    total, rows = 0.0, some_rows(codes.shape[1], 50_000)
    filled = [Block(block.scores, column).at(rows) for block, column in zip(blocks, codes, strict=True)]
    for target, parents in zip(filled, map(members, dag.parents), strict=True):
        if len(parents) > 1 or any(blocks[p].width < levels[p] - 1 for p in parents):
            cell = cell_numbers(codes[parents][:, rows], levels[parents].tolist(), len(target))
            counts, example = np.bincount(cell), np.zeros(cell.max() + 1, int)
            example[cell] = np.arange(len(cell))
            sums = np.array([np.bincount(cell, feature) for feature in target.T]).T
            root = np.sqrt(counts)[:, None]
            means = sums / np.maximum(root, 1)  # each weighted by the root of its count, as the design is
            linear = np.hstack([root, *(root * filled[p][example] for p in parents)])
            slopes, _, rank, _ = np.linalg.lstsq(linear, means)
            missed, width = means - linear @ slopes, target.shape[1]
            within = (target.T @ target - means.T @ means) / len(target) + 0.01 * np.eye(width)
            statistic = np.trace(np.linalg.solve(within, missed.T @ missed))
            degrees = (np.count_nonzero(counts) - rank) * width
            total += (max(statistic - degrees - 3 * np.sqrt(2 * degrees), 0) / len(target) / width) ** 2
    return total / len(blocks)


def tables_of(ground: Ground, variables: Sequence[Variable]) -> Tables:
    return _counted(ground, *_completed(ground, variables))


def tables_if_needed(variables: Sequence[Variable], features: Features) -> Tables | None:
    """Return the contingency tables, unless the features miss too little to matter."""
    if max(np.isnan(variable.values).mean() for variable in variables) > MOST_MISSING:
        return None
    codes, levels = _completed(features.ground, variables)
    tables = _counted(features.ground, codes, levels)
    leak = _leak(features.blocks, codes, levels, first_dag(tables))
    are_ratings = features.has_ratings and features.rounded.mean() > 0.7  # what leaks past those is their rounding
    is_noticeable = leak * tables.rows > NOTICEABLE_LEAK and not are_ratings
    return tables if leak > LARGE_LEAK or is_noticeable else None
