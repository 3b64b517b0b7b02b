"""Floating-point proposals from python-mip. Nothing here is trusted: the callers check each one in integers."""

import signal
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from imsets.runtime.limits import check_time

Vector = dict[int, int]

# While CBC runs it takes Ctrl-C for itself, and can miss both that and its time limit. So a program that may take
# more than an instant runs in another process, which can be killed.
_INSTANT_COLUMNS = {False: 5000, True: 500}
_WHOLE_SECONDS = 20
_FOREVER = 1e6


class Proposal(NamedTuple):
    """Positive weights on the columns, or else a function that separates the target from them, or else neither."""

    weights: dict[int, float]
    function: dict[int, float]


def nearest(columns: Sequence[Vector], target: Mapping[int, float]) -> Proposal:
    """Bring a non-negative combination of the columns as near to the target as possible."""
    return _propose(columns, target, False, _FOREVER)


def whole_weights(columns: Sequence[Vector], target: Vector) -> Vector:
    """Look, for a short while, for whole weights that give the target."""
    weights = _propose(columns, target, True, _WHOLE_SECONDS).weights
    return {j: round(weight) for j, weight in weights.items() if round(weight)}


def _propose(columns: Sequence[Vector], target: Mapping[int, float], whole: bool, patience: float) -> Proposal:
    seconds, proposal = min(check_time(), patience) + 0.1, Proposal({}, {})
    if len(columns) <= _INSTANT_COLUMNS[whole]:
        proposal = _solve(columns, target, whole, seconds)
    else:
        from imsets.runtime.workers import OutOfTimeError, call_apart

        with suppress(OutOfTimeError):
            proposal = call_apart(_solve, columns, target, whole, seconds, seconds=seconds)
    check_time()
    return proposal


def _solve(columns: Sequence[Vector], target: Mapping[int, float], whole: bool, seconds: float) -> Proposal:
    import mip

    model = mip.Model(solver_name=mip.CBC)
    model.verbose = 0
    weights = [model.add_var(var_type=mip.INTEGER if whole else mip.CONTINUOUS) for _ in columns]
    rows: dict[int, dict[Any, int]] = {key: {} for key in target}
    for weight, column in zip(weights, columns, strict=True):
        for key, value in column.items():
            rows.setdefault(key, {})[weight] = value
    equations = {}
    for key, row in rows.items():
        wanted = target.get(key, 0)
        if wanted and not whole:  # CBC gives no Farkas ray, so a slack that costs something stands in for one
            row[model.add_var(obj=1)] = 1 if wanted > 0 else -1
        equations[key] = model.add_constr(mip.LinExpr(list(row), list(row.values()), -wanted, "="))

    start = time.monotonic()
    status = model.optimize(max_seconds=seconds)
    if status is mip.OptimizationStatus.NO_SOLUTION_FOUND and time.monotonic() - start < seconds / 2:
        signal.raise_signal(signal.SIGINT)  # CBC shows a Ctrl-C only by stopping early
    if status not in (mip.OptimizationStatus.OPTIMAL, mip.OptimizationStatus.FEASIBLE):
        return Proposal({}, {})
    if model.objective_value > 1e-7:
        return Proposal({}, {key: -(equation.pi or 0) for key, equation in equations.items()})
    return Proposal({j: x for j, weight in enumerate(weights) if (x := weight.x) > 1e-9}, {})
