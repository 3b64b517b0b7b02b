# mypy: disable-error-code="no-untyped-call, call-arg, untyped-decorator"
"""The moves of `breakout`, as machine code.

Z(S) is the space of the values f of the k bits at which the vertices of S show only zeros. Its dimension is
k − rank(S), and a further form x adds nothing to that rank just when the mean of (−1)^(f·x) over Z(S) is 1. Otherwise
the mean is 0. So one Walsh–Hadamard transform prices all 2^k forms.
"""

from functools import cache, partial
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from imsets.runtime import native

# These make no arrays, so they need no reference counts.
_inner = partial(native.jit, _nrt=False, forceinline=True, error_model="numpy")


@intrinsic
def _is_odd(context: Any, word: Any) -> Any:
    """Return 1 if an odd number of the bits are set, and else 0."""
    return word(word), lambda _, builder, __, values: builder.and_(builder.ctpop(values[0]), values[0].type(1))


@_inner
def _restrict(bases: Any, sizes: Any, s: int, form: int) -> None:
    """Cut the space with the basis `bases[s]` down to where the form is 0."""
    basis, size, pivot = bases[s], sizes[s], -1
    for i in range(np.uint64(size)):
        pivot = np.int64(i) if _is_odd(basis[i] & form) else pivot
    if pivot >= 0:
        chosen = basis[pivot]
        for i in range(np.uint64(size)):
            basis[i] ^= chosen * _is_odd(basis[i] & form)
        basis[pivot], sizes[s] = basis[size - 1], size - 1


@_inner
def _find_spaces(forms: Any, sets: Any, parents: Any, bases: Any, sizes: Any, changed: int) -> None:
    """Find Z(S) anew for each set that meets `changed`, from that of its parent, which is an earlier subset."""
    for s in range(1, len(sets)):
        if sets[s] & changed:
            sizes[s] = sizes[parents[s]]
            for i in range(sizes[s]):
                bases[s, i] = bases[parents[s], i]
            rest = sets[s] ^ sets[parents[s]]
            while rest and sizes[s]:
                for slot in range(forms.shape[1]):
                    _restrict(bases, sizes, s, forms[trailing_zeros(rest), slot])
                rest &= rest - 1


@_inner
def _hadamard(values: Any, spare: Any, k: int) -> None:
    """Each pass combines neighbours, and rotates the lowest bit to the top. That suits vector registers."""
    half = 1 << k - 1
    source, target = values, spare
    for _ in range(k):
        sums, differences = target[:half], target[half:]
        for x in range(half):
            sums[x], differences[x] = source[2 * x] + source[2 * x + 1], source[2 * x] - source[2 * x + 1]
        source, target = target, source
    for x in range(1 << k if k % 2 else 0):
        values[x] = spare[x]


@_inner
def _find_gains(column: Any, sets: Any, bases: Any, sizes: Any, v: int, gains: Any, spare: Any) -> None:
    """Find, for each form, how much Σ column[S]·rank(S) grows if the vertex v shows that too."""
    k = bases.shape[1]
    for x in range(1 << k):
        gains[x] = 0
    for s in range(len(sets)):
        if sets[s] >> v & 1 and column[s]:
            f, share = 0, column[s] << k - sizes[s]
            for step in range(1, 1 << sizes[s]):
                f ^= bases[s, trailing_zeros(step)]
                gains[f] += share
    _hadamard(gains, spare, k)
    spared = gains[0]
    for x in range(1 << k):
        gains[x] = np.int32(spared - gains[x]) >> np.int32(k)


def _sweep(forms: Any, sets: Any, parents: Any, bases: Any, sizes: Any, columns: Any, terms: Any, dice: Any) -> None:
    """Refill the slots in the order of `dice[0]`, and break ties by `dice[1]`.

    The merit of a code is the value of the first column, less each other's shortfall from its least value
    `terms[0]`, times its weight `terms[1]`.
    """
    k = bases.shape[1]
    merit, gains, spare = np.empty(1 << k, np.int32), np.empty(1 << k, np.int32), np.empty(1 << k, np.int32)
    _find_spaces(forms, sets, parents, bases, sizes, -1)
    for move in range(dice.shape[1]):
        v, slot = divmod(dice[0, move], forms.shape[1])
        forms[v, slot] = 0
        _find_spaces(forms, sets, parents, bases, sizes, 1 << v)
        for j in range(len(columns)):
            slack, involved = -terms[0, j], j == 0
            for s in range(len(sets)):
                slack += columns[j, s] * (k - sizes[s])
                involved |= (sets[s] >> v & 1) * columns[j, s] != 0
            if involved:
                _find_gains(columns[j], sets, bases, sizes, v, gains if j else merit, spare)
                weight, lead = np.int32(terms[1, j]), np.int32(slack)
                for x in range(1 << k if j else 0):
                    merit[x] += weight * min(np.int32(lead + gains[x]), np.int32(0))
        best, ties = merit[0], 0
        for x in range(1 << k):
            best = max(best, merit[x])
        for x in range(1 << k):
            ties += merit[x] == best
        passed, form = dice[1, move] % ties, -1
        while passed >= 0:
            form += 1
            passed -= merit[form] == best
        forms[v, slot] = form
        for s in range(len(sets)):
            if sets[s] >> v & 1:
                _restrict(bases, sizes, s, form)


@cache
def compiled_sweep() -> Any:
    vector, matrix = "int64[::1]", "int64[:, ::1]"
    signature = f"({matrix}, {vector}, {vector}, {matrix}, {vector}, {matrix}, {matrix}, {matrix})"
    return native.compile_cached(_sweep, signature, "the search for a distribution", error_model="numpy")
