"""The decision procedure, against substitution of concrete sets."""

import operator
import random
from collections import Counter
from functools import reduce
from itertools import combinations, product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import imsets
from imsets import InputError, LimitError, UndecidedError
from imsets.symbolic import (
    counterexample,
    delta,
    disjoint,
    entropy,
    is_identity,
    set_symbols,
    solve_identity,
    to_imset,
    union,
)
from imsets.symbolic import semi_elementary as u

A, B, C, D = set_symbols("A B C D", disjoint=True)
X, Y, Z = set_symbols("X Y Z")
x, y = sympy.symbols("x y")


def assert_refuted(left, right, **options):
    assert not is_identity(left, right, **options)
    sets = counterexample(left, right, **options)
    assert to_imset(left, sets) != to_imset(right, sets)
    return sets


def test_the_semigraphoid_identity_and_its_near_misses():
    assert is_identity(u(A, B | D, C), u(A, B, C | D) + u(A, D, C))
    assert counterexample(u(A, B, C), u(B, A, C)) is None
    assert assert_refuted(u(A, B | D, C), u(A, B, C) + u(A, D, C))[C] == frozenset()
    assert_refuted(u(A, B | D, C), u(A, B, C | D) + u(A, D))
    assert_refuted(u(A, B | D, C), u(A, B, C | D) - u(A, D, C))


def test_the_chain_rule_on_fifty_blocks():
    a, *blocks = set_symbols("A B1:51", disjoint=True)
    links = [u(a, union(blocks[: i + 1]) & block, union(blocks[:i]) - a) for i, block in enumerate(blocks)]
    assert is_identity(u(a, union(blocks)), sympy.Add(*links))
    assert_refuted(u(a, union(blocks)), sympy.Add(*links[:20], *links[21:]))


def test_a_concrete_vertex_lies_in_one_region():
    assert is_identity(delta(X | {1}) + delta(X - {1}), delta(X) + delta(X ^ {1}))
    assert_refuted(delta(X | {1, 2}) + delta(X - {1, 2}), delta(X) + delta(X ^ {1, 2}))
    assert_refuted(delta(X | Y) + delta(X - Y), delta(X) + delta(X ^ Y))
    assert is_identity(delta(X | Y) + delta(X - Y), delta(X) + delta(X ^ Y), assuming={"only"} >= Y)
    assert_refuted(delta(X | {1}), delta(X | {"1"}))


def test_many_concrete_vertices_need_not_be_placed_in_every_way():
    many = range(200)
    assert is_identity(delta(X | many), delta((X - many) | many))
    assert is_identity(
        sum(delta(X | {v}) + delta(X - {v}) - delta(X ^ {v}) for v in range(60)),
        60 * delta(X),
    )
    parts = [set(part) for size in range(7) for part in combinations(range(6), size)]
    flipped, reset = sum(delta(X ^ part) for part in parts), sum(delta((X - range(6)) | part) for part in parts)
    assert is_identity(flipped, reset)
    assert_refuted(flipped, reset + delta(X | range(6)) - delta(X | range(5)))


def test_a_difference_that_shows_in_one_placement_only():
    # It is the product of "v is not in X" over the vertices.
    terms = (sympy.Integer(-1) ** size * delta(X | part) for size in range(9) for part in combinations(range(8), size))
    assert assert_refuted(sympy.Add(*terms), 0) == {X: frozenset()}


def test_assumptions():
    assert is_identity(delta(X | Y), delta(Y), assuming=X <= Y)
    assert is_identity(delta(X | Z), delta(Z), assuming=[X <= Y, Y <= Z])
    assert is_identity(delta(X | {1}), delta(X), assuming={1} <= X)
    assert is_identity(delta(X - {1}), delta(X), assuming=disjoint(X, {1}))
    assert is_identity(delta(A), delta(()), assuming=A <= B)
    assert assert_refuted(delta(X), delta(()), assuming={7} >= X) == {X: {7}}
    sets = assert_refuted(delta(X), delta(Y), assuming=[{1} <= X, X <= Y])
    assert {1} <= sets[X] < sets[Y]


