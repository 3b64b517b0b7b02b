"""The margin of an imset on a few vertices. A witness against it is a witness against the imset."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from imsets.bits import models
from imsets.bits.models import Elementary
from imsets.bits.sets import image, mask_of, members
from imsets.cone import face
from imsets.cone.counts import margin
from imsets.cone.multiples import Multiple
from imsets.cone.program import Program, Refutation

_TINY_WINDOW = 5
"""A program on so few vertices costs less than looking for a smaller one."""


class Loss(NamedTuple):
    """A statement that the imset does not represent, with a witness that is positive on it and 0 on the imset."""

    statement: Elementary
    refutation: Refutation


def short_window(found: Multiple, goals: Iterable[Elementary], order: Sequence[int]) -> int:
    """Drop each vertex in turn, unless the semi-graphoid rules would then give the goals' margins from the sum's."""
    n, window = len(order), mask_of(order)
    terms, wanted = list(found.weights), list(goals)
    for v in order:
        if window.bit_count() <= _TINY_WINDOW:
            break
        if kept := [goal for goal in wanted if v != goal.a and v != goal.b]:
            smaller, others = window ^ 1 << v, [term for term in terms if v != term.a and v != term.b]
            closure = models.closure(((a, b, top & smaller) for a, b, top in others), n)
            if unreached := [goal for goal in kept if not closure[goal.a * n + goal.b] >> (goal.top & smaller) & 1]:
                window, terms, wanted = smaller, others, unreached
    return window


def first_lost(goals: Iterable[Elementary], refutation: Refutation) -> Loss:
    """Name a goal on which a witness is positive."""
    y = refutation.y.items()
    lost = (t for t in goals if sum([value for mask, value in y if mask & t.top == mask and mask & t.pair == t.pair]))
    return Loss(next(lost), refutation)


class Window:
    """The program for a margin. Its vertices are numbered anew from 0, which keeps its families of sets small."""

    def __init__(self, imset: Mapping[int, int], window: int) -> None:
        self.outer = members(window)
        self.window = window
        self.inner = [1 << self.outer.index(v) if window >> v & 1 else 0 for v in range(window.bit_length())]
        values = {image(self.inner, mask): value for mask, value in margin(imset, window).items()}
        self.program = Program(values, (1 << len(self.outer)) - 1)

    def refutation(self) -> Refutation | None:
        """Return a witness that the margin is not structural, or None if it is."""
        answer = self.program.solve()
        return self._lift(answer) if isinstance(answer, Refutation) else None

    def loss(self, found: Multiple, goals: Sequence[Elementary]) -> Loss | None:
        """Return a goal whose margin is not represented by that of a structural imset, given a sum for it."""
        weights = Counter[Elementary]()
        for statement, small in self._margins(found.weights):
            weights[small] += found.weights[statement]
        kept = dict(self._margins(goals))
        answer = face.reach(self.program, Multiple(found.multiplier, weights), set(kept.values()))
        return first_lost(kept, self._lift(answer)) if isinstance(answer, Refutation) else None

    def _margins(self, statements: Iterable[Elementary]) -> Iterator[tuple[Elementary, Elementary]]:
        """Yield each statement whose pair is in the window, with its margin there."""
        for statement in statements:
            if not statement.pair & ~self.window:
                a, b = self.outer.index(statement.a), self.outer.index(statement.b)
                yield statement, Elementary(a, b, image(self.inner, statement.top & self.window))

    def _lift(self, refutation: Refutation) -> Refutation:
        at = [1 << v for v in self.outer]
        return Refutation({image(at, mask): value for mask, value in refutation.y.items()})
