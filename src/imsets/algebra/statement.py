"""Conditional independence statements, and their semi-elementary imsets."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs

from imsets.algebra import grammar
from imsets.algebra.imset import Imset, as_integer, relabelled
from imsets.algebra.labels import (
    Ground,
    Vertex,
    as_set,
    label_from_text,
    latex_label,
    natural,
    natural_key,
    signed_sum,
    spell,
    spell_set,
)
from imsets.bits.models import Triple, imset_of
from imsets.bits.sets import members, subsets
from imsets.errors import InputError
from imsets.runtime.limits import require_items

_GRAMMAR = f"?start: statement\n{grammar.STATEMENT}"
# In the short forms a character is a vertex: 12:3|45, and the literature's 12|3 for 1 ⊥ 2 | 3.
_SHORT = r"\s*([^\W_]+):([^\W_]+)(?:\|([^\W_]*))?\s*"
_SHORTEST = r"\s*[(⟨\[]?([^\W_]),?([^\W_])\s*[|∣]\s*(?:∅|([^\W_]*))[)⟩\]]?\s*"


@attrs.frozen(init=False, repr=False, eq=False)
class CI:
    """The statement that `left` is independent of `right` given `given`. Swapping the sides gives an equal statement.

    >>> statement = CI({1}, {3, 4}, {2})
    >>> print(statement)
    1 ⊥ 3, 4 | 2
    >>> statement == CI.parse("3, 4 _||_ 1 | 2")
    True
    """

    left: frozenset[Vertex]
    right: frozenset[Vertex]
    given: frozenset[Vertex]

    def __init__(self, left: Iterable[Vertex], right: Iterable[Vertex], given: Iterable[Vertex] = ()) -> None:
        a, b, c = as_set(left), as_set(right), as_set(given)
        self.__attrs_init__(a, b, c)
        if shared := a & b | (a | b) & c:
            raise InputError(f"the three sets of {self} must be disjoint, but they overlap in {spell_set(shared)}")

    @classmethod
    def from_bits(cls, ground: Ground, left: int, right: int, given: int) -> "CI":
        """Label three disjoint masks."""
        statement = object.__new__(cls)
        statement.__attrs_init__(ground.labels(left), ground.labels(right), ground.labels(given))
        return statement

    def to_bits(self, ground: Ground, error: type[Exception] = InputError) -> Triple:
        """Return the three sets as masks, or raise the error for a vertex that the ground set lacks."""
        return ground.mask(self.left, error), ground.mask(self.right, error), ground.mask(self.given, error)

    @classmethod
    def parse(cls, text: str) -> "CI":
        """Read `a _||_ b, c | d`, the same with `⊥`, or a short form, in which a character is a vertex.

        >>> print(CI.parse("12:3|45"), CI.parse("12|3"), CI.parse("12|"), sep="; ")
        1, 2 ⊥ 3 | 4, 5; 1 ⊥ 2 | 3; 1 ⊥ 2
        """
        if isinstance(text, str) and (short := re.fullmatch(_SHORT, text) or re.fullmatch(_SHORTEST, text)):
            return cls(*(map(label_from_text, side) for side in short.groups("")))
        hint = "a statement looks like 'a _||_ b, c | d', or with one character for a vertex like 'a:bc|d' or 'ab|d'"
        return cls(*grammar.sides(grammar.parse(_GRAMMAR, text, hint), text))

    def to_short(self) -> str:
        """Write the short form `12:3|45`, which needs labels of one character and two sides that are not empty."""
        if not (self.left and self.right and all(re.fullmatch(r"[^\W_]", spell(v)) for v in self.vertices)):
            raise InputError(f"{self} has no short form: that needs one-character labels, and no empty side")
        return self._write(spell, "", ":", "|", "")

    @property
    def vertices(self) -> frozenset[Vertex]:
        """All the vertices that the statement mentions."""
        return self.left | self.right | self.given

    def is_elementary(self) -> bool:
        """Say whether each side is one vertex."""
        return len(self.left) == len(self.right) == 1

    def imset(self) -> Imset:
        """Return the semi-elementary imset δ_C − δ_AC − δ_BC + δ_ABC."""
        return sum_of([Term(1, self)])

    def elementary_statements(self) -> frozenset["CI"]:
        """Return every a ⊥ b | K with a in A, b in B and C ⊆ K ⊆ ABC. Together they say what this statement says.

        >>> sorted(map(str, CI({1}, {2, 3}).elementary_statements()))
        ['1 ⊥ 2', '1 ⊥ 2 | 3', '1 ⊥ 3', '1 ⊥ 3 | 2']
        """
        count = len(self.left) * len(self.right) << len(self.left) + len(self.right) >> 2
        require_items(count, "elementary statements", "work with the statement as a whole")
        ground = Ground(self.vertices)
        left, right, given = self.to_bits(ground)
        return frozenset(
            CI.from_bits(ground, 1 << a, 1 << b, given | extra)
            for a in members(left)
            for b in members(right)
            for extra in subsets(left ^ right ^ 1 << a ^ 1 << b)
        )

    def constrained_sets(self) -> frozenset[frozenset[Vertex]]:
        """Return the subsets of ABC that meet both A and B.

        >>> sorted(map(sorted, CI({1}, {4}, {2}).constrained_sets()))
        [[1, 2, 4], [1, 4]]
        """
        count = (2 ** len(self.left) - 1) * (2 ** len(self.right) - 1) << len(self.given)
        require_items(count, "constrained sets", "test the sets that you need against the two sides")
        ground = Ground(self.vertices)
        left, right, given = self.to_bits(ground) if count else (0, 0, 0)
        return frozenset(
            ground.labels(a | b | c) for a in subsets(left) if a for b in subsets(right) if b for c in subsets(given)
        )

    def relabel(self, names: Mapping[Any, Vertex]) -> "CI":
        """Rename the vertices that `names` mentions."""
        ground = Ground(self.vertices)
        return CI.from_bits(relabelled(ground, names), *self.to_bits(ground))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CI):
            return NotImplemented
        return self.given == other.given and {self.left, self.right} == {other.left, other.right}

    def __hash__(self) -> int:
        return hash((hash(self.left) + hash(self.right), self.given))

    def __lt__(self, other: "CI") -> bool:
        """Order statements for display: by their sides, and then by the size of the given set."""
        return self._rank() < other._rank() if isinstance(other, CI) else NotImplemented

    def _rank(self) -> tuple[Any, ...]:
        sides = sorted(sorted(map(natural_key, side)) for side in (self.left, self.right))
        return sides, len(self.given), sorted(map(natural_key, self.given))

    def _write(self, name: Callable[[Vertex], str], comma: str, sign: str, bar: str, empty: str) -> str:
        left, right, given = (comma.join(map(name, natural(side))) for side in (self.left, self.right, self.given))
        return (left or empty) + sign + (right or empty) + (given and bar + given)

    def __repr__(self) -> str:
        sides = (self.left, self.right, self.given) if self.given else (self.left, self.right)
        return "CI({})".format(", ".join(f"{{{repr(list(natural(s)))[1:-1]}}}" if s else "()" for s in sides))

    def __str__(self) -> str:
        return self._write(spell, ", ", " ⊥ ", " | ", "∅")

    def to_latex(self) -> str:
        """Return the statement as LaTeX mathematics."""
        return self._write(latex_label, ", ", r" \perp\!\!\!\perp ", r" \mid ", r"\emptyset")

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"


def as_statement(value: object) -> CI:
    if not isinstance(value, CI):
        raise InputError(f"expected a CI, such as CI.parse('a _||_ b | c'), not {value!r}")
    return value


def as_statements(values: Iterable[CI]) -> tuple[CI, ...]:
    """Check a collection of statements, and give an unordered one an order that is the same in every run."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"expected a collection of CI statements, not {values!r}")
    statements = tuple(map(as_statement, values))
    return tuple(sorted(statements)) if isinstance(values, set | frozenset) else statements


