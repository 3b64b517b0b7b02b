"""The face of the cone that holds a structural imset u: all the statements that u represents.

Those in the semi-graphoid closure of a sum are *known* to be represented. A witness is 0 on each of them, which fixes
its value at that statement's top set. Few values stay free, and every other candidate is a short linear form in them.
Either a positive combination of those forms is zero, and its statements are represented too. Or, by Farkas' lemma, some
choice of the free values gives a witness.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property, reduce
from operator import or_

from imsets.bits import models
from imsets.bits.exchanges import derivations
from imsets.bits.models import Elementary
from imsets.cone import linear
from imsets.cone.linear import add_multiple
from imsets.cone.multiples import Multiple
from imsets.cone.program import Program, Refutation
from imsets.cone.solver import Vector
from imsets.runtime.limits import MAX_CONE_VERTICES, check_time

_MANY_COLUMNS = 3000
_ROUNDS = 20


def closure_of(statements: Collection[Elementary]) -> set[Elementary]:
    n = reduce(or_, (statement.top for statement in statements), 0).bit_length()
    return set(
        models.statements_in(models.closure(statements, n), n) if n <= MAX_CONE_VERTICES else derivations(statements)
    )


def reach(program: Program, found: Multiple, goals: Collection[Elementary]) -> Multiple | Refutation:
    """Return a sum whose closure holds the goals, or a witness that is 0 on u and positive on one of them."""
    face = _Face(program, found)
    if not (unknown := [goal for goal in goals if goal not in face.known]):
        return found
    if not set(program.candidates).issuperset(unknown):
        return program.witness({})
    return (len(face.others) > _MANY_COLUMNS and face.by_descent(unknown)) or face.step(face.others, unknown)


def whole_model(program: Program, found: Multiple) -> tuple[Multiple, Refutation]:
    """Return a sum whose closure is u's whole model, and a witness that vanishes on just that model."""
    while True:
        face = _Face(program, found)
        if isinstance(answer := face.step(face.others), Refutation):
            return found, answer
        found = answer


class _Face:
    """The functions on the support that vanish on one known statement, its *pivot*, for each top set."""

    def __init__(self, program: Program, found: Multiple) -> None:
        self.program, self.found, self.known = program, found, closure_of(found.weights)
        self.pivots = {statement.top: statement for statement in sorted(self.known)}

    @cached_property
    def others(self) -> list[Elementary]:
        return [statement for statement in self.program.candidates if statement not in self.known]

    @cached_property
    def values(self) -> dict[int, Vector]:
        """The value at each set, as a linear form in the values at the sets with no pivot."""
        values: dict[int, Vector] = {}
        for top in sorted(self.program.counts):
            values[top] = _below(self.pivots[top], values, {}, sign=1) if top in self.pivots else {top: 1}
        return values

    def step(self, others: Iterable[Elementary], goals: Collection[Elementary] = ()) -> Multiple | Refutation:
        """Return a sum with all the goals as terms, or without goals with some of the others, or else a witness."""
        wanted: Vector = {}
        for goal in goals:
            add_multiple(wanted, 1, self._form(goal))
        quotient = linear.Quotient[Elementary | None](self._distinct_forms(self.known))
        answer = quotient.relation(self._distinct_forms(others), (None, wanted) if goals else None)
        if isinstance(answer, linear.Separator):
            return self.program.witness(self._on_support(answer))
        weights = Counter(dict.fromkeys(goals, answer.get(None, 0)))
        weights.update({statement: weight for statement, weight in answer.items() if statement})
        relation = self._with_pivots(weights)
        debts = [statement for statement, weight in relation.items() if weight < 0]
        return self.found.absorb(relation, derivations(self.found.weights, debts), spare=1)

    def by_descent(self, goals: Collection[Elementary]) -> Multiple | Refutation | None:
        """Look for a witness that is positive on all that it can be. None proves nothing.

        Statements that fall short are made to vanish, round by round. If the goals come to vanish with them, those
        few are likely to be all that a sum needs.
        """
        from imsets.cone.descent import Descent

        columns = [self.program.column(statement) for statement in self.others]
        descent = Descent(columns, self.values)
        span = linear.Span(form for _, form in self._distinct_forms(self.known))
        wanted, vanishing = {self.others.index(goal) for goal in goals}, list[Elementary]()
        for _ in range(_ROUNDS):
            proposal = descent.propose(span.pivots)
            if wanted <= proposal.zero:
                if isinstance(answer := self.step(vanishing, goals), Multiple):
                    return answer
            elif not proposal.short:
                function = self._on_support(span.extended(proposal.function))
                products = [linear.dot(function, column) for column in columns]
                is_witness = min(products) >= 0 < max(products[j] for j in wanted)
                return self.program.witness(function) if is_witness else None
            if not proposal.short:
                break
            short = [self.others[j] for j in proposal.short]
            vanishing += short
            span.include(form for _, form in self._distinct_forms(short))
        return None

    def _on_support(self, free: linear.Separator) -> Vector:
        return {mask: linear.dot(free.function, form) for mask, form in self.values.items()}

    def _form(self, statement: Elementary) -> Vector:
        """Return the inner product with a statement, as a linear form."""
        return _below(statement, self.values, self.values[statement.top].copy(), sign=-1)

    def _distinct_forms(self, statements: Iterable[Elementary]) -> list[tuple[Elementary, Vector]]:
        check_time()
        forms = {frozenset(self._form(statement).items()): statement for statement in statements}
        return [(statement, dict(entries)) for entries, statement in forms.items()]

    def _with_pivots(self, weights: dict[Elementary, int]) -> dict[Elementary, int]:
        """Complete a combination whose form is zero, with pivots, to one whose imset is zero."""
        relation, rest = dict(weights), Vector()
        for statement, weight in weights.items():
            add_multiple(rest, weight, self.program.column(statement))
        for top in sorted(self.pivots, reverse=True):
            if weight := rest.get(top, 0):
                pivot = self.pivots[top]
                relation[pivot] = relation.get(pivot, 0) - weight
                add_multiple(rest, -weight, self.program.column(pivot))
        return relation


def _below(statement: Elementary, values: dict[int, Vector], form: Vector, sign: int) -> Vector:
    """Add ±(m(aC) + m(bC) − m(C)) to a form."""
    a, b, top = statement
    for mask, factor in (top ^ 1 << a, sign), (top ^ 1 << b, sign), (top ^ 1 << a ^ 1 << b, -sign):
        if value := values.get(mask):
            add_multiple(form, factor, value)
    return form
