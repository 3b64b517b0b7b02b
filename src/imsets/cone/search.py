"""The search for a sum or a witness, on any number of vertices.

A witness against a margin is a witness against the imset, and small windows nearly always have one. So the work is
shared: the satisfiability solver of `covers` finds sums, or else a small window, and the linear program of `program`
runs on that window alone. If it finds a fractional sum there, the solver tries twice the imset, and then three times.
The program for the whole imset comes last, or first on few vertices.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from random import Random

from imsets.bits import families, models
from imsets.bits.exchanges import derivations
from imsets.bits.intervals import pairs_in
from imsets.bits.models import Elementary
from imsets.bits.sets import mask_of, members
from imsets.cone import face
from imsets.cone.blocks import Blocks
from imsets.cone.cases import Branch, Leaf, whole_sum_or_cases
from imsets.cone.counts import Counts, margin
from imsets.cone.covers import Covers, NoSum
from imsets.cone.multiples import Multiple
from imsets.cone.program import Program, Refutation
from imsets.cone.windows import Loss, Window, first_lost, short_window
from imsets.runtime.limits import MAX_CONE_VERTICES, require_vertices

MAX_SEARCH_VERTICES = 50
MAX_TILED_VERTICES = 9
COVER_BUDGET = 200

FEW_VERTICES = 7
"""Up to here the linear program is quicker than the satisfiability solver."""
_MOST_TERMS_FOR_A_PAIR = 4
_SMALL_WINDOW, _LARGE_WINDOW = 8, 12
_WINDOWS = 4
"""How many windows to try."""
_NEARBY = 10_000
"""How many statements of a closure to list, in the hope of a goal."""
# The solver's problem grows as the fourth power of the vertices, so each of these is about three times the last.
_STAGES = (8, 11, 15, 20, 26, 35)


class Search:
    """The questions about one imset. It takes the vertices in some `order`, best with the most tangled first."""

    def __init__(self, blocks: Blocks, order: Sequence[int] | None = None) -> None:
        advice = "ask about fewer vertices, or for a graph use classify(), which works piece by piece"
        require_vertices(blocks.n, MAX_SEARCH_VERTICES, "a question about the cone of structural imsets", advice)
        self.imset, self.n, self.everything = blocks.values(), blocks.n, (1 << blocks.n) - 1
        self.order = list(range(self.n) if order is None else order)
        self.fractional: list[int] = []
        """The windows on which the solver found no sum, and the program found one with a multiplier."""
        self._covers: dict[int, Covers] = {}

    @cached_property
    def _random(self) -> Random:
        return Random(0)

    @cached_property
    def program(self) -> Program:
        return Program(self.imset, self.everything)

    @cached_property
    def counts(self) -> Counts:
        return Counts(self.imset, self.n)

    def locate(self) -> Multiple | Refutation:
        """Return a sum for a multiple of the imset, or a witness that there is none."""
        return self.tiling() or self.locate_quickly() or self.locate_slowly()

    def tiling(self) -> Multiple | None:
        """On few vertices, and where no set counts twice, a short search often finds a sum."""
        if self.n > MAX_TILED_VERTICES or any(count != 1 for count in self.program.counts.values()):
            return None
        support = mask_of(self.program.counts)
        cover = models.exact_cover(
            support, families.intervals_inside(support, families.containing(self.n)), self.n, COVER_BUDGET
        )
        return Multiple(1, dict.fromkeys(cover, 1)) if cover or not support else None

    def locate_quickly(self) -> Multiple | Refutation | None:
        """Look for a sum for the imset itself, or for a witness in a small window."""
        return next(filter(None, map(self._locate_with, self.solvers([1]))), None)

    def locate_slowly(self) -> Multiple | Refutation:
        """Go on from `locate_quickly`, and come to an answer."""
        for covers in self.solvers([2, 3]):
            if answer := self._locate_with(covers):
                return answer
            if covers.gave_up:  # counting arguments are hard for it, and easy for the linear program
                break
        first = [v for window in self.fractional for v in members(window)] + self.order
        for size in range(_SMALL_WINDOW + 1, min(self.n - 1, _LARGE_WINDOW + 1)):
            if refutation := Window(self.imset, mask_of(list(dict.fromkeys(first))[:size])).refutation():
                return refutation
        return self.program.solve()

    def solvers(self, multipliers: Iterable[int]) -> Iterator[Covers]:
        """Yield a solver for each multiple that suits one."""
        if self.n > FEW_VERTICES:
            most = max(map(self.counts.__getitem__, pairs_in(self.everything)))
            for k in multipliers:
                if k * most <= _MOST_TERMS_FOR_A_PAIR:
                    yield self._covers.get(k) or self._covers.setdefault(k, Covers(self.counts, k))

    def _locate_with(self, covers: Covers) -> Multiple | Refutation | None:
        for size in (*(size for size in _STAGES if size < self.n), self.n):
            stage = mask_of(self.order[:size])
            if isinstance(found := covers.solve(stage), NoSum):
                for window in self._windows(covers, stage, found, _WINDOWS if size == self.n else 1):
                    if window not in self.fractional:
                        if refutation := Window(self.imset, window).refutation():
                            return refutation
                        self.fractional.append(window)
            elif found is None and covers.multiplier > 1:
                break
        return found if isinstance(found, Multiple) else None

    def _windows(self, covers: Covers, stage: int, first: NoSum, tries: int) -> Iterator[int]:
        """Yield small windows with no sum. Each comes from dropping the vertices in turn, in another order."""
        order, window = self.order[::-1], first.window
        including = first.clash
        kept = mask_of(v for statement in including for v in (statement.a, statement.b))
        for attempt in range(tries):
            for v in order:
                if (window & ~kept) >> v & 1 and isinstance(found := covers.solve(window ^ 1 << v, including), NoSum):
                    window = found.window | kept
            if window.bit_count() <= _SMALL_WINDOW + attempt:
                yield window
            order, window = self._elsewhere(order, window), stage

    def _elsewhere(self, order: Sequence[int], window: int) -> list[int]:
        """Return an order that tends to drop a window's vertices first, and so to end at another window."""
        return sorted(order, key=lambda v: self._random.random() - (window >> v & 1) / 2)

    def reach(self, found: Multiple, goals: Iterable[Elementary]) -> Multiple | Loss:
        """Return a sum whose semi-graphoid closure holds the goals, or the first goal that is seen to be lost."""
        goals = waiting = [goal for goal in goals if goal not in found.weights]
        for attempt, covers in enumerate(self.solvers(range(found.multiplier, found.multiplier + 3))):
            in_no_sum = []
            while waiting := [goal for goal in waiting if goal not in found.weights]:
                answer = _including_many(covers, self.everything, waiting if covers.multiplier == 1 else waiting[:1])
                goal, *waiting = waiting
                if isinstance(answer, Multiple):
                    found = found.plus(answer)
                elif answer:
                    in_no_sum.append(goal)
                    for window in self._windows(covers, self.everything, answer, _WINDOWS if attempt else 1):
                        if loss := Window(self.imset, window).loss(found, [goal]):
                            return loss
            if waiting := in_no_sum:  # some follow in a few steps from terms of different sums
                origins = derivations(found.weights, waiting, most=_NEARBY)
                found = found.including([goal for goal in waiting if goal in origins], origins)
        left = [goal for goal in goals if goal not in found.weights]
        return self._reach_by_program(found, left) if left else found

    def _reach_by_program(self, found: Multiple, goals: list[Elementary]) -> Multiple | Loss:
        """Try windows on which the semi-graphoid rules fall short of the goals, and then the whole."""
        order, tried = self.order[::-1], {self.everything}
        for _ in range(1 if self.n <= FEW_VERTICES else _WINDOWS if self.n <= MAX_CONE_VERTICES else 0):
            window = short_window(found, goals, order)
            is_small = window.bit_count() <= max(_SMALL_WINDOW, self.n - 4)
            if is_small and window not in tried and (loss := Window(self.imset, window).loss(found, goals)):
                return loss
            tried.add(window)
            order = self._elsewhere(order, window)
        answer = face.reach(self.program, found, goals)
        return first_lost(goals, answer) if isinstance(answer, Refutation) else answer

    def whole_sum(self, found: Multiple) -> Multiple | Branch | Leaf:
        """Given a sum for a multiple, return one for the imset itself, or the cases that show that there is none."""
        for window in sorted(self.fractional, key=int.bit_count):
            if not isinstance(cases := whole_sum_or_cases(Program(margin(self.imset, window), window)), Multiple):
                return cases
        return self.program.whole_sum(found) or whole_sum_or_cases(self.program)


def _including_many(covers: Covers, window: int, goals: Sequence[Elementary]) -> Multiple | NoSum | None:
    """Look for a sum that has the first goal as a term, and as many of the others as come easily."""
    first = goals[0]
    wanted = list({goal.pair: goal for goal in reversed(goals)}.values())
    while not isinstance(found := covers.solve(window, wanted), Multiple):
        clash = found.clash if found else wanted
        if not (others := [goal for goal in clash if goal != first]):
            return found and found._replace(clash=(first,))
        spared = others[0] if first not in clash and others[1:] else None
        wanted = [goal for goal in wanted if goal == spared or goal not in others]
    return found
