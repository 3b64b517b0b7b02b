"""δ as a SymPy expression, and the algebra on top of it."""

import copy
import pickle
import subprocess
import sys
from fractions import Fraction
from itertools import product
from math import prod

import pytest
import sympy
from hypothesis import given, settings

import imsets
from imsets import ADMG, Imset, InputError, LimitError, standard_imset, strategies
from imsets.symbolic import (
    alternating_sum,
    counterexample,
    delta,
    density,
    disjoint,
    entropy,
    factorisation,
    from_characteristic,
    information_identity,
    information_inequality,
    is_identity,
    pair,
    set_symbols,
    substitute,
    to_characteristic,
    to_imset,
    to_sympy,
)
from imsets.symbolic import semi_elementary as u

A, B, C, D = set_symbols("A B C D", disjoint=True)
X, Y = set_symbols("X Y")
x, y = sympy.symbols("x y")


def test_importing_the_package_does_not_load_sympy():
    subprocess.run([sys.executable, "-c", "import imsets, sys; assert 'sympy' not in sys.modules"], check=True)


def test_sympy_treats_delta_as_a_variable():
    e = x * (delta(X) + y * delta(Y | {1}))
    assert sympy.expand(e) == x * delta(X) + x * y * delta({1} | Y)
    assert sympy.factor(sympy.expand(e)) == e
    assert e.subs({x: 2, y: 0}) == 2 * delta(X)
    assert e.diff(y) == x * delta(Y | {1})
    assert sympy.expand(e).coeff(delta(X)) == x
    assert e.free_symbols == {x, y, X, Y}
    assert e.doit() == e
    assert sympy.solve(x * delta(X) - 2 * delta(X), x) == [2]
    assert substitute(sympy.Matrix([e]), {X: {"E"}})[0] == x * (delta({"E"}) + y * delta(Y | {1}))


def test_simplify_uses_the_laws_of_sets_and_the_assumptions():
    assert sympy.simplify(delta((A | B) - B) - delta(A)) == 0
    assert sympy.simplify(x * delta((X | Y) - (X & Y)) - x * delta(X ^ Y)) == 0
    assert sympy.simplify(delta((X - {1}) | {1, 2})) == delta(X | {1, 2})
    assert sympy.simplify(delta(A & B)) == delta(())
    assert sympy.simplify(delta(X - Y)) == delta(X - Y)
    assert sympy.simplify(sympy.Eq(entropy(A - B), x)) == sympy.simplify(sympy.Eq(entropy(A), x))


def test_printing():
    e = x * delta((X | {1, "a_b"}) - Y)
    assert str(e) == "x*δ((X ∪ {1,a_b}) ∖ Y)"
    assert "δ((X ∪ {1,a_b}) ∖ Y)" in sympy.pretty(e)
    assert sympy.latex(e) == r"x \delta_{(X \cup \{1,\mathit{a\_b}\}) \setminus Y}"
    assert sympy.latex(delta(set_symbols("A1"))) == r"\delta_{A_{1}}"


def test_pickling_keeps_the_assumptions():
    e = x * substitute(u(A, B, C), {A: {"a"}}) + delta(X ^ {1}) + entropy(X) * density(X, Y)
    for twin in (pickle.loads(pickle.dumps(e)), copy.deepcopy(e)):
        assert twin == e
        assert hash(twin) == hash(e)
        with pytest.raises(InputError):
            substitute(twin, {B: {"a"}})


def test_substituting_sets_gives_an_imset():
    expected = imsets.semi_elementary({1}, {2, 3})
    sets = {A: {1}, B: [2, 3], C: ()}
    assert to_imset(u(A, B, C), sets) == to_imset(substitute(u(A, B, C), sets)) == expected
    assert (
        substitute(substitute(substitute(u(A, B, C), {A: {1}}), {B: {2, 3}}), zip([C], [()], strict=True)) == expected
    )
    assert to_imset(x * u(A, B, C), sets | {x: 3}, vertices=[3, 2, 1, 0]).vertices == (3, 2, 1, 0)
    for values, fault in [({A: {1}}, "concrete sets for B"), ({A: {1}, B: {2}}, "integer values"), ({x: "1"}, "x")]:
        with pytest.raises(InputError, match=fault):
            to_imset(x * u(A, B), values)


def test_substitution_respects_the_assumptions_in_any_order():
    e = delta(A) + delta(B)
    for clash in (
        lambda: substitute(e, {A: {1}, B: {1, 2}}),
        lambda: substitute(e, [(A, {1}), (B, {1, 2})]),
        lambda: substitute(substitute(e, {B: {1, 2}}), {A: {1}}),
        lambda: substitute(e, {A: B}),
        lambda: substitute(e, {A: X, B: Y}),
        lambda: substitute(substitute(substitute(e, {A: X}), {X: {1}}), {B: {1}}),
        lambda: substitute(delta(A), {A: {1}, B: {1}}),
    ):
        with pytest.raises(InputError, match="assumed: disjoint"):
            clash()
    P, Q = set_symbols("P Q", assuming=lambda P, Q: [P <= Q, disjoint(Q, {0})])
    with pytest.raises(InputError, match=r"putting P = \{0\} breaks what is assumed: P ⊆ Q; disjoint\(Q, \{0\}\)"):
        substitute(delta(P), {P: {0}})
    rest = substitute(delta(P) + delta(Q), {P: {1}}) - delta({1})
    assert is_identity(rest, delta(Q | {1}))
    assert 1 in counterexample(rest, delta(()))[Q]