def test_contradictions_are_named():
    with pytest.raises(InputError, match=r"at the vertex 1: \{1\} ⊆ X; X ⊆ Y; disjoint\(Y, \{1\}\)$"):
        is_identity(delta(X), delta(X), assuming=[{1} <= X, Z <= X, X <= Y, disjoint(Y, {1})])
    with pytest.raises(InputError, match=r"disjoint\(P, Q\); \{v\} ⊆ P ∩ Q"):
        set_symbols("P Q", disjoint=True, assuming=lambda P, Q: {"v"} <= P & Q)


def test_semi_elementary_names_the_sets_that_may_meet():
    for sets, named in [((X, Y), "X and Y"), ((A, B, B | C), "B and B ∪ C"), (({1}, A), r"\{1\} and A")]:
        with pytest.raises(InputError, match=f"{named} are not known to be disjoint"):
            u(*sets)
    assert is_identity(u(X, Y - X), delta(()) - delta(X) - delta(Y - X) + delta(X | Y))
    assert u(X, Y, assuming=disjoint(X, Y)).has(X | Y)
    P = set_symbols("P", avoiding={1, 2})
    assert to_imset(u({1}, {2}, P), {P: {3}}) == imsets.semi_elementary({1}, {2}, {3})


def test_symbolic_coefficients():
    same = (X - Y) | (X & Y)
    assert is_identity((x + y) ** 2 * delta(X), (x**2 + y**2) * delta(X) + 2 * x * y * delta(same))
    assert is_identity(x / (x + 1) * delta(X) + delta(same) / (x + 1), delta(X))
    assert is_identity(sympy.sin(x) ** 2 * delta(X) + sympy.cos(x) ** 2 * delta(same), delta(X))
    assert not is_identity(x * delta(X), y * delta(X))
    assert not is_identity(2**x * delta(X), (x + 1) * delta(X))
    assert not is_identity(sympy.sqrt(2) * delta(X), delta(X))
    n = sympy.Symbol("n", integer=True)
    with pytest.raises(UndecidedError):  # true, for a reason that SymPy does not know
        is_identity((sympy.floor(n / 2) + sympy.ceiling(n / 2)) * delta(X), n * delta(X))


@pytest.mark.parametrize(
    "bad",
    [
        delta(X) ** 2,
        delta(X) * delta(Y),
        1 / delta(X),
        sympy.exp(delta(X)),
        delta(X) + 1,
        0.5 * delta(X),
        sympy.oo * delta(X),
        entropy(X) * delta(X),
        entropy(X) + delta(X),
        X,
        "delta(X)",
        None,
        delta(X) + delta(set_symbols("X W", disjoint=True)[0]),
    ],
    ids=str,
)
def test_what_is_out_of_scope_is_refused(bad):
    with pytest.raises(InputError):
        is_identity(bad, 0)


@pytest.mark.parametrize(
    "call",
    [
        lambda: X <= Y <= Z,
        lambda: 1 in X,
        lambda: delta("ab"),
        lambda: delta({X, 1}),
        lambda: X | 1,
        lambda: is_identity(0, 0, assuming=[X == Y]),
        lambda: set_symbols(""),
        lambda: set_symbols("P P"),
        lambda: set_symbols("P$"),
        lambda: set_symbols("P", assuming=lambda P: P <= X),
        lambda: set_symbols("P", assuming=[X <= Y]),
    ],
)
def test_slips_get_an_error(call):
    with pytest.raises(InputError):
        call()


def test_too_many_free_symbols():
    free = set_symbols("F:24")
    with pytest.raises(LimitError, match="declare symbols disjoint"):
        is_identity(delta(union(free)), delta(reduce(operator.xor, free)))


def test_entropy_identities_know_that_the_empty_set_has_none():
    assert is_identity(entropy(A & B), 0)
    assert is_identity(entropy(X & {1}) + entropy({1} - X), entropy({1}))
    assert not is_identity(entropy(A | B), entropy(A) + entropy(B))


