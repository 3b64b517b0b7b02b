"""What knowledge about causes says about a MAG.

A MAG has a -> b only if a is a cause of b, though perhaps not a direct one: a path through other variables and a hidden
common cause make that edge too. So a forbidden edge may stand, but only beside a longer directed path.
"""

import heapq
from collections.abc import Sequence
from itertools import pairwise, product

import attrs

from imsets.bits.graph import BitGraph
from imsets.bits.pag import BitPAG, changeable_marks, mag_edges, orient_as_in, pag_of, rounds, with_mark_changed
from imsets.bits.sets import image, members, reach

MAX_MEMBERS = 500
"""The most members of a class to try, in search of one that obeys."""


@attrs.frozen(eq=False)
class Constraints:
    """Each sequence has a set of vertices for each vertex b."""

    later: Sequence[int]
    """Those that are no ancestors of b."""
    forbidden: Sequence[int]
    """Those that have no direct effect on b."""
    apart: Sequence[int]
    """Those that are not adjacent to b."""
    required: BitGraph
    """The direct effects that are known."""

    def precedence(self) -> list[tuple[int, int]]:
        """Return pairs whose order is fixed. The rest of the fixed order follows from them."""
        last = image(self.later, self.required.everything)
        tiered = [v for v, later in enumerate(self.later) if later or last >> v & 1]
        tiers = sorted({self.later[v] for v in tiered}, reverse=True)
        steps = pairwise([v for v in tiered if self.later[v] == later] for later in tiers)
        return sorted({*self.required.directed, *(pair for step in steps for pair in product(*step))})

    def broken(self, mag: BitGraph) -> int:
        """Count the rules that a graph breaks."""
        return sum(
            (
                parents & self.forbidden[v] & ~image(mag.above, parents)
                | mag.adjacent[v] & self.apart[v]
                | self.required.parents[v] & ~parents
                | mag.above[v] & self.later[v]
            ).bit_count()
            for v, parents in enumerate(mag.parents)
        )

    def orient(self, pag: BitPAG) -> None:
        """Add the known marks: tails along required paths, and an arrowhead at a wherever a can't cause b."""
        for b in range(pag.n):
            for a in members(pag.adjacent[b] & self.required.above[b]):
                pag.direct(a, b)
        causes = [pag.adjacent[b] & ~(pag.out[b] | self.forbidden[b] | self.later[b]) for b in range(pag.n)]
        for b in range(pag.n):
            if doubtful := pag.adjacent[b] & ~pag.out[b] & ~causes[b]:
                for a in members(doubtful & ~reach(causes, 1 << b, ~self.later[b])):
                    pag.point(b, a)

    def marks(self, mag: BitGraph) -> BitPAG:
        """Return the PAG of a MAG that obeys, with the known marks and those that Zhang's rules derive from them."""
        pag = pag_of(mag)
        for _ in rounds(pag):
            self.orient(pag)
            orient_as_in(pag, mag)
        return pag

    def obedient_member(self, mag: BitGraph) -> BitGraph | None:
        """Look for an equivalent MAG that breaks no rule, by changes of one mark, the most obedient graphs first."""
        pag = pag_of(mag)
        starts = [mag, BitGraph(mag.n, *mag_edges(pag))]
        waiting = sorted((self.broken(start), -place, start) for place, start in enumerate(starts))
        seen = {frozenset(start.directed) for start in starts}
        while waiting and waiting[0][0] and len(seen) < MAX_MEMBERS:
            member = heapq.heappop(waiting)[2]
            for pair in changeable_marks(member, pag):
                if (directed := frozenset(member.directed) ^ {pair}) not in seen:
                    seen.add(directed)
                    changed = with_mark_changed(member, *pair)
                    heapq.heappush(waiting, (self.broken(changed), -len(seen), changed))
        return waiting[0][2] if waiting and not waiting[0][0] else None

    def with_hidden(self, children: Sequence[int]) -> "Constraints":
        """Add hidden vertices with these children. An effect through one of them counts as direct."""
        known, none = self.required.everything, [0] * len(children)
        barred = [image(self.forbidden, below & known) for below in children]
        required = BitGraph(self.required.n + len(children), self.required.directed, ())
        return Constraints([*self.later, *none], [*self.forbidden, *barred], [*self.apart, *none], required)
