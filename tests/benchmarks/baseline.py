"""The plain method: linear programs with a column for each elementary imset, in floating point, with no certificate."""

from functools import cache
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.optimize import linprog


@cache
def cone(n):
    """Return the statements (a, b, C) with C as a bitmask, and the matrix of their imsets. Call it before timing."""
    statements, entries = [], sparse.dok_array((2**n, n * (n - 1) * 2**n // 8))
    for a, b in combinations(range(n), 2):
        for given in range(2**n):
            if not given >> a & 1 and not given >> b & 1:
                for extra, sign in (0, 1), (2**a, -1), (2**b, -1), (2**a + 2**b, 1):
                    entries[given + extra, len(statements)] = sign
                statements.append((a, b, given))
    return statements, entries.tocsc()


def represented(dense):
    """Return the statements that an imset, as a dense vector, represents. None means that it is not structural.

    The second program writes a multiple of u as a sum, with as many weights of 1 or more as can be.
    """
    statements, imsets = cone(len(dense).bit_length() - 1)
    u, count = np.array(dense, float), len(statements)
    if not linprog(np.zeros(count), A_eq=imsets, b_eq=u).success:
        return None
    # The unknowns are the multiplier, each weight's part up to 1, and the rest of each weight.
    gain = np.concatenate([[0], np.ones(count), np.zeros(count)])
    most = np.where(gain, 1, np.inf)
    equations = sparse.hstack([sparse.csc_array(-u[:, None]), imsets, imsets])
    best = linprog(-gain, A_eq=equations, b_eq=np.zeros(len(u)), bounds=np.column_stack([0 * gain, most]))
    return {statement for statement, weight in zip(statements, best.x[1:], strict=False) if weight > 0.5}
