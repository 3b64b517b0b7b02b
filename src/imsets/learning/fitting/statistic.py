"""Test statistics that follow χ² distributions."""

from typing import NamedTuple

from scipy.special import chdtrc, chdtri

from imsets.learning.arrays import Floats

DRAWS = 200
"""The number of draws from a null distribution that has no formula."""


class ChiSquared(NamedTuple):
    value: float
    degrees: float

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.degrees, max(self.value, 0))) if self.degrees > 0 else 1.0

    def at_most(self, p_value: float) -> "ChiSquared":
        """Raise the statistic as far as it takes to have this p-value, if that is lower."""
        if p_value >= self.p_value:
            return self
        return ChiSquared(float(chdtri(self.degrees or 1, max(p_value, 1e-300))), self.degrees or 1)

    @classmethod
    def like(cls, value: float, null: Floats, most_degrees: float) -> "ChiSquared":
        """Scale a statistic so that draws of it under the null hypothesis have the mean and the variance of a χ².

        A sum of so many squares varies least when they are alike and independent, which bounds the degrees.
        """
        mean, variance = float(null.mean()), float(null.var(ddof=1))
        if variance <= 1e-12 * mean**2 or mean < 1e-12:
            return cls(0, 0)
        degrees = min(most_degrees, 2 * mean**2 / variance)
        return cls(value * degrees / mean, degrees)
