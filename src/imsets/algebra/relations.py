"""Linear inequalities and identities between entropies and mutual informations, as they were stated."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

import attrs

from imsets.algebra import grammar
from imsets.algebra.distribution import ExactDistribution
from imsets.algebra.imset import as_fraction
from imsets.algebra.labels import QUOTED_NAME, Vertex, as_set, latex_label, natural, spell, spell_fraction
from imsets.algebra.logarithms import Logarithms, in_bits, sign_of
from imsets.algebra.statement import CI
from imsets.errors import InputError, ParseError
from imsets.runtime.limits import require_vertices

Set = frozenset[Vertex]

MAX_PARTS = 12

_SETS = rf"""
    set: _names | "{{" _names? "}}" | "∅"
    _names: _name (","? _name)*
    %ignore /\s+/
    {grammar.NAMES}
"""
_RELATION = rf"""
    start: sum (SIGN sum)+
    sum: [PLUS] product (PLUS product)*
    product: NUMBER | (NUMBER _TIMES?)? (entropy | information | "(" sum ")") (_TIMES NUMBER | divisor)?
    divisor: "/" NUMBER
    entropy: "H" "(" set [_GIVEN set] ")"
    information: "I" "(" set (_AND set)+ [_GIVEN set] ")"
    SIGN: /<=|>=|==|[<>=≤≥⩽⩾]/
    PLUS: /[-+−–]/
    NUMBER: /[0-9]{{1,300}}(\s*\/\s*[0-9]{{1,300}}|\.[0-9]{{1,300}})?|\.[0-9]{{1,300}}/
    _TIMES: /[*·×]/
    _AND: /[;:&]/
    _GIVEN: /[|∣]/
    {_SETS}
"""
_CHAIN = rf"""
    start: set (_ARROW set)+
    _ARROW: /->|→/
    {_SETS}
"""
_SIGNS = {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "==": "="}


def as_sets(sets: Iterable[Iterable[Vertex]]) -> tuple[Set, ...]:
    return tuple(map(as_set, sets))


def _as_coefficient(value: object) -> Fraction:
    return value if type(value) is Fraction else as_fraction(value, "a coefficient")


@attrs.frozen
class Information:
    """A multiple of H(A|C), of I(A;B|C) or of I(A;B;…|C), by the number of its `parts`. With none, a constant."""

    coefficient: Fraction = attrs.field(converter=_as_coefficient)
    parts: tuple[Set, ...] = attrs.field(converter=as_sets, default=())
    given: Set = attrs.field(converter=as_set, default=())

    def __attrs_post_init__(self) -> None:
        require_vertices(len(self.parts), MAX_PARTS, "one mutual information", "write it with fewer semicolons")

    def times(self, factor: Fraction | int) -> "Information":
        return self if factor == 1 else Information(self.coefficient * factor, self.parts, self.given)

    def entropies(self) -> list[tuple[Set, int]]:
        """Return the signed sets of I(A₁;…;Aₖ|C) = −Σ_T (−1)^|T| H(C ∪ A_T), without the coefficient."""
        signed = [(self.given, -1)]
        for part in self.parts:
            signed += [(subset | part, -sign) for subset, sign in signed]
        return signed if self.parts else []

    def name(self) -> str:
        """Write the term without its coefficient."""
        return self._written(spell, "|", "∅")

    def latex_name(self) -> str:
        """Write the term without its coefficient, as LaTeX mathematics."""
        return self._written(latex_label, r" \mid ", r"\emptyset")

    def _written(self, name: Callable[[Vertex], str], bar: str, empty: str) -> str:
        *parts, given = (",".join(map(name, natural(each))) for each in (*self.parts, self.given))
        inside = ";".join(part or empty for part in parts) + (given and bar + given)
        return f"{'H' if len(parts) == 1 else 'I'}({inside})" if parts else ""

    def __str__(self) -> str:
        return spell_informations([self])


def _signed(terms: Iterable[tuple[Fraction, str]], minus: str, number: Callable[[Fraction], str]) -> str:
    text = "".join(
        f" {minus if c < 0 else '+'} " + (term if abs(c) == 1 and term else f"{number(abs(c))} {term}".rstrip())
        for c, term in terms
    )
    return (text[3:] if text.startswith(" +") else minus + text[3:]) if text else "0"


def latex_number(number: Fraction) -> str:
    top, _, bottom = spell_fraction(number).partition("/")
    return rf"\tfrac{{{top}}}{{{bottom}}}" if bottom else top


def spell_terms(terms: Iterable[tuple[Fraction, str]]) -> str:
    """Write a − 1/2 b + 3 from the pairs (1, "a"), (−1/2, "b") and (3, "")."""
    return _signed(terms, "−", spell_fraction)


def latex_terms(terms: Iterable[tuple[Fraction, str]]) -> str:
    return _signed(terms, "-", latex_number)


def spell_informations(terms: Iterable[Information]) -> str:
    return spell_terms((term.coefficient, term.name()) for term in terms)


def latex_informations(terms: Iterable[Information]) -> str:
    return latex_terms((term.coefficient, term.latex_name()) for term in terms)


def value_of(terms: Iterable[Information], distribution: ExactDistribution) -> float:
    """Return a sum's value in bits, for display."""
    total = exact_value(*entropy_form(terms), distribution)
    return in_bits(total) if sign_of(total) else 0.0


def exact_value(form: Mapping[Set, Fraction], bits: Fraction, distribution: ExactDistribution) -> Logarithms:
    total = distribution.entropy_sum(form.items())
    return total | {2: total.get(2, 0) + bits}


