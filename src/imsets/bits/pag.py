"""Markov equivalence classes of MAGs: from a MAG to its PAG by Zhang's rules, and back.

The rules are those of Zhang (2008), "On the completeness of orientation rules for causal discovery in the presence of
latent confounders and selection bias". Rules 5 to 7 concern undirected edges, which don't occur here.
"""

from collections.abc import Callable, Iterator, Sequence

from imsets.bits.graph import BitGraph
from imsets.bits.sets import components, image, members, reach

Pairs = list[tuple[int, int]]


class BitPAG:
    """A skeleton with marks, at first all circles. A tail always faces an arrowhead."""

    def __init__(self, adjacent: Sequence[int]) -> None:
        self.n = n = len(adjacent)
        self.adjacent = list(adjacent)
        self.into, self.out = [0] * n, [0] * n  # a *-> b puts a in into[b], and b in out[a]
        self.parents, self.children = [0] * n, [0] * n
        self.circles = list(adjacent)  # a o-* b puts b in circles[a]

    def point(self, a: int, b: int) -> None:
        """Orient a *-> b."""
        self.into[b] |= 1 << a
        self.out[a] |= 1 << b
        self.circles[b] &= ~(1 << a)

    def direct(self, a: int, b: int) -> None:
        """Orient a -> b."""
        self.point(a, b)
        self.parents[b] |= 1 << a
        self.children[a] |= 1 << b
        self.circles[a] &= ~(1 << b)

    def apart(self, v: int) -> int:
        """Return the other vertices that are not adjacent to v, as a negative mask."""
        return ~(self.adjacent[v] | 1 << v)

    def unshielded(self, ends: int) -> list[int]:
        """Return the members of a set that are not adjacent to some other member."""
        return [v for v in members(ends) if ends & self.apart(v)]

    def siblings(self) -> list[int]:
        return [into & out for into, out in zip(self.into, self.out, strict=True)]

    def possible_children(self) -> list[int]:
        return [adjacent & ~into for adjacent, into in zip(self.adjacent, self.into, strict=True)]


def arrows_into(mag: BitGraph) -> list[int]:
    return [parents | siblings for parents, siblings in zip(mag.parents, mag.siblings, strict=True)]


def discriminating(into: Sequence[int], siblings: Sequence[int], parents: int, apart: int) -> Iterator[tuple[int, int]]:
    """Find the discriminating paths d *-> q <-> ... <-> q <-* b *-* c, given c's parents and non-neighbours.

    For each bidirected component of the parents, yield the vertices d, and the other vertices with an arrow into it.
    """
    for colliders in components(siblings, parents):
        ends = image(into, colliders)
        if ends & apart:
            yield ends & apart, ends & ~apart


def pag_of(mag: BitGraph) -> BitPAG:
    """Return the marks on which all the MAGs that are equivalent to this one agree."""
    pag = BitPAG(mag.adjacent)
    for b, into in enumerate(arrows_into(mag)):
        for a in pag.unshielded(into):
            pag.point(a, b)
    orient_as_in(pag, mag)
    return pag


def rounds(pag: BitPAG) -> Iterator[None]:
    """Repeat the body of a loop until it settles no more circles."""
    before = None
    while before != pag.circles:
        before = list(pag.circles)
        yield


def orient_as_in(pag: BitPAG, mag: BitGraph) -> None:
    """Apply all the rules to some of a MAG's marks. Its own order needs few rounds, as orientations flow downwards."""
    orient_arrowheads(pag, mag.order, lambda b, c: not mag.parents[c] >> b & 1)
    _orient_tails(pag, mag)


def orient_arrowheads(
    pag: BitPAG, order: Sequence[int], is_collider: Callable[[int, int], bool | None]
) -> tuple[int, int] | None:
    """Apply rules 1 to 4. `is_collider(b, c)` settles the edge b o-* c at the end of a discriminating path for b.

    If it answers None, stop there and return b and c.
    """
    for _ in rounds(pag):
        for _ in rounds(pag):
            for v in order:
                if pag.circles[v]:
                    _orient_circles_at(pag, v)
        for b, c in _discriminated(pag):
            if (collider := is_collider(b, c)) is None:
                return b, c
            if collider:  # rule 2 supplies the arrowhead on b's other edge
                pag.point(b, c)
                pag.point(c, b)
            else:
                pag.direct(b, c)
    return None


def _orient_circles_at(pag: BitPAG, v: int) -> None:
    """Apply rules 1 to 3 to each edge v o-* w."""
    for w in members(pag.circles[v]):
        if pag.into[v] & pag.apart(w):  # rule 1
            pag.direct(v, w)
        elif (
            pag.children[w] & pag.into[v]  # rule 2
            or pag.out[w] & pag.parents[v]
            or pag.unshielded(pag.into[v] & pag.circles[w])  # rule 3
        ):
            pag.point(w, v)


def _discriminated(pag: BitPAG) -> Iterator[tuple[int, int]]:
    """Yield the last edges b *-* c of discriminating paths for b, where rule 4 has yet to settle them."""
    siblings = pag.siblings()
    for c in range(pag.n):
        if pag.parents[c]:
            for _, ends in discriminating(pag.into, siblings, pag.parents[c], pag.apart(c)):
                for b in members(ends & pag.adjacent[c] & ~pag.parents[c] & ~pag.out[c]):
                    yield b, c


