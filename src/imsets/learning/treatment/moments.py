"""The features of variables, and their covariance where cells are missing."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs
import numpy as np

from imsets.learning.arrays import Flags, FloatMatrix, Floats, Integers, correlation_of

RIDGE = 1e-4
"""Is added to the variances of features, so that categories may coincide."""
MAX_ITERATIONS = 200
_CHUNK = 2**21
"""The most numbers to lay out at once."""

Rows = slice | Integers


@attrs.frozen(eq=False, slots=False)
class Block:
    """The features of one variable, each with mean 0: a line for each level, or else for each row.

    Where their variance is less than 1, the rest is taken to be independent noise.
    """

    scores: FloatMatrix
    codes: Integers | None = None
    """Each row's level. The level after the last is missing."""

    def at(self, rows: Rows) -> FloatMatrix:
        if self.codes is None:
            return self.scores[rows]
        return np.concatenate([self.scores, np.full((1, self.width), np.nan)]).take(self.codes[rows], axis=0)

    def is_seen(self) -> Flags:
        return ~np.isnan(self.scores[:, 0]) if self.codes is None else self.codes < len(self.scores)

    @property
    def width(self) -> int:
        return int(self.scores.shape[1])

    def shares(self) -> Floats:
        assert self.codes is not None
        return shares_of(self.codes, len(self.scores))

    @cached_property
    def noise(self) -> FloatMatrix:
        explained = np.eye(1) if self.codes is None else self.scores.T * self.shares() @ self.scores
        return np.asarray((1 + RIDGE) * np.eye(self.width) - explained)

    def __len__(self) -> int:
        return len(self.scores if self.codes is None else self.codes)


def shares_of(codes: Integers, levels: int) -> Floats:
    counts = np.bincount(codes, minlength=levels)[:levels]
    return np.asarray(counts / counts.sum())


def design(blocks: Sequence[Block], rows: Rows = slice(None)) -> FloatMatrix:
    return np.hstack([block.at(rows) for block in blocks])


def _chunks(blocks: Sequence[Block], rows: Integers | None) -> Iterator[FloatMatrix]:
    step = _CHUNK // sum(block.width for block in blocks) + 1
    for start in range(0, len(blocks[0] if rows is None else rows), step):
        yield design(blocks, slice(start, start + step) if rows is None else rows[start : start + step])


def some_rows(rows: int, most: int) -> Rows:
    """Return all the rows, or enough of them for a decision."""
    return slice(None) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def _by_gaps(incomplete: FloatMatrix) -> Iterator[tuple[FloatMatrix, Integers]]:
    """Group rows by their number of missing features. Yield each group with 0 in the gaps, and the gaps' places."""
    missing = np.isnan(incomplete)
    counts = missing.sum(axis=1)
    for count in np.unique(counts).tolist():
        group = np.flatnonzero(counts == count)
        for rows in np.array_split(group, len(group) * count**2 // _CHUNK + 1):
            yield np.nan_to_num(incomplete[rows]), np.nonzero(missing[rows])[1].reshape(-1, count)


def correlation(
    blocks: Sequence[Block], chosen: Integers | None = None, start: FloatMatrix | None = None
) -> FloatMatrix:
    """Return the maximum-likelihood correlations of all or some rows, by EM (Dempster, Laird and Rubin 1977).

    That is right if whether a cell is missing depends only on cells that are there.
    """
    rows, totals, products = 0, np.zeros(1), np.zeros((1, 1))
    groups: list[tuple[FloatMatrix, Integers]] = []
    for part in _chunks(blocks, chosen):
        gaps = np.isnan(part).any(axis=1)
        complete = part[~gaps] if gaps.any() else part
        rows, totals, products = rows + len(part), totals + complete.sum(axis=0), products + complete.T @ complete
        groups += _by_gaps(part[gaps])
    width, first = len(products), 0
    for block in blocks:
        products[first : first + block.width, first : first + block.width] += rows * block.noise
        first += block.width
    mean, covariance = np.zeros(width), np.eye(width) if start is None else start
    for _ in range(MAX_ITERATIONS):
        precision = np.linalg.inv(covariance) if groups else covariance
        sums, squares = totals.copy(), products.copy()
        for known, at in groups:
            row, places = np.arange(len(known))[:, None], (at[:, :, None] * width + at[:, None, :])
            filled = known - mean
            filled[row, at] = 0
            spread = np.linalg.inv(precision.ravel()[places])  # of the gaps, given the rest of the row
            filled[row, at] = -np.einsum("rij,rj->ri", spread, (filled @ precision)[row, at])
            filled += mean
            sums += filled.sum(axis=0)
            squares += filled.T @ filled + np.bincount(places.ravel(), spread.ravel(), width**2).reshape(width, width)
        mean, before = sums / rows, covariance
        covariance = squares / rows - np.outer(mean, mean)
        if not groups or abs(covariance - before).max() < 0.03 / rows**0.5:
            break
    return correlation_of(covariance)
