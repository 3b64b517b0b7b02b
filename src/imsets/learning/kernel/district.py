"""The score of one district of the MAG.

It depends only on the edges into the district and on the ancestry inside it, so it is cached under their key.
Inside a district a set of members is one word, whatever the size of the graph.
"""

import math
from typing import Any

import numpy as np

from imsets.learning.kernel.entropy import conditional_entropy, entropy, family_score
from imsets.learning.kernel.state import (
    ANCESTOR,
    BACKWARD,
    BOTH,
    MAX_DISTRICT,
    MAX_TERMS,
    MEMBER,
    TARGET,
    Cells,
    State,
    inner,
    lowest_bit,
    recall,
    remember,
)

INVALID = -math.inf


@inner
def is_ancestor(s: State, a: int, b: int) -> bool:
    return bool(s.ancestors[b, a >> 6] >> (a & 63) & 1)


@inner
def gather(s: State, v: int) -> int:
    """List the district of v in `s.district`, and return its size."""
    s.stamp += 1
    s.district[0], s.seen[v] = v, s.stamp
    size, done = 1, 0
    while done < size:
        a = s.district[done]
        done += 1
        for i in range(s.degree[a] if s.siblings[a] else 0):
            b = s.neighbours[a, i]
            if s.edge[a, b] == BOTH and s.seen[b] != s.stamp:
                s.district[size], s.seen[b] = b, s.stamp
                size += 1
    return size


@inner
def district_key(s: State, size: int) -> Any:
    key = np.uint64(0)
    for i in range(size):
        b = s.district[i]
        key ^= s.signature[b]
        for j in range(size):
            if is_ancestor(s, s.district[j], b):
                key ^= s.keys[ANCESTOR, s.district[j]] * s.keys[TARGET, b]
    return key


@inner
def _image(relation: Any, mask: int) -> int:
    union = 0
    while mask:
        union |= relation[lowest_bit(mask)]
        mask &= mask - 1
    return union


@inner
def _count(mask: int) -> int:
    count = 0
    while mask:
        count, mask = count + 1, mask & (mask - 1)
    return count


@inner
def _localise(s: State, size: int) -> bool:
    """Number the members in a topological order, and write their relations as masks. Say if they are ancestral."""
    for i in range(size):
        v = s.district[i]
        s.tail[i] = v
        for j in range(size):
            s.tail[i] += is_ancestor(s, s.district[j], v) * s.n
    for i in range(size):
        place = 0
        for j in range(size):
            place += s.tail[j] < s.tail[i]
        s.sorted[place] = s.district[i]
    for i in range(size):
        s.beside[i] = s.above[i] = s.below[i] = 0
        for j in range(i):
            if s.edge[s.sorted[j], s.sorted[i]] == BOTH:
                s.beside[i] |= 1 << j
                s.beside[j] |= 1 << i
            if is_ancestor(s, s.sorted[j], s.sorted[i]):
                s.above[i] |= 1 << j
                s.below[j] |= 1 << i
        if s.above[i] & s.beside[i]:
            return False
    return True


@inner
def _list_heads(s: State, size: int) -> int:
    """List each head, its district and its last vertex, as `BitGraph.heads_at` does. Return 0 past the limits."""
    count = terms = 0
    for last in range(size):
        s.stack[0, 0], s.stack[0, 1], s.stack[0, 2] = 0, 1 << last, (2 << last) - 1
        depth = 1
        while depth:
            depth -= 1
            district, joining, allowed = s.stack[depth, 0], s.stack[depth, 1], s.stack[depth, 2]
            above = beside = 0
            while joining:
                district |= joining
                above, beside = _image(s.above, district), _image(s.beside, district)
                joining = beside & above & ~district
            members = _count(district & ~above)
            terms += 1 << members
            if members > s.max_head_size or terms > MAX_TERMS:
                return 0
            s.heads[count, 0], s.heads[count, 1], s.heads[count, 2] = district & ~above, district, last
            count += 1
            s.work += 2
            while beside & allowed & ~district:
                v = lowest_bit(beside & allowed & ~district)
                s.stack[depth, 0], s.stack[depth, 1], s.stack[depth, 2] = district, 1 << v, allowed
                depth += 1
                allowed &= ~(1 << v | s.below[v])
    return count


