"""A local search for a binary linear code whose ranks meet some linear requirements.

Each vertex has a few slots, and each slot holds a linear form in k fair bits. A move refills one slot with the best of
all 2^k forms. A requirement that stays unmet gains weight, which pushes the search out of a local minimum: this is the
breakout method. More slots and more bits make room, since a requirement then fixes a smaller share of the coefficients.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from imsets.algebra.codes import LinearCode
from imsets.entailment.kernel import compiled_sweep
from imsets.entailment.problem import Requirement
from imsets.runtime.limits import check_time

# The compiled code has sets of 64 bits, and prices of 32. A price that overflows could only mislead a move.
_MAX_VERTICES = 62
_MAX_COEFFICIENT = 2**12


Effort = tuple[int, int, int]
"""One run: its bits, which are at most 16, the slots of a vertex, and the number of sweeps through all the slots."""


def break_out(n: int, requirements: Sequence[Requirement], efforts: Iterable[Effort]) -> LinearCode | None:
    """Look for a code on the vertices 0..n−1 that meets the requirements. None proves nothing."""
    numbers = (number for each in requirements for number in (each.least, *each.form.values()))
    if n > _MAX_VERTICES or max(map(abs, numbers)) > _MAX_COEFFICIENT:
        return None
    return next(filter(None, map(_Breakout(n, requirements).run, efforts)), None)


class _Breakout:
    def __init__(self, n: int, requirements: Sequence[Requirement]) -> None:
        self.n, self.random = n, np.random.default_rng(0)
        sets = sorted({0, *(mask for each in requirements for mask in each.form)}, key=int.bit_count)
        self.sets = np.array(sets, np.int64)
        self.parents = np.array([0, *(np.flatnonzero(self.sets[:s] & ~sets[s] == 0)[-1] for s in range(1, len(sets)))])
        place = {mask: s for s, mask in enumerate(sets)}
        entries = [(i, place[mask], c) for i, each in enumerate(requirements) for mask, c in each.form.items()]
        self.owners, self.places, self.coefficients = np.array(entries, np.int64).reshape(-1, 3).T
        self.least = np.array([each.least for each in requirements], np.int64)
        self.one_sided = np.array([each.one_sided for each in requirements])

    def run(self, effort: Effort) -> LinearCode | None:
        """Start from random forms, and return a code that meets the requirements if one turns up."""
        (k, slots, sweeps), sweep = effort, compiled_sweep()
        forms = self.random.integers(1 << k, size=(self.n, slots))
        bases, sizes = np.tile(1 << np.arange(k), (len(self.sets), 1)), np.full(len(self.sets), k)
        weights, others = np.ones(len(self.least), np.int64), np.flatnonzero(~self.one_sided)
        columns = np.array([self._sum(self.one_sided), *(self._sum(np.arange(len(weights)) == i) for i in others)])

        def unmet_after(moves: Any) -> Any:
            check_time()
            terms = np.array([self.least, weights]).take([0, *others], axis=1)
            dice = np.array([moves, self.random.integers(2**62, size=len(moves))], np.int64)
            sweep(forms, self.sets, self.parents, bases, sizes, columns, terms, dice)
            return np.bincount(self.owners, self.coefficients * (k - sizes)[self.places], len(weights)) < self.least

        for _ in range(sweeps):
            if not (unmet := unmet_after(self.random.permutation(forms.size))).any():
                for slot, form in np.ndenumerate(forms.copy()):  # empty each slot that is not needed
                    forms[slot] = 0
                    forms[slot] = form if unmet_after([]).any() else 0
                return _code(forms.tolist(), k)
            weights += unmet
            columns[0] = self._sum(weights * self.one_sided)
        return None

    def _sum(self, weights: Any) -> Any:
        """Return a weighted sum of the requirements' forms, with an entry for each set."""
        return np.bincount(self.places, self.coefficients * weights[self.owners], len(self.sets)).astype(np.int64)


def _code(forms: Sequence[Iterable[int]], k: int) -> LinearCode:
    return LinearCode(range(len(forms)), [[[x >> i & 1 for i in range(k)] for x in own if x] for own in forms])