def _orient_tails(pag: BitPAG, mag: BitGraph) -> None:
    """Apply rules 8 to 10 to each edge a o-> c, once all the arrowheads are in place."""
    onward = pag.possible_children()
    reached: dict[tuple[int, int], int] = {}

    def has_tail(a: int, c: int) -> bool:
        if pag.children[a] & pag.parents[c]:  # rule 8
            return True
        leading = 0  # the second vertices of uncovered, potentially directed paths from a to c or to a parent of c
        for b in members(onward[a] & ~(1 << c)):
            if _uncovered_reach(pag, onward, reached, a, b) & (pag.parents[c] | 1 << c):
                leading |= 1 << b
        return bool(leading & pag.apart(c) or pag.unshielded(leading))  # rules 9 and 10

    for _ in rounds(pag):
        for a in reversed(mag.order):
            for c in members(pag.circles[a] & pag.out[a] & mag.children[a]):
                if has_tail(a, c):
                    pag.direct(a, c)


def _uncovered_reach(pag: BitPAG, onward: list[int], reached: dict[tuple[int, int], int], a: int, b: int) -> int:
    """Return the ends of the uncovered, potentially directed paths that start a, b.

    With all the arrowheads in place, such a walk never meets itself: it starts inside a chordal circle component
    and then only descends. So what lies ahead depends on the last edge alone, and `reached` keeps it for each edge.
    """
    stack = [(a, b)]
    while stack:
        previous, last = edge = stack.pop()
        if edge not in reached:
            steps = [(last, v) for v in members(onward[last] & pag.apart(previous))]
            if unknown := [step for step in steps if step not in reached]:
                stack += [edge, *unknown]
            else:
                reached[edge] = 1 << last
                for step in steps:
                    reached[edge] |= reached[step]
    return reached[a, b]


def mag_edges(pag: BitPAG) -> tuple[Pairs, Pairs]:
    """Return the directed and bidirected edges of a member with the fewest arrowheads, a simple one if there is any.

    Each o-> becomes ->, and each component of o-o edges becomes a DAG with no unshielded collider (Zhang's theorem 2).
    A MAG is simple iff the siblings of each vertex form a chain under ancestry. All of a component has the same
    siblings and parents. So one with siblings must become a chain, whose last vertex is an ancestor of whatever lies
    below the component and shares a sibling with it.
    """
    siblings, onward, everything = pag.siblings(), pag.possible_children(), (1 << pag.n) - 1
    linked = [circles & ~out for circles, out in zip(pag.circles, pag.out, strict=True)]
    directed = [(a, b) for a in range(pag.n) for b in members(pag.out[a] & ~pag.into[a])]
    for component in components(linked, everything):
        order: list[int] = []
        if component.bit_count() > 1 and (beside := image(siblings, component)):
            below = image(siblings, beside) & reach(onward, component, everything) & ~component
            ends = (v for v in members(component) if not below & ~reach(onward, pag.out[v] & onward[v], everything))
            order = next(filter(None, (_chain(pag, component, last) for last in ends)), [])
        for a in order or _maximum_cardinality_order(linked, component):
            component ^= 1 << a
            directed += [(a, b) for b in members(linked[a] & component)]
    return directed, [(a, b) for b in range(pag.n) for a in members(siblings[b] & (1 << b) - 1)]


def _chain(pag: BitPAG, component: int, last: int) -> list[int]:
    """Order a component as a path to `last` on which each vertex's earlier neighbours are adjacent, or return [].

    Going backwards, any two candidates have the same neighbours, so there is no need to backtrack.
    """
    order, candidates = [], 1 << last
    while component:
        v = next((v for v in members(candidates) if not pag.unshielded(pag.adjacent[v] & component)), None)
        if v is None:
            return []
        order.append(v)
        component ^= 1 << v
        candidates = pag.adjacent[v] & component
    return order[::-1]


def _maximum_cardinality_order(linked: Sequence[int], component: int) -> list[int]:
    """Take next a vertex with the most earlier neighbours. In a chordal graph, those are adjacent to each other."""
    order, counts = [], {members(component)[0]: 0}
    while counts:
        v = max(counts, key=counts.__getitem__)
        order.append(v)
        del counts[v]
        component ^= 1 << v
        for w in members(linked[v] & component):
            counts[w] = counts.get(w, 0) + 1
    return order


def equivalent_mags(first: BitGraph, pag: BitPAG) -> Iterator[BitGraph]:
    """Yield each MAG of a class once. Changes between a -> b and a <-> b connect them (Zhang and Spirtes 2005)."""
    seen, stack = {frozenset(first.directed)}, [first]  # on one skeleton, the directed edges tell the members apart
    while stack:
        yield (mag := stack.pop())
        for a, b in changeable_marks(mag, pag):
            if (directed := frozenset(mag.directed) ^ {(a, b)}) not in seen:
                seen.add(directed)
                stack.append(with_mark_changed(mag, a, b))


def changeable_marks(mag: BitGraph, pag: BitPAG) -> Iterator[tuple[int, int]]:
    """Yield the edges a *-> b of a member on which the other mark at a gives a member too."""
    into = arrows_into(mag)
    for a in range(mag.n):
        for b in members(pag.circles[a] & ~mag.parents[a]):
            if mag.children[a] & mag.above[b] or mag.parents[a] & ~mag.parents[b] or into[a] & ~into[b] & ~(1 << b):
                continue
            colliders = reach(mag.siblings, 1 << a, mag.parents[b]) ^ 1 << a  # of a path that would discriminate a
            if not image(into, colliders) & ~(mag.adjacent[b] | 1 << b):
                yield a, b


def with_mark_changed(mag: BitGraph, a: int, b: int) -> BitGraph:
    """Turn a -> b into a <-> b, or back."""
    return BitGraph(mag.n, {*mag.directed} ^ {(a, b)}, {*mag.bidirected} ^ {(min(a, b), max(a, b))})
