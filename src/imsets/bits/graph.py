"""An ADMG on the vertices 0..n−1, and the walks on it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush

from imsets.bits import families
from imsets.bits.heads import first_head, next_head
from imsets.bits.sets import image, members, reach
from imsets.runtime.limits import MAX_HEADS, check_time, require_items


class BitGraph:
    """Each list holds one set for each vertex. `order` is the first topological order, and is short on a cycle."""

    def __init__(self, n: int, directed: Iterable[tuple[int, int]], bidirected: Iterable[tuple[int, int]]) -> None:
        self.n = n
        self.everything = (1 << n) - 1
        self.parents, self.children, self.siblings = [0] * n, [0] * n, [0] * n
        self.bidirected = list(bidirected)
        for a, b in self.bidirected:
            self.siblings[a] |= 1 << b
            self.siblings[b] |= 1 << a
        targets: list[list[int]] = [[] for _ in range(n)]
        for a, b in directed:
            self.children[a] |= 1 << b
            self.parents[b] |= 1 << a
            targets[a].append(b)
        self.adjacent = [p | c | s for p, c, s in zip(self.parents, self.children, self.siblings, strict=True)]
        self.order: list[int] = []
        self.directed: list[tuple[int, int]] = []  # in topological order of tails
        waiting = list(self.parents)
        ready = [v for v in range(n) if not waiting[v]]
        while ready:
            a = heappop(ready)
            self.order.append(a)
            for b in targets[a]:
                self.directed.append((a, b))
                waiting[b] ^= 1 << a
                if not waiting[b]:
                    heappush(ready, b)

    @cached_property
    def above(self) -> list[int]:
        """The proper ancestors of each vertex."""
        above = list(self.parents)
        for a, b in self.directed:
            above[b] |= above[a]
        return above

    @cached_property
    def below(self) -> list[int]:
        """The proper descendants of each vertex."""
        below = list(self.children)
        for a, b in reversed(self.directed):
            below[a] |= below[b]
        return below

    @cached_property
    def missing(self) -> int:
        """The family of the non-empty sets that are not parametrizing."""
        return families.missing_sets(self.directed, self.bidirected, families.containing(self.n)) if self.n else 0

    @cached_property
    def separations(self) -> list[int]:
        """The model of the elementary m-separations."""
        has, repeated = families.containing(self.n), families.repeated(self.n)
        return families.separations(self.directed, self.bidirected, self.adjacent, has, repeated) if self.n else []

    def ancestors(self, mask: int) -> int:
        return mask | image(self.above, mask)

    def descendants(self, mask: int) -> int:
        return mask | image(self.below, mask)

    def barren(self, mask: int) -> int:
        return mask & ~image(self.above, mask)

    def district(self, vertex: int, within: int) -> int:
        return reach(self.siblings, 1 << vertex, within)

    def head_in(self, vertex: int, within: int) -> tuple[int, int]:
        """Return the head barren(dis_W(v)) and its tail, for an ancestral set W."""
        district = self.district(vertex, within)
        head = self.barren(district)
        return head, (district | image(self.parents, district)) ^ head

    def is_parametrizing(self, mask: int) -> bool:
        """Say whether a non-empty set is a head together with part of its tail."""
        district = self.district(self.barren(mask).bit_length() - 1, self.ancestors(mask))
        return not mask & ~(district | image(self.parents, district))

    def m_separated(self, left: int, right: int, given: int) -> bool:
        """Follow every walk from `left` on which exactly the colliders are given."""
        entered = 0  # reached through an arrowhead
        rising = new_rising = passing = new_passing = left  # may be left against an arrowhead, and by a tail
        while new_rising | new_passing:
            arrived = (image(self.children, new_passing) | image(self.siblings, new_rising)) & ~entered
            climbed = image(self.parents, new_rising) & ~given
            if (arrived | climbed) & right:
                return False
            entered |= arrived
            new_rising = (climbed | arrived & given) & ~rising
            new_passing = (climbed | arrived & ~given) & ~passing
            rising |= new_rising
            passing |= new_passing
        return True

    def heads_at(self, last: int, within: int) -> Iterator[tuple[int, int, int]]:
        """Yield the head, tail and district of each head that holds `last`, a barren vertex of an ancestral set."""
        stack = first_head(last, within)
        while stack:
            yield next_head(self, stack)

    def heads(self, order: Sequence[int], limit: int = MAX_HEADS) -> list[list[tuple[int, int, int]]]:
        """Return the heads at each vertex of a topological order, as `heads_at` gives them."""
        found, earlier, count = [], 0, 0
        for last in order:
            check_time()
            earlier |= 1 << last
            found.append([head for _, head in zip(range(count, limit + 1), self.heads_at(last, earlier), strict=False)])
            count += len(found[-1])
            require_items(count, "heads", "try an equivalent graph with fewer: graph.to_pag().to_mag()", limit)
        return found

    def mag_edges(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """Return the directed and the bidirected edges of the MAG projection: the parametrizing pairs."""
        directed, beside = [], []
        for v in range(self.n):
            _, tail = self.head_in(v, self.ancestors(1 << v))
            directed += [(parent, v) for parent in members(tail)]
            # The other end of an inducing path descends from a sibling of v's district among its ancestors.
            district = self.district(v, tail)
            beside.append(self.descendants(image(self.siblings, district) & ~district) & ~self.below[v])
        bidirected = [
            (a, b)
            for b in range(self.n)
            for a in members(beside[b] & (1 << b) - 1)
            if beside[a] >> b & 1 and (self.siblings[a] >> b & 1 or self.is_parametrizing(1 << a | 1 << b))
        ]
        return directed, bidirected


def shortest_path(relation: Sequence[int], start: int, ends: int, within: int) -> list[int]:
    """Return a shortest path of one step or more from `start` to a vertex of `ends`, through `within`, or []."""
    layers, seen = [1 << start], 0
    while not (step := image(relation, layers[-1])) & ends:
        layers.append(step & within & ~seen)
        seen |= step
        if not layers[-1]:
            return []
    path = [members(step & ends)[0]]
    for layer in reversed(layers):
        path.append(next(v for v in members(layer) if relation[v] >> path[-1] & 1))
    return path[::-1]
