"""Giving values to set symbols, within their assumptions."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

import sympy

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Vertex, spell_set
from imsets.errors import InputError
from imsets.symbolic.expressions import Expr, ImsetLike, coefficients, to_sympy
from imsets.symbolic.sets import Assumption, SetExpr, SetLike, SetSymbol, Vertices, as_set, symbols_in
from imsets.symbolic.venn import as_declared, assumed_of, conflict, kinds, open_regions


def _obstacles(symbols: Iterable[SetSymbol], required: Sequence[Assumption]) -> list[Vertex | None]:
    """Return a vertex at which `required` rules out a region that these symbols' own assumptions leave open."""
    symbols = list(symbols)
    known, mentioned = assumed_of(symbols), set(symbols_in(required))
    shared = list(dict.fromkeys(symbol.declared for symbol in symbols if symbol.declared in mentioned))

    def regions(assumptions: Sequence[Assumption], vertex: Vertex | None) -> set[bytes]:
        order = list(dict.fromkeys([*symbols_in(assumptions), *shared]))
        table = open_regions(assumptions, order, vertex)[[order.index(symbol) for symbol in shared]]
        return {region.tobytes() for region in table.T}

    for vertex in dict.fromkeys(kinds([*known, *required]).values()):
        if not regions(known, vertex) <= regions(required, vertex):
            return [vertex]
    return []


def substitute(expression: Any, pairs: Iterable[tuple[SetSymbol, SetLike]]) -> Any:
    """Replace set symbols all at once.

    The values must meet the assumptions, whatever their own symbols stand for. The symbols that remain are narrowed
    to the sets that go with those values, so that a later substitution is checked against this one.
    """
    given = [(symbol, as_set(value)) for symbol, value in pairs]
    values = {symbol.declared: value for symbol, value in given}
    present = sorted(expression.atoms(SetSymbol), key=SetSymbol.sort_key)
    remaining = [symbol for symbol in present if symbol.declared not in values]
    incoming = symbols_in(values.values())

    # A symbol that only the assumptions mention may be any set, even if a value mentions it too.
    visible = {symbol.declared for symbol in present}
    rule = {s.declared: SetSymbol(s.name, sympy.Tuple(sympy.Dummy())) for s in incoming if s.declared not in visible}
    rule |= {symbol: as_declared(value) for symbol, value in values.items()}
    families = {symbol.declaration for symbol in present}
    absent = [symbol for symbol, _ in given if symbol.declaration not in families]
    becomes = {old: old.xreplace(rule) for old in assumed_of([*present, *absent])}
    required = list(becomes.values())

    if obstacles := _obstacles(incoming, required):
        at_fault = conflict(required, obstacles[0])
        broken = [old for old, new in becomes.items() if new in at_fault]
        named = ", ".join(f"{symbol} = {values[symbol]}" for symbol in symbols_in(broken) if symbol in values)
        verb = "is not known to meet" if incoming else "breaks"
        raise InputError(f"putting {named} {verb} what is assumed: {'; '.join(map(str, broken))}")

    narrowed = {}
    if remaining and _obstacles([*incoming, *remaining], required):
        now = sympy.Tuple(*dict.fromkeys([*required, *assumed_of(incoming)]))
        changed = {old for old, new in becomes.items() if new != old}
        narrowed = {s: SetSymbol(s.name, s.declaration, now) for s in remaining if changed.intersection(s.assumed)}
    replaced = {symbol: values[symbol.declared].xreplace(narrowed) for symbol in present if symbol.declared in values}
    return expression.xreplace(narrowed | replaced)


def concrete_terms(expression: ImsetLike) -> dict[frozenset[Vertex], Expr]:
    terms: dict[SetExpr, Expr] = coefficients(expression)
    if symbols := symbols_in(terms):
        raise InputError(f"give concrete sets for {', '.join(sorted(map(str, symbols)))} first")
    return {subset.labels: value for subset, value in terms.items() if isinstance(subset, Vertices)}


def to_imset(
    expression: ImsetLike, values: Mapping[Any, Any] | None = None, *, vertices: Iterable[Vertex] | None = None
) -> Imset:
    """Return the `Imset` that an expression is, once `values` are put for its set symbols and coefficients.

    The ground set is `vertices`, or else the vertices that occur.

    >>> from imsets.symbolic import semi_elementary, set_symbols
    >>> A, B = set_symbols("A B", disjoint=True)
    >>> print(to_imset(semi_elementary(A, B), {A: {1}, B: {2, 3}}))
    δ∅ − δ{1} − δ{2,3} + δ{1,2,3}
    """
    expression = to_sympy(expression)
    if values is not None:
        if not isinstance(values, Mapping):
            raise InputError(f"expected a mapping from symbols to their values, not {values!r}")
        for symbol, value in values.items():
            if not isinstance(symbol, sympy.Basic):
                raise InputError(f"a value is given for a symbol itself, not for {symbol!r}")
            if not isinstance(symbol, SetSymbol) and not isinstance(value, sympy.Expr | SupportsIndex):
                raise InputError(f"the value of {symbol} must be an integer or a SymPy number, not {value!r}")
        expression = expression.subs(values)
    terms = []
    for labels, coefficient in concrete_terms(expression).items():
        value = coefficient if coefficient.is_Integer else sympy.simplify(coefficient)
        if not value.is_Integer:
            raise InputError(f"an imset has integer values, and the value at {spell_set(labels)} is {value}")
        terms.append((labels, int(value)))
    return Imset([(labels, value) for labels, value in terms if value], vertices)


_sympy_subs = sympy.Basic.subs


@functools.wraps(_sympy_subs)
def _subs(self: Any, *args: Any, **options: Any) -> Any:
    if len(args) == 1 and isinstance(args[0], Iterator):
        args = (list(args[0]),)
    given = args[0] if len(args) == 1 else [args]
    pairs = given.items() if isinstance(given, Mapping | sympy.Dict) else given
    pairs = list(pairs) if isinstance(pairs, Iterable) else []
    olds = [pair[0] for pair in pairs if isinstance(pair, Sequence | sympy.Tuple) and pair]
    if names := {old for old in olds if isinstance(old, str)}:
        for symbol in self.atoms(SetSymbol):
            if symbol.name in names:
                raise InputError(f"a value is given for the set symbol {symbol} itself, not for {symbol.name!r}")
    if not any(isinstance(old, SetExpr) for old in olds):
        return _sympy_subs(self, *args, **options)
    at_once = options.get("simultaneous") or isinstance(given, Mapping | sympy.Dict | set)
    for batch in [pairs] if at_once else [[pair] for pair in pairs]:
        sets, others = sympy.sift(batch, lambda pair: isinstance(pair[0], SetExpr), binary=True)
        for old, _ in sets:
            if not isinstance(old, SetSymbol):
                raise InputError(f"only a set symbol can be given a value, and {old} is not one")
        if options.get("simultaneous"):  # keep the other values out of reach until the sets are in
            held = [sympy.Dummy() for _ in others]
            self = substitute(
                _sympy_subs(self, [(old, h) for (old, _), h in zip(others, held, strict=True)], **options), sets
            )
            self = _sympy_subs(self, [(h, new) for (_, new), h in zip(others, held, strict=True)])
        else:
            self = substitute(_sympy_subs(self, dict(others), **options), sets)
    return self


# SymPy's own subs would run the labels in {"a"} as Python code before any of our classes saw them, and a sum is
# SymPy's class, not ours. So we wrap it. A call that replaces no set goes through untouched.
sympy.Basic.subs = _subs
