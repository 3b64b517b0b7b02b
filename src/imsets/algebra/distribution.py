"""Exact distributions of discrete variables, and the one that is given by a table of fractions."""

import random
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate
from math import lcm
from typing import Any, Self

import attrs

from imsets.algebra.imset import Imset, as_fraction, as_imset, as_integer, relabelled
from imsets.algebra.labels import (
    Ground,
    Vertex,
    as_set,
    as_vertex,
    latex_label,
    latex_variable,
    natural_key,
    spell,
    spell_fraction,
)
from imsets.algebra.logarithms import Logarithms, in_bits, sign_of
from imsets.algebra.statement import CI, read_statement
from imsets.errors import InputError
from imsets.runtime.limits import check_time, require_items

Outcome = tuple[int | str, ...]
"""A value for each vertex, in order."""

MAX_SAMPLED_VALUES = 2**26


class ExactDistribution(ABC):
    """A joint distribution of finitely many values, with fractions as probabilities.

    A variable that is not among its `vertices` is constant.
    """

    __slots__ = ()
    vertices: tuple[Vertex, ...]

    @abstractmethod
    def items(self) -> list[tuple[Outcome, Fraction]]:
        """Return each outcome that can occur, with its probability."""

    @abstractmethod
    def margin(self, vertices: Iterable[Vertex]) -> Self:
        """Return the distribution of these variables, in this order. A new one is the constant 0."""

    @abstractmethod
    def exact_entropy(self, vertices: frozenset[Vertex]) -> Logarithms:
        """Return the entropy of a margin as a sum of logarithms."""

    @abstractmethod
    def to_latex(self) -> str:
        """Return the distribution as a LaTeX array."""

    @abstractmethod
    def _draw(self, rows: int, generator: random.Random) -> list[Outcome]: ...

    def sample(self, rows: int, *, seed: int | random.Random | None = None) -> list[Outcome]:
        """Draw independent outcomes, with exactly their probabilities. The same `seed` gives the same ones."""
        if (rows := as_integer(rows, "rows")) < 0:
            raise InputError(f"rows must be 0 or more, not {rows}")
        require_items(rows * max(len(self.vertices), 1), "values to draw", "draw them in parts", MAX_SAMPLED_VALUES)
        if not (seed is None or isinstance(seed, random.Random)):
            seed = as_integer(seed, "a seed")
        return self._draw(rows, seed if isinstance(seed, random.Random) else random.Random(seed))

    def relabel(self, names: Mapping[Any, Vertex]) -> Self:
        """Rename the vertices that `names` mentions."""
        return attrs.evolve(self, vertices=relabelled(Ground(self.vertices), names).vertices)  # type: ignore[misc]

    def entropy(self, vertices: Iterable[Vertex]) -> float:
        """Return the entropy of a margin, in bits."""
        return in_bits(self.exact_entropy(as_set(vertices)))

    def satisfies(self, statement: CI | str) -> bool:
        """Decide whether a conditional independence holds."""
        return self.sign(read_statement(statement).imset()) == 0

    def sign(self, imset: Imset) -> int:
        """Decide the sign of ⟨m, u⟩, as −1, 0 or 1. Here m(S) = Σ_{v∈S} H(v) − H(S) is the multi-information."""
        return sign_of(self._paired(imset))

    def pair(self, imset: Imset) -> float:
        """Return ⟨m, u⟩ in bits. For the imset of a statement that is its conditional mutual information."""
        total = self._paired(imset)
        return in_bits(total) if sign_of(total) else 0.0

    def entropy_sum(self, terms: Iterable[tuple[frozenset[Vertex], Fraction | int]]) -> dict[int, Fraction]:
        """Return Σ c·H(S), over the terms (S, c), as a sum of logarithms."""
        margins: dict[frozenset[Vertex], Fraction | int] = defaultdict(int)
        for subset, coefficient in terms:
            margins[subset.intersection(self.vertices)] += coefficient
        total: dict[int, Fraction] = defaultdict(Fraction)
        for subset, coefficient in margins.items():
            check_time()
            for base, multiple in self.exact_entropy(subset).items() if coefficient else ():
                total[base] += coefficient * multiple
        return total

    def _paired(self, imset: Imset) -> Logarithms:
        terms = as_imset(imset).margin(self.vertices).items()
        singles = [(frozenset({vertex}), value) for subset, value in terms for vertex in subset]
        return self.entropy_sum([*singles, *((subset, -value) for subset, value in terms)])

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"


