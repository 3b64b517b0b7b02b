"""Floating-point proposals from python-mip. Nothing here is trusted: the callers check each one in integers."""

import math
import threading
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
    if not _optimise(model, deadline):
        return {}, {}
    if model.objective_value > 1e-7:
        return {}, {key: -equation.pi for key, equation in equations.items()}
    return {j: value for j, weight in enumerate(weights) if (value := weight.x) > 1e-9}, {}


def whole_weights(columns: Sequence[Vector], target: Vector, deadline: Deadline) -> Vector:
    """Look, for a short while, for whole weights that give the target."""
    model, weights, _ = _program(columns, target, whole=True)
    model.max_nodes = 2000
    found = _optimise(model, deadline)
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
        value = target.get(key, 0)
        if value and not whole:  # CBC gives no Farkas ray, so a slack that costs something stands in for one
            row[model.add_var(obj=1)] = 1 if value > 0 else -1
        equations[key] = model.add_constr(mip.LinExpr(list(row), list(row.values()), -value, "="))
    return model, weights, equations


def _optimise(model: Any, deadline: Deadline) -> bool:
    """Solve on another thread, so that Ctrl-C and the time limit reach this one. Say whether there is a solution."""
    import mip

    seconds = deadline.check()
    limits = {"max_seconds": seconds + 1} if math.isfinite(seconds) else {}
    thread = threading.Thread(target=model.optimize, kwargs=limits, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(min(deadline.check(), 0.1))
    return model.status in (mip.OptimizationStatus.OPTIMAL, mip.OptimizationStatus.FEASIBLE)
