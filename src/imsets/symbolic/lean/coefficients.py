"""Coefficients in Lean: as a theorem states them, and as integer multiples of monomials over one denominator."""

import re
from collections import Counter
from collections.abc import Iterable
from math import lcm

import sympy
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from imsets.algebra.labels import numeral, quote
from imsets.export.lean import limits
from imsets.symbolic.expressions import Expr


def _is_arithmetic(part: Expr) -> bool:
    return bool(part.is_Rational or part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer))


def _parts(value: Expr) -> Iterable[Expr]:
    """Yield an expression and its parts, down to the symbols and whatever else is not arithmetic, such as sin(x)."""
    yield value
    if _is_arithmetic(value):
        for part in value.args:
            yield from _parts(part)


class Coefficients:
    """Some coefficients. A part that is not arithmetic is taken for one more unknown."""

    def __init__(self, values: Iterable[Expr]) -> None:
        self.values = list(dict.fromkeys(values))
        limits.require(len(self.values), limits.MAX_COEFFICIENTS, "different coefficients")
        parts = list(dict.fromkeys(part for value in self.values for part in _parts(value)))
        self.unknowns = sorted((part for part in parts if not _is_arithmetic(part)), key=sympy.default_sort_key)
        spellings = Counter(map(str, self.unknowns))
        self.names = [
            _unknown_name(position, str(part) if part.is_Symbol and spellings[str(part)] == 1 else "")
            for position, part in enumerate(self.unknowns)
        ]
        self._plain = {part: sympy.Symbol(name) for part, name in zip(self.unknowns, self.names, strict=True)}
        divisors = [part.base for part in parts if _is_arithmetic(part) and part.is_Pow and part.exp < 0]
        self.divisors = list(dict.fromkeys(divisors))
        weights, self.multiples = _expanded([value.xreplace(self._plain) for value in self.values])
        self.weights = [_Printer().doprint(weight) for weight in weights]

    def legend(self) -> list[str]:
        """Return a comment for each unknown whose name in Lean is not its own."""
        named = zip(self.names, map(str, self.unknowns), strict=True)
        return [f"-- {name} is the coefficient {quote(own)}" for name, own in named if name != own]

    def stated(self, value: Expr) -> str:
        return str(_Printer().doprint(value.xreplace(self._plain)))

    def expansion(self) -> str:
        """Prove that each coefficient is its sum of multiples."""
        proof, tactic = "rfl", "grind" if self.unknowns else "decide +kernel"
        for value, multiples in zip(reversed(self.values), reversed(self.multiples), strict=True):
            total = "0"
            for weight, multiple in reversed(multiples.items()):
                total = f"(({numeral(multiple)} : Int) : Rat) * ({self.weights[weight]}) + ({total})"
            equation = f"show ({self.stated(value)} : Rat) = {total} by {tactic}"
            proof = f"congr (congrArg List.cons ({equation})) <|\n    {proof}"
        return proof


def _unknown_name(position: int, name: str) -> str:
    if re.fullmatch("[a-z]", name):
        return name
    return f"c_{name}" if re.fullmatch("[A-Za-z0-9_]{1,40}", name) else f"c{position}"


class _Printer(StrPrinter):  # type: ignore[misc]
    """Arithmetic as Lean reads it."""

    def _print_Rational(self, value: Expr) -> str:
        return numeral(value.p) + (f"/{numeral(value.q)}" if value.q > 1 else "")

    _print_Integer = _print_Rational

    def _print_Pow(self, value: Expr, rational: bool = False) -> str:
        base, times = self.parenthesize(value.base, PRECEDENCE["Pow"]), abs(value.exp.p)
        power = base if times == 1 else f"{base}^{numeral(times)}"
        return f"(1/{power})" if value.exp < 0 else power


def _expanded(values: list[Expr]) -> tuple[list[Expr], list[dict[int, int]]]:
    """Return the weights, and each value as the integer multiple of each weight, by its place."""
    fractions = [sympy.fraction(sympy.cancel(value)) for value in values]
    denominator = sympy.lcm_list([1, *(below for _, below in fractions)])
    rows = [sympy.cancel(above * denominator / below).expand().as_coefficients_dict() for above, below in fractions]
    scale = lcm(*(multiple.q for row in rows for multiple in row.values()))
    place = {monomial: index for index, monomial in enumerate(dict.fromkeys(key for row in rows for key in row))}
    multiples = [{place[key]: int(scale * multiple) for key, multiple in row.items() if multiple} for row in rows]
    return [monomial / (scale * denominator) for monomial in place], multiples
