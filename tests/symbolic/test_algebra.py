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
    assert sympy.Matrix([e]).subs(X, {"E"})[0] == x * (delta({"E"}) + y * delta(Y | {1}))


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
    e = x * u(A, B, C).subs(A, {"a"}) + delta(X ^ {1}) + entropy(X) * density(X, Y)
    for twin in (pickle.loads(pickle.dumps(e)), copy.deepcopy(e)):
        assert twin == e
        assert hash(twin) == hash(e)
        with pytest.raises(InputError):
            twin.subs(B, {"a"})


def test_substituting_sets_gives_an_imset():
    expected = imsets.semi_elementary({1}, {2, 3})
    sets = {A: {1}, B: [2, 3], C: ()}
    assert to_imset(u(A, B, C), sets) == to_imset(u(A, B, C).subs(sets)) == expected
    assert u(A, B, C).subs(A, {1}).subs(B, {2, 3}).subs(zip([C], [()], strict=True)) == expected
    assert to_imset(x * u(A, B, C), sets | {x: 3}, vertices=[3, 2, 1, 0]).vertices == (3, 2, 1, 0)
    for values, fault in [({A: {1}}, "concrete sets for B"), ({A: {1}, B: {2}}, "integer values"), ({x: "1"}, "x")]:
        with pytest.raises(InputError, match=fault):
            to_imset(x * u(A, B), values)


def test_substitution_respects_the_assumptions_in_any_order():
    e = delta(A) + delta(B)
    for clash in (
        lambda: e.subs({A: {1}, B: {1, 2}}),
        lambda: e.subs([(A, {1}), (B, {1, 2})]),
        lambda: e.subs(B, {1, 2}).subs(A, {1}),
        lambda: e.subs(A, B),
        lambda: e.subs({A: X, B: Y}),
        lambda: e.subs(A, X).subs(X, {1}).subs(B, {1}),
        lambda: delta(A).subs({A: {1}, B: {1}}),
    ):
        with pytest.raises(InputError, match="assumed: disjoint"):
            clash()
    P, Q = set_symbols("P Q", assuming=lambda P, Q: [P <= Q, disjoint(Q, {0})])
    with pytest.raises(InputError, match=r"putting P = \{0\} breaks what is assumed: P ⊆ Q; disjoint\(Q, \{0\}\)"):
        delta(P).subs(P, {0})
    rest = (delta(P) + delta(Q)).subs(P, {1}) - delta({1})
    assert is_identity(rest, delta(Q | {1}))
    assert 1 in counterexample(rest, delta(()))[Q]


def test_substituting_expressions():
    assert u(A, B, C).subs({A: C, C: A}, simultaneous=True) == u(C, B, A)
    assert u(A, B, C).subs(C, set()) == u(A, B)
    assert u(A, B, C).subs(B, B | D) == u(A, B | D, C)
    assert is_identity(u(A, B).subs(A, C | {1}), u(C | {1}, B, assuming=disjoint(B, {1})))
    assert is_identity(u(A, B).subs(A, C | {1}).subs(C, {2}).subs(B, {3}), u({1, 2}, {3}))
    assert u(A, B).subs({A: X - Y, B: Y}) == u(X - Y, Y)
    assert delta(X | Y).subs(X, {1}) == delta(Y | {1})
    assert (x * delta(X)).subs({x: entropy(X), X: Y}, simultaneous=True) == entropy(X) * delta(Y)
    assert (delta(X) + delta(X | Y)).subs({delta(X): x, X: {1}}) == x + delta(Y | {1})


def test_other_substitutions_are_sympys_own():
    assert (x + y).subs("x", "y + 1") == 2 * y + 1
    assert (x - y).subs({x: y, y: x}, simultaneous=True) == y - x
    assert (x + y).subs(iter([(x, 1), (y, 2)])) == 3
    with pytest.raises(ValueError, match="single argument"):
        x.subs(x)


@pytest.mark.parametrize("label", ["E", "S", "1", "1-2", "a b", "lambda", "1/0", "print('run')", "", "é\n"])
def test_a_label_is_never_parsed(label, monkeypatch):
    monkeypatch.setattr("sympy.parsing.sympy_parser.parse_expr", lambda *_, **__: pytest.fail("a label was parsed"))
    expected = imsets.semi_elementary({label}, {1})
    assert to_imset(u(A, B).subs({A: {label}, B: {1}})) == expected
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
    factors = factorisation(graph).rhs.as_powers_dict().items()
    logarithm = sum(k * (delta(part.args[0] | part.args[1]) - delta(part.args[1])) for part, k in factors)
    assert is_identity(delta(graph.vertices) - delta(()) - logarithm, standard_imset(graph))
