"""Markov properties whose statements constrain no set twice.

The semi-graphoid rule keeps the union of the constrained sets, so such statements cover each missing set once, and
their imsets add up to u_G. The chain rule splits a statement without changing its closure or its constrained sets.
So it is enough to search the exact covers by elementary m-separations for one whose closure is the whole model.
"""

import math
from collections.abc import Iterable
from contextlib import suppress

from imsets.algebra.labels import Vertex
from imsets.algebra.statement import CI
from imsets.bits import families, models
from imsets.bits.graph import BitGraph
from imsets.bits.models import Elementary, Triple
from imsets.bits.sets import maximal, members
from imsets.cone.certificates import Structural
from imsets.errors import LimitError
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.markov.certificates import Category
from imsets.markov.classify import classify
from imsets.markov.pieces import split
from imsets.markov.properties import refined_markov_property, refined_triples
from imsets.markov.standard import with_fewer_heads
from imsets.runtime.limits import MAX_CONE_VERTICES, Deadline, check_time, require_vertices

_TAKEN_WHOLE = 7
_GREEDY_STEPS = 200
_OBSTACLES_TRIED = 200

Choices = dict[tuple[int, int], int]
"""For each pair a > b that is not adjacent, the family of the tops abC that its one statement may still have."""


def disjoint_markov_property(graph: ADMG | PAG, *, time_limit: float | None = None) -> tuple[CI, ...] | None:
    """Return m-separations whose semi-graphoid closure is the whole model, and whose constrained sets don't overlap.

    None means that there are none. A search that takes more than `time_limit` seconds raises `UndecidedError`.

    >>> print(*disjoint_markov_property(ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 1")), sep="; ")
    3 ⊥ 1; 4 ⊥ 2
    >>> disjoint_markov_property(ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1")) is None
    True
    """
    with Deadline(time_limit):
        graph = as_member(graph)
        with suppress(LimitError):  # an equivalent graph may have few enough heads
            if not _overlaps(graph.bits):
                return refined_markov_property(graph)
        if len(graph.vertices) <= _TAKEN_WHOLE:
            return _search(graph)
        return _by_pieces(with_fewer_heads(graph), finely=True)


def _overlaps(graph: BitGraph) -> bool:
    """Say whether the refined statements constrain more sets than are missing."""
    triples = refined_triples(graph, graph.order)
    constrained = sum((1 << right.bit_count()) - 1 << given.bit_count() for _, right, given in triples)
    parametrizing = sum(1 << tail.bit_count() for heads in graph.heads(graph.order) for _, tail, _ in heads)
    return constrained + parametrizing > graph.everything


def _by_pieces(graph: ADMG, finely: bool) -> tuple[CI, ...] | None:
    """Replace the refined statements in each block B by B ⊥ earlier | pa(B) and a disjoint property of its piece.

    A disjoint property restricts to every ancestral set, so a block with no parents and no property settles None.
    """
    ordered, pieces = split(graph, finely)
    solved: set[Vertex] = set()
    found: list[CI] = []
    for part, entry in sorted(pieces, key=lambda piece: len(piece.graph.vertices)):
        if not _overlaps(part.bits):
            continue
        if len(part.vertices) > _TAKEN_WHOLE and _has_small_obstacle(graph, entry.left):
            return None
        if (statements := _search(part)) is None:
            settled = not entry.given or classify(graph).category is not Category.I
            return None if settled else _by_pieces(graph, finely=False)
        solved |= entry.left
        found += [entry, *statements] if entry.right else statements
    return (*(statement for statement in refined_markov_property(ordered) if not statement.left <= solved), *found)


def _has_small_obstacle(graph: ADMG, block: Iterable[Vertex]) -> bool:
    """Say whether the ancestors of some head in the block make a small graph with no disjoint property."""
    bits, inside = graph.bits, graph.mask(block)
    scopes = (bits.ancestors(head) for heads in bits.heads(bits.order) for head, _, _ in heads if head & inside)
    small = maximal(scope for scope in scopes if scope.bit_count() <= _TAKEN_WHOLE)[:_OBSTACLES_TRIED]
    parts = (graph.subgraph(graph.ground.ordered(scope)) for scope in small)
    return any(_overlaps(part.bits) and _search(part) is None for part in parts)


