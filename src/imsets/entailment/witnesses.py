"""A supermodular function with few terms and small integers, for where no distribution is found.

Write m(A) = Σ_{S ⊆ A} y(S). A linear program makes Σ |y(S)| least, which favours few terms. It has a row for each
elementary statement, and those on many vertices are added only as they are broken.
"""

from collections.abc import Mapping
from math import gcd

from imsets.bits import intervals
from imsets.bits.models import Elementary
from imsets.bits.sets import members, subsets
from imsets.bits.transforms import expand
from imsets.cone.solver import Vector
from imsets.entailment import programs

_MOST_VERTICES = 12
_ROUNDS = 200
_IMSET, _GOAL = 0, 1


def smallest_witness(imset: Mapping[int, int], n: int, goal: Elementary | None, known: Vector) -> Vector:
    """Return a y that is negative on the imset, or else 0 on it and positive on the `goal`, as the `known` one is."""
    rows = [expand(((mask, 0, value) for mask, value in imset.items()), sign=1)]
    rows += [_interval(goal.pair, goal.top)] if goal else []
    target, equations = {_GOAL: 1} if goal else {_IMSET: -1}, len(rows)
    tops = (top for top in range(1 << min(n, _MOST_VERTICES)) if top.bit_count() <= (5 if n <= 7 else 3))
    rows += [_interval(pair, top) for top in tops for pair in intervals.pairs_in(top)]
    for _ in range(_ROUNDS if n <= _MOST_VERTICES else 0):
        entries: dict[int, Vector] = {}
        for place, row in enumerate(rows):
            for mask, value in row.items():
                entries.setdefault(mask, {})[place] = value
        unknowns = [(mask, sign) for mask in entries for sign in (1, -1)]
        columns = [{place: sign * value for place, value in entries[mask].items()} for mask, sign in unknowns]
        slacks = [{place: -1} for place in range(equations, len(rows))]
        costs = [n * n + len(members(mask)) for mask, _ in unknowns] + [0] * len(slacks)
        if not (found := programs.cheapest(columns + slacks, costs, target)):
            break
        y = {unknowns[j][0]: unknowns[j][1] * weight for j, weight in found.weights.items() if j < len(unknowns)}
        priced = ((pair, intervals.cheapest(pair, weights, 0)) for pair, weights in intervals.by_pair(y).items())
        if not (broken := [_interval(pair, least[1]) for pair, least in priced if least]):
            return min(map(_in_lowest_terms, (y, known)), key=lambda y: sum(map(abs, y.values())))
        rows += broken
    return _in_lowest_terms(known)


def _interval(pair: int, top: int) -> Vector:
    return {pair | given: 1 for given in subsets(top ^ pair)}


def _in_lowest_terms(y: Vector) -> Vector:
    common = gcd(*y.values())
    return {mask: value // common for mask, value in y.items()}
