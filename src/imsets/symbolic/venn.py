"""The regions of a Venn diagram that some assumptions leave open.

Every assumption is a condition on each vertex alone: on its *region*, which says what symbols hold it. A vertex that
a concrete set names may be open to other regions than the rest, for which `None` stands.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from imsets.algebra.labels import Vertex, natural, spell
from imsets.errors import InputError
from imsets.runtime.limits import require_items
from imsets.symbolic.sets import Assumption, Inside, Node, SetExpr, SetSymbol, Vertices, evaluator, symbols_in

MAX_REGIONS = 2**20
_MAX_CELLS = 2**26


def kinds(nodes: Iterable[Node]) -> dict[Vertex | None, Vertex | None]:
    """Map each vertex to the first that lies in the same concrete sets, and so behaves like it."""
    holders: dict[Vertex, list[int]] = {}
    for index, leaf in enumerate({leaf for node in nodes for leaf in node.leaves if isinstance(leaf, Vertices)}):
        for vertex in leaf.labels:
            holders.setdefault(vertex, []).append(index)
    first: dict[tuple[int, ...], Vertex] = {}
    return {None: None} | {vertex: first.setdefault(tuple(holders[vertex]), vertex) for vertex in natural(holders)}


def _breach(assumption: Assumption, parts: Sequence[Any]) -> Any:
    """Given the regions of the assumption's sets, return those in which it fails."""
    if isinstance(assumption, Inside):
        return parts[0] ^ parts[0] & parts[1]
    once = twice = False
    for part in parts:
        once, twice = once | part, twice | once & part
    return twice


def open_regions(assumptions: Sequence[Assumption], symbols: Sequence[SetSymbol], vertex: Vertex | None) -> Any:
    """Return a truth table with a row for each symbol, and a column for each region that is open to the vertex.

    Symbols join one at a time, and each assumption prunes as soon as it can, so n disjoint blocks give n + 1 regions.
    """
    row = {symbol: index for index, symbol in enumerate(symbols)}
    checks: dict[int, list[tuple[Assumption, list[tuple[int, SetExpr]]]]] = {}
    for assumption in assumptions:
        parts = [(max((row[s] + 1 for s in symbols_in([part])), default=0), part) for part in assumption.args]
        steps = {step for step, _ in parts}
        for step in [max(steps)] if isinstance(assumption, Inside) else steps:
            checks.setdefault(step, []).append((assumption, parts))

    def value_of(leaf: SetSymbol | Vertices) -> Any:
        return vertex in leaf.labels if isinstance(leaf, Vertices) else table[row[leaf]]

    table = np.zeros((0, 1), dtype=bool)
    for step in range(len(symbols) + 1):
        if step:
            table = np.vstack([np.tile(table, 2), np.repeat([False, True], table.shape[1])])
        evaluate, closed = evaluator(value_of), np.zeros(table.shape[1], dtype=bool)
        for assumption, parts in checks.get(step, ()):
            closed |= _breach(assumption, [evaluate(part) for ready, part in parts if ready <= step])
        if closed.any():
            table = table[:, ~closed]
        advice = "declare symbols disjoint, or use fewer that are free to overlap"
        limit = min(MAX_REGIONS, _MAX_CELLS // max(len(symbols), 1))
        require_items(table.shape[1], f"Venn regions for {len(symbols)} set symbols", advice, limit)
    return table


def conflict(assumptions: Sequence[Assumption], vertex: Vertex | None) -> list[Assumption]:
    """Cut assumptions that leave no region for the vertex down to some of which none can be spared."""
    needed = list(assumptions)
    for assumption in assumptions:
        rest = [other for other in needed if other is not assumption]
        if not open_regions(rest, symbols_in(rest), vertex).shape[1]:
            needed = rest
    return needed


class Venn:
    """The open regions of some symbols. A set of regions is a mask."""

    def __init__(self, assumptions: tuple[Assumption, ...], free: tuple[SetSymbol, ...]) -> None:
        self.assumptions = assumptions
        self.symbols = [*symbols_in(assumptions), *free]
        self._kinds = kinds(assumptions)
        self._masks: dict[Vertex | None, tuple[dict[SetSymbol, int], int]] = {}
        for vertex in dict.fromkeys(self._kinds.values()):
            table = open_regions(assumptions, self.symbols, vertex)
            if vertex is not None and not table.shape[1]:
                named = "; ".join(map(str, conflict(assumptions, vertex)))
                raise InputError(f"these assumptions contradict each other at the vertex {spell(vertex)}: {named}")
            masks = (int.from_bytes(row.tobytes(), "little") for row in np.packbits(table, axis=1, bitorder="little"))
            self._masks[vertex] = dict(zip(self.symbols, masks, strict=True)), (1 << table.shape[1]) - 1

    @staticmethod
    def of(sets: Iterable[SetExpr], assumptions: Iterable[Assumption] = ()) -> "Venn":
        """Return the diagram of some sets, under their symbols' own assumptions and any further ones."""
        assumptions = tuple(assumptions)
        symbols = symbols_in([*sets, *assumptions])
        everything = tuple(dict.fromkeys([*assumed_of(symbols), *map(as_declared, assumptions)]))
        bound = set(symbols_in(everything))
        free = dict.fromkeys(symbol.declared for symbol in symbols if symbol.declared not in bound)
        return _venn(everything, tuple(sorted(free, key=SetSymbol.sort_key)))

    def regions(self, vertex: Vertex | None) -> int:
        """Return all the regions that are open to a vertex."""
        return self._masks[self._kinds.get(vertex)][1]

    def holding(self, sets: Iterable[SetExpr], vertex: Vertex | None) -> list[int]:
        """Return, for each set, the regions in which it holds the vertex."""
        masks, everywhere = self._masks[self._kinds.get(vertex)]

        def value_of(leaf: SetSymbol | Vertices) -> int:
            return (everywhere if vertex in leaf.labels else 0) if isinstance(leaf, Vertices) else masks[leaf.declared]

        return list(map(evaluator(value_of), sets))

    def holders(self, vertex: Vertex | None, region: int) -> list[SetSymbol]:
        """Return the symbols that hold a vertex in the region with this number."""
        return [symbol for symbol, mask in self._masks[self._kinds.get(vertex)][0].items() if mask >> region & 1]

    def proves(self, claim: Assumption) -> bool:
        vertices = dict.fromkeys(kinds([claim, *self.assumptions]).values())
        return not any(_breach(claim, self.holding(claim.args, vertex)) for vertex in vertices)


_venn = lru_cache(maxsize=16)(Venn)


def assumed_of(symbols: Iterable[SetSymbol]) -> tuple[Assumption, ...]:
    families = {(symbol.declaration, symbol.narrowed): symbol for symbol in symbols}
    return tuple(dict.fromkeys(assumption for symbol in families.values() for assumption in symbol.assumed))


def as_declared(node: Node) -> Any:
    return node.xreplace({symbol: symbol.declared for symbol in symbols_in([node]) if symbol.narrowed})
