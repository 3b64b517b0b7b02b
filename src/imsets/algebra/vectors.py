"""Linear algebra over the integers modulo a prime."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import isqrt

Vector = tuple[int, ...]


def is_prime(number: int) -> bool:
    return number > 1 and all(number % divisor for divisor in range(2, isqrt(number) + 1))


def primes_from(least: int) -> Iterator[int]:
    return filter(is_prime, count(least))


def reduced(vector: Vector, basis: Iterable[Vector], p: int) -> Vector:
    """Take from a vector its part in the span of a basis that `extended` has built."""
    for row in basis:
        if factor := vector[row.index(1)]:
            vector = tuple([(x - factor * y) % p for x, y in zip(vector, row, strict=True)])
    return vector


def extended(basis: Sequence[Vector], vectors: Iterable[Vector], p: int) -> list[Vector]:
    """Extend a basis to span the vectors too. Each row starts with a 1, where all later rows have a 0."""
    rows = list(basis)
    for vector in vectors:
        rest = reduced(vector, rows, p)
        if first := next(filter(None, rest), 0):
            inverse = pow(first, -1, p)
            rows.append(rest if first == 1 else tuple([x * inverse % p for x in rest]))
    return rows


def echelon(vectors: Iterable[Vector], p: int) -> list[Vector]:
    """Return the reduced row echelon form, without its zero rows."""
    rows = extended([], vectors, p)
    return sorted((reduced(row, rows[i + 1 :], p) for i, row in enumerate(rows)), reverse=True)


def independent(vectors: Iterable[Vector], p: int) -> list[Vector]:
    """Return the vectors that are not in the span of the earlier ones."""
    kept: list[Vector] = []
    for vector in vectors:
        if len(extended([], [*kept, vector], p)) > len(kept):
            kept.append(vector)
    return kept


def null_space(rows: Sequence[Vector], p: int) -> list[Vector]:
    """Return a basis of the vectors that are orthogonal to some rows, of which there is at least one."""
    pivots, places = {row.index(1): row for row in echelon(rows, p)}, range(len(rows[0]))
    return [
        tuple(-pivots[i][free] % p if i in pivots else int(i == free) for i in places)
        for free in places
        if free not in pivots
    ]
