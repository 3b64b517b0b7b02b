"""An imset in the form 1 − c, one set at a time.

In that form a ⊥ b | C is 1 on the interval [ab, abC], and 0 elsewhere. So the value of u at a set S *counts* the terms
of any sum for u whose intervals hold S. The margin of u on a *window* W has the same counts on the subsets of W.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from random import Random

from imsets.bits.models import Elementary, imset_of, triple_of
from imsets.bits.sets import members
from imsets.runtime.limits import check_time

_ORDERS = 6


class Counts(dict[int, int]):
    """Maps a set S to Σ_{B ⊇ S} u(B), which is computed when it is first asked for."""

    def __init__(self, imset: Mapping[int, int], n: int) -> None:
        self.imset, self.n = imset, n
        # Number the sets B of the imset, and keep each collection of them as the bits of one integer.
        self._holding = _columns(list(imset), n)
        width = max(map(abs, imset.values()), default=0).bit_length()
        self._digits = [
            (sign << place, sets)
            for sign in (1, -1)
            for place, sets in enumerate(_columns([max(0, sign * value) for value in imset.values()], width))
            if sets
        ]

    def __missing__(self, mask: int) -> int:
        supersets = -1
        for v in members(mask):
            supersets &= self._holding[v]
        self[mask] = count = sum([digit * (sets & supersets).bit_count() for digit, sets in self._digits])
        return count


def _columns(rows: Sequence[int], width: int) -> list[int]:
    """Transpose a matrix of bits."""
    digits = "".join([f"{row:0{width}b}" for row in rows])
    return [int(digits[width - 1 - place :: width] or "0", 2) for place in range(width)]


def margin(imset: Mapping[int, int], window: int) -> dict[int, int]:
    values: dict[int, int] = defaultdict(int)
    for mask, value in imset.items():
        values[mask & window] += value
    return {mask: value for mask, value in values.items() if value}


def miscounted(
    imset: Mapping[int, int], multiplier: int, weights: Mapping[Elementary, int], random: Random
) -> set[int]:
    """Return some minimal sets that a sum counts wrongly. There are none just when it is that multiple of the imset.

    Such a set is a minimal window on which the margins of the two sides differ.
    """
    difference = imset_of((weight, triple_of(statement)) for statement, weight in weights.items())
    for mask, value in imset.items():
        if rest := difference.pop(mask, 0) - multiplier * value:
            difference[mask] = rest
    vertices = members(reduce(or_, difference, 0))
    found = set()
    for _ in range(_ORDERS if difference else 0):
        check_time()
        left = difference
        for v in random.sample(vertices, len(vertices)):
            left = margin(left, ~(1 << v)) or left
        found.add(max(left))
    return found
