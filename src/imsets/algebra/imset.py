"""Imsets: integer-valued functions on the subsets of a finite set."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import comb
from numbers import Number, Rational, Real
from typing import Any, SupportsIndex

import attrs

from imsets.algebra import grammar
from imsets.algebra.labels import (
    Ground,
    Vertex,
    as_vertex,
    as_vertices,
    latex_set,
    numeral,
    signed_sum,
    spell,
    spell_set,
    union,
)
from imsets.bits.sets import image, maximal, members
from imsets.bits.transforms import expand
from imsets.errors import InputError
from imsets.runtime.limits import MAX_DENSE_VERTICES, require_vertices

_GRAMMAR = rf"""
    start: (_IMSET "=")? (ZERO | [SIGN] term (SIGN term)*)
    term: [NUMBER _TIMES?] (delta | _IMSET _OPEN statement _CLOSE)
    delta: _DELTA ("{{" _names? "}}" | "∅")
    _IMSET: "u"
    _DELTA: /(δ|delta|d)_?/
    _OPEN: /[⟨<]/
    _CLOSE: /[⟩>]/
    _TIMES: /[*·]/
    SIGN: /[-+−–]/
    ZERO.2: /0\s*$/
    NUMBER: /0x[0-9a-f]+|[0-9]{{1,4000}}/
    {grammar.STATEMENT}
"""


def as_integer(value: object, what: str) -> int:
    """Accept any whole number, such as the 2.0 that R writes."""
    if type(value) is int:
        return value
    if isinstance(value, SupportsIndex) and not isinstance(value, Iterable):
        return value.__index__()
    if isinstance(value, Real) and value % 1 == 0:
        return int(value.__floor__())
    raise InputError(f"{what} must be an integer, not {value!r}")


def as_fraction(value: object, what: str) -> Fraction:
    """Accept a rational number, or a text such as "2/3" or "0.25". A float is seldom the number that was meant."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,600}(\.[0-9]{1,600}|/(?!0+$)[0-9]{1,600})?", value.strip()):
        return Fraction(value)
    raise InputError(f"{what} must be exact, such as Fraction(1, 10), '1/10' or '0.1', not {value!r}")


