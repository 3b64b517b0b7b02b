"""The linear programs for an inequality. The solver proposes a vertex, and its equations are then solved exactly.

These programs can have vertices with large denominators, and equalities that leave a separator no room to be rounded.
`cone.linear` would fall back on its exact simplex method there, which takes minutes on a thousand rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm

from imsets.cone import linear, solver
from imsets.cone.linear import Combination, Separator, dot, eliminate, is_combination
from imsets.cone.solver import Vector
from imsets.runtime.limits import check_time

FEW_COLUMNS = 16
"""Up to here the exact simplex method is quicker than the solver."""
_LARGEST = 10**7
"""Floating point is no guide where an entry is larger."""
_ONE = -1
"""The unknown that stands for the constant 1."""


def cheapest(columns: Sequence[Vector], costs: Sequence[int], target: Vector) -> Combination | None:
    """Look for the combination of least cost, which tends to have few terms. None proves nothing."""
    rows = _equations(dict(enumerate(columns)), target)
    if any(row.keys() == {_ONE} for row in rows) or _is_huge([*columns, target]):
        return None
    import mip

    model = mip.Model(solver_name=mip.CBC)
    model.verbose = 0
    weights = [model.add_var(obj=cost) for cost in costs]
    for row in rows:
        constant = row.pop(_ONE, 0)
        model.add_constr(mip.LinExpr([weights[j] for j in row], list(row.values()), constant, "="))
    if model.optimize(max_seconds=min(check_time(), 10) + 0.1) is not mip.OptimizationStatus.OPTIMAL:
        return None
    return _combination(columns, target, {j: x for j, weight in enumerate(weights) if (x := weight.x) > 1e-9})


def decide(columns: Sequence[Vector], target: Vector) -> Combination | Separator:
    """Return a non-negative combination that gives the target, or a function that shows that there is none."""
    if len(columns) <= FEW_COLUMNS or _is_huge([*columns, target]):
        return linear.solve(columns, target)
    weights, function = solver.nearest(columns, target)
    found = _separator(columns, target, function) if function else _combination(columns, target, weights)
    return found or linear.solve(columns, target)


def _is_huge(vectors: Iterable[Vector]) -> bool:
    return any(abs(value) > _LARGEST for vector in vectors for value in vector.values())


def _equations(columns: Mapping[int, Vector], target: Vector) -> list[Vector]:
    rows: dict[int, Vector] = defaultdict(dict, {key: {_ONE: -value} for key, value in target.items()})
    for j, column in columns.items():
        for key, value in column.items():
            rows[key][j] = value
    return list(rows.values())


def _combination(columns: Sequence[Vector], target: Vector, guess: Mapping[int, float]) -> Combination | None:
    weights = _solution(_equations({j: columns[j] for j in guess}, target), {**guess, _ONE: 1})
    found = Combination(weights.pop(_ONE, 0), weights)
    return found if found.multiplier > 0 and is_combination(columns, target, found) else None


def _separator(columns: Sequence[Vector], target: Vector, guess: Mapping[int, float]) -> Separator | None:
    tight = [dict(column) for column in columns if sum([guess[key] * value for key, value in column.items()]) < 1e-7]
    function = _solution(tight, guess)
    return Separator(function) if dot(function, target) < 0 <= min(dot(function, each) for each in columns) else None


def _solution(rows: list[Vector], guess: Mapping[int, float]) -> Vector:
    """Return whole numbers, nearly in proportion to a guess, at which each row adds up to 0.

    If rounding does not give them, eliminate, with short rows and rare unknowns first so that the rows stay sparse.
    """
    values = {key: Fraction(value).limit_denominator(10**4) for key, value in guess.items()}
    rounded = _whole(values)
    if not any(dot(rounded, row) for row in rows):
        return rounded
    holding: dict[int, set[int]] = defaultdict(set)
    for i, row in enumerate(rows):
        for key in row:
            holding[key].add(i)
    waiting, pivots = set(range(len(rows))), []
    while waiting := {i for i in waiting if rows[i]}:
        check_time()
        waiting.remove(first := min(waiting, key=lambda i: len(rows[i])))
        key = min(rows[first], key=lambda key: (key == _ONE, len(holding[key] & waiting)))
        pivot = {each: value if rows[first][key] > 0 else -value for each, value in rows[first].items()}
        pivots.append((key, pivot))
        changed = {i for i in holding[key] & waiting if key in rows[i]}
        for i in changed:
            eliminate(rows[i], pivot, key)
        for each in pivot:
            holding[each] |= changed
    for key, pivot in reversed(pivots):
        values[key] = (
            -sum((value * values[each] for each, value in pivot.items() if each != key), Fraction()) / pivot[key]
        )
    return _whole(values)


def _whole(values: Mapping[int, Fraction]) -> Vector:
    scale = lcm(*(value.denominator for value in values.values()))
    return {key: value.numerator * (scale // value.denominator) for key, value in values.items() if value}
