"""A certificate, an identity or an inequality as a short argument in LaTeX."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

import sympy

from imsets.algebra.certificate import Certificate
from imsets.algebra.labels import Vertex, latex_label
from imsets.bits.sets import members
from imsets.errors import CertificateError, InputError
from imsets.export.latex.arguments import to_page
from imsets.export.latex.typeset import display, formulas, page, require_short
from imsets.symbolic.expressions import (
    ENTROPIC,
    Abbreviation,
    Assumptions,
    Delta,
    Entropy,
    Expr,
    coefficients,
    combination,
    linear_terms,
)
from imsets.symbolic.identity import counterexample
from imsets.symbolic.proving import prove
from imsets.symbolic.sets import EMPTY, Apart, SetExpr, as_assumptions, symbols_in
from imsets.symbolic.venn import Venn, kinds

_LISTED_CASES = 8


def derivation(proved: Any, *, assuming: Assumptions = (), standalone: bool = True) -> str:
    r"""Return a claim and its proof in LaTeX: a whole document, or paragraphs that need `amsmath`.

    It takes a certificate, which it verifies; an `Eq` that is an identity for all sets, under `assuming`; or an
    inequality for `prove`.

    >>> from imsets import certify_structural, semi_elementary
    >>> print(derivation(certify_structural(semi_elementary({1}, {2})), standalone=False))
    \noindent\textbf{Claim.} The imset $u$ is combinatorial.
    ...
    $u = u_{\langle 1 \perp\!\!\!\perp 2 \rangle}$.
    ...
    """
    if isinstance(proved, sympy.Equality):
        return _Identity(proved, assuming).page(standalone)
    if proved is sympy.true or proved is True:
        raise InputError("both sides have one form, so the equation was evaluated; state its terms with evaluate=False")
    if isinstance(proved, str | sympy.Rel):
        proved = prove(proved, assuming=assuming)
    if not isinstance(proved, Certificate):
        raise InputError(f"expected a certificate, a SymPy equation or an inequality, not {proved!r}")
    return to_page(proved, standalone=standalone)


class _Identity:
    """Write each abbreviation out, say which sets are equal, and compare the two sides."""

    def __init__(self, equation: Any, assuming: Assumptions) -> None:
        assumptions = as_assumptions(assuming)
        if (sets := counterexample(equation, assuming=assumptions)) is not None:
            example = ", ".join(f"{symbol} = {sympy.sstr(set(value) or EMPTY)}" for symbol, value in sets.items())
            raise CertificateError(f"the two sides differ{' at ' * bool(sets)}{example}, so there is no proof to write")
        self.equation, self.kind = equation, Entropy if equation.has(*ENTROPIC) else Delta
        self.sides = [coefficients(side, self.kind) for side in equation.args]
        # The simplest way to write a set comes first, and stands for the others.
        self.sets = sorted({EMPTY, *self.sides[0], *self.sides[1]}, key=lambda s: (len(s.leaves), len(str(s)), str(s)))
        require_short(len(self.sets))
        self.venn = Venn.of(self.sets, assumptions)

    def page(self, standalone: bool) -> str:
        return page(f"{self._scope()}\n{display(sympy.latex(self.equation))}", self._proof(), standalone)

    def _scope(self) -> str:
        symbols = sorted({symbol.declared for symbol in symbols_in(self.sets)}, key=lambda symbol: symbol.sort_key())
        all_apart = [
            each
            for each in self.venn.assumptions
            if isinstance(each, Apart) and set(symbols) <= set(each.args) and all(part.is_symbol for part in each.args)
        ]
        others = [sympy.latex(each) for each in self.venn.assumptions if each not in all_apart]
        named = f"{'pairwise disjoint ' * bool(all_apart and symbols[1:])}sets {formulas(map(sympy.latex, symbols))}"
        return f"For all {named}{' with ' * bool(others)}{formulas(others)}," if symbols else "We have"

    def _proof(self) -> Iterator[str]:
        terms = (term for side in self.equation.args for term, _ in linear_terms(side, self.kind))
        if names := list(dict.fromkeys(term for term in terms if isinstance(term, Abbreviation))):
            yield from (
                "By definition,",
                display(*(f"{sympy.latex(name)} = {self._sum(name.summands())}" for name in names)),
            )
        kind = kinds([*self.sets, *self.venn.assumptions])
        holding = {vertex: self.venn.holding(self.sets, like) for vertex, like in kind.items()}
        if comparison := list(self._compared(list(zip(*holding.values(), strict=True)))):
            yield from comparison
            return
        vertices = [vertex for vertex in kind if vertex is not None]
        regions = [members(self.venn.regions(vertex)) for vertex in vertices]
        yield f"Split into cases by the sets that hold {formulas(map(latex_label, vertices))}."
        if (count := prod(map(len, regions))) > _LISTED_CASES:
            yield f"In each of the {count} cases, a finite check shows that the coefficients of equal sets cancel."
            return
        yield r"\begin{enumerate}"
        for case in product(*regions):
            placed = list(zip(vertices, case, strict=True))
            rows = [holding[None], *([held >> region & 1 for held in holding[vertex]] for vertex, region in placed)]
            yield rf"\item Let {formulas(self._membership(placed))}."
            yield from self._compared(list(zip(*rows, strict=True)))
        yield r"\end{enumerate}"

    def _membership(self, placed: Sequence[tuple[Vertex, int]]) -> Iterator[str]:
        for (vertex, region), symbol in product(placed, self.venn.symbols):
            sign = r"\in" if symbol in self.venn.holders(vertex, region) else r"\notin"
            yield f"{latex_label(vertex)} {sign} {sympy.latex(symbol)}"

    def _compared(self, keys: Sequence[object]) -> Iterator[str]:
        """Take the sets with equal keys to be equal. Yield nothing if the sides then still differ."""
        first: dict[object, SetExpr] = {}
        same = {subset: first.setdefault(key, subset) for subset, key in zip(self.sets, keys, strict=True)}
        left, right = (
            coefficients(combination(((same[s], c) for s, c in side.items()), self.kind), self.kind)
            for side in self.sides
        )
        if all(sympy.simplify(left.get(subset, 0) - right.get(subset, 0)) == 0 for subset in {*left, *right}):
            if equal := [
                f"{sympy.latex(subset)} = {sympy.latex(other)}" for subset, other in same.items() if subset != other
            ]:
                yield from ("As sets,", display(*equal))
            yield from (
                "So both sides come to",
                display(self._sum([(subset, left[subset]) for subset in self.sets if subset in left])),
            )

    def _sum(self, terms: Sequence[tuple[SetExpr, Expr | int]]) -> str:
        """Keep the terms in their order, which SymPy's own sum would not."""
        kept = [term for subset, c in terms if (term := c * self.kind(subset)) != 0]
        return str(sympy.latex(sympy.Add(*kept, evaluate=False), order="none")) if kept else "0"
