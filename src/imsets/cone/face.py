"""Where an imset lies in the cone: a sum that gives it, the whole face that holds it, and supermodular witnesses.

The form 1 − c of an elementary imset marks an interval, and that of u counts the intervals of any sum for u. So only
a statement whose interval avoids the zeros of 1 − c can take part, and only the other sets need an equation.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from math import comb, gcd

from imsets.algebra.statement import CI, Term
from imsets.bits import families, models
from imsets.bits.exchanges import derivations
from imsets.bits.models import Elementary
from imsets.bits.sets import mask_of
from imsets.bits.transforms import subset_sums
from imsets.cone import linear, solver
from imsets.cone.blocks import Blocks
from imsets.cone.certificates import Structural
from imsets.cone.confirm import confirmed
from imsets.cone.linear import TOTAL, Combination, add_multiple
from imsets.cone.multiples import Multiple
from imsets.cone.solver import Vector
from imsets.cone.witnesses import Witness
from imsets.runtime.limits import check_time, require_items

COVER_BUDGET = 300
MAX_COLUMNS = 2**18
_SLACK = 100


class Position:
    """One imset's place in the cone."""

    def __init__(self, blocks: Blocks) -> None:
        self.blocks, self.n = blocks, blocks.n
        self.counts = blocks.counts()
        self.has = families.containing(self.n)

    @cached_property
    def support(self) -> int:
        return mask_of(self.counts)

    @cached_property
    def candidates(self) -> list[int]:
        return families.intervals_inside(self.support, self.has)

    def terms(self, weights: dict[Elementary, int]) -> list[Term]:
        return [self.blocks.term(weights[t], t) for t in sorted(weights, key=lambda t: (t[1], t[0], t[2]))]

    def without(self, found: Multiple, statements: Iterable[CI]) -> Multiple:
        """Return a sum for k·u − Σ u_t, over statements t in the closure of the given sum."""
        links = Counter(link for statement in statements for link in self.blocks.chain(statement))
        debts = {link: -count for link, count in links.items()}
        return found.absorb(debts, derivations(found.weights, links), spare=0)

    def certificate(self, found: Multiple) -> Structural:
        common = gcd(found.multiplier, *found.weights.values())
        terms = self.terms({t: weight // common for t, weight in found.weights.items()})
        return confirmed(Structural(self.blocks.imset, found.multiplier // common, terms))

    def locate(self, likely: list[int] | None = None) -> Multiple | Witness:
        """Return a sum for a multiple of u, or a witness that there is none. `likely` statements are tried first."""
        for mask, count in self.counts.items():
            if count < 0 or mask.bit_count() < 2:  # A ↦ [S ⊆ A] is supermodular, and modular when |S| < 2
                sign = 1 if count < 0 else -1
                return self._as_witness([sign * (mask & ~subset == 0) for subset in range(1 << self.n)])
        if not self.counts:
            return Multiple(1, {})
        if max(self.counts.values()) == 1:
            cover = models.exact_cover(self.support, likely or self.candidates, self.n, COVER_BUDGET)
            if cover:
                return Multiple(1, dict.fromkeys(cover, 1))
        statements, columns, target = self._program()
        answer = linear.solve(columns, target)
        if isinstance(answer, Combination):
            return Multiple(answer.multiplier, {statements[j]: weight for j, weight in answer.weights.items()})
        total = answer.function.get(TOTAL, 0)
        function = [answer.function.get(mask, 0) + total * comb(mask.bit_count(), 2) for mask in range(1 << self.n)]
        return self._extend(function)

    def whole_sum(self, found: Multiple) -> Multiple | None:
        """Ask the solver for a sum with the multiplier 1. None proves nothing."""
        statements, columns, target = self._program()
        bulk = Counter({t: weight // found.multiplier - _SLACK for t, weight in found.weights.items()})
        for t, weight in (+bulk).items():  # taking most of a large sum as it is keeps the solver's numbers small
            add_multiple(target, -weight, self._column(t) | {TOTAL: 1})
        weights = solver.whole_weights(columns, target)
        if not linear.is_combination(columns, target, Combination(1, weights)):
            return None
        return Multiple(1, +bulk + Counter({statements[j]: weight for j, weight in weights.items()}))

    def _column(self, statement: Elementary) -> Vector:
        a, b, top = statement
        signs = {top: 1, top ^ 1 << a: -1, top ^ 1 << b: -1, top ^ 1 << a ^ 1 << b: 1}
        return {mask: sign for mask, sign in signs.items() if mask in self.counts}

    def _program(self) -> tuple[list[Elementary], list[Vector], Vector]:
        advice = "ask about a margin on fewer vertices"
        require_items(models.size_of(self.candidates), "statements in the linear program", advice, MAX_COLUMNS)
        statements = models.statements_in(self.candidates, self.n)
        target = {mask: value for mask, value in self.blocks.values().items() if mask in self.counts}
        target[TOTAL] = sum(count for mask, count in self.counts.items() if mask.bit_count() == 2)
        return statements, [self._column(t) | {TOTAL: 1} for t in statements], target

    def widen(self, found: Multiple, goal: list[int] | None = None) -> tuple[Multiple, Witness | None]:
        """Grow a sum until its closure is u's whole model, and return a witness that vanishes on just that model.

        If the closure comes to hold the model `goal`, stop there, with no witness.
        """
        while True:
            known = models.closure(found.weights, self.n)
            if goal is not None and not any(models.difference(goal, known)):
                return found, None
            answer = self._beyond(known)
            if isinstance(answer, Witness):
                return found, answer
            debts = [t for t, weight in answer.items() if weight < 0]
            found = found.absorb(answer, derivations(found.weights, debts), spare=1)

    def _beyond(self, known: list[int]) -> dict[Elementary, int] | Witness:
        """Return a signed sum that is zero and is positive outside the `known` statements, or a witness against any.

        A witness vanishes on the known statements, so one of them fixes its value at its top set. That leaves few
        free values, in which every other statement is a short linear form.
        """
        inside = models.statements_in(known, self.n)
        outside = models.statements_in(models.difference(self.candidates, known), self.n)
        pivots = {t[2]: t for t in inside}
        value: list[Vector] = [{}] * (1 << self.n)

        def form(statement: Elementary, sign: int = 1) -> Vector:
            a, b, top = statement
            total = value[top].copy()
            add_multiple(total, -sign, value[top ^ 1 << a])
            add_multiple(total, -sign, value[top ^ 1 << b])
            add_multiple(total, sign, value[top ^ 1 << a ^ 1 << b])
            return total

        def distinct(statements: list[Elementary]) -> list[tuple[Elementary, Vector]]:
            check_time()
            forms = {frozenset(form(t).items()): t for t in statements}
            return [(t, dict(entries)) for entries, t in forms.items()]

        for mask in sorted(self.counts):
            value[mask] = form(pivots[mask], sign=-1) if mask in pivots else {mask: 1}
        answer = linear.positive_relation(distinct(outside), distinct(inside))
        if isinstance(answer, linear.Separator):
            return self._extend([linear.dot(answer.function, entry) if entry else 0 for entry in value])
        rest: Vector = {}
        for t, weight in answer.items():
            add_multiple(rest, weight, self._column(t))
        for top in sorted(pivots, reverse=True):
            if weight := rest.get(top, 0):
                answer[pivots[top]] = answer.get(pivots[top], 0) - weight
                add_multiple(rest, -weight, self._column(pivots[top]))
        return answer

    def _extend(self, function: list[int]) -> Witness:
        """Make a function positive on the statements that are no candidates, without changing it on u or the others.

        A ↦ [S ⊆ A] is 1 on the statements whose interval holds S, and 0 on u when 1 − c is 0 at S.
        """
        large = 2 * (max(function) - min(function)) + 1
        zeros = subset_sums([mask not in self.counts and mask.bit_count() > 1 for mask in range(1 << self.n)])
        return self._as_witness([value + large * count for value, count in zip(function, zeros, strict=True)])

    def _as_witness(self, values: list[int]) -> Witness:
        return Witness(self.blocks.ground.vertices, values)