@attrs.frozen(init=False, repr=False, eq=False)
class Imset:
    """An integer for each subset of `vertices`. Only the non-zero values are stored, and only they are compared.

    `values` maps sets to integers, or lists such pairs. The ground set defaults to the vertices that occur.

    >>> u = Imset({(): 1, (1,): -1, (3,): -1, (1, 3): 1})
    >>> print(u)
    δ∅ − δ{1} − δ{3} + δ{1,3}
    >>> u[{1, 3}], (2 * u - delta({1}))[{1}], u.to_dense()
    (1, -3, [1, -1, -1, 1])
    """

    ground: Ground
    """The labels, by position."""
    bits: Mapping[int, int]
    """The non-zero values, keyed by the masks of `ground`."""

    # Makes a NumPy integer on the left of * defer to this class.
    __array_ufunc__ = None

    def __init__(
        self,
        values: Mapping[Any, int] | Iterable[tuple[Iterable[Vertex], int]] = (),
        vertices: Iterable[Vertex] | None = None,
    ) -> None:
        try:
            pairs = [(key, value) for key, value in (values.items() if isinstance(values, Mapping) else values)]
        except (TypeError, ValueError):
            raise InputError("an imset is built from pairs (set, integer); for a vector use Imset.from_dense") from None
        terms = [(as_vertices(key), value) for key, value in pairs]
        ground = Ground({label for key, _ in terms for label in key} if vertices is None else vertices)
        total: dict[int, int] = {}
        for key, value in terms:
            mask = ground.mask(key)
            whole = value if type(value) is int else as_integer(value, f"the value at {spell_set(key)}")
            total[mask] = total.get(mask, 0) + whole
        self.__attrs_init__(ground, {mask: value for mask, value in total.items() if value})

    @classmethod
    def from_bits(cls, ground: Ground, values: Mapping[int, int]) -> "Imset":
        """Wrap non-zero values that are keyed by masks."""
        imset = object.__new__(cls)
        imset.__attrs_init__(ground, values)
        return imset

    def to_bits(self, ground: Ground) -> Mapping[int, int]:
        """Return the values of the margin on another ground set, keyed by its masks."""
        if ground.vertices[: len(self.ground)] == self.vertices:
            return self.bits
        moved = [1 << ground.position[label] if label in ground.position else 0 for label in self.vertices]
        total: dict[int, int] = {}
        for mask, value in self.bits.items():
            target = image(moved, mask)
            total[target] = total.get(target, 0) + value
        return {mask: value for mask, value in total.items() if value}

    @classmethod
    def from_dense(cls, values: Iterable[int], vertices: Iterable[Vertex] | None = None) -> "Imset":
        """Read a vector whose entry j belongs to the 1-bits of j, first vertex lowest. The vertices default to 1..n.

        >>> print(Imset.from_dense([1, -1, -1, 1], vertices=["a", "b"]))
        δ∅ − δ{a} − δ{b} + δ{a,b}
        """
        if not isinstance(values, Iterable) or isinstance(values, Mapping):
            raise InputError(f"a dense imset is a sequence of integers, not {values!r}")
        entries = list(values)
        if len(entries).bit_count() != 1:
            raise InputError(f"the length of a dense imset must be a power of two, not {len(entries)}")
        ground = Ground(range(1, len(entries).bit_length()) if vertices is None else vertices)
        if len(entries) != 1 << len(ground):
            raise InputError(f"{len(ground)} vertices need a vector of length 2^{len(ground)}, not {len(entries)}")
        whole = (value if type(value) is int else as_integer(value, f"entry {j}") for j, value in enumerate(entries))
        return cls.from_bits(ground, {mask: value for mask, value in enumerate(whole) if value})

    @classmethod
    def parse(cls, text: str, vertices: Iterable[Vertex] | None = None) -> "Imset":
        """Read what an imset prints. `delta` or `d` may stand for δ, and a term may also be `u⟨a ⊥ b | c⟩`.

        >>> print(Imset.parse("δ∅ − 2δ{a} + d{a,b}"), Imset.parse("u<1 _||_ 2> - delta{}"), sep="; ")
        δ∅ − 2δ{a} + δ{a,b}; −δ{1} − δ{2} + δ{1,2}
        """
        tree: Any = grammar.parse(_GRAMMAR, text, "an imset looks like 'δ∅ − 2δ{a} + δ{a,b}', with d for δ if you like")
        values: list[tuple[list[Vertex], int]] = []
        for sign, term in zip(tree.children[::2], tree.children[1::2], strict=False):
            number, part = term.children
            k = int(number or "1", 16 if "x" in (number or "") else 10) * (1 if sign in (None, "+") else -1)
            if part.data == "delta":
                values.append((grammar.labels(part.children, text), k))
            else:
                a, b, c = grammar.sides(part, text)
                if len({*a, *b, *c}) < sum(len(set(side)) for side in (a, b, c)):
                    raise InputError(
                        f"the sets of a term must be disjoint, unlike {', '.join(map(spell_set, (a, b, c)))}"
                    )
                values += [(c, k), (a + c, -k), (b + c, -k), (a + b + c, k)]
        return cls(values, vertices)

    def to_dense(self) -> list[int]:
        """Return the vector that `from_dense` reads, in the order of `vertices`."""
        require_vertices(len(self.ground), MAX_DENSE_VERTICES, "a dense vector", "use items() for the non-zero values")
        dense = [0] * (1 << len(self.ground))
        for mask, value in self.bits.items():
            dense[mask] = value
        return dense

    @classmethod
    def sum(cls, imsets: Iterable["Imset"]) -> "Imset":
        """Add imsets, on the union of their ground sets."""
        terms = [as_imset(imset) for imset in imsets]
        ground = union(term.ground for term in terms)
        total: dict[int, int] = {}
        for term in terms:
            for mask, value in term.to_bits(ground).items():
                total[mask] = total.get(mask, 0) + value
        return cls.from_bits(ground, {mask: value for mask, value in total.items() if value})

    @property
    def vertices(self) -> tuple[Vertex, ...]:
        """The ground set, in order."""
        return self.ground.vertices

    def ordered_items(self) -> list[tuple[list[Vertex], int]]:
        """Return `items()` with each set as a list, in the order of `vertices`."""
        masks = sorted(self.bits, key=lambda mask: (mask.bit_count(), members(mask)))
        return [(self.ground.ordered(mask), self.bits[mask]) for mask in masks]

    def items(self) -> list[tuple[frozenset[Vertex], int]]:
        """Return the sets with a non-zero value, smallest first, each with its value."""
        return [(frozenset(labels), value) for labels, value in self.ordered_items()]

    def dot(self, function: "Callable[[frozenset[Vertex]], Any] | Mapping[Any, Any] | Imset | Iterable[Any]") -> Any:
        """Return Σ u(A)·m(A), for a set function m: a callable, a mapping, an imset or a dense vector.

        >>> delta({1, 2}).dot(len), delta({1, 2}).dot([0, 0, 0, 7])
        (2, 7)
        """
        if isinstance(function, Mapping) and (absent := [subset for subset in self if subset not in function]):
            raise InputError(f"the mapping has no value for the frozenset {spell_set(absent[0])}")
        if callable(function) or isinstance(function, Mapping | Imset):
            evaluate: Callable[[Any], Any] = function if callable(function) else function.__getitem__
            return sum(value * evaluate(subset) for subset, value in self.items())
        dense: list[Any] = list(function) if isinstance(function, Iterable) else []
        if len(dense) != 1 << len(self.ground):
            raise InputError(f"expected a set function, or a vector of length 2^{len(self.ground)}")
        return sum(value * dense[mask] for mask, value in self.bits.items())

    def relabel(self, names: Mapping[Any, Vertex]) -> "Imset":
        """Rename the vertices that `names` mentions."""
        return Imset.from_bits(relabelled(self.ground, names), self.bits)

    def margin(self, vertices: Iterable[Vertex]) -> "Imset":
        """Return Σ u(A)·δ_{A∩W} on the ground set W. A larger W only widens or reorders the ground set.

        >>> print(Imset({(1, 2): 1, (1, 3): 1}).margin([1]))
        2δ{1}
        """
        ground = Ground(vertices)
        return Imset.from_bits(ground, self.to_bits(ground))

    def degree(self) -> int:
        """Return Σ u(A)·|A|(|A|−1)/2. For a structural u, each sum for k·u has k times that many elementary terms."""
        return sum(value * comb(mask.bit_count(), 2) for mask, value in self.bits.items())

    def upper_class(self) -> frozenset[frozenset[Vertex]]:
        """Return the maximal sets among those with a positive value."""
        return frozenset(map(self.ground.labels, maximal(mask for mask, value in self.bits.items() if value > 0)))

    def lower_class(self) -> frozenset[frozenset[Vertex]]:
        """Return the maximal sets among those with a negative value."""
        return (-self).upper_class()

    def __getitem__(self, subset: Iterable[Vertex]) -> int:
        # Zero outside the ground set, so that equal imsets give equal values.
        labels = as_vertices(subset)
        known = all(label in self.ground.position for label in labels)
        return self.bits.get(self.ground.mask(labels), 0) if known else 0

    def __iter__(self) -> Iterator[frozenset[Vertex]]:
        return (subset for subset, _ in self.items())

    def __len__(self) -> int:
        return len(self.bits)

    def __add__(self, other: "Imset") -> "Imset":
        return Imset.sum((self, other)) if isinstance(other, Imset) else NotImplemented

    def __radd__(self, other: int) -> "Imset":
        return self if type(other) is int and other == 0 else NotImplemented  # the built-in sum starts at 0

    def __sub__(self, other: "Imset") -> "Imset":
        return self + -other if isinstance(other, Imset) else NotImplemented

    def __neg__(self) -> "Imset":
        return self * -1

    def __mul__(self, factor: int) -> "Imset":
        if not isinstance(factor, Number):
            return NotImplemented
        k = as_integer(factor, "the multiplier of an imset")
        return self if k == 1 else Imset.from_bits(self.ground, {mask: k * v for mask, v in self.bits.items() if k})

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Imset):
            return NotImplemented
        return self.bits == other.bits if self.vertices == other.vertices else not self - other

    def __hash__(self) -> int:
        return hash(frozenset((self.ground.labels(mask), value) for mask, value in self.bits.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Imset, (self.ordered_items(), self.vertices)

    def __repr__(self) -> str:
        values = ", ".join(f"{tuple(labels)}: {numeral(value)}" for labels, value in self.ordered_items())
        return f"Imset({{{values}}}, vertices={list(self.vertices)})"

    def __str__(self) -> str:
        return signed_sum((value, "δ" + spell_set(labels)) for labels, value in self.ordered_items())

    def to_latex(self) -> str:
        """Return the imset as LaTeX mathematics."""
        return signed_sum(
            ((value, rf"\delta_{{{latex_set(labels)}}}") for labels, value in self.ordered_items()), minus="-"
        )

    def _latex(self, _: object) -> str:  # what sympy.latex calls
        return self.to_latex()

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"


def as_imset(value: object) -> Imset:
    if not isinstance(value, Imset):
        advice = "; imsets.symbolic.to_imset converts a SymPy expression" if hasattr(value, "free_symbols") else ""
        raise InputError(f"expected an Imset, not a value of type {type(value).__name__}{advice}")
    return value


def relabelled(ground: Ground, names: Mapping[Any, Vertex]) -> Ground:
    if not isinstance(names, Mapping):
        raise InputError(f"expected a mapping from old labels to new ones, not {names!r}")
    renamed: dict[Vertex, Vertex] = {}
    for old in ground.vertices:
        new = as_vertex(names.get(old, old))
        if renamed.setdefault(new, old) != old:
            raise InputError(f"{spell(renamed[new])} and {spell(old)} would both be called {spell(new)}")
    return Ground(renamed)


def delta(subset: Iterable[Vertex]) -> Imset:
    """Return δ_A, which is 1 at A and 0 elsewhere.

    >>> print(delta({1, 2}) - delta(()))
    −δ∅ + δ{1,2}
    """
    return Imset([(subset, 1)])


def to_characteristic(imset: Imset) -> Imset:
    """Return c(A) = 1 − Σ_{B⊇A} u(B), for the subsets A of the ground set.

    >>> print(to_characteristic(Imset.from_dense([1, -1, -1, 1])))
    δ∅ + δ{1} + δ{2}
    """
    rest = _whole(imset) - imset
    return Imset.from_bits(imset.ground, expand(((mask, 0, value) for mask, value in rest.bits.items()), sign=1))


def from_characteristic(imset: Imset) -> Imset:
    """Return u(A) = Σ_{B⊇A} (−1)^|B∖A| (1 − c(B)), the inverse of `to_characteristic`.

    >>> print(from_characteristic(Imset.from_dense([1, 1, 1, 0])))
    δ∅ − δ{1} − δ{2} + δ{1,2}
    """
    whole = _whole(imset)
    return whole - Imset.from_bits(imset.ground, expand(((mask, 0, value) for mask, value in imset.bits.items()), -1))


def _whole(imset: Imset) -> Imset:
    """Return δ_V, whose sum over supersets is 1 everywhere."""
    return Imset.from_bits(as_imset(imset).ground, {(1 << len(imset.vertices)) - 1: 1})
