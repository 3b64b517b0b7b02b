"""The cost of a margin: 2N times its entropy, plus the price of its parameters. A score is a signed sum of costs."""

import math

import numpy as np

from imsets.learning.arrays import Floats, Integers
from imsets.learning.margins import Margins
from imsets.learning.structs import Struct, address_of, call_at, inner
from imsets.runtime.native import check_signals

MAX_MEMO_BITS = 22


class Memo(Struct):
    """Numbers under 64-bit keys. Each slot holds the last that came to it, beside its key in the same memory."""

    keys: Integers
    values: Floats


def new_memo(wanted: int) -> Memo:
    slots = np.zeros(2 << min(wanted.bit_length(), MAX_MEMO_BITS), np.int64)
    return Memo(keys=slots, values=slots.view(np.float64))


@inner
def recall(memo: Memo, key: int) -> float:
    """Return the number last stored under a key, or NaN."""
    slot = key >> 32 & len(memo.keys) - 2
    return float(memo.values[slot + 1]) if memo.keys[slot] == key else math.nan


@inner
def remember(memo: Memo, key: int, value: float) -> float:
    slot = key >> 32 & len(memo.keys) - 2
    memo.keys[slot], memo.values[slot + 1] = key, value
    return value


def new_keys(random: np.random.Generator, count: int) -> Integers:
    """A set is known by the sum of its members' keys, and a pair by the product of two keys, which are odd."""
    return random.integers(-(2**63), 2**63, count) | 1


class Costs(Struct):
    measure: int
    data: int
    """The addresses of the data's function from a margin to its entropy and price, and of what that reads."""
    rows: float
    tolerance: float
    """Scores that are closer than this differ only by rounding."""
    keys: Integers
    memo: Memo
    margin: Integers
    """The caller lists the variables of a margin here."""
    work: int = 0
    """The search's clock. It counts operations and not seconds, so that a seed fixes the result."""


def new_costs(margins: Margins, tolerance: float, random: np.random.Generator) -> Costs:
    n, (measure, data) = len(margins.ground), margins.native
    return Costs(
        measure=address_of(measure),
        data=data.address,
        rows=margins.rows,
        tolerance=tolerance,
        keys=new_keys(random, n),
        memo=new_memo(max(2**13, 50 * n * n) * margins.dearness),
        margin=np.zeros(n, np.int64),
    )


@inner
def cost(costs: Costs, size: int) -> float:
    """Return the cost of the first `size` variables of `costs.margin`."""
    key = 0
    for i in range(size):
        key += costs.keys[costs.margin[i]]
    costs.work += 1
    value = recall(costs.memo, key) if size else 0.0
    if not math.isnan(value):
        return value
    check_signals()
    costs.work += 2 + size * size // 8
    entropy, price = call_at(costs.measure, costs.data, costs.margin[:size])
    return remember(costs.memo, key, 2 * costs.rows * entropy + price)


@inner
def cost_given(costs: Costs, v: int, size: int) -> float:
    """Return the cost of v given the first `size` variables of the margin, and list v after them."""
    costs.margin[size] = v
    return -cost(costs, size) + cost(costs, size + 1)
