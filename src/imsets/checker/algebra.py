"""Imsets, statements of conditional independence, and supermodular functions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from .basics import EMPTY, Malformed, Set, Vertex, require, spell, subsets, tick

Values = Mapping[Set, int]
"""The values of a set function that are not zero."""

Elementary = tuple[Set, Set]
"""The statement a ⊥ b | C, as the pair {a, b} and the set C."""


def total(terms: Iterable[tuple[Set, int]]) -> Values:
    """Return Σ c·δ_A over the terms (A, c)."""
    values: dict[Set, int] = defaultdict(int)
    for subset, coefficient in terms:
        values[subset] += coefficient
    return {subset: value for subset, value in values.items() if value}


@dataclass(frozen=True)
class Imset:
    vertices: Set
    values: tuple[tuple[Set, int], ...]

    def __post_init__(self) -> None:
        require(all(subset <= self.vertices for subset, _ in self.values), "a set has an unknown vertex", Malformed)

    def times(self, factor: int) -> Values:
        return total((subset, factor * value) for subset, value in self.values)


@dataclass(frozen=True)
class Statement:
    """A ⊥ B | C."""

    left: Set
    right: Set
    given: Set

    def __post_init__(self) -> None:
        disjoint = len(self.vertices) == len(self.left) + len(self.right) + len(self.given)
        require(disjoint, "the three sets of a statement must be disjoint", Malformed)

    def __str__(self) -> str:
        return f"{spell(self.left)} _||_ {spell(self.right)} | {spell(self.given)}"

    @property
    def vertices(self) -> Set:
        return self.left | self.right | self.given

    def readings(self) -> frozenset[tuple[Set, Set, Set]]:
        """Return the statement and its mirror image. Two statements say the same when these are equal."""
        return frozenset({(self.left, self.right, self.given), (self.right, self.left, self.given)})

    def imset(self, times: int = 1) -> list[tuple[Set, int]]:
        """Return the semi-elementary imset δ_C − δ_AC − δ_BC + δ_ABC."""
        a, b, c = self.left, self.right, self.given
        return [(c, times), (a | c, -times), (b | c, -times), (a | b | c, times)]

    def elementary(self) -> Iterator[Elementary]:
        """Yield each a ⊥ b | K with a in A, b in B and C ⊆ K ⊆ ABC. Together they say what A ⊥ B | C says."""
        for pair in (frozenset({a, b}) for a in self.left for b in self.right):
            yield from ((pair, self.given | more) for more in subsets((self.left | self.right) - pair))


@dataclass(frozen=True)
class Term:
    coefficient: int
    statement: Statement


def sum_of(terms: Iterable[Term]) -> Values:
    tick()
    return total(entry for term in terms for entry in term.statement.imset(term.coefficient))


def pairs(vertices: Iterable[Vertex]) -> Iterator[Set]:
    return map(frozenset, combinations(vertices, 2))


def semigraphoid_closure(statements: Iterable[Statement], vertices: Set) -> set[Elementary]:
    """Close under the rule that a⊥b|C and a⊥c|bC give a⊥c|C and a⊥b|cC."""
    model = {elementary for statement in statements for elementary in statement.elementary()}
    waiting = list(model)
    while waiting:
        tick()
        ab, given = waiting.pop()
        for a, b in permutations(ab):
            for c in vertices - ab:
                ac, rest = frozenset({a, c}), given - {c}
                premises, conclusions = {(ab, rest), (ac, rest | {b})}, {(ac, rest), (ab, rest | {c})}
                if premises <= model or conclusions <= model:  # the rule reads the same from either side
                    waiting += (premises | conclusions) - model
                    model |= premises | conclusions
    return model


@dataclass(frozen=True)
class Table:
    """The set function m(A) = values[A ∩ vertices], where entry j belongs to the set of j's binary digits."""

    vertices: tuple[Vertex, ...]
    values: tuple[int, ...]

    def __post_init__(self) -> None:
        require(len(set(self.vertices)) == len(self.vertices), "a vertex is listed twice", Malformed)
        require(len(self.values) == 2 ** len(self.vertices), "it needs one value for each subset", Malformed)

    @cached_property
    def m(self) -> dict[Set, int]:
        sets = [EMPTY]
        for vertex in self.vertices:
            sets += [subset | {vertex} for subset in sets]
        return dict(zip(sets, self.values, strict=True))

    def pair(self, imset: Iterable[tuple[Set, int]]) -> int:
        """Return the inner product ⟨m, u⟩."""
        return sum(value * self.m[subset.intersection(self.vertices)] for subset, value in imset)

    def products(self) -> Iterator[tuple[Elementary, int]]:
        """Yield each elementary statement about the vertices, with its imset's inner product with m."""
        m = self.m
        for ab in pairs(self.vertices):
            a, b = ({vertex} for vertex in ab)
            for c in subsets(set(self.vertices) - ab):
                yield (ab, c), m[c] - m[c | a] - m[c | b] + m[c | ab]

    def is_supermodular(self) -> bool:
        return all(product >= 0 for _, product in self.products())


@dataclass(frozen=True)
class Sparse:
    """The set function m(A) = Σ_{S ⊆ A} y(S), given by its few coefficients y."""

    coefficients: Imset

    def pair(self, imset: Iterable[tuple[Set, int]]) -> int:
        """Return the inner product ⟨m, u⟩."""
        y, seen = self.coefficients.values, self.coefficients.vertices
        margin = total((subset & seen, value) for subset, value in imset)
        return sum(value * sum(c for s, c in y if s <= subset) for subset, value in margin.items())

    def is_supermodular(self, bonuses: Iterable[tuple[Elementary, int]] = ()) -> bool:
        """Say whether no ⟨m, u⟨a,b|C⟩⟩ is negative. That product is Σ y(S) over ab ⊆ S ⊆ abC.

        A bonus on a ⊥ b | K is first added to the product for each C ⊇ K.
        """
        products: dict[Set, list[tuple[Set, int]]] = defaultdict(list)
        for subset, value in self.coefficients.values:
            for ab in pairs(subset):
                products[ab].append((subset - ab, value))
        for (ab, given), value in bonuses:
            products[ab].append((given, value))
        return all(never_negative(total(terms)) for terms in products.values())


def never_negative(y: Values) -> bool:
    """Say whether Σ_{K ⊆ C} y(K) ≥ 0 for every set C, by taking a vertex to be outside C and then inside."""
    tick()
    if y.get(EMPTY, 0) < 0:
        return False
    negative = [subset for subset, value in y.items() if value < 0]
    if y.get(EMPTY, 0) + sum(y[subset] for subset in negative) >= 0:
        return True
    [(vertex, _)] = Counter(vertex for subset in negative for vertex in subset).most_common(1)
    outside = {subset: value for subset, value in y.items() if vertex not in subset}
    inside = total((subset - {vertex}, value) for subset, value in y.items())
    return never_negative(outside) and never_negative(inside)


Witness = Table | Sparse


def product(m: Witness, imset: Iterable[tuple[Set, int]]) -> int:
    """Return ⟨m, u⟩ for a supermodular m. It is never negative for a structural u."""
    require(m.is_supermodular(), "the witness is not supermodular")
    return m.pair(imset)
