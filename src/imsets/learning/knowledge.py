"""Background knowledge: tiers, and forbidden and required effects."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import combinations

import attrs

from imsets.algebra.imset import as_integer
from imsets.algebra.labels import Ground, Vertex, as_vertices, natural, preview, spell
from imsets.bits.graph import BitGraph, shortest_path
from imsets.bits.sets import image, mask_of, members, reach
from imsets.errors import InputError
from imsets.graphs import reasons
from imsets.graphs.mixed import Pair, as_pairs
from imsets.learning.constraints import Constraints
from imsets.learning.knowledge_file import parse_knowledge
from imsets.learning.tables.table import find


def _tiers(tiers: Iterable[Iterable[Vertex]]) -> tuple[frozenset[Vertex], ...]:
    if isinstance(tiers, str | set | frozenset | dict) or not isinstance(tiers, Iterable):
        raise InputError(f"tiers must be a list of sets of variables, earliest first, not {tiers!r}")
    return tuple(frozenset(as_vertices(tier)) for tier in tiers)


def _arrows(pairs: Iterable[Iterable[Vertex]]) -> frozenset[Pair]:
    """A pattern such as x* may stand at both ends."""
    listed = list(pairs) if isinstance(pairs, Iterable) and not isinstance(pairs, str) else pairs
    loops = (
        [tuple(p) for p in listed if isinstance(p, tuple) and len(p) == 2 and p[0] == p[1] and "*" in str(p[0])]
        if isinstance(listed, list)
        else []
    )
    others = [pair for pair in listed if pair not in loops] if loops else listed
    return frozenset((a, b) for a, b in [*as_pairs(others, "directed"), *loops])


def _links(pairs: Iterable[Iterable[Vertex]]) -> frozenset[Pair]:
    return frozenset((a, b) for a, b in map(natural, as_pairs(pairs, "bidirected")))


def _positions(positions: Iterable[int]) -> frozenset[int]:
    if not isinstance(positions, Iterable):
        raise InputError(f"expected a list of the positions of tiers, such as [0], not {positions!r}")
    return frozenset(as_integer(position, "the position of a tier") for position in positions)


@attrs.frozen
class Knowledge:
    """What is known about the causes before the data is seen.

    - `tiers` lists sets of variables, earliest first. No variable is a cause of one in an earlier tier.
    - `forbidden` lists pairs (a, b) for which a has no direct effect on b. It may still act on b through other
      columns, and the two may share a hidden cause.
    - `required` lists pairs (a, b) for which a has a direct effect on b.
    - `starred` lists the tiers, by position from 0, inside which every direct effect is forbidden.
    - `apart` lists pairs with no edge of any kind, and `edgeless` lists the tiers with none inside.

    A * in a name stands for any text, unless a column has just that name.

    >>> Knowledge(tiers=[{"age"}, {"dose"}]) == Knowledge.parse("/knowledge\\naddtemporal\\n1 age\\n2 dose")
    True
    """

    tiers: tuple[frozenset[Vertex], ...] = attrs.field(converter=_tiers, default=())
    forbidden: frozenset[Pair] = attrs.field(converter=_arrows, default=())
    required: frozenset[Pair] = attrs.field(converter=_arrows, default=())
    edgeless: frozenset[int] = attrs.field(converter=_positions, default=())
    starred: frozenset[int] = attrs.field(converter=_positions, default=())
    apart: frozenset[Pair] = attrs.field(converter=_links, default=())

    def __attrs_post_init__(self) -> None:
        for position in sorted((self.edgeless | self.starred) - set(range(len(self.tiers)))):
            raise InputError(f"there is no tier {position}: there are {len(self.tiers)}, counted from 0")
        self.constraints(Ground(self._names()), self._names())

    @classmethod
    def parse(cls, text: str) -> "Knowledge":
        """Read Tetrad's format, with its sections such as addtemporal, forbiddirect and requiredirect."""
        return cls(**parse_knowledge(text))

    def _names(self) -> tuple[Vertex, ...]:
        return natural(
            {name for group in (*self.tiers, *self.forbidden, *self.required, *self.apart) for name in group}
        )

    def constraints(self, ground: Ground, offered: tuple[Vertex, ...]) -> Constraints:
        """Return the rules for some of the columns that a table offers, once they are known to be consistent."""
        matches = {label: _matches(label, offered) for label in self._names()}
        # A column that is named here and not used may still pass an effect on, or fix an order.
        unused = natural({name for found in matches.values() for name in found}.difference(ground.vertices))
        wider = Ground([*ground.vertices, *unused])
        masks, n = {label: wider.mask(found) for label, found in matches.items()}, len(wider)
        tiers = [mask_of(v for label in tier for v in members(masks[label])) for tier in self.tiers]

        def relation(pairs: Iterable[Pair], inside: Iterable[int] = ()) -> list[int]:
            sets = [0] * n
            for sources, targets in [
                *((masks[a], masks[b]) for a, b in pairs),
                *((tiers[t], tiers[t]) for t in inside),
            ]:
                for b in members(targets):
                    sets[b] |= sources & ~(1 << b)
            return sets

        later = [0] * n
        for first, second in combinations(tiers, 2):
            for v in members(first & second):
                raise InputError(f"the knowledge puts {spell(wider.vertices[v])} in two tiers; keep it in one")
            for v in members(first):
                later[v] |= second
        apart = relation([*self.apart, *((b, a) for a, b in self.apart)], self.edgeless)
        arrows = [(a, b) for b, parents in enumerate(relation(self.required)) for a in members(parents)]
        whole = Constraints(later, relation(self.forbidden, self.starred), apart, BitGraph(n, arrows, ()))
        _require_consistent(whole, wider)
        return _margin(whole, len(ground)) if unused else whole


