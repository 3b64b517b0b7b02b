"""Möbius inversion with symbolic coefficients, on a concrete ground set."""

from collections.abc import Iterable

import sympy

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Ground, Vertex
from imsets.bits.transforms import expand
from imsets.runtime.limits import require_items
from imsets.symbolic.expressions import Expr, ImsetLike, combination
from imsets.symbolic.substitution import concrete_terms

MAX_TERMS = 2**16


def _on_masks(imset: ImsetLike, vertices: Iterable[Vertex] | None) -> tuple[Ground, dict[int, Expr]]:
    terms = concrete_terms(imset)
    if vertices is None:
        vertices = imset.vertices if isinstance(imset, Imset) else frozenset().union(*terms)
    ground = Ground(vertices)
    return ground, {ground.mask(labels): value for labels, value in terms.items()}


def _transform(values: Iterable[tuple[int, Expr]], sign: int) -> dict[int, Expr]:
    """Transform the integer multiples of each monomial apart, so that SymPy adds nothing until the end."""
    by_monomial: dict[Expr, list[tuple[int, int, int]]] = {}
    for mask, value in values:
        for monomial, number in sympy.expand_mul(value).as_coefficients_dict().items():
            whole, rest = (int(number), monomial) if number.is_Integer else (1, number * monomial)
            by_monomial.setdefault(rest, []).append((mask, 0, whole))
    found: dict[int, list[tuple[int, Expr]]] = {}
    for monomial, terms in by_monomial.items():
        for mask, whole in expand(terms, sign).items():
            found.setdefault(mask, []).append((whole, monomial))
        require_items(len(found), "symbolic terms", "use an Imset, or fewer vertices", MAX_TERMS)
    return {mask: sympy.Add(*(whole * monomial for whole, monomial in terms)) for mask, terms in found.items()}


def to_characteristic(imset: ImsetLike, vertices: Iterable[Vertex] | None = None) -> Expr:
    """Return c(A) = 1 − Σ_{B⊇A} u(B), for the subsets A of `vertices`, which default to those that occur.

    >>> from imsets.symbolic import semi_elementary
    >>> to_characteristic(sympy.Symbol("x") * semi_elementary({1}, {2}))
    (1 - x)*δ{1,2} + δ∅ + δ{1} + δ{2}
    """
    ground, u = _on_masks(imset, vertices)
    c = _transform([((1 << len(ground)) - 1, sympy.S.One), *((mask, -value) for mask, value in u.items())], sign=1)
    return combination((ground.labels(mask), value) for mask, value in c.items())


def from_characteristic(imset: ImsetLike, vertices: Iterable[Vertex] | None = None) -> Expr:
    """Return u(A) = Σ_{B⊇A} (−1)^|B∖A| (1 − c(B)), the inverse of `to_characteristic`.

    >>> from imsets.symbolic import delta
    >>> from_characteristic(delta(()) + sympy.Symbol("x") * delta({1}))
    (1 - x)*δ{1} + (x - 1)*δ∅
    """
    ground, c = _on_masks(imset, vertices)
    u = _transform(((mask, -value) for mask, value in c.items()), sign=-1)
    whole = (1 << len(ground)) - 1
    u[whole] = u.get(whole, 0) + 1
    return combination((ground.labels(mask), value) for mask, value in u.items())
