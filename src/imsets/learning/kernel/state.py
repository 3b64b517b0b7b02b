# mypy: disable-error-code="no-untyped-call"
"""The record that holds a search, and the few primitives that every part of the kernel uses."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.cpython.unsafe import numbers

from imsets.learning.data import MAX_VARIABLES

State = Any
"""A record of the type STATE. numba passes it as one pointer."""
Cells = Any
"""For discrete data, a row of levels for each variable and then three more rows: counts, and two of scratch."""
Function = TypeVar("Function", bound=Callable[..., Any])

# Rows of `keys`. A set is known by the XOR of its members' keys, and a pair by the product of two keys.
MEMBER, PARENT, SIBLING, ANCESTOR, TARGET, MOVE = range(6)

MAX_DISTRICT = 62
MAX_TERMS = 4096
"""The most entropies in the score of one district."""
MAX_CACHE_BITS = 21

_N = MAX_VARIABLES
_WORDS = _N // 64 + 1
STATE = np.dtype(
    [
        # The problem. Gaussian data has no distinct rows. `price` is what a parameter costs, and `compound`
        # the share of moves that shield and prune.
        *((name, "i8") for name in ("n", "words", "distinct_rows", "guard", "max_head_size", "shift")),
        *((name, "f8") for name in ("rows", "total_count", "price", "tolerance", "compound")),
        ("levels", "i8", _N),
        ("surcharge", "f8", _N),  # what each number of bidirected edges costs besides
        ("correlation", "f8", (_N, _N)),
        ("allowed", "u1", (_N, _N)),  # bit k says whether the pair may carry the edge k
        ("precedes", "u1", (_N, _N)),
        ("tiered", "u1", _N),
        ("later", "i8", (_N, _WORDS)),  # the vertices that may not be ancestors
        # Chance, the clock and the cache.
        ("random", "u8"),
        ("work", "i8"),
        ("keys", "u8", (6, _N)),
        ("cache", "u8", (2**MAX_CACHE_BITS, 2)),
        # The order search.
        ("order", "i8", _N),
        ("family", "i8", (_N, 3, _N)),
        ("family_size", "i8", (_N, 3)),
        ("family_score", "f8", (_N, 3)),
        # The MAG.
        ("score", "f8"),
        ("charged", "f8"),  # the surcharge that the score includes
        ("bidirected", "i8"),
        ("edge", "i8", (_N, _N)),
        ("degree", "i8", _N),
        ("siblings", "i8", _N),
        ("neighbours", "i8", (_N, _N)),
        ("ancestors", "i8", (_N, _WORDS)),
        ("signature", "u8", _N),  # the key of the edges into a vertex
        ("share", "f8", _N),  # a district's score, split evenly
        ("target", "i8", (_N, _N)),
        # What a move has changed.
        *((name, "i8") for name in ("edits", "stale_count", "stamp")),
        ("journal", "i8", (_N * _N, 3)),
        ("stale", "i8", _N),
        ("is_stale", "u1", _N),
        # Scratch.
        *((name, "i8", _N) for name in ("members", "tail", "seen", "district", "place", "queue", "queued", "part")),
        *((name, "i8", MAX_DISTRICT) for name in ("sorted", "beside", "above", "below")),
        ("stack", "i8", (MAX_DISTRICT**2, 3)),
        ("heads", "i8", (MAX_TERMS, 3)),
        ("factor", "f8", _N * (_N + 1) // 2),
        ("candidates", "i8", 2 * _N),
    ],
    align=True,
)


# Nothing is allocated, so reference counts are left out. They would take most of the time.
OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return cast(Function, cast(Any, numba.njit)(no_cpython_wrapper=True, **OPTIONS)(function))


def constants(count: int) -> list[int]:
    """Return 0, 1, ... as NumPy integers. numba would compile a function anew for each Python integer passed to it."""
    return cast(list[int], list(np.arange(count, dtype=np.int64)))


# The edge between an ordered pair (a, b): bit 0 is an arrowhead at b, and bit 1 an arrowhead at a.
NONE, FORWARD, BACKWARD, BOTH = constants(4)


lowest_bit: Any = numbers.trailing_zeros


@inner
def uniform(s: State) -> float:
    """Return the next number in (0, 1) from a xorshift generator."""
    x = s.random
    x ^= x << np.uint64(13)
    x ^= x >> np.uint64(7)
    x ^= x << np.uint64(17)
    s.random = x
    return float((np.int64(x >> np.uint64(12)) + 0.5) * 2.0**-52)


@inner
def recall(s: State, key: Any) -> float:
    """Return the value last stored under a 64-bit key, or NaN."""
    slot = key >> np.uint64(s.shift)
    return float(np.uint64(s.cache[slot, 1]).view(np.float64)) if s.cache[slot, 0] == key else np.nan


@inner
def remember(s: State, key: Any, value: float) -> float:
    slot = key >> np.uint64(s.shift)
    s.cache[slot, 0] = key
    s.cache[slot, 1] = np.float64(value).view(np.uint64)
    return value
