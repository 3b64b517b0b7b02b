"""Sums of rational multiples of logarithms, which is what entropies are when the probabilities are fractions."""

import math
import sys
from collections.abc import Mapping
from decimal import Context
from fractions import Fraction
from itertools import count

from imsets.runtime.limits import check_time

Logarithms = Mapping[int, Fraction]
"""Σ c · log b, as the coefficient c of each positive integer b."""


def in_bits(total: Logarithms) -> float:
    """Return the sum as a float, with logarithms to the base 2."""
    value = sum((coefficient * Fraction(math.log2(base)) for base, coefficient in total.items()), Fraction())
    return float(value) if abs(value) < sys.float_info.max else math.inf if value > 0 else -math.inf


def sign_of(total: Logarithms) -> int:
    """Return −1, 0 or 1. The logarithms of coprime integers are independent, so a sum of those is never 0."""
    if (sign := _sign_to(total, digits=20)) or not (total := _on_coprime_bases(total)):
        return sign
    return next(filter(None, (_sign_to(total, digits=40 << doublings) for doublings in count())))


def _sign_to(total: Logarithms, digits: int) -> int:
    """Return the sign if so many digits show it, and else 0. `decimal` rounds a logarithm correctly."""
    context, terms = Context(prec=digits), []
    for base, coefficient in total.items():
        check_time()
        terms.append(coefficient * Fraction(context.ln(base)))
    value, error = sum(terms), Fraction(sum(map(abs, terms)), 10 ** (digits - 2))
    return (value > error) - (value < -error)


def _on_coprime_bases(total: Logarithms) -> Logarithms:
    """Rewrite the sum by log ab = log a + log b, until no two bases have a common factor."""
    coprime: dict[int, Fraction] = {}
    waiting = list(total.items())
    while waiting:
        check_time()
        base, coefficient = waiting.pop()
        if base == 1 or not coefficient:
            continue
        if other := next((other for other in coprime if math.gcd(base, other) > 1), None):
            common, its = math.gcd(base, other), coprime.pop(other)
            waiting += [(base // common, coefficient), (other // common, its), (common, coefficient + its)]
        else:
            coprime[base] = coefficient
    return coprime
