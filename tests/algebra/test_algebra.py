import pickle
from fractions import Fraction

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import imsets
from imsets import (
    CI,
    Imset,
    InputError,
    LimitError,
    ParseError,
    delta,
    from_characteristic,
    semi_elementary,
    strategies,
    to_characteristic,
)
from tests import literal


def test_the_dense_order_is_binary():
    u = Imset.from_dense([1, -1, 1, -1, -1, 1, 0, 0, 0, 0, -1, 1, 0, 0, 0, 0], vertices=[1, 2, 3, 4])
    assert u == semi_elementary({1}, {3}) + semi_elementary({1}, {4}, {2})
    assert u.degree() == 2
    assert u.upper_class() == {frozenset({1, 3}), frozenset({1, 2, 4})}
    assert u.lower_class() == {frozenset({3}), frozenset({1, 2}), frozenset({2, 4})}


def test_printing():
    assert str(semi_elementary({1}, {3})) == "δ∅ − δ{1} − δ{3} + δ{1,3}"
    assert str(Imset()) == "0"
    assert (-2 * delta({"x_1", "a"}))._repr_latex_() == r"$-2\delta_{\{a,\mathit{x\_1}\}}$"
    assert "\x1b" not in str(delta({"\x1b[2J"}))


def test_a_sum_keeps_a_declared_order_and_otherwise_takes_the_natural_one():
    assert (delta({"x10"}) + delta({"x2"})).vertices == ("x2", "x10")
    assert (Imset(vertices=["b", "a"]) + delta({"c"})).vertices == ("b", "a", "c")
    assert (delta({"a"}) + Imset(vertices=["b", "a"])).vertices == ("b", "a")


def test_integers_of_any_size_and_type():
    assert (10**50 * delta({1}))[{1}] == 10**50
    assert np.int64(2) * delta([np.int64(1)]) == Imset.from_dense(np.array([0.0, 2.0]))
    assert sum([delta({1}), delta({1})]) == 2 * delta({1})


@given(strategies.imsets(max_vertices=5))
def test_imsets_are_values(u):
    reordered = u.margin([*reversed(u.vertices), "spare"])
    assert reordered == u and hash(reordered) == hash(u)
    for copy in (pickle.loads(pickle.dumps(u)), eval(repr(u), vars(imsets))):
        assert copy == u and copy.vertices == u.vertices
    assert Imset.from_dense(u.to_dense(), u.vertices) == u
    assert not u - u
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        u.bits = {}


@given(strategies.imsets(max_vertices=5))
def test_the_mobius_maps_are_inverse_and_match_their_definitions(u):
    assert to_characteristic(u) == literal.to_characteristic(u)
    assert from_characteristic(u) == literal.from_characteristic(u)
    assert from_characteristic(to_characteristic(u)) == u


@given(strategies.imsets(max_vertices=5))
def test_the_upper_class_is_the_maximal_positive_sets(u):
    positive = [a for a, value in u.items() if value > 0]
    assert u.upper_class() == {a for a in positive if not any(a < b for b in positive)}


@given(strategies.statements())
def test_a_statement_constrains_the_sets_where_its_characteristic_form_is_zero(t):
    c = to_characteristic(t.imset())
    assert t.constrained_sets() == {a for a in literal.subsets(t.vertices) if c[a] == 0}
    assert CI.parse(str(t)) == eval(repr(t), vars(imsets)) == pickle.loads(pickle.dumps(t)) == t
    assert hash(CI(t.right, t.left, t.given)) == hash(t)


def test_statements_as_they_are_pasted():
    assert CI.parse("a ⟂ b ∣ c") == CI.parse("a ⫫ {b} | c") == CI({"a"}, {"b"}, {"c"})
    assert CI.parse("x1 x2 _||_ 3, -4") == CI({"x1", "x2"}, {3, -4})


def test_very_long_integers_print():
    u = 10**5000 * delta({1})
    assert eval(repr(u), vars(imsets)) == u and str(u).endswith("δ{1}")


