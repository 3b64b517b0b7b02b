"""Weights y on a few sets, and the price that they put on a ⊥ b | C: the sum of y over the interval [ab, abC].

That price is ⟨m, u⟨a,b|C⟩⟩ for the function m(A) = Σ_{S ⊆ A} y(S).
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import TypeVar

from imsets.bits.sets import members
from imsets.runtime.limits import check_time

Number = TypeVar("Number", int, float)


def pairs_in(mask: int) -> list[int]:
    """Return the subsets of two vertices."""
    return [a | b for a, b in combinations([1 << v for v in members(mask)], 2)]


def by_pair(y: Mapping[int, Number]) -> dict[int, list[tuple[int, Number]]]:
    """Return, for each pair, the weights on the sets that hold it."""
    weights = defaultdict(list)
    for mask, weight in y.items():
        for pair in pairs_in(mask):
            weights[pair].append((mask, weight))
    return weights


def cheapest(pair: int, weights: Iterable[tuple[int, Number]], below: Number) -> tuple[Number, int] | None:
    """Return the least price of a statement about the pair, and its set abC, if that price is below a bound.

    This is branch and bound. A case fixes some vertices inside abC, and keeps the sets that are still open.
    """
    best = None
    stack = [(pair, 0 * below, list(weights))]
    while stack:
        check_time()
        top, price, sets = stack.pop()
        price += sum([weight for mask, weight in sets if mask & top == mask])
        if price < below:
            below, best = price, (price, top)
        sets = [(mask, weight) for mask, weight in sets if mask & top != mask]
        gains = [(weight, mask) for mask, weight in sets if weight < 0]
        if price + sum([weight for weight, _ in gains]) < below:
            vertex = 1 << (min(gains)[1] & ~top).bit_length() - 1
            stack += [(top, price, [entry for entry in sets if not entry[0] & vertex]), (top | vertex, price, sets)]
    return best


def is_supermodular(y: Mapping[int, int]) -> bool:
    return not any(cheapest(pair, weights, 0) for pair, weights in by_pair(y).items())
