"""The cost of one district: its share of Σ_{heads H} Σ_{W⊆H} (−1)^|H∖W| cost(W ∪ tail(H)).

The district and its parents are numbered anew, so that a set of them is one word whatever the size of the graph.
Then the heads come from `bits.heads`, and the statements that guard against a flattering imset from `pairwise`.
"""

import math

import numpy as np
from numba.extending import register_jitable

import imsets.bits.compiled  # noqa: F401 (teaches numba `sets.image`, and the bit methods of integers)
from imsets.bits.heads import first_head, next_head
from imsets.bits.sets import reach
from imsets.learning.arrays import Integers
from imsets.learning.pairwise import blanket, next_statement
from imsets.learning.search.kernel.costs import Costs, cost, cost_given, recall, remember
from imsets.learning.search.kernel.mag import BACKWARD, BOTH, Mag, VertexSet, add, clear, is_ancestor, new_set, pop
from imsets.learning.structs import Struct, inner, with_lists

register_jitable(forceinline=True)(reach)
for _function in (first_head, next_head, blanket, next_statement):
    register_jitable(_function)

MAX_LOCAL = 62
"""The most vertices in a district of two or more, together with its parents."""
FEW_TERMS, MAX_TERMS = 256, 4096
"""Past the first the pairwise property takes over, where the data allows. Past the second nothing else will do."""


class District(Struct):
    found: VertexSet
    """The members, and after `_number` their other parents too."""
    bits: Integers
    """The members as a row of bits."""
    vertex: Integers
    """The vertex that each local number stands for. The members come first, in a topological order."""
    number: Integers
    parents: Integers
    siblings: Integers
    above: Integers
    below: Integers
    """The relations, as masks of local numbers. Only members count as ancestors."""
    max_head_size: int
    guard: bool
    pairs_suffice: bool


