"""Is a target a non-negative combination of integer vectors? Either answer is exact.

By Farkas' lemma either some weights give the target, or some linear function is non-negative on every vector and
negative on the target. On a large problem the solver proposes one of the two, and integer arithmetic confirms it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import starmap
from math import gcd, lcm
from typing import Generic, NamedTuple, TypeVar

from imsets.cone import solver
from imsets.cone.solver import Vector
from imsets.runtime.limits import check_time

TOTAL = -1
"""A coordinate that is 1 on the vectors, so that raising a function there repairs its rounding."""

_FEW_ENTRIES = 4000
_RHS = -1

Name = TypeVar("Name")


class Combination(NamedTuple):
    """multiplier · target = Σ weights[j] · columns[j]."""

    multiplier: int
    weights: Vector


class Separator(NamedTuple):
    function: Vector


def dot(function: Vector, vector: Vector) -> int:
    return sum([function[key] * value for key, value in vector.items() if key in function])


def add_multiple(vector: Vector, factor: int, other: Vector) -> None:
    """Add factor · other to a vector, in place."""
    for key, value in other.items():
        if total := vector.get(key, 0) + factor * value:
            vector[key] = total
        else:
            vector.pop(key, None)


def solve(columns: Sequence[Vector], target: Vector) -> Combination | Separator:
    """Solve without the columns that can't take part, and then make a separator non-negative on those too."""
    kept, rounds = _presolve(columns, target)
    answer = _solve([columns[j] for j in kept], target)
    if isinstance(answer, Combination):
        return Combination(answer.multiplier, {kept[j]: weight for j, weight in answer.weights.items()})
    for key, sign, dropped in reversed(rounds):
        shortfall = min(0, *(dot(answer.function, columns[j]) for j in dropped))
        add_multiple(answer.function, -shortfall, {key: sign})
    return answer


def _presolve(columns: Sequence[Vector], target: Vector) -> tuple[list[int], list[tuple[int, int, list[int]]]]:
    """Drop the columns that meet a coordinate where the target is 0 and nothing of the other sign can cancel them."""
    meeting: dict[tuple[int, int], set[int]] = defaultdict(set)
    for j, column in enumerate(columns):
        for key, value in column.items():
            meeting[key, 1 if value > 0 else -1].add(j)
    kept, rounds, queue = set(range(len(columns))), [], list(meeting)
    for key, sign in queue:
        if not target.get(key) and meeting[key, sign] and not meeting[key, -sign]:
            dropped = list(meeting[key, sign])
            rounds.append((key, sign, dropped))
            kept.difference_update(dropped)
            for j in dropped:
                for other, value in columns[j].items():
                    side = 1 if value > 0 else -1
                    meeting[other, side].remove(j)
                    if not meeting[other, side]:
                        queue.append((other, -side))
    return sorted(kept), rounds


def _solve(columns: Sequence[Vector], target: Vector) -> Combination | Separator:
    if len(columns) * len({key for column in columns for key in column}) <= _FEW_ENTRIES:
        return simplex(columns, target)
    scale = max(map(abs, target.values()), default=0) // 10**6 + 1  # keeps huge values within floating point
    weights, function = solver.nearest(columns, {key: value / scale for key, value in target.items()})
    if function:
        return _separator(columns, target, function) or simplex(columns, target)
    guess = _whole({j: Fraction(weight).limit_denominator(10**4) * scale for j, weight in weights.items()})
    if is_combination(columns, target, guess):
        return guess
    support = list(weights)
    exact = simplex([columns[j] for j in support], target)
    if isinstance(exact, Combination):
        return Combination(exact.multiplier, {support[j]: weight for j, weight in exact.weights.items()})
    return simplex(columns, target)


class Span:
    """The span of some *free* vectors, by Gaussian elimination on their non-negative coordinates."""

    def __init__(self, free: Iterable[Vector]) -> None:
        self.pivots: dict[int, Vector] = {}
        """The free vectors in echelon form, by their last coordinates."""
        self.include(free)

    def include(self, free: Iterable[Vector]) -> None:
        """Add to the free vectors."""
        for row in map(self.reduced, sorted(free, key=len)):
            if (key := max(row, default=-1)) >= 0:
                self.pivots[key] = row if row[key] > 0 else {each: -value for each, value in row.items()}

    def reduced(self, vector: Vector) -> Vector:
        """Return a positive multiple of a vector, plus free ones, that is zero at the pivots."""
        check_time()
        row = vector.copy()
        while shared := row.keys() & self.pivots.keys():
            key = max(shared)
            eliminate(row, self.pivots[key], key)
        return row

    def extended(self, reduced: Vector) -> Separator:
        """Give a function the values at the pivots that make it zero on the free vectors."""
        function = {key: value for key, value in reduced.items() if key != TOTAL and key not in self.pivots}
        for key, pivot in sorted(self.pivots.items()):
            excess = dot(function, pivot)
            if excess % pivot[key]:
                function = {each: value * pivot[key] for each, value in function.items()}
                excess *= pivot[key]
            function[key] = -excess // pivot[key]
        return Separator(function)