def test_solving_for_coefficients():
    z = sympy.Symbol("z")
    assert solve_identity(u(A, B | D, C), x * u(A, B, C | D) + y * u(A, D, C)) == {x: 1, y: 1}
    assert solve_identity(u(A, B | D, C), x * u(A, B, C) + y * u(A, D, C)) is None
    assert solve_identity(u(A, B), x * u(A, B) + y * u(B, A), [y]) == {y: 1 - x}
    assert solve_identity(z * u(A, B | C), x * u(A, B) + y * u(A, C, B), [x, y]) == {x: z, y: z}
    assert solve_identity(delta(X) + delta(X ^ {1}), x * delta(X | {1}) + y * delta(X - {1})) == {x: 1, y: 1}
    assert solve_identity(imsets.delta({1}), 2 * x * imsets.delta({1})) == {x: sympy.Rational(1, 2)}
    assert solve_identity(x * delta(X), x * delta(X)) == solve_identity(delta(X), delta(X)) == {}
    assert solve_identity(x * delta(X), x * delta(X) + delta(Y)) is None
    assert solve_identity(delta(X), -sympy.Symbol("k", positive=True) * delta(X)) is None
    with pytest.raises(InputError, match="not linear in x, y"):
        solve_identity(delta(X), x * y * delta(X))


# A recipe is a symbol's number, a concrete set, or (operator, recipe, recipe). Python's own sets evaluate it.
OPERATORS = st.sampled_from([operator.or_, operator.and_, operator.sub, operator.xor])
CONCRETE = st.frozensets(st.sampled_from([1, "a"]))
RECIPES = st.recursive(st.sampled_from([0, 1]) | CONCRETE, lambda s: st.tuples(OPERATORS, s, s), max_leaves=4)
CONDITIONS = st.lists(st.tuples(st.booleans(), RECIPES, RECIPES), max_size=2)


def build(recipe, sets):
    if isinstance(recipe, tuple):
        return recipe[0](build(recipe[1], sets), build(recipe[2], sets))
    return sets[recipe] if isinstance(recipe, int) else recipe


def symbolic(recipe):
    return union([build(recipe, (X, Y))])


def meets(conditions, sets):
    pairs = [(inside, build(a, sets), build(b, sets)) for inside, a, b in conditions]
    return all(a <= b if inside else not a & b for inside, a, b in pairs)


def differs(terms, sets):
    total = Counter()
    for coefficient, recipe in terms:
        total[build(recipe, sets)] += coefficient
    return any(total.values())


# Two concrete vertices, and one more for each region of two symbols, show every case.
EVERY_PAIR = [
    (frozenset(first) | spare_x, frozenset(second) | spare_y)
    for first, second in product([(), (1,), ("a",), (1, "a")], repeat=2)
    for spare in product([(), (10,)], [(), (11,)], [(), (12,)])
    for spare_x, spare_y in [(frozenset(spare[0] + spare[2]), frozenset(spare[1] + spare[2]))]
]


@st.composite
def near_identities(draw):
    """Random terms almost never cancel, so add instances of rules that hold when a set is small, or always."""
    terms = []
    for _ in range(draw(st.integers(1, 2))):
        s, t, k = draw(RECIPES), draw(RECIPES), draw(st.sampled_from([1, -1, 2]))
        join, meet, minus, either = ((op, s, t) for op in (operator.or_, operator.and_, operator.sub, operator.xor))
        rules = [
            [(k, join), (k, minus), (-k, s), (-k, either)],
            [(k, join), (k, meet), (-k, s), (-k, t)],
            [(k, (operator.xor, join, meet)), (-k, either)],
            [(k, s), (-k, t)],
        ]
        terms += draw(st.sampled_from(rules))
    return terms


@settings(max_examples=400)
@given(near_identities(), CONDITIONS)
def test_the_decision_agrees_with_trying_every_case(terms, conditions):
    assuming = [
        symbolic(a) <= symbolic(b) if inside else disjoint(symbolic(a), symbolic(b)) for inside, a, b in conditions
    ]
    expression = sympy.Add(*(coefficient * delta(symbolic(recipe)) for coefficient, recipe in terms))
    allowed = [sets for sets in EVERY_PAIR if meets(conditions, sets)]
    if not allowed:
        with pytest.raises(InputError, match="contradict"):
            is_identity(expression, assuming=assuming)
        return
    found = counterexample(expression, assuming=assuming)
    assert (
        (found is None) == is_identity(expression, assuming=assuming) == (not any(differs(terms, s) for s in allowed))
    )
    if found is not None:
        sets = found.get(X, frozenset()), found.get(Y, frozenset())
        assert meets(conditions, sets)
        assert differs(terms, sets)


