"""Ratings as rounded Gaussian variables.

Rounding weakens a correlation, so that holding a rating fixed leaves some of the dependence that passes through what
it rates. Mehler's formula gives the correlation of two scores as a power series in that of the Gaussian variables
behind them. Solving it for the latter gives the polychoric and polyserial correlations, by the method of moments.
"""

import math

import numpy as np
from scipy.special import ndtri

from imsets.learning.arrays import FloatMatrix, Floats, correlation_of

TERMS = 24
SMALLEST_EIGENVALUE = 0.02
UNROUNDED = np.eye(TERMS)[0]


def hermite_series(shares: Floats, scores: Floats) -> Floats:
    """Return the coefficients of a step function of a Gaussian variable in the normalised Hermite polynomials."""
    order = np.argsort(scores)
    cuts = ndtri(np.cumsum(shares[order])[:-1])
    steps = np.diff(scores[order]) * np.exp(-(cuts**2) / 2) / math.sqrt(2 * math.pi)
    polynomials = np.polynomial.hermite_e.hermevander(cuts, TERMS - 1)
    return np.asarray(steps @ polynomials / np.sqrt(np.cumprod(np.arange(1.0, TERMS + 1))))


def unrounded(observed: FloatMatrix, series: FloatMatrix) -> FloatMatrix:
    """Return, pair by pair, the correlations behind those of some scores. `series` has a row for each score."""
    behind = observed
    for _ in range(4):  # Newton's method
        value, slope = np.zeros(observed.shape), np.zeros(observed.shape)
        for term in series.T[::-1]:
            value += term[:, None] * term
            value, slope = value * behind, slope * behind + value
        behind = np.clip(behind - (value - observed) / np.maximum(slope, 0.05), -0.995, 0.995)
    exact = series[:, 0] == 1
    return np.where(np.outer(exact, exact) | np.eye(len(observed), dtype=bool), observed, behind)


def moved(observed: FloatMatrix, behind: FloatMatrix, strength: float) -> FloatMatrix:
    """Go this share of the way. The pairs were solved one by one, and need not make a correlation matrix together."""
    values, vectors = np.linalg.eigh(observed + strength * (behind - observed))
    floor = min(SMALLEST_EIGENVALUE, np.linalg.eigvalsh(observed)[0])
    return correlation_of(vectors * np.maximum(values, floor) @ vectors.T)


def added_noise(correlation: FloatMatrix, series: FloatMatrix, strength: float) -> Floats:
    """Return the factor by which rounding swells the variance that each feature has given all the others."""
    precision, error = np.linalg.inv(correlation), strength * (1 / series[:, 0] ** 2 - 1)
    return np.asarray(1 + precision**2 @ error / precision.diagonal())
