"""Distributions of variables with finitely many values. A variable that one does not list is constant."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from math import gcd, isqrt

from .algebra import Statement
from .basics import Malformed, Set, Vertex, require, tick


@dataclass(frozen=True)
class ProbabilityTable:
    vertices: tuple[Vertex, ...]
    rows: tuple[tuple[tuple[Vertex, ...], Fraction], ...]
    """Each outcome x that can occur, with p(x)."""

    def __post_init__(self) -> None:
        require(len(set(self.vertices)) == len(self.vertices), "a vertex is listed twice", Malformed)
        require(all(len(x) == len(self.vertices) for x, _ in self.rows), "an outcome has a wrong length", Malformed)
        require(all(p > 0 for p in self.weights()), "a probability is not positive", Malformed)
        require(sum(self.weights()) == 1, "the probabilities do not add up to 1", Malformed)

    def weights(self) -> list[Fraction]:
        return [p for _, p in self.rows]

    def margin(self, subset: Set) -> list[Fraction]:
        """Return p(x_S) for the outcome x of each row."""
        tick()
        parts = [tuple(value for v, value in zip(self.vertices, x, strict=True) if v in subset) for x, _ in self.rows]
        chance: dict[tuple[Vertex, ...], Fraction] = defaultdict(Fraction)
        for part, p in zip(parts, self.weights(), strict=True):
            chance[part] += p
        return [chance[part] for part in parts]


@dataclass(frozen=True)
class LinearCode:
    """Each vertex shows some linear forms in independent symbols, which are uniform modulo a prime.

    A linear map takes each of its values equally often. So p(x_S) is the same for every outcome x, and one row of
    weight 1 stands for the whole table.
    """

    vertices: tuple[Vertex, ...]
    forms: tuple[tuple[tuple[int, ...], ...], ...]
    modulus: int

    def __post_init__(self) -> None:
        prime = 2 <= self.modulus < 2**31 and all(self.modulus % d for d in range(2, isqrt(self.modulus) + 1))
        require(prime, "the modulus is not a prime below 2^31", Malformed)
        require(len(set(self.vertices)) == len(self.vertices), "a vertex is listed twice", Malformed)
        require(len(self.forms) == len(self.vertices), "each vertex needs a list of forms", Malformed)
        require(len({len(form) for own in self.forms for form in own}) <= 1, "the forms differ in length", Malformed)

    def weights(self) -> list[Fraction]:
        return [Fraction(1)]

    def margin(self, subset: Set) -> list[Fraction]:
        shown = [form for v, own in zip(self.vertices, self.forms, strict=True) if v in subset for form in own]
        return [Fraction(1, self.modulus ** rank(shown, self.modulus))]


def rank(rows: Sequence[Sequence[int]], p: int) -> int:
    """Run Gaussian elimination modulo p."""
    found = 0
    while rows := [row for row in rows if any(x % p for x in row)]:
        tick()
        pivot, found = rows[0], found + 1
        j = next(j for j, x in enumerate(pivot) if x % p)
        rows = [[(x * pivot[j] - y * row[j]) % p for x, y in zip(row, pivot, strict=True)] for row in rows[1:]]
    return found


Distribution = ProbabilityTable | LinearCode


def satisfies(p: Distribution, statement: Statement) -> bool:
    """A ⊥ B | C says that p(x_ABC)·p(x_C) = p(x_AC)·p(x_BC).

    The outcomes that occur are enough: p(x_AC)·p(x_BC)/p(x_C) adds up to 1 on them, so it is 0 on the others.
    """
    a, b, c = statement.left, statement.right, statement.given
    margins = zip(p.margin(a | b | c), p.margin(c), p.margin(a | c), p.margin(b | c), strict=True)
    return all(p_abc * p_c == p_ac * p_bc for p_abc, p_c, p_ac, p_bc in margins)


def entropy_sign(p: Distribution, terms: Iterable[tuple[Set, Fraction | int]], bits: Fraction | int = 0) -> int:
    """Return the sign of `bits` + Σ c·H(S) over the terms (S, c), where H(S) = −Σ_x p(x) log p(x_S).

    That is a sum of multiples of logarithms of coprime integers, so by unique factorisation it is 0 only if it has no
    term. Otherwise enough digits show its sign. The `decimal` module rounds a logarithm correctly.
    """
    logarithms = [(2, Fraction(bits))]
    for subset, c in terms:
        for weight, chance in zip(p.weights(), p.margin(subset), strict=True):
            logarithms += [(chance.numerator, -c * weight), (chance.denominator, c * weight)]
    total, digits = on_coprime_bases(logarithms), 20
    while total:
        tick()
        values = [c * Fraction(Context(prec=digits).ln(base)) for base, c in total.items()]
        if abs(sum(values)) * 10 ** (digits - 2) > sum(map(abs, values)):
            return 1 if sum(values) > 0 else -1
        digits *= 2
    return 0


def on_coprime_bases(terms: list[tuple[int, Fraction]]) -> dict[int, Fraction]:
    """Rewrite Σ c·log b, over the terms (b, c), by log ab = log a + log b until no two bases have a common factor."""
    total: dict[int, Fraction] = {}
    while terms:
        tick()
        b, c = terms.pop()
        if a := next((a for a in total if gcd(a, b) > 1), None):
            common, d = gcd(a, b), total.pop(a)
            terms += [(a // common, d), (b // common, c), (common, c + d)]
        elif b > 1 and c:
            total[b] = c
    return total
