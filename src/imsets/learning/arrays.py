"""Arrays, annotated with the type of their entries and their number of axes, and two sums on covariance matrices."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Integers = Annotated[NDArray[np.int64], "int64", 1]
Floats = Annotated[NDArray[np.float64], "float64", 1]
Codes = Annotated[NDArray[np.int32], "int32", 1]
ByteMatrix = Annotated[NDArray[np.uint8], "uint8", 2]
CodeMatrix = Annotated[NDArray[np.int32], "int32", 2]
IntegerMatrix = Annotated[NDArray[np.int64], "int64", 2]
FloatMatrix = Annotated[NDArray[np.float64], "float64", 2]


def correlation_of(covariance: NDArray[np.floating]) -> FloatMatrix:
    scale = np.sqrt(covariance.diagonal())
    return np.asarray(covariance / scale / scale[:, None])


def sample_covariance(root: NDArray[np.floating], rows: float, random: np.random.Generator) -> FloatMatrix:
    """Draw the covariance of a sample from root·rootᵀ without drawing its rows, by Bartlett's decomposition."""
    n = len(root)
    spread = np.sqrt(random.chisquare(np.maximum(rows - 1.0 - np.arange(n), 1)))
    root = root @ (np.tril(random.standard_normal((n, n)), -1) + np.diag(spread))
    return np.asarray(root @ root.T / rows)
