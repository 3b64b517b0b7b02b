"""How much Lean's kernel can check in a few minutes and a few gigabytes."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations

from imsets.bits.sets import members
from imsets.runtime.limits import require_items

MAX_VERTICES = 2000
MAX_EDGES = 5000
MAX_HEAD_VERTICES = 500
MAX_HEADS = 2000
MAX_HEAD_TERMS = 25_000
MAX_SMALL_SETS = 16_000

MAX_ENTRIES = 10_000
MAX_TERMS = 2500
MAX_STEPS = 2500

MAX_TABLE_VERTICES = 10
MAX_WITNESS_READS = 300_000
MAX_WITNESS_VALUES = 2**28

MAX_VARIABLES = 64
MAX_REGIONS = 4096
MAX_COEFFICIENTS = 1000
MAX_IDENTITY_TERMS = 5000
MAX_CASE_TERMS = 50_000

ADVICE = "verify() checks a certificate without Lean, and is_identity() an identity"


def require(count: int, limit: int, what: str) -> None:
    require_items(count, f"{what} for Lean", ADVICE, limit)


class WitnessWork:
    """What it takes to show that the sparse witnesses of one file are supermodular, as in `Imsets/Sparse.lean`."""

    def __init__(self) -> None:
        self.reads = self.values = 0

    def add(self, coefficients: Mapping[int, int]) -> None:
        """Count one more witness, and raise `LimitError` if that is too much."""
        seen = {vertex for subset in coefficients for vertex in members(subset)}
        self.reads += sum(len(seen) * subset.bit_count() for subset in coefficients)
        require(self.reads, MAX_WITNESS_READS, "readings of a witness's coefficients")
        holding, lowering = Counter[tuple[int, int]](), defaultdict[tuple[int, int], int](int)
        for subset, value in coefficients.items():
            for pair in combinations(members(subset), 2):
                holding[pair] += 1
                lowering[pair] |= subset if value < 0 else 0
        self.values += sum(count << lowering[pair].bit_count() for pair, count in holding.items())
        require(self.values, MAX_WITNESS_VALUES, "values of a witness to add up")
