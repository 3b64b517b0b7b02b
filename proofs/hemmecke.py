"""Hemmecke's imset is structural, and not combinatorial. The imset is from Hemmecke et al. (2008)."""

from imsets import Imset, NotCombinatorial, certify_combinatorial, delta
from imsets.runtime.files import print_in_utf8


def deltas(sets: str) -> Imset:
    """Add δ over sets written as digits: deltas("2 45") is δ{2} + δ{4,5}."""
    return Imset.sum(delta(map(int, digits)) for digits in sets.split())


HEMMECKE = deltas("2 3 4 5 23 45 125 134 1234 1235 1245 1345") - deltas("24 35 124 135") - 2 * deltas("25 34 123 145")


def main() -> None:
    certificate = certify_combinatorial(HEMMECKE)
    assert isinstance(certificate, NotCombinatorial)
    certificate.verify()
    multiplier, terms = certificate.structural.multiplier, certificate.structural.terms
    assert multiplier * HEMMECKE == Imset.sum(term.coefficient * term.statement.imset() for term in terms)

    print(f"u = {HEMMECKE}")
    print(f"u is structural, since {multiplier}u is the sum of:")
    for term in terms:
        print(f"  {term.coefficient} × u⟨{term.statement}⟩")
    print("Each case of a sum for u itself leads to a contradiction, so u is not combinatorial.")


if __name__ == "__main__":
    print_in_utf8()
    main()