def test_the_short_notation():
    assert CI.parse("12:3|45") == CI({1, 2}, {3}, {4, 5})
    assert CI({1, 2}, {3}, {4, 5}).to_short() == "12:3|45"
    with pytest.raises(InputError, match="one-character"):
        CI({10}, {3}).to_short()


def test_relabelling():
    assert semi_elementary({1}, {2}, {3}).relabel({1: 3, 3: "c"}) == semi_elementary({3}, {2}, {"c"})
    assert CI({1}, {2}, {3}).relabel({1: 3, 3: "c"}) == CI({3}, {2}, {"c"})


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (lambda: CI({1, 2}, {2}), InputError, r"overlap in \{2\}"),
        (lambda: semi_elementary({1}, {2}, {1}), InputError, r"overlap in \{1\}"),
        (lambda: delta({1}).dot({}), InputError, "no value"),
        (lambda: delta({1}).dot([1, 2, 3]), InputError, "length 2"),
        (lambda: delta("ab"), InputError, "bare 'ab'"),
        (lambda: delta({1.5}), InputError, "int or a str"),
        (lambda: delta({True}), InputError, "int or a str"),
        (lambda: 0.5 * delta({1}), InputError, "must be an integer, not 0.5"),
        (lambda: Imset({(1,): Fraction(1, 2)}), InputError, r"value at \{1\}"),
        (lambda: Imset({(1,): float("nan")}), InputError, "must be an integer"),
        (lambda: Imset({(3,): 1}, vertices=[1, 2]), InputError, "unknown vertex 3"),
        (lambda: Imset([1, -1]), InputError, "from_dense"),
        (lambda: Imset.from_dense([1, 2, 3]), InputError, "power of two, not 3"),
        (lambda: Imset.from_dense([1, 2], vertices=[1, 2]), InputError, "2 vertices"),
        (lambda: Imset.from_dense([1, 2.5]), InputError, "entry 1"),
        (lambda: delta({1, 2}).relabel({1: 2}), InputError, "both be called 2"),
        (lambda: CI.parse("a _||_ b | c | d"), ParseError, "line 1, column 14"),
        (lambda: delta(range(40)).to_dense(), LimitError, "24 vertices"),
        (lambda: to_characteristic(Imset(vertices=range(40))), LimitError, "more than"),
        (lambda: CI(range(20), range(20, 40)).elementary_statements(), LimitError, "more than"),
    ],
)
def test_bad_input(action, error, words):
    with pytest.raises(error, match=words):
        action()


awkward = st.sampled_from([0, -1, 7, "7", "a", "d", "u", "δ", "a b", "a,b}", "∅", "", "x−y", "0x1", "é\n"])


@given(st.dictionaries(st.frozensets(awkward, max_size=3), st.integers(-3, 3) | st.just(-(2**3000)), max_size=4))
def test_an_imset_reads_back(values):
    assert Imset.parse(str(Imset(values))) == Imset(values)


def test_other_ways_to_write_an_imset():
    u = 2 * CI({1}, {2}, {"a"}).imset()
    for text in ("u = 2u⟨1 ⊥ 2 | a⟩", "2*δ{a} - 2 delta{1, a}\n -2d_{2,a}+2δ{1,2,a}", "0δ∅ + 2u<1 _||_ 2|a>"):
        assert Imset.parse(text) == u
    assert Imset.parse("0", vertices=[2, 1]).vertices == (2, 1)
    for text in ("", "δ{a} δ{b}", "1.5δ∅", "u⟨1 ⊥ 1⟩", "3"):
        with pytest.raises(InputError):
            Imset.parse(text)


def test_the_notation_of_the_literature():
    assert {CI.parse(text) for text in ("12|34", "(12|34)", "⟨1,2|34⟩", " 21 | 43 ")} == {CI({1}, {2}, {3, 4})}
    assert CI.parse("ab|") == CI.parse("ab|∅") == CI({"a"}, {"b"})
    for text in ("123|4", "1|2", "11|2"):
        with pytest.raises(InputError):
            CI.parse(text)
