"""The standard imset of the bidirected 5-cycle is structural, and loses just the five marginal independences."""

from imsets import ADMG, CI, Category, certify_represents, classify, standard_imset
from imsets.runtime.files import print_in_utf8

FIVE_CYCLE = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1")


def main() -> None:
    u = standard_imset(FIVE_CYCLE)
    verdict = classify(FIVE_CYCLE)
    verdict.verify()
    assert verdict.category is Category.II

    kept, lost = [], []
    for statement in sorted(FIVE_CYCLE.m_separations()):
        certificate = certify_represents(u, statement)
        certificate.verify()
        (kept if certificate.holds else lost).append(statement)
    assert set(lost) == {CI({v}, {(v + 1) % 5 + 1}) for v in range(1, 6)}

    print(f"u_G = {u}")
    print("It represents", "; ".join(map(str, kept)))
    print("It loses these, each shown by a supermodular function:", "; ".join(map(str, lost)))
    why = verdict.obstruction()
    assert why is not None
    print(f"If {why.distribution}, then ⟨m, u_G⟩ = 0, and yet {why.statement} fails.")


if __name__ == "__main__":
    print_in_utf8()
    main()