def _matches(label: Vertex, offered: tuple[Vertex, ...]) -> list[Vertex]:
    if (position := find(label, offered)) is not None:
        return [offered[position]]
    pattern = re.sub(r"([\[?])", r"[\1]", str(label))
    # Tetrad writes a point for a space.
    found = [name for name in offered if any(fnmatchcase(s, pattern) for s in (str(name), str(name).replace(" ", ".")))]
    if not found:
        raise InputError(f"the knowledge names {spell(label)}, and the columns are {preview(offered)}")
    return found


def _require_consistent(known: Constraints, ground: Ground) -> None:
    graph, name = known.required, [spell(vertex) for vertex in ground.vertices]
    if len(graph.order) < graph.n:
        raise InputError(f"the required edges can't all hold: {reasons.directed_cycle(graph, ground)}; drop one")
    for b in range(graph.n):
        for a in members(graph.parents[b] & (known.forbidden[b] | known.apart[b])):
            raise InputError(f"the edge {name[a]} -> {name[b]} is both required and forbidden; drop one of the rules")
        for a in members(graph.above[b] & known.later[b]):
            path = " -> ".join(name[v] for v in shortest_path(graph.children, a, 1 << b, graph.everything))
            raise InputError(f"{path} is required, but {name[a]} is in a later tier; drop one of the rules")


def _margin(known: Constraints, n: int) -> Constraints:
    """Keep the first n vertices. An effect through the others alone is then a direct one."""
    kept, graph = (1 << n) - 1, known.required
    causes = [
        graph.everything & ~(a | b | c) for a, b, c in zip(known.forbidden, known.later, known.apart, strict=True)
    ]

    def through_others(relation: list[int], b: int) -> int:
        return image(relation, reach(relation, 1 << b, ~kept)) & kept

    forbidden = [known.forbidden[b] & kept & ~through_others(causes, b) for b in range(n)]
    required = [(a, b) for b in range(n) for a in members(through_others(graph.parents, b) & ~known.apart[b])]
    later, apart = ([mask & kept for mask in masks[:n]] for masks in (known.later, known.apart))
    return Constraints(later, forbidden, apart, BitGraph(n, required, ()))
