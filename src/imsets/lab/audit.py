"""A random sample of a census's classes, put through the independent checker."""

import random
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from imsets.errors import CertificateError
from imsets.lab.categories import Shard
from imsets.lab.enumeration import classes_on, graph_of
from imsets.markov.certificates import Category
from imsets.markov.classify import classify

Picks = list[tuple[Category, int]]
"""Some classes of a shard, each by its recorded category and its place among the shard's classes in that category."""


def sample_classes(shards: Sequence[Shard], samples: int, seed: int) -> dict[Shard, Picks]:
    """Draw so many classes from each category, uniformly and without repeats. One sample would miss the rare ones."""
    source = random.Random(seed)
    picks: dict[Shard, Picks] = {}
    for category in Category:
        starts = list(accumulate((shard.count(category) for shard in shards), initial=0))
        for number in sorted(source.sample(range(starts[-1]), min(samples, starts[-1]))):
            place = bisect_right(starts, number) - 1
            picks.setdefault(shards[place], []).append((category, number - starts[place]))
    return picks


def confirm(task: tuple[Shard, Picks]) -> None:
    """Find a certificate for each class afresh, have it verified, and compare its category with the recorded one."""
    shard, picks = task
    listed, failing = {arrows for _, arrows in classes_on(shard.skeleton, shard.vertices)}, {*shard.ii, *shard.iii}
    if len(listed) != shard.classes or not failing <= listed:
        skeleton = graph_of(shard.skeleton, 0, shard.vertices)
        raise CertificateError(f"the census has other classes than are listed on the skeleton of {skeleton}")
    members = {Category.I: tuple(sorted(listed - failing)), Category.II: shard.ii, Category.III: shard.iii}
    for recorded, place in picks:
        graph = graph_of(shard.skeleton, members[recorded][place], shard.vertices)
        try:
            verdict = classify(graph)
            verdict.verify()
        except CertificateError as fault:
            raise CertificateError(f"the checker rejects the verdict on {graph}: {fault}") from None
        if (verdict.graph, verdict.category) != (graph, recorded):
            raise CertificateError(
                f"the census has {graph} in category ({recorded.value}), "
                f"and the checker confirms that {verdict.graph} is in ({verdict.category.value})"
            )
