"""The categories of many small MAGs at once, with a solver only for the few that need one.

An exact cover proves category (i) for nearly all. Most of the others inherit their failure from a subgraph that has
the same missing sets and m-separations as G has on those vertices, as any ancestral subgraph does. Its standard imset
is a margin of u_G, so a witness against it is one against G. Then G is in (iii) if the subgraph is, and otherwise in
(ii) if u_G is structural.
"""

from collections.abc import Sequence
from functools import lru_cache

import attrs

from imsets.bits.families import containing, missing_sets, separations
from imsets.bits.orientations import NOT_SIMPLE, edges_of
from imsets.bits.quick_cover import Proved, search_cover
from imsets.bits.sets import components
from imsets.bits.skeletons import canonical_names, isolate, relabel, unpack
from imsets.lab.enumeration import MAX_PLAIN_VERTICES, classes_on, graph_of
from imsets.markov.certificates import Category
from imsets.markov.classify import classify

# The subgraphs that no cover settled, by size and missing sets. Their skeletons are canonical, so they are few.
_known: dict[tuple[int, int], Category] = {}


@attrs.frozen
class Shard:
    """All the classes on one skeleton. `ii` and `iii` have the packed parents of a MAG for each in those categories."""

    vertices: int
    skeleton: int
    classes: int
    simple: int
    dag: int
    ii: tuple[int, ...] = attrs.field(converter=tuple[int, ...])
    iii: tuple[int, ...] = attrs.field(converter=tuple[int, ...])

    @property
    def edges(self) -> int:
        return self.skeleton.bit_count() // 2

    @property
    def connected(self) -> bool:
        return len(components(unpack(self.skeleton, self.vertices), (1 << self.vertices) - 1)) == 1

    def count(self, category: Category) -> int:
        failing = {Category.II: len(self.ii), Category.III: len(self.iii)}
        return failing.get(category, self.classes - sum(failing.values()))


def shard_on(vertices: int, skeleton: int) -> Shard:
    """List and classify the classes on a skeleton."""
    ranks, graphs = zip(*classes_on(skeleton, vertices), strict=True)
    found = failures_among(graphs, skeleton, vertices)
    ii, iii = (sorted(g for g in found if found[g] is category) for category in (Category.II, Category.III))
    simple = sum(rank < NOT_SIMPLE for rank in ranks)
    return Shard(vertices, skeleton, len(ranks), simple, ranks.count(0), ii, iii)


def search_covers(skeleton: int, n: int, graphs: Sequence[int]) -> list[int]:
    if n <= MAX_PLAIN_VERTICES:
        return [search_cover(skeleton, arrows, containing(n)) if n else Proved.PERFECT for arrows in graphs]
    from imsets.bits import compiled

    return compiled.search_covers(skeleton, n, graphs)


def failures_among(graphs: Sequence[int], skeleton: int, n: int) -> dict[int, Category]:
    """Return the categories of the graphs outside (i). Each graph is given by its packed parents."""
    searched = zip(graphs, search_covers(skeleton, n, graphs), strict=True)
    found = {arrows: _category(skeleton, arrows, n, proved) for arrows, proved in searched if proved != Proved.PERFECT}
    return {arrows: category for arrows, category in found.items() if category is not Category.I}


def _category(skeleton: int, arrows: int, n: int, proved: int) -> Category:
    for v in range(n):
        smaller, names = _without(v, skeleton, n)
        inherited = _subgraph_category(smaller, relabel(isolate(v, arrows), names), n - 1)
        decisive = inherited is Category.III or (inherited is Category.II and proved == Proved.STRUCTURAL)
        if decisive and _is_margin(v, skeleton, arrows, n):
            return inherited
    return classify(graph_of(skeleton, arrows, n)).category


def _is_margin(v: int, skeleton: int, arrows: int, n: int) -> bool:
    """Say whether deleting v changes neither the missing sets nor the m-separations among the other vertices."""
    has = containing(n)

    def among_others(skeleton: int, arrows: int) -> list[int]:
        edges = edges_of(skeleton, arrows, n)
        model = separations(*edges, unpack(skeleton, n), has, has)
        return [family & ~has[v] for family in (missing_sets(*edges, has), *model)]

    childless = not any(parents >> v & 1 for parents in unpack(arrows, n))
    return childless or among_others(skeleton, arrows) == among_others(isolate(v, skeleton), isolate(v, arrows))


@lru_cache(maxsize=2**12)
def _without(v: int, skeleton: int, n: int) -> tuple[int, list[int]]:
    """Return the canonical skeleton that is left without v, and the new names of its vertices."""
    rest = isolate(v, skeleton)
    names = canonical_names(rest, n)
    return relabel(rest, names), names


@lru_cache(maxsize=2**18)
def _subgraph_category(skeleton: int, arrows: int, n: int) -> Category:
    [proved] = search_covers(skeleton, n, [arrows])
    if proved == Proved.PERFECT:
        return Category.I
    key = n, missing_sets(*edges_of(skeleton, arrows, n), containing(n))
    if key not in _known:
        _known[key] = _category(skeleton, arrows, n, proved)
    return _known[key]
