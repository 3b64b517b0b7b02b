"""A sum as a choice of separators, found by a satisfiability solver.

A sum for k·u has k·count(ab) terms a ⊥ b | C about each pair. Give each term a variable for each vertex c, which says
that c is in C. The term *covers* S when ab ⊆ S ⊆ abC, and the terms add up to k·u iff each set S is covered k·count(S)
times. That condition is stated at once for the sets of three and four vertices. A larger set gets its own only when a
solution miscounts it, which few do.

Each vertex has a switch, and a set must be covered only when all its vertices are on. So one solver answers for every
margin of u, and where there is no sum it names a window that has none.

The solver only proposes. A sum is added up in integers before it is returned, and a window is no more than a hint.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, count
from random import Random
from typing import NamedTuple

from imsets.bits.models import Elementary
from imsets.bits.sets import mask_of, members
from imsets.cone.counts import Counts, margin, miscounted
from imsets.cone.multiples import Multiple
from imsets.runtime.limits import check_time

_MOST_CONFLICTS, _MOST_ROUNDS = 30_000, 300
"""When to give up on one question."""
_CONFLICTS = 1000
"""The solver can't be interrupted, so it stops to look at the clock this often."""


class NoSum(NamedTuple):
    """The solver found no sum for the margin on this window that has the terms in `clash`."""

    window: int
    clash: tuple[Elementary, ...] = ()


class _Term(NamedTuple):
    a: int
    b: int
    given: dict[int, int]
    """For each vertex that may be in C, the variable that says so."""


class Covers:
    """The sums for one multiple of an imset, and for its margins."""

    def __init__(self, counts: Counts, multiplier: int) -> None:
        from pysat.solvers import Minicard

        self.counts, self.multiplier = counts, multiplier
        self._solver, self._random = Minicard(), Random(0)
        self._variables = count(counts.n + 1)  # the switch of v is the variable v + 1
        self._vertex_of = {v + 1: v for v in range(counts.n)}  # what a switch or a term's variable is about
        self._terms: dict[int, list[_Term]] = {}  # by pair
        self._stated: list[int] = []
        self.gave_up = False
        """Whether some question has been too hard."""

    def solve(self, window: int, including: Sequence[Elementary] = ()) -> Multiple | NoSum | None:
        """Look for a sum for the margin on a window, with some terms about different pairs. None means too hard."""
        for v in members(window & ~mask_of(self._stated)):
            self._introduce(v)
        assumed: dict[int, Elementary | None] = {v + 1: None for v in members(window)}
        for statement in including:
            terms = self._terms.get(statement.pair)
            if not terms or statement.top & window & ~statement.pair & ~mask_of(terms[0].given):
                return NoSum(statement.top & window, (statement,))
            for c, x in terms[0].given.items():
                if window >> c & 1:
                    assumed[x if statement.top >> c & 1 else -x] = statement
        most = self._conflicts() + _MOST_CONFLICTS
        for _ in range(_MOST_ROUNDS):
            if (satisfiable := self._is_satisfiable(list(assumed), most)) is None:
                break
            if not satisfiable:
                return self._no_sum(assumed)
            weights = self._proposal(window)
            if not (wrong := miscounted(margin(self.counts.imset, window), self.multiplier, weights, self._random)):
                return Multiple(self.multiplier, weights)
            for mask in wrong:
                self._state(mask)
        self.gave_up = True
        return None

    def _no_sum(self, assumed: dict[int, Elementary | None]) -> NoSum:
        """Name the vertices and the terms among the assumptions that the solver needed."""
        core = self._solver.get_core() or []
        clash = tuple(dict.fromkeys(filter(None, map(assumed.__getitem__, core))))
        needed = mask_of(self._vertex_of[abs(x)] for x in core)
        return NoSum(needed | mask_of(v for statement in clash for v in (statement.a, statement.b)), clash)

    def require_beyond(self, statements: Iterable[Elementary]) -> None:
        """From now on, look only for sums that have a term that is none of these statements."""
        is_new = {pair: [next(self._variables) for _ in terms] for pair, terms in self._terms.items()}
        for statement in statements:
            check_time()
            for term, new in zip(self._terms[statement.pair], is_new[statement.pair], strict=True):
                self._solver.add_clause([-new, *(-x if statement.top >> c & 1 else x for c, x in term.given.items())])
        self._solver.add_clause([new for variables in is_new.values() for new in variables])

    def _conflicts(self) -> int:
        return int(self._solver.accum_stats()["conflicts"])

    def _is_satisfiable(self, assumed: list[int], most_conflicts: int) -> bool | None:
        import pysolvers

        answer: bool | None = None
        while answer is None and self._conflicts() < most_conflicts:
            check_time()
            self._solver.conf_budget(_CONFLICTS)
            try:
                answer = self._solver.solve_limited(assumed)
            except pysolvers.error:  # how it reports Ctrl-C
                raise KeyboardInterrupt from None
        return answer

    def _proposal(self, window: int) -> dict[Elementary, int]:
        true = set(self._solver.get_model())
        return Counter(
            Elementary(a, b, pair | window & sum([1 << c for c, x in given.items() if x in true]))
            for pair, terms in self._terms.items()
            if pair & window == pair
            for a, b, given in terms
        )

    def _introduce(self, v: int) -> None:
        """Add a vertex: the terms about it, the variables that put it in a separator, and its small sets."""
        counts, earlier = self.counts, self._stated
        for w in earlier:
            if (times := self.multiplier * counts[pair := 1 << v | 1 << w]) > 0:
                self._terms[pair] = [_Term(max(v, w), min(v, w), {}) for _ in range(times)]
        for a, b in combinations(earlier, 2):
            if counts[triple := 1 << a | 1 << b | 1 << v]:
                for c in a, b, v:
                    for term in self._terms.get(triple ^ 1 << c, ()):
                        term.given[c] = x = next(self._variables)
                        self._vertex_of[x] = c
                self._state(triple)
        for last, c in enumerate(earlier):
            check_time()
            for a, b in combinations(earlier[:last], 2):
                self._state(1 << a | 1 << b | 1 << c | 1 << v)
        earlier.append(v)

    def _state(self, mask: int) -> None:
        """Say that the set is covered the right number of times."""
        vertices, solver = members(mask), self._solver
        ways = []  # for each term that can cover the set, the variables that must all be true
        for a, b in combinations(vertices, 2):
            for term in self._terms.get(1 << a | 1 << b, ()):
                way = [term.given.get(c, 0) for c in vertices if c != a and c != b]
                if all(way):
                    ways.append(way)
        times, off = self.multiplier * self.counts[mask], [-v - 1 for v in vertices]
        if times == 0:
            for way in ways:
                solver.add_clause([-x for x in way])
        elif not 0 < times <= len(ways) or len(vertices) < 3:
            solver.add_clause(off)
        else:
            covers = [self._all_of(way) for way in ways]
            if times < len(covers):
                solver.add_atmost(covers, times)
            if times == 1:
                solver.add_clause(off + covers)
            else:  # a spare may stand in for a term, if a vertex is off
                spares = [next(self._variables) for _ in range(times)]
                for spare in spares:
                    solver.add_clause([-spare, *off])
                solver.add_atmost([-x for x in covers + spares], len(covers))

    def _all_of(self, variables: list[int]) -> int:
        """Return a variable that is true just when all of these are."""
        if len(variables) == 1:
            return variables[0]
        both = next(self._variables)
        for x in variables:
            self._solver.add_clause([-both, x])
        self._solver.add_clause([both, *[-x for x in variables]])
        return both
