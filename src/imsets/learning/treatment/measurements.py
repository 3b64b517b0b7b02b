"""Measurements as they are, or as their normal scores.

Normal scores undo any monotone distortion of Gaussian variables (Liu, Lafferty and Wasserman 2009). But they bend
relations that are linear with skewed errors, so the numbers themselves stay where those fit better.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from imsets.learning.arrays import FloatMatrix
from imsets.learning.tables.cells import Variable
from imsets.learning.treatment.levels import normal_scores
from imsets.learning.treatment.moments import RIDGE, Block, design, shares_of, some_rows

NOT_NORMAL = 8
"""A bound on N(1 − r²) between a column and its normal scores. A Gaussian one exceeds it about once in 10,000."""
AS_LINEAR = 0.95
"""The numbers are kept only if their relations are at least this share as linear as those of the normal scores."""


def standardised(variable: Variable) -> Block:
    values = variable.values
    mean = np.nanmean if np.isnan(values).any() else np.mean
    centred = values - mean(values)
    centred /= np.abs(centred).max() if mean is np.mean else np.nanmax(abs(centred))  # so that no square overflows
    return Block((centred / np.sqrt(mean(centred**2)))[:, None])


def ranked(variable: Variable) -> Block:
    values, codes = variable.levels
    return Block(normal_scores(shares_of(codes, len(values)))[:, None], codes)


def _looks_normal(block: Block) -> bool:
    part = block.scores[some_rows(len(block), 20_000), 0]
    values, counts = np.unique(part[~np.isnan(part)], return_counts=True)
    if len(values) < 2:
        return False
    shares = counts / counts.sum()
    values = values - shares @ values
    fit = (shares @ (values * normal_scores(shares))) ** 2 / (shares @ values**2)
    return bool(counts.sum() * (1 - fit) < NOT_NORMAL)


def _are_curved(scores: FloatMatrix) -> bool:
    """Test whether the regressions of normal scores on each other have square or cubic terms."""
    rows, n = scores.shape
    linear, statistic = scores.T @ scores / rows, 0.0
    for curve in (scores**2 - 1) / 2**0.5, scores * (scores**2 - 3) / 6**0.5:
        moments = curve.T @ scores / rows
        residual = (moments - linear * moments.diagonal()[:, None]) ** 2 / np.maximum(1 - linear**2, 0.01)
        statistic += rows * (residual.sum() - residual.trace())
    return bool(statistic > 1.3 * chdtri(2 * n * (n - 1), 0.001))


def _linearity(cells: FloatMatrix, scores: FloatMatrix, judged: list[int]) -> float:
    """Say how well linear regressions on all the other columns put the rows of some columns in their order."""
    rows, n = cells.shape
    precision = np.linalg.inv(cells.T @ cells / rows + RIDGE * np.eye(n))
    fitted = cells.T[judged] - precision[judged] / precision[judged, judged][:, None] @ cells.T
    in_order = np.take_along_axis(scores.T[judged], fitted.argsort(axis=1), axis=1)
    agreement = in_order @ normal_scores(np.full(rows, 1 / rows)) / rows
    return float(-np.log(1 - np.minimum(agreement**2, 0.999)).sum())


def features_of_measurements(variables: Sequence[Variable]) -> list[Block]:
    raw = list(map(standardised, variables))
    skewed = [v for v, block in enumerate(raw) if not _looks_normal(block)]
    normal = [ranked(variables[v]) if v in skewed else block for v, block in enumerate(raw)]
    if not skewed or len(raw) == 1:
        return normal
    numbers, scores = (np.nan_to_num(design(blocks, some_rows(len(raw[0]), 5000))) for blocks in (raw, normal))
    if _are_curved(scores) and _linearity(numbers, scores, skewed) > AS_LINEAR * _linearity(scores, scores, skewed):
        return raw
    return normal
