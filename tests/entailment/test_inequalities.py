"""Inequalities between entropies."""

import random
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from imsets import CI, Information, InputError, LimitError, ProbabilityTable, Relation, UndecidedError
from imsets.algebra.relations import value_of
from imsets.entailment.shannon import Shannon
from imsets.symbolic import entropy, mutual_information, prove, set_symbols
from tests.benchmarks.inequalities import FAMILIES, as_text

ZHANG_YEUNG = "2 I(c;d) <= I(a;b) + I(a;c,d) + 3 I(c;d|a) + I(c;d|b)"
INGLETON = "I(c;d) <= I(a;b) + I(c;d|a) + I(c;d|b)"


@pytest.mark.parametrize(
    ("relation", "conditions", "holds"),
    [
        ("I(a;b|c) <= H(a)", "a _||_ b", True),
        ("I(a;b|c) <= I(a;b)", "", False),
        ("I(a;b|c) <= I(a;b)", "a -> b -> c", True),
        ("I(a;b|c) >= I(a;b)", "I(a;c) = 0", True),
        ("I(a;b;c) = I(a;b) - I(a;b|c)", "", True),
        ("I(a;b;c) >= 0", "", False),
        ("I(a;b|c) = I(a;b)", "a, b _||_ c", True),
        ("H(a,b) = H(a) + H(b)", "", False),
        ("H(a) + H(b) = H(a,b)", "", False),
        ("a _||_ b", "a _||_ b, c", True),
        ("H(key) >= H(message)", "H(message | key, cipher) = 0; message _||_ cipher", True),
        ("H(b) + H(c) >= 3 H(s)", "H(s|a,b) = 0; H(s|b,c) = 0; H(s|c,d) = 0; s:ac; s:ad; s:bd", True),
        ("H(b) + H(c) >= 3.01 H(s)", "H(s|a,b) = 0; H(s|b,c) = 0; H(s|c,d) = 0; s:ac; s:ad; s:bd", False),
        ("H(a) = 0", "2 H(a|b) = 0; H(b) <= 0", True),
        ("H(a) <= 3", "H(a,b) <= 5; H(b|a) >= 2", True),
        ("H(a) <= 2.5", "H(a,b) <= 5; H(b|a) >= 2", False),
        ("H(a) <= H(b)", "1 <= H(b) <= 2; H(a) <= 1", True),
        ("H(a) <= 7", "", False),
        ("I(a;b) / 2 <= 3", "H(c) = 0", False),
        (f"{10**21 + 1} I(a;b|c) <= {10**21} H(a)", "", False),
        (f"{'9' * 300} I(a;b|c) <= H(a) / {'7' * 300}", "", False),
        (f"{' + '.join(f'H({v})' for v in range(70))} <= H({','.join(map(str, range(70)))})", "", False),
        ("1 <= 0", "", False),
        ("0 <= 1", "", True),
        ("H(a) >= 1", "H(a) = 1/2", None),
        (INGLETON, "", False),
        (f"{INGLETON} + 0.0314159265 H(a)", "", False),
        (ZHANG_YEUNG, "", None),
        (ZHANG_YEUNG.replace("a", "a,e").replace("c", "c,f,g"), "", None),
        (f"{ZHANG_YEUNG} + 100000", "", None),
    ],
)
def test_answers(relation, conditions, holds):
    answer = prove(relation, conditions)
    assert answer.holds is holds and (answer.distribution is not None) == (holds is False)
    if holds is False:
        assert (gap := value_of(answer.relation.gap(), answer.distribution)) < 0 or (gap and " = " in relation)


def test_not_of_shannon_type_is_neither_true_nor_false():
    with pytest.raises(UndecidedError, match="not of Shannon type"):
        bool(prove(ZHANG_YEUNG))
    assert isinstance(prove(INGLETON).distribution, ProbabilityTable)


def test_proofs_are_short():
    n = 20
    margins = " + ".join(f"H({','.join(str(v) for v in range(n) if v != i)})" for i in range(n))
    [han] = prove(f"{margins} >= {n - 1} H({','.join(map(str, range(n)))})").expansions
    assert len(han.basic) < n
    [chain] = prove("I(1;30) <= I(9;20)", " -> ".join(map(str, range(1, 31)))).expansions
    assert len(chain.basic) == len(chain.vanishing) == 2