def _as_outcome(values: object, length: int) -> Outcome:
    if isinstance(values, str) or not isinstance(values, Iterable) or len(listed := list(values)) != length:
        raise InputError(f"an outcome is a tuple with a value for each of the {length} vertices, not {values!r}")
    try:
        return tuple(map(as_vertex, listed))
    except InputError:
        raise InputError(f"the values of an outcome must be ints or strs, not {values!r}") from None


def _collected(rows: Any, length: int) -> dict[Outcome, Fraction]:
    """Add up the weights of equal outcomes, and drop those of weight 0."""
    try:
        pairs = [(outcome, weight) for outcome, weight in (rows.items() if isinstance(rows, Mapping) else rows)]
    except (TypeError, ValueError):
        raise InputError("a table is a mapping from outcomes to numbers, or lists such pairs") from None
    total: dict[Outcome, Fraction] = defaultdict(Fraction)
    for outcome, weight in pairs:
        if (weight := as_fraction(weight, f"the probability of {outcome!r}")) < 0:
            raise InputError(f"the probability of {outcome!r} is negative")
        total[_as_outcome(outcome, length)] += weight
    return {
        outcome: total[outcome] for outcome in sorted(total, key=lambda x: [*map(natural_key, x)]) if total[outcome]
    }


@attrs.frozen(init=False, repr=False)
class ProbabilityTable(ExactDistribution):
    """The outcomes that can occur, each with its probability: an int, a `Fraction`, or a text such as "1/3".

    >>> p = ProbabilityTable(["a", "b"], {(0, 0): "1/2", (0, 1): "1/4", (1, 1): "1/4"})
    >>> print(p)
    a  b  probability
    0  0  1/2
    0  1  1/4
    1  1  1/4
    >>> p.satisfies("a _||_ b"), p.entropy({"a", "b"})
    (False, 1.5)
    """

    vertices: tuple[Vertex, ...]
    rows: tuple[tuple[Outcome, Fraction], ...]

    def __init__(self, vertices: Iterable[Vertex], rows: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> None:
        ground = Ground(vertices)
        table = _collected(rows, len(ground))
        if (total := sum(table.values())) != 1:
            raise InputError(f"the probabilities add up to {total}, not to 1; from_weights() scales them")
        self.__attrs_init__(ground.vertices, tuple(table.items()))

    @classmethod
    def from_weights(cls, vertices: Iterable[Vertex], weights: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> Self:
        """Make the probabilities proportional to some weights, such as counts."""
        ground = Ground(vertices)
        table = _collected(weights, len(ground))
        if not (total := sum(table.values())):
            raise InputError("some outcome must have a positive weight")
        return cls(ground.vertices, {outcome: weight / total for outcome, weight in table.items()})

    def items(self) -> list[tuple[Outcome, Fraction]]:
        return list(self.rows)

    def margin(self, vertices: Iterable[Vertex]) -> Self:
        kept = Ground(vertices).vertices
        named = ((dict(zip(self.vertices, outcome, strict=True)), p) for outcome, p in self.rows)
        return type(self)(kept, ((tuple(values.get(vertex, 0) for vertex in kept), p) for values, p in named))

    def _counts(self) -> list[int]:
        """Return the probabilities over their common denominator."""
        denominator = lcm(*(p.denominator for _, p in self.rows))
        return [p.numerator * (denominator // p.denominator) for _, p in self.rows]

    def exact_entropy(self, vertices: frozenset[Vertex]) -> Logarithms:
        places, cells = [i for i, vertex in enumerate(self.vertices) if vertex in vertices], Counter[Outcome]()
        for (outcome, _), weight in zip(self.rows, self._counts(), strict=True):
            cells[tuple([outcome[i] for i in places])] += weight
        total = {weight: Fraction(-weight * times, cells.total()) for weight, times in Counter(cells.values()).items()}
        return total | {cells.total(): Fraction(1)} if len(cells) > 1 else {}

    def _draw(self, rows: int, generator: random.Random) -> list[Outcome]:
        ends = list(accumulate(self._counts()))
        return [self.rows[bisect_right(ends, generator.randrange(ends[-1]))][0] for _ in range(rows)]

    def __repr__(self) -> str:
        return f"ProbabilityTable({list(self.vertices)}, { {outcome: str(p) for outcome, p in self.rows} })"

    def __str__(self) -> str:
        cells = [
            [*map(spell, self.vertices), "probability"],
            *([*map(spell, x), spell_fraction(p)] for x, p in self.rows),
        ]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)

    def to_latex(self) -> str:
        head = " & ".join([*map(latex_variable, self.vertices), "p"])
        body = r" \\ ".join(" & ".join([*map(latex_label, x), spell_fraction(p)]) for x, p in self.rows)
        return rf"\begin{{array}}{{{'c' * len(self.vertices)}|c}} {head} \\ \hline {body} \end{{array}}"
