"""Set expressions, and assumptions about them, as SymPy trees. A vertex label is data here, and is never sympified."""

import operator
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, reduce
from typing import Any, ClassVar, NoReturn, Self, TypeAlias

import sympy
from sympy.printing.pretty.stringpict import prettyForm

from imsets.algebra.labels import Vertex, as_vertices, latex_set, natural, natural_key, spell_set
from imsets.errors import InputError


class Node(sympy.Basic):  # type: ignore[misc]
    """A tree whose leaves are set symbols and concrete sets."""

    @cached_property
    def leaves(self) -> tuple["SetExpr", ...]:
        return tuple(dict.fromkeys(leaf for part in self.args for leaf in part.leaves)) if self.args else (self,)

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(str(self))

    def _subs(self, old: Any, new: Any, **hints: Any) -> Any:
        """SymPy's `subs` works leaf by leaf, so it can't check the assumptions, and it has parsed the labels."""
        names_a_set = isinstance(old, sympy.Symbol) and isinstance(new, sympy.Set | SetExpr)
        if isinstance(old, SetExpr) or names_a_set:
            raise InputError(f"subs can't replace a set; write substitute(expression, {{{old}: ...}})")
        return super()._subs(old, new, **hints)


class SetExpr(Node):
    """A set of vertices. Combine sets with `|`, `&`, `-` and `^`; `A <= B` is the assumption A ⊆ B."""

    def __or__(self, other: "SetLike") -> "SetExpr":
        return Join(self, other)

    def __and__(self, other: "SetLike") -> "SetExpr":
        return Meet(self, other)

    def __xor__(self, other: "SetLike") -> "SetExpr":
        return Either(self, other)

    def __sub__(self, other: "SetLike") -> "SetExpr":
        return Without(self, other)

    def __rsub__(self, other: "SetLike") -> "SetExpr":
        return Without(other, self)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __le__(self, other: "SetLike") -> "Assumption":
        return Inside(self, other)

    def __ge__(self, other: "SetLike") -> "Assumption":
        return Inside(other, self)

    def __lt__(self, other: object) -> NoReturn:
        raise InputError("a strict inclusion can't be assumed; for A ⊆ B write A <= B")

    __gt__ = __lt__

    def __add__(self, other: object) -> NoReturn:
        raise InputError("sets can't be added; for a union write A | B, and for a sum delta(A) + delta(B)")

    __radd__ = __add__

    def __invert__(self) -> NoReturn:
        raise InputError(f"a set has no complement by itself; for that within a set V, write V - ({self})")

    def __contains__(self, vertex: object) -> NoReturn:
        raise InputError(f"to assume that {self} holds a vertex, write {{{vertex!r}}} <= {self}")


SetLike: TypeAlias = SetExpr | Iterable[Vertex]


class Leaf(SetExpr, sympy.Atom):  # type: ignore[misc]
    """A set with no operands."""


class Vertices(Leaf):
    """A concrete set."""

    labels: frozenset[Vertex]

    def __new__(cls, labels: Iterable[Vertex] = ()) -> "Vertices":
        self: Vertices = super().__new__(cls)
        self.labels = frozenset(as_vertices(labels))
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (natural(self.labels),)

    @cached_property
    def _content(self) -> tuple[Any, ...]:
        return len(self.labels), tuple(sorted((isinstance(label, str), label) for label in self.labels))

    def _hashable_content(self) -> tuple[Any, ...]:
        return self._content

    def sort_key(self, order: object = None) -> tuple[Any, ...]:
        return (2, 0, "Vertices"), self._content, sympy.S.One.sort_key(), sympy.S.One

    def _sympystr(self, printer: Any) -> str:
        return spell_set(self.labels)

    def _sympyrepr(self, printer: Any) -> str:
        return f"Vertices({list(natural(self.labels))})"

    def _latex(self, printer: Any) -> str:
        return latex_set(self.labels)


EMPTY = Vertices()
_NOTHING = sympy.Tuple()