def entropy_form(terms: Iterable[Information]) -> tuple[dict[Set, Fraction], Fraction]:
    """Return the coefficient of each H(S) in a sum, and its constant."""
    form: dict[Set, Fraction] = defaultdict(Fraction)
    constant = Fraction()
    for term in terms:
        for subset, sign in term.entropies():
            form[subset] += term.coefficient if sign > 0 else -term.coefficient
        constant += 0 if term.parts else term.coefficient
    return {subset: value for subset, value in form.items() if subset and value}, constant


def _as_sign(text: str) -> str:
    if (sign := _SIGNS.get(text, text)) not in ("<=", ">=", "="):
        advice = "; a strict inequality fails for constant variables, so ask about the weak one" * (text in ("<", ">"))
        raise InputError(f"the sign of a relation is <=, >= or =, not {text!r}{advice}")
    return sign


@attrs.frozen
class Relation:
    """A linear inequality or identity between informations, which are measured in bits.

    >>> print(Relation.parse("I(a; b | c) <= (H(a) + H(b)) / 2"))
    I(a;b|c) ≤ 1/2 H(a) + 1/2 H(b)
    """

    left: tuple[Information, ...] = attrs.field(converter=tuple[Information, ...])
    sign: str = attrs.field(converter=_as_sign)
    right: tuple[Information, ...] = attrs.field(converter=tuple[Information, ...])

    @classmethod
    def parse(cls, text: str) -> "Relation":
        """Read two sums of terms such as `2 I(a,b; c | d)` and `H(a | b) / 3`, with `<=`, `>=` or `=` between them."""
        relation, *others = _relations(text)
        if others:
            raise ParseError("this has several comparisons; state one at a time")
        return relation

    @property
    def vertices(self) -> Set:
        """All the variables that the relation mentions."""
        return frozenset().union(*(each for term in self.left + self.right for each in (*term.parts, term.given)))

    def gap(self) -> list[Information]:
        """Return the side that is said to be larger, less the other. Of an identity, the left less the right."""
        larger, smaller = (self.right, self.left) if self.sign == "<=" else (self.left, self.right)
        return [*larger, *(term.times(-1) for term in smaller)]

    def __str__(self) -> str:
        sign = {"<=": "≤", ">=": "≥", "=": "="}[self.sign]
        return f"{spell_informations(self.left)} {sign} {spell_informations(self.right)}"

    def to_latex(self) -> str:
        """Return the relation as LaTeX mathematics."""
        sign = {"<=": r"\leq", ">=": r"\geq", "=": "="}[self.sign]
        return f"{latex_informations(self.left)} {sign} {latex_informations(self.right)}"

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"


def information_of(statement: CI, coefficient: Fraction | int = 1) -> Information:
    """Return I(A;B|C), which is 0 just when A ⊥ B | C."""
    return Information(coefficient, (statement.left, statement.right), statement.given)


def _relations(text: str) -> list[Relation]:
    def number(token: Any) -> Fraction:
        top, _, bottom = token.partition("/")
        if bottom and not int(bottom):
            raise grammar.error_at(text, token.start_pos, "this divides by zero")
        return Fraction(top) / int(bottom or 1) if bottom or "." in top else Fraction(int(top))

    def terms(sum_: Any, outer: Fraction) -> Iterator[Information]:
        for sign, product in zip(sum_.children[::2], sum_.children[1::2], strict=True):
            factor, inner = outer if sign in (None, "+") else -outer, None
            for part in product.children:
                if isinstance(part, str):
                    factor *= number(part)
                elif part.data != "divisor":
                    inner = part
                elif divisor := number(part.children[0]):
                    factor /= divisor
                else:
                    raise grammar.error_at(text, part.children[0].start_pos, "this divides by zero")
            if inner and inner.data == "sum":
                yield from terms(inner, factor)
            elif inner:
                *parts, given = (grammar.labels(each.children, text) if each else () for each in inner.children)
                yield Information(factor, parts, given)
            elif factor:
                yield Information(factor)

    tree: Any = grammar.parse(_RELATION, text, "a relation looks like 'I(a;b|c) <= H(a,c) - H(c)'")
    try:
        sides = [tuple(terms(side, Fraction(1))) for side in tree.children[::2]]
    except RecursionError:
        raise ParseError("the brackets are nested too deeply") from None
    return [Relation(a, str(sign), b) for (a, b), sign in zip(pairwise(sides), tree.children[1::2], strict=True)]


def parse_conditions(text: str) -> list[CI | Relation]:
    """Read independences, Markov chains such as `a -> b -> c`, and relations, between semicolons or line ends."""
    found: list[CI | Relation] = []
    for part in grammar.split_list(text):
        bare = re.sub(QUOTED_NAME, "", part)
        if re.search("->|→", bare):
            tree: Any = grammar.parse(_CHAIN, part, "a Markov chain looks like 'a -> b, c -> d'")
            sets = [frozenset(grammar.labels(each.children, part)) for each in tree.children]
            if len(sets) < 3:
                raise ParseError(f"a Markov chain needs three members to say anything, and {part.strip()!r} has two")
            for i, present in enumerate(sets[1:-1], 1):
                found.append(CI(frozenset().union(*sets[:i]), frozenset().union(*sets[i + 1 :]), present))
        else:
            found += _relations(part) if re.search("[(<>=≤≥⩽⩾]", bare) else [CI.parse(part)]
    return found
