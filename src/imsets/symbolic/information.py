"""What an imset says about a distribution: sums of entropies, and products of densities."""

from collections.abc import Callable
from typing import Any

import sympy

from imsets.graphs.values import ADMG, as_admg
from imsets.runtime.limits import require_items
from imsets.symbolic.expressions import (
    ConditionalEntropy,
    Entropy,
    Expr,
    ImsetLike,
    MutualInformation,
    SetFunction,
    alternating_sum,
    coefficients,
    combination,
)
from imsets.symbolic.mobius import MAX_TERMS
from imsets.symbolic.sets import EMPTY, SetExpr, SetLike, as_set


class Density(SetFunction):
    is_positive = True

    def __new__(cls, subset: SetLike, given: SetLike) -> Any:
        subset = as_set(subset)
        return sympy.S.One if subset == EMPTY else super().__new__(cls, subset, given)

    def _sympystr(self, printer: Any) -> str:
        return f"p({' | '.join(printer._print(part) for part in self.args if part != EMPTY)})"

    def _latex(self, printer: Any) -> str:
        return "p({})".format(r" \mid ".join(f"x_{{{printer._print(part)}}}" for part in self.args if part != EMPTY))


def entropy(subset: SetLike, given: SetLike = ()) -> Expr:
    """Return H_S, the entropy of a margin, as a SymPy expression, or else H(S|T). H_∅ is 0."""
    return Entropy(subset) if (given := as_set(given)) == EMPTY else ConditionalEntropy(subset, given)


def mutual_information(left: SetLike, right: SetLike, given: SetLike = ()) -> Expr:
    """Return I(A;B|C), as one term of a SymPy expression. `doit()` writes it in entropies.

    >>> mutual_information({1}, {2}), mutual_information({1}, {2}).doit()
    (I({1};{2}), H({1}) + H({2}) - H({1,2}))
    """
    return MutualInformation(left, right, given)


def density(subset: SetLike, given: SetLike = ()) -> Expr:
    """Return p(x_S | x_T), a positive density, as a SymPy expression. It is 1 when S is empty."""
    return Density(subset, given)


def pair(imset: ImsetLike, function: Callable[[SetExpr], Expr] = entropy) -> Expr:
    """Return the inner product Σ u(A)·f(A). The function takes a set expression, and is the entropy by default.

    >>> from imsets.symbolic import delta
    >>> pair(delta({1, 2}) - delta({1}) + delta(()))
    -H({1}) + H({1,2})
    """
    return combination(coefficients(imset).items(), function)


def _sides(imset: ImsetLike) -> tuple[Expr, Expr]:
    """Write −⟨H, u⟩ as a difference, with as few minus signs as may be."""
    negative, positive = sympy.sift(coefficients(imset).items(), lambda t: t[1].could_extract_minus_sign(), binary=True)
    return combination(((subset, -value) for subset, value in negative), Entropy), combination(positive, Entropy)


def information_inequality(imset: ImsetLike) -> Any:
    """Return −⟨H, u⟩ ≥ 0. If u is structural, which is not checked here, it holds for all finite entropies.

    >>> from imsets import semi_elementary
    >>> information_inequality(semi_elementary({1}, {2}, {3}))
    H({1,3}) + H({2,3}) >= H({3}) + H({1,2,3})
    """
    return sympy.Ge(*_sides(imset), evaluate=False)


def information_identity(imset: ImsetLike) -> Any:
    """Return ⟨H, u⟩ = 0. If u is structural, it holds just when the distribution obeys all that u represents.

    >>> from imsets import semi_elementary
    >>> information_identity(semi_elementary({1}, {2}))
    Eq(H({1}) + H({2}), H({1,2}))
    """
    return sympy.Eq(*_sides(imset), evaluate=False)


def factorisation(graph: ADMG) -> Any:
    """Return p(x_V) = Π_{heads H} Π_{W⊆H} p(x_W | x_tail(H))^±1, where the exponent is (−1)^|H∖W|.

    This is ⟨log p, u_G⟩ = 0. Every positive density that is Markov to the graph obeys it. In category (i) the
    converse holds too, for finite entropies. If V is itself a head, p(x_V) cancels, and the divisors go to the left.

    >>> factorisation(ADMG.parse("a -> c <- b"))
    Eq(p({a,b,c}), p({a})*p({b})*p({c} | {a,b}))
    """
    heads = as_admg(graph).heads()
    require_items(sum(2 ** len(head.vertices) for head in heads), "factors", "use standard_imset()", MAX_TERMS)
    factors = (
        Density(subset, head.tail) ** sign
        for head in heads
        for subset, sign in coefficients(alternating_sum(head.vertices)).items()
    )
    whole, product = density(graph.vertices), sympy.Mul(*factors)
    if len(graph.vertices) > 1 and product.has(whole):
        product, whole = sympy.fraction(product / whole)
    return sympy.Eq(whole, product, evaluate=False)
