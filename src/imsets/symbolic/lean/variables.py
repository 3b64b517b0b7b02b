"""Set expressions and assumptions in Lean: as a theorem states them, and as the terms that the kernel computes with."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import chain

from imsets.algebra.labels import natural, quote, spell
from imsets.export.lean import limits
from imsets.export.lean.source import literal, vertex_name
from imsets.symbolic.sets import (
    EMPTY,
    Apart,
    Assumption,
    Either,
    Inside,
    Join,
    Meet,
    SetExpr,
    SetSymbol,
    Vertices,
    Without,
    symbols_in,
)
from imsets.symbolic.venn import Venn, as_declared, assumed_of, kinds

_STATED = {Join: "{} ∪ {}", Meet: "{} ∩ {}", Without: "{} \\ {}", Either: "either {} {}"}
_COMPUTED = {Join: "(.union {} {})", Meet: "(.inter {} {})", Without: "(.diff {} {})", Either: "(.either {} {})"}


def _symbol_name(position: int, name: str) -> str:
    """A name that is not plain shows only in a line comment, escaped."""
    if re.fullmatch("[A-Z][0-9]{0,9}'{0,9}", name):
        return name
    return f"s_{name}" if re.fullmatch("[A-Za-z0-9_]{1,40}", name) else f"s{position}"


def _needed(assumptions: Sequence[Assumption], sets: Sequence[SetExpr]) -> list[Assumption]:
    """Leave out the symbols that are only kept apart from others, since they may as well be empty."""
    operands = (part for each in assumptions for part in each.args if isinstance(each, Inside) or part.args)
    used = {symbol.declared for symbol in symbols_in([*sets, *operands])}
    kept = (
        type(each)(*(part for part in each.args if part in used or not isinstance(part, SetSymbol)))
        for each in assumptions
    )
    return [each for each in kept if len(each.args) > 1]


class Variables:
    """The vertices and the set symbols of an identity, numbered in that order, and what is assumed of them."""

    def __init__(self, sets: Sequence[SetExpr], assuming: Sequence[Assumption]) -> None:
        declared = assumed_of(symbols_in([*sets, *assuming]))
        assumed = _needed(list(dict.fromkeys([*declared, *map(as_declared, assuming)])), sets)
        self.vertices = natural(vertex for vertex in kinds([*sets, *assumed]) if vertex is not None)
        self.symbols = sorted({symbol.declared for symbol in symbols_in([*sets, *assumed])}, key=SetSymbol.sort_key)
        limits.require(len(self.vertices) + len(self.symbols), limits.MAX_VARIABLES, "vertices and set symbols")
        bound = symbols_in(assumed)
        self.venn = Venn(tuple(assumed), tuple(symbol for symbol in self.symbols if symbol not in bound))
        regions = sum(self.venn.regions(vertex).bit_count() for vertex in [None, *self.vertices])
        limits.require(regions, limits.MAX_REGIONS, "Venn regions")
        distinct = [Apart(*([vertex] for vertex in self.vertices))] if len(self.vertices) > 1 else []
        self.assumptions: list[Assumption] = [*distinct, *assumed]
        self.vertex_names = [vertex_name(position, vertex) for position, vertex in enumerate(self.vertices)]
        self.symbol_names = [_symbol_name(position, symbol.name) for position, symbol in enumerate(self.symbols)]
        self._names = self.vertex_names + self.symbol_names
        self._number = {variable: number for number, variable in enumerate(chain(self.vertices, self.symbols))}

    def legend(self) -> list[str]:
        """Return a comment for each variable whose name in Lean is not its own."""
        vertices = zip(self.vertex_names, self.vertices, strict=True)
        symbols = zip(self.symbol_names, (symbol.name for symbol in self.symbols), strict=True)
        lines = [f"-- {name} is the vertex {spell(vertex)}" for name, vertex in vertices]
        return lines + [f"-- {name} is the set {quote(own)}" for name, own in symbols if name != own]

    def stated(self, node: SetExpr | Assumption) -> str:
        match node:
            case Inside():
                return " ⊆ ".join(map(self.stated, node.args))
            case Apart():
                return f"Apart {literal([*map(self.stated, node.args)])}"
            case SetSymbol():
                return self._names[self._number[node.declared]]
            case Vertices():
                return f"setOf {literal([self._names[i] for i in self._members(node)])}" if node != EMPTY else "0"
        parts = [self.stated(part) if isinstance(part, SetSymbol) else f"({self.stated(part)})" for part in node.args]
        chained = "either ({}) {}" if isinstance(node, Either) else _STATED[type(node)]
        return reduce(chained.format, parts[2:], _STATED[type(node)].format(*parts[:2]))

    def computed(self, node: SetExpr | Assumption) -> str:
        match node:
            case Inside():
                return ".inside {} {}".format(*map(self.computed, node.args))
            case Apart():
                return f".apart {literal([*map(self.computed, node.args)])}"
            case SetSymbol():
                return f"(.var {self._number[node.declared]})"
            case Vertices():
                return f"(.of {literal([*map(str, self._members(node))])})"
        return reduce(_COMPUTED[type(node)].format, map(self.computed, node.args))

    def _members(self, vertices: Vertices) -> list[int]:
        return sorted(self._number[vertex] for vertex in vertices.labels)
