"""Repeat the manual's findings on all classes with N vertices: `python -m tests.benchmarks.open_problem N`."""

from collections import Counter
from itertools import permutations

import click
import numba
import numpy as np

from imsets import ADMG, disjoint_markov_property
from imsets.bits import compiled, families, orientations, skeletons
from imsets.bits.quick_cover import Proved
from imsets.lab import census
from imsets.lab.categories import search_covers
from imsets.lab.enumeration import classes_on, graph_of


@numba.njit
def projections(skeleton, n, graphs):
    """Return the missing sets of each graph with each vertex projected out, as a family on the other vertices.

    They are the sets that the m-separations without that vertex constrain.
    """
    has, found = compiled.containing(n), np.zeros((len(graphs), n), np.int64)
    for row, arrows in enumerate(graphs):
        directed, bidirected = orientations.edges_of(skeleton, arrows, n)
        model = families.separations(directed, bidirected, skeletons.unpack(skeleton, n), has, has)
        for v in range(n):
            missing = has[0] ^ has[0]
            for a in range(n):
                for b in range(a):
                    constrained = model[a * n + b] & ~has[v]
                    for w in range(n if constrained else 0):
                        constrained |= (constrained & has[w]) >> (1 << w)
                    missing |= constrained & has[a] & has[b]
            for mask in range(1 << n - 1):
                if missing >> (mask >> v << v + 1 | mask & (1 << v) - 1) & 1:
                    found[row, v] |= 1 << mask
    return found.view(np.uint64)


def failing_families(n):
    """Return the missing sets of the classes outside category (i), under every labelling."""
    found = set()
    for graph, _ in census(n).failures():
        for order in permutations(graph.vertices):
            found.add(ADMG(order, graph.directed, graph.bidirected).bits.missing)
    return np.array(sorted(found), np.uint64)


def can_be_childless(graph, vertex):
    """Say whether the other vertices are an ancestral set of some MAG in the class."""
    kept = {missing for missing in graph.missing_sets() if vertex not in missing}
    if graph.latent_projection({vertex}).missing_sets() != kept:  # an ancestral subgraph has just those
        return False
    return vertex not in dict(graph.directed) or any(vertex not in dict(g.directed) for g in graph.to_pag().members())


def study(n, folder=None, every=1):
    """Return a count of the classes with each property, and the examples of some."""
    whole = census(n, folder=folder, progress=True)
    categories = dict(whole.failures())
    smaller = failing_families(n - 1)
    counts, examples, seen = Counter(), {}, 0

    def note(finding, graph, remark=""):
        counts[finding] += 1
        examples.setdefault(finding, []).append(f"{graph}{remark}")

    for shard in whole._shards:
        skeleton, failing = shard.skeleton, {*shard.ii, *shard.iii}
        graphs = sorted(arrows for _, arrows in classes_on(skeleton, n))
        hits = np.isin(projections(skeleton, n, np.array(graphs)), smaller)
        counts["classes"] += len(graphs)
        for row in sorted({*np.flatnonzero(hits.any(axis=1)), *np.searchsorted(graphs, list(failing))}):
            graph = graph_of(skeleton, graphs[row], n)
            vertices = [graph.vertices[v] for v in np.flatnonzero(hits[row])]
            inherits = any(can_be_childless(graph, vertex) for vertex in vertices)
            if graph not in categories:
                note("in (i), with a failing projection", graph, f"; project out {vertices[0]}")
                if inherits:
                    note("in (i), with a failing ancestral subgraph", graph)
            elif not inherits:
                name = f"in ({categories[graph].value}), with no failing ancestral subgraph"
                note(name, graph)
                if not vertices:
                    note(f"{name} and no failing projection", graph)

        # The census's exact cover is itself a disjoint property, so the classes that it leaves are the ones in doubt.
        proved = dict(zip(graphs, search_covers(skeleton, n, graphs), strict=True))
        doubtful = {arrows for arrows in graphs if proved[arrows] != Proved.PERFECT} - failing
        counts["in (i), with no disjoint property from the census"] += len(doubtful)
        for arrows in sorted(doubtful.union(graphs[-seen % every :: every])):
            graph = graph_of(skeleton, arrows, n)
            perfect, found = graph not in categories, disjoint_markov_property(graph) is not None
            counts[f"searched for a disjoint property, {'in' if perfect else 'outside'} (i)"] += 1
            if perfect != found:
                note("where (i) and a disjoint property disagree", graph)
        seen += len(graphs)
    return counts, examples


@click.command(help=__doc__)
@click.argument("n", type=click.IntRange(2, 7))
@click.option("--folder", help="Keep the census here, or resume it from here.")
@click.option("--every", type=click.IntRange(min=1), default=1, help="Search only every K-th class for a property.")
@click.option("--examples", "shown", type=click.IntRange(min=0), default=3, help="Print this many of each kind.")
def main(n, folder, every, shown):
    counts, examples = study(n, folder, every)
    never = ["in (i), with a failing ancestral subgraph", "where (i) and a disjoint property disagree"]
    for finding in sorted({*counts, *never}):
        print(f"{counts[finding]:>9,}  {finding}")
        for example in examples.get(finding, [])[:shown]:
            print(f"{'':13}{example}")


if __name__ == "__main__":
    main()
