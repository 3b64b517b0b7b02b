"""Random cases of a family: a random graph, and values for the other parameters that are likely to be telling."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any

from imsets.algebra.labels import Vertex
from imsets.algebra.statement import CI
from imsets.bits.connections import minimal_separator
from imsets.bits.pag import changeable_marks, pag_of, with_mark_changed
from imsets.bits.sets import mask_of, members
from imsets.graphs.values import ADMG
from imsets.lab.conjectures.cases import moved_onto
from imsets.lab.conjectures.parameters import Kind, Parameters
from imsets.lab.conjectures.trial import Case
from imsets.lab.draws import Draws

_DRAWS_FOR_EACH_SAMPLE = 5  # repeats don't count, but few vertices give few cases
_MOST_MARK_CHANGES = 20


def _part(mask: int, chance: float, source: random.Random) -> int:
    return mask_of(v for v in members(mask) if source.random() < chance)


def _order(graph: ADMG, source: random.Random) -> tuple[Vertex, ...]:
    return ADMG(source.sample(graph.vertices, len(graph.vertices)), graph.directed).topological_order()


def _statement(graph: ADMG, source: random.Random, elementary: bool = False) -> CI:
    """Few random statements are m-separations. So half of these start from a separator, and may stray from it."""
    bits = graph.bits
    a = source.randrange(bits.n)
    others = bits.everything ^ 1 << a
    near_separation = source.random() < 0.5
    b = source.choice(members((near_separation and others & ~bits.adjacent[a]) or others))
    left, right, rest = 1 << a, 1 << b, others ^ 1 << b
    if not elementary and source.random() < 0.5:
        left |= _part(rest, 1 / bits.n, source)
        right |= _part(rest & ~left, 1 / bits.n, source)
        rest &= ~(left | right)
    given = minimal_separator(bits, left, right, 0, rest) if near_separation else None
    if given is None:
        return CI.from_bits(graph.ground, left, right, _part(rest, source.random(), source))
    return CI.from_bits(graph.ground, left, right, given ^ _part(rest, 1 / bits.n, source))


_RANDOM: dict[Kind, Callable[[ADMG, random.Random], Any]] = {
    Kind.ORDER: _order,
    Kind.STATEMENT: _statement,
    Kind.ELEMENTARY: lambda graph, source: _statement(graph, source, elementary=True),
    Kind.VERTEX: lambda graph, source: source.choice(graph.vertices),
    Kind.VERTICES: lambda graph, source: graph.ground.labels(_part(graph.bits.everything, source.random(), source)),
}
_FEWEST_VERTICES = {Kind.STATEMENT: 2, Kind.ELEMENTARY: 2, Kind.VERTEX: 1}


def _equivalent(graph: ADMG, source: random.Random) -> ADMG:
    """Change some edge marks, one at a time, inside the class."""
    member = graph.to_mag().bits
    pag = pag_of(member)
    for _ in range(source.randint(1, _MOST_MARK_CHANGES)):
        if marks := list(changeable_marks(member, pag)):
            member = with_mark_changed(member, *source.choice(marks))
    return ADMG.from_bits(graph.ground, member.directed, member.bidirected)


def _partner(graph: ADMG, draws: Draws, source: random.Random) -> ADMG:
    """Two independent graphs are seldom equivalent, which is where most claims about pairs have their content."""
    if source.random() < 0.5 and draws.family.holds(other := _equivalent(graph, source)):
        return other
    return moved_onto(draws.graph(len(graph.vertices), source), graph.vertices)


def random_cases(draws: Draws, parameters: Parameters, sizes: Sequence[int], count: int, seed: int) -> Iterator[Case]:
    """Yield up to `count` distinct cases, on each of some numbers of vertices in turn."""
    fewest = max((_FEWEST_VERTICES.get(kind, 0) for kind in parameters.extras), default=0)
    source, seen = random.Random(seed), set[int]()
    for _, n in zip(range(_DRAWS_FOR_EACH_SAMPLE * count), cycle(n for n in sizes if n >= fewest), strict=False):
        graph = draws.graph(n, source)
        graphs = (graph, _partner(graph, draws, source)) if parameters.is_pair else (graph,)
        case = (*graphs, *(_RANDOM[kind](graph, source) for kind in parameters.extras))
        if (mark := hash(case)) not in seen:
            seen.add(mark)
            yield case
            if len(seen) == count:
                return
