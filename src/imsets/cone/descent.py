"""A floating-point proposal for a witness, where the linear program is too large for the simplex method.

We want a function x with B·x > 0, so we minimise Σ max(0, 1 − (B·x)_j)² by L-BFGS. If the minimum is not 0, the
gradient says that the rows which fall short have a positive combination that is zero. No witness is positive on those.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from imsets.cone.solver import Vector
from imsets.runtime.limits import check_time

_SCALE = 1000
_STEPS = 500


class Proposal(NamedTuple):
    function: Vector
    """Whole values for the free coordinates."""
    short: list[int]
    """The rows on which that function is not safely positive, other than those that are zero."""
    zero: set[int]


class Descent:
    """Rows over some coordinates, each of which is a linear form in the others."""

    def __init__(self, rows: Sequence[Vector], forms: Mapping[int, Vector]) -> None:
        self.keys, self.place = list(forms), {key: place for place, key in enumerate(forms)}
        self.rows = self._matrix(rows) @ self._matrix(list(forms.values()))
        self.point = np.array([key.bit_count() ** 2 / 2 for key in self.keys])  # strictly supermodular

    def _matrix(self, rows: Sequence[Mapping[int, float]]) -> Any:
        starts = np.cumsum([0, *map(len, rows)])
        places = [self.place[key] for row in rows for key in row]
        values = np.array([value for row in rows for value in row.values()], float)
        return sparse.csr_array((values, places, starts), shape=(len(rows), len(self.keys)))

    def propose(self, pivots: Mapping[int, Vector]) -> Proposal:
        """Go on from the last point, among the functions that vanish on some rows in echelon form."""
        solved: dict[int, dict[int, float]] = {}
        for key in sorted(self.keys):
            solved[key] = form = {} if key in pivots else {key: 1.0}
            for lower, value in pivots.get(key, {}).items():
                for free, factor in solved[lower].items() if 0 <= lower < key else ():
                    form[free] = form.get(free, 0) - factor * value / pivots[key][key]
        matrix = self.rows @ self._matrix([solved[key] for key in self.keys])
        lengths = np.sqrt(matrix.power(2).sum(axis=1))
        live = np.flatnonzero(lengths > 1e-6)
        # Rows and columns of like length make the descent quick.
        matrix = sparse.diags_array(1 / lengths[live]) @ matrix[live]
        units = 1 / np.sqrt(matrix.power(2).sum(axis=0)).clip(0.3)
        matrix = (matrix @ sparse.diags_array(units)).tocsr()
        transposed = matrix.T.tocsr()

        def shortfall(x: Any) -> tuple[float, Any]:
            check_time()
            short = np.maximum(0, 1 - matrix @ x)
            return float(np.square(short).sum()), -2 * (transposed @ short)

        with threadpool_limits(1):  # on vectors this short, BLAS's threads only wait for each other
            options = {"maxiter": _STEPS, "ftol": 1e-6}
            x = minimize(shortfall, self.point / units, jac=True, method="L-BFGS-B", options=options).x
        self.point = x * units
        function = {key: round(_SCALE * value) for key, value in zip(self.keys, self.point, strict=True)}
        return Proposal(function, live[matrix @ x < 0.1].tolist(), set(np.flatnonzero(lengths <= 1e-6).tolist()))
