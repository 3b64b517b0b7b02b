"""The standard imset of the bidirected 6-cycle is not structural: a supermodular function pairs negatively with it."""

from imsets import ADMG, Category, Imset, classify, standard_imset
from imsets.runtime.files import print_in_utf8

SIX_CYCLE = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 6 <-> 1")


def main() -> None:
    verdict = classify(SIX_CYCLE)
    verdict.verify()
    assert verdict.category is Category.III

    u, witness = standard_imset(SIX_CYCLE), verdict.certificate.witness
    m = Imset.from_dense(witness.values, witness.vertices)
    product = u.margin(witness.vertices).dot(m)
    assert product < 0
    print(f"u_G = {u}")
    print(f"m = {m}")
    print(f"m is supermodular, so ⟨m, v⟩ ≥ 0 for every structural v. But ⟨m, u_G⟩ = {product}.")


if __name__ == "__main__":
    print_in_utf8()
    main()
