"""δ of a set expression, and the linear combinations that SymPy builds from it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any, ClassVar, TypeAlias

import sympy
from sympy.printing.pretty.stringpict import prettyForm

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Vertex, as_vertex
from imsets.errors import InputError
from imsets.runtime.limits import require_vertices
from imsets.symbolic.sets import (
    EMPTY,
    Apart,
    Assumption,
    SetExpr,
    SetLike,
    SetSymbol,
    Vertices,
    as_assumptions,
    as_set,
    symbols_in,
)
from imsets.symbolic.venn import Venn

MAX_HEAD_MEMBERS = 14

Expr: TypeAlias = sympy.Expr
ImsetLike: TypeAlias = sympy.Expr | Imset | int
Assumptions: TypeAlias = Assumption | Iterable[Assumption]


def set_symbols(
    names: str | Iterable[str],
    *,
    disjoint: bool = False,
    avoiding: Iterable[Vertex] = (),
    assuming: Callable[..., Assumptions] | None = None,
) -> Any:
    """Declare symbols that stand for any finite sets of vertices, the empty set included.

    Names are read as by `sympy.symbols`, so "A1:4" is A1, A2 and A3, and a single name gives a single symbol. The sets
    may overlap unless `disjoint` is true, and hold no vertex of `avoiding`. `assuming` takes the symbols, and returns
    further assumptions about them.

    >>> P, V = set_symbols("P V", assuming=lambda P, V: [P <= V, {1} <= P])
    >>> sympy.simplify(delta(P | V | {1}))
    δ(V)
    """
    try:
        read = sympy.symbols(names if isinstance(names, str) else " ".join(names) + ",")
    except (TypeError, ValueError):
        raise InputError(f"expected names of set symbols, such as 'A B C', not {names!r}") from None
    bare = [SetSymbol(symbol.name) for symbol in (read if isinstance(read, tuple) else [read])]
    for symbol, count in Counter(bare).items():
        if not re.fullmatch(r"[^\W\d_][^\W_]*(_[^\W_]+)*'*", symbol.name):
            raise InputError(f"the name of a set symbol is like A, A1, pa_v or T', not {symbol.name!r}")
        if count > 1:
            raise InputError(f"the set symbol {symbol} is named twice")
    assumptions = [Apart(*sorted(bare, key=SetSymbol.sort_key))] if disjoint and len(bare) > 1 else []
    if (avoided := Vertices(avoiding)) != EMPTY:
        assumptions += [Apart(symbol, avoided) for symbol in bare]
    if assuming is not None:
        if not callable(assuming):
            raise InputError("assuming must be a function of the symbols, such as lambda A, B: [A <= B]")
        assumptions += as_assumptions(assuming(*bare))
    if others := set(symbols_in(assumptions)).difference(bare):
        raise InputError(f"the assumptions mention {min(map(str, others))}; declare related symbols in one call")
    declaration = sympy.Tuple(*assumptions)
    symbols = tuple(SetSymbol(symbol.name, declaration) for symbol in bare)
    if assuming is not None:
        Venn.of([], symbols[0].assumed if symbols else ())  # refuses a contradiction
    return symbols if isinstance(read, tuple) else symbols[0]


class SetFunction(sympy.Expr):  # type: ignore[misc]
    """A function of sets, which SymPy treats as one more variable."""

    is_commutative = _diff_wrt = True

    def __new__(cls, *sets: SetLike) -> Any:
        return super().__new__(cls, *map(as_set, sets))

    def _eval_derivative(self, symbol: object) -> Expr | None:
        return None if symbol in self.free_symbols else sympy.S.Zero

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(str(self))


class Delta(SetFunction):
    is_real = True

    def _sympystr(self, printer: Any) -> str:
        (subset,) = self.args
        return f"δ{printer._print(subset)}" if isinstance(subset, Vertices) else f"δ({printer._print(subset)})"

    def _latex(self, printer: Any) -> str:
        return rf"\delta_{{{printer._print(self.args[0])}}}"


class Entropy(SetFunction):
    is_real = True

    def __new__(cls, subset: SetLike) -> Any:
        subset = as_set(subset)
        return sympy.S.Zero if subset == EMPTY else super().__new__(cls, subset)

    def _sympystr(self, printer: Any) -> str:
        return f"H({printer._print(self.args[0])})"

    def _latex(self, printer: Any) -> str:
        return f"H_{{{printer._print(self.args[0])}}}"


class Abbreviation(SetFunction):
    """A name for a signed sum of δs or of entropies, whose last set is a condition. `doit()` writes the sum out."""

    is_real = True
    kind: ClassVar[type[SetFunction]]
    plain: ClassVar[tuple[str, str]]
    latex: ClassVar[tuple[str, str]]
    """How it is written: the frame round its sets, and what stands between two."""

    def summands(self) -> list[tuple[SetExpr, int]]:
        """Return each set of the sum with its sign."""
        *sides, given = self.args
        signed = [(given, 1 if self.kind is Delta else -1)]
        for side in sides:
            signed += [(subset | side, -sign) for subset, sign in signed]
        return signed

    def doit(self, **hints: Any) -> Expr:
        return combination(self.summands(), self.kind)

    def _written(self, printer: Any, frame: str, between: str, bar: str) -> str:
        *sides, given = map(printer._print, self.args)
        return frame % (between.join(sides) + f"{bar}{given}" * bool(self.args[-1] != EMPTY))

    def _sympystr(self, printer: Any) -> str:
        return self._written(printer, *self.plain, "|")

    def _latex(self, printer: Any) -> str:
        return self._written(printer, *self.latex, r" \mid ")


class SemiElementary(Abbreviation):
    kind, plain, latex = Delta, ("u⟨%s⟩", ","), (r"u_{\langle %s \rangle}", ", ")


class ConditionalEntropy(Abbreviation):
    kind, plain, latex = Entropy, ("H(%s)", ""), ("H_{%s}", "")


class MutualInformation(Abbreviation):
    kind, plain, latex = Entropy, ("I(%s)", ";"), ("I(%s)", "; ")


ENTROPIC = Entropy, ConditionalEntropy, MutualInformation


def delta(subset: SetLike) -> Expr:
    """Return δ of a set expression or of a concrete set, as a SymPy expression.

    >>> A, B = set_symbols("A B")
    >>> sympy.Symbol("x") * delta(A | B | {1}) - delta(())
    x*δ(A ∪ B ∪ {1}) - δ∅
    """
    return Delta(subset)


def semi_elementary(
    left: SetLike, right: SetLike, given: SetLike = (), *, assuming: Assumptions = (), evaluate: bool = True
) -> Expr:
    """Return u⟨A,B|C⟩ = δ_C − δ_AC − δ_BC + δ_ABC, for sets that are known to be disjoint.

    With `evaluate=False` it stays one term, which prints as it was stated. SymPy's `doit()` expands it.

    >>> A, B = set_symbols("A B", disjoint=True)
    >>> semi_elementary(A, B)
    -δ(A) - δ(B) + δ∅ + δ(A ∪ B)
    >>> semi_elementary(A, B, evaluate=False)
    u⟨A,B⟩
    """
    sets = as_set(left), as_set(right), as_set(given)
    venn = Venn.of(sets, as_assumptions(assuming))
    if not venn.proves(Apart(*sets)):
        first, second = next(pair for pair in combinations(sets, 2) if not venn.proves(Apart(*pair)))
        advice = "declare symbols with disjoint=True, and with avoiding= for concrete vertices"
        fault = f"are not known to be disjoint; {advice}" if symbols_in([first, second]) else "are not disjoint"
        raise InputError(f"semi_elementary needs disjoint sets, and {first} and {second} {fault}")
    return SemiElementary(*sets).doit() if evaluate else SemiElementary(*sets)


def alternating_sum(head: Iterable[Vertex | SetLike], tail: SetLike = ()) -> Expr:
    """Return Σ_{W⊆H} (−1)^|H∖W| δ_{W∪T}. A member of the head is a vertex, or a set that counts as one block.

    >>> alternating_sum({1, 2}, set_symbols("T"))
    δ(T) - δ(T ∪ {1}) - δ(T ∪ {2}) + δ(T ∪ {1,2})
    """
    if isinstance(head, str) or not isinstance(head, Iterable):
        raise InputError(f"a head lists its vertices or blocks, such as [{head!r}], and is not the bare {head!r}")
    members = dict.fromkeys(
        as_set(m if isinstance(m, SetExpr | Iterable) and not isinstance(m, str) else [as_vertex(m)]) for m in head
    )
    require_vertices(len(members), MAX_HEAD_MEMBERS, "the sum over a head", "join some of them into a block")
    signed = [(as_set(tail), 1)]
    for member in members:
        signed = [term for subset, sign in signed for term in ((subset, -sign), (subset | member, sign))]
    return combination(signed)


def combination(terms: Iterable[tuple[SetLike, Any]], function: Callable[[Any], Expr] = Delta) -> Expr:
    return sympy.Add(*(coefficient * function(subset) for subset, coefficient in terms))


def to_sympy(imset: ImsetLike) -> Expr:
    """Return an `Imset` as a SymPy expression. `to_imset` goes back.

    >>> to_sympy(Imset({(): 1, ("a", "b"): -2}))
    δ∅ - 2*δ{a,b}
    """
    if isinstance(imset, Imset):
        return combination(imset.items())
    if isinstance(imset, SetExpr):
        raise InputError(f"{imset} is a set; its imset is delta({imset})")
    if not isinstance(imset, sympy.Expr) and type(imset) is not int:
        raise InputError(f"expected an Imset or a SymPy expression in δ, not {imset!r}")
    return sympy.Integer(imset) if isinstance(imset, int) else imset


# SymPy asks a foreign value for this method, which lets an Imset take part in any expression.
Imset._sympy_ = to_sympy  # type: ignore[attr-defined]


def linear_terms(expression: ImsetLike, kind: type[SetFunction]) -> list[tuple[Any, Expr]]:
    """Return each δ or H of a linear combination, or abbreviation for such, with its factor. None is the constant."""
    found: list[tuple[Any, Expr]] = []
    name = "δ" if kind is Delta else "H"
    stack = [(to_sympy(expression), sympy.S.One)]
    while stack:
        part, factor = stack.pop()
        if isinstance(part, kind) or (isinstance(part, Abbreviation) and part.kind is kind):
            found.append((part, factor))
        elif part.is_Add:
            stack += [(term, factor) for term in reversed(part.args)]
        elif _is_scalar(part):
            found.append((None, factor * part))
        else:
            scalars, rest = sympy.sift(part.args, _is_scalar, binary=True) if part.is_Mul else ([], [])
            if len(rest) != 1:
                raise InputError(f"{part} is not linear in {name}: only sums of multiples of {name} are understood")
            stack.append((rest[0], sympy.Mul(factor, *scalars)))
    return found


def summands(term: Any) -> list[tuple[SetExpr, int]]:
    """Return the signed sets of a δ, an entropy or an abbreviation."""
    return term.summands() if isinstance(term, Abbreviation) else [(term.args[0], 1)]


def coefficients(expression: ImsetLike, kind: type[SetFunction] = Delta) -> dict[SetExpr, Expr]:
    """Return the coefficient of each set in a linear combination, and refuse any other expression."""
    found: dict[SetExpr | None, list[Expr]] = {}
    for term, factor in linear_terms(expression, kind):
        for subset, sign in [(None, 1)] if term is None else summands(term):
            if kind is Delta or subset != EMPTY:
                found.setdefault(subset, []).append(factor if sign > 0 else -factor)
    if (constant := sympy.expand(sympy.Add(*found.get(None, ())))) != 0:
        raise InputError(f"the term {constant} is not a multiple of any {'δ' if kind is Delta else 'H'}")
    return {subset: sympy.Add(*factors) for subset, factors in found.items() if subset is not None}


def _is_scalar(part: Any) -> bool:
    if part.is_Rational:
        return True
    if isinstance(part, SetFunction) or part.has(SetFunction):
        return False
    if part.has(sympy.Float, sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) or not part.is_commutative:
        raise InputError(f"the coefficient {part} is not an exact, finite number; for 0.5 write sympy.Rational(1, 2)")
    return True
