"""Derivations by the semi-graphoid rules, which conditional independence obeys in every distribution.

    decomposition   A ⊥ BD | C                  gives  A ⊥ B | C
    weak union      A ⊥ BD | C                  gives  A ⊥ B | DC
    contraction     A ⊥ B | C and A ⊥ D | BC    give   A ⊥ BD | C

Symmetry needs no step, since a statement equals its mirror image, and a statement with an empty side always holds.
"""

from collections.abc import Iterator
from enum import Enum
from functools import cache

import attrs

from imsets.algebra.certificate import Certificate
from imsets.algebra.labels import Ground
from imsets.algebra.statement import CI, as_statement, as_statements
from imsets.bits.models import Triple
from imsets.runtime.limits import require_items

MAX_DERIVATION_SIZE = 2**25
_ADVICE = "derive a statement about fewer vertices"


class Rule(Enum):
    """The reason for a step."""

    PREMISE = "premise"
    DECOMPOSITION = "decomposition"
    WEAK_UNION = "weak union"
    CONTRACTION = "contraction"


@attrs.frozen
class Step:
    """A statement, the rule that gives it, and the earlier steps that the rule `uses`, numbered from 1."""

    statement: CI = attrs.field(converter=as_statement)
    rule: Rule = attrs.field(converter=Rule)
    uses: tuple[int, ...] = attrs.field(converter=tuple[int, ...], default=())

    def __repr__(self) -> str:
        return f"Step({self.statement!r}, {self.rule.value!r}, {self.uses})"

    def reason(self) -> str:
        """Name the rule, and the steps that it uses."""
        return self.rule.value + (f" of {' and '.join(map(str, self.uses))}" if self.uses else "")


@attrs.frozen
class Derivation(Certificate):
    """A proof of `conclusion` from `premises` by the semi-graphoid rules. It iterates over its steps."""

    premises: tuple[CI, ...] = attrs.field(converter=as_statements, eq=frozenset)
    conclusion: CI = attrs.field(converter=as_statement)
    steps: tuple[Step, ...] = attrs.field(converter=tuple[Step, ...])

    @property
    def claim(self) -> str:
        return f"the premises give {self.conclusion} by the semi-graphoid rules"

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __str__(self) -> str:
        texts = [str(step.statement) for step in self.steps]
        digits, width = len(str(len(texts))), min(max(map(len, texts), default=0), 60)
        lines = (f"{i + 1:>{digits}}. {texts[i]:<{width}}   {step.reason()}" for i, step in enumerate(self.steps))
        return "\n".join(lines) or f"{self.conclusion} holds trivially"

    def to_latex(self) -> str:
        """Return the steps as a LaTeX array."""
        rows = (rf"{i}. & {step.statement.to_latex()} & \text{{{step.reason()}}}" for i, step in enumerate(self, 1))
        body = r" \\ ".join(rows)
        return rf"\begin{{array}}{{rll}} {body} \end{{array}}" if body else self.conclusion.to_latex()

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"


def _unordered(left: int, right: int, given: int) -> Triple:
    return (left, right, given) if left < right else (right, left, given)


class Proof:
    """A derivation in the making, on the masks of a ground set. A statement keeps the first reason that it is given."""

    def __init__(self, ground: Ground, premises: tuple[CI, ...]) -> None:
        self.ground, self.premises = ground, premises
        self.reasons: dict[Triple, tuple[Triple, Rule, tuple[Triple, ...]]] = {}
        for premise in premises:
            self._add(premise.to_bits(ground), Rule.PREMISE)

    def __contains__(self, statement: Triple) -> bool:
        return not (statement[0] and statement[1]) or _unordered(*statement) in self.reasons

    def _add(self, statement: Triple, rule: Rule, *used: Triple) -> None:
        if statement not in self:
            self.reasons[_unordered(*statement)] = statement, rule, tuple(_unordered(*earlier) for earlier in used)
            require_items(len(self.reasons), "steps in the derivation", _ADVICE)

    def weaken(self, known: Triple, wanted: Triple) -> None:
        """From A ⊥ B | C derive A′ ⊥ B′ | C′, where A′ ⊆ A, B′ ⊆ B and C ⊆ C′ ⊆ ABC, or the sides are swapped."""
        if wanted in self:
            return
        a, b, c = known
        left, right, given = wanted if wanted[0] & a else (wanted[1], wanted[0], wanted[2])
        for rule, statement in (
            (Rule.DECOMPOSITION, (a, b & (right | given), c)),
            (Rule.WEAK_UNION, (a, right, given & ~a)),
            (Rule.DECOMPOSITION, (a & (left | given), right, given & ~a)),
            (Rule.WEAK_UNION, (left, right, given)),
        ):
            self._add(statement, rule, known)
            known = statement

    def contract(self, a: int, b: int, d: int, c: int) -> Triple:
        """From A ⊥ B | C and A ⊥ D | BC derive A ⊥ BD | C."""
        self._add((a, b | d, c), Rule.CONTRACTION, (a, b, c), (a, d, b | c))
        return a, b | d, c

    def derivation(self, conclusion: CI) -> Derivation:
        """Return the steps that lead to a statement that has been derived, checked."""
        derivation = self.unchecked(conclusion)
        derivation.verify()
        return derivation

    def unchecked(self, conclusion: CI) -> Derivation:
        """Return those steps, for a larger certificate that is checked as a whole."""
        needed = {_unordered(*conclusion.to_bits(self.ground))}
        for key, (_, _, used) in reversed(self.reasons.items()):
            if key in needed:
                needed.update(used)
        numbers = {key: number for number, key in enumerate(filter(needed.__contains__, self.reasons), 1)}
        size = sum(side.bit_count() for key in numbers for side in key)
        require_items(size, "vertices to write in the derivation", _ADVICE, MAX_DERIVATION_SIZE)
        label = cache(self.ground.labels)  # neighbouring steps share most of their sets
        steps = [
            Step(CI(*map(label, statement)), rule, tuple(numbers[key] for key in used))
            for statement, rule, used in map(self.reasons.__getitem__, numbers)
        ]
        if steps:
            steps[-1] = attrs.evolve(steps[-1], statement=conclusion)
        return Derivation(self.premises, conclusion, tuple(steps))
