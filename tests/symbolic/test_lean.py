"""Identities for all sets, exported to Lean."""

import re

import pytest
import sympy

from imsets import ADMG, InputError, LimitError, classify
from imsets import to_lean as certificate_to_lean
from imsets.symbolic import (
    alternating_sum,
    delta,
    disjoint,
    entropy,
    pair,
    semi_elementary,
    set_symbols,
    to_lean,
    union,
)
from imsets.symbolic.sets import SetSymbol
from tests.export.kernel import assert_proved, axioms_in, needs_lean, with_library

u = semi_elementary
A, B, C, D = set_symbols("A B C D", disjoint=True)
X, Y = set_symbols("X Y")
x, y, n = sympy.symbols("x y n")
AWKWARD = '-/ "\n#eval 1 /-'


def short(name, left, right=0, assuming=()):
    return to_lean(left, right, assuming=assuming, standalone=False, namespace=name)


@needs_lean
def test_identities_are_proved():
    odd, c = SetSymbol(AWKWARD), sympy.Symbol(AWKWARD)
    identities = {
        "Zero": (0, 0),
        "Semigraphoid": (u(A, B | D, C), u(A, B, C | D) + u(A, D, C)),
        "Studeny": (
            u(A, B, C | D) + u(C, D, A) + u(C, D, B) + u(A, B),
            u(C, D, A | B) + u(A, B, C) + u(A, B, D) + u(C, D),
        ),
        "Head": (alternating_sum([A, B, C], D), alternating_sum([B, C], D | A) - alternating_sum([B, C], D)),
        "Cases": (delta(X | {1}) + delta(X - {1}), delta(X) + delta(X ^ {1})),
        "Inside": (delta(X | Y), delta(Y), X <= Y),
        "Disjoint": (delta(X - Y), delta(X), disjoint(X, Y)),
        "Coefficients": (
            (x * x - 1) / (x - 1) * delta((A | B) - B) + delta(X) / 2 + 2**n * delta(Y) / y,
            (x + 1) * delta(A) + delta(X | X & Y) / 2 + 2**n / y * delta(Y & (X | Y)),
        ),
        "Entropies": (pair(u(A, B)) + entropy(A & B), entropy(A | B) - entropy(A) - entropy(B)),
        "Labels": (c * delta((odd | {AWKWARD}) - {AWKWARD}), c * delta(odd - {AWKWARD})),
    }
    assert_proved({name: short(name, *identity) for name, identity in identities.items()})


@needs_lean
def test_a_false_identity_is_rejected():
    text = short("Turned", delta(X | Y), delta(Y), X <= Y)
    assert "X ⊆ Y →" in text
    turned = text.replace("X ⊆ Y →", "Y ⊆ X →").replace(".inside (.var 0) (.var 1)", ".inside (.var 1) (.var 0)")
    result = with_library(turned)
    assert "sorryAx" in axioms_in(result.stdout)["Turned.claim"]
    assert all("`decide`" in line for line in result.stdout.splitlines() if ": error" in line), result.stdout


def test_the_claim_is_for_all_sets():
    claim = re.search(r"(?s)theorem claim :(.*?):=", short("Absorbed", delta(X | X & Y), delta(X)))[1]
    assert " ".join(claim.split()).startswith("∀ (X Y : VSet), deltas [")


def test_a_name_stays_in_its_comment():
    odd = SetSymbol(AWKWARD)
    text = short(
        "Labels",
        sympy.Symbol(AWKWARD) * delta(odd | odd & X | {AWKWARD}),
        sympy.Symbol(AWKWARD) * delta(odd | {AWKWARD}),
    )
    mentions = [line for line in text.splitlines() if "#eval" in line]
    assert len(mentions) == 3 and all(line.startswith("-- ") for line in mentions)


def test_a_certificate_is_passed_on():
    verdict = classify(ADMG.parse("1 -> 2"))
    assert to_lean(verdict) == certificate_to_lean(verdict)
    with pytest.raises(InputError, match="by itself"):
        to_lean(verdict, delta(X))


def test_refusals():
    with pytest.raises(InputError, match="no identity: the sides differ for"):
        to_lean(delta(X | Y), delta(Y))
    with pytest.raises(InputError, match="property of a coefficient"):
        to_lean((sympy.sin(x) ** 2 + sympy.cos(x) ** 2) * delta(X), delta(X))
    sets = set_symbols("S1:14")
    with pytest.raises(LimitError, match="Venn regions for Lean"):
        to_lean(delta(union(sets) - sets[0]), delta(union(each - sets[0] for each in sets)))