@inner
def _blanket(s: State, district: int, without: int) -> int:
    """List D ∪ pa(D) as the members, leaving out some vertices of D that are nobody's parent. Return their number."""
    s.stamp += 1
    size = 0
    while district:
        i = lowest_bit(district)
        district &= district - 1
        v = s.sorted[i]
        if not without >> i & 1 and s.seen[v] != s.stamp:
            s.members[size], s.seen[v] = v, s.stamp
            size += 1
        for j in range(s.degree[v]):
            parent = s.neighbours[v, j]
            if s.edge[v, parent] == BACKWARD and s.seen[parent] != s.stamp:
                s.members[size], s.seen[parent] = parent, s.stamp
                size += 1
    return size


@inner
def _head_term(s: State, cells: Cells, head: int, tail_size: int) -> float:
    """Return Σ_{W⊆H} (−1)^|H∖W| H(W ∪ T), with the members as T."""
    key, rest = np.uint64(0), head
    while rest:
        key ^= s.keys[TARGET, s.sorted[lowest_bit(rest)]]
        rest &= rest - 1
    for i in range(tail_size):
        key ^= s.keys[MEMBER, s.members[i]]
    total = recall(s, key)
    if not math.isnan(total):
        return total
    total, subset = 0.0, head
    while True:
        size, rest = tail_size, subset
        while rest:
            s.members[size] = s.sorted[lowest_bit(rest)]
            size, rest = size + 1, rest & (rest - 1)
        total += entropy(s, cells, size) * (1 - 2 * (_count(head ^ subset) & 1))
        if not subset:
            return remember(s, key, total)
        subset = (subset - 1) & head


@inner
def _refined_fit(s: State, cells: Cells, heads: int) -> float:
    """Return the district's part of H_V + ⟨m, u⟩ for the refined imset u, as `markov.properties` defines it."""
    total = 0.0
    for h in range(heads):
        district, last = s.heads[h, 1], s.heads[h, 2]
        v, earlier = s.sorted[last], (2 << last) - 1
        total += conditional_entropy(s, cells, v, _blanket(s, district, 1 << last))
        outside = _image(s.beside, district) & earlier & ~district
        if outside:
            first = outside & -outside
            within = earlier & ~(outside | _image(s.below, outside)) | first
            source, grown = 0, district
            while grown != source:
                source = grown
                grown |= _image(s.beside, source) & within
            total -= conditional_entropy(s, cells, v, _blanket(s, source, 1 << last | first))
    return total


@inner
def _score_heads(s: State, cells: Cells, size: int) -> float:
    if size > MAX_DISTRICT or not _localise(s, size):
        return INVALID
    heads = _list_heads(s, size)
    if not heads:
        return INVALID
    fit, cost, simple = 0.0, 0.0, True
    for h in range(heads):
        head, last = s.heads[h, 0], s.heads[h, 2]
        members = _count(head)
        if members == 2 and not head & s.beside[last]:  # a parametrizing pair with no edge: the graph is not maximal
            return INVALID
        simple &= members <= 2
        tail_size = _blanket(s, s.heads[h, 1], head)
        parameters = float(tail_size if members == 1 else members == 2)
        if s.distinct_rows:
            parameters = 1.0
            for i in range(size):
                parameters *= s.levels[s.sorted[i]] - 1 if head >> i & 1 else 1
            for i in range(tail_size):
                parameters *= s.levels[s.members[i]]
        cost += s.price * parameters
        fit += _head_term(s, cells, head, tail_size)
        s.work += 2
    if s.guard and not simple:
        fit = max(fit, _refined_fit(s, cells, heads))
    return float(-2 * s.rows * fit - cost)


@inner
def district_score(s: State, cells: Cells, size: int) -> float:
    """Return the score of the district that `gather` listed, or INVALID if the search may not have it."""
    for i in range(size):
        v = s.district[i]
        for word in range(s.words if s.tiered[v] else 0):
            if s.ancestors[v, word] & s.later[v, word]:
                return INVALID
    key = district_key(s, size)
    s.work += 1 + size
    value = recall(s, key)
    if not math.isnan(value):
        return value
    if size > 1:
        return remember(s, key, _score_heads(s, cells, size))
    v = s.sorted[0] = s.district[0]
    return remember(s, key, family_score(s, cells, v, _blanket(s, size, size)))
