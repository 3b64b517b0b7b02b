"""The exact search that decides whether an imset is combinatorial."""

from functools import cache
from itertools import combinations

from imsets.algebra.imset import Imset
from imsets.algebra.statement import Term
from imsets.bits.models import Elementary
from imsets.bits.sets import members, subsets
from imsets.cone.blocks import Blocks
from imsets.runtime.limits import check_time, require_items

MAX_DEGREE = 2**12
_MEMORY_BITS = 2**32


def elementary_sum(imset: Imset) -> list[Term] | None:
    """Write an imset as a sum of semi-elementary imsets, or return None after trying every way.

    In the form 1 − c, an elementary imset is the indicator of an interval [ab, abC]. The last set with a positive
    count must be the top of an interval, so try each of its pairs. The counts are lanes of one integer, each with
    a guard bit that a negative count would borrow.
    """
    blocks = Blocks.of(imset)
    counts = blocks.counts()
    if any(count < 0 for count in counts.values()):
        return None
    require_items(imset.degree(), "terms in the exhaustive search", "is_structural() has no such limit", MAX_DEGREE)
    size = max(counts.values(), default=0).bit_length() // 8 + 1
    width, sets = 8 * size, 1 << blocks.n
    start = int.from_bytes(b"".join(counts.get(mask, 0).to_bytes(size, "little") for mask in range(sets)), "little")
    guards = int.from_bytes((1 << width - 1).to_bytes(size, "little") * sets, "little")

    @cache
    def interval(pair: int, top: int) -> int:
        return sum(1 << width * (pair | part) for part in subsets(top ^ pair))

    seen: set[int] = set()
    path: list[Elementary] = []
    stack: list[tuple[int, int, list[Elementary]]] = [(start, 0, [])]
    while stack:
        check_time()
        rest, depth, last = stack.pop()
        path[depth:] = last
        if not rest:
            return [blocks.term(path.count(statement), statement) for statement in dict.fromkeys(path)]
        if len(seen) * (width * sets + 1024) > _MEMORY_BITS:
            seen.clear()  # forgetting costs time, and never an answer
            interval.cache_clear()
        top = (rest.bit_length() - 1) // width
        for b, a in combinations(members(top), 2):
            smaller = ((rest | guards) - interval(1 << a | 1 << b, top)) ^ guards
            if not smaller & guards and smaller not in seen:
                seen.add(smaller)
                stack.append((smaller, len(path), [Elementary(a, b, top)]))
    return None
