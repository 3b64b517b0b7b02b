"""Jointly Gaussian features. A variable has one, or as a category one fewer than its levels."""

import math
from functools import cache, cached_property
from typing import Self

import attrs
import numpy as np

from imsets.algebra.labels import Ground
from imsets.bits.sets import members
from imsets.learning.arrays import FloatMatrix, Floats, Integers, correlation_of, sample_covariance
from imsets.learning.margins import Margins, Measure
from imsets.learning.structs import Struct, entry

SINGULAR = 1e-14


class _Cholesky(Struct):
    """Successive margins mostly start alike, so the rows of the last one's factor are kept as far as they agree."""

    covariance: FloatMatrix
    first: Integers
    """Where each variable's features start, and where the last one's end."""
    pair_prices: FloatMatrix
    width_prices: Floats
    """What the first feature of a margin costs besides, the second, and so on."""
    size: int = 0
    variables: Integers
    features: Integers
    factor: FloatMatrix
    """It holds the reciprocals of its diagonal."""
    totals: FloatMatrix
    """For each first part of the margin, its entropy and its price."""


def _measure(data: _Cholesky, variables: Integers) -> tuple[float, float]:
    kept = row = 0
    while kept < min(data.size, len(variables)) and data.variables[kept] == variables[kept]:
        row += data.first[variables[kept] + 1] - data.first[variables[kept]]
        kept += 1
    for place in range(kept, len(variables)):
        v = data.variables[place] = variables[place]
        data.size, entropy, price = place + 1, data.totals[place, 0], data.totals[place, 1]
        for feature in range(data.first[v], data.first[v + 1]):
            data.features[row], variance = feature, data.covariance[feature, feature]
            for j in range(row):
                value = data.covariance[feature, data.features[j]]
                for k in range(j):
                    value -= data.factor[row, k] * data.factor[j, k]
                data.factor[row, j] = value = value * data.factor[j, j]
                variance -= value * value
            variance = max(variance, SINGULAR * data.covariance[feature, feature])
            data.factor[row, row] = 1 / math.sqrt(variance)
            entropy += math.log(2 * math.pi * math.e * variance) / 2
            price += data.width_prices[row]
            row += 1
        for other in variables[:place]:
            price += data.pair_prices[v, other]
        data.totals[place + 1, 0], data.totals[place + 1, 1] = entropy, price
    return data.totals[len(variables), 0], data.totals[len(variables), 1]


@cache
def _compiled() -> Measure:
    return entry(_measure, "Gaussian entropies")


@attrs.frozen(eq=False, slots=False)
class Gaussian(Margins):
    correlation: FloatMatrix
    dimensions: Integers
    """The number of features of each variable."""
    noise: FloatMatrix
    """How many times as much the estimate for each pair varies as `rows` says, for missing cells and rounding."""
    log_scales: Floats
    """What each variable's units add to its entropy. No search sees it."""

    pairs_suffice, dearness = True, 1

    @classmethod
    def of(cls, ground: Ground, rows: float, correlation: FloatMatrix, log_scales: Floats | None = None) -> Self:
        """Return the margins of complete measurements."""
        n = len(ground)
        scales = np.zeros(n) if log_scales is None else log_scales
        return cls(ground, rows, correlation, np.ones(n, np.int64), np.ones((n, n)), scales)

    @cached_property
    def first(self) -> Integers:
        return np.concatenate([[0], np.cumsum(self.dimensions)])

    def features(self, variables: list[int]) -> list[int]:
        first = self.first.tolist()
        return [feature for v in variables for feature in range(first[v], first[v + 1])]

    @cached_property
    def pair_prices(self) -> FloatMatrix:
        return self.prices.of_pairs(self.dimensions) * self.noise

    @cached_property
    def native(self) -> tuple[Measure, Struct]:
        n, width = len(self.ground), len(self.correlation)
        # By chance, k features explain −N log(1 − k/N) of the next. The prices of pairs allow for k of that.
        share = np.arange(1, width + 1) / self.rows
        return _compiled(), _Cholesky(
            covariance=self.correlation,
            first=self.first,
            pair_prices=self.pair_prices,
            width_prices=-self.rows * (np.log(np.maximum(1 - share, SINGULAR)) + share),
            variables=np.zeros(n, np.int64),
            features=np.zeros(width, np.int64),
            factor=np.zeros((width, width)),
            totals=np.zeros((n + 1, 2)),
        )

    def entropy(self, mask: int) -> float:
        return super().entropy(mask) + float(self.log_scales[members(mask)].sum())

    def parameters(self, head: int, tail: int) -> int:
        """A feature has a mean and a variance, and a pair of features has a covariance."""
        widths = self.dimensions[members(head)].tolist() if head.bit_count() <= 2 else [0, 0]
        if len(widths) == 2:
            return int(widths[0] * widths[1])
        return int(widths[0] * (widths[0] + 3) // 2 + widths[0] * self.dimensions[members(tail)].sum())

    def fingerprints(self) -> Floats:
        return np.add.reduceat((self.correlation**2).sum(axis=1), self.first[:-1])

    def reordered(self, order: list[int]) -> Self:
        features = self.features(order)
        return attrs.evolve(
            self,
            ground=Ground([self.ground.vertices[v] for v in order]),
            correlation=self.correlation[np.ix_(features, features)],
            dimensions=self.dimensions[order],
            noise=self.noise[np.ix_(order, order)],
            log_scales=self.log_scales[order],
        )

    def rounded(self) -> Self:
        return attrs.evolve(self, correlation=np.rint(self.correlation * 2.0**40) / 2.0**40)

    def resample(self, random: np.random.Generator) -> Self:
        sample = sample_covariance(np.linalg.cholesky(self.correlation), self.rows, random)
        return attrs.evolve(self, correlation=correlation_of(sample), prices=self.prices.in_resample())
