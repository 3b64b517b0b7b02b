"""Sets as bitmasks."""

from collections.abc import Iterable, Iterator, Sequence


def members(mask: int) -> list[int]:
    """Return the positions of the 1-bits, lowest first."""
    found = []
    while mask:
        last = mask.bit_length() - 1
        found.append(last)
        mask ^= 1 << last
    found.reverse()
    return found


def sets_in(family: int) -> list[int]:
    """Return the sets of a family, in linear time, where `members` would take quadratic time."""
    digits = f"{family:b}"[::-1]
    found, position = [], digits.find("1")
    while position >= 0:
        found.append(position)
        position = digits.find("1", position + 1)
    return found


def mask_of(positions: Iterable[int]) -> int:
    mask = 0
    for position in positions:
        mask |= 1 << position
    return mask


def subsets(mask: int) -> Iterator[int]:
    """Yield the subsets in increasing order, from the empty set to the set itself."""
    subset = 0
    while subset != mask:
        yield subset
        subset = (subset - mask) & mask
    yield mask


def image(relation: Sequence[int], mask: int) -> int:
    """Return the union of `relation[v]` over the members v of the set."""
    union = 0
    while mask:
        last = mask.bit_length() - 1
        union |= relation[last]
        mask ^= 1 << last
    return union


def reach(relation: Sequence[int], start: int, within: int) -> int:
    """Return `start` and all that the relation leads to from it, by steps inside `within`."""
    reached = frontier = start
    while frontier:
        frontier = image(relation, frontier) & within & ~reached
        reached |= frontier
    return reached


def components(relation: Sequence[int], within: int) -> list[int]:
    """Return the components of a symmetric relation inside a set, by their first members."""
    found = []
    while within:
        found.append(reach(relation, within & -within, within))
        within ^= found[-1]
    return found


def maximal(masks: Iterable[int]) -> list[int]:
    """Return the sets that lie inside no other."""
    found: list[int] = []
    holders: dict[int, int] = {}  # for each vertex, the positions in `found` of the sets that hold it
    for mask in sorted(masks, key=int.bit_count, reverse=True):
        vertices = members(mask)
        larger = (1 << len(found)) - 1
        for vertex in vertices:
            larger &= holders.get(vertex, 0)
        if not larger:
            for vertex in vertices:
                holders[vertex] = holders.get(vertex, 0) | 1 << len(found)
            found.append(mask)
    return found


def atoms(masks: Iterable[int], everything: int) -> list[int]:
    """Return the largest blocks of `everything` that none of the sets splits, by their first members."""
    blocks = [everything] if everything else []
    alone = []
    for mask in masks:
        if not blocks:
            break
        parts = [part for block in blocks for part in (block & mask, block & ~mask) if part]
        alone += [part for part in parts if not part & part - 1]
        blocks = [part for part in parts if part & part - 1]
    return sorted(alone + blocks, key=lambda block: block & -block)
