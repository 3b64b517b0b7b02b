"""The disjoint property over a census, and derivations on a large graph, each beside a baseline from the same run."""

import time

from imsets import CI, reduced_markov_property, refined_markov_property
from imsets.lab.enumeration import mag_classes
from imsets.markov.classify import classify
from imsets.markov.derivations import derive_separation
from imsets.markov.disjoint import disjoint_markov_property
from tests.markov.test_properties import sparse_graph


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def main():
    # Graphs cache their separations, so each function gets its own.
    found, seconds = timed(list, map(disjoint_markov_property, list(mag_classes(6))))
    _, baseline = timed(list, map(classify, list(mag_classes(6))))
    print(f"disjoint property, {len(found):,} classes on 6 vertices, {found.count(None)} with none:")
    print(f"  {seconds:.2f} s, {seconds / baseline:.2f} times classify")
    for n in 200, 1000:
        graph = sparse_graph(n, seed=1)
        kept, baseline = timed(refined_markov_property, graph)
        dropped = max(set(reduced_markov_property(graph)) - set(kept), key=lambda t: (max(t.left), t))
        farthest = CI({0}, {n - 1}, graph.ancestors({n - 1}) - {0, n - 1})
        for name, statement in ("a dropped statement", dropped), ("first ⊥ last", farthest):
            derivation, seconds = timed(derive_separation, graph, statement)
            print(f"{n} vertices, {name}: {len(derivation.steps):,} steps")
            print(f"  {seconds:.2f} s, {seconds / baseline:.1f} times the refined property")


if __name__ == "__main__":
    main()
