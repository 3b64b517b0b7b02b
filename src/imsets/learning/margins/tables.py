"""Categories, with every interaction among them: the entropies are those of their contingency tables."""

import math
from functools import cache, cached_property
from typing import Self

import attrs
import numpy as np

from imsets.algebra.labels import Ground
from imsets.bits.sets import members
from imsets.learning.arrays import CodeMatrix, Codes, FloatMatrix, Floats, Integers
from imsets.learning.margins import Margins, Measure
from imsets.learning.structs import Struct, entry

EMPTY_CELL, LONE_CELL = 0.3, 1.5
"""The share of an interaction's price that a cell pays if no row falls in it, and if one does, where the prices are
graded. Empty cells are often impossible ones. But many lone rows mean that the table is too large for the data."""


class _Counting(Struct):
    cells: CodeMatrix
    weights: Floats
    levels: Integers
    pair_prices: FloatMatrix
    interaction_price: float
    empty_price: float
    lone_price: float
    lone_weight: float
    """Between the weights of one row and of two."""
    row_cell: Codes
    """The number of each distinct row's cell in the margin."""
    table: Floats
    """The weight of each cell, or for a while its new number."""


def _measure(data: _Counting, variables: Integers) -> tuple[float, float]:
    """Number the cell of each distinct row, one variable at a time, and add up the weights."""
    cell, table, span = data.row_cell, data.table, 1
    size, below_interactions, price = 1.0, 1.0, 0.0
    cell[:] = 0
    for place, v in enumerate(variables):
        column, levels = data.cells[v], data.levels[v]
        size, below_interactions = min(size * levels, 1e100), below_interactions + levels - 1
        for other in variables[:place]:
            price += data.pair_prices[v, other]
            below_interactions += (levels - 1) * (data.levels[other] - 1)
        if span * levels <= len(table):
            for row in range(len(cell)):
                cell[row] = cell[row] * levels + column[row]
            span *= levels
            continue
        used = 0  # too many cells to lay out: number just those that occur, level by level
        for level in range(levels):
            table[:span] = 0
            for row in range(len(cell)):
                if column[row] == level:
                    if not table[cell[row]]:
                        used += 1
                        table[cell[row]] = used
                    cell[row] = int(table[cell[row]]) - 1
        span = used
    table[:span] = 0
    for row in range(len(cell)):
        table[np.uint32(cell[row])] += data.weights[row]
    entropy, occupied, lone = 0.0, 0, 0
    for weight in table[:span]:
        if weight > 0:
            entropy, occupied = entropy - weight * math.log(weight), occupied + 1
            lone += weight < data.lone_weight
    price += data.interaction_price * (occupied - lone - below_interactions)
    price += data.lone_price * lone + data.empty_price * (size - occupied)
    return entropy, price


@cache
def _compiled() -> Measure:
    return entry(_measure, "discrete entropies")


@attrs.frozen(eq=False, slots=False)
class Tables(Margins):
    cells: CodeMatrix
    """For each variable, the number of its level in each distinct row."""
    weights: Floats
    """The probability of each distinct row."""
    levels: Integers

    pairs_suffice, dearness = False, 8

    @cached_property
    def pair_prices(self) -> FloatMatrix:
        return self.prices.of_pairs(self.levels - 1)

    @cached_property
    def native(self) -> tuple[Measure, Struct]:
        distinct, price = len(self.weights), self.prices.interaction
        empty, lone = (1, 1) if price == self.prices.edge else (EMPTY_CELL, LONE_CELL)
        return _compiled(), _Counting(
            cells=self.cells,
            weights=self.weights,
            levels=self.levels,
            pair_prices=self.pair_prices,
            interaction_price=price,
            empty_price=price * empty,
            lone_price=price * lone,
            lone_weight=1.5 / self.rows,
            row_cell=np.zeros(distinct, np.int32),
            table=np.zeros(max(distinct, 4096)),
        )

    def parameters(self, head: int, tail: int) -> int:
        """Return Σ_{A⊆T} Π_{v∈HA} (levels(v) − 1)."""
        return math.prod(int(self.levels[v]) - (head >> v & 1) for v in members(head | tail))

    def fingerprints(self) -> Floats:
        """Return the entropies. Where they are equal, as in balanced designs, add those of the variable's pairs."""
        everyone = range(len(self.ground))
        own = np.array([self.entropy(1 << v) for v in everyone])
        tied = (abs(own - own[:, None]) < 1e-7).sum(axis=1) > 1
        pairs = [math.fsum(self.entropy(1 << v | 1 << w) for w in everyone if tied[v]) for v in everyone]
        return np.asarray(own + pairs)

    def reordered(self, order: list[int]) -> Self:
        ground = Ground([self.ground.vertices[v] for v in order])
        return attrs.evolve(self, ground=ground, cells=self.cells[order], levels=self.levels[order])

    def resample(self, random: np.random.Generator) -> Self:
        counts = random.multinomial(round(self.rows), self.weights / self.weights.sum())
        seen = counts > 0
        weights = counts[seen] / counts.sum()
        return attrs.evolve(self, cells=self.cells[:, seen], weights=weights, prices=self.prices.in_resample())
