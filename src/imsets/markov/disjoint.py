"""Markov properties whose statements constrain no set twice.

The semi-graphoid rule keeps the union of the constrained sets, so such statements cover each missing set once, and
their imsets add up to u_G. The chain rule splits a statement without changing its closure or its constrained sets.
So it is enough to search the sums of elementary imsets for u_G, for one whose closure is the whole model.
"""

from collections.abc import Iterable
from contextlib import suppress

from imsets.algebra.labels import Vertex
from imsets.algebra.statement import CI
from imsets.bits import models
from imsets.bits.graph import BitGraph
from imsets.bits.models import Elementary
from imsets.cone.counts import Counts
from imsets.cone.covers import Covers
from imsets.cone.multiples import Multiple
from imsets.cone.questions import is_combinatorial
from imsets.cone.search import COVER_BUDGET, MAX_TILED_VERTICES
from imsets.errors import LimitError, UndecidedError
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.markov.certificates import Category, Verdict
from imsets.markov.classify import findings
from imsets.markov.pieces import split
from imsets.markov.properties import refined_markov_property, refined_triples
from imsets.markov.standard import standard_imset, with_fewer_heads
from imsets.runtime.limits import MAX_HEADS, Deadline, require_vertices

MAX_CLOSURE_VERTICES = 22
_FEW_HEADS = 2000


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
            if not _overlaps(graph.bits, _FEW_HEADS + 4 * graph.bits.n):
                return refined_markov_property(graph)
        if statements := _by_tiling(graph):
            return statements
        return _by_pieces(with_fewer_heads(graph)) if _is_perfect(graph) else None


def _overlaps(graph: BitGraph, most_heads: int = MAX_HEADS) -> bool:
    """Say whether the refined statements constrain more sets than are missing."""
    parametrizing = sum(1 << tail.bit_count() for heads in graph.heads(graph.order, most_heads) for _, tail, _ in heads)
    triples = refined_triples(graph, graph.order)
    constrained = sum((1 << right.bit_count()) - 1 << given.bit_count() for _, right, given in triples)
    return constrained + parametrizing > graph.everything


def _is_perfect(graph: ADMG) -> bool:
    first = next(findings(graph))
    return isinstance(first, Verdict) and first.category is Category.I


def _by_pieces(graph: ADMG) -> tuple[CI, ...] | None:
    """Replace the refined statements in each block B by B ⊥ earlier | pa(B) and a disjoint property of its piece.

    A disjoint property restricts to every ancestral set, so a block with no parents and no property settles None.
    Any other block with none is taken again, together with its ancestors.
    """
    whole: set[Vertex] = set()
    while True:
        ordered, pieces = split(graph, whole)
        found = {entry: _by_tiling(part) or _by_solver(part) for part, entry in pieces if _overlaps(part.bits)}
        lacking = [entry for entry, statements in found.items() if not statements]
        if not lacking:
            solved = {vertex for entry in found for vertex in entry.left}
            kept = (statement for statement in refined_markov_property(ordered) if not statement.left <= solved)
            return (*kept, *(t for entry, statements in found.items() for t in (entry, *statements) if t.right))
        if not all(entry.given for entry in lacking):
            return None
        whole.update(*(entry.left for entry in lacking))


def _by_tiling(graph: ADMG) -> tuple[CI, ...]:
    """Try two tilings of a small graph's missing sets. The first that is found nearly always does."""
    bits = graph.bits
    for backwards in (False, True) if bits.n <= MAX_TILED_VERTICES else ():
        tiles = models.exact_cover(bits.missing, bits.separations, bits.n, COVER_BUDGET, backwards)
        if models.closure(tiles, bits.n) == bits.separations:
            return _merged(tiles, graph)
    return ()


def _by_solver(graph: ADMG) -> tuple[CI, ...]:
    """Return a disjoint property, or () if there is none. After a sum that falls short, the next leaves its closure."""
    bits, imset = graph.bits, standard_imset(graph)
    advice = "refined_markov_property() gives the whole model with overlaps"
    require_vertices(bits.n, MAX_CLOSURE_VERTICES, "the closure of a part of a graph", advice)
    goals = [link for triple in refined_triples(bits, bits.order) for link in models.chain(*triple)]
    covers, known_perfect = Covers(Counts(imset.bits, bits.n), multiplier=1), False
    while isinstance(found := covers.solve(bits.everything), Multiple):
        closure = models.closure(found.weights, bits.n)
        if all(closure[a * bits.n + b] >> top & 1 for a, b, top in goals):
            return _merged(found.weights, graph)
        if not (known_perfect := known_perfect or _is_perfect(graph)):
            return ()
        covers.require_beyond(models.statements_in(closure, bits.n))
    if is_combinatorial(imset) and _is_perfect(graph):
        raise UndecidedError("undecided: the solver finds no disjoint property, which is no proof that there is none")
    return ()


def _merged(cover: Iterable[Elementary], graph: ADMG) -> tuple[CI, ...]:
    """Undo the chain rule: write a ⊥ B | C and a ⊥ d | BC as a ⊥ Bd | C."""
    runs: dict[tuple[int, int], int] = {}  # B, by a and aBC; two statements that shared both would overlap
    for a, b, top in sorted(cover, key=lambda statement: statement.top):
        runs[a, top] = runs.pop((a, top ^ 1 << b), 0) | 1 << b
    return tuple(CI.from_bits(graph.ground, 1 << a, right, top ^ right ^ 1 << a) for (a, top), right in runs.items())
