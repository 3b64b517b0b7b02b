"""The basic informations on masks. The triple (A, B, C) is I(A;B|C), so that (A, A, C) is H(A|C)."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeVar

from imsets.bits.models import Triple
from imsets.runtime.limits import check_time

Number = TypeVar("Number", int, Fraction)


def tidy(a: int, b: int, c: int) -> Triple:
    """Write one quantity in one way: the sides avoid C and are in order, and I(A;AB|C) is H(A|C)."""
    a, b = sorted((a & ~c, b & ~c))
    return (a, a, c) if a & b == a else (a, b, c)


def entropies(basic: Triple, sign: int = 1) -> dict[int, int]:
    """Return the coefficient of each H(S), but for H(∅)."""
    a, b, c = basic
    form = {a | c: sign, c: -sign} if a == b else {a | c: sign, b | c: sign, a | b | c: -sign, c: -sign}
    form.pop(0, None)
    return form


def as_function(form: Mapping[int, int]) -> tuple[int, int] | None:
    """Return C and AC, if the form is a positive multiple of −H(A|C). It is 0 just when A is a function of C."""
    top = max(form, default=0)
    given = min(form) if len(form) > 1 else 0
    fits = top > 0 and given & top == given >= 0 and len(form) <= 2 and form[top] < 0
    return (given, top) if fits and form.get(given, -form[top]) == -form[top] else None


def shortened(terms: Mapping[Triple, Number]) -> dict[Triple, Number]:
    """Join runs of terms that have equal coefficients by the chain rule, for as long as that is possible."""
    total, before = {basic: weight for basic, weight in terms.items() if weight}, None
    while len(total) != before:
        before, with_given = len(total), defaultdict(list)
        for basic in total:
            with_given[basic[2]].append(basic)
        for first in sorted(total, key=lambda basic: basic[2].bit_count()):
            check_time()
            if first in total:
                x, y, c = first
                run = max((_run(a, b, c, total, with_given) for a, b in ((x, y), (y, x))), key=len)
                weight = total[first]
                for basic in run[:-1]:
                    del total[basic]
                total[run[-1]] = total.get(run[-1], 0) + weight
    return total


def _run(
    a: int, b: int, c: int, terms: Mapping[Triple, Number], with_given: Mapping[int, list[Triple]]
) -> list[Triple]:
    """Return terms that follow on from I(A;B|C), and then their sum.

    The rules are I(A;B|C) + I(A;D|BC) = I(A;BD|C), and H(A|C) + H(D|AC) = H(AD|C).
    """
    first = tidy(a, b, c)
    run: list[Triple] = [first]
    while True:
        alike = (basic for basic in with_given.get(b | c, ()) if terms.get(basic) == terms[first])
        if not (after := next((t for t in alike if a in t[:2] or (a == b and t[0] == t[1])), None)):
            return [*run, tidy(a, b, c)]
        more = after[1] if after[0] == a else after[0]
        a, b = a | more * (a == b), b | more
        run.append(after)
