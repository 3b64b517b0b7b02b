"""Floating-point proposals from python-mip. Nothing here is trusted: the callers check each one in integers."""

import signal
import time
from collections.abc import Mapping, Sequence
from typing import Any

from imsets.bits.limits import Deadline

Vector = dict[int, int]


def nearest(
    columns: Sequence[Vector], target: Mapping[int, float], deadline: Deadline
) -> tuple[dict[int, float], dict[int, float]]:
    """Bring a non-negative combination of the columns as near to the target as possible.

    Return its positive weights and, if it falls short, a function that separates the target from the columns.
    """
    model, weights, equations = _program(columns, target, whole=False)
    if not (_optimise(model, deadline) or _optimise(model, deadline)):  # again, if a Ctrl-C was ignored
        return {}, {}
    if model.objective_value > 1e-7:
        return {}, {key: -equation.pi for key, equation in equations.items()}
    return {j: value for j, weight in enumerate(weights) if (value := weight.x) > 1e-9}, {}


def whole_weights(columns: Sequence[Vector], target: Vector, deadline: Deadline) -> Vector:
    """Look, for a short while, for whole weights that give the target."""
    model, weights, _ = _program(columns, target, whole=True)
    found = _optimise(model, deadline, patience=20)
    return {j: value for j, weight in enumerate(weights) if (value := round(weight.x))} if found else {}


def _program(
    columns: Sequence[Vector], target: Mapping[int, float], whole: bool
) -> tuple[Any, list[Any], dict[int, Any]]:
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
    return model, weights, equations


def _optimise(model: Any, deadline: Deadline, patience: float = 1e9) -> bool:
    """Say whether the solver found a solution within the deadline, and within `patience` seconds."""
    import mip

    allowed, start = min(deadline.check(), patience) + 0.1, time.monotonic()
    status = model.optimize(max_seconds=allowed)
    if status is mip.OptimizationStatus.NO_SOLUTION_FOUND and time.monotonic() - start < allowed / 2:
        signal.raise_signal(signal.SIGINT)  # CBC catches Ctrl-C itself, and shows it only by stopping early
    deadline.check()
    return status in (mip.OptimizationStatus.OPTIMAL, mip.OptimizationStatus.FEASIBLE)
