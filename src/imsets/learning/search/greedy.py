"""The greedy search over PAGs of Hu and Evans.

A class is fixed by its skeleton, its unshielded colliders and the ends of its discriminating paths. A move sketches
new values for those, taking the invariant marks from the current PAG. The orientation rules complete the sketch to a
MAG, which is scored.

Single moves get stuck when an early guess points edges out of a vertex that has many parents. So the search first
keeps to DAGs, and at a dead end it tries making every triple at a vertex a collider, and climbing from there.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import combinations, islice, product
from typing import NamedTuple

import attrs

from imsets.bits.graph import BitGraph
from imsets.bits.models import imset_of
from imsets.bits.pag import BitPAG, mag_edges, orient_arrowheads, pag_of
from imsets.bits.sets import image, mask_of, members
from imsets.learning.margins import interaction
from imsets.learning.search.problem import WORTH_TRYING, Problem, Progress, part_of
from imsets.markov.properties import refined_triples
from imsets.runtime.limits import require_vertices

MAX_GREEDY_VARIABLES = 100
MAX_BRANCHES = 4096
"""The most sketches for one edge, and the most combinations of swaps for each t."""
MAX_COMPLETIONS = 16
"""The most ways to settle one sketch's new discriminating paths, which double with each path."""

Triple = tuple[int, int]
"""The vertices b and c at the end of a discriminating path for b."""


class Sketch(NamedTuple):
    adjacent: tuple[int, ...]
    into: tuple[int, ...]
    """The arrowheads at each vertex. Only those that make unshielded colliders count."""
    ends: frozenset[tuple[Triple, bool]]
    """Whether b is a collider, for the discriminating paths that are already settled."""

    def toggle_edge(self, a: int, b: int) -> "Sketch":
        adjacent = list(self.adjacent)
        adjacent[a] ^= 1 << b
        adjacent[b] ^= 1 << a
        return Sketch(tuple(adjacent), tuple(x & y for x, y in zip(self.into, adjacent, strict=True)), self.ends)

    def toggle_arrows(self, changes: Iterable[tuple[int, int]]) -> "Sketch":
        """Each change is a vertex, and the neighbours whose edges gain or lose an arrowhead at it."""
        into = list(self.into)
        for v, others in changes:
            into[v] ^= others
        return self._replace(into=tuple(into))


class Candidate(NamedTuple):
    score: float
    mag: BitGraph
    ends: frozenset[tuple[Triple, bool]]

    def sketch(self) -> tuple[BitPAG, Sketch]:
        pag = pag_of(self.mag)
        return pag, Sketch(tuple(pag.adjacent), tuple(pag.into), self.ends)


def _edges(mag: BitGraph) -> list[tuple[int, int]]:
    return mag.directed + mag.bidirected


def _small_subsets(mask: int, size: int) -> Iterator[int]:
    return (mask_of(part) for count in range(size + 1) for part in combinations(members(mask), count))


def _additions(pag: BitPAG, base: Sketch, a: int, b: int, t: int) -> Iterator[Sketch]:
    """Branch on the new unshielded triples at each end: none is a collider, or those with an arrowhead there are."""

    def choices(v: int, other: int) -> list[tuple[int, int]]:
        new = pag.adjacent[v] & pag.apart(other)
        parts = _small_subsets(new & pag.circles[v], t + 1)
        return [(v, 0), *((v, part | 1 << other) for part in parts if part or new & pag.into[v])]

    return map(base.toggle_edge(a, b).toggle_arrows, product(choices(a, b), choices(b, a)))


def _removals(pag: BitPAG, base: Sketch, a: int, b: int, t: int) -> Iterator[Sketch]:
    """Branch on the triples that lose their shield, where the invariant marks leave a choice."""
    ends = 1 << a | 1 << b
    open_ = mask_of(v for v in members(pag.adjacent[a] & pag.adjacent[b]) if pag.circles[v] & ends)
    for colliders in _small_subsets(open_, t + 1):
        yield base.toggle_edge(a, b).toggle_arrows((v, ends & ~pag.into[v]) for v in members(colliders))


