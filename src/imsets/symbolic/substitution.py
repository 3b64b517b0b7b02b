"""Giving values to set symbols, within their assumptions."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Rational
from typing import Any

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


def _put_sets(expression: Any, pairs: Iterable[tuple[SetSymbol, SetLike]]) -> Any:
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


def _as_pairs(values: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
    """Check the values before SymPy sees them, because it runs any string as Python code."""
    try:
        pairs = list(dict(values).items())
    except (TypeError, ValueError):
        raise InputError(f"expected a mapping from symbols to their values, not {values!r}") from None
    for old, new in pairs:
        if not isinstance(old, sympy.Basic):
            raise InputError(f"a value is given for a symbol itself, not for {old!r}")
        if isinstance(old, SetExpr) and not isinstance(old, SetSymbol):
            raise InputError(f"only a set symbol can be given a value, and {old} is not one")
        if not isinstance(old, SetSymbol) and not isinstance(new, sympy.Expr | Rational | Imset):
            raise InputError(f"the value of {old} must be an integer or a SymPy number, not {new!r}")
    return pairs


def substitute(expression: Any, values: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> Any:
    """Put values for set symbols and coefficients, all at once. A vertex label stays text.

    The sets must meet the declared assumptions, and the symbols that remain remember what was put in.

    >>> from imsets.symbolic import delta, set_symbols
    >>> A, B = set_symbols("A B", disjoint=True)
    >>> x = sympy.Symbol("x")
    >>> substitute(x * delta(A | B), {A: {"age"}, x: 2})
    2*δ(B ∪ {age})
    """
    if not isinstance(expression, sympy.Basic | sympy.MatrixBase):
        expression = to_sympy(expression)
    sets, others = sympy.sift(_as_pairs(values), lambda pair: isinstance(pair[0], SetSymbol), binary=True)
    held = {old: sympy.Dummy() for old, _ in others}  # out of reach until the sets are in
    return _put_sets(expression.subs(held), sets).subs({held[old]: new for old, new in others})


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
    expression = to_sympy(expression) if values is None else substitute(to_sympy(expression), values)
    terms = []
    for labels, coefficient in concrete_terms(expression).items():
        value = coefficient if coefficient.is_Integer else sympy.simplify(coefficient)
        if not value.is_Integer:
            raise InputError(f"an imset has integer values, and the value at {spell_set(labels)} is {value}")
        terms.append((labels, int(value)))
    return Imset([(labels, value) for labels, value in terms if value], vertices)