@pytest.mark.parametrize("family", FAMILIES)
def test_the_quick_ways_agree_with_the_whole_program(family, monkeypatch):
    problems = [as_text(*family(random.Random(seed), 5)) for seed in range(5)]
    quick = [prove(*problem).holds for problem in problems]
    monkeypatch.setattr(Shannon, "quickly", lambda *_: None)
    monkeypatch.setattr("imsets.entailment.violations.simplest", lambda *_: iter(()))
    monkeypatch.setattr("imsets.entailment.violations.thoroughly", lambda *_: iter(()))
    assert [prove(*problem).holds for problem in problems] == [holds or None for holds in quick]


sets = st.frozensets(st.sampled_from(["a", "H", 7, -1, "I(x;y)", "b c", "<=", "x'"]), max_size=2)
numbers = st.fractions(-3, 3, max_denominator=4).filter(bool)
terms = st.builds(Information, numbers, st.lists(sets, min_size=1, max_size=3), sets) | st.builds(Information, numbers)
relations = st.builds(
    Relation, st.lists(terms, max_size=2), st.sampled_from(["<=", ">=", "="]), st.lists(terms, max_size=2)
)


@settings(max_examples=60)
@given(relations)
def test_a_relation_reads_back_and_is_decided(relation):
    assert Relation.parse(str(relation)) == relation == prove(str(relation)).relation


def test_the_grammar():
    half = Fraction(1, 2)
    wanted = Relation([Information(half, [{"x1", "x2"}, {"y"}], {3})], "<=", [Information(-2, [{"y"}]), Information(2)])
    for text in (
        "0.5 I(x1 x2; y | 3) ≤ −2(H(y) − 1)",
        "I(x1,x2:y|3)/2 <= -2*H(y) + 2",
        "1/2·I({x1, x2} & y ∣ 3) <= -H(y)*2+2",
    ):
        assert Relation.parse(text) == wanted


@pytest.mark.parametrize(
    ("relation", "conditions", "words"),
    [
        ("I(a,b) >= 0", (), "column 6"),
        ("H(a) < H(b)", (), "strict"),
        ("R <= H(a)", (), "column 1"),
        ("H(a) * H(b) >= 0", (), "column 8"),
        ("H(a) / 0 >= 0", (), "divides by zero"),
        ("__import__('os') >= 0", (), "column 1"),
        ("I(AB;C) >= I(A;C) + I(B;C)", (), "write A,B"),
        ("0 <= H(a) <= 1", (), "one relation"),
        ("", (), "one relation"),
        ("H(a) >= H(b)", "H(c) <= -1", "contradict"),
        ("H(a) >= 0", "a -> b", "three members"),
        ("H(a) >= 0", [7], "expected a relation"),
        ("(" * 2000 + "H(a)" + ")" * 2000 + " >= 0", (), "nested"),
        (entropy({1}) == entropy({2}), (), "evaluate=False"),
        (sympy.Symbol("x") * entropy({1}) >= 0, (), "rational"),
    ],
)
def test_bad_input(relation, conditions, words):
    with pytest.raises(InputError, match=words):
        prove(relation, conditions)


def test_a_large_program_is_refused(monkeypatch):
    monkeypatch.setattr("imsets.entailment.violations.briefly", lambda *_: iter(()))
    with pytest.raises(LimitError, match="12 vertices"):
        prove(ZHANG_YEUNG + "".join(f" + H(x{i})" for i in range(20)))


def test_sympy_relations():
    H, MI = entropy, mutual_information
    A, B, C = set_symbols("A B C")
    assert prove(H(A) + H(B) >= H(A | B) + H(A & B)) and prove(MI(A, B, C) <= H(A, C))
    assert str(prove(H(A | {1}) <= H(A) + H({1})).relation) == "H(1,A) ≤ H(A) + H(1)"
    assert not prove(H(A) <= H(B)) and prove(H(A) <= H(B), assuming=A <= B)
    assert not prove(H(A - B) >= H(A))
    assert prove(sympy.Eq(H(A | B), H(A) + H(B)), sympy.Eq(MI(A, B), 0))
    assert prove(MI(A, C) <= MI(A, B), CI({"A"}, {"C"}, {"B"})) and prove(MI(A, C) <= MI(A, B), "A -> B -> C")
    with pytest.raises(InputError, match="which sets hold the vertex 1"):
        prove(H(A - {1}) <= H(A))
    with pytest.raises(InputError, match="one name"):
        prove(H(A) <= H({"A"}))
