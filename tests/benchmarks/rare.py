"""How many random cases `check` needs to refute a dozen false conjectures: `python -m tests.benchmarks.rare`.

Each figure is the mean number of cases for one counterexample, on exactly that many vertices. The baseline, in
brackets, draws from the Hypothesis strategy of the same family.
"""

import functools

import click

from imsets import strategies
from imsets.lab import check
from tests.lab.false_conjectures import RARE

HITS = 10


def cases_for_each(conjecture, over, n, most):
    """Run until the tenth counterexample, or for so many cases."""
    results = []

    @functools.wraps(conjecture)
    def recorded(*case):
        if results.count(False) >= HITS:  # this is the shrinking, which is not measured
            return True
        results.append(bool(conjecture(*case)))
        return results.count(False) < HITS

    report = check(recorded, over, min_vertices=n, max_vertices=n, budget=0, samples=most)
    assert report.outcome.value in ("held", "refuted"), report
    hits = results.count(False)
    return f"{len(results) / hits:,.0f}" if hits else f"none in {len(results):,}"


@click.command(help=__doc__)
@click.option("--vertices", "sizes", multiple=True, type=int, default=[8, 12])
@click.option("--most", default=20_000, help="The most cases to try for one figure.")
@click.option("--baseline/--no-baseline", default=True)
def main(sizes, most, baseline):
    for conjecture, over, _ in RARE:
        cells = []
        for n in sizes:
            cells.append(f"{n} vertices: {cases_for_each(conjecture, over, n, most)}")
            if baseline:
                strategy = getattr(strategies, over)(min_vertices=n, max_vertices=n)
                cells[-1] += f" ({cases_for_each(conjecture, strategy, n, most)})"
        print(f"{conjecture.__name__:38}", *(f"{cell:40}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