class SetSymbol(Leaf):
    """A set that is not known. Make them with `set_symbols`.

    `declaration` holds the assumptions that it was declared with, written on symbols that are only names. Once a
    related symbol has been given a value, `narrowed` holds what those assumptions have become.
    """

    is_symbol = _diff_wrt = True
    name: str
    declaration: Any
    narrowed: Any

    def __new__(cls, name: str, declaration: Any = _NOTHING, narrowed: Any = _NOTHING) -> "SetSymbol":
        self: SetSymbol = super().__new__(cls)
        self.name, self.declaration, self.narrowed = name, declaration, narrowed
        return self

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self.declaration, self.narrowed

    __getnewargs__ = _hashable_content

    @property
    def free_symbols(self) -> set["SetSymbol"]:
        return {self}

    @property
    def declared(self) -> "SetSymbol":
        """The symbol as it was declared. It stands for the same set."""
        return SetSymbol(self.name, self.declaration) if self.narrowed else self

    @property
    def assumed(self) -> tuple["Assumption", ...]:
        """All that is assumed of this set."""
        return tuple(self.narrowed.args) or _bind(self.declaration)

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        parts = tuple(tuple(part) if isinstance(part, list) else part for part in natural_key(self.name))
        return (2, 0, "SetSymbol"), parts, sympy.S.One.sort_key(), sympy.S.One

    def sort_key(self, order: object = None) -> tuple[Any, ...]:
        return self._key

    def _sympystr(self, printer: Any) -> str:
        return self.name

    def _sympyrepr(self, printer: Any) -> str:
        return f"SetSymbol({self.name!r}, {printer._print(self.declaration)}, {printer._print(self.narrowed)})"

    def _latex(self, printer: Any) -> str:
        return str(printer._print(sympy.Symbol(self.name)))


@lru_cache(maxsize=256)
def _bind(declaration: Any) -> tuple["Assumption", ...]:
    names = {symbol: SetSymbol(symbol.name, declaration) for symbol in symbols_in(declaration)}
    return tuple(assumption.xreplace(names) for assumption in declaration)


class Operation(SetExpr):
    """A Boolean operation. `combine` acts alike on sets, on masks and on arrays of truth values."""

    sign: ClassVar[str]
    command: ClassVar[str]
    combine: ClassVar[Any]

    def __new__(cls, *operands: SetLike) -> SetExpr:
        parts = cls._tidy(*map(as_set, operands))
        made: SetExpr = sympy.Basic.__new__(cls, *parts) if len(parts) > 1 else parts[0] if parts else EMPTY
        return made

    @classmethod
    def _tidy(cls, *operands: SetExpr) -> list[SetExpr]:
        """Flatten and sort the operands, and work out the concrete part."""
        parts = [part for item in operands for part in (item.args if type(item) is cls else [item])]
        known = [part.labels for part in parts if isinstance(part, Vertices)]
        unknown: dict[SetExpr, bool] = {}
        for part in parts:
            if not isinstance(part, Vertices):
                unknown[part] = not (cls is Either and unknown.get(part))
        parts = sorted((part for part, kept in unknown.items() if kept), key=lambda part: part.sort_key())
        if known and (labels := reduce(cls.combine, known)):
            parts.append(Vertices(labels))
        elif known and cls is Meet:
            return []
        return parts

    def _operands(self, printer: Any) -> list[str]:
        return [f"({printer._print(part)})" if part.args else printer._print(part) for part in self.args]

    def _sympystr(self, printer: Any) -> str:
        return f" {self.sign} ".join(self._operands(printer))

    def _latex(self, printer: Any) -> str:
        return f" {self.command} ".join(self._operands(printer))


class Join(Operation):
    sign, command, combine = "∪", r"\cup", operator.or_


class Meet(Operation):
    sign, command, combine = "∩", r"\cap", operator.and_


class Either(Operation):
    sign, command, combine = "△", r"\mathbin{\triangle}", operator.xor