def _search(graph: ADMG) -> tuple[CI, ...] | None:
    """Try a greedy cover, a short search, and the verdict, before a search that runs to its end."""
    bits = graph.bits
    advice = "refined_markov_property() gives the whole model with overlaps"
    require_vertices(bits.n, MAX_CONE_VERTICES, "a part of a graph that needs a search", advice)
    check_time()
    greedy = models.exact_cover(bits.missing, bits.separations, bits.n, _GREEDY_STEPS)
    generates = models.closure(greedy, bits.n) == bits.separations
    # The short search gets about as long as the solver would take.
    cover = greedy if generates else _generating_cover(bits, 2 << bits.n)
    if cover is None:
        verdict = classify(graph)
        if verdict.category is not Category.I:
            return None
        if isinstance(proof := verdict.certificate, Structural) and proof.multiplier == 1:
            cover = [link for term in proof.terms for link in models.chain(*term.statement.to_bits(graph.ground))]
        else:
            cover = _generating_cover(bits, math.inf)
    return tuple(CI.from_bits(graph.ground, *triple) for triple in _merged(cover)) if cover else None


def _generating_cover(graph: BitGraph, steps: float) -> list[Elementary] | None:
    """Return an exact cover whose closure is the model, [] if there is none, or None if the steps run out.

    Each step splits the choices of one pair in two. When a cover's closure falls short, a better cover needs a
    statement outside that closure, so the search splits on those first.
    """
    n, model, has = graph.n, graph.separations, families.containing(graph.n)
    closures: list[list[int]] = []
    stack = [{(a, b): model[a * n + b] for a in range(n) for b in range(a) if model[a * n + b]}]
    while stack and steps:
        steps -= 1
        check_time()
        choices = stack.pop()
        contested = _narrow(choices, graph.missing, has)
        if contested is None:
            continue
        for closure in closures:
            outside = {(a, b): tops & ~closure[a * n + b] for (a, b), tops in choices.items()}
            if all(outside[pair] != tops for pair, tops in choices.items()):
                splits = [(pair, tops) for pair, tops in outside.items() if tops]
                break
        else:
            if not contested:
                cover = [Elementary(a, b, tops.bit_length() - 1) for (a, b), tops in choices.items()]
                closures.append(models.closure(cover, n))
                if closures[-1] == model:
                    return cover
                continue
            vertices = members(contested.bit_length() - 1)
            supersets = -1
            for v in vertices:
                supersets &= has[v]
            splits = [((a, b), tops & supersets) for (a, b), tops in choices.items() if a in vertices and b in vertices]
        for pair, tops in [(pair, tops) for pair, tops in splits if tops][:1]:
            stack += [choices | {pair: choices[pair] ^ tops}, choices | {pair: tops}]
    return None if stack else []


def _narrow(choices: Choices, missing: int, has: tuple[int, ...]) -> int | None:
    """Remove tops that no exact cover can use. Return sets that few pairs compete for, or None at a dead end.

    A set that one pair alone can cover lies in that pair's top. Two intervals meet iff each top holds the other's pair.
    """
    while True:
        once = twice = thrice = 0
        reached = {}
        for (a, b), sets in choices.items():
            for v, holding in enumerate(has):
                if v != a and v != b:
                    sets |= (sets & holding) >> (1 << v)
            reached[a, b] = sets
            once, twice, thrice = once | sets, twice | once & sets, thrice | twice & sets
        if once != missing:
            return None
        before = dict(choices)
        for (a, b), sets in reached.items():
            tops, alone = choices[a, b], sets & ~twice
            for holding in has:
                if alone & holding:
                    tops &= holding
            if not tops:
                return None
            choices[a, b] = tops
            certain = [v for v, holding in enumerate(has) if tops & holding == tops]
            apart = ~(has[a] & has[b])
            for place, c in enumerate(certain):
                for d in certain[:place]:
                    if (c, d) in choices and (c, d) != (a, b):
                        choices[c, d] &= apart
        if choices == before:
            return twice & ~thrice or twice


def _merged(cover: Iterable[Elementary]) -> list[Triple]:
    """Undo the chain rule: write a ⊥ B | C and a ⊥ d | BC as a ⊥ Bd | C."""
    runs: dict[tuple[int, int], int] = {}  # B, by a and aBC; two statements that shared both would overlap
    for a, b, top in sorted(cover, key=lambda statement: statement[2]):
        runs[a, top] = runs.pop((a, top ^ 1 << b), 0) | 1 << b
    return [(1 << a, right, top ^ right ^ 1 << a) for (a, top), right in runs.items()]
