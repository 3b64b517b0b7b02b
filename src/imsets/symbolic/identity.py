"""Deciding whether two linear combinations of δ agree for all sets.

Suppose first that every open region of the Venn diagram has a vertex of its own. Two terms are then the same set just
when they cover the same regions, and the coefficients in each such class must cancel. That is enough as well, since
emptying a region only merges classes.

A concrete vertex lies in one region only, and each choice may split a class further. The coefficients must cancel in
every group that some choices leave together. Those conditions are linear, so a basis of the groups stands for them
all, and the work grows with the number of concrete vertices, not with the number of ways to place them.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, islice, product
from typing import NamedTuple

import sympy
from sympy.polys.matrices import DomainMatrix

from imsets.algebra.labels import Vertex
from imsets.bits.sets import members
from imsets.errors import InputError, UndecidedError
from imsets.runtime.limits import require_items
from imsets.symbolic.expressions import ENTROPIC, Assumptions, Entropy, Expr, ImsetLike, coefficients, to_sympy
from imsets.symbolic.sets import EMPTY, SetExpr, SetSymbol, Vertices, as_assumptions, evaluator, symbols_in
from imsets.symbolic.venn import Venn, kinds

MAX_SPLITS = 2**12
MAX_GROUPS = 2**16
_MAX_ELIMINATED_TERMS = 2**11

Placement = tuple[tuple[Vertex, int], ...]


class Condition(NamedTuple):
    """A sum of coefficients that must vanish, with one of its terms and the regions chosen for concrete vertices."""

    total: Expr
    term: int
    placement: Placement


class Difference:
    """left − right, as sets with coefficients."""

    def __init__(self, left: ImsetLike, right: ImsetLike, assuming: Assumptions) -> None:
        if isinstance(left, sympy.Equality) or left is sympy.true:  # SymPy evaluates Eq(u, u) at once
            if right != 0:
                raise InputError("give either one equation or its two sides")
            left, right = left.args or (0, 0)
        sides, assumptions = [to_sympy(left), to_sympy(right)], as_assumptions(assuming)
        difference = sympy.Add(sides[0], sympy.Mul(-1, sides[1], evaluate=False), evaluate=False)
        if difference.has(*ENTROPIC):
            # Entropies satisfy no linear equation but H_∅ = 0, so H_A behaves as δ_A − δ_∅ does.
            terms = coefficients(difference, Entropy)
            terms[EMPTY] = -sympy.Add(*terms.values())
        else:
            terms = coefficients(difference)
        mentioned = symbols_in([*terms, *assumptions])
        self.symbols = sorted({symbol.declared for symbol in mentioned}, key=SetSymbol.sort_key)
        for first, second in zip(self.symbols, self.symbols[1:], strict=False):
            if first.name == second.name:
                raise InputError(f"two set symbols are called {first}, and were declared with different assumptions")
        self.unknowns = sorted(set().union(*(value.free_symbols for value in terms.values())), key=str)
        sets = [subset for subset, value in terms.items() if value != 0]
        self.venn = Venn.of([*sets, *(symbol for symbol in mentioned if symbol.assumed)], assumptions)
        self.kinds = kinds([*terms, *self.venn.assumptions])
        self.vertices = [vertex for vertex in self.kinds if vertex is not None]

        # Collect the terms that are the same set whatever the symbols are.
        distinct = list(dict.fromkeys(self.kinds.values()))
        shared = cache(lambda regions: regions)  # equal masks, which may be large, are stored once
        columns = [list(map(shared, self.venn.holding(sets, kind))) for kind in distinct]
        alike: dict[tuple[int, ...], list[SetExpr]] = {}
        for subset, *regions in zip(sets, *columns, strict=True):
            alike.setdefault(tuple(regions), []).append(subset)
        totals = {regions: sympy.Add(*map(terms.__getitem__, same)) for regions, same in alike.items()}
        kept = [regions for regions, total in totals.items() if total != 0]
        self.sets, self.values = [alike[regions][0] for regions in kept], [totals[regions] for regions in kept]
        self.holding = {kind: [regions[i] for regions in kept] for i, kind in enumerate(distinct)}

    def conditions(self) -> Iterator[Condition]:
        """Yield sums that all vanish just when the two sides agree for all sets."""
        # Most false claims fail with each concrete vertex in its first region, so try that before any case split.
        first: dict[tuple[int, ...], list[int]] = {}
        for term, regions in enumerate(self.holding[None]):
            first.setdefault((regions, *(held[term] & 1 for held in self.holding.values())), []).append(term)
        for terms in first.values():
            yield Condition(sympy.Add(*(self.values[term] for term in terms)), terms[0], ())

        classes: dict[int, list[int]] = {}
        for term, regions in enumerate(self.holding[None]):
            classes.setdefault(regions, []).append(term)
        for terms in classes.values():
            having: dict[Expr, int] = {}
            for index, term in enumerate(terms):
                having[self.values[term]] = having.get(self.values[term], 0) | 1 << index
            for group, placement in self._groups(terms):
                counts = ((value, (group & mask).bit_count()) for value, mask in having.items() if group & mask)
                yield Condition(sympy.Add(*(value * times for value, times in counts)), terms[0], placement)

    def _groups(self, terms: list[int]) -> Iterator[tuple[int, Placement]]:
        """Yield groups, as masks over a class's terms, that span all those which the concrete vertices can leave."""
        groups: dict[int, Placement] = {(1 << len(terms)) - 1: ()}
        yield from groups.items()
        for vertex in self.vertices if len(terms) > 1 else ():
            holding = self.holding[self.kinds[vertex]]
            splits = _splits([holding[term] for term in terms], self.venn.regions(vertex))
            if list(splits) == [0]:
                continue
            require_items(len(groups) * len(splits), "cases for one vertex", _FEWER_CASES, MAX_GROUPS)
            for (group, placement), (split, region) in product(list(groups.items()), splits.items()):
                # The group's own sum vanishes already, so one of its two parts speaks for both.
                part = min(group & split, group & ~split, key=int.bit_count)
                if part and part not in groups:
                    groups[part] = (*placement, (vertex, region))
                    yield part, groups[part]
            if len(groups) > 2 * len(terms) and len(terms) <= _MAX_ELIMINATED_TERMS:
                groups = {group: groups[group] for group in _basis(list(groups), len(terms))}

    def failure(self) -> Condition | None:
        """Return a condition that fails. One that is undecided matters only if no other fails."""
        undecided = None
        for condition in self.conditions():
            try:
                if not _vanishes(condition.total):
                    return condition
            except UndecidedError as error:
                undecided = error
        if undecided:
            raise undecided
        return None

    def example(self, failed: Condition) -> dict[SetSymbol, frozenset[Vertex]]:
        """Place the concrete vertices as the condition says, and add new ones until its class stands alone."""
        placed = dict(failed.placement)
        holders = {vertex: self.venn.holders(vertex, placed.get(vertex, 0)) for vertex in self.vertices}
        own = self.holding[None][failed.term]
        regions: list[int] = []
        for other in self.holding[None]:
            if own != other and not any((own ^ other) >> region & 1 for region in regions):
                regions.append(_lowest(own ^ other))
        needed = [self.venn.holders(None, region) for region in regions]

        def sets_with(new: list[list[SetSymbol]]) -> dict[SetSymbol, frozenset[Vertex]]:
            names = (name for name in count(1) if name not in holders)
            everyone = [*holders.items(), *zip(names, new, strict=False)]
            return {symbol: frozenset(v for v, held in everyone if symbol in held) for symbol in self.symbols}

        for index in reversed(range(len(needed))):
            if self._differs_at(sets_with(fewer := needed[:index] + needed[index + 1 :])):
                needed = fewer
        return sets_with(needed)

    def _differs_at(self, sets: dict[SetSymbol, frozenset[Vertex]]) -> bool:
        evaluate = evaluator(lambda leaf: leaf.labels if isinstance(leaf, Vertices) else sets[leaf.declared])
        totals: dict[frozenset[Vertex], list[Expr]] = {}
        for subset, value in zip(self.sets, self.values, strict=True):
            totals.setdefault(evaluate(subset), []).append(value)
        try:
            return not all(_vanishes(sympy.Add(*values)) for values in totals.values())
        except UndecidedError:
            return False


