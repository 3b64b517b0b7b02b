"""Features for a column with few values, which may be categories or ratings.

Its levels start with all their contrasts. It keeps only one score for them if that carries all that the levels have to
do with the other columns. The score follows the order of the codes if there are enough of them to make a scale, and is
otherwise the one that correlates best with the other columns (Hirschfeld 1935), which the codes can't affect.
"""

import math
from collections.abc import Sequence
from typing import Literal

import attrs
import numpy as np
from scipy.special import chdtri, ndtri

from imsets.learning.arrays import Flags, FloatMatrix, Floats
from imsets.learning.treatment.moments import Block, design, some_rows

SIGNIFICANCE = 0.01
"""The chance, for each column, of taking noise for an association."""
NEGLIGIBLE = 0.05
"""A score may miss this share of an association. What then leaks past the column is the square of that."""

RARE = 0.1
"""A level with m of N rows keeps the share m² / (m² + RARE · N) of its weight."""
Plan = Literal["fixed", "scale", "many codes", "any score", "one score"]
"""A block stays as it is; has its normal scores first, on few or on many levels; may keep its best score; must."""


def normal_scores(shares: Floats) -> Floats:
    """Return the mean of a standard normal variable over each of its successive slices, scaled to the variance 1."""
    cuts = ndtri(np.minimum(shares[:-1].cumsum(), 1 - 1e-16))
    density = np.concatenate([[0], np.exp(-(cuts**2) / 2), [0]])
    scores = (density[:-1] - density[1:]) / shares
    return np.asarray(scores / math.sqrt(shares @ scores**2))


def contrasts(shares: Floats, rows: int, on_scale: bool) -> FloatMatrix:
    """Return scores that tell all the levels apart. On a scale the first are the normal scores.

    Two rare levels that met in one row would correlate perfectly, so rare levels are muted.
    """
    root, first = np.sqrt(shares)[:, None], normal_scores(shares)[:, None]
    known = np.hstack([root, root * first]) if on_scale else root
    basis = np.linalg.qr(np.hstack([known, np.eye(len(shares))]))[0][:, known.shape[1] :]
    basis /= np.sqrt(1 + RARE / (rows * shares[:, None] ** 2))
    basis -= known @ (known.T @ basis)
    return np.asarray(np.hstack([known[:, 1:], basis]) / root)


class _Associations:
    """The correlations between the features of different columns, with missing cells at their means."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        cells = design(blocks, some_rows(len(blocks[0]), 20_000))
        seen = (~np.isnan(cells)).astype(np.float32)
        cells, self.blocks = np.nan_to_num(cells), list(blocks)
        self.widths = np.array([block.width for block in blocks])
        self.first = np.cumsum(self.widths) - self.widths
        self.owner = np.repeat(np.arange(len(blocks)), self.widths)
        both = np.maximum(seen.T @ seen, 1).astype(float)
        self.rows = both[np.ix_(self.first, self.first)]
        self.correlation = cells.T @ cells / both * (self.owner[:, None] != self.owner)
        self.significant = self.statistic(True, True) > self.critical(self.widths, self.widths)

    def statistic(self, left: Flags | bool, right: Flags | bool) -> FloatMatrix:
        """Return χ² for each pair of columns, on some features of each."""
        squares = (self.correlation**2 * right).T * left
        return np.asarray(np.add.reduceat(np.add.reduceat(squares.T, self.first), self.first, axis=1) * self.rows)

    def critical(self, left: Floats, right: Floats) -> FloatMatrix:
        degrees, places = np.unique(np.maximum(np.outer(left, right), 1), return_inverse=True)
        return np.asarray(chdtri(degrees, SIGNIFICANCE / len(left))[places])

    def put_best_first(self, v: int) -> None:
        own = slice(self.first[v], self.first[v] + self.widths[v])
        across = self.correlation[own] * (self.significant[v][self.owner] | ~self.significant[v].any())
        turn = np.linalg.eigh(across @ across.T)[1][:, ::-1]
        self.blocks[v] = attrs.evolve(self.blocks[v], scores=self.blocks[v].scores @ turn)
        self.correlation[own] = turn.T @ self.correlation[own]
        self.correlation[:, own] = self.correlation[:, own] @ turn

    def need_more(self, single: Flags, lenient: Flags) -> Flags:
        """Say of each column whether its other contrasts matter, if these columns are to keep a single score.

        For a `lenient` column they must matter more than the first.
        """
        further = np.ones(len(self.owner), bool)
        further[self.first] = False
        dropped, spare = further & single[self.owner], self.widths - 1
        carried = self.statistic(~further, ~dropped)
        missed = np.maximum(
            self.statistic(further, ~dropped) - self.critical(spare, np.where(single, 1, self.widths)), 0
        )
        # Two ratings that correlate at r also share their squares at r², their cubes at r³, and so on.
        share = np.minimum(self.correlation[np.ix_(self.first, self.first)] ** 2, 0.999)
        expected = np.sqrt(self.critical(spare, spare)) + np.sqrt(self.rows * share**2 / (1 - share))
        shared = np.sqrt(self.statistic(further, dropped)) > expected
        strictly = ((missed > NEGLIGIBLE * carried) | shared).any(axis=1)
        return np.asarray(np.where(lenient, missed.sum(axis=1) > carried.sum(axis=1), strictly))


def reduced(blocks: Sequence[Block], plans: Sequence[Plan]) -> tuple[list[Block], list[bool], bool]:
    """Return the blocks with a single score where one is enough, and whether each score is the normal scores.

    The last value says whether a single score is enough for every column that has to do with another.
    """
    plan = np.array(plans)
    by_codes = (plan == "scale") | (plan == "many codes")
    if (plan == "fixed").all():
        return list(blocks), by_codes.tolist(), True
    found = _Associations(blocks)
    single = by_codes | (plan == "one score") | ((plan == "any score") & found.significant.any(axis=1))
    turning = single & ~by_codes
    strongest_first = np.argsort(-found.statistic(True, True).sum(axis=1).round(6), kind="stable")  # and not by name
    while True:
        for v in strongest_first[turning[strongest_first]].tolist():
            found.put_best_first(v)
        # Many whole numbers are mostly measurements, with effects that may well be curved.
        wanting = found.need_more(single, lenient=by_codes & (plan == "many codes")) & single & (plan != "one score")
        if not wanting.any():
            break
        turning = wanting & by_codes
        by_codes &= ~turning
        if not turning.any():
            single &= ~wanting
    kept = [attrs.evolve(b, scores=b.scores[:, :1]) if one else b for b, one in zip(found.blocks, single, strict=True)]
    return kept, by_codes.tolist(), bool((single | (found.widths == 1) | ~found.significant.any(axis=1)).all())