def _swaps(pag: BitPAG, vertices: int) -> list[tuple[int, int]]:
    """List the changes of arrowheads that swap an unshielded collider with a non-collider."""
    found = []
    for v in members(vertices):
        for a, c in combinations(members(pag.adjacent[v]), 2):
            if pag.apart(a) >> c & 1:
                ends = 1 << a | 1 << c
                found += [(v, ends & ~pag.into[v])] if ends & ~pag.into[v] else [(v, 1 << a), (v, 1 << c), (v, ends)]
    return list(dict.fromkeys(found))


class _Search:
    def __init__(self, problem: Problem, t: int) -> None:
        self.problem, self.t = problem, t
        self.max_head_size = 1
        self.tried: set[tuple[int, ...]] = set()
        self.cost, self.entropy = cache(problem.margins.cost), cache(problem.margins.entropy)
        self.head_cost = cache(partial(interaction, self.cost))

    def completions(self, sketch: Sketch) -> Iterator[Candidate]:
        """Apply the orientation rules, and take both ways at each new discriminating path."""
        pag, known, settled, used = BitPAG(sketch.adjacent), self.problem.constraints, dict(sketch.ends), []
        for b, into in enumerate(sketch.into):
            for a in pag.unshielded(into) if into & (into - 1) else ():
                pag.point(a, b)
        if known:
            known.orient(pag)

        def is_collider(b: int, c: int) -> bool | None:
            answer = settled.get((b, c)) if self.max_head_size > 1 else False  # a collider there has a bidirected edge
            if answer is not None:
                used.append(((b, c), answer))
            return answer

        if end := orient_arrowheads(pag, range(pag.n), is_collider):
            for collider in (False, True):
                yield from self.completions(sketch._replace(ends=sketch.ends | {(end, collider)}))
            return
        if self.max_head_size == 1 and any(pag.siblings()):
            return
        mag = BitGraph(pag.n, *mag_edges(pag))
        yield Candidate(self.score(mag), mag, frozenset(used))

    def score(self, mag: BitGraph) -> float:
        """Return the guarded score, or −∞ unless the graph is a MAG that the search may have."""
        problem = self.problem
        if len(mag.order) < mag.n or any(mag.above[a] >> b & 1 or mag.above[b] >> a & 1 for a, b in mag.bidirected):
            return -math.inf
        if problem.constraints and problem.constraints.broken(mag):
            return -math.inf
        heads, earlier = [], 0
        for last in mag.order:
            earlier |= 1 << last
            for head, tail, _ in mag.heads_at(last, earlier):
                size = head.bit_count()
                if size > self.max_head_size or (size == 2 and not head & mag.siblings[last]):
                    return -math.inf
                heads.append((head, tail))
        value = -math.fsum(self.head_cost(head, tail) for head, tail in heads)
        if problem.guard and self.max_head_size > 2 and any(head.bit_count() > 2 for head, _ in heads):
            refined = imset_of((1, triple) for triple in refined_triples(mag, mag.order))
            return min(value, math.fsum(c * self.cost(mask) for mask, c in refined.items()) - self.cost(mag.everything))
        return value

    def promise(self, mag: BitGraph, a: int, b: int) -> float:
        """Return 2N·I(a; b | their parents), a cheap sign of what an edge between them could gain."""
        return (
            -2 * self.problem.margins.rows * interaction(self.entropy, 1 << a | 1 << b, mag.parents[a] | mag.parents[b])
        )

    def additions(self, pag: BitPAG, base: Sketch, mag: BitGraph, near: int) -> Iterator[list[Sketch]]:
        """Yield the ways to add an edge at some vertices, for two pairs at a time, the most promising first."""
        problem = self.problem
        apart = problem.constraints.apart if problem.constraints else [0] * mag.n
        pairs = ((a, b) for a, b in combinations(range(mag.n), 2) if not (mag.adjacent[a] | apart[a]) >> b & 1)
        promises = {(a, b): self.promise(mag, a, b) for a, b in pairs if (1 << a | 1 << b) & near}
        gaps = [pair for pair, promise in promises.items() if promise > problem.price * WORTH_TRYING]
        gaps.sort(key=lambda pair: -round(promises[pair] / (100 * problem.tolerance)))
        for start in range(0, len(gaps), 2):
            sketches = (_additions(pag, base, a, b, self.t) for a, b in gaps[start : start + 2])
            yield [sketch for branches in sketches for sketch in islice(branches, MAX_BRANCHES)]

    def removals(self, pag: BitPAG, base: Sketch, edges: Iterable[tuple[int, int]]) -> list[Sketch]:
        return [sketch for a, b in edges for sketch in islice(_removals(pag, base, a, b, self.t), MAX_BRANCHES)]

    def moves(self, current: Candidate, changed: int) -> Iterator[list[Sketch]]:
        """Yield every move from a class, in batches, starting where the last move changed the skeleton."""
        pag, base = current.sketch()
        everything = current.mag.everything

        def repairs(near: int) -> list[Sketch]:
            edges = [(a, b) for a, b in _edges(current.mag) if (1 << a | 1 << b) & near]
            turns = [[(a, 1 << b), (b, 1 << a)] for a, b in edges if (pag.into[a] >> b ^ pag.into[b] >> a) & 1]
            swaps = [[swap] for swap in _swaps(pag, near)] + turns if self.t else []
            return self.removals(pag, base, edges) + list(map(base.toggle_arrows, swaps))

        additions = self.additions(pag, base, current.mag, everything)
        yield repairs(changed)
        yield next(additions, [])
        yield repairs(everything & ~changed)
        yield [base._replace(ends=base.ends - {end}) for end in sorted(base.ends) if self.t]
        yield from additions
        swaps = _swaps(pag, everything)
        for count in range(2, min(self.t, len(swaps)) + 1):
            yield list(map(base.toggle_arrows, islice(combinations(swaps, count), MAX_BRANCHES)))

    def local_moves(self, current: Candidate, near: int) -> Iterator[list[Sketch]]:
        pag, base = current.sketch()
        yield self.removals(pag, base, ((a, b) for a, b in _edges(current.mag) if near >> a & near >> b & 1))
        yield from islice(self.additions(pag, base, current.mag, near), 1)

    def best(self, batches: Iterable[list[Sketch]], to_beat: float) -> Candidate | None:
        """Return the best move of the first batch that has a gain."""
        best = None
        for batch in batches:
            for sketch in dict.fromkeys(batch):
                for candidate in islice(self.completions(sketch), MAX_COMPLETIONS):
                    if candidate.score > to_beat + self.problem.tolerance:
                        best, to_beat = candidate, candidate.score
            if best:
                break
        return best

    def escape(self, current: Candidate) -> Candidate | None:
        """Point every edge at a vertex of a triangle, climb among its neighbours, and keep the result if it gains."""
        pag, base = current.sketch()
        for v, around in enumerate(pag.adjacent):
            place = (v, around, pag.into[v], pag.out[v])
            if place in self.tried or not (around & ~pag.into[v] and around & image(pag.adjacent, around)):
                continue
            self.tried.add(place)
            turned = [(v, around & ~pag.into[v]), *((w, 1 << v) for w in members(pag.out[v] & ~pag.into[v]))]
            step = self.best([[base.toggle_arrows(turned)]], -math.inf)
            while step and abs(step.score - current.score) > self.problem.tolerance:
                if step.score > current.score:
                    return step
                step = self.best(self.local_moves(step, around | 1 << v), step.score)
        return None