@given(RECIPES, st.sampled_from(EVERY_PAIR))
def test_substitution_and_simplify_keep_the_set(recipe, sets):
    expression, values = delta(symbolic(recipe)), dict(zip((X, Y), sets, strict=True))
    assert to_imset(expression, values) == imsets.delta(build(recipe, sets))
    assert is_identity(sympy.simplify(expression), expression)


@pytest.mark.parametrize("seed", range(4))
def test_solving_finds_every_linear_relation_among_sets_that_differ_at_three_vertices(seed):
    parts = [frozenset(part) for size in range(4) for part in combinations([1, 2, 3], size)]
    shapes = random.Random(seed).sample(list(product(parts, parts, parts[:2])), 70)

    def sets(first, second):
        return [(first - dropped) ^ flipped ^ (second & kept) for dropped, flipped, kept in shapes]

    cases = [sets(first, second) for first, second in product(parts, repeat=2)]
    rows = {tuple(int(subset == part) for subset in case) for case in cases for part in parts}
    rank = sympy.Matrix(list(rows)).to_DM().rank()
    weights = sympy.symbols("w:70")
    general = sympy.Add(*(weight * delta(subset) for weight, subset in zip(weights, sets(X, Y), strict=True)))
    solution = solve_identity(general)
    assert len(solution) == rank < 70
    identity = general.xreplace(solution).xreplace({weight: index for index, weight in enumerate(weights)})
    assert is_identity(identity)
    assert_refuted(identity + delta(sets(X, Y)[0]), delta(sets(X, Y)[1]))


def test_solving_decides_the_signs_of_the_unknowns():
    p, q, w = sympy.symbols("p q w", nonnegative=True)
    for a, b in ((q, w), (w, q)):
        assert solve_identity(u(A, B) + 2 * u(A, C), (p + b) * u(A, B) + (b - a) * u(A, C)) is None
        assert solve_identity(u(A, B) + u(A, C), (p + b) * u(A, B) + (b - a) * u(A, C))
    r = sympy.Symbol("r", positive=True)
    assert solve_identity(u(A, B) + u(A, C), (r + w) * u(A, B) + (w - q) * u(A, C)) is None
    assert solve_identity(u(A, B), (r + x) * u(A, B)) == {r: 1 - x}


def test_solving_in_integers_is_right_or_undecided():
    i, j = sympy.symbols("i j", integer=True, nonnegative=True)
    assert solve_identity(7 * u(A, B), (2 * i + 3 * j) * u(A, B)) == {i: (7 - 3 * j) / 2}
    with pytest.raises(UndecidedError, match="just when i = "):
        solve_identity(u(A, B), (2 * i + 3 * j) * u(A, B))


def test_other_symbols_than_the_unknowns_are_parameters():
    n = sympy.Symbol("n")
    assert solve_identity(n * u(A, B), x * n * u(A, B), [x]) == {x: 1}
    assert solve_identity(u(A, B), x / (n + 1) * u(A, B), [x]) == {x: n + 1}
    assert solve_identity(u(A, B) + u(A, C), x * u(A, B) + n * u(A, C), [x]) is None


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: X < Y, "A <= B"),
        (lambda: {1} < Y, "A <= B"),
        (lambda: (X <= Y) & (Y <= Z), "list them"),
        (lambda: X + Y, "for a union"),
        (lambda: ~X, "V - "),
        (lambda: (delta(X) + delta(Y)).subs({X: {1}}), "write substitute"),
        (lambda: delta(X | Z).subs(X, Y), "write substitute"),
        (lambda: X.subs(X, Y), "write substitute"),
        (lambda: delta(X).subs("X", {1}), "write substitute"),
    ],
)
def test_a_slip_gets_the_right_spelling(slip, advice):
    with pytest.raises(InputError, match=advice):
        slip()


def test_equations_as_claims_and_as_assumptions():
    assert is_identity(sympy.Eq(delta(X), delta(X)))
    assert not is_identity(sympy.Eq(delta(X), delta(Y)))
    assert is_identity(sympy.Eq(entropy(X), entropy(Y)), assuming=[sympy.Eq(X, Y)])
    assert is_identity(delta(X | Z), delta(Y), assuming=sympy.Eq(X | Z, Y))
