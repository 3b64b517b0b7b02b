"""Repeat the manual's findings on larger graphs: `python -m tests.benchmarks.open_questions --help`.

Each command keeps its finished work in a folder, and goes on from there.
"""

from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from imsets import (
    ADMG,
    Category,
    certify_combinatorial,
    classify,
    disjoint_markov_property,
    is_combinatorial,
    standard_imset,
)
from imsets.bits.quick_cover import Proved
from imsets.bits.skeletons import MAX_VERTICES
from imsets.lab import census, survey
from imsets.lab.categories import failures_among, search_covers
from imsets.lab.shards import Job, ShardFolder, run_shards
from imsets.runtime.pool import Pool

SECONDS = 10
"""For each question about one graph. After that the graph is undecided."""


def finding(g):
    """Say what lies behind a graph's category. A class with a simple MAG is known to have a disjoint property."""
    if g.to_pag().holds_simple_mag():
        return "(i), simple"
    if (n := len(g.vertices)) <= MAX_VERTICES:  # the census's steps are much faster, and its cover is such a property
        skeleton, arrows = (
            sum(row << 8 * v for v, row in enumerate(rows)) for rows in (g.bits.adjacent, g.bits.parents)
        )
        if search_covers(skeleton, n, [arrows]) == [Proved.PERFECT]:
            return "(i), disjoint"
        category = failures_among([arrows], skeleton, n).get(arrows, Category.I)
    else:
        category = classify(g, time_limit=SECONDS).category
    if category is not Category.I:
        return f"({category.value})"
    if disjoint_markov_property(g, time_limit=SECONDS) is not None:
        return "(i), disjoint"
    return "(i), NOT disjoint" if is_combinatorial(standard_imset(g), time_limit=SECONDS) else "(i), NOT combinatorial"


def category(g):
    return f"({classify(g, time_limit=SECONDS).category.value})"


def sums(graphs):
    """Return the graphs whose standard imsets are not combinatorial. The checker verifies the answer on each graph."""
    proofs = {graph: certify_combinatorial(standard_imset(graph)) for graph in graphs}
    for proof in proofs.values():
        proof.verify()
    return [graph for graph, proof in proofs.items() if not proof.holds]


@click.group(help=__doc__)
@click.option("--folder", type=Path, default="open-questions", show_default=True)
@click.option("--jobs", type=int, default=1, show_default=True)
@click.pass_context
def main(context, folder, jobs):
    context.obj = lambda name: {"folder": folder / name, "jobs": jobs, "progress": True}


@main.command()
@click.argument("least", type=int)
@click.argument("most", type=int)
@click.argument("samples", type=int)
@click.pass_obj
def converse(running, least, most, samples):
    """Look for a graph in (i) with no disjoint Markov property, among SAMPLES graphs of each size."""
    sizes, shares = range(least, most + 1), [0, 0.2, 0.35, 0.5, 0.65]
    print(survey(finding, vertices=sizes, samples=samples, directed=shares, **running("converse")))


@main.command()
@click.argument("samples", type=int)
@click.option("--plot", type=Path, default="shares.svg", show_default=True)
@click.pass_obj
def shares(running, samples, plot):
    """Plot the shares of the categories, from SAMPLES graphs of each size and density."""
    from matplotlib.figure import Figure

    degrees, sizes = [1.5, 3, 6], [6, 8, 10, 12, 14, 16, 20, 25, 30]
    panels = Figure(figsize=(10, 3.4), layout="constrained").subplots(1, len(degrees), sharey=True)
    for degree, axes in zip(degrees, panels, strict=True):
        found = survey(category, vertices=sizes, samples=samples, degree=degree, directed=0.5, **running(f"{degree}"))
        print(found)
        figure = found.plot(axes=axes)
        axes.set(title=f"average degree {degree}", ylim=(0, 1))
        axes.label_outer()
    figure.savefig(plot, metadata={"Date": None} if plot.suffix == ".svg" else None)


@main.command()
@click.argument("n", type=click.IntRange(5, 7))
@click.pass_obj
def ladders(running, n):
    """Count the classes on N vertices whose standard imset is structural and not combinatorial."""
    graphs = [graph for graph, found in census(n, **running(f"census-{n}")).failures() if found is Category.II]
    options, size = running(f"ladders-{n}"), 100
    plan = {f"{start:05}": {"start": start} for start in range(0, len(graphs), size)}

    def run(shard):
        return {"graphs": [*map(str, sums(graphs[shard["start"] :][:size]))]}

    with closing(Pool(options["jobs"])) as pool:
        records = run_shards(run, plan, pool, ShardFolder(options["folder"], Job("ladders", 1, {"vertices": n})), True)
    found = [ADMG.parse(text) for record in records for text in record["graphs"]]
    print(f"{len(found):,} of the {len(graphs):,} classes in (ii) are not combinatorial")
    print("by edges:", dict(Counter(len(graph.directed + graph.bidirected) for graph in found)))
    print(*found[:10], sep="\n")


if __name__ == "__main__":
    main()
