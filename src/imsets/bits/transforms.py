"""Fast Möbius and zeta transforms."""

import struct
from collections.abc import Iterable
from functools import cache, lru_cache
from heapq import heapify, heappop, heappush

from imsets.runtime.limits import check_time, require_items


def expand(terms: Iterable[tuple[int, int, int]], sign: int) -> dict[int, int]:
    """Return the non-zero values of Σ c · Σ_{W ⊆ F} sign^|F∖W| · δ_{W ∪ T}, over the terms (F, T, c).

    With every T empty this is the zeta transform over supersets (sign 1) or its inverse (sign −1). One vertex is
    expanded at a time and like terms merge, so it takes n·2^n steps at worst, and few when the result is sparse.
    """
    groups: dict[int, dict[int, int]] = {0: {}}
    for free, fixed, coefficient in terms:
        group = groups.setdefault(free, {})
        group[fixed] = group.get(fixed, 0) + coefficient
    size = sum(map(len, groups.values()))
    queue = [(free & -free, free) for free in groups if free]  # a group is whole once the lower vertices are done
    heapify(queue)
    while queue:
        check_time()
        vertex, free = heappop(queue)
        if (rest := free ^ vertex) not in groups:
            groups[rest] = {}
            heappush(queue, (rest & -rest, rest))
        source, target = groups.pop(free), groups[rest]
        size -= len(source) + len(target)
        for fixed, coefficient in source.items():
            if coefficient:
                target[fixed] = target.get(fixed, 0) + sign * coefficient
                target[fixed | vertex] = target.get(fixed | vertex, 0) + coefficient
        size += len(target)
        require_items(size, "sets to list", "work with the heads, or with a smaller part of the graph")
    return {mask: value for mask, value in groups[0].items() if value}


def subset_sums(values: list[int]) -> list[int]:
    """Return the dense function A ↦ Σ_{S ⊆ A} values[S]."""
    for _ in range(len(values).bit_length() - 1):
        # Each pass sums over the lowest vertex, and rotates it to the highest place.
        without = values[::2]
        values = without + [a + b for a, b in zip(without, values[1::2], strict=True)]
    return values


@cache
def _lanes_without(n: int) -> list[int]:
    return [int.from_bytes((b"\xff\xff" * 2**v + b"\0\0" * 2**v) * 2 ** (n - v - 1), "little") for v in range(n)]


@lru_cache(maxsize=1)  # a verdict asks twice, to search and to check
def invert_family(family: int, n: int) -> dict[int, int]:
    """Return the non-zero values of A ↦ Σ (−1)^|B∖A|, over the sets B ⊇ A of a family on at most 15 vertices.

    The values travel as 16-bit lanes of two integers, one for each sign, so that a vertex costs a few shifts.
    """
    plus = int.from_bytes(f"{family:b}".replace("0", "\0").replace("1", "\1").encode("utf-16-be"), "big")
    minus = 0
    for v, lanes in enumerate(_lanes_without(n)):
        plus, minus = plus + (minus >> (16 << v) & lanes), minus + (plus >> (16 << v) & lanes)
    gains, losses = (struct.unpack(f"<{1 << n}H", part.to_bytes(2 << n, "little")) for part in (plus, minus))
    return {mask: gain - losses[mask] for mask, gain in enumerate(gains) if gain != losses[mask]}
