"""Background knowledge: tiers, and forbidden and required edges."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import combinations, pairwise, product
from typing import Any

import attrs

from imsets.algebra import grammar
from imsets.algebra.imset import as_integer
from imsets.algebra.labels import QUOTED_NAME, Ground, Vertex, as_vertices, natural, preview, spell
from imsets.bits.graph import BitGraph, shortest_path
from imsets.bits.pag import BitPAG, orient_as_in, pag_of, rounds
from imsets.bits.sets import mask_of, members
from imsets.errors import InputError
from imsets.graphs import reasons
from imsets.graphs.mixed import Pair, as_pairs
from imsets.learning.table import find

_GRAMMAR = rf"""
    start: line? (_BREAK line?)*
    line: (WORD | QUOTED)+
    WORD: /(?!\/\/)[^\s,;"“\ufeff\u200b]+/
    QUOTED.2: /{QUOTED_NAME}/
    _BREAK: /[\r\n]/
    %ignore /[^\S\r\n]+|[,;\ufeff\u200b]/
    COMMENT.3: /(\/\/|#)[^\r\n]*/
    %ignore COMMENT
"""
_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect")


def _tiers(tiers: Iterable[Iterable[Vertex]]) -> tuple[frozenset[Vertex], ...]:
    if isinstance(tiers, str | set | frozenset | dict) or not isinstance(tiers, Iterable):
        raise InputError(f"tiers must be a list of sets of variables, earliest first, not {tiers!r}")
    return tuple(frozenset(as_vertices(tier)) for tier in tiers)


def _arrows(pairs: Iterable[Iterable[Vertex]]) -> frozenset[Pair]:
    return frozenset((a, b) for a, b in as_pairs(pairs, "directed"))


def _positions(positions: Iterable[int]) -> frozenset[int]:
    if not isinstance(positions, Iterable):
        raise InputError(f"edgeless must list positions of tiers, such as [0], not {positions!r}")
    return frozenset(as_integer(position, "the position of a tier") for position in positions)


@attrs.frozen
class Knowledge:
    """What is known about the MAG before the data is seen.

    - `tiers` lists sets of variables, earliest first. No variable is an ancestor of one in an earlier tier.
    - `forbidden` lists pairs (a, b) with no edge a -> b. A pair that is forbidden both ways has no edge at all.
    - `required` lists pairs (a, b) with the edge a -> b.
    - `edgeless` lists the tiers, by position from 0, that have no edge inside.

    A * in a name stands for any text, unless a column has just that name.

    >>> Knowledge(tiers=[{"age"}, {"dose"}]) == Knowledge.parse("/knowledge\\naddtemporal\\n1 age\\n2 dose")
    True
    """

    tiers: tuple[frozenset[Vertex], ...] = attrs.field(converter=_tiers, default=())
    forbidden: frozenset[Pair] = attrs.field(converter=_arrows, default=())
    required: frozenset[Pair] = attrs.field(converter=_arrows, default=())
    edgeless: frozenset[int] = attrs.field(converter=_positions, default=())

    def __attrs_post_init__(self) -> None:
        for position in sorted(self.edgeless - set(range(len(self.tiers)))):
            raise InputError(f"edgeless names the tier {position}, but there are {len(self.tiers)}, counted from 0")
        names = natural({name for group in (*self.tiers, *self.forbidden, *self.required) for name in group})
        Constraints(self, Ground(names), names)

    @classmethod
    def parse(cls, text: str) -> "Knowledge":
        """Read Tetrad's format: /knowledge, then the sections addtemporal, forbiddirect and requiredirect."""
        tree: Any = grammar.parse(_GRAMMAR, text, "a quote must be closed on its line")
        lines = [line.children for line in tree.children]
        if not lines or lines[0][0].lower() != "/knowledge":
            raise grammar.error_at(
                text, lines[0][0].start_pos if lines else 0, "a knowledge file starts with /knowledge"
            )
        tiers: dict[int, list[Vertex]] = {}
        signs: dict[int, str] = {}
        pairs: dict[str, list[Pair]] = {"forbiddirect": [], "requiredirect": []}
        section = ""
        for words in lines[1:]:
            names, problem = [grammar.label(word) for word in words], ""
            if len(words) == 1 and words[0].lower() in _SECTIONS:
                section = words[0].lower()
            elif section == "addtemporal" and (tier := re.fullmatch(r"([0-9]{1,9})([*-]*)", words[0])):
                tiers.setdefault(int(tier[1]), []).extend(names[1:])
                signs[int(tier[1])] = signs.get(int(tier[1]), "") + tier[2]
            elif section in pairs and len(names) == 2 and names[0] != names[1]:
                pairs[section].append((names[0], names[1]))
            elif section:
                problem = "two different names, or " if section in pairs else "a tier such as 1 x y, or "
            else:
                problem = "a section, "
            if problem:
                raise grammar.error_at(text, words[0].start_pos, f"expected {problem}one of {', '.join(_SECTIONS)}")
        numbers = sorted(tiers)
        for place, number in enumerate(numbers):  # 1- lets a tier cause only the next one
            for later in numbers[place + 2 :] if "-" in signs[number] else ():
                pairs["forbiddirect"] += [(a, b) for a, b in product(tiers[number], tiers[later]) if a != b]
        edgeless = [place for place, number in enumerate(numbers) if "*" in signs[number]]
        return cls([tiers[number] for number in numbers], pairs["forbiddirect"], pairs["requiredirect"], edgeless)


class Constraints:
    """Knowledge about the chosen columns, as a set of vertices for each vertex. It is checked to be consistent."""

    def __init__(self, knowledge: Knowledge, ground: Ground, offered: tuple[Vertex, ...]) -> None:
        n, name = len(ground), [spell(vertex) for vertex in ground.vertices]

        def matches(label: Vertex) -> list[int]:
            if (position := find(label, offered)) is not None:
                found = [offered[position]]
            else:
                found = [other for other in offered if fnmatchcase(str(other), re.sub(r"([\[?])", r"[\1]", str(label)))]
            if not found:
                raise InputError(f"the knowledge names {spell(label)}, and the columns are {preview(offered)}")
            return [ground.position[other] for other in found if other in ground.position]

        def arrows(pairs: frozenset[Pair]) -> list[tuple[int, int]]:
            return sorted({(a, b) for pair in pairs for a, b in product(*map(matches, pair)) if a != b})

        tiers = [mask_of(v for label in natural(tier) for v in matches(label)) for tier in knowledge.tiers]
        self.later = [0] * n
        """The vertices of later tiers, which may not be ancestors."""
        for first, second in combinations(tiers, 2):
            for v in members(first & second):
                raise InputError(f"the knowledge puts {name[v]} in two tiers; keep it in one")
            for v in members(first):
                self.later[v] |= second
        self.barred = [0] * n
        """The vertices that may not be parents."""
        for a, b in arrows(knowledge.forbidden):
            self.barred[b] |= 1 << a
        for tier in (tiers[place] for place in knowledge.edgeless):
            for v in members(tier):
                self.barred[v] |= tier ^ 1 << v
        self.apart = [mask_of(a for a in members(self.barred[b]) if self.barred[a] >> b & 1) for b in range(n)]
        """The vertices that may not be adjacent."""
        self.required = graph = BitGraph(n, arrows(knowledge.required), ())
        if len(graph.order) < n:
            raise InputError(f"the required edges can't all hold: {reasons.directed_cycle(graph, ground)}; drop one")
        for b in range(n):
            for a in members(graph.parents[b] & self.barred[b]):
                raise InputError(
                    f"the edge {name[a]} -> {name[b]} is both required and forbidden; drop one of the rules"
                )
            for a in members(graph.above[b] & self.later[b]):
                path = " -> ".join(name[v] for v in shortest_path(graph.children, a, 1 << b, graph.everything))
                raise InputError(f"{path} is required, but {name[a]} is in a later tier; drop one of the rules")
            self.barred[b] |= self.later[b]
        steps = pairwise(members(tier) for tier in tiers if tier)
        self.precedence = sorted({*graph.directed, *(pair for step in steps for pair in product(*step))})
        """Pairs whose order is fixed. The rest of the fixed order follows from them."""

    def marks(self, mag: BitGraph) -> BitPAG:
        """Return the PAG of an admitted MAG, with the known marks and those that Zhang's rules derive from them."""
        pag = pag_of(mag)
        for b in range(mag.n):
            for a in members(mag.adjacent[b] & self.required.above[b]):
                pag.direct(a, b)
            for a in members(mag.adjacent[b] & self.barred[b]):
                pag.point(b, a)
        for _ in rounds(pag):  # beside known marks, a new tail can give new arrowheads
            orient_as_in(pag, mag)
        return pag

    def admits(self, mag: BitGraph) -> bool:
        return not any(
            mag.parents[v] & self.barred[v]
            or mag.adjacent[v] & self.apart[v]
            or self.required.parents[v] & ~mag.parents[v]
            or (self.later[v] and mag.above[v] & self.later[v])
            for v in range(mag.n)
        )