class Quotient(Generic[Name]):
    """Named vectors modulo a span. Elimination records its steps in negative coordinates, one for each name."""

    def __init__(self, free: Iterable[tuple[Name, Vector]]) -> None:
        self._names: list[Name] = []
        self._span = Span(starmap(self._recorded, free))

    def _recorded(self, name: Name, vector: Vector) -> Vector:
        self._names.append(name)
        return vector | {TOTAL - len(self._names): 1}

    def relation(
        self, vectors: Iterable[tuple[Name, Vector]], wanted: tuple[Name, Vector] | None = None
    ) -> dict[Name, int] | Separator:
        """Return weights that add up to zero, and are negative only on free vectors. They are positive on the `wanted`
        vector, or without one, on at least one of the `vectors`.

        If there are none, return a function that is zero on the free vectors and never negative on the `vectors`. It
        is positive on the wanted one, or without one, on them all.
        """
        rows = map(self._span.reduced, starmap(self._recorded, vectors))
        distinct = {frozenset(entry for entry in row.items() if entry[0] >= 0): row for row in rows}
        if wanted:
            start = self._span.reduced(self._recorded(*wanted))
            answer = solve(list(map(dict, distinct)), {key: -value for key, value in start.items() if key >= 0})
        else:
            start, answer = {}, solve([dict(entries) | {TOTAL: 1} for entries in distinct], {TOTAL: 1})
        if isinstance(answer, Separator):
            return self._span.extended(answer.function)
        total, kept = {key: answer.multiplier * value for key, value in start.items()}, list(distinct.values())
        for j, weight in answer.weights.items():
            add_multiple(total, weight, kept[j])
        return {self._names[TOTAL - 1 - key]: weight for key, weight in total.items()}


def is_combination(columns: Sequence[Vector], target: Vector, guess: Combination) -> bool:
    rest = {key: guess.multiplier * value for key, value in target.items() if value}
    for j, weight in guess.weights.items():
        add_multiple(rest, -weight, columns[j])
    return not rest and all(weight > 0 for weight in guess.weights.values())


def _whole(weights: dict[int, Fraction]) -> Combination:
    multiplier = lcm(*(weight.denominator for weight in weights.values()))
    return Combination(multiplier, {j: int(weight * multiplier) for j, weight in weights.items() if weight})


def _separator(columns: Sequence[Vector], target: Vector, proposal: dict[int, float]) -> Separator | None:
    for scale in (1, 2, 12, 840, 720720, 2**40):
        function = {key: round(value * scale) for key, value in proposal.items()}
        function[TOTAL] = function.get(TOTAL, 0) - min(0, *(dot(function, column) for column in columns))
        if dot(function, target) < 0 and all(dot(function, column) >= 0 for column in columns):
            return Separator(function)
    return None


def simplex(columns: Sequence[Vector], target: Vector) -> Combination | Separator:
    """Run phase one of the simplex method in integers. Each row also records which equations it combines."""
    count = len(columns)
    keys = list({*target, *(key for column in columns for key in column)})
    signs = {key: -1 if target.get(key, 0) < 0 else 1 for key in keys}
    equations = {key: {count + i: signs[key]} for i, key in enumerate(keys)}
    for j, column in [(_RHS, target), *enumerate(columns)]:
        for key, value in column.items():
            if value:
                equations[key][j] = signs[key] * value
    rows, basis = list(equations.values()), [-1 - i for i in range(len(keys))]
    shortfall: Vector = {}
    for row in rows:
        add_multiple(shortfall, 1, row)
    stalled = 0
    while shortfall.get(_RHS):
        check_time()
        useful = [j for j, value in shortfall.items() if 0 <= j < count and value > 0]
        if not useful:
            return Separator({key: -shortfall.get(count + i, 0) for i, key in enumerate(keys)})
        # The steepest column is quick, and Bland's rule can't cycle.
        j = min(useful) if stalled > 2 * len(rows) else max(useful, key=shortfall.__getitem__)
        step, _, leaving = min(
            (Fraction(row[_RHS], row[j]) if _RHS in row else 0, basis[i], i)
            for i, row in enumerate(rows)
            if row.get(j, 0) > 0
        )
        stalled = 0 if step else stalled + 1
        basis[leaving] = j
        for row in (*rows, shortfall):
            if j in row and row is not rows[leaving]:
                eliminate(row, rows[leaving], j)
    return _whole({j: Fraction(row.get(_RHS, 0), row[j]) for j, row in zip(basis, rows, strict=True) if j >= 0})


def eliminate(row: Vector, pivot: Vector, key: int) -> None:
    """Clear one entry of a row with a pivot row that is positive there, scaling the row only by a positive factor."""
    factor, scale = row[key], pivot[key]
    if scale != 1:
        row.update({j: value * scale for j, value in row.items()})
    add_multiple(row, -factor, pivot)
    if scale != 1 and (common := gcd(*row.values())) > 1:
        row.update({j: value // common for j, value in row.items()})