_FEWER_CASES = "say where the concrete vertices lie, with avoiding= or an assumption such as {1} <= A"


def _lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def _splits(holding: Sequence[int], regions: int) -> dict[int, int]:
    """Return the ways in which one vertex parts some sets from the first of them, each with a region that does it."""
    cells = {0: regions}
    for index, held in enumerate(holding):
        if apart := held ^ holding[0]:
            halves = (((split, cell & ~apart), (split | 1 << index, cell & apart)) for split, cell in cells.items())
            cells = {split: cell for pair in halves for split, cell in pair if cell}
            require_items(len(cells), "ways for one vertex to part the terms", _FEWER_CASES, MAX_SPLITS)
    return {split: _lowest(cell) for split, cell in cells.items()}


def _basis(groups: list[int], size: int) -> list[int]:
    """Return groups whose indicator vectors span those of all the groups, over the rationals."""
    groups = sorted(groups, key=int.bit_count)  # small groups first keep the elimination sparse
    rows = {row: dict.fromkeys(members(group), sympy.QQ.one) for row, group in enumerate(groups)}
    _, pivots = DomainMatrix(rows, (len(groups), size), sympy.QQ).transpose().rref(method="GJ")
    return [groups[pivot] for pivot in pivots]


def is_rational_function(value: Expr) -> bool:
    """Say whether an expression is written with symbols, rational numbers and the four operations alone."""
    parts = sympy.preorder_traversal(value)
    return all(p.is_Symbol or p.is_Rational or p.is_Add or p.is_Mul or (p.is_Pow and p.exp.is_Integer) for p in parts)


