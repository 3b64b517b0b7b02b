"""Distributions in which each variable is a linear function of uniform symbols. Their entropies are ranks."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from operator import mul
from typing import Any, NamedTuple, Self

import attrs

from imsets.algebra import grammar
from imsets.algebra.distribution import ExactDistribution, Outcome
from imsets.algebra.imset import as_integer
from imsets.algebra.labels import Ground, Vertex, in_words, latex_variable, spell
from imsets.algebra.logarithms import Logarithms
from imsets.algebra.vectors import Vector, echelon, extended, is_prime
from imsets.errors import InputError
from imsets.runtime.limits import require_items

MAX_MODULUS = 2**31

_GRAMMAR = r"""
    start: _forms | "(" _forms ")"
    _forms: form ("," form)*
    form: ZERO | term (_PLUS term)*
    term: [NUMBER "*"?] SYMBOL
    ZERO.2: /0(?![\w*])/
    NUMBER: /[0-9]{1,20}/
    SYMBOL: /[^\W\d]\w*/
    _PLUS: /[+⊕^]/
    %ignore /\s+/
"""


class Notation(NamedTuple):
    """How a code's description writes a vertex, a numbered symbol, the sum of bits, and a formula within a sentence."""

    vertex: Callable[[Vertex], str]
    numbered: str
    exclusive_or: str
    formula: str


PLAIN = Notation(spell, "{}{}", "⊕", "{}")
LATEX = Notation(latex_variable, "{}_{{{}}}", r"\oplus", "${}$")