class Without(Operation):
    sign, command, combine = "∖", r"\setminus", staticmethod(lambda whole, part: whole ^ whole & part)

    @classmethod
    def _tidy(cls, *operands: SetExpr) -> list[SetExpr]:
        whole, part = operands
        if isinstance(whole, Vertices) and isinstance(part, Vertices):
            return [Vertices(whole.labels - part.labels)]
        return [] if whole in (EMPTY, part) else [whole] if part == EMPTY else [whole, part]


def as_set(value: SetLike) -> SetExpr:
    if isinstance(value, SetExpr):
        return value
    items = value if isinstance(value, str | bytes) or not isinstance(value, Iterable) else list(value)
    if isinstance(items, list) and any(isinstance(item, SetExpr) for item in items):
        raise InputError(f"{value} has a set among its vertices; for a union write A | B")
    return Vertices(items)


def union(sets: Iterable[SetLike]) -> SetExpr:
    """Return the union of any number of sets. `union([{1, 2}])` is the concrete set {1,2} as an expression."""
    if not isinstance(sets, Iterable):
        raise InputError(f"expected a collection of sets, such as [A, B], not {sets!r}")
    return Join(*sets)


def symbols_in(nodes: Iterable[Node]) -> list[SetSymbol]:
    return list(dict.fromkeys(leaf for node in nodes for leaf in node.leaves if isinstance(leaf, SetSymbol)))


def evaluator(value_of: Callable[[Any], Any]) -> Callable[[SetExpr], Any]:
    """Extend a valuation of the leaves to all set expressions."""
    known: dict[SetExpr, Any] = {}

    def evaluate(node: SetExpr) -> Any:
        if not isinstance(node, Operation):
            return value_of(node)
        if node not in known:
            known[node] = reduce(type(node).combine, map(evaluate, node.args))
        return known[node]

    return evaluate


class Assumption(Node):
    """A condition on sets: `A <= B`, `{1} <= A`, or `disjoint(A, B, {1})`."""

    def __new__(cls, *sets: SetLike) -> Self:
        made: Self = super().__new__(cls, *map(as_set, sets))
        return made

    def __bool__(self) -> NoReturn:
        raise InputError(f"{self} is an assumption, with no truth value; write A <= B <= C as two assumptions")

    def __and__(self, other: object) -> NoReturn:
        raise InputError("to assume several things, list them: assuming=[A <= B, B <= C]")

    __rand__ = __and__


class Inside(Assumption):
    def _sympystr(self, printer: Any) -> str:
        return " ⊆ ".join(map(printer._print, self.args))

    def _latex(self, printer: Any) -> str:
        return r" \subseteq ".join(map(printer._print, self.args))


class Apart(Assumption):
    def _sympystr(self, printer: Any) -> str:
        return f"disjoint({', '.join(map(printer._print, self.args))})"

    def _latex(self, printer: Any) -> str:
        return rf"\operatorname{{disjoint}}({', '.join(map(printer._print, self.args))})"


def disjoint(*sets: SetLike) -> Assumption:
    """Return the assumption that no two of the sets meet. `disjoint(A, {1})` says that 1 is not in A."""
    return Apart(*sets)


def as_assumptions(values: Assumption | Iterable[Assumption]) -> tuple[Assumption, ...]:
    found = tuple(values) if isinstance(values, Iterable) and not isinstance(values, str) else (values,)
    assumptions: list[Assumption] = []
    for value in found:
        if isinstance(value, Assumption):
            assumptions.append(value)
        elif isinstance(value, sympy.Equality) and all(isinstance(side, SetExpr) for side in value.args):
            assumptions += [Inside(value.lhs, value.rhs), Inside(value.rhs, value.lhs)]
        elif value is not sympy.true:  # SymPy evaluates Eq(A, A) at once
            kinds = "A <= B, {1} <= A or disjoint(A, B); A = B is A <= B with B <= A, or sympy.Eq(A, B)"
            raise InputError(f"{value!r} is not an assumption about sets, such as {kinds}")
    return tuple(assumptions)
