"""Is a linear form in the entropies a non-negative sum of basic informations, given some that vanish?

The whole linear program has a row for each of 2^n sets. But a proof that a person would write mentions few sets, so
small programs come first. Each takes a family of sets, and the basic informations that stay inside it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from imsets.algebra.semigraphoid import is_weaker
from imsets.bits import models
from imsets.bits.models import Triple
from imsets.bits.sets import atoms, image, mask_of, subsets
from imsets.cone.linear import Combination, add_multiple
from imsets.cone.solver import Vector
from imsets.entailment import programs
from imsets.entailment.basic import as_function, entropies, shortened, tidy
from imsets.runtime.limits import MAX_CONE_VERTICES, check_time, require_vertices

BIT = -2
"""The coordinate of a form that holds its constant. The others are sets."""

MAX_WHOLE_VERTICES = 12
_MOST_SETS = 400
_MOST_COLUMNS = 4000
_CONDITION_COST = 8
"""Beside 1 for a basic information, so that a proof leans on the conditions no more than it must."""
_FEW_ATOMS = 5
_CROWDED = 400


class Proof(NamedTuple):
    """The target is the sum of these multiples of basic informations, vanishing ones, the conditions, and a bit."""

    basic: dict[Triple, Fraction]
    vanishing: dict[Triple, Fraction]
    multipliers: list[Fraction]
    bits: Fraction


class Column(NamedTuple):
    """A basic information, or minus one that vanishes."""

    basic: Triple
    sign: int


class Shannon:
    """The programs on n vertices, given independences, and `conditions`: forms that are 0 or more.

    A condition H(A|C) ≤ 0 makes sets alike, and the programs then see only the largest, or *closed*, set of each kind.
    """

    def __init__(self, n: int, independences: Sequence[Triple], conditions: Sequence[Vector]) -> None:
        self.n, self.independences, self.conditions = n, independences, conditions
        self.functions = [(*found, place) for place, form in enumerate(conditions) if (found := as_function(form))]
        self.closed = cache(self._closed) if self.functions else lambda mask: mask

    def _steps(self, mask: int) -> Iterator[tuple[int, int, int, int]]:
        """Yield each set on the way to the closed one, with the function that leads on from it."""
        while step := next(
            ((c, top, place) for c, top, place in self.functions if c & mask == c and top & ~mask), None
        ):
            yield mask, *step
            mask |= step[1]

    def _closed(self, mask: int) -> int:
        return mask if mask == BIT else reduce(or_, (top for _, _, top, _ in self._steps(mask)), mask)

    def _on_closed(self, form: Mapping[int, int]) -> Vector:
        if not self.functions:
            return dict(form)
        total: Vector = {}
        for mask, value in form.items():
            add_multiple(total, value, {self.closed(mask): 1})
        total.pop(self.closed(0), None)
        return total

    @cached_property
    def _model(self) -> list[int]:
        return models.closure((link for triple in self.independences for link in models.chain(*triple)), self.n)

    def vanishes(self, basic: Triple) -> bool:
        """Say whether the semi-graphoid rules show that an information is 0."""
        a, b, c = basic
        if a & b or not self.independences:
            return False
        if self.n > MAX_CONE_VERTICES:
            return any(is_weaker(basic, known) for known in self.independences)
        return all(self._model[x * self.n + y] >> top & 1 for x, y, top in models.chain(a, b, c))

    def quickly(self, target: Vector) -> Proof | None:
        """Look for a proof among few sets. None proves nothing."""
        tried, private = set(), self._private([target, *self.conditions])
        for choice in self._choices(self._on_closed(target)):
            basics = [(a, b, c) for a, b, c in choice if not a & b & ~private]
            if len(basics) <= _MOST_COLUMNS and (key := frozenset(basics)) not in tried:
                tried.add(key)
                columns = [Column(basic, sign) for basic in basics for sign in (1, -1)[: 1 + self.vanishes(basic)]]
                if isinstance(answer := self._solve(target, columns, hopeful=True), Proof):
                    return answer
        return None

    def _private(self, forms: Iterable[Vector]) -> int:
        """Return the vertices whose own noise some form sees. H(A|C) sees that of A, and nothing cancels it."""
        sums = (
            (v, sum([c for mask, c in form.items() if mask >> v & 1 and mask > 0]))
            for form in forms
            for v in range(self.n)
        )
        return mask_of(v for v, total in sums if total)

    def _choices(self, target: Vector) -> Iterator[list[Triple]]:
        """Yield sets of basic informations, each likely to hold the terms of some kind of proof."""
        conditions = [*map(self._on_closed, self.conditions)]
        own = {self.closed(0), *target} - {BIT}
        if len(mentioned := own.union(*conditions) - {BIT}) > _MOST_SETS:
            return
        plain = self._inside(mentioned)
        is_crowded = len(plain) > _CROWDED  # so some sets will have cancelled
        if not is_crowded:
            yield plain
        for family in own, mentioned, {1 << v for v in range(self.n)}:
            if len(blocks := atoms(family, reduce(or_, family, 0))) <= _FEW_ATOMS:
                yield self._inside({self.closed(image(blocks, some)) for some in range(1 << len(blocks))})
        if not is_crowded:
            yield list(_by_chain_rule(mentioned, self.n))
        signed = [*target.items(), (0, -1), *((mask, -value) for form in conditions for mask, value in form.items())]
        likely = _by_signs(*({mask for mask, value in signed if mask != BIT and sign * value > 0} for sign in (1, -1)))
        yield from ([*{*plain, *likely[:most]}] for most in (150, 600, 2400))
        yield list(_by_chain_rule(mentioned, self.n))
        mentioned |= {self.closed(mask) for triple in self.independences for mask in entropies(triple)}
        for _ in range(3):
            if len(mentioned := mentioned | self._corners(mentioned)) > min(_MOST_SETS, 2**self.n // 2):
                break
            yield self._inside(mentioned)

    def _inside(self, family: set[int]) -> list[Triple]:
        """Return the mutual informations whose four sets are in the family, and the entropies between neighbours."""
        check_time()
        found, closed, listed = [], self.closed, sorted(family, key=int.bit_count, reverse=True)
        for place, x in enumerate(listed):
            below: list[int] = []
            for y in listed[place + 1 :]:
                if (both := x & y) != y:
                    if both in family and closed(x | y) in family:
                        found.append(tidy(x, y, both))
                elif not any(y & other == y for other in below):
                    below.append(y)
            found += [(x ^ y, x ^ y, y) for y in below]
        return found

    def _corners(self, family: set[int]) -> set[int]:
        """Return the fourth set of each mutual information that has three in the family."""
        found = set()
        for x, y in combinations(family, 2):
            union, both = self.closed(x | y), x & y
            if (union in family) != (both in family):
                found |= {union, both}
        return found

    def completely(self, target: Vector) -> Proof | Vector:
        """Return a proof, or a polymatroid that meets all that is given and is negative on the target."""
        advice = "no short proof or counterexample was found; join variables that play one part"
        require_vertices(self.n, MAX_WHOLE_VERTICES, "the whole program for an inequality", advice)
        basics = _elemental(self.n)
        columns = [Column(basic, 1) for basic in basics if self.closed(basic[2]) == basic[2] or basic[0] == basic[1]]
        answer = self._solve(target, columns + [Column(tidy(*t), -1) for t in self.independences], hopeful=False)
        if isinstance(answer, Proof):
            return answer
        return {mask: answer.get(self.closed(mask), 0) for mask in (BIT, *range(1 << self.n))}

    def _solve(self, target: Vector, columns: list[Column], hopeful: bool) -> Proof | Vector:
        """If `hopeful`, look for a short proof, and spend nothing on the reason why there is none."""
        forms = [entropies(basic, sign) for basic, sign in columns]
        vectors, goal = [*map(self._on_closed, (*forms, *self.conditions)), {BIT: 1}], self._on_closed(target)
        places = list({frozenset(vectors[j].items()): j for j in reversed(range(len(vectors))) if vectors[j]}.values())
        places.reverse()
        kept, costs = [vectors[j] for j in places], [*[1] * len(columns), *[_CONDITION_COST] * len(self.conditions), 0]
        is_choice = hopeful and len(kept) > programs.FEW_COLUMNS
        answer = programs.cheapest(kept, [costs[j] for j in places], goal) if is_choice else programs.decide(kept, goal)
        if not isinstance(answer, Combination):
            return answer.function if answer else {}
        weights = Counter({places[j]: weight for j, weight in answer.weights.items()})
        basic, vanishing = Counter[Triple](), Counter[Triple]()
        multipliers = [weights[len(columns) + i] for i in range(len(self.conditions))]
        rest = {mask: answer.multiplier * value for mask, value in target.items()}
        for j, weight in weights.items():
            if j < len(columns):
                (vanishing if columns[j].sign < 0 else basic)[columns[j].basic] += weight
            if j < len(vectors) - 1:
                add_multiple(rest, -weight, forms[j] if j < len(columns) else self.conditions[j - len(columns)])
        shares = [Fraction(weight) for weight in multipliers]
        self._account_for(rest, basic, shares)
        scale = Fraction(1, answer.multiplier)
        return Proof(
            {each: scale * weight for each, weight in shortened(basic).items()},
            {each: -scale * weight for each, weight in shortened(vanishing).items()},
            [scale * share for share in shares],
            scale * weights[len(vectors) - 1],
        )

    def _account_for(self, rest: Vector, basic: Counter[Triple], multipliers: list[Fraction]) -> None:
        """Add terms for a form that is 0 on the closed sets, by moving each H(S) up to its closed set.

        With C ⊆ S, a step is H(S) = H(SA) − H(A|S), where H(A|S) is basic, and so is −H(A|S) + H(A|C) = I(A;S|C).
        """
        rest = {mask: value for mask, value in rest.items() if mask != BIT}
        rest[0] = -sum(rest.values())
        while open_sets := [mask for mask, value in rest.items() if value and self.closed(mask) != mask]:
            mask, given, top, place = next(self._steps(min(open_sets)))
            value = rest.pop(mask)
            rest[mask | top] = rest.get(mask | top, 0) + value
            if value < 0:
                basic[tidy(top, top, mask)] -= value
            else:
                multipliers[place] += Fraction(value, -self.conditions[place][top])
                basic[tidy(top, mask, given)] += value if mask != given else 0


def _elemental(n: int) -> Iterator[Triple]:
    """Yield each H(a | the rest) and each I(a;b|C). Every basic information is a sum of them."""
    vertices, everything = [1 << v for v in range(n)], (1 << n) - 1
    yield from ((a, a, everything ^ a) for a in vertices)
    for a, b in combinations(vertices, 2):
        check_time()
        yield from ((a, b, c) for c in subsets(everything ^ a ^ b))


def _by_signs(plus: set[int], minus: set[int]) -> list[Triple]:
    """Return the mutual informations with three sets that have the right signs in a form, those with small sides first.

    The fourth set may have cancelled against another term's.
    """
    found = {tidy(x, y, x & y) for x, y in combinations(plus, 2) if x & y in minus or x | y in minus}
    for x in plus:
        check_time()
        above, below = [y for y in minus if x & y == x], [y for y in minus if x & y == y]
        found.update(tidy(x, top ^ x, given) for top in above for given in below)
    return sorted((basic for basic in found if basic[0]), key=lambda basic: (basic[0] | basic[1]).bit_count())


def _by_chain_rule(family: Iterable[int], n: int) -> Iterator[Triple]:
    """Write each H(S) as Σ H(v | the earlier vertices of S), and yield the terms that compare two such conditions.

    This is the usual proof of Han's and Shearer's inequalities.
    """
    sets = list(family)
    for v in range(n):
        vertex = 1 << v
        conditions = sorted({mask & vertex - 1 for mask in sets if mask & vertex}, key=int.bit_count)
        for place, given in enumerate(conditions):
            above: list[int] = []
            for larger in conditions[place + 1 :]:
                if given & larger == given and not any(other & larger == other for other in above):
                    above.append(larger)
            yield from (tidy(vertex, larger, given) for larger in above or [vertex])
