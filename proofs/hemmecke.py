"""Hemmecke's imset is structural, and not combinatorial. The imset is from Hemmecke et al. (2008)."""

from imsets import Imset, delta


def deltas(sets: str) -> Imset:
    """Add δ over sets written as digits: deltas("2 45") is δ{2} + δ{4,5}."""
    return Imset.sum(delta(map(int, digits)) for digits in sets.split())


HEMMECKE = deltas("2 3 4 5 23 45 125 134 1234 1235 1245 1345") - deltas("24 35 124 135") - 2 * deltas("25 34 123 145")