def test_substituting_expressions():
    assert substitute(u(A, B, C), {A: C, C: A}) == u(C, B, A)
    assert substitute(u(A, B, C), {C: set()}) == u(A, B)
    assert substitute(u(A, B, C), {B: B | D}) == u(A, B | D, C)
    assert is_identity(substitute(u(A, B), {A: C | {1}}), u(C | {1}, B, assuming=disjoint(B, {1})))
    assert is_identity(substitute(substitute(substitute(u(A, B), {A: C | {1}}), {C: {2}}), {B: {3}}), u({1, 2}, {3}))
    assert substitute(u(A, B), {A: X - Y, B: Y}) == u(X - Y, Y)
    assert substitute(delta(X | Y), {X: {1}}) == delta(Y | {1})
    assert substitute(x * delta(X), {x: entropy(X), X: Y}) == entropy(X) * delta(Y)
    assert substitute(delta(X) + delta(X | Y), {delta(X): x, X: {1}}) == x + delta(Y | {1})


def test_coefficients_are_replaced_at_once_and_never_parsed():
    assert substitute((x - 2 * y) * delta(X), {x: y, y: x}) == (y - 2 * x) * delta(X)
    assert substitute(x * delta(X), {x: Fraction(1, 2)}) == delta(X) / 2
    for values in ({x: "y + 1"}, {"X": {1}}, {X | Y: {1}}, X):
        with pytest.raises(InputError):
            substitute(x * delta(X), values)


def test_importing_leaves_sympy_as_it_was():
    script = """
import sys, sympy
from sympy.core.sympify import converter
def state():
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("sympy")]
    classes = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
    return {(id(owner), key): value for owner in {*modules, *classes} for key, value in vars(owner).items()
            if callable(value)}, dict(converter)
before, converters = state()
import imsets.symbolic
after, converters_after = state()
assert all(after[key] is value for key, value in before.items()) and converters == converters_after
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("label", ["E", "S", "1", "1-2", "a b", "lambda", "1/0", "print('run')", "", "é\n"])
def test_a_label_is_never_parsed(label, monkeypatch):
    sympy.simplify(x * u(A, B))  # its first call loads SymPy's units, which parse their own names
    monkeypatch.setattr("sympy.parsing.sympy_parser.parse_expr", lambda *_, **__: pytest.fail("a label was parsed"))
    expected = imsets.semi_elementary({label}, {1})
    assert to_imset(substitute(u(A, B), {A: {label}, B: {1}})) == expected
    assert to_imset(sympy.simplify(x * u({label}, {1})), {x: 1}) == expected
    assert to_imset(pickle.loads(pickle.dumps(to_sympy(expected)))) == expected


@settings(max_examples=40)
@given(strategies.imsets(max_vertices=4))
def test_conversion_and_inversion_agree_with_the_core(imset):
    assert to_imset(to_sympy(imset)) == imset
    assert to_imset(to_characteristic(imset)) == imsets.to_characteristic(imset)
    scaled = from_characteristic((x + 1) / 2 * imset, imset.vertices)
    assert to_imset(scaled, {x: 5}) == imsets.from_characteristic(3 * imset)
    assert is_identity(to_characteristic(scaled, imset.vertices), (x + 1) / 2 * imset)


def test_inversion_needs_concrete_sets():
    with pytest.raises(InputError, match="concrete sets for X"):
        to_characteristic(delta(X))
    with pytest.raises(LimitError):
        to_characteristic(x * delta(range(40)))


def test_the_alternating_sum():
    assert alternating_sum([A, B], C) == u(A, B, C)
    assert is_identity(alternating_sum([A, B, C], D), u(A, B, C | D) - u(A, B, D))
    assert to_imset(alternating_sum({"a", "b"}, X), {X: {1}}) == imsets.semi_elementary({"a"}, {"b"}, {1})
    with pytest.raises(InputError):
        alternating_sum(A, B)
    with pytest.raises(LimitError):
        alternating_sum(range(30))


def test_entropies():
    H = entropy
    assert pair(u(A, B, C)) == H(C) - H(A | C) - H(B | C) + H(A | B | C)
    assert information_inequality(u(A, B)).args == (H(A) + H(B), H(A | B))
    assert information_identity(x * u(A, B)).args == (x * H(A) + x * H(B), x * H(A | B))
    assert pair(Imset({(1,): 2, (1, 2): -1}), density) == 2 * density({1}) - density({1, 2})


def test_the_factorisation_holds_for_a_distribution_with_a_hidden_cause():
    def joint(a, b, c):  # a -> b <- hidden -> c
        def bit(value, weight):
            return Fraction(weight, 11) if value else 1 - Fraction(weight, 11)

        return sum(bit(a, 3) * bit(h, 4) * bit(b, 1 + 2 * a + 5 * h) * bit(c, 2 + 7 * h) for h in (0, 1))

    def margin(labels):
        return sum(joint(*point) for point in product(*([1] if v in labels else [0, 1] for v in "abc")))

    def value(side):
        factors = ((part.args[0].labels, part.args[1].labels, k) for part, k in side.as_powers_dict().items())
        return prod((margin(subset | given) / margin(given)) ** int(k) for subset, given, k in factors)

    right, wrong = factorisation(ADMG.parse("a -> b <-> c")), factorisation(ADMG.parse("a -> b -> c"))
    assert value(right.lhs) == value(right.rhs) != value(wrong.rhs)


@settings(max_examples=25)
@given(strategies.admgs(max_vertices=5))
def test_the_factorisation_is_the_standard_imset(graph):
    equation = factorisation(graph)
    factors = [(part, k) for part, k in (equation.lhs / equation.rhs).as_powers_dict().items() if part != 1]
    logarithm = sum(k * (delta(part.args[0] | part.args[1]) - delta(part.args[1])) for part, k in factors)
    assert is_identity(logarithm, standard_imset(graph))
    assert len(graph.vertices) == 1 or not equation.lhs.atoms(sympy.Expr) & equation.rhs.atoms(type(density({1})))
