"""The linear program that says whether an imset is structural, with a sum for yes and a witness for no.

Only a *candidate* can be a term: a statement whose interval holds no set with the count 0. And only the other sets,
the *support*, need an equation. So the program is as large as the support, whatever the number of vertices.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from imsets.bits.intervals import pairs_in
from imsets.bits.models import Elementary
from imsets.bits.sets import members
from imsets.bits.transforms import expand
from imsets.cone import linear, solver
from imsets.cone.linear import TOTAL, Combination, add_multiple
from imsets.cone.multiples import Multiple
from imsets.cone.solver import Vector
from imsets.runtime.limits import check_time, require_items

MAX_COLUMNS = 2**18
_MANY_COLUMNS = 12_000
"""From here, descent gets a turn before the simplex method."""
_SLACK = 100


class Refutation(NamedTuple):
    """A supermodular function m(A) = Σ_{S ⊆ A} y[S]. Its inner product with an imset is Σ y[S]·count(S)."""

    y: dict[int, int]


class Program:
    """The program for an imset, all of whose sets lie in the `window`."""

    def __init__(self, imset: Mapping[int, int], window: int) -> None:
        self.imset, self.window = imset, window
        self.counts = expand(((mask, 0, value) for mask, value in imset.items()), sign=1)

    @cached_property
    def candidates(self) -> list[Elementary]:
        """A pair is a candidate's top if it is in the support, and so is a larger set if it also is without each c."""
        found: list[Elementary] = []
        numbers = {pair: 1 << place for place, pair in enumerate(pairs_in(self.window))}
        about = {v: sum([bit for pair, bit in numbers.items() if pair >> v & 1]) for v in members(self.window)}
        ends = [(b, a) for a, b in combinations(members(self.window), 2)]
        pairs_with_top: dict[int, int] = {}
        for top in sorted(self.counts):
            check_time()
            pairs = -1 if top.bit_count() > 1 else 0
            for v in members(top):
                pairs &= about[v] | pairs_with_top.get(top ^ 1 << v, 0)
            pairs_with_top[top] = pairs
            found += [Elementary(*ends[place], top) for place in members(pairs)]
            require_items(len(found), "statements in the linear program", "ask about a margin", MAX_COLUMNS)
        return found

    def column(self, statement: Elementary) -> Vector:
        """Return the statement's imset on the support."""
        a, b, top = statement
        signs = {top: 1, top ^ 1 << a: -1, top ^ 1 << b: -1, top ^ 1 << a ^ 1 << b: 1}
        return {mask: sign for mask, sign in signs.items() if mask in self.counts}

    def equations(self) -> tuple[list[Vector], Vector]:
        """Return a column for each candidate, and the imset. One more equation counts the terms."""
        target = {mask: value for mask, value in self.imset.items() if mask in self.counts}
        target[TOTAL] = sum(count for mask, count in self.counts.items() if mask.bit_count() == 2)
        return [self.column(t) | {TOTAL: 1} for t in self.candidates], target

    def solve(self) -> Multiple | Refutation:
        """Return a sum for a multiple of the imset, or a witness that there is none."""
        for mask, count in self.counts.items():
            if count < 0 or mask.bit_count() < 2:  # A ↦ [S ⊆ A] is supermodular, and modular when |S| < 2
                return Refutation({mask: 1 if count < 0 else -1})
        if len(self.candidates) > _MANY_COLUMNS and (refutation := self._by_descent()):
            return refutation
        answer = linear.solve(*self.equations())
        if isinstance(answer, Combination):
            return Multiple(answer.multiplier, {self.candidates[j]: weight for j, weight in answer.weights.items()})
        return self.witness(answer.function)

    def _by_descent(self) -> Refutation | None:
        """Look for a function that is positive on each candidate and on −u. None proves nothing."""
        from imsets.cone.descent import Descent

        rows = [*map(self.column, self.candidates), {mask: -self.imset.get(mask, 0) for mask in self.counts}]
        if max(map(abs, rows[-1].values())) > 2**32:  # past what floating point tells apart
            return None
        function = Descent(rows, {mask: {mask: 1} for mask in self.counts}).propose({}).function
        products = [linear.dot(function, row) for row in rows]
        return self.witness(function) if min(products) >= 0 < products[-1] else None

    def whole_sum(self, found: Multiple) -> Multiple | None:
        """Ask the solver for a sum with the multiplier 1. None proves nothing."""
        columns, target = self.equations()
        bulk = Counter({t: weight // found.multiplier - _SLACK for t, weight in found.weights.items()})
        for t, weight in (+bulk).items():  # taking most of a large sum as it is keeps the solver's numbers small
            add_multiple(target, -weight, self.column(t) | {TOTAL: 1})
        weights = solver.whole_weights(columns, target)
        if not linear.is_combination(columns, target, Combination(1, weights)):
            return None
        return Multiple(1, +bulk + Counter({self.candidates[j]: weight for j, weight in weights.items()}))

    def witness(self, function: Vector, margin: int = 0) -> Refutation:
        """Turn a function of the equations into a set function that agrees with it on the imset and the candidates.

        Any other statement's interval holds a set outside the support that is a pair, or a candidate's top with one
        more vertex. A large coefficient there makes the function exceed `margin`, and changes nothing else.
        """
        vertices = [1 << v for v in members(self.window)]
        below = set(self.counts)
        for vertex in vertices:
            below.update([mask ^ vertex for mask in below if mask & vertex])
        y = {mask: function.get(mask, 0) for mask in below}
        for vertex in vertices:  # Möbius inversion
            check_time()
            y.update({mask: value - y[mask ^ vertex] for mask, value in y.items() if mask & vertex})
        y = {mask: y[mask] + function.get(TOTAL, 0) * (mask.bit_count() == 2) for mask in self.counts}
        large = margin + 1 - sum(value for value in y.values() if value < 0)
        border = {top | vertex for top in {t.top for t in self.candidates} for vertex in vertices}
        outside = border.union(pairs_in(self.window)).difference(self.counts)
        return Refutation({mask: value for mask, value in y.items() if value} | dict.fromkeys(outside, large))