def _vanishes(total: Expr) -> bool:
    """Say whether a coefficient is zero for all values of its symbols."""
    if total.is_Rational:
        return bool(total == 0)
    total = total.xreplace({symbol: sympy.S.Zero for symbol in total.free_symbols if symbol.is_zero})
    if is_rational_function(total):
        return bool(sympy.cancel(total) == 0)
    if (simple := sympy.simplify(total)) == 0:
        return True
    symbols = sorted(simple.free_symbols, key=str)
    trials = [sympy.Rational(n, 2) for n in (2, 4, 6, 0, -2, -4, 1, 10)]
    allowed = [[value for value in trials if sympy.check_assumptions(value, symbol)] for symbol in symbols]
    for point in islice(product(*allowed), 64):
        value = simple.subs(dict(zip(symbols, point, strict=True)))
        if value.is_finite and value.is_zero is False:
            return False
    raise UndecidedError(f"undecided: SymPy can't tell whether the coefficient {total} is always zero")


def is_identity(left: ImsetLike, right: ImsetLike = 0, *, assuming: Assumptions = ()) -> bool:
    """Decide whether two expressions agree for all sets that meet the assumptions, and all values of the coefficients.

    Both must be linear in δ, or both in the entropies H. `assuming` adds to what the symbols were declared with.
    One `Eq` may stand for the two sides.

    >>> from imsets.symbolic import delta, set_symbols
    >>> A, B = set_symbols("A B")
    >>> is_identity(delta(A | {1}) + delta(A - {1}), delta(A) + delta(A ^ {1}))
    True
    >>> is_identity(delta(A | B), delta(B)), is_identity(delta(A | B), delta(B), assuming=A <= B)
    (False, True)
    """
    return Difference(left, right, assuming).failure() is None


def counterexample(
    left: ImsetLike, right: ImsetLike = 0, *, assuming: Assumptions = ()
) -> dict[SetSymbol, frozenset[Vertex]] | None:
    """Return small sets that meet the assumptions and on which the two sides differ, or None if there are none.

    >>> from imsets.symbolic import delta, set_symbols
    >>> A, B = set_symbols("A B")
    >>> counterexample(delta((A | B) - B), delta(A))
    {A: frozenset({1}), B: frozenset({1})}
    """
    difference = Difference(left, right, assuming)
    failed = difference.failure()
    return None if failed is None else difference.example(failed)