def new_district(n: int, max_head_size: int, guard: bool, pairs_suffice: bool) -> District:
    masks = {name: np.zeros(MAX_LOCAL, np.int64) for name in ("vertex", "parents", "siblings", "above", "below")}
    return District(
        found=new_set(n),
        bits=np.zeros(n // 64 + 1, np.int64),
        number=np.zeros(n, np.int64),
        max_head_size=max_head_size,
        guard=guard,
        pairs_suffice=pairs_suffice,
        **masks,
    )


@inner
def gather(district: District, mag: Mag, v: int) -> int:
    """Find the district of v. Return the key of all that its cost depends on: the edges into it, and some ancestry."""
    found, key, done = district.found, 0, 0
    clear(found)
    add(found, v)
    if not mag.sibling_count[v]:
        return int(mag.signature[v] + mag.keys[BACKWARD, v])
    district.bits[:] = 0
    while done < found.size:
        a = found.members[done]
        done += 1
        district.bits[a >> 6] |= 1 << (a & 63)
        for i in range(mag.degree[a]):
            if mag.edge[a, mag.neighbours[a, i]] == BOTH:
                add(found, mag.neighbours[a, i])
    for a in found.members[: found.size]:
        key += mag.signature[a]
        for i in range(mag.degree[a]):
            parent = mag.neighbours[a, i]
            for word in range(len(district.bits) if mag.edge[a, parent] == BACKWARD else 0):
                above = mag.ancestors[parent, word] & district.bits[word]
                key += (above * mag.keys[BACKWARD, word] ^ above >> 32) * mag.keys[BACKWARD, parent]
    return key


@inner
def _number(district: District, mag: Mag, size: int) -> bool:
    """Write the local graph. Say whether it is small enough, and ancestral."""
    found, number = district.found, district.number
    for v in found.members[:size]:
        number[v] = v  # for now, a rank that puts ancestors first
        for other in found.members[:size]:
            number[v] += is_ancestor(mag, other, v) * mag.n
        for i in range(mag.degree[v]):
            if mag.edge[v, mag.neighbours[v, i]] == BACKWARD:
                add(found, mag.neighbours[v, i])
    if found.size > MAX_LOCAL:
        return False
    for i in range(found.size):
        place = i if i >= size else 0
        for other in found.members[: size if i < size else 0]:
            place += number[other] < number[found.members[i]]
        district.vertex[place] = found.members[i]
    for i in range(found.size):
        number[district.vertex[i]] = i
        district.parents[i] = district.siblings[i] = district.above[i] = district.below[i] = 0
    for i in range(found.size):
        v = district.vertex[i]
        for j in range(min(i, size)):
            if is_ancestor(mag, district.vertex[j], v):
                district.above[i] |= 1 << j
                district.below[j] |= 1 << i
        for other in mag.neighbours[v, : mag.degree[v] if i < size else 0]:
            if mag.edge[v, other] == BACKWARD:
                district.parents[i] |= 1 << number[other]
            elif mag.edge[v, other] == BOTH:
                district.siblings[i] |= 1 << number[other]
        if district.above[i] & district.siblings[i]:
            return False
    return True


@inner
def _cost(district: District, costs: Costs, mask: int) -> float:
    size = 0
    while mask:
        last = mask.bit_length() - 1
        costs.margin[size] = district.vertex[last]
        size, mask = size + 1, mask ^ 1 << last
    return cost(costs, size)


@with_lists
def _heads(district: District, size: int, most_terms: int) -> list[tuple[int, int]]:
    """List the heads and their tails, or nothing if a head is too large or they have too many subsets in all."""
    heads, terms = [(0, 0)] * 0, 0
    for last in range(size):
        stack = first_head(last, (2 << last) - 1)
        while stack:
            head, tail, _ = next_head(district, stack)
            terms += 1 << min(head.bit_count(), 20)
            if terms > most_terms or head.bit_count() > district.max_head_size:
                return heads[:0]
            heads.append((head, tail))
    return heads


@inner
def _head_cost(district: District, costs: Costs, head: int, tail: int) -> float:
    """Return Σ_{W⊆H} (−1)^|H∖W| cost(W ∪ T)."""
    total, part = _cost(district, costs, tail) * (-1) ** head.bit_count(), head
    while part:
        total += _cost(district, costs, part | tail) * (1 - 2 * ((head ^ part).bit_count() & 1))
        part = part - 1 & head
    return float(total)


@inner
def _pairwise_cost(district: District, costs: Costs, size: int) -> float:
    """Return the cost under the pairwise property's imset, which is infinite unless the graph is maximal."""
    total = 0.0
    for last in range(size):
        whole, v = blanket(district, last, (2 << last) - 1), 1 << last
        total += _cost(district, costs, whole) - _cost(district, costs, whole ^ v)
        pending = whole & ~(district.parents[last] | district.siblings[last] | v)
        while pending:
            costs.work += size
            separated, given = next_statement(district, last, whole, pending)
            if not separated:
                return math.inf
            total += _cost(district, costs, given | v) - _cost(district, costs, given)
            total -= _cost(district, costs, given | separated | v) - _cost(district, costs, given | separated)
            pending ^= separated
    return total


@with_lists
def _joint_cost(district: District, mag: Mag, costs: Costs, size: int) -> float:
    if not _number(district, mag, size):
        return math.inf
    unbounded = district.pairs_suffice and district.max_head_size >= size
    heads = _heads(district, size, FEW_TERMS if unbounded else MAX_TERMS)
    costs.work += 2 * len(heads) + size * size // 4
    if not heads:
        return _pairwise_cost(district, costs, size) if unbounded else math.inf
    simple = True
    for head, _ in heads:
        if head.bit_count() == 2 and not head & district.siblings[head.bit_length() - 1]:
            return math.inf  # a parametrizing pair with no edge: the graph is not maximal
        simple &= head.bit_count() <= 2
    total = 0.0
    for head, tail in heads:
        total += _head_cost(district, costs, head, tail)
    return total if simple or not district.guard else max(total, _pairwise_cost(district, costs, size))


@inner
def list_parents(mag: Mag, costs: Costs, v: int) -> int:
    """List the parents of v as the margin, and return their number."""
    size = 0
    for other in mag.neighbours[v, : mag.degree[v]]:
        costs.margin[size] = other
        size += mag.edge[v, other] == BACKWARD
    return size


@inner
def district_cost(district: District, mag: Mag, costs: Costs, key: int) -> float:
    """Return the cost of the district that `gather` found. It is infinite if the search may not have it."""
    size, v = district.found.size, district.found.members[0]
    costs.work += 1 + size
    value = recall(costs.memo, key)
    if math.isnan(value):
        value = (
            _joint_cost(district, mag, costs, size) if size > 1 else cost_given(costs, v, list_parents(mag, costs, v))
        )
        remember(costs.memo, key, value)
        while district.found.size > size:
            pop(district.found)
    return value
