"""The standard imset of the bidirected 6-cycle is not structural: two fair bits pair negatively with it."""

from imsets import ADMG, Category, LinearCode, Obstruction, classify, standard_imset
from imsets.runtime.files import print_in_utf8

SIX_CYCLE = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1")
BITS = LinearCode.of({1: "x", 2: "x", 3: "y", 4: "x + y", 5: "x + y", 6: "y"})


def main() -> None:
    Obstruction(SIX_CYCLE, SIX_CYCLE.vertices, distribution=BITS).verify()
    assert classify(SIX_CYCLE).category is Category.III

    u = standard_imset(SIX_CYCLE)
    print(f"u_G = {u}")
    print(f"Suppose that {BITS}.")
    print("Their multi-information m is supermodular, so ⟨m, v⟩ ≥ 0 for every structural v.")
    print(f"But ⟨m, u_G⟩ = {BITS.pair(u):g} bit.")


if __name__ == "__main__":
    print_in_utf8()
    main()