def _climb(problem: Problem, start: BitGraph, t: int, progress: Progress) -> Candidate:
    search, largest = _Search(problem, t), problem.max_head_size or 2
    search.max_head_size = largest
    current, steps = Candidate(search.score(start), start, frozenset()), 0
    for size in sorted({1, min(2, largest), largest}):
        search.max_head_size, changed = size, 0
        while better := search.best(search.moves(current, changed), current.score) or (t and search.escape(current)):
            changed = mask_of(v for v in range(problem.n) if better.mag.adjacent[v] != current.mag.adjacent[v])
            current, steps = better, steps + 1
            progress(1 - math.exp(-steps / problem.n))  # the number of steps is not known beforehand
    return current


def greedy(problem: Problem, t: int, progress: Progress) -> BitGraph:
    """Knowledge could wall the search in, so it also runs without, and that result counts if its class can obey."""
    require_vertices(problem.n, MAX_GREEDY_VARIABLES, "the greedy search", "use the default search")
    empty, known = BitGraph(problem.n, (), ()), problem.constraints
    if known is None:
        return _climb(problem, empty, t, progress).mag
    bound = _climb(problem, known.required, t, part_of(progress, 0, 0.5))
    free = _climb(attrs.evolve(problem, constraints=None), empty, t, part_of(progress, 0.5, 1))
    return (free.score > bound.score + problem.tolerance and known.obedient_member(free.mag)) or bound.mag