@attrs.frozen(init=False, repr=False)
class LinearCode(ExactDistribution):
    """Each vertex shows some linear `forms` in independent symbols, which are uniform modulo the prime `modulus`.

    A vertex's value has its forms as digits, the first one lowest. The symbols are chosen anew, so that each is the
    first form that the earlier ones don't determine. Equal distributions in the same digits are then equal values.

    >>> code = LinearCode.of({1: "x", 2: "x", 3: "y", 4: "x + y", 5: "x + y", 6: "y"})
    >>> print(code)
    1 and 2 are a fair bit x, 3 and 6 are a fair bit y, 4 and 5 are x ⊕ y
    >>> code.satisfies("1 _||_ 4"), code.satisfies("1 _||_ 4 | 3")
    (True, False)
    """

    vertices: tuple[Vertex, ...]
    forms: tuple[tuple[Vector, ...], ...]
    """For each vertex its forms, each as the coefficients of the symbols."""
    modulus: int

    def __init__(self, vertices: Iterable[Vertex], forms: Iterable[Iterable[Iterable[int]]], modulus: int = 2) -> None:
        ground, p = Ground(vertices), as_integer(modulus, "the modulus")
        if not (p < MAX_MODULUS and is_prime(p)):
            raise InputError(f"the modulus must be a prime below 2^31, not {p}")
        try:
            shown = [[tuple(as_integer(c, "a coefficient") % p for c in form) for form in own] for own in forms]
        except TypeError:
            raise InputError("each vertex needs a list of forms, such as [[1, 0]]; or use LinearCode.of") from None
        listed = [form for own in shown for form in own]
        if len(shown) != len(ground) or len(set(map(len, listed))) > 1:
            raise InputError(f"expected {len(ground)} lists of forms, with one coefficient in a form for each symbol")
        columns = zip(*echelon(zip(*listed, strict=True), p), strict=True)
        self.__attrs_init__(ground.vertices, tuple(tuple(next(columns, ()) for _ in own) for own in shown), p)

    @classmethod
    def of(cls, forms: Mapping[Any, str], modulus: int = 2) -> Self:
        """Read each vertex's forms from a text such as `x + 2y`, or `x, y` for two, or `0` for a constant."""
        if not isinstance(forms, Mapping):
            raise InputError(f"expected a mapping such as {{1: 'x', 2: 'x + y'}}, not {forms!r}")
        hint = "a variable is written like x + 2y, or x, y for a pair"
        trees: list[Any] = [grammar.parse(_GRAMMAR, text, hint) for text in forms.values()]
        symbols = dict.fromkeys(term.children[1] for tree in trees for term in tree.find_data("term"))

        def vector(form: Any) -> list[int]:
            terms = [term.children for term in form.children]
            return [sum(int(number or 1) for number, name in terms if name == symbol) for symbol in symbols]

        return cls(forms, ([vector(f) for f in tree.children if f.children != ["0"]] for tree in trees), modulus)

    @property
    def dimension(self) -> int:
        """The number of symbols."""
        return next((len(form) for own in self.forms for form in own), 0)

    def rank(self, vertices: Iterable[Vertex]) -> int:
        """Return the entropy of a margin, counted in symbols."""
        chosen = set(vertices)
        shown = (
            form for vertex, own in zip(self.vertices, self.forms, strict=True) if vertex in chosen for form in own
        )
        return len(extended([], shown, self.modulus))

    def exact_entropy(self, vertices: frozenset[Vertex]) -> Logarithms:
        return {self.modulus: Fraction(self.rank(vertices))}

    def _outcome(self, symbols: Sequence[int]) -> Outcome:
        p = self.modulus
        return tuple([sum([sum(map(mul, f, symbols)) % p * p**i for i, f in enumerate(own)]) for own in self.forms])

    def items(self) -> list[tuple[Outcome, Fraction]]:
        require_items(count := self.modulus**self.dimension, "outcomes", "take a margin, or a sample")
        chance = Fraction(1, count)
        return [(x, chance) for x in sorted(map(self._outcome, product(range(self.modulus), repeat=self.dimension)))]

    def margin(self, vertices: Iterable[Vertex]) -> Self:
        kept, own = Ground(vertices).vertices, dict(zip(self.vertices, self.forms, strict=True))
        return type(self)(kept, (own.get(vertex, ()) for vertex in kept), self.modulus)

    def _draw(self, rows: int, generator: random.Random) -> list[Outcome]:
        symbols = range(self.dimension)
        return [self._outcome([generator.randrange(self.modulus) for _ in symbols]) for _ in range(rows)]

    def _symbols(self, notation: Notation) -> list[str]:
        """Name the symbols by letters that no vertex starts with, as far as there are any."""
        k, taken = self.dimension, {str(vertex)[:1].lower() for vertex in self.vertices}
        letters = min(("xyzw", "stuv", "efgh", "ijkl"), key=lambda letters: not taken.isdisjoint(letters))
        return list(letters[:k]) if k <= 4 else [notation.numbered.format(letters[0], i + 1) for i in range(k)]

    def _written(self, own: Sequence[Vector], notation: Notation) -> str:
        plus, symbols = f" {notation.exclusive_or if self.modulus == 2 else '+'} ", self._symbols(notation)
        sums = [plus.join(f"{c if c > 1 else ''}{x}" for c, x in zip(f, symbols, strict=True) if c) or "0" for f in own]
        return f"({', '.join(sums)})" if len(sums) > 1 else sums[0] if sums else "0"

    def describe(self, notation: Notation = PLAIN) -> str:
        """Say what each variable is. The symbols are independent."""
        alike: dict[str, list[Vertex]] = {}
        for vertex, own in zip(self.vertices, self.forms, strict=True):
            alike.setdefault(self._written(own, notation), []).append(vertex)
        math, symbols = notation.formula.format, self._symbols(notation)
        # Bits that are some vertex's whole value can be introduced on the way.
        on_the_way = self.modulus == 2 and all(symbol in alike for symbol in symbols)
        clauses = []
        for written, vertices in alike.items():
            what = "constant" if written == "0" else "a fair bit " * (on_the_way and written in symbols) + math(written)
            names = in_words([math(notation.vertex(vertex)) for vertex in vertices])
            clauses.append(f"{names} {'is' if len(vertices) == 1 else 'are'} {what}")
        text = ", ".join(clauses) or "every variable is constant"
        return text if on_the_way or not symbols else f"{text}, where {in_words([*map(math, symbols)])} {self._law()}"

    def _law(self) -> str:
        if self.modulus == 2:
            return "is a fair bit" if self.dimension == 1 else "are independent fair bits"
        return f"{'is' if self.dimension == 1 else 'are independent and'} uniform modulo {self.modulus}"

    def __str__(self) -> str:
        return self.describe()

    def __repr__(self) -> str:
        forms = [[list(form) for form in own] for own in self.forms]
        return f"LinearCode({list(self.vertices)}, {forms}, modulus={self.modulus})"

    def to_latex(self) -> str:
        own = zip(self.vertices, self.forms, strict=True)
        rows = [f"{LATEX.vertex(vertex)} = {self._written(forms, LATEX)}" for vertex, forms in own]
        if self.dimension:
            rows.append(rf"\text{{where }} {', '.join(self._symbols(LATEX))} \text{{ {self._law()}}}")
        return r"\begin{array}{l} " + r" \\ ".join(rows) + r" \end{array}"
