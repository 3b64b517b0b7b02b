"""Information as set functions, in nats. Pair one with an imset u by `u.dot(function)`.

`data` is a `Covariance`, a `Distribution`, an `ExactDistribution`, or rows: an array, a data frame or a `Table`.
Rows are taken as `score` takes them, and `kind` overrules that. Each function remembers the values that it has found.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np

from imsets.algebra.distribution import ExactDistribution
from imsets.algebra.labels import Ground, Vertex, as_vertices
from imsets.bits.sets import members
from imsets.errors import InputError
from imsets.learning.arrays import Floats
from imsets.learning.data import Covariance, Distribution, cell_numbers
from imsets.learning.margins import interaction
from imsets.learning.treatment.choice import Kind, choose
from imsets.learning.treatment.plain import plain_data
from imsets.learning.treatment.sample import treat
from imsets.runtime.limits import require_items

SetFunction = Callable[[Iterable[Vertex]], float]

MAX_ENTROPIES = 2**18


def _on_labels(data: Any, ground: Ground, function: Callable[[int], float]) -> SetFunction:
    cached = cache(function)
    if isinstance(data, ExactDistribution):  # a vertex that it leaves out is constant, and adds nothing
        return lambda vertices: cached(ground.mask(v for v in as_vertices(vertices) if v in ground.position))
    return lambda vertices: cached(ground.mask(as_vertices(vertices)))


def _entropies(data: Any, kind: Kind | None) -> tuple[Ground, Callable[[int], float]]:
    found = choose(data, kind=kind)
    margins = treat(found, kind or found.plain_kind(), searching=False).margins
    return margins.ground, cache(margins.entropy)


def entropy(data: Any, *, kind: Kind | None = None) -> SetFunction:
    """Return S ↦ H_S = −E log p(X_S).

    >>> coin = Distribution([0.5, 0.5])
    >>> entropy(coin)({0}) == math.log(2)
    True
    """
    return _on_labels(data, *_entropies(data, kind))


def multi_information(data: Any, *, kind: Kind | None = None) -> SetFunction:
    """Return S ↦ Σ_{v∈S} H_v − H_S. Its inner product with u⟨A,B|C⟩ is the conditional mutual information.

    >>> from imsets import semi_elementary
    >>> m = multi_information(Covariance([[1, 0.6], [0.6, 1]], rows=100))
    >>> round(semi_elementary({0}, {1}).dot(m), 4)
    0.2231
    """
    ground, h = _entropies(data, kind)
    return _on_labels(data, ground, lambda mask: math.fsum(h(1 << v) for v in members(mask)) - h(mask))


def interaction_information(data: Any, *, kind: Kind | None = None) -> SetFunction:
    """Return S ↦ Σ_{T⊆S} (−1)^|S∖T| H_T.

    >>> exclusive_or = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    >>> round(interaction_information(exclusive_or)({0, 1, 2}) / math.log(2), 9)
    -1.0
    """
    ground, h = _entropies(data, kind)

    def value(mask: int) -> float:
        require_items(1 << mask.bit_count(), "entropies to add up", "take a smaller set", MAX_ENTROPIES)
        return interaction(h, mask)

    function = _on_labels(data, ground, value)
    if isinstance(data, ExactDistribution):  # a constant interacts with nothing
        return lambda vertices: function(own) if set(own := [*as_vertices(vertices)]) <= set(data.vertices) else 0.0
    return function


def _gaussian_divergence(p: Covariance, q: Covariance, shift: Floats, mask: int) -> float:
    at, offset = np.ix_(members(mask), members(mask)), shift[members(mask)]
    ratio, distance = np.linalg.solve(q.matrix[at], p.matrix[at]), offset @ np.linalg.solve(q.matrix[at], offset)
    return float(np.trace(ratio) + distance - len(offset) - np.linalg.slogdet(ratio)[1]) / 2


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
    found = choose(data, kind=kind)
    if (kind := kind or found.plain_kind()) not in ("gaussian", "discrete"):
        raise InputError("a relative entropy needs complete columns that are all numbers, or all categories")
    p, p_means = plain_data(found, kind)
    q, q_means = plain_data(choose(reference, p.vertices, kind=kind), kind)
    if isinstance(p, Covariance) and isinstance(q, Covariance):
        shift = np.zeros(len(p.vertices)) if p_means is None or q_means is None else p_means - q_means
        divergence = partial(_gaussian_divergence, p, q, shift)
    else:
        assert isinstance(p, Distribution) and isinstance(q, Distribution)
        divergence = partial(_discrete_divergence, p, q)
    return _on_labels(None, p.ground, lambda mask: divergence(mask) if mask else 0.0)
