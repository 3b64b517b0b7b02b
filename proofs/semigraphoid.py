"""The semi-graphoid rules and the chain rule are identities between imsets, for all disjoint sets."""

from imsets.runtime.files import print_in_utf8
from imsets.symbolic import counterexample, is_identity, set_symbols, union
from imsets.symbolic import semi_elementary as u


def main() -> None:
    A, B, C, D = set_symbols("A B C D", disjoint=True)

    assert is_identity(u(A, (), C), 0)
    assert is_identity(u(A, B, C), u(B, A, C))
    print("For all disjoint sets, u⟨A,∅|C⟩ = 0 and u⟨A,B|C⟩ = u⟨B,A|C⟩.")

    # Read from left to right this is decomposition with weak union, and from right to left it is contraction.
    # It is also the step that takes the chain rule from n blocks to n + 1.
    assert is_identity(u(A, B | D, C), u(A, B, C | D) + u(A, D, C))
    print("For all disjoint sets, u⟨A,BD|C⟩ = u⟨A,B|CD⟩ + u⟨A,D|C⟩.")

    near_miss = counterexample(u(A, B | D, C), u(A, B, C) + u(A, D, C))
    assert near_miss is not None
    print("With C in place of CD it fails, at", ", ".join(f"{name} = {set(s) or '∅'}" for name, s in near_miss.items()))

    left = sum(u(A, X, Y, evaluate=False) for X, Y in [(B, C), (C, D), (D, B)])
    right = sum(u(A, Y, X, evaluate=False) for X, Y in [(B, C), (C, D), (D, B)])
    assert is_identity(left, right)
    print(f"For all disjoint sets, {left} = {right}.")

    A, C, *blocks = set_symbols("A C B1:21", disjoint=True)
    chain = sum(u(A, block, C | union(blocks[:i])) for i, block in enumerate(blocks))
    assert is_identity(u(A, union(blocks), C), chain)
    print("For all disjoint sets, u⟨A,B1…B20|C⟩ = Σ_i u⟨A,Bi|C B1…B(i−1)⟩.")


if __name__ == "__main__":
    print_in_utf8()
    main()
