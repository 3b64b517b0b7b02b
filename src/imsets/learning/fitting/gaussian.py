"""Tests of v ⊥ B | C from the correlations of features."""

from collections.abc import Sequence

import attrs
import numpy as np

from imsets.bits.models import Triple
from imsets.bits.sets import members
from imsets.learning.arrays import FloatMatrix, Floats, correlation_of, sample_covariance
from imsets.learning.fitting.statistic import DRAWS, ChiSquared
from imsets.learning.margins import interaction
from imsets.learning.margins.gaussian import Gaussian
from imsets.learning.treatment.features import Features
from imsets.learning.treatment.moments import Block, correlation, some_rows

MOST_WORK = 3e9
"""The number of multiplications to spend on null distributions."""


def _residuals(margins: Gaussian, mask: int, given: int) -> FloatMatrix:
    """Return the combinations of features that are the uncorrelated, standardised residuals of a set given another."""
    at, count = margins.features(members(given) + members(mask)), len(margins.features(members(mask)))
    weights = np.zeros((len(margins.correlation), count))
    root = np.linalg.cholesky(margins.correlation[np.ix_(at, at)])
    weights[at] = np.linalg.solve(root.T, np.eye(len(at))[:, -count:])
    return weights


def null_draws(margins: Gaussian, triple: Triple, deviations: np.ndarray) -> Floats:
    """Return the statistics that the errors of resampled correlations would give, were the statement true."""
    left, right = (_residuals(margins, mask, triple[2]) for mask in triple[:2])
    return np.asarray(margins.rows * ((left.T @ deviations @ right) ** 2).sum(axis=(1, 2)))


def affordable_draws(margins: Gaussian, statements: int) -> int:
    return int(np.clip(MOST_WORK / (2 * statements * len(margins.correlation) ** 2 + 1), 30, DRAWS))


def gaussian_deviations(margins: Gaussian, count: int, random: np.random.Generator) -> np.ndarray:
    root = np.linalg.cholesky(margins.correlation).astype(float)
    rows = 1e6  # the errors shrink with the root of the rows
    draws = np.array([correlation_of(sample_covariance(root, rows, random)) for _ in range(count)])
    return np.asarray((draws - margins.correlation) * np.sqrt(rows / margins.rows))


def bootstrap_deviations(features: Features, count: int, random: np.random.Generator) -> np.ndarray:
    """Resample the rows, or some of very many, and estimate again, with the missing cells and the rounding."""
    rows = len(features.blocks[0])
    part = some_rows(rows, 4000)
    blocks = [
        Block(b.scores[part]) if b.codes is None else attrs.evolve(b, codes=b.codes[part]) for b in features.blocks
    ]
    size, centre = len(blocks[0]), correlation(features.blocks)
    draws = [features.corrected(correlation(blocks, random.integers(size, size=size), centre)) for _ in range(count)]
    return np.asarray((draws - np.mean(draws, axis=0)) * np.sqrt(size / rows))


def tests(margins: Gaussian, triples: Sequence[Triple], deviations: np.ndarray | None) -> list[ChiSquared]:
    """Return the likelihood ratios with Bartlett's correction, scaled to the resamples' if there are any."""
    found = []
    for left, right, given in triples:
        p, q, k = (int(margins.dimensions[members(mask)].sum()) for mask in (left, right, given))
        information = interaction(margins.entropy, left, given) - interaction(margins.entropy, left, given | right)
        value = 2 * information * max(margins.rows - k - (p + q + 3) / 2, 1)
        if deviations is None:
            found.append(ChiSquared(value, p * q))
        else:
            found.append(ChiSquared.like(value, null_draws(margins, (left, right, given), deviations), p * q))
    return found
