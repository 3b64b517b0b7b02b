"""For u = u⟨A,B|C⟩, 1 − c(S) is 1 if S is a subset of ABC that meets both A and B, and is 0 otherwise.

By definition 1 − c(S) = Σ_X u(X)·[S ⊆ X], which is the value at ∅ of the imset Σ_X u(X)·δ_{S∖X}.
"""

from itertools import product

from imsets.runtime.files import print_in_utf8
from imsets.symbolic import delta, disjoint, is_identity, pair, semi_elementary, set_symbols, to_imset


def main() -> None:
    A, B, C, S = set_symbols("A B C S", assuming=lambda A, B, C, S: disjoint(A, B, C))
    remainders = pair(semi_elementary(A, B, C), lambda X: delta(S - X))
    in_A, in_B, outside = S & A, S & B, S - (A | B | C)
    assert is_identity(remainders, semi_elementary(in_A, in_B, outside))
    print("For all sets, Σ_X u(X)·δ_{S∖X} = u⟨S∩A, S∩B | S∖ABC⟩.")

    # A union is empty just when its parts are, so the value at ∅ depends only on which of the three parts are empty.
    for meets_A, meets_B, leaves_ABC in product([False, True], repeat=3):
        chosen = [vertex for vertex, held in [("a", meets_A), ("b", meets_B), ("other", leaves_ABC)] if held]
        value = to_imset(remainders, {A: {"a"}, B: {"b"}, C: {"c"}, S: chosen})[()]
        assert value == (meets_A and meets_B and not leaves_ABC)
        print(f"  S meets A: {meets_A!s:5}  meets B: {meets_B!s:5}  leaves ABC: {leaves_ABC!s:5}  1 − c(S) = {value}")


if __name__ == "__main__":
    print_in_utf8()
    main()
