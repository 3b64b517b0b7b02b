"""The δ-algebra on SymPy: imsets whose sets and coefficients are symbols, and identities that hold for all of them.

>>> A, B, C, D = set_symbols("A B C D", disjoint=True)
>>> is_identity(semi_elementary(A, B | D, C), semi_elementary(A, B, C | D) + semi_elementary(A, D, C))
True
"""

from imsets.symbolic import simplest  # noqa: F401  (it teaches `sympy.simplify` about sets)
from imsets.symbolic.derivations import derivation
from imsets.symbolic.expressions import alternating_sum, delta, semi_elementary, set_symbols, to_sympy
from imsets.symbolic.identity import counterexample, is_identity
from imsets.symbolic.information import (
    density,
    entropy,
    factorisation,
    information_identity,
    information_inequality,
    mutual_information,
    pair,
)
from imsets.symbolic.lean import to_lean
from imsets.symbolic.mobius import from_characteristic, to_characteristic
from imsets.symbolic.proving import prove
from imsets.symbolic.sets import Assumption, SetExpr, SetSymbol, disjoint, union
from imsets.symbolic.solving import solve_identity
from imsets.symbolic.substitution import substitute, to_imset

__all__ = [
    "Assumption",
    "SetExpr",
    "SetSymbol",
    "alternating_sum",
    "counterexample",
    "delta",
    "density",
    "derivation",
    "disjoint",
    "entropy",
    "factorisation",
    "from_characteristic",
    "information_identity",
    "information_inequality",
    "is_identity",
    "mutual_information",
    "pair",
    "prove",
    "semi_elementary",
    "set_symbols",
    "solve_identity",
    "substitute",
    "to_characteristic",
    "to_imset",
    "to_lean",
    "to_sympy",
    "union",
]
