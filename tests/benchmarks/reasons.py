"""Times the searches for distributions: `python -m tests.benchmarks.reasons entails|obstructions [COUNT]`.

Each figure is processor time, with the check of the certificate, after a first call has loaded the compiled code.
"""

import random
import sys
from collections import Counter
from contextlib import suppress
from statistics import mean

from imsets import Category, UndecidedError, certify_entails, classify, random_mag
from imsets.entailment.kernel import compiled_sweep
from imsets.lab import census
from tests.benchmarks.problems import FAMILIES, problem, timed

SECONDS = 10


def attempt(function, *arguments, **options):
    def job():
        with suppress(UndecidedError):
            return function(*arguments, **options)

    return timed(job)


def entails(count=20):
    """Count what imsets prove, and of the rest, what is settled in ten seconds. Seeds start at 1000."""
    print(f"{'':<22}{'imsets':>7}{'rules':>7}{'no':>5}{'open':>6}{'mean, s':>9}{'slowest':>9}")
    total = Counter()
    for family in FAMILIES:
        for n in 5, 8, 10, 12:
            kinds, times = Counter(), []
            for seed in range(1000, 1000 + count):
                answer, seconds = attempt(certify_entails, *problem(family, n, seed), time_limit=3 * SECONDS)
                settled = answer is not None and seconds <= SECONDS
                kinds["open" if not settled else "no" if not answer else "rules" if answer.rests_on else "imsets"] += 1
                times += [seconds] * settled
            counts = f"{kinds['imsets']:>7}{kinds['rules']:>7}{kinds['no']:>5}{kinds['open']:>6}"
            print(f"{n:>2} {family:<19}{counts}{mean(times):>9.2f}{max(times):>9.2f}", flush=True)
            total += kinds
    rest = total.total() - total["imsets"]
    print(f"settled {rest - total['open']} of the {rest} that imsets did not prove")


def obstructions(count=None):
    """Take the failing classes on up to seven vertices, or so many of them, and random graphs on more."""
    groups = {n: [graph for graph, _ in census(n, jobs=1).failures()] for n in (5, 6, 7)}
    groups[7] = random.Random(0).sample(groups[7], count or len(groups[7]))
    groups |= {n: [random_mag(n, seed=seed) for seed in range(1000, 1100)] for n in (12, 20, 30)}
    print(f"{'':<9}{'graphs':>7}{'with a distribution':>21}{'largest set':>13}{'mean, ms':>10}{'slowest':>9}")
    for n, graphs in groups.items():
        verdicts = (attempt(classify, graph, time_limit=SECONDS)[0] for graph in graphs)
        runs = [
            (v.category, *attempt(v.obstruction)) for v in verdicts if v is not None and v.category is not Category.I
        ]
        for category in Category.II, Category.III:
            if chosen := [(why, 1000 * seconds) for its, why, seconds in runs if its is category]:
                found, times = zip(*chosen, strict=True)
                counts = f"{len(found):>7}{sum(why.witness is None for why in found):>21}"
                largest = max(len(why.vertices) for why in found)
                print(f"{n:>2} ({category}){counts:>32}{largest:>13}{mean(times):>10.0f}{max(times):>9.0f}", flush=True)


if __name__ == "__main__":
    compiled_sweep()
    classify(random_mag(9, directed=0, seed=0)).obstruction()
    {"entails": entails, "obstructions": obstructions}[sys.argv[1]](*map(int, sys.argv[2:]))
