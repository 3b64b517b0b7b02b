"""Information as set functions, in nats. Pair one with an imset u by `u.dot(function)`.

`data` is a `Covariance`, a `Distribution`, or rows: an array, a data frame or a `Table`. Rows are Gaussian unless every
column holds categories, and `kind` overrules that. Each function remembers the values that it has worked out.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np

from imsets.algebra.labels import Vertex, as_vertices
from imsets.bits.sets import members, subsets
from imsets.learning.data import Covariance, Data, Distribution, Floats, cell_numbers
from imsets.learning.table import Kind, prepare
from imsets.runtime.limits import require_items

SetFunction = Callable[[Iterable[Vertex]], float]

MAX_ENTROPIES = 2**18


def _on_labels(data: Data, function: Callable[[int], float]) -> SetFunction:
    cached = cache(function)
    return lambda vertices: cached(data.ground.mask(as_vertices(vertices)))


def interaction(data: Data, head: int, tail: int = 0) -> float:
    """Return Σ_{W⊆H} (−1)^|H∖W| H_{W∪T}."""
    return math.fsum((-1) ** (head ^ part).bit_count() * data._entropy(part | tail) for part in subsets(head))


def entropy(data: Any, *, kind: Kind | None = None) -> SetFunction:
    """Return S ↦ H_S = −E log p(X_S).

    >>> coin = Distribution([0.5, 0.5])
    >>> entropy(coin)({0}) == math.log(2)
    True
    """
    p = prepare(data, kind=kind).data
    return _on_labels(p, p._entropy)


def multi_information(data: Any, *, kind: Kind | None = None) -> SetFunction:
    """Return S ↦ Σ_{v∈S} H_v − H_S. Its inner product with u⟨A,B|C⟩ is the conditional mutual information.

    >>> from imsets import semi_elementary
    >>> m = multi_information(Covariance([[1, 0.6], [0.6, 1]], rows=100))
    >>> round(semi_elementary({0}, {1}).dot(m), 4)
    0.2231
    """
    p = prepare(data, kind=kind).data
    return _on_labels(p, lambda mask: math.fsum(p._entropy(1 << v) for v in members(mask)) - p._entropy(mask))


def interaction_information(data: Any, *, kind: Kind | None = None) -> SetFunction:
    """Return S ↦ Σ_{T⊆S} (−1)^|S∖T| H_T.

    >>> exclusive_or = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    >>> round(interaction_information(exclusive_or)({0, 1, 2}) / math.log(2), 9)
    -1.0
    """
    p = prepare(data, kind=kind).data

    def value(mask: int) -> float:
        require_items(1 << mask.bit_count(), "entropies to add up", "take a smaller set", MAX_ENTROPIES)
        return interaction(p, mask)

    return _on_labels(p, value)


def _gaussian_divergence(p: Covariance, q: Covariance, shift: Floats, mask: int) -> float:
    at, offset = np.ix_(members(mask), members(mask)), shift[members(mask)]
    trace = np.trace(np.linalg.solve(q.matrix[at], p.matrix[at] + np.outer(offset, offset)))
    return float(trace - mask.bit_count()) / 2 + q._entropy(mask) - p._entropy(mask)


def _discrete_divergence(p: Distribution, q: Distribution, mask: int) -> float:
    columns, levels = [], []
    for v in members(mask):  # the two may not have seen the same levels
        number = {value: i for i, value in enumerate(dict.fromkeys(p._levels[v] + q._levels[v]))}
        columns.append(np.concatenate([np.array([number[x] for x in d._levels[v]])[d._cells[v]] for d in (p, q)]))
        levels.append(len(number))
    split = len(p._weights)
    cell = cell_numbers(columns, levels, split + len(q._weights))
    first = np.bincount(cell[:split], p._weights, cell.max() + 1)
    second = np.bincount(cell[split:], q._weights, cell.max() + 1)
    first, second = first[first > 0], second[first > 0]
    return float(first @ np.log(first / second)) if second.all() else math.inf


def relative_entropy(data: Any, reference: Any, *, kind: Kind | None = None) -> SetFunction:
    """Return S ↦ E_p log(p(X_S) / q(X_S)), for p from `data` and q from `reference`.

    Gaussian rows count with their means. A `Covariance` states no mean, and is taken to have that of the other side.

    >>> round(relative_entropy(Distribution([1, 0]), Distribution([0.5, 0.5]))({0}), 4)
    0.6931
    """
    first = prepare(data, kind=kind)
    second = prepare(reference, first.data.vertices, "gaussian" if isinstance(first.data, Covariance) else "discrete")
    p, q = first.data, second.data
    if isinstance(p, Covariance) and isinstance(q, Covariance):
        shift = np.zeros(len(p.vertices)) if first.means is None or second.means is None else first.means - second.means
        divergence = partial(_gaussian_divergence, p, q, shift)
    else:
        assert isinstance(p, Distribution) and isinstance(q, Distribution)
        divergence = partial(_discrete_divergence, p, q)
    return _on_labels(p, lambda mask: divergence(mask) if mask else 0.0)
