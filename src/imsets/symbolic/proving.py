"""`prove`, which takes SymPy's relations as well as text."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

import sympy

from imsets.algebra.labels import Vertex, spell
from imsets.algebra.relations import Information, Relation
from imsets.bits.sets import members
from imsets.entailment.certificates import Inequality
from imsets.entailment.inequalities import certify_relation
from imsets.errors import InputError
from imsets.runtime.limits import require_items
from imsets.symbolic.expressions import Assumptions, Entropy, linear_terms
from imsets.symbolic.sets import Apart, Join, Leaf, SetExpr, SetSymbol, Vertices, as_assumptions, evaluator, symbols_in
from imsets.symbolic.venn import Venn, kinds

_MOST_REGIONS = 2**10
_SIGNS = {sympy.Equality: "=", sympy.LessThan: "<=", sympy.GreaterThan: ">="}

Variables = Callable[[SetExpr], frozenset[Vertex]]


def prove(relation: Any, given: Any = (), *, assuming: Assumptions = (), time_limit: float | None = None) -> Inequality:
    """Decide a linear inequality or identity between entropies and mutual informations, for all discrete variables.

    The relation is a text, a `Relation`, or one of SymPy's. `given` holds more of those, and independences and Markov
    chains. `assuming` is for set symbols. The answer's `holds` is True with a proof, and False with a `distribution`.
    It is None if the relation is not of Shannon type and no counterexample is found.

    >>> print(prove("I(x;z) <= I(x;y)", given="x -> y -> z"))
    I(x;z) ≤ I(x;y) holds under the conditions
    >>> print(prove("I(x;y|z) <= I(x;y)").distribution)
    x is a fair bit s, y is a fair bit t, z is s ⊕ t
    """
    several = isinstance(given, Iterable) and not isinstance(given, str)
    items = [
        relation,
        *(sorted(given, key=str) if isinstance(given, set | frozenset) else given if several else [given]),
    ]
    if any(item is sympy.true or item is sympy.false or isinstance(item, bool) for item in items):
        raise InputError(
            "a comparison was evaluated before it got here; write sympy.Eq(a, b, evaluate=False), not a == b"
        )
    if stated := [item for item in items if isinstance(item, sympy.Rel)]:
        terms = (
            term for item in stated for side in item.args for term, _ in linear_terms(side, Entropy) if term is not None
        )
        variables = _variables([subset for term in terms for subset in term.args], assuming)
        items = [_as_relation(item, variables) if isinstance(item, sympy.Rel) else item for item in items]
    return certify_relation(items[0], items[1:], time_limit=time_limit)


def _as_relation(relation: Any, variables: Variables) -> Relation:
    def informations(side: Any) -> Iterable[Information]:
        for term, factor in linear_terms(side, Entropy):
            if not factor.is_Rational:
                raise InputError(f"prove needs rational numbers as coefficients, not {factor}")
            sets = [] if term is None else [*map(variables, term.args)]
            parts, given = (sets[:-1], sets[-1]) if len(sets) > 1 else (sets, frozenset())
            if factor:
                yield Information(Fraction(factor.p, factor.q), parts, given)

    sign = _SIGNS.get(type(relation), relation.rel_op)
    return Relation(tuple(informations(relation.lhs)), sign, tuple(informations(relation.rhs)))


def _variables(sets: Sequence[SetExpr], assuming: Assumptions) -> Variables:
    """Give the sets variables, in such a way that what holds for those holds for all sets that meet the assumptions.

    Variables may depend on each other in any way, so where sets are only joined, each symbol is one variable.
    Otherwise each open region of the Venn diagram is one, and is named after the symbols that hold it.
    """
    symbols, assumptions = symbols_in(sets), as_assumptions(assuming)
    venn = Venn.of(sets, assumptions) if assumptions or not all(map(_is_union, sets)) else None
    known = [*assumptions, *(each for symbol in symbols for each in symbol.assumed)]
    concrete = [vertex for vertex in kinds([*sets, *known]) if vertex is not None]
    if all(map(_is_union, sets)) and all(map(_only_keeps_apart, known)):
        held = {symbol.declared: frozenset[Vertex]({symbol.name}) for symbol in symbols}
        names = [symbol.name for symbol in held]
    else:
        venn = venn or Venn.of(sets)
        require_items(venn.regions(None).bit_count(), "Venn regions", "declare symbols disjoint", _MOST_REGIONS)
        regions = filter(None, (venn.holders(None, region) for region in members(venn.regions(None))))
        holders: list[tuple[Vertex, list[SetSymbol]]] = [("∩".join(sorted(map(str, each))), each) for each in regions]
        names = [str(name) for name, _ in holders]
        for vertex in concrete:
            if venn.regions(vertex) != 1:
                raise InputError(f"say which sets hold the vertex {spell(vertex)}, with avoiding= or an assumption")
            holders.append((vertex, venn.holders(vertex, 0)))
        held = {symbol: frozenset(name for name, each in holders if symbol in each) for symbol in venn.symbols}
    if len({*names, *concrete}) < len(names) + len(concrete):
        raise InputError("two set symbols, or a set symbol and a vertex, have one name; rename one of them")
    return evaluator(lambda leaf: leaf.labels if isinstance(leaf, Vertices) else held[leaf.declared])


def _is_union(subset: SetExpr) -> bool:
    return all(isinstance(part, Leaf) for part in (subset.args if isinstance(subset, Join) else [subset]))


def _only_keeps_apart(assumption: Any) -> bool:
    leaves = isinstance(assumption, Apart) and all(isinstance(part, Leaf) for part in assumption.args)
    return leaves and all(first != second for first, second in combinations(assumption.args, 2))