def read_statement(value: CI | str) -> CI:
    """Accept a statement or its text."""
    return CI.parse(value) if isinstance(value, str) else as_statement(value)


def _short_forms(text: str) -> list[str]:
    """A comma has no other meaning in `a:b|c, a:c|b`, so there it separates statements."""
    parts = text.split(",")
    return parts if all(re.fullmatch(_SHORT, part) for part in parts) else [text]


def read_statements(values: Iterable[CI | str] | str) -> tuple[CI, ...]:
    """Accept statements or their texts. One text may hold several, between semicolons or on lines of their own."""
    if isinstance(values, str):
        return tuple(CI.parse(text) for part in grammar.split_list(values) for text in _short_forms(part))
    if not isinstance(values, Iterable):
        raise InputError(f"expected a collection of statements, such as ['a _||_ b | c'], not {values!r}")
    statements = map(read_statement, values)
    return as_statements(set(statements) if isinstance(values, set | frozenset) else statements)


def _as_coefficient(value: int) -> int:
    return value if type(value) is int else as_integer(value, "a coefficient")


@attrs.frozen
class Term:
    """An integer multiple of a statement's semi-elementary imset."""

    coefficient: int = attrs.field(converter=_as_coefficient)
    statement: CI = attrs.field(converter=as_statement)

    def _repr_latex_(self) -> str:
        return f"${latex_sum([self])}$"


def sum_of(terms: Iterable[Term]) -> Imset:
    """Return the imset that the terms add up to."""
    terms = list(terms)
    ground = Ground({vertex for term in terms for vertex in term.statement.vertices})
    return Imset.from_bits(ground, imset_of((term.coefficient, term.statement.to_bits(ground)) for term in terms))


def spell_sum(terms: Iterable[Term]) -> str:
    """Write u⟨1 ⊥ 3⟩ + 2u⟨1 ⊥ 4 | 2⟩."""
    return signed_sum((term.coefficient, f"u⟨{term.statement}⟩") for term in terms)


def latex_sum(terms: Iterable[Term]) -> str:
    return signed_sum(((t.coefficient, rf"u_{{\langle {t.statement.to_latex()} \rangle}}") for t in terms), minus="-")


def semi_elementary(left: Iterable[Vertex], right: Iterable[Vertex], given: Iterable[Vertex] = ()) -> Imset:
    """Return u⟨A,B|C⟩ = δ_C − δ_AC − δ_BC + δ_ABC, for disjoint A, B and C.

    >>> print(semi_elementary({1}, {4}, {2}))
    δ{2} − δ{1,2} − δ{2,4} + δ{1,2,4}
    """
    return CI(left, right, given).imset()
