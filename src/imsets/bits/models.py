"""Statements as integers, and their passage to and from the models of `families`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from imsets.bits import families
from imsets.bits.families import close, containing
from imsets.bits.sets import sets_in
from imsets.runtime.limits import check_time

Triple = tuple[int, int, int]
"""A ⊥ B | C as the three sets."""


class Elementary(NamedTuple):
    """a ⊥ b | C as two vertices a > b, and the set abC."""

    a: int
    b: int
    top: int

    @property
    def pair(self) -> int:
        """The set {a, b}."""
        return 1 << self.a | 1 << self.b


def triple_of(statement: Elementary) -> Triple:
    a, b, top = statement
    return 1 << b, 1 << a, top ^ 1 << a ^ 1 << b


def chain(left: int, right: int, given: int) -> Iterator[Elementary]:
    """Yield elementary statements whose imsets add up to that of the triple, by the chain rule."""
    while left:
        a = (left & -left).bit_length() - 1
        left, given = left ^ 1 << a, given | 1 << a
        rest, top = right, given
        while rest:
            b = (rest & -rest).bit_length() - 1
            rest, top = rest ^ 1 << b, top | 1 << b
            yield Elementary(a, b, top) if a > b else Elementary(b, a, top)


def imset_of(terms: Iterable[tuple[int, Triple]]) -> dict[int, int]:
    """Return the non-zero values of Σ c · (δ_C − δ_AC − δ_BC + δ_ABC)."""
    values: dict[int, int] = defaultdict(int)
    for coefficient, (left, right, given) in terms:
        values[given] += coefficient
        values[left | given] -= coefficient
        values[right | given] -= coefficient
        values[left | right | given] += coefficient
    return {mask: value for mask, value in values.items() if value}


class _Watched(list[int]):
    """A model with families so long that each change to one is worth a look at the clock."""

    def __setitem__(self, index: Any, family: Any) -> None:
        check_time()
        super().__setitem__(index, family)


def closure(statements: Iterable[tuple[int, int, int]], n: int) -> list[int]:
    """Return the semi-graphoid closure of statements (a, b, top), as a model."""
    model = [0] * (n * n) if n < 14 else _Watched([0] * (n * n))
    for a, b, top in statements:
        model[a * n + b] = model[b * n + a] = model[a * n + b] | 1 << top
    close(model, containing(n))
    return model


def statements_in(model: Sequence[int], n: int) -> list[Elementary]:
    return [Elementary(a, b, top) for b in range(n) for a in range(b + 1, n) for top in sets_in(model[a * n + b])]


def exact_cover(family: int, model: Sequence[int], n: int, budget: int, backwards: bool = True) -> list[Elementary]:
    """Run `families.exact_cover`, which knows only plain tuples so that it compiles."""
    return [
        Elementary(*statement) for statement in families.exact_cover(family, model, containing(n), budget, backwards)
    ]


def size_of(model: Sequence[int]) -> int:
    return sum(family.bit_count() for family in model) // 2


def difference(model: Sequence[int], other: Sequence[int]) -> list[int]:
    return [family & ~removed for family, removed in zip(model, other, strict=True)]
